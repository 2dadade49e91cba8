package panels

import (
	"errors"
	"os"
	"path/filepath"

	"plinth/format"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/viewer"
)

// Chosen is the outcome of the system's file dialog. The path is empty if it was cancelled.
type Chosen struct {
	Path string
	Err  error
}

// A systemDialog is open on the picker's behalf.
type systemDialog struct {
	result <-chan Chosen
	cancel func()
}

// ask opens the system's dialog for a picker, or else the picker itself.
func (p *Panels) ask(d picker, purpose desktop.Purpose, folder string) {
	p.picker = d
	if p.picker.enter(folder); p.Preferences.BuiltInDialogs {
		p.picker.show()
		return
	}
	dialog := desktop.Dialog{
		Purpose: purpose, Title: d.title, Folder: p.picker.folder, Name: d.suggested,
		Kind: "Models and packages", Extensions: append(format.ModelExtensions(), ".pack", ".zip", ".pk3", ".md5anim", ".ded"),
	}
	if ext := filepath.Ext(d.suggested); purpose == desktop.WriteFile {
		dialog.Kind, dialog.Extensions = ext+" files", []string{ext}
	}
	p.picker.system.result, p.picker.system.cancel = p.AskSystem(dialog)
}

// awaitSystemDialog keeps the model from being changed or closed behind the dialog, since the choice may be for it.
func (p *Panels) awaitSystemDialog() {
	d := &p.picker
	select {
	case chosen := <-d.system.result:
		d.system = systemDialog{}
		p.takeChoice(chosen)
	default:
	}
	p.dialog("Choose a file", d.system.result != nil, 420, func() {
		p.wrapped(textColor, "The file dialog is open in a window of its own.")
		if p.button("Use the built-in one", "The File menu makes that the rule", true) {
			d.system.cancel()
			d.system = systemDialog{}
			d.show()
		} else if p.cancelButton() {
			d.system.cancel()
		}
	})
}

func (p *Panels) takeChoice(chosen Chosen) {
	d := &p.picker
	if chosen.Err != nil {
		if d.show(); !errors.Is(chosen.Err, desktop.ErrNoDialog) {
			d.problem = "The desktop's dialog failed: " + chosen.Err.Error()
		}
		return
	}
	if chosen.Path == "" {
		return
	}
	d.enter(filepath.Dir(chosen.Path))
	// The system has asked about replacing that very name. An added extension or a frame's number makes another.
	if _, err := os.Lstat(chosen.Path); err == nil {
		d.replacing = chosen.Path
	}
	d.show()
	d.pick(chosen.Path, false)
}

func (p *Panels) openFolderPicker() {
	open := func(path string) { p.send(viewer.Open{Paths: []string{path}}) }
	p.ask(picker{title: "Open a folder of models", take: open}, desktop.ReadFolder, p.modelFolder())
}
