package cli

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/viewer"
	"plinth/ui/internal/viewport"
)

const mostRate = 240

func (p *program) renderCommand() *cobra.Command {
	plan := capture.Plan{Rate: capture.UsualRate, Reframe: true}
	command := &cobra.Command{
		Use:   "render FILE [ANIMATION...] -o OUT",
		Short: "Draw a model to a picture or an animation, with no display",
		Long:  "Draw a model to a .png. A .gif, or a name such as walk-%04d.png, gets an animation from --time up to --until.",
		Example: "  plinth render bat.pack --trigger BAT_DIE1@0 --time 0.5 -o bat.png\n" +
			"  plinth render knight.glb --clip Run --turntable -o run.gif\n  plinth render bat.pack --sheet -o states.png",
		Args: modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			if plan.Size, plan.Samples = p.flags.size, p.flags.samples; !plan.Sheet {
				plan.Size = cmp.Or(plan.Size, image.Pt(1280, 720))
			}
			if err := p.checkPlan(&plan); err != nil {
				return err
			}
			return p.onStage(ctx, paths, cmp.Or(plan.Size, image.Pt(1, 1)), func(v *viewer.Viewer, s *viewport.Stage) error {
				if plan.Animated() && p.flags.until == nil {
					plan.Until = usualEnd(v.Subject, &plan)
				}
				return p.export(ctx, v, s, plan)
			})
		}),
	}
	set := command.Flags()
	set.StringVarP(&plan.Output, "output", "o", "", "the `FILE` to write; one that exists is replaced")
	set.Var(parsed{"N", func(text string) (err error) {
		plan.Rate, err = strconv.ParseFloat(text, 64)
		return unless(err == nil && plan.Rate >= 0.01 && plan.Rate <= mostRate, fmt.Sprintf("it must be from 0.01 to %d", mostRate))
	}}, "fps", fmt.Sprintf("frames a second of an animation (default %d)", capture.UsualRate))
	set.BoolVar(&plan.Turntable, "turntable", false, "go once round the model during an animation")
	set.BoolVar(&plan.Sheet, "sheet", false, "draw a contact sheet of all states, or with none of all clips")
	return command
}

// checkPlan gives the plan the times that the flags name, and finds wrong usage before anything is loaded.
func (p *program) checkPlan(plan *capture.Plan) error {
	f := &p.flags
	if plan.Output == "" {
		return usagef("render needs -o with the name of a .png or a .gif")
	}
	plan.From = *cmp.Or(f.time, new(0.0))
	plan.Until = *cmp.Or(f.until, &plan.From)
	if err := plan.Check(); err != nil {
		return usagef("render -o: %w", err)
	}
	if plan.Animated() && f.clip == "" && len(f.cues) == 0 && f.until == nil && !plan.Turntable {
		return usagef("an animation needs something that moves: give --clip, --trigger or --turntable")
	}
	return nil
}

// usualEnd is that of the clip, of what was triggered, or of one turn.
func usualEnd(s *viewer.Subject, plan *capture.Plan) float64 {
	switch {
	case plan.Turntable && s.Clip != scene.None:
		return plan.From + capture.TurnFor(s.End())
	case plan.Turntable:
		return max(plan.From+capture.TurnSeconds, s.ScenarioEnd())
	case s.Clip != scene.None:
		return max(plan.From, s.End())
	default:
		return max(plan.From, s.ScenarioEnd())
	}
}

func (p *program) export(ctx context.Context, v *viewer.Viewer, s *viewport.Stage, plan capture.Plan) error {
	export, err := capture.Begin(v, s, plan)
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

// onStage loads the files while it makes a context, and then hands both to a function.
func (p *program) onStage(ctx context.Context, paths []string, size image.Point, use func(*viewer.Viewer, *viewport.Stage) error) error {
	s := &viewport.Stage{}
	v, err := p.load(paths, viewer.Config{Prepare: s.Prepare})
	if err != nil {
		return err
	}
	defer v.Close()

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	if err != nil {
		return err
	}
	defer closeContext()
	if err := s.Start(); err != nil {
		return err
	}
	defer s.Release()

	if err := cmp.Or(v.Do(viewer.Resize{Aspect: float32(size.X) / float32(size.Y)}), v.Wait(ctx)); err != nil {
		return err
	}
	p.printProblems(v, scene.Warning)
	return use(v, s)
}
