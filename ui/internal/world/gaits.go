package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// Gaits are the sequences of a movement state, as steering sees them.
type Gaits struct {
	sequences []scene.Sequence
	space     *scene.BlendSpace // nil if the speed switches between them
}

// Gaits returns those of the states that it plays.
func (p *Playback) Gaits() Gaits {
	for _, state := range p.Run.States() {
		if state.Name == scene.MovementState {
			return Gaits{state.Sequences, p.Run.BlendSpace()}
		}
	}
	return Gaits{}
}

// Any reports whether the velocity chooses any sequence.
func (g Gaits) Any() bool { return len(g.sequences) > 0 }

// Strafe reports whether there are clips for going sideways.
func (g Gaits) Strafe() bool { return g.space != nil && len(g.space.Triangles) > 0 }

// TopSpeed returns the highest that there is a sequence for.
func (g Gaits) TopSpeed() float64 {
	_, low, high := g.speeds()
	return max(-low[0], -low[1], high[0], high[1])
}

// speeds returns the slowest forward one, and the fastest in each direction.
func (g Gaits) speeds() (slowest float64, low, high mgl64.Vec2) {
	slowest = math.Inf(1)
	for _, sequence := range g.sequences {
		velocity := mgl64.Vec2{0, sequence.MinSpeed}
		if g.space != nil {
			velocity = sequence.Velocity
		}
		if velocity[1] > math.Abs(velocity[0]) {
			slowest = min(slowest, velocity.Len())
		}
		for axis, speed := range velocity {
			low[axis] = min(low[axis], speed)
			high[axis] = max(high[axis], speed)
		}
	}
	return slowest, low, high
}

// velocity returns the one that a stick asks for.
func (g Gaits) velocity(stick mgl64.Vec2, walk bool) (velocity mgl64.Vec2) {
	slowest, low, high := g.speeds()
	for axis, deflection := range stick.Mul(1 / max(1, stick.Len())) {
		velocity[axis] = max(0, deflection)*high[axis] + max(0, -deflection)*low[axis]
	}
	if walk && velocity.Len() > slowest {
		velocity = velocity.Mul(slowest / velocity.Len())
	}
	if g.space == nil || velocity.Len() == 0 {
		return velocity
	}
	// The floor must not pass faster than the clips that are mixed, or the feet would slide.
	var mixed mgl64.Vec2
	for _, w := range g.space.Weights(velocity) {
		mixed = mixed.Add(g.space.Points[w.Point].Velocity.Mul(w.Weight))
	}
	return mgl64.Vec2{mgl64.Round(mixed[0], 4) + 0, mgl64.Round(mixed[1], 4) + 0} // so that a saved run reads well
}
