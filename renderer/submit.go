package renderer

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/cluster"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// indexRanges are stretches of index buffers, as glMultiDrawElements takes them.
type indexRanges struct {
	counts  []int32
	offsets []uintptr // in bytes
}

// A span is some consecutive indexRanges.
type span struct{ first, count int }

func (r *indexRanges) newSpan() span { return span{first: len(r.counts)} }

// extend adds some indices to the latest span, and joins them to its last range if they follow it.
func (r *indexRanges) extend(s *span, first, count int) {
	if last := len(r.counts) - 1; s.count > 0 && r.offsets[last]+4*uintptr(r.counts[last]) == 4*uintptr(first) {
		r.counts[last] += int32(count)
		return
	}
	r.counts = append(r.counts, int32(count))
	r.offsets = append(r.offsets, 4*uintptr(first))
	s.count++
}

func (l *drawList) addWhole(s *span, item *drawItem) {
	slot := l.slotOf(item)
	l.extend(s, slot.FirstIndex, len(l.instances[item.instance].Model.source.Meshes[slot.Mesh].Indices))
}

// hasClusters reports whether an item can be culled piece by piece.
func (l *drawList) hasClusters(item drawItem) bool {
	instance := &l.instances[item.instance]
	part := instance.Model.source.Parts[item.part]
	return instance.Model.geometry.Meshes[part.Mesh].Clusters != nil && !item.instanced && len(instance.Copies) == 0 &&
		part.Skin == scene.None && instance.Pose.Bends[part] == nil
}

// A culledCluster is a cluster's indices, and its box in world space.
type culledCluster struct {
	first, count int
	box          scene.Bounds
}

// addVisible adds an item without the clusters that lie outside the frustum or whose faces are not drawn. If backFacing
// is not nil, a two-sided item's clusters that face away go there instead.
func (l *drawList) addVisible(s *span, item *drawItem, faces gpu.Faces, backFacing *[]culledCluster) {
	if !l.hasClusters(*item) {
		l.addWhole(s, item)
		return
	}
	instance, slot := &l.instances[item.instance], l.slotOf(item)
	toWorld := instance.Pose.NodeMatrix(instance.Model.source.Parts[item.part].Node)
	view, invertible := l.frustum.ToLocal(toWorld)
	if !invertible {
		l.addWhole(s, item)
		return
	}
	clusters, indices := instance.Model.geometry.Meshes[slot.Mesh].Clusters, len(instance.Model.source.Meshes[slot.Mesh].Indices)
	for k := range clusters {
		c, start := &clusters[k], 3*cluster.Size*k
		first, count := slot.FirstIndex+start, min(3*cluster.Size, indices-start)
		switch {
		case view.OutsideFrustum(c):
		case faces == gpu.BackFaces || !view.BackFacing(c):
			l.extend(s, first, count)
		case faces == gpu.FrontFaces:
		case backFacing != nil:
			*backFacing = append(*backFacing, culledCluster{first, count, c.Box().Transformed(toWorld)})
		default:
			l.extend(s, first, count)
		}
	}
}

// submit sends some ranges of a draw with the current program. The list must be bound.
func (l *drawList) submit(program *gpu.Program, d *draw, ranges span) (stats Stats) {
	if ranges.count == 0 {
		return stats
	}
	d.pool.Bind()
	mode, instances := primitiveModes[d.primitive], 1+d.copies
	if d.primitive == scene.Points {
		gl.PointSize(3)
	}
	if d.instanced() {
		instances *= len(d.items)
		gl.Uniform3i(program.Location("uPartIndex"), int32(d.firstRecord), 0, partRecordTexels)
	} else {
		gl.Uniform3i(program.Location("uPartIndex"), d.recordTable, partRecordTexels, d.copyStride)
	}
	counts := l.counts[ranges.first:][:ranges.count]
	offsets := unsafe.Slice((*unsafe.Pointer)(unsafe.Pointer(&l.offsets[ranges.first])), ranges.count) // OpenGL takes offsets into a buffer as pointers
	if instances == 1 {
		gl.MultiDrawElements(mode, &counts[0], gl.UNSIGNED_INT, &offsets[0], int32(ranges.count))
		stats.DrawCalls = 1
	} else {
		for i, count := range counts {
			gl.DrawElementsInstanced(mode, count, gl.UNSIGNED_INT, offsets[i], int32(instances))
		}
		stats.DrawCalls = len(counts)
	}
	if d.primitive == scene.Triangles {
		for _, count := range counts {
			stats.Triangles += instances * int(count) / 3
		}
	}
	return stats
}
