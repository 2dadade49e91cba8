package retarget

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A body is a humanoid, measured. Two are compared in the one pose that any can be put in: a T-pose that faces +Z, with
// straight limbs, flat feet and the palms down.
type body struct {
	*rig.Humanoid
	rig *rig.Rig
	// tPose holds each node's world rotation in that pose.
	tPose []mgl64.Quat
	// space takes the viewer's to one where the body faces +Z, and stands with its ankles at height 0.
	space rig.Frame
	leg   float64
}

func newBody(r *rig.Rig) *body {
	b := &body{Humanoid: r.Humanoid(), rig: r, leg: r.LegLength(r.Humanoid())}
	firsts, poses := r.Glimpses()
	facing := facingOf(r, b.Humanoid, firsts)
	up := facing.Rotate(rig.UpAxis)
	poses = append([]rig.Pose{r.Rest}, poses...)

	stance := r.Rest
	if !b.isNeutral(r.Rest, up) {
		stance = slices.MinFunc(poses, func(x, y rig.Pose) int { return cmp.Compare(b.strain(x, up), b.strain(y, up)) })
	}
	b.space = spaceAt(b.standingPlace(stance, poses, up), facing)
	if bind := r.BindPose(append(b.LimbBones(), b.Hips)); bind != nil {
		if bindUp := rig.NearestAxis(b.Trunk(bind)); b.isNeutral(bind, bindUp) && b.hasRestLengths(bind) {
			stance, up = bind, bindUp
		}
	}
	b.straighten(stance, up, poses)
	return b
}

// facingOf returns the rotation from +Y up and +Z forward to a body's own axes. Those are the viewer's unless it clearly
// lies or faces another way: at rest and, if its rest may be any frame, at the start of each clip.
func facingOf(r *rig.Rig, h *rig.Humanoid, firsts []rig.Pose) mgl64.Quat {
	poses := []rig.Pose{r.Rest}
	if !r.HasMesh {
		poses = append(poses, firsts...)
	}
	up := rig.UpAxis
	if !slices.ContainsFunc(poses, func(p rig.Pose) bool { return rig.Degrees(h.Trunk(p), up) < 60 }) {
		up = rig.NearestAxis(h.Trunk(r.Rest))
	}
	left := rig.LeftAxis
	if up[0] != 0 || !slices.ContainsFunc(poses, func(p rig.Pose) bool { return rig.Degrees(h.Across(p), left) < 65 }) {
		left = rig.NearestAxis(rig.Reject(h.Across(r.Rest), up))
	}
	return rig.RotationOf(up, left.Cross(up))
}

// axesIn returns those of a body in a pose, as a rotation from the T-pose's.
func (b *body) axesIn(p rig.Pose, up mgl64.Vec3) mgl64.Quat {
	return rig.RotationOf(up, b.Across(p).Cross(up))
}

// asymmetry returns how far two joints are from mirroring each other, in leg lengths.
func (b *body) asymmetry(p rig.Pose, up mgl64.Vec3, left, right int) float64 {
	axes := rig.Frame{Position: b.Pelvis(p), Rotation: b.axesIn(p, up)}
	l, r := axes.Local(p[left]).Position, axes.Local(p[right]).Position
	r[0] = -r[0]
	return l.Sub(r).Len() / b.leg
}

// slouch is 0 for a body that stands straight, with its legs side by side.
func (b *body) slouch(p rig.Pose, up mgl64.Vec3) float64 {
	left, right := b.Legs[rig.Left], b.Legs[rig.Right]
	degrees := rig.Degrees(b.Trunk(p), up)
	for _, leg := range b.Legs {
		degrees = max(degrees, rig.Degrees(p.Between(leg.End, leg.Upper), up))
	}
	return max(mgl64.DegToRad(degrees), 2*b.asymmetry(p, up, left.End, right.End), 2*b.asymmetry(p, up, left.Lower, right.Lower),
		2*b.asymmetry(p, up, b.Arms[rig.Left].Upper, b.Arms[rig.Right].Upper))
}

// isNeutral reports whether a pose is one that a rig might be built in, whatever its arms do.
func (b *body) isNeutral(p rig.Pose, up mgl64.Vec3) bool { return b.slouch(p, up) < mgl64.DegToRad(16) }

// strain is least for the pose that is most like a T-pose.
func (b *body) strain(p rig.Pose, up mgl64.Vec3) float64 {
	strain := b.slouch(p, up) + b.asymmetry(p, up, b.Arms[rig.Left].End, b.Arms[rig.Right].End)/4
	for _, limb := range slices.Concat(b.Arms[:], b.Legs[:]) {
		strain += mgl64.DegToRad(rig.Degrees(p.Between(limb.Upper, limb.Lower), p.Between(limb.Lower, limb.End))) / 10
	}
	return strain
}

// hasRestLengths tells a bind pose from inverse bind matrices that hold something else as well.
func (b *body) hasRestLengths(p rig.Pose) bool {
	for _, limb := range slices.Concat(b.Arms[:], b.Legs[:]) {
		if !(math.Abs(p.Between(limb.Upper, limb.Lower).Len()/b.rig.Distance(limb.Upper, limb.Lower)-1) < 0.1) {
			return false
		}
	}
	return true
}

// standingPlace returns the point below the pelvis at the height of the ankles, when the body stands.
func (b *body) standingPlace(stance rig.Pose, poses []rig.Pose, up mgl64.Vec3) mgl64.Vec3 {
	ankle := func(p rig.Pose) float64 {
		return min(p[b.Legs[rig.Left].End].Position.Dot(up), p[b.Legs[rig.Right].End].Position.Dot(up))
	}
	if b.rig.HasMesh {
		// A model that was saved in the middle of a jump stands lower in its clips.
		height := ankle(b.rig.Rest)
		if height-ankle(stance) > b.leg/10 {
			height = ankle(stance)
		}
		return rig.Reject(b.Pelvis(b.rig.Rest), up).Add(up.Mul(height))
	}
	var heights []float64
	for _, p := range poses[min(1, len(poses)-1):] {
		heights = append(heights, ankle(p))
	}
	slices.Sort(heights)
	// A capture's stance may be anywhere. There, the floor is where the feet usually are.
	height := ankle(stance)
	if height < 0 || height > 0.4*b.leg || !b.isNeutral(stance, up) || b.rig.Model.Format == "bvh" {
		height = heights[len(heights)/5]
	}
	return up.Mul(height)
}

// A straightener turns the bones of one pose, from the hips outward, until they make the T-pose.
type straightener struct {
	*body
	pose rig.Pose
	// turns holds the world rotation that is added to each bone. Nodes with none of their own take their parent's.
	turns map[int]mgl64.Quat
}

func (b *body) straighten(stance rig.Pose, up mgl64.Vec3, poses []rig.Pose) {
	s := straightener{body: b, pose: stance, turns: map[int]mgl64.Quat{}}
	level, neutral := b.axesIn(stance, up).Conjugate(), b.isNeutral(stance, up)
	hips, chest := level, level
	if !neutral {
		// The curve of a spine is the artist's, so only its lean and its twist are taken out.
		trunk := b.Trunk(stance)
		hips = rig.RotationOf(trunk, stance.Between(b.Legs[rig.Right].Upper, b.Legs[rig.Left].Upper).Cross(trunk)).Conjugate()
		chest = rig.RotationOf(trunk, stance.Between(b.Arms[rig.Right].Upper, b.Arms[rig.Left].Upper).Cross(trunk)).Conjugate()
	}
	s.turns[b.Hips] = hips
	for i, node := range b.Spine {
		s.turns[node] = rig.Slerp(hips, chest, float64(i+1)/float64(len(b.Spine)))
	}
	for _, node := range b.Neck {
		s.turns[node] = rig.Slerp(chest, level, 0.5)
	}
	s.turns[b.Head] = level
	if neutral {
		poses = nil
	}
	for side, outward := range []mgl64.Vec3{rig.LeftAxis, rig.LeftAxis.Mul(-1)} {
		arm, leg := b.Arms[side], b.Legs[side]
		s.turns[arm.Clavicle] = chest
		s.straightenLimb(arm, chest, outward, rig.ForwardAxis, poses)
		s.straightenHand(arm, outward)
		s.straightenLimb(leg, hips, rig.UpAxis.Mul(-1), rig.ForwardAxis.Mul(-1), poses)
		s.flattenFoot(leg, up, poses)
	}
	b.tPose = make([]mgl64.Quat, len(stance))
	turns := make([]mgl64.Quat, len(stance))
	for node := range turns {
		turn, own := s.turns[node]
		switch {
		case own:
			turns[node] = turn
		case b.rig.Parent(node) != scene.None:
			turns[node] = turns[b.rig.Parent(node)]
		default:
			turns[node] = level
		}
		b.tPose[node] = turns[node].Mul(stance[node].Rotation)
	}
}

// toward returns where a bone points, once turned. That is toward where another rests from it.
func (s *straightener) toward(node, other int, turn mgl64.Quat) mgl64.Vec3 {
	return turn.Mul(s.pose[node].Rotation).Rotate(s.rig.Offset(node, other))
}

// aim turns a bone, from how its parent was turned, to point along a direction.
func (s *straightener) aim(node, next int, turn mgl64.Quat, direction mgl64.Vec3) mgl64.Quat {
	s.turns[node] = rig.Swing(s.toward(node, next, turn), direction).Mul(turn)
	return s.turns[node]
}

// straightenLimb also twists it, so that its joint flexes the way that one does in a T-pose. Which way it flexes shows in
// the poses, or else in the stance if it is bent there.
func (s *straightener) straightenLimb(limb rig.Limb, turn mgl64.Quat, direction, flexion mgl64.Vec3, poses []rig.Pose) {
	const clearlyBent = 25
	turn = s.aim(limb.Upper, limb.Lower, turn, direction)
	upper, lower := s.rig.Offset(limb.Upper, limb.Lower), s.rig.Offset(limb.Lower, limb.End)
	var bend mgl64.Vec3
	for _, p := range append([]rig.Pose{s.pose}, poses...) {
		if next := p[limb.Upper].Local(p[limb.Lower]).Rotation.Rotate(lower); rig.Degrees(upper, next) > clearlyBent {
			bend = bend.Add(rig.Reject(vecmath.Unit(next), vecmath.Unit(upper)))
		}
	}
	// A joint that is bent the other way is a bird's, or is not the joint that it seems.
	if bent := turn.Mul(s.pose[limb.Upper].Rotation).Rotate(bend); bend.Len() > 0 && rig.Degrees(bent, flexion) < 110 {
		turn = rig.Twist(direction, bent, flexion).Mul(turn)
		s.turns[limb.Upper] = turn
	}
	s.turns[limb.End] = s.aim(limb.Lower, limb.End, turn, direction)
}

func (s *straightener) straightenHand(arm rig.Limb, outward mgl64.Vec3) {
	turn := s.turns[arm.End]
	var knuckles []int
	var along mgl64.Vec3
	for _, finger := range arm.Fingers[1:] {
		if len(finger) > 0 {
			knuckles, along = append(knuckles, finger[0]), along.Add(s.toward(arm.End, finger[0], turn))
		}
	}
	if along.Len() > s.leg/50 {
		turn = rig.Swing(along, outward).Mul(turn)
	}
	if len(knuckles) > 1 {
		across := s.toward(arm.End, knuckles[0], turn).Sub(s.toward(arm.End, knuckles[len(knuckles)-1], turn))
		if across.Len() > s.leg/100 {
			turn = rig.Twist(outward, across, rig.ForwardAxis).Mul(turn)
		}
	}
	s.turns[arm.End] = turn
	for _, finger := range arm.Fingers[1:] {
		straightened := turn
		for i := 0; i+1 < len(finger); i++ {
			straightened = s.aim(finger[i], finger[i+1], straightened, outward)
		}
	}
}

// flattenFoot takes a foot as flat in the stance, or else in the pose where its ankle is lowest, and points it forward.
func (s *straightener) flattenFoot(leg rig.Limb, up mgl64.Vec3, poses []rig.Pose) {
	flat := s.pose
	if len(poses) > 0 && !s.rig.HasMesh {
		flat = slices.MinFunc(poses, func(x, y rig.Pose) int { return cmp.Compare(x[leg.End].Position.Dot(up), y[leg.End].Position.Dot(up)) })
	}
	turn := s.axesIn(flat, up).Conjugate()
	if leg.Toe != scene.None {
		if toe := turn.Mul(flat[leg.End].Rotation).Rotate(s.rig.Offset(leg.End, leg.Toe)); rig.Level(toe).Len() > toe.Len()/4 {
			turn = rig.Twist(rig.UpAxis, toe, rig.ForwardAxis).Mul(turn)
		}
		s.turns[leg.Toe] = turn.Mul(flat[leg.Toe].Rotation).Mul(s.pose[leg.Toe].Rotation.Conjugate())
	}
	s.turns[leg.End] = turn.Mul(flat[leg.End].Rotation).Mul(s.pose[leg.End].Rotation.Conjugate())
}
