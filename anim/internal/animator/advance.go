package animator

import (
	"slices"

	"plinth/scene"
)

// Advance steps one tic (rules 10 to 16).
func (a *Animator) Advance() {
	a.travel = a.travelAfter(TicSeconds)
	a.tic++
	a.Scripts.advanceSpinners(a.Now())
	a.advanceFades(a.Now())
	a.Scripts.advancePlayhead(&a.stateTimeline, TicSeconds)
	// Starting a sequence reorders the list, so the tracks are visited by ID, in the order that they had.
	var idBuffer, stateBuffer [4]int
	ids, retrigger := idBuffer[:0], stateBuffer[:0]
	for i := range a.active {
		ids = append(ids, a.active[i].ID)
	}
	for n := 0; n < len(ids); n++ {
		t := a.findTrack(ids[n])
		if t == nil {
			continue
		}
		if t.mixes() {
			a.advanceSpace(t)
			continue
		}
		if looped := a.advanceTrack(t); looped {
			state := a.current
			if a.layered {
				state = t.state
			}
			if state != scene.None && !slices.Contains(retrigger, state) {
				retrigger = append(retrigger, state)
			}
		}
		a.Scripts.advancePlayhead(&t.playhead, TicSeconds*t.Speed)
		t = a.findTrack(ids[n]) // a script may have replaced it
		if t == nil || t.Looping || !t.reachesEnd(t.time) {
			continue
		}
		if successorAdvances := a.finish(t, ""); successorAdvances {
			ids = append(ids, a.lastID)
		}
	}
	a.Scripts.advanceTimelines()
	for _, state := range retrigger {
		if a.final == scene.None {
			current := a.current
			a.enter(a.states[state].Name, "a loop ended, which triggers the state again", false)
			a.current = current
		}
	}
	a.advanceGameState()
}

// advanceTrack follows rules 11 and 12.
func (a *Animator) advanceTrack(t *Track) (looped bool) {
	t.time += TicSeconds * t.Speed
	t.elapsed += TicSeconds * t.Speed
	if !t.Looping || !t.reachesEnd(t.time) {
		return false
	}
	t.time = t.loopStart + max(0, t.time-t.Length)
	if t.Speed > 1 {
		t.time = t.wrap(t.time) // it may have looped more than once
	}
	t.playhead.rewind(t.time)
	a.reportTrack(Loop, t, "it reached its end, at %.3g s", t.Length)
	return true
}

// leavesLayer reports whether a track that finishes gives its nodes back, rather than hold its last pose.
func (a *Animator) leavesLayer(t *Track) bool {
	if a.final != scene.None {
		return false
	}
	return t.Additive || t.Node != "" && slices.ContainsFunc(a.active, func(other Track) bool { return other.ID != t.ID && !other.Additive })
}

// finish follows rule 14, and reports whether a sequence started that gets this tic's time too. The cause is empty for one
// that has reached its end.
func (a *Animator) finish(t *Track, cause string) (successorAdvances bool) {
	t.time = t.Length
	// Fading out and entering a state both move the tracks, so what is needed afterwards is read first.
	layer := t.Layer()
	clipName := a.ClipName(t)
	stateName := a.StateName(t)
	removed := a.leavesLayer(t)
	waiting := FindLayer(a.pending, layer)
	next := ""
	if t.state != scene.None && !t.held && waiting < 0 {
		next = a.states[t.state].Next
	}
	switch {
	case t.held:
	case cause != "":
		a.reportTrack(Finish, t, "%s", cause)
	case removed || waiting >= 0 || next != "":
		a.reportTrack(Finish, t, "it reached its end, at %.3g s", t.Length)
	default:
		a.reportTrack(Finish, t, "it reached its end, at %.3g s, and holds its last pose", t.Length)
	}
	t.held = true
	t.yields = t.yields || next != ""
	if removed {
		a.fadeOutLayer(*t, a.Now(), t.Blend)
	}
	if next != "" {
		a.leadOn(next)
		a.enterGameState(next, clipName+" has finished, and "+stateName+" leads to it", false)
	}
	if waiting < 0 {
		return false
	}
	successor := a.pending[waiting]
	a.pending = deleteLayer(a.pending, layer)
	successor.Duration = -1 // rule 9: a sequence that had to wait loses its duration key
	started := a.start(successor, "it was waiting, and "+clipName+" has finished")
	return started && removed
}
