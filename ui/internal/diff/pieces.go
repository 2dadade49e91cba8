package diff

import "plinth/scene"

// A wholeMesh is what the pieces share into which a reader has split a mesh, one for each material.
type wholeMesh struct {
	name string
	node int
}

// wholeOf reports false for a mesh that nothing ties to another.
func (s *side) wholeOf(mesh int) (whole wholeMesh, known bool) {
	whole = wholeMesh{s.Model.Meshes[mesh].Name, scene.None}
	if parts := s.partsOf[mesh]; len(parts) > 0 {
		whole.node = s.Model.Parts[parts[0]].Node
	}
	return whole, whole != wholeMesh{"", scene.None}
}

// groupPieces returns the first pair of each whole mesh, and by that all of its pairs. Pieces that only one version has
// are a group of their own.
func (c *comparer) groupPieces() (firsts []Pair, pieces map[Pair][]Pair) {
	type group struct {
		wholeMesh
		added, removed bool
	}
	firstOf, pieces := map[group]Pair{}, map[Pair][]Pair{}
	for _, pair := range c.meshes.pairs() {
		s, mesh := c.after, pair.After
		if mesh == scene.None {
			s, mesh = c.before, pair.Before
		}
		whole, known := s.wholeOf(mesh)
		key := group{whole, pair.Before == scene.None, pair.After == scene.None}
		if _, seen := firstOf[key]; !seen || !known {
			firstOf[key] = pair
			firsts = append(firsts, pair)
		}
		pieces[firstOf[key]] = append(pieces[firstOf[key]], pair)
	}
	return firsts, pieces
}
