package animator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/pose"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A ClipWeight has the fields of anim.ClipWeight.
type ClipWeight struct {
	Clip     string
	Sequence int
	Weight   float64
}

// A mix is the points of the blend space that play, and their weights.
type mix = [3]scene.BlendWeight

// BlendSpace returns nil unless the movement is one.
func (a *Animator) BlendSpace() *scene.BlendSpace { return a.space }

func (a *Animator) sequenceAt(point int) *scene.Sequence {
	return &a.states[a.movement].Sequences[a.space.Points[point].Sequence]
}

// lengthAt returns the seconds of a point's clip that one cycle covers.
func (a *Animator) lengthAt(point int) float64 {
	if duration := a.sequenceAt(point).Duration; duration >= 0 {
		return duration
	}
	return a.model.Clips[a.space.Points[point].Clip].Duration
}

// cycleSeconds returns the weighted mean of the clips' lengths. A pose has no length to give, and is left out.
func (a *Animator) cycleSeconds(weights mix) float64 {
	var seconds, total float64
	for _, w := range weights {
		if length := a.lengthAt(w.Point); length > 0 {
			seconds += w.Weight * length / a.sequenceAt(w.Point).Speed
			total += w.Weight
		}
	}
	if total == 0 {
		return 0
	}
	return seconds / total
}

func heaviest(weights mix) int {
	best := weights[0]
	for _, w := range weights[1:] {
		if w.Weight > best.Weight {
			best = w
		}
	}
	return best.Point
}

// spaceTrack returns the whole blend space as one sequence, which has the priority, the layer and the fade of its first.
func (a *Animator) spaceTrack() Track {
	first := a.sequenceAt(0)
	t := Track{Sequence: scene.NewSequence(first.Clip), state: a.movement, SequenceIndex: a.space.Points[0].Sequence, Blended: true}
	t.Priority = first.Priority
	t.Node = first.Node
	t.Blend = first.Blend
	t.Looping = true
	a.refreshMix(&t)
	return t
}

// refreshMix gives a track the cycle that lasts until the next tic, and the name of its heaviest clip.
func (a *Animator) refreshMix(t *Track) {
	t.velocity = a.Velocity(a.Now())
	weights := a.space.Weights(t.velocity)
	t.ClipIndex = a.space.Points[heaviest(weights)].Clip
	t.Length = a.cycleSeconds(weights)
	t.time = t.phase * t.Length
}

func (a *Animator) refreshMixes() {
	for _, tracks := range [3][]Track{a.fading, a.active, a.pending} {
		for i := range tracks {
			if tracks[i].mixes() {
				a.refreshMix(&tracks[i])
			}
		}
	}
}

// mixes is false for a blend space that another state has ended, which holds its pose.
func (t *Track) mixes() bool { return t.Blended && t.Looping }

// phaseAfter returns the shared phase some seconds after the latest tic, without wrapping it.
func (t *Track) phaseAfter(seconds float64) float64 {
	if !t.mixes() || t.Length <= 0 {
		return t.phase
	}
	return t.phase + seconds/t.Length
}

func (t *Track) advancePhase() (looped bool) {
	t.phase = t.phaseAfter(TicSeconds)
	if t.phase < 1-Epsilon {
		return false
	}
	t.phase = vecmath.Wrap(max(0, t.phase-1), 1)
	return true
}

// advanceSpace steps the shared phase, and runs the timeline of the heaviest clip over what that has passed.
func (a *Animator) advanceSpace(t *Track) {
	point := heaviest(a.space.Weights(t.velocity))
	sequence, length := a.sequenceAt(point), a.lengthAt(point)
	from := vecmath.Wrap(t.phase+sequence.Phase, 1) * length
	passed := (t.phaseAfter(TicSeconds) - t.phase) * length
	if t.advancePhase() {
		a.reportTrack(Loop, t, "its cycle ended, after %.3g s", t.Length)
	}
	if sequence.Timeline == nil {
		return
	}
	for _, due := range sequence.Timeline.Scripts {
		if due.At <= length && vecmath.Wrap(due.At-from+Epsilon, length) < passed {
			a.runScript(sequence.Timeline, "of the sequence", due)
		}
	}
}

// mixAt returns a track's weights at a moment between the latest tic and the next.
func (a *Animator) mixAt(t *Track, seconds float64) mix {
	if t.mixes() {
		return a.space.Weights(a.Velocity(seconds))
	}
	return a.space.Weights(t.velocity)
}

// appendMix appends a layer for each clip. Each is weighed against the layers before it, so that together they take the
// track's weight from what lies below, in their proportions.
func (a *Animator) appendMix(layers []pose.Layer, t *Track, weight, seconds float64) []pose.Layer {
	phase := t.phaseAfter(a.sinceTic(seconds))
	total := 1 - weight
	for _, w := range a.mixAt(t, seconds) {
		share := weight * w.Weight
		if share <= 0 {
			continue
		}
		total += share
		clip := a.space.Points[w.Point].Clip
		time := vecmath.Wrap(phase+a.sequenceAt(w.Point).Phase, 1) * a.lengthAt(w.Point)
		layers = append(layers, pose.Layer{
			Clip: clip, Root: t.rootNode, Looping: true, Weight: float32(share / total), Seconds: vecmath.Wrap(time, a.model.Clips[clip].Duration),
		})
	}
	return layers
}

// Weights returns what a blended track mixes at a moment between the latest tic and the next.
func (a *Animator) Weights(t *Track, seconds float64) [3]ClipWeight {
	return a.named(a.mixAt(t, seconds))
}

// named puts the clips that have any weight first.
func (a *Animator) named(weights mix) (clips [3]ClipWeight) {
	count := 0
	for _, w := range weights {
		if point := a.space.Points[w.Point]; w.Weight > 0 {
			clips[count] = ClipWeight{a.model.ClipName(point.Clip), point.Sequence, w.Weight}
			count++
		}
	}
	return clips
}

// reportMix tells of the weights that the velocity leads to, after any damping.
func (a *Animator) reportMix(event string, t *Track, reason string) {
	weights := a.space.Weights(a.velocity.to)
	clips := a.named(weights)
	var shares []string
	for _, w := range clips {
		if w.Weight > 0 {
			shares = append(shares, fmt.Sprintf("%s %.3g%%", w.Clip, 100*w.Weight))
		}
	}
	a.report(Decision{
		Event: event, State: scene.MovementState, Clip: a.model.ClipName(a.space.Points[heaviest(weights)].Clip), Node: t.Node, Priority: t.Priority,
		Reason: fmt.Sprintf("%sthe velocity %s gives %s", reason, formatVelocity(a.velocity.to), strings.Join(shares, ", ")), Weights: clips,
	})
}

func formatVelocity(v mgl64.Vec2) string { return fmt.Sprintf("<%.4g, %.4g>", v[0], v[1]) }

// updateSpace enters the movement at the start, unless something has the whole model, and whenever the velocity changes
// while it neither plays nor waits.
func (a *Animator) updateSpace(first, changed bool) {
	a.refreshMixes()
	mixes := func(t Track) bool { return t.mixes() }
	switch playing := slices.IndexFunc(a.active, mixes); {
	case playing >= 0 && changed:
		a.reportMix(Blend, &a.active[playing], "")
	case playing >= 0:
	case first && FindLayer(a.active, Layer{}) < 0 && a.final == scene.None:
		a.enterGameState(scene.MovementState, "nothing else has the whole model", false)
	case !first && changed && !slices.ContainsFunc(a.pending, mixes):
		a.enterGameState(scene.MovementState, "the velocity has become "+formatVelocity(a.velocity.to), false)
	}
}
