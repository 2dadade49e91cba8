package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// LightCount is the number of lights beside the ambient one.
const LightCount = 4

// A Light is a directional light or a point light.
type Light struct {
	On        bool
	Color     mgl32.Vec3
	Intensity float32
	Direction mgl32.Vec3 // toward a directional light

	Point    bool
	Position mgl32.Vec3
	Range    float32 // a point light is half as bright this far away: it falls off as 1 / (1 + (d / Range)^2)
}

// Lighting is the light rig of a view.
type Lighting struct {
	Ambient mgl32.Vec3
	Lights  [LightCount]Light
	// FollowCamera takes the directions in the camera's space, so that the side on view is always lit.
	// Point lights stay where they are.
	FollowCamera bool
	// Game lights models as the engine does: with no environment, none of their own lights, no cast shadows and no
	// computed occlusion.
	Game bool
}

// AnyOn reports whether any of the lights is on.
func (l *Lighting) AnyOn() bool {
	return slices.ContainsFunc(l.Lights[:], func(light Light) bool { return light.On })
}

// EnvironmentLighting returns a rig with no lights: only the environment at its own strength, and a model's own lights.
func EnvironmentLighting() Lighting {
	lighting := StudioLighting()
	for i := range lighting.Lights {
		lighting.Lights[i].On = false
	}
	lighting.Ambient = mgl32.Vec3{1, 1, 1}
	return lighting
}

// StudioLighting returns a warm key, a cool fill, a rim and a bounce light, which follow the camera.
func StudioLighting() Lighting {
	light := func(intensity float32, color, direction mgl32.Vec3) Light {
		return Light{On: true, Color: color, Intensity: intensity, Direction: direction.Normalize()}
	}
	return Lighting{
		Ambient:      mgl32.Vec3{0.40, 0.40, 0.42},
		FollowCamera: true,
		Lights: [LightCount]Light{
			light(0.72, mgl32.Vec3{1, 0.97, 0.92}, mgl32.Vec3{-0.5, 0.6, 0.65}),
			light(0.24, mgl32.Vec3{0.85, 0.91, 1}, mgl32.Vec3{0.8, 0.05, 0.55}),
			light(0.40, mgl32.Vec3{0.92, 0.96, 1}, mgl32.Vec3{0.55, 0.5, -0.7}),
			light(0.10, mgl32.Vec3{1, 0.93, 0.85}, mgl32.Vec3{-0.2, -0.9, 0.3}),
		},
	}
}

// GameLighting returns the engine's own rig, in a sector whose white light has that level, from 0 to 1.
func GameLighting(level float32) Lighting {
	lighting := EnvironmentLighting()
	lighting.Game = true
	// It comes from the west and a little south. A thing faces south, so east is +X and north is -Z.
	white := mgl32.Vec3{1, 1, 1}
	lighting.Lights[0] = Light{On: true, Color: white, Intensity: 1.75 * level, Direction: mgl32.Vec3{-0.401, 0.601, 0.2}.Normalize()}
	lighting.Ambient = white.Mul(0.6 * level)
	lighting.FollowCamera = false
	return lighting
}
