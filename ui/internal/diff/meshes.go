package diff

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// normalScale allows for exporters that write normals and weights with four decimals.
const normalScale = 20

func (c *comparer) listMeshes() {
	firsts, pieces := c.groupPieces()
	listed := len(c.changes)
	c.list(lister{
		kind: Mesh,
		name: func(s *side, i int) string { return s.Model.Meshes[i].Name },
		summary: func(s *side, i int) string {
			first := Pair{scene.None, i}
			if s == c.before {
				first = Pair{i, scene.None}
			}
			triangles := 0
			for _, piece := range pieces[first] {
				triangles += s.Model.Meshes[max(piece.Before, piece.After)].TriangleCount() // the other is scene.None
			}
			return counted(triangles, "triangle", "triangles")
		},
		differences: func(first Pair) details { return c.meshDetails(pieces[first]) },
	}, firsts)
	for i := listed; i < len(c.changes); i++ {
		c.changes[i].Further = pieces[c.changes[i].Pair][1:]
	}
}

// meshDetails sums the counts of a mesh's pieces, and says once whatever else they have in common.
func (c *comparer) meshDetails(pieces []Pair) (d details) {
	var triangles, vertices [2]int
	var moved movement
	var rest details
	sameTopology := true
	for _, pair := range pieces {
		a, b := &c.before.Model.Meshes[pair.Before], &c.after.Model.Meshes[pair.After]
		for i, mesh := range []*scene.Mesh{a, b} {
			triangles[i] += mesh.TriangleCount()
			vertices[i] += len(mesh.Positions)
		}
		if earlier := mapVertices(a, b); earlier != nil {
			mapped := vertexMap{a, b, earlier}
			rest = append(rest, mapped.details(&moved)...)
			rest.addIf(!c.sameWeights(pair, mapped), "bone weights")
		} else {
			sameTopology = false
		}
		rest = append(rest, c.pieceDetails(pair)...)
	}
	d.addCount("triangles", triangles[0], triangles[1])
	d.addCount("vertices", vertices[0], vertices[1])
	d.addIf(!sameTopology && len(d) == 0, "topology")
	if moved.vertices > 0 {
		d.add("%s moved, by up to %.4g", counted(moved.vertices, "vertex", "vertices"), moved.farthest)
	}
	said := map[string]bool{}
	for _, detail := range rest {
		if !said[detail] {
			said[detail] = true
			d = append(d, detail)
		}
	}
	return d
}

// pieceDetails compares all but the vertices.
func (c *comparer) pieceDetails(pair Pair) (d details) {
	a, b := &c.before.Model.Meshes[pair.Before], &c.after.Model.Meshes[pair.After]
	d.addCount("morph targets", len(a.Targets), len(b.Targets))
	if !c.materials.same(a.Material, b.Material) {
		d.add("material %s → %s", c.before.materialName(a.Material), c.after.materialName(b.Material))
	}
	d = append(d, c.placementDetails(pair)...)
	d.addIf((a.Detail == nil) != (b.Detail == nil) || a.Detail != nil && *a.Detail != *b.Detail, "detail levels")
	d.addIf(!c.before.hidden[pair.Before] && c.after.hidden[pair.After], "now hidden")
	d.addIf(c.before.hidden[pair.Before] && !c.after.hidden[pair.After], "now shown")
	if was, is := c.before.Model.MetresPerUnit, c.after.Model.MetresPerUnit; was > 0 && is > 0 && !near(was, is, was) {
		d.add("metres a unit %g → %g", was, is)
	}
	return d
}

// placementDetails compares the parts that use a mesh. A skinned one is placed by its bones, which are listed themselves.
func (c *comparer) placementDetails(pair Pair) (d details) {
	partsBefore, partsAfter := c.before.partsOf[pair.Before], c.after.partsOf[pair.After]
	if len(partsBefore) != len(partsAfter) {
		d.addCount("instances", len(partsBefore), len(partsAfter))
		return d
	}
	size := scene.BoundsOf(c.before.Model.Meshes[pair.Before].Positions).Radius()
	moved := 0
	for i := range partsBefore {
		a, b := c.before.Model.Parts[partsBefore[i]], c.after.Model.Parts[partsAfter[i]]
		if a.Skin != scene.None && b.Skin != scene.None {
			continue
		}
		if place := c.placeDetails(a.Node, b.Node, size); len(place) > 0 {
			moved++
			d = place
		}
	}
	if moved > 0 && len(partsBefore) > 1 {
		return details{"placement of " + counted(moved, "instance", "instances")}
	}
	return d
}

// A vertexMap is two meshes of one topology.
type vertexMap struct {
	before, after *scene.Mesh
	earlier       []int32 // as mapVertices returns it
}

// sameAttribute compares one that has a value for each vertex, or none at all.
func sameAttribute[T any](m vertexMap, before, after []T, same func(a, b T) bool) bool {
	if len(before) == 0 || len(after) == 0 {
		return len(before) == len(after)
	}
	for is, was := range m.earlier {
		if was != scene.None && !same(before[was], after[is]) {
			return false
		}
	}
	return true
}

// sameOffsets compares how two morph targets move the positions, in whichever form each is stored.
func (m vertexMap) sameOffsets(before, after *scene.Target, same func(a, b mgl32.Vec3) bool) bool {
	dense, denseAfter := before.Dense(len(m.before.Positions)), after.Dense(len(m.after.Positions))
	for is, was := range m.earlier {
		if was == scene.None {
			continue
		}
		offset, _ := dense.Element(int(was))
		offsetAfter, _ := denseAfter.Element(is)
		if !same(offset, offsetAfter) {
			return false
		}
	}
	return true
}

// A movement is how many vertices have moved, and how far at most.
type movement struct {
	vertices int
	farthest float32
}

// details adds the vertices that have moved to a total, and lists the other differences.
func (m vertexMap) details(total *movement) (d details) {
	a, b := m.before, m.after
	size := scene.BoundsOf(a.Positions).Radius()
	samePoint := func(p, q mgl32.Vec3) bool { return allNear(p[:], q[:], size) }
	sameNormal := func(p, q mgl32.Vec3) bool { return allNear(p[:], q[:], normalScale) }
	moved := 0
	for is, was := range m.earlier {
		if was != scene.None && !samePoint(a.Positions[was], b.Positions[is]) {
			moved++
			total.farthest = max(total.farthest, a.Positions[was].Sub(b.Positions[is]).Len())
		}
	}
	total.vertices += moved
	d.addIf(moved == 0 && !sameAttribute(m, a.Normals, b.Normals, sameNormal), "normals") // else they go without saying
	d.addIf(!slices.EqualFunc(a.UVs, b.UVs, func(was, is []mgl32.Vec2) bool {
		return sameAttribute(m, was, is, func(p, q mgl32.Vec2) bool { return allNear(p[:], q[:], 1) })
	}), "UVs")
	d.addIf(!sameAttribute(m, a.Colors, b.Colors, func(p, q mgl32.Vec4) bool { return allNear(p[:], q[:], 1) }), "vertex colours")
	var targets []string
	for i := range min(len(a.Targets), len(b.Targets)) {
		if was, is := &a.Targets[i], &b.Targets[i]; was.Name != is.Name || !m.sameOffsets(was, is, samePoint) {
			targets = append(targets, nameOr(is.Name, i))
		}
	}
	d.addNames("morph target", targets)
	return d
}

// jointsOf returns those that a mesh's weights refer to, or nil.
func (s *side) jointsOf(mesh int) []scene.Joint {
	for _, part := range s.partsOf[mesh] {
		if skin := s.Model.Parts[part].Skin; skin != scene.None {
			return s.Model.Skins[skin].Joints
		}
	}
	return nil
}

// sameWeights goes by nodes, since the order of a skin's joints, and of a vertex's weights, means nothing.
func (c *comparer) sameWeights(pair Pair, m vertexMap) bool {
	jointsBefore, jointsAfter := c.before.jointsOf(pair.Before), c.after.jointsOf(pair.After)
	if jointsBefore == nil || jointsAfter == nil {
		return len(jointsBefore) == len(jointsAfter)
	}
	// The balance is by 1 + later node. The last is for the nodes that are gone.
	balance := make([]float32, 2+len(c.after.Model.Nodes))
	var touched []int
	tally := func(mesh *scene.Mesh, vertex int, sign float32, slot func(joint uint16) int) {
		for _, set := range mesh.Weights {
			for k, weight := range set.Weights[vertex] {
				if weight != 0 {
					touched = append(touched, slot(set.Joints[vertex][k]))
					balance[touched[len(touched)-1]] += sign * weight
				}
			}
		}
	}
	slotBefore := func(joint uint16) int {
		switch node := jointsBefore[joint].Node; {
		case node == scene.None:
			return 0
		case c.nodes.toAfter[node] == scene.None:
			return len(balance) - 1
		default:
			return 1 + c.nodes.toAfter[node]
		}
	}
	for is, was := range m.earlier {
		if was == scene.None {
			continue
		}
		touched = touched[:0]
		tally(m.before, int(was), 1, slotBefore)
		tally(m.after, is, -1, func(joint uint16) int { return 1 + jointsAfter[joint].Node })
		for _, slot := range touched {
			if !near(0, balance[slot], normalScale) {
				return false
			}
			balance[slot] = 0
		}
	}
	return true
}
