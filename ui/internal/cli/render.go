package cli

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/stage"
	"plinth/ui/internal/viewer"
)

func (p *program) renderCommand() *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:     "render FILE [ANIMATION...] -o OUT.png",
		Short:   "Draw a model to a picture, with no display",
		Example: "  plinth render bat.pack --trigger BAT_DIE1@0 --time 0.5 -o bat.png",
		Args:    modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			if !strings.EqualFold(filepath.Ext(output), ".png") {
				return usagef("render needs -o with the name of a .png file")
			}
			size := cmp.Or(p.flags.size, image.Pt(1280, 720))
			return p.onStage(ctx, paths, size, func(v *viewer.Viewer, s *stage.Stage) error {
				target, err := s.Draw(v, size, p.flags.samples)
				if err != nil {
					return err
				}
				return stage.SavePNG(output, target.Read())
			})
		}),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write; one that exists is replaced")
	return command
}

// onStage loads the files while it makes a context, and then hands both to a function.
func (p *program) onStage(ctx context.Context, paths []string, size image.Point, use func(*viewer.Viewer, *stage.Stage) error) error {
	s := &stage.Stage{}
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
