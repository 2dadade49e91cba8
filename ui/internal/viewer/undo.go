package viewer

import (
	"iter"
	"slices"
)

// A history holds what can be undone and redone, each with the latest step last.
type history struct {
	undo, redo []step
	gesture    int // of the latest step, while more can join it
}

type step struct {
	name string // completes "Undo ..."
	reversal
}

// A reversal holds how something was on the other side of a step.
type reversal interface {
	// swap puts that in place, and keeps how it is now.
	swap(v *Viewer)
}

// record adds a step. If it goes on with the gesture of the latest one, it returns that one's reversal instead.
func record[R reversal](h *history, name string, gesture int, fresh R) R {
	if h.redo = nil; gesture != 0 && gesture == h.gesture {
		if latest, alike := h.undo[len(h.undo)-1].reversal.(R); alike {
			return latest
		}
	}
	h.undo, h.gesture = append(h.undo, step{name, fresh}), gesture
	return fresh
}

// reversals visits those of one kind.
func reversals[R reversal](h *history) iter.Seq[R] {
	return func(yield func(R) bool) {
		for _, s := range slices.Concat(h.undo, h.redo) {
			if r, wanted := s.reversal.(R); wanted && !yield(r) {
				return
			}
		}
	}
}

// forget drops the steps of one kind, once what they changed is gone.
func forget[R reversal](h *history) {
	ofKind := func(s step) bool {
		_, is := s.reversal.(R)
		return is
	}
	*h = history{undo: slices.DeleteFunc(h.undo, ofKind), redo: slices.DeleteFunc(h.redo, ofKind)}
}

// Steps returns the names of the steps that Undo and Redo would go over. Each is empty if there is none.
func (h *history) Steps() (undo, redo string) {
	if len(h.undo) > 0 {
		undo = h.undo[len(h.undo)-1].name
	}
	if len(h.redo) > 0 {
		redo = h.redo[len(h.redo)-1].name
	}
	return undo, redo
}

// Undo takes back the latest step or, with Redo, makes it again. A step is an edit, a trigger that was moved or deleted,
// a reset, or posing by hand.
type Undo struct{ Redo bool }

func (c Undo) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		h := &s.Draft.history
		from, to, did := &h.undo, &h.redo, "Undid "
		if c.Redo {
			from, to, did = to, from, "Redid "
		}
		if last := len(*from) - 1; last >= 0 {
			taken := (*from)[last]
			*from, *to, h.gesture = (*from)[:last], append(*to, taken), 0
			taken.swap(v)
			v.notice = did + taken.name + "." // what it changed may be out of sight
		}
		return nil
	})
}
