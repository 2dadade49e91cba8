package retarget

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// maxLegDegrees is how far a thigh or a shin may be turned from the source's direction to keep its foot planted.
const maxLegDegrees = 6

// A correction keeps one frame's planted feet planted. Its zero value changes nothing.
type correction struct {
	shift mgl64.Vec3 // of the hips
	bones [4]int
	turns [4]mgl64.Quat
}

func (c *correction) applyTo(node int, rotation mgl64.Quat) mgl64.Quat {
	for i, bone := range c.bones {
		if bone == node && c.turns[i].W != 0 {
			return c.turns[i].Mul(rotation)
		}
	}
	return rotation
}

// A sole is the two points that a foot stands on: below its ankle, and its ball.
type sole struct {
	foot int
	ball mgl64.Vec3 // in the foot's axes
	// drop is how far the ball lies below the ankle when the foot is flat.
	drop float64
}

func (b *body) soleOf(side int) sole {
	leg := b.Legs[side]
	ball := b.tPose[leg.End].Conjugate().Rotate(mgl64.Vec3{0, -0.07, 0.16}.Mul(b.leg))
	if leg.Toe != scene.None {
		ball = b.rig.Offset(leg.End, leg.Toe)
	}
	return sole{foot: leg.End, ball: ball, drop: -b.tPose[leg.End].Rotate(ball)[1]}
}

// points returns the heel and the ball, each with its height above the floor as its Y.
func (s sole) points(p rig.Pose) (heel, ball mgl64.Vec3) {
	return p[s.foot].Position, p[s.foot].Apply(s.ball).Add(rig.UpAxis.Mul(s.drop))
}

// A footPath says, by frame, how far a foot is from where it should be, and how much that matters.
type footPath struct {
	errors  []mgl64.Vec3
	weights []float64
}

// legsAreLinked is false once pairs have given a leg to something else, whose foot is then not the source's.
func (p *Plan) legsAreLinked() bool {
	for side, ours := range p.bodies.target.Legs {
		if theirs := p.bodies.source.Legs[side]; p.links[ours.Upper].from != theirs.Upper || p.links[ours.Lower].from != theirs.Lower {
			return false
		}
	}
	return true
}

// plantFeet compares the target's feet, on legs that point as the source's do, with the source's scaled by leg length.
// Other proportions leave them floating or sliding. The hips take up what both feet share, and the legs the rest.
func (p *Plan) plantFeet(source rig.Motion, poses []rig.Pose) []correction {
	ours := p.bodies.target
	paths := [2]footPath{p.footPath(0, source, poses), p.footPath(1, source, poses)}
	fixes := make([]correction, len(poses))
	for frame, pose := range poses {
		fix := &fixes[frame]
		weights := [2]float64{paths[0].weights[frame], paths[1].weights[frame]}
		shared := func(errors [2]mgl64.Vec3) mgl64.Vec3 {
			return errors[0].Mul(weights[0]).Add(errors[1].Mul(weights[1])).Mul(1 / max(1, weights[0]+weights[1]))
		}
		errors := [2]mgl64.Vec3{paths[0].errors[frame], paths[1].errors[frame]}
		fix.shift = rig.Level(errors[0].Add(errors[1]).Mul(0.5))
		fix.shift[1] = shared(errors)[1]
		for side, leg := range ours.Legs {
			errors[side] = errors[side].Sub(fix.shift)
			wanted := errors[side]
			wanted[1] *= weights[side]
			thigh, shin := pose.Between(leg.Upper, leg.Lower), pose.Between(leg.Lower, leg.End)
			hinge := pose[leg.Upper].Rotation.Mul(ours.tPose[leg.Upper].Conjugate()).Rotate(rig.LeftAxis)
			upper, lower := reach(thigh, shin, hinge, wanted)
			fix.bones[2*side], fix.bones[2*side+1], fix.turns[2*side], fix.turns[2*side+1] = leg.Upper, leg.Lower, upper, lower
			errors[side] = errors[side].Sub(upper.Rotate(thigh).Add(lower.Rotate(shin)).Sub(thigh).Sub(shin))
		}
		fix.shift = fix.shift.Add(shared(errors))
	}
	return fixes
}

func (p *Plan) footPath(side int, source rig.Motion, poses []rig.Pose) footPath {
	ours, theirs, leg := p.bodies.target.soleOf(side), p.bodies.source.soleOf(side), p.bodies.target.leg
	count := len(poses)
	path := footPath{errors: make([]mgl64.Vec3, count), weights: make([]float64, count)}
	slips, grips := make([]mgl64.Vec3, count), make([]float64, count) // of the step that ends at each frame
	var lastHeel, lastBall mgl64.Vec3
	var lastGrip, lastOnBall float64
	for frame, pose := range poses {
		heel, ball := ours.points(pose)
		theirHeel, theirBall := theirs.points(source.Poses[frame])
		theirHeel, theirBall = theirHeel.Mul(p.scale), theirBall.Mul(p.scale)
		height := max(0, min(theirHeel[1], theirBall[1]))
		// The feet of a body that lies bear no weight.
		standing := smoothStep(0.2, 0.6, vecmath.Unit(p.bodies.source.Trunk(source.Poses[frame]))[1])
		path.errors[frame][1] = height - min(heel[1], ball[1])
		path.weights[frame] = standing * (1 - smoothStep(0.04*leg, 0.25*leg, height))

		grip := standing * (1 - smoothStep(0.04*leg, 0.1*leg, height))
		onBall := smoothStep(0, 0.02*leg, theirHeel[1]-theirBall[1])
		heel, ball = heel.Sub(theirHeel), ball.Sub(theirBall)
		if frame > 0 {
			part := (onBall + lastOnBall) / 2
			slips[frame] = rig.Level(heel.Sub(lastHeel).Mul(1 - part).Add(ball.Sub(lastBall).Mul(part)))
			grips[frame] = min(grip, lastGrip)
		}
		lastHeel, lastBall, lastGrip, lastOnBall = heel, ball, grip, onBall
	}
	for frame, offset := range cancelSlips(source, slips, grips, p.loops(source)) {
		path.errors[frame] = path.errors[frame].Add(offset)
	}
	return path
}

// loops reports whether the source's legs end as they began.
func (p *Plan) loops(source rig.Motion) bool {
	body := p.bodies.source
	first, last := source.Poses[0], source.Poses[len(source.Poses)-1]
	for _, leg := range body.Legs {
		if first.Between(leg.Upper, leg.End).Sub(last.Between(leg.Upper, leg.End)).Len() > body.leg/50 {
			return false
		}
	}
	return len(source.Poses) > 2
}

// cancelSlips returns the offsets of a foot that undo its slips while it grips, change gently while it does not, and stay
// small. That is a least-squares problem with a tridiagonal matrix, which the Thomas algorithm solves. A loop is solved
// as the middle one of five.
func cancelSlips(motion rig.Motion, slips []mgl64.Vec3, grips []float64, loops bool) []mgl64.Vec3 {
	const (
		stiffness = 300 // of a grip, against a foot in the air
		leak      = 60  // pulls an offset back to nothing: in the air, in about an eighth of a second
	)
	steps := len(slips) - 1
	if steps == 0 {
		return make([]mgl64.Vec3, 1)
	}
	count, first := steps+1, 0
	if loops {
		count, first = 5*steps+1, 2*steps
	}
	diagonal, coupling, offsets := make([]float64, count), make([]float64, count), make([]mgl64.Vec3, count)
	for i := 1; i < count; i++ {
		frame := (i-1)%steps + 1
		seconds, grip := motion.Step(frame-1), stiffness*grips[frame]*grips[frame]
		coupling[i] = (1 + grip) / seconds
		diagonal[i-1] += coupling[i] + leak*seconds/2
		diagonal[i] += coupling[i] + leak*seconds/2
		pull := slips[frame].Mul(grip / seconds)
		offsets[i-1], offsets[i] = offsets[i-1].Add(pull), offsets[i].Sub(pull)
	}
	for i := 1; i < count; i++ {
		factor := coupling[i] / diagonal[i-1]
		diagonal[i] -= factor * coupling[i]
		offsets[i] = offsets[i].Add(offsets[i-1].Mul(factor))
	}
	offsets[count-1] = offsets[count-1].Mul(1 / diagonal[count-1])
	for i := count - 2; i >= 0; i-- {
		offsets[i] = offsets[i].Add(offsets[i+1].Mul(coupling[i+1])).Mul(1 / diagonal[i])
	}
	offsets = offsets[first:][:steps+1]
	if loops {
		offsets[steps] = offsets[0]
	}
	return offsets
}

// reach returns the world rotations of a thigh and a shin that move their ankle by an offset, as far as maxLegDegrees
// allows. The knee is damped, since a straight one would snap for the least change of length.
func reach(thigh, shin, hinge, offset mgl64.Vec3) (upper, lower mgl64.Quat) {
	const damping = 0.08
	whole := thigh.Add(shin)
	goal := whole.Add(offset)
	if rig.Degrees(thigh, shin) > 10 {
		hinge = vecmath.Unit(thigh.Cross(shin))
	}
	lever := hinge.Cross(shin).Dot(vecmath.Unit(whole)) // the change of the leg's length for a radian at the knee
	knee := mgl64.QuatRotate((goal.Len()-whole.Len())*lever/(lever*lever+math.Pow(damping*(thigh.Len()+shin.Len()), 2)), hinge)
	upper = rig.Swing(thigh.Add(knee.Rotate(shin)), goal)
	lower = upper.Mul(knee)
	still := mgl64.QuatIdent()
	if degrees := max(rig.DegreesApart(still, upper), rig.DegreesApart(still, lower)); degrees > maxLegDegrees {
		return rig.Slerp(still, upper, maxLegDegrees/degrees), rig.Slerp(still, lower, maxLegDegrees/degrees)
	}
	return upper, lower
}

func smoothStep(from, to, value float64) float64 {
	t := mgl64.Clamp((value-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}
