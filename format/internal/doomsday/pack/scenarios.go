package pack

import (
	"slices"
	"strconv"

	"plinth/format/internal/doomsday/info"
	"plinth/scene"
)

// scenariosBlock holds them, apart from the states, whose names they may then share.
const scenariosBlock = "scenarios"

func readScenarios(scenarios block) (all []scene.Scenario) {
	for _, b := range scenarios.ofKind("scenario") {
		seed, err := strconv.ParseUint(b.text("seed", "1"), 10, 64) // a float64 would lose its last digits
		if err != nil {
			b.report.Add(badValue, b.whereIs("seed"), "seed must be a whole number from 0 up, so it is ignored")
			seed = 1
		}
		all = append(all, scene.Scenario{Name: b.name, Seed: seed, Until: b.within("until", 0, 0, scene.MaxClipSeconds), Inputs: b.texts("inputs")})
	}
	return all
}

func scenarioKeys(s scene.Scenario) []info.Key {
	return []info.Key{
		key("seed", strconv.FormatUint(s.Seed, 10)), key("until", info.Number(s.Until)), key("inputs", info.List(s.Inputs, info.Quoted)),
	}
}

func (e *Editor) writeScenarios(wanted []scene.Scenario) {
	path := e.asset.ID + "." + scenariosBlock
	for _, old := range e.now.Scenarios {
		if !slices.ContainsFunc(wanted, func(s scene.Scenario) bool { return s.Name == old.Name }) {
			e.remove(path + "." + old.Name)
		}
	}
	for _, scenario := range wanted {
		if e.now.FindScenario(scenario.Name) == scene.None {
			e.do(e.document().Insert(path, info.Block{Kind: "scenario", Name: scenario.Name, Keys: scenarioKeys(scenario)}))
		}
		e.setKeys(path+"."+scenario.Name, func() []info.Key {
			now, _ := find(e.now.Scenarios, func(s scene.Scenario) bool { return s.Name == scenario.Name })
			return changed(scenarioKeys(scenario), scenarioKeys(now))
		})
	}
}
