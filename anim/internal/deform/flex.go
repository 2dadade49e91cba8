package deform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

const (
	// CheckpointSteps is the interval between checkpoints.
	CheckpointSteps = 30
	maxCheckpoints  = 128
	// MaxCatchUpSteps is how many steps Advance takes after a stall.
	MaxCatchUpSteps = 60
)

// A Solver simulates the springs of a rig's Flexes. anim.Flexer documents its methods.
type Solver struct {
	rig         *Rig
	simulations []simulation
	goals       []mgl64.Vec3
	scratch     partSprings
}

// A simulation is the springs of one Flex, and its checkpoints.
type simulation struct {
	boundFlex
	state       flexState
	exact       bool // the state is what Seek would make it
	checkpoints []flexState
	settled     bool
	// The time to reach, in whole steps, which are negative before the start, and a fraction of the next.
	step     int
	fraction float64
}

// A flexState is the springs after a whole step.
type flexState struct {
	step  int
	parts []partSprings // nil until the simulation has started
}

func (s flexState) clone() flexState {
	copied := flexState{s.step, make([]partSprings, len(s.parts))}
	for i := range s.parts {
		s.parts[i].copyTo(&copied.parts[i])
	}
	return copied
}

// NewSolver returns springs that have not started. Those of an earlier solver of the same model, which may be nil,
// carry over for Advance where a Flex has the same parts.
func NewSolver(rig *Rig, earlier *Solver) Solver {
	s := Solver{rig: rig}
	for _, flex := range rig.flexes {
		sim := simulation{boundFlex: flex}
		for i := 0; earlier != nil && i < len(earlier.simulations) && earlier.rig.model == rig.model; i++ {
			if old := &earlier.simulations[i]; slices.Equal(old.parts, sim.parts) && old.state.parts != nil {
				sim.state = old.state.clone()
			}
		}
		s.simulations = append(s.simulations, sim)
	}
	return s
}

// Invalidate drops the checkpoints.
func (s *Solver) Invalidate() {
	for i := range s.simulations {
		s.simulations[i].exact = false
		s.simulations[i].checkpoints = nil
	}
}

// Settled reports whether the springs will stay as they are for as long as the pose does.
func (s *Solver) Settled() bool {
	return !slices.ContainsFunc(s.simulations, func(sim simulation) bool { return !sim.settled })
}

func (sim *simulation) setTime(seconds float64) {
	const maxSteps = 1 << 52
	steps := mgl64.Clamp((seconds-sim.settings.Start)*stepsPerSecond, -1, maxSteps)
	whole := math.Floor(steps + 1e-6)
	sim.step = int(whole)
	sim.fraction = max(0, steps-whole)
	if sim.step < 0 {
		sim.state = flexState{step: sim.step}
	}
}

func (sim *simulation) nextStepTime() float64 {
	return sim.settings.Start + float64(sim.state.step+1)/stepsPerSecond
}

// Seek takes the springs to a time, from the latest checkpoint before it.
func (s *Solver) Seek(seconds float64, poseAt func(seconds float64) *scene.Pose) {
	for i := range s.simulations {
		sim := &s.simulations[i]
		sim.setTime(seconds)
		if sim.step >= 0 {
			sim.restoreCheckpoint()
		}
	}
	s.catchUp(poseAt)
}

func (sim *simulation) restoreCheckpoint() {
	if !sim.exact || sim.state.step > sim.step {
		sim.state = flexState{}
	}
	latest := &sim.state
	for i := range sim.checkpoints {
		if checkpoint := &sim.checkpoints[i]; checkpoint.step <= sim.step && (checkpoint.step > latest.step || latest.parts == nil) {
			latest = checkpoint
		}
	}
	if earliest := max(0, sim.step-paramsOf(&sim.settings).decaySteps()); latest.parts == nil || latest.step < earliest {
		sim.state = flexState{step: earliest - 1}
	} else if latest != &sim.state {
		sim.state = latest.clone()
	}
	sim.exact = true
}

// Advance takes the springs on to a time. If that has gone back, they keep their motion and count on from there.
func (s *Solver) Advance(seconds float64, poseAt func(seconds float64) *scene.Pose) {
	for i := range s.simulations {
		sim := &s.simulations[i]
		sim.setTime(seconds)
		switch {
		case sim.step < 0:
		case sim.state.parts == nil:
			sim.state.step = max(0, sim.step-MaxCatchUpSteps) - 1
			sim.exact = sim.step <= MaxCatchUpSteps
		case sim.step < sim.state.step:
			sim.state.step = sim.step
			sim.exact = false
		case sim.step > sim.state.step+MaxCatchUpSteps:
			sim.state.step = sim.step - MaxCatchUpSteps
			sim.exact = false
		}
	}
	s.catchUp(poseAt)
}

// catchUp takes the whole steps that are left, those of all simulations in the order of their times.
func (s *Solver) catchUp(poseAt func(seconds float64) *scene.Pose) {
	for {
		var next *simulation
		for i := range s.simulations {
			if sim := &s.simulations[i]; sim.state.step < sim.step && (next == nil || sim.nextStepTime() < next.nextStepTime()) {
				next = sim
			}
		}
		if next == nil {
			return
		}
		s.takeStep(next, poseAt(next.nextStepTime()))
	}
}

func (s *Solver) takeStep(sim *simulation, pose *scene.Pose) {
	starting := sim.state.parts == nil
	if starting {
		sim.state.parts = make([]partSprings, len(sim.parts))
	}
	for i, part := range sim.parts {
		posed := newUndeformedPart(s.rig.model, pose, part)
		if starting {
			s.initPart(&sim.state.parts[i], &posed)
		} else {
			s.stepPart(&sim.state.parts[i], &posed, paramsOf(&sim.settings))
		}
	}
	sim.state.step++
	if sim.exact && sim.state.step%CheckpointSteps == 0 {
		sim.saveCheckpoint()
	}
}

// Apply adds the rig's splines and the springs to a pose. What is left of a step is taken on a copy.
func (s *Solver) Apply(pose *scene.Pose) {
	s.rig.ApplySplines(pose)
	for i := range s.simulations {
		sim := &s.simulations[i]
		radius := s.rig.radius * float64(max(pose.NodeMatrix(scene.None).Col(0).Len(), 1e-20))
		sim.settled = sim.state.parts != nil
		for k := range sim.state.parts {
			sim.state.parts[k].copyTo(&s.scratch)
			bend := pose.Bends[sim.parts[k]]
			posed := newUndeformedPart(s.rig.model, pose, sim.parts[k])
			residual := s.writeOffsets(bend, &s.scratch, &posed, paramsOf(&sim.settings), sim.fraction, radius)
			bend.Amount = float32(sim.settings.Amount)
			sim.settled = sim.settled && residual*sim.settings.Amount < 1e-4
		}
	}
}

// saveCheckpoint replaces the farthest one once there are many.
func (sim *simulation) saveCheckpoint() {
	distance := func(s flexState) int { return max(s.step-sim.state.step, sim.state.step-s.step) }
	if slices.ContainsFunc(sim.checkpoints, func(s flexState) bool { return distance(s) == 0 }) {
		return
	}
	if len(sim.checkpoints) == maxCheckpoints {
		slices.SortFunc(sim.checkpoints, func(a, b flexState) int { return distance(a) - distance(b) })
		sim.checkpoints = sim.checkpoints[:maxCheckpoints-1]
	}
	sim.checkpoints = append(sim.checkpoints, sim.state.clone())
}
