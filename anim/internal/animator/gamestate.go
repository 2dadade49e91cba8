package animator

import (
	"fmt"

	"plinth/scene"
)

// maxInstantStates ends a cycle of states that all last no time.
const maxInstantStates = 256

// A gameState is the one that the game's object is in, and how long the game keeps it there.
type gameState struct {
	timing   *scene.Timing // nil leaves each state until the next trigger
	name     string
	ticsLeft int // 0 or less for ever
}

// begin starts a state's tics, and returns the one that it passes on to at once, if any.
func (g *gameState) begin(name string) (next string) {
	if g.timing == nil {
		return ""
	}
	state, known := g.timing.States[name]
	if known {
		g.ticsLeft = state.Tics
	}
	if g.ticsLeft != 0 || state.Next == name {
		return ""
	}
	return state.Next
}

// tick counts a tic off the state, and returns the one that it leads to when that was its last. One that leads to itself
// is not triggered again.
func (g *gameState) tick() (next string) {
	if g.ticsLeft <= 0 {
		return ""
	}
	g.ticsLeft--
	if next := g.timing.States[g.name].Next; g.ticsLeft == 0 && next != g.name {
		return next
	}
	return ""
}

// Trigger enters a state.
func (a *Animator) Trigger(state string) { a.enterGameState(state, "the state was entered", false) }

// GameState returns the name of the state that the game is in, which may have no sequences.
func (a *Animator) GameState() string { return a.game.name }

// enterGameState triggers a state, and with the game's timing also those that it passes on to at once.
func (a *Animator) enterGameState(name, reason string, timed bool) {
	for range maxInstantStates {
		if a.final != scene.None {
			a.refuse(name, reason)
			return
		}
		a.game.name, a.game.ticsLeft = name, -1
		if state := a.findState(name); state >= 0 {
			a.Scripts.stateTimeline = playhead{timeline: a.states[state].Timeline}
		}
		var ended []int
		if !a.ending { // two states that end and lead to one another would do so for ever
			ended = a.Sequencer.releaseEnded(name)
		}
		a.enter(name, reason, timed)
		a.finishEnded(ended, name)
		next := a.game.begin(name)
		if next == "" {
			return
		}
		name, reason, timed = next, name+" lasts no time, and leads to it", true
		a.leadOn(name)
	}
	a.game.ticsLeft = -1
}

func (a *Animator) advanceGameState() {
	name := a.game.name
	if next := a.game.tick(); next != "" {
		a.leadOn(next)
		a.enterGameState(next, fmt.Sprintf("%s has lasted its %d tics, and leads to it", name, a.game.timing.States[name].Tics), true)
	}
}
