package viewer

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"plinth/assets"
	"plinth/format"
	"plinth/scene"
)

// A load is files being opened, and then a model being read, on another goroutine.
type load struct {
	cancel context.CancelFunc
	// supersede gives up the model only, so that the files still join the library.
	supersede context.CancelFunc
	progress  atomic.Pointer[Progress]
}

// Progress tells how a load is going.
type Progress struct {
	Step string
	Done float64 // 0 to 1
}

// A request says what to load.
type request struct {
	paths []string // to open first; "" is the demo
	entry *Entry   // or else one that is open
	asset string
	// then is applied once the model is on view.
	then func(v *Viewer, before *Subject) error
}

// Open adds files and folders to the library, and shows the first that opens. With none, it opens the demo.
type Open struct {
	Paths []string
	Asset string
	// Then holds commands for the model once it has loaded.
	Then []Command
}

func (c Open) apply(v *Viewer) error {
	r := request{paths: c.Paths, asset: c.Asset, then: func(v *Viewer, _ *Subject) error { return v.Do(c.Then...) }}
	if len(r.paths) == 0 {
		r.paths = []string{""}
	}
	v.start(r)
	return nil
}

// Show puts an asset of the library on view.
type Show struct {
	Entry *Entry
	Asset string
}

func (c Show) apply(v *Viewer) error {
	v.start(request{entry: c.Entry, asset: c.Asset})
	return nil
}

// Reload reads the model on view again, and keeps the camera, what plays and the time.
type Reload struct{}

func (Reload) apply(v *Viewer) error {
	if v.Subject == nil {
		return nil
	}
	view, framed := v.View, v.framed
	v.start(request{paths: []string{v.Subject.Entry.Path}, asset: v.Subject.Asset.ID, then: func(v *Viewer, before *Subject) error {
		v.Subject.resume(before)
		v.View, v.framed = view, framed
		return nil
	}})
	return nil
}

// Forget takes a file out of the library, and its model off view.
type Forget struct{ Entry *Entry }

func (c Forget) apply(v *Viewer) error {
	v.Library = slices.DeleteFunc(v.Library, func(e *Entry) bool { return e == c.Entry })
	if v.Subject == nil || v.Subject.Entry.Path != c.Entry.Path {
		return nil
	}
	if v.Subject = nil; len(v.Library) > 0 {
		v.start(request{entry: v.Library[len(v.Library)-1]})
	}
	return nil
}

// Cancel stops all loading.
type Cancel struct{}

func (Cancel) apply(v *Viewer) error {
	for _, l := range v.loads {
		l.cancel()
	}
	return nil
}

// Loading tells of the latest load, if any is under way.
func (v *Viewer) Loading() (Progress, bool) {
	if len(v.loads) == 0 {
		return Progress{}, false
	}
	return *v.loads[len(v.loads)-1].progress.Load(), true
}

// Poll takes in what has finished loading.
func (v *Viewer) Poll() {
	for len(v.events) > 0 {
		(<-v.events)()
	}
}

// Wait blocks until nothing is loading, and returns the failures.
func (v *Viewer) Wait(ctx context.Context) error {
	for len(v.loads) > 0 {
		select {
		case event := <-v.events:
			event()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errors.Join(v.Failures...)
}

// post hands work to the viewer's own goroutine.
func (v *Viewer) post(event func()) {
	select {
	case v.events <- event:
		if v.config.Wake != nil {
			v.config.Wake()
		}
	case <-v.context.Done():
	}
}

func (v *Viewer) start(r request) {
	for _, earlier := range v.loads {
		earlier.supersede()
	}
	l := &load{}
	l.progress.Store(&Progress{Step: "Opening"})
	var listing, reading context.Context
	listing, l.cancel = context.WithCancel(v.context)
	reading, l.supersede = context.WithCancel(listing)
	v.loads, v.Failures = append(v.loads, l), nil
	v.workers.Go(func() {
		entries := v.openAll(listing, l, r.paths)
		if r.entry != nil {
			entries = []*Entry{r.entry}
		}
		for _, entry := range entries {
			if v.read(reading, l, entry, r) {
				break
			}
		}
		v.post(func() {
			l.cancel()
			v.loads = slices.DeleteFunc(v.loads, func(other *load) bool { return other == l })
		})
	})
}

func (v *Viewer) postFailure(ctx context.Context, err error) {
	if ctx.Err() == nil {
		v.post(func() { v.Failures = append(v.Failures, err) })
	}
}

func (v *Viewer) openAll(ctx context.Context, l *load, paths []string) (entries []*Entry) {
	for _, path := range paths {
		entry := &Entry{Path: path}
		var err error
		if path == "" {
			entry.Catalog, err = format.OpenFS(ctx, assets.Demo, assets.DemoFolder, v.config.Options)
		} else {
			l.progress.Store(&Progress{Step: "Opening " + filepath.Base(path)})
			entry.Catalog, err = format.Open(ctx, path, v.config.Options)
		}
		if err != nil {
			v.postFailure(ctx, err)
			continue
		}
		entries = append(entries, entry)
		v.post(func() { v.shelve(entry) })
	}
	return entries
}

// shelve adds an entry, in the place of any earlier one for the same file.
func (v *Viewer) shelve(entry *Entry) {
	if i := slices.IndexFunc(v.Library, func(e *Entry) bool { return samePath(e.Path, entry.Path) }); i >= 0 {
		v.Library[i] = entry
	} else {
		v.Library = append(v.Library, entry)
	}
}

func samePath(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	fullA, errA := filepath.Abs(a)
	fullB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && fullA == fullB
}

// read reports whether the entry gave a model.
func (v *Viewer) read(ctx context.Context, l *load, entry *Entry, r request) bool {
	asset, err := entry.Catalog.Find(r.asset)
	var model *scene.Model
	if err == nil {
		model, err = asset.Load(ctx, func(step string, done float64) { l.progress.Store(&Progress{step, done}) })
	}
	if err != nil {
		v.postFailure(ctx, err)
		if len(entry.Catalog.Assets) == 1 && ctx.Err() == nil {
			v.post(func() { v.unshelveFailed(entry) })
		}
		return false
	}
	adopt := func() error { return nil }
	if v.config.Prepare != nil {
		adopt = v.config.Prepare(model)
	}
	v.post(func() {
		if ctx.Err() != nil {
			return
		}
		err := adopt()
		if err == nil {
			before := v.Subject
			if v.present(entry, asset, model); r.then != nil {
				err = r.then(v, before)
			}
		}
		if err != nil {
			v.Failures = append(v.Failures, err)
		}
	})
	return true
}

// unshelveFailed keeps the library to files that can be shown, and the one whose last good model is on view.
func (v *Viewer) unshelveFailed(entry *Entry) {
	if v.Subject == nil || !samePath(v.Subject.Entry.Path, entry.Path) {
		v.Library = slices.DeleteFunc(v.Library, func(e *Entry) bool { return e == entry })
	}
}

func (v *Viewer) present(entry *Entry, asset *format.Asset, model *scene.Model) {
	v.Subject = newSubject(entry, asset, model, v.Up)
	if v.config.Interactive {
		v.Subject.autoplay()
	}
	v.survey()
}
