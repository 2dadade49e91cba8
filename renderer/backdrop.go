package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A shadow is the model seen from below and blurred: dark where it is near the floor.
type shadow struct {
	image, scratch *Target
	center         mgl32.Vec3
	halfSide       float32
}

const shadowTexels = 128

func (s *shadow) release() {
	s.image.Release()
	s.scratch.Release()
}

func (r *Renderer) drawShadow(frame *Frame, visible scene.Bounds) {
	s := &r.shadow
	for _, target := range []**Target{&s.image, &s.scratch} {
		if *target == nil {
			if *target, r.err = NewTarget(shadowTexels, shadowTexels, 0); r.err != nil {
				return
			}
		}
	}
	s.center, s.halfSide = frame.Floor.Center, 1.5*frame.Floor.Radius
	if !visible.Empty() {
		// The margin is room for the blur.
		s.center, s.halfSide = visible.Center(), max(s.halfSide, 0.7*max(visible.Size()[0], visible.Size()[2]))
	}
	height := 2 * frame.Floor.Radius
	fromBelow := mgl32.Mat4FromRows(
		mgl32.Vec4{1 / s.halfSide, 0, 0, -s.center[0] / s.halfSide},
		mgl32.Vec4{0, 0, 1 / s.halfSide, -s.center[2] / s.halfSide},
		mgl32.Vec4{0, 2 / height, 0, -2*frame.Floor.Center[1]/height - 1},
		mgl32.Vec4{0, 0, 0, 1})
	r.setFrame(frameBlock{viewProjection: fromBelow})
	s.image.begin()
	setFlat()
	gl.Enable(gl.BLEND)
	gl.BlendEquation(gl.MAX)
	gl.Enable(gl.DEPTH_CLAMP)
	for i, instance := range frame.Instances {
		if instance.ghost() {
			continue
		}
		r.lists[i].bind(instance)
		for j := range r.lists[i].draws {
			// What a pass adds to the picture, such as fire, is light and casts no shadow.
			d := &r.lists[i].draws[j]
			if pass := instance.Model.passOf(d.state); pass.Destination != scene.One && pass.DepthTest != scene.Always {
				r.send(instance.Model, &r.lists[i], d, castShadow)
			}
		}
	}
	gl.Disable(gl.DEPTH_CLAMP)
	r.blur(s.image, s.scratch, 1.0/shadowTexels, 0)
	r.blur(s.scratch, s.image, 0, 1.0/shadowTexels)
}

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

func (r *Renderer) blur(from, to *Target, stepX, stepY float32) {
	if p, ok := r.use(programKey{"screen.vert.glsl", "blur.frag.glsl", 0}); ok {
		to.begin()
		from.bindTexture()
		gl.Uniform2f(p.uniform("uStep"), stepX, stepY)
		r.coverPicture()
	}
}

func (r *Renderer) drawBackdrop(frame *Frame, target *Target, floored bool) {
	background, camera, floor := frame.Background, frame.Camera, frame.Floor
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
	p, ok := r.use(programKey{"screen.vert.glsl", "backdrop.frag.glsl", wanted})
	if !ok {
		return
	}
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
	r.coverPicture()
}
