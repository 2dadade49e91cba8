// Package imagecodec decodes and filters the images that models use as textures.
package imagecodec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"plinth/format/internal/fault"
	"plinth/format/internal/ktx2"
	"plinth/format/internal/limit"
	"plinth/format/internal/scanline"
)

// Extensions lists those of the images that can be decoded, in the order in which a look-up tries them.
var Extensions = []string{".png", ".gif", ".jpg", ".jpeg", ".bmp", ".tga", ".dds", ".pcx", ".webp", ".tif", ".tiff", ".ico", ".psd", ".ktx2"}

var (
	errCutOff   = errors.New("the file is cut off")
	errTooShort = errors.New("the file is too short for the size that it claims; it is cut off or damaged")
)

// maxInflation is how many times its size a deflated stream can unpack to.
const maxInflation = 1032

// A codec reads one format. Its size is asked first, so that nothing is allocated for an image past the limit.
type codec struct {
	name    string
	matches func(data []byte) bool
	size    func(data []byte) (width, height int, err error)
	decode  func(data []byte) (image.Image, error)

	// A format may have intact and opaque, which tell Encoded's fields of those names, and then also a faster decoder.
	intact, opaque func(data []byte) bool
	scan           func(data []byte, size image.Point) scanline.Reader
}

func library(name string, config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), magic ...string) codec {
	return codec{
		name: name,
		matches: func(data []byte) bool {
			return slices.ContainsFunc(magic, func(m string) bool { return bytes.HasPrefix(data, []byte(m)) })
		},
		size: func(data []byte) (int, int, error) {
			c, err := config(bytes.NewReader(data))
			return c.Width, c.Height, err
		},
		decode: func(data []byte) (image.Image, error) { return decode(bytes.NewReader(data)) },
	}
}

func own(name string, matches func([]byte) bool, size func([]byte) (int, int, error), decode func([]byte) (image.Image, error)) codec {
	return codec{name: name, matches: matches, size: size, decode: decode}
}

var codecs = []codec{
	pngCodec(),
	jpegCodec(),
	library("GIF", gif.DecodeConfig, gif.Decode, "GIF8"),
	checked(own("BMP", isBMP, bmpSize, decodeBMP)),
	library("WebP", webp.DecodeConfig, webp.Decode, "RIFF"),
	library("TIFF", tiff.DecodeConfig, tiff.Decode, "II*\x00", "MM\x00*"),
	own("DDS", isDDS, ddsSize, decodeDDS),
	own("KTX2", ktx2.Matches, ktx2.Size, ktx2.Decode),
	own("PSD", isPSD, psdSize, decodePSD),
	own("PCX", isPCX, pcxSize, decodePCX),
	own("ICO", isICO, icoSize, decodeICO),
	tgaCodec(), // last, since it has no magic
}

// checked refuses a large image with more pixels than its bytes can hold, which its decoder would allocate unseen. In a
// JPEG, a block of 64 takes a bit or more. In a BMP, a run is shorter still.
func checked(c codec) codec {
	const pixelsEach, spare = 1024, 1 << 20
	size := c.size
	c.size = func(data []byte) (width, height int, err error) {
		width, height, err = size(data)
		if err == nil && width*height > spare+pixelsEach*len(data) {
			err = errTooShort
		}
		return width, height, err
	}
	return c
}

// A Decoder decodes the images of one model. It is safe for concurrent use.
type Decoder struct {
	Limits limit.Limits
	excess atomic.Int64
}

// A few bytes can stand for a large image of one colour. A model may have usualGrowth bytes of pixels for each byte of
// an image's file, and maxExcess more in all: enough for 32 masks of 4096x4096.
const usualGrowth, maxExcess = 256, 2 << 30

// reserve accounts for pixels that are about to be made from so many bytes.
func (d *Decoder) reserve(pixelBytes, fileBytes int) error {
	excess := int64(pixelBytes - usualGrowth*fileBytes)
	if excess <= 0 {
		return nil
	}
	err := d.Limits.CheckExpansion(d.excess.Add(excess), maxExcess, "bytes of pixels out of very small files")
	if err != nil {
		d.excess.Add(-excess)
	}
	return err
}

// Decode is Open, and then the image's Decode.
func (d *Decoder) Decode(data []byte) (*image.NRGBA, error) {
	encoded, err := d.Open(data)
	if err != nil {
		return nil, err
	}
	return encoded.Decode()
}

// Open knows the format by its content, whatever the file was called.
func (d *Decoder) Open(data []byte) (*Encoded, error) {
	i := slices.IndexFunc(codecs, func(c codec) bool { return c.matches(data) })
	if i < 0 {
		return nil, fault.Unsupported("it is not a PNG, JPEG, GIF, BMP, WebP, TIFF, DDS, KTX2, PSD, PCX, ICO or TGA image")
	}
	c := codecs[i]
	size, err := d.admit(c, data)
	if err != nil {
		return nil, c.fault(err)
	}
	intact := c.intact != nil && c.intact(data)
	return &Encoded{Size: size, Intact: intact, Opaque: intact && c.opaque(data), codec: c, data: data}, nil
}

// fault knows the errors by which the libraries' decoders refuse a valid image.
func (c codec) fault(err error) error {
	if errors.As(err, new(png.UnsupportedError)) || errors.As(err, new(jpeg.UnsupportedError)) || errors.As(err, new(tiff.UnsupportedError)) {
		return fault.Unsupported("%s image: %w", c.name, err)
	}
	return fault.Corrupt("%s image: %w", c.name, err)
}

// admit returns the size of an image that is within the limits.
func (d *Decoder) admit(c codec, data []byte) (image.Point, error) {
	width, height, sizeErr := c.size(data)
	if sizeErr != nil && !errors.Is(sizeErr, errTooShort) {
		return image.Point{}, sizeErr
	}
	if width <= 0 || height <= 0 || width > math.MaxInt32 || height > math.MaxInt32 {
		return image.Point{}, fmt.Errorf("its size is %dx%d", width, height)
	}
	if err := cmp.Or(limit.Check(int64(max(width, height)), d.Limits.ImageSide, "pixels a side"), sizeErr); err != nil {
		return image.Point{}, err
	}
	bytesEach := 4
	if c.name == "TIFF" || c.name == "PSD" || c.name == "PNG" && data[pngDepthAt] == 16 {
		bytesEach = 12 // it may be decoded in 16 bits first
	}
	return image.Pt(width, height), d.reserve(bytesEach*width*height, len(data))
}

// toNRGBA keeps the colour under transparent pixels, which is data in a specular map.
func toNRGBA(source image.Image) *image.NRGBA {
	bounds := source.Bounds()
	rect := image.Rectangle{Max: bounds.Size()}
	switch s := source.(type) {
	case *image.NRGBA:
		if bounds == rect && s.Stride == 4*rect.Dx() {
			return s
		}
	case *image.RGBA:
		if bounds == rect && s.Stride == 4*rect.Dx() && s.Opaque() {
			return (*image.NRGBA)(s)
		}
	case *image.NRGBA64:
		out := image.NewNRGBA(rect)
		for i := range out.Pix {
			out.Pix[i] = s.Pix[2*i]
		}
		return out
	case *image.Paletted:
		return fromPalette(s)
	case *image.YCbCr, *image.Gray, *image.CMYK:
		// These are opaque, and the standard library is quick only toward RGBA.
		out := image.NewRGBA(rect)
		draw.Draw(out, rect, source, bounds.Min, draw.Src)
		return (*image.NRGBA)(out)
	}
	out := image.NewNRGBA(rect)
	draw.Draw(out, rect, source, bounds.Min, draw.Src)
	return out
}

func fromPalette(source *image.Paletted) *image.NRGBA {
	var colors [256]color.NRGBA
	for i, c := range source.Palette[:min(len(source.Palette), len(colors))] {
		colors[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA)
	}
	out := image.NewNRGBA(image.Rectangle{Max: source.Rect.Size()})
	for y := range out.Rect.Dy() {
		row := out.Pix[y*out.Stride:]
		for x, index := range source.Pix[y*source.Stride:][:out.Rect.Dx()] {
			c := colors[index]
			*(*[4]byte)(row[4*x:]) = [4]byte{c.R, c.G, c.B, c.A}
		}
	}
	return out
}
