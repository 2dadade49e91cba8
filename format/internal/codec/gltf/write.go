package gltf

import (
	"encoding/json"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// An output is the JSON to write. Unlike a document, it spells its keys out and leaves defaults away.
type output struct {
	Asset struct {
		Version   string          `json:"version"`
		Generator string          `json:"generator"`
		Copyright string          `json:"copyright,omitempty"`
		Extras    json.RawMessage `json:"extras,omitempty"`
	} `json:"asset"`
	ExtensionsUsed     []string        `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string        `json:"extensionsRequired,omitempty"`
	Scene              int             `json:"scene"`
	Scenes             [1]outScene     `json:"scenes"`
	Nodes              []outNode       `json:"nodes"`
	Meshes             []outMesh       `json:"meshes,omitempty"`
	Skins              []outSkin       `json:"skins,omitempty"`
	Animations         []outAnimation  `json:"animations,omitempty"`
	Materials          []outMaterial   `json:"materials,omitempty"`
	Textures           []outTexture    `json:"textures,omitempty"`
	Samplers           []outSampler    `json:"samplers,omitempty"`
	Images             []outImage      `json:"images,omitempty"`
	Accessors          []outAccessor   `json:"accessors,omitempty"`
	BufferViews        []outView       `json:"bufferViews,omitempty"`
	Buffers            []outBuffer     `json:"buffers,omitempty"`
	Cameras            []outCamera     `json:"cameras,omitempty"`
	Extras             json.RawMessage `json:"extras,omitempty"`
	Extensions         struct {
		Lights struct {
			Lights []outLight `json:"lights"`
		} `json:"KHR_lights_punctual,omitzero"`
		Variants struct {
			Variants []outVariant `json:"variants"`
		} `json:"KHR_materials_variants,omitzero"`
	} `json:"extensions,omitzero"`
}

type outScene struct {
	Nodes  []int           `json:"nodes"`
	Extras json.RawMessage `json:"extras,omitempty"`
}

// A writer gives the model's nodes their own numbers in the file, and adds its own after them.
type writer struct {
	*glbFile
	job   *writing.Job
	model *scene.Model

	space      *int             // the node of the model's own space, once one is needed
	parents    []int            // by node
	morphNodes map[int][]int    // by the model's node: the nodes that have its meshes with targets
	meshes     map[string]int   // by the parts that make them
	skins      map[int]*skinMap // by the model's
	materials  map[int]int
	images     map[*scene.Image]int
	inputs     map[string]int  // accessors, by their times
	variants   []scene.Variant // those that are written
	// animated holds the rest values of the model's parameters, by the parameters without them.
	animated map[scene.Parameter]mgl32.Vec4
	// compensators holds pairs of a node and the one that undoes its parent's scale.
	compensators [][2]int
}

// Write is a writing.Func for GLB.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(^(writing.Passes | writing.ShaderScripts | writing.Shapes | writing.Channels | writing.Deformers))
	if len(job.Model.Parts)+job.Model.BoneCount() == 0 {
		return nil, fault.Unsupported("the model shows no mesh, and has no skeleton")
	}
	warnOfUnits(job)
	w := writer{
		glbFile: &glbFile{}, animated: map[scene.Parameter]mgl32.Vec4{},
		job: job, model: job.Model, morphNodes: map[int][]int{}, meshes: map[string]int{}, skins: map[int]*skinMap{},
		materials: map[int]int{}, images: map[*scene.Image]int{}, inputs: map[string]int{},
	}
	w.Asset.Version, w.Asset.Generator = "2.0", "Plinth"
	w.addMetadata()
	for _, p := range w.model.Parameters {
		w.animated[scene.Parameter{Field: p.Field, Index: p.Index, Map: p.Map}] = p.Rest
	}
	w.addNodes()
	w.addLights()
	w.addCameras()
	w.addVariants()
	w.addCompensators()
	if err := w.addParts(); err != nil {
		return nil, err
	}
	for i := range w.model.Clips {
		w.addAnimation(w.compensated(&w.model.Clips[i]))
	}
	w.linkNodes()
	w.addStates()
	return w.encode()
}

func (w *writer) addMetadata() {
	metadata := &w.model.Metadata
	w.Asset.Copyright = metadata.Copyright
	w.Asset.Extras = json.RawMessage(metadata.AssetExtras)
	w.Extras = json.RawMessage(metadata.Extras)
	w.Scenes[0].Extras = json.RawMessage(metadata.SceneExtras)
}

// warnOfUnits tells when the numbers will not be the metres that glTF takes them for. A model in metres that the caller
// has scaled is meant to change its size.
func warnOfUnits(job *writing.Job) {
	const tolerance = 1e-4
	unit := job.Model.MetresPerUnit
	written := unit / float64(job.Model.Orientation.Col(0).Vec3().Len())
	if unit > 0 && math.Abs(unit-1) > tolerance && math.Abs(written-1) > tolerance {
		job.ReportLoss("glTF counts in metres, and one unit of these numbers is %.6g m; --scale %.6g makes them metres", written, unit)
	}
}
