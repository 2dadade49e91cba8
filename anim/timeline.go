package anim

import (
	"cmp"
	"fmt"
	"slices"

	"plinth/anim/script"
	"plinth/scene"
)

// A clock runs through one timeline.
type clock struct {
	timeline *scene.Timeline // may be nil
	time     float64
	next     int // the first script that has not run
}

func (a *animator) scriptsOf(c *clock) []scene.TimedScript {
	if c.timeline == nil {
		return nil
	}
	return c.timeline.Scripts
}

func (a *animator) exhausted(c *clock) bool { return c.next >= len(a.scriptsOf(c)) }

// rewindClock follows rule 18: it arms only the scripts from that time on.
func (a *animator) rewindClock(c *clock, time float64) {
	c.time, c.next = time, 0
	for !a.exhausted(c) && a.scriptsOf(c)[c.next].At < time-slack {
		c.next++
	}
}

// advanceClock follows rule 17. The scripts may change any list, so the clock is not touched once they run.
func (a *animator) advanceClock(c *clock, seconds float64) {
	first := c.next
	for c.time += seconds; !a.exhausted(c) && a.scriptsOf(c)[c.next].At <= c.time+slack; {
		c.next++
	}
	if c.next == first {
		return
	}
	timeline, owner := c.timeline, "of the sequence"
	if c == &a.ofState {
		owner = "of the state"
	}
	for _, due := range timeline.Scripts[first:c.next] {
		a.noteScript("the timeline %s runs its script at %g s", cmp.Or(timeline.Name, owner), due.At)
		a.object.run(due.Program)
	}
}

// advanceTimelines follows rule 15.
func (a *animator) advanceTimelines() {
	for _, c := range slices.Clone(a.timelines) {
		if slices.Contains(a.timelines, c) {
			a.advanceClock(c, ticSeconds)
		}
	}
	a.timelines = slices.DeleteFunc(a.timelines, a.exhausted)
}

// controlTimeline stops a shared timeline, and then perhaps starts it afresh.
func (a *animator) controlTimeline(name string, start bool) error {
	timeline := a.model.FindTimeline(name)
	if timeline == nil {
		return fmt.Errorf("there is no timeline %q", name)
	}
	if a.timelines = slices.DeleteFunc(a.timelines, func(c *clock) bool { return c.timeline == timeline }); start {
		a.timelines = append(a.timelines, &clock{timeline: timeline})
	}
	return nil
}

// startByScript starts a sequence with no checks and no timeline. What waits goes on waiting.
func (a *animator) startByScript(arguments []script.Value) error {
	sequence := scene.NewSequence(script.AsText(arguments[0]))
	if _, numbered := arguments[0].(script.Number); numbered {
		sequence.Clip = "@" + sequence.Clip
	}
	priority, _ := script.AsNumber(arguments[1])
	sequence.Priority, sequence.Looping, sequence.Node = int(priority), script.Truth(arguments[2]), script.AsText(arguments[3])
	e := entry{Sequence: sequence, state: scene.None, clip: a.model.FindClip(sequence.Clip)}
	if e.clip == scene.None {
		return fmt.Errorf("the model has no clip %q", sequence.Clip)
	}
	a.layered = a.layered || sequence.Node != ""
	a.start(e, "a script started it")
	return nil
}

// noteScript leaves out what is past a generous count, since a script can print in a loop on every tic.
func (a *animator) noteScript(format string, args ...any) {
	const mostInATic = 64
	if older := len(a.decisions) - mostInATic; older < 0 || a.decisions[older].Time < a.now() {
		a.decisions = append(a.decisions, Decision{Time: a.now(), Event: Script, State: a.gameState, Reason: fmt.Sprintf(format, args...)})
	}
}
