package animator

import (
	"fmt"
	"math"
	"slices"

	"plinth/scene"
)

// noGait stands for a speed below that of every movement sequence.
var noGait = math.Inf(-1)

// A movementState is the state whose sequences the object's speed chooses among.
type movementState struct {
	state     int // or scene.None
	sequences []scene.Sequence
	begun     bool    // it has been updated once
	gait      float64 // the minSpeed of the sequences that fitted the speed at the latest update
}

// gaitAt returns the highest minSpeed that a speed reaches.
func (m *movementState) gaitAt(speed float32) float64 {
	const tolerance = 1 + 1e-6 // for the rounding of a float32
	gait := noGait
	for _, sequence := range m.sequences {
		if sequence.MinSpeed <= float64(speed)*tolerance {
			gait = max(gait, sequence.MinSpeed)
		}
	}
	return gait
}

// UpdateMovement enters the movement state when the speed calls for another sequence. It follows all of a tic's inputs.
// The speed that a run begins with gives way to a state that it begins with.
func (a *Animator) UpdateMovement() {
	first, changed := !a.movement.begun, a.Sequencer.Blender.follow(a.Body.Thing.Velocity(), a.Now())
	a.movement.begun = true
	if a.Sequencer.Blender.space != nil {
		a.updateSpace(first, changed)
		return
	}
	gait := a.movement.gaitAt(a.Body.Thing.Momentum.Len())
	if gait != a.movement.gait && gait != noGait && (a.tic > 0 || a.game.name == "") {
		a.enterGameState(scene.MovementState, fmt.Sprintf("the speed, %g, is %g or more", a.Body.Thing.Momentum.Len(), gait), false)
	}
	a.movement.gait = gait
}

// updateSpace enters the movement at the start, unless something has the whole model, and whenever the velocity changes
// while it neither plays nor waits.
func (a *Animator) updateSpace(first, changed bool) {
	a.Sequencer.refreshMixes()
	mixes := func(t Track) bool { return t.mixes() }
	switch playing := slices.IndexFunc(a.Sequencer.active, mixes); {
	case playing >= 0 && changed:
		a.Sequencer.reportMix(Blend, &a.Sequencer.active[playing], "")
	case playing >= 0:
	case first && FindLayer(a.Sequencer.active, Layer{}) < 0 && a.final == scene.None:
		a.enterGameState(scene.MovementState, "nothing else has the whole model", false)
	case !first && changed && !slices.ContainsFunc(a.Sequencer.pending, mixes):
		a.enterGameState(scene.MovementState, "the velocity has become "+formatVelocity(a.Sequencer.Blender.velocity.to), false)
	}
}

// Travel returns where the velocity and the turning have taken the object, between the latest tic and the next.
func (a *Animator) Travel(seconds float64) Travel { return a.travelAfter(a.sinceTic(seconds)) }

// travelAfter lets the velocity carry the object as far as the movement has its layer.
func (a *Animator) travelAfter(seconds float64) Travel {
	mobility := 1.0
	if a.movement.state != scene.None {
		mobility = a.Sequencer.shareOf(a.movement.state)
	} else if a.final != scene.None {
		mobility = 0
	}
	return a.Body.travelAfter(seconds, a.Sequencer.Blender.Velocity(a.Now()), mobility, a.final == scene.None)
}
