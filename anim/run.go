package anim

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"plinth/scene"
)

// A Run is the state animator and the log of its inputs. The seed, the log, the states and the time fix all that
// it does, so going back or editing a sequence replays the log.
type Run struct {
	// KeepDecisions limits the decisions and the spans that are kept to at least that many of the latest; 0 keeps all.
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
	version   int // grows with each change to what the run will do

	leader        *Run // that a follower copies, and its version then
	leaderVersion int
}

// NewRun returns a run of the model's states at time 0, with nothing triggered.
func NewRun(model *scene.Model, seed uint64) *Run {
	r := &Run{model: model, states: model.States, seed: seed}
	if model.Game != nil && model.Game.Autoscale {
		r.rawHeight = rawHeight(model)
	}
	r.rewind()
	return r
}

// States returns the states with any edits. They are only for reading.
func (r *Run) States() []scene.State { return r.states }

// SetStates replaces the states, and replays the log as if they had always been so. Triggers follow a state that was
// renamed. The run keeps the list, which must not change afterwards.
func (r *Run) SetStates(states []scene.State) {
	renamed := map[string]string{}
	for _, old := range r.states {
		if i := slices.IndexFunc(states, func(s scene.State) bool { return s.Serial == old.Serial }); i >= 0 && old.Serial != 0 {
			renamed[old.Name] = states[i].Name
		}
	}
	for i := range r.log {
		if enter, isTrigger := r.log[i].Input.(EnterState); isTrigger {
			r.log[i].Input = EnterState{cmp.Or(renamed[enter.State], enter.State)}
		}
	}
	r.states = states
	r.replay()
}

func (r *Run) replay() {
	r.version++
	r.rewind()
	r.Seek(r.time)
}

// Version grows with each change to what the run has done or will do.
func (r *Run) Version() int { return r.version }

// Seed returns the seed of the random draws.
func (r *Run) Seed() uint64 { return r.seed }

// Follow returns a run that does what this one does, but stands at another time. Passing the one that it returned last,
// or else nil, saves replaying the log.
func (r *Run) Follow(follower *Run, seconds float64) *Run {
	if follower == nil || follower.leader != r || follower.leaderVersion != r.version {
		copied := *r
		follower = &copied
		follower.log, follower.leader, follower.leaderVersion = slices.Clone(r.log), r, r.version
		follower.rewind()
	}
	follower.Seek(seconds)
	return follower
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
	r.replay()
}

// Adopt takes over the seed, the log and the time of a run of another version of the model.
func (r *Run) Adopt(other *Run) {
	r.seed, r.untimed, r.log, r.time = other.seed, other.untimed, slices.Clone(other.log), other.time
	r.replay()
}

// TicTime returns the time of the latest tic. A trigger at that time acts at once.
func (r *Run) TicTime() float64 { return float64(r.animator.tic) * ticSeconds }

// Reset forgets all triggers and goes to time 0. Edits stay.
func (r *Run) Reset() {
	r.log, r.time = nil, 0
	r.replay()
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
		a.followSpeed()
		a.chronicle()
		a.decisions, a.spans = latest(a.decisions, r.KeepDecisions), latest(a.spans, r.KeepDecisions)
		if a.tic == tic {
			return
		}
	}
}

func latest[T any](items []T, keep int) []T {
	if keep > 0 && len(items) > 2*keep {
		return slices.Delete(items, 0, len(items)-keep)
	}
	return items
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
		!a.fadingIn() && a.glide.over(r.time) && a.exhausted(&a.ofState) &&
		!slices.ContainsFunc(a.active, func(e entry) bool { return !e.held || !a.exhausted(&e.clock) }) && a.object.settled(r.time) &&
		!slices.ContainsFunc(r.model.Passes, func(p scene.Pass) bool { return p.Custom != nil }) // which may read the time
}

// RootClip returns the clip that plays on the whole model, or scene.None.
func (r *Run) RootClip() int {
	if i := onNode(r.animator.active, ""); i >= 0 {
		return r.animator.active[i].clip
	}
	return scene.None
}

// Lanes returns what plays and what waits on each layer, the whole model's first.
func (r *Run) Lanes() []Lane {
	a := r.animator
	lanes := make([]Lane, 0, len(a.active))
	for i := range a.active {
		e := &a.active[i]
		lane := Lane{Node: e.Node, Playing: a.describe(e)}
		lane.Playing.Time = e.timeAfter(r.sinceTic())
		if w := onNode(a.pending, e.Node); w >= 0 {
			lane.Waiting = new(a.describe(&a.pending[w]))
		}
		lanes = append(lanes, lane)
	}
	slices.SortFunc(lanes, func(x, y Lane) int { return strings.Compare(x.Node, y.Node) })
	return lanes
}
