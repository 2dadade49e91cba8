package diff

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// normalScale allows for exporters that write normals and weights with four decimals.
const normalScale = 20

func (c *comparer) listMeshes() {
	c.list(lister{
		kind: Mesh,
		name: func(s *side, i int) string { return s.Model.Meshes[i].Name },
		summary: func(s *side, i int) string {
			return counted(s.Model.Meshes[i].TriangleCount(), "triangle", "triangles")
		},
		differences: c.meshDetails,
	}, c.meshes.pairs())
}

func (c *comparer) meshDetails(pair Pair) (d details) {
	a, b := &c.before.Model.Meshes[pair.Before], &c.after.Model.Meshes[pair.After]
	d.addCount("triangles", a.TriangleCount(), b.TriangleCount())
	d.addCount("vertices", len(a.Positions), len(b.Positions))
	if earlier := mapVertices(a, b); earlier != nil {
		vertices := vertexMap{a, b, earlier}
		d = append(d, vertices.details()...)
		d.addIf(!c.sameWeights(pair, vertices), "bone weights")
	} else if len(d) == 0 {
		d.add("topology")
	}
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

func (m vertexMap) details() (d details) {
	a, b := m.before, m.after
	size := scene.BoundsOf(a.Positions).Radius()
	samePoint := func(p, q mgl32.Vec3) bool { return allNear(p[:], q[:], size) }
	sameNormal := func(p, q mgl32.Vec3) bool { return allNear(p[:], q[:], normalScale) }
	moved, farthest := 0, float32(0)
	for is, was := range m.earlier {
		if was != scene.None && !samePoint(a.Positions[was], b.Positions[is]) {
			moved++
			farthest = max(farthest, a.Positions[was].Sub(b.Positions[is]).Len())
		}
	}
	if moved > 0 {
		d.add("%s moved, by up to %.4g", counted(moved, "vertex", "vertices"), farthest)
	}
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
