package viewer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"plinth/anim"
	"plinth/assets"
	"plinth/format"
	"plinth/scene"
)

// A loader carries out one request on its own goroutine. It changes the viewer only through post.
type loader struct {
	request
	*load
	viewer           *Viewer
	listing, reading context.Context
	library          []*Entry // what is open, whose packages and definitions the model may use
	tessellation     anim.Tessellation
	edited           map[draftKey]*scene.Setup
	relinked         map[draftKey]map[string]string
}

// A loaded is a model and where it is from.
type loaded struct {
	entry    *Entry
	asset    *format.Asset
	model    *scene.Model
	joined   []string
	catalogs []*format.Catalog // all that it was read from
	applied  *scene.Setup      // whose attachments and surfaces it has

	tessellation anim.Tessellation
	tessellated  *scene.Model
}

func (v *Viewer) start(r request) {
	for _, earlier := range v.loads {
		earlier.supersede()
	}
	l := &loader{request: r, load: &load{reloads: r.keepView, began: time.Now()}, viewer: v, library: slices.Clone(v.Library), edited: v.editedSetups(), relinked: v.relinked}
	before := v.Subject
	l.tessellation = v.Tessellation
	l.progress.Store(&Progress{Step: "Opening"})
	l.listing, l.cancel = context.WithCancel(v.context)
	l.reading, l.supersede = context.WithCancel(l.listing)
	v.loads, v.Failures = append(v.loads, l.load), nil
	v.workers.Go(func() {
		l.run()
		v.post(func() {
			l.cancel()
			v.loads = slices.DeleteFunc(v.loads, func(other *load) bool { return other == l.load })
			if v.Subject != nil && v.Subject.Draft.reloadDue {
				v.reloadInTurn()
			}
			v.loadEnded(before)
			v.retessellate()
		})
	})
}

func (l *loader) fail(ctx context.Context, err error) {
	if ctx.Err() == nil {
		l.viewer.post(func() { l.viewer.Failures = append(l.viewer.Failures, err) })
	}
}

// again returns the subject as it was loaded.
func (s *Subject) again() *loaded {
	return &loaded{entry: s.Entry, asset: s.Asset, model: s.Source, joined: slices.Clone(s.Joined), catalogs: slices.Clone(s.catalogs)}
}

func (l *loader) run() {
	if l.tessellate {
		l.present(l.onto.again())
		return
	}
	entries := l.openAll()
	if l.allClips && len(entries) < len(l.paths) && (len(entries) == 0 || entries[0].Path != l.paths[0]) {
		return // the animations' model did not open
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e *Entry) bool { return len(e.Catalog.Assets) > 0 }) {
		// Shaders, textures or definitions alone: the package on view may have been waiting for them.
		if l.onto == nil || l.onto.Model.Game == nil {
			_, err := entries[0].Catalog.Find("")
			l.fail(l.listing, err)
			return
		}
		entries, l.asset, l.keepView = []*Entry{l.onto.Entry}, l.onto.Asset.ID, true
	}
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return len(e.Catalog.Assets) == 0 })
	var shown *loaded
	var animations []*loaded
	for i, entry := range entries {
		onlyClips := l.allClips && (i > 0 || l.entry != nil)
		if onlyClips && entry.Catalog.ServesOthers() {
			continue
		}
		if first := entry.Catalog.Assets[0]; shown != nil && !onlyClips && (!first.MayHoldClips() || len(shown.model.Nodes) == 0) {
			continue
		}
		switch got := l.read(entry, onlyClips || shown != nil); {
		case got == nil && l.allClips && i == 0:
			return
		case got == nil:
		case onlyClips || !l.allClips && len(got.model.Parts) == 0 && len(got.model.Clips) > 0:
			animations = append(animations, got)
		case shown == nil:
			shown = got
		}
	}
	switch onto := l.onto; {
	case shown != nil:
		l.join(shown, animations)
	case len(animations) == 0:
		return
	case onto != nil && (l.allClips || len(onto.Model.Parts) > 0 && len(onto.Model.Nodes) > 0):
		shown = onto.again()
		if l.join(shown, animations); shown.model == onto.Source {
			return
		}
		l.keepView, l.then = true, []Command{PlayClip{Clip: fmt.Sprint("@", newestClip(onto.Model, shown.model))}}
	default: // a skeleton that moves
		shown = animations[0]
		l.join(shown, animations[1:])
	}
	l.present(shown)
}

// newestClip returns the first clip that joining has added or replaced.
func newestClip(before, after *scene.Model) int {
	for i, clip := range before.Clips {
		if len(clip.Channels) > 0 && &clip.Channels[0] != &after.Clips[i].Channels[0] {
			return i
		}
	}
	return min(len(before.Clips), len(after.Clips)-1)
}

func (l *loader) openAll() (entries []*Entry) {
	if l.entry != nil {
		return []*Entry{l.entry}
	}
	for _, path := range l.paths {
		entry := &Entry{Path: path}
		var err error
		if path == "" {
			entry.Catalog, err = format.OpenFS(l.listing, assets.Demo, assets.DemoFolder, l.viewer.config.Options)
		} else {
			l.progress.Store(&Progress{Step: "Opening " + filepath.Base(path)})
			entry.Catalog, err = format.Open(l.listing, path, l.viewer.config.Options)
		}
		if err != nil {
			l.fail(l.listing, err)
			continue
		}
		entries, l.library = append(entries, entry), shelved(l.library, entry)
		l.viewer.post(func() {
			if l.listing.Err() == nil {
				l.viewer.Library = shelved(l.viewer.Library, entry)
			}
		})
	}
	return entries
}

// read returns nil after it has reported why.
func (l *loader) read(entry *Entry, onlyClips bool) *loaded {
	got := &loaded{entry: entry, asset: entry.Catalog.Assets[0], catalogs: []*format.Catalog{entry.Catalog}}
	var err error
	if onlyClips {
		got.model, err = got.asset.LoadClips(l.reading)
	} else if got.asset, err = entry.Catalog.Find(l.asset); err == nil {
		var others []*format.Catalog
		for _, other := range l.library {
			if others = append(others, other.Catalog); other != entry && got.asset.Package != "" && other.Catalog.ServesOthers() {
				got.catalogs = append(got.catalogs, other.Catalog)
			}
		}
		progress := func(step string, done float64) { l.progress.Store(&Progress{Step: step, Done: done}) }
		got.applied = l.edited[keyOf(entry, got.asset.ID)]
		asset := got.asset.Edited(got.applied).Relinked(l.relinked[keyOf(entry, got.asset.ID)])
		if got.model, err = asset.Load(l.reading, progress, others...); err == nil && got.applied == nil {
			got.applied = &got.model.Setup
		}
	}
	if err == nil {
		return got
	}
	if l.fail(l.reading, err); len(entry.Catalog.Assets) == 1 && l.reading.Err() == nil {
		l.viewer.post(func() { l.viewer.unshelve(entry) })
	}
	return nil
}

func (l *loader) join(onto *loaded, animations []*loaded) {
	for _, animation := range animations {
		joined, err := format.Join(onto.model, animation.model)
		if err != nil {
			l.fail(l.reading, err)
			continue
		}
		if onto.model = joined; !slices.Contains(onto.joined, animation.entry.Path) {
			onto.joined = append(onto.joined, animation.entry.Path)
		}
		onto.catalogs = append(onto.catalogs, animation.entry.Catalog)
		if len(animation.model.Parts) == 0 {
			l.viewer.post(func() { l.viewer.unshelve(animation.entry) })
		}
	}
}

func (l *loader) present(got *loaded) {
	v := l.viewer
	got.tessellation = l.tessellation
	got.tessellated, _ = anim.Tessellate(got.model, l.tessellation) // SetTessellation has checked it
	adopt := func() ([]scene.Diagnostic, error) { return nil, nil }
	if v.config.Prepare != nil {
		adopt = v.config.Prepare(got.tessellated)
	}
	var faulty []scene.Diagnostic
	if v.config.Options.Thorough {
		faulty = anim.CheckScripts(got.model)
	}
	var shown *Subject
	v.post(func() {
		if l.reading.Err() != nil {
			return
		}
		if err := v.brokenSidecar(got, l.keepView); err != nil {
			v.Failures = append(v.Failures, err)
			return
		}
		problems, err := adopt()
		if err == nil {
			v.show(got, l.keepView)
			shown = v.Subject
			v.Subject.problems = slices.Concat(problems, faulty, v.Subject.problems)
			err = v.Do(l.then...)
			if got.applied != nil && !got.applied.LoadsAlike(&v.Subject.Draft.Setup) { // the file and the edits both have some
				v.reloadInTurn()
			}
		}
		if err != nil {
			v.Failures = append(v.Failures, err)
		}
	})
	if v.config.Options.Thorough && l.reading.Err() == nil { // with the model on view already
		flaws := got.asset.Audit(l.listing, got.model)
		v.post(func() {
			if shown != nil {
				shown.problems = slices.Concat(shown.problems, flaws)
			}
		})
	}
}

func (v *Viewer) show(got *loaded, keepView bool) {
	before := v.Subject
	if v.Subject = newSubject(got, v.draftFor(got), v.Up); v.config.Interactive {
		v.Subject.autoplay()
	}
	if draft := v.Subject.Draft; !keepView || before == nil || before.Draft != draft { // its edits stay, but not its triggers or its pose
		forget[*otherCue](&draft.history)
		forget[*otherLog](&draft.history)
		forget[*otherPose](&draft.history)
	}
	if keepView && before != nil {
		v.Subject.resume(before)
		v.place()
		return
	}
	game := got.model.Game
	v.lookFirstPerson(game != nil && game.Weapon && v.config.Interactive)
	v.survey()
}

// shelved adds an entry, in the place of any earlier one for the same file.
func shelved(library []*Entry, entry *Entry) []*Entry {
	i := slices.IndexFunc(library, func(e *Entry) bool { return samePath(e.Path, entry.Path) })
	if i < 0 {
		return append(library, entry)
	}
	library[i] = entry
	return library
}

// unshelve keeps the library to files that can be shown, and the one whose last good model is on view.
func (v *Viewer) unshelve(entry *Entry) {
	if v.Subject == nil || !samePath(v.Subject.Entry.Path, entry.Path) {
		v.Library = slices.DeleteFunc(v.Library, func(e *Entry) bool { return e == entry })
	}
}

// absolute leaves the demo's empty path as it is.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

func samePath(a, b string) bool { return absolute(a) == absolute(b) }
