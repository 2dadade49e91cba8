package viewer

import (
	"cmp"
	"errors"
	"slices"

	"plinth/format"
	"plinth/scene"
)

// A Draft is an asset's setup as the artist has it. One with unsaved edits is kept while other models are on view.
type Draft struct {
	// Setup is replaced by each edit, and never changed in place.
	Setup scene.Setup
	history

	name      string
	key       draftKey
	asset     *format.Asset
	saved     scene.Setup
	basis     string // the declaration that the unsaved edits began from
	archive   string // the copy that it was saved to, which needs no name again
	reloadDue bool
}

type draftKey struct{ path, asset string }

func keyOf(entry *Entry, asset string) draftKey { return draftKey{absolute(entry.Path), asset} }

// Unsaved reports whether the files say something else.
func (d *Draft) Unsaved() bool { return !d.Setup.Equal(&d.saved) }

// Unsaved reports whether an asset of the library has edits that its files lack.
func (v *Viewer) Unsaved(entry *Entry, asset string) bool {
	return slices.ContainsFunc(v.drafts, func(d *Draft) bool { return d.key.asset == asset && d.Unsaved() && d.key == keyOf(entry, asset) })
}

// rebase carries the edits, and those that can be undone, over to what the files say now.
func (d *Draft) rebase(from, onto scene.Setup, model *scene.Model) {
	carry := func(setup *scene.Setup) {
		*setup = setup.Rebased(&from, &onto)
		for i := range setup.States {
			state := &setup.States[i]
			renew(&state.Timeline, model)
			for k := range state.Sequences {
				renew(&state.Sequences[k].Timeline, model)
			}
		}
	}
	carry(&d.Setup)
	for earlier := range reversals[*otherSetup](&d.history) {
		carry(&earlier.setup)
	}
	d.saved = onto
}

// renew finds a named timeline in a model that was read again.
func renew(timeline **scene.Timeline, model *scene.Model) {
	if *timeline != nil && (*timeline).Name != "" {
		*timeline = model.FindTimeline((*timeline).Name)
	}
}

// draftFor returns the draft of a model that has just loaded, and forgets those that have nothing to save.
func (v *Viewer) draftFor(got *loaded) *Draft {
	key := keyOf(got.entry, got.asset.ID)
	v.drafts = slices.DeleteFunc(v.drafts, func(d *Draft) bool { return d.key != key && !d.Unsaved() })
	i := slices.IndexFunc(v.drafts, func(d *Draft) bool { return d.key == key })
	if i < 0 {
		i, v.drafts = len(v.drafts), append(v.drafts, &Draft{key: key})
	}
	d := v.drafts[i]
	if !d.Unsaved() {
		d.basis = got.model.Declaration
	}
	d.name, d.asset = got.model.Name, got.asset
	d.rebase(d.saved, got.model.Identified(&d.saved), got.model)
	return d
}

// brokenSidecar refuses a model whose sidecar has a fault, where an earlier version of that is in use. The edits would else
// be carried over to an empty file, and then back.
func (v *Viewer) brokenSidecar(got *loaded, reloaded bool) error {
	inUse := slices.ContainsFunc(v.drafts, func(d *Draft) bool {
		return d.key == keyOf(got.entry, got.asset.ID) && d.basis != "" && (reloaded || d.Unsaved())
	})
	for _, problem := range got.model.Diagnostics {
		if inUse && problem.Code == "sidecar-unreadable" {
			return errors.New(problem.Message)
		}
	}
	return nil
}

// editedSetups returns those of the drafts that make a model load differently.
func (v *Viewer) editedSetups() map[draftKey]*scene.Setup {
	edited := map[draftKey]*scene.Setup{}
	for _, d := range v.drafts {
		if !d.Setup.LoadsAlike(&d.saved) {
			edited[d.key] = new(d.Setup.Clone())
		}
	}
	return edited
}

// follow makes the subject show its draft, where it showed another setup.
func (s *Subject) follow(before *scene.Setup) {
	setup := &s.Draft.Setup
	s.Run.SetStates(setup.States)
	s.bind(setup.Deformers)
	was, is := s.Model.HiddenBy(before), s.Model.HiddenBy(setup)
	for i, part := range s.Model.Parts {
		if was[part.Mesh] != is[part.Mesh] {
			s.Materials.Hidden[i] = is[part.Mesh] || !s.Model.Meshes[part.Mesh].ShowsAt(s.Detail)
		}
	}
	s.repose()
}

// adopt replaces the setup on view, and reads the model again if that is what it takes.
func (v *Viewer) adopt(setup scene.Setup) {
	s := v.Subject
	before := s.Draft.Setup
	s.Draft.Setup = setup
	if s.follow(&before); len(before.States) == 0 && len(setup.States) > 0 {
		s.restart()
		s.repose()
	}
	if !setup.LoadsAlike(&before) {
		v.reloadInTurn()
	}
}

// reloadInTurn waits for what is loading. So an edit gives up no file that is being opened, and the picture keeps up
// with a drag, whose every step would else give up the load of the one before.
func (v *Viewer) reloadInTurn() {
	if v.Subject.Draft.reloadDue = len(v.loads) > 0; !v.Subject.Draft.reloadDue {
		v.reload()
	}
}

// Edit changes the setup of the model on view, and replays the triggers as if it had always been so.
type Edit struct {
	// Name completes "Undo ...".
	Name string
	// Change gets a copy of the setup.
	Change func(setup *scene.Setup)
	// Edits in a row that have the same Gesture, other than 0, are undone together: those of one drag.
	Gesture int
}

func (c Edit) apply(v *Viewer) error {
	if v.Subject == nil {
		return errNoModel
	}
	d := v.Subject.Draft
	setup := d.Setup.Clone()
	if c.Change(&setup); setup.Equal(&d.Setup) {
		return nil
	}
	if err := cmp.Or(v.Subject.checkNames(&setup), v.Subject.checkDeformers(&setup)); err != nil {
		return err
	}
	record(&d.history, c.Name, c.Gesture, &otherSetup{d.Setup})
	v.adopt(setup.Identified(&scene.Setup{}))
	return nil
}

// otherSetup reverses an Edit.
type otherSetup struct{ setup scene.Setup }

func (r *otherSetup) swap(v *Viewer) {
	now := v.Subject.Draft.Setup
	v.adopt(r.setup)
	r.setup = now
}
