package geometry

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
)

// reserved leaves the start of the index buffer unused. An offset into it is passed as a pointer, and Go aborts when it
// finds one below 4096 on a stack.
var reserved = amounts{indices: 1024}

// sharedCapacity bounds a pool of several models, since it is copied when it grows, and every member stores every
// attribute that any needs. A model that takes over half of it has a pool to itself.
var sharedCapacity = amounts{vertices: 2 << 20, indices: 12 << 20, slots: 1 << 16, targetTexels: 8 << 20}

// Pools holds the geometry of all models. Its zero value is ready.
type Pools struct{ pools []*Pool }

// A Pool is one vertex array, with its buffers. It is freed with its last member.
type Pool struct {
	array      gpu.VertexArray
	attributes [attributeCount]gpu.Buffer // those that no member needs have no storage
	indices    gpu.Buffer
	targets    gpu.BufferTexture
	members    []*Allocation
	dedicated  bool
}

// An Allocation is a model's place in a pool. It never moves.
type Allocation struct {
	*Layout
	Pool *Pool

	owner *Pools
	first amounts
	// written counts, by attribute, the vertices whose values are in the pool's buffer.
	written [attributeCount]int
}

func (p *Pools) place(a *Allocation) {
	capacity := sharedCapacity
	capacity[targetTexels] = min(capacity[targetTexels], gpu.Integer(gl.MAX_TEXTURE_BUFFER_SIZE))
	large := false
	for r := range resourceCount {
		large = large || a.size[r] > capacity[r]/2
	}
	for _, pool := range p.pools {
		fits := !large && !pool.dedicated
		for r := range resourceCount {
			a.first[r] = pool.firstFit(r, a.size[r])
			fits = fits && a.first[r]+a.size[r] <= capacity[r]
		}
		if fits {
			a.Pool = pool
			return
		}
	}
	a.first = reserved
	a.Pool = &Pool{array: gpu.NewVertexArray(), targets: gpu.NewBufferTexture(gl.RGB32I, gpu.TargetsUnit), dedicated: large}
	p.pools = append(p.pools, a.Pool)
}

// firstFit returns the start of the first gap of that size between the members' ranges.
func (p *Pool) firstFit(r resource, size int) int {
	slices.SortFunc(p.members, func(a, b *Allocation) int { return a.first[r] - b.first[r] })
	start := reserved[r]
	for _, member := range p.members {
		if member.first[r]-start >= size {
			break
		}
		start = max(start, member.first[r]+member.size[r])
	}
	return start
}

func (p *Pool) end(r resource) int {
	end := reserved[r]
	for _, member := range p.members {
		end = max(end, member.first[r]+member.size[r])
	}
	return end
}

// SlotCount returns one more than the highest slot in use.
func (p *Pool) SlotCount() int { return p.end(slots) }

// Bind makes ready to draw the pool's members.
func (p *Pool) Bind() {
	p.array.Bind()
	p.targets.Bind()
}

// A sizedBuffer is one of a pool's, and how many bytes the members take of it.
type sizedBuffer struct {
	*gpu.Buffer
	needed int
}

// fits is false for a buffer that is too small, or over twice as large as it need be.
func (b sizedBuffer) fits() bool { return b.ID != 0 && b.needed <= b.Size && b.Size <= 2*b.needed }

func (p *Pool) attributeBuffer(attribute Attribute) sizedBuffer {
	return sizedBuffer{&p.attributes[attribute], p.end(vertices) * attribute.format().bytes}
}

// buffers returns those that have storage, and those of some further attributes.
func (p *Pool) buffers(further []Attribute) []sizedBuffer {
	buffers := []sizedBuffer{{&p.indices, 4 * p.end(indices)}, {&p.targets.Buffer, gpu.SizeOf[texel]() * p.end(targetTexels)}}
	for attribute := range attributeCount {
		if p.attributes[attribute].ID != 0 || slices.Contains(further, attribute) {
			buffers = append(buffers, p.attributeBuffer(attribute))
		}
	}
	return buffers
}

func (p *Pool) fit(buffer sizedBuffer) error {
	if buffer.fits() {
		return nil
	}
	defer p.pointArray()
	return buffer.Resize(buffer.needed)
}

func (p *Pool) pointArray() {
	p.array.Bind()
	for attribute := range attributeCount {
		if p.attributes[attribute].ID != 0 {
			attribute.point(&p.attributes[attribute])
		}
	}
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, p.indices.ID)
	gl.BindVertexArray(0)
	p.targets.Attach()
}

// Require uploads an attribute of all members, unless the pool has it. The pool must be bound again afterwards.
func (p *Pool) Require(attribute Attribute) error {
	for member := p.lacking(attribute); member != nil; member = p.lacking(attribute) {
		if err := p.fit(p.attributeBuffer(attribute)); err != nil {
			return err
		}
		member.writeAttribute(attribute)
	}
	return nil
}

// lacking returns a member whose values of an attribute are not all written, or nil.
func (p *Pool) lacking(attribute Attribute) *Allocation {
	for _, member := range p.members {
		if member.written[attribute] < member.size[vertices] {
			return member
		}
	}
	return nil
}

// Slot returns one of the model's slots, in the pool's numbers.
func (a *Allocation) Slot(index int) Slot {
	slot := a.slots[index]
	slot.Index += a.first[slots]
	slot.FirstVertex += a.first[vertices]
	slot.FirstIndex += a.first[indices]
	return slot
}

// FirstSlot returns the pool's number for the model's first slot.
func (a *Allocation) FirstSlot() int { return a.first[slots] }

// SlotOfMesh returns a mesh's first slot.
func (a *Allocation) SlotOfMesh(mesh int) Slot { return a.Slot(a.Meshes[mesh].firstSlot) }

// Bytes returns the size of the model's ranges.
func (a *Allocation) Bytes() int {
	total := 4*a.size[indices] + gpu.SizeOf[texel]()*a.size[targetTexels]
	for attribute := range attributeCount {
		if a.Pool.attributes[attribute].ID != 0 {
			total += a.size[vertices] * attribute.format().bytes
		}
	}
	return total
}

// Release frees the model's ranges.
func (a *Allocation) Release() {
	pool := a.Pool
	pool.members = slices.DeleteFunc(pool.members, func(member *Allocation) bool { return member == a })
	if len(pool.members) > 0 {
		for _, buffer := range pool.buffers(nil) {
			if buffer.Size > buffer.needed {
				_ = pool.fit(buffer) // one that cannot shrink stays as it is
			}
		}
		return
	}
	pool.array.Release()
	for i := range pool.attributes {
		pool.attributes[i].Release()
	}
	pool.indices.Release()
	pool.targets.Release()
	a.owner.pools = slices.DeleteFunc(a.owner.pools, func(p *Pool) bool { return p == pool })
}

// Bytes returns the size of all buffers.
func (p *Pools) Bytes() (total int) {
	for _, pool := range p.pools {
		total += pool.indices.Size + pool.targets.Size
		for _, buffer := range pool.attributes {
			total += buffer.Size
		}
	}
	return total
}
