package pack

import (
	"fmt"

	"plinth/anim/script"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// These return the end of a message about a wrong name.

func suggest[T any](l *assetLoader, wrong string, items []T, name func(T) string) string {
	const maxCompared = 100_000 // so that thousands of wrong names do not take minutes
	l.compared += len(items)
	if l.compared > maxCompared {
		return ""
	}
	return reading.DidYouMean(wrong, reading.NamesOf(items, name))
}

func (l *assetLoader) suggestMesh(name string) string {
	// Artists know a mesh by its object's name, and the engine by that of its geometry.
	for _, part := range l.fileParts {
		if part.Node != scene.None && l.model.Nodes[part.Node].Name == name {
			return fmt.Sprintf("; did you mean %q, the mesh of that node?", l.model.MeshName(part.Mesh))
		}
	}
	return suggest(l, name, l.model.Meshes, func(m scene.Mesh) string { return m.Name })
}

func (l *assetLoader) suggestClip(name string) string {
	return suggest(l, name, l.model.Clips, func(c scene.Clip) string { return c.Name })
}

func (l *assetLoader) suggestNode(name string) string {
	return suggest(l, name, l.model.Nodes, func(n scene.Node) string { return n.Name })
}

func (l *assetLoader) suggestState(name string) string {
	return suggest(l, name, l.model.States, func(s scene.State) string { return s.Name })
}

func (l *assetLoader) suggestShader(name string) string {
	shaders := block{Record: l.shaders.document.Root}.descendants(func(r *script.Record) bool { return r.Kind == "shader" }, true)
	return reading.DidYouMean(name, reading.NamesOf(shaders, func(b block) string { return b.name }))
}
