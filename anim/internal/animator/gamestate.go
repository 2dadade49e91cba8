package animator

import (
	"fmt"

	"plinth/scene"
)

// maxInstantStates ends a cycle of states that all last no time.
const maxInstantStates = 256

// Trigger enters a state.
func (a *Animator) Trigger(state string) { a.enterGameState(state, "the state was entered", false) }

// GameState returns the name of the state that the game is in, which may have no sequences.
func (a *Animator) GameState() string { return a.gameState }

// enterGameState triggers a state, and with the game's timing also those that it passes on to at once.
func (a *Animator) enterGameState(name, reason string, timed bool) {
	for range maxInstantStates {
		if a.final != scene.None {
			a.refuse(name, reason)
			return
		}
		a.gameState = name
		a.ticsLeft = -1
		if state := a.findState(name); state >= 0 {
			a.stateTimeline = playhead{timeline: a.states[state].Timeline}
		}
		ended := a.releaseEnded(name)
		a.enter(name, reason, timed)
		a.finishEnded(ended, name)
		if a.timing == nil {
			return
		}
		state, known := a.timing.States[name]
		if known {
			a.ticsLeft = state.Tics
		}
		if a.ticsLeft != 0 || state.Next == "" || state.Next == name {
			return
		}
		reason = name + " lasts no time, and leads to it"
		name = state.Next
		a.leadOn(name)
		timed = true
	}
	a.ticsLeft = -1
}

// advanceGameState counts a tic off the state. One that leads to itself is not triggered again.
func (a *Animator) advanceGameState() {
	if a.ticsLeft <= 0 {
		return
	}
	a.ticsLeft--
	if a.ticsLeft > 0 {
		return
	}
	if state := a.timing.States[a.gameState]; state.Next != "" && state.Next != a.gameState {
		a.leadOn(state.Next)
		a.enterGameState(state.Next, fmt.Sprintf("%s has lasted its %d tics, and leads to it", a.gameState, state.Tics), true)
	}
}
