package diff

import (
	"slices"

	"plinth/scene"
)

// A Correspondence ties a part to its counterpart in the earlier version.
type Correspondence struct {
	// Parts are the first that use the mesh, in each version.
	Parts Pair
	// Vertices holds, by vertex of the later mesh, the earlier one's, or scene.None for one that nothing uses.
	Vertices []int32
}

// Correspondences returns one for each mesh that both versions have, with the same topology.
func Correspondences(before, after *scene.Model) (all []Correspondence) {
	partsBefore, partsAfter := partsByMesh(before), partsByMesh(after)
	for was, is := range matchMeshes(before, after).toAfter {
		if is == scene.None || len(partsBefore[was]) == 0 || len(partsAfter[is]) == 0 {
			continue
		}
		if vertices := mapVertices(&before.Meshes[was], &after.Meshes[is]); vertices != nil {
			all = append(all, Correspondence{Pair{partsBefore[was][0], partsAfter[is][0]}, vertices})
		}
	}
	return all
}

func partsByMesh(model *scene.Model) [][]int {
	parts := make([][]int, len(model.Meshes))
	for i, part := range model.Parts {
		parts[part.Mesh] = append(parts[part.Mesh], i)
	}
	return parts
}

func matchMeshes(before, after *scene.Model) matching {
	return match(before.Meshes, after.Meshes, func(m *scene.Mesh) string { return m.Name }, func(pair Pair) bool {
		a, b := &before.Meshes[pair.Before], &after.Meshes[pair.After]
		return len(a.Indices) == len(b.Indices) && slices.Equal(a.Positions, b.Positions)
	})
}

// mapVertices returns, by vertex of the later mesh, the one that the earlier has at the same corners. So an exporter may
// renumber or weld them. It returns nil where the topology differs.
func mapVertices(before, after *scene.Mesh) []int32 {
	if before.Primitive != after.Primitive || len(before.Indices) != len(after.Indices) {
		return nil
	}
	if !slices.Equal(before.Indices, after.Indices) && slices.Equal(before.Positions, after.Positions) && !sameCorners(before, after) {
		return nil // the same vertices, joined in another way
	}
	earlier := slices.Repeat([]int32{scene.None}, len(after.Positions))
	for corner, is := range after.Indices {
		was := before.Indices[corner]
		if known := earlier[is]; known == scene.None {
			earlier[is] = int32(was)
		} else if before.Positions[known] != before.Positions[was] {
			return nil
		}
	}
	return earlier
}

func sameCorners(before, after *scene.Mesh) bool {
	return slices.EqualFunc(before.Indices, after.Indices, func(was, is uint32) bool { return before.Positions[was] == after.Positions[is] })
}
