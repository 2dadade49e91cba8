package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
)

const maxFrameRate = 1000

func (p *program) convertCommand() *cobra.Command {
	var export app.ExportModel
	command := &cobra.Command{
		Use:   "convert IN [ANIMATION...] OUT",
		Short: "Write a model in the format of OUT's extension",
		Long: "Writes a model in the format of OUT's extension, with its textures beside it, and says what that format cannot hold.\n" +
			"With --clip or --trigger, the pose at --time is baked into still meshes.",
		Example: "  plinth convert bat.fbx bat.glb\n  plinth convert bat.glb --clip flap --time 0.5 bat.stl",
		Args: func(_ *cobra.Command, arguments []string) error {
			return unless(len(arguments) >= 2 && !slices.Contains(arguments, ""), "convert takes a model, any files of animations, and then the file to write")
		},
		RunE: work(func(ctx context.Context, paths []string) error {
			export.Name, export.Bake = paths[len(paths)-1], p.flags.clip != "" || p.flags.playsStates()
			if _, err := format.TargetFor(export.Name); err != nil {
				return usageError{err}
			}
			if !(export.Scale >= 1e-9 && export.Scale <= 1e9) {
				return usagef("--scale must be from 1e-9 to 1e9")
			}
			return p.inspect(ctx, paths[:len(paths)-1], func(a *app.App) error { return p.convert(ctx, a, export) })
		}),
	}
	command.Flags().BoolVar(&export.Force, "force", false, "replace files that exist")
	command.Flags().Var(parsed{"N", func(text string) error {
		rate, err := wholeNumber(text, 1, maxFrameRate)
		export.FrameRate = float64(rate)
		return err
	}}, "fps", "frames a second for the formats that have frames (default: each clip's own)")
	command.Flags().Float32Var(&export.Scale, "scale", 1, "multiply all lengths by this `FACTOR`")
	return command
}

func (p *program) convert(ctx context.Context, a *app.App, export app.ExportModel) error {
	p.printProblems(a, scene.Warning)
	saved, err := export.Run(ctx, a.World)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; nothing was written, and --force would replace what is there", err)
	}
	for _, loss := range saved.Losses {
		fmt.Fprintf(p.Stderr, "warning: %s: %s [export-loss]\n", printable(export.Name), printable(loss))
	}
	for _, file := range saved.Files {
		fmt.Fprintln(p.Stdout, printable(file))
	}
	return err
}
