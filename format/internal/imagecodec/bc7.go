package imagecodec

import (
	"encoding/binary"
	"image/color"
	"math/bits"
)

// A bc7Mode is the layout of a block. Every number but the first is a count of bits.
type bc7Mode struct {
	subsets                             int
	partition, rotation, indexSelection uint
	color, alpha                        uint
	// A P-bit is one more low bit for all channels of an endpoint, or of both endpoints of a subset.
	endpointPBit, sharedPBit uint
	index, secondIndex       uint
}

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, color: 4, endpointPBit: 1, index: 3},
	{subsets: 2, partition: 6, color: 6, sharedPBit: 1, index: 3},
	{subsets: 3, partition: 6, color: 5, index: 2},
	{subsets: 2, partition: 6, color: 7, endpointPBit: 1, index: 2},
	{subsets: 1, rotation: 2, indexSelection: 1, color: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, color: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, color: 7, alpha: 7, endpointPBit: 1, index: 4},
	{subsets: 2, partition: 6, color: 5, alpha: 5, endpointPBit: 1, index: 2},
}

// The format's tables, by partition. A shape has each pixel's subset in one bit or two, from the lowest. An anchor is
// the pixel of a subset whose index is stored without its top bit; that of subset 0 is pixel 0.
var (
	bc7ShapesOfTwo = [64]uint16{
		0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000,
		0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c,
		0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660,
		0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22,
	}
	bc7ShapesOfThree = [64]uint32{
		0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
		0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
		0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
		0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
		0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
		0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
		0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
		0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
	}
	bc7SecondAnchorsOfTwo = [64]uint8{
		15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2, 2,
		15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6, 6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15, 15, 2, 2, 15,
	}
	bc7SecondAnchorsOfThree = [64]uint8{
		3, 3, 15, 15, 8, 3, 15, 15, 8, 8, 6, 6, 6, 5, 3, 3, 3, 3, 8, 15, 3, 3, 6, 10, 5, 8, 8, 6, 8, 5, 15, 15,
		8, 15, 3, 5, 6, 10, 8, 15, 15, 3, 15, 5, 15, 15, 15, 15, 3, 15, 5, 5, 5, 8, 5, 10, 5, 10, 8, 13, 15, 12, 3, 3,
	}
	bc7ThirdAnchors = [64]uint8{
		15, 8, 8, 3, 15, 15, 3, 8, 15, 15, 15, 15, 15, 15, 15, 8, 15, 8, 15, 3, 15, 8, 15, 8, 3, 15, 6, 10, 15, 15, 10, 8,
		15, 3, 15, 10, 10, 8, 9, 10, 6, 15, 8, 15, 3, 6, 6, 8, 15, 3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3, 15, 15, 8,
	}
	// bc7Weights holds the second endpoint's share in 64ths, by the bits of an index and the index.
	bc7Weights = [5][]uint{
		2: {0, 21, 43, 64},
		3: {0, 9, 18, 27, 37, 46, 55, 64},
		4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
	}
)

// A bitReader hands out the bits of a block, from the lowest.
type bitReader struct{ low, high uint64 }

func (r *bitReader) take(count uint) uint {
	value := uint(r.low & (1<<count - 1))
	r.low = r.low>>count | r.high<<(64-count)
	r.high >>= count
	return value
}

func unpackBC7(block []byte, pixels *[16]color.NRGBA) {
	if block[0] == 0 { // a reserved mode
		*pixels = [16]color.NRGBA{}
		return
	}
	r := bitReader{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
	number := bits.TrailingZeros8(block[0])
	mode := &bc7Modes[number]
	r.take(uint(number) + 1)
	partition := r.take(mode.partition)
	rotation := r.take(mode.rotation)
	indicesSwapped := r.take(mode.indexSelection) == 1
	endpoints := mode.readEndpoints(&r)
	subsets, anchors := mode.shape(partition)

	colorWeights := readWeights(&r, mode.index, anchors)
	alphaWeights := colorWeights
	if mode.secondIndex > 0 {
		alphaWeights = readWeights(&r, mode.secondIndex, anchors)
	}
	if indicesSwapped {
		colorWeights, alphaWeights = alphaWeights, colorWeights
	}
	for i := range pixels {
		from, to := &endpoints[2*subsets[i]], &endpoints[2*subsets[i]+1]
		var rgba [4]uint8
		for channel, weight := range [4]uint{colorWeights[i], colorWeights[i], colorWeights[i], alphaWeights[i]} {
			rgba[channel] = uint8((from[channel]*(64-weight) + to[channel]*weight + 32) >> 6)
		}
		if rotation > 0 {
			rgba[rotation-1], rgba[3] = rgba[3], rgba[rotation-1]
		}
		pixels[i] = color.NRGBA{rgba[0], rgba[1], rgba[2], rgba[3]}
	}
}

// readEndpoints returns two colours of 8 bits a channel for each subset.
func (m *bc7Mode) readEndpoints(r *bitReader) (endpoints [6][4]uint) {
	used, widths := endpoints[:2*m.subsets], [4]uint{m.color, m.color, m.color, m.alpha}
	for channel, width := range widths {
		for i := range used {
			used[i][channel] = r.take(width)
		}
	}
	pBits := m.endpointPBit + m.sharedPBit
	var pBit uint
	for i := range used {
		if i%2 == 0 || m.sharedPBit == 0 {
			pBit = r.take(pBits)
		}
		for channel, width := range widths {
			value := (used[i][channel]<<pBits | pBit) << (8 - width - pBits)
			used[i][channel] = value | value>>(width+pBits)
		}
		if m.alpha == 0 {
			used[i][3] = 255
		}
	}
	return endpoints
}

// shape returns each pixel's subset, and a bit for each pixel that is an anchor.
func (m *bc7Mode) shape(partition uint) (subsets [16]uint8, anchors uint16) {
	switch m.subsets {
	case 2:
		for i := range subsets {
			subsets[i] = uint8(bc7ShapesOfTwo[partition] >> i & 1)
		}
		return subsets, 1 | 1<<bc7SecondAnchorsOfTwo[partition]
	case 3:
		for i := range subsets {
			subsets[i] = uint8(bc7ShapesOfThree[partition] >> (2 * i) & 3)
		}
		return subsets, 1 | 1<<bc7SecondAnchorsOfThree[partition] | 1<<bc7ThirdAnchors[partition]
	default:
		return subsets, 1
	}
}

func readWeights(r *bitReader, indexBits uint, anchors uint16) (weights [16]uint) {
	for i := range weights {
		weights[i] = bc7Weights[indexBits][r.take(indexBits-uint(anchors>>i&1))]
	}
	return weights
}
