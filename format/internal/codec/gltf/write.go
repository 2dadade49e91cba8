package gltf

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// OpenGL's numbers for what a buffer holds.
const (
	vertexData = 34962
	indexData  = 34963
)

// An output is the JSON to write. Unlike a document, it spells its keys out and leaves defaults away.
type output struct {
	Asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator"`
	} `json:"asset"`
	ExtensionsUsed []string       `json:"extensionsUsed,omitempty"`
	Scene          int            `json:"scene"`
	Scenes         [1]outScene    `json:"scenes"`
	Nodes          []outNode      `json:"nodes"`
	Meshes         []outMesh      `json:"meshes,omitempty"`
	Skins          []outSkin      `json:"skins,omitempty"`
	Animations     []outAnimation `json:"animations,omitempty"`
	Materials      []outMaterial  `json:"materials,omitempty"`
	Textures       []outTexture   `json:"textures,omitempty"`
	Samplers       []outSampler   `json:"samplers,omitempty"`
	Images         []outImage     `json:"images,omitempty"`
	Accessors      []outAccessor  `json:"accessors,omitempty"`
	BufferViews    []outView      `json:"bufferViews,omitempty"`
	Buffers        []outBuffer    `json:"buffers,omitempty"`
	Extras         *outExtras     `json:"extras,omitempty"`
}

type outScene struct {
	Nodes []int `json:"nodes"`
}

type outAccessor struct {
	BufferView    int       `json:"bufferView"`
	ComponentType int       `json:"componentType"`
	Count         int       `json:"count"`
	Type          string    `json:"type"`
	Min           []float64 `json:"min,omitempty"`
	Max           []float64 `json:"max,omitempty"`
}

type outView struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
	Target     int `json:"target,omitempty"`
}

type outBuffer struct {
	ByteLength int `json:"byteLength"`
}

// A writer gives the model's nodes their own numbers in the file, and adds its own after them.
type writer struct {
	output
	job    *writing.Job
	model  *scene.Model
	binary []byte

	space      *int             // the node of the model's own space, once one is needed
	parents    []int            // by node
	morphNodes map[int][]int    // by the model's node: the nodes that have its meshes with targets
	meshes     map[string]int   // by the parts that make them
	skins      map[int]*skinMap // by the model's
	materials  map[int]int
	images     map[*scene.Image]int
	inputs     map[string]int // accessors, by their times
	// compensators holds pairs of a node and the one that undoes its parent's scale.
	compensators [][2]int
}

// Write is a writing.Func for GLB.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(^(writing.Passes | writing.Skins | writing.Shapes | writing.Channels | writing.Deformers))
	if len(job.Model.Parts)+job.Model.BoneCount() == 0 {
		return nil, fault.Unsupported("the model shows no mesh, and has no skeleton")
	}
	warnOfUnits(job)
	w := writer{
		job: job, model: job.Model, morphNodes: map[int][]int{}, meshes: map[string]int{}, skins: map[int]*skinMap{},
		materials: map[int]int{}, images: map[*scene.Image]int{}, inputs: map[string]int{},
	}
	w.Asset.Version, w.Asset.Generator = "2.0", "Plinth"
	w.addNodes()
	w.addCompensators()
	if err := w.addParts(); err != nil {
		return nil, err
	}
	for i := range w.model.Clips {
		w.addAnimation(w.compensated(&w.model.Clips[i]))
	}
	w.linkNodes()
	w.addStates()
	return w.container()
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

func (w *writer) container() ([]byte, error) {
	w.binary = padded(w.binary, 0)
	if len(w.binary) > 0 {
		w.Buffers = []outBuffer{{len(w.binary)}}
	}
	source, err := json.Marshal(&w.output)
	if err != nil {
		return nil, err
	}
	source = padded(source, ' ')
	size := glbHeader + len(source)
	if len(w.binary) > 0 {
		size += 8 + len(w.binary)
	}
	if err := w.job.Limit(size>>20, math.MaxUint32>>20, "MiB", "split the model up"); err != nil {
		return nil, err
	}
	number := binary.LittleEndian.AppendUint32
	data := number(number(append(make([]byte, 0, size), glbMagic...), 2), uint32(size))
	data = append(append(number(data, uint32(len(source))), "JSON"...), source...)
	if len(w.binary) > 0 {
		data = append(append(number(data, uint32(len(w.binary))), "BIN\x00"...), w.binary...)
	}
	return data, nil
}

func padded(data []byte, with byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, with)
	}
	return data
}

func (w *writer) uses(extension string) {
	if !slices.Contains(w.ExtensionsUsed, extension) {
		w.ExtensionsUsed = append(w.ExtensionsUsed, extension)
	}
}

// addView makes a view of what the function appends to the buffer.
func (w *writer) addView(target int, fill func(buffer []byte) []byte) int {
	start := len(w.binary)
	w.binary = fill(w.binary)
	w.BufferViews = append(w.BufferViews, outView{ByteOffset: start, ByteLength: len(w.binary) - start, Target: target})
	w.binary = padded(w.binary, 0)
	return len(w.BufferViews) - 1
}

// addAccessor takes the elements one after another, each of width numbers.
func addAccessor[T float32 | uint16 | uint32](w *writer, numbers []T, width, target int) int {
	accessor := outAccessor{Count: len(numbers) / width, Type: map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width]}
	switch any(numbers).(type) {
	case []float32:
		accessor.ComponentType = 5126
	case []uint16:
		accessor.ComponentType = 5123
	default:
		accessor.ComponentType = 5125
	}
	accessor.BufferView = w.addView(target, func(buffer []byte) []byte {
		buffer, _ = binary.Append(buffer, binary.LittleEndian, numbers) // these types all have a fixed size
		return buffer
	})
	w.Accessors = append(w.Accessors, accessor)
	return len(w.Accessors) - 1
}

// addBounded is addAccessor with the limits that positions and times must declare.
func (w *writer) addBounded(numbers []float32, width, target int) int {
	index := addAccessor(w, numbers, width, target)
	low := slices.Repeat([]float64{math.Inf(1)}, width)
	high := slices.Repeat([]float64{math.Inf(-1)}, width)
	for i, number := range numbers {
		low[i%width] = min(low[i%width], float64(number))
		high[i%width] = max(high[i%width], float64(number))
	}
	w.Accessors[index].Min, w.Accessors[index].Max = low, high
	return index
}

// flatten lays vectors end to end. What is not a number becomes 0.
func flatten[V ~[2]float32 | ~[3]float32 | ~[4]float32 | ~[16]float32](vectors []V) []float32 {
	var blank V
	numbers := make([]float32, 0, len(vectors)*len(blank))
	for _, vector := range vectors {
		for i := range len(vector) {
			if number := vector[i]; number >= -math.MaxFloat32 && number <= math.MaxFloat32 {
				numbers = append(numbers, number)
			} else {
				numbers = append(numbers, 0)
			}
		}
	}
	return numbers
}
