package ktx2

import (
	"encoding/binary"
	"image"
)

// In ETC1S, each block of 4x4 texels names an endpoint, which is four colours, and a selector, which gives each texel one
// of them. All images of a file share the two codebooks.

type (
	palette  [4][3]uint8
	selector [4]uint8 // by row, two bits a texel
)

// intensities holds what is added to a block's colour, from the darkest of its four to the brightest.
var intensities = [8][4]int{
	{-8, -2, 2, 8}, {-17, -5, 5, 17}, {-29, -9, 9, 29}, {-42, -13, 13, 42},
	{-60, -18, 18, 60}, {-80, -24, 24, 80}, {-106, -33, 33, 106}, {-183, -47, 47, 183},
}

type codebooks struct {
	endpoints []palette
	selectors []selector

	predictionCode, endpointCode, selectorCode, runCode *huffman
	historySize                                         int
}

func decodeETC1S(h *header, global, level []byte) (*image.NRGBA, error) {
	const headerSize, descriptorSize = 20, 20
	var head struct {
		Endpoints, Selectors uint16
		Lengths              [3]uint32 // of the endpoints, the selectors and the slices' codes
		ExtendedLength       uint32
		// The descriptor of the first image.
		Flags, ColorAt, ColorLength, AlphaAt, AlphaLength uint32
	}
	if _, err := binary.Decode(global, binary.LittleEndian, &head); err != nil || head.Endpoints == 0 || head.Selectors == 0 {
		return nil, errCutOff
	}
	at := headerSize + descriptorSize*uint64(max(h.Levels, 1))*uint64(max(h.Layers, 1))*uint64(h.Faces)
	var parts [3]bitReader
	for i, length := range head.Lengths {
		parts[i].data = section(global, at, uint64(length))
		at += uint64(length)
	}
	tables := &parts[2]
	books := codebooks{
		endpoints: readEndpoints(&parts[0], int(head.Endpoints)), selectors: readSelectors(&parts[1], int(head.Selectors)),
		predictionCode: tables.huffman(), endpointCode: tables.huffman(), selectorCode: tables.huffman(), runCode: tables.huffman(),
		historySize: tables.take(13),
	}
	if parts[0].failed() || parts[1].failed() || tables.failed() || books.historySize == 0 {
		return nil, errCutOff
	}
	pixels := h.newImage()
	ok := books.decodeSlice(h, section(level, uint64(head.ColorAt), uint64(head.ColorLength)), pixels, false)
	if ok && head.AlphaLength > 0 {
		ok = books.decodeSlice(h, section(level, uint64(head.AlphaAt), uint64(head.AlphaLength)), pixels, true)
	}
	if !ok {
		return nil, errCutOff
	}
	return pixels, nil
}

// readEndpoints reads each as its difference from the one before: a 5-bit colour and an intensity.
func readEndpoints(r *bitReader, count int) []palette {
	darkCode, middleCode, brightCode, intensityCode := r.huffman(), r.huffman(), r.huffman(), r.huffman()
	grey := r.take(1) == 1
	endpoints := make([]palette, count)
	color, intensity := [3]int{16, 16, 16}, 0
	for i := range endpoints {
		intensity = (intensity + r.symbol(intensityCode)) & 7
		for c, before := range color {
			switch {
			case grey && c > 0:
				color[c] = color[0]
			case before <= 9:
				color[c] = (before + r.symbol(darkCode)) & 31
			case before <= 21:
				color[c] = (before + r.symbol(middleCode)) & 31
			default:
				color[c] = (before + r.symbol(brightCode)) & 31
			}
			for shade, offset := range intensities[intensity] {
				endpoints[i][shade][c] = uint8(min(max((color[c]<<3|color[c]>>2)+offset, 0), 255))
			}
		}
	}
	return endpoints
}

func readSelectors(r *bitReader, count int) []selector {
	r.damaged = r.take(2) != 0 // global codebooks, which KTX does not allow
	var deltaCode *huffman
	if plain := r.take(1) == 1; !plain {
		deltaCode = r.huffman()
	}
	selectors := make([]selector, count)
	for i := range selectors {
		for row := range selectors[i] {
			if deltaCode == nil || i == 0 {
				selectors[i][row] = uint8(r.take(8))
			} else {
				selectors[i][row] = selectors[i-1][row] ^ uint8(r.symbol(deltaCode))
			}
		}
	}
	return selectors
}

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

// A sliceDecoder reads the blocks of one image's colour or alpha, row by row.
type sliceDecoder struct {
	*codebooks
	bitReader

	// A prediction has two bits for each of 2x2 blocks.
	prediction, predictionRun int
	// history holds recent selectors, with the most used toward the front. New ones go round its second half.
	history            []int
	rover, selectorRun int
}

// decodeSlice reports whether the data was sound. An alpha slice has its values in green.
func (b *codebooks) decodeSlice(h *header, data []byte, pixels *image.NRGBA, isAlpha bool) bool {
	d := sliceDecoder{codebooks: b, bitReader: bitReader{data: data}, history: make([]int, b.historySize), rover: b.historySize / 2}
	across, down := h.blocks()
	predictions := make([]int, (across+1)/2)
	row, above := make([]int, across), make([]int, across)
	endpoint := 0
	for y := range down {
		for x := range across {
			if x%2 == 0 && y%2 == 0 {
				predictions[x/2] = d.nextPrediction()
			}
			switch predictions[x/2] >> (4*(y%2) + 2*(x%2)) & 3 {
			case fromLeft:
			case fromAbove:
				endpoint = above[x]
			case fromAboveLeft:
				endpoint = above[max(x-1, 0)]
			case fromDelta:
				endpoint = (endpoint + d.symbol(b.endpointCode)) % len(b.endpoints)
			}
			row[x] = endpoint
			paint(pixels, x, y, &b.endpoints[endpoint], b.selectors[d.nextSelector()], isAlpha)
		}
		if d.failed() {
			return false
		}
		row, above = above, row
	}
	return true
}

func (d *sliceDecoder) nextPrediction() int {
	const repeat, leastRun = 256, 3
	if d.predictionRun > 0 {
		d.predictionRun--
	} else if symbol := d.symbol(d.predictionCode); symbol == repeat {
		d.predictionRun = d.varint(4) + leastRun - 1
	} else {
		d.prediction = symbol
	}
	return d.prediction
}

// nextSelector reads a symbol that is a selector, or past those a place in the history, or past those a run of its first.
func (d *sliceDecoder) nextSelector() int {
	const longRun, leastRun = 63, 3
	if d.selectorRun > 0 {
		d.selectorRun--
		return d.history[0]
	}
	symbol := d.symbol(d.selectorCode)
	switch place := symbol - len(d.selectors); {
	case place < 0:
		d.history[d.rover] = symbol
		d.rover++
		if d.rover == len(d.history) {
			d.rover = len(d.history) / 2
		}
		return symbol
	case place < len(d.history):
		d.history[place], d.history[place/2] = d.history[place/2], d.history[place]
		return d.history[place/2]
	case place == len(d.history):
		run := d.symbol(d.runCode)
		if run == longRun {
			run = d.varint(7)
		}
		d.selectorRun = run + leastRun - 1
	default:
		d.damaged = true
	}
	return d.history[0]
}

func paint(pixels *image.NRGBA, blockX, blockY int, colors *palette, choices selector, isAlpha bool) {
	for y := range min(4, pixels.Rect.Dy()-4*blockY) {
		row := pixels.Pix[pixels.PixOffset(4*blockX, 4*blockY+y):]
		for x := range min(4, pixels.Rect.Dx()-4*blockX) {
			color := &colors[choices[y]>>(2*x)&3]
			if isAlpha {
				row[4*x+3] = color[1]
			} else {
				*(*[4]uint8)(row[4*x:]) = [4]uint8{color[0], color[1], color[2], 255}
			}
		}
	}
}
