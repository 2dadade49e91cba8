package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// peeledLayers is how many translucent layers of a pixel are put in order. Deeper ones keep the order of their parts.
const peeledLayers = 4

// shouldPeel is false for a package's passes, which have their own order, and where glass must be drawn in its turn.
func (p *surfacePass) shouldPeel(draws []draw) (translucent bool) {
	if p.added&detailed == 0 {
		return false
	}
	for i := range draws {
		d := &draws[i]
		if d.linearLight != p.inLinearLight {
			continue
		}
		if d.alphaRange != translucentAlpha {
			return false
		}
		for k := 0; k < len(d.items) && !translucent; k++ {
			material := p.list.materialOf(&d.items[k])
			diffuse := material.Maps[scene.DiffuseMap].Image
			translucent = material.Color[3] < 1 || diffuse != nil && !diffuse.Opaque || d.features&vertexColor != 0
		}
	}
	return translucent
}

// drawPeeled finds the depths of each pixel's nearest layers, and then draws one layer at a time, from the back.
func (p *surfacePass) drawPeeled(draws []draw) (stats Stats) {
	layers := &p.target.peeledDepths
	for i := range layers {
		if p.failed(layers[i].Ensure(gpu.FramebufferSpec{Size: p.target.Size(), Format: gl.RG32F})) {
			p.surfaces().Bind()
			return stats
		}
		layers[i].Bind()
		gpu.Clear(mgl32.Vec4{1, 1, 1, 1})
	}
	nearest := gpu.Blending(gl.ONE, gl.ONE)
	nearest.Equation = gl.MIN
	nearest.Set()
	p.list.bind()
	for layer := range peeledLayers {
		layers[1-layer%2].Color.Bind(gpu.OddLayersUnit)
		layers[layer%2].Bind()
		gl.ColorMask(layer < 2, layer >= 2, false, false)
		p.findLayer(draws, layer)
	}
	gpu.SetColorWrite(true)

	p.surfaces().Bind()
	layers[0].Color.Bind(gpu.OddLayersUnit)
	layers[1].Color.Bind(gpu.EvenLayersUnit)
	p.added |= peeled
	for p.peeledLayer = peeledLayers - 1; p.peeledLayer >= 0; p.peeledLayer-- {
		stats = p.drawSurfaces(draws)
	}
	p.added &^= peeled
	return stats
}

func (p *surfacePass) findLayer(draws []draw, layer int) {
	for i := range draws {
		d := &draws[i]
		if d.linearLight != p.inLinearLight {
			continue
		}
		if program := p.useModelProgram(d, shadow|peeled); program != nil {
			program.SetInt("uLayer", layer)
			d.faces.Set(d.mirrored)
			p.list.submit(program, d, d.visible)
		}
	}
}
