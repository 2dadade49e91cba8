package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// Deform appends the posed vertices of a part to dst. It is the reference for the vertex shader.
func Deform(dst []mgl32.Vec3, model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Vec3 {
	mesh := &model.Meshes[part.Mesh]
	start := len(dst)
	dst = append(dst, mesh.Positions...)
	points := dst[start:]
	if pose.Bends[part] != nil || len(mesh.Weights) > 0 && len(mesh.Weights[0].Leans) > 0 {
		posed := newPosedPart(model, pose, part)
		for v := range points {
			points[v], _ = posed.vertex(v)
		}
		return dst
	}
	for _, morph := range pose.MorphOf(part) {
		if morph.Target < len(mesh.Targets) {
			for v, offset := range mesh.Targets[morph.Target].Positions {
				points[v] = points[v].Add(offset.Mul(morph.Weight))
			}
		}
	}
	matrices := pose.Matrices[pose.FirstMatrix(part):]
	for v, point := range points {
		if part.Skin == scene.None {
			points[v] = scene.TransformPoint(&matrices[0], point)
			continue
		}
		var sum mgl32.Vec3
		for _, set := range mesh.Weights {
			for k, weight := range set.Weights[v] {
				if weight != 0 {
					sum = sum.Add(scene.TransformPoint(&matrices[set.Joints[v][k]], point).Mul(weight))
				}
			}
		}
		points[v] = sum
	}
	return dst
}

// A Measurement describes the visible parts of a posed model.
type Measurement struct {
	Triangles, Vertices int
	Area                float64
	// Bounds does not include the model's Origin. For a model with no mesh, it is that of the bones.
	Bounds scene.Bounds
}

// Measure counts each visible part once, as posed.
func Measure(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) Measurement {
	result := Measurement{Bounds: scene.EmptyBounds()}
	eachVisible(model, pose, materials, func(mesh *scene.Mesh, points []mgl32.Vec3) {
		result.Triangles += mesh.TriangleCount()
		result.Vertices += len(points)
		for _, index := range mesh.Indices {
			result.Bounds.Add(points[index])
		}
		for t := range mesh.TriangleCount() {
			a, b, c := triangle(mesh, points, t)
			cross := b.Sub(a).Cross(c.Sub(a))
			result.Area += math.Sqrt(cross.Dot(cross)) / 2
		}
	})
	if len(model.Parts) == 0 {
		result.Bounds = scene.BoundsOf(Points(model, pose, materials))
	}
	return result
}

// Points returns the posed vertices that are drawn or, for a model with no mesh, the places of its bones.
func Points(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) (all []mgl32.Vec3) {
	eachVisible(model, pose, materials, func(mesh *scene.Mesh, points []mgl32.Vec3) {
		used := make([]bool, len(points))
		for _, index := range mesh.Indices {
			used[index] = true
		}
		all = slices.Grow(all, len(points))
		for v, point := range points {
			if used[v] {
				all = append(all, point)
			}
		}
	})
	for i := range model.Nodes {
		if len(model.Parts) == 0 && model.Nodes[i].Bone {
			all = append(all, pose.NodeMatrix(i).Col(3).Vec3())
		}
	}
	return all
}

func eachVisible(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState, visit func(*scene.Mesh, []mgl32.Vec3)) {
	var points []mgl32.Vec3
	for i, visible := range VisibleParts(model, materials) {
		if part := model.Parts[i]; visible {
			points = Deform(points[:0], model, pose, part)
			visit(&model.Meshes[part.Mesh], points)
		}
	}
}

func triangle(mesh *scene.Mesh, points []mgl32.Vec3, t int) (a, b, c mgl64.Vec3) {
	corners := mesh.Indices[3*t : 3*t+3]
	return widen(points[corners[0]]), widen(points[corners[1]]), widen(points[corners[2]])
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
