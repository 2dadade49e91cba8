package panels

import (
	"errors"
	"os"
	"path/filepath"

	"plinth/ui/internal/desktop"
	"plinth/ui/internal/panels/widgets"
)

// A systemDialog is open on the fileDialog's behalf.
type systemDialog struct {
	result <-chan Chosen
	cancel func()
}

// ask opens the system's dialog or else the built-in one.
func (p *fileDialog) ask(request fileRequest, purpose desktop.Purpose, folder string) {
	*p = fileDialog{shared: p.shared, fileRequest: request}
	p.enter(folder)
	if p.host.Preferences.BuiltInDialogs {
		p.show()
		return
	}
	dialog := desktop.Dialog{
		Purpose: purpose, Title: p.title, Folder: p.folder, Name: p.suggested,
		Kind: "Models and packages", Extensions: append(desktop.Extensions(), ".zip", ".ded"),
	}
	ext := filepath.Ext(p.suggested)
	if purpose == desktop.WriteFile {
		dialog.Kind = ext + " files"
		dialog.Extensions = []string{ext}
	}
	p.system.result, p.system.cancel = p.host.AskSystem(dialog)
}

// awaitSystemDialog keeps the model from being changed or closed behind the dialog, since the choice may be for it.
func (p *fileDialog) awaitSystemDialog() {
	select {
	case chosen := <-p.system.result:
		p.system = systemDialog{}
		p.accept(chosen)
	default:
	}
	p.dialog("Choose a file", p.system.result != nil, 420, func() {
		p.ui.Wrapped(widgets.TextColor, "The file dialog is open in a window of its own.")
		if p.ui.Button("Use the built-in one", "The File menu makes that the rule", true) {
			p.system.cancel()
			p.system = systemDialog{}
			p.show()
		} else if p.ui.CancelButton() {
			p.system.cancel()
		}
	})
}

func (p *fileDialog) accept(chosen Chosen) {
	if chosen.Err != nil {
		p.show()
		if !errors.Is(chosen.Err, desktop.ErrNoDialog) {
			p.problem = "The desktop's dialog failed: " + chosen.Err.Error()
		}
		return
	}
	if chosen.Path == "" {
		return
	}
	p.enter(filepath.Dir(chosen.Path))
	// The system has asked about replacing that exact name. An added extension or a frame's number makes another.
	if _, err := os.Lstat(chosen.Path); err == nil {
		p.replacing = chosen.Path
	}
	p.show()
	p.pick(chosen.Path, false)
}
