package anim

import (
	"plinth/anim/internal/animator"
	"plinth/scene"
)

// CheckStates reports the sequences and scripts that the animator's rules keep from ever running.
func CheckStates(model *scene.Model, states []scene.State) []scene.Diagnostic {
	return animator.CheckStates(model, states)
}

// CheckScripts runs every timeline and callback, and reports those that fail.
func CheckScripts(model *scene.Model) []scene.Diagnostic { return animator.CheckScripts(model) }
