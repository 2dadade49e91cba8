package imagecodec

import (
	"errors"
	"image"

	"plinth/format/internal/alloc"
)

// An Encoded is an image whose header has been read, and is within the limits.
type Encoded struct {
	Size image.Point
	// Intact says that the file has been checked as far as it can be without decoding it. Decode then seldom fails.
	Intact bool
	// Opaque says that the file has no room for transparency. One that has may be opaque too.
	Opaque bool

	codec codec
	data  []byte
}

// Decode makes the pixels anew at each call.
func (e *Encoded) Decode() (*image.NRGBA, error) {
	// Go's decoders take what is damaged or rare, since they mend what they can and say what is wrong with the rest.
	if e.Intact && e.codec.vectorised != nil {
		pixels := newPixels(e.Size)
		if e.codec.vectorised(e.data, pixels) {
			return pixels, nil
		}
	}
	decoded, err := e.codec.decode(e.data)
	if err == nil && decoded.Bounds().Empty() {
		err = errors.New("it has no pixels")
	}
	if err != nil {
		return nil, e.codec.fault(err)
	}
	return toNRGBA(decoded), nil
}

func newPixels(size image.Point) *image.NRGBA {
	return &image.NRGBA{Pix: alloc.Make[byte](4 * size.X * size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}
