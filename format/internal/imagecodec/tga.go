package imagecodec

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"slices"
)

const (
	tgaHeaderSize = 18
	tgaPalette    = 1
	tgaTrueColor  = 2
	tgaGrey       = 3
	tgaRunLength  = 8 // added to the image type
)

func tgaCodec() codec {
	return codec{name: "TGA", matches: isTGA, size: tgaSize, decode: decodeTGA, intact: tgaIsIntact, opaque: func(data []byte) bool { return data[16] == 24 }}
}

// tgaIsIntact vouches only for true colour, since any index of a palette may be wrong.
func tgaIsIntact(data []byte) bool {
	width, height, _ := tgaSize(data)
	at, size := tgaHeaderSize+int(data[0]), (int(data[16])+7)/8
	if data[1] != 0 || data[2]&^tgaRunLength != tgaTrueColor {
		return false
	}
	if data[2]&tgaRunLength == 0 {
		return at+width*height*size <= len(data)
	}
	missing := width * height
	for missing > 0 && at < len(data) {
		count, stored := int(data[at]&0x7f)+1, 1
		if data[at]&0x80 == 0 {
			stored = count
		}
		missing -= count
		at += 1 + stored*size
	}
	return missing <= 0 && at <= len(data)
}

func isTGA(data []byte) bool {
	return len(data) >= tgaHeaderSize && data[1] <= 1 &&
		slices.Contains([]byte{1, 2, 3, 9, 10, 11}, data[2]) && slices.Contains([]byte{8, 15, 16, 24, 32}, data[16])
}

func uint16At(data []byte, offset int) int { return int(binary.LittleEndian.Uint16(data[offset:])) }

func uint32At(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }

func tgaSize(data []byte) (width, height int, err error) {
	return uint16At(data, 12), uint16At(data, 14), nil
}

func decodeTGA(data []byte) (image.Image, error) {
	width, height, _ := tgaSize(data)
	kind, size, descriptor := data[2]&^tgaRunLength, (int(data[16])+7)/8, data[17]
	paletteFirst, entrySize := uint16At(data, 3), (int(data[7])+7)/8
	paletteBytes := int(data[1]) * uint16At(data, 5) * entrySize
	start := tgaHeaderSize + int(data[0])
	if len(data) < start+paletteBytes {
		return nil, errCutOff
	}
	palette, pixels := data[start:start+paletteBytes], data[start+paletteBytes:]
	if data[2]&tgaRunLength != 0 {
		pixels = unpackTGA(pixels, size, width*height*size)
	}
	if len(pixels) < width*height*size {
		return nil, errCutOff
	}

	out := newPixels(image.Pt(width, height))
	if kind == tgaTrueColor && size >= 3 && descriptor&0x10 == 0 {
		copyTGARows(out, pixels, size, descriptor&0x20 == 0)
		fillUnusedAlpha(out)
		return out, nil
	}
	for i := range width * height {
		pixel := pixels[i*size:][:size]
		if kind == tgaPalette {
			index := int(pixel[0]) - paletteFirst
			if size > 1 {
				index = uint16At(pixel, 0) - paletteFirst
			}
			if index < 0 || entrySize == 0 || (index+1)*entrySize > len(palette) {
				return nil, fmt.Errorf("pixel %d is not in the palette", i)
			}
			pixel = palette[index*entrySize:][:entrySize]
		}
		x, y := i%width, i/width
		if descriptor&0x10 != 0 {
			x = width - 1 - x
		}
		if descriptor&0x20 == 0 {
			y = height - 1 - y
		}
		out.SetNRGBA(x, y, tgaColor(pixel, kind == tgaGrey, descriptor&0xf != 0))
	}
	fillUnusedAlpha(out)
	return out, nil
}

// copyTGARows is the usual case, of 24 or 32 bits from left to right.
func copyTGARows(out *image.NRGBA, pixels []byte, size int, bottomUp bool) {
	width, height := out.Rect.Dx(), out.Rect.Dy()
	for row := range height {
		y, from := row, pixels[row*width*size:]
		if bottomUp {
			y = height - 1 - row
		}
		for to := out.Pix[y*out.Stride:][:out.Stride]; len(to) >= 4; to, from = to[4:], from[size:] {
			to[0], to[1], to[2], to[3] = from[2], from[1], from[0], 255
			if size == 4 {
				to[3] = from[3]
			}
		}
	}
}

// unpackTGA grows its result as it goes, so a header that lies costs nothing.
func unpackTGA(packed []byte, size, wanted int) []byte {
	var pixels []byte
	for len(pixels) < wanted && len(packed) > size {
		count, repeated := int(packed[0]&0x7f)+1, packed[0]&0x80 != 0
		taken := size
		if repeated {
			for range count {
				pixels = append(pixels, packed[1:1+size]...)
			}
		} else {
			taken = min(count*size, len(packed)-1)
			pixels = append(pixels, packed[1:1+taken]...)
		}
		packed = packed[1+taken:]
	}
	return pixels
}

func tgaColor(pixel []byte, grey, hasAlphaBit bool) color.NRGBA {
	switch {
	case len(pixel) == 1:
		return color.NRGBA{pixel[0], pixel[0], pixel[0], 255}
	case grey:
		return color.NRGBA{pixel[0], pixel[0], pixel[0], pixel[1]}
	case len(pixel) == 2:
		bits := uint32(uint16At(pixel, 0))
		c := color.NRGBA{masked(bits, 0x7c00), masked(bits, 0x3e0), masked(bits, 0x1f), 255}
		if hasAlphaBit {
			c.A = masked(bits, 0x8000)
		}
		return c
	case len(pixel) == 3:
		return color.NRGBA{pixel[2], pixel[1], pixel[0], 255}
	default:
		return color.NRGBA{pixel[2], pixel[1], pixel[0], pixel[3]}
	}
}

// fillUnusedAlpha mends the images of programs that write a fourth channel and leave it zero.
func fillUnusedAlpha(img *image.NRGBA) {
	for i := 3; i < len(img.Pix); i += 4 {
		if img.Pix[i] != 0 {
			return
		}
	}
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
}
