package renderer

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/ibl"
	"plinth/scene"
)

// illuminationUniforms has the layout of shaders/illumination.glsl.
type illuminationUniforms struct {
	shadowMatrices                              [shadowCount]mgl32.Mat4
	shadowVectors, shadowSources, shadowFilters [shadowCount]mgl32.Vec4

	environmentLevels [ibl.Levels]mgl32.Vec4
	harmonics         [9]mgl32.Vec4
	environmentTurn   mgl32.Vec2
	exposure          float32
	shadowEnd         int32

	depthToDistance   mgl32.Vec4
	pixelSize, random mgl32.Vec2
	sobol             [2]int32
	occlusionRadius   float32
	sourceDensity     float32
}

// illumination is what the passes have worked out of a frame's light.
type illumination struct {
	illuminationUniforms
	environment *ibl.Environment // nil if the frame has no panorama

	buffer  gpu.Buffer
	staging []illuminationUniforms // apart from any Go pointer, as cgo wants it
}

func checkEnvironment(p *scene.Panorama) error {
	if p != nil && (p.Width < 1 || p.Height < 1 || len(p.Radiance) != p.Width*p.Height) {
		return fmt.Errorf("the panorama %q is %dx%d, and has %d texels", p.Name, p.Width, p.Height, len(p.Radiance))
	}
	return nil
}

// chooseLighting settles the features that the frame adds to every draw, and readies the environment for them.
func (p *setupPass) chooseLighting() {
	light, view := &p.illumination, &p.frame.View
	p.added = p.frame.features() | accumulated.when(p.accumulating)
	if p.frame.Shading == scene.LitShading {
		p.added |= noLights.when(!slices.ContainsFunc(p.list.lightRigs, lightRig.anyOn))
	}
	sin, cos := math.Sincos(float64(mgl32.DegToRad(view.Environment.Rotation)))
	light.environment = nil
	light.illuminationUniforms = illuminationUniforms{
		environmentTurn: mgl32.Vec2{float32(cos), float32(sin)}, exposure: float32(math.Exp2(float64(view.Exposure))),
		harmonics: [9]mgl32.Vec4{{1, 1, 1}}, pixelSize: mgl32.Vec2{1 / float32(p.target.Size().X), 1 / float32(p.target.Size().Y)},
	}
	if p.accumulating {
		light.random = p.accumulator.random()
		light.sobol = sobol(reflectionSamples * p.accumulator.frames)
	}
	if light.buffer.ID == 0 { // the shadow maps' shaders declare the block before the frame has filled it
		light.upload()
	}
	if p.added&detailed != 0 || p.list.uses(sheen) {
		p.environments.bindAlbedos()
	}
	// Prefiltering takes a while, so a picture of classic materials does without it where it can.
	lights := p.added&environment != 0 && (p.added&evenAmbient == 0 || p.list.uses(physical|mixedShading))
	if lights || p.frame.showsEnvironment() {
		light.setEnvironment(p.environments.bind(view.Environment.Panorama))
		p.added |= greyEnvironment.when(p.added&detailed == 0 && light.environment.Harmonics.Grey())
	}
}

func (light *illumination) setEnvironment(e *ibl.Environment) {
	light.environment = e
	if e.Sunny {
		light.sourceDensity = (shadowCount - scene.LightCount) * e.SampleDensity()
	}
	width, height := float32(e.Size.X), float32(e.Size.Y)
	for level, area := range e.Areas {
		middle, reach := area.Min.Add(area.Max), float32(area.Dx()-1)/2
		light.environmentLevels[level] = mgl32.Vec4{float32(middle.X) / 2 / width, float32(middle.Y) / 2 / height, reach / width, reach / height}
	}
	for i, factor := range e.Harmonics.Turned(light.environmentTurn.Elem()) {
		light.harmonics[i] = factor.Vec4(0)
	}
}

// setProjection lets shaders turn depth back into distance.
func (light *illumination) setProjection(projection mgl32.Mat4) {
	a, b := projection.At(2, 2), projection.At(2, 3)
	light.depthToDistance = mgl32.Vec4{0, b, 2, a - 1}
	if projection.At(3, 2) == 0 { // orthographic
		light.depthToDistance = mgl32.Vec4{-2, 1 + b, 0, a}
	}
}

func (light *illumination) upload() {
	light.staging = append(light.staging[:0], light.illuminationUniforms)
	gpu.Stream(&light.buffer, light.staging)
	gl.BindBufferBase(gl.UNIFORM_BUFFER, gpu.IlluminationBinding, light.buffer.ID)
}

// uses reports whether any draw has one of those features.
func (l *drawList) uses(wanted features) bool {
	for i := range l.draws {
		if l.draws[i].features&wanted != 0 {
			return true
		}
	}
	return false
}
