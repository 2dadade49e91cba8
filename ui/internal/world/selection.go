package world

import (
	"slices"

	"plinth/anim"
	"plinth/scene"
)

// A Selection is what is singled out of an instance. None of it is an edit. Its lists are replaced, never changed.
type Selection struct {
	// Items has the latest last.
	Items []Item
	// Picked is the vertex that a click selected the latest item by, or nil.
	Picked *TriangleVertex
	// Isolated holds the items that alone are shown. With none, all is.
	Isolated []Item
	// MorphWeight is how much of a selected morph target shows.
	MorphWeight float32

	marks         scene.Marks
	isolatedParts []int
}

// A TriangleVertex is one of the three of a triangle of a part.
type TriangleVertex struct{ Part, Triangle, Index int }

// MeshIndex returns the vertex's index in its mesh.
func (v TriangleVertex) MeshIndex(model *scene.Model) int {
	return int(model.Meshes[model.Parts[v.Part].Mesh].Indices[3*v.Triangle+v.Index])
}

// Active returns the item that was selected last, or the zero one.
func (s *Selection) Active() Item {
	if len(s.Items) == 0 {
		return Item{}
	}
	return s.Items[len(s.Items)-1]
}

// Indices returns those of the selected items of one kind, in the order of their selection.
func (s *Selection) Indices(kind ItemKind) (indices []int) {
	for _, item := range s.Items {
		if item.Kind == kind {
			indices = append(indices, item.Index)
		}
	}
	return indices
}

// morphWeights returns, by node, the selected morph targets, which show whatever plays.
func (s *Selection) morphWeights(model *scene.Model) (weights map[int]scene.MorphWeight) {
	for _, item := range s.Items {
		if item.Kind != MorphItem {
			continue
		}
		if weights == nil {
			weights = map[int]scene.MorphWeight{}
		}
		weights[model.Parts[item.Part].Node] = scene.MorphWeight{Target: item.Index, Weight: s.MorphWeight}
	}
	return weights
}

// Marks returns how the selection is to be drawn. With a picked vertex it skins that whole part.
func (in *Instance) Marks() scene.Marks {
	marks := in.Selection.marks
	if v := in.Selection.Picked; v != nil && !in.Shown().Hidden[v.Part] {
		points := anim.Deform(nil, in.Model, in.Pose(), in.Model.Parts[v.Part])
		for i := range 3 {
			marks.Face = append(marks.Face, points[TriangleVertex{v.Part, v.Triangle, (v.Index + i) % 3}.MeshIndex(in.Model)])
		}
	}
	return marks
}

// Shown returns the materials with all hidden that is not isolated. If all that is isolated is hidden itself, it shows.
func (in *Instance) Shown() *scene.MaterialState {
	isolated := in.Selection.isolatedParts
	if len(isolated) == 0 {
		return in.Materials
	}
	shown := *in.Materials
	shown.Hidden = slices.Repeat([]bool{true}, len(in.Model.Parts))
	anyVisible := slices.ContainsFunc(isolated, func(part int) bool { return !in.Materials.Hidden[part] })
	for _, part := range isolated {
		shown.Hidden[part] = anyVisible && in.Materials.Hidden[part]
	}
	return &shown
}

func (in *Instance) setSelection(items []Item) {
	s := &in.Selection
	s.Items, s.Picked, s.MorphWeight = items, nil, 1
	s.marks = scene.Marks{Nodes: s.Indices(NodeItem), Shapes: s.Indices(ShapeItem)}
	// A bone is drawn itself, and a morph target is seen in the pose.
	outlined := slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		return item.Kind == MorphItem || item.Kind == NodeItem && in.Model.Nodes[item.Index].Bone
	})
	if len(outlined) > 0 {
		s.marks.Parts = in.PartsOf(outlined...)
	}
}

func (in *Instance) isolate(items []Item) {
	parts := in.PartsOf(items...)
	for _, item := range items {
		if item.Kind == NodeItem {
			for _, influence := range in.Items.Influences(item.Index) {
				parts = append(parts, influence.Part)
			}
		}
	}
	if len(parts) == 0 {
		items = nil
	}
	in.Selection.Isolated, in.Selection.isolatedParts = items, parts
}

func (in *Instance) remapSelection(before *Instance, remap itemRemap) {
	remapAll := func(items []Item) (found []Item) {
		for _, item := range items {
			if here, has := remap(item); has && !slices.Contains(found, here) {
				found = append(found, here)
			}
		}
		return found
	}
	old := &before.Selection
	in.setSelection(remapAll(old.Items))
	in.isolate(remapAll(old.Isolated))
	in.Selection.MorphWeight = old.MorphWeight
	v, parts := old.Picked, in.Model.Parts
	if v != nil && in.Selection.Active() == old.Active() && v.Part < len(parts) && parts[v.Part] == before.Model.Parts[v.Part] &&
		v.Triangle < in.Model.Meshes[parts[v.Part].Mesh].TriangleCount() {
		in.Selection.Picked = v
	}
}

// Select replaces the selection with one item, or with the zero item clears it.
type Select struct {
	Item Item
	// Toggle adds the item to the selection instead, or takes it out if it is there.
	Toggle bool
}

func (c Select) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if err := in.Items.check(c.Item); err != nil && c.Item.Kind != NoItem {
			return err
		}
		var items []Item
		if c.Toggle {
			items = slices.Clone(in.Selection.Items)
		}
		if i := slices.Index(items, c.Item); i >= 0 {
			items = slices.Delete(items, i, i+1)
		} else if c.Item.Kind != NoItem {
			items = append(items, c.Item)
		}
		in.setSelection(items)
		return nil
	})
}

// SelectNamed adds a bone, mesh, node or shape to the selection. They are tried in that order.
type SelectNamed struct{ Name string }

func (c SelectNamed) apply(w *World) error {
	const maxNamesListed = 60
	return w.changeActive(func(in *Instance) error {
		all := func(kind ItemKind) []Item { return slices.Collect(in.Items.OfKind(kind)) }
		bones := slices.DeleteFunc(all(NodeItem), func(item Item) bool { return !in.Model.Nodes[item.Index].Bone })
		var names []string
		for _, item := range slices.Concat(bones, all(MeshItem), all(NodeItem), all(ShapeItem)) {
			switch name := in.Items.Name(item); {
			case name == c.Name && slices.Contains(in.Selection.Items, item):
				return nil
			case name == c.Name:
				in.setSelection(append(slices.Clone(in.Selection.Items), item))
				return nil
			case len(names) < maxNamesListed && !slices.Contains(names, name):
				names = append(names, name)
			}
		}
		if len(names) == maxNamesListed {
			names = append(names, "and more")
		}
		return unknownName(in.Model, "bone, mesh, node or shape", c.Name, names)
	})
}

// SetMorphWeight says how much of the selected morph target shows.
type SetMorphWeight struct{ Weight float32 }

func (c SetMorphWeight) apply(w *World) error {
	if err := checkFinite("a morph weight", c.Weight); err != nil {
		return err
	}
	return w.changeActive(func(in *Instance) error {
		in.Selection.MorphWeight = c.Weight
		return nil
	})
}

// Isolate shows only what is selected, or all again. For a bone, that is the meshes that it moves.
type Isolate struct{ On bool }

func (c Isolate) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if c.On {
			in.isolate(in.Selection.Items)
		} else {
			in.isolate(nil)
		}
		return nil
	})
}
