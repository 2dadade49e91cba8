package cli

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/format"
)

// A reportCase is a small file with a trait that another tool got wrong, and what it should give.
type reportCase struct {
	Name, File, Why string
	Args            []string
	Expect          struct {
		Bounds    *[2][3]float64
		Triangles *int
		Clips     []string
		Pixels    []expectedPixel
	}
}

// An expectedPixel lies at fractions of the drawn model's box, from the left and the top.
type expectedPixel struct {
	x, y      float64
	rgba      [4]int
	tolerance int
}

func (p *expectedPixel) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.x, &p.y, &p.rgba, &p.tolerance})
}

func TestReportedFiles(t *testing.T) {
	if os.Getenv("PLINTH_SUITES") == "" {
		t.Skip("it needs the folder that PLINTH_SUITES names")
	}
	folder := filepath.Join(os.Getenv("PLINTH_SUITES"), "reports")
	lines, err := os.ReadFile(filepath.Join(folder, "cases.jsonl"))
	must(t, err)
	for _, prefix := range []string{"ply-", "dae-", "dds-", "psd-", "zip-", "pixel-art-", "fbx-", "md3-", "gltf-", "vrm0-"} {
		found := false
		for line := range bytes.Lines(lines) {
			var c reportCase
			must(t, json.Unmarshal(line, &c))
			if strings.HasPrefix(c.Name, prefix) {
				found = true
				t.Run(c.Name, func(t *testing.T) { c.run(t, folder) })
			}
		}
		if !found {
			t.Errorf("the suite has no case that begins with %s", prefix)
		}
	}
}

func (c *reportCase) run(t *testing.T, folder string) {
	if filepath.Ext(c.File) == ".dae" && !slices.Contains(format.ModelExtensions(), ".dae") {
		t.Skip("it needs Assimp")
	}
	t.Log(c.Why)
	arguments := append([]string{filepath.Join(folder, c.File)}, c.Args...)
	var info struct {
		Triangles int
		Bounds    struct{ Min, Max [3]float64 }
		Clips     []struct{ Name string }
	}
	must(t, json.Unmarshal([]byte(succeed(t, append([]string{"info", "--json"}, arguments...)...)), &info))
	switch want := c.Expect; {
	case want.Bounds != nil:
		got := [2][3]float64{info.Bounds.Min, info.Bounds.Max}
		for i := range 6 {
			if !(math.Abs(got[i/3][i%3]-want.Bounds[i/3][i%3]) <= 0.02) {
				t.Fatalf("the bounds are %v, want %v", got, *want.Bounds)
			}
		}
	case want.Triangles != nil:
		if info.Triangles != *want.Triangles {
			t.Errorf("%d triangles, want %d", info.Triangles, *want.Triangles)
		}
	case want.Clips != nil:
		if !slices.EqualFunc(info.Clips, want.Clips, func(clip struct{ Name string }, name string) bool { return clip.Name == name }) {
			t.Errorf("the clips are %q, want %q", info.Clips, want.Clips)
		}
	case want.Pixels != nil:
		wantPixelsOnModel(t, arguments, want.Pixels...)
	default:
		t.Error("the case expects nothing that this test knows")
	}
}

// wantPixelsOnModel draws a model unlit, from the front.
func wantPixelsOnModel(t *testing.T, arguments []string, pixels ...expectedPixel) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "out.png")
	succeed(t, slices.Concat(strings.Fields("render --size 256x256 --view front --ortho --shading unlit --background transparent -o"), []string{name}, arguments)...)
	data, err := os.ReadFile(name)
	must(t, err)
	drawn, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	var box image.Rectangle
	for y := range drawn.Bounds().Dy() {
		for x := range drawn.Bounds().Dx() {
			if _, _, _, alpha := drawn.At(x, y).RGBA(); alpha > 0 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	for _, want := range pixels {
		at := box.Min.Add(image.Pt(int(want.x*float64(box.Dx())), int(want.y*float64(box.Dy()))))
		got, _ := color.NRGBAModel.Convert(drawn.At(at.X, at.Y)).(color.NRGBA)
		for channel, value := range [4]uint8{got.R, got.G, got.B, got.A} {
			if off := int(value) - want.rgba[channel]; max(off, -off) > want.tolerance {
				t.Errorf("%q: the pixel at %g, %g is %v, want %v", arguments, want.x, want.y, got, want.rgba)
				break
			}
		}
	}
}
