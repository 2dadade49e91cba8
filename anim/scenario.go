package anim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"plinth/anim/internal/animator"
	"plinth/scene"
)

// Scenario returns the seed and the log, to be kept under a name.
func (r *Run) Scenario(name string, until float64) scene.Scenario {
	milliseconds := func(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
	scenario := scene.Scenario{Name: name, Seed: r.seed, Until: milliseconds(until)}
	for seconds, input := range r.Inputs() {
		scenario.Inputs = append(scenario.Inputs, fmt.Sprint(milliseconds(seconds), " ", formatInput(input)))
	}
	return scenario
}

// Replay takes a scenario's seed and log in the place of its own, and goes to time 0. If an input cannot be read, or
// triggers a state that there is not, it changes nothing.
func (r *Run) Replay(scenario scene.Scenario) error {
	log, err := r.logOf(scenario)
	if err != nil {
		return err
	}
	r.seed = scenario.Seed
	r.log = log
	r.time = 0
	r.replay()
	return nil
}

func (r *Run) logOf(scenario scene.Scenario) (log []loggedInput, err error) {
	for _, text := range scenario.Inputs {
		logged, err := parseLoggedInput(text)
		if enter, isTrigger := logged.Input.(EnterState); err == nil && isTrigger && !r.knows(enter.State) {
			err = fmt.Errorf("there is no state %q", enter.State)
		}
		if err != nil {
			return nil, fmt.Errorf("the scenario %s has the input %q, but %w", scenario.Name, text, err)
		}
		log = append(log, logged)
	}
	slices.SortStableFunc(log, func(a, b loggedInput) int { return a.tic - b.tic })
	return log, nil
}

// RenameTriggers returns a scenario in which the triggers of one state are those of another. With no new name, they go.
func RenameTriggers(scenario scene.Scenario, from, to string) scene.Scenario {
	var inputs []string
	for _, text := range scenario.Inputs {
		logged, _ := parseLoggedInput(text) // one that cannot be read stays as it is
		switch {
		case logged.Input != Input(EnterState{from}):
			inputs = append(inputs, text)
		case to != "":
			inputs = append(inputs, strings.Fields(text)[0]+" "+formatInput(EnterState{to}))
		}
	}
	scenario.Inputs = inputs
	return scenario
}

func formatInput(input Input) string {
	switch in := input.(type) {
	case EnterState:
		return "trigger " + in.State
	case SetVelocity:
		return fmt.Sprint("velocity ", in.Right, in.Forward)
	case SetPace:
		return fmt.Sprint("speed ", in.Speed)
	case SetTurn:
		return fmt.Sprint("turn ", in.Degrees)
	case Damage:
		return fmt.Sprint("damage ", in.Points)
	case Shift:
		return fmt.Sprint("shift ", in.Offset[0], in.Offset[1], in.Offset[2], in.Seconds)
	case SetThing:
		return fmt.Sprint("thing ", in.Thing.Health, in.Thing.Height, in.Thing.Momentum[0], in.Thing.Momentum[1], in.Thing.Momentum[2])
	case SwitchPass:
		return fmt.Sprintf("pass %q %t", in.Pass, in.On)
	case SetMaterial:
		return fmt.Sprintf("material %q %q", in.Pass, in.Variant)
	case SetValue:
		return fmt.Sprintf("value %q %v", in.Path, in.Value)
	default:
		return "reset"
	}
}

func parseLoggedInput(text string) (loggedInput, error) {
	when, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	seconds, err := strconv.ParseFloat(when, 64)
	if err != nil || !(seconds >= 0 && seconds <= scene.MaxClipSeconds) {
		return loggedInput{}, fmt.Errorf("it must begin with a time from 0 to %d seconds", scene.MaxClipSeconds)
	}
	kind, arguments, _ := strings.Cut(strings.TrimSpace(rest), " ")
	input, err := parseInput(kind, arguments)
	// Times are written to the millisecond, so one may lie just past its tic.
	const rounding = 0.0005 + animator.Epsilon
	return loggedInput{max(0, int(math.Ceil((seconds-rounding)*TicsPerSecond))), input}, err
}

func parseInput(kind, arguments string) (input Input, err error) {
	numbers := func(count int) []float64 {
		var parsed []float64
		parsed, err = parseNumbers(kind, arguments, count)
		return parsed
	}
	switch kind {
	case "trigger":
		input = EnterState{arguments}
	case "reset":
		input = ResetObject{}
	case "velocity":
		n := numbers(2)
		input = SetVelocity{n[0], n[1]}
	case "speed":
		input = SetPace{numbers(1)[0]}
	case "turn":
		input = SetTurn{numbers(1)[0]}
	case "damage":
		input = Damage{numbers(1)[0]}
	case "shift":
		n := numbers(4)
		input = Shift{[3]float32{float32(n[0]), float32(n[1]), float32(n[2])}, n[3]}
	case "thing":
		n := numbers(5)
		input = SetThing{Thing{n[0], n[1], [3]float32{float32(n[2]), float32(n[3]), float32(n[4])}}}
	case "pass":
		var in SwitchPass
		_, err = fmt.Sscanf(arguments, "%q %t", &in.Pass, &in.On)
		input = in
	case "material":
		var in SetMaterial
		_, err = fmt.Sscanf(arguments, "%q %q", &in.Pass, &in.Variant)
		input = in
	case "value":
		var in SetValue
		_, err = fmt.Sscanf(arguments, "%q %g", &in.Path, &in.Value)
		input = in
	default:
		err = errors.New("an input is trigger, velocity, speed, turn, reset, damage, shift, thing, pass, material or value")
	}
	return input, err
}

// parseNumbers returns that many, even with an error.
func parseNumbers(kind, text string, count int) ([]float64, error) {
	numbers := make([]float64, count)
	words := strings.Fields(text)
	if len(words) != count {
		return numbers, fmt.Errorf("%s takes %d numbers, and not %d", kind, count, len(words))
	}
	for i, word := range words {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || !(math.Abs(number) <= math.MaxFloat32) {
			return numbers, fmt.Errorf("%q is not a number", word)
		}
		numbers[i] = number
	}
	return numbers, nil
}
