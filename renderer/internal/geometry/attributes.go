package geometry

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// An Attribute is a vertex attribute's location, as in shaders/deform.glsl and shaders/attributes.glsl.
type Attribute uint32

// The attributes.
const (
	Position Attribute = iota
	Normal
	Tangent
	Color
	UV0 // and one more for each further set
	_
	_
	_
	Joints0
	Weights0
	Joints1
	Weights1
	SlotIndex
	DualQuaternionBlend
	attributeCount
)

// An attributeFormat says how an attribute is stored, and writes the values of some of a slot's vertices.
type attributeFormat struct {
	components int32
	kind       uint32
	bytes      int
	write      func(buffer *gpu.Buffer, mesh *scene.Mesh, slot Slot, first, end int)
}

// formatOf gives a mesh that lacks the attribute the fallback at each vertex.
func formatOf[T any](components int32, kind uint32, values func(*scene.Mesh) []T, fallback T) attributeFormat {
	return attributeFormat{components, kind, gpu.SizeOf[T](), func(buffer *gpu.Buffer, mesh *scene.Mesh, slot Slot, first, end int) {
		if given := values(mesh); len(given) > 0 {
			gpu.Write(buffer, slot.FirstVertex+first, given[first:end])
		} else {
			fill(buffer, slot.FirstVertex+first, end-first, fallback)
		}
	}}
}

// fill writes one value that many times, from a list that is small enough to stay in the processor's cache.
func fill[T any](buffer *gpu.Buffer, first, count int, value T) {
	repeated := slices.Repeat([]T{value}, min(count, 8192))
	for done := 0; done < count; done += len(repeated) {
		gpu.Write(buffer, first+done, repeated[:min(len(repeated), count-done)])
	}
}

func elementOrZero[T any](list []T, index int) (element T) {
	if index < len(list) {
		return list[index]
	}
	return element
}

func (a Attribute) format() attributeFormat {
	weightSet := func(m *scene.Mesh) scene.WeightSet { return elementOrZero(m.Weights, int(a-Joints0)/2) }
	switch a {
	case Position:
		return formatOf(3, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec3 { return m.Positions }, mgl32.Vec3{})
	case Normal:
		return formatOf(3, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec3 { return m.Normals }, mgl32.Vec3{})
	case Tangent:
		return formatOf(4, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec4 { return m.Tangents }, mgl32.Vec4{})
	case Color:
		return formatOf(4, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec4 { return m.Colors }, mgl32.Vec4{1, 1, 1, 1})
	case Joints0, Joints1:
		return formatOf(4, gl.UNSIGNED_SHORT, func(m *scene.Mesh) [][4]uint16 { return weightSet(m).Joints }, [4]uint16{})
	case Weights0, Weights1:
		return formatOf(4, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec4 { return weightSet(m).Weights }, mgl32.Vec4{})
	case DualQuaternionBlend:
		return formatOf(1, gl.FLOAT, func(m *scene.Mesh) []float32 { return m.DualQuaternionBlend }, 1)
	case SlotIndex:
		return attributeFormat{1, gl.UNSIGNED_INT, 4, func(buffer *gpu.Buffer, _ *scene.Mesh, slot Slot, first, end int) {
			fill(buffer, slot.FirstVertex+first, end-first, uint32(slot.Index))
		}}
	default:
		return formatOf(2, gl.FLOAT, func(m *scene.Mesh) []mgl32.Vec2 { return elementOrZero(m.UVs, int(a-UV0)) }, mgl32.Vec2{})
	}
}

// point makes the bound vertex array read the attribute from a buffer.
func (a Attribute) point(buffer *gpu.Buffer) {
	format := a.format()
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer.ID)
	gl.EnableVertexAttribArray(uint32(a))
	if format.kind == gl.FLOAT {
		gl.VertexAttribPointerWithOffset(uint32(a), format.components, format.kind, false, 0, 0)
	} else {
		gl.VertexAttribIPointerWithOffset(uint32(a), format.components, format.kind, 0, 0)
	}
}
