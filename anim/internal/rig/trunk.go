package rig

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

var trunkWords = strings.Fields("hips hip pelvis waist spine abdomen torso chest upperchest neck head")

// findTrunk finds the hips, the spine, the neck and the head of a body whose limbs are known.
func (r *Rig) findTrunk(h *Humanoid) bool {
	chest := r.CommonAncestor(h.Arms[Left].Upper, h.Arms[Right].Upper)
	h.Hips = r.CommonAncestor(chest, r.CommonAncestor(h.Legs[Left].Upper, h.Legs[Right].Upper))
	h.Head = r.named([]string{"head"}, Middle)
	if chain := r.trunkApart(h, chest); len(chain) > 0 {
		r.divideChain(h, chain)
		return true
	}
	if h.Hips == scene.None {
		return false
	}
	// A Biped's thighs hang from its first spine bone, and its clavicles from its neck.
	if parent := r.Parent(h.Hips); parent != scene.None && r.Names[h.Hips].Word == "spine" && r.Names[parent].Word == "pelvis" {
		h.Hips = parent
	}
	if chest != h.Hips && r.Names[chest].Word == "neck" {
		chest = r.Parent(chest)
	}
	h.Spine = r.joints(r.Path(h.Hips, chest))
	if h.Head == scene.None || !r.Within(h.Head, chest) || h.Head == chest {
		h.Head = r.headByShape(h, chest)
	}
	if h.Head != scene.None {
		h.Neck = r.joints(r.Path(chest, r.Parent(h.Head)))
	}
	for side := range h.Arms {
		arm := &h.Arms[side]
		between := slices.DeleteFunc(r.joints(r.Path(chest, r.Parent(arm.Upper))), func(node int) bool { return slices.Contains(h.Neck, node) })
		if arm.Clavicle == scene.None && len(between) > 0 {
			arm.Clavicle = between[0]
		}
	}
	return true
}

func (r *Rig) joints(nodes []int) []int {
	return slices.DeleteFunc(nodes, func(node int) bool { return !r.Joint[node] || r.Names[node].Helper })
}

// trunkApart returns the deforming bones of the trunk, from the lowest, for a rig whose limbs do not hang from them: the
// DEF bones of Rigify, or an export with no hierarchy. For other rigs it returns none.
func (r *Rig) trunkApart(h *Humanoid, chest int) (chain []int) {
	for node, name := range r.Names {
		isTrunk := r.Joint[node] && name.Side == Middle && slices.Contains(trunkWords, name.Word) && !name.Tip && !name.Helper
		if isTrunk && (r.Deforms[node] || !r.HasMesh && !name.Control) {
			chain = append(chain, node)
		}
	}
	if len(chain) < 3 || slices.ContainsFunc(chain, func(node int) bool { return r.Within(chest, node) }) {
		return nil
	}
	up := h.Trunk(r.Rest)
	slices.SortStableFunc(chain, func(a, b int) int { return cmp.Compare(r.Rest[a].Position.Dot(up), r.Rest[b].Position.Dot(up)) })
	return chain
}

// divideChain takes the bones that begin below the shoulders as the spine, and the last of the others as the head.
func (r *Rig) divideChain(h *Humanoid, chain []int) {
	trunk, pelvis := h.Trunk(r.Rest), h.Pelvis(r.Rest)
	h.Hips, h.Head = chain[0], scene.None
	for _, node := range chain[1:] {
		word := r.Names[node].Word
		if r.Rest[node].Position.Sub(pelvis).Dot(trunk) < 0.95*trunk.LenSqr() && word != "neck" && word != "head" {
			h.Spine = append(h.Spine, node)
		} else {
			h.Neck = append(h.Neck, node)
		}
	}
	if last := len(h.Neck) - 1; last >= 0 {
		h.Head, h.Neck = h.Neck[last], h.Neck[:last]
	}
}

// headByShape follows the joints that rise from the chest, to the one that branches into a face, or else to the last.
func (r *Rig) headByShape(h *Humanoid, chest int) int {
	up := vecmath.Unit(h.Trunk(r.Rest))
	var chain []int
	for node := chest; len(chain) < 4; {
		next, straightest, branches := scene.None, 50.0, 0
		for _, child := range r.Children[node] {
			if !r.Joint[child] || r.IsControl(child) || r.Names[child].Tip || r.isLimbRoot(h, child) {
				continue
			}
			branches++
			if lean := Degrees(r.Rest.Between(node, child), up); lean < straightest {
				next, straightest = child, lean
			}
		}
		if next == scene.None || branches > 1 && node != chest {
			break
		}
		chain, node = append(chain, next), next
	}
	// Last joints that move nothing only mark the crown. With no mesh to tell, so does one that lies a head's height on.
	deforms := func(node int) bool { return r.Deforms[node] }
	if slices.ContainsFunc(chain, deforms) {
		for !deforms(chain[len(chain)-1]) {
			chain = chain[:len(chain)-1]
		}
	} else if last := len(chain) - 1; last > 1 && len(r.Children[chain[last]]) == 0 && r.Distance(chain[last-1], chain[last]) > 0.9*r.Distance(chain[last-2], chain[last-1]) {
		chain = chain[:last]
	}
	if len(chain) == 0 {
		return scene.None
	}
	return chain[len(chain)-1]
}

func (r *Rig) isLimbRoot(h *Humanoid, node int) bool {
	for _, limbs := range [][2]Limb{h.Arms, h.Legs} {
		if r.Within(limbs[Left].Upper, node) != r.Within(limbs[Right].Upper, node) {
			return true
		}
	}
	return false
}

// similar reports whether two lengths differ by less than a part of the greater.
func similar(a, b, part float64) bool { return math.Abs(a-b) <= part*max(a, b) }
