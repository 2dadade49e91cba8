package viewport

import (
	"image"

	"plinth/renderer"
)

// Pictures keeps on the GPU the images that the interface shows, for as long as it does. Its zero value is ready.
type Pictures struct {
	shown, earlier map[*image.NRGBA]*renderer.Picture
}

// Texture returns OpenGL's name for an image, which must never change. It holds until the next frame has ended.
func (p *Pictures) Texture(source *image.NRGBA) uint32 {
	if p.shown == nil {
		p.shown = map[*image.NRGBA]*renderer.Picture{}
	}
	if p.shown[source] == nil {
		picture := p.earlier[source]
		if picture == nil {
			picture = renderer.NewPicture(source)
		}
		delete(p.earlier, source)
		p.shown[source] = picture
	}
	return p.shown[source].Texture()
}

// EndFrame frees those that this frame has not asked for.
func (p *Pictures) EndFrame() {
	for _, picture := range p.earlier {
		picture.Release()
	}
	clear(p.earlier)
	p.shown, p.earlier = p.earlier, p.shown
}

// Release frees them all.
func (p *Pictures) Release() {
	p.EndFrame()
	p.EndFrame()
}
