package animator

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// noGait stands for a speed below that of every movement sequence.
var noGait = math.Inf(-1)

// SetSpeed sets the speed of the game's object, and keeps its direction.
func (t *Thing) SetSpeed(speed float64) {
	direction := mgl32.Vec3{0, -1, 0} // south, which it faces
	if momentum := t.Momentum; momentum.Len() > 0 {
		direction = momentum.Normalize()
	}
	t.Momentum = direction.Mul(float32(speed))
}

// currentGait returns the highest minSpeed that the object's speed reaches.
func (a *Animator) currentGait() float64 {
	const tolerance = 1 + 1e-6 // the momentum is a float32
	speed := float64(a.Thing.Momentum.Len()) * tolerance
	gait := noGait
	if a.movement != scene.None {
		for _, sequence := range a.states[a.movement].Sequences {
			if sequence.MinSpeed <= speed {
				gait = max(gait, sequence.MinSpeed)
			}
		}
	}
	return gait
}

// UpdateMovement enters the movement state when the speed calls for another sequence. It follows all of a tic's inputs.
// The speed that a run begins with gives way to a state that it begins with.
func (a *Animator) UpdateMovement() {
	first, changed := !a.begun, a.Blender.follow(a.Thing.Velocity(), a.Now())
	a.begun = true
	if a.Blender.space != nil {
		a.updateSpace(first, changed)
		return
	}
	gait := a.currentGait()
	if gait != a.gait && gait != noGait && (a.tic > 0 || a.gameState == "") {
		a.enterGameState(scene.MovementState, fmt.Sprintf("the speed, %g, is %g or more", a.Thing.Momentum.Len(), gait), false)
	}
	a.gait = gait
}

// An OffsetTween translates the whole model at an even pace.
type OffsetTween struct {
	from, to        mgl32.Vec3
	start, duration float64
}

func (t *OffsetTween) finished(seconds float64) bool {
	return t.duration <= 0 || seconds >= t.start+t.duration
}

// At returns the whole model's translation at a time.
func (t *OffsetTween) At(seconds float64) mgl32.Vec3 {
	if t.finished(seconds) {
		return t.to
	}
	return t.from.Add(t.to.Sub(t.from).Mul(float32(max(0, seconds-t.start) / t.duration)))
}

// MoveTo translates the whole model to an offset, over some seconds from now.
func (t *OffsetTween) MoveTo(offset mgl32.Vec3, now, seconds float64) {
	from := t.from
	if t.start < now { // one that replaces another of its tic must end up as if that had never been
		from = t.At(now)
	}
	*t = OffsetTween{from: from, to: offset, start: now, duration: seconds}
}
