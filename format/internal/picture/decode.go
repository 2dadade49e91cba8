// Package picture decodes and filters the images that models use as textures.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"plinth/format/internal/limit"
)

// Extensions lists those of the images that can be decoded, in the order in which a look-up tries them.
var Extensions = []string{".png", ".gif", ".jpg", ".jpeg", ".bmp", ".tga", ".dds", ".pcx", ".webp", ".tif", ".tiff", ".ico"}

var errCutOff = errors.New("the file is cut off")

// A codec reads one format. Its size is asked first, so that nothing is allocated for an image past the limit.
type codec struct {
	name    string
	matches func(data []byte) bool
	size    func(data []byte) (width, height int, err error)
	decode  func(data []byte) (image.Image, error)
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

func codecs() []codec {
	return []codec{
		library("PNG", png.DecodeConfig, png.Decode, "\x89PNG"),
		library("JPEG", jpeg.DecodeConfig, jpeg.Decode, "\xff\xd8"),
		library("GIF", gif.DecodeConfig, gif.Decode, "GIF8"),
		{"BMP", isBMP, bmpSize, decodeBMP},
		library("WebP", webp.DecodeConfig, webp.Decode, "RIFF"),
		library("TIFF", tiff.DecodeConfig, tiff.Decode, "II*\x00", "MM\x00*"),
		{"DDS", isDDS, ddsSize, decodeDDS},
		{"PCX", isPCX, pcxSize, decodePCX},
		{"ICO", isICO, icoSize, decodeICO},
		{"TGA", isTGA, tgaSize, decodeTGA}, // last, since it has no magic
	}
}

// Decode knows the format by its content, whatever the file was called.
func Decode(data []byte, limits limit.Limits) (*image.NRGBA, error) {
	for _, c := range codecs() {
		if !c.matches(data) {
			continue
		}
		width, height, err := c.size(data)
		if err == nil && (width <= 0 || height <= 0) {
			err = fmt.Errorf("its size is %dx%d", width, height)
		}
		if err == nil {
			err = limit.Check(int64(max(width, height)), limits.ImageSide, "pixels a side")
		}
		if err != nil {
			return nil, fmt.Errorf("%s image: %w", c.name, err)
		}
		decoded, err := c.decode(data)
		if err == nil && decoded.Bounds().Empty() {
			err = errors.New("it has no pixels")
		}
		if err != nil {
			return nil, fmt.Errorf("%s image: %w", c.name, err)
		}
		return toNRGBA(decoded), nil
	}
	return nil, errors.New("it is not a PNG, JPEG, GIF, BMP, WebP, TIFF, DDS, PCX, ICO or TGA image")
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
		for x, index := range source.Pix[y*source.Stride:][:out.Rect.Dx()] {
			out.SetNRGBA(x, y, colors[index])
		}
	}
	return out
}
