package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	demo = "../../../assets/demo"
	// A square from (0, 0) to (2, 2), 3 toward the camera. Its top left half is orange, and shows only at high detail.
	squareDMF = `DMF1
<Part> Name(top) MinDetailLevel(2) <Triangle> Z[0](-3) Y[1](2) Z[1](-3) X[2](2) Y[2](2) Z[2](-3) CG[0](0.4) CG[1](0.4) CG[2](0.4) CB[0](0) CB[1](0) CB[2](0)
<Part> Name(bottom) Texture[0](gone) <Triangle> Z[0](-3) X[1](2) Y[1](2) Z[1](-3) X[2](2) Z[2](-3)`
)

type outcome struct {
	code           int
	stdout, stderr string
}

// plinth runs a command line with no display.
func plinth(t *testing.T, arguments ...string) outcome {
	t.Helper()
	t.Setenv("DISPLAY", "")
	var stdout, stderr bytes.Buffer
	noWindow := func(context.Context, Launch) error { return fmt.Errorf("%q opened the window", arguments) }
	code := Run(t.Context(), arguments, Environment{Stdout: &stdout, Stderr: &stderr, OpenWindow: noWindow})
	return outcome{code, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, arguments ...string) string {
	t.Helper()
	result := plinth(t, arguments...)
	if result.code != 0 {
		t.Fatalf("%q: exit code %d: %s", arguments, result.code, result.stderr)
	}
	return result.stdout
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(content), 0o644))
	return name
}

// infoOf returns each key's JSON, so that the test pins the keys' spelling too.
func infoOf(t *testing.T, arguments ...string) map[string]string {
	t.Helper()
	var raw map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(succeed(t, append([]string{"info", "--json"}, arguments...)...)), &raw))
	values := map[string]string{}
	for key, value := range raw {
		var compact bytes.Buffer
		must(t, json.Compact(&compact, value))
		values[key] = compact.String()
	}
	return values
}

func wantKeys(t *testing.T, got, want map[string]string) {
	t.Helper()
	for key, value := range want {
		if got[key] != value {
			t.Errorf("%s is %s, want %s", key, got[key], value)
		}
	}
}

func TestInfo(t *testing.T) {
	square := file(t, "a b.dmf", squareDMF)
	info := infoOf(t, square)
	wantKeys(t, info, map[string]string{
		"format": `"dmf"`, "asset": `"a b.dmf"`, "assets": `["a b.dmf"]`, "triangles": "2", "vertices": "6", "bones": "0", "area": "4",
		"bounds": `{"min":[0,0,3],"max":[2,2,3]}`, "clips": "[]", "states": "[]", "passes": "[]",
	})
	if want := `"code":"texture-missing","message":"texture \"gone\"`; !strings.Contains(info["warnings"], want) || !strings.Contains(info["warnings"], `a b.dmf: line 3"`) {
		t.Errorf("the warnings are %s", info["warnings"])
	}
	wantKeys(t, infoOf(t, "--detail", "1", square, "--up", "z"), map[string]string{
		"area": "2", "bounds": `{"min":[0,3,-2],"max":[2,3,0]}`,
		"meshes": `[{"name":"top","triangles":1,"visible":false},{"name":"bottom","triangles":1,"visible":true}]`,
	})
	if text := succeed(t, "info", square); !strings.Contains(text, "2 x 2 x 0") {
		t.Errorf("got %s", text)
	}
}

func TestTheDemoHasNoProblems(t *testing.T) {
	wantKeys(t, infoOf(t, demo), map[string]string{
		"format": `"pack"`, "assets": `["model.thing.pip","rigged_lamp.dmf","steerable_pip.md5mesh"]`, "warnings": "[]", "notes": "[]", "passes": `[{"name":"body","enabled":true}]`,
	})
	wantKeys(t, infoOf(t, demo, "--asset", "rigged_lamp.dmf"), map[string]string{"bones": "4", "shapes": "2", "warnings": "[]"})
}

func TestAStateAndItsClipGiveTheSamePose(t *testing.T) {
	// Springs remember what played before, so the antenna has none here.
	stiff := filepath.Join(t.TempDir(), "demo")
	must(t, os.CopyFS(stiff, os.DirFS(demo)))
	declaration := filepath.Join(stiff, "org.plinth.demo.pack", "Info.dei")
	text, err := os.ReadFile(declaration)
	must(t, err)
	must(t, os.WriteFile(declaration, bytes.Replace(text, []byte("flex antenna"), []byte("# flex antenna"), 1), 0o644))
	byState := infoOf(t, stiff, "--trigger", "WALK@0", "--trigger", "DEATH@1", "--time", "1.5")["bounds"]
	if byClip := infoOf(t, stiff, "--clip", "death", "--time", "0.5")["bounds"]; byState != byClip || byState == infoOf(t, stiff)["bounds"] {
		t.Errorf("by state %s, by clip %s", byState, byClip)
	}
}

func TestTrace(t *testing.T) {
	// Pain lasts 0.7 s, which is 24.5 tics. A timeline first runs on the tic after its sequence starts.
	got := succeed(t, "trace", demo, "--json", "--trigger", "PAIN@0", "--trigger", "WALK@0.19", "--until", "1")
	want := `{"time":0,"event":"trigger","state":"PAIN","clip":"","node":"","priority":0,"reason":"the state was entered"}
{"time":0,"event":"start","state":"PAIN","clip":"pain","node":"","priority":3,"reason":"nothing was playing"}
{"time":0.028571429,"event":"script","state":"PAIN","clip":"","node":"","priority":0,"reason":"the timeline flash runs its script at 0 s"}
{"time":0.2,"event":"trigger","state":"WALK","clip":"","node":"","priority":0,"reason":"the state was entered"}
{"time":0.2,"event":"queue","state":"WALK","clip":"walk","node":"","priority":1,"reason":"priority 1 is below pain's 3"}
{"time":0.714285714,"event":"finish","state":"PAIN","clip":"pain","node":"","priority":3,"reason":"it reached its end, at 0.7 s"}
{"time":0.714285714,"event":"start","state":"WALK","clip":"walk","node":"","priority":1,"reason":"it was waiting, and pain has finished"}
{"time":0.742857143,"event":"script","state":"WALK","clip":"","node":"","priority":0,"reason":"the timeline awake runs its script at 0 s"}
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
	if first, other := succeed(t, "trace", demo, "--seed", "5"), succeed(t, "trace", demo, "--seed", "6"); first != succeed(t, "trace", demo, "--seed", "5") || first == other {
		t.Error("the seed does not decide the trace")
	}
}

func render(t *testing.T, arguments ...string) image.Image {
	t.Helper()
	output := file(t, "out.png", "to be replaced")
	succeed(t, append([]string{"render", "-o", output}, arguments...)...)
	data, err := os.ReadFile(output)
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	return picture
}

func wantPixel(t *testing.T, picture image.Image, x, y int, want color.NRGBA) {
	t.Helper()
	if got := color.NRGBAModel.Convert(picture.At(x, y)); got != want {
		t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

func TestRender(t *testing.T) {
	square := file(t, "a.dmf", squareDMF)
	flat := []string{square, "--size", "200x100", "--ortho", "--shading", "unlit", "--view"}
	// The square fills 88 of the 100 rows, so it runs from (56, 6) to (144, 94).
	picture := render(t, append(flat, "front", "--background", "#204060")...)
	if picture.Bounds() != image.Rect(0, 0, 200, 100) {
		t.Errorf("the size is %v", picture.Bounds())
	}
	wantPixel(t, picture, 57, 7, color.NRGBA{255, 102, 0, 255})
	wantPixel(t, picture, 54, 7, color.NRGBA{0x20, 0x40, 0x60, 255})
	wantPixel(t, picture, 57, 4, color.NRGBA{0x20, 0x40, 0x60, 255})
	wantPixel(t, render(t, append(flat, "back", "--background", "transparent", "--show", "grid,shadow")...), 100, 50, color.NRGBA{})
}

func TestExitCodes(t *testing.T) {
	bad, square := file(t, "bad.dmf", "DMF1\n<Part>\n<Triangle> X[0](x\x1b)"), file(t, "a.dmf", squareDMF)
	for _, tc := range []struct {
		arguments []string
		code      int
		message   string
	}{
		{[]string{"info", bad}, 1, "bad.dmf: line 3: the value of X"},
		{[]string{"info", "gone.dmf"}, 1, "gone.dmf: no such file"},
		{[]string{"info", demo, "--asset", "x"}, 1, "it has model.thing.pip, rigged_lamp.dmf"},
		{[]string{"info", demo, "--clip", "x"}, 1, "it has attack, death"},
		{[]string{"trace", demo, "--trigger", "x@0"}, 1, "it has STAND, WALK"},
		{[]string{"trace", square}, 1, "no states"},
		{[]string{"render", square, "-o", "gone/a.png"}, 1, "gone/a.png cannot be written"},
		{[]string{"render", square, "-o", "a.png", "--environment", "gone.hdr"}, 1, "gone.hdr"},
		{[]string{"info", square, "--environment", "moon"}, 2, "one of studio, daylight, sunset, overcast, white, or a .hdr file"},
		{[]string{"info", square, "--quality", "best"}, 2, "one of draft, normal, high"},
		{[]string{"info", square, "--exposure", "NaN"}, 2, "from -20 to 20"},
		{[]string{"info", square, "--fov", "180"}, 2, "from 0.1 to 170"},
		{[]string{"info", square, "--eye", "1,2"}, 2, "like 0,1.5,-4"},
		{[]string{"info", square, "--eye", "1,2,3", "--target", "1,2,3"}, 2, "the same point"},
		{[]string{"info"}, 2, "takes one file"},
		{[]string{"render", square}, 2, "needs -o"},
		{[]string{"--nonsense"}, 2, "unknown flag"},
		{[]string{"info", square, "--time", "NaN"}, 2, "from 0 to 86400"},
		{[]string{"info", square, "--size", "0x5"}, 2, "like 1280x720"},
		{[]string{"info", square, "--fog", "#808080,1,Inf"}, 2, "like '#808080,50,200'"},
		{[]string{"info", square, "--fog", "#808080,1,2,3"}, 2, "like '#808080,50,200'"},
		{[]string{"info", square, "--view", "side"}, 2, "one of three-quarter, front"},
		{[]string{"info", demo, "--clip", "walk", "--trigger", "WALK@0"}, 2, "give one of them"},
	} {
		if got := plinth(t, tc.arguments...); got.code != tc.code || got.stdout != "" || !strings.Contains(got.stderr, tc.message) || strings.Contains(got.stderr, "\x1b") {
			t.Errorf("%q: got %+v, want code %d and %q", tc.arguments, got, tc.code, tc.message)
		}
	}
}

func TestAnimationsNamedAfterTheModelJoinIt(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(demo, "org.plinth.demo.pack", name))
		must(t, err)
		return string(data)
	}
	mesh, animation := file(t, "pip.md5mesh", read("pip.md5mesh")), file(t, "pip_fall.md5anim", read("pip_death.md5anim"))
	wantKeys(t, infoOf(t, mesh, animation, "--clip", "fall", "--time", "1"), map[string]string{
		"clips": `[{"name":"fall","duration":1.6}]`, "triangles": infoOf(t, mesh)["triangles"],
	})
	if got := plinth(t, "info", file(t, "a.dmf", squareDMF), animation); got.code != 1 || !strings.Contains(got.stderr, "none of the bones") {
		t.Errorf("got %+v", got)
	}
	// Alone, it is a skeleton that fills the picture.
	picture, drawn := render(t, animation, "--size", "100x100", "--background", "transparent", "--samples", "0"), image.Rectangle{}
	for i := range 100 * 100 {
		if _, _, _, alpha := picture.At(i%100, i/100).RGBA(); alpha > 0 {
			drawn = drawn.Union(image.Rect(i%100, i/100, i%100+1, i/100+1))
		}
	}
	if drawn.Dy() < 75 || drawn.Dy() > 98 {
		t.Errorf("the bones cover %v", drawn)
	}
}

func TestAnySizeAndPlaceGiveTheSamePicture(t *testing.T) {
	// Red lies a thousandth of the model's size in front of green, and comes first.
	at := func(offset, size float64) image.Image {
		var text string
		for _, v := range [][6]float64{{0, 0, 1e-3, 1}, {1, 0, 1e-3, 1}, {0, 1, 1e-3, 1}, {0, 0, 0, 0, 1}, {1, 0, 0, 0, 1}, {0, 1, 0, 0, 1}} {
			text += fmt.Sprintln("v", offset+size*v[0], offset+size*v[1], offset+size*v[2], v[3], v[4], v[5])
		}
		return render(t, file(t, "a.obj", text+"f 1 2 3\nf 4 5 6"), "--size", "64x64", "--shading", "unlit", "--background", "transparent")
	}
	for _, picture := range []image.Image{at(0, 1), at(0, 0.001), at(0, 100000), at(5e6, 1)} {
		for x := 18; x < 30; x++ {
			wantPixel(t, picture, x, 38, color.NRGBA{255, 0, 0, 255})
		}
		wantPixel(t, picture, 50, 10, color.NRGBA{})
	}
}
