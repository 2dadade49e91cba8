package pose

import (
	"slices"

	"plinth/scene"
)

// A Layer plays a clip on one subtree of the nodes.
type Layer struct {
	// Clip may be scene.None, which fades the subtree back to what its ancestors' layers give.
	Clip    int
	Root    int // of the subtree; scene.None for all nodes
	Seconds float64
	Looping bool
	Weight  float32 // against the layers before it, from 0 to 1
	// Additive adds that much of the clip's difference from its first pose. For a clip that is only a pose, the difference
	// is from the rest pose.
	Additive bool
}

// A Mixer evaluates a list of layers with Sample and Blend. It holds only scratch buffers, which it makes when it first
// needs them.
type Mixer struct {
	subtree   Mask
	sampled   Local // the layer that is fading in
	inherited Local // what the ancestors' layers give, or an additive layer's reference pose
}

// Mix writes the rest pose overridden by each layer in turn. The layers must be in the order of their roots, so that a
// descendant's wins over its ancestor's, and the additive ones last.
func (m *Mixer) Mix(dst *Local, model *scene.Model, layers []Layer) {
	overriding := slices.IndexFunc(layers, func(l Layer) bool { return l.Additive })
	if overriding < 0 {
		overriding = len(layers)
	}
	m.override(dst, model, layers[:overriding])
	for _, layer := range layers[overriding:] {
		mask := m.maskOf(model, layer.Root)
		sampled, reference := allocated(&m.sampled, model), allocated(&m.inherited, model)
		layer.sample(sampled, model, mask)
		if clip := &model.Clips[layer.Clip]; clip.Duration > 0 {
			Sample(reference, model.Nodes, clip, 0, false, mask)
		} else {
			Rest(reference, model.Nodes, mask)
		}
		Add(dst, Weighted{sampled, layer.Weight, mask}, reference)
	}
}

func (m *Mixer) override(dst *Local, model *scene.Model, layers []Layer) {
	if len(layers) == 0 || !layers[0].overridesAll() {
		Rest(dst, model.Nodes, nil)
	}
	var mask Mask
	for i, layer := range layers {
		if i == 0 || layer.Root != layers[i-1].Root {
			mask = m.maskOf(model, layer.Root)
			if slices.ContainsFunc(layers[i:], func(l Layer) bool { return l.Root == layer.Root && l.Clip == scene.None }) {
				Blend(allocated(&m.inherited, model), Weighted{dst, 1, mask})
			}
		}
		switch {
		case layer.Clip == scene.None:
			crossfade(dst, &m.inherited, layer.Weight, mask)
		case layer.Weight < 1:
			layer.sample(allocated(&m.sampled, model), model, mask)
			crossfade(dst, &m.sampled, layer.Weight, mask)
		default:
			layer.sample(dst, model, mask)
		}
	}
}

func (l *Layer) overridesAll() bool {
	return l.Clip != scene.None && l.Root == scene.None && l.Weight >= 1
}

func (l *Layer) sample(dst *Local, model *scene.Model, mask Mask) {
	Sample(dst, model.Nodes, &model.Clips[l.Clip], float32(l.Seconds), l.Looping, mask)
}

func crossfade(dst, toward *Local, weight float32, mask Mask) {
	Blend(dst, Weighted{dst, 1 - weight, mask}, Weighted{toward, weight, mask})
}

func (m *Mixer) maskOf(model *scene.Model, root int) Mask {
	if root == scene.None {
		return nil
	}
	if m.subtree == nil {
		m.subtree = make(Mask, len(model.Nodes))
	}
	m.subtree.SelectSubtree(model.Nodes, root)
	return m.subtree
}

func allocated(scratch *Local, model *scene.Model) *Local {
	if scratch.Transforms == nil {
		*scratch = NewLocal(len(model.Nodes))
	}
	return scratch
}
