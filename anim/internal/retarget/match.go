package retarget

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// An activity is what a rig's clips do to one node.
type activity struct {
	// keyed says that some clip has a channel for its transform, and varies that this is not always its rest.
	keyed, varies bool
	// translations bounds its local translation, at rest and in every key.
	translations scene.Bounds
}

// roams tells a node that is translated freely, as a root or an IK foot is, from one that is a bone's length from its parent.
func (a activity) roams() bool {
	return a.translations.Size().Len() > 0.25*a.translations.Center().Len()
}

func activities(r *rig.Rig) []activity {
	all := make([]activity, len(r.Rest))
	for node := range all {
		all[node].translations = scene.BoundsOf([]mgl32.Vec3{r.Model.Nodes[node].Rest.Translation})
	}
	for _, clip := range r.Model.Clips {
		for i := range clip.Channels {
			c := &clip.Channels[i]
			if c.Property > scene.Scale {
				continue
			}
			a, width := &all[c.Node], c.Width()
			first, stride := 0, width
			if c.Interpolation == scene.Cubic {
				first, stride = width, 3*width
			}
			a.keyed = true
			for key := first; key < len(c.Values); key += stride {
				if c.Property == scene.Translation {
					a.translations.Add(mgl32.Vec3(c.Values[key:]))
				}
				for k := range width {
					a.varies = a.varies || mgl32.Abs(c.Values[key+k]-c.Values[first+k]) > 1e-3*(1+mgl32.Abs(c.Values[first+k]))
				}
			}
		}
	}
	return all
}

// matchNames pairs the bones of the same names, and the animated parts that hang from them.
func (p *Plan) matchNames() boneMap {
	bones := p.emptyMap()
	for from, node := range p.namesakes {
		if node == scene.None || bones[node] != scene.None {
			continue
		}
		parent := p.target.Parent(node)
		hangs := parent != scene.None && bones[parent] != scene.None && bones[parent] == p.source.Parent(from)
		if p.target.Joint[node] && p.source.Joint[from] || hangs && (p.target.Joint[node] || p.sourceActivity[from].varies) {
			bones[node] = from
		}
	}
	return bones
}

// above returns the nearest ancestor of a node that the map has.
func (m boneMap) above(r *rig.Rig, node int) int {
	for node = r.Parent(node); node != scene.None && m[node] == scene.None; {
		node = r.Parent(node)
	}
	return node
}

// lengthRatios returns the target's length over the source's, for each bone whose two ends the map has.
func (p *Plan) lengthRatios(bones boneMap) (ratios []float64, nodes []int) {
	for node, from := range bones {
		above := bones.above(p.target, node)
		if from == scene.None || above == scene.None || p.sourceActivity[from].roams() || p.source.IsControl(from) {
			continue
		}
		ours, theirs := p.target.Distance(above, node), p.source.Distance(bones[above], from)
		if ours > p.target.Size/100 || theirs > p.source.Size/100 {
			ratios, nodes = append(ratios, ours/theirs), append(nodes, node)
		}
	}
	return ratios, nodes
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// isSameRig reports whether a map has all that deforms, in the same hierarchy and in the same proportions.
func (p *Plan) isSameRig(bones boneMap) bool {
	for node, from := range bones {
		if from == scene.None {
			if p.target.Deforms[node] && slices.ContainsFunc(p.target.Children[node], func(child int) bool { return p.target.Deforms[child] }) {
				return false
			}
		} else if above := bones.above(p.target, node); above != scene.None && !p.source.Within(from, bones[above]) {
			return false
		}
	}
	ratios, nodes := p.lengthRatios(bones)
	if len(ratios) == 0 {
		return false
	}
	typical := median(ratios)
	for i, ratio := range ratios {
		// A bone that the clips stretch may be stored stretched.
		stretch := p.sourceActivity[bones[nodes[i]]].translations
		if !(math.Abs(ratio/typical-1) <= 0.02+float64(stretch.Size().Len()/max(stretch.Center().Len(), 1e-20))) {
			return false
		}
	}
	return true
}

// ErrNeedsPairs ends a refusal that a bone map would overcome.
var ErrNeedsPairs = errors.New("pairs in a retarget block can say which bone is which")

// checkCoverage refuses a map that has neither most of what the clips move nor most of the model.
func (p *Plan) checkCoverage(bones boneMap, chosen bool) error {
	var moved, lacking, joints, driven int
	example := ""
	for from, a := range p.sourceActivity {
		if a.keyed && !p.source.IsControl(from) {
			moved++
			if !slices.Contains(bones, from) {
				lacking++
				if example == "" || p.source.Joint[from] && !p.source.Joint[p.source.Model.FindNode(example)] {
					example = p.source.Model.Nodes[from].Name
				}
			}
		}
	}
	for node, from := range bones {
		if p.target.Joint[node] && !p.target.IsControl(node) {
			joints++
			if from != scene.None {
				driven++
			}
		}
	}
	switch {
	case p.target.Model.BoneCount() == 0 && driven == 0:
		return errors.New("it has no skeleton, and none of the bones that they move")
	case driven == 0:
		return fmt.Errorf("it has none of the bones that they move, such as %q, and %s; %w", example, p.notHumanoid(), ErrNeedsPairs)
	case !chosen && 2*lacking > moved && 2*driven < joints:
		return fmt.Errorf("it has only %d of the %d bones that they move, and not %q, and %s; %w", moved-lacking, moved, example, p.notHumanoid(), ErrNeedsPairs)
	}
	return nil
}

func (p *Plan) notHumanoid() string {
	subject := "neither skeleton is"
	if p.target.Humanoid() != nil {
		subject = "their skeleton is not"
	} else if p.source.Humanoid() != nil {
		subject = "its skeleton is not"
	}
	return subject + " a humanoid's, with two legs and two arms"
}

// A tree is some of a rig's joints, with a number for each shape of subtree.
type tree struct {
	*rig.Rig
	roots    []int
	children [][]int
	shape    []int
	// length sums a subtree's bones, and center is the mean of its joints.
	length []float64
	center []mgl64.Vec3
}

// newTree takes all bones, or only those that lead to one that deforms.
func newTree(r *rig.Rig, deformersOnly bool, shapes map[string]int) *tree {
	count := len(r.Rest)
	t := &tree{Rig: r, children: make([][]int, count), shape: make([]int, count), length: make([]float64, count), center: make([]mgl64.Vec3, count)}
	for node := count - 1; node >= 0; node-- {
		if !r.Joint[node] || deformersOnly && !r.Deforms[node] && len(t.children[node]) == 0 {
			continue
		}
		slices.Reverse(t.children[node])
		var below []int
		t.center[node] = r.Rest[node].Position
		for _, child := range t.children[node] {
			below = append(below, t.shape[child])
			t.length[node] += t.length[child] + r.Distance(node, child)
			t.center[node] = t.center[node].Add(t.center[child])
		}
		t.center[node] = t.center[node].Mul(1 / float64(1+len(below)))
		slices.Sort(below)
		key := fmt.Sprint(below)
		shapes[key] = cmp.Or(shapes[key], len(shapes)+1)
		t.shape[node] = shapes[key]
		parent := r.Parent(node)
		for parent != scene.None && !r.Joint[parent] {
			parent = r.Parent(parent)
		}
		if parent == scene.None {
			t.roots = slices.Insert(t.roots, 0, node)
		} else {
			t.children[parent] = append(t.children[parent], node)
		}
	}
	return t
}

// matchShapes recognises a copy of the source's rig under other names. It returns nil for any other.
func (p *Plan) matchShapes() boneMap {
	for _, deformersOnly := range []bool{false, true} {
		shapes := map[string]int{}
		m := shapeMatcher{Plan: p, ours: newTree(p.target, deformersOnly, shapes), theirs: newTree(p.source, deformersOnly, shapes), bones: p.emptyMap()}
		m.turn, m.ratio = mgl64.QuatIdent(), 1
		if total := m.theirs.totalLength(); total > 0 {
			m.ratio = m.ours.totalLength() / total
		}
		if ours, theirs := p.target.Humanoid(), p.source.Humanoid(); ours != nil && theirs != nil {
			m.turn = facingOf(p.target, ours, nil).Mul(facingOf(p.source, theirs, nil).Conjugate())
			m.roles = map[int]int{}
			for i, node := range ours.LimbBones() {
				m.roles[node] = theirs.LimbBones()[i]
			}
		}
		if len(m.ours.roots) > 0 && m.match(m.ours.roots, m.theirs.roots, scene.None) && p.isSameRig(m.bones) {
			return m.bones
		}
	}
	return nil
}

func (t *tree) totalLength() (length float64) {
	for _, root := range t.roots {
		length += t.length[root]
	}
	return length
}

type shapeMatcher struct {
	*Plan
	ours, theirs *tree
	turn         mgl64.Quat
	ratio        float64
	// roles pairs the limbs of humanoids, whose sides are known whatever their pose.
	roles map[int]int
	bones boneMap
}

// match pairs siblings of the same shape, the most alike first.
func (m *shapeMatcher) match(ours, theirs []int, parent int) bool {
	const mostSiblings = 256
	if len(ours) != len(theirs) || len(ours) > mostSiblings {
		return false
	}
	type candidate struct {
		node, from int
		cost       float64
	}
	var candidates []candidate
	for i, node := range ours {
		for k, from := range theirs {
			if m.ours.shape[node] == m.theirs.shape[from] {
				reordering := min(1, math.Abs(float64(i-k))) * m.target.Size / 500 // tells apart siblings that lie in one place
				candidates = append(candidates, candidate{node, from, m.cost(node, from, parent) + reordering})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	taken := map[int]bool{}
	for _, c := range candidates {
		if m.bones[c.node] == scene.None && !taken[c.from] {
			m.bones[c.node], taken[c.from] = c.from, true
		}
	}
	for _, node := range ours {
		if m.bones[node] == scene.None || !m.match(m.ours.children[node], m.theirs.children[m.bones[node]], node) {
			return false
		}
	}
	return true
}

// cost weighs lengths, which no pose changes, far above places.
func (m *shapeMatcher) cost(node, from, parent int) float64 {
	lengths := math.Abs(m.ours.length[node] - m.ratio*m.theirs.length[from])
	ours, theirs := m.ours.center[node].Add(m.target.Rest[node].Position), m.theirs.center[from].Add(m.source.Rest[from].Position)
	if parent != scene.None {
		lengths += math.Abs(m.target.Distance(parent, node) - m.ratio*m.source.Distance(m.bones[parent], from))
		ours, theirs = ours.Sub(m.target.Rest[parent].Position.Mul(2)), theirs.Sub(m.source.Rest[m.bones[parent]].Position.Mul(2))
	}
	cost := 200*lengths + vecmath.Unit(ours).Sub(vecmath.Unit(m.turn.Rotate(theirs))).Len()*m.target.Size/10
	if m.namesakes[from] == node {
		cost -= m.target.Size / 20
	}
	for limb, theirLimb := range m.roles {
		if m.target.Within(limb, node) != m.source.Within(theirLimb, from) {
			cost += 1000 * m.target.Size
		}
	}
	return cost
}
