package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

const (
	checkpointSteps = 30
	mostCheckpoints = 128
	// mostCatchingUp is how many steps playing on takes after a stall.
	mostCatchingUp = 60
)

// A History returns the model's pose at any time. A pose need only last until the next call.
type History func(seconds float64) *scene.Pose

// A Flexer works out the secondary motion of a rig's Flexes.
//
// [Flexer.Seek] is absolute: the history and the time alone fix its result. [Flexer.Advance] is relative: it carries on
// from however the springs stand, so that a loop, another clip or an edit does not jolt them. While the history stays the
// same, the two agree.
type Flexer struct {
	rig     *Rig
	groups  []flexGroup
	targets []mgl64.Vec3
	scratch trail
}

// A flexGroup is one Flex at work.
type flexGroup struct {
	settings    scene.Flex
	parts       []scene.Part
	now         flexState
	exact       bool // now is what Seek would make it
	checkpoints []flexState
	resting     bool
}

// A flexState is the springs after a whole step.
type flexState struct {
	step   int
	trails []trail // by part of the group; nil until the springs are let go
}

func (s flexState) clone() flexState {
	copied := flexState{s.step, make([]trail, len(s.trails))}
	for i := range s.trails {
		s.trails[i].cloneInto(&copied.trails[i])
	}
	return copied
}

// NewFlexer returns springs that have not been let go. Those of an earlier Flexer of the same model, which may be nil,
// carry over for Advance where a Flex has the same parts.
func NewFlexer(rig *Rig, earlier *Flexer) *Flexer {
	f := &Flexer{rig: rig}
	for _, bound := range rig.flexes {
		g := flexGroup{settings: bound.settings, parts: bound.parts}
		for i := 0; earlier != nil && earlier.rig.model == rig.model && i < len(earlier.groups); i++ {
			if old := &earlier.groups[i]; slices.Equal(old.parts, g.parts) && old.now.trails != nil {
				g.now = old.now.clone()
			}
		}
		f.groups = append(f.groups, g)
	}
	return f
}

// Forget tells that the history has changed.
func (f *Flexer) Forget() {
	for i := range f.groups {
		f.groups[i].exact, f.groups[i].checkpoints = false, nil
	}
}

// Settled reports whether the springs will stay as they are for as long as the pose does.
func (f *Flexer) Settled() bool {
	return !slices.ContainsFunc(f.groups, func(g flexGroup) bool { return !g.resting })
}

// stepAt splits a time into whole steps, which are negative before the start, and a share of the next.
func (g *flexGroup) stepAt(seconds float64) (step int, share float64) {
	const farthest = 1 << 52
	steps := mgl64.Clamp((seconds-g.settings.Start)*FlexRate, -1, farthest)
	whole := math.Floor(steps + 1e-6)
	return int(whole), max(0, steps-whole)
}

func (g *flexGroup) timeOf(step int) float64 { return g.settings.Start + float64(step)/FlexRate }

// Seek adds the springs to the pose at a time, which the rig must have bent. It goes on from the latest state that it
// has kept from before that time.
func (f *Flexer) Seek(pose *scene.Pose, seconds float64, history History) {
	for i := range f.groups {
		g := &f.groups[i]
		step, share := g.stepAt(seconds)
		if step >= 0 {
			f.goBack(g, step, history)
		}
		f.finish(g, pose, step, share, history)
	}
}

func (f *Flexer) goBack(g *flexGroup, step int, history History) {
	if !g.exact || g.now.step > step {
		g.now = flexState{}
	}
	latest := &g.now
	for i := range g.checkpoints {
		if kept := &g.checkpoints[i]; kept.step <= step && (kept.step > latest.step || latest.trails == nil) {
			latest = kept
		}
	}
	if earliest := max(0, step-lawOf(&g.settings).memory()); latest.trails == nil || latest.step < earliest {
		f.letGo(g, earliest, history)
	} else if latest != &g.now {
		g.now = latest.clone()
	}
	g.exact = true
}

// Advance adds the springs to the pose at a time, which the rig must have bent. If the time has gone back, as when
// another clip begins, the springs keep their motion and count on from there.
func (f *Flexer) Advance(pose *scene.Pose, seconds float64, history History) {
	for i := range f.groups {
		g := &f.groups[i]
		step, share := g.stepAt(seconds)
		switch {
		case step < 0:
		case g.now.trails == nil:
			first := max(0, step-mostCatchingUp)
			f.letGo(g, first, history)
			g.exact = first == 0
		case step < g.now.step:
			g.now.step, g.exact = step, false
		case step > g.now.step+mostCatchingUp:
			g.now.step, g.exact = step-mostCatchingUp, false
		}
		f.finish(g, pose, step, share, history)
	}
}

// letGo puts every spring on its target, at rest.
func (f *Flexer) letGo(g *flexGroup, step int, history History) {
	pose := history(g.timeOf(step))
	g.now = flexState{step, make([]trail, len(g.parts))}
	for i, part := range g.parts {
		f.eachRun(&g.now.trails[i], pose, part, springLaw{}, func(_ springLaw, _ int, springs []spring, targets []mgl64.Vec3) {
			for s := range springs {
				springs[s].position = targets[s]
			}
		})
	}
}

// finish takes the whole steps that are left, and shows the rest on a copy.
func (f *Flexer) finish(g *flexGroup, pose *scene.Pose, step int, share float64, history History) {
	if step < 0 {
		g.now, g.resting = flexState{}, false
		return
	}
	law := lawOf(&g.settings)
	for g.now.step < step {
		g.now.step++
		then := history(g.timeOf(g.now.step))
		for i, part := range g.parts {
			f.stepTrail(&g.now.trails[i], then, part, law)
		}
		if g.exact && g.now.step%checkpointSteps == 0 {
			g.keep()
		}
	}
	g.resting = true
	for i, part := range g.parts {
		g.now.trails[i].cloneInto(&f.scratch)
		g.resting = f.show(pose.Bends[part], pose, part, law, share)*g.settings.Amount < 1e-4 && g.resting
		pose.Bends[part].Amount = float32(g.settings.Amount)
	}
}

// keep makes a checkpoint, in the place of the farthest one once there are many.
func (g *flexGroup) keep() {
	distance := func(s flexState) int { return max(s.step-g.now.step, g.now.step-s.step) }
	if slices.ContainsFunc(g.checkpoints, func(s flexState) bool { return distance(s) == 0 }) {
		return
	}
	if len(g.checkpoints) == mostCheckpoints {
		slices.SortFunc(g.checkpoints, func(a, b flexState) int { return distance(a) - distance(b) })
		g.checkpoints = g.checkpoints[:mostCheckpoints-1]
	}
	g.checkpoints = append(g.checkpoints, g.now.clone())
}

// originsRun stands for a trail's origins where the index of a layer would.
const originsRun = -1

// eachRun visits a trail's origins and then its layers, with their targets in a pose. A morph target gets its layer when
// it first has any weight.
func (f *Flexer) eachRun(t *trail, pose *scene.Pose, part scene.Part, law springLaw, visit func(law springLaw, layer int, springs []spring, targets []mgl64.Vec3)) {
	model := f.rig.model
	matrices, morphs := matricesOf(model, pose, part), pose.MorphOf(part)
	addLayer := func(target int) {
		if target < len(model.Meshes[part.Mesh].Targets) && !slices.ContainsFunc(t.layers, func(l trailLayer) bool { return l.target == target }) {
			t.layers = append(t.layers, trailLayer{target, make([]spring, 3*len(matrices)+1)})
		}
	}
	if addLayer(scene.None); t.origins == nil {
		t.origins = make([]spring, len(matrices))
	}
	for _, morph := range morphs {
		addLayer(morph.Target)
	}
	f.targets = f.targets[:0]
	for m := range matrices {
		f.targets = append(f.targets, widen(mgl32.Vec3(matrices[m][12:15])))
	}
	visit(law, originsRun, t.origins, f.targets)
	for l, layer := range t.layers {
		weight := 0.0
		if layer.target == scene.None {
			weight = 1
		}
		for _, morph := range morphs {
			if morph.Target == layer.target {
				weight += float64(morph.Weight)
			}
		}
		f.targets = f.targets[:0]
		for i := range 3 * len(matrices) {
			f.targets = append(f.targets, widen(mgl32.Vec3(matrices[i/3][4*(i%3):][:3])).Mul(weight))
		}
		f.targets = append(f.targets, mgl64.Vec3{weight})
		visit(law.unforced(), l, layer.axes, f.targets)
	}
}

// stepTrail drops the layers of the targets that have died away, so that a vertex sums only a few.
func (f *Flexer) stepTrail(t *trail, pose *scene.Pose, part scene.Part, law springLaw) {
	f.eachRun(t, pose, part, law, func(law springLaw, _ int, springs []spring, targets []mgl64.Vec3) { law.step(springs, targets, 1) })
	t.layers = slices.DeleteFunc(t.layers, func(l trailLayer) bool {
		weight := l.axes[len(l.axes)-1]
		return math.Abs(weight.position[0])+math.Abs(weight.velocity[0]) < 1e-9
	})
}

// show takes the scratch trail a share of a step on, and writes its lags. It returns how far its vertices have still to
// move, as a share of the model's size.
func (f *Flexer) show(bend *scene.Bend, pose *scene.Pose, part scene.Part, law springLaw, share float64) (unrest float64) {
	count := len(f.scratch.origins)
	bend.Lags = bend.Lags[:0]
	f.eachRun(&f.scratch, pose, part, law, func(law springLaw, layer int, springs []spring, targets []mgl64.Vec3) {
		left := law.unrest(springs, targets)
		law.step(springs, targets, share)
		behind := func(i int) mgl32.Vec3 { return narrow(springs[i].position.Sub(targets[i])) }
		if layer != 0 { // the first layer shares the origins' matrices
			bend.Lags = slices.Grow(bend.Lags, 1)[:len(bend.Lags)+1]
			lag := &bend.Lags[len(bend.Lags)-1]
			lag.Matrices = slices.Grow(lag.Matrices[:0], count)[:count]
			clear(lag.Matrices)
		}
		lag := &bend.Lags[len(bend.Lags)-1]
		if layer == originsRun {
			for m := range count {
				lag.Matrices[m].SetCol(3, behind(m).Vec4(0))
			}
			unrest = left / (f.rig.radius * float64(max(pose.NodeMatrix(scene.None).Col(0).Len(), 1e-20)))
			return
		}
		for i := range 3 * count {
			lag.Matrices[i/3].SetCol(i%3, behind(i).Vec4(0))
		}
		lag.Target, lag.Weight = f.scratch.layers[layer].target, behind(3 * count)[0]
		unrest = max(unrest, left/max(targets[0].Len(), 1))
	})
	return unrest
}

// matricesOf returns a rigid part's matrix, or the joints of a skinned one.
func matricesOf(model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Mat4 {
	if part.Skin == scene.None {
		return pose.Matrices[pose.FirstMatrix(part):][:1]
	}
	return pose.Matrices[pose.FirstMatrix(part):][:len(model.Skins[part.Skin].Joints)]
}
