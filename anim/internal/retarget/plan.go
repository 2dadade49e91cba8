// Package retarget carries clips from one skeleton to another.
//
// A plan links each bone of the target to one of the source, with the constant rotation between their axes. Rotations are
// carried in world space, so units, bone axes, rest poses and bones in between make no difference:
//
//	plan, err := retarget.NewPlan(rig.New(model), rig.New(library), namesakes, pairs)
//	walk := plan.Carry(&library.Clips[0])
package retarget

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/scene"
)

// A Plan says how to pose the target like the source.
type Plan struct {
	// Method tells a person how the bones were matched.
	Method string

	target, source *rig.Rig
	sourceActivity []activity
	namesakes      []int
	links          []link // by the target's node
	order          []int  // in which each node comes after the one that it is placed from

	// The work is done in a space of its own, where the floor is level and both bodies face the same way. These take the
	// viewer's space of each to it.
	sourceSpace, targetSpace rig.Frame
	// scale is the target's size over the source's.
	scale float64
	// bodies is set between humanoids.
	bodies *bodies
}

// A link says what drives one node of the target. With nothing, it follows its anchor as at rest.
type link struct {
	drive
	// second has a part in the rotation of a bone that lies between two of the source's spine.
	second drive
	part   float64

	placement placement
	// anchor is the node that it is placed from: its parent, unless the anatomy says otherwise.
	anchor int
	rest   rig.Frame // against the anchor
}

// A drive gives a bone the world rotation of one of the source's.
type drive struct {
	from int // or scene.None
	// axes takes the target bone's axes to the source bone's.
	axes mgl64.Quat
}

// A placement says where a node's position comes from.
type placement uint8

const (
	// attached keeps its offset from its anchor, and so the bone's length.
	attached placement = iota
	// absolute is the source's position, scaled.
	absolute
	// copied is the source's offset from its anchor, scaled, and shifted adds only how that differs from its rest.
	copied
	shifted
	// atPelvis puts a humanoid's hip joints where the source has them, scaled.
	atPelvis
	// travelling follows the source's root over the floor.
	travelling
)

// NewPlan matches the bones: as those of the same rig if they are, or else as a humanoid's, or else by name. Namesakes holds,
// by the source's node, the target's of that name. The error says why none of these will do.
func NewPlan(target, source *rig.Rig, namesakes []int, pairs []scene.BonePair) (*Plan, error) {
	p := &Plan{target: target, source: source, sourceActivity: activities(source), namesakes: namesakes, links: make([]link, len(target.Rest))}
	for node := range p.links {
		p.links[node] = link{drive: drive{from: scene.None}, anchor: target.Parent(node)}
	}
	byName := p.matchNames()
	same := byName
	if !p.isSameRig(same) {
		same = p.matchShapes()
	}
	switch {
	case same != nil:
		p.Method = "as those of the same rig"
		p.linkAlike(p.overruled(same, pairs), true)
	case target.Humanoid() != nil && source.Humanoid() != nil:
		p.Method = "as a humanoid's"
		p.linkHumanoids(pairs)
	default:
		byName = p.overruled(byName, pairs)
		if err := p.checkCoverage(byName, len(pairs) > 0); err != nil {
			return nil, err
		}
		p.Method = "by the bones' names"
		p.linkAlike(byName, false)
	}
	p.Method += fmt.Sprintf(", with %d bones and at %.3g times the size", len(p.Pairs()), p.trueScale())
	p.sortNodes()
	return p, nil
}

// trueScale leaves out the ratio of the two files' units, where both state one.
func (p *Plan) trueScale() float64 {
	if ours, theirs := p.target.Model.MetresPerUnit, p.source.Model.MetresPerUnit; ours > 0 && theirs > 0 {
		return p.scale * ours / theirs
	}
	return p.scale
}

// A boneMap holds, by the target's node, the source's that drives it, or scene.None.
type boneMap []int

func (p *Plan) emptyMap() boneMap { return slices.Repeat(boneMap{scene.None}, len(p.links)) }

// overruled applies a person's pairs.
func (p *Plan) overruled(bones boneMap, pairs []scene.BonePair) boneMap {
	bones = slices.Clone(bones)
	find := func(r *rig.Rig, name string) int {
		if name == "" {
			return scene.None
		}
		return r.Model.FindNode(name)
	}
	for _, pair := range pairs {
		from := find(p.source, pair.Source)
		for node := range bones {
			if pair.Target == "" && bones[node] == from {
				bones[node] = scene.None
			}
		}
	}
	for _, pair := range pairs {
		if node := find(p.target, pair.Target); node != scene.None {
			bones[node] = find(p.source, pair.Source)
		}
	}
	return bones
}

// Pairs returns the whole bone map.
func (p *Plan) Pairs() (pairs []scene.BonePair) {
	for node, l := range p.links {
		if l.from != scene.None {
			pairs = append(pairs, scene.BonePair{Source: p.source.Model.Nodes[l.from].Name, Target: p.target.Model.Nodes[node].Name})
		}
	}
	return pairs
}

// sortNodes puts anchors first. An anchor that would close a ring gives way to the node's parent.
func (p *Plan) sortNodes() {
	for node := range p.links {
		for above, steps := p.links[node].anchor, 0; above != scene.None && p.links[node].anchor != p.target.Parent(node); steps++ {
			if above == node || steps > len(p.links) {
				p.links[node].anchor = p.target.Parent(node)
			}
			above = p.links[above].anchor
		}
	}
	done := make([]bool, len(p.links))
	for node := range p.links {
		first := len(p.order)
		for next := node; next != scene.None && !done[next]; next = p.links[next].anchor {
			done[next], p.order = true, append(p.order, next)
		}
		slices.Reverse(p.order[first:])
		l := &p.links[node]
		l.rest = p.target.Rest[node]
		if l.anchor != scene.None {
			l.rest = p.target.Rest[l.anchor].Local(l.rest)
		}
	}
}

// spaceAt returns the transform from the viewer's space to one that has this origin and these axes.
func spaceAt(origin mgl64.Vec3, axes mgl64.Quat) rig.Frame {
	return rig.Frame{Position: origin, Rotation: axes}.Local(rig.Frame{Rotation: mgl64.QuatIdent()})
}
