package document

import (
	"fmt"
	"slices"

	"plinth/scene"
)

// SaveScenario keeps a run with the setup, in the place of any that has its name.
type SaveScenario struct{ Scenario scene.Scenario }

// Apply implements Command.
func (c SaveScenario) Apply(d *Document, model *scene.Model) error {
	if !scene.IsBlockName(c.Scenario.Name) {
		return fmt.Errorf("a run cannot be called %q; it needs a name with no dot and no quotation mark", c.Scenario.Name)
	}
	c.Scenario.Until = min(c.Scenario.Until, scene.MaxClipSeconds)
	return Edit{Name: "saving a run", Change: func(setup *scene.Setup) {
		if i := setup.FindScenario(c.Scenario.Name); i != scene.None {
			setup.Scenarios[i] = c.Scenario
		} else {
			setup.Scenarios = append(setup.Scenarios, c.Scenario)
		}
	}}.Apply(d, model)
}

// DeleteScenario forgets a saved run.
type DeleteScenario struct{ Name string }

// Apply implements Command.
func (c DeleteScenario) Apply(d *Document, model *scene.Model) error {
	return Edit{Name: "deleting a run", Change: func(setup *scene.Setup) {
		setup.Scenarios = slices.DeleteFunc(setup.Scenarios, func(s scene.Scenario) bool { return s.Name == c.Name })
	}}.Apply(d, model)
}
