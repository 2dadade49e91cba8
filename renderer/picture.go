package renderer

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
)

// A Picture is an image on the GPU, for an interface to show.
type Picture struct{ texture gpu.Texture }

// NewPicture uploads an image, which must not be empty.
func NewPicture(source *image.NRGBA) *Picture {
	p := &Picture{gpu.NewTexture(source.Rect.Size(), gl.RGBA8)}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(source.Stride/4))
	p.texture.Write(image.Rectangle{Max: source.Rect.Size()}, gl.RGBA, source.Pix)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	return p
}

// Texture returns OpenGL's name for the picture, whose first row is its top one.
func (p *Picture) Texture() uint32 { return p.texture.ID }

// Release is safe twice.
func (p *Picture) Release() { p.texture.Release() }
