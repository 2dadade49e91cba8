package library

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
	// debounce lets an editor finish: many write in pieces, or rename the old file away first.
	debounce = 60 * time.Millisecond
	// maxWatchedFolders keeps a large collection within what the system allows a program.
	maxWatchedFolders = 256
)

// A watcher tells when the files of some catalogues have changed. It watches their folders, because a watch on a file
// ends when an editor puts another in its place.
type watcher struct {
	events   *fsnotify.Watcher
	catalogs atomic.Pointer[[]*format.Catalog]
	rescan   chan struct{}
	// postponed says that files changed while something was loading.
	postponed bool
}

// Watch follows these catalogues' files from now on. With rescan, it also looks whether they have changed since they
// were read. It fails once if the system can watch nothing, and does nothing from then on.
func (l *Library) Watch(catalogs []*format.Catalog, rescan bool) error {
	if l.config.Changed == nil {
		return nil
	}
	if l.watcher == nil {
		if err := l.startWatcher(); err != nil {
			l.config.Changed = nil
			return err
		}
	}
	w := l.watcher
	w.setCatalogs(catalogs)
	if len(l.loads) == 0 && (rescan || w.postponed) {
		w.postponed = false
		select {
		case w.rescan <- struct{}{}:
		default: // one is due already
		}
	}
	return nil
}

func (l *Library) startWatcher() error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	w := &watcher{events: events, rescan: make(chan struct{}, 1)}
	w.catalogs.Store(&[]*format.Catalog{})
	l.watcher = w
	l.tasks.Go(func() {
		w.run(l.tasks.Context(), func(stale []*format.Catalog) { l.tasks.Post(func() { l.filesChanged(stale) }) })
	})
	return nil
}

func (l *Library) filesChanged(stale []*format.Catalog) {
	l.watcher.postponed = len(l.loads) > 0
	if !l.watcher.postponed {
		l.config.Changed(stale)
	}
}

func (w *watcher) setCatalogs(catalogs []*format.Catalog) {
	var folders []string
	for _, catalog := range catalogs {
		own := catalog.Folders()
		for _, folder := range own[:min(len(own), maxWatchedFolders/len(catalogs)+1)] {
			folders = append(folders, Absolute(folder))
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

func (w *watcher) run(ctx context.Context, changed func(stale []*format.Catalog)) {
	defer func() { _ = w.events.Close() }() // nothing is left to tell
	var quiet <-chan time.Time
	var firstEvent time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-quiet:
			quiet = nil
			stale := slices.DeleteFunc(slices.Clone(*w.catalogs.Load()), func(c *format.Catalog) bool { return !c.Stale() })
			if len(stale) > 0 {
				changed(stale)
			}
			continue
		case <-w.events.Events:
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) { // only lost events are a reason to look
				continue
			}
		case <-w.rescan:
		}
		if quiet == nil {
			firstEvent = time.Now()
		}
		if time.Since(firstEvent) < 5*debounce { // a log in the same folder may never be quiet
			quiet = time.After(debounce)
		}
	}
}
