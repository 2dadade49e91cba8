package library

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"weak"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"plinth/format"
)

// The reasons why there is no next model.
var (
	ErrNoFolder  = errors.New("no model is open")
	ErrOnlyModel = errors.New("there is no other model in this folder")
)

// A browser steps through the models of a folder.
type browser struct {
	// Steps go on from the cursor for as long as origin is on view. So they get past a file that does not open, and
	// quick ones do not wait for each load.
	origin weak.Pointer[Loaded] // weak, so that it keeps no model in memory
	cursor string               // a path, or an asset's ID
	// previews holds the files that joined the library only by being stepped on.
	previews []string
}

// Next returns the request for the model after the current one in its folder, or before it, and wraps around at the
// ends. Current may be nil.
func (l *Library) Next(current *Loaded, backward bool) (Request, error) {
	b := &l.browser
	if current == nil && b.cursor == "" {
		return Request{}, ErrNoFolder
	}
	here := b.cursor
	if current != nil && current.Entry.isFolder() {
		var ids []string
		for _, asset := range current.Entry.Catalog.Assets {
			ids = append(ids, asset.ID)
		}
		if current != b.origin.Value() {
			here = current.Asset.ID
		}
		b.origin, b.cursor = weak.Make(current), neighbour(ids, here, backward)
		return current.Entry.Request(b.cursor), nil
	}
	if current != nil && current != b.origin.Value() {
		here = Absolute(current.Entry.Path)
	}
	names, err := modelsBeside(here)
	if err != nil {
		return Request{}, err
	}
	if len(names) == 1 {
		return Request{}, ErrOnlyModel
	}
	next := filepath.Join(filepath.Dir(here), neighbour(names, filepath.Base(here), backward))
	if !slices.ContainsFunc(l.Entries, func(e *Entry) bool { return SamePath(e.Path, next) }) {
		b.previews = append(b.previews, next)
	}
	b.origin, b.cursor = weak.Make(current), next
	return Request{Paths: []string{next}}, nil
}

// Request returns one for an asset of the entry. It opens the file again if that has changed.
func (e *Entry) Request(asset string) Request {
	if e.Catalog.Stale() {
		return Request{Paths: []string{e.Path}, Asset: asset}
	}
	return Request{Entry: e, Asset: asset}
}

func neighbour(list []string, item string, backward bool) string {
	i := slices.Index(list, item)
	if backward {
		return list[(max(i, 0)+len(list)-1)%len(list)]
	}
	return list[(i+1)%len(list)]
}

// isFolder reports whether the entry is the folder to go through, and not one of its files.
func (e *Entry) isFolder() bool {
	info, err := os.Stat(e.Path)
	return e.Path == "" || err == nil && info.IsDir() && !format.Recognizes(filepath.Clean(e.Path))
}

// modelsBeside lists a file and the models in its folder, in a file manager's order: 2 comes before 10.
func modelsBeside(path string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Dir(path))
	names, extensions := []string{filepath.Base(path)}, append(format.ModelExtensions(), ".pack", ".zip", ".pk3")
	for _, entry := range entries {
		if name := entry.Name(); name != names[0] && name[0] != '.' && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
			names = append(names, name)
		}
	}
	slices.Sort(names) // settles those that collate alike
	slices.SortStableFunc(names, collate.New(language.Und, collate.Numeric).CompareString)
	return names, err
}

// IsPreview reports whether a file is in the library only because Next stepped on it.
func (l *Library) IsPreview(e *Entry) bool {
	return slices.Contains(l.browser.previews, Absolute(e.Path))
}

// ClosePreviews keeps browsing from filling the library. Files that are in use stay, and those that keep asks for.
func (l *Library) ClosePreviews(keep func(path string) bool) {
	l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool { return l.IsPreview(e) && !keep(e.Path) && !l.config.InUse(e.Path) })
	l.browser.previews = slices.DeleteFunc(l.browser.previews, func(path string) bool {
		return !slices.ContainsFunc(l.Entries, func(e *Entry) bool { return e.Path == path })
	})
}

// Pin tells of files that were asked for by name, so that they are no previews. With no current model, browsing begins
// at the first.
func (l *Library) Pin(paths []string, current *Loaded) {
	b := &l.browser
	for _, path := range paths {
		b.previews = slices.DeleteFunc(b.previews, func(other string) bool { return SamePath(path, other) })
	}
	if current == nil {
		b.origin, b.cursor = weak.Pointer[Loaded]{}, Absolute(paths[0])
	}
}
