package gltf

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

func (p *primitiveReader) readTargets(mesh *scene.Mesh) {
	var builder *geometry.TargetBuilder
	for _, attributes := range p.Targets {
		for name := range attributes {
			if name != "POSITION" && name != "NORMAL" {
				p.leaveUnread("what morph targets change beyond positions and normals")
			}
		}
		if p.job.SparseTargets && p.err == nil {
			if builder == nil {
				builder = geometry.NewTargetBuilder(len(mesh.Positions))
			}
			if target, listed := p.readSparseTarget(builder, attributes, mesh.Normals != nil); listed {
				mesh.Targets = append(mesh.Targets, target)
				continue
			}
		}
		target := scene.Target{Positions: vertexAttribute[mgl32.Vec3](p, attributes, "POSITION")}
		if mesh.Normals != nil {
			target.Normals = vertexAttribute[mgl32.Vec3](p, attributes, "NORMAL")
		}
		mesh.Targets = append(mesh.Targets, target)
	}
}

// readSparseTarget never fills in the zeros of sparse accessors. It reports false for a target that has another kind.
func (p *primitiveReader) readSparseTarget(builder *geometry.TargetBuilder, attributes map[string]int, withNormals bool) (target scene.Target, listed bool) {
	positions, listed := p.listedOffsets(attributes, "POSITION")
	var normals offsetList
	if listed && withNormals {
		normals, listed = p.listedOffsets(attributes, "NORMAL")
	}
	if !listed {
		return target, false
	}
	for v, offset := range p.keptOffsets(positions) {
		builder.Add(v, offset, mgl32.Vec3{})
	}
	for v, offset := range p.keptOffsets(normals) {
		builder.Add(v, mgl32.Vec3{}, offset)
	}
	return builder.Build("", true), true
}

// An offsetList holds the offsets of some of the file's vertices, which ascend.
type offsetList struct {
	vertices []uint32
	numbers  []float32
}

// listedOffsets reads an attribute that is absent, or whose accessor replaces some elements of all zeros. It reports false
// for any other, and for a faulty one, which the reading of dense targets then repairs or refuses.
func (p *primitiveReader) listedOffsets(attributes map[string]int, name string) (list offsetList, listed bool) {
	index, present := attributes[name]
	if !present {
		return list, true
	}
	if uint(index) >= uint(len(p.Accessors)) {
		return list, false
	}
	a, place := &p.Accessors[index], at("accessors", index)
	if a.BufferView != nil || a.Type != "VEC3" || a.Count < p.count {
		return list, false
	}
	if a.Sparse == nil {
		return list, true
	}
	list.vertices, list.numbers = replacements[float32](p.accessors, a, place)
	for i := 1; i < len(list.vertices); i++ {
		if list.vertices[i] <= list.vertices[i-1] {
			return list, false
		}
	}
	// A target that is stored dense has under four times these numbers.
	return list, p.spend(4*len(list.numbers), place, "vertices")
}

// keptOffsets yields those of the mesh's vertices, by its own numbers.
func (p *primitiveReader) keptOffsets(list offsetList) iter.Seq2[uint32, mgl32.Vec3] {
	return func(yield func(uint32, mgl32.Vec3) bool) {
		for i, v := range list.vertices {
			kept, found := int(v), int(v) < p.count
			if p.kept != nil {
				kept, found = slices.BinarySearch(p.kept, v)
			}
			if found && !yield(uint32(kept), mgl32.Vec3(list.numbers[3*i:])) {
				return
			}
		}
	}
}
