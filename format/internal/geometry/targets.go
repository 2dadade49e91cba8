package geometry

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A TargetBuilder makes the morph targets of one mesh from offsets that come in any order. A sparse target takes time
// by the vertices that it moves.
type TargetBuilder struct {
	positions, normals []mgl32.Vec3 // by vertex
	listed             []bool       // by vertex: whether it is in moved
	moved              []uint32

	hasPositions, hasNormals bool
}

// NewTargetBuilder returns one for a mesh of that many vertices.
func NewTargetBuilder(vertices int) *TargetBuilder {
	return &TargetBuilder{positions: make([]mgl32.Vec3, vertices), normals: make([]mgl32.Vec3, vertices), listed: make([]bool, vertices)}
}

// Add adds to a vertex's offsets.
func (b *TargetBuilder) Add(vertex uint32, position, normal mgl32.Vec3) {
	movesPosition, movesNormal := position != mgl32.Vec3{}, normal != mgl32.Vec3{}
	if !movesPosition && !movesNormal {
		return
	}
	b.hasPositions, b.hasNormals = b.hasPositions || movesPosition, b.hasNormals || movesNormal
	b.positions[vertex], b.normals[vertex] = b.positions[vertex].Add(position), b.normals[vertex].Add(normal)
	if !b.listed[vertex] {
		b.listed[vertex] = true
		b.moved = append(b.moved, vertex)
	}
}

// Build returns the target, and begins the next. It is sparse if that is allowed and pays.
func (b *TargetBuilder) Build(name string, allowSparse bool) scene.Target {
	target := scene.Target{Name: name}
	take := slices.Clone[[]mgl32.Vec3]
	if allowSparse && len(b.moved) > 0 && scene.SparsePays(len(b.moved), len(b.listed)) {
		slices.Sort(b.moved)
		target.Vertices = slices.Clone(b.moved)
		take = func(offsets []mgl32.Vec3) []mgl32.Vec3 { return Pick(offsets, b.moved) }
	}
	if b.hasPositions {
		target.Positions = take(b.positions)
	}
	if b.hasNormals {
		target.Normals = take(b.normals)
	}
	for _, v := range b.moved {
		b.positions[v], b.normals[v], b.listed[v] = mgl32.Vec3{}, mgl32.Vec3{}, false
	}
	b.moved, b.hasPositions, b.hasNormals = b.moved[:0], false, false
	return target
}

// gatherTargets is gather's work for the morph targets of a mesh that had that many vertices.
func gatherTargets(targets []scene.Target, vertices int, sources []uint32) {
	var builder *TargetBuilder
	var firstCopy, nextCopy []int32 // the new vertices of each old one, as linked lists
	for i := range targets {
		target := &targets[i]
		if !target.Sparse() {
			target.Positions, target.Normals = Pick(target.Positions, sources), Pick(target.Normals, sources)
			continue
		}
		if builder == nil {
			builder = NewTargetBuilder(len(sources))
			firstCopy, nextCopy = slices.Repeat([]int32{scene.None}, vertices), make([]int32, len(sources))
			for v, source := range slices.Backward(sources) {
				firstCopy[source], nextCopy[v] = int32(v), firstCopy[source]
			}
		}
		for element, source := range target.Vertices {
			position, normal := target.Element(element)
			for v := firstCopy[source]; v != scene.None; v = nextCopy[v] {
				builder.Add(uint32(v), position, normal)
			}
		}
		*target = builder.Build(target.Name, true)
	}
}

// sameOffsets reports whether every target moves two vertices alike.
func sameOffsets(targets []scene.Target, a, b uint32) bool {
	for i := range targets {
		positionA, normalA := targets[i].Offsets(int(a))
		positionB, normalB := targets[i].Offsets(int(b))
		if positionA != positionB || normalA != normalB {
			return false
		}
	}
	return true
}

// CompactTargets makes sparse those of a model's targets that move few vertices.
func CompactTargets(model *scene.Model) {
	for i := range model.Meshes {
		mesh := &model.Meshes[i]
		mesh.Targets = slices.Clone(mesh.Targets) // meshes may share the list
		for t := range mesh.Targets {
			if target := &mesh.Targets[t]; !target.Sparse() {
				*target = target.Compact(len(mesh.Positions))
			}
		}
	}
}
