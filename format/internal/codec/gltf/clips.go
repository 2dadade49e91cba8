package gltf

import (
	"math"
	"slices"

	"plinth/scene"
)

var (
	// properties holds what a channel can change about a node, by its path.
	properties = map[string]struct {
		property scene.Property
		width    int
	}{
		"translation": {scene.Translation, 3}, "rotation": {scene.Rotation, 4}, "scale": {scene.Scale, 3},
		"weights": {scene.MorphWeights, 1}, visiblePath: {scene.Visibility, 1},
	}
	interpolations = map[string]scene.Interpolation{"": scene.Linear, "LINEAR": scene.Linear, "STEP": scene.Step, "CUBICSPLINE": scene.Cubic}
)

// A clipReader adds the animations.
type clipReader struct {
	*input
	model     *scene.Model
	accessors *accessorReader
	nodes     *nodeReader
	pointers  *pointerResolver
}

func (r *clipReader) add(index int) {
	source := &r.Animations[index]
	clip := scene.Clip{Name: source.Name, Channels: make([]scene.Channel, 0, len(source.Channels)), Extras: extrasOf(source.Extras)}
	channels := at("animations", index) + ".channels"
	var densest []float32
	include := func(times []float32) {
		clip.Duration = max(clip.Duration, float64(times[len(times)-1]))
		if len(times) > len(densest) {
			densest = times
		}
	}
	for i, channel := range source.Channels {
		place := at(channels, i)
		sampler := item(r.input, source.Samplers, "samplers", channel.Sampler, place)
		if sampler == nil {
			return
		}
		target := pointerTarget{node: channel.Target.Node, path: channel.Target.Path}
		if pointer := channel.Target.Extensions.Pointer; pointer != nil {
			target = r.pointers.resolve(pointer.Pointer, place)
		}
		for _, parameter := range target.parameters {
			if c, ok := r.keys(sampler, r.model.Parameters[parameter].Field.Width(), false, place); ok && r.spend(32, place, "keys") {
				clip.ParameterChannels = append(clip.ParameterChannels, scene.ParameterChannel{Parameter: parameter, Channel: c})
				include(c.Times)
			}
		}
		kind, known := properties[target.path]
		if !known || target.node == nil || item(r.input, r.Nodes, "nodes", *target.node, place) == nil {
			continue
		}
		c, ok := r.keys(sampler, kind.width, kind.property == scene.MorphWeights, place)
		if !ok {
			continue
		}
		c.Node, c.Property = r.nodes.nodeOf[*target.node], kind.property
		if c.Property == scene.Visibility {
			asSteps(&c)
		}
		clip.Channels = append(clip.Channels, c)
		include(c.Times)
	}
	clip.FrameRate = frameRateOf(densest)
	r.model.Clips = append(r.model.Clips, clip)
}

// keys reads a sampler whose elements have that width, and reports whether it has any keys. A value is one element,
// unless there may be several.
func (r *clipReader) keys(sampler *animationSamplerJSON, width int, several bool, place string) (c scene.Channel, ok bool) {
	c.Times, c.Values = r.accessors.floats(sampler.Input, place, 1), r.accessors.floats(sampler.Output, place, width)
	var known bool
	c.Interpolation, known = interpolations[sampler.Interpolation]
	if !known {
		r.fail(place, "%q is not an interpolation", sampler.Interpolation)
	}
	if !r.spend(len(c.Values)/2, place, "keys") || len(c.Times) == 0 { // channels may share them
		return c, false
	}
	values := len(c.Times)
	if c.Interpolation == scene.Cubic {
		values *= 3
	}
	if len(c.Values)%values != 0 || !several && len(c.Values) != values*width {
		r.fail(place, "it has %d times and %d values", len(c.Times), len(c.Values)/width)
	}
	return c, r.err == nil
}

// asSteps makes a channel one of 0 and 1, which holds each key until the next.
func asSteps(c *scene.Channel) {
	stride := len(c.Values) / len(c.Times)
	steps := make([]float32, len(c.Times))
	for key := range steps {
		if c.Values[key*stride+stride/2] != 0 {
			steps[key] = 1
		}
	}
	c.Interpolation, c.Values = scene.Step, steps
}

// frameRateOf guesses the rate that keys were baked at, since the format has none.
func frameRateOf(times []float32) float64 {
	if len(times) > 2 {
		if rate := math.Round(1 / float64(times[2]-times[1])); slices.Contains([]float64{10, 12, 15, 20, 24, 25, 48, 50, 60, 120}, rate) {
			return rate
		}
	}
	return 30
}
