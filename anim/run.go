package anim

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"plinth/anim/internal/animator"
	"plinth/scene"
)

// TicsPerSecond is the rate at which the game, and so the state animator, steps.
const TicsPerSecond = animator.TicsPerSecond

// A Run is the state animator, a state machine, and the log of its inputs. The seed, the log, the states and the time
// fix all that it does, so editing a sequence replays the log, and going back replays it from a checkpoint.
type Run struct {
	// KeepDecisions limits the decisions and the spans that are kept to at least that many of the latest; 0 keeps all.
	KeepDecisions int

	model         *scene.Model
	states        []scene.State
	seed          uint64
	untimed       bool
	unposedHeight float32
	log           []loggedInput // by tic
	applied       int           // how many of the log the animator has had
	animator      *animator.Animator
	history       *history
	checkpoints   checkpoints
	time          float64
	version       int // grows with each change to what the run will do
	replays       int // counts the changes that are not only to the log

	leader                       *Run // that a follower copies, and its counts then
	leaderVersion, leaderReplays int
}

// NewRun returns a run of the model's states at time 0, with nothing triggered.
func NewRun(model *scene.Model, seed uint64) *Run {
	r := &Run{model: model, states: model.States, seed: seed}
	if model.Game != nil && model.Game.Autoscale {
		r.unposedHeight = unposedHeight(model)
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
	r.replays++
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
	if follower == nil || follower.leader != r || follower.leaderReplays != r.replays {
		copied := *r
		follower = &copied
		follower.log = slices.Clone(r.log)
		follower.leader = r
		follower.leaderVersion = r.version
		follower.leaderReplays = r.replays
		follower.rewind()
	} else if follower.leaderVersion != r.version {
		follower.takeLog(r.log)
		follower.version = r.version
		follower.leaderVersion = r.version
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
	r.seed = other.seed
	r.untimed = other.untimed
	r.log = slices.Clone(other.log)
	r.time = other.time
	r.replay()
}

// TicTime returns the time of the latest tic. A trigger at that time acts at once.
func (r *Run) TicTime() float64 { return r.animator.Now() }

// Reset forgets all triggers and goes to time 0. Edits stay.
func (r *Run) Reset() {
	r.log = nil
	r.time = 0
	r.replay()
}

// Seek goes to a time, in either direction.
func (r *Run) Seek(seconds float64) {
	r.time = max(0, seconds)
	tic := int(math.Floor(r.time*TicsPerSecond + animator.Epsilon))
	if tic < r.animator.Tic() || r.checkpoints.before(tic).Tic() > r.animator.Tic()+r.checkpoints.spacing {
		r.restore(tic)
	}
	for {
		r.applyInputs()
		r.history.updateSpans(r.animator)
		r.history.trim(r.KeepDecisions)
		if r.animator.Tic() >= tic {
			return
		}
		r.animator.Advance()
		if r.checkpoints.due(r.animator.Tic()) {
			r.saveCheckpoint()
		}
	}
}

// applyInputs gives the animator what the log has for its latest tic.
func (r *Run) applyInputs() {
	for r.applied < len(r.log) && r.log[r.applied].tic <= r.animator.Tic() {
		r.log[r.applied].apply(r.animator)
		r.applied++
	}
	r.animator.UpdateMovement()
}

// rewind begins again, with a new animator.
func (r *Run) rewind() {
	r.history = &history{}
	r.animator = animator.New(r.model, r.states, r.seed, r.Timing(), r.history.addDecision)
	r.applied = 0
	r.checkpoints = checkpoints{spacing: checkpointTics}
	r.saveCheckpoint()
}

// Time returns the seconds since the run began.
func (r *Run) Time() float64 { return r.time }

// CurrentState returns the index of the state that was entered last, or scene.None.
func (r *Run) CurrentState() int { return r.animator.CurrentState() }

// Decisions returns what the animator has done so far, oldest first. The list lasts until the run changes.
func (r *Run) Decisions() []Decision { return r.history.decisions.visible() }

// FinalState returns the index of the final state that the object is in, or scene.None.
func (r *Run) FinalState() int { return r.animator.FinalState() }

// FirstState returns the state that an object begins in: the one that the game spawns it in, or else a blend space, or
// else the first that is not final. It is empty if there are no states.
func (r *Run) FirstState() string { return r.animator.FirstState() }

// GameState returns the name of the state that the game is in, which may have no sequences.
func (r *Run) GameState() string { return r.animator.GameState() }

// Thing returns the stand-in for the game's object.
func (r *Run) Thing() Thing { return Thing(r.animator.Body.Thing) }

// Value returns an animated value by its path, such as "skin.uColor.x", before any wrapping.
func (r *Run) Value(path string) float64 { return r.animator.Scripts.Value(path, r.time) }

// Problems returns the errors that scripts have had so far.
func (r *Run) Problems() []scene.Diagnostic { return r.animator.Scripts.Problems() }

// Settled reports whether the picture will stay as it is until the next input is logged.
func (r *Run) Settled() bool {
	return r.applied == len(r.log) && r.animator.Settled(r.time) &&
		!slices.ContainsFunc(r.model.Passes, func(p scene.Pass) bool { return p.Custom != nil }) && // which may read the time
		!slices.ContainsFunc(r.model.Materials, func(m scene.Material) bool { return m.Script.Animated() })
}

// RootClip returns the clip that plays on the whole model, or scene.None.
func (r *Run) RootClip() int {
	active := r.animator.Sequencer.Active()
	if i := animator.FindLayer(active, animator.Layer{}); i >= 0 {
		return active[i].ClipIndex
	}
	return scene.None
}

// Lanes returns what plays and what waits on each layer, the whole model's first, and the additive ones last.
func (r *Run) Lanes() []Lane {
	active := r.animator.Sequencer.Active()
	pending := r.animator.Sequencer.Pending()
	lanes := make([]Lane, 0, len(active))
	for i := range active {
		track := &active[i]
		lane := Lane{Node: track.Node, Playing: playbackOf(r.animator, track)}
		lane.Playing.Time = r.animator.Sequencer.TrackTime(track, r.time)
		if track.Blended {
			lane.Weights = clipWeights(r.animator.Sequencer.Blender.Weights(track, r.time))
		}
		if w := animator.FindLayer(pending, track.Layer()); w >= 0 {
			lane.Waiting = new(playbackOf(r.animator, &pending[w]))
		}
		lanes = append(lanes, lane)
	}
	order := func(lane Lane) string {
		if lane.Playing.Additive {
			return "+" + lane.Playing.State
		}
		return ""
	}
	slices.SortFunc(lanes, func(x, y Lane) int {
		return cmp.Or(strings.Compare(order(x), order(y)), strings.Compare(x.Node, y.Node))
	})
	return lanes
}
