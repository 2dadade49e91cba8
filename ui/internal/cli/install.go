package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"plinth/assets"
	"plinth/ui/internal/desktop"
)

// version also names what a report of a fault needs to know of the build.
func version() string {
	facts := []string{runtime.GOOS + "/" + runtime.GOARCH, "with Assimp"}
	if build, known := debug.ReadBuildInfo(); known {
		for _, setting := range build.Settings {
			switch {
			case setting.Key == "-tags" && strings.Contains(setting.Value, "noassimp"):
				facts[1] = "without Assimp"
			case setting.Key == "vcs.revision":
				facts = append(facts, fmt.Sprintf("commit %.10s", setting.Value))
			}
		}
	}
	return fmt.Sprintf("%s (%s)", strings.TrimSpace(assets.Version), strings.Join(facts, ", "))
}

// installDataCommand is for "make install". The manual and the completions come from the commands themselves.
func (p *program) installDataCommand() *cobra.Command {
	var remove bool
	command := &cobra.Command{
		Use:    "install-data FOLDER PROGRAM",
		Short:  "Write the files that belong in a folder such as /usr/share, for a program installed at that path",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
	}
	command.RunE = work(func(_ context.Context, arguments []string) error {
		root, files := command.Root(), desktop.InstalledFiles(arguments[1])
		var bash, zsh, fish bytes.Buffer
		if err := errors.Join(root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh), root.GenFishCompletion(&fish, true)); err != nil {
			return err
		}
		files["bash-completion/completions/plinth"] = bash.Bytes()
		files["zsh/site-functions/_plinth"] = zsh.Bytes()
		files["fish/vendor_completions.d/plinth.fish"] = fish.Bytes()
		files["man/man1/plinth.1"] = manualPage(root)
		if remove {
			_, err := files.Remove(arguments[0])
			return err
		}
		return files.Write(arguments[0])
	})
	command.Flags().BoolVar(&remove, "remove", false, "undo it")
	return command
}
