package imagecodec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"plinth/format/internal/fault"
)

// Photoshop's colour modes.
const (
	psdGrey    = 1
	psdIndexed = 2
	psdRGB     = 3
	psdCMYK    = 4
	psdDuotone = 8 // stored as grey
)

const psdMagic = "8BPS"

type psdHeader struct {
	Magic         [4]byte
	Version       uint16 // 2 is the large form, PSB
	_             [6]byte
	Channels      uint16
	Height, Width uint32
	Depth, Mode   uint16
}

// A psd is a Photoshop file, cut into its sections.
type psd struct {
	psdHeader
	palette, resources, layers, composite []byte
}

func isPSD(data []byte) bool { return bytes.HasPrefix(data, []byte(psdMagic)) }

func psdSize(data []byte) (width, height int, err error) {
	p, err := splitPSD(data)
	return int(p.Width), int(p.Height), err
}

func splitPSD(data []byte) (p psd, err error) {
	size, err := binary.Decode(data, binary.BigEndian, &p.psdHeader)
	if err != nil {
		return p, errCutOff
	}
	if p.Version != 1 && p.Version != 2 {
		return p, fault.Unsupported("it is version %d, and only versions 1 and 2 can be read", p.Version)
	}
	rest := data[size:]
	for _, section := range []*[]byte{&p.palette, &p.resources, &p.layers} {
		lengthSize := 4
		if section == &p.layers {
			lengthSize = p.sizeOf(4)
		}
		if len(rest) < lengthSize || bigEndian(rest[:lengthSize]) > uint64(len(rest)-lengthSize) {
			return p, errCutOff
		}
		end := lengthSize + int(bigEndian(rest[:lengthSize]))
		*section, rest = rest[lengthSize:end], rest[end:]
	}
	p.composite = rest
	return p, nil
}

// sizeOf returns the size of a length that the large form doubles.
func (p *psd) sizeOf(usual int) int { return usual * int(p.Version) }

func bigEndian(data []byte) (value uint64) {
	for _, b := range data {
		value = value<<8 | uint64(b)
	}
	return value
}

// hasComposite reads the flag in the version resource, 1057. Without it the composite is only a white stand-in.
func (p *psd) hasComposite() bool {
	const flagAt = 8 // after the resource's length and its version
	_, resource, found := bytes.Cut(p.resources, []byte("8BIM\x04\x21\x00\x00"))
	return !found || len(resource) <= flagAt || resource[flagAt] != 0
}

// isMatted reports whether the first spare channel is the layers' own transparency, with the colours laid over white.
// A negative count of layers says so or, at 16 bits, a block of its own.
func (p *psd) isMatted() bool {
	countAt := p.sizeOf(4)
	if len(p.layers) > countAt && bigEndian(p.layers[:countAt]) > 0 {
		return int8(p.layers[countAt]) < 0
	}
	return bytes.Contains(p.layers, []byte("8BIMMt16")) || bytes.Contains(p.layers, []byte("8B64Mt16"))
}

// decodePSD reads the composite, which is the flattened image that Photoshop stores after the layers.
func decodePSD(data []byte) (image.Image, error) {
	p, _ := splitPSD(data)
	colors := map[uint16]int{psdGrey: 1, psdDuotone: 1, psdIndexed: 1, psdRGB: 3, psdCMYK: 4}[p.Mode]
	switch {
	case colors == 0 || p.Depth != 8 && p.Depth != 16:
		return nil, fault.Unsupported("it has colour mode %d in %d bits; only RGB, CMYK, grey and indexed colour in 8 or 16 bits can be read", p.Mode, p.Depth)
	case !p.hasComposite():
		return nil, fault.Unsupported("it holds only layers; save it with Maximize Compatibility")
	case int(p.Channels) < colors:
		return nil, errors.New("it has too few channels for its colour mode")
	case p.Mode == psdIndexed && len(p.palette) < 3*256:
		return nil, errors.New("it has no palette")
	}
	planes, err := p.readPlanes(min(int(p.Channels), colors+1))
	if err != nil {
		return nil, err
	}
	out := image.NewNRGBA(image.Rect(0, 0, int(p.Width), int(p.Height)))
	matted, step := p.isMatted(), int(p.Depth/8)
	for i := range len(out.Pix) / 4 {
		pixel := (*[4]byte)(out.Pix[4*i:])
		at := i * step // of 16 bits, the high byte is enough
		for channel := range 3 {
			pixel[channel] = p.colorAt(planes, channel, at)
		}
		pixel[3] = 255
		if len(planes) > colors {
			pixel[3] = planes[colors][at]
		}
		if matted {
			removeWhiteMatte(pixel)
		}
	}
	return out, nil
}

func (p *psd) colorAt(planes [][]byte, channel, at int) byte {
	switch p.Mode {
	case psdRGB:
		return planes[channel][at]
	case psdCMYK: // 255 is no ink
		return byte((int(planes[channel][at])*int(planes[3][at]) + 127) / 255)
	case psdIndexed:
		return p.palette[256*channel+int(planes[0][at])]
	default:
		return planes[0][at]
	}
}

func removeWhiteMatte(pixel *[4]byte) {
	alpha := int(pixel[3])
	if alpha == 0 || alpha == 255 {
		return
	}
	for channel := range 3 {
		pixel[channel] = byte(max(0, ((int(pixel[channel])+alpha-255)*255+alpha/2)/alpha))
	}
}

// readPlanes returns the first channels of the composite.
func (p *psd) readPlanes(count int) ([][]byte, error) {
	const stored, packBits = 0, 1
	if len(p.composite) < 2 {
		return nil, errCutOff
	}
	method, data := bigEndian(p.composite[:2]), p.composite[2:]
	rowSize := int(p.Width) * int(p.Depth/8)
	planeSize := rowSize * int(p.Height)
	switch method {
	case stored:
	case packBits:
		var err error
		data, err = p.unpackRows(data, count*int(p.Height), rowSize)
		if err != nil {
			return nil, err
		}
	default:
		return nil, fault.Unsupported("its composite is packed by method %d; only raw and run-length data can be read", method)
	}
	if len(data)/count < planeSize {
		return nil, errCutOff
	}
	planes := make([][]byte, count)
	for i := range planes {
		planes[i] = data[i*planeSize:][:planeSize]
	}
	return planes, nil
}

// unpackRows reads PackBits rows, which follow a table of the lengths of the rows of all channels.
func (p *psd) unpackRows(data []byte, rows, rowSize int) ([]byte, error) {
	const maxGrowth = 64 // two bytes stand for up to 128
	lengthSize := p.sizeOf(2)
	tableSize := int(p.Channels) * int(p.Height) * lengthSize
	if len(data) < tableSize || rowSize/maxGrowth > (len(data)-tableSize)/rows {
		return nil, errTooShort
	}
	table, rest := data[:tableSize], data[tableSize:]
	out := make([]byte, rows*rowSize)
	for row := range rows {
		length := int(bigEndian(table[row*lengthSize:][:lengthSize]))
		if length > len(rest) {
			return nil, errCutOff
		}
		if !unpackBits(out[row*rowSize:][:rowSize], rest[:length]) {
			return nil, errors.New("a row of its pixels is damaged")
		}
		rest = rest[length:]
	}
	return out, nil
}

// unpackBits reports whether the runs fill the row exactly.
func unpackBits(row, packed []byte) bool {
	const skip = -128
	for len(row) > 0 && len(packed) > 1 {
		code := int(int8(packed[0]))
		packed = packed[1:]
		count := 1 + max(code, -code)
		switch {
		case code == skip:
			continue
		case count > len(row) || code >= len(packed):
			return false
		case code >= 0:
			copy(row, packed[:count])
			packed = packed[count:]
		default:
			for i := range count {
				row[i] = packed[0]
			}
			packed = packed[1:]
		}
		row = row[count:]
	}
	return len(row) == 0
}
