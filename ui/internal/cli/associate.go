package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"plinth/ui/internal/desktop"
)

func (p *program) associateCommand() *cobra.Command {
	var remove bool
	command := &cobra.Command{
		Use:   "associate",
		Short: "Make a double-click open models in Plinth, for this user",
		Long: "Make Plinth the default program for DMF files, Doomsday packages and arrangements, and offer it under\n" +
			"\"Open With\" for other models. Run it again after moving the program.",
		Args: cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			executable, err := os.Executable()
			if err != nil {
				return err
			}
			var warnings []string
			done := "A double-click on a .dmf, a .pack or a .plinth now opens " + executable
			if remove {
				warnings, err = desktop.Dissociate(ctx)
				done = "Plinth no longer opens any file on a double-click"
			} else {
				warnings, err = desktop.Associate(ctx, executable)
			}
			for _, warning := range warnings {
				fmt.Fprintln(p.Stderr, "warning:", warning)
			}
			if err == nil {
				fmt.Fprintln(p.Stdout, done)
			}
			return err
		}),
	}
	command.Flags().BoolVar(&remove, "remove", false, "undo it")
	return command
}
