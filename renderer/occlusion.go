package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

// occlusionBuffers are at half the picture's resolution.
type occlusionBuffers struct{ depth, noisy, blurred gpu.Framebuffer }

func (b *occlusionBuffers) release() {
	b.depth.Release()
	b.noisy.Release()
	b.blurred.Release()
}

func halved(size image.Point) image.Point { return size.Add(image.Pt(1, 1)).Div(2) }

// An occlusionPass computes ambient occlusion in screen space, on a depth pass of its own.
type occlusionPass struct{ *frameState }

// draw leaves out accumulated frames, which have shadows in its place.
func (p *occlusionPass) draw() {
	if p.added&(castShadows|accumulated) != castShadows {
		return
	}
	b, size := &p.target.occlusion, halved(p.target.Size())
	values := gpu.FramebufferSpec{Size: size, Format: gl.RG32F}
	if p.failed(b.depth.Ensure(gpu.FramebufferSpec{Size: size, SampledDepth: true})) || p.failed(b.noisy.Ensure(values)) || p.failed(b.blurred.Ensure(values)) {
		return
	}
	b.depth.BindAndClear()
	p.drawDepth(fromCamera, 0.5)

	if program := p.programs.Use(fullscreenProgram("occlusion.frag.glsl", 0)); program != nil {
		camera := p.frame.Camera
		half := mgl32.Vec2{p.target.framebuffer.Aspect(), 1}.Mul(camera.HalfHeight())
		extent := half.Mul(1/camera.Distance).Vec4(0, 0)
		if camera.Orthographic && !camera.FirstPerson {
			extent = mgl32.Vec4{0, 0, half[0], half[1]}
		}
		program.SetVec4("uExtent", extent)
		p.filter(b.depth.DepthTexture, &b.noisy, gpu.Replace)
	}
	if p.programs.Use(fullscreenProgram("occlusion_blur.frag.glsl", 0)) != nil {
		p.filter(b.noisy.Color, &b.blurred, gpu.Replace)
	}
	b.blurred.Color.Bind(gpu.OcclusionUnit)
}
