package panels

import (
	"image"
	"sync/atomic"

	"plinth/scene"
)

// A decodedImage keeps the pixels of one streamed image, for a panel that reads its texels.
type decodedImage struct {
	of     *scene.Image
	pixels *atomic.Pointer[image.NRGBA]
}

// pixelsOf returns nil while they are decoded in the background.
func (d *decodedImage) pixelsOf(img *scene.Image) *image.NRGBA {
	if img.Pixels != nil {
		return img.Pixels
	}
	if d.of != img {
		result := new(atomic.Pointer[image.NRGBA])
		*d = decodedImage{img, result}
		go func() {
			pixels, _ := img.Decode() // the Problems panel tells of a failure
			result.Store(pixels)
		}()
	}
	return d.pixels.Load()
}
