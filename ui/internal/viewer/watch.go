package viewer

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"plinth/format"
)

const (
	// quietBeforeReload lets an editor finish: many write in pieces, or rename the old file away first.
	quietBeforeReload = 60 * time.Millisecond
	// mostWatched keeps a large collection within what the system allows a program.
	mostWatched = 256
)

// A watcher tells when the files of the model on view have changed. It watches their folders, because a watch on a file
// ends when an editor puts another in its place.
type watcher struct {
	events   *fsnotify.Watcher
	catalogs atomic.Pointer[[]*format.Catalog]
	poke     chan struct{}
}

// watch follows the subject's files from now on, and looks whether they have changed since they were read.
func (v *Viewer) watch() {
	if !v.config.Watch {
		return
	}
	if v.watcher == nil {
		events, err := fsnotify.NewWatcher()
		if err != nil {
			v.config.Watch, v.notice = false, "Changed files will not reload by themselves ("+err.Error()+"). Press F5 to reload."
			return
		}
		w := &watcher{events: events, poke: make(chan struct{}, 1)}
		w.catalogs.Store(&[]*format.Catalog{})
		v.watcher = w
		v.workers.Go(func() { w.run(v.context, func() { v.post(v.filesChanged) }) })
	}
	var catalogs []*format.Catalog
	if v.Subject != nil {
		catalogs = v.Subject.catalogs
	}
	v.watcher.follow(catalogs)
}

func (w *watcher) follow(catalogs []*format.Catalog) {
	var folders []string
	for _, catalog := range catalogs {
		own := catalog.Folders()
		for _, folder := range own[:min(len(own), mostWatched/len(catalogs)+1)] {
			folders = append(folders, absolute(folder))
		}
	}
	for _, folder := range w.events.WatchList() {
		if !slices.Contains(folders, folder) {
			_ = w.events.Remove(folder) // it may be gone
		}
	}
	for _, folder := range folders {
		_ = w.events.Add(folder) // one that cannot be read is one that was searched in vain
	}
	w.catalogs.Store(&catalogs)
}

func (w *watcher) look() {
	select {
	case w.poke <- struct{}{}:
	default:
	}
}

func (w *watcher) run(ctx context.Context, changed func()) {
	defer func() { _ = w.events.Close() }() // nothing is left to tell
	var quiet <-chan time.Time
	var first time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-quiet:
			if quiet = nil; slices.ContainsFunc(*w.catalogs.Load(), (*format.Catalog).Stale) {
				changed()
			}
			continue
		case <-w.events.Events:
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) { // only lost events are a reason to look
				continue
			}
		case <-w.poke:
		}
		if quiet == nil {
			first = time.Now()
		}
		if time.Since(first) < 5*quietBeforeReload { // a log in the same folder may never be quiet
			quiet = time.After(quietBeforeReload)
		}
	}
}

func (v *Viewer) filesChanged() {
	if v.changedMeanwhile = len(v.loads) > 0; !v.changedMeanwhile && v.Subject != nil {
		v.reload()
	}
}

// loadEnded looks at the files again, unless that would only repeat a failure.
func (v *Viewer) loadEnded(before *Subject) {
	v.watch()
	if v.watcher != nil && len(v.loads) == 0 && (v.changedMeanwhile || v.Subject != before && len(v.Failures) == 0) {
		v.changedMeanwhile = false
		v.watcher.look()
	}
}
