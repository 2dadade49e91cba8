package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
)

// A GameAsset holds what a package says about a model, beyond its materials and its states.
type GameAsset struct {
	Package string // its identifier
	Title   string
	Origin  Origin

	// Globals is the package's record. A run works on a copy of it, in which ID names the asset's own record.
	Globals *script.Record
	ID      string
	// Modules holds what scripts can import, by name.
	Modules map[string]*script.Record
	// Variables are those of the render block, which all passes share.
	Variables []Variable

	Weapon     bool
	Offset     mgl32.Vec3 // of a thing: east, up and north. Of a weapon: left, up and back.
	Autoscale  bool
	Yaw, Pitch Alignment
	// FieldOfView is a weapon's, in degrees across a picture of 16:9.
	FieldOfView float32
	Fullbright  bool

	// Reflections are the cube maps on offer, the default one first.
	Reflections []Reflection
	// Timing is nil unless the game's definitions were at hand.
	Timing *Timing
}

// An Alignment says what a thing faces, as a billboard does.
type Alignment uint8

// The alignments.
const (
	Unaligned Alignment = iota
	ToView
	ToMovement
	AtRandom
)

// A Reflection is a cube map, as six square faces in a row: -X, +Z, +X, -Z, -Y, +Y.
type Reflection struct {
	Name  string
	Image *Image
}

// Timing is what the game's definitions say about an asset's states.
type Timing struct {
	Source string
	States map[string]GameState
	// Entries are the states that the game sends a thing to, by what it does there: "Spawn", "See", "Pain"...
	// A weapon's are "Ready", "Raise", "Fire" and "Lower".
	Entries                []Entry
	Health, Height, Radius float64 // all 0 for a weapon
}

// An Entry names a state by its purpose.
type Entry struct{ Purpose, State string }

// A GameState lasts some tics, or with -1 for ever, and then leads to the next, if there is one.
type GameState struct {
	Tics int
	Next string
}

// MapStretch is how much taller the engine draws the map than models, so a thing of height h is this times h.
const MapStretch = 1.2

// A CustomShader is GLSL that a package wrote against the engine's interface.
type CustomShader struct {
	Name             string
	Origin           Origin
	Vertex, Fragment []Source // in order: the includes, and then the shader's own text
	Defines          [][2]string
	Variables        []Variable // with their defaults
	Maps             []MapKind  // what aBounds, aBounds2... are the rectangles of
}

// A Source is a piece of GLSL, or the name of one of the engine's own files.
type Source struct {
	Text   string
	Origin Origin
	Engine string
}

// WeaponSlope returns the tangent of half the horizontal field of view that the engine has at that aspect ratio.
func (g *GameAsset) WeaponSlope(aspect float32) float32 {
	const narrow, wide = 4.0 / 3, 16.0 / 9
	degrees := g.FieldOfView * (0.825 + 0.175*(mgl32.Clamp(aspect, narrow, wide)-narrow)/(wide-narrow))
	return float32(math.Tan(float64(mgl32.DegToRad(degrees)) / 2))
}

// WeaponCamera looks along a weapon from the player's eye. The slope is the tangent of half its vertical field of view.
func (g *GameAsset) WeaponCamera(slope float32) Camera {
	const distance = 30 // to the camera's target, which matters once it is orbited
	return Camera{
		Target: mgl32.Vec3{-g.Offset[0], -g.Offset[1], g.Offset[2] + distance}, Yaw: 180, Distance: distance,
		FieldOfView: mgl32.RadToDeg(2 * float32(math.Atan(float64(slope)))), FirstPerson: true,
	}
}

// GuideAspects are the aspect ratios that the guides show.
func GuideAspects() [2]float32 { return [2]float32{4.0 / 3, 16.0 / 9} }
