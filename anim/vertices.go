package anim

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/deform"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// Deform appends the posed vertices of a part to dst. It is skinning on the processor, the reference for the
// vertex shader.
func Deform(dst []mgl32.Vec3, model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Vec3 {
	return deform.AppendPositions(dst, model, pose, part)
}

// ControlNets appends both ends of each line of the visible parts' control nets, as skinning and morph targets pose them.
func ControlNets(dst []mgl32.Vec3, model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) []mgl32.Vec3 {
	for i, visible := range VisibleParts(model, materials) {
		part := model.Parts[i]
		if net := model.Meshes[part.Mesh].Net; visible && net != nil {
			posed := deform.NewControlNet(model, pose, part)
			for _, v := range net.Indices {
				point, _ := posed.Vertex(int(v))
				dst = append(dst, point)
			}
		}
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
	var points []mgl32.Vec3
	for part := range drawnParts(model, pose, materials) {
		mesh := &model.Meshes[part.Mesh]
		points = Deform(points[:0], model, pose, part)
		result.Triangles += mesh.TriangleCount()
		result.Vertices += len(points)
		for _, index := range mesh.Indices {
			result.Bounds.Add(points[index])
		}
		for t := range mesh.TriangleCount() {
			a, b, c := vecmath.Triangle(mesh.Indices, points, t)
			cross := b.Sub(a).Cross(c.Sub(a))
			result.Area += math.Sqrt(cross.Dot(cross)) / 2
		}
	}
	if len(model.Parts) == 0 {
		result.Bounds = scene.BoundsOf(Points(model, pose, materials))
	}
	return result
}

// Points returns the posed vertices that are drawn or, for a model with no mesh, the positions of its bones.
func Points(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) (all []mgl32.Vec3) {
	for part := range drawnParts(model, pose, materials) {
		first := len(all)
		all = Deform(all, model, pose, part)
		all = all[:first+keepUsed(all[first:], model.Meshes[part.Mesh].Indices)]
	}
	for i := range model.Nodes {
		if len(model.Parts) == 0 && model.Nodes[i].Bone {
			all = append(all, pose.NodeMatrix(i).Col(3).Vec3())
		}
	}
	return all
}

// keepUsed moves the points that any index names to the front, and returns how many they are.
func keepUsed(points []mgl32.Vec3, indices []uint32) (count int) {
	used := make([]bool, len(points))
	for _, index := range indices {
		used[index] = true
	}
	for v := range points {
		if used[v] {
			points[count] = points[v]
			count++
		}
	}
	return count
}

func drawnParts(model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) iter.Seq[scene.Part] {
	return func(yield func(scene.Part) bool) {
		for i, visible := range VisibleParts(model, materials) {
			if part := model.Parts[i]; visible && !pose.Hides(part) && !yield(part) {
				return
			}
		}
	}
}
