// Package meshopt decodes the buffer views of EXT_meshopt_compression and KHR_meshopt_compression:
//
//	data, err := meshopt.Decode(source, meshopt.View{Mode: "ATTRIBUTES", Filter: "OCTAHEDRAL", Count: 24, Stride: 4})
package meshopt

import (
	"errors"
	"fmt"

	"plinth/format/internal/fault"
)

// A View says what a compressed stream holds, in the extensions' words.
type View struct {
	Mode, Filter  string
	Count, Stride int
}

// maxExpansion is the most bytes that one byte of a stream can stand for: a control byte, for four bytes of 256 elements.
const maxExpansion = 1024

var errCutOff = errors.New("its compressed data is cut off or damaged")

// Decode returns Count * Stride bytes.
func Decode(source []byte, view View) ([]byte, error) {
	if view.Count < 0 || view.Stride <= 0 || view.Stride > 256 {
		return nil, fmt.Errorf("it cannot have %d elements of %d bytes", view.Count, view.Stride)
	}
	if len(source) == 0 || view.Count > maxExpansion*len(source)/view.Stride {
		return nil, errCutOff
	}
	isIndex := view.Stride == 2 || view.Stride == 4
	var decode func(dst []byte, stride int, source []byte) error
	switch {
	case view.Mode == "ATTRIBUTES" && view.Stride%4 == 0:
		decode = decodeAttributes
	case view.Mode == "TRIANGLES" && isIndex && view.Count%3 == 0:
		decode = decodeTriangles
	case view.Mode == "INDICES" && isIndex:
		decode = decodeIndices
	default:
		return nil, fmt.Errorf("the mode %q cannot have %d elements of %d bytes", view.Mode, view.Count, view.Stride)
	}
	data := make([]byte, view.Count*view.Stride)
	if err := decode(data, view.Stride, source); err != nil {
		return nil, err
	}
	if err := unfilter(data, view); err != nil {
		return nil, err
	}
	return data, nil
}

// versionOf checks the first byte of a stream, whose high half tells its kind.
func versionOf(header, kind byte) (version int, err error) {
	if header>>4 != kind {
		return 0, errCutOff
	}
	if header&15 > 1 {
		return 0, fault.Unsupported("it is compressed with version %d of meshopt, and only 0 and 1 can be read", header&15)
	}
	return int(header & 15), nil
}

// A stream hands out bytes, and zeros once it has run out.
type stream struct {
	data    []byte
	overrun bool
}

var zeros [maxBlockElements]byte

func (s *stream) take(count int) []byte {
	if count > len(s.data) {
		s.data, s.overrun = nil, true
		return zeros[:count]
	}
	taken := s.data[:count]
	s.data = s.data[count:]
	return taken
}

func (s *stream) byte() byte { return s.take(1)[0] }

// varint reads unsigned LEB128, of up to five bytes.
func (s *stream) varint() (value uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := s.byte()
		value |= uint32(b&127) << shift
		if b < 128 {
			break
		}
	}
	return value
}

// finish fails unless exactly all bytes were taken.
func (s *stream) finish() error {
	if s.overrun || len(s.data) > 0 {
		return errCutOff
	}
	return nil
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
