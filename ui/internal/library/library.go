// Package library holds the open files, loads their models in the background, and watches them for changes:
//
//	files := library.New(tasks, library.Config{})
//	files.Load(library.Request{Paths: []string{"bat.pack"}}, library.Callbacks{Loaded: show, Failed: report, ...})
//	tasks.Poll() // calls them
//
// Only the goroutine that polls the tasks may use a library. It knows nothing of what becomes of a loaded model.
package library

import (
	"path/filepath"
	"slices"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/task"
)

// An Upload takes what a loader has prepared to where it is drawn. Its methods run on the library's own goroutine.
type Upload interface {
	// Advance does as much as fits between two frames, and reports whether only Finish is left.
	Advance() (done bool)
	// Finish does the rest. It may find problems with the model, or refuse it.
	Finish() ([]scene.Diagnostic, error)
	// Release gives up what Finish has not taken over.
	Release()
}

// NoUpload is that of a model that is not drawn.
type NoUpload struct{}

// Advance has nothing to do.
func (NoUpload) Advance() (done bool) { return true }

// Finish finds no problem.
func (NoUpload) Finish() ([]scene.Diagnostic, error) { return nil, nil }

// Release has nothing to free.
func (NoUpload) Release() {}

// Config is what a library is made with.
type Config struct {
	Options format.Options
	// Prepare, if set, gets each model on the goroutine that loaded it.
	Prepare func(*scene.Model) Upload
	// InUse reports whether a model of the file is on view. Such a file stays listed though it no longer loads.
	InUse func(path string) bool
	// Changed, if set, gets the watched catalogues whose files have changed.
	Changed func(stale []*format.Catalog)
}

// A Library is the open files and the loads under way.
type Library struct {
	// Entries is for reading.
	Entries []*Entry
	// Turn is for whoever else reads models, such as for thumbnails.
	Turn Turn

	config  Config
	tasks   *task.Group
	loads   []*load
	browser browser
	index   *Index
	watcher *watcher
}

// An Entry is an open file or folder. It never changes: opening the file again makes a new one.
type Entry struct {
	Path    string // empty for the demo
	Catalog *format.Catalog
}

// A Key identifies an asset, however its file was named when it was opened.
type Key struct {
	Path  string // absolute, or empty for the demo
	Asset string
}

// Key returns that of one of the entry's assets.
func (e *Entry) Key(asset string) Key { return Key{Absolute(e.Path), asset} }

// New returns a library with nothing open.
func New(tasks *task.Group, config Config) *Library {
	return &Library{Turn: NewTurn(), config: config, tasks: tasks}
}

// Remove closes a file.
func (l *Library) Remove(path string) {
	l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool { return SamePath(e.Path, path) })
}

// LastWithAssets returns the latest entry that has something to show, or nil.
func (l *Library) LastWithAssets() *Entry {
	for _, entry := range slices.Backward(l.Entries) {
		if entry.hasAssets() {
			return entry
		}
	}
	return nil
}

// Dependencies returns the other open files to read again along with one, since shaders and definitions get edited too.
func (l *Library) Dependencies(path string) (paths []string) {
	for _, entry := range l.Entries {
		if !SamePath(entry.Path, path) && (!entry.hasAssets() || entry.Catalog.ServesOthers() && entry.Catalog.Stale()) {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

func (e *Entry) hasAssets() bool { return len(e.Catalog.Assets) > 0 }

// withEntry adds an entry, in the place of any earlier one for the same file.
func withEntry(entries []*Entry, entry *Entry) []*Entry {
	i := slices.IndexFunc(entries, func(e *Entry) bool { return SamePath(e.Path, entry.Path) })
	if i < 0 {
		return append(entries, entry)
	}
	entries[i] = entry
	return entries
}

// removeUnlessInUse drops an entry that has nothing to show.
func (l *Library) removeUnlessInUse(entry *Entry) {
	if !l.config.InUse(entry.Path) {
		l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool { return e == entry })
	}
}

// Absolute is filepath.Abs, but leaves the demo's empty path as it is.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

// SamePath reports whether two paths name one entry.
func SamePath(a, b string) bool { return Absolute(a) == Absolute(b) }
