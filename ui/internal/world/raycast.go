package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
)

// A hit is where a ray meets an instance, and the nearest vertex of the triangle there.
type hit struct {
	instance *Instance
	point    mgl32.Vec3
	vertex   TriangleVertex
}

// raycast returns what the posed instances show at a point of the picture.
func raycast(view *scene.View, aspect, x, y float32, instances []*Instance) (nearest hit, found bool) {
	origin, direction := view.Camera.Ray(x, y, aspect)
	near, far := 0.0, math.Inf(1)
	if view.Camera.Orthographic {
		near = math.Inf(-1)
	}
	alphaTested := view.Shading < scene.DiffuseMapShading // the views of one fact draw every surface whole
	var points []mgl32.Vec3
	for _, in := range instances {
		shown := in.Shown()
		for i, visible := range anim.VisibleParts(in.Model, shown) {
			if !visible {
				continue
			}
			part := in.Model.Parts[i]
			mesh, winding := &in.Model.Meshes[part.Mesh], windingOf(in, part)
			if view.Shading == scene.BackFaceShading || len(in.Model.Passes) == 0 && in.Model.MaterialOf(part.Mesh, shown.Variant).DoubleSided {
				winding = 0
			}
			points = anim.Deform(points[:0], in.Model, in.Pose(), part)
			for t := range mesh.TriangleCount() {
				indices := [3]uint32(mesh.Indices[3*t:])
				triangle := [3]mgl32.Vec3{points[indices[0]], points[indices[1]], points[indices[2]]}
				barycentric, distance, inverseDet := intersectTriangle(origin, direction, triangle)
				inside := min(barycentric[0], barycentric[1], barycentric[2]) >= 0
				if inside && inverseDet*winding >= 0 && distance >= near && distance < far &&
					(!alphaTested || passesAlphaTest(in, part.Mesh, surfacePoint{indices, barycentric})) {
					point := origin.Add(direction.Mul(float32(distance)))
					nearest, found = hit{in, point, TriangleVertex{i, t, nearestVertex(triangle, point)}}, true
					far = distance
				}
			}
		}
	}
	return nearest, found
}

func nearestVertex(triangle [3]mgl32.Vec3, point mgl32.Vec3) int {
	distances := []float32{triangle[0].Sub(point).Len(), triangle[1].Sub(point).Len(), triangle[2].Sub(point).Len()}
	return max(0, slices.Index(distances, slices.Min(distances)))
}

// intersectTriangle is Möller and Trumbore's test of a ray against a triangle's plane. The inverse determinant is above
// 0 where the ray meets the front.
func intersectTriangle(origin, direction mgl32.Vec3, triangle [3]mgl32.Vec3) (barycentric [3]float32, distance, inverseDet float64) {
	a, ray := vec64(triangle[0]), vec64(direction)
	ab, ac, offset := vec64(triangle[1]).Sub(a), vec64(triangle[2]).Sub(a), vec64(origin).Sub(a)
	p, q := ray.Cross(ac), offset.Cross(ab)
	inverseDet = 1 / ab.Dot(p)
	u, v := offset.Dot(p)*inverseDet, ray.Dot(q)*inverseDet
	return [3]float32{float32(1 - u - v), float32(u), float32(v)}, ac.Dot(q) * inverseDet, inverseDet
}

func vec64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// windingOf is -1 for a part that is mirrored, whose triangles face the other way, and otherwise 1.
func windingOf(in *Instance, part scene.Part) float64 {
	matrix, mesh := in.Pose().FirstMatrix(part), &in.Model.Meshes[part.Mesh]
	if part.Skin != scene.None && len(mesh.Positions) > 0 {
		matrix += max(0, mesh.HeaviestJoint(0))
	}
	if scene.Mirrors(&in.Pose().Matrices[matrix]) {
		return -1
	}
	return 1
}
