package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// drawGhosts blends each ghost's nearest surface over the picture. The solid models hide them, and they do not hide one
// another.
func (r *Renderer) drawGhosts(target *Target, frame *Frame) {
	if !slices.ContainsFunc(frame.Instances, Instance.ghost) {
		return
	}
	target.keepDepth()
	// Where a ghost has not moved from the solid model, the model wins.
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.PolygonOffset(1, 4)
	for i, instance := range frame.Instances {
		if !instance.ghost() {
			continue
		}
		list := &r.lists[i]
		list.bind(instance)
		setBlendAndDepth(&opaquePass)
		gl.ColorMask(false, false, false, false)
		r.sendGhost(instance, list)
		gl.ColorMask(true, true, true, true)
		setBlendAndDepth(&translucentPass)
		r.sendGhost(instance, list)
		gl.DepthMask(true)
		target.restoreDepth()
	}
	gl.Disable(gl.POLYGON_OFFSET_FILL)
}

func (r *Renderer) sendGhost(instance Instance, list *drawList) {
	for i := range list.draws {
		d := &list.draws[i]
		if p, ok := r.use(modelProgram(d.state.features | ghost)); ok {
			gl.Uniform4f(p.uniform("uGhost"), instance.Ghost[0], instance.Ghost[1], instance.Ghost[2], instance.Ghost[3])
			setFaces(d.state)
			r.send(instance.Model, list, d, ghost)
		}
	}
}
