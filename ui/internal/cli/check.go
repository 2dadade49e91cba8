package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/format"
	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/budget"
	"plinth/ui/internal/viewport"
)

// A verdict is what check prints. Its JSON keys are a promise to other programs, and mean what they do for info.
type verdict struct {
	Assets   []string  `json:"assets"`
	Warnings []finding `json:"warnings"`
	Notes    []finding `json:"notes"`
}

type finding struct {
	problem
	Asset string `json:"asset"`
}

// A checker gathers the problems of many assets, each once.
type checker struct {
	*program
	verdict
	budget  *budget.Budget // nil for none
	quiet   bool           // it prints nothing as it goes
	ignored []string       // codes
	seen    map[scene.Diagnostic]bool
	counts  [scene.Error + 1]int

	viewport      *viewport.Viewport // once a custom shader has asked for one
	closeViewport func()
	viewportErr   error
}

func (p *program) checkCommand() *cobra.Command {
	var strict, asJSON bool
	var budgetFile string
	var ignored []string
	command := &cobra.Command{
		Use:   "check FILE|FOLDER...",
		Short: "List the problems of models and packages",
		Long:  "Lists the problems of every model and asset, each with its place, its code and a remedy.\nThe exit code is 1 if there is an error.",
		Args: func(_ *cobra.Command, arguments []string) error {
			return unless(len(arguments) > 0 && !slices.Contains(arguments, ""), "check takes one or more files or folders")
		},
		RunE: work(func(ctx context.Context, paths []string) error {
			c := checker{program: p, verdict: verdict{[]string{}, []finding{}, []finding{}}, quiet: asJSON, ignored: ignored, seen: map[scene.Diagnostic]bool{}}
			if err := c.readBudget(budgetFile); err != nil {
				return err
			}
			if err := c.checkAll(ctx, paths); err != nil {
				return err
			}
			if asJSON {
				if err := newEncoder(p.Stdout, "  ").Encode(c.verdict); err != nil {
					return err
				}
			}
			total := fmt.Sprintf("%s and %s in %s", counted(c.counts[scene.Error], "error"), counted(c.counts[scene.Warning], "warning"), counted(len(c.Assets), "asset"))
			if c.counts[scene.Error] > 0 || strict && c.counts[scene.Warning] > 0 {
				return errors.New(total)
			}
			if c.counts[scene.Warning] == 0 {
				total = "no problems in " + counted(len(c.Assets), "asset")
			}
			fmt.Fprintln(p.Stderr, total)
			return nil
		}),
	}
	command.Flags().BoolVar(&strict, "strict", false, "exit with 1 on warnings too")
	command.Flags().StringVar(&budgetFile, "budget", "", "fail past the limits in this JSON `FILE`")
	command.Flags().StringSliceVar(&ignored, "ignore", nil, "leave out the problems with this `CODE`; repeat it, or list several with commas")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (c *checker) readBudget(file string) (err error) {
	if file != "" {
		c.budget, err = budget.Read(file)
	}
	return err
}

func counted(count int, thing string) string {
	if count != 1 {
		thing += "s"
	}
	return fmt.Sprint(count, " ", thing)
}

// checkAll opens everything first, so that the packages can use one another.
func (c *checker) checkAll(ctx context.Context, paths []string) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer func() {
		if c.closeViewport != nil {
			c.closeViewport()
		}
	}()
	options := c.flags.options()
	options.Thorough = true
	var catalogs []*format.Catalog
	var assets []*format.Asset
	for i, path := range slices.Concat(paths, c.flags.definitions) {
		catalog, err := format.Open(ctx, path, options)
		if err != nil {
			c.fail("", path, err)
			continue
		}
		catalogs = append(catalogs, catalog)
		if i < len(paths) {
			c.add("", catalog.Diagnostics)
			assets = append(assets, catalog.Assets...)
		}
	}
	if id := c.flags.asset; id != "" {
		assets = slices.DeleteFunc(assets, func(a *format.Asset) bool { return a.ID != id })
		if len(assets) == 0 {
			return fmt.Errorf("there is no asset %q in %s", id, strings.Join(paths, ", "))
		}
	}
	for _, asset := range assets {
		model, err := asset.Load(ctx, nil, catalogs...)
		c.Assets = append(c.Assets, asset.ID)
		if ctx.Err() != nil {
			break
		} else if err != nil {
			c.fail(asset.ID, asset.ID, err)
			continue
		}
		unbound := anim.NewRig(model, model.Deformers, nil).Problems
		c.add(asset.ID, slices.Concat(model.Diagnostics, asset.Audit(ctx, model), unbound, anim.CheckStates(model, model.States), anim.CheckScripts(model), anim.CheckScenarios(model, &model.Setup), c.compileShaders(model)))
		c.add(asset.ID, analysis.CheckLoops(model, model.States))
		if c.budget != nil {
			c.add(asset.ID, c.budget.Check(model))
		}
	}
	return ctx.Err()
}

// fail takes the place from the error, which begins with its file.
func (c *checker) fail(asset, path string, err error) {
	where, message, found := strings.Cut(err.Error(), ": ")
	if !found {
		where, message = path, err.Error()
	}
	if line, rest, found := strings.Cut(message, ": "); found && strings.HasPrefix(line, "line ") {
		where, message = where+": "+line, rest
	}
	c.add(asset, []scene.Diagnostic{{Severity: scene.Error, Code: "file-unreadable", Where: where, Message: message, Remedy: "Correct the file, or export it again."}})
}

func (c *checker) add(asset string, diagnostics []scene.Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b scene.Diagnostic) int { return cmp.Compare(b.Severity, a.Severity) })
	var fresh []scene.Diagnostic
	for _, d := range diagnostics {
		if c.seen[d] || slices.Contains(c.ignored, d.Code) {
			continue
		}
		c.seen[d] = true
		c.counts[d.Severity]++
		f := finding{problem{d.Severity.String(), d.Code, d.Message, d.Where, d.Remedy}, asset}
		if d.Severity == scene.Note {
			c.Notes = append(c.Notes, f)
		} else {
			c.Warnings = append(c.Warnings, f)
		}
		fresh = append(fresh, d)
	}
	if !c.quiet {
		c.printGroups(fresh)
	}
}

// compileShaders makes a context only for a model that has shaders of its own.
func (c *checker) compileShaders(model *scene.Model) []scene.Diagnostic {
	if !slices.ContainsFunc(model.Passes, func(p scene.Pass) bool { return p.Custom != nil }) {
		return nil
	}
	if c.viewport == nil {
		c.viewport = &viewport.Viewport{}
		c.viewportErr = c.startViewport()
	}
	err := c.viewportErr
	if err == nil {
		defer c.viewport.ReleaseUnused()
		var problems []scene.Diagnostic
		problems, err = c.viewport.Prepare(model).Finish()
		if err == nil {
			return problems
		}
	}
	return []scene.Diagnostic{{Severity: scene.Note, Code: "shader-unchecked", Where: model.Name, Message: "its shaders were not compiled: " + err.Error()}}
}

func (c *checker) startViewport() error {
	closeContext, err := headless.Open()
	if err != nil {
		return err
	}
	if err := c.viewport.Start(); err != nil {
		closeContext()
		return err
	}
	c.closeViewport = func() {
		c.viewport.Release()
		closeContext()
	}
	return nil
}
