package desktop

import "errors"

// ErrNoDialog says that the system has no file dialog to offer.
var ErrNoDialog = errors.New("the system has no file dialog")

// A Purpose is what a dialog chooses.
type Purpose int

// The purposes.
const (
	ReadFile Purpose = iota
	ReadFolder
	WriteFile
)

// A Dialog describes the system's dialog for choosing a path.
type Dialog struct {
	Purpose Purpose
	Title   string
	Folder  string // absolute
	Name    string // suggested for a file to write
	// Kind names the files that are listed, and Extensions holds theirs, each with its dot.
	Kind       string
	Extensions []string
	// Owner is the native handle of the window that the dialog belongs to, or 0.
	Owner uintptr
}
