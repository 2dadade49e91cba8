package imagecodec

import (
	"errors"
	"image"

	"plinth/format/internal/alloc"
	"plinth/format/internal/scanline"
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
	if reader := e.scanlines(); reader != nil {
		defer reader.Close()
		pixels := newPixels(e.Size)
		if reader.Read(pixels.Pix) {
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

// Scan is scene.ImageStream's.
func (e *Encoded) Scan(rows int, use func(band *image.NRGBA)) bool {
	reader := e.scanlines()
	if reader == nil {
		return false
	}
	defer reader.Close()
	band := newPixels(image.Pt(e.Size.X, min(2*rows-1, e.Size.Y)))
	for top := 0; top < e.Size.Y; top = band.Rect.Max.Y {
		band.Rect = image.Rect(0, top, e.Size.X, top+rows)
		if e.Size.Y-top < 2*rows {
			band.Rect.Max.Y = e.Size.Y
		}
		band.Pix = band.Pix[:band.Rect.Dy()*band.Stride]
		if !reader.Read(band.Pix) {
			return false
		}
		use(band)
	}
	return true
}

func (e *Encoded) scanlines() scanline.Reader {
	if !e.Intact || e.codec.scan == nil {
		return nil
	}
	return e.codec.scan(e.data, e.Size)
}

func newPixels(size image.Point) *image.NRGBA {
	return &image.NRGBA{Pix: alloc.Make[byte](4 * size.X * size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}
