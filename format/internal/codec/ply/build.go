package ply

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/alloc"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var unnamedTexture = reading.Warning("texture-unnamed", `Add a line "comment TextureFile NAME" to the header for each image, in order.`)

// A batch is the primitives of one kind that have one surface. It becomes a mesh.
type batch struct {
	batchKey
	number   int32
	indices  alloc.List[uint32]
	vertices uint32
	hasUVs   bool
}

type batchKey struct {
	surface
	primitive scene.Primitive
}

// A splitVertex is a vertex of a mesh. One of the file's becomes several where its faces differ in UV, colour or surface.
type splitVertex struct {
	vertexKey
	index    uint32 // in its mesh
	previous int32  // one past the split vertex before it that has its source
}

type vertexKey struct {
	source uint32
	batch  int32
	uv     mgl32.Vec2
	face   int32 // whose colour it has, or scene.None
}

// A builder sorts the faces into meshes.
type builder struct {
	*parser
	batches  []*batch
	byKey    map[batchKey]*batch
	vertices alloc.List[splitVertex]
	latest   []int32 // by the file's vertex: one past its latest split vertex
}

func (p *parser) build() (*scene.Model, error) {
	var recentrer geometry.Recentrer
	for _, position := range p.positions {
		if narrow := geometry.Narrow(position); geometry.Finite(narrow[:]) {
			recentrer.Add(position)
		}
	}
	model := &scene.Model{Orientation: mgl32.Ident4(), Origin: recentrer.Origin(), Unread: p.unread()}
	positions := alloc.Make[mgl32.Vec3](len(p.positions))
	for i, position := range p.positions {
		positions[i] = geometry.Narrow(position.Sub(model.Origin))
	}
	for i, normal := range p.normals {
		p.normals[i] = geometry.Unit(normal)
	}
	repairColors(p.colors)
	if p.faces.Len() == 0 {
		cloud := scene.Mesh{Primitive: scene.Points, Indices: geometry.Sequence(len(positions)), Positions: positions, Normals: p.normals, Colors: p.colors}
		if p.uvs != nil {
			cloud.UVs = [][]mgl32.Vec2{p.uvs}
		}
		p.addMesh(model, cloud, surface{}, map[surface]int{})
		return model, nil
	}

	b := &builder{parser: p, byKey: map[batchKey]*batch{}, latest: make([]int32, len(positions))}
	if err := b.batchFaces(); err != nil {
		return nil, p.job.Fail("", "%w", err)
	}
	materials := map[surface]int{}
	for i, mesh := range b.meshes(positions) {
		hasNormals := slices.ContainsFunc(mesh.Normals, func(n mgl32.Vec3) bool { return n != mgl32.Vec3{} })
		if mesh.Primitive == scene.Triangles && !hasNormals {
			mesh.Normals = nil
			geometry.AddCreasedNormals(&mesh)
		}
		p.addMesh(model, mesh, b.batches[i].surface, materials)
	}
	return model, nil
}

// repairColors mends two habits of exporters: floats that run to 255, and an alpha that is 0 throughout.
func repairColors(colors []mgl32.Vec4) {
	const brightest = 2 // a float may overshoot 1, but hardly this
	var most mgl32.Vec4
	for _, color := range colors {
		most = mgl32.Vec4{max(most[0], color[0]), max(most[1], color[1]), max(most[2], color[2]), max(most[3], color[3])}
	}
	for i := range colors {
		color := &colors[i]
		if max(most[0], most[1], most[2]) > brightest {
			*color = color.Vec3().Mul(1.0 / 255).Vec4(color[3])
		}
		if most[3] > brightest {
			color[3] /= 255
		} else if most[3] == 0 {
			color[3] = 1
		}
	}
}

func (b *builder) batchFaces() error {
	const checkEvery = 1 << 16
	var triangulator geometry.Triangulator
	var current *batch
	var polygon []uint32 // in the current batch
	var outline []mgl64.Vec3
	addTriangle := func(first, second, third int) {
		current.indices.Add(polygon[first])
		current.indices.Add(polygon[second])
		current.indices.Add(polygon[third])
	}
	nextIndex, nextUV := 0, 0
	for i := range b.faces.Len() {
		if i%checkEvery == 0 && b.job.Context.Err() != nil {
			return b.job.Context.Err()
		}
		f := b.faces.At(i)
		if key := b.keyOf(f); current == nil || key != current.batchKey {
			current = b.batchFor(key)
			if err := b.job.CheckItems(len(b.batches), "meshes"); err != nil {
				return err
			}
		}
		current.hasUVs = current.hasUVs || f.hasUVs || b.uvs != nil
		polygon, outline = polygon[:0], outline[:0]
		for range f.vertices {
			key := vertexKey{source: *b.indices.At(nextIndex), batch: current.number, face: scene.None}
			nextIndex++
			if f.hasUVs {
				key.uv = *b.faceUVs.At(nextUV)
				nextUV++
			} else if b.uvs != nil {
				key.uv = b.uvs[key.source]
			}
			if b.hasFaceColors && b.colors == nil {
				key.face = int32(i)
			}
			polygon = append(polygon, b.vertexFor(key))
			outline = append(outline, b.positions[key.source])
		}
		if len(polygon) > 3 {
			triangulator.Triangulate(outline, addTriangle)
			continue
		}
		for _, index := range polygon {
			current.indices.Add(index)
		}
	}
	triangulator.Report(b.job)
	return nil
}

func (b *builder) keyOf(f *face) batchKey {
	key := batchKey{f.surface, scene.Triangles}
	if int(key.texture) >= len(b.header.textures) {
		if key.texture > 0 && !b.job.Full(unnamedTexture) {
			b.job.Add(unnamedTexture, b.job.At(""), "faces use texture %d, and the header names %d", key.texture, len(b.header.textures))
		}
		key.texture = scene.None
	}
	if int(key.material) >= len(b.materialColors) {
		key.material = scene.None
	}
	switch f.vertices {
	case 1:
		key.primitive = scene.Points
	case 2:
		key.primitive = scene.Lines
	}
	return key
}

func (b *builder) batchFor(key batchKey) *batch {
	if b.byKey[key] == nil {
		b.byKey[key] = &batch{batchKey: key, number: int32(len(b.batches))}
		b.batches = append(b.batches, b.byKey[key])
	}
	return b.byKey[key]
}

// vertexFor returns the index of a vertex in its mesh.
func (b *builder) vertexFor(key vertexKey) uint32 {
	// Where one vertex is split very often, sharing only the latest copies keeps the work linear.
	const maxCompared = 16
	next := b.latest[key.source]
	for tries := 0; next > 0 && tries < maxCompared; tries++ {
		known := b.vertices.At(int(next - 1))
		if known.vertexKey == key {
			return known.index
		}
		next = known.previous
	}
	into := b.batches[key.batch]
	b.vertices.Add(splitVertex{key, into.vertices, b.latest[key.source]})
	b.latest[key.source] = int32(b.vertices.Len())
	into.vertices++
	return into.vertices - 1
}

// meshes returns one for each batch.
func (b *builder) meshes(positions []mgl32.Vec3) []scene.Mesh {
	meshes, sources := make([]scene.Mesh, len(b.batches)), make([][]uint32, len(b.batches))
	faceColors := b.faceColors.Drain()
	repairColors(faceColors)
	for i, batch := range b.batches {
		meshes[i] = scene.Mesh{Primitive: batch.primitive, Indices: batch.indices.Drain()}
		sources[i] = alloc.Make[uint32](int(batch.vertices))
		if batch.hasUVs {
			meshes[i].UVs = [][]mgl32.Vec2{alloc.Make[mgl32.Vec2](int(batch.vertices))}
		}
	}
	for i := range b.vertices.Len() {
		vertex := b.vertices.At(i)
		mesh := &meshes[vertex.batch]
		sources[vertex.batch][vertex.index] = vertex.source
		if mesh.UVs != nil {
			mesh.UVs[0][vertex.index] = vertex.uv
		}
		if vertex.face != scene.None {
			mesh.Colors = appendSized(mesh.Colors, faceColors[vertex.face], len(sources[vertex.batch]))
		}
	}
	for i := range meshes {
		meshes[i].Positions = geometry.Pick(positions, sources[i])
		meshes[i].Normals = geometry.Pick(b.normals, sources[i])
		if b.colors != nil {
			meshes[i].Colors = geometry.Pick(b.colors, sources[i])
		}
	}
	return meshes
}

// addMesh makes each surface's material once. The map holds those that are made.
func (p *parser) addMesh(model *scene.Model, mesh scene.Mesh, s surface, materials map[surface]int) {
	if mesh.UVs == nil {
		s.texture = scene.None
	}
	if _, made := materials[s]; !made {
		materials[s] = len(model.Materials)
		model.Materials = append(model.Materials, p.material(s))
	}
	mesh.Material = materials[s]
	model.Parts = append(model.Parts, scene.Part{Mesh: len(model.Meshes), Node: scene.None, Skin: scene.None})
	model.Meshes = append(model.Meshes, mesh)
}

func (p *parser) material(s surface) scene.Material {
	material := scene.NewMaterial("")
	material.DoubleSided, material.Alpha = true, scene.Blend
	switch {
	case s.texture != scene.None && int(s.texture) < len(p.header.textures):
		file := p.header.textures[s.texture]
		material.Maps[scene.DiffuseMap].Image = p.job.Texture(reading.TextureRef{Name: file.name, Where: p.job.At(reading.Line(file.line))})
	case s.material != scene.None && int(s.material) < len(p.materialColors):
		material.Color = p.materialColors[s.material]
	case p.colors == nil && !p.hasFaceColors:
		material.Color = scene.PlainColor()
	}
	return material
}
