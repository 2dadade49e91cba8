package anim

import "plinth/anim/internal/animator"

// An Event is a kind of decision.
type Event string

// The events.
const (
	Trigger Event = animator.Trigger // a state was entered
	Start   Event = animator.Start   // a sequence began
	Queue   Event = animator.Queue   // a sequence has to wait
	Skip    Event = animator.Skip    // a sequence was passed over
	Loop    Event = animator.Loop    // a sequence went back to its beginning
	Finish  Event = animator.Finish  // a sequence ended
	Script  Event = animator.Script  // a script ran, printed or failed
	Blend   Event = animator.Blend   // a blend space got other weights
)

// A Decision is one thing that the state animator did, and why.
type Decision struct {
	Time     float64
	Event    Event
	State    string
	Clip     string // empty for a trigger
	Node     string // the layer; empty for the whole model
	Priority int
	Reason   string
	// Routine marks a state that the game's timing passed through, and that has no sequences.
	Routine bool
	// Weights, where a blend space starts or its velocity changes, are those that it goes to. The unused ones come last.
	Weights [3]ClipWeight
}

// A Lane is an animation layer: what plays on it, and what waits for it.
type Lane struct {
	Node    string
	Playing Playback
	Waiting *Playback // nil if nothing waits
	// Weights are those of a blend space now.
	Weights [3]ClipWeight
}

// A Playback describes a sequence that plays or waits.
type Playback struct {
	State    string
	Sequence int // its index in the state
	Clip     string
	Priority int
	Looping  bool
	// Additive sequences have a layer for each state.
	Additive bool
	// Blended marks the whole blend space. Its clip is the heaviest one, and its duration the shared cycle.
	Blended bool

	Time, Duration float64 // of one that plays
	Reason         string  // why it waits, or why it started
}
