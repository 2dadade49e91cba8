package renderer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/overlay"
	"plinth/renderer/internal/parallel"
	"plinth/scene"
)

// Prepared is a model with the work done that needs no context.
type Prepared struct {
	modelTraits
	layout             *geometry.Prepared
	images, lobeImages preparedImages
}

// modelTraits are what a model asks of the shaders.
type modelTraits struct {
	source   *scene.Model
	features features
	// unlitMeshes marks lines and points with no normals, which cannot be lit.
	unlitMeshes []bool
	// transmits says that it has glass, or may have while a clip plays.
	transmits bool
}

// Prepare makes the mip levels and lays out the buffers.
func Prepare(model *scene.Model) *Prepared {
	p := &Prepared{modelTraits: modelTraits{source: model}}
	jobs := []func(){
		func() { p.images = prepareImages(model, false) },
		func() { p.lobeImages = prepareImages(model, true) },
		func() { p.layout = geometry.Prepare(model) },
	}
	parallel.For(len(jobs), func(i int) { jobs[i]() })
	for i := range model.Meshes {
		p.addMesh(&model.Meshes[i])
		p.features |= jointOffsets.when(p.layout.Meshes[i].JointOffsetStride > 0)
	}
	p.features |= dualQuaternions.when(slices.ContainsFunc(model.Skins, func(s scene.Skin) bool { return s.DualQuaternion }))
	p.transmits = slices.ContainsFunc(model.Materials, func(m scene.Material) bool { return transmits(&m) }) ||
		slices.ContainsFunc(model.Parameters, func(p scene.Parameter) bool { return p.Field == scene.TransmissionField })
	return p
}

func (t *modelTraits) addMesh(mesh *scene.Mesh) {
	lacksNormals := len(mesh.Normals) == 0 || slices.Contains(mesh.Normals, mgl32.Vec3{})
	t.unlitMeshes = append(t.unlitMeshes, lacksNormals && mesh.Primitive != scene.Triangles)
	t.features |= faceNormals.when(lacksNormals && mesh.Primitive == scene.Triangles) | vertexNormals.when(len(mesh.Normals) > 0) |
		morph.when(len(mesh.Targets) > 0) | skin.when(len(mesh.Weights) > 0) | eightWeights.when(len(mesh.Weights) > 1) |
		vertexColor.when(slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c != mgl32.Vec4{1, 1, 1, 1} }))
}

// attributes returns those that the model's shaders read, beside positions and normals.
func (t *modelTraits) attributes() (needed []geometry.Attribute) {
	add := func(condition bool, attributes ...geometry.Attribute) {
		if condition && !slices.Contains(needed, attributes[0]) {
			needed = append(needed, attributes...)
		}
	}
	add(t.features&vertexColor != 0, geometry.Color)
	add(t.features&skin != 0, geometry.Joints0, geometry.Weights0)
	add(t.features&eightWeights != 0, geometry.Joints1, geometry.Weights1)
	add(t.features&dualQuaternions != 0, geometry.DualQuaternionBlend)
	add(hasCustomShader(t.source), geometry.UV0, geometry.Tangent)
	add(slices.ContainsFunc(t.source.Materials, func(m scene.Material) bool { return m.Script != nil }), geometry.UV0)
	for i := range t.source.Materials {
		material := &t.source.Materials[i]
		for _, use := range material.AllMaps() {
			add(true, geometry.UV0+geometry.Attribute(use.UVSet))
		}
		_, needsTangents := material.TangentUVSet()
		add(needsTangents, geometry.Tangent)
	}
	return needed
}

// A Model is a scene's model on the GPU. Its meshes lie in buffers, and its maps in an atlas, that it shares with the
// renderer's other models, so that any of them can be drawn together.
type Model struct {
	modelTraits
	geometry           *geometry.Allocation
	images, lobeImages residentImages
	cubes              []gpu.CubeMap // by reflection
	custom             customShaders

	overlayCache *overlay.ModelCache
	diagnostics  []scene.Diagnostic
}

// Diagnostics tells of maps that were reduced for want of memory, and of custom shaders that built-in ones replace.
func (m *Model) Diagnostics() []scene.Diagnostic { return m.diagnostics }

// Release is safe on a nil model, and twice.
func (m *Model) Release() {
	if m == nil {
		return
	}
	if m.geometry != nil {
		m.geometry.Release()
	}
	m.images.release()
	m.lobeImages.release()
	m.custom.release()
	for i := range m.cubes {
		m.cubes[i].Release()
	}
	*m = Model{}
}
