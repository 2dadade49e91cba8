package anim

import (
	"slices"

	"plinth/scene"
)

// A layer plays one clip on one node and all below it. With no clip, it shows what the layers above it give.
type layer struct {
	clip, node int
	time       float64
	looping    bool
	weight     float32 // against what is there already
}

// A localPose holds, by node, what the clips say.
type localPose struct {
	transforms []scene.Transform
	animated   []bool // whether a channel wrote to the transform
	morphs     [][]scene.MorphWeight
}

func newLocalPose(nodes int) localPose {
	return localPose{make([]scene.Transform, nodes), make([]bool, nodes), make([][]scene.MorphWeight, nodes)}
}

// mixLayers lays each layer over those before it, so the deeper node wins.
func (p *Poser) mixLayers() {
	p.selectNodes(scene.None)
	if len(p.layers) == 0 || p.layers[0].node != scene.None || p.layers[0].weight < 1 {
		p.sample(&p.local, layer{clip: scene.None})
	}
	if p.above.transforms == nil && slices.ContainsFunc(p.layers, func(l layer) bool { return l.weight < 1 || l.clip == scene.None }) {
		p.incoming, p.above = newLocalPose(len(p.model.Nodes)), newLocalPose(len(p.model.Nodes))
	}
	for i, l := range p.layers {
		if i == 0 || l.node != p.layers[i-1].node {
			p.selectNodes(l.node)
			if slices.ContainsFunc(p.layers, func(other layer) bool { return other.node == l.node && other.clip == scene.None }) {
				p.blend(&p.above, &p.local, 1)
			}
		}
		switch {
		case l.clip == scene.None:
			p.blend(&p.local, &p.above, l.weight)
		case l.weight < 1:
			p.sample(&p.incoming, l)
			p.blend(&p.local, &p.incoming, l.weight)
		default:
			p.sample(&p.local, l)
		}
	}
}

// selectNodes marks a node and all below it.
func (p *Poser) selectNodes(top int) {
	for i := range p.model.Nodes {
		parent := p.model.Nodes[i].Parent
		p.inLayer[i] = top == scene.None || i == top || parent != scene.None && p.inLayer[parent]
	}
}

// sample poses the selected nodes by a layer's clip. Those that it has no channel for are at rest.
func (p *Poser) sample(into *localPose, l layer) {
	for i, selected := range p.inLayer {
		if node := &p.model.Nodes[i]; selected {
			into.transforms[i], into.animated[i], into.morphs[i] = node.Rest, false, into.morphs[i][:0]
			for target, weight := range node.Morph {
				into.morphs[i] = appendWeight(into.morphs[i], target, weight)
			}
		}
	}
	if l.clip == scene.None {
		return
	}
	clip := &p.model.Clips[l.clip]
	for i := range clip.Channels {
		c := &clip.Channels[i]
		if !p.inLayer[c.Node] {
			continue
		}
		at := findSpan(c.Times, float32(l.time))
		if last := c.Times[len(c.Times)-1]; l.looping && clip.Cyclic && float32(l.time) > last && float32(clip.Duration) > last {
			at.to, at.share = 0, (float32(l.time)-last)/(float32(clip.Duration)-last)
		}
		switch c.Property {
		case scene.Translation:
			into.transforms[c.Node].Translation = sampleVector(c, at)
		case scene.Rotation:
			into.transforms[c.Node].Rotation = sampleRotation(c, at)
		case scene.Scale:
			into.transforms[c.Node].Scale = sampleVector(c, at)
		default:
			into.morphs[c.Node] = sampleMorph(into.morphs[c.Node][:0], c, at)
			continue
		}
		into.animated[c.Node] = true
	}
}

// blend moves the selected nodes a share of the way toward another pose.
func (p *Poser) blend(into, toward *localPose, share float32) {
	for i, selected := range p.inLayer {
		if !selected {
			continue
		}
		from, to := &into.transforms[i], &toward.transforms[i]
		if share >= 1 {
			*from, into.animated[i], into.morphs[i] = *to, toward.animated[i], append(into.morphs[i][:0], toward.morphs[i]...)
			continue
		}
		from.Translation = from.Translation.Add(to.Translation.Sub(from.Translation).Mul(share))
		from.Scale = from.Scale.Add(to.Scale.Sub(from.Scale).Mul(share))
		from.Rotation = slerp(from.Rotation, to.Rotation, share)
		into.animated[i] = into.animated[i] || toward.animated[i]
		into.morphs[i] = blendMorphs(into.morphs[i], toward.morphs[i], share)
	}
}

func blendMorphs(weights, toward []scene.MorphWeight, share float32) []scene.MorphWeight {
	for i := range weights {
		weights[i].Weight *= 1 - share
	}
	for _, morph := range toward {
		if i := slices.IndexFunc(weights, func(w scene.MorphWeight) bool { return w.Target == morph.Target }); i >= 0 {
			weights[i].Weight += share * morph.Weight
		} else {
			weights = appendWeight(weights, morph.Target, share*morph.Weight)
		}
	}
	return weights
}
