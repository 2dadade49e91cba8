package fbx

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// An input names the property that holds a value, and the one that its texture connects to.
type input struct{ value, texture string }

// physicalNames are one shader's names for the inputs of the metal-roughness equation, after a common prefix.
type physicalNames struct {
	prefix                               string
	base, metalness, roughness, emission input
	opacity, transmission                input
	baseWeight, emissionWeight           string
	normals, bump, occlusion             string // textures
	glossiness                           string // a switch that inverts the roughness when it is 1
	adjust                               func(b *materialBuilder)
}

func same(name string) input { return input{name, name} }

func mapped(name string) input { return input{name, name + "_map"} }

var (
	blenderPrincipled = physicalNames{
		base: same("DiffuseColor"), metalness: same("ReflectionFactor"), roughness: input{texture: "ShininessExponent"},
		emission: same("EmissiveColor"), emissionWeight: "EmissiveFactor", opacity: input{texture: "TransparencyFactor"}, normals: "NormalMap", bump: "Bump",
		adjust: func(b *materialBuilder) {
			if b.binding("ShininessExponent") == nil {
				b.made.Roughness = unit(blenderRoughness(b.ownFloat("Shininess", b.float("ShininessExponent", 25))))
			}
			b.made.NormalScale = float32(mgl64.Clamp(b.ownFloat("BumpFactor", 1), 0, 10))
			b.setOpacity(1 - b.float("TransparencyFactor", 0))
		},
	}
	mayaStandardSurface = physicalNames{
		prefix: "Maya|", base: same("baseColor"), baseWeight: "base", metalness: same("metalness"), roughness: same("specularRoughness"),
		emission: same("emissionColor"), emissionWeight: "emission", opacity: same("opacity"), transmission: input{value: "transmission"}, bump: "normalCamera",
	}
	mayaOpenPBR = physicalNames{
		prefix: "Maya|", base: same("baseColor"), baseWeight: "baseWeight", metalness: same("baseMetalness"), roughness: same("specularRoughness"),
		emission: same("emissionColor"), emissionWeight: "emissionWeight", opacity: same("geometryOpacity"), transmission: input{value: "transmissionWeight"}, bump: "normalCamera",
	}
	mayaStingray = physicalNames{
		prefix: "Maya|", base: input{"base_color", "TEX_color_map"}, metalness: input{"metallic", "TEX_metallic_map"}, roughness: input{"roughness", "TEX_roughness_map"},
		emission: input{"emissive", "TEX_emissive_map"}, emissionWeight: "emissive_intensity", opacity: input{value: "opacity"}, normals: "TEX_normal_map", occlusion: "TEX_ao_map",
	}
	maxPhysical = physicalNames{
		prefix: "3dsMax|Parameters|", base: mapped("base_color"), baseWeight: "base_weight", metalness: mapped("metalness"), roughness: mapped("roughness"), glossiness: "roughness_inv",
		emission: mapped("emit_color"), emissionWeight: "emission", opacity: mapped("cutout"), transmission: input{value: "transparency"}, bump: "bump_map",
	}
	maxOpenPBR = physicalNames{
		prefix: "3dsMax|Parameters|", base: mapped("base_color"), baseWeight: "base_weight", metalness: mapped("base_metalness"), roughness: mapped("specular_roughness"),
		emission: mapped("emission_color"), emissionWeight: "emission_weight", opacity: mapped("geometry_opacity"), transmission: input{value: "transmission_weight"},
		normals: "geometry_normal_map", bump: "bump_map",
	}
	maxPBR = physicalNames{
		prefix: "3dsMax|main|", base: input{"baseColor", "base_color_map"}, metalness: mapped("metalness"), roughness: mapped("roughness"), glossiness: "useGlossiness",
		emission: mapped("emit_color"), opacity: mapped("opacity"), normals: "norm_map", occlusion: "ao_map",
	}
	maxGLTF = physicalNames{
		prefix: "3dsMax|main|", base: input{"baseColor", "baseColorMap"}, metalness: input{"metalness", "metalnessMap"}, roughness: input{"roughness", "roughnessMap"},
		emission: input{"emissionColor", "emissionMap"}, opacity: input{texture: "AlphaMap"}, normals: "normalMap", occlusion: "ambientOcclusionMap",
		adjust: func(b *materialBuilder) {
			const opaque, mask = 1, 2
			switch b.integer("3dsMax|main|alphaMode", opaque) {
			case opaque:
				b.made.Alpha = scene.Opaque
			case mask:
				b.made.Alpha, b.made.AlphaLimit = scene.Mask, unit(b.float("3dsMax|main|alphaCutoff", 0.5))
			}
		},
	}
)

// physicalNamesOf knows a shader by a property that only it has. It returns nil for Lambert, Phong and the unknown.
func physicalNamesOf(material *object, s settings) *physicalNames {
	switch {
	case material.has("Maya|baseMetalness"):
		return &mayaOpenPBR
	case material.has("Maya|specularRoughness") && material.has("Maya|baseColor"):
		return &mayaStandardSurface
	case material.has("Maya|use_color_map"):
		return &mayaStingray
	case material.has("3dsMax|Parameters|base_metalness"):
		return &maxOpenPBR
	case material.has("3dsMax|Parameters|roughness_inv"):
		return &maxPhysical
	case material.has("3dsMax|main|alphaMode"):
		return &maxGLTF
	case material.has("3dsMax|main|metalness"):
		return &maxPBR
	case s.blender >= 280 && material.exists(): // before that, its materials were Phong
		return &blenderPrincipled
	default:
		return nil
	}
}

func (b *materialBuilder) physical(names *physicalNames) {
	number := func(name string, absent float64) float64 { return b.float(names.prefix+name, absent) }
	texture := func(name string) *binding {
		slot, isStingray := strings.CutPrefix(name, "TEX_")
		if name == "" || isStingray && number("use_"+slot, 1) == 0 {
			return nil
		}
		return b.binding(names.prefix + name)
	}
	m := &b.made
	m.Equation, m.Linear = scene.MetalRough, true
	if !b.setDiffuse(texture(names.base.texture), texture(names.opacity.texture)) {
		m.Color = color(b.vector(names.prefix+names.base.value, white).Mul(number(names.baseWeight, 1))).Vec4(1)
	}
	// Transmission is shown as blending that leaves a fifth of the surface.
	b.setOpacity(number(names.opacity.value, 1) * (1 - 0.8*float64(unit(number(names.transmission.value, 0)))))
	b.setNormals(texture(names.normals), texture(names.bump))
	b.set(scene.LightMap, texture(names.occlusion))

	emission := b.vector(names.prefix+names.emission.value, mgl64.Vec3{})
	if b.set(scene.EmissionMap, texture(names.emission.texture)) {
		emission = white
	}
	m.Emission = color(emission.Mul(number(names.emissionWeight, 1)))

	glossy := number(names.glossiness, 0) == 1
	m.Metalness, m.Roughness = unit(number(names.metalness.value, 0)), unit(number(names.roughness.value, 0.5))
	if glossy {
		m.Roughness = 1 - m.Roughness
	}
	b.setMetalRough(texture(names.metalness.texture), texture(names.roughness.texture), glossy)
	if names.adjust != nil {
		names.adjust(b)
	}
}

// setMetalRough packs two grey textures into one map, with roughness in green and metalness in blue.
func (b *materialBuilder) setMetalRough(metalness, roughness *binding, glossy bool) {
	var packed *binding
	pack := func(source *binding, filter reading.FilterKind, absent reading.TextureRef) {
		if packed == nil {
			packed = &binding{sampling: source.sampling, uvSet: source.uvSet, ref: reading.TextureRef{Name: source.ref.Name, Pixels: plainImage(255, 255, 255)}}
		}
		b.textures.checkAligned(b.object, packed, source)
		layer := source.ref
		layer.Filters, layer.Fallback = []reading.Filter{{Kind: filter}}, &absent
		packed.ref.Layers = append(packed.ref.Layers, reading.TextureLayer{Ref: &layer, Mode: imagecodec.BlendMultiply, Opacity: 1})
	}
	if roughness != nil {
		filter := reading.RoughnessToGreen
		if glossy {
			filter = reading.GlossinessToGreen
		}
		b.made.Roughness = 1
		pack(roughness, filter, reading.TextureRef{Pixels: plainImage(255, 128, 255)})
	}
	if metalness != nil {
		b.made.Metalness = 1
		pack(metalness, reading.MetalnessToBlue, reading.TextureRef{Pixels: plainImage(255, 255, 0)})
	}
	b.set(scene.SpecularMap, packed)
}
