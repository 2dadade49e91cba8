package viewer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// An Inspection is what is singled out of a subject. None of it is an edit of the model.
type Inspection struct {
	// Selection has the latest item last.
	Selection []Item
	// Picked is the corner that a click selected the latest item by, or nil.
	Picked *Corner
	// Isolated holds the items that alone are shown. With none, all is.
	Isolated []Item
	// FrameWeight is how much of a selected frame or morph target shows.
	FrameWeight float32

	images   []*scene.Image
	marks    scene.Marks
	isolated []int // parts
	shown    scene.MaterialState
}

// A Corner is one corner of a triangle of a part.
type Corner struct{ Part, Triangle, Index int }

// Vertex returns the corner's vertex in its mesh.
func (c Corner) Vertex(model *scene.Model) int {
	return int(model.Meshes[model.Parts[c.Part].Mesh].Indices[3*c.Triangle+c.Index])
}

// Active returns the item that was selected last, or the zero one.
func (s *Subject) Active() Item {
	if len(s.Selection) == 0 {
		return Item{}
	}
	return s.Selection[len(s.Selection)-1]
}

// Selected returns the indices of the selected items of one kind, in the order of their selection.
func (s *Subject) Selected(kind ItemKind) (indices []int) {
	for _, item := range s.Selection {
		if item.Kind == kind {
			indices = append(indices, item.Index)
		}
	}
	return indices
}

// Marks returns how the selection is to be drawn. With a picked corner it poses that part, which takes every vertex.
func (s *Subject) Marks() scene.Marks {
	marks := s.marks
	if c := s.Picked; c != nil && !s.Shown().Hidden[c.Part] {
		points := anim.Deform(nil, s.Model, s.Pose(), s.Model.Parts[c.Part])
		for i := range 3 {
			marks.Face = append(marks.Face, points[Corner{c.Part, c.Triangle, (c.Index + i) % 3}.Vertex(s.Model)])
		}
	}
	return marks
}

// Shown returns the materials with all hidden that is not isolated. If all that is isolated is hidden itself, it shows.
func (s *Subject) Shown() *scene.MaterialState {
	if len(s.isolated) == 0 {
		return s.Materials
	}
	hidden := s.shown.Hidden[:0]
	for range s.Model.Parts {
		hidden = append(hidden, true)
	}
	anyShows := slices.ContainsFunc(s.isolated, func(part int) bool { return !s.Materials.Hidden[part] })
	for _, part := range s.isolated {
		hidden[part] = anyShows && s.Materials.Hidden[part]
	}
	s.shown = *s.Materials
	s.shown.Hidden = hidden
	return &s.shown
}

// choose replaces the selection.
func (s *Subject) choose(items []Item) {
	s.Selection, s.Picked, s.FrameWeight = items, nil, 1
	s.marks = scene.Marks{Nodes: s.Selected(NodeItem), Shapes: s.Selected(ShapeItem)}
	// A bone is drawn itself, and a frame is seen in the pose.
	if outlined := slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		return item.Kind == FrameItem || item.Kind == NodeItem && s.Model.Nodes[item.Index].Bone
	}); len(outlined) > 0 {
		s.marks.Parts = s.PartsOf(outlined...)
	}
	s.holdFrames()
}

// holdFrames shows the selected frames, whatever plays.
func (s *Subject) holdFrames() {
	s.poser.Hand.Morphs = map[int]scene.MorphWeight{}
	for _, item := range s.Selection {
		if item.Kind == FrameItem {
			s.poser.Hand.Morphs[s.Model.Parts[item.Part].Node] = scene.MorphWeight{Target: item.Index, Weight: s.FrameWeight}
		}
	}
}

func (s *Subject) isolate(items []Item) {
	s.Isolated, s.isolated = nil, s.PartsOf(items...)
	for _, item := range items {
		if item.Kind == NodeItem {
			for _, influence := range s.Influences(item.Index) {
				s.isolated = append(s.isolated, influence.Part)
			}
		}
	}
	if len(s.isolated) > 0 {
		s.Isolated = slices.Clone(items)
	}
}

// resumeInspection carries the selection, the isolation and what was posed by hand over, by name.
func (s *Subject) resumeInspection(before *Subject) {
	counterpart := s.counterparts(before)
	translated := func(items []Item) (found []Item) {
		for _, item := range items {
			if here, has := counterpart(item); has && !slices.Contains(found, here) {
				found = append(found, here)
			}
		}
		return found
	}
	s.choose(translated(before.Selection))
	s.isolate(translated(before.Isolated))
	s.FrameWeight = before.FrameWeight
	s.holdFrames()
	if c, active := before.Picked, s.Active(); c != nil && active == before.Active() && c.Part < len(s.Model.Parts) && s.Model.Parts[c.Part] == before.Model.Parts[c.Part] &&
		c.Triangle < s.Model.Meshes[s.Model.Parts[c.Part].Mesh].TriangleCount() {
		s.Picked = c
	}
	s.resumePose(before, counterpart)
}

// Select replaces the selection with one item, or with the zero item clears it.
type Select struct {
	Item Item
	// Toggle adds the item to the selection instead, or takes it out if it is there.
	Toggle bool
}

func (c Select) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		var items []Item
		if c.Toggle {
			items = slices.Clone(s.Selection)
		}
		if i := slices.Index(items, c.Item); i >= 0 {
			items = slices.Delete(items, i, i+1)
		} else if c.Item.Kind != NoItem {
			items = append(items, c.Item)
		}
		s.choose(items)
		return nil
	})
}

// SelectNamed adds a bone, mesh, node or shape to the selection. They are tried in that order.
type SelectNamed struct{ Name string }

func (c SelectNamed) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		nodes := slices.Collect(s.Items(NodeItem))
		bones := slices.DeleteFunc(slices.Clone(nodes), func(item Item) bool { return !s.Model.Nodes[item.Index].Bone })
		var names []string
		for _, item := range slices.Concat(bones, slices.Collect(s.Items(MeshItem)), nodes, slices.Collect(s.Items(ShapeItem))) {
			switch name := s.Name(item); {
			case name == c.Name && slices.Contains(s.Selection, item):
				return nil
			case name == c.Name:
				s.choose(append(slices.Clone(s.Selection), item))
				return nil
			case len(names) < mostNamesListed && !slices.Contains(names, name):
				names = append(names, name)
			}
		}
		if len(names) == mostNamesListed {
			names = append(names, "and more")
		}
		return s.lacks("bone, mesh, node or shape", c.Name, names)
	})
}

const mostNamesListed = 60

// SetFrameWeight says how much of the selected frame or morph target shows.
type SetFrameWeight struct{ Weight float32 }

func (c SetFrameWeight) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.FrameWeight = c.Weight
		s.holdFrames()
		return nil
	})
}

// Isolate shows only what is selected, or all again. For a bone, that is the meshes that it moves.
type Isolate struct{ On bool }

func (c Isolate) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if s.isolate(nil); c.On {
			s.isolate(s.Selection)
		}
		return nil
	})
}

// FrameSelection brings what is selected into view.
type FrameSelection struct{}

func (FrameSelection) apply(v *Viewer) error {
	s := v.Subject
	if s == nil {
		return nil
	}
	var points []mgl32.Vec3
	for _, part := range s.marks.Parts {
		points = anim.Deform(points, s.Model, s.Pose(), s.Model.Parts[part])
	}
	room := mgl32.Vec3{1, 1, 1}.Mul(0.15 * v.View.Floor.Radius) // a joint is only a point
	for _, node := range s.marks.Nodes {
		if len(s.marks.Parts) == 0 {
			around := scene.Bounds{Min: s.Pose().NodePlace(node).Sub(room), Max: s.Pose().NodePlace(node).Add(room)}.Corners()
			points = append(points, around[:]...)
		}
	}
	for limb := range s.Model.Limbs(s.Pose()) {
		if slices.Contains(s.marks.Nodes, limb.Bone) {
			points = append(points, limb.To)
		}
	}
	if len(points) == 0 {
		return Frame{}.apply(v)
	}
	v.leaveFirstPerson()
	v.View.Camera.Frame(points, v.aspect, 0.7)
	v.framed = false
	return nil
}
