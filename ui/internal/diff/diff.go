// Package diff lists what has changed between two versions of a model:
//
//	for _, change := range diff.Compare(diff.Of(lastWeek), diff.Of(today)) {
//		fmt.Println(change.Status, change.Kind, change.Name, change.Detail)
//	}
//
// Items are matched by name. Differences as small as those of rounding to float32 or to text are none.
package diff

import (
	"cmp"
	"fmt"
	"strings"

	"plinth/scene"
)

// A Kind is what sort of item has changed.
type Kind string

// The kinds, in the order in which changes are listed.
const (
	Mesh     Kind = "mesh"
	Material Kind = "material"
	Texture  Kind = "texture"
	Bone     Kind = "bone"
	Clip     Kind = "clip"
	State    Kind = "state"
	Light    Kind = "light"
	Camera   Kind = "camera"
	Shape    Kind = "shape"
	Deformer Kind = "deformer"
)

// A Status is what has become of an item.
type Status string

// The statuses.
const (
	Added   Status = "added"
	Removed Status = "removed"
	Changed Status = "changed"
)

// A Change is one item that differs.
type Change struct {
	Kind   Kind
	Name   string
	Status Status
	Detail string
	// Pair has the item's indices: for a bone among the nodes, and for a texture among Textures. A package's pass, which
	// counts as a material, has none; nor has a hitbox, which counts as a shape, or a deformer.
	Pair
	// Further has the other pieces of a mesh with several materials.
	Further []Pair
}

// A Version is a model, and the setup that it is used with.
type Version struct {
	Model *scene.Model
	Setup *scene.Setup
}

// Of returns a model as its files have it.
func Of(model *scene.Model) Version { return Version{model, &model.Setup} }

// A side is one version, and what is worked out about it once.
type side struct {
	Version
	images  []*scene.Image
	hidden  []bool  // by mesh
	partsOf [][]int // by mesh
	frames  []frame // by 1 + node
}

func newSide(v Version) *side {
	return &side{Version: v, images: Textures(v.Model), hidden: v.Model.HiddenBy(v.Setup), partsOf: partsByMesh(v.Model), frames: restFrames(v.Model)}
}

// A comparer holds both sides, and which of their items are the same ones.
type comparer struct {
	before, after                    *side
	nodes, meshes, materials, images matching
	changes                          []Change
}

// Compare returns the changes, kind by kind.
func Compare(before, after Version) []Change {
	c := &comparer{before: newSide(before), after: newSide(after)}
	c.meshes = matchMeshes(before.Model, after.Model)
	c.nodes = c.matchNodes()
	c.images = c.matchImages()
	c.materials = c.matchMaterials()
	c.listMeshes()
	c.listMaterials()
	c.listPasses()
	c.listTextures()
	c.listBones()
	c.listClips()
	c.listStates()
	c.listLights()
	c.listCameras()
	c.listShapes()
	c.listDeformers()
	return c.changes
}

// A lister tells of the items of one kind.
type lister struct {
	kind Kind
	name func(s *side, index int) string
	// summary describes an item that only one side has.
	summary     func(s *side, index int) string
	differences func(Pair) details
}

func (c *comparer) list(l lister, pairs []Pair) {
	for _, pair := range pairs {
		change := Change{Kind: l.kind, Pair: pair}
		switch {
		case pair.After == scene.None:
			change.Status, change.Name, change.Detail = Removed, nameOr(l.name(c.before, pair.Before), pair.Before), l.summary(c.before, pair.Before)
		case pair.Before == scene.None:
			change.Status, change.Name, change.Detail = Added, nameOr(l.name(c.after, pair.After), pair.After), l.summary(c.after, pair.After)
		default:
			change.Status, change.Name, change.Detail = Changed, nameOr(l.name(c.after, pair.After), pair.After), strings.Join(l.differences(pair), "; ")
		}
		if change.Status != Changed || change.Detail != "" {
			c.changes = append(c.changes, change)
		}
	}
}

// forgetPairs is for the changes from one on, whose indices are not among those of their kind.
func (c *comparer) forgetPairs(first int) {
	for i := first; i < len(c.changes); i++ {
		c.changes[i].Pair = Pair{scene.None, scene.None}
	}
}

func nameOr(name string, index int) string { return cmp.Or(name, fmt.Sprint("@", index)) }
