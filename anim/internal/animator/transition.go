package animator

import (
	"plinth/scene"
)

// enter follows rules 1 to 3.
func (a *Animator) enter(name, reason string, timed bool) {
	state := a.findState(name)
	empty := state < 0 || len(a.states[state].Sequences) == 0
	final := state >= 0 && a.states[state].Final
	if empty && !final {
		reason += "; it has no sequences, so nothing changes"
	}
	a.decisions.report(Decision{Event: Trigger, State: name, Reason: reason, Routine: timed && empty})
	a.Scripts.notifyStateChange(name)
	if final {
		a.enterFinal(state)
	} else if !empty {
		a.current = state
		a.chooseSequence(state)
	}
}

// chooseSequence tries each of a state's sequences, until one starts (rules 4 to 8).
func (a *Animator) chooseSequence(state int) {
	if state == a.movement.state && a.Sequencer.Blender.space != nil {
		a.Sequencer.offer(a.Sequencer.Blender.spaceTrack(a.Now()))
		return
	}
	for index, sequence := range a.states[state].Sequences {
		if state == a.movement.state && sequence.MinSpeed != a.movement.gaitAt(a.Body.Thing.Momentum.Len()) {
			continue
		}
		t := Track{Sequence: sequence, state: state, SequenceIndex: index, ClipIndex: a.model.FindClip(sequence.Clip)}
		if draw := a.draw(); draw > t.Chance {
			a.Sequencer.reportTrack(Skip, &t, "its chance is %g%%, and the draw was %.1f%%", float32(t.Chance*100), draw*100)
			continue
		}
		if _, numbered := scene.IndexRef(t.Clip); t.ClipIndex == scene.None && !numbered {
			a.Sequencer.reportTrack(Skip, &t, "the model has no clip of that name, which ends the trigger")
			return
		}
		if a.Sequencer.offer(t) {
			return
		}
	}
}
