package stage

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Vertex is one of a sprite's, in world space. It has the layout that shaders/stage_vertex.glsl reads.
type Vertex = [3]mgl32.Vec4

// The vectors of a Vertex.
const (
	Position = iota
	Normal
	UV
)

// SpriteKind returns the script's SpriteDeform or AxialSpriteDeform, if it has one.
func SpriteKind(script *scene.ShaderScript) (scene.DeformKind, bool) {
	for _, d := range script.Deforms {
		if d.Kind == scene.SpriteDeform || d.Kind == scene.AxialSpriteDeform {
			return d.Kind, true
		}
	}
	return 0, false
}

// FaceCamera turns each two triangles that make a quad toward a camera, whose axes are right, up and backward.
func FaceCamera(vertices []Vertex, indices []uint32, kind scene.DeformKind, camera mgl32.Mat3) {
	for pair := range slices.Chunk(indices, 6) {
		corners, isQuad := outline(pair)
		if !isQuad {
			continue
		}
		var quad [4]*Vertex
		for i, corner := range corners {
			quad[i] = &vertices[corner]
			quad[i][Normal] = camera.Col(2).Vec4(0)
		}
		if kind == scene.SpriteDeform {
			billboard(quad, vertices[slices.Min(pair)][Position].Vec3(), camera)
		} else {
			swivel(quad, camera.Col(2))
		}
	}
}

// outline returns the corners of two triangles that share one edge, counter-clockwise.
func outline(pair []uint32) (corners [4]uint32, isQuad bool) {
	if len(pair) < 6 {
		return corners, false
	}
	first, second := pair[:3], pair[3:]
	own := slices.IndexFunc(first, func(v uint32) bool { return !slices.Contains(second, v) })
	other := slices.IndexFunc(second, func(v uint32) bool { return !slices.Contains(first, v) })
	if own < 0 || other < 0 {
		return corners, false
	}
	corners = [4]uint32{first[own], first[(own+1)%3], second[other], first[(own+2)%3]}
	return corners, slices.Contains(second, corners[1]) && slices.Contains(second, corners[3])
}

// billboard makes a square about the quad's mean, which shows the whole image.
func billboard(quad [4]*Vertex, firstVertex mgl32.Vec3, camera mgl32.Mat3) {
	var middle mgl32.Vec3
	for _, v := range quad {
		middle = middle.Add(v[Position].Vec3().Mul(0.25))
	}
	half := 0.707 * firstVertex.Sub(middle).Len()
	for i, uv := range [4]mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		quad[i][Position] = middle.Add(camera.Mul3x1(mgl32.Vec3{2*uv[0] - 1, 1 - 2*uv[1], 0}).Mul(half)).Vec4(1)
		quad[i][UV] = uv.Vec4(0, 0)
	}
}

// swivel turns a quad about the line through the middles of its two short edges.
func swivel(quad [4]*Vertex, toEye mgl32.Vec3) {
	edge := func(i int) mgl32.Vec3 { return quad[(i+1)%4][Position].Sub(quad[i][Position]).Vec3() }
	if edge(0).Len()+edge(2).Len() > edge(1).Len()+edge(3).Len() {
		quad = [4]*Vertex{quad[1], quad[2], quad[3], quad[0]}
	}
	bottom, top := quad[0][Position].Vec3().Add(edge(0).Mul(0.5)), quad[2][Position].Vec3().Add(edge(2).Mul(0.5))
	right := top.Sub(bottom).Cross(toEye)
	if right.Len() == 0 { // it is seen end on
		return
	}
	halfBottom, halfTop := right.Normalize().Mul(edge(0).Len()/2), right.Normalize().Mul(edge(2).Len()/2)
	for i, point := range [4]mgl32.Vec3{bottom.Sub(halfBottom), bottom.Add(halfBottom), top.Add(halfTop), top.Sub(halfTop)} {
		quad[i][Position] = point.Vec4(1)
	}
}
