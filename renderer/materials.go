package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A materialRow is what the shader knows of one mesh in one pass. shaders/attributes.glsl reads it.
type materialRow struct {
	color             mgl32.Vec4 // diffuse, and alpha
	specular          mgl32.Vec4 // colour and glossiness; or metalness, roughness
	emission          mgl32.Vec4 // colour, and the alpha limit
	options           mgl32.Vec4 // normal scale in x and y, occlusion strength, alpha rule
	reflection        mgl32.Vec2 // strength and blur
	shading           uint32     // the shadingModel features from bit 0, and above them the first texel of its lobes
	ignoreVertexAlpha uint32     // 0 or 1
	maps              [scene.MapKinds]mapRecord
}

type mapRecord struct {
	region [4]uint32 // as shaders/atlas.glsl describes it
	matrix mgl32.Mat2
	offset mgl32.Vec4
}

const materialRowTexels = 5 + 3*int(scene.MapKinds)

// The alpha rules past scene.AlphaMode's own, which the engine's built-in shaders have.
const (
	testMaps             = 3 // the limit is tested before uAlpha is applied
	writeUniform         = 4 // the alpha that blends is uAlpha alone
	testMapsWriteUniform = 5
)

// A materialTable has the rows of all the instances of a frame. It is sent again only when any has changed.
type materialTable struct {
	rows        []materialRow
	bindings    []materialBinding // by row
	sections    []tableSection
	texture     gpu.BufferTexture
	lobes       []lobeRecord
	lobeTexture gpu.BufferTexture

	used, usedRows int // so far in this frame
	changed        bool
	atlasRevision  int
	filter         scene.Filter
}

// A materialBinding is what a row needs of the draw that uses it.
type materialBinding struct {
	shading  features
	pages    [scene.MapKinds]*atlas.Page
	lobes    *lobeRecord // nil if it has none
	lobePage *atlas.Page
}

// A tableSection has a row for each mesh of a model, in one of its passes or, with none, by its materials.
type tableSection struct {
	sectionKey
	firstRow int
	features features // that any of its rows needs
	// opaque says that all rows have an alpha of 1 everywhere.
	opaque bool
}

type sectionKey struct {
	model *Model
	pass  int // or scene.None
	state scene.PassState
	// animated is nil unless clips change the model's materials.
	animated *scene.Animated
	revision int
}

func newMaterialTable() materialTable {
	return materialTable{texture: gpu.NewBufferTexture(gl.RGBA32UI, gpu.MaterialsUnit), lobeTexture: gpu.NewBufferTexture(gl.RGBA32UI, gpu.LobesUnit)}
}

func (t *materialTable) begin(atlasRevision int, filter scene.Filter) {
	if atlasRevision != t.atlasRevision || filter != t.filter {
		t.sections = t.sections[:0]
	}
	t.used, t.usedRows, t.changed, t.atlasRevision = 0, 0, false, atlasRevision
	t.filter = filter
}

func (t *materialTable) end() {
	clear(t.sections[t.used:])
	t.sections = t.sections[:t.used]
	if t.changed {
		t.gatherLobes()
		gpu.Upload(&t.lobeTexture, t.lobes)
		gpu.Upload(&t.texture, t.rows[:t.usedRows])
	}
}

// section finds or writes the rows for an instance's pass.
func (t *materialTable) section(instance *Instance, pass int) tableSection {
	key := sectionKey{model: instance.Model, pass: pass, state: scene.PassState{Variant: instance.Materials.Variant}}
	if animated := instance.Pose.Animated; animated != nil {
		key.animated, key.revision = animated, animated.Revision
	}
	if pass != scene.None {
		key.state = instance.Materials.Passes[pass]
	}
	for i := range t.sections[:t.used] {
		if t.sections[i].sectionKey == key {
			return t.sections[i]
		}
	}
	if t.used == len(t.sections) {
		t.sections = append(t.sections, tableSection{})
	}
	section, firstRow := &t.sections[t.used], t.usedRows
	t.used++
	t.usedRows += len(key.model.source.Meshes)
	if section.sectionKey != key || section.firstRow != firstRow {
		*section = tableSection{sectionKey: key, firstRow: firstRow, opaque: key.model.features&vertexColor == 0}
		t.write(section)
	}
	return *section
}

func (t *materialTable) write(section *tableSection) {
	t.rows = resized(t.rows, max(len(t.rows), t.usedRows))
	t.bindings = resized(t.bindings, len(t.rows))
	t.changed = true
	model := section.model.source
	if section.pass == scene.None {
		for mesh := range model.Meshes {
			t.writeRow(section, mesh)
		}
		return
	}
	for _, mesh := range model.Passes[section.pass].Meshes {
		t.writeRow(section, mesh)
	}
}

var shadingOfEquation = [...]features{scene.Unlit: unlit, scene.MetalRough: physical, scene.SpecularGloss: physical | specularGloss}

func (t *materialTable) writeRow(section *tableSection, mesh int) {
	m, row, binding := section.model, &t.rows[section.firstRow+mesh], &t.bindings[section.firstRow+mesh]
	material := (&scene.Pose{Animated: section.animated}).MaterialOf(m.source, mesh, section.state.Variant)
	*row, *binding = newMaterialRow(material), materialBinding{shading: unlit.when(m.unlitMeshes[mesh])}
	for kind := range material.Maps {
		use := t.filtered(material.Maps[kind])
		region := m.images.regionOf(use.Image)
		row.maps[kind] = newMapRecord(&use, region)
		if region != nil {
			binding.pages[kind] = region.Page
		}
	}
	if section.pass == scene.None {
		binding.shading |= shadingOfEquation[material.Equation] | linear.when(material.Linear)
		if hasLobes(material) {
			t.bindLobes(binding, m, material)
		}
	} else {
		shader := m.source.Passes[section.pass].Shader
		row.applyPass(shader, &section.state.Uniforms)
		binding.shading |= unlit.when(shader == scene.UnlitShader)
	}
	row.shading = uint32(binding.shading / physical)

	diffuse := material.Maps[scene.DiffuseMap].Image
	section.opaque = section.opaque && row.color[3] >= 1 && (diffuse == nil || diffuse.Opaque) && material.Maps[scene.LightMap].Image == nil
	section.features |= row.features() | glossy.when(binding.shading&physical != 0 && !isMatte(material)) |
		reflection.when(len(m.cubes) > 0 && row.reflection[0] != 0)
}

// isMatte reports whether a physically based material reflects only faintly, and much blurred.
func isMatte(material *scene.Material) bool {
	return material.Equation == scene.MetalRough && material.Metalness == 0 && material.Roughness >= 0.5 &&
		material.Maps[scene.SpecularMap].Image == nil && material.Physical == nil
}

// filtered returns a map with the view's choice of filter.
func (t *materialTable) filtered(use scene.Map) scene.Map {
	if t.filter != scene.AutoFilter {
		use.Nearest = t.filter == scene.NearestFilter
	}
	return use
}

func newMaterialRow(material *scene.Material) materialRow {
	row := materialRow{
		color: material.Color, specular: material.Specular.Vec4(material.Glossiness), emission: material.Emission.Vec4(material.AlphaLimit),
		options: mgl32.Vec4{material.NormalScale, material.NormalScale, material.Occlusion, float32(material.Alpha)},
	}
	if material.Equation == scene.MetalRough {
		row.specular = mgl32.Vec4{material.Metalness, material.Roughness}
	}
	if material.IgnoreVertexAlpha {
		row.ignoreVertexAlpha = 1
	}
	if normals := material.Maps[scene.NormalMap].Image; normals != nil && normals.GreenDown {
		row.options[1] *= -1
	}
	return row
}

// newMapRecord takes a nil region for an absent map.
func newMapRecord(use *scene.Map, region *atlas.Region) mapRecord {
	record := mapRecord{matrix: mgl32.Ident2()}
	if region == nil {
		return record
	}
	record.region = packRegion(region.Corner(), region.Size, region.Levels, use)
	if t := use.Transform; t != nil {
		record.matrix, record.offset = t.Mat2(), t.Col(2).Vec2().Vec4(0, 0)
	}
	return record
}

func packRegion(corner, size image.Point, levels int, use *scene.Map) [4]uint32 {
	pack := func(p image.Point) uint32 { return uint32(p.X | p.Y<<16) }
	lastLevel, flags := uint32(levels-1), uint32(use.WrapU)|uint32(use.WrapV)<<2|uint32(use.UVSet)<<8
	if use.NoMips {
		lastLevel = 0
	}
	if use.Nearest {
		flags |= 1 << 4
	}
	return [4]uint32{pack(corner), pack(size), lastLevel, flags}
}

func (r *mapRecord) present() bool { return r.region[1] != 0 }

// applyPass makes the engine's built-in shaders out of the one shader.
func (row *materialRow) applyPass(shader scene.Shader, u *scene.Uniforms) {
	for c := range 3 {
		row.color[c] *= u.Color[c]
		row.specular[c] *= u.Specular
		row.emission[c] *= u.Emission
	}
	row.color[3] *= u.Alpha
	row.specular[3], row.emission[3] = u.Glossiness, u.AlphaLimit
	for kind := range row.maps {
		row.maps[kind].offset = row.maps[kind].offset.Add(u.OffsetUV.Vec4(0, 0))
	}
	row.options[3] = [...]float32{
		scene.GenericShader: float32(scene.Blend), scene.OpaqueShader: float32(scene.Blend),
		scene.NonEmissiveShader: writeUniform, scene.MatteShader: testMapsWriteUniform, scene.UnlitShader: testMaps,
	}[shader]
	if shader >= scene.NonEmissiveShader {
		row.emission = mgl32.Vec4{3: u.AlphaLimit}
	} else if row.maps[scene.SpecularMap].present() {
		row.reflection = mgl32.Vec2{u.Reflection, u.ReflectionBlur}
	}
	if shader >= scene.MatteShader {
		row.specular = mgl32.Vec4{}
	}
}

func (row *materialRow) features() features {
	needed := specular.when(row.specular.Vec3() != mgl32.Vec3{})
	for kind := range row.maps {
		if record := &row.maps[kind]; record.present() {
			needed |= diffuseMap<<kind | mips.when(record.region[2] > 0) |
				uvTransform.when(record.matrix != mgl32.Ident2() || record.offset != mgl32.Vec4{})
		}
	}
	return needed
}
