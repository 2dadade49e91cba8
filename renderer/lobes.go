package renderer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

const lobeMapKinds = scene.AllMapKinds - scene.MapKinds

// A lobeRecord is what glTF's extensions add to a material. shaders/lobes.glsl reads it.
type lobeRecord struct {
	specular            mgl32.Vec4 // colour and weight
	volume              mgl32.Vec4 // IOR, transmission, thickness and dispersion
	absorption          mgl32.Vec4
	clearcoat           mgl32.Vec4 // weight, roughness, and normal scale in x and y
	sheen               mgl32.Vec4 // colour and roughness
	anisotropy          mgl32.Vec4 // the cosine and sine of its rotation, and its strength
	iridescence         mgl32.Vec4 // weight, IOR, and the least and the greatest thickness
	diffuseTransmission mgl32.Vec4 // colour and weight
	maps                [lobeMapKinds]mapRecord
}

const lobeRecordTexels = 8 + 3*int(lobeMapKinds)

// hasLobes is false for the equations that the extensions do not apply to.
func hasLobes(material *scene.Material) bool {
	return material.Physical != nil && material.Equation == scene.MetalRough
}

func transmits(material *scene.Material) bool {
	return hasLobes(material) && material.Physical.Transmission > 0
}

func newLobeRecord(p *scene.Physical) lobeRecord {
	// glTF gives an infinite index as 0.
	ior := p.IOR
	if ior == 0 {
		ior = 1e4
	}
	sin, cos := math.Sincos(float64(p.AnisotropyRotation))
	unit := func(value float32) float32 { return mgl32.Clamp(value, 0, 1) } // a cubic curve may overshoot
	record := lobeRecord{
		specular:            p.SpecularColor.Vec4(unit(p.SpecularWeight)),
		volume:              mgl32.Vec4{max(ior, 1), unit(p.Transmission), max(p.Thickness, 0), p.Dispersion},
		clearcoat:           mgl32.Vec4{unit(p.Clearcoat), unit(p.ClearcoatRoughness), p.ClearcoatNormalScale, p.ClearcoatNormalScale},
		sheen:               p.SheenColor.Vec4(unit(p.SheenRoughness)),
		anisotropy:          mgl32.Vec4{float32(cos), float32(sin), unit(p.Anisotropy)},
		iridescence:         mgl32.Vec4{unit(p.Iridescence), max(p.IridescenceIOR, 1), p.IridescenceThicknessMin, p.IridescenceThicknessMax},
		diffuseTransmission: p.DiffuseTransmissionColor.Vec4(unit(p.DiffuseTransmission)),
	}
	if p.AttenuationDistance > 0 {
		for c, kept := range p.AttenuationColor {
			record.absorption[c] = -float32(math.Log(float64(mgl32.Clamp(kept, 1e-20, 1)))) / p.AttenuationDistance
		}
	}
	return record
}

// bindLobes gives a row's binding the material's lobes, with the features that they need.
func (t *materialTable) bindLobes(binding *materialBinding, m *Model, material *scene.Material) {
	p := material.Physical
	record := newLobeRecord(p)
	for kind, use := range material.AllMaps() {
		if region := m.lobeImages.regionOf(use.Image); kind >= scene.MapKinds && region != nil {
			record.maps[kind-scene.MapKinds] = newMapRecord(new(t.filtered(*use)), region)
			binding.lobePage = region.Page
			binding.shading |= lobeMaps | mips | specularLobe.when(kind == scene.SpecularWeightMap || kind == scene.SpecularColorMap)
		}
	}
	binding.lobes = &record
	binding.shading |= lobes | clearcoat.when(p.Clearcoat > 0) | sheen.when(p.SheenColor != mgl32.Vec3{}) | anisotropy.when(p.Anisotropy > 0) |
		iridescence.when(p.Iridescence > 0) | transmission.when(p.Transmission > 0) | diffuseTransmission.when(p.DiffuseTransmission > 0)
}

// gatherLobes lists the records of the rows in use, and points each row at its own. The first record changes nothing,
// and serves the plain materials of a draw that has lobes.
func (t *materialTable) gatherLobes() {
	t.lobes = append(t.lobes[:0], newLobeRecord(new(scene.NewPhysical())))
	for i, binding := range t.bindings[:t.usedRows] {
		t.rows[i].shading &= 1<<shadingModelBits - 1
		if binding.lobes != nil {
			t.rows[i].shading |= uint32(len(t.lobes)*lobeRecordTexels) << shadingModelBits
			t.lobes = append(t.lobes, *binding.lobes)
		}
	}
}
