package animator

import (
	"fmt"
	"math"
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

// settlingTime is how many time constants a damped velocity takes to arrive.
const settlingTime = 10

// A dampedVelocity approaches its target exponentially.
type dampedVelocity struct {
	from, to mgl64.Vec2
	start    float64
}

// A Blender follows the object's velocity, and mixes the movement's clips by it.
type Blender struct {
	model    *scene.Model
	state    *scene.State      // the movement, or nil
	index    int               // of that state
	space    *scene.BlendSpace // nil unless the movement is one
	velocity dampedVelocity
}

// Velocity returns the object's velocity after damping, at a time from the latest tic on.
func (b *Blender) Velocity(seconds float64) mgl64.Vec2 {
	v := &b.velocity
	if b.space == nil {
		return v.to
	}
	damping, elapsed := b.state.Damping, max(0, seconds-v.start)
	if elapsed >= settlingTime*damping {
		return v.to
	}
	return v.to.Add(v.from.Sub(v.to).Mul(math.Exp(-elapsed / damping)))
}

// follow takes the object's velocity as the target. The one that a run begins with is not damped.
func (b *Blender) follow(target mgl64.Vec2, now float64) (changed bool) {
	if target == b.velocity.to {
		return false
	}
	from := b.Velocity(now)
	if now == 0 {
		from = target
	}
	b.velocity = dampedVelocity{from: from, to: target, start: now}
	return true
}

// BlendSpace returns nil unless the movement is one.
func (b *Blender) BlendSpace() *scene.BlendSpace { return b.space }

func (b *Blender) sequenceAt(point int) *scene.Sequence {
	return &b.state.Sequences[b.space.Points[point].Sequence]
}

// lengthAt returns the seconds of a point's clip that one cycle covers.
func (b *Blender) lengthAt(point int) float64 {
	if duration := b.sequenceAt(point).Duration; duration >= 0 {
		return duration
	}
	return b.model.Clips[b.space.Points[point].Clip].Duration
}

// cycleSeconds returns the weighted mean of the clips' lengths. A pose has no length to give, and is left out.
func (b *Blender) cycleSeconds(weights mix) float64 {
	var seconds, total float64
	for _, w := range weights {
		if length := b.lengthAt(w.Point); length > 0 {
			seconds += w.Weight * length / b.sequenceAt(w.Point).Speed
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
func (b *Blender) spaceTrack(now float64) Track {
	first := b.sequenceAt(0)
	t := Track{Sequence: scene.NewSequence(first.Clip), state: b.index, SequenceIndex: b.space.Points[0].Sequence, Blended: true}
	t.Priority = first.Priority
	t.Node = first.Node
	t.Blend = first.Blend
	t.Looping = true
	b.refreshMix(&t, now)
	return t
}

// refreshMix gives a track the cycle that lasts until the next tic, and the name of its heaviest clip.
func (b *Blender) refreshMix(t *Track, now float64) {
	t.velocity = b.Velocity(now)
	weights := b.space.Weights(t.velocity)
	t.ClipIndex = b.space.Points[heaviest(weights)].Clip
	t.Length = b.cycleSeconds(weights)
	t.time = t.phase * t.Length
}

func (s *Sequencer) refreshMixes() {
	for _, tracks := range [3][]Track{s.fading, s.active, s.pending} {
		for i := range tracks {
			if tracks[i].mixes() {
				s.Blender.refreshMix(&tracks[i], s.clock.Now())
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

// mixAt returns a track's weights at a moment between the latest tic and the next.
func (b *Blender) mixAt(t *Track, seconds float64) mix {
	if t.mixes() {
		return b.space.Weights(b.Velocity(seconds))
	}
	return b.space.Weights(t.velocity)
}

// appendMix appends a layer for each clip. Each is weighed against the layers before it, so that together they take the
// track's weight from what lies below, in their proportions.
func (b *Blender) appendMix(layers []pose.Layer, t *Track, weight, now, seconds float64) []pose.Layer {
	phase := t.phaseAfter(max(0, seconds-now))
	total := 1 - weight
	for _, w := range b.mixAt(t, seconds) {
		share := weight * w.Weight
		if share <= 0 {
			continue
		}
		total += share
		clip := b.space.Points[w.Point].Clip
		time := vecmath.Wrap(phase+b.sequenceAt(w.Point).Phase, 1) * b.lengthAt(w.Point)
		layers = append(layers, pose.Layer{
			Clip: clip, Root: t.rootNode, Looping: true, Weight: float32(share / total), Seconds: vecmath.Wrap(time, b.model.Clips[clip].Duration),
		})
	}
	return layers
}

// Weights returns what a blended track mixes at a moment between the latest tic and the next.
func (b *Blender) Weights(t *Track, seconds float64) [3]ClipWeight {
	return b.named(b.mixAt(t, seconds))
}

// named puts the clips that have any weight first.
func (b *Blender) named(weights mix) (clips [3]ClipWeight) {
	count := 0
	for _, w := range weights {
		if w.Weight > 0 {
			point := b.space.Points[w.Point]
			clips[count] = ClipWeight{b.model.ClipName(point.Clip), point.Sequence, w.Weight}
			count++
		}
	}
	return clips
}

// reportMix tells of the weights that the velocity leads to, after any damping.
func (s *Sequencer) reportMix(event string, t *Track, reason string) {
	weights := s.Blender.space.Weights(s.Blender.velocity.to)
	clips := s.Blender.named(weights)
	var shares []string
	for _, w := range clips {
		if w.Weight > 0 {
			shares = append(shares, fmt.Sprintf("%s %.3g%%", w.Clip, 100*w.Weight))
		}
	}
	s.decisions.report(Decision{
		Event: event, State: scene.MovementState, Clip: s.model.ClipName(s.Blender.space.Points[heaviest(weights)].Clip), Node: t.Node, Priority: t.Priority,
		Reason: fmt.Sprintf("%sthe velocity %s gives %s", reason, formatVelocity(s.Blender.velocity.to), strings.Join(shares, ", ")), Weights: clips,
	})
}

func formatVelocity(v mgl64.Vec2) string { return fmt.Sprintf("<%.4g, %.4g>", v[0], v[1]) }
