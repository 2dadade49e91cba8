package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/diff"
)

// A CompareMode is how two versions are shown together.
type CompareMode uint8

// The modes.
const (
	SideBySide CompareMode = iota
	Wiped                  // in one place: the earlier left of a line, and the later right of it
	Ghosted                // in one place: the earlier as a ghost over the later
)

// CompareModes lists them, the default first.
var CompareModes = []Choice[CompareMode]{{"side-by-side", SideBySide}, {"wipe", Wiped}, {"ghost", Ghosted}}

// A Comparison makes the world's two instances an earlier version and a later one, in that order. The one that is not
// active plays whatever the active one does.
type Comparison struct {
	Mode CompareMode
	Wipe float32 // from 0 at the picture's left edge to 1 at its right
	// Heat colours the later version by how far its vertices are from the earlier one's.
	Heat bool

	followed [2]playKey // what each played when one last followed the other
	heat     heatMap
}

// A playKey changes with whatever an instance is told to play.
type playKey struct {
	run           *anim.Run
	version, clip int
	loop          bool
}

func (p *Playback) key() playKey { return playKey{p.Run, p.Run.Version(), p.Clip, p.Loop} }

func (c *Comparison) clone() *Comparison {
	if c == nil {
		return nil
	}
	clone := *c
	clone.heat = heatMap{peak: c.heat.peak, clip: c.heat.clip}
	return &clone
}

// follow gives the other version the active one's triggers and clip, if those have changed. A nil comparison does nothing.
func (c *Comparison) follow(versions InstanceList, activeID InstanceID) {
	if c == nil {
		return
	}
	active := versions.indexOf(activeID)
	leader, follower := &versions[active].Playback, &versions[1-active].Playback
	if leader.key() == c.followed[active] {
		return
	}
	follower.Run.Adopt(leader.Run)
	follower.Clip, follower.Loop, follower.Furthest, follower.SelectedInput = scene.None, leader.Loop, leader.Furthest, scene.None
	follower.ClipStart = leader.ClipStart
	if leader.Clip != scene.None {
		follower.Clip = follower.model.FindClip(leader.model.ClipName(leader.Clip))
	}
	c.followed[active], c.followed[1-active] = leader.key(), follower.key()
}

var errNoComparison = errors.New("no two versions are being compared")

// Compare takes the world's two instances as versions of one model. The first one's triggers count.
type Compare struct{}

func (Compare) apply(w *World) error {
	if len(w.Instances) != 2 {
		return fmt.Errorf("a comparison takes two models, and %d are on view", len(w.Instances))
	}
	w.Comparison = &Comparison{Wipe: 0.5}
	w.activate(w.Instances[0])
	w.Instances.selectOnly(nil)
	w.Comparison.follow(w.Instances, w.activeID)
	w.settleClips()
	w.updatePoses()
	return LineUp{}.apply(w)
}

// SetComparison says how the two versions are shown.
type SetComparison struct {
	Mode CompareMode
	Wipe float32
	Heat bool
}

func (c SetComparison) apply(w *World) error {
	now := w.Comparison
	if now == nil {
		return errNoComparison
	}
	if err := cmp.Or(checkChoice("mode of comparison", c.Mode, CompareModes), checkRange("the place of a wipe", c.Wipe, 0, 1)); err != nil {
		return err
	}
	moves := (c.Mode == SideBySide) != (now.Mode == SideBySide)
	now.Mode, now.Wipe, now.Heat = c.Mode, c.Wipe, c.Heat
	for _, in := range w.Instances {
		in.Revision++
	}
	if moves {
		return LineUp{}.apply(w)
	}
	return nil
}

// SwapVersions makes the earlier one the later.
type SwapVersions struct{}

func (SwapVersions) apply(w *World) error {
	if w.Comparison == nil {
		return errNoComparison
	}
	slices.Reverse(w.Instances)
	slices.Reverse(w.Comparison.followed[:])
	return LineUp{}.apply(w)
}

// EndComparison leaves both versions on view, as two models.
type EndComparison struct{}

func (EndComparison) apply(w *World) error {
	if w.Comparison == nil {
		return errNoComparison
	}
	w.Comparison = nil
	return LineUp{}.apply(w)
}

// ShowChange selects a mesh, material, texture or bone in each version that has it, plays a clip, or triggers a state.
type ShowChange struct{ Change diff.Change }

func (c ShowChange) apply(w *World) error {
	comparison := w.Comparison
	if comparison == nil {
		return errNoComparison
	}
	owner := w.Instances[1]
	if c.Change.Status == diff.Removed {
		owner = w.Instances[0]
	}
	for side, in := range w.Instances {
		var items []Item
		for _, pair := range append([]diff.Pair{c.Change.Pair}, c.Change.Further...) {
			if item := itemOf(in, c.Change.Kind, [2]int{pair.Before, pair.After}[side]); in.Items.check(item) == nil {
				items = append(items, item)
			}
		}
		in.setSelection(items)
	}
	w.activate(owner)
	// What only one version has would be lost in a ghost, or beyond the wipe.
	if c.Change.Status != diff.Changed && comparison.Mode != SideBySide {
		comparison.Mode = SideBySide
		w.Layout().lineUp()
		w.fitView()
	}
	switch c.Change.Kind {
	case diff.Clip:
		return PlayClip{c.Change.Name}.apply(w)
	case diff.State:
		return Trigger{c.Change.Name}.apply(w)
	default:
		w.updatePoses()
		return nil
	}
}

// itemOf returns the zero item for a kind that cannot be selected.
func itemOf(in *Instance, kind diff.Kind, index int) Item {
	switch kind {
	case diff.Mesh:
		return Item{Kind: MeshItem, Index: index}
	case diff.Material:
		return Item{Kind: MaterialItem, Index: index}
	case diff.Bone:
		return Item{Kind: NodeItem, Index: index}
	case diff.Shape:
		return Item{Kind: ShapeItem, Index: index}
	case diff.Texture:
		if textures := diff.Textures(in.Model); index >= 0 && index < len(textures) {
			return Item{Kind: ImageItem, Index: slices.Index(in.Items.Images, textures[index])}
		}
	}
	return Item{}
}

// pickable returns the instances that are drawn solid at a point across the picture: with a nil comparison, all.
func (c *Comparison) pickable(instances InstanceList, x float32) InstanceList {
	switch {
	case c == nil || c.Mode == SideBySide:
		return instances
	case c.Mode == Wiped && (x+1)/2 < c.Wipe:
		return instances[:1]
	default:
		return instances[1:]
	}
}
