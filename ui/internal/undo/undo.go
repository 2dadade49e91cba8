// Package undo is an undo history whose steps can be of any kind.
package undo

import (
	"iter"
	"slices"
)

// A Step holds a value as it was on the other side of a change.
type Step interface {
	// Swap restores that value and keeps the current one, so that it both undoes and redoes.
	Swap()
}

type namedStep struct {
	name string // completes "Undo ..."
	step Step
}

// A History is the undo and redo stacks. Its zero value is empty.
type History struct {
	undo, redo []namedStep
	gesture    int // of the latest step, while more changes can join it
}

// Record pushes a step, and returns it. Changes in a row with the same gesture, other than 0, are one step, such as
// those of one drag: for all but the first, it returns the step that is there already.
func Record[S Step](h *History, name string, gesture int, step S) S {
	h.redo = nil
	if gesture != 0 && gesture == h.gesture {
		if latest, sameKind := h.undo[len(h.undo)-1].step.(S); sameKind {
			return latest
		}
	}
	h.undo = append(h.undo, namedStep{name, step})
	h.gesture = gesture
	return step
}

// Steps visits those of one kind, on both stacks.
func Steps[S Step](h *History) iter.Seq[S] {
	return func(yield func(S) bool) {
		for _, named := range slices.Concat(h.undo, h.redo) {
			if step, sameKind := named.step.(S); sameKind && !yield(step) {
				return
			}
		}
	}
}

// Remove drops some steps of one kind, once what they changed is gone.
func Remove[S Step](h *History, obsolete func(S) bool) {
	matches := func(named namedStep) bool {
		step, sameKind := named.step.(S)
		return sameKind && obsolete(step)
	}
	*h = History{undo: slices.DeleteFunc(h.undo, matches), redo: slices.DeleteFunc(h.redo, matches)}
}

// EndGesture makes the next change a step of its own.
func (h *History) EndGesture() { h.gesture = 0 }

// Names returns those of the steps that Undo and Redo would apply. Each is empty if there is none.
func (h *History) Names() (undo, redo string) {
	if len(h.undo) > 0 {
		undo = h.undo[len(h.undo)-1].name
	}
	if len(h.redo) > 0 {
		redo = h.redo[len(h.redo)-1].name
	}
	return undo, redo
}

// Undo reverts the latest step, if there is one, and returns its name.
func (h *History) Undo() (name string, done bool) { return h.move(&h.undo, &h.redo) }

// Redo applies the step that was undone last, if there is one, and returns its name.
func (h *History) Redo() (name string, done bool) { return h.move(&h.redo, &h.undo) }

func (h *History) move(from, to *[]namedStep) (name string, done bool) {
	if len(*from) == 0 {
		return "", false
	}
	top := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, top)
	h.EndGesture()
	top.step.Swap()
	return top.name, true
}
