package geometry

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/alloc"
	"plinth/scene"
)

// Sequence returns the indices 0, 1, 2... of a mesh that shares no vertex.
func Sequence(count int) []uint32 {
	indices := alloc.Make[uint32](count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

// gather rebuilds every attribute, so that new vertex i is a copy of old vertex sources[i].
func gather(mesh *scene.Mesh, sources []uint32) {
	gatherTargets(mesh.Targets, len(mesh.Positions), sources)
	mesh.Positions, mesh.Normals = Pick(mesh.Positions, sources), Pick(mesh.Normals, sources)
	mesh.Tangents, mesh.Colors = Pick(mesh.Tangents, sources), Pick(mesh.Colors, sources)
	mesh.DualQuaternionBlend = Pick(mesh.DualQuaternionBlend, sources)
	mesh.Attributes = slices.Clone(mesh.Attributes)
	for i := range mesh.Attributes {
		mesh.Attributes[i].Values = Pick(mesh.Attributes[i].Values, sources)
	}
	for i, set := range mesh.UVs {
		mesh.UVs[i] = Pick(set, sources)
	}
	for i, set := range mesh.Weights {
		mesh.Weights[i] = scene.WeightSet{Joints: Pick(set.Joints, sources), Weights: Pick(set.Weights, sources)}
	}
}

// Pick returns the values at those indices, or nothing if there are no values.
func Pick[T any](values []T, sources []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	picked := alloc.Make[T](len(sources))
	for i, source := range sources {
		picked[i] = values[source]
	}
	return picked
}

func sameAt[T comparable](values []T, a, b uint32) bool {
	return len(values) == 0 || values[a] == values[b]
}

// Weld joins the vertices that are the same in every attribute.
func Weld(mesh *scene.Mesh) {
	seed := maphash.MakeSeed()
	hash := func(v uint32) uint64 {
		key := [3]mgl32.Vec3{mesh.Positions[v]}
		if len(mesh.Normals) > 0 {
			key[1] = mesh.Normals[v]
		}
		if len(mesh.UVs) > 0 && len(mesh.UVs[0]) > 0 {
			key[2] = mesh.UVs[0][v].Vec3(0)
		}
		return maphash.Comparable(seed, key)
	}
	groups, firsts := group(len(mesh.Positions), hash, func(a, b uint32) bool {
		return sameAt(mesh.Positions, a, b) && sameAt(mesh.Normals, a, b) && sameAt(mesh.Tangents, a, b) && sameAt(mesh.Colors, a, b) &&
			sameAt(mesh.DualQuaternionBlend, a, b) &&
			!slices.ContainsFunc(mesh.Attributes, func(further scene.Attribute) bool { return !sameAt(further.Values, a, b) }) &&
			!slices.ContainsFunc(mesh.UVs, func(set []mgl32.Vec2) bool { return !sameAt(set, a, b) }) &&
			!slices.ContainsFunc(mesh.Weights, func(s scene.WeightSet) bool { return !sameAt(s.Joints, a, b) || !sameAt(s.Weights, a, b) }) &&
			sameOffsets(mesh.Targets, a, b)
	})
	for i, index := range mesh.Indices {
		mesh.Indices[i] = groups[index]
	}
	gather(mesh, firsts)
}

// groupByPosition numbers the distinct positions, and gives each vertex its number.
func groupByPosition(positions []mgl32.Vec3) (groups []uint32, count int) {
	var set PointSet
	set.Reset(len(positions))
	groups = alloc.Make[uint32](len(positions))
	set.Number(groups, positions)
	return groups, len(set.Points)
}

// group numbers the distinct items in order of appearance. It returns each item's number, and each number's first
// item. An open-addressed table of indices takes a fraction of the time and memory of a map.
func group(count int, hash func(uint32) uint64, same func(a, b uint32) bool) (groups, firsts []uint32) {
	table := make([]uint32, 1<<bits.Len(uint(count+count/2))) // each slot holds a number plus one
	mask := uint64(len(table) - 1)
	groups = make([]uint32, count)
	for item := range uint32(count) {
		slot := hash(item) & mask
		for table[slot] != 0 && !same(firsts[table[slot]-1], item) {
			slot = (slot + 1) & mask
		}
		if table[slot] == 0 {
			firsts = append(firsts, item)
			table[slot] = uint32(len(firsts))
		}
		groups[item] = table[slot] - 1
	}
	return groups, firsts
}

// Narrow rounds a point to float32.
func Narrow(p mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])} }

// Widen is the reverse of Narrow.
func Widen(p mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])} }

// QuakeAxes is the orientation of id Software's formats, in which X is forward and Z is up.
func QuakeAxes() mgl32.Mat4 { return scene.Facing(mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, 1}) }
