package obj

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

func (p *parser) build() *scene.Model {
	if len(p.batches) == 0 { // a cloud of points
		for v := range int32(len(p.positions)) {
			c := corner{v, scene.None, scene.None}
			if len(p.normals) == len(p.positions) {
				c.normal = v
			}
			p.add(scene.Points, c)
		}
	}
	model := &scene.Model{Orientation: mgl32.Ident4(), Origin: p.recentrer.Origin()}
	materials := map[string]int{}
	latest := make([]int32, len(p.positions))
	for i, b := range p.batches {
		if _, made := materials[b.material]; !made {
			materials[b.material] = len(model.Materials)
			model.Materials = append(model.Materials, p.library.material(b.material, len(p.colors) > 0))
		}
		mesh := p.mesh(b, model, latest)
		mesh.Material, b.corners = materials[b.material], nil
		model.Meshes, model.Parts = append(model.Meshes, mesh), append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
	}
	return model
}

// distinct numbers a batch's different corners. By position, latest holds one past the newest vertex there; it is all
// zeros before and after.
func distinct(corners []corner, latest []int32) (vertices []corner, indices []uint32) {
	// A position has few vertices, and where it has many, joining only the latest ones keeps the work linear.
	const mostCompared = 16
	var earlier []int32 // by vertex: one past the one before it at its position
	indices = make([]uint32, len(corners))
	for i, c := range corners {
		v := latest[c.position]
		for tries := 0; v > 0 && vertices[v-1] != c; tries++ {
			if v = earlier[v-1]; tries == mostCompared {
				v = 0
			}
		}
		if v == 0 {
			vertices, earlier = append(vertices, c), append(earlier, latest[c.position])
			v = int32(len(vertices))
			latest[c.position] = v
		}
		indices[i] = uint32(v - 1)
	}
	for _, c := range vertices {
		latest[c.position] = 0
	}
	return vertices, indices
}

// attribute returns nothing if no vertex has one.
func attribute[T any](vertices []corner, values []T, index func(corner) int32, absent T) []T {
	has := func(c corner) bool { return uint(index(c)) < uint(len(values)) }
	if !slices.ContainsFunc(vertices, has) {
		return nil
	}
	picked := make([]T, len(vertices))
	for v, c := range vertices {
		if picked[v] = absent; has(c) {
			picked[v] = values[index(c)]
		}
	}
	return picked
}

func (p *parser) mesh(b *batch, model *scene.Model, latest []int32) scene.Mesh {
	if b.primitive == patchKind {
		mesh := geometry.PatchMesh(b.grids, model.Origin)
		mesh.Name = b.name
		return mesh
	}
	vertices, indices := distinct(b.corners, latest)
	mesh := scene.Mesh{
		Name: b.name, Primitive: b.primitive, Indices: indices, Positions: make([]mgl32.Vec3, len(vertices)),
		Normals: attribute(vertices, p.normals, func(c corner) int32 { return c.normal }, mgl32.Vec3{}),
		Colors:  attribute(vertices, p.colors, func(c corner) int32 { return c.position }, mgl32.Vec4{1, 1, 1, 1}),
	}
	for v, c := range vertices {
		mesh.Positions[v] = geometry.Narrow(p.positions[c.position].Sub(model.Origin))
	}
	if uvs := attribute(vertices, p.uvs, func(c corner) int32 { return c.uv }, mgl32.Vec2{}); uvs != nil {
		mesh.UVs = [][]mgl32.Vec2{uvs}
	}
	if mesh.Normals == nil && mesh.Primitive == scene.Triangles {
		geometry.AddCreasedNormals(&mesh)
	}
	return mesh
}
