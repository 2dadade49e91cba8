package viewer

import (
	"slices"

	"plinth/scene"
)

// ShowMeshes shows or hides every part that uses some meshes. It is one edit, which leaves out a mesh that is hidden until
// asked for.
type ShowMeshes struct {
	Meshes []int
	On     bool
}

func (c ShowMeshes) apply(v *Viewer) error {
	s := v.Subject
	if s == nil {
		return errNoModel
	}
	chosen, optional := map[int]bool{}, map[int]bool{}
	for _, mesh := range c.Meshes {
		chosen[mesh] = true
	}
	for i, part := range s.Model.Parts {
		if chosen[part.Mesh] {
			s.Materials.Hidden[i], optional[part.Mesh] = !c.On, optional[part.Mesh] || part.Optional
		}
	}
	s.repose()
	return Edit{Name: "hiding or showing meshes", Change: func(setup *scene.Setup) {
		var hidden []string
		for _, ref := range setup.Hidden {
			meshes := s.Model.MeshesNamed(ref)
			if !slices.ContainsFunc(meshes, func(mesh int) bool { return chosen[mesh] }) {
				hidden = append(hidden, ref)
				continue
			}
			for _, mesh := range meshes { // a name that several share gives way to those of the others
				if !chosen[mesh] {
					hidden = append(hidden, s.Model.MeshRef(mesh))
				}
			}
		}
		for mesh := range s.Model.Meshes {
			if chosen[mesh] && !c.On && !optional[mesh] {
				hidden = append(hidden, s.Model.MeshRef(mesh))
			}
		}
		setup.Hidden = hidden
	}}.apply(v)
}
