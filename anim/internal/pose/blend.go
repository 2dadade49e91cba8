package pose

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Weighted is one input of a blend. On a node it has its weight times the mask's.
type Weighted struct {
	Pose   *Local
	Weight float32
	Mask   Mask
}

// Blend writes the weighted mean of any number of poses. The weights are normalised node by node, and a node that has
// none is left as it is. The first input, and no other, may be dst itself.
//
// Each input is interpolated into the mean of those before it, so two rotations blend by exactly one slerp.
func Blend(dst *Local, inputs ...Weighted) {
	for node := range dst.Transforms {
		var total float32
		for i := range inputs {
			input := &inputs[i]
			weight := input.Weight * input.Mask.weight(node)
			if !(weight > 0) {
				continue
			}
			if total > 0 {
				dst.interpolateNode(node, input.Pose, weight/(total+weight))
			} else if input.Pose != dst {
				dst.copyNode(node, input.Pose)
			}
			total += weight
		}
	}
}

// Add adds a pose's difference from a reference pose. A rotation's difference turns the node in its own space.
func Add(dst *Local, input Weighted, reference *Local) {
	for node := range dst.Transforms {
		weight := input.Weight * input.Mask.weight(node)
		if !(weight > 0) {
			continue
		}
		dst.Morphs[node] = addMorphs(dst.Morphs[node], input.Pose.Morphs[node], weight)
		dst.Morphs[node] = addMorphs(dst.Morphs[node], reference.Morphs[node], -weight)
		base, from, to := &dst.Transforms[node], &reference.Transforms[node], &input.Pose.Transforms[node]
		if *from == *to {
			continue
		}
		base.Translation = base.Translation.Add(to.Translation.Sub(from.Translation).Mul(weight))
		base.Scale = base.Scale.Add(to.Scale.Sub(from.Scale).Mul(weight))
		base.Rotation = base.Rotation.Mul(mgl32.QuatSlerp(mgl32.QuatIdent(), from.Rotation.Conjugate().Mul(to.Rotation), weight))
		dst.Animated[node] = true
	}
}

func (p *Local) copyNode(node int, from *Local) {
	p.Transforms[node] = from.Transforms[node]
	p.Animated[node] = from.Animated[node]
	p.Hidden[node] = from.Hidden[node]
	p.Morphs[node] = append(p.Morphs[node][:0], from.Morphs[node]...)
}

func (p *Local) interpolateNode(node int, toward *Local, t float32) {
	from, to := &p.Transforms[node], &toward.Transforms[node]
	lerp(&from.Translation, &from.Translation, &to.Translation, t)
	lerp(&from.Scale, &from.Scale, &to.Scale, t)
	if from.Rotation != to.Rotation {
		slerp(&from.Rotation, quaternionOf(&from.Rotation), quaternionOf(&to.Rotation), t)
	}
	p.Animated[node] = p.Animated[node] || toward.Animated[node]
	if t > 0.5 {
		p.Hidden[node] = toward.Hidden[node]
	}
	p.Morphs[node] = lerpMorphs(p.Morphs[node], toward.Morphs[node], t)
}

func lerpMorphs(weights, toward []scene.MorphWeight, t float32) []scene.MorphWeight {
	for i := range weights {
		weights[i].Weight *= 1 - t
	}
	return addMorphs(weights, toward, t)
}

func addMorphs(weights, added []scene.MorphWeight, t float32) []scene.MorphWeight {
	for _, morph := range added {
		if i := slices.IndexFunc(weights, func(w scene.MorphWeight) bool { return w.Target == morph.Target }); i >= 0 {
			weights[i].Weight += t * morph.Weight
		} else {
			weights = appendWeight(weights, morph.Target, t*morph.Weight)
		}
	}
	return weights
}
