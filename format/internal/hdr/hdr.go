// Package hdr reads Radiance's RGBE pictures.
package hdr

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/scene"
)

const (
	// maxWidth is the most that is kept. A larger picture is averaged down as it is read, so memory stays bounded.
	maxWidth = 4096
	// maxRadiance keeps sums of texels finite. The sun is under a billion in any usual unit.
	maxRadiance = 1e12
	// maxTexelsPerByte is well past what the run-length code of 127 texels in 8 bytes can reach.
	maxTexelsPerByte = 64
	// Rows of other widths are never run-length coded by channel.
	minCodedWidth, maxCodedWidth = 8, 0x7fff
)

var errCutOff = errors.New("the file ends early")

// A header is what the text before the rows says.
type header struct {
	width, height    int
	mirrored, upward bool
	exposure         float64 // by which the values have been multiplied
}

// Decode reads a whole file.
func Decode(data []byte, limits limit.Limits) (*scene.Panorama, error) {
	input := bufio.NewReader(bytes.NewReader(data))
	h, err := readHeader(input)
	if err != nil {
		return nil, fault.Corrupt("header: %w", err)
	}
	if err := limit.Check(int64(max(h.width, h.height)), limits.ImageSide, "texels a side"); err != nil {
		return nil, err
	}
	if int64(h.width)*int64(h.height) > maxTexelsPerByte*int64(len(data)) {
		return nil, fault.Corrupt("%d bytes cannot hold %dx%d texels: %w", len(data), h.width, h.height, errCutOff)
	}
	factor := (max(h.width, 2*h.height) + maxWidth - 1) / maxWidth
	p := &scene.Panorama{Width: max(1, h.width/factor), Height: max(1, h.height/factor)}
	p.Radiance = make([]mgl32.Vec3, p.Width*p.Height)
	var scales [256]float32
	for exponent := 1; exponent < len(scales); exponent++ {
		scales[exponent] = float32(min(math.Ldexp(1/h.exposure, exponent-136), maxRadiance/256))
	}
	columns, columnShares := shrink(h.width, p.Width, h.mirrored)
	rows, rowShares := shrink(h.height, p.Height, h.upward)
	row := make([][4]byte, h.width)
	for y := range h.height {
		if err := readRow(input, row); err != nil {
			return nil, fault.Corrupt("row %d of %d: %w", y+1, h.height, err)
		}
		into := p.Radiance[rows[y]*p.Width:]
		for x, texel := range row {
			scale := scales[texel[3]] * columnShares[x] * rowShares[y]
			sum := &into[columns[x]]
			sum[0], sum[1], sum[2] = sum[0]+scale*float32(texel[0]), sum[1]+scale*float32(texel[1]), sum[2]+scale*float32(texel[2])
		}
	}
	return p, nil
}

// shrink returns where each of a side's texels goes, and its share of what is there.
func shrink(from, to int, reversed bool) (places []int, shares []float32) {
	places, shares = make([]int, from), make([]float32, from)
	counts := make([]int, to)
	for i := range places {
		places[i] = i * to / from
		if reversed {
			places[i] = to - 1 - places[i]
		}
		counts[places[i]]++
	}
	for i, place := range places {
		shares[i] = 1 / float32(counts[place])
	}
	return places, shares
}

func readHeader(input *bufio.Reader) (header, error) {
	h := header{exposure: 1}
	if magic, _ := input.Peek(2); string(magic) != "#?" {
		return h, fault.Unsupported("it is not a Radiance picture, which begins with #?RADIANCE")
	}
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return h, errCutOff
		}
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch key {
		case "":
			return h, h.readResolution(input)
		case "FORMAT":
			if strings.TrimSpace(value) != "32-bit_rle_rgbe" {
				return h, fault.Unsupported("the format is %.40q, and only 32-bit_rle_rgbe is read", value)
			}
		case "EXPOSURE":
			exposure, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			h.exposure *= exposure
			if err != nil || !(h.exposure > 1e-30 && h.exposure < 1e30) {
				return h, fmt.Errorf("the exposure is %.40q, and must be a number above 0", value)
			}
		}
	}
}

func (h *header) readResolution(input *bufio.Reader) error {
	line, err := input.ReadString('\n')
	if err != nil {
		return errCutOff
	}
	var rows, columns string
	var height, width int32
	if _, err := fmt.Sscan(line, &rows, &height, &columns, &width); err != nil || width < 1 || height < 1 {
		return fmt.Errorf("the size is %.40q, and must be like \"-Y 512 +X 1024\"", strings.TrimSpace(line))
	}
	if rows != "-Y" && rows != "+Y" || columns != "+X" && columns != "-X" {
		return fault.Unsupported("the size is %.40q, and only pictures that are stored by rows are read", strings.TrimSpace(line))
	}
	h.width, h.height, h.mirrored, h.upward = int(width), int(height), columns == "-X", rows == "+Y"
	return nil
}

func readRow(input *bufio.Reader, row [][4]byte) error {
	start, err := input.Peek(4)
	if err != nil {
		return errCutOff
	}
	if len(row) < minCodedWidth || len(row) > maxCodedWidth || start[0] != 2 || start[1] != 2 || start[2] >= 0x80 {
		return readPlainRow(input, row)
	}
	if width := int(start[2])<<8 | int(start[3]); width != len(row) {
		return fmt.Errorf("it has %d texels, and the picture is %d wide", width, len(row))
	}
	_, _ = input.Discard(4) // they were there to peek at
	for channel := range 4 {
		if err := readChannel(input, row, channel); err != nil {
			return err
		}
	}
	return nil
}

func readChannel(input *bufio.Reader, row [][4]byte, channel int) error {
	for len(row) > 0 {
		code, err := input.ReadByte()
		if err != nil {
			return errCutOff
		}
		count, stored, stride := int(code), int(code), 1
		if code > 128 {
			count, stored, stride = count-128, 1, 0
		}
		if count == 0 || count > len(row) {
			return fmt.Errorf("a run has %d texels, where %d are left", count, len(row))
		}
		values, err := input.Peek(stored)
		if err != nil {
			return errCutOff
		}
		for i := range count {
			row[i][channel] = values[i*stride]
		}
		_, _ = input.Discard(stored)
		row = row[count:]
	}
	return nil
}

// readPlainRow also takes the older code, in which (1, 1, 1, n) repeats the texel before.
func readPlainRow(input *bufio.Reader, row [][4]byte) error {
	shift := 0
	for x := 0; x < len(row); {
		if _, err := io.ReadFull(input, row[x][:]); err != nil {
			return errCutOff
		}
		if x == 0 || [3]byte(row[x][:]) != [3]byte{1, 1, 1} {
			x, shift = x+1, 0
			continue
		}
		count := int(row[x][3]) << shift
		if count > len(row)-x || shift > 16 {
			return fmt.Errorf("a run has %d texels, where %d are left", count, len(row)-x)
		}
		for range count {
			row[x] = row[x-1]
			x++
		}
		shift += 8
	}
	return nil
}
