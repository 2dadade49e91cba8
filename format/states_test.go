package format_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

const playable = `animation {
	movement { damping = 0.2  sequence flap { velocity <-0.5, 1.4>  phase = 0.25 }  sequence @0 { velocity <0, 0> } }
	state DIE { final = True  key = K  button = "Left bumper"  sequence flap {} }
	state HIT { interruptedBy <DIE, movement>  endedBy = DIE  sequence flap { additive = True  node = "arm é"  duration = 0.5 } }
}
scenarios { scenario duel { seed = 18446744073709551615  until = 3  inputs <"0 velocity 0 1", "1.2 trigger DIE"> } }`

func wantPlayable(t *testing.T, states []scene.State) {
	t.Helper()
	movement, die, hit := states[0], states[1], states[2]
	flap, still := movement.Sequences[0], movement.Sequences[1]
	wantEqual(t, "the movement", fmt.Sprint(movement.Damping, flap.Velocity, flap.Phase, flap.Looping, still.HasVelocity), "0.2 [-0.5 1.4] 0.25 true true")
	wantEqual(t, "the death", fmt.Sprintln(die.Final, die.Key, die.Button, die.Sequences[0].HasVelocity, die.Sequences[0].Duration), "true K Left bumper false -1\n")
	wantEqual(t, "the hit", fmt.Sprint(hit.InterruptedBy, hit.EndedBy, hit.Sequences[0].Additive, hit.Sequences[0].Duration), "[DIE movement] [DIE] true 0.5")
}

func TestTheKeysOfAPlayableCharacter(t *testing.T) {
	model := sidecar(playable).load(t, "bat.md5mesh")
	wantNoProblem(t, model)
	wantPlayable(t, model.States)
	wantEqual(t, "the scenario", fmt.Sprint(model.Scenarios), "[{duel 18446744073709551615 3 [0 velocity 0 1 1.2 trigger DIE]}]")
	for body, want := range map[string][]string{
		"animation { movement { sequence flap { velocity <1> } } }": {"value-invalid", "two numbers"},
		"animation { state A { interruptedBy <A, B> } }":            {"state-unknown", `"B"`},
		"scenarios { scenario a { seed = -1 } }":                    {"value-invalid", "whole number"},
	} {
		wantProblem(t, sidecar(body).load(t, "bat.md5mesh").Diagnostics, want[0], want[1])
	}
	named := sidecar("animation { state A { sequence final {}  sequence key {} } }").load(t, "bat.md5mesh").States[0]
	wantEqual(t, "sequences that have a key's name", fmt.Sprintln(named.Final, named.Key, len(named.Sequences)), "false  2\n")
}

func TestSavingAPlayableCharacter(t *testing.T) {
	wanted := sidecar(playable).load(t, "bat.md5mesh").Setup
	wanted.Scenarios = append(wanted.Scenarios, scene.Scenario{Name: "path", Inputs: []string{`0 material "" "a b"`}})
	path := filepath.Join(bat.write(t), "bat.md5mesh")
	for name, edit := range []func(*scene.Setup){
		func(s *scene.Setup) { *s = wanted.Clone() },
		func(s *scene.Setup) {
			s.States[0].Sequences[0].Velocity = mgl64.Vec2{0, 2}
			s.States[0].Sequences[1].HasVelocity = false
			s.States[1].Final = false
			s.States[2].InterruptedBy = nil
			s.States[2].EndedBy = []string{"DIE", "HIT"}
			s.Scenarios = []scene.Scenario{{Name: "duel", Seed: 2, Inputs: []string{"1 reset"}}}
		},
	} {
		made, after, err := change(t, path, "", edit)
		must(t, err)
		must(t, os.WriteFile(path+".dei", made.Files[path+".dei"], 0o644))
		model, err := loadAsset(t, path, "")
		must(t, err)
		if !model.Equal(&after) {
			t.Errorf("edit %d does not open again as it was:\n%s", name, made.Written)
		}
	}
}

func TestAGLBCarriesTheStates(t *testing.T) {
	saved := save(t, sidecar(playable).load(t, "bat.md5mesh"), "bat.glb")
	wantLoss(t, saved, "scenarios are left out")
	wantEqual(t, "the validator's errors", khronosErrors(t, saved.Files[0]), "")
	wantPlayable(t, reopen(t, saved).States)

	data, err := os.ReadFile(saved.Files[0])
	must(t, err)
	for damage, want := range map[[2]string]string{
		{`"version":1,`, `"version":2,`}: "version 2", {`"speed":1,`, `"speed":0,`}: "speed is 0", {`"name":"HIT"`, `"name":"DIE"`}: "an earlier one",
	} {
		model := files{"bat.glb": strings.Replace(string(data), damage[0], damage[1], 1)}.load(t, "bat.glb")
		wantProblem(t, model.Diagnostics, "states-unreadable", want)
	}
}

func TestStatesAsJSON(t *testing.T) {
	saved := save(t, sidecar(strings.Replace(playable, "final = True", "final = True  timeline { script at 0 { pass } }", 1)).load(t, "bat.md5mesh"), "bat.json")
	wantLoss(t, saved, "without their timelines and scripts")
	data, err := os.ReadFile(saved.Files[0])
	must(t, err)
	for _, piece := range []string{
		`{"format":"plinth-states","version":1,"ticsPerSecond":35,"clips":[{"name":"flap",`,
		`"velocity":[-0.5,1.4],"phase":0.25}`, `"blendSpace":{"points":[0,1],"edges":[[0,1]],"triangles":[]}`,
		`{"name":"DIE","next":"","final":true,"interruptedBy":[],"endedBy":[],"damping":0,"key":"K",`,
	} {
		if !strings.Contains(strings.Join(strings.Fields(string(data)), ""), piece) {
			t.Errorf("want %s in\n%s", piece, data)
		}
	}
	stateless := bat.load(t, "bat.md5mesh")
	_, err = format.Save(t.Context(), filepath.Join(t.TempDir(), "bat.mjs"), stateless, saveOptions(stateless))
	wantKind(t, err, format.ErrUnsupported)
}

func TestAWeaponsEntries(t *testing.T) {
	var definitions string
	for _, state := range []string{
		"FIST PUNG A_WeaponReady FIST", "GUNINIT GUNG A_Blink GUN", "GUN GUNG A_WeaponReady GUN", "GUNDOWN GUNG A_Lower GUNDOWN", "GUNUP GUNG A_Raise GUNUP",
		"GUNEMPTY GUNG A_Click GUNDOWN", "GUN2 GUNG A_ReFire GUN", "GUN1 GUNG A_Fire GUN2",
	} {
		f := strings.Fields(state)
		definitions += fmt.Sprintf("State { ID = %q; Sprite = %q; Action = %q; Next state = %q; Tics = 4; }\n", f[0], f[1], f[2], f[3])
	}
	info := metadata + "defsPath = defs\nasset model.weapon.gun { path = bat.md5mesh  animation { state GUN2 { sequence flap {} } } }"
	model := batPack("").with(files{"Info.dei": info, "defs/gun.ded": definitions}).loadPack(t)
	wantEqual(t, "entries", fmt.Sprint(model.Game.Timing.Entries), "[{Ready GUN} {Raise GUNUP} {Fire GUN1} {Lower GUNDOWN}]")
}

// randomStates uses every key that the module plays.
func randomStates(random *rand.Rand, model *scene.Model, nodes []string) (states []scene.State) {
	names := []string{"A", "B", `</script>'\`, "D", "E", scene.MovementState}
	sometimes := func(chance float64) bool { return random.Float64() < chance }
	someNames := func(chance float64) []string {
		if sometimes(chance) {
			return []string{names[random.IntN(len(names))], names[random.IntN(len(names))]}
		}
		return nil
	}
	blended := sometimes(0.7)
	for _, name := range names {
		state := scene.State{Name: name, Final: name == "E", InterruptedBy: someNames(0.2), EndedBy: someNames(0.2), Damping: 0.2 * float64(random.IntN(2))}
		if sometimes(0.5) {
			state.Next = names[random.IntN(len(names))]
		}
		moves := name == scene.MovementState
		for i := range map[bool]int{false: random.IntN(3), true: 5}[moves] {
			s := state.NewSequence(model.ClipRef(random.IntN(len(model.Clips))))
			s.Blend = 0.2 * float64(random.IntN(3))
			s.Speed = []float64{1, 1, 0.7, 2.5}[random.IntN(4)]
			if sometimes(0.2) {
				s.Duration = 0.5
			}
			if moves {
				s.HasVelocity = blended
				s.Velocity = mgl64.Vec2{4*random.Float64() - 2, 4 * random.Float64()}
				s.MinSpeed = float64(i)
				s.Phase = random.Float64()
			} else {
				s.Priority = 1 + random.IntN(3)
				s.Chance = []float64{1, 0.5}[random.IntN(2)]
				s.Looping, s.AlwaysTrigger, s.MustFinish, s.Additive = sometimes(0.3), sometimes(0.5), sometimes(0.3), sometimes(0.2)
				s.Node = nodes[random.IntN(len(nodes))]
			}
			state.Sequences = append(state.Sequences, s)
		}
		states = append(states, state)
	}
	return states
}

// A playStep is a frame of testdata/play.mjs, and the input that follows it.
type playStep struct {
	Time     float64     `json:"time"`
	Trigger  string      `json:"trigger,omitempty"`
	Velocity *mgl64.Vec2 `json:"velocity,omitempty"`
	Reset    bool        `json:"reset,omitempty"`
}

type playScript struct {
	GLB    string     `json:"glb"`
	Module string     `json:"module"`
	Seed   uint64     `json:"seed"`
	Nodes  []string   `json:"nodes"`
	Steps  []playStep `json:"steps"`

	model *scene.Model
	run   *anim.Run
}

func (s *playScript) addRandomSteps(random *rand.Rand) {
	for frame := range 400 {
		step := playStep{Time: (float64(frame) + 0.37) / 19}
		var input anim.Input
		switch draw := random.IntN(40); {
		case draw < 5:
			step.Trigger = s.model.States[random.IntN(len(s.model.States))].Name
			input = anim.EnterState{State: step.Trigger}
		case draw < 8:
			step.Velocity = &mgl64.Vec2{6*random.Float64() - 3, 5 * random.Float64()}
			input = anim.SetVelocity{Right: step.Velocity[0], Forward: step.Velocity[1]}
		case draw < 9:
			step.Reset = true
			input = anim.ResetObject{}
		}
		if input != nil {
			s.run.Log(input, step.Time)
		}
		s.Steps = append(s.Steps, step)
	}
}

func TestTheModulePlaysOnThreeJSAsPlinthDoes(t *testing.T) {
	robot, err := loadAsset(t, "../assets/demo/org.plinth.demo.pack/pip.md5mesh", "")
	must(t, err)
	glb := save(t, robot, "pip.glb")
	robot = reopen(t, glb)
	var bones []string
	for _, node := range robot.Nodes {
		if node.Bone {
			bones = append(bones, node.Name)
		}
	}
	var scripts []playScript
	for seed := range uint64(20) {
		random, model := rand.New(rand.NewPCG(seed, 15)), *robot
		model.States = randomStates(random, robot, []string{"", "", "", "chest", "shoulder.R"})
		script := playScript{GLB: glb.Files[0], Module: save(t, &model, "pip.mjs").Files[0], Seed: seed, Nodes: bones, model: &model, run: anim.NewRun(&model, seed)}
		script.addRandomSteps(random)
		scripts = append(scripts, script)
	}
	for i, result := range playOnThreeJS(t, scripts) {
		script, poser := scripts[i], anim.NewPoser(scripts[i].model)
		box := scene.EmptyBounds()
		for _, bone := range bones {
			box.Join(scene.BoundsOf([]mgl32.Vec3{poser.Pose().NodeMatrix(robot.FindNode(bone)).Col(3).Vec3()}))
		}
		var worst float32
		for frame, step := range script.Steps {
			script.run.Seek(step.Time)
			poser.PlayRun(script.run)
			for b, bone := range bones {
				worst = max(worst, poser.Pose().NodeMatrix(robot.FindNode(bone)).Col(3).Vec3().Sub(result.Poses[frame][b]).Len())
			}
		}
		var starts []string
		for _, d := range script.run.Decisions() {
			if d.Event == anim.Start {
				starts = append(starts, fmt.Sprintf("%.0f %s %s %s", d.Time*35, d.State, d.Clip, d.Node))
			}
		}
		wantEqual(t, fmt.Sprint("the starts with seed ", i), strings.Join(result.Starts, "\n"), strings.Join(starts, "\n"))
		if !(worst < 0.01*box.Size()[1]) || len(starts) == 0 {
			t.Errorf("seed %d: after %d starts, a bone is %g away in a skeleton of height %g", i, len(starts), worst, box.Size()[1])
		}
	}
}

type playResult struct {
	Starts []string
	Poses  [][]mgl32.Vec3
}

func playOnThreeJS(t *testing.T, scripts []playScript) (results []playResult) {
	t.Helper()
	three, err := filepath.Abs("../bin/tools/node_modules/three")
	must(t, err)
	data, err := json.Marshal(scripts)
	must(t, err)
	command := exec.CommandContext(t.Context(), "node", "testdata/play.mjs", three, filepath.Join(files{"script.json": string(data)}.write(t), "script.json"))
	var messages strings.Builder
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil || messages.Len() > 0 {
		t.Fatalf("three.js did not play cleanly (.ci/packages test installs it): %v\n%s", err, &messages)
	}
	must(t, json.Unmarshal(output, &results))
	wantEqual(t, "results", len(results), len(scripts))
	return results
}
