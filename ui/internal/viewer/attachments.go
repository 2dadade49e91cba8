package viewer

import (
	"errors"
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

// Attach fixes a model file to a node of the model on view, or with no node to its own space.
type Attach struct{ Path, Node string }

func (c Attach) apply(v *Viewer) error {
	if v.Subject == nil {
		return errNoModel
	}
	path, err := v.Subject.setupPath(c.Path)
	if err != nil {
		return err
	}
	return Edit{Name: "attaching a model", Change: func(setup *scene.Setup) {
		name := freeName(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "attachment", func(name string) bool {
			return slices.Contains(assetKeys, name) || v.Subject.Model.FindNode(name) != scene.None ||
				slices.ContainsFunc(setup.Attachments, func(a scene.Attachment) bool { return a.Name == name })
		})
		setup.Attachments = append(setup.Attachments, scene.Attachment{Name: name, Path: path, Node: c.Node, Scale: 1})
	}}.apply(v)
}

// setupPath returns how the asset's setup names a file.
func (s *Subject) setupPath(file string) (string, error) {
	folder, onDisk := s.Asset.SetupFolder()
	if !onDisk {
		return "", errors.New(s.Model.Name + ": it is in an archive, and cannot use a file outside; unpack it first")
	}
	relative, err := filepath.Rel(absolute(folder), absolute(file))
	if err != nil {
		relative = absolute(file) // it is on another drive
	}
	if s.Model.Game != nil && !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s: a package uses only its own files; copy it into %s first", file, folder)
	}
	return filepath.ToSlash(relative), nil
}

// RemoveAttachment takes out the one of that name, with all that the setup says of its meshes and bones.
type RemoveAttachment struct{ Name string }

func (c RemoveAttachment) apply(v *Viewer) error {
	s := v.Subject
	return Edit{Name: "removing an attachment", Change: func(setup *scene.Setup) {
		setup.Attachments = slices.DeleteFunc(setup.Attachments, func(a scene.Attachment) bool { return a.Name == c.Name })
		if root := s.Model.FindNode(c.Name); root != scene.None {
			s.forgetBelow(root, setup)
		}
	}}.apply(v)
}

// forgetBelow leaves no name in a setup that would mean nothing, or another mesh, once a node and all below it are gone.
func (s *Subject) forgetBelow(root int, setup *scene.Setup) {
	var gone []int
	for _, part := range s.PartsOf(Item{Kind: NodeItem, Index: root}) {
		gone = append(gone, s.Model.Parts[part].Mesh)
	}
	slices.Sort(gone)
	gone = slices.Compact(gone)
	// renamed returns "" for a mesh that goes.
	renamed := func(ref string) string {
		meshes := s.Model.MeshesNamed(ref)
		if len(meshes) > 0 && !slices.ContainsFunc(meshes, func(mesh int) bool { return !slices.Contains(gone, mesh) }) {
			return ""
		}
		if index, numbered := scene.IndexRef(ref); numbered {
			before, _ := slices.BinarySearch(gone, index)
			return fmt.Sprint("@", index-before)
		}
		return ref
	}
	kept := func(refs []string) (left []string) {
		for _, ref := range refs {
			if ref = renamed(ref); ref != "" {
				left = append(left, ref)
			}
		}
		return left
	}
	setup.Hidden = kept(setup.Hidden)
	for i := range setup.Surfaces {
		setup.Surfaces[i].Mesh = renamed(setup.Surfaces[i].Mesh)
	}
	setup.Surfaces = slices.DeleteFunc(setup.Surfaces, func(surface scene.Surface) bool { return surface.Mesh == "" })
	d := &setup.Deformers
	for i := range d.Flexes {
		d.Flexes[i].Meshes = kept(d.Flexes[i].Meshes)
	}
	d.Flexes = slices.DeleteFunc(d.Flexes, func(flex scene.Flex) bool { return len(flex.Meshes) == 0 })
	d.Splines = slices.DeleteFunc(d.Splines, func(spline scene.Spline) bool {
		return slices.ContainsFunc(spline.Bones, func(bone string) bool {
			node := s.Model.FindNode(bone)
			for node > root {
				node = s.Model.Nodes[node].Parent
			}
			return node == root
		})
	})
}
