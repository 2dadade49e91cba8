// Package stage works out a stage of a Quake III shader script at one moment, as the numbers that
// shaders/stage_vertex.glsl takes. It knows no OpenGL.
package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Uniforms has the layout of uStage in shaders/stage.glsl.
type Uniforms struct {
	Color   mgl32.Vec4
	Options mgl32.Vec4    // the TexCoordGen, SpecularAlpha, the AlphaFunc, and whether it blends
	Move    mgl32.Vec4    // all the MoveDeforms together; w is 1 for a polygon offset
	Vectors [2]mgl32.Vec4 // the TexCoordVectors; the first one's w is the PortalRange
	Mods    [scene.MaxTexCoordMods]texCoordMod
	Deforms [scene.MaxVertexDeforms]displacement
	Wobbles [scene.MaxVertexDeforms]mgl32.Vec4 // of each NormalDeform, the amplitude and the phase
}

// A texCoordMod is an affine map, and then turbulence.
type texCoordMod struct {
	linear           mgl32.Mat2
	offset           mgl32.Vec2
	amplitude, phase float32
}

// A displacement is a wave along the normal, whose phase gains the dot product of spread and (x, y, z, s).
type displacement struct {
	form, base, amplitude, phase float32
	spread                       mgl32.Vec4
}

func number(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// Evaluate returns a stage's uniforms.
func Evaluate(script *scene.ShaderScript, s *scene.Stage, seconds float64) Uniforms {
	u := Uniforms{
		Color:   s.Color,
		Options: mgl32.Vec4{float32(s.TexCoordGen), number(s.SpecularAlpha), float32(s.AlphaFunc), number(s.Blends())},
		Move:    mgl32.Vec4{3: number(script.PolygonOffset)},
		Vectors: [2]mgl32.Vec4{s.TexCoordVectors[0].Vec4(s.PortalRange), s.TexCoordVectors[1].Vec4(0)},
	}
	if s.ColorWave != nil {
		u.Color = u.Color.Vec3().Mul(mgl32.Clamp(waveAt(s.ColorWave, seconds), 0, 1)).Vec4(u.Color[3])
	}
	if s.AlphaWave != nil {
		u.Color[3] *= mgl32.Clamp(waveAt(s.AlphaWave, seconds), 0, 1)
	}
	for i := range u.Mods {
		u.Mods[i].linear = mgl32.Ident2()
		if i < len(s.TexCoordMods) {
			u.Mods[i] = modAt(&s.TexCoordMods[i], seconds)
		}
	}
	for i := range min(len(script.Deforms), len(u.Deforms)) {
		d := &script.Deforms[i]
		along := displacement{form: float32(d.Wave.Form), base: d.Wave.Base, amplitude: d.Wave.Amplitude, phase: float32(phaseAt(&d.Wave, seconds))}
		switch d.Kind {
		case scene.WaveDeform:
			along.spread = mgl32.Vec4{d.Spread, d.Spread, d.Spread, 0}
			u.Deforms[i] = along
		case scene.BulgeDeform:
			along.spread[3] = d.Spread
			u.Deforms[i] = along
		case scene.NormalDeform:
			u.Wobbles[i] = mgl32.Vec4{along.amplitude, along.phase}
		case scene.MoveDeform:
			u.Move = u.Move.Add(d.Direction.Mul(waveAt(&d.Wave, seconds)).Vec4(0))
		}
	}
	return u
}

// Frame returns the map that a stage shows, or nil for white.
func Frame(s *scene.Stage, seconds float64) *scene.Map {
	if len(s.Frames) == 0 {
		return nil
	}
	const slack = 1e-4 // a time on a frame's start may have been rounded to just before it
	step := math.Floor(max(0, seconds*float64(s.FrameRate)) + slack)
	return &s.Frames[int(math.Mod(step, float64(len(s.Frames))))]
}

// Reach returns how far a script's waves can move a vertex, in the mesh's units.
func Reach(script *scene.ShaderScript) (reach float32) {
	for _, d := range script.Deforms {
		peak := mgl32.Abs(d.Wave.Base) + mgl32.Abs(d.Wave.Amplitude)
		switch d.Kind {
		case scene.MoveDeform:
			peak *= d.Direction.Len()
		case scene.NormalDeform:
			peak = 0
		}
		reach += peak
	}
	return reach
}

func modAt(mod *scene.TexCoordMod, seconds float64) texCoordMod {
	aboutMiddle := func(linear mgl32.Mat2) texCoordMod {
		middle := mgl32.Vec2{0.5, 0.5}
		return texCoordMod{linear: linear, offset: middle.Sub(linear.Mul2x1(middle))}
	}
	switch mod.Kind {
	case scene.ScrollMod:
		return texCoordMod{linear: mgl32.Ident2(), offset: mgl32.Vec2{
			float32(fract(float64(mod.Speed[0]) * seconds)), float32(fract(float64(mod.Speed[1]) * seconds)),
		}}
	case scene.RotateMod:
		return aboutMiddle(mgl32.Rotate2D(float32(-2 * math.Pi * fract(float64(mod.Speed[0])*seconds/360))))
	case scene.StretchMod:
		const least = 1e-4
		size := float64(waveAt(&mod.Wave, seconds))
		return aboutMiddle(mgl32.Ident2().Mul(float32(1 / math.Copysign(max(math.Abs(size), least), size))))
	case scene.TurbulenceMod:
		return texCoordMod{linear: mgl32.Ident2(), amplitude: mod.Wave.Amplitude, phase: float32(phaseAt(&mod.Wave, seconds))}
	default:
		return texCoordMod{linear: mod.Matrix.Mat2(), offset: mod.Matrix.Col(2).Vec2()}
	}
}

func fract(x float64) float64 { return x - math.Floor(x) }

func phaseAt(w *scene.Wave, seconds float64) float64 {
	return fract(float64(w.Phase) + seconds*float64(w.Frequency))
}

func waveAt(w *scene.Wave, seconds float64) float32 {
	var y float64
	x := phaseAt(w, seconds)
	switch w.Form {
	case scene.SineWave:
		y = math.Sin(2 * math.Pi * x)
	case scene.SquareWave:
		y = 1 - 2*math.Floor(2*x)
	case scene.TriangleWave:
		y = 4*math.Abs(fract(x-0.25)-0.5) - 1
	case scene.SawtoothWave:
		y = x
	case scene.InverseSawtoothWave:
		y = 1 - x
	case scene.NoiseWave:
		y = noise((seconds + float64(w.Phase)) * float64(w.Frequency))
	}
	return w.Base + w.Amplitude*float32(y)
}

// noise is value noise: straight lines between values from -1 to 1 at the whole numbers.
func noise(x float64) float64 {
	at := func(n float64) float64 { return 2*fract(math.Sin(n*12.9898)*43758.5453) - 1 }
	whole := math.Floor(x)
	return at(whole) + (x-whole)*(at(whole+1)-at(whole))
}
