package imagecodec

import (
	"bytes"
	"image"
	"image/color"

	"plinth/format/internal/fault"
)

const (
	icoHeaderSize = 6
	icoEntrySize  = 16
	dibHeaderSize = 40
)

func isICO(data []byte) bool {
	return len(data) >= icoHeaderSize+icoEntrySize && bytes.HasPrefix(data, []byte{0, 0, 1, 0}) && data[4] != 0
}

// largestIcon returns the bytes of the image that takes the most.
func largestIcon(data []byte) ([]byte, error) {
	var best []byte
	for i := range uint16At(data, 4) {
		entry := icoHeaderSize + i*icoEntrySize
		if entry+icoEntrySize > len(data) {
			return nil, errCutOff
		}
		size, offset := uint32At(data, entry+8), uint32At(data, entry+12)
		if size < dibHeaderSize || offset+size > len(data) {
			return nil, errCutOff
		}
		if size > len(best) {
			best = data[offset : offset+size]
		}
	}
	return best, nil
}

func icoSize(data []byte) (width, height int, err error) {
	icon, err := largestIcon(data)
	if err != nil {
		return 0, 0, err
	}
	if icon[0] == 0x89 {
		return pngSize(icon)
	}
	return uint32At(icon, 4), uint32At(icon, 8) / 2, nil // the height counts the mask too
}

func decodeICO(data []byte) (image.Image, error) {
	icon, _ := largestIcon(data)
	if icon[0] == 0x89 {
		return decodePNG(icon)
	}
	width, height, _ := icoSize(data)
	bits, colors := uint16At(icon, 14), 0
	if bits != 1 && bits != 4 && bits != 8 && bits != 24 && bits != 32 {
		return nil, fault.Unsupported("only icons of 1, 4, 8, 24 or 32 bits can be read")
	}
	if bits <= 8 {
		colors = 1 << bits
	}
	stride, maskStride := (width*bits+31)/32*4, (width+31)/32*4
	start := dibHeaderSize + 4*colors
	if len(icon) < start+height*(stride+maskStride) {
		return nil, errCutOff
	}
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	for row := range height {
		line, mask := icon[start+row*stride:], icon[start+height*stride+row*maskStride:]
		for x := range width {
			pixel := line[x*bits/8:]
			if bits <= 8 {
				pixel = icon[dibHeaderSize+4*(int(pixel[0])>>(8-bits-x*bits%8)&(colors-1)):]
			}
			c := color.NRGBA{pixel[2], pixel[1], pixel[0], 255 * (^mask[x/8] >> (7 - x%8) & 1)}
			if bits == 32 {
				c.A = pixel[3]
			}
			out.SetNRGBA(x, height-1-row, c)
		}
	}
	return out, nil
}
