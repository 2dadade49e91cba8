package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// setFlat turns off all that a draw over the whole picture does not want.
func setFlat() {
	gl.Disable(gl.BLEND)
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.CULL_FACE)
}

func (r *Renderer) coverPicture() {
	setFlat()
	gl.BindVertexArray(r.nothing)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}

func (r *Renderer) drawBackdrop(frame *Frame, target *Target, floored bool) {
	background := frame.Background
	wanted := grid.when(floored && frame.Show&scene.Grid != 0) | castShadow.when(floored && frame.Show&scene.Shadow != 0 && r.shadow.scratch != nil)
	solid := mgl32.Vec4{}
	if background.Kind == scene.Solid {
		solid = background.Color.Vec4(1)
	}
	if background.Kind != scene.Backdrop && wanted == 0 {
		gl.ClearColor(solid[0], solid[1], solid[2], solid[3])
		gl.Clear(gl.COLOR_BUFFER_BIT)
		return
	}
	if !r.software || target.samples > 0 {
		r.paintBackdrop(frame, target, wanted, solid)
		return
	}
	// In software the grid costs as much as a character, so it is kept while the camera stands still.
	look := backdropLook{features: wanted & grid, solid: solid}
	if look.features != 0 {
		look.camera, look.floor = frame.Camera, frame.Floor
	}
	if target.backdrop == nil || target.backdropLook != look {
		r.keepBackdrop(frame, target, look)
	}
	if kept := target.backdrop; kept != nil {
		kept.blit(kept.drawn, target.drawn, image.Point{})
	}
	if gl.BindFramebuffer(gl.FRAMEBUFFER, target.drawn); wanted&castShadow != 0 {
		area := r.shadow.onScreen(frame, target)
		gl.Enable(gl.SCISSOR_TEST)
		gl.Scissor(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
		r.paintBackdrop(frame, target, castShadow|deferred, solid)
		gl.Disable(gl.SCISSOR_TEST)
	}
}

// A backdropLook is all that a backdrop without its shadow depends on.
type backdropLook struct {
	features features
	solid    mgl32.Vec4
	camera   scene.Camera
	floor    scene.Floor
}

func (r *Renderer) keepBackdrop(frame *Frame, target *Target, look backdropLook) {
	if target.backdrop == nil {
		if target.backdrop, r.err = NewTarget(target.size.X, target.size.Y, 0); r.err != nil {
			return
		}
	}
	target.backdropLook = look
	gl.BindFramebuffer(gl.FRAMEBUFFER, target.backdrop.drawn)
	r.paintBackdrop(frame, target, look.features, look.solid)
}

// paintBackdrop, when deferred, only darkens what is there by the shadow.
func (r *Renderer) paintBackdrop(frame *Frame, target *Target, wanted features, solid mgl32.Vec4) {
	p, ok := r.use(programKey{"screen.vert.glsl", "backdrop.frag.glsl", wanted})
	if !ok {
		return
	}
	camera, floor := frame.Camera, frame.Floor
	lens := camera.HalfHeight()
	if !camera.Orthographic {
		lens /= camera.Distance
	}
	eye := camera.Eye().Sub(floor.Center)
	gl.Uniform4f(p.uniform("uSolid"), solid[0], solid[1], solid[2], solid[3])
	gl.Uniform2f(p.uniform("uLens"), lens*target.aspect(), lens)
	gl.Uniform3f(p.uniform("uEyeOffset"), eye[0], eye[1], eye[2])
	gl.Uniform4f(p.uniform("uFloor"), floor.Radius, floor.Spacing(), floor.Center[0], floor.Center[2])
	if s := &r.shadow; wanted&castShadow != 0 {
		s.image.bindTexture()
		gl.Uniform3f(p.uniform("uShadowBox"), s.center[0]-floor.Center[0], s.center[2]-floor.Center[2], s.halfSide)
	}
	if setFlat(); wanted&deferred != 0 {
		gl.Enable(gl.BLEND)
		gl.BlendEquation(gl.FUNC_ADD)
		gl.BlendFunc(gl.ZERO, gl.SRC_COLOR)
	}
	gl.BindVertexArray(r.nothing)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}
