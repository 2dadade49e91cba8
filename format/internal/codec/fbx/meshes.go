package fbx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// An instance is one node's use of a geometry.
type instance struct {
	node     int
	geometry *object
}

// A variant is what instances must agree in to share meshes.
type variant struct {
	geometry *object
	// baked is the geometric transform, where it is applied to the vertices.
	baked       mgl64.Mat4
	surfaces    string // the node's materials and textures
	firstTarget int    // of the node's morph targets, which is 0 unless it has several geometries
}

// A source is a geometry with its deformers, read once for all of its instances.
type source struct {
	*polygonMesh
	skin     *skin
	shapes   []shape
	channels []morphChannel
	first    []int // in a package: the meshes of its first instance
}

// A mesher makes the meshes, materials, skins and parts.
type mesher struct {
	*importer
	materials    materialTable
	sources      map[*object]*source
	meshes       map[variant][]int
	triangulator geometry.Triangulator
	triangles    int
}

// addMeshes makes first the meshes that Assimp makes: those of each geometry's first instance.
func (im *importer) addMeshes() {
	m := &mesher{importer: im, materials: newMaterialTable(im), sources: map[*object]*source{}, meshes: map[variant][]int{}}
	var instances, later []instance
	seen := map[*object]bool{}
	for i := range im.nodes {
		for _, g := range geometriesOf(im.nodes[i].object) {
			if seen[g] || !im.nodes[i].connected {
				later = append(later, instance{i, g})
			} else {
				instances = append(instances, instance{i, g})
			}
			seen[g] = true
		}
	}
	instances = append(instances, later...)
	for i, use := range instances {
		if im.advance(parsedShare + (meshedShare-parsedShare)*float64(i)/float64(len(instances))) {
			m.addInstance(use)
		}
	}
	slices.SortStableFunc(im.model.Parts, func(a, b scene.Part) int { return a.Node - b.Node })
	m.triangulator.Report(im.job)
	if len(im.model.Materials) == 0 {
		im.model.Materials = []scene.Material{scene.NewMaterial("")}
	}
}

func geometriesOf(model *object) (geometries []*object) {
	if model.child("Vertices").exists() || model.child("PointsIndex").exists() { // version 6
		geometries = append(geometries, model)
	}
	for g := range model.sourcesOf("Geometry") {
		if g.subtype == "Mesh" || g.subtype == "Line" {
			geometries = append(geometries, g)
		}
	}
	return geometries
}

func (m *mesher) source(g *object) *source {
	s, known := m.sources[g]
	if known {
		return s
	}
	if polygons := m.readPolygons(g); polygons != nil {
		s = &source{polygonMesh: polygons, skin: m.readSkin(polygons)}
		s.shapes, s.channels = m.readBlendShapes(polygons)
	}
	m.sources[g] = s
	return s
}

func (m *mesher) addInstance(use instance) {
	s, n := m.source(use.geometry), &m.nodes[use.node]
	if s == nil {
		return
	}
	geometric := geometricTransform(n.object)
	surfaces := surfacesOf(n.object)
	v := variant{geometry: use.geometry, baked: mgl64.Ident4(), surfaces: surfaces.key(), firstTarget: len(m.model.Nodes[use.node].Morph)}
	if s.skin == nil && !m.job.Engine {
		v.baked = geometric
	}
	if !geometric.ApproxFuncEqual(mgl64.Ident4(), func(a, b float64) bool { return mgl64.Abs(a-b) < 1e-4 }) {
		m.assimpDrops(n.object, "the node %q has a geometric transform, which the game does not apply to its mesh", n.name)
	}
	meshes, made := m.meshes[v]
	switch {
	case m.job.Engine && (!n.connected || s.first != nil):
		meshes = s.first // the engine draws each mesh once, and has no others
	case !made:
		meshes = m.addVariant(s, v, surfaces, cmp.Or(s.name, n.name))
		m.meshes[v], s.first = meshes, meshes
	}
	skin := m.addSkin(s.skin, use.node, geometric)
	m.addMorphChannels(use.node, s)
	for _, mesh := range meshes {
		m.triangles += m.model.Meshes[mesh].TriangleCount()
		m.model.Parts = append(m.model.Parts, scene.Part{Mesh: mesh, Node: use.node, Skin: skin})
	}
	m.afford(n.record, 1+len(meshes), 256)
	if err := m.job.CheckTriangles(n.place(), m.triangles); err != nil && m.err == nil {
		m.err = err
	}
}

// A polygonGroup is the polygons that have one material, by the primitive that they make.
type polygonGroup struct {
	first    int // polygon
	polygons [3][]int32
}

// addVariant splits a geometry by material, in the order of first use, and then into points, lines and triangles.
func (m *mesher) addVariant(s *source, v variant, surfaces surfaces, name string) (meshes []int) {
	if !m.afford(s.record, len(s.corners)+len(s.points), 8) {
		return nil
	}
	legacy := m.readLegacyTextures(s.polygonMesh, surfaces)
	var groups []*polygonGroup
	byKey := map[[2]int32]*polygonGroup{}
	var group *polygonGroup
	var groupKey [2]int32
	for polygon := range s.polygons() {
		if key := [2]int32{s.materialAt(polygon), legacy.diffuseAt(polygon)}; group == nil || key != groupKey {
			if byKey[key] == nil {
				byKey[key] = &polygonGroup{first: polygon}
				groups = append(groups, byKey[key])
			}
			group, groupKey = byKey[key], key
		}
		primitive := scene.Primitive(3 - min(s.starts[polygon+1]-s.starts[polygon], 3))
		group.polygons[primitive] = append(group.polygons[primitive], int32(polygon))
	}
	builder := newMeshBuilder(m, s, v)
	for _, g := range groups {
		material := m.materials.find(surfaces.material(s.materialAt(g.first)), legacy.at(g.first), s.polygonMesh)
		for _, primitive := range []scene.Primitive{scene.Points, scene.Lines, scene.Triangles} {
			if len(g.polygons[primitive]) > 0 && m.afford(s.record, 1, 1024) {
				meshes = append(meshes, len(m.model.Meshes))
				m.model.Meshes = append(m.model.Meshes, builder.build(name, material, primitive, g.polygons[primitive]))
			}
		}
	}
	return meshes
}

func (m *polygonMesh) materialAt(polygon int) int32 {
	if m.materials == nil {
		return 0
	}
	return m.materials[polygon]
}

// surfaces are the materials, and in version 6 the textures, that a node offers to its polygons.
type surfaces struct{ materials, textures []*object }

func surfacesOf(model *object) surfaces {
	return surfaces{slices.Collect(model.sourcesOf("Material")), slices.Collect(model.sourcesOf("Texture"))}
}

func (s surfaces) key() string {
	var key []byte
	for _, o := range slices.Concat(s.materials, s.textures) {
		key = fmt.Append(key, o.start, " ")
	}
	return string(key)
}

// material is nil for a polygon that has none.
func (s surfaces) material(index int32) *object {
	if index < 0 || int(index) >= len(s.materials) {
		return nil
	}
	return s.materials[index]
}
