package cli

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/pflag"

	"plinth/ui/internal/app"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

func benchOf(t *testing.T, arguments ...string) (result map[string]float64) {
	t.Helper()
	var raw map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(succeed(t, append([]string{"bench", "--json", "--frames", "1", "--size", "64x36"}, arguments...)...)), &raw))
	result = map[string]float64{}
	for _, key := range []string{"frame_ms", "cpu_ms", "draw_calls", "triangles"} {
		var number float64
		if err := json.Unmarshal(raw[key], &number); err != nil || number <= 0 || len(raw["renderer"]) < 3 {
			t.Fatalf("got %s for %s, on %s", raw[key], key, raw["renderer"])
		}
		result[key] = number
	}
	return result
}

func TestACrowdTakesNoMoreDraws(t *testing.T) {
	one, crowd := benchOf(t, demo), benchOf(t, demo, "--copies", "30")
	if crowd["draw_calls"] != 1 || crowd["triangles"] != 30*one["triangles"] {
		t.Errorf("one takes %v, and 30 take %v", one, crowd)
	}
}

func TestAHundredKnightsTakeOneDraw(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	if got := benchOf(t, filepath.Join(corpus, "gltf/KayKit-Knight/Knight.glb"), "--copies", "100"); got["draw_calls"] != 1 || got["triangles"] != 695200 {
		t.Errorf("got %v", got)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	t.Setenv("DISPLAY", "")
	for _, arguments := range [][]string{
		{demo, "--clip", "walk", "--show", "grid,shadow"},
		{demo, "--trigger", "WALK@0"},
		{filepath.Join(demo, "org.plinth.demo.pack/pip.md5mesh"), "--clip", "walk", "--copies", "5"},
	} {
		p, set, size := &program{Environment: Environment{Stderr: os.Stderr}}, pflag.NewFlagSet("", pflag.ContinueOnError), image.Pt(64, 36)
		p.flags.register(set)
		must(t, set.Parse(arguments))
		must(t, p.withViewport(t.Context(), set.Args(), size, func(a *app.App, s *viewport.Viewport) (err error) {
			turn := []world.Command{world.Orbit{Yaw: 1}}
			frame := func() {
				a.World.Advance(1.0 / 60)
				must(t, a.World.Do(turn...))
				_, err = s.Draw(a.World, size, 0)
			}
			must(t, a.Do(app.InWorld(world.SetLoop{On: true}, world.SetPlaying{On: true})))
			for range 5 {
				frame()
			}
			if allocations := testing.AllocsPerRun(20, frame); allocations > 0 || s.Stats.Triangles == 0 {
				t.Errorf("%q: %v allocations a frame, with %+v", arguments, allocations, s.Stats)
			}
			return err
		}))
	}
}
