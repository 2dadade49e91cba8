package obj

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/alloc"
	"plinth/format/internal/geometry"
	"plinth/format/internal/parallel"
	"plinth/scene"
)

// A batch is the primitives of one kind that have one name and one material. It becomes a mesh.
type batch struct {
	batchKey
	number   int32
	indices  alloc.List[uint32]
	vertices int
	grids    []geometry.Grid

	hasUVs, hasNormals bool
	lowest             int32 // of its positions
}

type batchKey struct {
	name, material string
	primitive      scene.Primitive
}

// A vertex is one of a batch's different face vertices.
type vertex struct {
	faceVertex
	batch   int32
	index   uint32 // in its batch
	earlier int32  // one past the vertex before it at its position
}

// A batcher is what the faces have made so far.
type batcher struct {
	key       batchKey
	current   *batch
	batches   []*batch
	byKey     map[batchKey]*batch
	vertices  alloc.List[vertex]
	triangles int
}

func (p *parser) add(primitive scene.Primitive, faceVertices ...faceVertex) {
	if p.current == nil || p.key.primitive != primitive {
		p.key.primitive = primitive
		p.current = p.byKey[p.key]
		if p.current == nil {
			p.current = &batch{batchKey: p.key, number: int32(len(p.batches)), lowest: int32(p.positions.Len())}
			p.byKey[p.key] = p.current
			p.batches = append(p.batches, p.current)
		}
	}
	for _, c := range faceVertices {
		p.current.indices.Add(p.vertexFor(c))
	}
}

// vertexFor returns a face vertex's index in the current batch.
func (p *parser) vertexFor(c faceVertex) uint32 {
	// A position has few vertices, and where it has many, joining only the latest ones keeps the work linear.
	const maxCompared = 16
	b, at := p.current, p.positions.At(int(c.position))
	for next, tries := at.latest, 0; next > 0 && tries < maxCompared; tries++ {
		v := p.vertices.At(int(next - 1))
		if v.uv == c.uv && v.normal == c.normal && v.batch == b.number {
			return v.index
		}
		next = v.earlier
	}
	p.vertices.Add(vertex{faceVertex: c, batch: b.number, index: uint32(b.vertices), earlier: at.latest})
	at.latest = int32(p.vertices.Len())
	b.hasUVs = b.hasUVs || c.uv != scene.None
	b.hasNormals = b.hasNormals || c.normal != scene.None
	b.lowest = min(b.lowest, c.position)
	b.vertices++
	return uint32(b.vertices - 1)
}

func (p *parser) build() *scene.Model {
	if len(p.batches) == 0 { // a cloud of points
		for v := range int32(p.positions.Len()) {
			c := faceVertex{v, scene.None, scene.None}
			if p.normals.Len() == p.positions.Len() {
				c.normal = v
			}
			p.add(scene.Points, c)
		}
	}
	model := &scene.Model{
		Orientation: mgl32.Ident4(), Origin: p.recentrer.Origin(),
		Meshes: make([]scene.Mesh, len(p.batches)), Parts: make([]scene.Part, len(p.batches)),
	}
	parallel.Each(len(p.batches), func(i int) { model.Meshes[i] = p.emptyMesh(p.batches[i], model) })
	parallel.Ranges(p.vertices.Len(), func(from, to int) {
		for v := from; v < to; v++ {
			p.fill(model, p.vertices.At(v))
		}
	})
	materials := map[string]int{}
	for i, b := range p.batches {
		if _, made := materials[b.material]; !made {
			materials[b.material] = len(model.Materials)
			model.Materials = append(model.Materials, p.library.material(b.material, p.colors.Len() > 0))
		}
		model.Meshes[i].Material = materials[b.material]
		model.Parts[i] = scene.Part{Mesh: i, Node: scene.None, Skin: scene.None}
	}
	cancelled := p.job.Context.Err
	parallel.Each(len(model.Meshes), func(i int) {
		if mesh := &model.Meshes[i]; mesh.Normals == nil && mesh.Primitive == scene.Triangles && mesh.Patches == nil && cancelled() == nil {
			geometry.AddCreasedNormals(mesh)
		}
	})
	return model
}

// emptyMesh has its indices, and room for its vertices.
func (p *parser) emptyMesh(b *batch, model *scene.Model) scene.Mesh {
	if b.primitive == patchKind {
		mesh := geometry.PatchMesh(b.grids, model.Origin)
		mesh.Name = b.name
		return mesh
	}
	mesh := scene.Mesh{Name: b.name, Primitive: b.primitive, Indices: b.indices.Drain(), Positions: alloc.Make[mgl32.Vec3](b.vertices)}
	if b.hasNormals {
		mesh.Normals = alloc.Make[mgl32.Vec3](b.vertices)
	}
	if b.hasUVs {
		mesh.UVs = [][]mgl32.Vec2{alloc.Make[mgl32.Vec2](b.vertices)}
	}
	if int(b.lowest) < p.colors.Len() {
		mesh.Colors = alloc.Make[mgl32.Vec4](b.vertices)
	}
	return mesh
}

func (p *parser) fill(model *scene.Model, v *vertex) {
	mesh := &model.Meshes[v.batch]
	from, to := p.positions.At(int(v.position)), &mesh.Positions[v.index]
	for axis := range to {
		to[axis] = float32(from.Vec3[axis] - model.Origin[axis])
	}
	if v.normal != scene.None {
		mesh.Normals[v.index] = *p.normals.At(int(v.normal))
	}
	if v.uv != scene.None {
		mesh.UVs[0][v.index] = *p.uvs.At(int(v.uv))
	}
	if int(v.position) < p.colors.Len() {
		mesh.Colors[v.index] = *p.colors.At(int(v.position))
	} else if mesh.Colors != nil {
		mesh.Colors[v.index] = mgl32.Vec4{1, 1, 1, 1}
	}
}
