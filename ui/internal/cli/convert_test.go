package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantOutcome(t *testing.T, got outcome, code int, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if got.code != code || !strings.Contains(got.stdout+got.stderr, piece) {
			t.Errorf("got %+v, want the code %d and %q", got, code, piece)
		}
	}
}

func wantSameBounds(t *testing.T, got, want map[string]string) {
	t.Helper()
	var boxes [2]map[string][3]float64
	must(t, json.Unmarshal([]byte(got["bounds"]), &boxes[0]))
	must(t, json.Unmarshal([]byte(want["bounds"]), &boxes[1]))
	for _, end := range []string{"min", "max"} {
		for axis, value := range boxes[1][end] {
			if !(math.Abs(boxes[0][end][axis]-value) < 0.02) {
				t.Fatalf("the bounds are %s, want %s", got["bounds"], want["bounds"])
			}
		}
	}
}

func TestConvert(t *testing.T) {
	square, out := file(t, "a.dmf", squareDMF), filepath.Join(t.TempDir(), "b.obj")
	result := plinth(t, "convert", square, out)
	wantOutcome(t, result, 0, "OBJ cannot hold", `"gone" is missing`)
	if want := out + "\n" + strings.TrimSuffix(out, "obj") + "mtl\n"; result.stdout != want {
		t.Errorf("it lists %q, want %q", result.stdout, want)
	}
	wantKeys(t, infoOf(t, out), map[string]string{"triangles": "2", "bounds": `{"min":[0,0,3],"max":[2,2,3]}`})

	wantOutcome(t, plinth(t, "convert", square, out, "--detail", "0"), 1, "b.obj", "--force")
	wantKeys(t, infoOf(t, out), map[string]string{"triangles": "2"})
	succeed(t, "convert", "--force", square, out, "--detail", "0", "--up", "z", "--scale", "10")
	wantKeys(t, infoOf(t, out), map[string]string{"triangles": "1", "bounds": `{"min":[0,30,-20],"max":[20,30,0]}`})

	wantOutcome(t, plinth(t, "convert", square), 2, "the file to write")
	wantOutcome(t, plinth(t, "convert", square, "b.fbx"), 2, ".glb")
	wantOutcome(t, plinth(t, "convert", square, out, "--scale", "0"), 2, "--scale")
	wantOutcome(t, plinth(t, "convert", square+"x", out, "--force"), 1, "a.dmfx")
	wantOutcome(t, plinth(t, "convert", square, out, "--force", "--clip", "run"), 1, `no clip "run"`)
}

func TestConvertBakesThePose(t *testing.T) {
	for _, pose := range [][]string{{"--clip", "death", "--time", "0.9"}, {"--trigger", "ATTACK@0", "--time", "0.3"}} {
		out := filepath.Join(t.TempDir(), "b.glb")
		succeed(t, append([]string{"convert", demo, out}, pose...)...)
		baked := infoOf(t, out)
		wantKeys(t, baked, map[string]string{"clips": "[]", "bones": "0"})
		wantSameBounds(t, baked, infoOf(t, append([]string{demo}, pose...)...))
	}
}

func TestConvertKeepsEveryDetailLevelOfADMF(t *testing.T) {
	out := filepath.Join(t.TempDir(), "b.dmf")
	succeed(t, "convert", file(t, "a.dmf", squareDMF), out, "--detail", "0")
	wantKeys(t, infoOf(t, out), map[string]string{"triangles": "2"})
	wantKeys(t, infoOf(t, out, "--detail", "0"), map[string]string{"triangles": "1"})
}

// wantSameStates plays each state in a model and in its export.
func wantSameStates(t *testing.T, source, exported string, states ...string) {
	t.Helper()
	for _, state := range states {
		for _, seconds := range []string{"0.2", "0.6"} {
			flags := []string{"--trigger", state + "@0", "--time", seconds}
			got, want := infoOf(t, append(flags, exported)...), infoOf(t, append(flags, source)...)
			wantKeys(t, got, map[string]string{"triangles": want["triangles"]})
			wantSameBounds(t, got, want)
		}
	}
}

func TestAPackageBecomesAPackage(t *testing.T) {
	out := filepath.Join(t.TempDir(), "org.ex.pip_2.1.pack")
	wantOutcome(t, plinth(t, "convert", demo, out), 0, "onDamage", "flex springs")
	source := infoOf(t, demo)
	wantKeys(t, infoOf(t, out), map[string]string{"asset": source["asset"], "states": source["states"], "passes": source["passes"], "clips": source["clips"]})

	// The game has no deformers, so the poses to keep are those without them.
	stiff := filepath.Join(t.TempDir(), "org.ex.stiff.pack")
	must(t, os.CopyFS(stiff, os.DirFS(demo+"/org.plinth.demo.pack")))
	declared, err := os.ReadFile(filepath.Join(stiff, "Info.dei"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(stiff, "Info.dei"), []byte(strings.Replace(string(declared), "deform {", "deform { condition = False", 1)), 0o644))
	wantSameStates(t, stiff, out, "WALK", "DEATH")
	wantOutcome(t, plinth(t, "check", "--strict", out), 0, "no problems")
}

func realFile(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv("PLINTH_CORPUS") == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	return filepath.Join(os.Getenv("PLINTH_CORPUS"), name)
}

func TestAPackageKeepsItsKeysAndRotationVariables(t *testing.T) {
	source := filepath.Join(plant(t, "Info.dei", "path =", "mirror = True  front <0, 1, 0>  up <1, 0, 0>  offset <1, 2, 3>  path =",
		"animation {", "animation { variable spin { node = wing  axis <0.6, 0, 0.8>  angle = 20  speed = 90 }"), "org.ex.bat.pack")
	out := filepath.Join(t.TempDir(), "org.ex.b.pack")
	succeed(t, "convert", source, out)
	wantSameStates(t, source, out, "FLY", "HURT")
}

// The demon's blood grows by scaling its bones, which MD5 cannot do.
func TestRealPackagesBecomePackages(t *testing.T) {
	out := filepath.Join(t.TempDir(), "org.ex.a.pack")
	barrel, demon := realFile(t, "pack/barrel.pack"), realFile(t, "pack/pinky-spectre.pack")
	succeed(t, "convert", barrel, out)
	wantSameStates(t, barrel, out, "BAR1", "BEXP")
	wantOutcome(t, plinth(t, "convert", demon, out, "--force"), 0, "cannot scale")
	wantSameStates(t, demon, out, "SARG_RUN1")
}

func TestTheKnightAsAPackage(t *testing.T) {
	model, err := os.ReadFile(realFile(t, "gltf/KayKit-Knight/Knight.glb"))
	must(t, err)
	knight := file(t, "Knight.glb", string(model))
	must(t, os.WriteFile(knight+".dei", []byte(`asset model.thing.possessed {
		path = "Knight.glb"
		hidden <1H_Sword_Offhand, 2H_Sword, Badge_Shield, Rectangle_Shield, Spike_Shield>
		animation {
			state POSS_STND { sequence Idle { looping = True } }
			state POSS_RUN1 { sequence Running_A { looping = True } }
			state POSS_ATK1 { sequence 1H_Melee_Attack_Chop { priority = 2  mustFinish = True } }
			state POSS_DIE1 { sequence Death_A { priority = 5 } }
		}
	}`), 0o644))
	out := filepath.Join(t.TempDir(), "org.ex.knight.pack")
	succeed(t, "convert", knight, out)
	source, exported := infoOf(t, knight), infoOf(t, out)
	wantKeys(t, exported, map[string]string{"format": `"pack"`, "asset": `"model.thing.possessed"`, "warnings": "[]"})
	if !strings.EqualFold(exported["states"], source["states"]) {
		t.Errorf("the states are %s, want %s", exported["states"], source["states"])
	}
	wantSameStates(t, knight, out, "POSS_STND", "POSS_RUN1", "POSS_ATK1", "POSS_DIE1")
	if found := plinth(t, "check", out).stdout; strings.Contains(found, "[engine-") || strings.Contains(found, "error") {
		t.Errorf("check finds %s", found)
	}
}
