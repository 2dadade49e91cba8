package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

const (
	checkpointSteps = 30
	mostCheckpoints = 128
	// mostCatchingUp is how many steps playing on takes after a stall.
	mostCatchingUp = 60
)

// A History returns the model's pose at any time. A pose need only last until the next call. Within one Seek or
// Advance, the times never go back.
type History func(seconds float64) *scene.Pose

// A Flexer works out the secondary motion of a rig's Flexes.
//
// [Flexer.Seek] is absolute: the history and the time alone fix its result. [Flexer.Advance] is relative: it carries on
// from however the springs stand, so that a loop, another clip or an edit does not jolt them. While the history stays the
// same, the two agree. After either, [Flexer.Show] adds the springs to the pose of that time.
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
	// The time in hand, in whole steps, which are negative before the start, and a share of the next.
	step  int
	share float64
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

func (g *flexGroup) aimAt(seconds float64) {
	const farthest = 1 << 52
	steps := mgl64.Clamp((seconds-g.settings.Start)*flexRate, -1, farthest)
	whole := math.Floor(steps + 1e-6)
	if g.step, g.share = int(whole), max(0, steps-whole); g.step < 0 {
		g.now = flexState{step: g.step}
	}
}

func (g *flexGroup) timeOf(step int) float64 { return g.settings.Start + float64(step)/flexRate }

// Seek takes the springs to a time. It goes on from the latest state that it has kept from before then.
func (f *Flexer) Seek(seconds float64, history History) {
	for i := range f.groups {
		g := &f.groups[i]
		if g.aimAt(seconds); g.step >= 0 {
			g.goBack()
		}
	}
	f.catchUp(history)
}

func (g *flexGroup) goBack() {
	if !g.exact || g.now.step > g.step {
		g.now = flexState{}
	}
	latest := &g.now
	for i := range g.checkpoints {
		if kept := &g.checkpoints[i]; kept.step <= g.step && (kept.step > latest.step || latest.trails == nil) {
			latest = kept
		}
	}
	if earliest := max(0, g.step-lawOf(&g.settings).memory()); latest.trails == nil || latest.step < earliest {
		g.now = flexState{step: earliest - 1}
	} else if latest != &g.now {
		g.now = latest.clone()
	}
	g.exact = true
}

// Advance takes the springs on to a time. If that has gone back, they keep their motion and count on from there.
func (f *Flexer) Advance(seconds float64, history History) {
	for i := range f.groups {
		g := &f.groups[i]
		switch g.aimAt(seconds); {
		case g.step < 0:
		case g.now.trails == nil:
			g.now.step, g.exact = max(0, g.step-mostCatchingUp)-1, g.step <= mostCatchingUp
		case g.step < g.now.step:
			g.now.step, g.exact = g.step, false
		case g.step > g.now.step+mostCatchingUp:
			g.now.step, g.exact = g.step-mostCatchingUp, false
		}
	}
	f.catchUp(history)
}

// catchUp takes the whole steps that are left, those of all groups in the order of their times.
func (f *Flexer) catchUp(history History) {
	for {
		var g *flexGroup
		for i := range f.groups {
			if other := &f.groups[i]; other.now.step < other.step && (g == nil || other.timeOf(other.now.step+1) < g.timeOf(g.now.step+1)) {
				g = other
			}
		}
		if g == nil {
			return
		}
		g.now.step++
		if pose := history(g.timeOf(g.now.step)); g.now.trails == nil {
			f.letGo(g, pose)
		} else {
			for i, part := range g.parts {
				f.stepTrail(&g.now.trails[i], pose, part, lawOf(&g.settings))
			}
		}
		if g.exact && g.now.step%checkpointSteps == 0 {
			g.keep()
		}
	}
}

// letGo puts every spring on its target, at rest.
func (f *Flexer) letGo(g *flexGroup, pose *scene.Pose) {
	g.now.trails = make([]trail, len(g.parts))
	for i, part := range g.parts {
		f.eachRun(&g.now.trails[i], pose, part, springLaw{}, func(_ springLaw, _ int, springs []spring, targets []mgl64.Vec3) {
			for s := range springs {
				springs[s].position = targets[s]
			}
		})
	}
}

// Show bends a pose by the rig, and adds the springs. What is left of a step is taken on a copy.
func (f *Flexer) Show(pose *scene.Pose) {
	f.rig.Bend(pose)
	for i := range f.groups {
		g := &f.groups[i]
		g.resting = g.now.trails != nil
		for k := range g.now.trails {
			g.now.trails[k].cloneInto(&f.scratch)
			bend := pose.Bends[g.parts[k]]
			unrest := f.writeLags(bend, pose, g.parts[k], lawOf(&g.settings), g.share)
			bend.Amount, g.resting = float32(g.settings.Amount), g.resting && unrest*g.settings.Amount < 1e-4
		}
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
