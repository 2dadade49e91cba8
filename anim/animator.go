package anim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"plinth/scene"
)

// TicsPerSecond is the rate at which the game, and so the state animator, steps.
const TicsPerSecond = 35

const (
	ticSeconds = 1.0 / TicsPerSecond
	// slack lets a sum of tics reach a duration that it equals on paper.
	slack = 1e-6
	// endMargin keeps a held sequence short of its end, where the clip's time would wrap to 0 (rule 19).
	endMargin = 0.00001
)

// An entry is a sequence that plays or waits.
type entry struct {
	scene.Sequence
	state, index int // which sequence of which state; scene.None if a script started it
	clip, node   int

	time, runtime, duration float64
	held                    bool
	whyWaiting              string
	clock                   clock
	// serial tells an entry from one that a script has put in its place.
	serial int
}

func (e *entry) reached(time float64) bool { return time >= e.duration-slack }

// timeAfter returns the entry's time, some seconds after the latest tic.
func (e *entry) timeAfter(seconds float64) float64 {
	if e.Looping {
		return wrap(e.time+seconds, e.duration)
	}
	return min(e.time+seconds, e.duration)
}

// clipTime follows rule 19: a duration longer than the clip repeats it.
func (e *entry) clipTime(sinceTic, clipLength float64) float64 {
	time := e.timeAfter(sinceTic)
	if !e.Looping {
		time = max(0, min(time, e.duration-endMargin))
	}
	return wrap(time, clipLength)
}

// An animator decides what plays. It only moves forward; a Run replays it to go back.
type animator struct {
	model  *scene.Model
	states []scene.State
	// layered is set when sequences play on more than one node. The engine shows only one such layer, so the
	// rules for combining them are Plinth's own.
	layered bool

	tic       int
	random    rand.PCG
	current   int // state
	active    []entry
	pending   []entry // one for each node at most, as in active
	decisions []Decision
	started   int      // how many entries have
	timelines []*clock // those that scripts began
	object    *object

	timing    *scene.Timing // nil leaves each state until the next trigger
	gameState string
	ticsLeft  int // in it; 0 or less for ever
}

func newAnimator(model *scene.Model, states []scene.State, seed uint64, timing *scene.Timing) *animator {
	a := &animator{model: model, states: states, current: scene.None, timing: timing}
	// The seed is spread over both words, so that neighbouring seeds share no early draws.
	a.random.Seed(seed*0x9e3779b97f4a7c15+1, seed^0xda942042e4dd58b5)
	nodes := map[string]bool{}
	for _, state := range states {
		for _, sequence := range state.Sequences {
			nodes[sequence.Node] = true
		}
	}
	a.layered = len(nodes) > 1
	a.object = newObject(a)
	a.object.call("onInit")
	return a
}

func (a *animator) now() float64 { return float64(a.tic) * ticSeconds }

// draw returns a random number from 0 up to 1.
func (a *animator) draw() float64 { return float64(a.random.Uint64()>>11) / (1 << 53) }

func (a *animator) stateName(state int) string {
	if state == scene.None {
		return ""
	}
	return a.states[state].Name
}

func (a *animator) note(event Event, e *entry, format string, args ...any) {
	a.decisions = append(a.decisions, Decision{
		Time: a.now(), Event: event, State: a.stateName(e.state),
		Clip: a.clipName(e), Node: e.Node, Priority: e.Priority, Reason: fmt.Sprintf(format, args...),
	})
}

func (a *animator) clipName(e *entry) string {
	if e.clip == scene.None {
		return e.Clip
	}
	return a.model.ClipName(e.clip)
}

func onNode(entries []entry, node string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return e.Node == node })
}

func without(entries []entry, node string) []entry {
	return slices.DeleteFunc(entries, func(e entry) bool { return e.Node == node })
}

// enter follows rules 1 to 3.
func (a *animator) enter(name, reason string, timed bool) {
	state := slices.IndexFunc(a.states, func(s scene.State) bool { return s.Name == name })
	idle := state < 0 || len(a.states[state].Sequences) == 0
	if idle {
		reason += "; it has no sequences, so nothing changes"
	}
	a.decisions = append(a.decisions, Decision{Time: a.now(), Event: Trigger, State: name, Reason: reason, Routine: timed && idle})
	if a.object.stateChanged(name); !idle {
		a.current = state
		a.choose(state)
	}
}

// choose gives each of a state's sequences its turn, until one starts (rules 4 to 8).
func (a *animator) choose(state int) {
	for index, sequence := range a.states[state].Sequences {
		e := entry{Sequence: sequence, state: state, index: index, clip: a.model.FindClip(sequence.Clip)}
		if draw := a.draw(); draw > e.Chance {
			a.note(Skip, &e, "its chance is %g%%, and the draw was %.1f%%", float32(e.Chance*100), draw*100)
			continue
		}
		if _, numbered := scene.IndexRef(e.Clip); e.clip == scene.None && !numbered {
			a.note(Skip, &e, "the model has no clip of that name, which ends the trigger")
			return
		}
		reason := "nothing was playing"
		if i := onNode(a.active, e.Node); i >= 0 {
			playing := &a.active[i]
			if playing.clip == e.clip && !e.AlwaysTrigger {
				a.note(Skip, &e, "it is the current clip already, and alwaysTrigger is off")
				continue
			}
			var blocked bool
			if reason, blocked = a.contest(&e, playing); blocked {
				e.whyWaiting = reason
				a.pending = append(without(a.pending, e.Node), e)
				a.note(Queue, &e, "%s", reason)
				continue
			}
		}
		a.pending = without(a.pending, e.Node)
		if a.start(e, reason) {
			return
		}
	}
}

// contest follows rule 7.
func (a *animator) contest(newcomer, playing *entry) (reason string, blocked bool) {
	other := a.clipName(playing)
	switch {
	case newcomer.Priority < playing.Priority:
		return fmt.Sprintf("priority %d is below %s's %d", newcomer.Priority, other, playing.Priority), true
	case newcomer.Priority > playing.Priority:
		return fmt.Sprintf("priority %d is above %s's %d", newcomer.Priority, other, playing.Priority), false
	case playing.MustFinish && !playing.reached(playing.time) && !playing.reached(playing.runtime):
		return fmt.Sprintf("%s has the same priority, %d, and must finish", other, playing.Priority), true
	case newcomer.clip == playing.clip:
		return "alwaysTrigger restarts it", false
	default:
		return fmt.Sprintf("priority %d equals %s's, so the newer one wins", newcomer.Priority, other), false
	}
}

// start follows rule 9. As in the engine, a sequence that cannot start has already cleared its layer.
func (a *animator) start(e entry, reason string) bool {
	a.active = without(a.active, e.Node)
	if e.clip == scene.None {
		a.note(Skip, &e, "the model has only %d clips", len(a.model.Clips))
		return false
	}
	e.node = scene.None
	if e.Node != "" {
		if e.node = a.model.FindNode(e.Node); e.node == scene.None {
			a.note(Skip, &e, "the model has no node %q", e.Node)
			return false
		}
	}
	if e.duration = e.Duration; e.duration < 0 {
		e.duration = a.model.Clips[e.clip].Duration
	}
	a.started++
	e.serial, e.clock = a.started, clock{timeline: e.Timeline}
	a.note(Start, &e, "%s", reason)
	if e.Node == "" {
		a.clearLayersBelow(&e)
	}
	a.active = append(a.active, e)
	return true
}

// clearLayersBelow lets a death take over the whole body from an attack on the upper half.
func (a *animator) clearLayersBelow(root *entry) {
	for i := len(a.active) - 1; i >= 0; i-- {
		if e := &a.active[i]; e.Priority < root.Priority {
			a.note(Finish, e, "%s takes the whole model, with priority %d above its %d", a.clipName(root), root.Priority, e.Priority)
			a.pending = without(a.pending, e.Node)
			a.active = slices.Delete(a.active, i, i+1)
		}
	}
}

// advance steps one tic (rules 10 to 16).
func (a *animator) advance() {
	a.tic++
	a.object.spin(a.now())
	// Starting a sequence reorders the list, so the entries are visited by serial number, as they stood.
	var serialRoom, loopRoom [4]int
	serials, retrigger := serialRoom[:0], loopRoom[:0]
	for i := range a.active {
		serials = append(serials, a.active[i].serial)
	}
	for n := 0; n < len(serials); n++ {
		e := a.entryOf(serials[n])
		if e == nil {
			continue
		}
		if a.step(e) {
			state := a.current
			if a.layered {
				state = e.state
			}
			if state != scene.None && !slices.Contains(retrigger, state) {
				retrigger = append(retrigger, state)
			}
		}
		a.advanceClock(&e.clock)
		if e = a.entryOf(serials[n]); e != nil && !e.Looping && e.reached(e.time) && a.finish(e) {
			serials = append(serials, a.started)
		}
	}
	a.advanceTimelines()
	for _, state := range retrigger {
		current := a.current
		a.enter(a.states[state].Name, "a loop ended, which triggers the state again", false)
		a.current = current
	}
	a.advanceGameState()
}

func (a *animator) entryOf(serial int) *entry {
	if i := slices.IndexFunc(a.active, func(e entry) bool { return e.serial == serial }); i >= 0 {
		return &a.active[i]
	}
	return nil
}

// step follows rules 11 and 12, and reports whether the entry looped.
func (a *animator) step(e *entry) bool {
	e.time += ticSeconds
	if e.runtime += ticSeconds; !e.Looping || !e.reached(e.time) {
		return false
	}
	e.time = max(0, e.time-e.duration)
	a.rewindClock(&e.clock, e.time)
	a.note(Loop, e, "it reached its end, at %.3g s", e.duration)
	return true
}

// finish follows rule 14, and reports whether a sequence started that gets this tic's time too.
func (a *animator) finish(e *entry) bool {
	e.time = e.duration
	node, name := e.Node, a.clipName(e)
	removed := len(a.active) > 1 && node != ""
	waiting := onNode(a.pending, node)
	switch {
	case e.held:
	case removed || waiting >= 0:
		a.note(Finish, e, "it reached its end, at %.3g s", e.duration)
	default:
		a.note(Finish, e, "it reached its end, at %.3g s, and holds its last pose", e.duration)
	}
	e.held = true
	if removed {
		a.active = without(a.active, node)
	}
	if waiting < 0 {
		return false
	}
	next := a.pending[waiting]
	a.pending = without(a.pending, node)
	next.Duration = -1 // rule 9: a sequence that had to wait loses its duration key
	return a.start(next, "it was waiting, and "+name+" has finished") && removed
}
