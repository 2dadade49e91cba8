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

// CheckScenarios reports the saved runs that cannot be replayed.
func CheckScenarios(model *scene.Model, setup *scene.Setup) (found []scene.Diagnostic) {
	if len(setup.Scenarios) == 0 {
		return nil
	}
	run := &Run{model: model, states: setup.States}
	for _, scenario := range setup.Scenarios {
		if _, err := run.logOf(scenario); err != nil {
			found = append(found, scene.Diagnostic{
				Severity: scene.Warning, Code: "scenario-invalid", Where: model.Name, Message: err.Error(), Remedy: "Correct the input, or save the run again.",
			})
		}
	}
	return found
}

// NamedLikeDeath reports whether a state's or a clip's name says that the object dies in it.
func NamedLikeDeath(name string) bool { return animator.NamedLikeDeath(name) }
