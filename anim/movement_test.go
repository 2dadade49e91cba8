package anim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

func placed(right, forward float64) key {
	return func(s *scene.Sequence) {
		s.HasVelocity = true
		s.Velocity = mgl64.Vec2{right, forward}
	}
}

func offset(phase float64) key   { return func(s *scene.Sequence) { s.Phase = phase } }
func additive(s *scene.Sequence) { s.Additive = true }

func movement(sequences ...scene.Sequence) scene.State {
	return state(scene.MovementState, sequences...)
}

func with(s scene.State, change func(*scene.State)) scene.State {
	change(&s)
	return s
}

func final(s scene.State) scene.State { return with(s, func(s *scene.State) { s.Final = true }) }

func interruptedBy(s scene.State, names ...string) scene.State {
	return with(s, func(s *scene.State) { s.InterruptedBy = names })
}

func endedBy(s scene.State, names ...string) scene.State {
	return with(s, func(s *scene.State) { s.EndedBy = names })
}

// replayed takes inputs such as "0 trigger A; 7 velocity 0 2", in tics.
func replayed(t *testing.T, model *scene.Model, inputs string, untilTic float64) *Run {
	t.Helper()
	scenario := scene.Scenario{Seed: 1}
	for input := range strings.SplitSeq(inputs, "; ") {
		var tic float64
		if _, err := fmt.Sscan(input, &tic); err == nil {
			_, rest, _ := strings.Cut(input, " ")
			scenario.Inputs = append(scenario.Inputs, fmt.Sprint(tic/35, " ", rest))
		}
	}
	run := NewRun(model, 1)
	if err := run.Replay(scenario); err != nil {
		t.Fatal(err)
	}
	run.Seek(untilTic / 35)
	return run
}

func weightsOf(weights [3]ClipWeight) string {
	var shares []string
	for _, w := range weights {
		if w.Weight > 0 {
			shares = append(shares, fmt.Sprintf("%s %.4g", w.Clip, w.Weight))
		}
	}
	return strings.Join(shares, ", ")
}

func TestBlendWeights(t *testing.T) {
	line := movement(sequence("still", placed(0, 0)), sequence("die", placed(0, 5)), sequence("walk", placed(0, 1)))
	plane := movement(sequence("still", placed(0, 0)), sequence("walk", placed(0, 2)), sequence("pain", placed(4, 0)), sequence("die", placed(0, -1)))
	square := movement(sequence("walk", placed(0, 1)), sequence("pain", placed(1, 0)), sequence("still", placed(0, 0)), sequence("die", placed(1, 1)))
	measured := movement(sequence("still", placed(0, 0)), sequence("walk", placed(0.02, 1)), sequence("die", placed(0.02, 5)))
	for _, tc := range []struct {
		name           string
		space          scene.State
		velocity, want string
	}{
		{"on a point", line, "0 1", "walk 1"},
		{"a quarter of the way from 1 to 5", line, "0 2", "die 0.25, walk 0.75"},
		{"past the end", line, "0 9", "die 1"},
		{"before the start", line, "0 -3", "still 1"},
		{"beside a line", line, "7 0.25", "still 0.75, walk 0.25"},
		{"in a triangle: 0.5 of 2, and 0.4 of 4", plane, "0.4 0.5", "still 0.65, walk 0.25, pain 0.1"},
		{"in the next triangle", plane, "1 -0.5", "still 0.25, pain 0.25, die 0.5"},
		{"outside: (2, 3.5) is nearest to (1, 1.5)", plane, "2 3.5", "walk 0.75, pain 0.25"},
		{"a square is cut from standing still", square, "0.25 0.25", "still 0.75, die 0.25"},
		{"a point that is almost in line is not bypassed: 1/1.0004", measured, "0 1", "still 0.0003998, walk 0.9996"},
		{"one point", movement(sequence("walk", placed(0, 1))), "3 3", "walk 1"},
		{"a missing clip leaves no gap", movement(sequence("still", placed(0, 0)), sequence("gone", placed(0, 1)), sequence("walk", placed(0, 4))), "0 1", "still 0.75, walk 0.25"},
	} {
		run := replayed(t, actor(tc.space), "0 velocity "+tc.velocity, 3)
		wantText(t, tc.name, weightsOf(run.Lanes()[0].Weights), tc.want)
	}
}

func TestBlendSpacesFinalStatesAndInterruptions(t *testing.T) {
	// At a forward speed of 1, the cycle is 0.75*1 + 0.25*2 = 1.25 s, so 7 tics are a phase of 0.16.
	space := movement(sequence("walk", placed(0, 0), fading(0.4)), sequence("die", placed(0, 4)))
	mixed := func(phase float32) float32 { return 0.75*(100+phase) + 0.25*(300+2*phase) }
	walk := state("A", sequence("walk", looping))
	death := final(state("D", sequence("die")))
	arm := state("B", sequence("pain", on("arm"), priority(9)))
	for _, tc := range []struct {
		name      string
		states    []scene.State
		inputs    string
		until     float64
		want      string
		hips, arm float32 // each from its parent; 7 tics are 0.2 s
	}{
		{"the clips share a phase", []scene.State{space}, "0 velocity 0 1", 7, "0 start walk", mixed(0.16), mixed(0.16)},
		{"between tics", []scene.State{space}, "0 velocity 0 1", 3.5, "0 start walk", mixed(0.08), mixed(0.08)},
		{"a change of velocity keeps the phase", []scene.State{space}, "7 velocity 0 4", 14, "0 start walk, 7 blend die", 300.6, 300.6}, // 0.2/1 + 0.2/2 of 2 s
		{"a phase of its own", []scene.State{movement(sequence("die", placed(0, 0), offset(0.95)))}, "", 7, "0 start die", 300.1, 300.1},
		{"speed shortens the cycle", []scene.State{movement(sequence("die", placed(0, 0), rate(2)))}, "", 7, "0 start die", 300.4, 300.4},
		{"a pose does not shorten it", []scene.State{movement(sequence("still", placed(0, 0)), sequence("walk", placed(0, 4)))}, "0 velocity 0 1", 7,
			"0 start still", 0.75*400 + 0.25*100.2, 0.75*400 + 0.25*100.2},
		{"the whole space fades in", []scene.State{space, leading(state("B", sequence("pain")), "movement")}, "0 velocity 0 1; 0 trigger B", 21,
			"0 start pain, 14 finish pain, 14 start walk", 0.5*200.4 + 0.5*mixed(0.16), 0.5*200.4 + 0.5*mixed(0.16)},
		{"it starts under a layer, with no fade", []scene.State{space, arm}, "0 velocity 0 1; 0 trigger B", 7, "0 start pain, 0 start walk", mixed(0.16), 200.2},

		{"a final state needs no priority, and clears the layers", []scene.State{state("A", sequence("walk", looping, priority(5))), arm, death},
			"0 trigger A; 0 trigger B; 7 trigger D", 14, "0 start walk, 0 start pain, 7 finish pain, 7 start die", 300.2, 300.2},
		{"it refuses movement, layers and itself", []scene.State{space, arm, death}, "0 velocity 0 1; 0 trigger D; 75 velocity 0 0; 76 trigger B; 77 trigger D", 84,
			"0 start die, 70 finish die, 75 skip walk, 76 skip pain, 77 skip die", 302, 302},
		{"it forgets what waits", []scene.State{walk, state("C", sequence("pain", priority(0))), death}, "0 trigger A; 1 trigger C; 7 trigger D", 91,
			"0 start walk, 1 queue pain, 7 start die, 77 finish die", 302, 302},
		{"until a reset", []scene.State{death, walk}, "0 trigger D; 7 reset", 14, "0 start die, 7 start walk", 100.2, 100.2},
		{"on a layer, it stops the rest and holds", []scene.State{walk, final(state("D", sequence("pain", on("arm"))))}, "0 trigger A; 7 trigger D", 70,
			"0 start walk, 7 start pain, 7 finish walk, 21 finish pain", 100.2, 200.4},
		{"it leads only to another final state", []scene.State{leading(final(state("C", sequence("pain"))), "D"), leading(death, "A"), walk}, "0 trigger C", 91,
			"0 start pain, 14 finish pain, 14 start die, 84 finish die, 84 skip walk", 302, 302},

		{"a state that is named needs no priority", []scene.State{walk, interruptedBy(state("B", sequence("die", priority(9))), "A")}, "0 trigger B; 7 trigger A", 14,
			"0 start die, 7 start walk", 100.2, 100.2},
		{"any other waits", []scene.State{state("A", sequence("walk", priority(9))), interruptedBy(state("B", sequence("pain")), "C")}, "0 trigger B; 7 trigger A", 21,
			"0 start pain, 7 queue walk, 14 finish pain, 14 start walk", 100.2, 100.2},
		{"and does not get a layer", []scene.State{arm, interruptedBy(state("A", sequence("die")), "C")}, "0 trigger A; 0 trigger B", 7, "0 start die, 0 skip pain", 300.2, 300.2},
		{"a layer is kept from those it does not name", []scene.State{state("A", sequence("walk", priority(99))), interruptedBy(arm, "C")}, "0 trigger B; 0 trigger A", 7,
			"0 start pain, 0 start walk", 100.2, 200.2},
		{"a state with no sequences ends a loop on a layer", []scene.State{walk, endedBy(state("B", sequence("die", on("arm"), looping)), "C"), state("C")},
			"0 trigger A; 0 trigger B; 7 trigger C", 14, "0 start walk, 0 start die, 7 finish die", 100.4, 100.4},
		{"an ended state leads on", []scene.State{walk, leading(endedBy(state("B", sequence("die", looping, priority(9))), "C"), "A"), state("C")},
			"0 trigger B; 7 trigger C", 14, "0 start die, 7 finish die, 7 start walk", 100.2, 100.2},
		{"what ends it needs no priority", []scene.State{walk, endedBy(state("B", sequence("die", looping, priority(9))), "A")}, "0 trigger B; 7 trigger A", 14,
			"0 start die, 7 start walk", 100.2, 100.2},
		{"two that end one another stop", []scene.State{leading(endedBy(walk, "B"), "A"), leading(endedBy(arm, "A"), "B")}, "0 trigger A; 7 trigger B", 14,
			"0 start walk, 7 start pain, 7 finish walk, 7 start walk", 100.2, 200.2},

		{"an additive sequence adds its change", []scene.State{walk, state("B", sequence("die", additive, on("arm")))}, "0 trigger A; 7 trigger B", 14,
			"0 start walk, 7 start die", 100.4, 100.4 + 0.2},
		{"two add up, over any priority", []scene.State{state("A", sequence("walk", priority(9))), state("B", sequence("die", additive)), state("C", sequence("pain", additive, fading(0.8)))},
			"0 trigger B; 0 trigger C; 0 trigger A", 7, "0 start die, 0 start pain, 0 start walk", 100.2 + 0.2 + 0.25*0.2, 100.2 + 0.2 + 0.25*0.2},
		{"it fades out", []scene.State{walk, state("B", sequence("pain", additive, fading(0.4)))}, "0 trigger A; 0 trigger B", 17.5,
			"0 start walk, 0 start pain, 14 finish pain", 100.5 + 0.75*0.4, 100.5 + 0.75*0.4},
		{"a final state clears it", []scene.State{state("B", sequence("walk", additive, looping)), death}, "0 trigger B; 7 trigger D", 14,
			"0 start walk, 7 finish walk, 7 start die", 300.2, 300.2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			model := actor(tc.states...)
			run, poser := replayed(t, model, tc.inputs, tc.until), NewPoser(model)
			wantText(t, "story", story(run), tc.want)
			poser.PlayRun(run)
			wantPoint(t, "the hips", placeOf(poser, 1), tc.hips, 0, 0)
			wantPoint(t, "the arm", placeOf(poser, 2), tc.hips+tc.arm, 0, 0)
		})
	}
}

func TestReasonsNameTheWeightsAndTheFinalState(t *testing.T) {
	model := actor(movement(sequence("walk", placed(0, 0)), sequence("pain", placed(0, 4))), final(state("DIE", sequence("die"))))
	var reasons []string
	for _, d := range replayed(t, model, "1 velocity 0 1; 2 trigger DIE; 3 velocity 0 0", 4).Decisions() {
		if d.Event != Trigger {
			reasons = append(reasons, d.Reason)
		}
	}
	wantText(t, "reasons", strings.Join(reasons, "\n"), `nothing was playing; the velocity <0, 0> gives walk 100%
the velocity <0, 1> gives walk 75%, pain 25%
DIE is final, so it needs no priority
DIE is final, so nothing else plays until a reset`)
}

func TestDampingIsATimeConstant(t *testing.T) {
	space := with(movement(sequence("walk", placed(0, 0)), sequence("die", placed(0, 4))), func(s *scene.State) { s.Damping = 0.2 })
	for tic, want := range map[float64]string{7: "walk 1", 14: "walk 0.3679, die 0.6321", 17.5: "walk 0.2231, die 0.7769", 80: "die 1"} { // 1/e, and e^-1.5
		wantText(t, fmt.Sprint("at tic ", tic), weightsOf(replayed(t, actor(space), "7 velocity 0 4", tic).Lanes()[0].Weights), want)
	}
	wantText(t, "from the start", weightsOf(replayed(t, actor(space), "0 velocity 0 4", 0).Lanes()[0].Weights), "die 1")
}

func TestTheHeaviestClipsTimelineRuns(t *testing.T) {
	step := func(at float64) key {
		timeline := &scene.Timeline{Scripts: []scene.TimedScript{{At: at, Program: parse(t, "pass")}}}
		return func(s *scene.Sequence) { s.Timeline = timeline }
	}
	model := actor(movement(sequence("walk", placed(0, 0), step(0)), sequence("die", placed(0, 4), step(0.5))))
	var tics []float64
	for _, d := range replayed(t, model, "70 velocity 0 4", 160).Decisions() {
		if d.Event == Script {
			tics = append(tics, math.Round(d.Time*35))
		}
	}
	wantText(t, "the scripts' tics", fmt.Sprint(tics), "[1 36 88 158]") // 17.5 tics into each cycle of 70
}

func TestTravel(t *testing.T) {
	model := actor(movement(sequence("walk", placed(0, 0))), final(state("D", sequence("die"))))
	for inputs, want := range map[string]string{
		"0 velocity 1 2":                          "-2.00 4.00 0", // its right is -X
		"0 turn 90; 35 turn 0; 35 velocity 0 3":   "3.00 0.00 90",
		"0 velocity 0 2; 35 trigger D; 36 turn 9": "0.00 2.00 0",
	} {
		travel := replayed(t, model, inputs, 70).Travel()
		wantText(t, inputs, fmt.Sprintf("%.2f %.2f %.0f", travel.Position[0]+1e-9, travel.Position[2]+1e-9, travel.Heading), want)
	}
}

func TestCheckWarnsOfADeathThatCanBeUndone(t *testing.T) {
	death, layer := state("Death_A", sequence("die")), state("B", sequence("pain", on("arm")))
	for _, tc := range []struct {
		states []scene.State
		want   string
	}{
		{[]scene.State{death, state("A", sequence("walk"))}, ""},
		{[]scene.State{death, movement(sequence("walk", looping))}, "Death_A is not final, so the object stands up again when its speed changes"},
		{[]scene.State{death, layer}, "Death_A is not final, so B can still play over it on a layer"},
		{[]scene.State{final(death), layer, movement(sequence("walk", placed(0, 0)))}, ""},
		{[]scene.State{movement(sequence("walk", placed(0, 0)), sequence("pain"))}, "pain never plays, since the movement is a blend space and it has no velocity"},
	} {
		var messages []string
		for _, found := range CheckStates(actor(), tc.states) {
			messages = append(messages, found.Message)
		}
		wantText(t, "warnings", strings.Join(messages, "\n"), tc.want)
	}
	for name, want := range map[string]bool{"DIE": true, "BAT_DIE1": true, "rig|death": true, "KnightDeath": true, "deathFront": true, "SOLDIER_IDLE": false, "Diesel": false, "deadlift": false} {
		if NamedLikeDeath(name) != want {
			t.Errorf("%s is named like a death: %t", name, !want)
		}
	}
}

func TestAScenarioHoldsEveryInput(t *testing.T) {
	model := actor(state("A  b", sequence("walk")))
	run := NewRun(model, 1<<63+1)
	for tic, input := range []Input{
		EnterState{"A  b"}, SetVelocity{-0.1, 1.0 / 3}, SetPace{2}, SetTurn{-90}, ResetObject{}, Damage{7}, Shift{[3]float32{0.1, 2, 3}, 0.15},
		SetThing{Thing{1, 2, [3]float32{0.3, 4, 5}}}, SwitchPass{"a b", true}, SetMaterial{"", `x "y"`}, SetValue{"skin.uColor.x", 1e-9},
	} {
		run.Log(input, float64(tic)/35)
	}
	other := NewRun(model, 1)
	if err := other.Replay(run.Scenario("all", 1)); err != nil {
		t.Fatal(err)
	}
	wantText(t, "the log", fmt.Sprint(other.Seed(), other.log), fmt.Sprint(run.Seed(), run.log))
	wantText(t, "a renamed trigger", RenameTriggers(run.Scenario("all", 1), "A  b", "C").Inputs[0], "0 trigger C")
	for input, want := range map[string]string{
		"soon reset": "must begin with a time", "NaN reset": "must begin with a time", "1 jump": "an input is trigger", "1 velocity 2": "takes 2 numbers",
		"1 turn Inf": "not a number", "1 trigger Z": `no state "Z"`,
	} {
		found := CheckScenarios(model, &scene.Setup{States: model.States, Scenarios: []scene.Scenario{{Name: "bad", Inputs: []string{input}}}})
		if len(found) != 1 || !strings.Contains(found[0].Message, want) {
			t.Errorf("%q gives %v, and not %q", input, found, want)
		}
	}
}
