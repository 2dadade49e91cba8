package anim

import (
	"iter"
	"math"
	"slices"
)

type loggedInput struct {
	tic int
	Input
}

// Log adds an input, on the first tic at or after that time.
func (r *Run) Log(input Input, seconds float64) {
	tic := max(0, int(math.Ceil(seconds*TicsPerSecond-slack)))
	place := r.placeFor(tic)
	if place > 0 && r.log[place-1].tic == tic && input.replaces(r.log[place-1].Input) { // a slider is being dragged
		r.log[place-1].Input, r.applied = input, min(r.applied, place-1)
	} else {
		r.log = slices.Insert(r.log, place, loggedInput{tic, input})
	}
	// The speed is followed after all of a tic's inputs, so where it matters the tic is run again.
	if r.version++; tic < r.animator.tic || tic == r.animator.tic && r.moves() {
		r.rewind()
	}
	r.Seek(r.time)
}

func (r *Run) placeFor(tic int) int {
	place := len(r.log)
	for place > 0 && r.log[place-1].tic > tic {
		place--
	}
	return place
}

// Inputs visits the log in order: each input's time, and the input.
func (r *Run) Inputs() iter.Seq2[float64, Input] {
	return func(yield func(float64, Input) bool) {
		for _, logged := range r.log {
			if !yield(float64(logged.tic)*ticSeconds, logged.Input) {
				return
			}
		}
	}
}

// MoveInput moves one of the log's inputs to the tic nearest a time, and returns its new place in the log.
func (r *Run) MoveInput(index int, seconds float64) int {
	if index < 0 || index >= len(r.log) || r.log[index].tic == nearestTic(seconds) {
		return index
	}
	input := r.log[index].Input
	r.log = slices.Delete(r.log, index, index+1)
	return r.InsertInput(len(r.log), input, seconds)
}

func nearestTic(seconds float64) int { return max(0, int(math.Round(seconds*TicsPerSecond))) }

// InsertInput adds an input on the tic nearest a time, as near to a place in the log as that allows. It returns the place.
func (r *Run) InsertInput(index int, input Input, seconds float64) int {
	tic := nearestTic(seconds)
	place := min(max(index, r.placeFor(tic-1)), r.placeFor(tic))
	r.log = slices.Insert(r.log, place, loggedInput{tic, input})
	r.replay()
	return place
}

// RemoveInput takes one input out of the log.
func (r *Run) RemoveInput(index int) {
	if index >= 0 && index < len(r.log) {
		r.log = slices.Delete(r.log, index, index+1)
		r.replay()
	}
}
