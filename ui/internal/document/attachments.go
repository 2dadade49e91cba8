package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"plinth/scene"
)

// assetKeys are the names in an asset's block that an attachment cannot have.
var assetKeys = []string{
	"path", "front", "up", "mirror", "offset", "autoscale", "alignment", "fov", "material", "render", "animation", "animations", "hidden", "deform", "relink",
}

func findAttachment(setup *scene.Setup, name string) int {
	return slices.IndexFunc(setup.Attachments, func(a scene.Attachment) bool { return a.Name == name })
}

func checkAttachment(d *Document, name string) error {
	if findAttachment(d.Setup, name) == scene.None {
		return fmt.Errorf("%s: there is no attachment %q", d.Name, name)
	}
	return nil
}

// Attach fixes a model file to a node, or with no node to the model's own space.
type Attach struct{ Path, Node string }

// Apply implements Command.
func (c Attach) Apply(d *Document, model *scene.Model) error {
	if c.Node != "" && model.FindNode(c.Node) == scene.None {
		return fmt.Errorf("%s: there is no node %q", model.Name, c.Node)
	}
	path, err := d.relativePath(c.Path)
	if err != nil {
		return err
	}
	return Edit{Name: "attaching a model", Change: func(setup *scene.Setup) {
		name := uniqueName(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "attachment", func(name string) bool {
			return slices.Contains(assetKeys, name) || model.FindNode(name) != scene.None || findAttachment(setup, name) != scene.None
		})
		setup.Attachments = append(setup.Attachments, scene.Attachment{Name: name, Path: path, Node: c.Node, Scale: 1})
	}}.Apply(d, model)
}

// EditAttachment replaces the attachment of the same name.
type EditAttachment struct {
	Attachment scene.Attachment
	Gesture    int // as for Edit
}

// Apply implements Command.
func (c EditAttachment) Apply(d *Document, model *scene.Model) error {
	if err := checkAttachment(d, c.Attachment.Name); err != nil {
		return err
	}
	return Edit{Name: "changing an attachment", Gesture: c.Gesture, Change: func(setup *scene.Setup) {
		setup.Attachments[findAttachment(setup, c.Attachment.Name)] = c.Attachment
	}}.Apply(d, model)
}

// RemoveAttachment takes out the one of that name, with all that the setup says of its meshes and bones.
type RemoveAttachment struct{ Name string }

// Apply implements Command.
func (c RemoveAttachment) Apply(d *Document, model *scene.Model) error {
	if err := checkAttachment(d, c.Name); err != nil {
		return err
	}
	return Edit{Name: "removing an attachment", Change: func(setup *scene.Setup) {
		setup.Attachments = slices.DeleteFunc(setup.Attachments, func(a scene.Attachment) bool { return a.Name == c.Name })
		if root := model.FindNode(c.Name); root != scene.None {
			removeSubtreeReferences(setup, model, root)
		}
	}}.Apply(d, model)
}

// removeSubtreeReferences leaves no name in a setup that would mean nothing, or another mesh, once an attachment and
// all that is fixed to it are gone.
func removeSubtreeReferences(setup *scene.Setup, model *scene.Model, root int) {
	// An attachment's nodes reach from its root to that of the next, even those that hang on the model's bones.
	end := len(model.Nodes)
	for _, other := range setup.Attachments {
		if next := model.FindNode(other.Name); next > root {
			end = min(end, next)
		}
	}
	inSubtree := func(node int) bool {
		for node >= end {
			node = model.Nodes[node].Parent
		}
		return node >= root
	}
	var removed []int
	for _, part := range model.Parts {
		if inSubtree(part.Node) {
			removed = append(removed, part.Mesh)
		}
	}
	slices.Sort(removed)
	removed = slices.Compact(removed)
	// renumbered returns "" for a mesh that goes.
	renumbered := func(ref string) string {
		meshes := model.MeshesNamed(ref)
		if len(meshes) > 0 && !slices.ContainsFunc(meshes, func(mesh int) bool { return !slices.Contains(removed, mesh) }) {
			return ""
		}
		if index, numbered := scene.IndexRef(ref); numbered {
			before, _ := slices.BinarySearch(removed, index)
			return fmt.Sprint("@", index-before)
		}
		return ref
	}
	remaining := func(refs []string) (kept []string) {
		for _, ref := range refs {
			if ref := renumbered(ref); ref != "" {
				kept = append(kept, ref)
			}
		}
		return kept
	}
	setup.Hidden = remaining(setup.Hidden)
	for i := range setup.Surfaces {
		setup.Surfaces[i].Mesh = renumbered(setup.Surfaces[i].Mesh)
	}
	setup.Surfaces = slices.DeleteFunc(setup.Surfaces, func(surface scene.Surface) bool { return surface.Mesh == "" })
	d := &setup.Deformers
	for i := range d.Flexes {
		d.Flexes[i].Meshes = remaining(d.Flexes[i].Meshes)
	}
	d.Flexes = slices.DeleteFunc(d.Flexes, func(flex scene.Flex) bool { return len(flex.Meshes) == 0 })
	d.Splines = slices.DeleteFunc(d.Splines, func(spline scene.Spline) bool {
		return slices.ContainsFunc(spline.Bones, func(bone string) bool { return inSubtree(model.FindNode(bone)) })
	})
}
