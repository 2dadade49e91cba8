package app

import (
	"slices"

	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// A ModelRef names an asset of a file. With no asset it is the first, and with no path the demo's.
type ModelRef struct{ Path, Asset string }

// A queue holds commands that each wait until nothing is loading, since one load would supersede another.
type queue struct {
	commands []Command
	running  bool
}

func (a *App) enqueue(commands ...Command) { a.queue.commands = append(a.queue.commands, commands...) }

// runQueue goes on until a command starts a load.
func (a *App) runQueue() {
	q := &a.queue
	if q.running {
		return
	}
	q.running = true
	for len(q.commands) > 0 && a.Library.LoadCount() == 0 {
		next := q.commands[0]
		q.commands = q.commands[1:]
		if err := a.Do(next); err != nil {
			a.fail(err)
		}
	}
	q.running = false
}

// addModel loads one more model, whatever its file holds, and leaves the failures of those before it on view.
type addModel struct {
	ModelRef
	further  []string // files of animations, or of definitions
	replaces bool     // all that is on view
	then     []Command
}

func (c addModel) apply(a *App) error {
	request := library.Request{Paths: append([]string{c.Path}, c.further...), Asset: c.Asset, AllClips: len(c.further) > 0}
	if i := slices.IndexFunc(a.Library.Entries, func(e *library.Entry) bool { return library.SamePath(e.Path, c.Path) }); i >= 0 && !request.AllClips {
		request = a.Library.Entries[i].Request(c.Asset)
	}
	a.Library.Pin([]string{c.Path}, a.activeModel())
	a.load(&loadJob{Request: request, alongside: !c.replaces, then: c.then})
	return nil
}

// AddToView stands more models beside those on view, one after another.
type AddToView struct{ Models []ModelRef }

func (c AddToView) apply(a *App) error {
	if len(c.Models) == 0 {
		return errNoEntry
	}
	a.Failures = nil
	for _, model := range c.Models {
		a.enqueue(addModel{ModelRef: model})
	}
	return nil
}

// OpenSeveral opens a model with others beside it.
type OpenSeveral struct {
	First Open
	With  []ModelRef
	// Then holds commands for the world once all have loaded.
	Then []world.Command
}

func (c OpenSeveral) apply(a *App) error {
	if err := c.First.apply(a); err != nil {
		return err
	}
	for _, model := range c.With {
		a.enqueue(addModel{ModelRef: model})
	}
	a.enqueue(unlessFailed{InWorld(c.Then...)})
	return nil
}

// unlessFailed keeps a file that did not open from being buried under what follows from that.
type unlessFailed struct{ Command }

func (c unlessFailed) apply(a *App) error {
	if err := c.Command.apply(a); err != nil && len(a.Failures) == 0 {
		return err
	}
	return nil
}

// RemoveFromView takes an instance out. Its file stays in the library, and its edits in their document.
type RemoveFromView struct{ ID world.InstanceID }

func (c RemoveFromView) apply(a *App) error {
	if a.World.Instance(c.ID) == nil {
		return world.ErrNoModel
	}
	a.removeInstance(c.ID)
	a.Documents.Prune(a.showsDocument)
	a.watch(false)
	return nil
}

// rememberPerformance keeps the triggers of an instance that is about to leave, for when its asset is looked at again.
func (a *App) rememberPerformance(in *world.Instance) {
	key := a.Source(in).Key()
	delete(a.performances, key)
	if performance, worthKeeping := in.Playback.Performance(); worthKeeping {
		a.performances[key] = performance
	}
}

// replaceView takes all instances out for one new one. If that was on view before, and is not just opened afresh, its
// triggers are back.
func (a *App) replaceView(source *Source) {
	key := source.Key()
	performance, resumes := a.performances[key]
	resumes = resumes && a.findSource(func(s *Source) bool { return s.Key() == key }) == nil
	a.setArrangementAside()
	for _, in := range a.World.Instances {
		a.rememberPerformance(in)
	}
	a.World.Clear()
	clear(a.sources)
	source.id = a.World.Add(source.content()).ID
	if resumes {
		_ = a.World.Do(world.Resume{Performance: performance}) // its time is one that the clock has had
	}
}
