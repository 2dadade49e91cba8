package anim

import (
	"math"
	"slices"

	"plinth/anim/internal/animator"
)

// A Span is an interval in which one sequence played, or waited, on one layer.
type Span struct {
	Playback
	Node    string
	Waiting bool
	// Start and End are in the run's time. One that has not ended has an infinite End.
	Start, End float64
	ClipIndex  int
	Blend      float64
	Speed      float64

	trackID int
}

// Spans returns what has played and waited so far: first what has ended, in that order.
func (r *Run) Spans() []Span { return slices.Concat(r.history.closed, r.history.open) }

// A history records what an animator has done. It is apart from the animator, whose size therefore does not grow with time.
type history struct {
	decisions    []Decision
	closed, open []Span
}

func (h *history) addDecision(d animator.Decision) {
	h.decisions = append(h.decisions, Decision{
		Time: d.Time, Event: Event(d.Event), State: d.State, Clip: d.Clip, Node: d.Node, Priority: d.Priority, Reason: d.Reason, Routine: d.Routine,
	})
}

func playbackOf(a *animator.Animator, t *animator.Track) Playback {
	return Playback{
		State: a.StateName(t), Sequence: t.SequenceIndex, Clip: a.ClipName(t), Priority: t.Priority, Looping: t.Looping,
		Duration: t.Length, Reason: t.Reason,
	}
}

func (s *Span) records(a *animator.Animator, t *animator.Track) bool {
	return s.trackID == t.ID && s.Node == t.Node && s.State == a.StateName(t) && s.Sequence == t.SequenceIndex
}

// updateSpans closes the spans of what has stopped playing or waiting, and opens those of what has begun to.
func (h *history) updateSpans(a *animator.Animator) {
	for i := len(h.open) - 1; i >= 0; i-- {
		span := &h.open[i]
		tracks := a.Active()
		if span.Waiting {
			tracks = a.Pending()
		}
		if slices.ContainsFunc(tracks, func(t animator.Track) bool { return span.records(a, &t) }) {
			continue
		}
		span.End = a.Now()
		if span.End > span.Start {
			h.closed = append(h.closed, *span)
		}
		h.open = slices.Delete(h.open, i, i+1)
	}
	h.openSpans(a, a.Active(), false)
	h.openSpans(a, a.Pending(), true)
}

func (h *history) openSpans(a *animator.Animator, tracks []animator.Track, waiting bool) {
	for i := range tracks {
		t := &tracks[i]
		if !slices.ContainsFunc(h.open, func(span Span) bool { return span.Waiting == waiting && span.records(a, t) }) {
			h.open = append(h.open, Span{
				Playback: playbackOf(a, t), Node: t.Node, Waiting: waiting, Start: a.Now(), End: math.Inf(1),
				ClipIndex: t.ClipIndex, Blend: t.Blend, Speed: t.Speed, trackID: t.ID,
			})
		}
	}
}

// trim keeps at least that many of the latest decisions and spans; 0 keeps all.
func (h *history) trim(keep int) {
	h.decisions = keepLatest(h.decisions, keep)
	h.closed = keepLatest(h.closed, keep)
}

func keepLatest[T any](items []T, keep int) []T {
	if keep > 0 && len(items) > 2*keep {
		return slices.Delete(items, 0, len(items)-keep)
	}
	return items
}
