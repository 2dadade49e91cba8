package fbx

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// A skin is a Skin deformer. Its joints are the clusters that have weights, and then the mesh's own node.
type skin struct {
	clusters []cluster
	// The influences on control point i run from starts[i] to starts[i+1].
	influences []geometry.Influence
	starts     []int

	dualQuaternion bool
	blend          []float32 // by control point: how far toward the dual-quaternion result; nil for all the way
	anchored       bool      // some vertex has no weight
}

type cluster struct {
	*object
	bone    int
	points  []int32
	weights []float32
}

func deformersOf(o *object, subtype string) (found []*object) {
	for deformer := range o.sourcesOf("Deformer") {
		if deformer.subtype == subtype {
			found = append(found, deformer)
		}
	}
	return found
}

// readSkin returns nil for a rigid mesh.
func (im *importer) readSkin(m *polygonMesh) *skin {
	var s *skin
	for _, deformer := range deformersOf(m.object, "Skin") {
		clusters := im.readClusters(deformer, m)
		switch {
		case len(clusters) == 0:
		case s != nil:
			im.warn(leftOut, deformer, "the mesh %q has more than one skin, and only the first is used", m.name)
		default:
			s = &skin{clusters: clusters}
			s.invert(len(m.points) / 3)
			s.readSkinningType(deformer)
		}
	}
	if s != nil && s.dualQuaternion {
		im.assimpDrops(m.object, "the mesh %q has a dual-quaternion skin, and the game skins it linearly", m.name)
	}
	return s
}

func (im *importer) readClusters(deformer *object, m *polygonMesh) (clusters []cluster) {
	for _, o := range deformersOf(deformer, "Cluster") {
		c := cluster{object: o, bone: scene.None, points: array[int32](o.child("Indexes")), weights: array[float32](o.child("Weights"))}
		for bone := range o.sourcesOf("Model") {
			if index, placed := im.nodeIndex[bone]; placed {
				c.bone = index
			}
		}
		stray := slices.IndexFunc(c.points, func(point int32) bool { return point < 0 || int(point) >= len(m.points)/3 })
		switch {
		case len(c.points) != len(c.weights):
			im.fail(o.record, "the cluster %q has %d vertices and %d weights", o.name, len(c.points), len(c.weights))
			return nil
		case stray >= 0:
			im.warn(brokenDeformer, o, "the cluster %q weights vertex %d of %d; such weights are ignored", o.name, c.points[stray], len(m.points)/3)
		case c.bone == scene.None && len(c.points) > 0:
			im.warn(brokenDeformer, o, "the cluster %q has no bone, so its weights are ignored", o.name)
		}
		if c.bone == scene.None {
			continue
		}
		im.model.Nodes[c.bone].Bone = true
		if len(c.points) > 0 {
			clusters = append(clusters, c)
		}
	}
	if len(clusters) >= geometry.MaxJoints {
		im.fail(deformer.record, "the mesh %q has %d bones, and one skin can have %d", m.name, len(clusters), geometry.MaxJoints-1)
		return nil
	}
	return clusters
}

// invert lists the weights by control point.
func (s *skin) invert(points int) {
	each := func(visit func(point int32, influence geometry.Influence)) {
		for joint, c := range s.clusters {
			for i, point := range c.points {
				if point >= 0 && int(point) < points {
					visit(point, geometry.Influence{Joint: joint, Weight: c.weights[i]})
				}
			}
		}
	}
	s.starts = make([]int, points+1)
	each(func(point int32, _ geometry.Influence) { s.starts[point+1]++ })
	for point := range points {
		s.starts[point+1] += s.starts[point]
	}
	s.influences = make([]geometry.Influence, s.starts[points])
	next := slices.Clone(s.starts)
	each(func(point int32, influence geometry.Influence) {
		s.influences[next[point]] = influence
		next[point]++
	})
}

func (s *skin) readSkinningType(deformer *object) {
	switch deformer.child("SkinningType").first().text() {
	case "DualQuaternion":
		s.dualQuaternion = true
	case "Blend":
		s.blend = make([]float32, len(s.starts)-1)
		points, shares := array[int32](deformer.child("Indexes")), array[float32](deformer.child("BlendWeights"))
		for i, point := range points[:min(len(points), len(shares))] {
			if point >= 0 && int(point) < len(s.blend) && shares[i] > 0 {
				s.blend[point] = min(shares[i], 1)
				s.dualQuaternion = true
			}
		}
	}
}

// weigh gives a mesh the weights of its vertices' control points. A nil skin has none.
func (s *skin) weigh(mesh *scene.Mesh, points []int32, report *reading.Report, where string) {
	if s == nil {
		return
	}
	weightBuilder := geometry.NewWeightBuilder(mesh, len(s.clusters))
	var influences []geometry.Influence
	for v, point := range points {
		influences = append(influences[:0], s.influences[s.starts[point]:s.starts[point+1]]...)
		if !s.clusters[0].container.afford(s.clusters[0].record, len(influences), 4) {
			return
		}
		weightBuilder.Set(v, influences)
		if s.dualQuaternion && s.blend != nil {
			mesh.DualQuaternionBlend = append(mesh.DualQuaternionBlend, s.blend[point])
		}
	}
	weightBuilder.Report(report, where)
	s.anchored = s.anchored || weightBuilder.UsedAnchor()
}

// addSkin returns the index of one instance's skin, or scene.None for a nil one.
func (im *importer) addSkin(s *skin, node int, geometric mgl64.Mat4) int {
	if s == nil || !im.afford(im.nodes[node].record, len(s.clusters), 256) {
		return scene.None
	}
	made := scene.Skin{DualQuaternion: s.dualQuaternion}
	for _, c := range s.clusters {
		made.Joints = append(made.Joints, scene.Joint{Node: c.bone, InverseBind: narrowMatrix(im.meshToBone(c, node).Mul4(geometric))})
	}
	if s.anchored {
		made.Joints = append(made.Joints, scene.Joint{Node: node, InverseBind: narrowMatrix(geometric)})
	}
	im.model.Skins = append(im.model.Skins, made)
	return len(im.model.Skins) - 1
}

// meshToBone returns the matrix from the space of the mesh's node to the bone's, as they were bound.
func (im *importer) meshToBone(c cluster, node int) mgl64.Mat4 {
	if stored := array[float64](c.child("Transform")); len(stored) == 16 {
		return mgl64.Mat4(stored)
	}
	if link := array[float64](c.child("TransformLink")); len(link) == 16 {
		return mgl64.Mat4(link).Inv().Mul4(im.restMatrix(node))
	}
	return im.restMatrix(c.bone).Inv().Mul4(im.restMatrix(node))
}
