package cli

import (
	"context"
	"image"

	"github.com/spf13/cobra"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

// thumbnailCommand is for file managers. Unlike render it reads nothing into the name of the picture, which they choose.
func (p *program) thumbnailCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "thumbnail FILE OUT SIDE",
		Short:  "Draw a square PNG with a transparent background",
		Hidden: true,
		Args:   cobra.ExactArgs(3),
		RunE: work(func(ctx context.Context, arguments []string) error {
			side, err := wholeNumber(arguments[2], 1, maxSide)
			if err != nil {
				return usagef("the side of a thumbnail: %w", err)
			}
			size := image.Pt(side, side)
			p.flags.before = append(p.flags.before, world.SetBackground{Background: scene.Background{Kind: scene.Transparent}})
			return p.withViewport(ctx, arguments[:1], size, func(a *app.App, v *viewport.Viewport) error {
				target, err := v.Draw(a.World, size, p.flags.samples)
				if err != nil {
					return err
				}
				return viewport.SavePNG(arguments[1], target.Read())
			})
		}),
	}
}
