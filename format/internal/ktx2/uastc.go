package ktx2

import (
	"fmt"
	"image"
	"strings"
)

// A uastcMode is the layout of a block. Its low bits are the mode's code, and then come hints for transcoders.
type uastcMode struct {
	code, codeBits, hintBits int
	// channels is 3 for RGB, 4 for RGBA, and 2 for luminance and alpha. A solid block has none.
	channels int
	// An endpoint's channel is a digit in base 3 or 5, unless the base is 0, and then so many bits.
	base, endpointBits int
	weightBits         int
	dualPlane          bool
	partitions         *partitionTable
}

// A partitionTable has, for each pattern, the subset of each texel in reading order.
type partitionTable struct {
	subsets, bits int
	patterns      []string
}

// The formats' tables, from the Khronos Data Format Specification.
var (
	twoSubsets = &partitionTable{2, 5, strings.Fields(`
		0011001100110011 0001000100010001 1000100010001000 0001001100110111 1111111011101100 0011011101111111
		1110110010000000 1111111011001000 0000000000010011 1100100000000000 0000000101111111 1111111111101000
		1110100000000000 1111111100000000 0000111111111111 1111111111110000 1000111011111111 1111111101110001
		0111001100010000 0011000100000000 0000100011001110 1111111101110011 1000110011001110 0011000100010000
		1111011101110011 0110011001100110 1111000000001111 1010101010101010 1111000011110000 1001001101101100`)}
	twoSubsetsOfMode7 = &partitionTable{2, 5, strings.Fields(`
		0000111100000000 0010001000100010 1100110010000000 0000000100110011 1111111100001111 0100010001000100
		0001001111111111 0111001100110011 1100000000111100 0111011100000000 0000000011101110 1100000000001100
		0111001100000000 0000000111111111 1111111111110110 1100110011001000 1111111110001000 0011011011001000
		1111011100000000`)}
	threeSubsets = &partitionTable{3, 4, strings.Fields(`
		0000000011221122 1111111100002222 1111000000002222 1111222200000000 1120112011201120 0112011201120112
		0211021102110211 2000200021112111 2012201220122012 1111000022221111 0022001100110022`)}
	oneSubset = &partitionTable{1, 0, []string{"0000000000000000"}}

	uastcModes = [...]uastcMode{
		{0x01, 4, 15, 3, 3, 6, 4, false, oneSubset},
		{0x35, 6, 15, 3, 0, 8, 2, false, oneSubset},
		{0x1d, 5, 15, 3, 0, 4, 3, false, twoSubsets},
		{0x03, 5, 15, 3, 3, 2, 2, false, threeSubsets},
		{0x13, 5, 15, 3, 5, 3, 2, false, twoSubsets},
		{0x0b, 5, 15, 3, 0, 8, 3, false, oneSubset},
		{0x1b, 5, 15, 3, 5, 5, 2, true, oneSubset},
		{0x07, 5, 15, 3, 5, 3, 2, false, twoSubsetsOfMode7},
		{code: 0x17, codeBits: 5},
		{0x0f, 5, 23, 4, 0, 4, 2, false, twoSubsets},
		{0x02, 3, 17, 4, 3, 4, 4, false, oneSubset},
		{0x00, 2, 17, 4, 3, 4, 2, true, oneSubset},
		{0x06, 3, 17, 4, 3, 6, 3, false, oneSubset},
		{0x1f, 5, 23, 4, 0, 8, 1, true, oneSubset},
		{0x0d, 5, 23, 4, 0, 8, 2, false, oneSubset},
		{0x05, 7, 23, 2, 0, 8, 4, false, oneSubset},
		{0x15, 6, 23, 2, 0, 8, 2, false, twoSubsets},
		{0x25, 6, 23, 2, 0, 8, 2, true, oneSubset},
		{0x09, 4, 15, 3, 0, 5, 5, false, oneSubset},
	}
)

const uastcBlockSize = 16

func decodeUASTC(h *header, level []byte) (*image.NRGBA, error) {
	across, down := h.blocks()
	data, err := h.inflate(level, across*down*uastcBlockSize)
	if err != nil {
		return nil, err
	}
	pixels := h.newImage()
	var texels [16 * 4]uint8
	for block := range across * down {
		if !unpackUASTC(data[block*uastcBlockSize:][:uastcBlockSize], &texels) {
			return nil, fmt.Errorf("block %d is damaged", block)
		}
		left, top := block%across*4, block/across*4
		for y := range min(4, pixels.Rect.Dy()-top) {
			copy(pixels.Pix[pixels.PixOffset(left, top+y):], texels[16*y:][:4*min(4, pixels.Rect.Dx()-left)])
		}
	}
	return pixels, nil
}

func modeOf(firstByte byte) *uastcMode {
	for i := range uastcModes {
		if mode := &uastcModes[i]; int(firstByte)&(1<<mode.codeBits-1) == mode.code {
			return mode
		}
	}
	return nil
}

// unpackUASTC reports whether the block is valid.
func unpackUASTC(block []byte, texels *[16 * 4]uint8) bool {
	mode := modeOf(block[0])
	if mode == nil {
		return false
	}
	r := bitReader{data: block, at: mode.codeBits + mode.hintBits}
	if mode.channels == 0 {
		for c := range 4 {
			texels[c] = uint8(r.take(8))
		}
		for i := 4; i < len(texels); i++ {
			texels[i] = texels[i-4]
		}
		return true
	}
	number := r.take(mode.partitions.bits)
	if number >= len(mode.partitions.patterns) {
		return false
	}
	secondPlane := 3 // the channel that has weights of its own
	if mode.dualPlane && mode.channels > 2 {
		secondPlane = r.take(2)
	}
	endpoints := mode.readEndpoints(&r)
	var anchored [3]bool
	for texel, digit := range []byte(mode.partitions.patterns[number]) {
		subset, bits := digit-'0', mode.weightBits
		if !anchored[subset] { // a subset's first weight is stored without its top bit
			anchored[subset] = true
			bits--
		}
		weight := unquantizeWeight(r.take(bits), mode.weightBits)
		weights := [4]int{weight, weight, weight, weight}
		if mode.dualPlane {
			weights[secondPlane] = unquantizeWeight(r.take(bits), mode.weightBits)
		}
		for c, w := range weights {
			ends := &endpoints[subset][c]
			texels[4*texel+c] = uint8(((ends[0]*(64-w)+ends[1]*w)*0x101 + 32) >> 14)
		}
	}
	return true
}

// readEndpoints returns the low and the high end, by subset and by channel of RGBA.
func (m *uastcMode) readEndpoints(r *bitReader) (endpoints [3][4][2]int) {
	count := 2 * m.channels * m.partitions.subsets
	var digits [18]int
	// All digits come first, as numbers of five trits or three quints, in the fewest bits that hold them.
	for first := 0; m.base > 0 && first < count; {
		group, bits := 3, 7
		if m.base == 3 {
			group = min(5, count-first)
			bits = [...]int{0, 2, 4, 5, 7, 8}[group]
		}
		packed := r.take(bits)
		for range group {
			digits[first] = packed % m.base
			packed /= m.base
			first++
		}
	}
	for i := range count {
		endpoints[i/2/m.channels][i/2%m.channels][i%2] = m.unquantize(digits[i], r.take(m.endpointBits))
	}
	for subset := range endpoints {
		ends := &endpoints[subset]
		switch m.channels {
		case 2:
			*ends = [4][2]int{ends[0], ends[0], ends[0], ends[1]}
		case 3:
			ends[3] = [2]int{255, 255}
		}
	}
	return endpoints
}

// unquantize is ASTC's endpoint unquantization. The lowest bit mirrors the value about the middle of the range.
func (m *uastcMode) unquantize(digit, bits int) int {
	if m.base == 0 {
		return replicate(bits, m.endpointBits, 8)
	}
	var value int
	high := bits >> 1
	switch m.endpointBits {
	case 2:
		value = digit*93 + high*0b100010110
	case 3:
		value = digit*26 + (high<<7 | high<<1 | high>>1)
	case 4:
		value = digit*22 + (high<<6 | high)
	case 5:
		value = digit*6 + (high<<5 | high>>3)
	case 6:
		value = digit*5 + (high<<4 | high>>4)
	}
	mirror := bits & 1 * 0x1ff
	return mirror&0x80 | (value^mirror)>>2
}

// unquantizeWeight returns a share in 64ths.
func unquantizeWeight(weight, bits int) int {
	weight = replicate(weight, bits, 6)
	if weight > 32 {
		weight++
	}
	return weight
}

// replicate widens a number by repeating its bits.
func replicate(value, from, to int) int {
	value <<= to - from
	for filled := from; filled < to; filled *= 2 {
		value |= value >> filled
	}
	return value
}
