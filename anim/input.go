package anim

import (
	"fmt"
	"slices"

	"plinth/anim/script"
	"plinth/scene"
)

// An Input is something done to an animator from outside. It names what it changes, so that it still means the same
// after the model has been edited.
type Input interface {
	apply(a *animator)
	// replaces reports whether an earlier input of the same tic is pointless after this one.
	replaces(earlier Input) bool
}

type (
	// EnterState triggers a state.
	EnterState struct{ State string }
	// Damage takes points off the thing's health, and calls onDamage.
	Damage struct{ Points float64 }
	// SetThing replaces the stand-in for the game's object.
	SetThing struct{ Thing Thing }
	// SwitchPass turns a render pass on or off.
	SwitchPass struct {
		Pass string
		On   bool
	}
	// SetMaterial gives a render pass another variant.
	SetMaterial struct{ Pass, Variant string }
	// SetValue sets an animated value, such as "skin.uColor.x", at once.
	SetValue struct {
		Path  string
		Value float64
	}
)

func (in EnterState) apply(a *animator) { a.enterGameState(in.State, "the state was entered", false) }

func (in Damage) apply(a *animator) {
	a.object.thing.Health -= in.Points
	a.noteScript("damage of %g leaves a health of %g", in.Points, a.object.thing.Health)
	a.object.call("onDamage", script.Number(in.Points), nil)
}

func (in SetThing) apply(a *animator) { a.object.thing = in.Thing }

func (a *animator) passNamed(name string) *objectPass {
	if i := slices.IndexFunc(a.model.Passes, func(p scene.Pass) bool { return p.Name == name }); i >= 0 {
		return &a.object.passes[i]
	}
	return nil
}

func (in SwitchPass) apply(a *animator) {
	if pass := a.passNamed(in.Pass); pass != nil {
		pass.enabled.Value = script.Bool(in.On)
	}
}

func (in SetMaterial) apply(a *animator) {
	if pass := a.passNamed(in.Pass); pass != nil && a.model.FindVariant(in.Variant) != scene.None {
		pass.material.Value = script.Text(in.Variant)
	}
}

func (in SetValue) apply(a *animator) {
	if value := a.object.values[in.Path]; value != nil {
		value.set(a.now(), in.Value, 0, 0)
	}
}

func (EnterState) replaces(Input) bool  { return false }
func (Damage) replaces(Input) bool      { return false }
func (SwitchPass) replaces(Input) bool  { return false }
func (SetMaterial) replaces(Input) bool { return false }

func (SetThing) replaces(earlier Input) bool {
	_, same := earlier.(SetThing)
	return same
}

func (in SetValue) replaces(earlier Input) bool {
	other, same := earlier.(SetValue)
	return same && other.Path == in.Path
}

// Trigger logs that a state is entered, on the first tic at or after that time. With the game's timing, that may be any
// of the game's states.
func (r *Run) Trigger(state string, seconds float64) error {
	known := slices.ContainsFunc(r.states, func(s scene.State) bool { return s.Name == state })
	if timing := r.Timing(); !known && timing != nil {
		_, known = timing.States[state]
	}
	if !known {
		return fmt.Errorf("there is no state %q", state)
	}
	r.Log(EnterState{state}, seconds)
	return nil
}
