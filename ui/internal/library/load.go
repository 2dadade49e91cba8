package library

import (
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// A Request says what to load. The loader keeps it, so nothing that it points to may change afterwards.
type Request struct {
	// Paths are opened first; "" is the demo. Entry, in their place, is a file that is open already. With neither,
	// Current is only tessellated again.
	Paths []string
	Entry *Entry
	Asset string
	// AllClips takes every file after the first, or Entry, as animations, even one that has a mesh.
	AllClips bool
	// OnlyClips takes the first file so too, for Current.
	OnlyClips bool
	// Current is the model that animations are added to when none of the files has one.
	Current *Loaded
	// Reload says that the result takes the place of an earlier version of itself.
	Reload bool
	// TryTextures first tries whether reading the changed textures of Current is enough.
	TryTextures bool

	Tessellation anim.Tessellation
	Snapshot     Snapshot
}

// A Snapshot is the unsaved edits that bear on loading, as they were when a load began.
type Snapshot struct {
	Edits map[Key]Edits
	// Saves is how many saves there had been. A later one makes what the load has read out of date.
	Saves int
}

// Edits are what an asset loads with, beyond what its files say.
type Edits struct {
	Setup   *scene.Setup      // for its attachments, surfaces and relinks; nil for the files' own
	Relinks map[string]string // image files, by texture
	Joined  []string          // files of animations
}

// A Loaded is a model and where it is from. It never changes once it has been handed over.
type Loaded struct {
	Entry *Entry
	Asset *format.Asset
	// Source is the model as it was read, and Model the same after Tessellation.
	Source, Model *scene.Model
	Tessellation  anim.Tessellation
	// Joined holds the files whose clips were added to the model's own.
	Joined []string
	// Catalogs are all that it was read from.
	Catalogs []*format.Catalog
	// Applied is the setup whose attachments, surfaces and relinks it has.
	Applied *scene.Setup
	// Saves is that of the snapshot that it was read with.
	Saves int
}

// Key returns the asset's.
func (l *Loaded) Key() Key { return l.Entry.Key(l.Asset.ID) }

// nameInSetup returns how the asset's setup would name a file.
func (l *Loaded) nameInSetup(file string) string {
	name := Absolute(file)
	if folder, onDisk := l.Asset.SetupFolder(); onDisk {
		if relative, err := filepath.Rel(Absolute(folder), name); err == nil {
			name = relative
		}
	}
	return filepath.ToSlash(name)
}

// clone returns a copy whose lists can be appended to.
func (l *Loaded) clone() *Loaded {
	clone := *l
	clone.Joined, clone.Catalogs = slices.Clip(l.Joined), slices.Clip(l.Catalogs)
	return &clone
}

// A Result is what a request has loaded.
type Result struct {
	*Loaded
	// Updates says that it is a new version of the model on view, and not another one.
	Updates bool
	// Reread is false where only clips were joined, or the model was tessellated again.
	Reread bool
	// NewClip is the first clip that was joined to the request's current model, or scene.None.
	NewClip int
	// Diagnostics are those of trying the model's scripts out.
	Diagnostics []scene.Diagnostic
	Upload      Upload
}

// Callbacks tell how a load goes, on the library's own goroutine.
type Callbacks struct {
	Failed func(error)
	Loaded func(Result)
	// Audited gets the faults of the geometry, which are looked for once the model is on view.
	Audited func([]scene.Diagnostic)
	// Ended comes last, whatever has happened. A load is superseded if a later one has made it give up its model.
	Ended func(superseded bool)
}

// Progress tells how far a load is.
type Progress struct {
	Step string
	Done float64 // 0 to 1
	// Reloading is set while a model on view is read again.
	Reloading bool
	Began     time.Time
}

// A load is the library's handle on a loader.
type load struct {
	cancel context.CancelFunc
	// supersede gives up the model only, so that the files still join the library.
	supersede context.CancelFunc
	progress  atomic.Pointer[Progress]
	reloading bool
	began     time.Time
}

// Load starts a loader, and supersedes the earlier ones.
func (l *Library) Load(request Request, callbacks Callbacks) {
	for _, earlier := range l.loads {
		earlier.supersede()
	}
	handle := &load{reloading: request.Reload, began: time.Now()}
	handle.progress.Store(&Progress{Step: "Opening"})
	l.loads = append(l.loads, handle)

	worker := &loader{
		Request: request, callbacks: callbacks, options: l.config.Options, prepare: l.config.Prepare,
		entries: slices.Clone(l.Entries), progress: &handle.progress, turn: l.Turn,
		post: func(callback func(*Library)) { l.tasks.Post(func() { callback(l) }) },
	}
	worker.opening, handle.cancel = context.WithCancel(l.tasks.Context())
	worker.reading, handle.supersede = context.WithCancel(worker.opening)
	l.tasks.Go(func() {
		worker.run()
		l.tasks.Post(func() {
			superseded := worker.reading.Err() != nil && worker.opening.Err() == nil
			handle.cancel()
			if worker.hasTurn { // only now, since its model has waited in the queue
				l.Turn.Release()
			}
			l.loads = slices.DeleteFunc(l.loads, func(other *load) bool { return other == handle })
			callbacks.Ended(superseded)
		})
	})
}

// CancelLoads stops all loading.
func (l *Library) CancelLoads() {
	for _, handle := range l.loads {
		handle.cancel()
	}
}

// SupersedeReloads makes those under way give up their models.
func (l *Library) SupersedeReloads() {
	for _, handle := range l.loads {
		if handle.reloading {
			handle.supersede()
		}
	}
}

// CancelReloads also keeps their files from joining the library again.
func (l *Library) CancelReloads() {
	for _, handle := range l.loads {
		if handle.reloading {
			handle.cancel()
		}
	}
}

// LoadCount returns how many loads are under way.
func (l *Library) LoadCount() int { return len(l.loads) }

// Loading tells of the latest load, if any is under way.
func (l *Library) Loading() (Progress, bool) {
	if len(l.loads) == 0 {
		return Progress{}, false
	}
	latest := l.loads[len(l.loads)-1]
	progress := *latest.progress.Load()
	progress.Reloading, progress.Began = latest.reloading, latest.began
	return progress, true
}
