package gltf

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

type outMesh struct {
	Name       string          `json:"name,omitempty"`
	Primitives []outPrimitive  `json:"primitives"`
	Extras     json.RawMessage `json:"extras,omitempty"`

	targets int
}

type outPrimitive struct {
	Attributes map[string]int   `json:"attributes"`
	Indices    int              `json:"indices"`
	Material   *int             `json:"material,omitempty"`
	Mode       int              `json:"mode"`
	Targets    []map[string]int `json:"targets,omitempty"`
	Extensions struct {
		Variants struct {
			Mappings []outMapping `json:"mappings"`
		} `json:"KHR_materials_variants,omitzero"`
	} `json:"extensions,omitzero"`
}

func (w *writer) addMesh(b meshKey, meshes []int, skin *skinMap) int {
	made := outMesh{Name: b.name, targets: b.targets}
	for _, index := range meshes {
		mesh := &w.model.Meshes[index]
		if len(w.job.Source.Passes) > 0 { // each mesh then has a material of its own, which is the job's
			solidify(mesh, &w.model.Materials[mesh.Material])
		}
		p := outPrimitive{
			Attributes: w.attributes(index), Indices: w.addIndices(mesh), Material: new(w.material(mesh.Material)),
			Mode: [...]int{scene.Triangles: trianglesMode, scene.Lines: linesMode, scene.Points: pointsMode}[mesh.Primitive],
		}
		p.Extensions.Variants.Mappings = w.mappings(index)
		if skin != nil {
			w.addWeights(p.Attributes, mesh, skin)
		}
		for t := range b.targets {
			p.Targets = append(p.Targets, w.target(mesh, t))
		}
		made.Primitives = append(made.Primitives, p)
	}
	first := &w.model.Meshes[meshes[0]]
	extras := first.Extras
	if targets := first.Targets[:b.targets]; slices.ContainsFunc(targets, func(t scene.Target) bool { return t.Name != "" }) {
		var names []string
		for _, target := range targets {
			names = append(names, target.Name)
		}
		list, _ := json.Marshal(names) // strings cannot fail
		extras = withMember(extras, targetNamesKey, list)
	}
	made.Extras = json.RawMessage(extras)
	w.Meshes = append(w.Meshes, made)
	return len(w.Meshes) - 1
}

func solidify(mesh *scene.Mesh, material *scene.Material) {
	if mode := writing.SolidAlpha(mesh, material); mode != material.Alpha {
		material.Alpha, material.AlphaLimit = mode, 0.5
	}
}

func (w *writer) addIndices(mesh *scene.Mesh) int {
	if len(mesh.Positions) > math.MaxUint16 { // the highest number is kept for restarting a strip
		return addAccessor(w.glbFile, mesh.Indices, 1, indexData)
	}
	return addAccessor(w.glbFile, shortened(mesh.Indices), 1, indexData)
}

func (w *writer) attributes(index int) map[string]int {
	mesh := &w.model.Meshes[index]
	material := &w.model.Materials[mesh.Material]
	attributes := map[string]int{"POSITION": w.addBounded(flatten(mesh.Positions), 3, vertexData)}
	if normals := writing.UnitNormals(mesh); len(normals) > 0 {
		attributes["NORMAL"] = addAccessor(w.glbFile, flatten(normals), 3, vertexData)
		if len(mesh.Tangents) > 0 {
			attributes["TANGENT"] = addAccessor(w.glbFile, flatten(unitTangents(mesh.Tangents, normals)), 4, vertexData)
		}
	}
	sets := 0
	for set, uvs := range mesh.UVs {
		if slices.ContainsFunc(uvs, func(uv mgl32.Vec2) bool { return uv != mgl32.Vec2{} }) {
			sets = set + 1
		}
	}
	for _, possible := range w.materialsOf(index) {
		for _, use := range w.model.Materials[possible].AllMaps() {
			sets = max(sets, use.UVSet+1)
		}
	}
	hasFurther := func(prefix string) bool {
		return slices.ContainsFunc(mesh.Attributes, func(a scene.Attribute) bool { return strings.HasPrefix(a.Name, prefix) })
	}
	if hasFurther("TEXCOORD_") { // sets are numbered without gaps
		sets = scene.MaxUVSets
	}
	for set := range sets {
		attributes[fmt.Sprint("TEXCOORD_", set)] = addAccessor(w.glbFile, flatten(writing.TransformedUVs(mesh, scene.Map{UVSet: set})), 2, vertexData)
	}
	if writing.Colored(mesh) || hasFurther("COLOR_") {
		colors := slices.Repeat([]mgl32.Vec4{{1, 1, 1, 1}}, len(mesh.Positions))
		for v, color := range mesh.Colors {
			colors[v] = writing.Clamped(inLinearLight(material, color))
			if material.IgnoreVertexAlpha && material.Alpha != scene.Opaque && color[3] != 1 {
				colors[v][3] = 1
				w.job.ReportLoss("the vertex alpha of the mesh %q is left out, since glTF would fade the mesh by it", mesh.Name)
			}
		}
		attributes["COLOR_0"] = addAccessor(w.glbFile, flatten(colors), 4, vertexData)
	}
	for _, further := range mesh.Attributes {
		var numbers []float32
		for value := range slices.Chunk(flatten(further.Values), 4) {
			numbers = append(numbers, value[:further.Width]...)
		}
		attributes[further.Name] = addAccessor(w.glbFile, numbers, further.Width, vertexData)
	}
	return attributes
}

func unitTangents(tangents []mgl32.Vec4, normals []mgl32.Vec3) []mgl32.Vec4 {
	units := make([]mgl32.Vec4, len(tangents))
	for v, tangent := range tangents {
		for _, along := range []mgl32.Vec3{tangent.Vec3(), normals[v].Cross(mgl32.Vec3{0, 1, 0}), {1, 0, 0}} {
			along = geometry.Unit(along)
			if along != (mgl32.Vec3{}) {
				units[v] = along.Vec4(float32(math.Copysign(1, float64(tangent[3]))))
				break
			}
		}
	}
	return units
}

func (w *writer) addWeights(attributes map[string]int, mesh *scene.Mesh, skin *skinMap) {
	var joints [scene.MaxWeightSets][]uint16
	var weights [scene.MaxWeightSets][]float32
	for v := range mesh.Positions {
		influences := writing.Influences(mesh, v, func(joint int) int { return skin.jointOf[joint] })
		influences[0].Weight = 1 // less the others, so that rounding leaves the sum at 1
		for _, other := range influences[1:] {
			influences[0].Weight -= other.Weight
		}
		for i, influence := range influences {
			if weights[i/4] == nil {
				joints[i/4] = make([]uint16, 4*len(mesh.Positions))
				weights[i/4] = make([]float32, 4*len(mesh.Positions))
			}
			joints[i/4][4*v+i%4], weights[i/4][4*v+i%4] = uint16(influence.Joint), influence.Weight
		}
	}
	for set := range weights {
		if weights[set] != nil {
			attributes[fmt.Sprint("JOINTS_", set)] = addAccessor(w.glbFile, joints[set], 4, vertexData)
			attributes[fmt.Sprint("WEIGHTS_", set)] = addAccessor(w.glbFile, weights[set], 4, vertexData)
		}
	}
}

// target gives all of a mesh's targets the same attributes, which three.js counts on.
func (w *writer) target(mesh *scene.Mesh, index int) map[string]int {
	filled := func(offsets []mgl32.Vec3) []float32 {
		if len(offsets) == 0 {
			return make([]float32, 3*len(mesh.Positions))
		}
		return flatten(offsets)
	}
	dense := mesh.Targets[index].Dense(len(mesh.Positions))
	positions := filled(dense.Positions)
	attributes := map[string]int{"POSITION": w.bound(w.addOffsets(positions), positions, 3)}
	if len(mesh.Normals) > 0 && slices.ContainsFunc(mesh.Targets, func(t scene.Target) bool { return len(t.Normals) > 0 }) {
		attributes["NORMAL"] = w.addOffsets(filled(dense.Normals))
	}
	return attributes
}
