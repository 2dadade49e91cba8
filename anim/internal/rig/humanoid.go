package rig

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// Fingers counts those of a hand, from the thumb.
const Fingers = 5

// A Humanoid says which nodes make a body with two legs and two arms. What it lacks is scene.None. The hierarchy need not
// follow the anatomy: feet may hang from the root, as may every bone of a rig that was exported without its controls.
type Humanoid struct {
	Hips int
	// Spine runs from above the hips to the chest, and Neck from there to below the head. Either may be empty.
	Spine, Neck []int
	Head        int
	Arms, Legs  [2]Limb // by Side
}

// A Limb is an arm or a leg.
type Limb struct {
	Clavicle     int
	Upper, Lower int
	// End is the hand or the foot. It may be a mere tip, but is never missing.
	End     int
	Toe     int
	Fingers [Fingers][]int
}

func noLimb() Limb {
	return Limb{Clavicle: scene.None, Upper: scene.None, Lower: scene.None, End: scene.None, Toe: scene.None}
}

// Humanoid returns the body that the rig's names or, failing that, its shape make. It is nil if they make none.
func (r *Rig) Humanoid() *Humanoid {
	if !r.recognised {
		r.recognised = true
		r.humanoid = r.recognise()
	}
	return r.humanoid
}

func (r *Rig) recognise() *Humanoid {
	named := &Humanoid{}
	for side := range named.Legs {
		named.Legs[side], named.Arms[side] = r.namedLeg(Side(side)), r.namedArm(Side(side))
	}
	if r.complete(named) {
		return named
	}
	for _, deformersOnly := range []bool{true, false} {
		if shaped := r.limbsByShape(deformersOnly); shaped != nil && r.complete(shaped) {
			return shaped
		}
	}
	return nil
}

// complete finds the rest of a body whose limbs are known, and reports whether it is a biped's.
func (r *Rig) complete(h *Humanoid) bool {
	for side := range h.Legs {
		if !r.completeLimb(&h.Legs[side]) || !r.completeLimb(&h.Arms[side]) {
			return false
		}
	}
	if !r.standsUpright(h) || !r.findTrunk(h) {
		return false
	}
	for side := range h.Legs {
		r.findToe(&h.Legs[side])
		r.findFingers(&h.Arms[side])
	}
	if r.toesPointBack(h) { // the file is mirrored, or its sides are the onlooker's
		slices.Reverse(h.Legs[:])
		slices.Reverse(h.Arms[:])
	}
	return true
}

func (r *Rig) completeLimb(limb *Limb) bool {
	if limb.Upper == scene.None || limb.Lower == scene.None || r.Within(limb.Upper, limb.Lower) {
		return false
	}
	if limb.End == scene.None {
		limb.End = r.farthestChild(limb.Lower)
	}
	if limb.End == scene.None || r.Within(limb.Lower, limb.End) {
		return false
	}
	upper, lower := r.Distance(limb.Upper, limb.Lower), r.Distance(limb.Lower, limb.End)
	return upper > 0 && upper < 5*lower && lower < 5*upper
}

func (r *Rig) farthestChild(node int) int {
	farthest := scene.None
	for _, child := range r.Children[node] {
		if (r.Joint[child] || r.Names[child].Tip) && (farthest == scene.None || r.Distance(node, child) > r.Distance(node, farthest)) {
			farthest = child
		}
	}
	return farthest
}

// standsUpright tells a biped, whose legs can point away from its trunk, from an animal on all fours, whose arms point
// the same way as its legs, across the trunk.
func (r *Rig) standsUpright(h *Humanoid) bool {
	upright := func(p Pose) bool { return Degrees(h.Trunk(p), h.Pelvis(p).Sub(h.Ankles(p))) < 45 }
	if upright(r.Rest) {
		return true
	}
	if bind := r.BindPose(h.LimbBones()); bind != nil {
		return upright(bind)
	}
	if r.HasMesh {
		return false
	}
	_, poses := r.Glimpses()
	return 4*len(slices.DeleteFunc(slices.Clone(poses), upright)) < 3*len(poses)
}

func (r *Rig) toesPointBack(h *Humanoid) bool {
	forward := h.Across(r.Rest).Cross(h.Trunk(r.Rest))
	for _, leg := range h.Legs {
		if leg.Toe == scene.None || Degrees(r.Rest.Between(leg.End, leg.Toe), forward) < 120 {
			return false
		}
	}
	return true
}

// Pelvis returns the point between the hip joints.
func (h *Humanoid) Pelvis(p Pose) mgl64.Vec3 {
	return p.Middle(h.Legs[Left].Upper, h.Legs[Right].Upper)
}

// Ankles returns the point between them.
func (h *Humanoid) Ankles(p Pose) mgl64.Vec3 { return p.Middle(h.Legs[Left].End, h.Legs[Right].End) }

// Trunk returns the vector from between the hip joints to between the shoulder joints.
func (h *Humanoid) Trunk(p Pose) mgl64.Vec3 {
	return p.Middle(h.Arms[Left].Upper, h.Arms[Right].Upper).Sub(h.Pelvis(p))
}

// Across returns a vector toward the body's left, as its hips and its shoulders have it together.
func (h *Humanoid) Across(p Pose) mgl64.Vec3 {
	return p.Between(h.Legs[Right].Upper, h.Legs[Left].Upper).Add(p.Between(h.Arms[Right].Upper, h.Arms[Left].Upper))
}

// Chest returns the bone that the arms and the neck belong to.
func (h *Humanoid) Chest() int {
	if len(h.Spine) == 0 {
		return h.Hips
	}
	return h.Spine[len(h.Spine)-1]
}

// LimbBones returns the upper and the lower bone of each limb.
func (h *Humanoid) LimbBones() (nodes []int) {
	for _, limb := range slices.Concat(h.Legs[:], h.Arms[:]) {
		nodes = append(nodes, limb.Upper, limb.Lower)
	}
	return nodes
}

// LegLength returns the mean of the two, from hip to knee to ankle.
func (r *Rig) LegLength(h *Humanoid) (length float64) {
	for _, leg := range h.Legs {
		length += (r.Distance(leg.Upper, leg.Lower) + r.Distance(leg.Lower, leg.End)) / 2
	}
	return length
}

// named returns the joint that has the surest of some words, on one side, or scene.None. Among several, one that deforms
// comes first, and then the one nearest to the root.
func (r *Rig) named(words []string, side Side, taken ...int) int {
	best, bestRank := scene.None, 0
	for node, name := range r.Names {
		rank := slices.Index(words, name.Word)
		if rank < 0 || name.Side != side || name.Helper || name.Tip || !r.Joint[node] || r.IsControl(node) || slices.Contains(taken, node) {
			continue
		}
		if !r.Deforms[node] {
			rank += len(words)
		}
		if best == scene.None || rank < bestRank {
			best, bestRank = node, rank
		}
	}
	return best
}

func (r *Rig) namedLeg(side Side) Limb {
	leg := noLimb()
	leg.Lower = r.named(shinWords, side)
	leg.Upper = r.named(thighWords, side, leg.Lower)
	leg.End = r.named(footWords, side)
	leg.Toe = r.named(toeWords, side)
	return leg
}

func (r *Rig) namedArm(side Side) Limb {
	arm := noLimb()
	arm.Lower = r.named(forearmWords, side)
	arm.Upper = r.named(upperArmWords, side)
	arm.Clavicle = r.named(clavicleWords, side, arm.Upper)
	arm.End = r.named(handWords, side)
	return arm
}

func (r *Rig) findToe(leg *Limb) {
	if leg.Toe == scene.None || leg.Toe == leg.End {
		leg.Toe = r.farthestChild(leg.End)
	}
}

func (r *Rig) findFingers(arm *Limb) {
	for node := arm.End + 1; node < len(r.Names); node++ {
		finger := r.Names[node].finger()
		if finger < 0 || !r.Joint[node] || !r.Within(node, arm.End) {
			continue
		}
		if chain := arm.Fingers[finger]; len(chain) == 0 || r.Within(node, chain[len(chain)-1]) {
			arm.Fingers[finger] = append(chain, node)
		}
	}
	// VRM calls the first of a thumb's three bones its metacarpal.
	if thumb := arm.Fingers[0]; len(thumb) == 2 && strings.Contains(r.Names[r.Parent(thumb[0])].Word, "thumb") {
		arm.Fingers[0] = slices.Insert(thumb, 0, r.Parent(thumb[0]))
	}
}
