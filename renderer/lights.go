package renderer

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/ibl"
	"plinth/scene"
)

// A lightRig is an instance's lighting, as the shaders take it. shaders/frame.glsl describes the vectors.
type lightRig struct {
	ambient                mgl32.Vec4
	vectors, colors, cones [scene.LightCount]mgl32.Vec4
}

var noCone = mgl32.Vec4{0, 0, 0, 1}

func newLightRig(view *scene.View) lightRig {
	rig := lightRig{ambient: view.Lighting.Ambient.Vec4(1)}
	if view.FlipGreen {
		rig.ambient[3] = -1
	}
	for i, light := range view.Lighting.Lights {
		rig.vectors[i], rig.cones[i] = mgl32.Vec4{0, 1, 0, 0}, noCone
		if !light.On {
			continue
		}
		rig.colors[i] = light.Color.Mul(light.Intensity).Vec4(0)
		if !light.Point {
			rig.vectors[i] = view.LightDirection(i).Vec4(0)
			continue
		}
		rig.vectors[i] = light.Position.Vec4(1)
		if light.Range > 0 {
			rig.colors[i][3] = 1 / (light.Range * light.Range)
		}
	}
	return rig
}

// lightRigOf takes the view by value, to give it the instance's lighting.
func lightRigOf(instance *Instance, view scene.View) lightRig {
	if instance.Lighting != nil {
		view.Lighting = *instance.Lighting
	}
	if game := instance.Model.source.Game; game != nil && game.Fullbright {
		view.Lighting.Ambient = mgl32.Vec3{1, 1, 1}
	}
	rig := newLightRig(&view)
	if len(instance.Model.source.Lights) > 0 && !view.Lighting.Game {
		rig.addOwnLights(instance, &view)
	}
	return rig
}

// A rankedLight is a model's own, and how strongly it lights the model.
type rankedLight struct {
	scene.PosedLight
	strength float32
}

// strongestLights judges each at the subject's middle, but from no nearer than its radius.
func strongestLights(instance *Instance, subject scene.Floor) (strongest [scene.LightCount]rankedLight) {
	for posed := range instance.Model.source.PosedLights(instance.Pose) {
		light := rankedLight{posed, posed.Intensity * ibl.Luminance(posed.Color) / math.Pi}
		if posed.Kind != scene.DirectionalLight {
			distance := max(posed.Position.Sub(subject.Center).Len(), cmp.Or(subject.Radius, 1))
			light.strength /= distance * distance
		}
		for i := range strongest {
			if light.strength > strongest[i].strength {
				light, strongest[i] = strongest[i], light
			}
		}
	}
	return strongest
}

// addOwnLights puts the model's lights in the places of those that are off, and then of the last. Beside a rig they are
// dimmed to its level, since a file's may be thousands of times as strong.
func (rig *lightRig) addOwnLights(instance *Instance, view *scene.View) {
	lights := strongestLights(instance, view.Floor)
	scale, total := float32(1), float32(0)
	for _, light := range lights {
		total += light.strength
	}
	if view.Lighting.AnyOn() && total > 1 {
		scale = 1 / total
	}
	used := 0
	for _, replaceLit := range [...]bool{false, true} {
		for slot := scene.LightCount - 1; slot >= 0; slot-- {
			if view.Lighting.Lights[slot].On == replaceLit && lights[used].strength > 0 {
				rig.setPunctual(slot, &lights[used].PosedLight, scale)
				used++
			}
		}
	}
}

func (rig *lightRig) setPunctual(slot int, light *scene.PosedLight, scale float32) {
	rig.colors[slot], rig.cones[slot] = light.Color.Mul(scale*light.Intensity/math.Pi).Vec4(0), noCone
	if light.Kind == scene.DirectionalLight {
		rig.vectors[slot] = light.Direction.Mul(-1).Vec4(0)
		return
	}
	const endless = 1e-30
	rig.vectors[slot], rig.colors[slot][3] = light.Position.Vec4(1), -endless
	if light.Range > 0 {
		rig.colors[slot][3] = -max(1/(light.Range*light.Range), endless)
	}
	if light.Kind == scene.SpotLight {
		inner, outer := float32(math.Cos(float64(light.InnerCone))), float32(math.Cos(float64(light.OuterCone)))
		steepness := 1 / max(inner-outer, 1e-3)
		rig.cones[slot] = light.Direction.Mul(-steepness).Vec4(-outer * steepness)
	}
}

func (rig lightRig) anyOn() bool { return rig.colors != [scene.LightCount]mgl32.Vec4{} }

func (rig *lightRig) features() (needed features) {
	for _, vector := range rig.vectors {
		needed |= pointLights.when(vector[3] != 0)
	}
	return needed
}

// colorAt returns a light's colour after its falloff with distance.
func (rig *lightRig) colorAt(light int, point mgl32.Vec3) mgl32.Vec3 {
	color, distance2 := rig.colors[light], rig.vectors[light].Vec3().Sub(point).LenSqr()
	if color[3] < 0 {
		return color.Vec3().Mul(1 / max(distance2, 1e-12))
	}
	return color.Vec3().Mul(1 / (1 + distance2*color[3]))
}
