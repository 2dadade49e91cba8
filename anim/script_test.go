package anim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/scene"
)

func parse(t *testing.T, source string) *script.Program {
	t.Helper()
	program, err := script.Parse(source, script.Place{File: "Info", Line: 1})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// scripted returns an asset with a pass "skin", a spinner "gun" and one timeline "t", which its sequences all have. The
// scripts are given as times and sources in turn.
func scripted(t *testing.T, callbacks string, sequences []scene.Sequence, scripts ...any) *scene.Model {
	model := actor()
	timeline := &scene.Timeline{Name: "t"}
	for i, s := range sequences {
		s.Timeline = timeline
		model.States = append(model.States, state(string(rune('A'+i)), s))
	}
	for i := 0; i < len(scripts); i += 2 {
		timeline.Scripts = append(timeline.Scripts, scene.TimedScript{At: scripts[i].(float64), Program: parse(t, scripts[i+1].(string))})
	}
	model.Timelines, model.Variants = []*scene.Timeline{timeline}, []scene.Variant{{Name: "default"}, {Name: "hurt"}}
	model.Spinners = []scene.Spinner{{Name: "gun", Node: 2, Axis: mgl32.Vec3{0, 0, 1}}}
	model.Passes = []scene.Pass{{Name: "skin", Enabled: true, Variables: []scene.Variable{
		{Name: "uAlpha", Value: []float32{1}}, {Name: "uOffsetUV", Value: []float32{0, 0}, Wrap: [4][2]float32{1: {-1, 1}}},
	}}}
	model.Game = &scene.GameAsset{ID: "bat", Globals: &script.Record{}, Variables: []scene.Variable{{Name: "uAlpha", Value: []float32{9}}, {Name: "uEmission", Value: []float32{2}}}}
	if _, err := new(script.Machine).Run(parse(t, "record bat()\n"+callbacks+"\nend"), model.Game.Globals, nil); err != nil {
		t.Fatal(err)
	}
	return model
}

// printed lists what scripts printed, and their errors, each after its tic.
func printed(run *Run) string {
	var lines []string
	for _, d := range run.Decisions() {
		if kind, text, _ := strings.Cut(d.Reason, ": "); d.Event == Script && (kind == "print" || kind == "error") {
			lines = append(lines, fmt.Sprintf("%.0f %s", d.Time*35, text))
		}
	}
	return strings.Join(lines, ", ")
}

func wantText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestTimelineRules(t *testing.T) {
	marks := []any{0.0, "print 'a'", 0.2, "print 'b'", 0.2, "print 'c'", 0.29, "print 'd'"}
	for _, tc := range []struct {
		name      string
		sequences []scene.Sequence
		triggers  string
		until     float64
		want      string
	}{
		{"17: earliest first, from the first tic", []scene.Sequence{sequence("walk")}, "A@0", 40, "1 a, 7 b, 7 c, 11 d"},
		{"13: the clock runs on while the entry is held", []scene.Sequence{sequence("walk", lasting(0.1))}, "A@0", 40, "1 a, 7 b, 7 c, 11 d"},
		// The lap is 10.5 tics. At tic 11 the clock goes back to 0.5, losing d, and then gains that tic.
		{"18: later laps", []scene.Sequence{sequence("walk", looping, lasting(0.3))}, "A@0", 20, "1 a, 7 b, 7 c, 17 b, 17 c, 20 d"},
		{"18: no overshoot arms the script at 0 again", []scene.Sequence{sequence("pain", looping)}, "A@0", 14, "1 a, 7 b, 7 c, 11 d, 14 a"},
		{"18: an interrupted sequence loses the rest", []scene.Sequence{sequence("walk"), sequence("die")}, "A@0 B@5", 11, "1 a, 6 a"},
	} {
		wantText(t, tc.name, printed(play(t, scripted(t, "", tc.sequences, marks...), tc.triggers, tc.until)), tc.want)
	}
}

func TestCallbacks(t *testing.T) {
	model := scripted(t, `notifiedStates = ['B', 'NOTHING']
		def onInit(a): print a.ID, a.thing().health(), self == a.__asset__
		def onStateChange(a, state): print state, a.playingSequences()
		def onDamage(a, points, inflictor)
			self.hits ?= 0; self.hits += 1
			print points, a.__thing__.health(), a.thing().mom(), inflictor, self.hits
			if points > 20: a.startTimeline('t')
			elsif points > 5: a.stopTimeline('t')
			else: a.startSequence('die', looping=True)
		end`, []scene.Sequence{sequence("walk"), sequence("pain", looping)}, 0.2, "print 'late'")
	model.States = append(model.States, state("NOTHING"))
	model.States[0].Sequences[0].Timeline, model.States[1].Sequences[0].Timeline = nil, nil
	wantText(t, "rule 1", printed(play(t, model, "A@0 B@1 NOTHING@2", 15)), "0 bat 100 True, 1 B [ 0 ], 2 NOTHING [ 1 ], 15 B [ 1 ]")

	run := play(t, model, "A@0", 0)
	run.Log(SetThing{Thing{Health: 200, Momentum: mgl32.Vec3{1, 2, 3}}}, 0)
	for tic, points := range map[float64]float64{0: 30, 3: 40, 12: 30, 15: 10, 20: 1} {
		run.Log(Damage{points}, tic/35)
	}
	run.Seek(2)
	run.Seek(1) // going back must start the package's own variables afresh too
	wantText(t, "rule 15", strings.ReplaceAll(printed(run), " [ 1, 2, 3 ] (none)", ""),
		"0 bat 100 True, 0 30 170 1, 3 40 130 2, 10 late, 12 30 100 3, 15 10 90 4, 20 1 89 5")
	wantText(t, "started by a script", story(run), "0 start walk, 20 start die")
}

func TestAnimatedValues(t *testing.T) {
	for _, tc := range []struct {
		source string
		after  float64 // seconds since it ran
		want   string  // enabled, variant, alpha, emission and offset
	}{
		{"pass", 0, "true 0 1 2 [0 0]"},
		{"skin.enabled = False; skin.material = 'hurt'; uEmission.setValue(5)", 0, "false 1 1 5 [0 0]"},
		{"skin.uAlpha.setValue (0, 2)", 0.5, "true 0 0.75 2 [0 0]"},
		{"skin.uAlpha.setValue(0, 2)", 9, "true 0 0 2 [0 0]"},
		{"skin.uAlpha.setValue(0, 2, 1)", 0.5, "true 0 1 2 [0 0]"},
		{"skin.uAlpha.setValue(0, 2, 1)", 1.25, "true 0 0.75 2 [0 0]"},
		{"skin.uAlpha.setValue(0, 1, 2)", 0, "true 0 0 2 [0 0]"},
		{"skin.uAlpha.setValueFrom(4, 8, 2); uEmission.setValue(skin.uAlpha.value() + skin.uAlpha.target())", 0.5, "true 0 5 12 [0 0]"},
		{"skin.uOffsetUV.x.setValue(3.5); skin.uOffsetUV.y.setValue(3.5)", 0, "true 0 1 2 [3.5 -0.5]"},
	} {
		model := scripted(t, "", []scene.Sequence{sequence("walk")}, 0.0, tc.source)
		run, looks := play(t, model, "A@0", 1+35*tc.after), NewMaterialState(model)
		run.Dress(looks)
		p := looks.Passes[0]
		wantText(t, tc.source, fmt.Sprint(p.Enabled, p.Variant, p.Uniforms.Alpha, p.Uniforms.Emission, p.Uniforms.OffsetUV)+printed(run), tc.want)
	}
}

func TestRule10(t *testing.T) {
	run := play(t, scripted(t, "", []scene.Sequence{sequence("walk")}, 0.0, "gun.speed.setValue(700); gun.angle.setValue(350)"), "A@0", 4)
	if angle := run.Value("gun.angle"); math.Abs(angle-50) > 1e-9 { // 20 degrees on each of three tics
		t.Errorf("the angle is %v", angle)
	}
}

func TestAScriptErrorStopsThatScriptAlone(t *testing.T) {
	run := play(t, scripted(t, "", []scene.Sequence{sequence("walk")},
		0.0, "print 1\nskin.uAlpha = 0\nprint 2", 0.0, "while True: pass", 0.0, "skin.material = 'x'", 0.0, "print 3"), "A@0", 1)
	wantText(t, "the log", printed(run), "1 1, 1 Info: line 2: uAlpha: an animated value cannot be assigned to; call its setValue, "+
		`1 Info: line 1: the script was stopped at the limit of 1000000 steps, 1 Info: line 1: material: there is no material "x", 1 3`)
	if len(run.Problems()) != 3 {
		t.Errorf("got the problems %+v", run.Problems())
	}
}

func TestGameTiming(t *testing.T) {
	model := actor(state("PAIN", sequence("pain")), state("FLINCH", sequence("die")), state("RUN", sequence("walk", always)))
	model.Game = &scene.GameAsset{Timing: &scene.Timing{States: map[string]scene.GameState{
		"PAIN": {Tics: 4, Next: "PAIN2"}, "PAIN2": {Tics: 3, Next: "FLINCH"}, "FLINCH": {Tics: 0, Next: "RUN"}, "RUN": {Tics: 2, Next: "RUN"},
	}}}
	run := play(t, model, "PAIN@0", 20)
	wantText(t, "with timing", story(run), "0 start pain, 7 start die, 7 start walk")
	run.SetTimed(false)
	wantText(t, "without", story(run), "0 start pain, 14 finish pain")
}

func TestAThingIsPlacedAsTheGameWould(t *testing.T) {
	for _, tc := range []struct {
		name string
		game scene.GameAsset
		want mgl32.Vec3 // where (0, 0, 1) goes
	}{
		{"offset", scene.GameAsset{Offset: mgl32.Vec3{1, 2, 3}}, mgl32.Vec3{1, 2, -2}},
		{"autoscale", scene.GameAsset{Autoscale: true}, mgl32.Vec3{0, 0, 6}}, // 1.2 * 10 over a height of 2
		{"toward the view, with an offset that does not turn", scene.GameAsset{Yaw: scene.ToView, Offset: mgl32.Vec3{5, 0, 0}}, mgl32.Vec3{6, 0, 0}},
		{"along its movement", scene.GameAsset{Yaw: scene.ToMovement, Pitch: scene.ToMovement}, mgl32.Vec3{0, 0.8, -0.6}},
		{"a weapon", scene.GameAsset{Weapon: true, Offset: mgl32.Vec3{1, 2, 3}}, mgl32.Vec3{0, 0, 1}},
	} {
		model := skinned(actor())
		model.Game = &tc.game
		run := NewRun(model, 1)
		run.Log(SetThing{Thing{Height: 10, Momentum: mgl32.Vec3{0, 3, 4}}}, 0)
		placement := run.Placement(&scene.Camera{Yaw: 90})
		wantPoint(t, tc.name, scene.TransformPoint(&placement, mgl32.Vec3{0, 0, 1}), tc.want[0], tc.want[1], tc.want[2])
	}
}
