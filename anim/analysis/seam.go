package analysis

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/scene"
)

// A Seam is where one pose follows another that the animator did not draw next to it.
type Seam struct {
	Time float64 // seconds
	// Jumps holds the bones that differ in pose, the worst first, and then those that differ only in velocity.
	Jumps []Jump
}

// A Jump is how one bone, against its parent, differs across a seam. The root's travel is left out.
type Jump struct {
	Node              int
	Degrees, Distance float64
	// AngularVelocity is the change of that, in degrees a second, and Velocity the change in units a second.
	AngularVelocity, Velocity float64
	// Visible says that the jump in pose is clearly more than the bone moves in a frame there.
	Visible bool
}

// Worst returns the bone that differs most in pose. Its Node is scene.None if none does.
func (s *Seam) Worst() Jump {
	if len(s.Jumps) == 0 || s.Jumps[0].Degrees == 0 && s.Jumps[0].Distance == 0 {
		return Jump{Node: scene.None}
	}
	return s.Jumps[0]
}

// Visible returns the worst jump that is, if there is any.
func (s *Seam) Visible() (Jump, bool) {
	if i := slices.IndexFunc(s.Jumps, func(j Jump) bool { return j.Visible }); i >= 0 {
		return s.Jumps[i], true
	}
	return Jump{}, false
}

// A Pop is a frame in which a bone moves far more than in those around it.
type Pop struct {
	Time              float64 // of the frame that it pops to
	Node              int
	Degrees, Distance float64
}

// Below these, a difference is the rounding of stored keys.
const (
	noiseDegrees = 0.05
	// noiseVelocity is the part by which the velocities on either side of any key differ.
	noiseVelocity = 0.25
)

// A jointMotion is one joint's frames, against its parent.
type jointMotion struct {
	node   int
	frames []rig.Frame
}

// jointMotions returns those of the nodes that a clip moves, or for nil of all, but for controls.
func (a *Analyzer) jointMotions(motion rig.Motion, clip *scene.Clip) (joints []jointMotion) {
	moved := make([]bool, len(a.rig.Rest))
	if clip != nil {
		for i := range clip.Channels {
			moved[clip.Channels[i].Node] = true
		}
	}
	matters := make([]bool, len(moved))
	for node := len(moved) - 1; node >= 0; node-- {
		matters[node] = matters[node] || !a.rig.IsControl(node) && !a.rig.Names[node].Tip
		if parent := a.rig.Parent(node); parent != scene.None && matters[node] && !a.rig.Names[node].Helper {
			matters[parent] = true
		}
	}
	for node := range moved {
		if !matters[node] || clip != nil && !moved[node] || a.underControl(node) {
			continue
		}
		joint := jointMotion{node: node, frames: make([]rig.Frame, len(motion.Poses))}
		for frame, pose := range motion.Poses {
			joint.frames[frame] = pose[node]
			if parent := a.rig.Parent(node); parent != scene.None {
				joint.frames[frame] = pose[parent].Local(pose[node])
			}
		}
		joints = append(joints, joint)
	}
	return joints
}

// underControl reports whether a node is a helper of a control, such as the pivot of a foot's roll.
func (a *Analyzer) underControl(node int) bool {
	parent := a.rig.Parent(node)
	return a.rig.Names[node].Helper && !a.rig.Deforms[node] && parent != scene.None && (a.rig.IsControl(parent) || a.underControl(parent))
}

// change returns the rotation vector and the translation from one frame to another.
func (j *jointMotion) change(from, to int) (turn, move mgl64.Vec3) {
	return rig.RotationVector(j.frames[from].Rotation, j.frames[to].Rotation), j.frames[to].Position.Sub(j.frames[from].Position)
}

// velocity is that at a frame, from the two steps after it or, with a direction of -1, before it. It also returns how
// much those two steps differ.
func (j *jointMotion) velocity(motion rig.Motion, frame, direction int) (at, spread [2]mgl64.Vec3) {
	var steps [][2]mgl64.Vec3
	for k := range 2 {
		from := frame + k*direction + min(direction, 0)
		if from >= 0 && from+1 < len(j.frames) {
			turn, move := j.change(from, from+1)
			steps = append(steps, [2]mgl64.Vec3{turn.Mul(1 / motion.Step(from)), move.Mul(1 / motion.Step(from))})
		}
	}
	for kind := range at {
		if len(steps) > 0 {
			spread[kind] = steps[0][kind].Sub(steps[len(steps)-1][kind])
			at[kind] = steps[0][kind].Add(spread[kind].Mul(0.5))
		}
	}
	return at, spread
}

func (a *Analyzer) loopSeam(motion rig.Motion, joints []jointMotion, travel mgl64.Vec3, clip *scene.Clip) Seam {
	last := len(motion.Times) - 1
	first, _ := slices.BinarySearch(motion.Times, float32(clip.LoopStart))
	var gap float64
	if clip.Cyclic {
		gap = max(clip.Duration-float64(motion.Times[last]), 0)
	}
	seam := a.seam(motion, joints, last, min(first, last), travel.Mul(-1), gap)
	seam.Time = float64(motion.Times[last])
	return seam
}

// seam compares the frame before it with the one after. The body's own step between them does not count. The gap is the
// seconds between them: in a cyclic clip one of its frames, which may span several samples.
func (a *Analyzer) seam(motion rig.Motion, joints []jointMotion, before, after int, bodyStep mgl64.Vec3, gap float64) (seam Seam) {
	if len(motion.Times) < 2 {
		return seam
	}
	frame := max(gap, motion.Step(max(0, before-1)), motion.Step(min(after, len(motion.Times)-2)))
	for i := range joints {
		j := &joints[i]
		turn, move := j.change(before, after)
		jump := Jump{Node: j.node, Degrees: turn.Len(), Distance: a.withoutTravel(j.node, motion.Poses[before], move, bodyStep)}
		out, outSpread := j.velocity(motion, before, -1)
		in, inSpread := j.velocity(motion, after, 1)
		usual := [2]float64{frame * max(out[0].Len(), in[0].Len()), frame * max(out[1].Len(), in[1].Len())}
		if gap > 0 {
			jump.Degrees, jump.Distance = max(0, jump.Degrees-1.25*usual[0]), max(0, jump.Distance-1.25*usual[1])
			usual = [2]float64{}
		}
		if jump.Degrees < noiseDegrees {
			jump.Degrees = 0
		}
		jump.Distance = a.visible(jump.Distance)
		jump.Visible = jump.Degrees > 3+usual[0] || jump.Distance > a.leg/50+usual[1]
		var change [2]float64
		for kind, least := range [2]float64{10, a.leg / 20} {
			noise := least + noiseVelocity*max(out[kind].Len(), in[kind].Len()) + max(outSpread[kind].Len(), inSpread[kind].Len())/2
			if difference := in[kind].Sub(out[kind]).Len(); difference > noise {
				change[kind] = difference
			}
		}
		jump.AngularVelocity, jump.Velocity = change[0], change[1]
		if jump != (Jump{Node: j.node}) {
			seam.Jumps = append(seam.Jumps, jump)
		}
	}
	slices.SortStableFunc(seam.Jumps, func(x, y Jump) int {
		return cmp.Or(cmp.Compare(a.severity(y.Degrees, y.Distance), a.severity(x.Degrees, x.Distance)),
			cmp.Compare(a.severity(y.AngularVelocity, y.Velocity), a.severity(x.AngularVelocity, x.Velocity)))
	})
	return seam
}

// severity adds to an angle the one by which a leg would swing to move its foot that far.
func (a *Analyzer) severity(degrees, distance float64) float64 {
	return degrees + mgl64.RadToDeg(distance/a.leg)
}

// withoutTravel returns the length of a joint's move against its parent, less what is the body's travel.
func (a *Analyzer) withoutTravel(node int, pose rig.Pose, move, bodyStep mgl64.Vec3) float64 {
	if parent := a.rig.Parent(node); parent != scene.None {
		move = pose[parent].Rotation.Rotate(move)
	}
	switch {
	case bodyStep.Len() <= a.leg/10:
		return move.Len()
	case a.rig.Within(a.pelvis, node):
		return mgl64.Abs(move[1])
	}
	return min(move.Len(), move.Sub(bodyStep).Len()) // a foot that hangs from the root travels too
}

// pops compares each step with the four around it, of which one may be the same pop's way back.
func (a *Analyzer) pops(motion rig.Motion, joints []jointMotion) (pops []Pop) {
	const leastDegrees, times = 12, 4
	steps := len(motion.Times) - 1
	if steps < 4 {
		return nil
	}
	worst := make([]Pop, steps)
	moves, around := make([]Pop, steps), make([]float64, 0, 4)
	for i := range joints {
		for step := range moves {
			turn, move := joints[i].change(step, step+1)
			moves[step] = Pop{Time: float64(motion.Times[step+1]), Node: joints[i].node, Degrees: turn.Len(), Distance: a.visible(move.Len())}
		}
		for step, move := range moves {
			size := a.severity(move.Degrees, move.Distance)
			if size < leastDegrees || size <= a.severity(worst[step].Degrees, worst[step].Distance) {
				continue
			}
			around = around[:0]
			for other := max(0, step-2); other <= min(steps-1, step+2); other++ {
				if other != step {
					around = append(around, a.severity(moves[other].Degrees, moves[other].Distance)/motion.Step(other))
				}
			}
			slices.Sort(around)
			if size > leastDegrees+times*around[max(1, len(around)-2)]*motion.Step(step) {
				worst[step] = move
			}
		}
	}
	for step, pop := range worst {
		if pop != (Pop{}) && (step == 0 || worst[step-1] == Pop{} || worst[step-1].Node != pop.Node) {
			pops = append(pops, pop)
		}
	}
	return pops
}
