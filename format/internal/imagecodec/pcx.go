package imagecodec

import (
	"image"
	"image/color"

	"plinth/format/internal/fault"
)

const (
	pcxHeaderSize  = 128
	pcxPaletteSize = 768
)

func isPCX(data []byte) bool {
	// A TGA with a 10-byte identifier begins alike, but has 0 where a PCX has its bits per pixel.
	return len(data) > pcxHeaderSize && data[0] == 10 && data[1] <= 5 && data[2] <= 1 && data[3] != 0
}

func pcxSize(data []byte) (width, height int, err error) {
	return uint16At(data, 8) - uint16At(data, 4) + 1, uint16At(data, 10) - uint16At(data, 6) + 1, nil
}

func decodePCX(data []byte) (image.Image, error) {
	width, height, _ := pcxSize(data)
	bits, planes, stride := int(data[3]), int(data[65]), uint16At(data, 66)
	trueColor := bits == 8 && (planes == 3 || planes == 4)
	if !trueColor && (planes == 0 || bits*planes > 8 || 8%bits != 0) || stride*8 < width*bits {
		return nil, fault.Unsupported("%d planes of %d bits, in lines of %d bytes, cannot be read", planes, bits, stride)
	}
	lines := data[pcxHeaderSize:]
	if data[2] == 1 {
		lines = unpackPCX(lines, height*planes*stride)
	}
	if len(lines) < height*planes*stride {
		return nil, errCutOff
	}

	palette := pcxPalette(data, min(bits*planes, 8))
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		line := lines[y*planes*stride:]
		for x := range width {
			if trueColor {
				c := color.NRGBA{line[x], line[stride+x], line[2*stride+x], 255}
				if planes == 4 {
					c.A = line[3*stride+x]
				}
				out.SetNRGBA(x, y, c)
				continue
			}
			index := 0
			for plane := range planes {
				value := int(line[plane*stride+x*bits/8]) >> (8 - bits - x*bits%8) & (1<<bits - 1)
				index |= value << (plane * bits)
			}
			out.SetNRGBA(x, y, palette[index])
		}
	}
	return out, nil
}

func unpackPCX(packed []byte, wanted int) []byte {
	var lines []byte
	for i := 0; i < len(packed) && len(lines) < wanted; i++ {
		count := 1
		if packed[i] >= 0xc0 && i+1 < len(packed) {
			count = int(packed[i] & 0x3f)
			i++
		}
		for range count {
			lines = append(lines, packed[i])
		}
	}
	return lines
}

// pcxPalette returns the 256 colours at the file's end, or the 16 in its header, or else greys.
func pcxPalette(data []byte, depth int) (palette [256]color.NRGBA) {
	var stored []byte
	if tail := len(data) - pcxPaletteSize; depth > 4 && tail > pcxHeaderSize && data[tail-1] == 12 {
		stored = data[tail:]
	} else if depth > 1 && depth <= 4 {
		stored = data[16:64]
	}
	for i := range 1 << depth {
		grey := uint8(i * 255 / (1<<depth - 1))
		palette[i] = color.NRGBA{grey, grey, grey, 255}
		if stored != nil {
			palette[i] = color.NRGBA{stored[3*i], stored[3*i+1], stored[3*i+2], 255}
		}
	}
	return palette
}
