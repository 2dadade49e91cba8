package cli

import (
	"encoding/json"
	"math"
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
