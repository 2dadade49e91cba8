package app

import (
	"cmp"
	"path/filepath"
	"slices"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// A Source is what an instance was loaded from, and the document that holds its edits. A reload makes a new one.
type Source struct {
	*library.Loaded
	Document *document.Document

	id        world.InstanceID
	reloadDue bool
	// filesDue says that files have changed on disk. If they are only textures, less than a reload will do.
	filesDue     bool
	tessellation anim.Tessellation // that was last asked for
	diagnostics  []scene.Diagnostic
	mapProblems  []scene.Diagnostic

	checkedStates []scene.State
	stateProblems []scene.Diagnostic
	rejoins       int // the document's count, as of the latest load that was due
}

// Name returns that of the model's own file or package, even where it was opened with its folder or its archive.
func (s *Source) Name() string {
	if s.Entry.Path == "" {
		return s.Entry.Name()
	}
	file, _ := s.Asset.File()
	return filepath.Base(file)
}

// Source returns that of an instance.
func (a *App) Source(instance *world.Instance) *Source { return a.sources[instance.ID] }

// Active returns the source of the active instance, or nil.
func (a *App) Active() *Source {
	if instance := a.World.Active(); instance != nil {
		return a.Source(instance)
	}
	return nil
}

// activeModel returns nil if there is none.
func (a *App) activeModel() *library.Loaded {
	if source := a.Active(); source != nil {
		return source.Loaded
	}
	return nil
}

// findSource returns the first that is wanted, in the world's order, or nil.
func (a *App) findSource(wanted func(*Source) bool) *Source {
	for _, instance := range a.World.Instances {
		if source := a.Source(instance); wanted(source) {
			return source
		}
	}
	return nil
}

func (a *App) showsFile(path string) bool {
	return a.findSource(func(s *Source) bool { return library.SamePath(s.Entry.Path, path) }) != nil
}

func (a *App) showsDocument(d *document.Document) bool {
	return a.findSource(func(s *Source) bool { return s.Document == d }) != nil
}

func (s *Source) content() world.Content {
	return world.Content{Model: s.Model, Setup: s.Document.Setup, Attachments: s.Applied.Attachments, History: &s.Document.History}
}

// syncDocuments keeps the recovery copies, and then makes each instance show its document as it is now.
func (a *App) syncDocuments() {
	a.Documents.Autosave()
	for _, instance := range a.World.Instances {
		source := a.Source(instance)
		if source.rejoins != source.Document.Rejoins {
			source.rejoins, source.reloadDue = source.Document.Rejoins, true
			a.Library.SupersedeReloads() // they have the clips that were joined before
		}
		if setup := source.Document.Setup; setup != instance.Setup {
			source.reloadDue = source.reloadDue || source.Document.Outdates(source.Loaded) && !setup.LoadsAlike(instance.Setup)
			a.World.SetSetup(instance.ID, setup)
		}
	}
	a.updateChanges()
	a.loadWhatIsDue()
}

// Problems returns the diagnostics of the active instance, and of the file that it is from, the gravest first.
func (a *App) Problems() []scene.Diagnostic {
	instance := a.World.Active()
	if instance == nil {
		return nil
	}
	return a.ProblemsOf(instance)
}

// ProblemsOf is Problems for any instance.
func (a *App) ProblemsOf(instance *world.Instance) []scene.Diagnostic {
	source, model := a.Source(instance), instance.Model
	if states := instance.Setup.States; a.thorough && !slices.EqualFunc(states, source.checkedStates, scene.State.Equal) {
		source.checkedStates, source.stateProblems = states, append(anim.CheckStates(model, states), analysis.CheckLoops(model, states)...)
	}
	deformers, scripts := instance.Problems()
	problems := slices.Concat(deformers, source.mapProblems, source.diagnostics, source.stateProblems)
	for _, failure := range scripts {
		if !slices.Contains(problems, failure) { // trying the scripts out may have found it first
			problems = append(problems, failure)
		}
	}
	if !instance.AnyPartVisible() && (len(model.Parts) > 0 || model.BoneCount() == 0) {
		problems = slices.Insert(problems, 0, scene.Diagnostic{
			Severity: scene.Warning, Code: "nothing-visible", Where: model.Name, Message: "no mesh is on view",
			Remedy: "It has none, or all are hidden, at another detail level, or in passes that are off.",
		})
	}
	slices.SortStableFunc(problems, func(a, b scene.Diagnostic) int { return cmp.Compare(b.Severity, a.Severity) })
	return problems
}

// AssetProblems is Problems without those of a collection's other packages and archives, which the library shows.
func (a *App) AssetProblems() []scene.Diagnostic {
	source := a.Active()
	if source == nil || len(source.Entry.Catalog.Assets) == 1 {
		return a.Problems()
	}
	file, _ := source.Asset.File()
	return slices.DeleteFunc(a.Problems(), func(d scene.Diagnostic) bool {
		return d.Where != file && slices.Contains(source.Entry.Catalog.Diagnostics, d)
	})
}

// SetMapProblems lists what went wrong with an instance's streamed maps, after it had loaded.
type SetMapProblems struct {
	ID       world.InstanceID
	Problems []scene.Diagnostic
}

func (c SetMapProblems) apply(a *App) error {
	if source := a.sources[c.ID]; source != nil {
		source.mapProblems = c.Problems
	}
	return nil
}
