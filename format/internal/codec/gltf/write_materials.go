package gltf

import (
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
	NormalMap    *outTextureUse `json:"normalTexture,omitempty"`
	OcclusionMap *outTextureUse `json:"occlusionTexture,omitempty"`
	EmissionMap  *outTextureUse `json:"emissiveTexture,omitempty"`
	Emission     mgl32.Vec3     `json:"emissiveFactor,omitzero"`
	AlphaMode    string         `json:"alphaMode,omitempty"`
	AlphaCutoff  *float32       `json:"alphaCutoff,omitempty"`
	DoubleSided  bool           `json:"doubleSided,omitempty"`
	Extensions   struct {
		Unlit    *struct{} `json:"KHR_materials_unlit,omitempty"`
		Strength struct {
			Factor float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength,omitzero"`
		SpecularGloss *outSpecularGloss `json:"KHR_materials_pbrSpecularGlossiness,omitempty"`
	} `json:"extensions,omitzero"`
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
	if m.Alpha == scene.Mask {
		out.AlphaCutoff = new(max(m.AlphaLimit, 0))
	}
	out.PBR.Color = writing.Clamped(inLinearLight(m, m.Color))
	out.PBR.ColorMap = w.textureUse(m.Maps[scene.DiffuseMap])
	out.PBR.Roughness = 1
	w.setShadingModel(&out, m)
	normals := m.Maps[scene.NormalMap]
	normals.Image = w.job.GreenUp(normals.Image)
	out.NormalMap = w.textureUse(normals)
	if out.NormalMap != nil {
		out.NormalMap.Scale = &m.NormalScale
	}
	out.OcclusionMap = w.textureUse(m.Maps[scene.LightMap])
	if out.OcclusionMap != nil {
		out.OcclusionMap.Strength = new(share(m.Occlusion))
		if !m.Linear {
			w.job.ReportLoss("GLB has no light maps, so they become occlusion maps, which darken only ambient light")
		}
	}
	emission := inLinearLight(m, m.Emission.Vec4(1))
	if strongest := slices.Max(emission[:3]); strongest > 1 {
		w.uses("KHR_materials_emissive_strength")
		emission, out.Extensions.Strength.Factor = emission.Mul(1/strongest), strongest
	}
	out.Emission = writing.Clamped(emission).Vec3()
	out.EmissionMap = w.textureUse(m.Maps[scene.EmissionMap])
	w.materials[index] = len(w.Materials)
	w.Materials = append(w.Materials, out)
	return w.materials[index]
}

func (w *writer) setShadingModel(out *outMaterial, m *scene.Material) {
	switch m.Equation {
	case scene.MetalRough:
		out.PBR.Metalness = share(m.Metalness)
		out.PBR.Roughness = share(m.Roughness)
		out.PBR.MetalMap = w.textureUse(m.Maps[scene.SpecularMap])
	case scene.SpecularGloss:
		w.uses("KHR_materials_pbrSpecularGlossiness")
		out.PBR.Roughness, out.Extensions.SpecularGloss = 1-share(m.Glossiness), &outSpecularGloss{
			Color: out.PBR.Color, ColorMap: out.PBR.ColorMap, Specular: writing.Clamped(m.Specular.Vec4(1)).Vec3(),
			Glossiness: share(m.Glossiness), SpecularMap: w.textureUse(m.Maps[scene.SpecularMap]),
		}
	case scene.Unlit:
		w.uses("KHR_materials_unlit")
		out.Extensions.Unlit = &struct{}{}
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

func (w *writer) textureUse(use scene.Map) *outTextureUse {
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
	if t := use.Transform; t != nil {
		w.uses("KHR_texture_transform")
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
