package imagecodec

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
)

// The filters return new images, since their inputs may be shared.

// Multiply lays the second image over a first of its size with a multiply blend. Where it is transparent, it does nothing.
func Multiply(base, over *image.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(base.Rect)
	for i := 0; i < len(out.Pix); i += 4 {
		alpha := int(over.Pix[i+3])
		for c := i; c < i+3; c++ {
			factor := int(over.Pix[c])*alpha + 255*(255-alpha)
			out.Pix[c] = uint8((int(base.Pix[c])*factor + 255*255/2) / (255 * 255))
		}
		out.Pix[i+3] = base.Pix[i+3]
	}
	return out
}

// Desaturate gives each pixel its lightness: halfway between its largest and smallest channel.
func Desaturate(source *image.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(source.Rect)
	for i := 0; i < len(out.Pix); i += 4 {
		p := source.Pix[i : i+4]
		grey := uint8((int(max(p[0], p[1], p[2])) + int(min(p[0], p[1], p[2]))) / 2)
		copy(out.Pix[i:], []uint8{grey, grey, grey, p[3]})
	}
	return out
}

// HeightsToNormals is the Doomsday engine's conversion of the red channel. Its green points down the image. White
// stands that many texels above black, or with 0 the engine's 5.
func HeightsToNormals(source *image.NRGBA, scale float32) *image.NRGBA {
	flatness := 2 / float64(cmp.Or(scale, 5)) // the differences span two texels
	width, height := source.Rect.Dx(), source.Rect.Dy()
	at := func(x, y int) float64 {
		return float64(source.Pix[min(max(y, 0), height-1)*source.Stride+4*min(max(x, 0), width-1)]) / 255
	}
	out := image.NewNRGBA(source.Rect)
	for y := range height {
		for x := range width {
			across, down := at(x-1, y)-at(x+1, y), at(x, y-1)-at(x, y+1)
			length := math.Copysign(math.Sqrt(across*across+down*down+flatness*flatness), flatness)
			store := func(v float64) uint8 { return uint8(min(128*(v/length+1), 255)) }
			out.SetNRGBA(x, y, color.NRGBA{store(across), store(down), store(flatness), 255})
		}
	}
	return out
}

// LooksLikeNormals tells a normal map from heights: on average it points straight out.
func LooksLikeNormals(source *image.NRGBA) bool {
	var red, green, blue int
	for i := 0; i < len(source.Pix); i += 4 {
		red, green, blue = red+int(source.Pix[i]), green+int(source.Pix[i+1]), blue+int(source.Pix[i+2])
	}
	return blue*5 > red*6 && blue*5 > green*6
}

// WithOpacity takes alpha from another image: from its own alpha if it has any, or else from its red.
func WithOpacity(base, opacity *image.NRGBA) *image.NRGBA {
	channel := 3
	if opacity.Opaque() {
		channel = 0
	}
	area := base.Rect.Union(opacity.Rect)
	base, opacity = resized(base, area), resized(opacity, area)
	out := image.NewNRGBA(base.Rect)
	copy(out.Pix, base.Pix)
	for i := 0; i < len(out.Pix); i += 4 {
		out.Pix[i+3] = opacity.Pix[i+channel]
	}
	return out
}

func resized(source *image.NRGBA, area image.Rectangle) *image.NRGBA {
	if source.Rect == area {
		return source
	}
	scaled := image.NewNRGBA(area)
	draw.ApproxBiLinear.Scale(scaled, area, source, source.Rect, draw.Src, nil)
	return scaled
}

// IntoChannel keeps one channel, which a grey image has the same as the others, and makes the rest white.
func IntoChannel(source *image.NRGBA, channel int, invert bool) *image.NRGBA {
	out := &image.NRGBA{Pix: bytes.Repeat([]uint8{255}, len(source.Pix)), Stride: source.Stride, Rect: source.Rect}
	var flip uint8
	if invert {
		flip = 255
	}
	for i := channel; i < len(out.Pix); i += 4 {
		out.Pix[i] = source.Pix[i] ^ flip
	}
	return out
}

// Placeholder returns the chequer that stands in for a missing diffuse map.
func Placeholder() *image.NRGBA {
	const side, square = 64, 4
	shades := [2]color.NRGBA{{205, 200, 208, 255}, {186, 132, 190, 255}}
	out := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			out.SetNRGBA(x, y, shades[(x/square+y/square)%2])
		}
	}
	return out
}
