package gpu

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// A FramebufferSpec describes a framebuffer. Zero fields leave things out.
type FramebufferSpec struct {
	Size    image.Point
	Samples int   // 0 for no multisampling
	Format  int32 // of the colour, such as gl.RGBA8 or gl.RGBA16F
	Depth   bool
	// SharedDepth is another framebuffer's DepthBuffer, to use in place of one of its own.
	SharedDepth uint32
	// SampledDepth gives it a DepthTexture, in place of either. It must have no multisampling.
	SampledDepth bool
	// SampledSamples lets a shader read each sample of the colour: see BindSamples.
	SampledSamples bool
}

// A Framebuffer is a render target. With multisampling, Resolve fills its Color texture.
type Framebuffer struct {
	FramebufferSpec
	Color        Texture
	DepthBuffer  uint32
	DepthTexture Texture

	drawn, resolved  uint32 // the same without multisampling
	multisampleColor uint32
	sampleTexture    uint32
	sampleCount      int // a driver may give more than were asked for
}

// Ensure makes the framebuffer anew, unless it already is as described. If that fails, it is left released.
func (f *Framebuffer) Ensure(spec FramebufferSpec) error {
	if f.drawn != 0 && f.FramebufferSpec == spec {
		return nil
	}
	f.Release()
	f.FramebufferSpec = spec
	f.resolved = generate(gl.GenFramebuffers)
	f.drawn = f.resolved
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.resolved)
	if spec.Format == 0 {
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	} else {
		f.attachColor()
	}
	switch {
	case spec.SampledDepth:
		f.DepthTexture = NewFloatTexture(spec.Size, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, nil)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, f.DepthTexture.ID, 0)
	case spec.Depth:
		f.DepthBuffer = f.attachRenderbuffer(gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT)
	case spec.SharedDepth != 0:
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, spec.SharedDepth)
	}

	err := Error(fmt.Sprintf("making a picture of %dx%d", spec.Size.X, spec.Size.Y))
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); err == nil && status != gl.FRAMEBUFFER_COMPLETE {
		err = fmt.Errorf("the graphics driver cannot draw a picture of %dx%d with %d samples (status 0x%x)", spec.Size.X, spec.Size.Y, spec.Samples, status)
	}
	if err != nil {
		f.Release()
	}
	return err
}

func (f *Framebuffer) attachColor() {
	f.Color = NewTexture(f.Size, f.Format)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, f.Color.ID, 0)
	if f.Samples == 0 {
		return
	}
	f.drawn = generate(gl.GenFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.drawn)
	if !f.SampledSamples {
		f.multisampleColor = f.attachRenderbuffer(uint32(f.Format), gl.COLOR_ATTACHMENT0)
		return
	}
	const target = gl.TEXTURE_2D_MULTISAMPLE
	f.sampleTexture = generate(gl.GenTextures)
	ImageUnit.Bind(target, f.sampleTexture)
	gl.TexImage2DMultisample(target, int32(f.Samples), uint32(f.Format), int32(f.Size.X), int32(f.Size.Y), true)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, target, f.sampleTexture, 0)
	var count int32
	gl.GetTexLevelParameteriv(target, 0, gl.TEXTURE_SAMPLES, &count)
	f.sampleCount = int(count)
}

// BindSamples binds the multisampled colour to a unit, and returns how many samples a pixel has.
func (f *Framebuffer) BindSamples(unit Unit) int {
	unit.Bind(gl.TEXTURE_2D_MULTISAMPLE, f.sampleTexture)
	return f.sampleCount
}

func (f *Framebuffer) attachRenderbuffer(format, attachment uint32) uint32 {
	buffer := generate(gl.GenRenderbuffers)
	gl.BindRenderbuffer(gl.RENDERBUFFER, buffer)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(f.Samples), format, int32(f.Size.X), int32(f.Size.Y))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer)
	return buffer
}

// Release frees the framebuffer and its attachments.
func (f *Framebuffer) Release() {
	remove(gl.DeleteFramebuffers, f.drawn)
	remove(gl.DeleteFramebuffers, f.resolved)
	remove(gl.DeleteRenderbuffers, f.DepthBuffer)
	remove(gl.DeleteRenderbuffers, f.multisampleColor)
	remove(gl.DeleteTextures, f.sampleTexture)
	f.DepthTexture.Release()
	f.Color.Release()
	*f = Framebuffer{}
}

// Aspect returns the width over the height.
func (f *Framebuffer) Aspect() float32 { return float32(f.Size.X) / float32(f.Size.Y) }

// Bounds returns all its pixels.
func (f *Framebuffer) Bounds() image.Rectangle { return image.Rectangle{Max: f.Size} }

// Bind draws to all of the framebuffer from then on.
func (f *Framebuffer) Bind() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.drawn)
	gl.Viewport(0, 0, int32(f.Size.X), int32(f.Size.Y))
}

// BindAndClear also clears the colour to transparent, and the depth.
func (f *Framebuffer) BindAndClear() {
	f.Bind()
	gl.DepthMask(true)
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
}

// BindResolved is Bind for the resolved colour.
func (f *Framebuffer) BindResolved() { gl.BindFramebuffer(gl.FRAMEBUFFER, f.resolved) }

// Resolve averages the samples into Color.
func (f *Framebuffer) Resolve() {
	if f.drawn != f.resolved {
		blit(f.drawn, f.resolved, f.Bounds(), image.Point{}, gl.COLOR_BUFFER_BIT)
	}
}

// CopyColorTo copies an area of the resolved colour to the same place in another's.
func (f *Framebuffer) CopyColorTo(other *Framebuffer, area image.Rectangle) {
	blit(f.resolved, other.resolved, area, image.Point{}, gl.COLOR_BUFFER_BIT)
}

// CopyToWindow copies the resolved colour to the default framebuffer, with its bottom left corner at that pixel.
func (f *Framebuffer) CopyToWindow(at image.Point) {
	blit(f.resolved, 0, f.Bounds(), at, gl.COLOR_BUFFER_BIT)
}

// CopyDepthTo needs another of the same size and samples.
func (f *Framebuffer) CopyDepthTo(other *Framebuffer) {
	blit(f.drawn, other.drawn, f.Bounds(), image.Point{}, gl.DEPTH_BUFFER_BIT)
}

func blit(from, to uint32, area image.Rectangle, offset image.Point, mask uint32) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
	moved := area.Add(offset)
	gl.BlitFramebuffer(int32(area.Min.X), int32(area.Min.Y), int32(area.Max.X), int32(area.Max.Y),
		int32(moved.Min.X), int32(moved.Min.Y), int32(moved.Max.X), int32(moved.Max.Y), mask, gl.NEAREST)
}

// Scissor limits drawing to an area, until gl.SCISSOR_TEST is disabled.
func Scissor(area image.Rectangle) {
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
}

// Clear fills the bound framebuffer with a colour.
func Clear(color mgl32.Vec4) {
	gl.ClearColor(color.Elem())
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

// ClearDepth makes all of the bound framebuffer as far as can be.
func ClearDepth() {
	gl.DepthMask(true)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
}

// ClearArea is Clear for an area of it.
func ClearArea(area image.Rectangle, color mgl32.Vec4) {
	Scissor(area)
	Clear(color)
	gl.Disable(gl.SCISSOR_TEST)
}
