package geometry

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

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
}

// Add uploads a model, with positions, normals and those further attributes.
func (p *Pools) Add(layout *Layout, attributes ...Attribute) (*Allocation, error) {
	a := &Allocation{Layout: layout, owner: p}
	p.place(a)
	a.Pool.members = append(a.Pool.members, a)
	if err := a.upload(append([]Attribute{Position, Normal, SlotIndex}, attributes...)); err != nil {
		a.Release()
		return nil, err
	}
	return a, nil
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
	a.Pool = &Pool{array: gpu.NewVertexArray(), targets: gpu.NewBufferTexture(gl.RGB32F, gpu.TargetsUnit), dedicated: large}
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

// resize grows the buffers to hold the members, and shrinks those that are over twice as large as that.
func (p *Pool) resize() error {
	defer p.pointArray()
	fit := func(buffer *gpu.Buffer, size int) error {
		if size <= buffer.Size && buffer.Size <= 2*size {
			return nil
		}
		return buffer.Resize(size)
	}
	for attribute := range attributeCount {
		if p.attributes[attribute].ID == 0 {
			continue
		}
		if err := fit(&p.attributes[attribute], p.end(vertices)*attribute.format().bytes); err != nil {
			return err
		}
	}
	if err := fit(&p.indices, 4*p.end(indices)); err != nil {
		return err
	}
	return fit(&p.targets.Buffer, gpu.SizeOf[mgl32.Vec3]()*p.end(targetTexels))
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
	buffer := &p.attributes[attribute]
	if buffer.ID != 0 {
		return nil
	}
	if err := buffer.Resize(p.end(vertices) * attribute.format().bytes); err != nil {
		return err
	}
	for _, member := range p.members {
		member.writeAttribute(attribute)
	}
	p.pointArray()
	return nil
}

func (a *Allocation) upload(attributes []Attribute) error {
	if err := a.Pool.resize(); err != nil {
		return err
	}
	for attribute := range attributeCount {
		if a.Pool.attributes[attribute].ID != 0 {
			a.writeAttribute(attribute)
		}
	}
	for _, attribute := range attributes {
		if err := a.Pool.Require(attribute); err != nil {
			return err
		}
	}
	a.writeIndices()
	a.writeTargets()
	return nil
}

func (a *Allocation) writeAttribute(attribute Attribute) {
	format := attribute.format()
	for i, slot := range a.slots {
		format.write(&a.Pool.attributes[attribute], &a.Model.Meshes[slot.Mesh], a.Slot(i))
	}
}

// writeIndices counts them from the pool's first vertex, so that neighbouring slots make one range.
func (a *Allocation) writeIndices() {
	var shifted []uint32
	for i := range a.slots {
		slot := a.Slot(i)
		values := a.Meshes[slot.Mesh].indices
		if slot.FirstVertex > 0 {
			shifted = append(shifted[:0], values...)
			for j := range shifted {
				shifted[j] += uint32(slot.FirstVertex)
			}
			values = shifted
		}
		gpu.Write(&a.Pool.indices, slot.FirstIndex, values)
	}
}

func (a *Allocation) writeTargets() {
	texels := make([]mgl32.Vec3, a.size[targetTexels])
	for i := range a.Meshes {
		mesh, source := &a.Meshes[i], &a.Model.Meshes[i]
		for s, set := range source.Weights {
			for v := range set.Leans {
				copy(texels[mesh.firstJointOffset+v*mesh.JointOffsetStride+4*s:], set.Leans[v][:])
			}
		}
		for t, target := range source.Targets {
			pairs := texels[mesh.firstTarget+2*t*len(source.Positions):]
			for v, offset := range target.Positions {
				pairs[2*v] = offset
			}
			for v, offset := range target.Normals {
				pairs[2*v+1] = offset
			}
		}
	}
	gpu.Write(&a.Pool.targets.Buffer, a.first[targetTexels], texels)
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

// TargetBase returns what, added to twice gl_VertexID, gives a vertex's texel in a morph target.
func (a *Allocation) TargetBase(slot Slot, target int) int {
	count := len(a.Model.Meshes[slot.Mesh].Positions)
	return a.first[targetTexels] + a.Meshes[slot.Mesh].firstTarget + 2*(target*count-slot.FirstVertex)
}

// JointOffsetBase returns what, added to the stride times gl_VertexID, gives a vertex's first joint offset.
func (a *Allocation) JointOffsetBase(slot Slot) int {
	mesh := &a.Meshes[slot.Mesh]
	return a.first[targetTexels] + mesh.firstJointOffset - mesh.JointOffsetStride*slot.FirstVertex
}

// Bytes returns the size of the model's ranges.
func (a *Allocation) Bytes() int {
	total := 4*a.size[indices] + gpu.SizeOf[mgl32.Vec3]()*a.size[targetTexels]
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
		_ = pool.resize() // a buffer that cannot shrink stays as it is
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
