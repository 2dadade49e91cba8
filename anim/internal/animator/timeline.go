package animator

import (
	"cmp"
	"fmt"
	"slices"

	"plinth/scene"
)

// A playhead is a position in one timeline.
type playhead struct {
	timeline *scene.Timeline // may be nil
	time     float64
	next     int // the first script that has not run
}

func (p *playhead) exhausted() bool { return p.timeline == nil || p.next >= len(p.timeline.Scripts) }

// rewind follows rule 18: it arms only the scripts from that time on.
func (p *playhead) rewind(time float64) {
	p.time = time
	p.next = 0
	for !p.exhausted() && p.timeline.Scripts[p.next].At < time-Epsilon {
		p.next++
	}
}

// advancePlayhead follows rule 17. The scripts may change any list, so the playhead is not touched once they run.
func (a *Animator) advancePlayhead(p *playhead, seconds float64) {
	first := p.next
	p.time += seconds
	for !p.exhausted() && p.timeline.Scripts[p.next].At <= p.time+Epsilon {
		p.next++
	}
	if p.next == first {
		return
	}
	timeline := p.timeline
	owner := "of the sequence"
	if p == &a.stateTimeline {
		owner = "of the state"
	}
	for _, due := range timeline.Scripts[first:p.next] {
		a.runScript(timeline, owner, due)
	}
}

func (a *Animator) runScript(timeline *scene.Timeline, owner string, due scene.TimedScript) {
	a.reportScript("the timeline %s runs its script at %g s", cmp.Or(timeline.Name, owner), due.At)
	a.scripts.run(due.Program)
}

// advanceTimelines follows rule 15.
func (a *Animator) advanceTimelines() {
	for _, p := range slices.Clone(a.timelines) {
		if slices.Contains(a.timelines, p) {
			a.advancePlayhead(p, TicSeconds)
		}
	}
	a.timelines = slices.DeleteFunc(a.timelines, (*playhead).exhausted)
}

// controlTimeline stops a shared timeline, and then perhaps starts it afresh.
func (a *Animator) controlTimeline(name string, start bool) error {
	timeline := a.model.FindTimeline(name)
	if timeline == nil {
		return fmt.Errorf("there is no timeline %q", name)
	}
	a.timelines = slices.DeleteFunc(a.timelines, func(p *playhead) bool { return p.timeline == timeline })
	if start {
		a.timelines = append(a.timelines, &playhead{timeline: timeline})
	}
	return nil
}
