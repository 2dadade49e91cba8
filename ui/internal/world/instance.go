package world

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/undo"
)

// An InstanceID stays the same through reloads and clones. No instance has 0.
type InstanceID int

// Content is what an instance shows. The world changes neither the model nor a setup, and nor may anyone else.
type Content struct {
	Model *scene.Model
	// Setup is the model's own, or an edited one.
	Setup *scene.Setup
	// Attachments are those that the model was loaded with. Where Setup has moved one since, it shows there at once.
	Attachments []scene.Attachment
	// History, unless nil, gets the instance's own undo steps: changes to its triggers, and posing by hand.
	History *undo.History
}

// An Instance is one model in the world, and how it stands.
//
// Cloning and reloading both begin with a copy of the whole value, so a new field is kept unless they say otherwise.
type Instance struct {
	ID InstanceID
	Content
	Stance
	Unit Unit
	// Selected marks it as a whole, among several. Triggers go to those that are.
	Selected bool
	// Lighting, unless nil, takes the place of the view's. It is replaced, never changed.
	Lighting *scene.Lighting

	Playback  Playback
	Materials *scene.MaterialState
	Detail    int
	Items     *ItemIndex
	Selection Selection
	// GroundSpeed, unless nil, is the one that the slide of feet is measured at. It is replaced, never changed.
	GroundSpeed *float64
	// Revision grows with each change to the pose or the materials.
	Revision int
	// Blend is where the clips that have a blend are in it.
	Blend [2]float32

	controllers map[int]float32 // their settings; replaced and never changed

	offsets      map[int]scene.Transform // posed by hand, by node; replaced and never changed
	box          *scene.Bounds           // as ownBox returns it; nil until that is needed
	placement    placement
	poser        *anim.Poser
	springs      springs
	crowd        crowd
	ghosts       []ghostPoser
	mix          []anim.MixedMorph // replaced and never changed
	measurements *measurements
}

// A placement is how the world stands an instance.
type placement struct {
	matrix   mgl32.Mat4
	lockRoot bool
}

func newInstance(id InstanceID, content Content, up Axis) *Instance {
	in := &Instance{
		ID: id, Playback: Playback{Clip: scene.None, SelectedInput: scene.None},
		Detail: anim.HighestDetail(content.Model), crowd: crowd{copies: 1},
	}
	in.bind(content)
	in.placement.matrix = up.rotation().Mul4(in.Playback.Run.Placement(nil))
	return in
}

// bind makes all that is derived from the model.
func (in *Instance) bind(content Content) {
	model := content.Model
	in.Content = content
	in.History = cmp.Or(content.History, &undo.History{})
	in.Playback.model, in.Playback.Run, in.Playback.lookahead = model, anim.NewRun(model, DefaultSeed), nil
	in.Materials, in.Items = anim.NewMaterialState(model), newItemIndex(model)
	in.poser, in.springs, in.ghosts = anim.NewPoser(model), springs{}, nil
	in.box, in.Unit.stated = nil, model.MetresPerUnit
	in.measurements = nil
	in.applySetup(&model.Setup)
}

// applySetup makes the instance show its setup, where it showed another.
func (in *Instance) applySetup(before *scene.Setup) {
	in.Playback.Run.SetStates(in.Setup.States)
	in.springs.bind(in.Model, in.Setup.Deformers)
	was, is := in.Model.HiddenBy(before), in.Model.HiddenBy(in.Setup)
	for i, part := range in.Model.Parts {
		if was[part.Mesh] != is[part.Mesh] {
			in.Materials.Hidden[i] = is[part.Mesh] || !in.Model.Meshes[part.Mesh].ShowsAt(in.Detail)
		}
	}
}

func (in *Instance) clone(clock *Clock) *Instance {
	clone := *in
	clone.History = &undo.History{}
	clone.Playback.Run, clone.Playback.lookahead = in.Playback.Run.Follow(nil, in.Playback.Run.Time()), nil
	clone.Materials = cloneMaterials(in.Materials)
	clone.springs = in.springs.clone(clone.Playback.Run)
	clone.poser, clone.crowd.posers, clone.ghosts = anim.NewPoser(in.Model), nil, nil
	clone.measurements = nil
	clone.updatePose(clock)
	return &clone
}

func cloneMaterials(state *scene.MaterialState) *scene.MaterialState {
	clone := *state
	clone.Hidden, clone.Passes, clone.Custom = slices.Clone(state.Hidden), slices.Clone(state.Passes), slices.Clone(state.Custom)
	for i := range clone.Custom {
		clone.Custom[i] = slices.Clone(clone.Custom[i])
	}
	return &clone
}

// withContent returns the instance for another version of its model. What refers to the model by index is found again
// by name.
func (in *Instance) withContent(content Content) *Instance {
	if content.History != in.History {
		in.removeUndoSteps()
	}
	next := *in
	next.bind(content)
	next.Playback.remap(&in.Playback)
	next.remapMaterials(in)
	remap := next.Items.remapFrom(in.Items)
	next.remapSelection(in, remap)
	next.remapOffsets(remap)
	remapMix(&next, in, remap)
	return &next
}

// Pose returns the model as it stands.
func (in *Instance) Pose() *scene.Pose { return in.poser.Pose() }

// Measure counts and bounds the model as it stands.
func (in *Instance) Measure() anim.Measurement {
	return anim.Measure(in.Model, in.Pose(), in.Materials)
}

// HasRootMotion reports whether any clip travels over the floor.
func (in *Instance) HasRootMotion() bool { return in.poser.CanTravel() }

func (in *Instance) points(materials *scene.MaterialState) []mgl32.Vec3 {
	return anim.Points(in.Model, in.Pose(), materials)
}

// updatePose poses the instance, and sets its materials, for the clock's time.
func (in *Instance) updatePose(clock *Clock) {
	p := &in.Playback
	in.poser.Placement, in.poser.LockRoot = in.placement.matrix, in.placement.lockRoot
	in.poser.Hand = anim.Hand{
		Offsets: in.nodeOffsets(), Morphs: in.Selection.morphWeights(in.Model), Mix: in.mix, Controllers: in.controllers, Blend: in.Blend,
	}
	in.springs.pose(in.poser, p, clock)
	p.Run.Dress(in.Materials)
	if p.Clip != scene.None {
		in.Materials.Time = float32(clock.Time)
	} else {
		p.Furthest = max(p.Furthest, clock.Time)
	}
	in.Revision++
}

// nodeOffsets returns those posed by hand, and those of attachments that have moved since the model was loaded.
func (in *Instance) nodeOffsets() map[int]scene.Transform {
	moved := in.attachmentOffsets()
	if moved == nil {
		return in.offsets
	}
	maps.Copy(moved, in.offsets)
	return moved
}

// Problems returns those of the deformers, and those that scripts have had so far.
func (in *Instance) Problems() (deformers, scripts []scene.Diagnostic) {
	return in.springs.rig.Problems, in.Playback.Run.Problems()
}

// An instanceStep is an undo step that belongs to one instance.
type instanceStep interface {
	undo.Step
	instanceID() InstanceID
}

// An instanceRef finds an instance again after it has been reloaded.
type instanceRef struct {
	world *World
	id    InstanceID
}

func (r instanceRef) instanceID() InstanceID { return r.id }

func (r instanceRef) instance() *Instance { return r.world.Instance(r.id) }

// refresh shows what a step has swapped.
func (r instanceRef) refresh() {
	r.world.updatePoses()
	r.world.updatePlacements()
}

func removeSteps[S instanceStep](in *Instance) {
	undo.Remove(in.History, func(step S) bool { return step.instanceID() == in.ID })
}

func (in *Instance) removeUndoSteps() { removeSteps[instanceStep](in) }
