package app

import (
	"fmt"
	"slices"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// A loadJob is a request, and what is to become of its model.
type loadJob struct {
	library.Request
	// target is the instance that a new version of a model is for.
	target *Source
	// alongside adds another model to the world, where it would else take the place of all that is there.
	alongside bool
	then      []Command

	app   *App
	shown *Source
}

// start begins a load that the artist has asked for, and puts the earlier failures away.
func (a *App) start(job loadJob) {
	a.Failures, a.PartialJoin, a.queue.commands = nil, "", nil
	a.load(&job)
}

func (a *App) load(job *loadJob) {
	var reloading *document.Document
	if job.target != nil {
		job.Current = job.target.Loaded
		reloading = job.target.Document
	}
	if !job.Reload && slices.ContainsFunc(job.Paths, a.showsFile) {
		reloading = nil // it is opened afresh
	}
	job.app, job.Tessellation, job.Snapshot = a, a.Tessellation, a.Documents.Snapshot(reloading)
	a.Library.Load(job.Request, library.Callbacks{Failed: a.fail, Loaded: job.loaded, Audited: job.audited, Ended: job.ended})
}

func (j *loadJob) loaded(result library.Result) {
	if err := j.show(result); err != nil {
		j.app.fail(err)
	}
}

func (j *loadJob) show(result library.Result) error {
	a := j.app
	var earlier *Source
	if result.Updates {
		earlier = a.sources[j.target.id]
		if earlier == nil {
			return nil // it was closed meanwhile
		}
	}
	if err := a.Documents.CheckSidecar(result); err != nil && result.Reread {
		return err
	}
	uploadProblems, err := result.Upload.Finish()
	if err != nil {
		return err
	}
	source := &Source{
		Loaded: result.Loaded, tessellation: result.Tessellation,
		diagnostics: slices.Concat(uploadProblems, result.Diagnostics, result.Entry.Catalog.Diagnostics, result.Model.Diagnostics),
	}
	if result.Reread {
		a.openDocument(source, result)
	} else {
		source.Document, source.reloadDue = earlier.Document, earlier.reloadDue
		source.filesDue = earlier.filesDue && !j.TryTextures
		if result.NewClip != scene.None {
			source.Document.AddJoined(result.Joined)
		}
		source.Document.SetJoined(result.Joined)
	}
	source.rejoins = source.Document.Rejoins
	source.reloadDue = source.reloadDue || source.Document.Outdates(source.Loaded)
	j.addToWorld(source, earlier)
	a.tellOfJoining(source, earlier)
	a.Documents.Prune(a.showsDocument)
	a.syncDocuments()
	if result.NewClip != scene.None {
		return a.World.Do(world.Activate{ID: source.id}, world.PlayClip{Clip: fmt.Sprint("@", result.NewClip)})
	}
	return a.Do(j.then...)
}

func (j *loadJob) addToWorld(source, earlier *Source) {
	a := j.app
	switch {
	case earlier != nil:
		source.id = a.World.Update(earlier.id, source.content()).ID
	case j.alongside:
		source.id = a.World.Add(source.content()).ID
	default:
		a.replaceView(source)
	}
	a.sources[source.id] = source
	j.shown = source
}

func (a *App) removeInstance(id world.InstanceID) {
	a.rememberPerformance(a.World.Instance(id))
	a.World.Remove(id)
	delete(a.sources, id)
}

// openDocument gives a source its document, and tells of edits that an earlier run has left.
func (a *App) openDocument(source *Source, result library.Result) {
	d, restored, err := a.Documents.Open(result)
	if err != nil {
		a.fail(err)
	}
	source.Document = d
	if restored {
		source.reloadDue = !slices.Equal(d.Joined, result.Joined)
		a.tellOfRecovery(d)
	}
}

func (j *loadJob) audited(faults []scene.Diagnostic) {
	if j.shown != nil {
		j.shown.diagnostics = slices.Concat(j.shown.diagnostics, faults)
	}
}

func (j *loadJob) ended(superseded bool) {
	a := j.app
	if j.Reload && !superseded && len(j.Paths) > 0 && a.sources[j.target.id] == j.target {
		j.target.reloadDue, j.target.filesDue = j.target.reloadDue && j.TryTextures, false // it has failed, and would again
	}
	a.loadWhatIsDue()
	a.watch(j.shown != nil && len(a.Failures) == 0)
}

// loadWhatIsDue starts one reload, once nothing else is loading. So an edit gives up no file that is being opened, and
// the picture keeps up with a drag, whose every step would else give up the load of the one before.
func (a *App) loadWhatIsDue() {
	a.runQueue()
	if a.Library.LoadCount() > 0 {
		return
	}
	if source := a.findSource(func(s *Source) bool { return s.reloadDue || s.filesDue }); source != nil {
		a.reload(source)
		return
	}
	for _, instance := range a.World.Instances {
		source := a.Source(instance)
		if source.tessellation == a.Tessellation {
			continue
		}
		source.tessellation = a.Tessellation
		if source.Model != source.Source || a.Tessellation.Changes(source.Source) {
			a.load(&loadJob{Request: library.Request{Reload: true}, target: source})
			return
		}
	}
}

// reload reads an instance's asset from where its document is now. The reload stays due until it has been tried, since
// another load may supersede it.
func (a *App) reload(source *Source) {
	key, path := source.Document.Key, source.Entry.Path
	if !library.SamePath(path, key.Path) {
		path = key.Path
	}
	paths := append([]string{path}, a.Library.Dependencies(path)...)
	source.reloadDue = source.reloadDue || !source.filesDue
	request := library.Request{Paths: paths, Asset: key.Asset, AllClips: true, Reload: true, TryTextures: !source.reloadDue}
	a.load(&loadJob{Request: request, target: source})
}

// watch follows the files of all instances. With rescan, it looks at once whether they have changed since they were read.
func (a *App) watch(rescan bool) {
	var catalogs []*format.Catalog
	for _, instance := range a.World.Instances {
		catalogs = append(catalogs, a.Source(instance).Catalogs...)
	}
	if err := a.Library.Watch(catalogs, rescan); err != nil {
		a.notice = "Changed files will not reload by themselves (" + err.Error() + "). Press F5 to reload."
	}
}

func (a *App) filesChanged(stale []*format.Catalog) {
	for _, source := range a.sources {
		if slices.ContainsFunc(source.Catalogs, func(c *format.Catalog) bool { return slices.Contains(stale, c) }) {
			source.filesDue = true
			a.Failures = nil
		}
	}
	a.loadWhatIsDue()
}
