package viewer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// A load is files being opened, and then a model being read, on another goroutine.
type load struct {
	cancel context.CancelFunc
	// supersede gives up the model only, so that the files still join the library.
	supersede context.CancelFunc
	progress  atomic.Pointer[Progress]
	reloads   bool
	began     time.Time
}

// Progress tells how a load is going.
type Progress struct {
	Step string
	Done float64 // 0 to 1
	// Reloading is set while the model on view is read again, and Began is when the load did.
	Reloading bool
	Began     time.Time
}

// A request says what to load.
type request struct {
	paths []string // to open first; "" is the demo
	entry *Entry   // or else one that is open
	asset string
	// allClips takes every file after the first as animations, even one that has a mesh.
	allClips bool
	// onto is the model that animations are added to when none of the files has one.
	onto *Subject
	// keepView carries the camera, what plays and the time over from the model on view.
	keepView bool
	// tessellate reads nothing, and only cuts the model of onto into triangles again.
	tessellate bool
	// then is applied once the model is on view.
	then []Command
}

// Open adds files and folders to the library, and shows the first that opens. With none, it opens the demo. A file that
// has animations and no mesh adds its clips to that model, or else to the one on view.
type Open struct {
	Paths []string
	Asset string
	// AllClips takes every file after the first as animations, even one that has a mesh.
	AllClips bool
	// Beside holds files that the model may use, such as the game's definitions.
	Beside []string
	// Then holds commands for the model once it has loaded.
	Then []Command
}

func (c Open) apply(v *Viewer) error {
	r := request{paths: c.Paths, asset: c.Asset, allClips: c.AllClips, onto: v.Subject, then: c.Then}
	if len(r.paths) == 0 {
		r.paths = []string{""}
	}
	r.paths = slices.Concat(r.paths, c.Beside)
	v.tour.opened(r.paths, v.Subject)
	v.start(r)
	return nil
}

// Show puts an asset of the library on view.
type Show struct {
	Entry *Entry
	Asset string
}

func (c Show) apply(v *Viewer) error {
	if c.Entry.Catalog.Stale() {
		v.start(request{paths: []string{c.Entry.Path}, asset: c.Asset})
	} else {
		v.start(request{entry: c.Entry, asset: c.Asset})
	}
	return nil
}

// AddClips adds the clips of an open file to the model on view.
type AddClips struct{ Entry *Entry }

func (c AddClips) apply(v *Viewer) error {
	if v.Subject == nil {
		return errNoModel
	}
	v.start(request{entry: c.Entry, onto: v.Subject, allClips: true})
	return nil
}

// Reload reads the model on view again, and keeps the camera, what plays and the time.
type Reload struct{}

func (Reload) apply(v *Viewer) error {
	if v.Subject != nil {
		v.reload()
	}
	return nil
}

// reload reads the asset on view from its file, or from the copy that it was saved to.
func (v *Viewer) reload() {
	path := cmp.Or(v.Subject.Draft.archive, v.Subject.Entry.Path)
	paths := append([]string{path}, v.Subject.Joined...)
	for _, entry := range v.Library {
		// Shaders and definitions get edited too.
		if c := entry.Catalog; !samePath(entry.Path, path) && (len(c.Assets) == 0 || c.ServesOthers() && c.Stale()) {
			paths = append(paths, entry.Path)
		}
	}
	v.start(request{paths: paths, asset: v.Subject.Draft.key.asset, allClips: true, keepView: true})
}

// Forget takes a file out of the library, and its model off view.
type Forget struct{ Entry *Entry }

func (c Forget) apply(v *Viewer) error {
	if v.settle(func(d *Draft) bool { return d.key.path == absolute(c.Entry.Path) }, c) {
		return nil
	}
	v.Library = slices.DeleteFunc(v.Library, func(e *Entry) bool { return samePath(e.Path, c.Entry.Path) })
	if v.Subject == nil || !samePath(v.Subject.Entry.Path, c.Entry.Path) {
		return nil
	}
	for _, l := range v.loads { // a reload would bring it back
		if l.reloads {
			l.cancel()
		}
	}
	v.Subject = nil
	v.watch()
	for _, entry := range slices.Backward(v.Library) {
		if len(entry.Catalog.Assets) > 0 {
			v.start(request{entry: entry})
			break
		}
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
	l := v.loads[len(v.loads)-1]
	progress := *l.progress.Load()
	progress.Reloading, progress.Began = l.reloads, l.began
	return progress, true
}

// Poll takes in what has finished loading or exporting, and reports whether there was anything.
func (v *Viewer) Poll() (happened bool) {
	for ; len(v.events) > 0; happened = true {
		(<-v.events)()
	}
	return happened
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
