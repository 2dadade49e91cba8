package renderer

import (
	"cmp"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A half is the share of a surface that a draw keeps. A blended surface is drawn twice: where it is solid, with the
// opaque ones, and then, from back to front, where it is not. So cut-outs need no sorting at all.
type half uint8

const (
	whole half = iota
	solidHalf
	translucentHalf
)

// A face says which sides of its triangles a draw shows.
type face uint8

const (
	frontFace face = iota
	backFace
	bothFaces
)

// mostSortedBySide is how many translucent parts may each take two draws, the far side and then the near one.
const mostSortedBySide = 32

// A drawState is what the parts of one draw must share.
type drawState struct {
	layer     int
	features  features
	half      half
	face      face
	mirrored  bool
	primitive scene.Primitive
}

func (s drawState) order() uint64 {
	order := uint64(s.features)<<7 | uint64(s.half)<<5 | uint64(s.face)<<3 | uint64(s.primitive)<<1
	if s.mirrored {
		order++
	}
	return order
}

type item struct {
	state      drawState
	mesh, part int
	instanced  bool
	order      uint64 // of its state
	group      int
	depth      float32 // toward the eye
	draw       int     // that it has joined
}

// ranges are a stretch of a draw list's.
type ranges struct{ first, count int }

// A draw is one call: either ranges of the index buffer, or instances of one range.
type draw struct {
	state                    drawState
	all                      ranges
	seen                     ranges // less what the camera cannot see
	firstInstance, instances int    // no instances for a batch
	mesh                     int
}

// A drawList is the calls for one instance in one frame. It is kept from frame to frame for its memory.
type drawList struct {
	draws  []draw
	counts []int32   // by range: indices
	starts []uintptr // by range: a byte offset
	bounds scene.Bounds
	// depthFirst has the opaque surfaces drawn twice: their depth, and then the colour of only those in front.
	depthFirst bool
	// deferred has the first draw lit afterwards. Its backs are then not among what it has seen.
	deferred bool
	backs    []back

	items, translucent []item
	parts              []posedPart
	rows               [][3]mgl32.Vec4
	placements         [][4]int32
	slots              []slot
	// The placements of each further copy follow the model's own, which are stride many.
	copies, stride int

	matrixTexture, placementTexture bufferTexture
	bindings                        bindings
}

func newDrawList() (l drawList) {
	l.matrixTexture.create(gl.RGBA32F, matricesUnit)
	l.placementTexture.create(gl.RGBA32I, placementsUnit)
	l.bindings.texture.create(gl.RGBA32F, bindingsUnit)
	return l
}

func (l *drawList) release() {
	l.matrixTexture.release()
	l.placementTexture.release()
	l.bindings.texture.release()
}

// bind makes ready to draw the instance that the list was built for.
func (l *drawList) bind(instance Instance) {
	m := instance.Model
	m.updateTable(instance.Materials) // another instance of the model may have written its own
	gl.BindVertexArray(m.array)
	m.bindTextures(instance.Materials)
	m.offsets.bind()
	m.materials.bind()
	l.matrixTexture.bind()
	l.placementTexture.bind()
	l.bindings.texture.bind()
}

type posedPart struct {
	placement [4]int32
	box       scene.Bounds
	mirrored  bool
}

// build orders the visible parts, joins them into draws, and uploads the pose.
func (l *drawList) build(instance Instance, camera scene.Camera, plan framePlan) {
	m := instance.Model
	m.updateTable(instance.Materials)
	l.draws, l.counts, l.starts, l.items = l.draws[:0], l.counts[:0], l.starts[:0], l.items[:0]
	l.bounds = scene.EmptyBounds()
	l.poseParts(instance)
	l.depthFirst = len(m.source.Passes) == 0 && !instance.ghost() && m.triangles*(1+len(instance.Copies)) < plan.mostForDepthFirst
	if len(m.source.Passes) == 0 {
		l.sortByMaterial(instance, camera)
	} else {
		l.followPasses(instance)
	}
	for i := range l.items {
		l.join(m, &l.items[i])
	}
	l.deferred = l.defers(instance, plan.leastDeferred)
	l.cull(instance, plan.view)
	l.addCopies(instance)
	fill(&l.matrixTexture, l.rows)
	fill(&l.placementTexture, l.placements)
}

// poseParts begins the placements with one for each mesh, which a batch uses, and then the morphs and the bends.
func (l *drawList) poseParts(instance Instance) {
	m, pose := instance.Model, instance.Pose
	l.parts = slices.Grow(l.parts[:0], len(m.source.Parts))[:len(m.source.Parts)]
	l.placements = slices.Grow(l.placements[:0], len(m.meshes))[:len(m.meshes)]
	l.rows, l.slots = l.rows[:0], l.slots[:0]
	l.addMatrices(pose.Matrices)
	l.bindings.update(pose)
	for i, part := range m.source.Parts {
		if instance.Materials.Hidden[i] {
			continue
		}
		placed, posed := &m.meshes[part.Mesh], &l.parts[i]
		posed.box, posed.mirrored = placed.extent.posed(pose, part)
		posed.placement = l.place(m, pose, part, 0)
		l.addBend(m, pose, part)
		posed.box = placed.extent.bent(posed.box, pose.Bends[part])
		l.placements[part.Mesh], l.slots = posed.placement, append(l.slots, slot{part.Mesh, i})
	}
}

// place appends a part's morphs, and returns its placement. The pose's matrices begin at that index.
func (l *drawList) place(m *Model, pose *scene.Pose, part scene.Part, firstMatrix int32) [4]int32 {
	mesh, placed := &m.source.Meshes[part.Mesh], &m.meshes[part.Mesh]
	placement := [4]int32{firstMatrix + int32(pose.FirstMatrix(part)), 0, int32(len(l.placements)), 0}
	if part.Skin != scene.None {
		placement[1] = 1
	}
	for _, weight := range pose.MorphOf(part) {
		if weight.Target < len(mesh.Targets) {
			first := placed.firstTarget + 2*(weight.Target*len(mesh.Positions)-placed.firstVertex)
			l.placements = append(l.placements, [4]int32{int32(first), bitsOf(weight.Weight)})
			placement[3]++
		}
	}
	return placement
}

// newItem reports whether the part has anything to draw.
func (l *drawList) newItem(instance Instance, layer, part int) (item, bool) {
	m := instance.Model
	mesh := m.source.Parts[part].Mesh
	if instance.Materials.Hidden[part] || len(m.source.Meshes[mesh].Indices) == 0 {
		return item{}, false
	}
	l.bounds.Join(l.parts[part].box)
	return item{mesh: mesh, part: part, instanced: len(m.meshes[mesh].parts) > 1, state: drawState{
		layer: layer, features: m.features | m.layers[layer].features | unlit.when(m.meshes[mesh].bare) | bent.when(len(instance.Pose.Bends) > 0),
		mirrored: l.parts[part].mirrored, primitive: m.source.Meshes[mesh].Primitive,
	}}, true
}

// followPasses sorts nothing, as the engine does not.
func (l *drawList) followPasses(instance Instance) {
	m := instance.Model
	for layer := range m.source.Passes {
		if !instance.Materials.Passes[layer].Enabled {
			continue
		}
		pass := &m.source.Passes[layer]
		for _, mesh := range pass.Meshes {
			for _, part := range m.meshes[mesh].parts {
				if it, drawn := l.newItem(instance, layer, part); drawn {
					it.state.features |= cutout | unlit.when(pass.Shader == scene.UnlitShader)
					l.items = append(l.items, it)
				}
			}
		}
	}
}

func (l *drawList) sortByMaterial(instance Instance, camera scene.Camera) {
	m, toEye := instance.Model, camera.Axes().Col(2)
	l.translucent = l.translucent[:0]
	for part := range m.source.Parts {
		it, drawn := l.newItem(instance, 0, part)
		if !drawn {
			continue
		}
		material := m.source.MaterialOf(it.mesh, instance.Materials.Variant)
		it.state.features |= [...]features{scene.Unlit: unlit, scene.MetalRough: physical, scene.SpecularGloss: physical | specularGloss}[material.Equation] |
			linear.when(material.Linear) | cutout.when(material.Alpha != scene.Opaque)
		if material.DoubleSided {
			it.state.face = bothFaces
		}
		if it.depth = l.parts[part].box.Center().Dot(toEye); material.Alpha == scene.Blend {
			it.state.half = translucentHalf
			l.translucent = append(l.translucent, it)
			if it.state.half = solidHalf; material.Color[3] < solidAlpha {
				continue
			}
		}
		// What is near goes first, so that less of what it hides is shaded. A crowd takes a call for each range.
		if l.depthFirst || len(instance.Copies) > 0 {
			it.depth = 0
		}
		if it.order = it.state.order(); it.instanced {
			it.group = 1 + it.mesh // after the batch, which it would split
		}
		l.items = append(l.items, it)
	}
	slices.SortFunc(l.items, func(a, b item) int {
		if a.order != b.order {
			return cmp.Compare(a.order, b.order)
		}
		return cmp.Or(a.group-b.group, cmp.Compare(b.depth, a.depth), a.mesh-b.mesh, a.part-b.part)
	})
	slices.SortStableFunc(l.translucent, func(a, b item) int { return cmp.Compare(a.depth, b.depth) })
	for _, it := range l.translucent {
		if it.state.face == bothFaces && it.state.primitive == scene.Triangles && len(l.translucent) <= mostSortedBySide {
			it.state.face = backFace
			l.items = append(l.items, it)
			it.state.face = frontFace
		}
		l.items = append(l.items, it)
	}
}

// join adds the item to the latest draw if it can, and otherwise begins one.
func (l *drawList) join(m *Model, it *item) {
	var latest *draw
	if len(l.draws) > 0 {
		latest = &l.draws[len(l.draws)-1]
	}
	if latest == nil || latest.state != it.state || it.instanced != (latest.instances > 0) || latest.mesh != it.mesh && (it.instanced || m.customOf(it.state.layer) != nil) {
		l.draws = append(l.draws, draw{state: it.state, all: ranges{first: len(l.counts)}, firstInstance: len(l.placements), mesh: it.mesh})
		latest = &l.draws[len(l.draws)-1]
	}
	if it.instanced {
		l.slots = append(l.slots, slot{len(l.placements), it.part})
		l.placements = append(l.placements, l.parts[it.part].placement)
		latest.instances++
	}
	if it.draw = len(l.draws) - 1; !it.instanced || latest.all.count == 0 {
		l.extend(&latest.all, m.meshes[it.mesh].firstIndex, len(m.source.Meshes[it.mesh].Indices))
	}
}

// extend adds some indices to the latest ranges, and joins them to the last of those if they follow it.
func (l *drawList) extend(r *ranges, first, count int) {
	if last := len(l.counts) - 1; r.count > 0 && l.starts[last]+4*uintptr(l.counts[last]) == 4*uintptr(first) {
		l.counts[last] += int32(count)
		return
	}
	l.counts, l.starts = append(l.counts, int32(count)), append(l.starts, 4*uintptr(first))
	r.count++
}
