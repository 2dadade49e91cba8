package animator

import (
	"slices"

	"plinth/scene"
)

// FinalState returns the index of the final state that has been entered, or scene.None.
func (a *Animator) FinalState() int { return a.final }

// refuse reports a trigger that comes after a final state.
func (a *Animator) refuse(name, reason string) {
	a.report(Decision{Event: Trigger, State: name, Reason: reason})
	refusal := Decision{Event: Skip, State: name, Reason: a.states[a.final].Name + " is final, so nothing else plays until a reset"}
	if state := a.findState(name); state >= 0 && len(a.states[state].Sequences) > 0 {
		first := &a.states[state].Sequences[0]
		refusal.Clip = a.ClipName(&Track{Sequence: *first, ClipIndex: a.model.FindClip(first.Clip)})
		refusal.Node = first.Node
		refusal.Priority = first.Priority
	}
	a.report(refusal)
}

// leadOn lets one final state lead to another, such as a fall to a corpse.
func (a *Animator) leadOn(next string) {
	if state := a.findState(next); state >= 0 && a.states[state].Final {
		a.final = scene.None
	}
}

// clearLayers forgets what waits, fades out all but the whole model's sequence, and lets any sequence replace that one.
func (a *Animator) clearLayers(fade float64, reason string) {
	a.pending = a.pending[:0]
	for i := len(a.active) - 1; i >= 0; i-- {
		if t := &a.active[i]; t.Layer() == (Layer{}) {
			t.yields = true
		} else {
			a.reportTrack(Finish, t, "%s", reason)
			a.fadeOutLayer(*t, a.Now(), fade)
		}
	}
}

// enterFinal gives a state the whole model. Where it has no sequence for that, what played there stops.
func (a *Animator) enterFinal(state int) {
	name := a.states[state].Name
	a.clearLayers(a.firstFade(state), name+" is final, and clears every layer")
	a.current = state
	a.chooseSequence(state)
	a.final = state
	if i := FindLayer(a.active, Layer{}); i >= 0 && a.active[i].yields && !a.active[i].held {
		a.reportTrack(Finish, &a.active[i], "%s is final, so it holds its pose", name)
		a.active[i].stop()
		a.active[i].held = true
	}
}

// stop makes a track end where it is.
func (t *Track) stop() {
	t.Looping = false
	t.Length = t.time
	t.playhead = playhead{}
}

// FirstState returns the state that an object begins in: the one that the game spawns it in, or else a blend space, or
// else the first that is not final. It is empty if there are no states.
func (a *Animator) FirstState() string {
	switch {
	case a.timing != nil && len(a.timing.Entries) > 0:
		return a.timing.Entries[0].State
	case a.Blender.space != nil:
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
	a.Thing.Health = defaultThing(a.model).Health
	first := a.FirstState()
	a.clearLayers(a.firstFade(a.findState(first)), "the object was reset")
	if first != "" {
		a.enterGameState(first, "the object was reset", false)
	}
}

// barredByRoot returns why the whole model's sequence keeps one on a node from starting, or nothing.
func (a *Animator) barredByRoot(t *Track) string {
	root := FindLayer(a.active, Layer{})
	if root < 0 || t.Node == "" || t.Additive || a.active[root].state == t.state {
		return ""
	}
	if interrupts, reason := a.ruleOnInterruption(&a.active[root], t); !interrupts {
		return reason
	}
	return ""
}

// releaseEnded returns the IDs of the tracks that a trigger ends. They stay for now, so that its sequences can fade in
// over them, and need no priority for that.
func (a *Animator) releaseEnded(trigger string) (ids []int) {
	if a.ending { // two states that end and lead to one another would do so for ever
		return nil
	}
	a.pending = slices.DeleteFunc(a.pending, func(t Track) bool { return a.endedBy(&t, trigger) })
	for i := range a.active {
		if t := &a.active[i]; !t.held && a.endedBy(t, trigger) {
			t.yields = true
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// finishEnded finishes those of the released tracks that nothing has replaced.
func (a *Animator) finishEnded(ids []int, trigger string) {
	for _, id := range ids {
		if t := a.findTrack(id); t != nil {
			a.ending = true
			t.stop()
			a.finish(t, trigger+" ends "+a.StateName(t))
			a.ending = false
		}
	}
}
