// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"plinth/format"
	"plinth/ui/internal/app"
)

// The exit codes.
const (
	success    = 0
	failure    = 1 // a file or the work failed
	wrongUsage = 2
)

// An Environment is what the commands reach outside themselves.
type Environment struct {
	Stdout, Stderr io.Writer
	OpenWindow     func(ctx context.Context, launch Launch) error
}

// A Launch says what the window opens with.
type Launch struct {
	Options  format.Options
	Size     image.Point // zero for the default
	Samples  int
	Commands []app.Command
	// Bare says that the command line had no file and no flag, so that Commands only open the demo.
	Bare bool
}

// A workError is a failure that is not the command line's fault.
type workError struct{ error }

// A usageError is wrong usage that a command finds itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// work adapts a command's body. Any error that does not come through it is cobra's, and so is wrong usage.
func work(body func(ctx context.Context, arguments []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		err := body(command.Context(), arguments)
		if _, usage := errors.AsType[usageError](err); err == nil || usage {
			return err
		}
		return workError{err}
	}
}

// A program is one run of the command line.
type program struct {
	Environment
	flags flags
}

// Run runs a command line, and returns its exit code.
func Run(ctx context.Context, arguments []string, environment Environment) int {
	p := &program{Environment: environment}
	root := p.rootCommand()
	offerChoices(root)
	root.SetArgs(append([]string{}, arguments...)) // with nil, cobra would take the process's own
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return success
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(p.Stderr, "plinth:", printable(strings.TrimSpace(line)))
	}
	if _, failed := errors.AsType[workError](err); failed {
		return failure
	}
	fmt.Fprintf(p.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
	return wrongUsage
}

func (p *program) rootCommand() *cobra.Command {
	cobra.MousetrapHelpText = "" // on Windows, cobra would refuse a double-click
	root := &cobra.Command{
		Use:   "plinth [FILE|FOLDER...]",
		Short: "A viewer for animated game models",
		Long: "Plinth shows models, plays their clips, and previews which sequence a game state starts and why.\n" +
			"With no command it opens its window: on the given files, or with none on the built-in demo.\n" +
			"With no flag either, and once a file has been opened, it begins with the start page.",
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.RunE = work(func(ctx context.Context, paths []string) error {
		return p.openWindow(ctx, paths, len(paths)+root.Flags().NFlag() == 0)
	})
	root.SetVersionTemplate("plinth {{.Version}}\n")
	root.AddCommand(p.thumbnailCommand(), p.installDataCommand())
	p.flags.register(root.PersistentFlags())
	root.AddCommand(p.infoCommand(), p.renderCommand(), p.traceCommand(), p.analyzeCommand(), p.checkCommand(), p.diffCommand(), p.convertCommand(), p.benchCommand(), p.associateCommand())
	return root
}

func (p *program) openWindow(ctx context.Context, paths []string, bare bool) error {
	if err := p.flags.check(); err != nil {
		return err
	}
	options := p.flags.options()
	options.Thorough = true
	return p.OpenWindow(ctx, Launch{
		Options: options, Size: p.flags.size, Samples: p.flags.samples, Commands: p.flags.commands(paths, false), Bare: bare,
	})
}

// load starts a headless app on the files. The caller waits for it, and closes it.
func (p *program) load(paths []string, config app.Config) (*app.App, error) {
	if err := p.flags.check(); err != nil {
		return nil, err
	}
	config.Options = p.flags.options()
	a := app.New(config)
	if err := a.Do(p.flags.commands(paths, true)...); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// inspect loads the files without any graphics, and hands the app to a function.
func (p *program) inspect(ctx context.Context, paths []string, use func(*app.App) error) error {
	a, err := p.load(paths, app.Config{})
	if err != nil {
		return err
	}
	defer a.Close()
	if err := a.Wait(ctx); err != nil {
		return err
	}
	return use(a)
}

// modelAndClips is the argument check of the commands that take a model, and then any files of animations.
func modelAndClips(command *cobra.Command, arguments []string) error {
	if len(arguments) == 0 || slices.Contains(arguments, "") {
		return fmt.Errorf("%s takes one file or folder, and then any files of animations", command.Name())
	}
	return nil
}

// printable keeps a name from a file from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isCommand(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
