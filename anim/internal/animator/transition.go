package animator

import (
	"fmt"

	"plinth/scene"
)

// enter follows rules 1 to 3.
func (a *Animator) enter(name, reason string, timed bool) {
	state := a.findState(name)
	empty := state < 0 || len(a.states[state].Sequences) == 0
	if empty {
		reason += "; it has no sequences, so nothing changes"
	}
	a.report(Decision{Event: Trigger, State: name, Reason: reason, Routine: timed && empty})
	a.scripts.notifyStateChange(name)
	if !empty {
		a.current = state
		a.chooseSequence(state)
	}
}

// chooseSequence tries each of a state's sequences, until one starts (rules 4 to 8).
func (a *Animator) chooseSequence(state int) {
	for index, sequence := range a.states[state].Sequences {
		if a.states[state].Name == scene.MovementState && sequence.MinSpeed != a.currentGait() {
			continue
		}
		t := Track{Sequence: sequence, state: state, SequenceIndex: index, ClipIndex: a.model.FindClip(sequence.Clip)}
		if draw := a.draw(); draw > t.Chance {
			a.reportTrack(Skip, &t, "its chance is %g%%, and the draw was %.1f%%", float32(t.Chance*100), draw*100)
			continue
		}
		if _, numbered := scene.IndexRef(t.Clip); t.ClipIndex == scene.None && !numbered {
			a.reportTrack(Skip, &t, "the model has no clip of that name, which ends the trigger")
			return
		}
		reason := "nothing was playing"
		if i := FindLayer(a.active, t.Node); i >= 0 && a.active[i].yields {
			reason = a.ClipName(&a.active[i]) + " has finished"
		} else if i >= 0 {
			playing := &a.active[i]
			if playing.ClipIndex == t.ClipIndex && !t.AlwaysTrigger {
				a.reportTrack(Skip, &t, "it is the current clip already, and alwaysTrigger is off")
				continue
			}
			var interrupts bool
			interrupts, reason = a.canInterrupt(&t, playing)
			if !interrupts {
				t.Reason = reason
				a.pending = append(deleteLayer(a.pending, t.Node), t)
				a.reportTrack(Queue, &t, "%s", reason)
				continue
			}
		}
		a.pending = deleteLayer(a.pending, t.Node)
		if a.start(t, reason) {
			return
		}
	}
}

// canInterrupt follows rule 7.
func (a *Animator) canInterrupt(incoming, playing *Track) (interrupts bool, reason string) {
	other := a.ClipName(playing)
	switch {
	case incoming.Priority < playing.Priority:
		return false, fmt.Sprintf("priority %d is below %s's %d", incoming.Priority, other, playing.Priority)
	case incoming.Priority > playing.Priority:
		return true, fmt.Sprintf("priority %d is above %s's %d", incoming.Priority, other, playing.Priority)
	case playing.MustFinish && !playing.reachesEnd(playing.time) && !playing.reachesEnd(playing.elapsed):
		return false, fmt.Sprintf("%s has the same priority, %d, and must finish", other, playing.Priority)
	case incoming.ClipIndex == playing.ClipIndex:
		return true, "alwaysTrigger restarts it"
	default:
		return true, fmt.Sprintf("priority %d equals %s's, so the newer one wins", incoming.Priority, other)
	}
}

// start follows rule 9. As in the engine, a sequence that cannot start has already cleared its layer.
func (a *Animator) start(t Track, reason string) bool {
	t.rootNode = scene.None
	if t.Node != "" {
		t.rootNode = a.model.FindNode(t.Node)
	}
	if t.ClipIndex == scene.None || t.Node != "" && t.rootNode == scene.None {
		a.active = deleteLayer(a.active, t.Node)
		a.fading = deleteLayer(a.fading, t.Node)
		if t.ClipIndex == scene.None {
			a.reportTrack(Skip, &t, "the model has only %d clips", len(a.model.Clips))
		} else {
			a.reportTrack(Skip, &t, "the model has no node %q", t.Node)
		}
		return false
	}
	t.Length = t.Duration
	if t.Length < 0 {
		t.Length = a.model.Clips[t.ClipIndex].Duration
	}
	if len(a.active) == 0 {
		t.Blend = 0 // the rest pose is nothing to fade from
	}
	a.fadeOutTrack(t.Node)
	a.lastID++
	t.ID = a.lastID
	t.playhead = playhead{timeline: t.Timeline}
	t.startTime = a.Now()
	t.Reason = reason
	a.reportTrack(Start, &t, "%s", reason)
	if t.Node == "" {
		a.stopLowerLayers(&t)
	}
	a.active = append(a.active, t)
	a.dropHiddenFades()
	return true
}

// stopLowerLayers lets a death take over the whole body from an attack on the upper half.
func (a *Animator) stopLowerLayers(base *Track) {
	for i := len(a.active) - 1; i >= 0; i-- {
		if t := &a.active[i]; t.Priority < base.Priority {
			a.reportTrack(Finish, t, "%s takes the whole model, with priority %d above its %d", a.ClipName(base), base.Priority, t.Priority)
			a.pending = deleteLayer(a.pending, t.Node)
			a.fadeOutLayer(*t, base.Blend)
		}
	}
}
