package gltf

import (
	"encoding/json"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// members are those of a JSON object whose keys come from a table.
type members map[string]json.RawMessage

func setMember[T any](m members, key string, value T) {
	m[key], _ = json.Marshal(value) // numbers that were read from JSON are finite
}

// physicalMembers returns what an extension has to say of a material: nothing, if all of it is at its default.
func (w *writer) physicalMembers(index int, extension physicalExtension) members {
	m, defaults := &w.model.Materials[index], scene.NewPhysical()
	made := members{}
	for _, factor := range extension.factors {
		_, differs := w.animated[scene.Parameter{Field: factor.field, Index: index}]
		var value []float32
		for c := range factor.field.Width() {
			number := *m.Physical.Component(factor.field, c)
			differs = differs || number != *defaults.Component(factor.field, c)
			value = append(value, inRange(factor.field, number))
		}
		switch {
		case !differs:
		case factor.field == scene.AttenuationDistanceField && value[0] == 0:
			setMember(made, factor.key, float32(math.MaxFloat32))
		case len(value) == 1:
			setMember(made, factor.key, value[0])
		default:
			setMember(made, factor.key, value)
		}
	}
	for _, slot := range extension.maps {
		use := w.textureUse(index, slot.kind)
		if use == nil {
			continue
		}
		if slot.kind == scene.ClearcoatNormalMap {
			use.Scale = &m.Physical.ClearcoatNormalScale
		}
		setMember(made, slot.key, use)
	}
	return made
}

// inRange brings a number into the range that the schema allows for its field.
func inRange(field scene.Field, number float32) float32 {
	switch field {
	case scene.AnisotropyRotationField:
		return number
	case scene.IORField:
		if number == 0 {
			return 0
		}
		return max(number, 1)
	case scene.IridescenceIORField:
		return max(number, 1)
	case scene.ThicknessField, scene.AttenuationDistanceField, scene.DispersionField, scene.SpecularColorField,
		scene.IridescenceThicknessMinField, scene.IridescenceThicknessMaxField:
		return max(number, 0)
	}
	return mgl32.Clamp(number, 0, 1)
}

func (w *writer) setPhysical(out *outMaterial, index int) {
	if m := &w.model.Materials[index]; m.Physical == nil || m.Equation != scene.MetalRough {
		return
	}
	for _, extension := range physicalExtensions {
		if made := w.physicalMembers(index, extension); len(made) > 0 {
			extend(w, out, extension.name, made)
		}
	}
}

// extend gives a material an extension.
func extend[T any](w *writer, out *outMaterial, name string, value T) {
	w.uses(name)
	setMember(out.Extensions, name, value)
}
