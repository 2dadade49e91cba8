package imagecodec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"slices"
	"sync"

	"plinth/format/internal/alloc"
)

const (
	pngMagic = "\x89PNG\r\n\x1a\n"
	// pngStart is all that comes before the size, which the depth, the colour type and three methods follow.
	pngStart                  = pngMagic + "\x00\x00\x00\x0dIHDR"
	pngDepthAt, pngColorAt    = 24, 25
	pngHeaderEnd              = 29
	pngRGB, pngRGBA           = 2, 6
	subFilter, upFilter       = 1, 2
	meanFilter, paethFilter   = 3, 4
	chunkHeader, chunkTrailer = 8, 4
)

// pngBits returns the bits of a pixel, as stored. The header must have been read without an error.
func pngBits(data []byte) int {
	return int(data[pngDepthAt]) * map[byte]int{0: 1, pngRGB: 3, 3: 1, 4: 2, pngRGBA: 4}[data[pngColorAt]]
}

func pngSize(data []byte) (width, height int, err error) {
	if !isPlainPNG(data) {
		if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
			return 0, 0, err
		}
		if !bytes.HasPrefix(data, []byte(pngStart)) {
			return 0, 0, png.FormatError("it does not begin with its header")
		}
	}
	width, height = int(binary.BigEndian.Uint32(data[len(pngStart):])), int(binary.BigEndian.Uint32(data[len(pngStart)+4:]))
	return width, height, nil
}

// isPlainPNG knows the usual texture: RGB or RGBA in 8 bits, not interlaced.
func isPlainPNG(data []byte) bool {
	return len(data) >= pngHeaderEnd && bytes.HasPrefix(data, []byte(pngStart)) && data[pngDepthAt] == 8 &&
		(data[pngColorAt] == pngRGB || data[pngColorAt] == pngRGBA) && string(data[pngColorAt+1:pngHeaderEnd]) == "\x00\x00\x00"
}

// decodePNG reads the usual texture itself, since that is most of the time that many models take to open. Any other is
// left to the standard library.
func decodePNG(data []byte) (image.Image, error) {
	width, height, err := pngSize(data)
	if err != nil {
		return nil, err
	}
	if width/8*pngBits(data) > mostInflation*len(data)/max(1, height) {
		return nil, errTooShort
	}
	if isPlainPNG(data) {
		d, _ := pngDecoders.Get().(*pngDecoder)
		defer pngDecoders.Put(d)
		if d.open(data) {
			out := &image.NRGBA{Pix: alloc.Make[byte](4 * width * height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
			if !d.readRows(out, pngBits(data)/8) {
				return nil, png.FormatError("its pixels are damaged or cut off")
			}
			return out, nil
		}
	}
	return png.Decode(bytes.NewReader(data))
}

// A pngDecoder is used again, since its tables are larger than a small image.
type pngDecoder struct {
	joined   []byte
	packed   bytes.Reader
	unpacked io.ReadCloser
	row      []byte
}

var pngDecoders = sync.Pool{New: func() any { return new(pngDecoder) }}

// open reports whether the chunks are whole, and none of them changes what the pixels mean.
func (d *pngDecoder) open(data []byte) bool {
	d.joined = slices.Grow(d.joined[:0], len(data))
	for rest, kind := data[len(pngMagic):], ""; kind != "IEND"; {
		if len(rest) < chunkHeader+chunkTrailer || int(binary.BigEndian.Uint32(rest)) > len(rest)-chunkHeader-chunkTrailer {
			return false
		}
		end := chunkHeader + int(binary.BigEndian.Uint32(rest))
		kind = string(rest[4:chunkHeader])
		if kind == "tRNS" || crc32.ChecksumIEEE(rest[4:end]) != binary.BigEndian.Uint32(rest[end:]) {
			return false
		}
		if kind == "IDAT" {
			d.joined = append(d.joined, rest[chunkHeader:end]...)
		}
		rest = rest[end+chunkTrailer:]
	}
	d.packed.Reset(d.joined)
	if used, ok := d.unpacked.(zlib.Resetter); ok {
		return used.Reset(&d.packed, nil) == nil
	}
	var err error
	d.unpacked, err = zlib.NewReader(&d.packed)
	return err == nil
}

func (d *pngDecoder) readRows(out *image.NRGBA, channels int) bool {
	// A row has its filter in front, and a byte behind so that its last pixel can be loaded as four.
	length := 1 + channels*out.Rect.Dx()
	d.row = slices.Grow(d.row[:0], length+1)[:length+1]
	above := out.Pix[:out.Stride] // still zero, and each pixel of it is read before it is written
	for row := range slices.Chunk(out.Pix, out.Stride) {
		if _, err := io.ReadFull(d.unpacked, d.row[:length]); err != nil || d.row[0] > paethFilter {
			return false
		}
		unfilter(row, above, d.row[1:], d.row[0], channels)
		above = row
	}
	return true
}

// unfilter works on all four channels of a pixel at once, each in 16 bits of one number.
func unfilter(row, above, filtered []byte, filter byte, channels int) {
	var opaque uint32
	if channels == 3 {
		opaque = 0xff << 24
	}
	var left, corner uint64
	for x, from := 0, 0; x+4 <= len(row); x, from = x+4, from+channels {
		up := spreadOut(binary.LittleEndian.Uint32(above[x:]))
		switch filter {
		case subFilter:
		case upFilter:
			left = up
		case meanFilter:
			left = (left + up) >> 1 & (0xff * lanes)
		case paethFilter:
			left, corner = paeth(left, up, corner), up
		default:
			left = 0
		}
		left = (left + spreadOut(binary.LittleEndian.Uint32(filtered[from:]))) & (0xff * lanes)
		binary.LittleEndian.PutUint32(row[x:], uint32(left|left>>24)|opaque)
	}
}

const lanes = 0x0001000100010001

func spreadOut(pixel uint32) uint64 { return (uint64(pixel) | uint64(pixel)<<24) & (0xff * lanes) }

// atLeast has 0xff in the lanes where a is not below b. Both must be below 2048.
func atLeast(a, b uint64) uint64 {
	bit := (a + 0x800*lanes - b) >> 11 & lanes
	return bit<<8 - bit
}

// paeth picks whichever neighbour is nearest to left + up - corner. That is the larger of left and up where the corner is
// well below both, the smaller where it is well above, and otherwise the corner.
func paeth(left, up, corner uint64) uint64 {
	swap := (left ^ up) & atLeast(left, up)
	low, high := left^swap, up^swap
	triple, sum := 3*corner, left+up
	picked := corner ^ (corner^low)&atLeast(triple, sum+high)
	return picked ^ (picked^high)&atLeast(sum+low, triple)
}
