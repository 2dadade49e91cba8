package iqm

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// vertices are those of all the meshes, in the formats that every engine reads.
type vertices struct {
	positions, normals      []mgl32.Vec3
	uvs                     []mgl32.Vec2
	joints, weights, colors [][4]uint8
}

func (w *writer) addMeshes() {
	var all vertices
	var meshes []meshRecord
	var triangles [][3]uint32
	for i := range w.rig.Meshes {
		mesh, first := &w.rig.Meshes[i], uint32(len(all.positions))
		material := w.job.ClassicMaterial(&w.job.Model.Materials[mesh.Material])
		image := ""
		if diffuse := w.job.Diffuse(&material); diffuse != nil {
			image = w.job.ImageFile(diffuse)
		}
		meshes = append(meshes, meshRecord{
			w.name(mesh.Name), w.name(image), first, uint32(len(mesh.Positions)), uint32(len(triangles)), uint32(mesh.TriangleCount()),
		})
		for t := range slices.Chunk(mesh.Indices, 3) { // the format's fronts are clockwise
			triangles = append(triangles, [3]uint32{first + t[0], first + t[2], first + t[1]})
		}
		w.appendVertices(&all, mesh)
	}
	if len(meshes) == 0 {
		return
	}
	arrays := []arrayRecord{
		{Type: positionArray, Format: floatFormat, Components: 3, At: add(w, all.positions)},
		{Type: uvArray, Format: floatFormat, Components: 2, At: add(w, all.uvs)},
		{Type: normalArray, Format: floatFormat, Components: 3, At: add(w, all.normals)},
	}
	if len(w.rig.Joints) > 0 {
		arrays = append(arrays,
			arrayRecord{Type: jointArray, Format: uint8Format, Components: 4, At: add(w, all.joints)},
			arrayRecord{Type: weightArray, Format: uint8Format, Components: 4, At: add(w, all.weights)})
	}
	if slices.ContainsFunc(w.rig.Meshes, func(m writing.RigMesh) bool { return writing.Colored(&m.Mesh) }) {
		arrays = append(arrays, arrayRecord{Type: colorArray, Format: uint8Format, Components: 4, At: add(w, all.colors)})
	}
	w.Meshes = addSpan(w, meshes)
	w.Arrays = uint32(len(arrays))
	w.ArraysAt = add(w, arrays)
	w.Vertices = uint32(len(all.positions))
	w.Triangles = uint32(len(triangles))
	w.TrianglesAt = add(w, triangles)
}

func (w *writer) appendVertices(all *vertices, mesh *writing.RigMesh) {
	normals := mesh.Normals
	if len(normals) == 0 {
		normals = geometry.SmoothNormals(mesh.Positions, mesh.Indices)
	}
	all.positions = append(all.positions, mesh.Positions...)
	all.normals = append(all.normals, normals...)
	all.uvs = append(all.uvs, w.job.UVs(&mesh.Mesh)...)
	for v := range mesh.Positions {
		var color [4]uint8
		for c, value := range w.job.VertexColor(&mesh.Mesh, uint32(v), mgl32.Vec4{1, 1, 1, 1}) {
			color[c] = uint8(mgl32.Clamp(value, 0, 1)*math.MaxUint8 + 0.5)
		}
		joints, weights := w.packWeights(mesh.Influences[v])
		all.colors = append(all.colors, color)
		all.joints = append(all.joints, joints)
		all.weights = append(all.weights, weights)
	}
}

// packWeights keeps the four heaviest, as bytes that sum to 255.
func (w *writer) packWeights(influences []geometry.Influence) (joints, weights [4]uint8) {
	if len(influences) > len(joints) {
		w.job.ReportLoss("IQM has %d weights for a vertex, so the lighter ones are left out", len(joints))
		influences = influences[:len(joints)]
	}
	var sum float32
	for _, influence := range influences {
		sum += influence.Weight
	}
	weights[0] = math.MaxUint8 // the heaviest takes what rounding leaves
	for i, influence := range influences {
		if influence.Joint != scene.None {
			joints[i] = uint8(influence.Joint)
		}
		if i > 0 {
			weights[i] = uint8(influence.Weight/sum*math.MaxUint8 + 0.5)
			weights[0] -= weights[i]
		}
	}
	return joints, weights
}
