package imagecodec

import (
	"bytes"
	"image"
	"image/color"
	"slices"

	"plinth/format/internal/fault"
)

// x/image's decoder refuses the 16-bit, masked and run-length files that older tools write.

const (
	bmpFileHeader = 14
	bmpRuns8      = 1
	bmpRuns4      = 2
	bmpMasks      = 3
	bmpAlphaMasks = 6
)

type bmpHeader struct {
	size, width, height, bits, compression int
	topDown                                bool
}

func isBMP(data []byte) bool { return bytes.HasPrefix(data, []byte("BM")) }

func readBMPHeader(data []byte) (h bmpHeader, err error) {
	if len(data) < bmpFileHeader+12 {
		return h, errCutOff
	}
	h.size = uint32At(data, 14)
	if h.size == 12 { // OS/2's
		h.width, h.height, h.bits = uint16At(data, 18), uint16At(data, 20), uint16At(data, 24)
		return h, nil
	}
	if h.size < dibHeaderSize || len(data) < bmpFileHeader+h.size {
		return h, errCutOff
	}
	h.width = uint32At(data, 18)
	h.height = int(int32(uint32At(data, 22)))
	h.bits = uint16At(data, 28)
	h.compression = uint32At(data, 30)
	h.topDown = h.height < 0
	if h.topDown {
		h.height *= -1
	}
	return h, nil
}

func bmpSize(data []byte) (width, height int, err error) {
	h, err := readBMPHeader(data)
	return h.width, h.height, err
}

func decodeBMP(data []byte) (image.Image, error) {
	h, _ := readBMPHeader(data)
	start := uint32At(data, 10)
	if !slices.Contains([]int{1, 2, 4, 8, 16, 24, 32}, h.bits) || h.compression > bmpMasks && h.compression != bmpAlphaMasks {
		return nil, fault.Unsupported("%d bits a pixel, packed by method %d, cannot be read", h.bits, h.compression)
	}
	if start < bmpFileHeader+h.size || start > len(data) {
		return nil, errCutOff
	}
	rows, stride, bits := data[start:], (h.width*h.bits+31)/32*4, h.bits
	if h.compression == bmpRuns8 || h.compression == bmpRuns4 {
		rows, stride, bits = unpackBMP(rows, h), h.width, 8
	}
	if len(rows) < stride*h.height {
		return nil, errCutOff
	}
	masks, palette, entry := h.masks(data[:start]), data[bmpFileHeader+h.size:start], 4
	if h.size == 12 {
		entry = 3
	}
	out := image.NewNRGBA(image.Rect(0, 0, h.width, h.height))
	for row := range h.height {
		y := h.height - 1 - row
		if h.topDown {
			y = row
		}
		for x := range h.width {
			var value uint32
			for i, b := range rows[row*stride+x*bits/8:][:max(1, bits/8)] {
				value |= uint32(b) << (8 * i)
			}
			c := color.NRGBA{A: 255}
			if bits > 8 {
				c = color.NRGBA{masked(value, masks[0]), masked(value, masks[1]), masked(value, masks[2]), masked(value, masks[3])}
			} else if at := entry * (int(value) >> (8 - bits - x*bits%8) & (1<<bits - 1)); at+3 <= len(palette) {
				c = color.NRGBA{palette[at+2], palette[at+1], palette[at], 255}
			}
			out.SetNRGBA(x, y, c)
		}
	}
	fillUnusedAlpha(out)
	return out, nil
}

// masks follow the first 40 bytes of the header, whether or not it counts them as its own.
func (h bmpHeader) masks(head []byte) (masks [4]uint32) {
	switch {
	case h.compression >= bmpMasks:
		for i := range masks {
			if at := bmpFileHeader + dibHeaderSize + 4*i; at+4 <= len(head) {
				masks[i] = uint32(uint32At(head, at))
			}
		}
		return masks
	case h.bits == 16:
		return [4]uint32{0x7c00, 0x3e0, 0x1f}
	case h.bits == 32 && h.size > dibHeaderSize:
		return [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}
	default:
		return [4]uint32{0xff0000, 0xff00, 0xff}
	}
}

// unpackBMP returns a byte for each pixel, or nothing if the runs stop before their end mark.
func unpackBMP(runs []byte, h bmpHeader) []byte {
	indices, x, y := make([]byte, h.width*h.height), 0, 0
	put := func(packed byte, i int) {
		if h.compression == bmpRuns4 {
			packed = packed >> (4 * (1 - i%2)) & 15
		}
		if x < h.width && y < h.height {
			indices[y*h.width+x] = packed
		}
		x++
	}
	for perByte := h.compression; len(runs) >= 2; {
		count, code := int(runs[0]), runs[1]
		runs = runs[2:]
		switch {
		case count > 0:
			for i := range count {
				put(code, i)
			}
		case code == 0:
			x, y = 0, y+1
		case code == 1:
			return indices
		case code == 2 && len(runs) >= 2:
			x, y, runs = x+int(runs[0]), y+int(runs[1]), runs[2:]
		default:
			size := ((int(code)+perByte-1)/perByte + 1) &^ 1
			if len(runs) < size {
				return nil
			}
			for i := range int(code) {
				put(runs[i/perByte], i)
			}
			runs = runs[size:]
		}
	}
	if y < h.height-1 {
		return nil
	}
	return indices
}
