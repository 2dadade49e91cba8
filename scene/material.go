package scene

import (
	"github.com/go-gl/mathgl/mgl32"
)

// An Equation is a shading model.
type Equation uint8

// The shading models.
const (
	// Classic is Phong lighting in gamma space.
	Classic Equation = iota
	// Unlit shows the diffuse colour as it is.
	Unlit
	// MetalRough is GGX in linear light. The specular map holds roughness in green and metalness in blue.
	MetalRough
	// SpecularGloss is GGX in linear light. The specular map holds the colour, and glossiness in alpha.
	SpecularGloss
)

// An AlphaMode says what a surface's alpha does.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // alpha testing: discarded below AlphaLimit, and opaque elsewhere
	Blend
)

// A MapKind is a texture slot of a material.
type MapKind uint8

// The slots of Material.Maps.
const (
	DiffuseMap MapKind = iota
	NormalMap
	SpecularMap
	EmissionMap
	LightMap // multiplies the diffuse colour; under a physically based model its red is ambient occlusion
	MapKinds
)

func (k MapKind) String() string { return mapNames[k] }

// A Material describes a surface. Each colour multiplies its map, and an absent map counts as white.
type Material struct {
	Name     string
	Equation Equation
	Maps     [MapKinds]Map

	Color      mgl32.Vec4
	Specular   mgl32.Vec3
	Glossiness float32 // the exponent under Classic; 0 to 1 under SpecularGloss
	Emission   mgl32.Vec3

	Metalness, Roughness float32
	NormalScale          float32
	Occlusion            float32 // how much of the occlusion map applies
	// Linear says that the colours above, and vertex colours, are in linear light.
	Linear bool

	Alpha       AlphaMode
	AlphaLimit  float32 // the alpha cutoff
	DoubleSided bool
	// IgnoreVertexAlpha says that the alpha of vertex colours is data, such as a mask, and not opacity.
	IgnoreVertexAlpha bool

	// Physical is nil for a material with none of its extensions. It has further maps: see AllMaps.
	Physical *Physical
	// Script, unless it is nil, says how the surface is drawn. The other fields are then the nearest to it, for exports,
	// picking and debug views.
	Script *ShaderScript
	Extras Extras
}

// NewMaterial returns a white, matt, opaque material.
func NewMaterial(name string) Material {
	return Material{Name: name, Color: mgl32.Vec4{1, 1, 1, 1}, Glossiness: 32, Roughness: 1, NormalScale: 1, Occlusion: 1}
}

// PlainColor is that of a model with no material: a grey that the lights do not burn out.
func PlainColor() mgl32.Vec4 { return mgl32.Vec4{0.76, 0.76, 0.78, 1} }

// A Wrap is a texture wrap mode: what a map shows outside 0..1.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// A Map is one use of an image. Its zero value is an absent map.
type Map struct {
	Image        *Image
	UVSet        int
	WrapU, WrapV Wrap
	Nearest      bool        // magnify with nearest-neighbour filtering
	NoMips       bool        // minify without mipmaps
	Transform    *mgl32.Mat3 // applied to (u, v, 1); nil for none
}

// A Variant is a named choice of materials: a package's material, or a skin of a classic game model.
type Variant struct {
	Name      string
	Materials []int // by mesh
}

// MaterialOf returns the material that a mesh has in a variant. With None it has its own.
func (m *Model) MaterialOf(mesh, variant int) *Material {
	if variant == None {
		return &m.Materials[m.Meshes[mesh].Material]
	}
	return &m.Materials[m.Variants[variant].Materials[mesh]]
}
