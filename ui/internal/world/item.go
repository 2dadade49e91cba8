package world

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"plinth/scene"
)

// An Item is a piece of a model that can be selected. Its zero value is nothing.
type Item struct {
	Kind  ItemKind
	Index int
	Part  int // that a morph target belongs to
}

// An ItemKind says what an item's index refers to.
type ItemKind uint8

// The kinds of item.
const (
	NoItem   ItemKind = iota
	NodeItem          // also a bone or a tag
	MeshItem
	ShapeItem
	MaterialItem
	ImageItem   // of ItemIndex.Images
	VariantItem // a skin, or a package's material
	MorphItem   // a morph target or a vertex frame
	itemKinds
)

// An ItemIndex lists and names the items of a model. It never changes.
type ItemIndex struct {
	// Images are the model's textures, each once, in the order of its materials.
	Images []*scene.Image

	model *scene.Model
}

func newItemIndex(model *scene.Model) *ItemIndex {
	return &ItemIndex{model: model, Images: model.Images()}
}

// count is 0 for morph targets, which each part counts for itself.
func (x *ItemIndex) count(kind ItemKind) int {
	m := x.model
	return [itemKinds]int{
		NodeItem: len(m.Nodes), MeshItem: len(m.Meshes), ShapeItem: len(m.Shapes), MaterialItem: len(m.Materials),
		ImageItem: len(x.Images), VariantItem: len(m.Variants),
	}[kind]
}

func (x *ItemIndex) check(item Item) error {
	count := 0
	switch m := x.model; {
	case item.Kind == MorphItem && item.Part >= 0 && item.Part < len(m.Parts):
		count = len(m.Meshes[m.Parts[item.Part].Mesh].Targets)
	case item.Kind < itemKinds:
		count = x.count(item.Kind)
	}
	if item.Index < 0 || item.Index >= count {
		return fmt.Errorf("%s: it has no such item to select", x.model.Name)
	}
	return nil
}

// OfKind lists those of one kind. The meshes of one node morph together, so targets are listed for its first only.
func (x *ItemIndex) OfKind(kind ItemKind) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for i := range x.count(kind) {
			if !yield(Item{Kind: kind, Index: i}) {
				return
			}
		}
		if kind != MorphItem {
			return
		}
		listed := map[int]bool{scene.None: true}
		for i, part := range x.model.Parts {
			targets := len(x.model.Meshes[part.Mesh].Targets)
			for target := 0; target < targets && !listed[part.Node]; target++ {
				if !yield(Item{MorphItem, target, i}) {
					return
				}
			}
			listed[part.Node] = listed[part.Node] || targets > 0
		}
	}
}

// Name returns an item's name, or "@N" if it has none.
func (x *ItemIndex) Name(item Item) string {
	var name string
	m := x.model
	switch item.Kind {
	case NodeItem:
		name = m.Nodes[item.Index].Name
	case MeshItem:
		name = m.Meshes[item.Index].Name
	case ShapeItem:
		name = m.Shapes[item.Index].Name
	case MaterialItem:
		name = m.Materials[item.Index].Name
	case ImageItem:
		name = x.Images[item.Index].Name
	case VariantItem:
		name = m.Variants[item.Index].Name
	case MorphItem:
		name = m.Meshes[m.Parts[item.Part].Mesh].Targets[item.Index].Name
	}
	return cmp.Or(name, "@"+strconv.Itoa(item.Index))
}

func (x *ItemIndex) byName(kind ItemKind) map[string][]Item {
	items := map[string][]Item{}
	for item := range x.OfKind(kind) {
		items[x.Name(item)] = append(items[x.Name(item)], item)
	}
	return items
}

// An itemRemap finds, for an item of an earlier version of a model, the one that has its name now.
type itemRemap func(Item) (Item, bool)

// remapFrom tells items of one name apart by their order.
func (x *ItemIndex) remapFrom(before *ItemIndex) itemRemap {
	var old, now [itemKinds]map[string][]Item
	return func(item Item) (Item, bool) {
		if old[item.Kind] == nil {
			old[item.Kind], now[item.Kind] = before.byName(item.Kind), x.byName(item.Kind)
		}
		name := before.Name(item)
		found := now[item.Kind][name]
		if len(found) == 0 {
			return Item{}, false
		}
		return found[min(max(0, slices.Index(old[item.Kind][name], item)), len(found)-1)], true
	}
}

// An Influence is how much of one part a bone moves.
type Influence struct {
	Part, Vertices int
	MaxWeight      float32
}

// Influences returns the skinned parts that have any weight on a node.
func (x *ItemIndex) Influences(node int) (found []Influence) {
	for i, part := range x.model.Parts {
		if part.Skin == scene.None {
			continue
		}
		influence, joints := Influence{Part: i}, x.model.Skins[part.Skin].Joints
		for _, set := range x.model.Meshes[part.Mesh].Weights {
			for v, weights := range set.Weights {
				for k, weight := range weights {
					if weight > 0 && joints[set.Joints[v][k]].Node == node {
						influence.Vertices++
						influence.MaxWeight = max(influence.MaxWeight, weight)
					}
				}
			}
		}
		if influence.Vertices > 0 {
			found = append(found, influence)
		}
	}
	return found
}

// PartsOf returns the parts that items stand for: a mesh's uses, a node's and its descendants', and what is drawn with a
// material or a texture.
func (in *Instance) PartsOf(items ...Item) (parts []int) {
	m, chosen := in.Model, map[Item]bool{}
	for _, item := range items {
		if item.Kind == MorphItem {
			item = Item{Kind: NodeItem, Index: m.Parts[item.Part].Node}
		}
		chosen[item] = true
	}
	images := map[*scene.Image]bool{}
	for i, image := range in.Items.Images {
		images[image] = chosen[Item{Kind: ImageItem, Index: i}]
	}
	inSubtree := make([]bool, 1+len(m.Nodes)) // by node, from None
	for i := range m.Nodes {
		inSubtree[1+i] = inSubtree[1+m.Nodes[i].Parent] || chosen[Item{Kind: NodeItem, Index: i}]
	}
	for i, part := range m.Parts {
		material := in.MaterialOf(part.Mesh)
		if inSubtree[1+part.Node] || chosen[Item{Kind: MeshItem, Index: part.Mesh}] || chosen[Item{Kind: MaterialItem, Index: material}] ||
			usesAny(&m.Materials[material], images) {
			parts = append(parts, i)
		}
	}
	return parts
}

func usesAny(material *scene.Material, images map[*scene.Image]bool) bool {
	for _, use := range material.AllMaps() {
		if images[use.Image] {
			return true
		}
	}
	return false
}
