package gltf

import (
	"math"
	"slices"

	"plinth/scene"
)

var (
	properties = map[string]struct {
		property scene.Property
		width    int
	}{"translation": {scene.Translation, 3}, "rotation": {scene.Rotation, 4}, "scale": {scene.Scale, 3}, "weights": {scene.MorphWeights, 1}}
	interpolations = map[string]scene.Interpolation{"": scene.Linear, "LINEAR": scene.Linear, "STEP": scene.Step, "CUBICSPLINE": scene.Cubic}
)

func (r *reader) addClip(index int) {
	source := &r.Animations[index]
	clip := scene.Clip{Name: source.Name, Channels: make([]scene.Channel, 0, len(source.Channels))}
	channels := at("animations", index) + ".channels"
	var densest []float32
	for i, channel := range source.Channels {
		place := at(channels, i)
		sampler := item(r, source.Samplers, "samplers", channel.Sampler, place)
		target, known := properties[channel.Target.Path]
		if !known || channel.Target.Node == nil || item(r, r.Nodes, "nodes", *channel.Target.Node, place) == nil {
			continue // what an extension animates
		}
		c := scene.Channel{
			Node: r.nodeOf[*channel.Target.Node], Property: target.property,
			Times: r.floats(sampler.Input, place, 1), Values: r.floats(sampler.Output, place, target.width),
		}
		c.Interpolation, known = interpolations[sampler.Interpolation]
		if !known {
			r.fail(place, "%q is not an interpolation", sampler.Interpolation)
		}
		if !r.spend(len(c.Values)/2, place, "keys") || len(c.Times) == 0 { // channels may share them
			continue
		}
		values := len(c.Times)
		if c.Interpolation == scene.Cubic {
			values *= 3
		}
		if len(c.Values)%values != 0 || c.Property != scene.MorphWeights && len(c.Values) != values*target.width {
			r.fail(place, "it has %d times and %d values", len(c.Times), len(c.Values)/target.width)
		}
		clip.Channels = append(clip.Channels, c)
		clip.Duration = max(clip.Duration, float64(c.Times[len(c.Times)-1]))
		if len(c.Times) > len(densest) {
			densest = c.Times
		}
	}
	clip.FrameRate = frameRateOf(densest)
	r.model.Clips = append(r.model.Clips, clip)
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
