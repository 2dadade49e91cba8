package anim

import "fmt"

// mostInstantStates ends a ring of states that all last no time.
const mostInstantStates = 256

// enterGameState triggers a state, and with the game's timing also those that it passes on to at once.
func (a *animator) enterGameState(name, reason string, timed bool) {
	for range mostInstantStates {
		a.gameState, a.ticsLeft = name, -1
		if state := a.stateNamed(name); state >= 0 {
			a.ofState = clock{timeline: a.states[state].Timeline}
		}
		a.enter(name, reason, timed)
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
		name, reason, timed = state.Next, name+" lasts no time, and leads to it", true
	}
	a.ticsLeft = -1
}

// advanceGameState counts a tic off the state. One that leads to itself is not triggered again.
func (a *animator) advanceGameState() {
	if a.ticsLeft <= 0 {
		return
	}
	if a.ticsLeft--; a.ticsLeft > 0 {
		return
	}
	if state := a.timing.States[a.gameState]; state.Next != "" && state.Next != a.gameState {
		a.enterGameState(state.Next, fmt.Sprintf("%s has lasted its %d tics, and leads to it", a.gameState, state.Tics), true)
	}
}
