package library

import (
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"

	"plinth/anim"
	"plinth/assets"
	"plinth/format"
	"plinth/scene"
)

// A loader carries out one request on its own goroutine. All that it reads is its own or never changes, and it reaches
// the library only through post.
type loader struct {
	Request
	callbacks Callbacks
	options   format.Options
	prepare   func(*scene.Model) Upload
	entries   []*Entry // what is open, whose packages and definitions the model may use
	progress  *atomic.Pointer[Progress]
	post      func(func(*Library))
	turn      Turn
	hasTurn   bool

	opening, reading context.Context // of the files, and of the model
}

func (l *loader) fail(ctx context.Context, err error) {
	if ctx.Err() == nil {
		l.post(func(*Library) { l.callbacks.Failed(err) })
	}
}

func (l *loader) run() {
	if l.Entry == nil && len(l.Paths) == 0 {
		l.deliver(Result{Loaded: l.Current.clone(), Updates: true, NewClip: scene.None})
		return
	}
	if l.TryTextures && l.rereadTextures() {
		return
	}
	entries := l.openAll()
	if l.AllClips && len(entries) < len(l.Paths) && (len(entries) == 0 || entries[0].Path != l.Paths[0]) {
		return // the animations' model did not open
	}
	result := Result{Updates: l.Reload, Reread: true, NewClip: scene.None}
	if len(entries) > 0 && !slices.ContainsFunc(entries, (*Entry).hasAssets) {
		// Shaders, textures or definitions alone: the package on view may have been waiting for them.
		if l.Reload || l.Current == nil || l.Current.Model.Game == nil {
			_, err := entries[0].Catalog.Find("")
			l.fail(l.opening, err)
			return
		}
		entries, l.Asset = []*Entry{l.Current.Entry}, l.Current.Asset.ID
		result.Updates = true
	}
	l.hasTurn = l.turn.Take(l.reading)
	if !l.hasTurn {
		return
	}
	model, animations := l.readAll(slices.DeleteFunc(entries, func(e *Entry) bool { return !e.hasAssets() }))
	switch current := l.Current; {
	case model != nil:
		l.rejoin(model)
		l.join(model, animations)
	case len(animations) == 0:
		return
	case current != nil && (l.AllClips || l.OnlyClips || len(current.Model.Parts) > 0 && len(current.Model.Nodes) > 0):
		model = current.clone()
		l.join(model, animations)
		if model.Source == current.Source {
			return
		}
		result = Result{Updates: true, NewClip: firstNewClip(current.Source, model.Source)}
	default: // a skeleton that moves
		model = animations[0]
		l.rejoin(model)
		l.join(model, animations[1:])
	}
	result.Loaded = model
	l.deliver(result)
}

// rereadTextures reports whether that was enough.
func (l *loader) rereadTextures() bool {
	loaded := l.Current.clone()
	loaded.Source = loaded.Asset.RereadTextures(l.reading, loaded.Source, loaded.Catalogs...)
	if loaded.Source == nil {
		return false
	}
	loaded.Entry = new(*loaded.Entry) // its thumbnails are of the old textures
	l.post(func(library *Library) {
		if i := slices.Index(library.Entries, l.Current.Entry); i >= 0 {
			library.Entries[i] = loaded.Entry
		}
	})
	l.deliver(Result{Loaded: loaded, Updates: true, NewClip: scene.None})
	return true
}

// firstNewClip returns the first clip that joining has added or replaced. It passes over the poses that a library often
// begins with: a T-pose would look as if the join had failed.
func firstNewClip(before, after *scene.Model) int {
	const longestPose = 0.15 // seconds
	var joined []int
	for i, clip := range after.Clips {
		if i >= len(before.Clips) || len(before.Clips[i].Channels) > 0 && &before.Clips[i].Channels[0] != &clip.Channels[0] {
			joined = append(joined, i)
		}
	}
	if len(joined) == 0 {
		return len(after.Clips) - 1
	}
	return joined[max(0, slices.IndexFunc(joined, func(i int) bool { return after.Clips[i].Duration > longestPose }))]
}

// open returns nil after it has reported why.
func (l *loader) open(path string) *Entry {
	entry := &Entry{Path: path}
	var err error
	if path == "" {
		entry.Catalog, err = format.OpenFS(l.opening, assets.Demo, assets.DemoFolder, l.options)
	} else {
		l.progress.Store(&Progress{Step: "Opening " + filepath.Base(path)})
		entry.Catalog, err = format.Open(l.opening, path, l.options)
	}
	if err != nil {
		l.fail(l.opening, err)
		return nil
	}
	return entry
}

// openAll adds the request's files to the library.
func (l *loader) openAll() (entries []*Entry) {
	if l.Entry != nil {
		return []*Entry{l.Entry}
	}
	for _, path := range l.Paths {
		entry := l.open(path)
		if entry == nil {
			continue
		}
		entries = append(entries, entry)
		l.entries = withEntry(l.entries, entry)
		l.post(func(library *Library) {
			if l.opening.Err() == nil {
				library.Entries = withEntry(library.Entries, entry)
			}
		})
	}
	return entries
}

// readAll returns the first model that loads, or nil, and the files that hold only animations.
func (l *loader) readAll(entries []*Entry) (model *Loaded, animations []*Loaded) {
	for i, entry := range entries {
		onlyClips := l.OnlyClips || l.AllClips && (i > 0 || l.Entry != nil)
		if onlyClips && entry.Catalog.ServesOthers() {
			continue
		}
		if model != nil && !onlyClips && (!entry.Catalog.Assets[0].MayHoldClips() || len(model.Source.Nodes) == 0) {
			continue
		}
		switch loaded := l.read(entry, onlyClips || model != nil); {
		case loaded == nil && l.AllClips && i == 0:
			return nil, nil
		case loaded == nil:
		case onlyClips || !l.AllClips && len(loaded.Source.Parts) == 0 && len(loaded.Source.Clips) > 0:
			animations = append(animations, loaded)
		case model == nil:
			model = loaded
		}
	}
	return model, animations
}

// read returns nil after it has reported why.
func (l *loader) read(entry *Entry, onlyClips bool) *Loaded {
	loaded := &Loaded{Entry: entry, Asset: entry.Catalog.Assets[0], Catalogs: []*format.Catalog{entry.Catalog}, Saves: l.Snapshot.Saves}
	var err error
	if onlyClips {
		loaded.Source, err = loaded.Asset.LoadClips(l.reading)
	} else {
		err = l.readAsset(loaded)
	}
	if err != nil {
		l.fail(l.reading, err)
		if len(entry.Catalog.Assets) == 1 && l.reading.Err() == nil {
			l.post(func(library *Library) { library.removeUnlessInUse(entry) })
		}
		return nil
	}
	if loaded.Applied == nil {
		loaded.Applied = &loaded.Source.Setup
	}
	return loaded
}

// readAsset reads the requested asset of an entry, with its edits.
func (l *loader) readAsset(loaded *Loaded) (err error) {
	loaded.Asset, err = loaded.Entry.Catalog.Find(l.Asset)
	if err != nil {
		return err
	}
	var catalogs []*format.Catalog
	for _, other := range l.entries {
		catalogs = append(catalogs, other.Catalog)
		if other != loaded.Entry && loaded.Asset.Package != "" && other.Catalog.ServesOthers() {
			loaded.Catalogs = append(loaded.Catalogs, other.Catalog)
		}
	}
	progress := func(step string, done float64) { l.progress.Store(&Progress{Step: step, Done: done}) }
	edits := l.Snapshot.Edits[loaded.Key()]
	loaded.Applied = edits.Setup
	loaded.Source, err = loaded.Asset.Edited(edits.Setup).Relinked(edits.Relinks).Load(l.reading, progress, catalogs...)
	return err
}

// rejoin adds the clips that were joined to an earlier version of the model.
func (l *loader) rejoin(model *Loaded) {
	for _, path := range l.Snapshot.Edits[model.Key()].Joined {
		entry := l.open(path)
		if entry == nil || !entry.hasAssets() {
			continue
		}
		if animation := l.read(entry, true); animation != nil {
			l.join(model, []*Loaded{animation})
		}
	}
}

func (l *loader) join(model *Loaded, animations []*Loaded) {
	for _, animation := range animations {
		name := model.nameInSetup(animation.Entry.Path)
		joined, err := format.JoinWith(model.Source, animation.Source, l.options.Retargeter, model.Applied.BonePairs(name))
		if err != nil {
			l.fail(l.reading, asRefusal(err, model, animation))
			continue
		}
		join := &joined.Joins[len(joined.Joins)-1]
		join.Name, join.Path = name, Absolute(animation.Entry.Path)
		model.Source = joined
		if path := Absolute(animation.Entry.Path); !slices.Contains(model.Joined, path) {
			model.Joined = append(model.Joined, path)
		}
		model.Catalogs = append(model.Catalogs, animation.Entry.Catalog)
		if len(animation.Source.Parts) == 0 {
			l.post(func(library *Library) { library.removeUnlessInUse(animation.Entry) })
		}
	}
}

// deliver tessellates and prepares a model, hands it over, and then audits it.
func (l *loader) deliver(result Result) {
	var err error
	result.Tessellation = l.Tessellation
	result.Model, err = anim.Tessellate(result.Source, l.Tessellation)
	if err != nil {
		l.fail(l.reading, err)
		return
	}
	if l.reading.Err() != nil {
		return // the next load is waiting
	}
	result.Upload = NoUpload{}
	if l.prepare != nil {
		result.Upload = l.prepare(result.Model)
	}
	if l.options.Thorough {
		result.Diagnostics = anim.CheckScripts(result.Source)
	}
	l.handOver(result)
	if l.options.Thorough && l.reading.Err() == nil {
		faults := result.Asset.Audit(l.opening, result.Source)
		l.post(func(*Library) { l.callbacks.Audited(faults) })
	}
}

// handOver advances the upload once for each poll of the tasks, so that frames are drawn in between, and then tells of
// the model.
func (l *loader) handOver(result Result) {
	more := make(chan bool, 1)
	step := func(*Library) {
		if l.reading.Err() == nil && !result.Upload.Advance() {
			more <- true
			return
		}
		more <- false
		defer result.Upload.Release()
		if l.reading.Err() == nil {
			l.callbacks.Loaded(result)
		}
	}
	for {
		l.post(step)
		select {
		case again := <-more:
			if !again {
				return
			}
		case <-l.reading.Done():
			// The latest step may have run before the load was given up.
			l.post(func(*Library) { result.Upload.Release() })
			return
		}
	}
}
