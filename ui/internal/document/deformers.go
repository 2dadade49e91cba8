package document

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

func hasDeformer(d scene.Deformers, name string) bool {
	return slices.ContainsFunc(d.Flexes, func(f scene.Flex) bool { return f.Name == name }) ||
		slices.ContainsFunc(d.Splines, func(s scene.Spline) bool { return s.Name == name })
}

func uniqueDeformerName(d scene.Deformers, wanted, fallback string) string {
	if _, numbered := scene.IndexRef(wanted); numbered {
		wanted = ""
	}
	return uniqueName(wanted, fallback, func(name string) bool { return hasDeformer(d, name) })
}

func (d *Document) findFlex(name string) (int, error) {
	i := slices.IndexFunc(d.Setup.Deformers.Flexes, func(f scene.Flex) bool { return f.Name == name })
	if i < 0 {
		return i, fmt.Errorf("%s: there is no flex %q", d.Name, name)
	}
	return i, nil
}

// AddFlex gives some meshes springs.
type AddFlex struct {
	Meshes []int
	Anchor mgl32.Vec3
}

// Apply implements Command.
func (c AddFlex) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "mesh", len(model.Meshes), c.Meshes...); err != nil || len(c.Meshes) == 0 {
		return err
	}
	return Edit{Name: "adding a flex", Change: func(setup *scene.Setup) {
		flex := scene.NewFlex(uniqueDeformerName(setup.Deformers, model.MeshName(c.Meshes[0]), "springs"))
		for _, mesh := range c.Meshes {
			flex.Meshes = append(flex.Meshes, model.MeshRef(mesh))
		}
		flex.Anchors = []mgl32.Vec3{c.Anchor}
		setup.Deformers.Flexes = append(setup.Deformers.Flexes, flex)
	}}.Apply(d, model)
}

// EditFlex replaces the Flex of the same name.
type EditFlex struct {
	Flex    scene.Flex
	Gesture int // as for Edit
}

// Apply implements Command.
func (c EditFlex) Apply(d *Document, model *scene.Model) error {
	i, err := d.findFlex(c.Flex.Name)
	if err != nil {
		return err
	}
	return Edit{Name: "changing a flex", Gesture: c.Gesture, Change: func(setup *scene.Setup) { setup.Deformers.Flexes[i] = c.Flex }}.Apply(d, model)
}

// SetAnchor moves an anchor of a Flex. An index past the last adds one.
type SetAnchor struct {
	Flex     string
	Anchor   int
	Position mgl32.Vec3
	Gesture  int // as for Edit
}

// Apply implements Command.
func (c SetAnchor) Apply(d *Document, model *scene.Model) error {
	i, err := d.findFlex(c.Flex)
	if err != nil {
		return err
	}
	if c.Anchor < 0 {
		return fmt.Errorf("%s: the flex %q has no anchor %d", d.Name, c.Flex, c.Anchor)
	}
	return Edit{Name: "placing an anchor", Gesture: c.Gesture, Change: func(setup *scene.Setup) {
		flex := &setup.Deformers.Flexes[i]
		if c.Anchor < len(flex.Anchors) {
			flex.Anchors[c.Anchor] = c.Position
		} else {
			flex.Anchors = append(flex.Anchors, c.Position)
		}
	}}.Apply(d, model)
}

// AddSpline turns a chain of nodes into a curve.
type AddSpline struct{ Chain []int }

// Apply implements Command.
func (c AddSpline) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "node", len(model.Nodes), c.Chain...); err != nil || len(c.Chain) == 0 {
		return err
	}
	spline := scene.Spline{Name: uniqueDeformerName(d.Setup.Deformers, model.Nodes[c.Chain[0]].Name, "curve")}
	for _, node := range c.Chain {
		spline.Bones = append(spline.Bones, model.Nodes[node].Name)
	}
	splines := d.Setup.Deformers.Splines
	before := anim.NewRig(model, scene.Deformers{Splines: splines}, nil).Problems
	after := anim.NewRig(model, scene.Deformers{Splines: append(slices.Clone(splines), spline)}, nil).Problems
	if len(after) > len(before) {
		return fmt.Errorf("%s: %s", model.Name, after[len(after)-1].Message)
	}
	return Edit{Name: "adding a spline", Change: func(setup *scene.Setup) {
		setup.Deformers.Splines = append(setup.Deformers.Splines, spline)
	}}.Apply(d, model)
}

// RemoveDeformer takes out the Flex or the spline of that name.
type RemoveDeformer struct{ Name string }

// Apply implements Command.
func (c RemoveDeformer) Apply(d *Document, model *scene.Model) error {
	if !hasDeformer(d.Setup.Deformers, c.Name) {
		return fmt.Errorf("%s: there is no flex or spline %q", model.Name, c.Name)
	}
	return Edit{Name: "removing " + c.Name, Change: func(setup *scene.Setup) {
		deformers := &setup.Deformers
		deformers.Flexes = slices.DeleteFunc(deformers.Flexes, func(f scene.Flex) bool { return f.Name == c.Name })
		deformers.Splines = slices.DeleteFunc(deformers.Splines, func(s scene.Spline) bool { return s.Name == c.Name })
	}}.Apply(d, model)
}
