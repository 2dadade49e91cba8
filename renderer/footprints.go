package renderer

import (
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A footprintMeter finds which mip levels of the streamed maps a frame needs. It asks the GPU, which alone knows where
// the deformed triangles are. It is kept from frame to frame for its memory.
type footprintMeter struct {
	instances []Instance
	world     worldInstances
	list      *drawList
	table     gpu.Framebuffer
	// widths holds, by material row and UV set, the narrowest footprint of a pixel in texture coordinates.
	widths []mgl32.Vec4
}

const (
	footprintColumns = 256
	// unseenWidth is that of a mesh with no triangle in the picture, as in shaders/footprint.geom.glsl.
	unseenWidth = 1e30
)

var unseenWidths = mgl32.Vec4{unseenWidth, unseenWidth, unseenWidth, unseenWidth}

// filterWidths holds, by quality, the least share of a pixel's footprint that shaders/filtering.glsl takes a level for.
var filterWidths = [...]float32{scene.DraftQuality: 1, scene.NormalQuality: 0.75 * 0.625, scene.HighQuality: 0.4 * 0.625}

func footprintProgram(f features) gpu.ProgramKey {
	return gpu.ProgramKey{Vertex: "footprint.vert.glsl", Geometry: "footprint.geom.glsl", Fragment: "colored.frag.glsl", Defines: uint64(f & vertexFeatures)}
}

func (m *footprintMeter) release() {
	if m.list != nil {
		m.list.release()
	}
	m.table.Release()
}

// measure tells each streamed map of the frame what it needs.
func (m *footprintMeter) measure(r *Renderer, size image.Point, frame *Frame) error {
	m.instances = m.instances[:0]
	for _, instance := range frame.Instances {
		if !instance.Model.images.whole() {
			instance.Side = BothSides
			m.instances = append(m.instances, instance)
		}
	}
	if len(m.instances) == 0 {
		return nil
	}
	if m.list == nil {
		m.list = newDrawList()
	}
	instances, aspect := m.world.gather(m.instances, BothSides), float32(size.X)/float32(size.Y)
	defer m.forget(instances)
	m.list.build(instances, &frame.View, listOptions{atlasRevision: r.atlas.Revision, aspect: aspect})
	toClip := frame.Camera.Projection(aspect, scene.EmptyBounds()).Mul4(frame.Camera.View())
	if err := m.draw(r.programs, size, toClip, frame.Quality); err != nil {
		return err
	}
	for i := range m.list.draws {
		d := &m.list.draws[i]
		for _, item := range d.items {
			m.request(frame, d, item)
		}
	}
	return nil
}

// forget lets closed models go.
func (m *footprintMeter) forget(instances []Instance) {
	clear(instances)
	clear(m.instances)
	clear(m.list.materials.sections)
}

func (m *footprintMeter) draw(programs *gpu.ProgramCache, picture image.Point, toClip mgl32.Mat4, quality scene.Quality) error {
	rows := m.list.materials.usedRows
	size := image.Pt(footprintColumns, rows/footprintColumns+1)
	if err := m.table.Ensure(gpu.FramebufferSpec{Size: size, Format: gl.RGBA32F}); err != nil {
		return err
	}
	gl.Disable(gl.SCISSOR_TEST)
	m.table.Bind()
	gl.ClearBufferfv(gl.COLOR, 0, &unseenWidths[0])
	gpu.Blending(gl.ONE, gl.ONE).Set()
	gl.BlendEquation(gl.MIN)
	gl.PointSize(1)
	m.list.bind()
	uvSets := m.list.materials.uvSets()
	for i := range m.list.draws {
		d := &m.list.draws[i]
		if d.primitive != scene.Triangles {
			continue
		}
		program := programs.Use(footprintProgram(d.features))
		if program == nil {
			return programs.TakeError()
		}
		program.SetMat4("uToClip", toClip)
		program.SetVec2("uHalfPicture", float32(picture.X)/2, float32(picture.Y)/2)
		program.SetVec2("uTableSize", float32(size.X), float32(size.Y))
		program.SetInt("uUVSets", uvSets)
		program.SetBool("uDraft", quality == scene.DraftQuality)
		m.list.submit(program, d, d.all)
	}
	m.widths = resized(m.widths, size.X*size.Y)
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.FLOAT, gl.Ptr(&m.widths[0][0]))
	return gpu.Error("measuring the maps' footprints")
}

// uvSets returns one more than the highest that a row has.
func (t *materialTable) uvSets() (count int) {
	for i := range t.rows[:t.usedRows] {
		for _, record := range t.rows[i].maps {
			count = max(count, 1+int(record.region[3]>>8))
		}
	}
	return count
}

func (m *footprintMeter) request(frame *Frame, d *draw, item drawItem) {
	instance := &m.list.instances[item.instance]
	model, variant := instance.Model, instance.Materials.Variant
	if item.pass != scene.None {
		variant = instance.Materials.Passes[item.pass].Variant
	}
	material := instance.Pose.MaterialOf(model.source, model.source.Parts[item.part].Mesh, variant)
	for kind := range material.Maps {
		use := &material.Maps[kind]
		streamed := model.images.streamed[use.Image]
		if streamed == nil {
			continue
		}
		isDiffuse := scene.MapKind(kind) == scene.DiffuseMap
		// Shadows test alpha at the top level, also out of sight; and texel density is that level's.
		readsTop := isDiffuse && (d.features&alphaTest != 0 && !use.Image.Opaque && use.Image.Pixels != nil || frame.Shading == scene.DensityShading)
		switch width := m.widths[item.materialRow][use.UVSet]; {
		case readsTop || d.primitive != scene.Triangles:
			streamed.Need(0)
		case width >= unseenWidth:
		case use.NoMips:
			streamed.Need(0)
		default:
			streamed.Need(width * filterWidths[frame.Quality] * leastStretch(use))
		}
	}
}

// leastStretch returns the fewest texels that a unit of the mesh's texture coordinates spans, in any direction.
func leastStretch(use *scene.Map) float32 {
	size := use.Image.Size()
	toTexels := mgl32.Diag2(mgl32.Vec2{float32(size.X), float32(size.Y)})
	if use.Transform != nil {
		toTexels = toTexels.Mul2(use.Transform.Mat2())
	}
	squares := float64(toTexels.Col(0).LenSqr() + toTexels.Col(1).LenSqr())
	area := math.Abs(float64(toTexels.Det()))
	return float32(math.Sqrt(squares+2*area)-math.Sqrt(max(0, squares-2*area))) / 2
}
