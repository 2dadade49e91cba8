package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The walker's walk goes 1.2 a second, with the left foot down from 0.1 to 0.7 s. Its limp goes 0.6 a second, that foot slips by
// 0.08, and its left forearm ends 20 degrees from where it began. The giant's legs are twice as long, and it has no clips.
const walker, giant = "../../testdata/walker.glb", "../../testdata/giant.glb"

// analysed has the keys that are promised, spelled out.
type analysed struct {
	Clips []struct {
		Name  string  `json:"name"`
		Speed float64 `json:"speed"`
		Loop  struct {
			Bone     string  `json:"bone"`
			Degrees  float64 `json:"degrees"`
			Distance float64 `json:"distance"`
		} `json:"loop"`
		Feet []struct {
			Bone     string       `json:"bone"`
			Contacts [][2]float64 `json:"contacts"`
			Slide    float64      `json:"slide"`
		} `json:"feet"`
	} `json:"clips"`
	Transitions []struct {
		Time float64 `json:"time"`
		Jump struct {
			Bone    string  `json:"bone"`
			Degrees float64 `json:"degrees"`
		} `json:"jump"`
	} `json:"transitions"`
}

func analysisOf(t *testing.T, arguments ...string) (a analysed) {
	t.Helper()
	must(t, json.Unmarshal([]byte(succeed(t, append([]string{"analyze", "--json"}, arguments...)...)), &a))
	return a
}

func wantText(t *testing.T, got string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(got, piece) {
			t.Errorf("%q is not in %q", piece, got)
		}
	}
}

// withSidecar returns a copy of a model, beside a copy of the walker.
func withSidecar(t *testing.T, model, body string) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Dir(walker))))
	copied := filepath.Join(folder, filepath.Base(model))
	must(t, os.WriteFile(copied+".dei", []byte("asset model.thing.a {\n"+body+"\n}"), 0o644))
	return copied
}

func TestAnalyze(t *testing.T) {
	var got []string
	for _, c := range analysisOf(t, walker).Clips {
		got = append(got, fmt.Sprintf("%s %.3f %q %.1f %.3f %s %.2f %.3f", c.Name, c.Speed, c.Loop.Bone, c.Loop.Degrees, c.Loop.Distance, c.Feet[0].Bone, c.Feet[0].Contacts, c.Feet[0].Slide))
	}
	wantText(t, strings.Join(got, "\n"), `walk 1.200 "" 0.0 0.000 LeftFoot [[0.10 0.70]] 0.000`, `limp 0.600 "LeftForeArm" 20.0 0.000 LeftFoot [[0.10 0.70]] 0.080`)

	faster := analysisOf(t, walker, "--clip", "walk", "--speed", "2").Clips
	if len(faster) != 1 || math.Abs(faster[0].Feet[1].Slide-0.8*0.6) > 1e-3 || math.Abs(faster[0].Speed-1.2) > 1e-3 {
		t.Errorf("at a speed of 2: %+v", faster)
	}
	wantText(t, succeed(t, "analyze", walker), "limp: 1 s, 0.6 units a second", "slides 0.08", "jumps by 20.0°")
	wantText(t, succeed(t, "analyze", giant, "--json"), `"clips": []`)
	if result := plinth(t, "analyze", walker, "--trigger", "WALK"); result.code != wrongUsage {
		t.Errorf("one trigger: %+v", result)
	}
}

func TestAnalyzeATransition(t *testing.T) {
	// After 0.8 s of the limp the forearm is 16 degrees on. The legs of another layer stay out of it.
	for blend, want := range map[string]float64{"0": 16, "0.3": 0} {
		model := withSidecar(t, walker, "animation { state A { sequence limp { node = LeftForeArm } }  state B { sequence walk { node = LeftForeArm  blend = "+blend+" } } }")
		a := analysisOf(t, model, "--trigger", "A@0", "--trigger", "B@0.8")
		if len(a.Transitions) != 1 || math.Abs(a.Transitions[0].Time-0.8) > 1e-3 || math.Abs(a.Transitions[0].Jump.Degrees-want) > 0.1 {
			t.Errorf("with a blend of %s: %+v", blend, a.Transitions)
		}
	}
}

func TestCheckWarnsOfASeam(t *testing.T) {
	result := plinth(t, "check", "--strict", withSidecar(t, walker, "animation { state A { sequence limp { looping = True } } }"))
	wantText(t, result.stdout, "line 2", `"LeftForeArm" jumps by 20.0°`, "[loop-seam]")
	succeed(t, "check", "--strict", withSidecar(t, walker, `animation {
		state A { sequence walk { looping = True } }  state B { sequence limp { priority = 2 } }
		state C { sequence limp { looping = True  node = RightShoulder } } }`), "--json")
}

func TestRetargeting(t *testing.T) {
	wantSpeed := func(when string, arguments ...string) {
		t.Helper()
		if clips := analysisOf(t, arguments...).Clips; len(clips) != 2 || math.Abs(clips[0].Speed-2.4) > 0.03 || clips[0].Feet[0].Slide > 0.02 {
			t.Errorf("%s: %+v", when, clips)
		}
	}
	wantSpeed("named after the model", giant, walker)
	wantSpeed("in a sidecar", withSidecar(t, giant, `animations <"walker.glb">`))
	baked := filepath.Join(t.TempDir(), "baked.glb")
	wantText(t, plinth(t, "convert", giant, walker, baked).stderr, "note: walker.glb: its clips are retargeted", "2 times the size")
	wantSpeed("exported", baked)

	// With nothing to drive its legs, it stands.
	const still = `retarget "walker.glb" { bones <"", thigh_l, "", thigh_r, "", calf_l, "", calf_r> }`
	paired := withSidecar(t, giant, still)
	for _, arguments := range [][]string{{paired, filepath.Join(filepath.Dir(paired), "walker.glb")}, {paired, walker}, {withSidecar(t, giant, `animations <"walker.glb">`+"\n"+still)}} {
		if clips := analysisOf(t, arguments...).Clips; clips[0].Speed > 0.5 {
			t.Errorf("%q: %+v", arguments, clips[0])
		}
	}
	if result := plinth(t, "info", giant, walker, "--retarget", "off"); result.code != failure || !strings.Contains(result.stderr, "none of the bones") {
		t.Errorf("with no retargeting: %+v", result)
	}
	wantText(t, plinth(t, "info", walker, walker, "--retarget", "on").stderr, "as those of the same rig")
}

func TestCheckAgainstABudget(t *testing.T) {
	// The walker has a triangle for each of its 22 bones but the hips, reaches from its toes at 0.02 to 1.62, and has one weight a vertex.
	const limits = `{"triangles": 21, "bones": 23, "weights": 1, "materials": 1, "texture_size": 0, "texture_memory": 0, "height": 1.61, "min_height": 1.59}`
	var utf16 []byte
	for _, letter := range []byte(limits) {
		utf16 = append(utf16, letter, 0)
	}
	for _, text := range []string{limits, "\ufeff" + limits, "\xff\xfe" + string(utf16)} {
		succeed(t, "check", walker, "--budget", file(t, "b.json", text))
	}
	for text, want := range map[string]string{
		`{"triangles": 20}`:     "it has 21 triangles",
		`{"bones": 22}`:         "it has 23 bones",
		`{"weights": 0}`:        "sets weights to 0 [over-budget]",
		`{"materials": 0}`:      "sets materials to 0",
		`{"height": 1.5}`:       "it has 1.6 m",
		`{"min_height": 1.7}`:   "sets min_height to 1.7",
		`{"tris": 5}`:           `no key "tris"`,
		"{\n\"bones\": \"5\"}":  "b.json: line 2",
		`{"triangles": -1}`:     "not negative",
		`{"texture_size":null}`: "not negative",
		`{}`:                    "sets no limit",
	} {
		result := plinth(t, "check", walker, "--budget", file(t, "b.json", text))
		if result.code != failure || !strings.Contains(result.stdout+result.stderr, want) {
			t.Errorf("%s: %+v", text, result)
		}
	}
}
