package scene

import (
	"iter"

	"github.com/go-gl/mathgl/mgl32"
)

// The slots of a material's Physical, which follow those of Material.Maps. Each multiplies the factor of its name.
const (
	TransmissionMap             MapKind = MapKinds + iota // in red
	ThicknessMap                                          // in green
	SpecularWeightMap                                     // in alpha
	SpecularColorMap                                      // a colour
	ClearcoatMap                                          // in red
	ClearcoatRoughnessMap                                 // in green
	ClearcoatNormalMap                                    // without it the coat has the mesh's own normals
	SheenColorMap                                         // a colour
	SheenRoughnessMap                                     // in alpha
	AnisotropyMap                                         // the direction in red and green, and the strength in blue
	IridescenceMap                                        // in red
	IridescenceThicknessMap                               // green runs from the least thickness to the greatest
	DiffuseTransmissionMap                                // in alpha
	DiffuseTransmissionColorMap                           // a colour
	AllMapKinds
)

var mapNames = [AllMapKinds]string{
	"diffuse", "normal", "specular", "emission", "light", "transmission", "thickness", "specular weight", "specular colour",
	"clearcoat", "clearcoat roughness", "clearcoat normal", "sheen colour", "sheen roughness", "anisotropy", "iridescence",
	"iridescence thickness", "diffuse transmission", "diffuse transmission colour",
}

// Physical holds what glTF's material extensions add to MetalRough, in their units. Colours are in linear light.
type Physical struct {
	// IOR is the index of refraction. 0 stands for infinity.
	IOR float32

	Transmission float32
	// Thickness is in the mesh's own space. At 0 the surface is a thin wall, and bounds no volume.
	Thickness float32
	// White light has AttenuationColor after AttenuationDistance, in world space. At a distance of 0 nothing is absorbed.
	AttenuationDistance float32
	AttenuationColor    mgl32.Vec3
	Dispersion          float32 // 20 over the Abbe number

	SpecularWeight float32
	SpecularColor  mgl32.Vec3

	Clearcoat, ClearcoatRoughness, ClearcoatNormalScale float32

	SheenColor     mgl32.Vec3
	SheenRoughness float32

	Anisotropy         float32
	AnisotropyRotation float32 // radians, from the tangent toward the bitangent

	Iridescence, IridescenceIOR                      float32
	IridescenceThicknessMin, IridescenceThicknessMax float32 // nanometres

	DiffuseTransmission      float32
	DiffuseTransmissionColor mgl32.Vec3

	maps [AllMapKinds - MapKinds]Map
}

// NewPhysical returns the defaults, which change nothing about a material.
func NewPhysical() Physical {
	white := mgl32.Vec3{1, 1, 1}
	return Physical{
		IOR: 1.5, AttenuationColor: white, SpecularWeight: 1, SpecularColor: white, ClearcoatNormalScale: 1,
		IridescenceIOR: 1.3, IridescenceThicknessMin: 100, IridescenceThicknessMax: 400, DiffuseTransmissionColor: white,
	}
}

// Map returns a slot of any kind. It is nil for one of Physical, if the material has none.
func (m *Material) Map(kind MapKind) *Map {
	switch {
	case kind < MapKinds:
		return &m.Maps[kind]
	case m.Physical != nil:
		return &m.Physical.maps[kind-MapKinds]
	}
	return nil
}

// AllMaps yields each map that has an image, those of Physical included.
func (m *Material) AllMaps() iter.Seq2[MapKind, *Map] {
	return func(yield func(MapKind, *Map) bool) {
		for kind := range AllMapKinds {
			use := m.Map(kind)
			if use == nil || use.Image != nil && !yield(kind, use) {
				return
			}
		}
	}
}

// UsesImage reports whether any of the material's maps shows an image.
func (m *Material) UsesImage(image *Image) bool {
	for _, use := range m.AllMaps() {
		if use.Image == image {
			return true
		}
	}
	return false
}

// Clone returns a copy that can be changed, since it shares no Physical.
func (m *Material) Clone() Material {
	copied := *m
	if m.Physical != nil {
		copied.Physical = new(*m.Physical)
	}
	return copied
}

// TangentUVSet reports whether the material needs tangents, and which UV set they follow.
func (m *Material) TangentUVSet() (set int, needed bool) {
	for _, kind := range [...]MapKind{NormalMap, ClearcoatNormalMap, AnisotropyMap} {
		if use := m.Map(kind); use != nil && use.Image != nil {
			return use.UVSet, true
		}
	}
	return 0, m.Physical != nil && m.Physical.Anisotropy > 0
}

// MapName returns what artists call a map of this material. Two of the slots hold other things under other equations.
func (m *Material) MapName(kind MapKind) string {
	switch {
	case kind == SpecularMap && m.Equation == MetalRough:
		return "metal-roughness"
	case kind == SpecularMap && m.Equation == SpecularGloss:
		return "specular-glossiness"
	case kind == LightMap && !m.HoldsColor(kind):
		return "occlusion"
	}
	return kind.String()
}

// HoldsColor reports whether the red, green and blue of a map are an sRGB colour, and not plain numbers.
func (m *Material) HoldsColor(kind MapKind) bool {
	switch kind {
	case DiffuseMap, EmissionMap, SpecularColorMap, SheenColorMap, DiffuseTransmissionColorMap:
		return true
	case SpecularMap:
		return m.Equation != MetalRough
	case LightMap:
		return m.Equation == Classic || m.Equation == Unlit
	}
	return false
}
