package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// Physically based surfaces are drawn and blended as radiance, in floating point, and then tone mapped onto the picture.
// Classic ones go straight to the picture, since the engine lights and blends them in gamma space. Both share its depth.

// maxCaptures is how often a frame copies what lies behind glass, so that one pane shows through another.
const maxCaptures = 8

// linearShading returns the shading models that a frame draws as radiance. A draft tone maps each fragment instead,
// which differs only where surfaces blend, and saves a pass over the picture.
func linearShading(frame *Frame, instances []Instance) features {
	hasGlass := slices.ContainsFunc(instances, func(i Instance) bool { return i.Model.transmits })
	asTheEngine := frame.Lighting.Game || frame.Fog.On
	if frame.Shading != scene.LitShading || !hasGlass && frame.Bloom <= 0 && (frame.Quality == scene.DraftQuality || asTheEngine) {
		return 0
	}
	return physical | unlit.when(frame.ToneMap != scene.NeutralToneMap)
}

// isAmong reports whether a surface has one of the shading models that linearShading returned.
func (f features) isAmong(models features) bool {
	if f&unlit != 0 {
		return models&unlit != 0 && f&linear != 0
	}
	return f&models&physical != 0
}

// drawLinearLight draws the surfaces that are radiance, opaque and then blended.
func (p *surfacePass) drawLinearLight() {
	p.radiance = nil
	if !slices.ContainsFunc(p.list.draws, func(d draw) bool { return d.linearLight }) {
		return
	}
	target, radiance := &p.target.framebuffer, &p.target.radiance
	err := radiance.Ensure(gpu.FramebufferSpec{
		Size: target.Size, Samples: target.Samples, SampledSamples: true, Format: gl.RGBA16F, SharedDepth: target.DepthBuffer,
	})
	if p.failed(err) {
		target.Bind()
		return
	}
	p.radiance, p.inLinearLight = radiance, true
	radiance.Bind()
	gpu.Clear(transparent)
	p.drawOpaque()
	p.drawBlended()
	p.inLinearLight = false

	target.Bind()
	// An accumulated picture is tone mapped once, at the end, unless classic surfaces have yet to be blended over it.
	p.radiancePending = p.accumulating && !slices.ContainsFunc(p.list.queue(blendedQueue), func(d draw) bool { return !d.linearLight })
	if p.radiancePending {
		p.copy(radiance.Color, target, gpu.Blending(gl.ZERO, gl.ONE_MINUS_SRC_ALPHA))
	} else {
		p.toneMap(radiance, gpu.Blending(gl.ONE, gl.ONE_MINUS_SRC_ALPHA))
	}
}

// surfaces returns the framebuffer that surfaces are being drawn to.
func (p *surfacePass) surfaces() *gpu.Framebuffer {
	if p.inLinearLight {
		return p.radiance
	}
	return &p.target.framebuffer
}

// drawsPerCapture spreads a frame's captures over its transmissive draws.
func (p *surfacePass) drawsPerCapture(draws []draw) int {
	count := 0
	for i := range draws {
		if draws[i].linearLight && draws[i].features&transmission != 0 {
			count++
		}
	}
	if p.frame.Quality == scene.DraftQuality {
		return count
	}
	return (count + maxCaptures - 1) / maxCaptures
}

// captureBehind copies all that is drawn so far, for glass to refract.
func (p *surfacePass) captureBehind() {
	target, behind := &p.target.framebuffer, &p.target.behind
	defer p.radiance.Bind()
	if p.failed(behind.Ensure(gpu.FramebufferSpec{Size: target.Size, Format: gl.RGBA16F})) {
		return
	}
	program := p.programs.Use(fullscreenProgram("behind.frag.glsl", p.added&toneCurve))
	if program == nil {
		return
	}
	target.Resolve()
	p.radiance.Resolve()
	p.radiance.Color.Bind(gpu.RadianceUnit)
	program.SetFloat("uImageShare", oneIf(!p.frame.showsEnvironment()))
	p.filter(target.Color, behind, gpu.Replace)
	behind.Color.GenerateMips(gpu.BehindUnit)
}

func oneIf(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}
