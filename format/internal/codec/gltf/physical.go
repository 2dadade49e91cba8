package gltf

import (
	"encoding/json"
	"strings"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// A physicalExtension is one of those that scene.Physical holds. Reading, writing and animation pointers share the table.
type physicalExtension struct {
	name    string
	factors []physicalFactor
	maps    []physicalMap
}

type physicalFactor struct {
	key   string
	field scene.Field
}

type physicalMap struct {
	key  string
	kind scene.MapKind
}

var physicalExtensions = []physicalExtension{
	{"KHR_materials_ior", []physicalFactor{{"ior", scene.IORField}}, nil},
	{
		"KHR_materials_transmission",
		[]physicalFactor{{"transmissionFactor", scene.TransmissionField}},
		[]physicalMap{{"transmissionTexture", scene.TransmissionMap}},
	},
	{
		"KHR_materials_volume",
		[]physicalFactor{
			{"thicknessFactor", scene.ThicknessField}, {"attenuationDistance", scene.AttenuationDistanceField},
			{"attenuationColor", scene.AttenuationColorField},
		},
		[]physicalMap{{"thicknessTexture", scene.ThicknessMap}},
	},
	{"KHR_materials_dispersion", []physicalFactor{{"dispersion", scene.DispersionField}}, nil},
	{
		"KHR_materials_specular",
		[]physicalFactor{{"specularFactor", scene.SpecularWeightField}, {"specularColorFactor", scene.SpecularColorField}},
		[]physicalMap{{"specularTexture", scene.SpecularWeightMap}, {"specularColorTexture", scene.SpecularColorMap}},
	},
	{
		"KHR_materials_clearcoat",
		[]physicalFactor{{"clearcoatFactor", scene.ClearcoatField}, {"clearcoatRoughnessFactor", scene.ClearcoatRoughnessField}},
		[]physicalMap{
			{"clearcoatTexture", scene.ClearcoatMap}, {"clearcoatRoughnessTexture", scene.ClearcoatRoughnessMap},
			{"clearcoatNormalTexture", scene.ClearcoatNormalMap},
		},
	},
	{
		"KHR_materials_sheen",
		[]physicalFactor{{"sheenColorFactor", scene.SheenColorField}, {"sheenRoughnessFactor", scene.SheenRoughnessField}},
		[]physicalMap{{"sheenColorTexture", scene.SheenColorMap}, {"sheenRoughnessTexture", scene.SheenRoughnessMap}},
	},
	{
		"KHR_materials_anisotropy",
		[]physicalFactor{{"anisotropyStrength", scene.AnisotropyField}, {"anisotropyRotation", scene.AnisotropyRotationField}},
		[]physicalMap{{"anisotropyTexture", scene.AnisotropyMap}},
	},
	{
		"KHR_materials_iridescence",
		[]physicalFactor{
			{"iridescenceFactor", scene.IridescenceField}, {"iridescenceIor", scene.IridescenceIORField},
			{"iridescenceThicknessMinimum", scene.IridescenceThicknessMinField}, {"iridescenceThicknessMaximum", scene.IridescenceThicknessMaxField},
		},
		[]physicalMap{{"iridescenceTexture", scene.IridescenceMap}, {"iridescenceThicknessTexture", scene.IridescenceThicknessMap}},
	},
	{
		"KHR_materials_diffuse_transmission",
		[]physicalFactor{
			{"diffuseTransmissionFactor", scene.DiffuseTransmissionField}, {"diffuseTransmissionColorFactor", scene.DiffuseTransmissionColorField},
		},
		[]physicalMap{
			{"diffuseTransmissionTexture", scene.DiffuseTransmissionMap}, {"diffuseTransmissionColorTexture", scene.DiffuseTransmissionColorMap},
		},
	},
}

// addPhysical reads the extensions of physicalExtensions.
func (r *materialReader) addPhysical(m *scene.Material, extensions map[string]json.RawMessage, place string) {
	for _, extension := range physicalExtensions {
		source, present := extensions[extension.name]
		if !present {
			continue
		}
		if m.Physical == nil {
			m.Physical = new(scene.NewPhysical())
		}
		from := place + " " + extension.name
		members := decodeMember[map[string]json.RawMessage](r.input, source, from)
		for _, factor := range extension.factors {
			for c, number := range r.numbers(members[factor.key], factor.field.Width(), from+"."+factor.key) {
				*m.Physical.Component(factor.field, c) = number
			}
		}
		for _, slot := range extension.maps {
			use := decodeMember[*textureUseJSON](r.input, members[slot.key], from+"."+slot.key)
			if use == nil {
				continue
			}
			r.setMap(m, slot.kind, use, from)
			if slot.kind == scene.ClearcoatNormalMap {
				m.Physical.ClearcoatNormalScale = or(use.Scale, 1)
			}
		}
	}
}

// decodeMember decodes a value that the document kept as text. An absent one is the zero value.
func decodeMember[T any](in *input, source json.RawMessage, place string) (value T) {
	if source == nil {
		return value
	}
	if d := decodeJSON(source, in.job.Limits, &value); d.mismatch != nil {
		in.fail(place, "it cannot be %s", excerpt(source))
	}
	return value
}

// numbers decodes a number or a list of them. It returns none for a member that is absent or null.
func (r *materialReader) numbers(source json.RawMessage, width int, place string) []float32 {
	if width == 1 {
		// Some exporters write the largest double for an attenuation distance that is infinite.
		number := decodeMember[*float64](r.input, source, place)
		if number == nil || !geometry.Finite([]float32{float32(*number)}) {
			return nil
		}
		return []float32{float32(*number)}
	}
	list := decodeMember[[]float32](r.input, source, place)
	if list != nil && len(list) < width {
		r.fail(place, "it has %d numbers, and needs %d", len(list), width)
	}
	return list[:min(len(list), width)]
}

func excerpt(source json.RawMessage) string {
	return strings.ToValidUTF8(strings.Join(strings.Fields(string(source[:min(len(source), 40)])), " "), "")
}
