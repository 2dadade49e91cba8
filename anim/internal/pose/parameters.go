package pose

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// MixParameters writes the value of each of the model's parameters: at rest, and then overridden by each layer in turn.
// A layer on all nodes also brings back to rest what its clip has no channel for. Scratch is as long as dst.
func MixParameters(dst, scratch []mgl32.Vec4, model *scene.Model, layers []Layer) {
	restParameters(dst, model.Parameters)
	for i := range layers {
		layer := &layers[i]
		if layer.Additive {
			addParameters(dst, scratch, model, layer)
			continue
		}
		copy(scratch, dst)
		if layer.Root == scene.None {
			restParameters(scratch, model.Parameters)
		}
		if layer.Clip != scene.None {
			sampleParameters(scratch, &model.Clips[layer.Clip], float32(layer.Seconds))
		}
		for p := range dst {
			dst[p] = dst[p].Mul(1 - layer.Weight).Add(scratch[p].Mul(layer.Weight))
		}
	}
}

// addParameters adds the clip's difference from its first pose, or for a clip that is only a pose from rest.
func addParameters(dst, scratch []mgl32.Vec4, model *scene.Model, layer *Layer) {
	clip := &model.Clips[layer.Clip]
	add := func(weight float32) {
		for p := range dst {
			dst[p] = dst[p].Add(scratch[p].Mul(weight))
		}
	}
	restParameters(scratch, model.Parameters)
	if clip.Duration > 0 {
		sampleParameters(scratch, clip, 0)
	}
	add(-layer.Weight)
	sampleParameters(scratch, clip, float32(layer.Seconds))
	add(layer.Weight)
}

func restParameters(dst []mgl32.Vec4, parameters []scene.Parameter) {
	for p := range parameters {
		dst[p] = parameters[p].Rest
	}
}

func sampleParameters(dst []mgl32.Vec4, clip *scene.Clip, seconds float32) {
	for i := range clip.ParameterChannels {
		c := &clip.ParameterChannels[i]
		keys, width := findInterval(c.Times, seconds), c.Width()
		for component := range width {
			dst[c.Parameter][component] = sampleComponent(&c.Channel, keys, width, component)
		}
	}
}
