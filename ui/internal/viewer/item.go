package viewer

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"plinth/scene"
)

// An Item is a piece of a model that can be selected. Its zero value is nothing.
type Item struct {
	Kind  ItemKind
	Index int
	Part  int // that a frame belongs to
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
	ImageItem   // of Subject.Images
	VariantItem // a skin, or a package's material
	FrameItem   // a vertex frame or a morph target
	itemKinds
)

// Images returns the model's textures, each once, in the order of its materials.
func (s *Subject) Images() []*scene.Image {
	if s.images == nil {
		s.images = []*scene.Image{}
		listed := map[*scene.Image]bool{nil: true}
		for i := range s.Model.Materials {
			for _, use := range s.Model.Materials[i].Maps {
				if !listed[use.Image] {
					listed[use.Image], s.images = true, append(s.images, use.Image)
				}
			}
		}
	}
	return s.images
}

// Items lists those of one kind. The meshes of one node move together, so frames are listed for its first only.
func (s *Subject) Items(kind ItemKind) iter.Seq[Item] {
	m := s.Model
	return func(yield func(Item) bool) {
		count := [itemKinds]int{
			NodeItem: len(m.Nodes), MeshItem: len(m.Meshes), ShapeItem: len(m.Shapes), MaterialItem: len(m.Materials),
			ImageItem: len(s.Images()), VariantItem: len(m.Variants),
		}[kind]
		for i := range count {
			if !yield(Item{Kind: kind, Index: i}) {
				return
			}
		}
		if kind != FrameItem {
			return
		}
		listed := map[int]bool{scene.None: true}
		for i, part := range m.Parts {
			targets := len(m.Meshes[part.Mesh].Targets)
			for target := 0; target < targets && !listed[part.Node]; target++ {
				if !yield(Item{FrameItem, target, i}) {
					return
				}
			}
			listed[part.Node] = listed[part.Node] || targets > 0
		}
	}
}

// Name returns an item's name, or "@N" if it has none.
func (s *Subject) Name(item Item) string {
	var name string
	switch m := s.Model; item.Kind {
	case NodeItem:
		name = m.Nodes[item.Index].Name
	case MeshItem:
		name = m.Meshes[item.Index].Name
	case ShapeItem:
		name = m.Shapes[item.Index].Name
	case MaterialItem:
		name = m.Materials[item.Index].Name
	case ImageItem:
		name = s.Images()[item.Index].Name
	case VariantItem:
		name = m.Variants[item.Index].Name
	case FrameItem:
		name = m.Meshes[m.Parts[item.Part].Mesh].Targets[item.Index].Name
	}
	return cmp.Or(name, "@"+strconv.Itoa(item.Index))
}

// namesakes returns the items of a kind, by name.
func (s *Subject) namesakes(kind ItemKind) map[string][]Item {
	byName := map[string][]Item{}
	for item := range s.Items(kind) {
		byName[s.Name(item)] = append(byName[s.Name(item)], item)
	}
	return byName
}

// counterparts returns a function that finds, for an item of an earlier version of the model, the one here that has
// its name. Namesakes are told apart by their order.
func (s *Subject) counterparts(before *Subject) func(Item) (Item, bool) {
	var old, now [itemKinds]map[string][]Item
	return func(item Item) (Item, bool) {
		if old[item.Kind] == nil {
			old[item.Kind], now[item.Kind] = before.namesakes(item.Kind), s.namesakes(item.Kind)
		}
		name := before.Name(item)
		found := now[item.Kind][name]
		if len(found) == 0 {
			return Item{}, false
		}
		return found[min(max(0, slices.Index(old[item.Kind][name], item)), len(found)-1)], true
	}
}

// MaterialOf returns the index of the material that a mesh is drawn with now. Of several passes, it takes the first
// that is on.
func (s *Subject) MaterialOf(mesh int) int {
	variant := s.Materials.Variant
	for i := range s.Model.Passes {
		if _, has := slices.BinarySearch(s.Model.Passes[i].Meshes, mesh); has && s.Materials.Passes[i].Enabled {
			variant = s.Materials.Passes[i].Variant
			break
		}
	}
	if variant == scene.None {
		return s.Model.Meshes[mesh].Material
	}
	return s.Model.Variants[variant].Materials[mesh]
}

// PartsOf returns the parts that items stand for: a mesh's instances, what hangs from a node, and what is drawn with a
// material or a texture.
func (s *Subject) PartsOf(items ...Item) (parts []int) {
	m, chosen := s.Model, map[Item]bool{}
	for _, item := range items {
		if item.Kind == FrameItem {
			item = Item{Kind: NodeItem, Index: m.Parts[item.Part].Node}
		}
		chosen[item] = true
	}
	images := map[*scene.Image]bool{}
	for i, image := range s.Images() {
		images[image] = chosen[Item{Kind: ImageItem, Index: i}]
	}
	below := make([]bool, 1+len(m.Nodes)) // by node, from None
	for i := range m.Nodes {
		below[1+i] = below[1+m.Nodes[i].Parent] || chosen[Item{Kind: NodeItem, Index: i}]
	}
	for i, part := range m.Parts {
		material := s.MaterialOf(part.Mesh)
		if below[1+part.Node] || chosen[Item{Kind: MeshItem, Index: part.Mesh}] || chosen[Item{Kind: MaterialItem, Index: material}] ||
			slices.ContainsFunc(m.Materials[material].Maps[:], func(use scene.Map) bool { return images[use.Image] }) {
			parts = append(parts, i)
		}
	}
	return parts
}

// An Influence is how much of one part a bone moves.
type Influence struct {
	Part, Vertices int
	Most           float32 // the greatest weight
}

// Influences returns the skinned parts that have any weight on a node.
func (s *Subject) Influences(node int) (found []Influence) {
	for i, part := range s.Model.Parts {
		if part.Skin == scene.None {
			continue
		}
		influence, joints := Influence{Part: i}, s.Model.Skins[part.Skin].Joints
		for _, set := range s.Model.Meshes[part.Mesh].Weights {
			for v, weights := range set.Weights {
				for k, weight := range weights {
					if weight > 0 && joints[set.Joints[v][k]].Node == node {
						influence.Vertices, influence.Most = influence.Vertices+1, max(influence.Most, weight)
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
