package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// Save writes the edits of the active model: into its package's Info file, or its sidecar, or a copy of its archive.
// It asks about whatever stands in the way.
type Save struct {
	document *document.Document // nil for the active one
	options  document.SaveOptions
	then     []Command
}

func (c Save) apply(a *App) error {
	if c.document == nil {
		if a.Active() == nil {
			return world.ErrNoModel
		}
		c.document = a.Active().Document
	}
	saved, err := a.Documents.Save(c.document, c.options)
	if obstacle, blocked := errors.AsType[*document.SaveError](err); blocked {
		a.Question = c.questionAbout(obstacle)
		return nil
	}
	switch {
	case errors.Is(err, document.ErrNoEdits):
		a.notice = "There are no edits to save."
	case err != nil:
		return err
	default:
		a.afterSave(c.document, saved)
	}
	return a.Do(c.then...)
}

func (a *App) afterSave(d *document.Document, saved document.Saved) {
	a.notice = "Saved " + cmp.Or(strings.Join(saved.Files, ", "), "nothing, since the file says so already")
	if len(saved.Shared) > 0 {
		a.notice += ". Whatever else inherits " + strings.Join(saved.Shared, ", ") + " has changed too."
	}
	for _, source := range a.sources {
		if source.Document != d {
			continue
		}
		a.Failures = nil
		a.Library.SupersedeReloads() // they have read what the files said before
		source.reloadDue = true
		if _, err := os.Stat(source.Entry.Path); err != nil && source.Entry.Path != "" { // it was renamed
			a.Library.Remove(source.Entry.Path)
		}
	}
}

func (c Save) questionAbout(obstacle *document.SaveError) *Question {
	d, retry := c.document, c
	saveAs := answer("Save as…", ask{c.saveAsQuestion(obstacle)})
	switch obstacle.Obstacle {
	case document.ModelMissing:
		retry.options.IgnoreMissingModel = true
		return &Question{
			Text:    obstacle.File + " has been moved or deleted. Its edits belong in a file beside it, named like it with .dei at the end.",
			Answers: []Answer{saveAs, answer("Save under the old name", retry)},
		}
	case document.ChangedOnDisk:
		retry.options.Merge = true
		return &Question{
			Text: "The file that declares " + d.Name + " has changed on disk since you began editing. " +
				"Saving puts your edits into it as it is now. Where both changed a value, yours wins.",
			Answers: []Answer{answer("Save my edits", retry), answer("Discard my edits", append([]Command{DiscardEdits{d}}, c.then...)...)},
		}
	case document.InArchive:
		return c.saveAsQuestion(obstacle)
	case document.ReadOnly:
		retry.options.MakeWritable = true
		return &Question{
			Text:    obstacle.File + " is read-only. If version control has locked it, check it out and try again.",
			Answers: []Answer{answer("Try again", c), saveAs, answer("Overwrite", retry)},
		}
	default:
		return &Question{Text: obstacle.Error() + ". Your edits are still here.", Answers: []Answer{saveAs, answer("Try again", c)}}
	}
}

// saveAsQuestion asks for the name of a copy: of the whole archive, or else of the file that the edits are for.
func (c Save) saveAsQuestion(obstacle *document.SaveError) *Question {
	home, _ := os.UserHomeDir() // without one, the dialog begins at the model
	suggested := filepath.Join(home, filepath.Base(obstacle.Target))
	if !obstacle.Archive {
		return &Question{Text: "Save a copy of " + filepath.Base(obstacle.Target) + ", with your edits", FileName: suggested, Named: func(name string) Reply {
			return Reply{[]Command{saveCopy{c, name, obstacle.Target}}}
		}}
	}
	if obstacle.Obstacle == document.InArchive && c.document.Key.Path != "" { // the demo has no folder
		extension := filepath.Ext(obstacle.Target)
		suggested = strings.TrimSuffix(obstacle.Target, extension) + "-edited" + extension
	}
	return &Question{Text: "Save a copy of the archive, with your edits", FileName: suggested, Named: func(name string) Reply {
		c.options.Archive, c.options.MakeWritable = name, false
		return Reply{[]Command{c}}
	}}
}

// saveCopy ends a save that could not write its own file.
type saveCopy struct {
	save           Save
	name, original string
}

func (c saveCopy) apply(a *App) error {
	written, err := c.save.document.SaveCopy(c.name)
	if obstacle, blocked := errors.AsType[*document.SaveError](err); blocked {
		obstacle.Target = c.original
		a.Question = c.save.questionAbout(obstacle)
		return nil
	}
	if err != nil {
		return err
	}
	a.notice = "Saved a copy as " + strings.Join(written, ", ") + ". It takes effect in the place of " + c.original + "."
	return a.Do(c.save.then...)
}

// DiscardEdits gives up the unsaved edits of a document, or with none of the active one. On view, that can be undone.
type DiscardEdits struct{ Document *document.Document }

func (c DiscardEdits) apply(a *App) error {
	if c.Document == nil {
		if a.Active() == nil {
			return world.ErrNoModel
		}
		c.Document = a.Active().Document
	}
	c.Document.Discard()
	a.Documents.Prune(a.showsDocument)
	a.Documents.Autosave()
	a.Documents.Flush()
	return nil
}

// tellOfRecovery says that edits from an earlier run are back.
func (a *App) tellOfRecovery(d *document.Document) {
	text := "Plinth ended before your edits to " + d.Name + " were saved. They are back, and still unsaved."
	if a.Question != nil {
		a.notice = text + " Edit > Discard the edits gives them up."
		return
	}
	a.Question = &Question{Text: text, NoCancel: true, Answers: []Answer{answer("Keep them"), answer("Discard them", DiscardEdits{d})}}
}

// askAboutUnsaved asks about the first of some documents that needs saving, and reports whether there was one.
func (a *App) askAboutUnsaved(wanted func(*document.Document) bool, then Command) bool {
	d := a.Documents.Find(func(d *document.Document) bool { return wanted(d) && d.NeedsSaving() })
	if d == nil {
		return false
	}
	a.Question = &Question{
		Text:    fmt.Sprintf("%s has edits that are not saved.", d.Name),
		Answers: []Answer{answer("Save", Save{document: d, then: []Command{then}}), answer("Discard", DiscardEdits{d}, then)},
	}
	return true
}

// Quit sets Quitting, once no export would be cut short unasked, and all edits are saved or given up.
type Quit struct{ stopExport bool }

func (c Quit) apply(a *App) error {
	if name := a.runningExport(); name != "" && !c.stopExport {
		a.Question = &Question{
			Text: filepath.Base(name) + " is still being exported.", NoCancel: true,
			Answers: []Answer{answer("Keep exporting"), answer("Stop it and quit", Quit{stopExport: true})},
		}
		return nil
	}
	a.Quitting = !a.askAboutUnsaved(func(*document.Document) bool { return true }, c)
	return nil
}
