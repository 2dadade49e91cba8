// Package document holds the edits of assets: each one's setup and joined clips, its undo history, saving, and the
// recovery copy that outlives a crash.
//
//	store := document.NewStore(recoveryFolder)
//	defer store.Close()
//	d, err := store.Open(result)
//	err = document.RenameState{From: "PAIN", To: "OUCH"}.Apply(d, result.Model)
//	store.Autosave()
//	saved, err := store.Save(d, document.SaveOptions{})
//
// Only one goroutine may use a store and its documents.
package document

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/library"
	"plinth/ui/internal/undo"
)

// A Document is one asset as the artist has it. Its fields are for reading.
type Document struct {
	Name string
	Key  library.Key
	// Setup is replaced by each edit and never changed in place, so whoever keeps the pointer has a snapshot. The same
	// goes for Joined.
	Setup *scene.Setup
	// Joined holds the files whose clips were added to the model's own, and that the setup does not name yet.
	Joined []string
	// Rejoins counts how often discarding, or undoing that, has changed Joined. The model must then be read again.
	Rejoins int
	History undo.History

	asset     *format.Asset
	inPackage bool
	identity  fs.FileInfo       // of the asset's file, by which it is found after a rename
	relinks   map[string]string // image files by texture, which a package has no key for
	added     []string          // those of Joined that are edits: they came after the model, and can be saved
	disk      baseline
	copied    *scene.Setup // what was last written by SaveCopy
}

// A baseline is what the files said.
type baseline struct {
	setup *scene.Setup
	// declaration is their text when the unsaved edits began, and latest their text when they were last read.
	declaration, latest string
	archive             string // the copy that it was saved to, which needs no name again
	savedAt             int    // the store's count of saves, after this document's latest
}

// Unsaved reports whether the files say something else.
func (d *Document) Unsaved() bool { return len(d.added) > 0 || !d.Setup.Equal(d.disk.setup) }

// NeedsSaving is Unsaved, unless the same edits have been saved to a copy.
func (d *Document) NeedsSaving() bool {
	return d.Unsaved() && (d.copied == nil || !d.copied.Equal(d.Setup))
}

// Outdates reports whether a model must be read again to show the document.
func (d *Document) Outdates(loaded *library.Loaded) bool {
	return loaded.Saves < d.disk.savedAt || !loaded.Applied.LoadsAlike(d.Setup)
}

// Discard gives up the unsaved edits. That can be undone.
func (d *Document) Discard() {
	if d.Unsaved() {
		undo.Record(&d.History, "discarding the edits", 0, &setupStep{document: d, setup: d.Setup, clips: d.added})
	}
	d.dropJoined(d.added)
	d.Setup, d.disk.declaration = d.disk.setup, d.disk.latest
}

// A setupStep undoes an Edit.
type setupStep struct {
	document *Document
	setup    *scene.Setup
	clips    []string // the files of added clips that the step has discarded
	undone   bool
}

func (s *setupStep) Swap() {
	d := s.document
	d.Setup, s.setup = s.setup, d.Setup
	s.undone = !s.undone
	switch {
	case len(s.clips) == 0:
	case s.undone:
		d.AddJoined(s.clips)
		d.Rejoins++
	default:
		d.dropJoined(s.clips)
	}
}

// rewrite replaces the setup, and those that undo and redo lead to.
func (d *Document) rewrite(change func(*scene.Setup) scene.Setup) {
	d.Setup = new(change(d.Setup))
	for step := range undo.Steps[*setupStep](&d.History) {
		step.setup = new(change(step.setup))
	}
}

// rebase carries the edits over to what the files say now.
func (d *Document) rebase(model *scene.Model) {
	if !d.Unsaved() {
		d.disk.declaration = model.Declaration
	}
	onto := model.Identified(d.disk.setup)
	d.rewrite(func(setup *scene.Setup) scene.Setup {
		rebased := setup.Rebased(d.disk.setup, &onto)
		for timeline := range timelinesOf(&rebased) {
			if (*timeline).Name != "" {
				*timeline = model.FindTimeline((*timeline).Name)
			}
		}
		return rebased
	})
	d.disk.setup, d.disk.latest = &onto, model.Declaration
}

// timelinesOf visits the places where a setup has a timeline.
func timelinesOf(setup *scene.Setup) func(yield func(**scene.Timeline) bool) {
	return func(yield func(**scene.Timeline) bool) {
		for i := range setup.States {
			state := &setup.States[i]
			if state.Timeline != nil && !yield(&state.Timeline) {
				return
			}
			for k := range state.Sequences {
				if timeline := &state.Sequences[k].Timeline; *timeline != nil && !yield(timeline) {
					return
				}
			}
		}
	}
}

// relativePath returns how the asset's setup names a file.
func (d *Document) relativePath(file string) (string, error) {
	folder, onDisk := d.asset.SetupFolder()
	if !onDisk {
		return "", errors.New(d.Name + ": it is in an archive, and cannot use a file outside; unpack it first")
	}
	relative, err := filepath.Rel(library.Absolute(folder), library.Absolute(file))
	if err != nil {
		relative = library.Absolute(file) // it is on another drive
	}
	if d.inPackage && !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s: a package uses only its own files; copy it into %s first", file, folder)
	}
	return filepath.ToSlash(relative), nil
}

// Relink puts image files in the place of textures. For a plain model that is an edit. A game would not follow the
// link, so in a package it lasts only while the program runs.
func (d *Document) Relink(model *scene.Model, images map[string]string) (edited bool, err error) {
	if _, onDisk := d.asset.SetupFolder(); !onDisk || d.inPackage {
		relinks := map[string]string{} // a load that is under way has the old map
		maps.Copy(relinks, d.relinks)
		maps.Copy(relinks, images)
		d.relinks = relinks
		return false, nil
	}
	var added []scene.Relink
	for _, texture := range slices.Sorted(maps.Keys(images)) {
		path, err := d.relativePath(images[texture])
		if err != nil {
			return false, err
		}
		added = append(added, scene.Relink{Texture: texture, Path: path})
	}
	return true, Edit{Name: "relinking a texture", Change: func(setup *scene.Setup) {
		setup.Relinks = slices.DeleteFunc(setup.Relinks, func(old scene.Relink) bool { return images[old.Texture] != "" })
		setup.Relinks = append(setup.Relinks, added...)
	}}.Apply(d, model)
}
