package renderer

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// A Target is a picture that is drawn off screen.
type Target struct {
	size    image.Point
	samples int
	texture uint32
	// Drawing goes to the first framebuffer. With multisampling, it is then resolved into the second.
	drawn, resolved uint32
	buffers         [2]uint32 // depth, and multisampled colour
	// spare, made when first wanted, holds a copy of the depth.
	spare, spareDepth uint32
	// normals, likewise, is what a deferred draw goes to first.
	normals, normalsTexture uint32
	// backdrop is kept for a software rasteriser.
	backdrop     *Target
	backdropLook backdropLook
	depths       depthTiles
}

// NewTarget returns a target with that many samples a pixel, or as many as the device has. 0 is no multisampling.
func NewTarget(width, height, samples int) (*Target, error) {
	if most := min(integer(gl.MAX_RENDERBUFFER_SIZE), integer(gl.MAX_TEXTURE_SIZE)); width < 1 || height < 1 || max(width, height) > most {
		return nil, fmt.Errorf("a picture of %dx%d cannot be drawn; this graphics driver allows 1 to %d a side", width, height, most)
	}
	t := &Target{size: image.Pt(width, height)}
	if samples > 1 {
		t.samples = min(samples, integer(gl.MAX_SAMPLES))
	}
	gl.GenTextures(1, &t.texture)
	t.bindTexture()
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(width), int32(height), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	filterLinearly(gl.TEXTURE_2D)
	gl.GenFramebuffers(1, &t.resolved)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.resolved)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.texture, 0)

	gl.GenRenderbuffers(int32(len(t.buffers)), &t.buffers[0])
	attach := func(buffer, format, attachment uint32) {
		gl.BindRenderbuffer(gl.RENDERBUFFER, buffer)
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(t.samples), format, int32(width), int32(height))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer)
	}
	if t.drawn = t.resolved; t.samples > 0 {
		gl.GenFramebuffers(1, &t.drawn)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn)
		attach(t.buffers[1], gl.RGBA8, gl.COLOR_ATTACHMENT0)
	}
	attach(t.buffers[0], gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT)

	err := glError(fmt.Sprintf("making a picture of %dx%d", width, height))
	if state := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); err == nil && state != gl.FRAMEBUFFER_COMPLETE {
		err = fmt.Errorf("the graphics driver cannot draw a picture of %dx%d with %d samples (status 0x%x)", width, height, t.samples, state)
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

func filterLinearly(kind uint32) {
	gl.TexParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(kind, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(kind, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(kind, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
}

// Size returns the width and the height. A nil target has none.
func (t *Target) Size() image.Point {
	if t == nil {
		return image.Point{}
	}
	return t.size
}

// Texture returns OpenGL's name for the picture, whose first row is its bottom one.
func (t *Target) Texture() uint32 { return t.texture }

// Release is safe on a nil target, and twice.
func (t *Target) Release() {
	if t == nil {
		return
	}
	gl.DeleteFramebuffers(1, &t.drawn)
	gl.DeleteFramebuffers(1, &t.resolved)
	gl.DeleteRenderbuffers(int32(len(t.buffers)), &t.buffers[0])
	gl.DeleteFramebuffers(1, &t.spare)
	gl.DeleteRenderbuffers(1, &t.spareDepth)
	gl.DeleteFramebuffers(1, &t.normals)
	gl.DeleteTextures(1, &t.normalsTexture)
	gl.DeleteTextures(1, &t.texture)
	t.backdrop.Release()
	*t = Target{}
}

func (t *Target) aspect() float32 { return float32(t.size.X) / float32(t.size.Y) }

func (t *Target) bindTexture() {
	gl.ActiveTexture(gl.TEXTURE0 + imageUnit)
	gl.BindTexture(gl.TEXTURE_2D, t.texture)
}

// begin clears the target to transparent, and draws to it from then on.
func (t *Target) begin() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn)
	gl.Viewport(0, 0, int32(t.size.X), int32(t.size.Y))
	gl.DepthMask(true)
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
}

// keepDepth copies the depth aside, for restoreDepth.
func (t *Target) keepDepth() {
	if t.spare == 0 {
		gl.GenFramebuffers(1, &t.spare)
		gl.GenRenderbuffers(1, &t.spareDepth)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.spare)
		gl.BindRenderbuffer(gl.RENDERBUFFER, t.spareDepth)
		gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(t.samples), gl.DEPTH_COMPONENT24, int32(t.size.X), int32(t.size.Y))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, t.spareDepth)
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
	t.copyDepth(t.drawn, t.spare)
}

func (t *Target) restoreDepth() { t.copyDepth(t.spare, t.drawn) }

func (t *Target) copyDepth(from, to uint32) {
	width, height := int32(t.size.X), int32(t.size.Y)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
	gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.DEPTH_BUFFER_BIT, gl.NEAREST)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn)
}

func (t *Target) resolve() {
	if t.drawn != t.resolved {
		t.blit(t.drawn, t.resolved, image.Point{})
	}
}

func (t *Target) blit(from, to uint32, at image.Point) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
	end := at.Add(t.size)
	gl.BlitFramebuffer(0, 0, int32(t.size.X), int32(t.size.Y), int32(at.X), int32(at.Y), int32(end.X), int32(end.Y), gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// Present clears the window to a colour, and copies the picture to it with its bottom left corner at that pixel.
// A nil target only clears. The window is what is drawn to afterwards.
func (t *Target) Present(at image.Point, around mgl32.Vec3) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Disable(gl.SCISSOR_TEST)
	gl.ClearColor(around[0], around[1], around[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	if t != nil {
		t.blit(t.resolved, 0, at)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.ActiveTexture(gl.TEXTURE0)
}

// Read returns the picture. It waits for the drawing to end.
func (t *Target) Read() *image.NRGBA {
	picture := image.NewNRGBA(image.Rectangle{Max: t.size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.resolved)
	gl.ReadPixels(0, 0, int32(t.size.X), int32(t.size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(picture.Pix))
	spare := make([]byte, picture.Stride)
	for y := range t.size.Y / 2 {
		top, bottom := picture.Pix[y*picture.Stride:][:picture.Stride], picture.Pix[(t.size.Y-1-y)*picture.Stride:]
		copy(spare, top)
		copy(top, bottom)
		copy(bottom, spare)
	}
	// Blending onto a transparent background leaves each colour multiplied by its alpha. A glow has none, and gets the
	// least that can carry it.
	for pixel := picture.Pix; len(pixel) >= 4; pixel = pixel[4:] {
		pixel[3] = max(pixel[0], pixel[1], pixel[2], pixel[3])
		if alpha := int(pixel[3]); alpha > 0 && alpha < 255 {
			for c := range 3 {
				pixel[c] = uint8((int(pixel[c])*255 + alpha/2) / alpha)
			}
		}
	}
	return picture
}
