package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A contactShadow is the models seen from below and blurred: dark where they are near the floor.
type contactShadow struct {
	image, scratch gpu.Framebuffer
	center         mgl32.Vec3
	halfSide       float32
	// current says that the frame has a shadow, and that the image holds it.
	current bool
}

const shadowTexels = 128

func (s *contactShadow) release() {
	s.image.Release()
	s.scratch.Release()
}

func (p *pipeline) drawContactShadow() {
	contact := p.frame.Show&scene.Shadow != 0
	catches := p.frame.CatchShadows && p.added&castShadows != 0 && p.frame.Background.Kind == scene.Backdrop
	s, wanted := &p.shadow, p.frame.hasFloor() && (contact || catches)
	s.current = s.current && wanted
	if s.current || !wanted {
		return
	}
	spec := gpu.FramebufferSpec{Size: image.Pt(shadowTexels, shadowTexels), Format: gl.RGBA8}
	if p.failed(s.image.Ensure(spec)) || p.failed(s.scratch.Ensure(spec)) {
		return
	}
	p.uniforms.set(frameUniforms{viewProjection: s.fit(p.frame.Floor, p.casterBounds())})
	s.image.BindAndClear()
	s.current = true
	if !contact { // its square still bounds the cast shadows
		return
	}
	p.drawShadowCasters()
	p.blur(&s.image, &s.scratch, 1.0/shadowTexels, 0)
	p.blur(&s.scratch, &s.image, 0, 1.0/shadowTexels)
}

func (p *pipeline) casterBounds() scene.Bounds {
	casters := scene.EmptyBounds()
	for i := range p.list.instances {
		if instance := &p.list.instances[i]; !instance.isGhost() {
			casters.Join(instance.bounds)
		}
	}
	return casters
}

// fit lays the shadow's square under the casters, and returns the projection that looks up from it.
func (s *contactShadow) fit(floor scene.Floor, casters scene.Bounds) mgl32.Mat4 {
	s.center, s.halfSide = floor.Center, 1.5*floor.Radius
	if !casters.Empty() {
		// The margin is room for the blur.
		s.center, s.halfSide = casters.Center(), max(s.halfSide, 0.7*max(casters.Size()[0], casters.Size()[2]))
	}
	height := 2 * floor.Radius
	return mgl32.Mat4FromRows(
		mgl32.Vec4{1 / s.halfSide, 0, 0, -s.center[0] / s.halfSide},
		mgl32.Vec4{0, 0, 1 / s.halfSide, -s.center[2] / s.halfSide},
		mgl32.Vec4{0, 2 / height, 0, -2*floor.Center[1]/height - 1},
		mgl32.Vec4{0, 0, 0, 1})
}

func (p *pipeline) drawShadowCasters() {
	gpu.Replace.Set()
	gl.Enable(gl.BLEND)
	gl.BlendEquation(gl.MAX)
	gl.Disable(gl.CULL_FACE)
	gl.Enable(gl.DEPTH_CLAMP)
	p.list.bind()
	for i := range p.list.draws {
		// What a pass adds to the picture, such as fire, is light and casts no shadow.
		d := &p.list.draws[i]
		if d.queue == ghostQueue || d.blend.Destination == gl.ONE || d.blend.DepthFunc == gl.ALWAYS {
			continue
		}
		if program := p.useModelProgram(d, shadow); program != nil {
			p.list.submit(program, d, d.all)
		}
	}
	gl.Disable(gl.DEPTH_CLAMP)
}

func (p *pipeline) blur(from, to *gpu.Framebuffer, stepX, stepY float32) {
	if program := p.programs.Use(fullscreenProgram("blur.frag.glsl", 0)); program != nil {
		program.SetVec2("uStep", stepX, stepY)
		p.filter(from.Color, to, gpu.Replace)
	}
}
