package animator

import (
	"slices"

	"plinth/anim/internal/pose"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// endMargin keeps a held sequence short of its end, where the clip's time would wrap to 0 (rule 19).
const endMargin = 0.00001

// A Track is one playback of a sequence, which plays, waits or fades out. The sequence's Node names its layer.
type Track struct {
	scene.Sequence
	SequenceIndex int     // in its state
	ClipIndex     int     // or scene.None
	Length        float64 // in seconds of the clip, until it ends or loops
	Reason        string  // why it waits, or why it started
	// ID tells a track that has started from any that takes its place.
	ID int

	state, rootNode int     // either may be scene.None
	time            float64 // in seconds of the clip, since it last looped
	elapsed         float64 // in seconds of the clip, since it started
	startTime       float64 // in the animator's time
	held            bool    // it has finished, and holds its last pose
	// yields is set once it has led to its state's next one, whose sequences then need no priority over it.
	yields   bool
	playhead playhead
}

// FindLayer returns the index of the track on a node's layer, or -1.
func FindLayer(tracks []Track, node string) int {
	return slices.IndexFunc(tracks, func(t Track) bool { return t.Node == node })
}

func deleteLayer(tracks []Track, node string) []Track {
	return slices.DeleteFunc(tracks, func(t Track) bool { return t.Node == node })
}

func (t *Track) reachesEnd(time float64) bool { return time >= t.Length-Epsilon }

// timeAfter returns the track's time, some seconds after the latest tic.
func (t *Track) timeAfter(seconds float64) float64 {
	if t.Looping {
		return vecmath.Wrap(t.time+seconds*t.Speed, t.Length)
	}
	return min(t.time+seconds*t.Speed, t.Length)
}

// clipTime follows rule 19: a duration longer than the clip repeats it.
func (t *Track) clipTime(sinceTic, clipLength float64) float64 {
	time := t.timeAfter(sinceTic)
	if !t.Looping {
		time = max(0, min(time, t.Length-endMargin))
	}
	return vecmath.Wrap(time, clipLength)
}

// weight returns how far the track has faded in, from 0 to 1.
func (t *Track) weight(now float64) float64 {
	if now-t.startTime >= t.Blend-Epsilon {
		return 1
	}
	return (now - t.startTime) / t.Blend
}

func (a *Animator) sinceTic(seconds float64) float64 { return max(0, seconds-a.Now()) }

// TrackTime returns a track's time at a moment between the latest tic and the next.
func (a *Animator) TrackTime(t *Track, seconds float64) float64 {
	return t.timeAfter(a.sinceTic(seconds))
}

// AppendLayers appends what plays at a moment between the latest tic and the next, in the order that pose.Mixer takes.
func (a *Animator) AppendLayers(layers []pose.Layer, seconds float64) []pose.Layer {
	first := len(layers)
	for _, tracks := range [2][]Track{a.fading, a.active} {
		for i := range tracks {
			t := &tracks[i]
			layer := pose.Layer{Clip: t.ClipIndex, Root: t.rootNode, Looping: t.Looping, Weight: float32(t.weight(max(seconds, t.startTime)))}
			if t.ClipIndex != scene.None {
				layer.Seconds = t.clipTime(a.sinceTic(seconds), a.model.Clips[t.ClipIndex].Duration)
			}
			layers = append(layers, layer)
		}
	}
	slices.SortStableFunc(layers[first:], func(x, y pose.Layer) int { return x.Root - y.Root }) // parents come before their children
	return layers
}
