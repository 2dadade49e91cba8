package scene

import "slices"

// A Scenario is a saved run of the state animator.
type Scenario struct {
	Name  string
	Seed  uint64
	Until float64 // its length in seconds
	// Inputs are the log, each as a time and an input: "1.2 trigger ATTACK". Package anim reads and writes them. The list
	// is never changed in place.
	Inputs []string
}

// Equal reports whether two scenarios say the same.
func (s Scenario) Equal(other Scenario) bool {
	return s.Name == other.Name && s.Seed == other.Seed && s.Until == other.Until && slices.Equal(s.Inputs, other.Inputs)
}

// FindScenario returns the index of the scenario with that name, or None.
func (s *Setup) FindScenario(name string) int {
	return slices.IndexFunc(s.Scenarios, func(scenario Scenario) bool { return scenario.Name == name })
}

// sameScenarios compares lists whose order means nothing.
func sameScenarios(a, b []Scenario) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(s Scenario) bool { return !slices.ContainsFunc(b, s.Equal) })
}

// rebaseScenarios takes each one whole, since half of one run and half of another would be neither.
func rebaseScenarios(mine, old, later []Scenario) []Scenario {
	name := func(s Scenario) string { return s.Name }
	return list[Scenario, string]{
		identity: name, name: name, equal: Scenario.Equal,
		merge: func(mine, old, later Scenario) Scenario {
			if mine.Equal(old) {
				return later
			}
			return mine
		},
	}.rebase(mine, old, later)
}
