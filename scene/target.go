package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Target is a morph target, or blend shape: it holds offsets from a mesh's own vertices. Either list may be empty.
type Target struct {
	Name      string
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	// Vertices makes the target sparse: the offsets are then those of these vertices alone, which ascend. A model is
	// loaded with such targets only if format.Options asks for them.
	Vertices []uint32
}

// Sparse reports whether the target lists the vertices that it moves.
func (t *Target) Sparse() bool { return len(t.Vertices) > 0 }

// OffsetCount returns how many vertices the target has offsets for.
func (t *Target) OffsetCount() int { return max(len(t.Positions), len(t.Normals)) }

// VertexOf returns the vertex that an element of Positions or Normals belongs to.
func (t *Target) VertexOf(element int) int {
	if t.Sparse() {
		return int(t.Vertices[element])
	}
	return element
}

// Offsets returns those of one vertex.
func (t *Target) Offsets(vertex int) (position, normal mgl32.Vec3) {
	if !t.Sparse() {
		return t.Element(vertex)
	}
	if uint32(vertex) < t.Vertices[0] || uint32(vertex) > t.Vertices[len(t.Vertices)-1] { // as most are
		return position, normal
	}
	if element, found := slices.BinarySearch(t.Vertices, uint32(vertex)); found {
		return t.Element(element)
	}
	return position, normal
}

// Element returns the offsets at an index of Positions and Normals. Those of an empty list are zero.
func (t *Target) Element(index int) (position, normal mgl32.Vec3) {
	if len(t.Positions) > 0 {
		position = t.Positions[index]
	}
	if len(t.Normals) > 0 {
		normal = t.Normals[index]
	}
	return position, normal
}

// Dense returns the target with offsets for all the vertices of a mesh that has that many.
func (t *Target) Dense(vertices int) Target {
	if !t.Sparse() {
		return *t
	}
	scatter := func(offsets []mgl32.Vec3) []mgl32.Vec3 {
		if len(offsets) == 0 {
			return nil
		}
		dense := make([]mgl32.Vec3, vertices)
		for i, v := range t.Vertices {
			dense[v] = offsets[i]
		}
		return dense
	}
	return Target{Name: t.Name, Positions: scatter(t.Positions), Normals: scatter(t.Normals)}
}

// SparsePays reports whether a target that moves so many of a mesh's vertices is better stored sparse.
func SparsePays(moved, vertices int) bool { return 2*moved < vertices }

// Compact returns the target in the better form for a mesh of that many vertices.
func (t *Target) Compact(vertices int) Target {
	var moving []uint32 // elements
	for i := range t.OffsetCount() {
		if position, normal := t.Element(i); position != (mgl32.Vec3{}) || normal != (mgl32.Vec3{}) {
			moving = append(moving, uint32(i))
		}
		if !SparsePays(len(moving), vertices) {
			return t.Dense(vertices)
		}
	}
	if len(moving) == 0 {
		return Target{Name: t.Name}
	}
	pick := func(offsets []mgl32.Vec3) []mgl32.Vec3 {
		if len(offsets) == 0 {
			return nil
		}
		picked := make([]mgl32.Vec3, len(moving))
		for i, element := range moving {
			picked[i] = offsets[element]
		}
		return picked
	}
	sparse := Target{Name: t.Name, Positions: pick(t.Positions), Normals: pick(t.Normals), Vertices: make([]uint32, len(moving))}
	for i, element := range moving {
		sparse.Vertices[i] = uint32(t.VertexOf(int(element)))
	}
	return sparse
}
