package animator

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// endMargin keeps a held sequence short of its end, where the clip's time would wrap to 0 (rule 19).
const endMargin = 0.00001

// A Track is one playback of a sequence, which plays, waits or fades out.
type Track struct {
	scene.Sequence
	SequenceIndex int     // in its state
	ClipIndex     int     // or scene.None
	Length        float64 // in seconds of the clip, until it ends or loops
	Reason        string  // why it waits, or why it started
	// ID tells a track that has started from any that takes its place.
	ID int
	// Blended marks the whole blend space. Its clip is the heaviest one, and its Length the shared cycle.
	Blended bool

	state, rootNode int     // either may be scene.None
	time            float64 // in seconds of the clip
	loopStart       float64 // the time that it loops back to
	elapsed         float64 // in seconds of the clip, since it started
	startTime       float64 // in the animator's time
	held            bool    // it has finished, and holds its last pose
	// yields is set once it has led to its state's next one, whose sequences then need no priority over it.
	yields   bool
	playhead playhead

	phase    float64    // of a blend space, from 0 up to 1
	velocity mgl64.Vec2 // that it mixed by at the latest tic
}

// A Layer is where one sequence plays at a time. The zero value is the whole model.
type Layer struct {
	Node string
	// additive is 1 more than the index of a state, each of which adds on layers of its own.
	additive int
}

func layerOf(s *scene.Sequence, state int) Layer {
	if s.Additive {
		return Layer{s.Node, 1 + state}
	}
	return Layer{Node: s.Node}
}

// Layer returns the one that it plays on.
func (t *Track) Layer() Layer { return layerOf(&t.Sequence, t.state) }

// FindLayer returns the index of the track on a layer, or -1.
func FindLayer(tracks []Track, layer Layer) int {
	return slices.IndexFunc(tracks, func(t Track) bool { return t.Layer() == layer })
}

func deleteLayer(tracks []Track, layer Layer) []Track {
	return slices.DeleteFunc(tracks, func(t Track) bool { return t.Layer() == layer })
}

func (t *Track) reachesEnd(time float64) bool { return time >= t.Length-Epsilon }

// timeAfter returns the track's time, some seconds after the latest tic.
func (t *Track) timeAfter(seconds float64) float64 {
	if t.Looping {
		return t.wrap(t.time + seconds*t.Speed)
	}
	return min(t.time+seconds*t.Speed, t.Length)
}

// wrap brings a time that is past the end into the part that loops.
func (t *Track) wrap(time float64) float64 {
	if time < t.loopStart {
		return time
	}
	return t.loopStart + vecmath.Wrap(time-t.loopStart, t.Length-t.loopStart)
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

// stop makes a track end where it is.
func (t *Track) stop() {
	t.Looping = false
	t.Length = t.time
	t.playhead = playhead{}
}
