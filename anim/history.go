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
func (r *Run) Spans() []Span { return slices.Concat(r.history.closed.visible(), r.history.open) }

// A history records what an animator has done. It is apart from the animator, whose size therefore does not grow with time.
type history struct {
	decisions journal[Decision]
	closed    journal[Span]
	open      []Span
}

func (h *history) addDecision(d animator.Decision) {
	h.decisions.add(Decision{
		Time: d.Time, Event: Event(d.Event), State: d.State, Clip: d.Clip, Node: d.Node, Priority: d.Priority, Reason: d.Reason, Routine: d.Routine,
		Weights: clipWeights(d.Weights),
	})
}

func playbackOf(a *animator.Animator, t *animator.Track) Playback {
	return Playback{
		State: a.StateName(t), Sequence: t.SequenceIndex, Clip: a.ClipName(t), Priority: t.Priority, Looping: t.Looping,
		Duration: t.Length, Reason: t.Reason, Additive: t.Additive, Blended: t.Blended,
	}
}

func (s *Span) records(a *animator.Animator, t *animator.Track) bool {
	return s.trackID == t.ID && s.Node == t.Node && s.State == a.StateName(t) && s.Sequence == t.SequenceIndex
}

// updateSpans closes the spans of what has stopped playing or waiting, and opens those of what has begun to.
func (h *history) updateSpans(a *animator.Animator) {
	for i := len(h.open) - 1; i >= 0; i-- {
		span := &h.open[i]
		tracks := a.Sequencer.Active()
		if span.Waiting {
			tracks = a.Sequencer.Pending()
		}
		if slices.ContainsFunc(tracks, func(t animator.Track) bool { return span.records(a, &t) }) {
			continue
		}
		span.End = a.Now()
		if span.End > span.Start {
			h.closed.add(*span)
		}
		h.open = slices.Delete(h.open, i, i+1)
	}
	h.openSpans(a, a.Sequencer.Active(), false)
	h.openSpans(a, a.Sequencer.Pending(), true)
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
	h.decisions.trim(keep)
	h.closed.trim(keep)
}

// A historyMark is how far a history had got.
type historyMark struct {
	decisions, closed int
	open              []Span
}

func (h *history) mark() historyMark {
	return historyMark{h.decisions.end, h.closed.end, slices.Clone(h.open)}
}

// covers reports whether it still has all that happened between two marks.
func (h *history) covers(from, to historyMark) bool {
	return h.decisions.covers(from.decisions, to.decisions) && h.closed.covers(from.closed, to.closed)
}

// restartAt forgets everything, so that it covers only a mark itself.
func (h *history) restartAt(mark historyMark) {
	h.decisions.restartAt(mark.decisions)
	h.closed.restartAt(mark.closed)
}

// returnTo goes back, or on, to a mark that it covers.
func (h *history) returnTo(mark historyMark) {
	h.decisions.end = mark.decisions
	h.closed.end = mark.closed
	h.open = append(h.open[:0], mark.open...)
}
