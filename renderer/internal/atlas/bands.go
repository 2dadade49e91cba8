package atlas

import "image"

// bandLevels is how many times a band can be halved by itself.
const bandLevels = 4

// A Scanner is scene.ImageStream's Scan.
type Scanner func(rows int, use func(band *image.NRGBA)) (ok bool)

// ScanMipChain is NewMipChain for an image that comes in bands. The levels above MaxSide are never whole in memory. It
// returns nil if the scanner fails, or if there are no such levels.
func ScanMipChain(size image.Point, scan Scanner, options Options) *MipChain {
	halvings := 0
	for halvings < bandLevels && max(size.X, size.Y)>>halvings > options.MaxSide && min(size.X, size.Y)>>halvings > 1 {
		halvings++
	}
	if halvings == 0 {
		return nil
	}
	reduced := image.NewNRGBA(image.Rectangle{Max: levelSize(size, halvings)})
	var steps [bandLevels]image.NRGBA
	ok := scan(1<<bandLevels, func(band *image.NRGBA) {
		top := band.Rect.Min.Y >> halvings
		for i := range halvings {
			steps[i].Rect = image.Rectangle{Max: levelSize(band.Rect.Size(), 1)}
			steps[i].Stride = bytesPerTexel * steps[i].Rect.Dx()
			if length := bytesPerTexel * area(steps[i].Rect.Size()); len(steps[i].Pix) != length {
				steps[i].Pix = make([]byte, length)
			}
			downsampleInto(&steps[i], band, options)
			band = &steps[i]
		}
		copy(reduced.Pix[top*reduced.Stride:], band.Pix)
	})
	if !ok {
		return nil
	}
	return NewMipChain(reduced, options)
}
