package app

import (
	"slices"

	"plinth/scene"
	"plinth/ui/internal/diff"
	"plinth/ui/internal/world"
)

// CompareWith loads a later version of the active model, and compares the two. Other models leave the view.
type CompareWith struct{ Model ModelRef }

func (c CompareWith) apply(a *App) error {
	earlier := a.World.Active()
	if earlier == nil {
		return world.ErrNoModel
	}
	a.Failures = nil
	compare := commandFunc(func(a *App) error { return Compare{earlier.ID, a.World.Active().ID}.apply(a) })
	a.enqueue(addModel{ModelRef: c.Model, then: []Command{compare}})
	return nil
}

// Compare takes two of the instances as versions of one model, the first in the world as the earlier. The others leave the view.
type Compare [2]world.InstanceID

func (c Compare) apply(a *App) error {
	if c[0] == c[1] || a.World.Instance(c[0]) == nil || a.World.Instance(c[1]) == nil {
		return world.ErrNoModel
	}
	if len(a.World.Instances) > len(c) {
		a.setArrangementAside()
	}
	for _, in := range slices.Clone(a.World.Instances) {
		if !slices.Contains(c[:], in.ID) {
			a.removeInstance(in.ID)
		}
	}
	a.Documents.Prune(a.showsDocument)
	// From any other side one version is nearer, and so looks larger.
	squareOn := world.Viewpoint{Pitch: scene.NewCamera().Pitch}
	return a.World.Do(world.Compare{}, world.LookFrom{Viewpoint: squareOn})
}

// A changeList is what differs between the two versions on view. It is worked out on another goroutine.
type changeList struct {
	versions [2]diff.Version // that the list is for
	list     []diff.Change
	working  bool
}

// Changes returns what differs between the two versions that are compared, with their unsaved edits. It is not ready
// with no comparison, nor while it is being worked out.
func (a *App) Changes() (changes []diff.Change, ready bool) {
	return a.changes.list, a.World.Comparison != nil && a.changes.versions == a.comparedVersions()
}

func (a *App) comparedVersions() (versions [2]diff.Version) {
	if a.World.Comparison != nil {
		for i, in := range a.World.Instances {
			versions[i] = diff.Version{Model: a.Source(in).Source, Setup: in.Setup}
		}
	}
	return versions
}

// updateChanges starts to work the list out, if it is out of date.
func (a *App) updateChanges() {
	c, versions := &a.changes, a.comparedVersions()
	if c.working || versions == c.versions {
		return
	}
	if a.World.Comparison == nil {
		*c = changeList{}
		return
	}
	c.working = true
	a.tasks.Go(func() {
		list := diff.Compare(versions[0], versions[1])
		a.tasks.Post(func() {
			*c = changeList{versions: versions, list: list}
			a.updateChanges()
		})
	})
}
