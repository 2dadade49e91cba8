package anim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"plinth/scene"
)

// Every clip moves the hips and the arm along x, from a base at one unit a second, so a pose tells what played.
var testClips = []struct {
	name          string
	seconds, base float32
}{{"walk", 1, 100}, {"pain", 0.4, 200}, {"die", 2, 300}, {"still", 0, 400}}

func actor(states ...scene.State) *scene.Model {
	model := chain()
	for _, c := range testClips {
		clip := scene.Clip{Name: c.name, Duration: float64(c.seconds)}
		for _, node := range []int{1, 2} {
			clip.Channels = append(clip.Channels, move(node, scene.Linear, []float32{0, c.seconds}, c.base, c.base+c.seconds))
		}
		model.Clips = append(model.Clips, clip)
	}
	model.States = states
	return model
}

func state(name string, sequences ...scene.Sequence) scene.State {
	return scene.State{Name: name, Sequences: sequences}
}

type key func(*scene.Sequence)

func sequence(clip string, keys ...key) scene.Sequence {
	s := scene.NewSequence(clip)
	for _, set := range keys {
		set(&s)
	}
	return s
}

func priority(p int) key           { return func(s *scene.Sequence) { s.Priority = p } }
func chance(c float64) key         { return func(s *scene.Sequence) { s.Chance = c } }
func lasting(seconds float64) key  { return func(s *scene.Sequence) { s.Duration = seconds } }
func on(node string) key           { return func(s *scene.Sequence) { s.Node = node } }
func looping(s *scene.Sequence)    { s.Looping = true }
func always(s *scene.Sequence)     { s.AlwaysTrigger = true }
func mustFinish(s *scene.Sequence) { s.MustFinish = true }

// play takes triggers such as "A@0 B@7", in tics.
func play(t *testing.T, model *scene.Model, triggers string, untilTic float64) *Run {
	t.Helper()
	run := NewRun(model, 1)
	for trigger := range strings.FieldsSeq(triggers) {
		var name string
		var tic float64
		if _, err := fmt.Sscan(strings.Replace(trigger, "@", " ", 1), &name, &tic); err != nil {
			t.Fatal(err)
		}
		if err := run.Trigger(name, tic/35); err != nil {
			t.Fatal(err)
		}
	}
	run.Seek(untilTic / 35)
	return run
}

func story(run *Run) string {
	var lines []string
	for _, d := range run.Decisions() {
		if d.Event != Trigger && d.Event != Script {
			lines = append(lines, fmt.Sprintf("%.0f %s %s", d.Time*35, d.Event, d.Clip))
		}
	}
	return strings.Join(lines, ", ")
}

func TestRules(t *testing.T) {
	walk, pain := state("A", sequence("walk", looping)), state("B", sequence("pain", priority(5)))
	for _, tc := range []struct {
		name     string
		states   []scene.State
		triggers string
		until    float64
		want     string
		hips     float32 // walk takes 35 tics, pain 14 and die 70
	}{
		{"2: an empty state changes nothing", []scene.State{walk, state("B")}, "A@0 B@7", 42,
			"0 start walk, 35 loop walk, 35 skip walk", 100.2},
		{"4: no chance passes the turn on", []scene.State{state("A", sequence("walk", chance(0)), sequence("die"))}, "A@0", 7,
			"0 skip walk, 0 start die", 300.2},
		{"5: an unknown clip ends the trigger", []scene.State{state("A", sequence("wlak"), sequence("die"))}, "A@0", 7,
			"0 skip wlak", 0},
		{"6: the playing clip passes the turn on", []scene.State{state("A", sequence("walk"), sequence("die"))}, "A@0 A@7", 14,
			"0 start walk, 7 skip walk, 7 start die", 300.2},
		{"6: a held clip counts as playing", []scene.State{pain}, "B@0 B@20", 25,
			"0 start pain, 14 finish pain, 20 skip pain", 200.4},
		{"6: alwaysTrigger restarts", []scene.State{state("A", sequence("walk", always))}, "A@0 A@7", 14,
			"0 start walk, 7 start walk", 100.2},
		{"7: a lower priority waits", []scene.State{walk, pain}, "B@0 A@3", 21,
			"0 start pain, 3 queue walk, 14 finish pain, 14 start walk", 100.2},
		{"7: the last one blocked is the one that waits", []scene.State{state("A", sequence("walk"), sequence("die")), pain}, "B@0 A@3", 21,
			"0 start pain, 3 queue walk, 3 queue die, 14 finish pain, 14 start die", 300.2},
		{"7: equal priority interrupts", []scene.State{walk, state("B", sequence("die"))}, "B@0 A@7", 14,
			"0 start die, 7 start walk", 100.2},
		{"7: mustFinish holds off equal priority", []scene.State{walk, state("B", sequence("pain", mustFinish))}, "B@0 A@7", 14,
			"0 start pain, 7 queue walk, 14 finish pain, 14 start walk", 100},
		{"7: mustFinish does not hold off a higher one", []scene.State{state("A", sequence("die", mustFinish)), pain}, "A@0 B@7", 14,
			"0 start die, 7 start pain", 200.2},
		{"7: mustFinish covers a loop's first lap only", []scene.State{walk, state("B", sequence("pain", looping, mustFinish))}, "B@0 A@17", 24,
			"0 start pain, 14 loop pain, 14 skip pain, 17 start walk", 100.2},
		{"8: a start clears what waits", []scene.State{walk, pain, state("C", sequence("die", priority(9)))}, "B@0 A@1 C@2", 100,
			"0 start pain, 1 queue walk, 2 start die, 72 finish die", 302},
		{"8: a bad number clears the layer and passes the turn on", []scene.State{walk, state("B", sequence("@9"), sequence("die", priority(0)))}, "A@0 B@7", 14,
			"0 start walk, 7 skip @9, 7 start die", 300.2},
		{"9: a sequence that waited loses its duration", []scene.State{state("A", sequence("walk", lasting(0.2))), pain}, "B@0 A@1", 60,
			"0 start pain, 1 queue walk, 14 finish pain, 14 start walk, 49 finish walk", 101},
		{"12: a shorter duration cuts the clip", []scene.State{state("A", sequence("die", lasting(0.2)))}, "A@0", 30,
			"0 start die, 7 finish die", 300.2},
		{"12: a loop keeps its overshoot", []scene.State{state("A", sequence("walk", looping, lasting(0.1)))}, "A@0", 4,
			"0 start walk, 4 loop walk, 4 skip walk", 100 + 0.5/35},
		{"14: a held sequence delays a lower priority by one tic", []scene.State{walk, pain}, "B@0 A@20", 28,
			"0 start pain, 14 finish pain, 20 queue walk, 21 start walk", 100.2},
		{"16: a loop's end triggers the current state", []scene.State{walk, state("B", sequence("pain", looping, priority(5)))}, "B@0 A@3", 21,
			"0 start pain, 3 queue walk, 14 loop pain, 14 queue walk", 200.2},
		{"16: a loop's end gives the next variant its turn", []scene.State{state("A", sequence("pain", looping), sequence("walk"))}, "A@0", 21,
			"0 start pain, 14 loop pain, 14 skip pain, 14 start walk", 100.2},
		{"19: a longer duration repeats the clip", []scene.State{state("A", sequence("pain", lasting(1)))}, "A@0", 21,
			"0 start pain", 200.2},
		{"19: a pose is sampled between tics", []scene.State{walk}, "A@0", 3.5, "0 start walk", 100.1},
		{"a trigger fires on the next tic", []scene.State{walk}, "A@2.1", 10, "3 start walk", 100.2},
		{"a clip of no length is a pose", []scene.State{state("A", sequence("still"))}, "A@0", 9, "0 start still, 1 finish still", 400},
	} {
		t.Run(tc.name, func(t *testing.T) {
			model := actor(tc.states...)
			run, poser := play(t, model, tc.triggers, tc.until), NewPoser(model)
			if got := story(run); got != tc.want {
				t.Errorf("\n got %s\nwant %s", got, tc.want)
			}
			poser.PlayRun(run)
			if !(math.Abs(float64(placeOf(poser, 1)[0]-tc.hips)) < 1e-3) {
				t.Errorf("the hips are at %v, want %v", placeOf(poser, 1)[0], tc.hips)
			}
		})
	}
}

func TestLayersCombine(t *testing.T) {
	model := actor(state("RUN", sequence("walk", looping)), state("HIT", sequence("die", on("arm"), priority(2))),
		state("FLINCH", sequence("pain", on("arm"))), state("DIE", sequence("die", priority(9))), state("STOP", sequence("pain")))
	for _, tc := range []struct {
		name, triggers string
		until          float64
		want           string
		hips, arm      float32
	}{
		{"the deeper node wins", "HIT@0 RUN@7", 14, "0 start die, 7 start walk", 100.2, 300.4},
		{"a loop triggers its own state", "RUN@0 HIT@7", 42, "0 start walk, 7 start die, 35 loop walk, 35 skip walk", 100.2, 301},
		{"a finished layer gives its node back", "RUN@0 FLINCH@7", 28, "0 start walk, 7 start pain, 21 finish pain", 100.8, 100.8},
		{"the root holds its last pose", "STOP@0 HIT@0", 35, "0 start pain, 0 start die, 14 finish pain", 200.4, 301},
		{"a higher root clears the layers", "HIT@0 DIE@7", 14, "0 start die, 7 start die, 7 finish die", 300.2, 300.2},
		{"what waited for a removed entry gets that tic", "STOP@0 HIT@0 FLINCH@1", 70,
			"0 start pain, 0 start die, 1 queue pain, 14 finish pain, 70 finish die, 70 start pain", 200.4, 200 + 1.0/35},
	} {
		run, poser := play(t, model, tc.triggers, tc.until), NewPoser(model)
		if got := story(run); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.name, got, tc.want)
		}
		poser.PlayRun(run)
		wantPoint(t, tc.name+": the hips", placeOf(poser, 1), tc.hips, 0, 0)
		wantPoint(t, tc.name+": the arm", placeOf(poser, 2), tc.hips+tc.arm, 0, 0)
	}
}

func TestChancesAreTurnsAndNotWeights(t *testing.T) {
	model := actor(state("A", sequence("walk", chance(0.3)), sequence("pain", chance(0.3)), sequence("die")))
	const runs = 5000
	chosen := map[string]float64{}
	for seed := range uint64(runs) {
		run := play(t, model, "A@0", 0)
		run.SetSeed(seed)
		chosen[run.Lanes()[0].Playing.Clip] += 1.0 / runs
	}
	for clip, want := range map[string]float64{"walk": 0.3, "pain": 0.7 * 0.3, "die": 0.7 * 0.7} {
		if math.Abs(chosen[clip]-want) > 0.025 { // three and a half standard deviations
			t.Errorf("%s was chosen %.3f of the time, want %.2f", clip, chosen[clip], want)
		}
	}
}

func TestAnEditReplaysTheLog(t *testing.T) {
	model := actor(state("A", sequence("walk", looping)), state("B", sequence("die")))
	run := play(t, model, "A@0 B@7", 14)
	run.SetStates([]scene.State{state("A", sequence("walk", looping, priority(3))), model.States[1]})
	lane := run.Lanes()[0]
	if lane.Playing.Clip != "walk" || lane.Waiting == nil || lane.Waiting.Reason != "priority 1 is below walk's 3" {
		t.Errorf("got %+v, with %+v waiting", lane.Playing, lane.Waiting)
	}
	if model.States[0].Sequences[0].Priority != 1 {
		t.Error("the edit changed the model")
	}
}

func TestScrubbingToATimeEqualsPlayingToIt(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 200 {
		var states []scene.State
		var triggers []string
		for _, name := range []string{"A", "B", "C", scene.MovementState} {
			s := leading(state(name), []string{"", "", "A", "C", scene.MovementState}[random.IntN(5)])
			for range random.IntN(4) {
				keys := []key{looping, always, mustFinish, on("arm"), chance(0.5), lasting(random.Float64()), priority(random.IntN(3))}
				keys = append(keys, fading(random.Float64()), rate(0.1+3*random.Float64()), from(float64(random.IntN(3))))
				s.Sequences = append(s.Sequences, sequence(testClips[random.IntN(4)].name, slices.DeleteFunc(keys, func(key) bool { return random.IntN(2) == 0 })...))
			}
			states, triggers = append(states, s), append(triggers, fmt.Sprintf("%s@%d %[1]s@%[3]d", name, random.IntN(100), random.IntN(100)))
		}
		model, end := actor(states...), 4*random.Float64()
		played, scrubbed := play(t, model, strings.Join(triggers, " "), 0), play(t, model, strings.Join(triggers, " "), 0)
		for time := 0.0; time < end; time += random.Float64() / 20 {
			played.Seek(time)
			if random.IntN(10) == 0 { // as the window logs an input: now, on a tic that has been run
				pace := SetPace{3 * random.Float64()}
				played.Log(pace, played.TicTime())
				scrubbed.Log(pace, played.TicTime())
			}
		}
		for range 5 {
			scrubbed.Seek(5 * random.Float64())
		}
		played.Seek(end)
		scrubbed.Seek(end)
		a, b := NewPoser(model), NewPoser(model)
		a.PlayRun(played)
		b.PlayRun(scrubbed)
		if !reflect.DeepEqual(a.Pose(), b.Pose()) || !slices.Equal(played.Decisions(), scrubbed.Decisions()) || spansOf(played) != spansOf(scrubbed) {
			t.Fatalf("%+v with %v differs at %v s", states, triggers, end)
		}
	}
}
