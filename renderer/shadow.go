package renderer

import (
	"image"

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

func (r *Renderer) blur(from, to *Target, stepX, stepY float32) {
	if p, ok := r.use(programKey{"screen.vert.glsl", "blur.frag.glsl", 0}); ok {
		to.begin()
		from.bindTexture()
		gl.Uniform2f(p.uniform("uStep"), stepX, stepY)
		r.coverPicture()
	}
}

// onScreen returns the pixels that the shadow's square on the floor may reach, counted from the bottom.
func (s *shadow) onScreen(frame *Frame, target *Target) image.Rectangle {
	whole, area := image.Rectangle{Max: target.size}, image.Rectangle{}
	for corner := range 4 {
		offset := mgl32.Vec3{float32(corner&1*2 - 1), 0, float32(corner&2 - 1)}.Mul(s.halfSide)
		at, ahead := frame.Camera.Project(mgl32.Vec3{s.center[0], frame.Floor.Center[1], s.center[2]}.Add(offset), target.aspect())
		if !ahead {
			return whole
		}
		pixel := func(share float32, pixels int) int { return int((mgl32.Clamp(share, -1, 1) + 1) / 2 * float32(pixels)) }
		x, y := pixel(at[0], target.size.X), pixel(at[1], target.size.Y)
		area = area.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	return area.Intersect(whole)
}
