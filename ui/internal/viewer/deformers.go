package viewer

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// checkDeformers refuses settings that are out of range.
func (s *Subject) checkDeformers(setup *scene.Setup) error {
	for _, flex := range setup.Deformers.Flexes {
		if err := flex.Check(); err != nil {
			return fmt.Errorf("%s: flex %q: %w", s.Model.Name, flex.Name, err)
		}
	}
	return nil
}

func freeDeformerName(d scene.Deformers, wanted, fallback string) string {
	if _, numbered := scene.IndexRef(wanted); numbered {
		wanted = ""
	}
	return freeName(wanted, fallback, func(name string) bool {
		return slices.ContainsFunc(d.Flexes, func(f scene.Flex) bool { return f.Name == name }) ||
			slices.ContainsFunc(d.Splines, func(s scene.Spline) bool { return s.Name == name })
	})
}

// FlexOf returns the index of the Flex that a mesh has, or scene.None.
func (s *Subject) FlexOf(mesh int) int {
	return slices.IndexFunc(s.Draft.Setup.Deformers.Flexes, func(f scene.Flex) bool {
		return slices.ContainsFunc(f.Meshes, func(ref string) bool { return slices.Contains(s.Model.MeshesNamed(ref), mesh) })
	})
}

// FlexCandidates returns the selected meshes that have no Flex, or the model's one mesh.
func (s *Subject) FlexCandidates() (meshes []int) {
	for _, part := range s.marks.Parts {
		meshes = append(meshes, s.Model.Parts[part].Mesh)
	}
	if len(s.Model.Meshes) == 1 {
		meshes = []int{0}
	}
	slices.Sort(meshes)
	return slices.DeleteFunc(slices.Compact(meshes), func(mesh int) bool { return s.FlexOf(mesh) != scene.None })
}

// AddFlex gives some meshes springs, anchored where they seem to be fixed.
type AddFlex struct{ Meshes []int }

func (c AddFlex) apply(v *Viewer) error {
	s := v.Subject
	if s == nil || len(c.Meshes) == 0 {
		return nil
	}
	return Edit{Name: "adding a flex", Change: func(setup *scene.Setup) {
		flex := scene.NewFlex(freeDeformerName(setup.Deformers, s.Model.MeshName(c.Meshes[0]), "springs"))
		for _, mesh := range c.Meshes {
			flex.Meshes = append(flex.Meshes, s.Model.MeshRef(mesh))
		}
		flex.Anchors = []mgl32.Vec3{s.guessAnchor(c.Meshes, v.Up.turn())}
		setup.Deformers.Flexes = append(setup.Deformers.Flexes, flex)
	}}.apply(v)
}

// guessAnchor returns the meshes' point that is nearest the middle of the others or, with no others, the middle of their base.
func (s *Subject) guessAnchor(meshes []int, upright mgl32.Mat4) mgl32.Vec3 {
	poser := anim.NewPoser(s.Model)
	poser.Placement = upright
	poser.Rest()
	rest, others := poser.Pose(), scene.EmptyBounds()
	var own []mgl32.Vec3
	for i, part := range s.Model.Parts {
		if slices.Contains(meshes, part.Mesh) {
			own = anim.Deform(own, s.Model, rest, part)
		} else if !s.Materials.Hidden[i] {
			others.Join(scene.BoundsOf(anim.Deform(nil, s.Model, rest, part)))
		}
	}
	if len(own) == 0 {
		return mgl32.Vec3{}
	}
	box := scene.BoundsOf(own)
	anchor := mgl32.Vec3{box.Center()[0], box.Min[1], box.Center()[2]}
	for i, p := range own {
		if !others.Empty() && (i == 0 || p.Sub(others.Center()).LenSqr() < anchor.Sub(others.Center()).LenSqr()) {
			anchor = p
		}
	}
	return rounded(upright.Mat3().Transpose().Mul3x1(anchor), box.Radius())
}

// rounded keeps a place to about a thousandth of a size, so that it is short to read in a file.
func rounded(p mgl32.Vec3, size float32) mgl32.Vec3 {
	decimals := 3 - int(math.Floor(math.Log10(max(float64(size), 1e-12))))
	for c := range p {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(p[c]), 'f', max(0, decimals), 32), 32)
		p[c] = float32(short + 0)
	}
	return p
}

// EditFlex replaces the Flex of the same name.
type EditFlex struct {
	Flex    scene.Flex
	Gesture int // as for Edit
}

func (c EditFlex) apply(v *Viewer) error {
	return Edit{Name: "changing a flex", Gesture: c.Gesture, Change: func(setup *scene.Setup) {
		for i := range setup.Deformers.Flexes {
			if setup.Deformers.Flexes[i].Name == c.Flex.Name {
				setup.Deformers.Flexes[i] = c.Flex
			}
		}
	}}.apply(v)
}

// PlaceAnchor moves an anchor to the point of the model under a place in the picture. One past the last adds an anchor.
type PlaceAnchor struct {
	Flex    string
	Anchor  int
	X, Y    float32
	Gesture int // as for Edit
}

func (c PlaceAnchor) apply(v *Viewer) error {
	s := v.Subject
	if s == nil {
		return errNoModel
	}
	hit, found := v.raycast(c.X, c.Y)
	if !found {
		return nil
	}
	part := s.Model.Parts[hit.Part]
	size := scene.BoundsOf(anim.Deform(nil, s.Model, anim.NewPoser(s.Model).Pose(), part)).Radius()
	place := rounded(anim.AtRest(s.Model, s.Pose(), part, hit.point), size)
	return Edit{Name: "placing an anchor", Gesture: c.Gesture, Change: func(setup *scene.Setup) {
		for i := range setup.Deformers.Flexes {
			switch flex := &setup.Deformers.Flexes[i]; {
			case flex.Name != c.Flex:
			case c.Anchor < len(flex.Anchors):
				flex.Anchors[c.Anchor] = place
			default:
				flex.Anchors = append(flex.Anchors, place)
			}
		}
	}}.apply(v)
}

// SelectedChain returns the bones from the highest one selected to the lowest. One bone alone stands for all below it, as
// far as they do not branch. It is empty if that makes no chain.
func (s *Subject) SelectedChain() []int {
	nodes := s.Selected(NodeItem)
	if len(nodes) == 0 {
		return nil
	}
	first, last := slices.Min(nodes), slices.Max(nodes) // parents come before their children
	for len(nodes) == 1 {
		var children []int
		for i := range s.Model.Nodes {
			if s.Model.Nodes[i].Parent == last && s.Model.Nodes[i].Bone {
				children = append(children, i)
			}
		}
		if len(children) != 1 {
			break
		}
		last = children[0]
	}
	chain := anim.ChainTo(s.Model, first, last)
	if slices.ContainsFunc(nodes, func(node int) bool { return !slices.Contains(chain, node) }) {
		return nil
	}
	return chain
}

// AddSpline turns a chain of nodes into a curve.
type AddSpline struct{ Chain []int }

func (c AddSpline) apply(v *Viewer) error {
	s := v.Subject
	if s == nil || len(c.Chain) == 0 {
		return nil
	}
	spline := scene.Spline{Name: freeDeformerName(s.Draft.Setup.Deformers, s.Model.Nodes[c.Chain[0]].Name, "curve")}
	for _, node := range c.Chain {
		spline.Bones = append(spline.Bones, s.Model.Nodes[node].Name)
	}
	splines := s.Draft.Setup.Deformers.Splines
	before := anim.NewRig(s.Model, scene.Deformers{Splines: splines}, nil).Problems
	if after := anim.NewRig(s.Model, scene.Deformers{Splines: append(slices.Clone(splines), spline)}, nil).Problems; len(after) > len(before) {
		return fmt.Errorf("%s: %s", s.Model.Name, after[len(after)-1].Message)
	}
	return Edit{Name: "adding a spline", Change: func(setup *scene.Setup) {
		setup.Deformers.Splines = append(setup.Deformers.Splines, spline)
	}}.apply(v)
}

// RemoveDeformer takes out the Flex or the spline of that name.
type RemoveDeformer struct{ Name string }

func (c RemoveDeformer) apply(v *Viewer) error {
	return Edit{Name: "removing " + c.Name, Change: func(setup *scene.Setup) {
		d := &setup.Deformers
		d.Flexes = slices.DeleteFunc(d.Flexes, func(f scene.Flex) bool { return f.Name == c.Name })
		d.Splines = slices.DeleteFunc(d.Splines, func(s scene.Spline) bool { return s.Name == c.Name })
	}}.apply(v)
}
