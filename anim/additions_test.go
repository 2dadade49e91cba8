package anim

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"plinth/scene"
)

func fading(seconds float64) key { return func(s *scene.Sequence) { s.Blend = seconds } }
func rate(speed float64) key     { return func(s *scene.Sequence) { s.Speed = speed } }
func from(speed float64) key     { return func(s *scene.Sequence) { s.MinSpeed = speed } }

func leading(s scene.State, next string) scene.State {
	s.Next = next
	return s
}

func TestFadesSpeedsAndNextStates(t *testing.T) {
	walk := state("A", sequence("walk", looping, fading(0.4)))
	for _, tc := range []struct {
		name      string
		states    []scene.State
		triggers  string
		until     float64
		want      string
		hips, arm float32 // each from its parent; 7 tics are 0.2 s
	}{
		{"the first sequence does not fade from rest", []scene.State{walk}, "A@0", 7, "0 start walk", 100.2, 100.2},
		{"both clips move during a fade", []scene.State{walk, state("B", sequence("die", fading(0.8)))}, "A@0 B@7", 14,
			"0 start walk, 7 start die", 0.75*100.4 + 0.25*300.2, 0.75*100.4 + 0.25*300.2},
		{"a fade ends", []scene.State{walk, state("B", sequence("die", fading(0.2)))}, "A@0 B@7", 21, "0 start walk, 7 start die", 300.4, 300.4},
		{"a fade begins from an unfinished one", []scene.State{walk, state("B", sequence("die", fading(0.8))), state("C", sequence("pain", fading(0.4)))},
			"A@0 B@7 C@14", 21, "0 start walk, 7 start die, 14 start pain", 0.5*(0.5*100.6+0.5*300.4) + 0.5*200.2, 0.5*(0.5*100.6+0.5*300.4) + 0.5*200.2},
		{"a cut ends a fade", []scene.State{walk, state("B", sequence("die", fading(0.8))), state("C", sequence("pain"))},
			"A@0 B@7 C@14", 21, "0 start walk, 7 start die, 14 start pain", 200.2, 200.2},
		{"a layer fades in over the root", []scene.State{walk, state("B", sequence("die", on("arm"), fading(0.4)))}, "A@0 B@7", 14,
			"0 start walk, 7 start die", 100.4, 0.5*100.4 + 0.5*300.2},
		{"a finished layer fades out", []scene.State{walk, state("B", sequence("pain", on("arm"), fading(0.4)))}, "A@0 B@0", 21,
			"0 start walk, 0 start pain, 14 finish pain", 100.6, 0.5*200.4 + 0.5*100.6},
		{"a cleared layer fades with what clears it", []scene.State{walk, state("B", sequence("pain", on("arm"))), state("C", sequence("die", priority(9), fading(0.4)))},
			"A@0 B@0 C@0", 7, "0 start walk, 0 start pain, 0 start die, 0 finish pain", 200.2, 0.5*200.2 + 0.5*(0.5*100.2+0.5*300.2)},
		{"speed shortens a sequence", []scene.State{state("A", sequence("die", rate(4)))}, "A@0", 20, "0 start die, 18 finish die", 302, 302},
		{"speed holds between tics", []scene.State{state("A", sequence("die", rate(0.5)))}, "A@0", 3.5, "0 start die", 300.05, 300.05},
		{"the next state needs no priority", []scene.State{state("A", sequence("walk", looping)), leading(state("B", sequence("pain", priority(5))), "A")}, "B@0", 21,
			"0 start pain, 14 finish pain, 14 start walk", 100.2, 100.2},
		{"what waits goes before the next state", []scene.State{walk, leading(state("B", sequence("pain", priority(5))), "A"), state("C", sequence("die"))}, "B@0 C@1", 21,
			"0 start pain, 1 queue die, 14 finish pain, 14 start die", 300.2, 300.2},
		{"a state can lead to itself", []scene.State{leading(state("A", sequence("pain")), "A")}, "A@0", 21, "0 start pain, 14 finish pain, 14 start pain", 200.2, 200.2},
	} {
		t.Run(tc.name, func(t *testing.T) {
			model := actor(tc.states...)
			run, poser := play(t, model, tc.triggers, tc.until), NewPoser(model)
			wantText(t, "story", story(run), tc.want)
			poser.PlayRun(run)
			wantPoint(t, "the hips", placeOf(poser, 1), tc.hips, 0, 0)
			wantPoint(t, "the arm", placeOf(poser, 2), tc.hips+tc.arm, 0, 0)
		})
	}
}

func TestVertexFramesFade(t *testing.T) {
	frame := func(name string, target float32) scene.Clip {
		return scene.Clip{Name: name, Duration: 1, Channels: []scene.Channel{{Property: scene.VertexFrame, Times: []float32{0}, Values: []float32{target}}}}
	}
	model := chain(frame("a", 3), frame("b", 5))
	model.States = []scene.State{state("A", sequence("a")), state("B", sequence("b", fading(0.8)))}
	poser := NewPoser(model)
	poser.PlayRun(play(t, model, "A@0 B@7", 14))
	wantText(t, "weights", fmt.Sprint(poser.Pose().Morphs[0]), "[{3 0.75} {5 0.25}]")
}

func TestTheSpeedChoosesTheMovement(t *testing.T) {
	model := actor(state("B", sequence("still")), state(scene.MovementState, sequence("walk", looping), sequence("die", looping, from(4))))
	run := NewRun(model, 1)
	for tic, speed := range map[float64]float64{3: 3.9, 5: 4, 7: 9, 9: 0} {
		run.Log(SetPace{speed}, tic/35)
	}
	run.Seek(0.5)
	wantText(t, "by speed", story(run), "0 start walk, 5 start die, 9 start walk")
	wantText(t, "a state at the start", story(play(t, model, "B@0", 0)), "0 start still")
}

func TestAStatesTimelineRunsFromEnteringIt(t *testing.T) {
	timed := state("A", sequence("pain", looping, rate(2)))
	timed.Timeline = &scene.Timeline{Scripts: []scene.TimedScript{{At: 0.6, Program: parse(t, "print 'now'")}}}
	model := actor(timed, state("B", sequence("die")))
	wantText(t, "through loops", printed(play(t, model, "A@7", 70)), "28 now")
	wantText(t, "left early", printed(play(t, model, "A@7 B@14", 70)), "")
}

func spansOf(run *Run) string {
	var lines []string
	for _, s := range run.Spans() {
		lines = append(lines, fmt.Sprintf("%s %.0f-%.0f %v", s.Clip, s.Start*35, s.End*35, s.Waiting))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func TestTriggersCanBeMovedAndRemoved(t *testing.T) {
	model := actor(state("A", sequence("walk", looping)), state("B", sequence("pain", priority(5))))
	run := play(t, model, "A@0 B@7 A@10", 30)
	wantText(t, "as triggered", spansOf(run), "pain 7-21 false, walk 0-7 false, walk 10-21 true, walk 21-+Inf false")
	ahead := run.Follow(nil, 1)
	if place := run.MoveInput(1, 12.3/35); place != 2 {
		t.Errorf("the moved trigger is number %d", place)
	}
	wantText(t, "moved", spansOf(run), "pain 12-+Inf false, walk 0-12 false")
	run.RemoveInput(2)
	wantText(t, "removed", spansOf(run.Follow(ahead, 1)), "walk 0-+Inf false")
}

func TestTriggersFollowARenamedState(t *testing.T) {
	model := actor(state("A", sequence("walk")), state("B", sequence("die")))
	model.Setup = model.Identified(&scene.Setup{})
	run, edited := play(t, model, "A@0 B@7", 14), model.Clone()
	edited.States[0].Name, edited.States[1].Name = "B", "A"
	run.SetStates(edited.States)
	wantText(t, "story", story(run), "0 start walk, 7 start die")
}

func TestRootMotion(t *testing.T) {
	stride := scene.Channel{Node: 1, Property: scene.Translation, Times: []float32{0, 1}, Values: []float32{0, 1, 0, 4, 3, 8}}
	poser := NewPoser(chain(scene.Clip{Duration: 1, Channels: []scene.Channel{move(2, scene.Linear, []float32{0, 1}, 0, 2), stride}}))
	poser.LockRoot = true
	poser.PlayClip(0, 0.5, false)
	wantPoint(t, "the travel", poser.Travel(), 2, 0, 4)
	wantPoint(t, "the hips, which still rise", placeOf(poser, 1), 0, 2, 0)
	wantPoint(t, "the arm, which still reaches", placeOf(poser, 2), 1, 2, 0)
	if still := NewPoser(chain(scene.Clip{Channels: []scene.Channel{move(1, scene.Linear, []float32{0, 1}, math.Pi, math.Pi)}})); still.CanTravel() {
		t.Error("a root that stays put can travel")
	}
}
