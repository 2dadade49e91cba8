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
	fading    []entry // oldest first; one with no clip fades its node back to the layers above
	decisions []Decision
	spans     []Span   // that have ended
	open      []Span   // that have not
	started   int      // how many entries have
	timelines []*clock // those that scripts began
	ofState   clock
	gait      float64 // the minSpeed of the movement sequences that fit the object's speed
	object    *object
	glide     glide

	timing    *scene.Timing // nil leaves each state until the next trigger
	gameState string
	ticsLeft  int // in it; 0 or less for ever
}

func newAnimator(model *scene.Model, states []scene.State, seed uint64, timing *scene.Timing) *animator {
	a := &animator{model: model, states: states, current: scene.None, timing: timing, gait: noGait}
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

func (a *animator) stateNamed(name string) int {
	return slices.IndexFunc(a.states, func(s scene.State) bool { return s.Name == name })
}

// enter follows rules 1 to 3.
func (a *animator) enter(name, reason string, timed bool) {
	state := a.stateNamed(name)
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
		if a.states[state].Name == scene.MovementState && sequence.MinSpeed != a.currentGait() {
			continue
		}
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
		if i := onNode(a.active, e.Node); i >= 0 && a.active[i].yields {
			reason = a.clipName(&a.active[i]) + " has finished"
		} else if i >= 0 {
			playing := &a.active[i]
			if playing.clip == e.clip && !e.AlwaysTrigger {
				a.note(Skip, &e, "it is the current clip already, and alwaysTrigger is off")
				continue
			}
			var blocked bool
			if reason, blocked = a.contest(&e, playing); blocked {
				e.reason = reason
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
	if e.node = scene.None; e.Node != "" {
		e.node = a.model.FindNode(e.Node)
	}
	if e.clip == scene.None || e.Node != "" && e.node == scene.None {
		a.active, a.fading = without(a.active, e.Node), without(a.fading, e.Node)
		if e.clip == scene.None {
			a.note(Skip, &e, "the model has only %d clips", len(a.model.Clips))
		} else {
			a.note(Skip, &e, "the model has no node %q", e.Node)
		}
		return false
	}
	if e.duration = e.Duration; e.duration < 0 {
		e.duration = a.model.Clips[e.clip].Duration
	}
	if len(a.active) == 0 {
		e.Blend = 0 // the rest pose is nothing to fade from
	}
	a.retire(e.Node)
	a.started++
	e.serial, e.clock, e.began, e.reason = a.started, clock{timeline: e.Timeline}, a.now(), reason
	a.note(Start, &e, "%s", reason)
	if e.Node == "" {
		a.clearLayersBelow(&e)
	}
	a.active = append(a.active, e)
	a.dropCovered()
	return true
}

// clearLayersBelow lets a death take over the whole body from an attack on the upper half.
func (a *animator) clearLayersBelow(root *entry) {
	for i := len(a.active) - 1; i >= 0; i-- {
		if e := &a.active[i]; e.Priority < root.Priority {
			a.note(Finish, e, "%s takes the whole model, with priority %d above its %d", a.clipName(root), root.Priority, e.Priority)
			a.pending = without(a.pending, e.Node)
			a.release(*e, root.Blend)
		}
	}
}

// advance steps one tic (rules 10 to 16).
func (a *animator) advance() {
	a.tic++
	a.object.spin(a.now())
	a.advanceFades()
	a.advanceClock(&a.ofState, ticSeconds)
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
		a.advanceClock(&e.clock, ticSeconds*e.Speed)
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
	e.time += ticSeconds * e.Speed
	if e.runtime += ticSeconds * e.Speed; !e.Looping || !e.reached(e.time) {
		return false
	}
	if e.time = max(0, e.time-e.duration); e.Speed > 1 {
		e.time = wrap(e.time, e.duration) // it may have gone round more than once
	}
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
	next := ""
	if e.state != scene.None && !e.held && waiting < 0 {
		next = a.states[e.state].Next
	}
	switch {
	case e.held:
	case removed || waiting >= 0 || next != "":
		a.note(Finish, e, "it reached its end, at %.3g s", e.duration)
	default:
		a.note(Finish, e, "it reached its end, at %.3g s, and holds its last pose", e.duration)
	}
	e.held, e.yields = true, e.yields || next != ""
	from := a.stateName(e.state)
	if removed {
		a.release(*e, e.Blend)
	}
	if next != "" {
		a.enterGameState(next, name+" has finished, and "+from+" leads to it", false)
	}
	if waiting < 0 {
		return false
	}
	successor := a.pending[waiting]
	a.pending = without(a.pending, node)
	successor.Duration = -1 // rule 9: a sequence that had to wait loses its duration key
	return a.start(successor, "it was waiting, and "+name+" has finished") && removed
}
