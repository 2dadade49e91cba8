package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"plinth/anim"
	"plinth/format"
	"plinth/ui/internal/world"
)

// ExportModel writes the active model on another goroutine. It asks before it replaces a file.
type ExportModel struct {
	Name string
	// Force lets it replace any file, and Replace those that the artist has agreed to.
	Force   bool
	Replace []string
	// Bake writes the pose on view as still meshes.
	Bake      bool
	FrameRate float64 // 0 for each clip's own
	Scale     float32 // 0 for 1

	snapshot *world.World // that a first try has taken
}

// prepare checks the arguments, and takes the snapshot that the export works on.
func (c *ExportModel) prepare(w *world.World) error {
	switch {
	case !(c.Scale >= 0 && c.Scale <= 1e9 && c.FrameRate >= 0 && c.FrameRate <= 1e6):
		return fmt.Errorf("%s: a scale of %g and a frame rate of %g cannot be exported", c.Name, c.Scale, c.FrameRate)
	case c.snapshot != nil:
		return nil
	case w.Active() == nil:
		return world.ErrNoModel
	}
	c.snapshot = w.Clone()
	return nil
}

func (c ExportModel) write(ctx context.Context) (format.Saved, error) {
	instance := c.snapshot.Active()
	model := instance.ExportModel(c.snapshot.Up, world.ExportOptions{
		Bake: c.Bake, Scale: cmp.Or(c.Scale, 1), GamePlacement: !strings.EqualFold(filepath.Ext(c.Name), ".pack"),
	})
	options := format.SaveOptions{Animator: anim.Sampler{}, Looks: instance.Shown(), FrameRate: c.FrameRate, Force: c.Force, Replace: c.Replace}
	return format.Save(ctx, c.Name, model, options)
}

// Run exports the active model of a world on this goroutine, and asks nothing.
func (c ExportModel) Run(ctx context.Context, w *world.World) (format.Saved, error) {
	if err := c.prepare(w); err != nil {
		return format.Saved{}, err
	}
	return c.write(ctx)
}

// An Export is one that runs, or that has ended and has losses to tell of.
type Export struct {
	Name  string
	Saved *format.Saved // nil while it runs

	cancel context.CancelFunc
}

func (c ExportModel) apply(a *App) error {
	if err := c.prepare(a.World); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(a.tasks.Context())
	running := &Export{Name: c.Name, cancel: cancel}
	a.Export = running
	a.tasks.Go(func() {
		saved, err := c.write(ctx)
		a.tasks.Post(func() {
			cancel()
			if a.Export == running {
				a.Export = nil
			}
			c.finish(a, saved, err)
		})
	})
	return nil
}

func (c ExportModel) finish(a *App, saved format.Saved, err error) {
	switch taken, exists := errors.AsType[*format.ExistsError](err); {
	case exists:
		c.Replace = slices.Concat(c.Replace, taken.Files)
		a.Question = &Question{Text: "The export has further files. " + taken.Error() + ".", Answers: []Answer{answer("Replace", c)}}
	case errors.Is(err, context.Canceled):
		a.notice = "The export was cancelled."
	case err != nil:
		a.fail(err)
	case len(saved.Losses) > 0:
		a.Export = &Export{Name: c.Name, Saved: &saved, cancel: func() {}}
	default:
		a.notice = "Wrote " + c.Name
	}
}

// EndExport cancels an export, or puts its losses away.
type EndExport struct{}

func (EndExport) apply(a *App) error {
	if a.Export != nil {
		a.Export.cancel()
	}
	a.Export = nil
	return nil
}

// SetCapturing tells which file pictures are being exported to, or with "" that none is, so that Quit can ask.
type SetCapturing struct{ Name string }

func (c SetCapturing) apply(a *App) error {
	a.capturing = c.Name
	return nil
}

// runningExport returns the name of the file that is being written, or "".
func (a *App) runningExport() string {
	if a.Export != nil && a.Export.Saved == nil {
		return a.Export.Name
	}
	return a.capturing
}
