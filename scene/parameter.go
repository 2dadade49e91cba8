package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Parameter is a property of a material, a light or a camera that clips change: the target of an animation pointer.
type Parameter struct {
	Field Field
	Index int        // of the material, the light or the camera
	Map   MapKind    // for the fields of a texture transform
	Rest  mgl32.Vec4 // its first Field.Width components
}

// TargetName returns the name of a parameter's material, light or camera, or "@N".
func (m *Model) TargetName(p Parameter) string {
	switch {
	case p.Field.OfMaterial():
		return nameOrIndex(m.Materials[p.Index].Name, p.Index)
	case p.Field.OfCamera():
		return m.CameraName(p.Index)
	}
	return m.LightName(p.Index)
}

// A ParameterChannel holds the keyframes of one of Model.Parameters. Its Node and Property mean nothing.
type ParameterChannel struct {
	Parameter int
	Channel
}

// A Field is what a parameter changes.
type Field uint8

// The fields. Where a model has one of TextureOffset, TextureRotation and TextureScale as a parameter, it has all three
// in this order, since they make one matrix. The same goes for EmissiveFactor and EmissiveStrength.
const (
	BaseColorField Field = iota
	MetalnessField
	RoughnessField
	AlphaLimitField
	NormalScaleField
	OcclusionField
	EmissiveFactorField
	EmissiveStrengthField
	TextureOffsetField
	TextureRotationField
	TextureScaleField

	// Those of a material's Physical, which it then has.
	IORField
	TransmissionField
	ThicknessField
	AttenuationDistanceField
	AttenuationColorField
	DispersionField
	SpecularWeightField
	SpecularColorField
	ClearcoatField
	ClearcoatRoughnessField
	ClearcoatNormalScaleField
	SheenColorField
	SheenRoughnessField
	AnisotropyField
	AnisotropyRotationField
	IridescenceField
	IridescenceIORField
	IridescenceThicknessMinField
	IridescenceThicknessMaxField
	DiffuseTransmissionField
	DiffuseTransmissionColorField

	LightColorField
	LightIntensityField
	LightRangeField
	InnerConeField
	OuterConeField

	FieldOfViewField
	AspectRatioField
	HalfWidthField
	HalfHeightField
	NearField
	FarField
)

// OfMaterial reports whether the field is a material's.
func (f Field) OfMaterial() bool { return f < LightColorField }

// OfPhysical reports whether the field is in a material's Physical.
func (f Field) OfPhysical() bool { return f >= IORField && f.OfMaterial() }

// OfCamera reports whether the field is a camera's. What is neither a camera's nor a material's is a light's.
func (f Field) OfCamera() bool { return f >= FieldOfViewField }

// Width returns how many components the field has.
func (f Field) Width() int {
	switch f {
	case BaseColorField:
		return 4
	case EmissiveFactorField, AttenuationColorField, SpecularColorField, SheenColorField, DiffuseTransmissionColorField, LightColorField:
		return 3
	case TextureOffsetField, TextureScaleField:
		return 2
	}
	return 1
}

// Animated holds a model's materials, lights and cameras with values for its parameters.
type Animated struct {
	Materials []Material
	Lights    []PunctualLight
	Cameras   []NodeCamera
	// Revision changes whenever a material does.
	Revision int

	values []mgl32.Vec4
}

// NewAnimated returns copies of the model's materials, lights and cameras, at rest.
func NewAnimated(m *Model) *Animated {
	a := &Animated{Materials: make([]Material, len(m.Materials)), Lights: slices.Clone(m.Lights), Cameras: slices.Clone(m.Cameras)}
	for i := range m.Materials {
		a.Materials[i] = m.Materials[i].Clone()
	}
	for _, p := range m.Parameters {
		if p.Field == TextureOffsetField {
			a.Materials[p.Index].Map(p.Map).Transform = new(mgl32.Mat3)
		}
		a.values = append(a.values, p.Rest)
	}
	a.Set(m.Parameters, a.values)
	return a
}

// Set gives each of the model's parameters a value.
func (a *Animated) Set(parameters []Parameter, values []mgl32.Vec4) {
	for i, p := range parameters {
		value := values[i]
		if p.Field.OfMaterial() && value != a.values[i] {
			a.Revision++
		}
		a.values[i] = value
		switch p.Field {
		case EmissiveStrengthField:
			a.Materials[p.Index].Emission = a.Materials[p.Index].Emission.Mul(value[0])
		case TextureOffsetField, TextureRotationField:
		case TextureScaleField:
			*a.Materials[p.Index].Map(p.Map).Transform = UVTransform(values[i-2].Vec2(), values[i-1][0], value.Vec2())
		default:
			for c := range p.Field.Width() {
				*a.Component(p, c) = value[c]
			}
		}
	}
}

// UVTransform returns a texture transform. The rotation is in radians, counter-clockwise as the image is seen, with v downward.
func UVTransform(offset mgl32.Vec2, rotation float32, scale mgl32.Vec2) mgl32.Mat3 {
	return mgl32.Translate2D(offset[0], offset[1]).Mul3(mgl32.HomogRotate2D(-rotation)).Mul3(mgl32.Scale2D(scale[0], scale[1]))
}

// Component returns where one number of a parameter is kept. It is nil for the emissive strength and for a texture
// transform, which are kept only as products.
func (a *Animated) Component(p Parameter, component int) *float32 {
	switch {
	case p.Field.OfPhysical():
		return a.Materials[p.Index].Physical.Component(p.Field, component)
	case p.Field.OfMaterial():
		m := &a.Materials[p.Index]
		return [IORField]*float32{
			&m.Color[component], &m.Metalness, &m.Roughness, &m.AlphaLimit, &m.NormalScale, &m.Occlusion, &m.Emission[component%3],
		}[p.Field]
	case p.Field.OfCamera():
		c := &a.Cameras[p.Index]
		return [...]*float32{&c.FieldOfView, &c.AspectRatio, &c.HalfWidth, &c.HalfHeight, &c.Near, &c.Far}[p.Field-FieldOfViewField]
	}
	l := &a.Lights[p.Index]
	return [...]*float32{&l.Color[component], &l.Intensity, &l.Range, &l.InnerCone, &l.OuterCone}[p.Field-LightColorField]
}

// Value returns all the components of a parameter that has them.
func (a *Animated) Value(p Parameter) (value mgl32.Vec4) {
	for c := range p.Field.Width() {
		value[c] = *a.Component(p, c)
	}
	return value
}

// Component returns where one number of a field is kept.
func (p *Physical) Component(field Field, component int) *float32 {
	return [...]*float32{
		&p.IOR, &p.Transmission, &p.Thickness, &p.AttenuationDistance, &p.AttenuationColor[component], &p.Dispersion,
		&p.SpecularWeight, &p.SpecularColor[component], &p.Clearcoat, &p.ClearcoatRoughness, &p.ClearcoatNormalScale,
		&p.SheenColor[component], &p.SheenRoughness, &p.Anisotropy, &p.AnisotropyRotation,
		&p.Iridescence, &p.IridescenceIOR, &p.IridescenceThicknessMin, &p.IridescenceThicknessMax,
		&p.DiffuseTransmission, &p.DiffuseTransmissionColor[component],
	}[field-IORField]
}

// MaterialOf is Model.MaterialOf with the pose's animated values.
func (p *Pose) MaterialOf(m *Model, mesh, variant int) *Material {
	if p.Animated == nil {
		return m.MaterialOf(mesh, variant)
	}
	if variant == None {
		return &p.Animated.Materials[m.Meshes[mesh].Material]
	}
	return &p.Animated.Materials[m.Variants[variant].Materials[mesh]]
}
