package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

type outMesh struct {
	Name       string         `json:"name,omitempty"`
	Primitives []outPrimitive `json:"primitives"`
	Extras     struct {
		TargetNames []string `json:"targetNames,omitempty"`
	} `json:"extras,omitzero"`

	targets int
}

type outPrimitive struct {
	Attributes map[string]int   `json:"attributes"`
	Indices    int              `json:"indices"`
	Material   int              `json:"material"`
	Mode       int              `json:"mode"`
	Targets    []map[string]int `json:"targets,omitempty"`
}

func (w *writer) addMesh(b meshKey, meshes []int, skin *skinMap) int {
	made := outMesh{Name: b.name, targets: b.targets}
	for _, index := range meshes {
		mesh := &w.model.Meshes[index]
		p := outPrimitive{
			Attributes: w.attributes(mesh), Indices: w.addIndices(mesh), Material: w.material(mesh.Material),
			Mode: [...]int{scene.Triangles: trianglesMode, scene.Lines: linesMode, scene.Points: pointsMode}[mesh.Primitive],
		}
		if skin != nil {
			w.addWeights(p.Attributes, mesh, skin)
		}
		for t := range b.targets {
			p.Targets = append(p.Targets, w.target(mesh, t))
		}
		made.Primitives = append(made.Primitives, p)
	}
	if targets := w.model.Meshes[meshes[0]].Targets[:b.targets]; slices.ContainsFunc(targets, func(t scene.Target) bool { return t.Name != "" }) {
		for _, target := range targets {
			made.Extras.TargetNames = append(made.Extras.TargetNames, target.Name)
		}
	}
	w.Meshes = append(w.Meshes, made)
	return len(w.Meshes) - 1
}

func (w *writer) addIndices(mesh *scene.Mesh) int {
	if len(mesh.Positions) > math.MaxUint16 { // the highest number is kept for restarting a strip
		return addAccessor(w, mesh.Indices, 1, indexData)
	}
	short := make([]uint16, len(mesh.Indices))
	for i, index := range mesh.Indices {
		short[i] = uint16(index)
	}
	return addAccessor(w, short, 1, indexData)
}

func (w *writer) attributes(mesh *scene.Mesh) map[string]int {
	material := &w.model.Materials[mesh.Material]
	attributes := map[string]int{"POSITION": w.addBounded(flatten(mesh.Positions), 3, vertexData)}
	if normals := writing.UnitNormals(mesh); len(normals) > 0 {
		attributes["NORMAL"] = addAccessor(w, flatten(normals), 3, vertexData)
		if len(mesh.Tangents) > 0 {
			attributes["TANGENT"] = addAccessor(w, flatten(unitTangents(mesh.Tangents, normals)), 4, vertexData)
		}
	}
	sets := 0
	for set, uvs := range mesh.UVs {
		if slices.ContainsFunc(uvs, func(uv mgl32.Vec2) bool { return uv != mgl32.Vec2{} }) {
			sets = set + 1
		}
	}
	for _, use := range material.Maps {
		if use.Image != nil {
			sets = max(sets, use.UVSet+1)
		}
	}
	for set := range sets {
		attributes[fmt.Sprint("TEXCOORD_", set)] = addAccessor(w, flatten(writing.TransformedUVs(mesh, scene.Map{UVSet: set})), 2, vertexData)
	}
	if writing.Colored(mesh) {
		colors := make([]mgl32.Vec4, len(mesh.Colors))
		for v, color := range mesh.Colors {
			colors[v] = writing.Clamped(inLinearLight(material, color))
			if material.IgnoreVertexAlpha && material.Alpha != scene.Opaque && color[3] != 1 {
				colors[v][3] = 1
				w.job.ReportLoss("the vertex alpha of the mesh %q is left out, since glTF would fade the mesh by it", mesh.Name)
			}
		}
		attributes["COLOR_0"] = addAccessor(w, flatten(colors), 4, vertexData)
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
			attributes[fmt.Sprint("JOINTS_", set)] = addAccessor(w, joints[set], 4, vertexData)
			attributes[fmt.Sprint("WEIGHTS_", set)] = addAccessor(w, weights[set], 4, vertexData)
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
	attributes := map[string]int{"POSITION": w.addBounded(filled(mesh.Targets[index].Positions), 3, vertexData)}
	if len(mesh.Normals) > 0 && slices.ContainsFunc(mesh.Targets, func(t scene.Target) bool { return len(t.Normals) > 0 }) {
		attributes["NORMAL"] = addAccessor(w, filled(mesh.Targets[index].Normals), 3, vertexData)
	}
	return attributes
}
