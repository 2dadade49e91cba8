package panels

import (
	"maps"
	"slices"
	"strings"

	"plinth/ui/internal/settings"
)

// A workspace is a job's panels, as the user has changed them.
type workspace struct {
	*job
	own     settings.Layout // empty until the user drags a splitter or a tab
	chosen  map[string]bool // the panels that the user has added or taken away, by title
	changed bool            // either of those, in this run

	// These last for one run.
	tools  []string // that were open when it was left
	fronts []string // the windows whose tabs were in front
}

// newWorkspace takes what is stored for a job, or else its share of the one layout that the first release stored.
func newWorkspace(j *job, stored settings.Settings) *workspace {
	saved, found := stored.Workspaces[j.id()]
	if !found {
		saved = migrateSingleLayout(stored.Layout, j)
	}
	w := &workspace{job: j, own: saved.Layout, chosen: map[string]bool{}}
	maps.Copy(w.chosen, saved.Panels)
	if !found && j == inspectJob { // the outliner's place there may never have been on view, and so has no front tab
		w.fronts = []string{outlinerWindow}
	}
	if squashed(w.own) {
		w.own = settings.Layout{}
	}
	return w
}

// panelTitle is a window's name without the mark that lets its tab's text change.
func panelTitle(window string) string { return strings.TrimPrefix(window, "###") }

// has reports whether a panel shows here when it has something to show.
func (w *workspace) has(window string) bool {
	if shown, chosen := w.chosen[panelTitle(window)]; chosen {
		return shown
	}
	return w.lists(window)
}

// keeps reports whether it shows even with nothing.
func (w *workspace) keeps(window string) bool {
	return w.chosen[panelTitle(window)] || slices.Contains(w.anchors, window)
}

func (w *workspace) choose(window string, shown bool) {
	w.chosen[panelTitle(window)] = shown
	w.changed = true
}
