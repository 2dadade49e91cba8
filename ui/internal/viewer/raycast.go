package viewer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
)

// A hit is where a line of sight meets the model, and the nearest corner of the triangle there.
type hit struct {
	point mgl32.Vec3
	Corner
}

// raycast returns what the posed model shows at a place in the picture.
func (v *Viewer) raycast(x, y float32) (nearest hit, found bool) {
	s, shown := v.Subject, v.Subject.Shown()
	origin, direction := v.View.Camera.Ray(x, y, v.aspect)
	least, best := 0.0, math.Inf(1)
	if v.View.Camera.Orthographic {
		least = math.Inf(-1)
	}
	solid := v.View.Shading >= scene.DiffuseMapShading // these views draw no holes
	var points []mgl32.Vec3
	for i, visible := range anim.VisibleParts(s.Model, shown) {
		if !visible {
			continue
		}
		part := s.Model.Parts[i]
		mesh, front := &s.Model.Meshes[part.Mesh], s.frontOf(part)
		if v.View.Shading == scene.BackFaceShading || len(s.Model.Passes) == 0 && s.Model.MaterialOf(part.Mesh, shown.Variant).DoubleSided {
			front = 0
		}
		points = anim.Deform(points[:0], s.Model, s.Pose(), part)
		for t := range mesh.TriangleCount() {
			vertices := [3]uint32(mesh.Indices[3*t:])
			corners := [3]mgl32.Vec3{points[vertices[0]], points[vertices[1]], points[vertices[2]]}
			shares, distance, facing := meet(origin, direction, corners)
			if min(shares[0], shares[1], shares[2]) >= 0 && facing*front >= 0 && distance >= least && distance < best &&
				(solid || s.drawsAt(part.Mesh, spot{vertices, shares})) {
				point := origin.Add(direction.Mul(float32(distance)))
				away := []float32{corners[0].Sub(point).Len(), corners[1].Sub(point).Len(), corners[2].Sub(point).Len()}
				nearest, best, found = hit{point, Corner{i, t, max(0, slices.Index(away, slices.Min(away)))}}, distance, true
			}
		}
	}
	return nearest, found
}

// meet is Möller and Trumbore's test. It returns each corner's share of the point where a ray meets a triangle's plane,
// how far along that is, and a number that is above 0 if it meets the front.
func meet(origin, direction mgl32.Vec3, corners [3]mgl32.Vec3) (shares [3]float32, distance, facing float64) {
	a, along := widen(corners[0]), widen(direction)
	ab, ac, offset := widen(corners[1]).Sub(a), widen(corners[2]).Sub(a), widen(origin).Sub(a)
	p, q := along.Cross(ac), offset.Cross(ab)
	facing = 1 / ab.Dot(p)
	u, v := offset.Dot(p)*facing, along.Dot(q)*facing
	return [3]float32{float32(1 - u - v), float32(u), float32(v)}, ac.Dot(q) * facing, facing
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// frontOf is -1 for a part that is mirrored, whose triangles face the other way, and otherwise 1.
func (s *Subject) frontOf(part scene.Part) float64 {
	matrix, mesh := s.Pose().FirstMatrix(part), &s.Model.Meshes[part.Mesh]
	if part.Skin != scene.None && len(mesh.Positions) > 0 {
		matrix += max(0, mesh.HeaviestJoint(0))
	}
	if scene.Mirrors(&s.Pose().Matrices[matrix]) {
		return -1
	}
	return 1
}
