package geometry

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A texel of the targets' buffer is three words, or the bits of a vector.
type texel [3]uint32

func texelOf(v mgl32.Vec3) texel {
	return texel{math.Float32bits(v[0]), math.Float32bits(v[1]), math.Float32bits(v[2])}
}

// A targetLayout says where a mesh's joint offsets and morph targets lie among the model's texels. shaders/morph.glsl
// describes what lies there.
type targetLayout struct {
	jointOffsets int
	dense        []int // by target: its first texel, or scene.None for one that is sparse or empty
	// The sparse targets have one entry for each vertex that each of them moves.
	entries, table, offsets int
}

func (l *Layout) reserveTargets(mesh *Mesh, source *scene.Mesh) {
	reserve := func(texels int) int {
		l.size[targetTexels] += texels
		return l.size[targetTexels] - texels
	}
	if len(source.Weights) > 0 && len(source.Weights[0].Leans) > 0 {
		mesh.JointOffsetStride = 4 * len(source.Weights)
	}
	t, count := &mesh.targets, len(source.Positions)
	t.jointOffsets = reserve(mesh.JointOffsetStride * count)
	t.dense = make([]int, len(source.Targets))
	for i := range source.Targets {
		t.dense[i] = scene.None
		if target := &source.Targets[i]; target.Sparse() {
			t.entries += target.OffsetCount()
		} else if target.OffsetCount() > 0 {
			t.dense[i] = reserve(2 * count)
		}
	}
	if t.entries > 0 {
		words := count + 1 + t.entries
		t.table = reserve((words + 2) / 3)
		t.offsets = reserve(2 * t.entries)
	}
}

func (l *Layout) packTargets() []texel {
	texels := make([]texel, l.size[targetTexels])
	for i := range l.Meshes {
		mesh, source := &l.Meshes[i], &l.Model.Meshes[i]
		for s, set := range source.Weights {
			for v := range set.Leans {
				for k, offset := range set.Leans[v] {
					texels[mesh.targets.jointOffsets+v*mesh.JointOffsetStride+4*s+k] = texelOf(offset)
				}
			}
		}
		for t, first := range mesh.targets.dense {
			for v := 0; first != scene.None && v < len(source.Positions); v++ {
				packOffsets(texels[first+2*v:], &source.Targets[t], v)
			}
		}
		if mesh.targets.entries > 0 {
			packSparse(texels[mesh.targets.table:], texels[mesh.targets.offsets:], source)
		}
	}
	return texels
}

func packOffsets(pair []texel, target *scene.Target, element int) {
	pair[0] = texelOf(elementOrZero(target.Positions, element))
	pair[1] = texelOf(elementOrZero(target.Normals, element))
}

// packSparse sorts the entries of the sparse targets by vertex, and then by target: compressed sparse rows.
func packSparse(table, offsets []texel, mesh *scene.Mesh) {
	setWord := func(index, value uint32) { table[index/3][index%3] = value }
	next := make([]uint32, len(mesh.Positions)+1) // by vertex: the word of its next entry
	for i := range mesh.Targets {
		target := &mesh.Targets[i]
		for _, v := range target.Vertices[:min(len(target.Vertices), target.OffsetCount())] {
			next[v+1]++
		}
	}
	firstEntry := uint32(len(next))
	start := firstEntry
	for v, count := range next {
		start += count
		next[v] = start
		setWord(uint32(v), start)
	}
	for i := range mesh.Targets {
		target := &mesh.Targets[i]
		for element, v := range target.Vertices[:min(len(target.Vertices), target.OffsetCount())] {
			setWord(next[v], uint32(i))
			packOffsets(offsets[2*(next[v]-firstEntry):], target, element)
			next[v]++
		}
	}
}

// DenseTargetBase returns what, added to twice gl_VertexID, gives a vertex's texel in a morph target. It reports
// whether the target is dense.
func (a *Allocation) DenseTargetBase(slot Slot, target int) (base int, dense bool) {
	first := a.Meshes[slot.Mesh].targets.dense[target]
	return a.first[targetTexels] + first - 2*slot.FirstVertex, first != scene.None
}

// SparseTargets returns the first texel of a mesh's table of entries, or scene.None if it has none; and what, added to
// twice an entry's word in that table, gives the texel of its offsets.
func (a *Allocation) SparseTargets(mesh int) (table, offsetBase int) {
	t := &a.Meshes[mesh].targets
	if t.entries == 0 {
		return scene.None, 0
	}
	return a.first[targetTexels] + t.table, a.first[targetTexels] + t.offsets - 2*(len(a.Model.Meshes[mesh].Positions)+1)
}

// JointOffsetBase returns what, added to the stride times gl_VertexID, gives a vertex's first joint offset.
func (a *Allocation) JointOffsetBase(slot Slot) int {
	mesh := &a.Meshes[slot.Mesh]
	return a.first[targetTexels] + mesh.targets.jointOffsets - mesh.JointOffsetStride*slot.FirstVertex
}
