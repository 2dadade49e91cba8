package pack

import (
	"fmt"

	"plinth/anim/script"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// These return the end of a message about a wrong name.

func near[T any](d *dresser, wrong string, items []T, name func(T) string) string {
	const mostCompared = 100_000 // so that thousands of wrong names do not take minutes
	d.compared += len(items)
	if d.compared > mostCompared {
		return ""
	}
	return reading.DidYouMean(wrong, reading.NamesOf(items, name))
}

func (d *dresser) nearMesh(name string) string {
	// Artists know a mesh by its object's name, and the engine by that of its geometry.
	for _, part := range d.fileParts {
		if part.Node != scene.None && d.model.Nodes[part.Node].Name == name {
			return fmt.Sprintf("; did you mean %q, the mesh of that node?", d.model.MeshName(part.Mesh))
		}
	}
	return near(d, name, d.model.Meshes, func(m scene.Mesh) string { return m.Name })
}

func (d *dresser) nearClip(name string) string {
	return near(d, name, d.model.Clips, func(c scene.Clip) string { return c.Name })
}

func (d *dresser) nearNode(name string) string {
	return near(d, name, d.model.Nodes, func(n scene.Node) string { return n.Name })
}

func (d *dresser) nearState(name string) string {
	return near(d, name, d.model.States, func(s scene.State) string { return s.Name })
}

func (d *dresser) nearShader(name string) string {
	shaders := block{Record: d.shaders.document.Root}.descendants(func(r *script.Record) bool { return r.Kind == "shader" }, true)
	return reading.DidYouMean(name, reading.NamesOf(shaders, func(b block) string { return b.name }))
}
