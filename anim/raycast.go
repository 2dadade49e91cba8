package anim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A Ray is a line of sight.
type Ray struct {
	Origin, Direction mgl32.Vec3
	Nearest           float64 // how far along it begins
	// BothSides also meets the backs of one-sided triangles, which are not usually drawn.
	BothSides bool
}

// A Hit is where a ray meets a model.
type Hit struct {
	Point          mgl32.Vec3
	Part, Triangle int
	Corner         int // the triangle's nearest, from 0 to 2
}

// Raycast returns where a ray first meets a visible triangle of the posed model.
func Raycast(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState, ray Ray) (hit Hit, found bool) {
	from, along := widen(ray.Origin), widen(ray.Direction)
	best := math.Inf(1)
	var points []mgl32.Vec3
	for i, visible := range VisibleParts(model, materials) {
		if !visible {
			continue
		}
		part := model.Parts[i]
		mesh, front := &model.Meshes[part.Mesh], frontOf(model, pose, part)
		if ray.BothSides || len(model.Passes) == 0 && model.MaterialOf(part.Mesh, materials.Variant).DoubleSided {
			front = 0
		}
		points = Deform(points[:0], model, pose, part)
		for t := range mesh.TriangleCount() {
			// Möller and Trumbore: solve for the barycentric coordinates and the distance together.
			a, b, c := triangle(mesh, points, t)
			ab, ac, offset := b.Sub(a), c.Sub(a), from.Sub(a)
			p, q := along.Cross(ac), offset.Cross(ab)
			scale := 1 / ab.Dot(p)
			u, v, distance := offset.Dot(p)*scale, along.Dot(q)*scale, ac.Dot(q)*scale
			if u >= 0 && v >= 0 && u+v <= 1 && scale*front >= 0 && distance >= ray.Nearest && distance < best {
				best, found = distance, true
				hit = Hit{Point: ray.Origin.Add(ray.Direction.Mul(float32(distance))), Part: i, Triangle: t}
				hit.Corner = nearestOf(widen(hit.Point), [3]mgl64.Vec3{a, b, c})
			}
		}
	}
	return hit, found
}

// frontOf is -1 for a part that is mirrored, whose triangles face the other way, and otherwise 1.
func frontOf(model *scene.Model, pose *scene.Pose, part scene.Part) float64 {
	matrix := pose.FirstMatrix(part)
	if part.Skin != scene.None && len(model.Meshes[part.Mesh].Positions) > 0 {
		matrix += max(0, model.Meshes[part.Mesh].HeaviestJoint(0))
	}
	if scene.Mirrors(&pose.Matrices[matrix]) {
		return -1
	}
	return 1
}

func nearestOf(point mgl64.Vec3, corners [3]mgl64.Vec3) (nearest int) {
	for i, corner := range corners {
		if corner.Sub(point).Len() < corners[nearest].Sub(point).Len() {
			nearest = i
		}
	}
	return nearest
}
