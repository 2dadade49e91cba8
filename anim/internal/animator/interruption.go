package animator

import (
	"slices"

	"plinth/scene"
)

// FinalState returns the index of the final state that has been entered, or scene.None.
func (a *Animator) FinalState() int { return a.final }

// refuse reports a trigger that comes after a final state.
func (a *Animator) refuse(name, reason string) {
	a.decisions.report(Decision{Event: Trigger, State: name, Reason: reason})
	refusal := Decision{Event: Skip, State: name, Reason: a.states[a.final].Name + " is final, so nothing else plays until a reset"}
	if state := a.findState(name); state >= 0 && len(a.states[state].Sequences) > 0 {
		first := &a.states[state].Sequences[0]
		refusal.Clip = a.ClipName(&Track{Sequence: *first, ClipIndex: a.model.FindClip(first.Clip)})
		refusal.Node = first.Node
		refusal.Priority = first.Priority
	}
	a.decisions.report(refusal)
}

// leadOn lets one final state lead to another, such as a fall to a corpse.
func (a *Animator) leadOn(next string) {
	if state := a.findState(next); state >= 0 && a.states[state].Final {
		a.final = scene.None
	}
}

// enterFinal gives a state the whole model. Where it has no sequence for that, what played there stops.
func (a *Animator) enterFinal(state int) {
	name := a.states[state].Name
	a.Sequencer.clearLayers(a.firstFade(state), name+" is final, and clears every layer")
	a.current = state
	a.chooseSequence(state)
	a.final = state
	a.Sequencer.holdYielding(name)
}

// FirstState returns the state that an object begins in: the one that the game spawns it in, or else a blend space, or
// else the first that is not final. It is empty if there are no states.
func (a *Animator) FirstState() string {
	switch {
	case a.game.timing != nil && len(a.game.timing.Entries) > 0:
		return a.game.timing.Entries[0].State
	case a.Sequencer.Blender.space != nil:
		return scene.MovementState
	case len(a.states) == 0:
		return ""
	default:
		return a.states[max(0, slices.IndexFunc(a.states, func(s scene.State) bool { return !s.Final }))].Name
	}
}

// Reset leaves any final state, heals the object, and enters its first state over whatever plays.
func (a *Animator) Reset() {
	a.final = scene.None
	a.Body.Thing.Health = defaultThing(a.model).Health
	first := a.FirstState()
	a.Sequencer.clearLayers(a.firstFade(a.findState(first)), "the object was reset")
	if first != "" {
		a.enterGameState(first, "the object was reset", false)
	}
}

// finishEnded finishes those of the released tracks that nothing has replaced.
func (a *Animator) finishEnded(ids []int, trigger string) {
	for _, id := range ids {
		if t := a.Sequencer.findTrack(id); t != nil {
			a.ending = true
			t.stop()
			a.finish(t, trigger+" ends "+a.StateName(t))
			a.ending = false
		}
	}
}
