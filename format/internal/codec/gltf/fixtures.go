package gltf

import (
	"math"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var lightTypes = [...]string{scene.DirectionalLight: "directional", scene.PointLight: "point", scene.SpotLight: "spot"}

var manyLights = reading.Problem{Severity: scene.Note, Code: "lights-many"}

// A fixtureReader adds what nodes carry besides meshes: lights and cameras.
type fixtureReader struct {
	*input
	model *scene.Model
	// The model's lights and cameras, by the file's: one for each node that has it.
	lightsOf, camerasOf map[int][]int
}

func newFixtureReader(in *input, model *scene.Model) *fixtureReader {
	return &fixtureReader{in, model, map[int][]int{}, map[int][]int{}}
}

// addLight takes a node's index in the file and in the model.
func (r *fixtureReader) addLight(node, parent int) {
	use := r.Nodes[node].Extensions.Light
	if use == nil {
		return
	}
	source := item(r.input, r.Extensions.Lights.Lights, "lights", use.Light, at("nodes", node))
	if source == nil {
		return
	}
	light := scene.PunctualLight{
		Name: source.Name, Node: parent, Color: or(source.Color, [3]float32{1, 1, 1}), Intensity: or(source.Intensity, 1),
		Range: max(0, source.Range), Extras: extrasOf(source.Extras),
	}
	switch source.Type {
	case lightTypes[scene.DirectionalLight]:
		light.Range = 0
	case lightTypes[scene.PointLight]:
		light.Kind = scene.PointLight
	case lightTypes[scene.SpotLight]:
		light.Kind = scene.SpotLight
		light.InnerCone, light.OuterCone = source.Spot.InnerConeAngle, or(source.Spot.OuterConeAngle, math.Pi/4)
	default:
		r.job.Add(ignoredExtension, r.job.At(at("lights", use.Light)), "it is shown without this light, whose type is %q", source.Type)
		return
	}
	r.lightsOf[use.Light] = append(r.lightsOf[use.Light], len(r.model.Lights))
	r.model.Lights = append(r.model.Lights, light)
	if len(r.model.Lights) == scene.LightCount+1 {
		r.job.Add(manyLights, r.job.At(lightsExtension), "it has more than %d lights, and only the %[1]d strongest shine at a time", scene.LightCount)
	}
}

func (r *fixtureReader) addCamera(node, parent int) {
	index := r.Nodes[node].Camera
	if index == nil {
		return
	}
	source := item(r.input, r.Cameras, "cameras", *index, at("nodes", node))
	if source == nil {
		return
	}
	camera := scene.NodeCamera{Name: source.Name, Node: parent, Extras: extrasOf(source.Extras)}
	if o := source.Orthographic; o != nil && source.Type != "perspective" {
		camera.Orthographic = true
		camera.HalfWidth, camera.HalfHeight, camera.Near, camera.Far = o.XMag, o.YMag, o.ZNear, o.ZFar
	} else if p := source.Perspective; p != nil && p.YFov > 0 {
		camera.FieldOfView, camera.AspectRatio, camera.Near, camera.Far = p.YFov, p.AspectRatio, p.ZNear, p.ZFar
	} else {
		return // it shows nothing
	}
	r.camerasOf[*index] = append(r.camerasOf[*index], len(r.model.Cameras))
	r.model.Cameras = append(r.model.Cameras, camera)
}
