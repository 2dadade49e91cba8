package renderer

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/scene"
)

// A materialRow is what the shader knows of one mesh in one pass. shaders/attributes.glsl reads it.
type materialRow struct {
	color    mgl32.Vec4 // diffuse, and alpha
	specular mgl32.Vec4 // colour and glossiness; or metalness, roughness
	emission mgl32.Vec4 // colour, and the alpha limit
	options  mgl32.Vec4 // normal scale in x and y, occlusion strength, alpha rule
	mirror   mgl32.Vec4 // reflection and its blur
	maps     [scene.MapKinds]mapRecord
}

type mapRecord struct {
	place  [4]uint32 // as shaders/atlas.glsl describes it
	matrix mgl32.Mat2
	offset mgl32.Vec4
}

const rowTexels = 5 + 3*int(scene.MapKinds)

// The alpha rules past scene.AlphaMode's own, which the engine's built-in shaders have.
const (
	testMaps             = 3 // the limit is tested before uAlpha is applied
	writeUniform         = 4 // the alpha that blends is uAlpha alone
	testMapsWriteUniform = 5
)

// A layer is one pass's share of the table. A model with no passes has one.
type layer struct {
	written  bool
	state    scene.PassState
	features features // that any of its rows needs
}

// updateTable rewrites the rows of the passes that have changed.
func (m *Model) updateTable(materials *scene.MaterialState) {
	changed := false
	for i := range m.layers {
		state := scene.PassState{Enabled: true, Variant: materials.Variant}
		if len(m.source.Passes) > 0 {
			state = materials.Passes[i]
		}
		if l := &m.layers[i]; state.Enabled && (!l.written || l.state != state) {
			*l = layer{written: true, state: state}
			m.writeLayer(i)
			changed = true
		}
	}
	if changed {
		fill(&m.materials, m.table)
	}
}

func (m *Model) writeLayer(index int) {
	l, rows := &m.layers[index], m.table[index*len(m.meshes):]
	if len(m.source.Passes) == 0 {
		for mesh := range m.meshes {
			rows[mesh] = m.rowOf(m.source.MaterialOf(mesh, l.state.Variant))
			l.features |= rows[mesh].features()
		}
		return
	}
	pass := &m.source.Passes[index]
	for _, mesh := range pass.Meshes {
		rows[mesh] = m.rowOf(m.source.MaterialOf(mesh, l.state.Variant))
		rows[mesh].applyPass(pass.Shader, &l.state.Uniforms)
		l.features |= rows[mesh].features() | reflection.when(len(m.cubes) > 0 && rows[mesh].mirror[0] != 0)
	}
}

func (m *Model) rowOf(material *scene.Material) materialRow {
	row := materialRow{
		color: material.Color, specular: material.Specular.Vec4(material.Glossiness), emission: material.Emission.Vec4(material.AlphaLimit),
		options: mgl32.Vec4{material.NormalScale, material.NormalScale, material.Occlusion, float32(material.Alpha)},
	}
	if material.Equation == scene.MetalRough {
		row.specular = mgl32.Vec4{material.Metalness, material.Roughness}
	}
	if normals := material.Maps[scene.NormalMap].Image; normals != nil && normals.GreenDown {
		row.options[1] *= -1
	}
	for kind := range material.Maps {
		row.maps[kind] = m.recordOf(&material.Maps[kind])
	}
	return row
}

func (m *Model) recordOf(use *scene.Map) mapRecord {
	record := mapRecord{matrix: mgl32.Ident2()}
	if use.Image == nil {
		return record
	}
	record.place = placeOf(m.places[use.Image], use)
	if t := use.Transform; t != nil {
		record.matrix, record.offset = t.Mat2(), t.Col(2).Vec2().Vec4(0, 0)
	}
	return record
}

func placeOf(place atlas.Place, use *scene.Map) [4]uint32 {
	both := func(low, high int) uint32 { return uint32(low | high<<16) }
	lastLevel, flags := place.Levels-1, uint32(use.WrapU)|uint32(use.WrapV)<<2|uint32(use.UVSet)<<8
	if use.NoMips {
		lastLevel = 0
	}
	if use.Nearest {
		flags |= 1 << 4
	}
	return [4]uint32{both(place.Corner.X, place.Corner.Y), both(place.Size.X, place.Size.Y), both(place.Page, lastLevel), flags}
}

// applyPass makes the engine's built-in shaders out of the one shader.
func (row *materialRow) applyPass(shader scene.Shader, u *scene.Uniforms) {
	for c := range 3 {
		row.color[c] *= u.Color[c]
		row.specular[c] *= u.Specular
		row.emission[c] *= u.Emission
	}
	row.color[3], row.specular[3], row.emission[3] = row.color[3]*u.Alpha, u.Glossiness, u.AlphaLimit
	for kind := range row.maps {
		row.maps[kind].offset = row.maps[kind].offset.Add(u.OffsetUV.Vec4(0, 0))
	}
	row.options[3] = [...]float32{
		scene.GenericShader: float32(scene.Blend), scene.OpaqueShader: float32(scene.Blend),
		scene.NonEmissiveShader: writeUniform, scene.MatteShader: testMapsWriteUniform, scene.UnlitShader: testMaps,
	}[shader]
	if shader >= scene.NonEmissiveShader {
		row.emission = mgl32.Vec4{3: u.AlphaLimit}
	} else if row.maps[scene.SpecularMap].place[1] != 0 {
		row.mirror = mgl32.Vec4{u.Reflection, u.ReflectionBlur}
	}
	if shader >= scene.MatteShader {
		row.specular = mgl32.Vec4{}
	}
}

func (row *materialRow) features() features {
	needed := specular.when(row.specular.Vec3() != mgl32.Vec3{})
	for kind, record := range row.maps {
		if record.place[1] != 0 {
			needed |= diffuseMap<<kind | mips.when(record.place[2]>>16 > 0) |
				uvTransform.when(record.matrix != mgl32.Ident2() || record.offset != mgl32.Vec4{})
		}
	}
	return needed
}
