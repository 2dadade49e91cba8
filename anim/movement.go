package anim

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// SetPace sets the speed of the game's object, and keeps its direction.
type SetPace struct{ Speed float64 }

func (in SetPace) apply(a *animator) {
	direction := mgl32.Vec3{0, -1, 0} // south, which it faces
	if momentum := a.object.thing.Momentum; momentum.Len() > 0 {
		direction = momentum.Normalize()
	}
	a.object.thing.Momentum = direction.Mul(float32(in.Speed))
}

func (SetPace) replaces(earlier Input) bool {
	_, same := earlier.(SetPace)
	return same
}

// noGait stands for a speed below that of every movement sequence.
var noGait = math.Inf(-1)

// currentGait returns the highest minSpeed that the object's speed reaches.
func (a *animator) currentGait() float64 {
	const tolerance = 1 + 1e-6 // the momentum is a float32
	gait, speed := noGait, float64(a.object.thing.Momentum.Len())*tolerance
	if state := a.stateNamed(scene.MovementState); state >= 0 {
		for _, sequence := range a.states[state].Sequences {
			if sequence.MinSpeed <= speed {
				gait = max(gait, sequence.MinSpeed)
			}
		}
	}
	return gait
}

// followSpeed enters the movement state when the speed calls for another sequence. The speed that a run begins with
// gives way to a state that it begins with.
func (a *animator) followSpeed() {
	gait := a.currentGait()
	if changed := gait != a.gait; changed && gait != noGait && (a.tic > 0 || a.gameState == "") {
		a.enterGameState(scene.MovementState, fmt.Sprintf("the speed, %g, is %g or more", a.object.thing.Momentum.Len(), gait), false)
	}
	a.gait = gait
}

// moves reports whether the object's speed chooses any sequence.
func (r *Run) moves() bool { return r.animator.stateNamed(scene.MovementState) >= 0 }
