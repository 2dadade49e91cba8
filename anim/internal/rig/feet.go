package rig

import (
	"slices"

	"plinth/scene"
)

// A Foot is what a body stands on.
type Foot struct {
	// Joints begins with the ankle, and goes on with the toes, if it has any.
	Joints []int
}

// maxFeet is enough for a centipede.
const maxFeet = 64

// Feet returns a humanoid's two, from the left. For other bodies it goes by names, and then by which chains reach the floor.
func (r *Rig) Feet() (feet []Foot) {
	var ankles []int
	if h := r.Humanoid(); h != nil {
		ankles = []int{h.Legs[Left].End, h.Legs[Right].End}
	} else {
		ankles = r.namedFeet()
		ankles = append(ankles, r.lowestJoints(ankles)...)
	}
	for _, ankle := range ankles[:min(len(ankles), maxFeet)] {
		foot := Foot{Joints: []int{ankle}}
		for toe := r.farthestChild(ankle); toe != scene.None && len(foot.Joints) < 3; toe = r.farthestChild(toe) {
			foot.Joints = append(foot.Joints, toe)
		}
		feet = append(feet, foot)
	}
	return feet
}

func (r *Rig) namedFeet() (feet []int) {
	for node, name := range r.Names {
		within := func(foot int) bool { return r.Within(node, foot) }
		if name.IsFoot() && r.Joint[node] && !r.IsControl(node) && !slices.ContainsFunc(feet, within) {
			feet = append(feet, node)
		}
	}
	return feet
}

// lowestJoints returns the ends of the chains that come down to the floor at rest, apart from those of known feet. One
// alone is no foot.
func (r *Rig) lowestJoints(known []int) (feet []int) {
	isBody := func(node int) bool { return r.Joint[node] && !r.IsControl(node) }
	var tips []int
	var low, high float64
	first := true
	for node := range r.Rest {
		if !isBody(node) {
			continue
		}
		y := r.Rest[node].Position[1]
		if parent := r.Parent(node); parent != scene.None && isBody(parent) && !slices.ContainsFunc(r.Children[node], isBody) {
			tips = append(tips, node)
		}
		if first {
			low, high, first = y, y, false
		}
		low, high = min(low, y), max(high, y)
	}
	near := low + (high-low)/6
	for _, node := range tips {
		if r.Rest[node].Position[1] >= near {
			continue
		}
		// The ankle is the first joint of the chain that is this low, and stands above the next.
		for parent := r.Parent(node); parent != scene.None && isBody(parent) && r.Rest[parent].Position[1] < near && r.hangsFromAbove(parent, near); parent = r.Parent(node) {
			node = parent
		}
		overlaps := func(foot int) bool { return r.Within(node, foot) || r.Within(foot, node) }
		if (len(known) == 0 || r.Deforms[node]) && !slices.ContainsFunc(known, overlaps) && !slices.ContainsFunc(feet, overlaps) && len(feet) < maxFeet {
			feet = append(feet, node)
		}
	}
	if len(feet) < 2 {
		return nil
	}
	return feet
}

// hangsFromAbove tells a joint of a leg from a root, which lies on the floor and has nothing higher above it.
func (r *Rig) hangsFromAbove(node int, height float64) bool {
	for ; node != scene.None; node = r.Parent(node) {
		if r.Joint[node] && r.Rest[node].Position[1] >= height {
			return true
		}
	}
	return false
}
