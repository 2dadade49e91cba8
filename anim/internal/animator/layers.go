package animator

import (
	"slices"

	"plinth/anim/internal/pose"
	"plinth/scene"
)

// TrackTime returns a track's time at a moment between the latest tic and the next.
func (s *Sequencer) TrackTime(t *Track, seconds float64) float64 {
	return t.timeAfter(s.clock.sinceTic(seconds))
}

// AppendLayers appends what plays at a moment between the latest tic and the next, in the order that pose.Mixer takes.
func (s *Sequencer) AppendLayers(layers []pose.Layer, seconds float64) []pose.Layer {
	first := len(layers)
	for _, tracks := range [2][]Track{s.fading, s.active} {
		for i := range tracks {
			t := &tracks[i]
			weight := t.weight(max(seconds, t.startTime))
			switch {
			case t.Additive:
			case t.Blended:
				layers = s.Blender.appendMix(layers, t, weight, s.clock.Now(), seconds)
			default:
				layers = append(layers, s.layerAt(t, weight, seconds))
			}
		}
	}
	slices.SortStableFunc(layers[first:], func(x, y pose.Layer) int { return x.Root - y.Root }) // parents come before their children
	for i := range s.fading {
		layers = s.appendAdditive(layers, &s.fading[i], seconds, s.fading[i+1:], s.active)
	}
	for i := range s.active {
		layers = s.appendAdditive(layers, &s.active[i], seconds, nil, nil)
	}
	return layers
}

func (s *Sequencer) layerAt(t *Track, weight, seconds float64) pose.Layer {
	layer := pose.Layer{Clip: t.ClipIndex, Root: t.rootNode, Looping: t.Looping, Weight: float32(weight), Additive: t.Additive}
	if t.ClipIndex != scene.None {
		layer.Seconds = t.clipTime(s.clock.sinceTic(seconds), s.model.Clips[t.ClipIndex].Duration)
	}
	return layer
}

// appendAdditive gives an additive track the weight that the later ones on its layer leave it.
func (s *Sequencer) appendAdditive(layers []pose.Layer, t *Track, seconds float64, fading, active []Track) []pose.Layer {
	if !t.Additive || t.ClipIndex == scene.None {
		return layers
	}
	weight := t.weight(max(seconds, t.startTime))
	for _, later := range [2][]Track{fading, active} {
		for i := range later {
			if later[i].Layer() == t.Layer() {
				weight *= 1 - later[i].weight(max(seconds, later[i].startTime))
			}
		}
	}
	return append(layers, s.layerAt(t, weight, seconds))
}

// shareOf returns how much of the whole model a state's playing sequences have, from 0 to 1.
func (s *Sequencer) shareOf(state int) (share float64) {
	for _, tracks := range [2][]Track{s.fading, s.active} {
		for i := range tracks {
			t := &tracks[i]
			if t.state == state && !t.held {
				share += (1 - share) * t.weight(s.clock.Now())
			} else if t.Layer() == (Layer{}) {
				share *= 1 - t.weight(s.clock.Now())
			}
		}
	}
	return share
}
