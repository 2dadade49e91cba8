package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
)

// A ghostPass blends each ghost's nearest surface over the picture. They do not hide one another.
type ghostPass struct{ *frameState }

func (p *ghostPass) draw() {
	draws := p.list.queue(ghostQueue)
	if len(draws) == 0 {
		return
	}
	target, saved := &p.target.framebuffer, &p.target.depthCopy
	if p.failed(saved.Ensure(gpu.FramebufferSpec{Size: target.Size, Samples: target.Samples, Depth: true})) {
		target.Bind()
		return
	}
	target.CopyDepthTo(saved)
	p.list.bind()
	// Where a ghost has not moved from the solid model, the model wins.
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.PolygonOffset(1, 4)
	for len(draws) > 0 {
		count := 1
		for count < len(draws) && draws[count].owner == draws[0].owner {
			count++
		}
		target.Bind()
		p.drawGhost(&p.instances[draws[0].owner], draws[:count])
		gl.DepthMask(true)
		saved.CopyDepthTo(target)
		draws = draws[count:]
	}
	gl.Disable(gl.POLYGON_OFFSET_FILL)
	target.Bind()
}

func (p *ghostPass) drawGhost(instance *Instance, draws []draw) {
	submit := func() {
		for i := range draws {
			d := &draws[i]
			if program := p.useModelProgram(d, ghost); program != nil {
				program.SetVec4("uGhost", instance.Ghost)
				d.faces.Set(d.mirrored)
				p.list.submit(program, d, d.all)
			}
		}
	}
	gpu.Opaque.Set()
	if instance.XRay {
		gl.Clear(gl.DEPTH_BUFFER_BIT)
	}
	gpu.SetColorWrite(false)
	submit()
	gpu.SetColorWrite(true)
	gpu.Translucent.Set()
	submit()
}
