package renderer

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

// maxSamples is as many as one word of a shader's sample mask has.
const maxSamples = 32

// A Target is a picture that is drawn off screen.
type Target struct {
	framebuffer gpu.Framebuffer
	// The passes that need these make them.
	depthCopy, leftOfWipe gpu.Framebuffer
	radiance, behind      gpu.Framebuffer
	peeledDepths          [2]gpu.Framebuffer
	occlusion             occlusionBuffers
	bloom                 bloomBuffers
	software              softwareBuffers
}

// NewTarget returns a target with that many samples a pixel, or as many as the device has. 0 is no multisampling.
func NewTarget(width, height, samples int) (*Target, error) {
	limit := min(gpu.Integer(gl.MAX_RENDERBUFFER_SIZE), gpu.Integer(gl.MAX_TEXTURE_SIZE))
	if width < 1 || height < 1 || max(width, height) > limit {
		return nil, fmt.Errorf("a picture of %dx%d cannot be drawn; this graphics driver allows 1 to %d a side", width, height, limit)
	}
	spec := gpu.FramebufferSpec{Size: image.Pt(width, height), Format: gl.RGBA8, Depth: true}
	if samples > 1 {
		spec.Samples = min(samples, gpu.Integer(gl.MAX_SAMPLES), gpu.Integer(gl.MAX_COLOR_TEXTURE_SAMPLES), maxSamples)
	}
	t := &Target{}
	if err := t.framebuffer.Ensure(spec); err != nil {
		return nil, err
	}
	return t, nil
}

// Size returns the width and the height. A nil target has none.
func (t *Target) Size() image.Point {
	if t == nil {
		return image.Point{}
	}
	return t.framebuffer.Size
}

// Texture returns OpenGL's name for the picture, whose first row is its bottom one.
func (t *Target) Texture() uint32 { return t.framebuffer.Color.ID }

// Release is safe on a nil target, and twice.
func (t *Target) Release() {
	if t == nil {
		return
	}
	t.software.Release()
	t.radiance.Release()
	t.behind.Release()
	t.peeledDepths[0].Release()
	t.peeledDepths[1].Release()
	t.occlusion.release()
	t.bloom.release()
	t.depthCopy.Release()
	t.leftOfWipe.Release()
	t.framebuffer.Release()
}

// Present clears the window to a colour, and copies the picture to it with its bottom left corner at that pixel.
// A nil target only clears. The window is what is drawn to afterwards.
func (t *Target) Present(at image.Point, around mgl32.Vec3) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Disable(gl.SCISSOR_TEST)
	gpu.Clear(around.Vec4(1))
	if t != nil {
		t.framebuffer.CopyToWindow(at)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.ActiveTexture(gl.TEXTURE0)
}

// Read returns the picture. It waits for the drawing to end.
func (t *Target) Read() *image.NRGBA {
	size := t.Size()
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	t.framebuffer.BindResolved()
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(picture.Pix))
	row := make([]byte, picture.Stride)
	for y := range size.Y / 2 {
		top, bottom := picture.Pix[y*picture.Stride:][:picture.Stride], picture.Pix[(size.Y-1-y)*picture.Stride:]
		copy(row, top)
		copy(top, bottom)
		copy(bottom, row)
	}
	// Blending onto a transparent background leaves premultiplied alpha. A glow has none, and gets the
	// least that can carry it.
	for pixel := picture.Pix; len(pixel) >= 4; pixel = pixel[4:] {
		if pixel[3] == 255 {
			continue
		}
		pixel[3] = max(pixel[0], pixel[1], pixel[2], pixel[3])
		if alpha := int(pixel[3]); alpha > 0 && alpha < 255 {
			for c := range 3 {
				pixel[c] = uint8((int(pixel[c])*255 + alpha/2) / alpha)
			}
		}
	}
	return picture
}
