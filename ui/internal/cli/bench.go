package cli

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const (
	// Frames before the first that counts compile the shaders.
	warmUpFrames = 3
	benchStep    = 1.0 / 60
)

// A benchResult is what bench --json prints. Its keys are a promise to other programs.
type benchResult struct {
	Renderer  string  `json:"renderer"`
	FrameMS   float64 `json:"frame_ms"`
	CPUMS     float64 `json:"cpu_ms"`
	DrawCalls int     `json:"draw_calls"`
	Triangles int     `json:"triangles"`
}

func (p *program) benchCommand() *cobra.Command {
	var asJSON bool
	frames := 120
	command := &cobra.Command{
		Use:     "bench FILE [ANIMATION...]",
		Short:   "Measure how long a frame takes",
		Long:    "Orbit the model a degree a frame while it plays its first clip, wait for the GPU each time, and print the medians.",
		Example: "  plinth bench knight.glb --copies 100 --samples 0",
		Args:    modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			size := cmp.Or(p.flags.size, image.Pt(1280, 720))
			return p.withViewport(ctx, paths, size, func(a *app.App, v *viewport.Viewport) error {
				result, err := p.bench(ctx, a.World, v, size, frames)
				switch {
				case err != nil:
				case asJSON:
					err = newEncoder(p.Stdout, "  ").Encode(result)
				default:
					_, err = fmt.Fprintf(p.Stdout, "Renderer    %s\nFrame       %.2f ms\nOf it, CPU  %.2f ms\nDraw calls  %d\nTriangles   %d\n",
						printable(result.Renderer), result.FrameMS, result.CPUMS, result.DrawCalls, result.Triangles)
				}
				return err
			})
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	command.Flags().Var(parsed{"N", func(text string) (err error) {
		frames, err = wholeNumber(text, 1, 1_000_000)
		return err
	}}, "frames", fmt.Sprintf("how many frames to time (default %d)", frames))
	return command
}

func (p *program) bench(ctx context.Context, w *world.World, v *viewport.Viewport, size image.Point, frames int) (benchResult, error) {
	commands := []world.Command{world.PlayAll{}, world.FitView{}}
	if !p.flags.hasQuality {
		commands = append(commands, world.SetQuality{Quality: scene.DraftQuality})
	}
	if p.flags.placesCamera() {
		commands = append(commands, p.flags.lookAt)
	}
	if err := w.Do(commands...); err != nil {
		return benchResult{}, err
	}
	var whole, cpu []time.Duration
	var calls, triangles []int
	for frame := -warmUpFrames; frame < frames; frame++ {
		began := time.Now()
		w.Advance(benchStep)
		err := w.Do(world.Orbit{Yaw: 1})
		switch {
		case err != nil:
		case frame < 0:
			_, err = v.Draw(w, size, p.flags.samples)
		default: // as in the window, whose frames do not each measure what their maps need
			_, err = v.Preview(w, size, p.flags.samples, scene.HighQuality)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return benchResult{}, err
		}
		submitted := time.Since(began)
		v.Renderer.Finish()
		if frame >= 0 {
			whole, cpu = append(whole, time.Since(began)), append(cpu, submitted)
			calls, triangles = append(calls, v.Stats.DrawCalls), append(triangles, v.Stats.Triangles)
		}
	}
	milliseconds := func(times []time.Duration) float64 { return math.Round(median(times).Seconds()*1e6) / 1e3 }
	return benchResult{v.Renderer.Name(), milliseconds(whole), milliseconds(cpu), median(calls), median(triangles)}, nil
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
