package imagecodec

import (
	"encoding/binary"
	"image"
	"image/color"
	"maps"
	"slices"
)

// EncodeTGA writes the one kind that every id Software game reads: uncompressed, from the bottom row up.
func EncodeTGA(pixels *image.NRGBA) []byte {
	const headerSize, trueColor = 18, 2
	size, channels := pixels.Rect.Size(), 4
	if pixels.Opaque() {
		channels = 3
	}
	data := make([]byte, headerSize, headerSize+channels*size.X*size.Y)
	data[2], data[16], data[17] = trueColor, byte(8*channels), byte(8*(channels-3))
	binary.LittleEndian.PutUint16(data[12:], uint16(size.X))
	binary.LittleEndian.PutUint16(data[14:], uint16(size.Y))
	for y := size.Y - 1; y >= 0; y-- {
		for rgba := range slices.Chunk(pixels.Pix[y*pixels.Stride:][:4*size.X], 4) {
			bgra := [4]byte{rgba[2], rgba[1], rgba[0], rgba[3]}
			data = append(data, bgra[:channels]...)
		}
	}
	return data
}

// IsPalettedPCX reports whether a file is of the one kind of PCX that Quake II reads.
func IsPalettedPCX(data []byte) bool {
	return isPCX(data) && data[1] == 5 && data[2] == 1 && data[3] == 8 && data[65] == 1
}

// EncodePCX writes that kind, without alpha. It uses 255 colours, since the last is transparent in Quake II.
func EncodePCX(pixels *image.NRGBA) []byte {
	const runMark, longestRun, paletteMark = 0xc0, 0x3f, 12
	size := pixels.Rect.Size()
	palette, indexOf := medianCut(pixels, 255)
	data := make([]byte, pcxHeaderSize)
	data[0], data[1], data[2], data[3], data[65], data[68] = 10, 5, 1, 8, 1, 1
	binary.LittleEndian.PutUint16(data[8:], uint16(size.X-1))
	binary.LittleEndian.PutUint16(data[10:], uint16(size.Y-1))
	binary.LittleEndian.PutUint16(data[66:], uint16(size.X))
	for y := range size.Y {
		indexAt := func(x int) byte { return indexOf[rgb(pixels.Pix[y*pixels.Stride+4*x:])] }
		for x := 0; x < size.X; {
			index, run := indexAt(x), 1
			for run < longestRun && x+run < size.X && indexAt(x+run) == index {
				run++
			}
			if run > 1 || index >= runMark {
				data = append(data, runMark|byte(run))
			}
			data = append(data, index)
			x += run
		}
	}
	data = append(data, paletteMark)
	for _, c := range palette {
		data = append(data, c.R, c.G, c.B)
	}
	return append(data, make([]byte, pcxPaletteSize-3*len(palette))...)
}

type rgb [3]uint8

// A colorBox is some colours, and the channel in which they differ most.
type colorBox struct {
	colors          []rgb
	channel, extent int
}

func newColorBox(colors []rgb) colorBox {
	box := colorBox{colors: colors}
	for channel := range 3 {
		low, high := 255, 0
		for _, c := range colors {
			low, high = min(low, int(c[channel])), max(high, int(c[channel]))
		}
		if high-low > box.extent {
			box.channel, box.extent = channel, high-low
		}
	}
	return box
}

// medianCut splits the widest box of colours until there are enough. It returns their means, and each colour's box.
func medianCut(pixels *image.NRGBA, count int) (palette []color.RGBA, indexOf map[rgb]byte) {
	uses := map[rgb]int{}
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			uses[rgb(pixels.Pix[y*pixels.Stride+4*x:])]++
		}
	}
	boxes := []colorBox{newColorBox(slices.SortedFunc(maps.Keys(uses), func(a, b rgb) int { return slices.Compare(a[:], b[:]) }))}
	for len(boxes) < count {
		widest := &boxes[0]
		for i := range boxes {
			if boxes[i].extent > widest.extent {
				widest = &boxes[i]
			}
		}
		if widest.extent == 0 {
			break
		}
		colors, channel := widest.colors, widest.channel
		slices.SortStableFunc(colors, func(a, b rgb) int { return int(a[channel]) - int(b[channel]) })
		*widest = newColorBox(colors[:len(colors)/2])
		boxes = append(boxes, newColorBox(colors[len(colors)/2:]))
	}
	indexOf = make(map[rgb]byte, len(uses))
	for i, box := range boxes {
		var sum [3]int
		total := 0
		for _, c := range box.colors {
			indexOf[c] = byte(i)
			total += uses[c]
			for channel := range sum {
				sum[channel] += uses[c] * int(c[channel])
			}
		}
		mean := func(channel int) uint8 { return uint8((sum[channel] + total/2) / total) }
		palette = append(palette, color.RGBA{mean(0), mean(1), mean(2), 255})
	}
	return palette, indexOf
}
