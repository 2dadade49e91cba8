package app

import (
	"errors"
	"maps"
	"slices"

	"plinth/anim"
	"plinth/ui/internal/arrangement"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

var errNoEntry = errors.New("no file is named")

// Open adds files and folders to the library, and shows the first that opens. With none, it opens the demo. A file that
// has animations and no mesh adds its clips to that model, or else to the active one.
type Open struct {
	Paths []string
	Asset string
	// AllClips takes every file after the first as animations, even one that has a mesh.
	AllClips bool
	// Support holds files that the model may use, such as the game's definitions.
	Support []string
	// Alongside keeps the models that are on view.
	Alongside bool
	// Then holds commands for the model once it has loaded.
	Then []world.Command
}

func (c Open) apply(a *App) error {
	paths := c.Paths
	if len(paths) == 0 {
		paths = []string{""}
	}
	if arrangement.Recognizes(paths[0]) {
		return a.openArrangement(paths[0], c.Then)
	}
	request := library.Request{Paths: slices.Concat(paths, c.Support), Asset: c.Asset, AllClips: c.AllClips}
	a.Library.Pin(request.Paths, a.activeModel())
	a.start(loadJob{Request: request, target: a.Active(), alongside: c.Alongside, then: []Command{InWorld(c.Then...)}})
	return nil
}

// Show puts an asset of the library on view.
type Show struct {
	Entry     *library.Entry
	Asset     string
	Alongside bool // as for Open
}

func (c Show) apply(a *App) error {
	if c.Entry == nil {
		return errNoEntry
	}
	onView := a.findSource(func(s *Source) bool { return s.Key() == c.Entry.Key(c.Asset) })
	if onView != nil && len(a.World.Instances) > 1 && !c.Alongside {
		return a.World.Do(world.Activate{ID: onView.id})
	}
	a.start(loadJob{Request: c.Entry.Request(c.Asset), alongside: c.Alongside})
	return nil
}

// AddClips adds the clips of an open file to the active model.
type AddClips struct{ Entry *library.Entry }

func (c AddClips) apply(a *App) error {
	switch {
	case a.Active() == nil:
		return world.ErrNoModel
	case c.Entry == nil:
		return errNoEntry
	}
	a.start(loadJob{Request: library.Request{Entry: c.Entry, AllClips: true}, target: a.Active()})
	return nil
}

// Browse steps to the next or the previous model in the folder, and wraps around at its ends.
type Browse struct{ Back bool }

func (c Browse) apply(a *App) error {
	request, err := a.Library.Next(a.activeModel(), c.Back)
	if errors.Is(err, library.ErrOnlyModel) {
		a.notice = "There is no other model in this folder."
		return nil
	}
	if err == nil {
		a.start(loadJob{Request: request, then: []Command{closePreviews{}}})
	}
	return err
}

type closePreviews struct{}

func (closePreviews) apply(a *App) error {
	a.Library.ClosePreviews(func(path string) bool {
		return a.Documents.Find(func(d *document.Document) bool { return d.Key.Path == library.Absolute(path) && d.Unsaved() }) != nil
	})
	return nil
}

// Reload reads the models on view again, and keeps the camera, what plays and the time.
type Reload struct{}

func (Reload) apply(a *App) error {
	for _, source := range a.sources {
		source.reloadDue = true
	}
	if source := a.Active(); source != nil {
		a.Failures = nil
		a.reload(source)
	}
	return nil
}

// CloseFile takes a file out of the library, and its models off view. It asks about their unsaved edits first.
type CloseFile struct{ Entry *library.Entry }

func (c CloseFile) apply(a *App) error {
	if c.Entry == nil {
		return errNoEntry
	}
	path := library.Absolute(c.Entry.Path)
	if a.askAboutUnsaved(func(d *document.Document) bool { return d.Key.Path == path }, c) {
		return nil
	}
	a.Library.Remove(path)
	defer maps.DeleteFunc(a.performances, func(key library.Key, _ world.Performance) bool { return key.Path == path })
	if !a.showsFile(path) {
		return nil
	}
	a.Library.CancelReloads() // one would bring the file back
	for id, source := range a.sources {
		if library.SamePath(source.Entry.Path, path) {
			a.removeInstance(id)
		}
	}
	a.Documents.Prune(a.showsDocument)
	a.watch(false)
	if entry := a.Library.LastWithAssets(); entry != nil && a.Active() == nil {
		a.start(loadJob{Request: library.Request{Entry: entry}})
	}
	return nil
}

// CancelLoading stops all loading.
type CancelLoading struct{}

func (CancelLoading) apply(a *App) error {
	a.Library.CancelLoads()
	a.queue.commands = nil
	for _, source := range a.sources {
		source.reloadDue, source.filesDue = false, false
	}
	return nil
}

// SetTessellation applies to all models, and later ones. A model stays as it is until its new triangles are ready.
type SetTessellation struct{ Tessellation anim.Tessellation }

func (c SetTessellation) apply(a *App) error {
	if err := c.Tessellation.Check(); err != nil {
		return err
	}
	a.Tessellation = c.Tessellation
	return nil
}
