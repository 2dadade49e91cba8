package geometry

import (
	"iter"
	"sort"

	"plinth/renderer/internal/gpu"
)

// sliceBytes is the most that one step of an upload writes.
const sliceBytes = 1 << 20

// An Upload fills an allocation step by step. Between the steps, the pool's other members can be drawn and released,
// and more can be added.
type Upload struct {
	Allocation *Allocation

	source     *Prepared
	attributes []Attribute
	// sent counts the indices and texels. Vertices are counted by each member, since a new one may bring an attribute
	// that all then need.
	sent    amounts
	rebased []uint32
}

// Add gives a model a place, for positions, normals and those further attributes.
func (p *Pools) Add(prepared *Prepared, attributes ...Attribute) *Upload {
	a := &Allocation{Layout: prepared.Layout, owner: p}
	p.place(a)
	a.Pool.members = append(a.Pool.members, a)
	return &Upload{Allocation: a, source: prepared, attributes: append([]Attribute{Position, Normal, SlotIndex}, attributes...)}
}

// Step resizes one buffer, or writes one slice. It reports true, and does nothing, once the model can be drawn.
func (u *Upload) Step() (done bool, err error) {
	a, pool := u.Allocation, u.Allocation.Pool
	for _, buffer := range pool.buffers(u.attributes) {
		if !buffer.fits() {
			return false, pool.fit(buffer)
		}
	}
	for attribute := range attributeCount {
		if member := pool.lacking(attribute); member != nil && pool.attributes[attribute].ID != 0 {
			member.writeAttribute(attribute)
			return false, nil
		}
	}
	switch {
	case u.sent[indices] < a.size[indices]:
		u.writeIndices()
	case u.sent[targetTexels] < a.size[targetTexels]:
		u.writeTargets()
	default:
		return true, nil
	}
	return false, nil
}

// A span is a range of one slot's vertices or indices.
type span struct {
	slot       Slot // in the pool's numbers
	first, end int
}

// spans cuts a range of the model's vertices or indices where its slots meet.
func (a *Allocation) spans(r resource, first, end int) iter.Seq[span] {
	startOf := func(slot int) int {
		switch {
		case slot == len(a.slots):
			return a.size[r]
		case r == vertices:
			return a.slots[slot].FirstVertex
		}
		return a.slots[slot].FirstIndex
	}
	return func(yield func(span) bool) {
		for i := sort.Search(len(a.slots), func(slot int) bool { return startOf(slot+1) > first }); startOf(i) < end; i++ {
			if start := startOf(i); !yield(span{a.Slot(i), max(first, start) - start, min(end, startOf(i+1)) - start}) {
				return
			}
		}
	}
}

// writeAttribute writes the next slice of one.
func (a *Allocation) writeAttribute(attribute Attribute) {
	format, first := attribute.format(), a.written[attribute]
	end := min(first+sliceBytes/format.bytes, a.size[vertices])
	for s := range a.spans(vertices, first, end) {
		format.write(&a.Pool.attributes[attribute], &a.Model.Meshes[s.slot.Mesh], s.slot, s.first, s.end)
	}
	a.written[attribute] = end
}

// writeIndices counts them from the pool's first vertex, so that neighbouring slots make one range.
func (u *Upload) writeIndices() {
	a, first := u.Allocation, u.sent[indices]
	end := min(first+sliceBytes/4, a.size[indices])
	for s := range a.spans(indices, first, end) {
		values := u.source.indices[s.slot.Mesh][s.first:s.end]
		if s.slot.FirstVertex > 0 {
			u.rebased = append(u.rebased[:0], values...)
			values = u.rebased
			for i := range values {
				values[i] += uint32(s.slot.FirstVertex)
			}
		}
		gpu.Write(&a.Pool.indices, s.slot.FirstIndex+s.first, values)
	}
	u.sent[indices] = end
}

func (u *Upload) writeTargets() {
	a, first := u.Allocation, u.sent[targetTexels]
	end := min(first+sliceBytes/gpu.SizeOf[texel](), a.size[targetTexels])
	gpu.Write(&a.Pool.targets.Buffer, a.first[targetTexels]+first, u.source.texels[first:end])
	u.sent[targetTexels] = end
}
