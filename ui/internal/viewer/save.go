package viewer

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format"
	"plinth/format/atomicfile"
)

// A Question waits for the artist. Replying with nothing cancels.
type Question struct {
	Text    string
	Answers []Answer
	// FileName, in the place of answers, suggests a file to write. Named makes the reply for the one that is chosen.
	FileName string
	Named    func(name string) Reply
}

// An Answer is a button, and what it does.
type Answer struct {
	Label string
	Reply Reply
}

// Reply closes the question, and applies some commands.
type Reply struct{ Commands []Command }

func (c Reply) apply(v *Viewer) error {
	v.Question = nil
	return v.Do(c.Commands...)
}

func answer(label string, commands ...Command) Answer { return Answer{label, Reply{commands}} }

// Save writes the edits of the model on view: into its package's Info file, or its sidecar, or a copy of its archive.
type Save struct {
	draft   *Draft
	anyway  bool   // though the file has changed
	archive string // the name of the copy
	then    []Command
}

func (c Save) apply(v *Viewer) error {
	if c.draft == nil && v.Subject == nil {
		return errNoModel
	} else if c.draft == nil {
		c.draft = v.Subject.Draft
	}
	d, onView := c.draft, v.Subject != nil && v.Subject.Draft == c.draft
	setup, joined := d.Setup.Clone(), []string(nil)
	if onView && len(setup.States) > 0 { // the states may need the clips that came from other files
		for _, file := range v.Subject.Joined {
			if path, err := v.Subject.setupPath(file); err == nil {
				setup.Animations, joined = append(setup.Animations, path), append(joined, file)
			}
		}
	}
	if setup.Equal(&d.saved) {
		v.notice = "There are no edits to save."
		return v.Do(c.then...)
	}
	change, err := d.asset.ChangeSetup(&d.saved, &setup)
	if err != nil {
		return err
	}
	if v.Question = c.question(change); v.Question != nil {
		return nil
	}
	written, err := c.write(change)
	if err != nil {
		return err
	}
	if v.notice = "Saved " + written; len(change.Shared) > 0 {
		v.notice += ". Whatever else inherits " + strings.Join(change.Shared, ", ") + " has changed too."
	}
	for _, sibling := range v.drafts { // another asset of the same file need not ask about this change
		if change.Archive == "" && sibling.basis == change.Found && sibling.key.path == d.key.path && d.asset.Package != "" {
			sibling.basis = change.Written
		}
	}
	before := d.Setup
	d.Setup, d.saved, d.basis, d.gesture = change.Setup, change.Setup, change.Written, 0
	if change.Archive != "" {
		d.archive, d.key.path = written, absolute(written)
		if _, inside, found := strings.Cut(d.key.asset, filepath.Base(change.Archive)+"/"); found { // it was listed from a folder
			d.key.asset = inside
		}
	}
	if onView {
		v.Subject.follow(&before)
		v.Subject.Joined = slices.DeleteFunc(v.Subject.Joined, func(file string) bool { return slices.Contains(joined, file) })
		for _, l := range v.loads { // it has read what the files said before
			if l.reloads {
				l.supersede()
			}
		}
		v.reloadInTurn()
	}
	return v.Do(c.then...)
}

// question returns what must be settled before saving, or nil.
func (c Save) question(change *format.SetupChange) *Question {
	d := c.draft
	if change.Found != d.basis && !c.anyway {
		c.anyway = true
		return &Question{
			Text: "The file that declares " + d.name + " has changed on disk since you began editing. " +
				"Saving puts your edits into it as it is now. Where both changed a value, yours wins.",
			Answers: []Answer{answer("Save my edits", c), answer("Discard my edits", append([]Command{discard{d}}, c.then...)...)},
		}
	}
	if change.Archive == "" || cmp.Or(c.archive, d.archive) != "" {
		return nil
	}
	ext := filepath.Ext(change.Archive)
	suggested := strings.TrimSuffix(change.Archive, ext) + "-edited" + ext
	if d.key.path == "" { // the demo
		home, _ := os.UserHomeDir()
		suggested = filepath.Join(home, filepath.Base(change.Archive))
	}
	return &Question{Text: "Save a copy of the archive, with your edits", FileName: suggested, Named: func(name string) Reply {
		c.archive = name
		return Reply{[]Command{c}}
	}}
}

// write returns the names of what it wrote.
func (c Save) write(change *format.SetupChange) (string, error) {
	if change.Archive != "" {
		name := cmp.Or(c.archive, c.draft.archive)
		return name, atomicfile.Write(name, change.WriteArchive)
	}
	names := slices.Sorted(maps.Keys(change.Files))
	var files []atomicfile.File
	for _, name := range names {
		files = append(files, atomicfile.Bytes(name, change.Files[name]))
	}
	return cmp.Or(strings.Join(names, ", "), "nothing, since the file says so already"), atomicfile.WriteAll(files...)
}

// discard gives up a draft's unsaved edits. On view, that can be undone.
type discard struct{ draft *Draft }

func (c discard) apply(v *Viewer) error {
	d := c.draft
	if v.Subject == nil || v.Subject.Draft != d {
		v.drafts = slices.DeleteFunc(v.drafts, func(other *Draft) bool { return other == d })
		return nil
	}
	record(&d.history, "discarding the edits", 0, &otherSetup{d.Setup})
	d.basis = v.Subject.Model.Declaration
	v.adopt(d.saved)
	return nil
}

// settle asks about the first of some drafts that is unsaved, and reports whether there was one.
func (v *Viewer) settle(wanted func(*Draft) bool, then Command) bool {
	i := slices.IndexFunc(v.drafts, func(d *Draft) bool { return wanted(d) && d.Unsaved() })
	if i >= 0 {
		d := v.drafts[i]
		v.Question = &Question{
			Text:    fmt.Sprintf("%s has edits that are not saved.", d.name),
			Answers: []Answer{answer("Save", Save{draft: d, then: []Command{then}}), answer("Discard", discard{d}, then)},
		}
	}
	return i >= 0
}

// Quit sets Quitting, once all edits are saved or given up.
type Quit struct{}

func (c Quit) apply(v *Viewer) error {
	v.Quitting = !v.settle(func(*Draft) bool { return true }, c)
	return nil
}

// TakeNotice returns what the viewer has to tell, once.
func (v *Viewer) TakeNotice() string {
	notice := v.notice
	v.notice = ""
	return notice
}
