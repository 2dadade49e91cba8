package viewer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"plinth/format"
)

// A tour is a walk through a folder.
type tour struct {
	// The walk goes on from the latest stop for as long as origin is on view. So it gets past a file that does not
	// open, and quick steps do not wait for each load.
	origin *Subject
	stop   string
	// passing holds the files that joined the library only by being stepped on.
	passing []string
}

// Browse steps to the next or the previous model in the folder, and goes round at its ends.
type Browse struct{ Back bool }

func (c Browse) apply(v *Viewer) error {
	s := v.Subject
	if s == nil && v.tour.stop == "" {
		return errNoModel
	}
	here := v.tour.stop
	if s != nil && s.Entry.listsModels() {
		var ids []string
		for _, asset := range s.Entry.Catalog.Assets {
			ids = append(ids, asset.ID)
		}
		if s != v.tour.origin {
			here = s.Asset.ID
		}
		v.tour.origin, v.tour.stop = s, c.beside(ids, slices.Index(ids, here))
		return Show{Entry: s.Entry, Asset: v.tour.stop}.apply(v)
	}
	if s != nil && s != v.tour.origin {
		here = absolute(s.Entry.Path)
	}
	names, err := modelsBeside(here)
	if err != nil {
		return err
	}
	if len(names) == 1 {
		v.notice = "There is no other model in this folder."
		return nil
	}
	next := filepath.Join(filepath.Dir(here), c.beside(names, slices.Index(names, filepath.Base(here))))
	if !slices.ContainsFunc(v.Library, func(e *Entry) bool { return samePath(e.Path, next) }) {
		v.tour.passing = append(v.tour.passing, next)
	}
	v.tour.origin, v.tour.stop = s, next
	v.start(request{paths: []string{next}, then: []Command{leavePassed{}}})
	return nil
}

func (c Browse) beside(list []string, i int) string {
	if c.Back {
		return list[(i+len(list)-1)%len(list)]
	}
	return list[(i+1)%len(list)]
}

// listsModels reports whether the entry is the folder to go through, and not one of its files.
func (e *Entry) listsModels() bool {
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

// leavePassed keeps a walk from filling the library. A file with unsaved edits stays.
type leavePassed struct{}

func (leavePassed) apply(v *Viewer) error {
	v.Library = slices.DeleteFunc(v.Library, func(e *Entry) bool {
		edited := slices.ContainsFunc(v.drafts, func(d *Draft) bool { return d.key.path == absolute(e.Path) && d.Unsaved() })
		return v.Passing(e) && !edited && !samePath(e.Path, v.Subject.Entry.Path)
	})
	v.tour.passing = slices.DeleteFunc(v.tour.passing, func(path string) bool {
		return !slices.ContainsFunc(v.Library, func(e *Entry) bool { return e.Path == path })
	})
	return nil
}

// Passing reports whether a file is in the library only because Browse stepped on it.
func (v *Viewer) Passing(e *Entry) bool { return slices.Contains(v.tour.passing, absolute(e.Path)) }

// opened tells of files that were asked for by name. They stay in the library, and a walk can begin at the first.
func (t *tour) opened(paths []string, onView *Subject) {
	for _, path := range paths {
		t.passing = slices.DeleteFunc(t.passing, func(other string) bool { return samePath(path, other) })
	}
	if onView == nil {
		t.origin, t.stop = nil, absolute(paths[0])
	}
}
