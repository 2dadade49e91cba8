// Package ktx2 decodes the first image of a KTX 2 file: Basis Universal's ETC1S and UASTC, or plain 8-bit colours.
// The caller asks Size first, and refuses what is too large to Decode.
package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"

	"plinth/format/internal/fault"
)

const magic = "\xabKTX 20\xbb\r\n\x1a\n"

// The supercompression schemes.
const (
	uncompressed = iota
	basisLZ
	zstandard
)

// The colour models of a data format descriptor, and the channels that hold two-channel data as RRRG.
const (
	etc1sModel, uastcModel = 163, 166
	etc1sGGG, uastcRRRG    = 4, 5
)

// plainChannels holds how many bytes a texel has, by Vulkan's number for a format that is not compressed.
var plainChannels = map[uint32]int{23: 3, 29: 3, 37: 4, 43: 4}

var errCutOff = errors.New("the file is cut off or damaged")

type header struct {
	Magic                                            [len(magic)]byte
	VkFormat, TypeSize, Width, Height, Depth         uint32
	Layers, Faces, Levels, Supercompression          uint32
	DescriptorAt, DescriptorLength, KeysAt, KeysSize uint32
	GlobalAt, GlobalLength                           uint64
	// The first entry of the level index, which is that of the largest level.
	LevelAt, LevelLength, LevelUnpacked uint64
}

// Matches knows a file by its first bytes.
func Matches(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

func readHeader(data []byte) (h header, err error) {
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, errCutOff
	}
	h.Height = max(h.Height, 1) // a 1D texture has 0
	return h, nil
}

// Size returns that of the largest level.
func Size(data []byte) (width, height int, err error) {
	h, err := readHeader(data)
	return int(h.Width), int(h.Height), err
}

// section returns a range of the data, or nil if it is not all there.
func section(data []byte, at, length uint64) []byte {
	if at > uint64(len(data)) || length > uint64(len(data))-at {
		return nil
	}
	return data[at:][:length]
}

// Decode returns the largest level of the first layer and face.
func Decode(data []byte) (image.Image, error) {
	const modelAt, samplesAt, sampleSize, channelAt = 12, 28, 16, 3
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	descriptor, level := section(data, uint64(h.DescriptorAt), uint64(h.DescriptorLength)), section(data, h.LevelAt, h.LevelLength)
	if len(descriptor) < samplesAt+sampleSize || len(level) == 0 {
		return nil, errCutOff
	}
	lastChannel := descriptor[len(descriptor)-sampleSize+channelAt] & 15
	var pixels *image.NRGBA
	var greenInAlpha bool
	switch model := descriptor[modelAt]; {
	case h.Depth > 1:
		return nil, fault.Unsupported("it is a volume")
	case plainChannels[h.VkFormat] > 0:
		return decodePlain(&h, level)
	case model == etc1sModel && h.Supercompression == basisLZ:
		pixels, err = decodeETC1S(&h, section(data, h.GlobalAt, h.GlobalLength), level)
		greenInAlpha = lastChannel == etc1sGGG
	case model == uastcModel:
		pixels, err = decodeUASTC(&h, level)
		greenInAlpha = lastChannel == uastcRRRG
	default:
		return nil, fault.Unsupported("it has Vulkan's format %d and the colour model %d, and only ETC1S, UASTC and 8-bit RGB or RGBA can be read", h.VkFormat, model)
	}
	if err != nil {
		return nil, err
	}
	if greenInAlpha {
		restoreNormals(pixels)
	}
	return pixels, nil
}

// inflate returns the first bytes of a level, without its supercompression.
func (h *header) inflate(level []byte, size int) ([]byte, error) {
	switch h.Supercompression {
	case uncompressed:
		if len(level) < size {
			return nil, errCutOff
		}
		return level[:size], nil
	case zstandard:
		const faces = 6
		stream, err := zstd.NewReader(bytes.NewReader(level), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(max(faces*size, 8<<20))))
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		data := make([]byte, size)
		if _, err := io.ReadFull(stream, data); err != nil {
			return nil, fmt.Errorf("its Zstandard data is cut off or damaged: %w", err)
		}
		return data, nil
	}
	return nil, fault.Unsupported("it has the supercompression scheme %d", h.Supercompression)
}

func (h *header) newImage() *image.NRGBA {
	return image.NewNRGBA(image.Rect(0, 0, int(h.Width), int(h.Height)))
}

// blocks returns how many blocks of 4x4 texels lie across and down.
func (h *header) blocks() (across, down int) { return (int(h.Width) + 3) / 4, (int(h.Height) + 3) / 4 }

func decodePlain(h *header, level []byte) (image.Image, error) {
	channels, count := plainChannels[h.VkFormat], int(h.Width)*int(h.Height)
	data, err := h.inflate(level, channels*count)
	if err != nil {
		return nil, err
	}
	pixels := h.newImage()
	for i := range count {
		pixels.Pix[4*i+3] = 255
		copy(pixels.Pix[4*i:], data[channels*i:][:channels])
	}
	return pixels, nil
}

// restoreNormals moves green back from alpha, and makes blue the Z of a unit vector, which is what two channels are for.
func restoreNormals(pixels *image.NRGBA) {
	for i := 0; i < len(pixels.Pix); i += 4 {
		texel := pixels.Pix[i:][:4]
		x, y := float64(texel[0])/127.5-1, float64(texel[3])/127.5-1
		texel[1], texel[2], texel[3] = texel[3], uint8(128+127.5*math.Sqrt(max(0, 1-x*x-y*y))), 255
	}
}

// A bitReader hands out bits from the low end of each byte, and zeros past the end.
type bitReader struct {
	data []byte
	at   int // in bits
	// damaged is set by whoever finds that the bits make no sense.
	damaged bool
}

// take returns up to 16 bits.
func (r *bitReader) take(count int) int {
	value := 0
	for i, at := 0, r.at/8; i < 3 && at+i < len(r.data); i++ {
		value |= int(r.data[at+i]) << (8 * i)
	}
	value = value >> (r.at % 8) & (1<<count - 1)
	r.at += count
	return value
}

func (r *bitReader) failed() bool { return r.damaged || r.at > 8*len(r.data) }
