package app

import (
	"errors"
	"fmt"
	"slices"

	"plinth/ui/internal/arrangement"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// arrangement returns the view as it is, with its files.
func (a *App) arrangement() arrangement.File {
	f := a.World.Arrangement()
	for i, in := range a.World.Instances {
		source, model := a.Source(in), &f.Models[i]
		model.File, model.Animations = library.Absolute(source.Entry.Path), source.Joined
		if len(source.Entry.Catalog.Assets) > 1 { // a plain file's ID is its name, which may change
			model.Asset = source.Asset.ID
		}
	}
	for _, entry := range a.Library.Entries {
		if len(entry.Catalog.Assets) == 0 {
			f.Support = append(f.Support, library.Absolute(entry.Path))
		}
	}
	return f
}

// SaveArrangement writes which models are on view, where they stand and what they play.
type SaveArrangement struct{ Name string }

func (c SaveArrangement) apply(a *App) error {
	if a.Active() == nil {
		return world.ErrNoModel
	}
	if !arrangement.Recognizes(c.Name) {
		return fmt.Errorf("%s: the name of an arrangement must end in %s", c.Name, arrangement.Extension)
	}
	if err := arrangement.Write(c.Name, a.arrangement()); err != nil {
		return err
	}
	a.notice = "Saved " + c.Name
	if a.findSource(func(s *Source) bool { return s.Document.Unsaved() }) != nil {
		a.notice += ". It names the models' files, which lack your unsaved edits."
	}
	return nil
}

func (a *App) openArrangement(name string, then []world.Command) error {
	f, err := arrangement.Read(name)
	if err != nil {
		return err
	}
	if err := world.CheckArrangement(&f); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	a.loadArrangement(name, f)
	a.enqueue(unlessFailed{InWorld(world.Broadcast{Commands: then})})
	return nil
}

// loadArrangement queues the models. The first that loads takes the place of what is on view.
func (a *App) loadArrangement(name string, f arrangement.File) {
	a.Library.CancelLoads()
	a.Failures, a.queue.commands = nil, nil
	arrange := world.Arrange{File: f, Instances: make([]world.InstanceID, len(f.Models))}
	anyLoaded := func() bool {
		return slices.ContainsFunc(arrange.Instances, func(id world.InstanceID) bool { return id != 0 })
	}
	for i, model := range f.Models {
		noteInstance := commandFunc(func(a *App) error {
			arrange.Instances[i] = a.World.Active().ID
			return nil
		})
		a.enqueue(commandFunc(func(a *App) error {
			load := addModel{ModelRef: ModelRef{model.File, model.Asset}, further: model.Animations, replaces: !anyLoaded(), then: []Command{noteInstance}}
			if load.replaces {
				load.further = slices.Concat(load.further, f.Support)
			}
			return load.apply(a)
		}))
	}
	a.enqueue(commandFunc(func(a *App) error {
		if !anyLoaded() {
			return nil
		}
		if err := a.World.Do(arrange); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}))
}

type commandFunc func(a *App) error

func (f commandFunc) apply(a *App) error { return f(a) }

// setArrangementAside comes before several models leave the view together, which one stray click can cause.
func (a *App) setArrangementAside() {
	if len(a.World.Instances) > 1 {
		a.SetAside = new(a.arrangement())
		a.notice = "Models > Bring back the last arrangement returns to the models that were on view."
	}
}

// BringBack loads the arrangement that was set aside.
type BringBack struct{}

func (BringBack) apply(a *App) error {
	if a.SetAside == nil {
		return errors.New("no arrangement has been set aside")
	}
	a.loadArrangement("The last arrangement", *a.SetAside)
	return nil
}
