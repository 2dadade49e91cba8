package gltf

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/writing"
	"plinth/scene"
)

type outMaterial struct {
	Name string `json:"name,omitempty"`
	PBR  struct {
		Color     mgl32.Vec4     `json:"baseColorFactor"`
		ColorMap  *outTextureUse `json:"baseColorTexture,omitempty"`
		Metalness float32        `json:"metallicFactor"`
		Roughness float32        `json:"roughnessFactor"`
		MetalMap  *outTextureUse `json:"metallicRoughnessTexture,omitempty"`
	} `json:"pbrMetallicRoughness"`
	NormalMap    *outTextureUse  `json:"normalTexture,omitempty"`
	OcclusionMap *outTextureUse  `json:"occlusionTexture,omitempty"`
	EmissionMap  *outTextureUse  `json:"emissiveTexture,omitempty"`
	Emission     mgl32.Vec3      `json:"emissiveFactor,omitzero"`
	AlphaMode    string          `json:"alphaMode,omitempty"`
	AlphaCutoff  *float32        `json:"alphaCutoff,omitempty"`
	DoubleSided  bool            `json:"doubleSided,omitempty"`
	Extensions   members         `json:"extensions,omitempty"`
	Extras       json.RawMessage `json:"extras,omitempty"`
}

type outSpecularGloss struct {
	Color       mgl32.Vec4     `json:"diffuseFactor"`
	ColorMap    *outTextureUse `json:"diffuseTexture,omitempty"`
	Specular    mgl32.Vec3     `json:"specularFactor"`
	Glossiness  float32        `json:"glossinessFactor"`
	SpecularMap *outTextureUse `json:"specularGlossinessTexture,omitempty"`
}

type outTextureUse struct {
	Index      int      `json:"index"`
	TexCoord   int      `json:"texCoord,omitempty"`
	Scale      *float32 `json:"scale,omitempty"`
	Strength   *float32 `json:"strength,omitempty"`
	Extensions struct {
		Transform *outTransform `json:"KHR_texture_transform,omitempty"`
	} `json:"extensions,omitzero"`
}

type outTransform struct {
	Offset   mgl32.Vec2 `json:"offset"`
	Rotation float32    `json:"rotation"`
	Scale    mgl32.Vec2 `json:"scale"`
}

type outTexture struct {
	Sampler int `json:"sampler"`
	Source  int `json:"source"`
}

type outSampler struct {
	MagFilter int `json:"magFilter,omitempty"`
	MinFilter int `json:"minFilter,omitempty"`
	WrapS     int `json:"wrapS,omitempty"`
	WrapT     int `json:"wrapT,omitempty"`
}

type outImage struct {
	Name       string `json:"name,omitempty"`
	MimeType   string `json:"mimeType"`
	BufferView int    `json:"bufferView"`
}

func inLinearLight(material *scene.Material, color mgl32.Vec4) mgl32.Vec4 {
	if material.Linear {
		return color
	}
	return writing.ToLinear(color)
}

func share(number float32) float32 { return writing.Clamped(mgl32.Vec4{number})[0] }

func (w *writer) material(index int) int {
	if made, known := w.materials[index]; known {
		return made
	}
	m := &w.model.Materials[index]
	out := outMaterial{Name: m.Name, DoubleSided: m.DoubleSided, AlphaMode: [...]string{scene.Mask: "MASK", scene.Blend: "BLEND"}[m.Alpha]}
	out.Extensions, out.Extras = members{}, json.RawMessage(m.Extras)
	if m.Alpha == scene.Mask {
		out.AlphaCutoff = new(max(m.AlphaLimit, 0))
	}
	out.PBR.Color = writing.Clamped(inLinearLight(m, m.Color))
	out.PBR.ColorMap = w.textureUse(index, scene.DiffuseMap)
	out.PBR.Roughness = 1
	w.setShadingModel(&out, index)
	w.setPhysical(&out, index)
	out.NormalMap = w.textureUse(index, scene.NormalMap)
	if out.NormalMap != nil {
		out.NormalMap.Scale = &m.NormalScale
	}
	out.OcclusionMap = w.textureUse(index, scene.LightMap)
	if out.OcclusionMap != nil {
		out.OcclusionMap.Strength = new(share(m.Occlusion))
		if !m.Linear {
			w.job.ReportLoss("GLB has no light maps, so they become occlusion maps, which darken only ambient light")
		}
	}
	w.setEmission(&out, index)
	out.EmissionMap = w.textureUse(index, scene.EmissionMap)
	w.materials[index] = len(w.Materials)
	w.Materials = append(w.Materials, out)
	return w.materials[index]
}

func (w *writer) setEmission(out *outMaterial, index int) {
	m := &w.model.Materials[index]
	emission := inLinearLight(m, m.Emission.Vec4(1))
	strength := max(slices.Max(emission[:3]), 1)
	emission = emission.Mul(1 / strength)
	factor, animated := w.animated[scene.Parameter{Field: scene.EmissiveFactorField, Index: index}]
	if animated { // the keys count on how the file divided it
		emission, strength = factor, max(w.animated[scene.Parameter{Field: scene.EmissiveStrengthField, Index: index}][0], 0)
	}
	out.Emission = writing.Clamped(emission).Vec3()
	if strength != 1 || animated {
		extend(w, out, emissiveStrengthExtension, map[string]float32{"emissiveStrength": strength})
	}
}

func (w *writer) setShadingModel(out *outMaterial, index int) {
	m := &w.model.Materials[index]
	switch m.Equation {
	case scene.MetalRough:
		out.PBR.Metalness = share(m.Metalness)
		out.PBR.Roughness = share(m.Roughness)
		out.PBR.MetalMap = w.textureUse(index, scene.SpecularMap)
	case scene.SpecularGloss:
		out.PBR.Roughness = 1 - share(m.Glossiness)
		extend(w, out, specularGlossExtension, outSpecularGloss{
			Color: out.PBR.Color, ColorMap: out.PBR.ColorMap, Specular: writing.Clamped(m.Specular.Vec4(1)).Vec3(),
			Glossiness: share(m.Glossiness), SpecularMap: w.textureUse(index, scene.SpecularMap),
		})
	case scene.Unlit:
		extend(w, out, unlitExtension, struct{}{})
	case scene.Classic:
		// A faint highlight is nearest to a rough surface, since glTF's is always as strong.
		strength, gloss := slices.Max(m.Specular[:]), m.Glossiness
		if img := m.Maps[scene.SpecularMap].Image; img != nil {
			mean := meanColor(img)
			strength, gloss = strength*slices.Max(mean[:3]), gloss*mean[3]
			w.job.ReportLoss("GLB has no specular maps, so such a surface is equally rough all over")
		}
		out.PBR.Roughness = share(1 + (writing.RoughnessOf(gloss)-1)*float32(math.Sqrt(float64(share(strength)))))
	}
}

func meanColor(img *scene.Image) (mean mgl32.Vec4) {
	var sums [4]int
	for i, value := range img.Pixels.Pix {
		sums[i%4] += int(value)
	}
	for i, sum := range sums {
		mean[i] = float32(4*sum) / float32(255*len(img.Pixels.Pix))
	}
	return mean
}

// numbered returns the index of a value in a list, to which it adds it if need be.
func numbered[T comparable](list *[]T, value T) int {
	if !slices.Contains(*list, value) {
		*list = append(*list, value)
	}
	return slices.Index(*list, value)
}

func (w *writer) textureUse(material int, kind scene.MapKind) *outTextureUse {
	use := *w.model.Materials[material].Map(kind)
	if kind == scene.NormalMap {
		use.Image = w.job.GreenUp(use.Image)
	}
	if use.Image == nil {
		return nil
	}
	if writing.IsPlaceholder(use.Image) {
		w.job.ReportMissingImage(use.Image)
		return nil
	}
	wraps := [...]int{scene.Clamp: clampToEdge, scene.Mirror: mirroredRepeat}
	sampler := outSampler{WrapS: wraps[use.WrapU], WrapT: wraps[use.WrapV]}
	if use.Nearest {
		sampler.MagFilter = nearest
	}
	if use.NoMips {
		sampler.MinFilter = linear
	}
	out := &outTextureUse{Index: numbered(&w.Textures, outTexture{numbered(&w.Samplers, sampler), w.image(use.Image)}), TexCoord: use.UVSet}
	rest := func(field scene.Field) (mgl32.Vec4, bool) {
		value, animated := w.animated[scene.Parameter{Field: field, Index: material, Map: kind}]
		return value, animated
	}
	if offset, animated := rest(scene.TextureOffsetField); animated {
		w.uses(transformExtension)
		rotation, _ := rest(scene.TextureRotationField)
		scale, _ := rest(scene.TextureScaleField)
		out.Extensions.Transform = &outTransform{offset.Vec2(), rotation[0], scale.Vec2()}
	} else if t := use.Transform; t != nil {
		w.uses(transformExtension)
		angle := float32(math.Atan2(float64(-t[1]), float64(t[0])))
		unturned := mgl32.HomogRotate2D(angle).Mul3(*t)
		out.Extensions.Transform = &outTransform{Offset: t.Col(2).Vec2(), Rotation: angle, Scale: unturned.Diag().Vec2()}
	}
	return out
}

func (w *writer) image(img *scene.Image) int {
	if _, written := w.images[img]; !written {
		data, ext := writing.Encode(img)
		w.images[img] = len(w.Images)
		w.Images = append(w.Images, outImage{
			Name: writing.ImageStem(img.Name), MimeType: map[string]string{".png": "image/png", ".jpg": "image/jpeg"}[ext],
			BufferView: w.addView(0, func(buffer []byte) []byte { return append(buffer, data...) }),
		})
	}
	return w.images[img]
}
