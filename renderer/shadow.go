package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A contactShadowPass draws the models seen from below and blurred: dark where they are near the floor.
type contactShadowPass struct {
	*frameState
	image, scratch gpu.Framebuffer
	center         mgl32.Vec3
	halfSide       float32
	// current says that the frame has a shadow, and that the image holds it.
	current bool
}

const shadowTexels = 128

func (p *contactShadowPass) release() {
	p.image.Release()
	p.scratch.Release()
}

func (p *contactShadowPass) draw() {
	contact := p.frame.Show&scene.Shadow != 0
	catches := p.frame.CatchShadows && p.added&castShadows != 0 && p.frame.Background.Kind == scene.Backdrop
	wanted := p.frame.hasFloor() && (contact || catches)
	p.current = p.current && wanted
	if p.current || !wanted {
		return
	}
	spec := gpu.FramebufferSpec{Size: image.Pt(shadowTexels, shadowTexels), Format: gl.RGBA8}
	if p.failed(p.image.Ensure(spec)) || p.failed(p.scratch.Ensure(spec)) {
		return
	}
	p.uniforms.set(frameUniforms{viewProjection: p.fit(p.frame.Floor, p.casterBounds())})
	p.image.BindAndClear()
	p.current = true
	if !contact { // its square still bounds the cast shadows
		return
	}
	p.drawCasters()
	p.blur(&p.image, &p.scratch, 1.0/shadowTexels, 0)
	p.blur(&p.scratch, &p.image, 0, 1.0/shadowTexels)
}

// fit lays the shadow's square under the casters, and returns the projection that looks up from it.
func (p *contactShadowPass) fit(floor scene.Floor, casters scene.Bounds) mgl32.Mat4 {
	p.center, p.halfSide = floor.Center, 1.5*floor.Radius
	if !casters.Empty() {
		// The margin is room for the blur.
		p.center, p.halfSide = casters.Center(), max(p.halfSide, 0.7*max(casters.Size()[0], casters.Size()[2]))
	}
	height := 2 * floor.Radius
	return mgl32.Mat4FromRows(
		mgl32.Vec4{1 / p.halfSide, 0, 0, -p.center[0] / p.halfSide},
		mgl32.Vec4{0, 0, 1 / p.halfSide, -p.center[2] / p.halfSide},
		mgl32.Vec4{0, 2 / height, 0, -2*floor.Center[1]/height - 1},
		mgl32.Vec4{0, 0, 0, 1})
}

func (p *contactShadowPass) drawCasters() {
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
