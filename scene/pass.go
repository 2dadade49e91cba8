package scene

import "github.com/go-gl/mathgl/mgl32"

// A Pass is a render pass: it draws some meshes with one pipeline state. Passes are drawn in order, and nothing
// in them is sorted.
type Pass struct {
	Name    string // empty for the one pass of an asset that declares none
	Origin  Origin
	Meshes  []int // ascending
	Variant int
	Enabled bool

	ShaderName string // as the package gave it
	Shader     Shader // the built-in one that draws it, or the nearest to Custom
	Custom     *CustomShader
	Variables  []Variable // its own, which take precedence over the asset's

	Source, Destination BlendFactor
	Operation           BlendOperation
	DepthTest           DepthTest
	DepthWrite          bool
}

// A Shader is one of the engine's built-in shaders.
type Shader uint8

// The built-in shaders.
const (
	GenericShader Shader = iota
	OpaqueShader
	NonEmissiveShader
	MatteShader
	UnlitShader
)

// A BlendFactor weighs the source or the destination colour.
type BlendFactor uint8

// The blend factors.
const (
	Zero BlendFactor = iota
	One
	SourceColor
	OneMinusSourceColor
	SourceAlpha
	OneMinusSourceAlpha
	DestinationColor
	OneMinusDestinationColor
	DestinationAlpha
	OneMinusDestinationAlpha
)

// A BlendOperation is a blend equation, which combines the weighted colours.
type BlendOperation uint8

// The blend operations.
const (
	Add BlendOperation = iota
	Subtract
	ReverseSubtract
)

// A DepthTest decides whether a fragment is drawn, by its depth against the one stored.
type DepthTest uint8

// The depth tests.
const (
	Less DepthTest = iota
	LessOrEqual
	Equal
	NotEqual
	Greater
	GreaterOrEqual
	Never
	Always // also writes no depth
)

// A Variable is a shader's uniform, as a package declares it.
type Variable struct {
	Name  string
	Value []float32 // its initial value: one to four numbers
	// Wrap holds, by component, a range that the value is brought into for the shader. An empty one does nothing.
	Wrap [4][2]float32
}

// Uniforms are the values that the built-in shaders take.
type Uniforms struct {
	Color                      mgl32.Vec3
	Alpha                      float32
	AlphaLimit                 float32
	OffsetUV                   mgl32.Vec2
	Specular                   float32
	Glossiness                 float32
	Emission                   float32
	Reflection, ReflectionBlur float32
}

// MaterialState holds all that can change about a model's materials and visibility while it plays.
type MaterialState struct {
	Hidden  []bool // by part
	Variant int    // for a model without passes; None gives each mesh its own material
	Passes  []PassState
	// Custom holds, by pass, the value of each of its custom shader's variables.
	Custom     [][]mgl32.Vec4
	Time       float32 // seconds, for shaders
	Reflection int     // which of the asset's
	// StagesOff lists the stages of shader scripts that are left out. It is never changed in place.
	StagesOff []StageRef
}

// A PassState belongs to the model's pass of the same index.
type PassState struct {
	Enabled  bool
	Variant  int
	Uniforms Uniforms
}
