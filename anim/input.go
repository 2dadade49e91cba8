package anim

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/animator"
)

// An Input is something done to an animator from outside. It names what it changes, so that it still means the same
// after the model has been edited.
type Input interface {
	apply(a *animator.Animator)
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
	// SetPace sets the speed of the game's object, and keeps its direction.
	SetPace struct{ Speed float64 }
	// SetVelocity sets the velocity of the game's object, in its own directions.
	SetVelocity struct{ Right, Forward float64 }
	// SetTurn sets how many degrees a second it turns to its left, which changes only its [Travel].
	SetTurn struct{ Degrees float64 }
	// ResetObject leaves a final state, clears the layers, restores the health, and enters [Run.FirstState].
	ResetObject struct{}
	// Shift translates the whole model to an offset in the viewer's space, which shakes whatever flexes.
	Shift struct {
		Offset mgl32.Vec3
		// Seconds is how long the move takes.
		Seconds float64
	}
)

func (in EnterState) apply(a *animator.Animator)  { a.Trigger(in.State) }
func (in Damage) apply(a *animator.Animator)      { a.Scripts.Damage(in.Points) }
func (in SetThing) apply(a *animator.Animator)    { a.Body.Thing = animator.Thing(in.Thing) }
func (in SwitchPass) apply(a *animator.Animator)  { a.Scripts.EnablePass(in.Pass, in.On) }
func (in SetMaterial) apply(a *animator.Animator) { a.Scripts.SetMaterial(in.Pass, in.Variant) }
func (in SetValue) apply(a *animator.Animator)    { a.Scripts.SetValue(in.Path, in.Value) }
func (in SetPace) apply(a *animator.Animator)     { a.Body.Thing.SetSpeed(in.Speed) }
func (in SetVelocity) apply(a *animator.Animator) {
	a.Body.Thing.SetVelocity(mgl64.Vec2{in.Right, in.Forward})
}
func (in SetTurn) apply(a *animator.Animator)  { a.Body.Turn = in.Degrees }
func (ResetObject) apply(a *animator.Animator) { a.Reset() }
func (in Shift) apply(a *animator.Animator)    { a.Body.Offset.MoveTo(in.Offset, a.Now(), in.Seconds) }

func (EnterState) replaces(Input) bool  { return false }
func (Damage) replaces(Input) bool      { return false }
func (SwitchPass) replaces(Input) bool  { return false }
func (SetMaterial) replaces(Input) bool { return false }

func (ResetObject) replaces(Input) bool { return false }

func (SetVelocity) replaces(earlier Input) bool {
	_, same := earlier.(SetVelocity)
	return same
}

func (SetTurn) replaces(earlier Input) bool {
	_, same := earlier.(SetTurn)
	return same
}

func (SetThing) replaces(earlier Input) bool {
	_, same := earlier.(SetThing)
	return same
}

func (in SetValue) replaces(earlier Input) bool {
	other, same := earlier.(SetValue)
	return same && other.Path == in.Path
}

func (SetPace) replaces(earlier Input) bool {
	_, same := earlier.(SetPace)
	return same
}

func (Shift) replaces(earlier Input) bool {
	_, same := earlier.(Shift)
	return same
}
