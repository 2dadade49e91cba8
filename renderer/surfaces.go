package renderer

// A surfacePass draws the models in the frame's shading. linearlight.go, peeling.go and custom.go have the rest of it.
type surfacePass struct {
	*frameState
	debug *debugPass

	inLinearLight bool
	peeledLayer   int
}

func (p *surfacePass) drawOpaque() { p.stats.add(p.drawSurfaces(p.opaqueDraws)) }

func (p *surfacePass) drawBlended() {
	if draws := p.list.queue(blendedQueue); p.shouldPeel(draws) {
		p.stats.add(p.drawPeeled(draws))
	} else {
		p.stats.add(p.drawSurfaces(draws))
	}
}

// drawSurfaces draws in the frame's shading: those that are in linear light, or the others.
func (p *surfacePass) drawSurfaces(draws []draw) (stats Stats) {
	if p.frame.isDebugView() {
		return p.debug.draw(draws)
	}
	added := p.added | linearLight.when(p.inLinearLight)
	drawsPerCapture, glassDraws := p.drawsPerCapture(draws), 0
	p.list.bind()
	for i := range draws {
		d := &draws[i]
		if d.linearLight != p.inLinearLight {
			continue
		}
		if d.linearLight && d.features&transmission != 0 {
			if glassDraws%drawsPerCapture == 0 {
				p.captureBehind()
			}
			glassDraws++
		}
		d.blend.Set()
		d.faces.Set(d.mirrored)
		p.useLightRig(d)
		if d.custom != nil && added&(unlit|showNormals) == 0 {
			stats.add(p.submitCustom(d))
		} else if program := p.useModelProgram(d, added); program != nil {
			if added&peeled != 0 {
				program.SetInt("uLayer", p.peeledLayer)
			}
			stats.add(p.list.submit(program, d, d.visible))
		}
	}
	return stats
}
