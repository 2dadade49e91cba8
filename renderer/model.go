package renderer

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/sketch"
	"plinth/scene"
)

// A Model is a scene's model on the GPU. All its meshes share one vertex array, and all its maps one atlas, so
// that any of them can be drawn together.
type Model struct {
	layout
	array    uint32
	buffers  []uint32
	textures []uint32
	// Among the textures: the atlas, the same on one plain page for custom shaders, and the reflections.
	pages, page uint32
	cubes       []uint32

	custom      map[*scene.CustomShader]*customProgram // nil for one that did not compile
	diagnostics []scene.Diagnostic

	offsets, materials bufferTexture
	// table holds the materials, a row for each mesh in each pass.
	table  []materialRow
	layers []layer

	figure      *sketch.Figure
	bufferBytes int
}

// The attribute locations of shaders/deform.glsl and shaders/attributes.glsl.
const (
	positionAttribute = 0
	normalAttribute   = 1
	tangentAttribute  = 2
	colorAttribute    = 3
	uvAttribute       = 4 // one for each set
	jointsAttribute   = 8 // then the weights, and both again for the second set
	meshAttribute     = 12
)

// Upload copies a prepared model to the GPU.
func (r *Renderer) Upload(prepared *Prepared) (*Model, error) {
	m := &Model{layout: prepared.layout, figure: sketch.NewFigure(prepared.source)}
	m.layers = make([]layer, max(1, len(m.source.Passes)))
	m.table = make([]materialRow, len(m.layers)*len(m.meshes))
	if most := integer(gl.MAX_TEXTURE_BUFFER_SIZE); max(m.targets, len(m.table)*rowTexels) > most {
		return nil, fmt.Errorf("%s: its vertex frames or materials need more than the %d texels that this graphics driver allows", m.source.Name, most)
	}
	gl.GenVertexArrays(1, &m.array)
	gl.BindVertexArray(m.array)
	m.uploadVertices()
	m.uploadIndices(prepared.reordered)
	gl.BindVertexArray(0)
	m.uploadAtlas(prepared)
	if game := m.source.Game; game != nil {
		for _, reflection := range game.Reflections {
			m.cubes = append(m.cubes, m.uploadCube(reflection.Image))
		}
	}
	m.compileCustomShaders()

	m.materials.create(gl.RGBA32UI, materialsUnit)
	m.offsets.create(gl.RGB32F, targetsUnit)
	m.uploadTargets()
	if err := glError("loading " + m.source.Name); err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// Release is safe on a nil model, and twice.
func (m *Model) Release() {
	if m == nil {
		return
	}
	for _, buffer := range m.buffers {
		gl.DeleteBuffers(1, &buffer)
	}
	for _, texture := range m.textures {
		gl.DeleteTextures(1, &texture)
	}
	for _, compiled := range m.custom {
		if compiled != nil {
			gl.DeleteProgram(compiled.id)
		}
	}
	array := m.array
	gl.DeleteVertexArrays(1, &array)
	m.offsets.release()
	m.materials.release()
	*m = Model{}
}

func (m *Model) newBuffer(kind uint32, bytes int) {
	var buffer uint32
	gl.GenBuffers(1, &buffer)
	m.buffers, m.bufferBytes = append(m.buffers, buffer), m.bufferBytes+bytes
	gl.BindBuffer(kind, buffer)
	gl.BufferData(kind, max(bytes, 16), nil, gl.STATIC_DRAW)
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// write copies values into the bound buffer, from the element at that index.
func write[T any](kind uint32, first int, values []T) {
	if len(values) > 0 {
		gl.BufferSubData(kind, first*sizeOf[T](), len(values)*sizeOf[T](), unsafe.Pointer(&values[0]))
	}
}

// attribute fills a buffer with one attribute of all meshes. A mesh that lacks it gets the stand-in.
func attribute[T any](m *Model, location uint32, count int32, kind uint32, of func(*scene.Mesh) []T, standIn func(mesh int) T) {
	m.newBuffer(gl.ARRAY_BUFFER, m.vertices*sizeOf[T]())
	var filled []T
	for i := range m.meshes {
		mesh := &m.source.Meshes[i]
		values := of(mesh)
		if len(values) == 0 {
			filled = slices.Grow(filled[:0], len(mesh.Positions))[:len(mesh.Positions)]
			for v, value := 0, standIn(i); v < len(filled); v++ {
				filled[v] = value
			}
			values = filled
		}
		write(gl.ARRAY_BUFFER, m.meshes[i].firstVertex, values)
	}
	gl.EnableVertexAttribArray(location)
	if kind == gl.FLOAT {
		gl.VertexAttribPointerWithOffset(location, count, kind, false, 0, 0)
	} else {
		gl.VertexAttribIPointerWithOffset(location, count, kind, 0, 0)
	}
}

func zero[T any](int) (value T) { return value }

func elementOf[T any](list []T, index int) (element T) {
	if index < len(list) {
		return list[index]
	}
	return element
}

func (m *Model) uploadVertices() {
	attribute(m, positionAttribute, 3, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec3 { return mesh.Positions }, zero)
	attribute(m, normalAttribute, 3, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec3 { return mesh.Normals }, zero)
	attribute(m, meshAttribute, 1, gl.UNSIGNED_INT, func(*scene.Mesh) []uint32 { return nil }, func(mesh int) uint32 { return uint32(mesh) })
	if m.tangents {
		m.uploadTangents()
	}
	if m.features&vertexColor != 0 {
		white := func(int) mgl32.Vec4 { return mgl32.Vec4{1, 1, 1, 1} }
		attribute(m, colorAttribute, 4, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec4 { return mesh.Colors }, white)
	}
	for set, used := range m.uvSets {
		if used {
			m.uploadUVs(set)
		}
	}
	for set, needed := range []features{skin, eightWeights} {
		if location := jointsAttribute + 2*uint32(set); m.features&needed != 0 {
			attribute(m, location, 4, gl.UNSIGNED_SHORT, func(mesh *scene.Mesh) [][4]uint16 { return elementOf(mesh.Weights, set).Joints }, zero)
			attribute(m, location+1, 4, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec4 { return elementOf(mesh.Weights, set).Weights }, zero)
		}
	}
}

func (m *Model) uploadTangents() {
	attribute(m, tangentAttribute, 4, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec4 { return mesh.Tangents }, zero)
	m.tangents = true
}

func (m *Model) uploadUVs(set int) {
	attribute(m, uvAttribute+uint32(set), 2, gl.FLOAT, func(mesh *scene.Mesh) []mgl32.Vec2 { return elementOf(mesh.UVs, set) }, zero)
	m.uvSets[set] = true
}

// needUVs uploads a set that no map uses, when a view first shows it. The vertex array must be bound.
func (m *Model) needUVs(set int) {
	if !m.uvSets[set] {
		m.uploadUVs(set)
	}
}

// uploadIndices counts them from the model's first vertex, so that neighbouring meshes make one range.
func (m *Model) uploadIndices(reordered map[int][]uint32) {
	m.newBuffer(gl.ELEMENT_ARRAY_BUFFER, 4*m.indices)
	var shifted []uint32
	for i, placed := range m.meshes {
		indices, isReordered := reordered[i]
		if !isReordered {
			indices = m.source.Meshes[i].Indices
		}
		if placed.firstVertex > 0 {
			shifted = append(shifted[:0], indices...)
			for j := range shifted {
				shifted[j] += uint32(placed.firstVertex)
			}
			indices = shifted
		}
		write(gl.ELEMENT_ARRAY_BUFFER, placed.firstIndex, indices)
	}
}

func (m *Model) uploadTargets() {
	offsets := make([]mgl32.Vec3, m.targets)
	m.writeLeans(offsets)
	for i, placed := range m.meshes {
		mesh := &m.source.Meshes[i]
		for t, target := range mesh.Targets {
			pairs := offsets[placed.firstTarget+2*t*len(mesh.Positions):]
			for v, offset := range target.Positions {
				pairs[2*v] = offset
			}
			for v, offset := range target.Normals {
				pairs[2*v+1] = offset
			}
		}
	}
	fill(&m.offsets, offsets)
}

// A bufferTexture is an array that a shader can index, of any length.
type bufferTexture struct {
	buffer, texture uint32
	format, unit    uint32
}

func (b *bufferTexture) create(format, unit uint32) {
	made := bufferTexture{format: format, unit: unit}
	gl.GenBuffers(1, &made.buffer)
	gl.GenTextures(1, &made.texture)
	*b = made
}

func (b *bufferTexture) bind() {
	gl.ActiveTexture(gl.TEXTURE0 + b.unit)
	gl.BindTexture(gl.TEXTURE_BUFFER, b.texture)
}

// fill gives the buffer new storage, so that the GPU need not finish with the old.
func fill[T any](b *bufferTexture, values []T) {
	gl.BindBuffer(gl.TEXTURE_BUFFER, b.buffer)
	gl.BufferData(gl.TEXTURE_BUFFER, max(16, len(values)*sizeOf[T]()), nil, gl.DYNAMIC_DRAW)
	write(gl.TEXTURE_BUFFER, 0, values)
	b.bind()
	gl.TexBuffer(gl.TEXTURE_BUFFER, b.format, b.buffer)
}

func (b *bufferTexture) release() {
	old := *b
	gl.DeleteBuffers(1, &old.buffer)
	gl.DeleteTextures(1, &old.texture)
}
