package pack

import (
	"fmt"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// A suggester ends the messages about wrong names with the nearest that the model has.
type suggester struct {
	model *scene.Model
	// fileParts are the model's before it was flattened.
	fileParts []scene.Part
	// compared counts the names that it has gone through.
	compared int
}

func nearest[T any](s *suggester, wrong string, items []T, name func(T) string) string {
	const maxCompared = 100_000 // so that thousands of wrong names do not take minutes
	s.compared += len(items)
	if s.compared > maxCompared {
		return ""
	}
	return reading.DidYouMean(wrong, reading.NamesOf(items, name))
}

func (s *suggester) mesh(name string) string {
	// Artists know a mesh by its object's name, and the engine by that of its geometry.
	for _, part := range s.fileParts {
		if part.Node != scene.None && s.model.Nodes[part.Node].Name == name {
			return fmt.Sprintf("; did you mean %q, the mesh of that node?", s.model.MeshName(part.Mesh))
		}
	}
	return nearest(s, name, s.model.Meshes, func(m scene.Mesh) string { return m.Name })
}

func (s *suggester) clip(name string) string {
	return nearest(s, name, s.model.Clips, func(c scene.Clip) string { return c.Name })
}

func (s *suggester) node(name string) string {
	return nearest(s, name, s.model.Nodes, func(n scene.Node) string { return n.Name })
}

func (s *suggester) state(name string) string {
	return nearest(s, name, s.model.States, func(state scene.State) string { return state.Name })
}
