package imagecodec

import "image"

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
