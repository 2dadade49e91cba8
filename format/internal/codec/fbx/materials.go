package fbx

import (
	"cmp"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// A materialKey is all that a scene material is made from.
type materialKey struct {
	material *object // nil for the default one
	legacy   legacyBindings
}

// A materialTable makes each material when it is first used.
type materialTable struct {
	*importer
	textures *textureTable
	indices  map[materialKey][]int
	// uvNames holds, by material, the name of each map's UV set.
	uvNames map[int][scene.MapKinds]string
}

func newMaterialTable(im *importer) materialTable {
	return materialTable{im, newTextureTable(im), map[materialKey][]int{}, map[int][scene.MapKinds]string{}}
}

func (t *materialTable) find(material *object, legacy legacyBindings, mesh *polygonMesh) int {
	key := materialKey{material, legacy}
	// Textures name their UV sets, and another mesh may have those in another order.
	for _, index := range t.indices[key] {
		agrees := true
		for kind, name := range t.uvNames[index] {
			agrees = agrees && t.model.Materials[index].Maps[kind].UVSet == mesh.uvSet(name)
		}
		if agrees {
			return index
		}
	}
	index := t.add(key)
	for kind, name := range t.uvNames[index] {
		t.model.Materials[index].Maps[kind].UVSet = mesh.uvSet(name)
	}
	return index
}

// uvSet returns the index of the set with that name, or else 0.
func (m *polygonMesh) uvSet(name string) int {
	for i, set := range m.uvSets {
		if set.name == name && name != "" {
			return i
		}
	}
	return 0
}

func (t *materialTable) add(key materialKey) int {
	b := materialBuilder{textures: t.textures, object: key.material, legacy: key.legacy}
	if b.object == nil {
		b.object = &object{name: "DefaultMaterial"}
	}
	b.made = scene.NewMaterial(b.name)
	// FBX does not say which sides to draw, and modelling programs show both.
	b.made.DoubleSided = true
	b.made.Alpha = scene.Blend
	if names := physicalNamesOf(b.object, t.settings); names != nil && !t.job.Engine {
		b.physical(names)
	} else {
		b.classic()
		if t.settings.blender > 0 && b.exists() {
			b.encodeColors()
		}
	}
	// Games keep masks in vertex alpha, so it fades only what is translucent anyway.
	b.made.IgnoreVertexAlpha = b.made.Color[3] >= 1
	index := len(t.model.Materials)
	t.afford(b.record, 1+len(b.sources), 4096)
	t.model.Materials = append(t.model.Materials, b.made)
	t.indices[key] = append(t.indices[key], index)
	t.uvNames[index] = b.uvNames
	return index
}

type materialBuilder struct {
	*object
	textures *textureTable
	legacy   legacyBindings
	made     scene.Material
	uvNames  [scene.MapKinds]string
}

// binding returns the texture of the first of some properties that has one, or nil.
func (b *materialBuilder) binding(properties ...string) *binding {
	for _, property := range properties {
		if property == "" || b.float(property+"_on", 1) == 0 { // 3ds Max's switch
			continue
		}
		for _, source := range b.sources {
			if !strings.EqualFold(source.property, property) {
				continue
			}
			if bound := b.textures.bind(source.object, 0); bound != nil {
				return bound
			}
		}
		if bound := b.textures.flatten(b.legacy.of(property), b.object, 0); bound != nil {
			return bound
		}
	}
	return nil
}

// set reports whether there was a texture to put in the slot.
func (b *materialBuilder) set(kind scene.MapKind, bound *binding, filters ...reading.Filter) bool {
	if bound == nil {
		return false
	}
	ref := bound.ref
	ref.Filters = filters
	b.made.Maps[kind] = bound.sampling
	b.made.Maps[kind].Image = b.textures.job.Texture(ref)
	b.uvNames[kind] = bound.uvSet
	return true
}

// setDiffuse reports whether there is a diffuse texture. One for opacity gives its alpha.
func (b *materialBuilder) setDiffuse(diffuse, opacity *binding) bool {
	switch {
	case diffuse == nil && opacity == nil:
		return false
	case diffuse == nil:
		mask := *opacity
		mask.ref = reading.TextureRef{Name: opacity.ref.Name, Pixels: plainImage(255, 255, 255), Opacity: &opacity.ref}
		b.set(scene.DiffuseMap, &mask)
		return false
	case opacity != nil && opacity.ref.Name != diffuse.ref.Name:
		b.textures.checkAligned(b.object, diffuse, opacity)
		diffuse.ref.Opacity = &opacity.ref
	}
	b.set(scene.LightMap, diffuse.lightMap)
	return b.set(scene.DiffuseMap, diffuse)
}

var white = mgl64.Vec3{1, 1, 1}

// color keeps a colour within what can be drawn.
func color(c mgl64.Vec3) mgl32.Vec3 {
	for i := range c {
		if !(c[i] > 0) {
			c[i] = 0
		}
		c[i] = min(c[i], 1e6)
	}
	return geometry.Narrow(c)
}

func unit(value float64) float32 { return min(color(mgl64.Vec3{value})[0], 1) }

func mean(c mgl64.Vec3) float64 { return (c[0] + c[1] + c[2]) / 3 }

// factored returns a colour times its factor or, in a file that has only that, their product.
func (b *materialBuilder) factored(name string, absent mgl64.Vec3) mgl32.Vec3 {
	if !b.has(name+"Color") && b.has(name) {
		return color(b.vector(name, absent))
	}
	return color(b.vector(name+"Color", absent).Mul(b.float(name+"Factor", 1)))
}

// classic reads Lambert and Phong. A texture replaces its colour in the programs that write FBX, which then leave any
// colour there.
func (b *materialBuilder) classic() {
	m := &b.made
	diffuse := b.binding("DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map", "Maya|DiffuseTexture", "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map")
	if !b.setDiffuse(diffuse, b.binding("TransparentColor", "TransparencyFactor")) {
		m.Color = b.factored("Diffuse", white.Mul(0.8)).Vec4(1)
	}
	opacity := 1 - b.float("TransparencyFactor", 0)*mean(b.vector("TransparentColor", mgl64.Vec3{}))
	b.setOpacity(b.ownFloat("Opacity", opacity))
	b.setNormals(b.binding("NormalMap", "Maya|normalCamera", "Maya|TEX_normal_map", "Maya|NormalTexture", "3dsMax|main|norm_map"), b.binding("Bump", "3dsMax|Parameters|bump_map"))

	shininess := b.ownFloat("ShininessExponent", b.ownFloat("Shininess", b.float("ShininessExponent", 0)))
	isLambert := strings.EqualFold(cmp.Or(b.child("ShadingModel").first().text(), b.text("ShadingModel")), "lambert")
	if b.set(scene.SpecularMap, b.binding("SpecularColor", "SpecularFactor", "Maya|SpecularTexture", "3dsMax|main|specular_map")) {
		m.Specular = color(white)
	} else if shininess > 1 && !isLambert {
		// Four lights would wash out a surface that was tuned under one.
		m.Specular = color(b.vector("SpecularColor", mgl64.Vec3{})).Mul(0.5 * unit(b.float("SpecularFactor", 1)))
	}
	if shininess > 1 {
		m.Glossiness = float32(min(shininess, 1e4))
	}
	m.Emission = b.factored("Emissive", mgl64.Vec3{})
	if b.set(scene.EmissionMap, b.binding("EmissiveColor", "EmissiveFactor", "Maya|emissionColor", "Maya|TEX_emissive_map", "3dsMax|main|emit_color_map")) {
		m.Emission = color(white)
	}
}

// encodeColors brings Blender's colours, which are in linear light, into the gamma space that Phong is lit in.
func (b *materialBuilder) encodeColors() {
	b.made.Color = writing.ToGamma(b.made.Color)
	b.made.Emission = writing.ToGamma(b.made.Emission.Vec4(1)).Vec3()
}

func (b *materialBuilder) ownFloat(name string, absent float64) float64 {
	if !b.has(name) {
		return absent
	}
	return b.float(name, absent)
}

// setOpacity passes over 0: exporters disagree on which end of the scale is opaque, and nobody means a mesh to be
// invisible.
func (b *materialBuilder) setOpacity(opacity float64) {
	if opacity > 0 && opacity < 1 {
		b.made.Color[3] = float32(opacity)
	}
}

func (b *materialBuilder) setNormals(normals, bump *binding) {
	if !b.set(scene.NormalMap, normals) {
		b.set(scene.NormalMap, bump, reading.Filter{Kind: reading.HeightsIfGrey})
	}
}

// blenderRoughness undoes the way that Blender writes it as a Phong exponent.
func blenderRoughness(shininess float64) float64 { return 1 - math.Sqrt(max(shininess, 0))/10 }
