package imagecodec

import (
	"image"
	"math"
)

// A BlendMode says how a layer's colour combines with what is below it.
type BlendMode uint8

// The blend modes.
const (
	BlendNormal BlendMode = iota
	BlendAdd
	BlendSubtract
	BlendMultiply
	BlendMultiplyTwice
	BlendDarken
	BlendLighten
	BlendScreen
	BlendDifference
	BlendOverlay
	// BlendNormals adds the x and y of one normal map to another, as Doom 3's addnormals does.
	BlendNormals
)

// blend works on values from 0 to 255.
func (mode BlendMode) blend(below, above int) int {
	switch mode {
	case BlendAdd:
		return min(below+above, 255)
	case BlendSubtract:
		return max(below-above, 0)
	case BlendMultiply:
		return (below*above + 127) / 255
	case BlendMultiplyTwice:
		return min((2*below*above+127)/255, 255)
	case BlendDarken:
		return min(below, above)
	case BlendLighten:
		return max(below, above)
	case BlendScreen:
		return 255 - BlendMultiply.blend(255-below, 255-above)
	case BlendDifference:
		return max(below-above, above-below)
	case BlendOverlay:
		if below < 128 {
			return BlendMultiplyTwice.blend(below, above)
		}
		return 255 - BlendMultiplyTwice.blend(255-below, 255-above)
	default:
		return above
	}
}

// Composite blends a layer over an image, at the size of the larger. The layer counts by its alpha times the opacity.
func Composite(base, layer *image.NRGBA, mode BlendMode, opacity float32) *image.NRGBA {
	area := base.Rect.Union(layer.Rect)
	base, layer = resized(base, area), resized(layer, area)
	if mode == BlendNormals {
		return addNormals(base, layer)
	}
	out := image.NewNRGBA(area)
	for i := 0; i < len(out.Pix); i += 4 {
		cover := int(float32(layer.Pix[i+3])*opacity + 0.5)
		mix := func(below, above int) uint8 { return uint8((below*(255-cover) + above*cover + 127) / 255) }
		for c := i; c < i+3; c++ {
			out.Pix[c] = mix(int(base.Pix[c]), mode.blend(int(base.Pix[c]), int(layer.Pix[c])))
		}
		out.Pix[i+3] = base.Pix[i+3]
		if mode == BlendNormal {
			out.Pix[i+3] = mix(int(base.Pix[i+3]), 255)
		}
	}
	return out
}

func addNormals(base, detail *image.NRGBA) *image.NRGBA {
	decode := func(value uint8) float64 { return (float64(value) - 128) / 127 }
	out := image.NewNRGBA(base.Rect)
	for i := 0; i < len(out.Pix); i += 4 {
		x, y := decode(base.Pix[i]), decode(base.Pix[i+1])
		z := max(decode(base.Pix[i+2]), math.Sqrt(max(0, 1-x*x-y*y)), 1e-6) // maps fade to short normals at their islands' edges
		x += decode(detail.Pix[i])
		y += decode(detail.Pix[i+1])
		length := math.Sqrt(x*x + y*y + z*z)
		for c, value := range [3]float64{x, y, z} {
			out.Pix[i+c] = uint8(128.5 + 127*value/length)
		}
		out.Pix[i+3] = 255
	}
	return out
}
