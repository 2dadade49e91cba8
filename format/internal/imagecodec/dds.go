package imagecodec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"

	"plinth/format/internal/fault"
)

const (
	ddsHeaderSize     = 128
	ddsExtendedSize   = 20
	ddsFlagAlpha      = 0x1
	ddsFlagCompressed = 0x4
	ddsFlagGrey       = 0x20000
)

// A blockFormat packs 4x4 pixels.
type blockFormat struct {
	bytes  int
	unpack func(block []byte, pixels *[16]color.NRGBA)
}

func isDDS(data []byte) bool { return bytes.HasPrefix(data, []byte("DDS ")) }

func ddsSize(data []byte) (width, height int, err error) {
	if len(data) < ddsHeaderSize {
		return 0, 0, errCutOff
	}
	return uint32At(data, 16), uint32At(data, 12), nil
}

// decodeDDS reads the top level of the first image.
func decodeDDS(data []byte) (image.Image, error) {
	width, height, _ := ddsSize(data)
	flags, code, pixels := uint32At(data, 80), string(data[84:88]), data[ddsHeaderSize:]
	if flags&ddsFlagCompressed == 0 {
		var masks [4]uint32
		for i := range masks {
			masks[i] = uint32(uint32At(data, 92+4*i))
		}
		if flags&ddsFlagGrey != 0 {
			masks[1], masks[2] = masks[0], masks[0]
		}
		if flags&ddsFlagAlpha == 0 {
			masks[3] = 0
		}
		return decodeMasked(pixels, width, height, uint32At(data, 88)/8, masks)
	}
	if code == "DX10" {
		if len(pixels) < ddsExtendedSize {
			return nil, errCutOff
		}
		code, pixels = fmt.Sprintf("DXGI %d", uint32At(pixels, 0)), pixels[ddsExtendedSize:]
	}
	switch code {
	case "DXT1", "DXGI 70", "DXGI 71", "DXGI 72":
		return decodeBlocks(pixels, width, height, blockFormat{8, unpackBC1})
	case "DXT2", "DXT3", "DXGI 73", "DXGI 74", "DXGI 75":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackBC2})
	case "DXT4", "DXT5", "DXGI 76", "DXGI 77", "DXGI 78":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackBC3})
	case "RXGB":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackRXGB})
	case "ATI1", "BC4U", "DXGI 79", "DXGI 80":
		return decodeBlocks(pixels, width, height, blockFormat{8, unpackBC4})
	case "ATI2", "BC5U", "DXGI 82", "DXGI 83":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackBC5(false)})
	case "BC5S", "DXGI 84":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackBC5(true)})
	case "DXGI 97", "DXGI 98", "DXGI 99":
		return decodeBlocks(pixels, width, height, blockFormat{16, unpackBC7})
	case "DXGI 27", "DXGI 28", "DXGI 29":
		return decodeMasked(pixels, width, height, 4, [4]uint32{0xff, 0xff00, 0xff0000, 0xff000000})
	case "DXGI 87", "DXGI 90", "DXGI 91":
		return decodeMasked(pixels, width, height, 4, [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000})
	}
	return nil, fault.Unsupported("its format is %q; only BC1 to BC5, BC7 and plain RGB can be read", code)
}

// masked widens the bits under a mask to a byte. With no mask it gives 255.
func masked(value, mask uint32) uint8 {
	if mask == 0 {
		return 255
	}
	shift := bits.TrailingZeros32(mask)
	most := uint64(mask >> shift)
	return uint8((uint64(value&mask>>shift)*255 + most/2) / most)
}

func decodeMasked(data []byte, width, height, size int, masks [4]uint32) (image.Image, error) {
	if size < 1 || size > 4 {
		return nil, fault.Unsupported("pixels of %d bytes cannot be read", size)
	}
	if len(data) < width*height*size {
		return nil, errCutOff
	}
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		var raw [4]byte
		copy(raw[:], data[i*size:][:size])
		for channel, mask := range masks {
			out.Pix[4*i+channel] = masked(binary.LittleEndian.Uint32(raw[:]), mask)
		}
	}
	return out, nil
}

func decodeBlocks(data []byte, width, height int, format blockFormat) (image.Image, error) {
	across, down := (width+3)/4, (height+3)/4
	if len(data) < across*down*format.bytes {
		return nil, errCutOff
	}
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	var pixels [16]color.NRGBA
	for block := range across * down {
		format.unpack(data[block*format.bytes:], &pixels)
		for i, c := range pixels {
			out.SetNRGBA(block%across*4+i%4, block/across*4+i/4, c) // ignores what falls past the edge
		}
	}
	return out, nil
}

func unpackColors(block []byte, pixels *[16]color.NRGBA, mayCutOut bool) {
	var palette [4]color.NRGBA
	for i := range 2 {
		packed := uint32(uint16At(block, 2*i))
		palette[i] = color.NRGBA{masked(packed, 0xf800), masked(packed, 0x7e0), masked(packed, 0x1f), 255}
	}
	mix := func(first, second int) color.NRGBA {
		channel := func(a, b uint8) uint8 { return uint8((int(a)*first + int(b)*second) / (first + second)) }
		a, b := palette[0], palette[1]
		return color.NRGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), 255}
	}
	if mayCutOut && uint16At(block, 0) <= uint16At(block, 2) {
		palette[2] = mix(1, 1)
	} else {
		palette[2], palette[3] = mix(2, 1), mix(1, 2)
	}
	for i := range pixels {
		pixels[i] = palette[block[4+i/4]>>(i%4*2)&3]
	}
}

// unpackChannel reads the one-channel block that BC3, BC4 and BC5 share.
func unpackChannel(block []byte, signed bool) (values [16]uint8) {
	a, b := int(block[0]), int(block[1])
	if signed {
		a, b = a^0x80, b^0x80
	}
	palette, steps := [8]int{a, b, 6: 0, 7: 255}, 5
	if a > b {
		steps = 7
	}
	for i := 1; i < steps; i++ {
		palette[1+i] = (a*(steps-i) + b*i) / steps
	}
	indices := binary.LittleEndian.Uint64(block) >> 16
	for i := range values {
		values[i] = uint8(palette[indices>>(3*i)&7])
	}
	return values
}

func unpackBC1(block []byte, pixels *[16]color.NRGBA) { unpackColors(block, pixels, true) }

func unpackBC2(block []byte, pixels *[16]color.NRGBA) {
	unpackColors(block[8:], pixels, false)
	for i := range pixels {
		pixels[i].A = block[i/2] >> (i % 2 * 4) & 0xf * 17
	}
}

func unpackBC3(block []byte, pixels *[16]color.NRGBA) {
	unpackColors(block[8:], pixels, false)
	for i, alpha := range unpackChannel(block, false) {
		pixels[i].A = alpha
	}
}

// unpackRXGB reads Doom 3's normal maps, which keep red in the finer alpha channel.
func unpackRXGB(block []byte, pixels *[16]color.NRGBA) {
	unpackBC3(block, pixels)
	for i := range pixels {
		pixels[i].R, pixels[i].A = pixels[i].A, 255
	}
}

func unpackBC4(block []byte, pixels *[16]color.NRGBA) {
	for i, grey := range unpackChannel(block, false) {
		pixels[i] = color.NRGBA{grey, grey, grey, 255}
	}
}

// unpackBC5 rebuilds blue, since the format exists to hold the x and y of unit normals.
func unpackBC5(signed bool) func([]byte, *[16]color.NRGBA) {
	return func(block []byte, pixels *[16]color.NRGBA) {
		red, green := unpackChannel(block, signed), unpackChannel(block[8:], signed)
		for i := range pixels {
			x, y := float64(red[i])/127.5-1, float64(green[i])/127.5-1
			z := math.Sqrt(max(0, 1-x*x-y*y))
			pixels[i] = color.NRGBA{red[i], green[i], uint8(z*127.5 + 128), 255}
		}
	}
}
