package renderer

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/cluster"
	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

const (
	// sharedRecordTables is how many uses of one model in a frame can share draws with other models.
	sharedRecordTables = 4
)

// listOptions say how a draw list is built.
type listOptions struct {
	atlasRevision int
	aspect        float32
	// cull leaves out the clusters that the camera cannot see.
	cull bool
	// fileOrderBelow is the number of triangles below which an instance's parts are not sorted by depth.
	fileOrderBelow int
	// linearShading is the shading models that are drawn as radiance.
	linearShading features
}

// A drawList is the draws of a frame, and the buffers that they read. It is kept from frame to frame for its memory.
type drawList struct {
	draws     []draw // by queue
	items     []drawItem
	instances []listedInstance
	lightRigs []lightRig
	stages    []listedStage
	indexRanges

	poses     poseBuffers
	materials materialTable
	// frustum is the camera that the draws were culled for.
	frustum cluster.View

	// The rest serves only to build it.
	options      listOptions
	toEye        mgl32.Vec3
	cameraAxes   mgl32.Mat3
	blendedItems []drawItem
	parts        []posedPart
	heatValues   int
	states       []drawState
	stateIndex   map[drawState]int
	stateRank    []int
	stateOrder   []int
	merger       stateMerger
	tableUses    map[*Model]int
	sharedTables map[sharedTable]int
	rigTexels    []int32 // by light rig
}

type sharedTable struct {
	pool *geometry.Pool
	use  int
}

// A listedInstance is what the list has worked out of an instance.
type listedInstance struct {
	*Instance
	bounds    scene.Bounds
	triangles int // with its copies
	lightRig  int
	// firstPart is its first among the list's posed parts, and firstMatrix among the matrices. Those of each copy follow.
	firstPart, firstMatrix int
}

type posedPart struct {
	record   partRecord
	box      scene.Bounds
	mirrored bool
}

func boundsOfParts(parts []posedPart, hidden []bool) scene.Bounds {
	bounds := scene.EmptyBounds()
	for i := range parts {
		if !hidden[i] {
			bounds.Join(parts[i].box)
		}
	}
	return bounds
}

// A drawItem is one part of one instance, in one pass.
type drawItem struct {
	state          int
	instance, part int
	pass           int // or scene.None
	materialRow    int
	instanced      bool
	order          int     // among those of its instance, where nothing else decides
	depth          float32 // toward the eye
	// Of a staged item: its index among the stages, and how far its script sorts after other blended surfaces.
	stage int
	sort  float32
}

// A draw is one call: either ranges of a pool's indices, or instances of one range.
type draw struct {
	drawState
	items   []drawItem
	all     span
	visible span // less what the camera cannot see
	// An instanced draw has records of its own, which begin here.
	firstRecord int
	copies      int
}

func (d *draw) instanced() bool { return d.items[0].instanced }

func newDrawList() *drawList {
	return &drawList{
		poses: newPoseBuffers(), materials: newMaterialTable(),
		stateIndex: map[drawState]int{}, tableUses: map[*Model]int{}, sharedTables: map[sharedTable]int{},
	}
}

func (l *drawList) release() {
	l.poses.release()
	l.materials.texture.Release()
	l.materials.lobeTexture.Release()
}

// bind makes ready to submit the draws.
func (l *drawList) bind() {
	l.poses.bind()
	l.materials.texture.Bind()
	l.materials.lobeTexture.Bind()
}

// queue returns the draws of one pass.
func (l *drawList) queue(queue renderQueue) []draw {
	start := func(queue renderQueue) int {
		i, _ := slices.BinarySearchFunc(l.draws, queue, func(d draw, q renderQueue) int { return cmp.Compare(d.queue, q) })
		return i
	}
	return l.draws[start(queue):start(queue+1)]
}

// build sorts the visible parts, joins them into draws, and uploads the poses and the materials.
func (l *drawList) build(instances []Instance, view *scene.View, options listOptions) {
	l.reset()
	l.options, l.toEye = options, view.Camera.Axes().Col(2)
	l.cameraAxes = view.Camera.Axes()
	l.frustum = cluster.NewView(view.Camera, options.aspect)
	l.poses.begin(instances)
	l.materials.begin(options.atlasRevision, view.Filter)
	for i := range instances {
		l.poseInstance(&instances[i], view)
		if len(instances[i].Model.source.Passes) == 0 {
			l.addByMaterial(i)
		} else {
			l.addByPass(i)
		}
	}
	l.sortItems()
	l.appendBlendedItems()
	l.joinItems()
	l.materials.end()
	l.poses.end()
}

func (l *drawList) reset() {
	l.draws, l.items, l.blendedItems = l.draws[:0], l.items[:0], l.blendedItems[:0]
	l.instances, l.parts, l.states = l.instances[:0], l.parts[:0], l.states[:0]
	l.lightRigs, l.rigTexels = l.lightRigs[:0], l.rigTexels[:0]
	l.counts, l.offsets = l.counts[:0], l.offsets[:0]
	l.heatValues, l.stages = 0, l.stages[:0]
	clear(l.stateIndex)
	clear(l.tableUses)
	clear(l.sharedTables)
}

func (l *drawList) poseInstance(instance *Instance, view *scene.View) {
	m := instance.Model
	listed := listedInstance{
		Instance: instance, bounds: scene.EmptyBounds(), triangles: m.geometry.Triangles * (1 + len(instance.Copies)),
		lightRig: l.indexOfRig(lightRigOf(instance, *view)), firstPart: len(l.parts), firstMatrix: len(l.poses.matrices),
	}
	l.poses.addMatrices(instance.Pose.Matrices...)
	for _, pose := range instance.Copies {
		l.poses.addMatrices(pose.Matrices...)
	}
	l.parts = resized(l.parts, len(l.parts)+len(m.source.Parts)*(1+len(instance.Copies)))
	for i, part := range m.source.Parts {
		if instance.Materials.Hidden[i] {
			continue
		}
		posed := l.posed(&listed, 0, i)
		posed.record = l.poses.addPart(m, instance.Pose, int32(listed.firstMatrix), i)
		posed.box, posed.mirrored = l.poses.boundPart(m, instance.Pose, part, &posed.record)
	}
	for c, pose := range instance.Copies {
		for i := range m.source.Parts {
			if !instance.Materials.Hidden[i] {
				l.posed(&listed, 1+c, i).record = l.poses.addPart(m, pose, int32(listed.firstMatrix+(1+c)*len(pose.Matrices)), i)
			}
		}
	}
	l.placeHeat(&listed)
	l.instances = append(l.instances, listed)
}

// posed returns a part of an instance's own pose, which is copy 0, or of a further one.
func (l *drawList) posed(instance *listedInstance, copyIndex, part int) *posedPart {
	return &l.parts[instance.firstPart+copyIndex*len(instance.Model.source.Parts)+part]
}

func (l *drawList) indexOfRig(rig lightRig) int {
	index := slices.Index(l.lightRigs, rig)
	if index < 0 {
		index = len(l.lightRigs)
		l.lightRigs = append(l.lightRigs, rig)
		l.rigTexels = append(l.rigTexels, l.poses.addLightRig(&rig))
	}
	return index
}

// placeHeat points the parts at their values, in the order that tints.uploadHeat sends them.
func (l *drawList) placeHeat(instance *listedInstance) {
	meshes := instance.Model.geometry
	for mesh := range instance.Heat {
		values := instance.heatOf(mesh)
		if len(values) == 0 {
			continue
		}
		for _, part := range meshes.Meshes[mesh].Parts {
			for c := range 1 + len(instance.Copies) {
				record := &l.posed(instance, c, part).record
				record.heatBase, record.hasHeat = int32(l.heatValues-meshes.Slot(meshes.SlotOfPart[part]).FirstVertex), 1
			}
		}
		l.heatValues += len(values)
	}
}

// sectionState returns what the parts of one section of the material table have in common. It gives them a table of
// part records, which models of the same pool share where they can.
func (l *drawList) sectionState(index int, section *tableSection, custom *customProgram) drawState {
	instance := &l.instances[index]
	m := instance.Model
	state := drawState{
		fixedState: fixedState{owner: scene.None, pool: m.geometry.Pool, blend: gpu.Opaque, custom: custom},
		features:   m.features | section.features | deformers.when(len(instance.Pose.Bends) > 0) | l.lightRigs[instance.lightRig].features(),
		lightRig:   instance.lightRig,
	}
	if cube := instance.Materials.Reflection; cube < 0 || cube >= len(m.cubes) {
		state.features &^= reflection
	} else if state.features&reflection != 0 || custom != nil {
		state.cube = m.cubes[cube]
	}
	switch {
	case instance.isGhost():
		state.queue = ghostQueue
	case instance.Heat != nil:
		state.queue = heatQueue
	}

	key := sharedTable{state.pool, l.tableUses[m]}
	if instance.isGhost() || custom != nil || len(instance.Copies) > 0 || key.use >= sharedRecordTables {
		state.owner = int32(index)
		state.copyStride = int32(m.geometry.SlotCount() * partRecordTexels)
		first := l.poses.reserveRecords(m.geometry.SlotCount() * (1 + len(instance.Copies)))
		state.recordTable = int32(first - m.geometry.FirstSlot()*partRecordTexels)
		return state
	}
	l.tableUses[m]++
	if _, reserved := l.sharedTables[key]; !reserved {
		l.sharedTables[key] = l.poses.reserveRecords(state.pool.SlotCount())
	}
	state.recordTable = int32(l.sharedTables[key])
	return state
}

// newItem narrows a section's state to a part's. It reports whether the part has anything to draw.
func (l *drawList) newItem(index, part int, section *tableSection, state *drawState) (drawItem, bool) {
	instance := &l.instances[index]
	m := instance.Model
	mesh := m.source.Parts[part].Mesh
	// A copy may show what the model's own pose hides. Its hidden parts are collapsed, so drawing them is harmless.
	hiddenByPose := instance.Pose.Hides(m.source.Parts[part]) && len(instance.Copies) == 0
	if instance.Materials.Hidden[part] || hiddenByPose || len(m.source.Meshes[mesh].Indices) == 0 {
		return drawItem{}, false
	}
	posed, binding := l.posed(instance, 0, part), &l.materials.bindings[section.firstRow+mesh]
	instance.bounds.Join(posed.box)
	state.features |= binding.shading
	state.lobePage, state.linearLight = binding.lobePage, binding.shading.isAmong(l.options.linearShading)
	state.pages, state.mirrored, state.primitive = binding.pages, posed.mirrored, m.source.Meshes[mesh].Primitive
	return drawItem{
		instance: index, part: part, pass: section.pass, materialRow: section.firstRow + mesh, instanced: m.geometry.Meshes[mesh].Instanced,
		order: mesh, depth: posed.box.Center().Dot(l.toEye),
	}, true
}

func (l *drawList) addItem(item drawItem, state *drawState) {
	item.state = l.indexOfState(state)
	if state.queue == blendedQueue {
		l.blendedItems = append(l.blendedItems, item)
	} else {
		l.items = append(l.items, item)
	}
}

func (l *drawList) indexOfState(state *drawState) int {
	if last := len(l.states) - 1; last >= 0 && l.states[last] == *state {
		return last
	}
	index, known := l.stateIndex[*state]
	if !known {
		index = len(l.states)
		l.stateIndex[*state] = index
		l.states = append(l.states, *state)
	}
	return index
}

func (l *drawList) addByMaterial(index int) {
	instance := &l.instances[index]
	section := l.materials.section(instance.Instance, scene.None)
	common := l.sectionState(index, &section, nil)
	// What is near goes first, so that less of what it hides is shaded. But a crowd takes a call for each range.
	inFileOrder := len(instance.Copies) > 0 || instance.triangles < l.options.fileOrderBelow
	model := instance.Model.source
	for part := range model.Parts {
		state := common
		item, drawn := l.newItem(index, part, &section, &state)
		if !drawn {
			continue
		}
		material := model.MaterialOf(model.Parts[part].Mesh, instance.Materials.Variant)
		if material.DrawsNothing() {
			continue
		}
		if material.Script != nil && state.queue == opaqueQueue { // a ghost and a heat map need only the shape
			l.addStages(item, &state, material.Script)
			continue
		}
		state.features |= alphaTest.when(material.Alpha != scene.Opaque)
		if material.DoubleSided {
			state.faces = gpu.BothFaces
		}
		if state.features&transmission != 0 {
			l.addGlass(item, &state, material)
			continue
		}
		if material.Alpha == scene.Blend {
			translucent := state
			translucent.alphaRange, translucent.blend = translucentAlpha, gpu.Translucent
			translucent.queue = cmp.Or(state.queue, blendedQueue)
			l.addItem(item, &translucent)
			if material.Color[3] < minOpaqueAlpha {
				continue
			}
			state.alphaRange = opaqueAlpha
		}
		if inFileOrder {
			item.depth = 0
		}
		l.addItem(item, &state)
	}
	instance.boundCopies()
}

// addGlass draws a transmissive part in its turn among the blended ones, since it shows what was drawn before it.
func (l *drawList) addGlass(item drawItem, state *drawState, material *scene.Material) {
	state.queue, state.blend = cmp.Or(state.queue, blendedQueue), gpu.Translucent
	state.blend.DepthWrite = state.linearLight && material.Alpha != scene.Blend
	if material.Physical.Thickness > 0 { // one refraction stands for the whole volume
		state.faces = gpu.FrontFaces
	}
	l.addItem(item, state)
}

// addByPass keeps the order of the passes and of their meshes, as the engine does. The opaque passes that come first
// are drawn with the opaque parts of other models, and the rest as one among the translucent ones.
func (l *drawList) addByPass(index int) {
	instance := &l.instances[index]
	m, firstBlended := instance.Model, len(l.blendedItems)
	opaqueSoFar, passOrder := true, int32(0)
	for p := range m.source.Passes {
		if !instance.Materials.Passes[p].Enabled {
			continue
		}
		pass, section := &m.source.Passes[p], l.materials.section(instance.Instance, p)
		common := l.sectionState(index, &section, m.custom.programs[pass.Custom])
		common.features |= alphaTest
		common.passOrder = passOrder
		passOrder++
		opaqueSoFar = opaqueSoFar && section.opaque && common.custom == nil && hidesWhatIsBehind(pass)
		if opaqueSoFar {
			common.blend = gpu.Opaque.WithDepthFunc(depthFuncs[pass.DepthTest])
		} else {
			common.blend, common.queue = blendStateOf(pass), cmp.Or(common.queue, blendedQueue)
		}
		for order, mesh := range pass.Meshes {
			for _, part := range m.geometry.Meshes[mesh].Parts {
				state := common
				if item, drawn := l.newItem(index, part, &section, &state); drawn {
					item.order, item.depth = order, 0
					l.addItem(item, &state)
				}
			}
		}
	}
	for i := firstBlended; i < len(l.blendedItems); i++ {
		l.blendedItems[i].depth = instance.bounds.Center().Dot(l.toEye)
	}
	instance.boundCopies()
}

// boundCopies takes it that no copy reaches further from its nodes than the model's size. Working out each one's box
// would cost as much as posing it.
func (i *listedInstance) boundCopies() {
	if len(i.Copies) == 0 || i.bounds.Empty() {
		return
	}
	nodes := scene.EmptyBounds()
	for _, pose := range i.Copies {
		for node := scene.None; node < len(i.Model.source.Nodes); node++ {
			nodes.Add(pose.NodePlace(node))
		}
	}
	margin := mgl32.Vec3{1, 1, 1}.Mul(2*i.bounds.Radius() + i.bounds.Center().Sub(i.Pose.NodePlace(scene.None)).Len())
	i.bounds.Join(scene.Bounds{Min: nodes.Min.Sub(margin), Max: nodes.Max.Add(margin)})
}
