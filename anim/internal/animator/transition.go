package animator

import (
	"fmt"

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
	a.report(Decision{Event: Trigger, State: name, Reason: reason, Routine: timed && empty})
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
	if state == a.movement && a.Blender.space != nil {
		a.offer(a.Blender.spaceTrack(a.Now()))
		return
	}
	for index, sequence := range a.states[state].Sequences {
		if state == a.movement && sequence.MinSpeed != a.currentGait() {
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
		if a.offer(t) {
			return
		}
	}
}

// offer starts a sequence that has been taken, makes it wait or passes it over (rules 6 to 8).
func (a *Animator) offer(t Track) (started bool) {
	if reason := a.barredByRoot(&t); reason != "" {
		a.reportTrack(Skip, &t, "%s", reason)
		return false
	}
	reason := "nothing was playing"
	if i := FindLayer(a.active, t.Layer()); i >= 0 && a.active[i].yields {
		reason = a.whyItYields(&a.active[i], &t)
	} else if i >= 0 {
		playing := &a.active[i]
		if playing.mixes() && t.Blended {
			a.reportTrack(Skip, &t, "the blend space is playing already")
			return false
		}
		if sameClip(playing, &t) && !t.AlwaysTrigger {
			a.reportTrack(Skip, &t, "it is the current clip already, and alwaysTrigger is off")
			return false
		}
		var interrupts bool
		interrupts, reason = a.canInterrupt(&t, playing)
		if !interrupts {
			t.Reason = reason
			a.pending = append(deleteLayer(a.pending, t.Layer()), t)
			a.reportTrack(Queue, &t, "%s", reason)
			return false
		}
	}
	a.pending = deleteLayer(a.pending, t.Layer())
	return a.start(t, reason)
}

func sameClip(x, y *Track) bool { return x.ClipIndex == y.ClipIndex && !x.Blended && !y.Blended }

// start follows rule 9. As in the engine, a sequence that cannot start has already cleared its layer.
func (a *Animator) start(t Track, reason string) bool {
	t.rootNode = scene.None
	if t.Node != "" {
		t.rootNode = a.model.FindNode(t.Node)
	}
	if t.ClipIndex == scene.None || t.Node != "" && t.rootNode == scene.None {
		a.active = deleteLayer(a.active, t.Layer())
		a.fading = deleteLayer(a.fading, t.Layer())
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
		t.loopStart = a.model.Clips[t.ClipIndex].LoopStart
	}
	if t.Blended {
		t.loopStart = 0
		a.Blender.refreshMix(&t, a.Now())
	}
	if !a.hasPoseToFadeFrom(&t) {
		t.Blend = 0
	}
	a.fadeOutTrack(t.Layer())
	a.lastID++
	t.ID = a.lastID
	t.playhead = playhead{timeline: t.Timeline}
	t.startTime = a.Now()
	t.Reason = reason
	if t.Blended {
		a.reportMix(Start, &t, reason+"; ")
	} else {
		a.reportTrack(Start, &t, "%s", reason)
	}
	if t.Layer() == (Layer{}) {
		a.stopLowerLayers(&t)
	}
	a.active = append(a.active, t)
	a.dropHiddenFades(a.Now())
	return true
}

// stopLowerLayers lets a death take over the whole body from an attack on the upper half. An additive layer plays on over
// anything but the states that it names.
func (a *Animator) stopLowerLayers(base *Track) {
	for i := len(a.active) - 1; i >= 0; i-- {
		t := &a.active[i]
		stops, reason := a.ruleOnInterruption(t, base)
		if reason == "" && !t.Additive && t.Priority < base.Priority {
			stops = true
			reason = fmt.Sprintf("%s takes the whole model, with priority %d above its %d", a.ClipName(base), base.Priority, t.Priority)
		}
		if stops {
			a.reportTrack(Finish, t, "%s", reason)
			a.pending = deleteLayer(a.pending, t.Layer())
			a.fadeOutLayer(*t, a.Now(), base.Blend)
		}
	}
}
