package fbx

import (
	"github.com/go-gl/mathgl/mgl64"
)

// An edge is two control points, the lower first.
type edge [2]int32

// edgeAfter returns the edge that leaves a corner.
func (m *polygonMesh) edgeAfter(polygon int, corner int32) edge {
	from, to := m.corners[corner], m.corners[m.next(polygon, corner)]
	return edge{min(from, to), max(from, to)}
}

// edgeSlots returns, by corner, the entry of Edges for the edge that leaves it, or -1. An entry names one such corner.
func (m *polygonMesh) edgeSlots() []int32 {
	if !m.container.afford(m.record, len(m.corners), 64) {
		return nil
	}
	leaving := make([]edge, 0, len(m.corners))
	for polygon := range m.polygons() {
		for corner := m.starts[polygon]; corner < m.starts[polygon+1]; corner++ {
			leaving = append(leaving, m.edgeAfter(polygon, corner))
		}
	}
	entries := map[edge]int32{} // each plus one
	for entry, corner := range array[int32](m.child("Edges")) {
		if corner >= 0 && int(corner) < len(leaving) {
			entries[leaving[corner]] = int32(entry + 1)
		}
	}
	slots := make([]int32, len(leaving))
	for corner := range slots {
		slots[corner] = entries[leaving[corner]] - 1
	}
	return slots
}

// normalsFromSmoothing is for a mesh that has no normals, but soft edges or smoothing groups. It returns nil if it has
// neither.
func (im *importer) normalsFromSmoothing(m *polygonMesh) *attribute {
	element := m.child("LayerElementSmoothing")
	masks := array[int32](element.child("Smoothing"))
	if len(masks) == 0 || !im.afford(element, len(m.corners), 96) {
		return nil
	}
	slots := im.slots(m, element, 0)
	if slots == nil {
		return nil
	}
	// Across an edge, a soft one has its own flag on both sides, and polygons may share a group's bit.
	mask := func(corner int32) int32 {
		if slot := int(slots[corner]); slot >= 0 && slot < len(masks) {
			return masks[slot]
		}
		return 0
	}
	fans := newDisjointSets(len(m.corners))
	firstSide := map[edge][2]int32{} // the corners at its two ends
	for polygon := range m.polygons() {
		for corner := m.starts[polygon]; corner < m.starts[polygon+1]; corner++ {
			e, next := m.edgeAfter(polygon, corner), m.next(polygon, corner)
			other, shared := firstSide[e]
			if !shared {
				firstSide[e] = [2]int32{corner, next}
				continue
			}
			if mask(corner)&mask(other[0]) == 0 {
				continue
			}
			if m.corners[other[0]] != m.corners[corner] {
				other[0], other[1] = other[1], other[0]
			}
			fans.join(corner, other[0])
			fans.join(next, other[1])
		}
	}
	return m.averageNormals(fans)
}

// averageNormals gives the corners of each fan the normals of their polygons, weighted by area.
func (m *polygonMesh) averageNormals(fans disjointSets) *attribute {
	sums := make([]mgl64.Vec3, len(m.corners))
	normals := &attribute{width: 3, values: make([]float32, 3*len(sums)), indices: make([]int32, len(sums))}
	for polygon := range m.polygons() {
		first, end := m.starts[polygon], m.starts[polygon+1]
		origin := m.point(m.corners[first])
		var normal mgl64.Vec3
		for corner := first + 2; corner < end; corner++ {
			normal = normal.Add(m.point(m.corners[corner-1]).Sub(origin).Cross(m.point(m.corners[corner]).Sub(origin)))
		}
		for corner := first; corner < end; corner++ {
			fan := fans.find(corner)
			normals.indices[corner] = fan
			sums[fan] = sums[fan].Add(normal)
		}
	}
	for fan, sum := range sums {
		for axis := range sum {
			normals.values[3*fan+axis] = float32(sum[axis] / max(sum.Len(), 1e-300))
		}
	}
	return normals
}

// disjointSets is a union-find structure: each item leads toward the one that stands for its set.
type disjointSets []int32

func newDisjointSets(count int) disjointSets {
	sets := make(disjointSets, count)
	for i := range sets {
		sets[i] = int32(i)
	}
	return sets
}

func (s disjointSets) find(item int32) int32 {
	for s[item] != item {
		s[item] = s[s[item]]
		item = s[item]
	}
	return item
}

func (s disjointSets) join(a, b int32) { s[s.find(a)] = s.find(b) }
