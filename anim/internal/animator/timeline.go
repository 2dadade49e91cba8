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
func (h *ScriptHost) advancePlayhead(p *playhead, seconds float64) {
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
	if p == &h.stateTimeline {
		owner = "of the state"
	}
	for _, due := range timeline.Scripts[first:p.next] {
		h.runScript(timeline, owner, due)
	}
}

func (h *ScriptHost) runScript(timeline *scene.Timeline, owner string, due scene.TimedScript) {
	h.report("the timeline %s runs its script at %g s", cmp.Or(timeline.Name, owner), due.At)
	h.run(due.Program)
}

// advanceTimelines follows rule 15.
func (h *ScriptHost) advanceTimelines() {
	for _, p := range slices.Clone(h.timelines) {
		if slices.Contains(h.timelines, p) {
			h.advancePlayhead(p, TicSeconds)
		}
	}
	h.timelines = slices.DeleteFunc(h.timelines, (*playhead).exhausted)
}

// controlTimeline stops a shared timeline, and then perhaps starts it afresh.
func (h *ScriptHost) controlTimeline(name string, start bool) error {
	timeline := h.animator.model.FindTimeline(name)
	if timeline == nil {
		return fmt.Errorf("there is no timeline %q", name)
	}
	h.timelines = slices.DeleteFunc(h.timelines, func(p *playhead) bool { return p.timeline == timeline })
	if start {
		h.timelines = append(h.timelines, &playhead{timeline: timeline})
	}
	return nil
}
