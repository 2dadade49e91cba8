package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A materialReader adds the materials.
type materialReader struct {
	*input
	model    *scene.Model
	textures textureReader
	// transforms keeps apart what a map has as one matrix, since animation pointers change its factors.
	transforms map[mapSlot]*textureTransformJSON
}

// readMaterials adds the file's, and then one for the primitives that have none.
func readMaterials(views *viewReader, model *scene.Model) *materialReader {
	r := &materialReader{views.input, model, textureReader{views.input, views, map[int]*scene.Image{}}, map[mapSlot]*textureTransformJSON{}}
	model.Materials = make([]scene.Material, 0, len(r.Materials)+1)
	for i := range r.Materials {
		model.Materials = append(model.Materials, r.material(&r.Materials[i], at("materials", i)))
	}
	model.Materials = append(model.Materials, r.material(&materialJSON{}, ""))
	return r
}

// dropUnusedDefault leaves the model with the file's own materials alone, if every primitive has one of them.
func (r *materialReader) dropUnusedDefault() {
	own := len(r.Materials)
	if own > 0 && !slices.ContainsFunc(r.model.Meshes, func(mesh scene.Mesh) bool { return mesh.Material == own }) {
		r.model.Materials = r.model.Materials[:own]
	}
}

func (r *materialReader) material(source *materialJSON, place string) scene.Material {
	white, pbr := [4]float32{1, 1, 1, 1}, &source.PBRMetallicRoughness
	m := scene.NewMaterial(source.Name)
	m.Equation, m.Linear, m.DoubleSided = scene.MetalRough, true, source.DoubleSided
	m.Color = or(pbr.BaseColorFactor, white)
	m.Metalness = or(pbr.MetallicFactor, 1)
	m.Roughness = or(pbr.RoughnessFactor, 1)
	m.Emission = mgl32.Vec3(source.EmissiveFactor).Mul(r.emissiveStrength(source, place))
	m.Extras = extrasOf(source.Extras)
	uses := [scene.MapKinds]*textureUseJSON{pbr.BaseColorTexture, source.NormalTexture, pbr.MetallicRoughnessTexture, source.EmissiveTexture, source.OcclusionTexture}
	if source.Extensions[unlitExtension] != nil {
		m.Equation, uses = scene.Unlit, [scene.MapKinds]*textureUseJSON{pbr.BaseColorTexture}
	} else if s := decodeMember[*specularGlossJSON](r.input, source.Extensions[specularGlossExtension], place+" "+specularGlossExtension); s != nil {
		m.Equation, m.Color = scene.SpecularGloss, or(s.DiffuseFactor, white)
		m.Specular, m.Glossiness = or(s.SpecularFactor, [3]float32(white[:3])), or(s.GlossinessFactor, 1)
		uses[scene.DiffuseMap], uses[scene.SpecularMap] = s.DiffuseTexture, s.SpecularGlossinessTexture
	} else {
		r.addPhysical(&m, source.Extensions, place)
	}
	for kind, use := range uses {
		if use != nil {
			r.setMap(&m, scene.MapKind(kind), use, place)
		}
	}
	m.NormalScale = or(or(source.NormalTexture, textureUseJSON{}).Scale, 1)
	m.Occlusion = or(or(source.OcclusionTexture, textureUseJSON{}).Strength, 1)
	switch source.AlphaMode {
	case "MASK":
		m.Alpha, m.AlphaLimit = scene.Mask, or(source.AlphaCutoff, 0.5)
	case "BLEND":
		m.Alpha = scene.Blend
	}
	return m
}

func (r *materialReader) emissiveStrength(source *materialJSON, place string) float32 {
	extension := decodeMember[struct{ EmissiveStrength *float32 }](r.input, source.Extensions[emissiveStrengthExtension], place+" "+emissiveStrengthExtension)
	return or(extension.EmissiveStrength, 1)
}

// A mapSlot is one map of one material.
type mapSlot struct {
	material int
	kind     scene.MapKind
}

// setMap fills a slot of the material that is about to be added.
func (r *materialReader) setMap(m *scene.Material, kind scene.MapKind, use *textureUseJSON, from string) {
	*m.Map(kind) = r.textures.read(use, from)
	if t := use.Extensions.Transform; t != nil {
		r.transforms[mapSlot{len(r.model.Materials), kind}] = t
	}
}
