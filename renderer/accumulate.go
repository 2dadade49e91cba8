package renderer

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

// An accumulator averages frames, each with its own place within the pixel and its own samples of the environment.
type accumulator struct {
	frames, wanted int
	// begun says that the shadow maps may hold a part of the next frame.
	begun bool

	scratch *Target
	// The mean of what is in gamma space, where it is not covered, and the mean of the radiance that covers it.
	shown, radiance gpu.Framebuffer
	hasRadiance     bool
}

// An effort is how a device accumulates.
type effort struct {
	frames int // a power of two
	// stepTriangles bounds the shadow maps of one step of Refine, so that its caller gets to answer input.
	stepTriangles int
}

var (
	gpuEffort      = effort{frames: 64, stepTriangles: 30_000_000}
	softwareEffort = effort{frames: 16, stepTriangles: 400_000}
)

// minShownFrames is how many Refine averages before its picture is better than a single frame's.
const minShownFrames = 8

func (a *accumulator) restart(wanted int) {
	a.frames, a.wanted, a.begun, a.hasRadiance = 0, wanted, false, false
}

func (a *accumulator) done() bool { return a.frames >= a.wanted }

func (a *accumulator) release() {
	a.scratch.Release()
	a.shown.Release()
	a.radiance.Release()
	*a = accumulator{}
}

// reflectionSamples is how many a frame takes of each lobe, as in shaders/reflection_lobe.glsl.
const reflectionSamples = 16

// sobol returns a point of Sobol's sequence, in 16 bits. The first 2, 4, 8 and so on are each spread evenly over the square.
func sobol(index int) (point [2]int32) {
	for x, y := int32(1<<15), int32(1<<15); index != 0; index, x, y = index>>1, x>>1, y^y>>1 {
		if index&1 != 0 {
			point = [2]int32{point[0] ^ x, point[1] ^ y}
		}
	}
	return point
}

// withinPixel returns where the frame samples each pixel.
func (a *accumulator) withinPixel() mgl32.Vec2 {
	point, centering := sobol(a.frames), 0.5/float32(a.wanted)
	return mgl32.Vec2{float32(point[0])/(1<<16) + centering, float32(point[1])/(1<<16) + centering}
}

// jitter returns the frame's offset from the middle of the pixel.
func (a *accumulator) jitter() mgl32.Vec2 { return a.withinPixel().Sub(mgl32.Vec2{0.5, 0.5}) }

// random returns two numbers from 0 to 1 for sampling light.
func (a *accumulator) random() mgl32.Vec2 {
	_, golden := math.Modf(0.381966 * float64(a.frames))
	return mgl32.Vec2{a.withinPixel()[0], float32(golden)}
}

// A meanPass adds a frame to the accumulated picture, and shows that.
type meanPass struct{ *frameState }

func (p *meanPass) add() {
	a := &p.accumulator
	p.blend(&a.shown, a.scratch.framebuffer.Color)
	a.hasRadiance = p.radiance != nil && p.radiancePending
	if a.hasRadiance {
		p.blend(&a.radiance, p.radiance.Color)
	}
	a.frames++
}

func (p *meanPass) blend(mean *gpu.Framebuffer, frame gpu.Texture) {
	if p.failed(mean.Ensure(gpu.FramebufferSpec{Size: frame.Size, Format: gl.RGBA32F})) {
		return
	}
	state := gpu.Replace
	if frames := p.accumulator.frames; frames > 0 {
		state = gpu.Blending(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA)
		gl.BlendColor(0, 0, 0, 1/float32(frames+1))
	}
	p.copy(frame, mean, state)
}

// draw also gives the target the depth that the overlays are tested against.
func (p *meanPass) draw() {
	a := &p.accumulator
	p.copy(a.shown.Color, &p.target.framebuffer, gpu.Replace)
	p.radiance = nil
	if a.hasRadiance {
		p.radiance = &a.radiance
		p.toneMap(p.radiance, gpu.Blending(gl.ONE, gl.ONE))
	}
	gpu.SetColorWrite(false)
	p.drawDepth(fromCamera, 0.5)
	gpu.SetColorWrite(true)
}
