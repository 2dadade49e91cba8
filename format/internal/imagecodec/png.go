package imagecodec

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"iter"

	"plinth/format/internal/scanline"
)

const (
	// pngStart is all that comes before the size, which the depth and the colour type follow.
	pngStart               = "\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR"
	pngDepthAt, pngColorAt = 24, 25
	pngInterlaceAt         = 28
	pngPaletted            = 3
	pngHasAlpha            = 4 // a bit of the colour type
)

var pngChannels = map[byte]int{0: 1, 2: 3, pngPaletted: 1, 4: 2, 6: 4} // by colour type

func pngCodec() codec {
	return codec{name: "PNG", matches: isPNG, size: pngSize, decode: decodePNG, intact: pngIsIntact, opaque: pngIsOpaque, scan: scanPNG}
}

func isPNG(data []byte) bool { return bytes.HasPrefix(data, []byte("\x89PNG")) }

// pngSize refuses more pixels than the file can inflate to, which a decoder would allocate unseen.
func pngSize(data []byte) (width, height int, err error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return 0, 0, err
	}
	if !bytes.HasPrefix(data, []byte(pngStart)) {
		return 0, 0, png.FormatError("it does not begin with its header")
	}
	if config.Width/8*pngChannels[data[pngColorAt]]*int(data[pngDepthAt]) > maxInflation*len(data)/config.Height {
		return config.Width, config.Height, errTooShort
	}
	return config.Width, config.Height, nil
}

func decodePNG(data []byte) (image.Image, error) {
	if _, _, err := pngSize(data); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(data))
}

// pngChunks yields the type of each chunk, and its bytes from that to the checksum, up to one that is cut off.
func pngChunks(data []byte) iter.Seq2[string, []byte] {
	const signature, overhead = 8, 12
	return func(yield func(string, []byte) bool) {
		for rest := data[signature:]; len(rest) >= overhead; {
			end := int64(binary.BigEndian.Uint32(rest)) + overhead
			if end > int64(len(rest)) || !yield(string(rest[4:8]), rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func pngIsIntact(data []byte) bool {
	for kind, chunk := range pngChunks(data) {
		sumAt := len(chunk) - crc32.Size
		if crc32.ChecksumIEEE(chunk[:sumAt]) != binary.BigEndian.Uint32(chunk[sumAt:]) {
			return false
		}
		if kind == "IEND" {
			return true
		}
	}
	return false
}

func pngIsOpaque(data []byte) bool {
	for kind := range pngChunks(data) {
		if kind == "tRNS" {
			return false
		}
	}
	return data[pngColorAt]&pngHasAlpha == 0
}

func scanPNG(data []byte, size image.Point) scanline.Reader {
	if data[pngInterlaceAt] != 0 || data[pngColorAt] == pngPaletted {
		return nil
	}
	file := scanline.PNG{Width: size.X, Height: size.Y, Channels: pngChannels[data[pngColorAt]], Depth: int(data[pngDepthAt])}
	for kind, chunk := range pngChunks(data) {
		switch kind {
		case "tRNS":
			return nil
		case "IDAT":
			file.Chunks = append(file.Chunks, chunk[len(kind):len(chunk)-crc32.Size])
		}
	}
	return scanline.OpenPNG(file)
}
