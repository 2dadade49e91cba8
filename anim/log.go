package anim

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"plinth/anim/internal/animator"
	"plinth/scene"
)

type loggedInput struct {
	tic int
	Input
}

// Trigger logs that a state is entered, on the first tic at or after that time. With the game's timing, that may be any
// of the game's states.
func (r *Run) Trigger(state string, seconds float64) error {
	if !r.knows(state) {
		return fmt.Errorf("there is no state %q", state)
	}
	r.Log(EnterState{state}, seconds)
	return nil
}

func (r *Run) knows(state string) bool {
	known := slices.ContainsFunc(r.states, func(s scene.State) bool { return s.Name == state })
	if timing := r.Timing(); !known && timing != nil {
		_, known = timing.States[state]
	}
	return known
}

// Log adds an input, on the first tic at or after that time.
func (r *Run) Log(input Input, seconds float64) {
	tic := max(0, int(math.Ceil(seconds*TicsPerSecond-animator.Epsilon)))
	at := r.endOfTic(tic)
	if at > 0 && r.log[at-1].tic == tic && input.replaces(r.log[at-1].Input) { // a slider is being dragged
		r.log[at-1].Input = input
	} else {
		r.log = slices.Insert(r.log, at, loggedInput{tic, input})
	}
	r.logChanged(tic) // the movement state is updated after all of a tic's inputs, so even the latest tic is run again
	r.Seek(r.time)
}

// endOfTic returns the index after the last input at or before a tic.
func (r *Run) endOfTic(tic int) int {
	at := len(r.log)
	for at > 0 && r.log[at-1].tic > tic {
		at--
	}
	return at
}

// Inputs visits the log in order: each input's time, and the input.
func (r *Run) Inputs() iter.Seq2[float64, Input] {
	return func(yield func(float64, Input) bool) {
		for _, logged := range r.log {
			if !yield(float64(logged.tic)*animator.TicSeconds, logged.Input) {
				return
			}
		}
	}
}

// MoveInput moves one of the log's inputs to the tic nearest a time, and returns its new index in the log.
func (r *Run) MoveInput(index int, seconds float64) int {
	if index < 0 || index >= len(r.log) || r.log[index].tic == nearestTic(seconds) {
		return index
	}
	moved := r.log[index]
	r.log = slices.Delete(r.log, index, index+1)
	r.logChanged(moved.tic)
	return r.InsertInput(len(r.log), moved.Input, seconds)
}

func nearestTic(seconds float64) int { return max(0, int(math.Round(seconds*TicsPerSecond))) }

// InsertInput adds an input on the tic nearest a time, as near to an index of the log as that allows. It returns its index.
func (r *Run) InsertInput(index int, input Input, seconds float64) int {
	tic := nearestTic(seconds)
	at := min(max(index, r.endOfTic(tic-1)), r.endOfTic(tic))
	r.log = slices.Insert(r.log, at, loggedInput{tic, input})
	r.logChanged(tic)
	r.Seek(r.time)
	return at
}

// RemoveInput takes one input out of the log.
func (r *Run) RemoveInput(index int) {
	if index >= 0 && index < len(r.log) {
		tic := r.log[index].tic
		r.log = slices.Delete(r.log, index, index+1)
		r.logChanged(tic)
		r.Seek(r.time)
	}
}

// Truncate forgets the inputs that come after the latest tic.
func (r *Run) Truncate() {
	r.takeLog(r.log[:r.endOfTic(r.animator.Tic())])
}

// takeLog copies a log, and keeps what the run has done up to the first difference. A Seek must follow.
func (r *Run) takeLog(log []loggedInput) {
	same := 0
	for same < min(len(log), len(r.log)) && log[same] == r.log[same] {
		same++
	}
	tic := math.MaxInt
	for _, differing := range [2][]loggedInput{log[same:], r.log[same:]} {
		if len(differing) > 0 {
			tic = min(tic, differing[0].tic)
		}
	}
	r.log = append(r.log[:same], log[same:]...)
	r.logChanged(tic)
}
