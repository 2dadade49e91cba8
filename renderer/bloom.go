package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// bloomLevels each have half the resolution of the one before, and so blur twice as far.
const bloomLevels = 4

type bloomBuffers [bloomLevels]struct{ image, scratch gpu.Framebuffer }

func (b *bloomBuffers) release() {
	for i := range b {
		b[i].image.Release()
		b[i].scratch.Release()
	}
}

// A bloomPass spreads the highlights over their surroundings.
type bloomPass struct{ *frameState }

func (p *bloomPass) draw() {
	if p.frame.Bloom <= 0 || p.frame.Shading != scene.LitShading {
		return
	}
	target, levels := &p.target.framebuffer, &p.target.bloom
	defer target.Bind()
	spec := gpu.FramebufferSpec{Size: target.Size, Format: gl.RGBA16F}
	for i := range levels {
		spec.Size = halved(spec.Size)
		if p.failed(levels[i].image.Ensure(spec)) || p.failed(levels[i].scratch.Ensure(spec)) {
			return
		}
	}
	p.drawHighlights(&levels[0].image)
	for i := range levels {
		level := &levels[i]
		p.blur(&levels[max(i-1, 0)].image, &level.scratch, 1/float32(level.image.Size.X), 0)
		p.blur(&level.scratch, &level.image, 0, 1/float32(level.image.Size.Y))
	}
	for i := bloomLevels - 1; i > 0; i-- {
		p.copy(levels[i].image.Color, &levels[i-1].image, gpu.Blending(gl.ONE, gl.ONE))
	}
	if program := p.programs.Use(fullscreenProgram("bloom.frag.glsl", 0)); program != nil {
		program.SetFloat("uStrength", 2*p.frame.Bloom/bloomLevels)
		p.filter(levels[0].image.Color, target, gpu.Blending(gl.ONE, gl.ONE_MINUS_SRC_COLOR))
	}
}

func (p *bloomPass) drawHighlights(to *gpu.Framebuffer) {
	program := p.programs.Use(fullscreenProgram("highlights.frag.glsl", 0))
	if program == nil {
		return
	}
	picture := &p.target.framebuffer
	picture.Resolve()
	picture.Color.Bind(gpu.RadianceUnit)
	if p.radiance != nil {
		p.radiance.Resolve()
		p.radiance.Color.Bind(gpu.RadianceUnit)
	}
	// A white page behind the model is no light.
	program.SetVec2("uShares", oneIf(p.frame.Background.Kind != scene.Solid), oneIf(p.radiance != nil))
	p.filter(picture.Color, to, gpu.Replace)
}
