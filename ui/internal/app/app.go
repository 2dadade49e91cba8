// Package app ties the library, the documents and the world together, and applies commands to them. It knows neither
// OpenGL nor ImGui, so the window, the headless commands and the tests all drive the same thing:
//
//	a := app.New(app.Config{})
//	defer a.Close()
//	err := a.Do(app.Open{Paths: []string{"bat.pack"}})
//	err = a.Wait(ctx)
//	err = a.Do(app.InWorld(world.Trigger{State: "BAT_DIE1"}))
//	a.World.Advance(0.5)
//
// Only one goroutine may use an App. Its fields are for reading.
package app

import (
	"context"
	"errors"
	"slices"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/arrangement"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/task"
	"plinth/ui/internal/world"
)

// Config is what an App is made with.
type Config struct {
	Options format.Options
	// Interactive makes a model play when it opens.
	Interactive bool
	// Watch reloads a model on view when its files change.
	Watch bool
	// Prepare, if set, readies each model for drawing, on the goroutine that loaded it.
	Prepare func(*scene.Model) library.Upload
	// Wake, if set, is called from any goroutine when Poll has something to do.
	Wake func()
	// RecoveryFolder, if set, is where copies of unsaved edits are kept.
	RecoveryFolder string
}

// An App is the state of the program.
type App struct {
	Library   *library.Library
	Documents *document.Store
	World     *world.World
	// Tessellation is what models are loaded with.
	Tessellation anim.Tessellation

	// Failures are why the latest files did not open, and the latest commands failed.
	Failures []error
	// PartialJoin, unless it is empty, says that some bones of the clips that were added last drive nothing.
	PartialJoin string
	Question    *Question // nil if none is open
	Export      *Export   // nil if there is none to show
	Quitting    bool
	// SetAside is how several models last stood before they left the view together, or nil.
	SetAside *arrangement.File

	thorough     bool
	tasks        *task.Group
	sources      map[world.InstanceID]*Source
	queue        queue
	performances map[library.Key]world.Performance // of assets that have left the view
	changes      changeList
	notice       string
	capturing    string // the file that pictures are being exported to
	options      format.Options
	// environmentRequests counts those of OpenEnvironment, so that the latest wins.
	environmentRequests int
}

// A Command is one change to an App.
type Command interface{ apply(a *App) error }

// New returns an App with nothing open.
func New(config Config) *App {
	config.Options.StreamTextures = config.Prepare != nil
	a := &App{
		World:        world.New(world.Config{Interactive: config.Interactive, Drawn: config.Prepare != nil}),
		Tessellation: anim.Tessellation{Divisions: anim.DefaultDivisions},
		thorough:     config.Options.Thorough,
		options:      config.Options,
		sources:      map[world.InstanceID]*Source{},
		performances: map[library.Key]world.Performance{},
	}
	a.Documents = document.NewStore(config.RecoveryFolder, func(err error) {
		go a.tasks.Post(func() { a.fail(err) }) // it may be called on the goroutine that empties the queue
	})
	a.tasks = task.NewGroup(task.Config{Wake: config.Wake, BeforeCrash: a.Documents.Flush})
	files := library.Config{Options: config.Options, Prepare: config.Prepare, InUse: a.showsFile}
	if config.Watch {
		files.Changed = a.filesChanged
	}
	a.Library = library.New(a.tasks, files)
	return a
}

// Close leaves recovery copies of what is unsaved, cancels what is loading, and waits for that to end.
func (a *App) Close() {
	a.Documents.Close()
	a.tasks.Close()
}

// Do applies commands in order, as far as the first that fails.
func (a *App) Do(commands ...Command) error {
	for _, command := range commands {
		err := command.apply(a)
		a.syncDocuments()
		if err != nil {
			return err
		}
	}
	return nil
}

// Go starts a goroutine that Close waits for. If it panics, the recovery copies are written first.
func (a *App) Go(work func()) { a.tasks.Go(work) }

// Poll takes in what has finished loading or exporting, and reports whether there was anything.
func (a *App) Poll() bool { return a.tasks.Poll() }

// Wait blocks until nothing is loading, and returns the failures.
func (a *App) Wait(ctx context.Context) error {
	if err := a.tasks.RunUntil(ctx, func() bool { return a.Library.LoadCount() == 0 }); err != nil {
		return err
	}
	return errors.Join(a.Failures...)
}

// TakeNotice returns what there is to tell, once.
func (a *App) TakeNotice() string {
	notice := a.notice
	a.notice = ""
	return notice
}

// fail lists an error once: a fault in drawing comes again with every frame.
func (a *App) fail(err error) {
	if !slices.ContainsFunc(a.Failures, func(other error) bool { return other.Error() == err.Error() }) {
		a.Failures = append(a.Failures, err)
	}
}

// Fail shows an error where the reasons for files that did not open are shown.
type Fail struct{ Err error }

func (c Fail) apply(a *App) error {
	if c.Err != nil {
		a.fail(c.Err)
	}
	return nil
}

// Dismiss forgets the failures, and a partial join.
type Dismiss struct{}

func (Dismiss) apply(a *App) error {
	a.Failures, a.PartialJoin = nil, ""
	return nil
}

// InWorld returns the command that applies some to the world.
func InWorld(commands ...world.Command) Command { return worldCommands(commands) }

type worldCommands []world.Command

func (c worldCommands) apply(a *App) error { return a.World.Do(c...) }

// InDocument returns the command that makes an edit to the active instance's document.
func InDocument(edit document.Command) Command { return documentCommand{edit} }

type documentCommand struct{ edit document.Command }

func (c documentCommand) apply(a *App) error {
	source := a.Active()
	if source == nil {
		return world.ErrNoModel
	}
	return c.edit.Apply(source.Document, source.Model)
}
