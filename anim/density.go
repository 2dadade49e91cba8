package anim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// TexelDensity returns the texels of the diffuse maps that lie along one unit, as the root of their count over their area:
// for all that is visible, and by mesh. It is 0 where there is no such map.
func TexelDensity(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) (whole float64, byMesh []float64) {
	texels, areas := make([]float64, len(model.Meshes)), make([]float64, len(model.Meshes))
	var points []mgl32.Vec3
	for i, visible := range VisibleParts(model, materials) {
		part := model.Parts[i]
		mesh, use := &model.Meshes[part.Mesh], model.MaterialOf(part.Mesh, materials.Variant).Maps[scene.DiffuseMap]
		if !visible || use.Image == nil || use.Image.Size().X == 0 || use.UVSet >= len(mesh.UVs) || len(mesh.UVs[use.UVSet]) == 0 {
			continue
		}
		size, uvs := use.Image.Size(), mesh.UVs[use.UVSet]
		perUV := float64(size.X) * float64(size.Y)
		if use.Transform != nil {
			perUV *= math.Abs(float64(use.Transform.Mat2().Det()))
		}
		points = Deform(points[:0], model, pose, part)
		for t := range mesh.TriangleCount() {
			a, b, c := vecmath.Triangle(mesh.Indices, points, t)
			first := uvs[mesh.Indices[3*t]]
			u, v := uvs[mesh.Indices[3*t+1]].Sub(first), uvs[mesh.Indices[3*t+2]].Sub(first)
			texels[part.Mesh] += perUV * math.Abs(float64(u[0])*float64(v[1])-float64(u[1])*float64(v[0]))
			areas[part.Mesh] += b.Sub(a).Cross(c.Sub(a)).Len()
		}
	}
	density := func(texels, area float64) float64 {
		if ratio := texels / area; ratio < math.MaxFloat32 {
			return math.Sqrt(ratio)
		}
		return 0
	}
	var allTexels, allArea float64
	byMesh = make([]float64, len(texels))
	for mesh := range byMesh {
		byMesh[mesh] = density(texels[mesh], areas[mesh])
		allTexels, allArea = allTexels+texels[mesh], allArea+areas[mesh]
	}
	return density(allTexels, allArea), byMesh
}
