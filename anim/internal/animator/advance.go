package animator

import (
	"slices"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// Advance steps one tic (rules 10 to 16).
func (a *Animator) Advance() {
	a.Body.travel = a.travelAfter(TicSeconds)
	a.tic++
	a.Scripts.advanceSpinners(a.Now())
	a.Sequencer.advanceFades(a.Now())
	a.Scripts.advancePlayhead(&a.Scripts.stateTimeline, TicSeconds)
	// Starting a sequence reorders the list, so the tracks are visited by ID, in the order that they had.
	var idBuffer, stateBuffer [4]int
	ids, retrigger := idBuffer[:0], stateBuffer[:0]
	for i := range a.Sequencer.active {
		ids = append(ids, a.Sequencer.active[i].ID)
	}
	for n := 0; n < len(ids); n++ {
		t := a.Sequencer.findTrack(ids[n])
		if t == nil {
			continue
		}
		if t.mixes() {
			a.advanceSpace(t)
			continue
		}
		if looped := a.Sequencer.advanceTrack(t); looped {
			state := a.current
			if a.layered {
				state = t.state
			}
			if state != scene.None && !slices.Contains(retrigger, state) {
				retrigger = append(retrigger, state)
			}
		}
		a.Scripts.advancePlayhead(&t.playhead, TicSeconds*t.Speed)
		t = a.Sequencer.findTrack(ids[n]) // a script may have replaced it
		if t == nil || t.Looping || !t.reachesEnd(t.time) {
			continue
		}
		if successorAdvances := a.finish(t, ""); successorAdvances {
			ids = append(ids, a.Sequencer.lastID)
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

// finish follows rule 14, and reports whether a sequence started that gets this tic's time too. The cause is empty for one
// that has reached its end.
func (a *Animator) finish(t *Track, cause string) (successorAdvances bool) {
	t.time = t.Length
	// Fading out and entering a state both move the tracks, so what is needed afterwards is read first.
	layer := t.Layer()
	clipName := a.ClipName(t)
	stateName := a.StateName(t)
	removed := a.final == scene.None && a.Sequencer.leavesLayer(t)
	waiting := FindLayer(a.Sequencer.pending, layer)
	next := ""
	if t.state != scene.None && !t.held && waiting < 0 {
		next = a.states[t.state].Next
	}
	switch {
	case t.held:
	case cause != "":
		a.Sequencer.reportTrack(Finish, t, "%s", cause)
	case removed || waiting >= 0 || next != "":
		a.Sequencer.reportTrack(Finish, t, "it reached its end, at %.3g s", t.Length)
	default:
		a.Sequencer.reportTrack(Finish, t, "it reached its end, at %.3g s, and holds its last pose", t.Length)
	}
	t.held = true
	t.yields = t.yields || next != ""
	if removed {
		a.Sequencer.fadeOutLayer(*t, a.Now(), t.Blend)
	}
	if next != "" {
		a.leadOn(next)
		a.enterGameState(next, clipName+" has finished, and "+stateName+" leads to it", false)
	}
	if waiting < 0 {
		return false
	}
	successor := a.Sequencer.pending[waiting]
	a.Sequencer.pending = deleteLayer(a.Sequencer.pending, layer)
	successor.Duration = -1 // rule 9: a sequence that had to wait loses its duration key
	started := a.Sequencer.start(successor, "it was waiting, and "+clipName+" has finished")
	return started && removed
}

// advanceSpace steps the shared phase, and runs the timeline of the heaviest clip over what that has passed.
func (a *Animator) advanceSpace(t *Track) {
	point := heaviest(a.Sequencer.Blender.space.Weights(t.velocity))
	sequence, length := a.Sequencer.Blender.sequenceAt(point), a.Sequencer.Blender.lengthAt(point)
	from := vecmath.Wrap(t.phase+sequence.Phase, 1) * length
	passed := (t.phaseAfter(TicSeconds) - t.phase) * length
	if t.advancePhase() {
		a.Sequencer.reportTrack(Loop, t, "its cycle ended, after %.3g s", t.Length)
	}
	if sequence.Timeline == nil {
		return
	}
	for _, due := range sequence.Timeline.Scripts {
		if due.At <= length && vecmath.Wrap(due.At-from+Epsilon, length) < passed {
			a.Scripts.runScript(sequence.Timeline, "of the sequence", due)
		}
	}
}
