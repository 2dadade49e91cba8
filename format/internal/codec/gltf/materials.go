package gltf

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// OpenGL's numbers, which samplers use.
const (
	nearest        = 9728
	linear         = 9729
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

var badUVSet = reading.Warning("uv-set", "Use one of the first four UV sets.")

// addMaterials adds the file's, and then one for the primitives that have none.
func (r *reader) addMaterials() {
	r.model.Materials = make([]scene.Material, 0, len(r.Materials)+1)
	for i := range r.Materials {
		r.model.Materials = append(r.model.Materials, r.material(&r.Materials[i], at("materials", i)))
	}
	r.model.Materials = append(r.model.Materials, r.material(&materialJSON{}, ""))
}

// dropUnusedDefaultMaterial leaves the model with the file's own materials alone, if every primitive has one of them.
func (r *reader) dropUnusedDefaultMaterial() {
	own := len(r.Materials)
	if own > 0 && !slices.ContainsFunc(r.model.Meshes, func(mesh scene.Mesh) bool { return mesh.Material == own }) {
		r.model.Materials = r.model.Materials[:own]
	}
}

func (r *reader) material(source *materialJSON, place string) scene.Material {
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
	} else if s := decodeMember[*specularGlossJSON](r, source.Extensions[specularGlossExtension], place+" "+specularGlossExtension); s != nil {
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

func (r *reader) emissiveStrength(source *materialJSON, place string) float32 {
	extension := decodeMember[struct{ EmissiveStrength *float32 }](r, source.Extensions[emissiveStrengthExtension], place+" "+emissiveStrengthExtension)
	return or(extension.EmissiveStrength, 1)
}

// A mapSlot is one map of one material.
type mapSlot struct {
	material int
	kind     scene.MapKind
}

// setMap fills a slot of the material that is about to be added.
func (r *reader) setMap(m *scene.Material, kind scene.MapKind, use *textureUseJSON, from string) {
	*m.Map(kind) = r.textureUse(use, from)
	if t := use.Extensions.Transform; t != nil {
		r.transforms[mapSlot{len(r.model.Materials), kind}] = t
	}
}

func (r *reader) textureUse(use *textureUseJSON, from string) (made scene.Map) {
	t, place := item(r, r.Textures, "textures", use.Index, from), at("textures", use.Index)
	if t == nil {
		return made
	}
	if source := cmp.Or(t.Extensions.WebP.Source, t.Extensions.Basis.Source, t.Source, t.Extensions.DDS.Source); source != nil {
		made.Image = r.image(*source, place)
	}
	if t.Sampler != nil {
		if s := item(r, r.Samplers, "samplers", *t.Sampler, place); s != nil {
			wraps := map[int]scene.Wrap{clampToEdge: scene.Clamp, mirroredRepeat: scene.Mirror}
			made.WrapU, made.WrapV = wraps[s.WrapS], wraps[s.WrapT]
			made.Nearest, made.NoMips = s.MagFilter == nearest, s.MinFilter == nearest || s.MinFilter == linear
		}
	}
	made.UVSet = use.TexCoord
	if t := use.Extensions.Transform; t != nil {
		made.Transform = new(scene.UVTransform(t.Offset, t.Rotation, or(t.Scale, [2]float32{1, 1})))
		made.UVSet = or(t.TexCoord, made.UVSet)
	}
	if made.UVSet < 0 || made.UVSet >= scene.MaxUVSets {
		r.job.Add(badUVSet, r.job.At(from), "a texture uses UV set %d, so it gets set 0", made.UVSet)
		made.UVSet = 0
	}
	return made
}

func (r *reader) image(index int, from string) *scene.Image {
	source, place := item(r, r.Images, "images", index, from), at("images", index)
	if made := r.images[index]; made != nil || source == nil {
		return made
	}
	ref := reading.TextureRef{Name: cmp.Or(source.Name, place), Where: r.job.At(place), HasSampler: true}
	if source.BufferView != nil {
		ref.Data, _ = r.view(*source.BufferView, place)
	} else if data, isData, _ := decodeDataURI(source.URI); isData {
		ref.Data = data // if it is damaged, decoding the image says so
	} else {
		ref.Name = source.URI
	}
	r.images[index] = r.job.Texture(ref)
	return r.images[index]
}
