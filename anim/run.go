package anim

import (
	"math"
	"slices"
	"strings"

	"plinth/scene"
)

// A Run is the state animator and the log of its inputs. The seed, the log, the states and the time fix all that
// it does, so going back or editing a sequence replays the log.
type Run struct {
	// KeepDecisions limits the decisions that are kept to at least that many of the latest; 0 keeps all.
	KeepDecisions int

	model     *scene.Model
	states    []scene.State
	seed      uint64
	untimed   bool
	rawHeight float32
	log       []loggedInput // by tic
	applied   int           // how many of the log the animator has had
	animator  *animator
	time      float64
}

type loggedInput struct {
	tic int
	Input
}

// NewRun returns a run at time 0, with nothing triggered and its own copy of the model's states.
func NewRun(model *scene.Model, seed uint64) *Run {
	r := &Run{model: model, states: slices.Clone(model.States), seed: seed}
	for i := range r.states {
		r.states[i].Sequences = slices.Clone(r.states[i].Sequences)
	}
	if model.Game != nil && model.Game.Autoscale {
		r.rawHeight = rawHeight(model)
	}
	r.rewind()
	return r
}

// States returns the states with any edits. Change them only through SetSequence.
func (r *Run) States() []scene.State { return r.states }

// SetSequence replaces one sequence, and replays the log as if it had always been so.
func (r *Run) SetSequence(state, index int, sequence scene.Sequence) {
	r.states[state].Sequences[index] = sequence
	r.rewind()
	r.Seek(r.time)
}

// Log adds an input, on the first tic at or after that time.
func (r *Run) Log(input Input, seconds float64) {
	tic := max(0, int(math.Ceil(seconds*TicsPerSecond-slack)))
	place := len(r.log)
	for place > 0 && r.log[place-1].tic > tic {
		place--
	}
	if place > 0 && r.log[place-1].tic == tic && input.replaces(r.log[place-1].Input) { // a slider is being dragged
		r.log[place-1].Input, r.applied = input, min(r.applied, place-1)
	} else {
		r.log = slices.Insert(r.log, place, loggedInput{tic, input})
	}
	if tic < r.animator.tic {
		r.rewind()
	}
	r.Seek(r.time)
}

// Timing returns the game's timing, if there is any and it is on.
func (r *Run) Timing() *scene.Timing {
	if r.untimed || r.model.Game == nil {
		return nil
	}
	return r.model.Game.Timing
}

// SetTimed says whether states run on into the next by the game's timing, and replays the log.
func (r *Run) SetTimed(on bool) {
	r.untimed = !on
	r.SetSeed(r.seed)
}

// SetSeed replays the log with other random draws.
func (r *Run) SetSeed(seed uint64) {
	r.seed = seed
	r.rewind()
	r.Seek(r.time)
}

// Adopt takes over the seed, the log and the time of a run of another version of the model.
func (r *Run) Adopt(other *Run) {
	r.seed, r.untimed, r.log = other.seed, other.untimed, slices.Clone(other.log)
	r.rewind()
	r.Seek(other.time)
}

// TicTime returns the time of the latest tic. A trigger at that time acts at once.
func (r *Run) TicTime() float64 { return float64(r.animator.tic) * ticSeconds }

// DropFuture forgets the triggers that lie ahead.
func (r *Run) DropFuture() { r.log = r.log[:r.applied] }

// Reset forgets all triggers and goes to time 0. Edits stay.
func (r *Run) Reset() {
	r.log, r.time = nil, 0
	r.rewind()
}

// Seek goes to a time, in either direction.
func (r *Run) Seek(seconds float64) {
	r.time = max(0, seconds)
	tic := int(math.Floor(r.time*TicsPerSecond + slack))
	if tic < r.animator.tic {
		r.rewind()
	}
	for a := r.animator; ; a.advance() {
		for ; r.applied < len(r.log) && r.log[r.applied].tic <= a.tic; r.applied++ {
			r.log[r.applied].apply(a)
		}
		if keep := r.KeepDecisions; keep > 0 && len(a.decisions) > 2*keep {
			a.decisions = slices.Delete(a.decisions, 0, len(a.decisions)-keep)
		}
		if a.tic == tic {
			return
		}
	}
}

func (r *Run) rewind() { r.animator, r.applied = newAnimator(r.model, r.states, r.seed, r.Timing()), 0 }

// Time returns the seconds since the run began.
func (r *Run) Time() float64 { return r.time }

func (r *Run) sinceTic() float64 { return max(0, r.time-r.TicTime()) }

// CurrentState returns the index of the state that was entered last, or scene.None.
func (r *Run) CurrentState() int { return r.animator.current }

// Decisions returns what the animator has done so far, oldest first.
func (r *Run) Decisions() []Decision { return r.animator.decisions }

// GameState returns the name of the state that the game is in, which may have no sequences.
func (r *Run) GameState() string { return r.animator.gameState }

// Thing returns the stand-in for the game's object.
func (r *Run) Thing() Thing { return r.animator.object.thing }

// Value returns an animated value by its path, such as "skin.uColor.x", before any wrapping.
func (r *Run) Value(path string) float64 {
	if value := r.animator.object.values[path]; value != nil {
		return value.at(r.time)
	}
	return 0
}

// Problems returns the errors that scripts have had so far.
func (r *Run) Problems() []scene.Diagnostic { return r.animator.object.problems }

// Settled reports whether the picture will stay as it is until the next input is logged.
func (r *Run) Settled() bool {
	a := r.animator
	return r.applied == len(r.log) && len(a.pending)+len(a.timelines) == 0 && len(a.active) <= 1 && a.ticsLeft <= 0 &&
		!slices.ContainsFunc(a.active, func(e entry) bool { return !e.held || !a.exhausted(&e.clock) }) && a.object.settled(r.time) &&
		!slices.ContainsFunc(r.model.Passes, func(p scene.Pass) bool { return p.Custom != nil }) // which may read the time
}

// Lanes returns what plays and what waits on each layer, the whole model's first.
func (r *Run) Lanes() []Lane {
	a := r.animator
	describe := func(e *entry) Playback {
		return Playback{
			State: a.stateName(e.state), Sequence: e.index, Clip: a.clipName(e), Priority: e.Priority, Looping: e.Looping,
			Duration: e.duration, Held: e.held,
		}
	}
	lanes := make([]Lane, 0, len(a.active))
	for i := range a.active {
		e := &a.active[i]
		lane := Lane{Node: e.Node, Playing: describe(e)}
		lane.Playing.Time = e.timeAfter(r.sinceTic())
		if w := onNode(a.pending, e.Node); w >= 0 {
			waiting := describe(&a.pending[w])
			waiting.Reason = a.pending[w].whyWaiting
			lane.Waiting = &waiting
		}
		lanes = append(lanes, lane)
	}
	slices.SortFunc(lanes, func(x, y Lane) int { return strings.Compare(x.Node, y.Node) })
	return lanes
}
