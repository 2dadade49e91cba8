package anim

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/deform"
	"plinth/scene"
)

// A Rig is deformers bound to a model's vertices. It does not change, so any number of poses can share it.
//
//	rig := anim.NewRig(model, deformers, nil)
//	flexer := anim.NewFlexer(rig, nil)
//	flexer.Seek(seconds, history)
//	flexer.Show(history(seconds))
type Rig struct {
	// Problems tells of the deformers that are left out, in whole or in part.
	Problems []scene.Diagnostic

	bound deform.Rig
}

// NewRig binds deformers to a model. What an earlier rig, which may be nil, has bound in the same way is not bound again.
func NewRig(model *scene.Model, deformers scene.Deformers, earlier *Rig) *Rig {
	var reusable *deform.Rig
	if earlier != nil {
		reusable = &earlier.bound
	}
	bound := deform.Bind(model, deformers, restPose, reusable)
	return &Rig{Problems: bound.Problems, bound: bound}
}

// Bend applies the spline deformers to a pose, and no springs. It must follow every change to the pose.
func (r *Rig) Bend(pose *scene.Pose) { r.bound.ApplySplines(pose) }

// Anchors returns where the Flexes' anchors are in a pose. Each moves with the vertex that is nearest to it at rest.
func (r *Rig) Anchors(pose *scene.Pose) (places []mgl32.Vec3) { return r.bound.Anchors(pose) }

// AtRest returns where a point on a posed part lies in the rest pose, which is how anchors are given.
func AtRest(model *scene.Model, pose *scene.Pose, part scene.Part, point mgl32.Vec3) mgl32.Vec3 {
	return deform.TransferPoint(model, []scene.Part{part}, pose, restPose(model), point)
}

// ChainTo returns the nodes from one down to a descendant of it, or nil if the second is not one.
func ChainTo(model *scene.Model, first, last int) (chain []int) {
	return deform.Chain(model, first, last)
}

// A History returns the model's pose at any time. A pose need only last until the next call. Within one Seek or
// Advance, the times never go back.
type History func(seconds float64) *scene.Pose

// A Flexer is the spring solver that gives a rig's Flexes their secondary motion.
//
// [Flexer.Seek] is absolute: the history and the time alone fix its result. [Flexer.Advance] is relative: it carries on
// from the springs' present state, so that a loop, another clip or an edit does not jolt them. While the history stays the
// same, the two agree. After either, [Flexer.Show] adds the springs to the pose of that time.
type Flexer struct{ solver deform.Solver }

// NewFlexer returns springs that have not started. Those of an earlier Flexer of the same model, which may be nil,
// carry over for Advance where a Flex has the same parts.
func NewFlexer(rig *Rig, earlier *Flexer) *Flexer {
	var previous *deform.Solver
	if earlier != nil {
		previous = &earlier.solver
	}
	return &Flexer{deform.NewSolver(&rig.bound, previous)}
}

// Forget invalidates the checkpoints. Call it when the history has changed.
func (f *Flexer) Forget() { f.solver.Invalidate() }

// Settled reports whether the springs will stay as they are for as long as the pose does.
func (f *Flexer) Settled() bool { return f.solver.Settled() }

// Seek takes the springs to a time, from the latest checkpoint before it.
func (f *Flexer) Seek(seconds float64, history History) { f.solver.Seek(seconds, history) }

// Advance takes the springs on to a time. If that has gone back, they keep their motion and count on from there.
func (f *Flexer) Advance(seconds float64, history History) { f.solver.Advance(seconds, history) }

// Show applies the rig's splines and the springs to a pose.
func (f *Flexer) Show(pose *scene.Pose) { f.solver.Apply(pose) }
