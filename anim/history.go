package anim

import (
	"math"
	"slices"
)

// A Span is a stretch of time in which one sequence played, or waited, on one layer.
type Span struct {
	Playback
	Node    string
	Waiting bool
	// Start and End are in the run's time. One that has not ended has an infinite End.
	Start, End float64
	ClipIndex  int
	Blend      float64
	Speed      float64

	serial int
}

func (a *animator) describe(e *entry) Playback {
	return Playback{
		State: a.stateName(e.state), Sequence: e.index, Clip: a.clipName(e), Priority: e.Priority, Looping: e.Looping,
		Duration: e.duration, Reason: e.reason,
	}
}

// chronicle closes the spans of what has stopped playing or waiting, and opens those of what has begun to.
func (a *animator) chronicle() {
	tells := func(span *Span, e *entry, waiting bool) bool {
		return span.Waiting == waiting && span.serial == e.serial && span.Node == e.Node && span.State == a.stateName(e.state) && span.Sequence == e.index
	}
	lists := [2][]entry{a.active, a.pending}
	for i := len(a.open) - 1; i >= 0; i-- {
		span, goesOn := &a.open[i], false
		for which, entries := range lists {
			goesOn = goesOn || slices.ContainsFunc(entries, func(e entry) bool { return tells(span, &e, which == 1) })
		}
		if !goesOn {
			if span.End = a.now(); span.End > span.Start {
				a.spans = append(a.spans, *span)
			}
			a.open = slices.Delete(a.open, i, i+1)
		}
	}
	for which, entries := range lists {
		for i := range entries {
			if e, waiting := &entries[i], which == 1; !slices.ContainsFunc(a.open, func(span Span) bool { return tells(&span, e, waiting) }) {
				a.open = append(a.open, Span{
					Playback: a.describe(e), Node: e.Node, Waiting: waiting, Start: a.now(), End: math.Inf(1),
					ClipIndex: e.clip, Blend: e.Blend, Speed: e.Speed, serial: e.serial,
				})
			}
		}
	}
}

// Spans returns what has played and waited so far: first what has ended, in that order.
func (r *Run) Spans() []Span { return slices.Concat(r.animator.spans, r.animator.open) }
