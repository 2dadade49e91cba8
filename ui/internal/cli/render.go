package cli

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const maxRate = 240

func (p *program) renderCommand() *cobra.Command {
	plan := capture.Plan{Rate: capture.DefaultRate}
	command := &cobra.Command{
		Use:   "render FILE [ANIMATION...] -o OUT",
		Short: "Draw a model to a picture or an animation, with no display",
		Long:  "Draw a model to a .png. A .gif, an .mp4, a .webm, or a name such as walk-%04d.png, gets an animation from --time up to --until.",
		Example: "  plinth render bat.pack --trigger BAT_DIE1@0 --time 0.5 -o bat.png\n" +
			"  plinth render knight.glb --clip Run --turntable -o run.gif\n  plinth render bat.pack --sheet -o states.png",
		Args: modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			plan.Size, plan.Samples = p.flags.size, p.flags.samples
			plan.Reframe = !p.flags.placesCamera()
			if !plan.Sheet {
				plan.Size = cmp.Or(plan.Size, image.Pt(1280, 720))
			}
			if err := p.checkPlan(&plan); err != nil {
				return err
			}
			if plan.Sheet && p.wantsAssetSheet(paths) {
				return p.renderAssetSheet(ctx, paths[0], plan)
			}
			return p.withViewport(ctx, paths, cmp.Or(plan.Size, image.Pt(1, 1)), func(a *app.App, v *viewport.Viewport) error {
				v.CatchShadows = true
				if plan.Animated() && p.flags.until == nil {
					plan.Until = max(plan.From, *cmp.Or(p.flags.scenarioEnd(a.World.Active().Setup), new(defaultEnd(a.World, &plan))))
				}
				return p.export(ctx, a.World, v, plan)
			})
		}),
	}
	set := command.Flags()
	set.StringVarP(&plan.Output, "output", "o", "", "the `FILE` to write; one that exists is replaced")
	set.Var(parsed{"N", func(text string) (err error) {
		plan.Rate, err = strconv.ParseFloat(text, 64)
		return unless(err == nil && plan.Rate >= 0.01 && plan.Rate <= maxRate, fmt.Sprintf("it must be from 0.01 to %d", maxRate))
	}}, "fps", fmt.Sprintf("frames a second of an animation (default %d)", capture.DefaultRate))
	set.BoolVar(&plan.Turntable, "turntable", false, "go once round the model during an animation")
	set.BoolVar(&plan.FrameCounter, "frame-counter", false, "write each frame's number in a corner of an animation")
	set.BoolVar(&plan.Sheet, "sheet", false, "draw a contact sheet of all states, or with none of all clips; of a folder, a tile for each asset")
	return command
}

// checkPlan gives the plan the times that the flags name, and finds wrong usage before anything is loaded.
func (p *program) checkPlan(plan *capture.Plan) error {
	f := &p.flags
	if plan.Output == "" {
		return usagef("render needs -o with the name of a .png, a .gif, an .mp4 or a .webm")
	}
	plan.From = *cmp.Or(f.time, new(0.0))
	plan.Until = *cmp.Or(f.until, &plan.From)
	if err := plan.Check(); err != nil {
		return usagef("render -o: %w", err)
	}
	if plan.Animated() && f.clip == "" && !f.playsStates() && f.until == nil && !plan.Turntable {
		return usagef("an animation needs something that moves: give --clip, --trigger or --turntable")
	}
	return plan.CheckOutput()
}

// defaultEnd is the latest of the instances' ends.
func defaultEnd(w *world.World, plan *capture.Plan) (end float64) {
	anyClip := slices.ContainsFunc(w.Instances, func(in *world.Instance) bool { return in.Playback.Clip != scene.None })
	for _, in := range w.Instances {
		if !anyClip || in.Playback.Clip != scene.None {
			end = max(end, playbackEnd(w, &in.Playback, plan))
		}
	}
	return end
}

// playbackEnd is that of the clip, of what was triggered, or of one turn.
func playbackEnd(w *world.World, playback *world.Playback, plan *capture.Plan) float64 {
	switch {
	case plan.Turntable && playback.Clip != scene.None:
		return plan.From + capture.TurnFor(w.End())
	case plan.Turntable:
		return max(plan.From+capture.TurnSeconds, playback.ScenarioEnd())
	case playback.Clip != scene.None:
		return max(plan.From, w.End())
	default:
		return max(plan.From, playback.ScenarioEnd())
	}
}

func (p *program) export(ctx context.Context, w *world.World, v *viewport.Viewport, plan capture.Plan) error {
	export, err := capture.Begin(w, v, plan)
	if err != nil {
		return err
	}
	defer export.Close()
	bar := newProgressBar(p.Stderr, filepath.Base(plan.Output))
	defer bar.clear()
	for !export.Done() {
		if ctx.Err() != nil {
			return fmt.Errorf("%s: the export was cancelled", plan.Output)
		}
		if err := export.Step(); err != nil {
			return err
		}
		bar.show(export.Progress())
	}
	return nil
}

// whileLoading makes a context while the files load, and calls a function without waiting for them.
func (p *program) whileLoading(paths []string, use func(*app.App, *viewport.Viewport) error) error {
	v := &viewport.Viewport{}
	a, err := p.load(paths, app.Config{Prepare: v.Prepare})
	if err != nil {
		return err
	}
	defer a.Close()

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	if err != nil {
		return err
	}
	defer closeContext()
	if err := v.Start(); err != nil {
		return err
	}
	defer v.Release()
	return use(a, v)
}

// withViewport hands the loaded files and a context to a function.
func (p *program) withViewport(ctx context.Context, paths []string, size image.Point, use func(*app.App, *viewport.Viewport) error) error {
	return p.whileLoading(paths, func(a *app.App, v *viewport.Viewport) error {
		v.WarmUp(a.World.View, size, p.flags.samples)
		if err := cmp.Or(a.Do(app.InWorld(world.Resize{Aspect: float32(size.X) / float32(size.Y)})), a.Wait(ctx)); err != nil {
			return err
		}
		p.printProblems(a, scene.Warning)
		err := use(a, v)
		for _, instance := range a.World.Instances {
			p.printDiagnostics(v.MapProblems(instance), scene.Warning)
		}
		return err
	})
}
