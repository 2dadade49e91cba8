package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A ShaderScript is a Quake III shader: it draws a surface once for each of its stages. Positions and directions in it
// are in the mesh's own space.
type ShaderScript struct {
	Name   string
	Origin Origin
	// Text holds its own statements as they were written, without those of its stages.
	Text []string
	// Stages is empty for one that draws nothing.
	Stages  []Stage
	Deforms []VertexDeform
	Cull    Cull
	// Sort orders the surfaces, lowest first.
	Sort          float32
	PolygonOffset bool
	// ClampTime, unless it is 0, is the time at which the script stops moving.
	ClampTime float32
}

// Two values of ShaderScript.Sort.
const (
	OpaqueSort  = 3
	BlendedSort = 9
)

// A Cull says which faces are left out.
type Cull uint8

// The ways to cull.
const (
	CullBackFaces Cull = iota
	CullFrontFaces
	CullNoFaces
)

// MaxTexCoordMods is how many one stage can have.
const MaxTexCoordMods = 4

// A Stage is one pass of a shader script: a map times a colour, blended with what has been drawn.
type Stage struct {
	Text []string // its statements as they were written
	// Frames holds the map, or those that an animated map steps through. With none, it is white.
	Frames    []Map
	FrameRate float32

	Source, Destination BlendFactor
	AlphaFunc           AlphaFunc
	DepthWrite          bool
	DepthEqual          bool // it is drawn only where the depth is equal, and not also where it is less

	// Lit multiplies the colour by the diffuse lighting.
	Lit   bool
	Color mgl32.Vec4
	// ColorWave and AlphaWave, unless nil, multiply the colour and its alpha, within 0 to 1.
	ColorWave, AlphaWave *Wave
	// SpecularAlpha multiplies the alpha by the highlight of the game's fixed light.
	SpecularAlpha bool
	// PortalRange, unless it is 0, multiplies the alpha by the distance to the eye over this range, up to 1.
	PortalRange float32

	TexCoordGen TexCoordGen
	// TexCoordVectors give s and t, for VectorTexCoords, as their dot products with the position.
	TexCoordVectors [2]mgl32.Vec3
	TexCoordMods    []TexCoordMod
}

// Blends reports whether what has been drawn takes any part in the stage's result.
func (s *Stage) Blends() bool { return s.Source != One || s.Destination != Zero }

// An AlphaFunc is an alpha test, named for the fragments that it keeps.
type AlphaFunc uint8

// The alpha tests.
const (
	AnyAlpha AlphaFunc = iota
	AlphaAboveZero
	AlphaBelowHalf
	AlphaAtLeastHalf
)

// A TexCoordGen says where a stage's texture coordinates come from.
type TexCoordGen uint8

// The generators.
const (
	MeshTexCoords TexCoordGen = iota
	EnvironmentTexCoords
	VectorTexCoords
	// ChromeTexCoords are Half-Life's: 0.5 - 0.5 * the normal in view space.
	ChromeTexCoords
	// ShinyTexCoords are Doomsday's: (1 - z, y) of the normal in view space.
	ShinyTexCoords
)

// A TexCoordMod changes texture coordinates.
type TexCoordMod struct {
	Kind   TexCoordModKind
	Matrix mgl32.Mat3 // of a TransformMod, applied to (s, t, 1)
	Speed  mgl32.Vec2 // of a ScrollMod; for a RotateMod, x is degrees a second
	Wave   Wave       // of a StretchMod or a TurbulenceMod
}

// A TexCoordModKind names a modifier.
type TexCoordModKind uint8

// The modifiers.
const (
	TransformMod TexCoordModKind = iota
	ScrollMod
	RotateMod
	StretchMod
	TurbulenceMod
)

// A Wave is Base + Amplitude * Form(Phase + Frequency * seconds).
type Wave struct {
	Form                              WaveForm
	Base, Amplitude, Phase, Frequency float32
}

// A WaveForm is a function with a period of 1, or noise.
type WaveForm uint8

// The wave forms.
const (
	SineWave WaveForm = iota
	SquareWave
	TriangleWave
	SawtoothWave
	InverseSawtoothWave
	NoiseWave
)

// MaxVertexDeforms is how many one shader script can have.
const MaxVertexDeforms = 3

// A VertexDeform moves the vertices as they are drawn. Bounds, picking and exports do not follow it.
type VertexDeform struct {
	Kind DeformKind
	Wave Wave
	// Spread is what the wave's phase gains for each unit of x + y + z, or in a BulgeDeform for each unit of s.
	Spread    float32
	Direction mgl32.Vec3 // of a MoveDeform
}

// A DeformKind names a vertex deformation.
type DeformKind uint8

// The vertex deformations.
const (
	WaveDeform  DeformKind = iota // along the normal
	BulgeDeform                   // along the normal
	MoveDeform
	// SpriteDeform turns every four vertices into a billboard, and AxialSpriteDeform swivels them about their long axis.
	SpriteDeform
	AxialSpriteDeform
	// NormalDeform moves no vertex. It wobbles the normals, by the wave's amplitude and at its frequency.
	NormalDeform
)

// A StageRef names a stage of a shader script, in a way that outlasts a reload.
type StageRef struct {
	Script string
	Stage  int
}

// Animated reports whether the script, which may be nil, looks different as time passes.
func (s *ShaderScript) Animated() bool {
	return s != nil && (slices.ContainsFunc(s.Deforms, func(d VertexDeform) bool { return d.Wave.Frequency != 0 }) ||
		slices.ContainsFunc(s.Stages, func(stage Stage) bool {
			return len(stage.Frames) > 1 || stage.ColorWave != nil || stage.AlphaWave != nil ||
				slices.ContainsFunc(stage.TexCoordMods, func(m TexCoordMod) bool { return m.Kind != TransformMod })
		}))
}

// Maps returns those of all the stages of a script, which may be nil.
func (s *ShaderScript) Maps() (maps []*Map) {
	if s == nil {
		return nil
	}
	for i := range s.Stages {
		for f := range s.Stages[i].Frames {
			maps = append(maps, &s.Stages[i].Frames[f])
		}
	}
	return maps
}

// DrawsNothing reports whether the material hides its surfaces, as Quake III's nodraw does.
func (m *Material) DrawsNothing() bool { return m.Script != nil && len(m.Script.Stages) == 0 }
