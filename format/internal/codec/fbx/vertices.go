package fbx

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// A meshBuilder makes indexed meshes from a geometry's polygons. A vertex is the corners that agree in everything.
type meshBuilder struct {
	*mesher
	source     *source
	variant    variant
	attributes []*attribute

	// The vertices of one control point form a list.
	latest  []int32 // by control point: its latest vertex, or -1
	earlier []int32 // by vertex: the one before it, or -1
	corners []int32 // by vertex: its first corner
}

func newMeshBuilder(m *mesher, s *source, v variant) *meshBuilder {
	attributes := append([]*attribute{s.normals, s.tangents, s.binormals, s.colors}, s.uvSets...)
	return &meshBuilder{
		mesher: m, source: s, variant: v, latest: slices.Repeat([]int32{-1}, len(s.points)/3),
		attributes: slices.DeleteFunc(attributes, func(a *attribute) bool { return a == nil }),
	}
}

func (b *meshBuilder) vertex(corner int32) uint32 {
	const longestSearch = 16 // at the tip of a cone, a repeated vertex costs less than finding the first
	point := b.source.corners[corner]
	v := b.latest[point]
	for tries := 0; v >= 0 && tries < longestSearch; tries++ {
		if !slices.ContainsFunc(b.attributes, func(a *attribute) bool { return !a.same(corner, b.corners[v]) }) {
			return uint32(v)
		}
		v = b.earlier[v]
	}
	b.earlier = append(b.earlier, b.latest[point])
	b.corners = append(b.corners, corner)
	b.latest[point] = int32(len(b.corners) - 1)
	return uint32(b.latest[point])
}

func (b *meshBuilder) build(name string, material int, primitive scene.Primitive, polygons []int32) scene.Mesh {
	b.corners, b.earlier = b.corners[:0], b.earlier[:0]
	mesh := scene.Mesh{Name: name, Material: material, Primitive: primitive, Indices: b.indices(primitive, polygons)}
	points := make([]int32, len(b.corners)) // by vertex
	for v, corner := range b.corners {
		points[v] = b.source.corners[corner]
	}
	if b.afford(b.source.record, len(points), 64+16*len(b.attributes)) {
		b.addAttributes(&mesh, points)
		b.addTargets(&mesh)
		b.source.skin.weigh(&mesh, points, b.job.Report, b.job.At(fmt.Sprintf("mesh %q", name)))
		b.bakeTransform(&mesh)
		geometry.Weld(&mesh) // control points may be repeated too
		b.addNormals(&mesh)
	}
	for _, point := range points {
		b.latest[point] = -1
	}
	return mesh
}

func (b *meshBuilder) indices(primitive scene.Primitive, polygons []int32) []uint32 {
	s := b.source
	count := 0
	for _, polygon := range polygons {
		count += primitive.Corners() * max(int(s.starts[polygon+1]-s.starts[polygon])-2, 1)
	}
	indices := make([]uint32, 0, count)
	var vertices []uint32
	var outline []mgl64.Vec3
	for _, polygon := range polygons {
		vertices = vertices[:0]
		for corner := s.starts[polygon]; corner < s.starts[polygon+1]; corner++ {
			vertices = append(vertices, b.vertex(corner))
		}
		if len(vertices) <= 3 {
			indices = append(indices, vertices...)
			continue
		}
		outline = outline[:0]
		for _, point := range s.corners[s.starts[polygon]:s.starts[polygon+1]] {
			outline = append(outline, s.point(point))
		}
		b.triangulator.Triangulate(outline, func(i, j, k int) { indices = append(indices, vertices[i], vertices[j], vertices[k]) })
	}
	return indices
}

// gather converts an attribute's value at each vertex. It returns nil for an absent attribute.
func gather[T any](a *attribute, corners []int32, convert func(value mgl32.Vec4, found bool) T) []T {
	if a == nil {
		return nil
	}
	gathered := make([]T, len(corners))
	for v, corner := range corners {
		gathered[v] = convert(a.at(corner))
	}
	return gathered
}

func (b *meshBuilder) addAttributes(mesh *scene.Mesh, points []int32) {
	s := b.source
	mesh.Positions = make([]mgl32.Vec3, len(points))
	for v, point := range points {
		mesh.Positions[v] = geometry.Narrow(s.point(point))
	}
	direction := func(value mgl32.Vec4, _ bool) mgl32.Vec3 { return value.Vec3() }
	mesh.Normals = gather(s.normals, b.corners, direction)
	for _, set := range s.uvSets {
		mesh.UVs = append(mesh.UVs, gather(set, b.corners, func(uv mgl32.Vec4, _ bool) mgl32.Vec2 { return mgl32.Vec2{uv[0], 1 - uv[1]} }))
	}
	linear := b.model.Materials[mesh.Material].Linear
	mesh.Colors = gather(s.colors, b.corners, func(color mgl32.Vec4, found bool) mgl32.Vec4 {
		switch {
		case !found:
			return mgl32.Vec4{1, 1, 1, 1}
		case linear && b.settings.blender > 0: // which writes them as sRGB
			return writing.ToLinear(color)
		default:
			return color
		}
	})
	if s.normals == nil || s.tangents == nil || s.binormals == nil {
		return
	}
	binormals := gather(s.binormals, b.corners, direction)
	mesh.Tangents = make([]mgl32.Vec4, len(points))
	for v, tangent := range gather(s.tangents, b.corners, direction) {
		handedness := math.Copysign(1, float64(mesh.Normals[v].Cross(tangent).Dot(binormals[v])))
		mesh.Tangents[v] = geometry.Unit(tangent).Vec4(float32(handedness))
	}
}

func (b *meshBuilder) addTargets(mesh *scene.Mesh) {
	if len(b.source.shapes) == 0 || !b.afford(b.source.record, b.variant.firstTarget, 80) {
		return
	}
	mesh.Targets = make([]scene.Target, b.variant.firstTarget, b.variant.firstTarget+len(b.source.shapes))
	builder := geometry.NewTargetBuilder(len(mesh.Positions))
	for _, s := range b.source.shapes {
		if !b.afford(b.source.record, 80+len(s.points), 1) {
			return
		}
		for i, point := range s.points { // a control point's offsets go to each of its vertices
			var normal mgl32.Vec3
			if len(s.normals) > 0 && len(mesh.Normals) > 0 {
				normal = s.normals[i]
			}
			for v := b.latest[point]; v >= 0 && b.afford(b.source.record, 1, 1); v = b.earlier[v] {
				builder.Add(uint32(v), s.positions[i], normal)
			}
		}
		target := builder.Build(s.name, b.job.SparseTargets)
		if !b.afford(b.source.record, len(target.Vertices)+3*len(target.Positions)+3*len(target.Normals), 4) {
			return
		}
		mesh.Targets = append(mesh.Targets, target)
	}
}

// bakeTransform applies the geometric transform, for which a scene has no other place.
func (b *meshBuilder) bakeTransform(mesh *scene.Mesh) {
	if b.variant.baked == mgl64.Ident4() {
		return
	}
	matrix := narrowMatrix(b.variant.baked)
	linear, mirrors := matrix.Mat3(), scene.Mirrors(&matrix)
	x, y, z := linear.Cols()
	// The cofactors are the inverse transpose times the determinant, and exist even where a scale is 0.
	cofactors := mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
	size := max(cofactors.Col(0).Len(), cofactors.Col(1).Len(), cofactors.Col(2).Len(), 1e-30)
	cofactors = cofactors.Mul(float32(math.Copysign(1, float64(linear.Det()))) / size)
	apply := func(m mgl32.Mat3, vectors []mgl32.Vec3) {
		for v := range vectors {
			vectors[v] = m.Mul3x1(vectors[v])
		}
	}
	for v := range mesh.Positions {
		mesh.Positions[v] = scene.TransformPoint(&matrix, mesh.Positions[v])
	}
	for v := range mesh.Normals {
		mesh.Normals[v] = geometry.Unit(cofactors.Mul3x1(mesh.Normals[v]))
	}
	for _, target := range mesh.Targets {
		apply(linear, target.Positions)
		apply(cofactors, target.Normals)
	}
	for v, tangent := range mesh.Tangents {
		mesh.Tangents[v] = geometry.Unit(linear.Mul3x1(tangent.Vec3())).Vec4(tangent[3])
		if mirrors {
			mesh.Tangents[v][3] *= -1
		}
	}
	if mirrors && mesh.Primitive == scene.Triangles {
		for triangle := range slices.Chunk(mesh.Indices, 3) {
			slices.Reverse(triangle)
		}
	}
}

// addNormals is for a mesh that has none.
func (b *meshBuilder) addNormals(mesh *scene.Mesh) {
	switch {
	case mesh.Primitive != scene.Triangles || slices.ContainsFunc(mesh.Normals, func(n mgl32.Vec3) bool { return n != mgl32.Vec3{} }):
	case b.job.Engine:
		mesh.Normals = geometry.SmoothNormals(mesh.Positions, mesh.Indices)
	case b.afford(b.source.record, len(mesh.Indices)*len(mesh.Targets), 4): // the vertices that a crease splits take their offsets along
		geometry.AddCreasedNormals(mesh)
	}
}
