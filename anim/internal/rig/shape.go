package rig

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A shapeFinder recognises limbs with no help from names: they are the pairs of long chains that leave one joint.
type shapeFinder struct {
	*Rig
	// next holds, by node, the child on the longest chain below it, and reach that chain's length.
	next  []int
	reach []float64
	body  []bool
}

// A limbPair is two chains of about the same length.
type limbPair struct {
	limbs  [2]Limb
	parent int
	length float64
}

// limbsByShape returns a body that has only its limbs, or nil.
func (r *Rig) limbsByShape(deformersOnly bool) *Humanoid {
	if deformersOnly && !r.HasMesh {
		return nil
	}
	f := newShapeFinder(r, deformersOnly)
	pairs := f.pairs()
	var best *Humanoid
	bestScore := 0.0
	for _, legs := range pairs {
		for _, arms := range pairs {
			h := &Humanoid{Legs: legs.limbs, Arms: arms.limbs}
			if score := f.score(h, legs, arms); score > bestScore {
				best, bestScore = h, score
			}
		}
	}
	if best != nil {
		f.assignSides(best)
	}
	return best
}

func newShapeFinder(r *Rig, deformersOnly bool) *shapeFinder {
	count := len(r.Rest)
	f := &shapeFinder{Rig: r, next: slices.Repeat([]int{scene.None}, count), reach: make([]float64, count), body: make([]bool, count)}
	for node := count - 1; node >= 0; node-- {
		parent := r.Parent(node)
		isTip := len(r.Children[node]) == 0 && (r.Joint[node] || r.Names[node].Tip) && parent != scene.None && r.Deforms[parent]
		f.body[node] = f.body[node] || r.Deforms[node] || isTip || !deformersOnly && r.Joint[node] && !r.IsControl(node)
		if !f.body[node] || parent == scene.None {
			continue
		}
		f.body[parent] = true
		if reach := f.reach[node] + r.Distance(parent, node); reach >= f.reach[parent] {
			f.next[parent], f.reach[parent] = node, reach
		}
	}
	return f
}

// pairs returns the longest few.
func (f *shapeFinder) pairs() (pairs []limbPair) {
	const most = 16
	for parent, children := range f.Children {
		var limbs []Limb
		for _, child := range children {
			if f.body[child] && f.reach[child] > f.Size/12 && len(limbs) < most {
				limbs = append(limbs, f.limbFrom(child))
			}
		}
		limbs = slices.DeleteFunc(limbs, func(limb Limb) bool { return limb.End == scene.None })
		for i, a := range limbs {
			for _, b := range limbs[:i] {
				if f.mirror(a, b) {
					pairs = append(pairs, limbPair{[2]Limb{a, b}, parent, f.Distance(a.Upper, a.Lower) + f.Distance(a.Lower, a.End)})
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b limbPair) int { return cmp.Compare(b.length, a.length) })
	return pairs[:min(len(pairs), most)]
}

func (f *shapeFinder) mirror(a, b Limb) bool {
	return f.Distance(a.Upper, b.Upper) > f.Size/200 && similar(f.Distance(a.Upper, a.Lower), f.Distance(b.Upper, b.Lower), 0.2) &&
		similar(f.Distance(a.Lower, a.End), f.Distance(b.Lower, b.End), 0.2)
}

// limbFrom takes the two longest bones that follow each other on a chain as the upper and the lower one.
func (f *shapeFinder) limbFrom(first int) Limb {
	chain := f.chainFrom(first)
	limb, best := noLimb(), 0.0
	for i := 0; i+2 < len(chain); i++ {
		upper := f.Distance(chain[i], chain[i+1])
		score := upper * f.Distance(chain[i+1], chain[i+2])
		if f.Distance(f.Parent(first), chain[i]) < upper/10 { // a clavicle or a hip bone, which begins at the spine
			score /= 2
		}
		if score > best {
			best, limb.Upper, limb.Lower, limb.End = score, chain[i], chain[i+1], chain[i+2]
		}
	}
	switch {
	case len(chain) == 2: // a leg with no tip, whose foot can only be about where a shin would end
		limb.Upper, limb.Lower = chain[0], chain[1]
		thigh := f.Distance(limb.Upper, limb.Lower)
		limb.End = f.detachedEnd(limb, f.Rest[limb.Lower].Position.Sub(UpAxis.Mul(thigh)), 0.8*thigh)
	case limb.End != scene.None && len(f.Children[limb.End]) == 0 && !f.Deforms[limb.End]:
		limb.End = f.detachedEnd(limb, f.Rest[limb.End].Position, f.Distance(limb.Lower, limb.End)/5)
	}
	return limb
}

// chainFrom leaves out joints that lie where the next does, and twist bones that halve two straight bones.
func (f *shapeFinder) chainFrom(first int) (chain []int) {
	for node := first; node != scene.None; node = f.next[node] {
		if next := f.next[node]; next == scene.None || f.Distance(node, next) > f.Size/1000 || len(chain) > 1 && f.Distance(chain[len(chain)-1], node) > f.Size/1000 {
			chain = append(chain, node)
		}
	}
	halved := func(i int) bool {
		a, b := f.Rest.Between(chain[i], chain[i+1]), f.Rest.Between(chain[i+1], chain[i+2])
		return similar(a.Len(), b.Len(), 0.02) && Degrees(a, b) < 2
	}
	for i := 0; i+4 < len(chain); i++ {
		if halved(i) && halved(i+2) {
			return slices.Delete(slices.Delete(chain, i+3, i+4), i+1, i+2)
		}
	}
	return chain
}

// detachedEnd finds the foot or the hand that lies near a place, but hangs from elsewhere. With none, it returns the
// limb's own end.
func (f *shapeFinder) detachedEnd(limb Limb, place mgl64.Vec3, radius float64) int {
	end := limb.End
	for node := range f.Rest {
		distance := f.Rest[node].Position.Sub(place).Len()
		if distance < radius && f.body[node] && f.Joint[node] && (f.Deforms[node] || !f.HasMesh) && !f.Within(node, limb.Upper) && !f.Within(limb.Upper, node) {
			end, radius = node, distance
		}
	}
	return end
}

// score is 0 unless the legs point away from the arms. It prefers long limbs, on a body that stands on its feet.
func (f *shapeFinder) score(h *Humanoid, legs, arms limbPair) float64 {
	for _, leg := range legs.limbs {
		for _, arm := range arms.limbs {
			if f.Within(arm.Upper, leg.Upper) || f.Within(leg.Upper, arm.Upper) {
				return 0
			}
		}
	}
	trunk := h.Trunk(f.Rest)
	bend := Degrees(trunk, h.Pelvis(f.Rest).Sub(h.Ankles(f.Rest)))
	if trunk.Len() < legs.length/5 || bend > 70 {
		return 0
	}
	score := (legs.length + arms.length) * (2 + vecmath.Unit(trunk).Dot(UpAxis))
	if f.Within(arms.parent, legs.parent) && arms.parent != legs.parent {
		score *= 1.2
	}
	return score * (1 - bend/180)
}

// assignSides takes the front from the feet, or else from the viewer's axes.
func (f *shapeFinder) assignSides(h *Humanoid) {
	up := vecmath.Unit(h.Trunk(f.Rest))
	across := vecmath.Unit(f.Rest.Between(h.Legs[Right].Upper, h.Legs[Left].Upper))
	forward := across.Cross(up)
	var toes mgl64.Vec3
	for _, leg := range h.Legs {
		if toe := f.farthestChild(leg.End); toe != scene.None {
			toes = toes.Add(vecmath.Unit(f.Rest.Between(leg.End, toe)))
		}
	}
	if along := toes.Dot(forward); along < -0.5 || along < 0.5 && forward.Dot(ForwardAxis) < 0 {
		slices.Reverse(h.Legs[:])
		across = across.Mul(-1)
	}
	if f.Rest.Between(h.Arms[Right].Upper, h.Arms[Left].Upper).Dot(across) < 0 {
		slices.Reverse(h.Arms[:])
	}
}
