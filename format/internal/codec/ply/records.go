package ply

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

// A record is one row of an element.
type record struct {
	scalars      [fieldCount]float64
	indices, uvs []float64
}

// A decoder reads the numbers after the header, in one of the encodings.
type decoder interface {
	// beginRecord and endRecord come before and after each record.
	beginRecord()
	endRecord()
	number(t scalarType) (float64, error)
	// hasRoomFor reports whether the record can still hold that many numbers.
	hasRoomFor(count int, t scalarType) bool
	remaining() int
	// place names where the record in hand lies.
	place() string
}

var errCutOff = errors.New("the file is cut off")

func (r *record) read(d decoder, e *element) error {
	d.beginRecord()
	for i := range e.properties {
		p := &e.properties[i]
		var err error
		if p.isList {
			err = r.readList(d, p)
		} else {
			r.scalars[p.field], err = d.number(p.valueType)
		}
		if err != nil {
			return fmt.Errorf("at its property %s, %w", text.Quote(p.name), err)
		}
	}
	d.endRecord()
	return nil
}

func (r *record) readList(d decoder, p *property) error {
	length, err := d.number(p.lengthType)
	if errors.Is(err, errShortLine) && p.field == ignored { // an editor has removed an element's line, and left its list
		return nil
	}
	if err != nil {
		return err
	}
	if !isIndex(length, math.MaxInt32) || !d.hasRoomFor(int(length), p.valueType) {
		return fmt.Errorf("a list of %g numbers does not fit; the file is cut off or damaged", length)
	}
	var list *[]float64
	switch p.field {
	case indexList:
		list = &r.indices
		r.indices = r.indices[:0]
	case uvList:
		list = &r.uvs
		r.uvs = r.uvs[:0]
	}
	for range int(length) {
		value, err := d.number(p.valueType)
		if err != nil {
			return err
		}
		if list != nil {
			*list = append(*list, value)
		}
	}
	return nil
}

// isIndex reports whether a number is whole, and from 0 to below count.
func isIndex(number float64, count int) bool {
	return number >= 0 && number < float64(count) && number == math.Trunc(number)
}

type binaryDecoder struct {
	data          []byte
	bigEndian     bool
	offset, start int // start is the record's
}

func (d *binaryDecoder) beginRecord()   { d.start = d.offset }
func (d *binaryDecoder) endRecord()     {}
func (d *binaryDecoder) remaining() int { return len(d.data) - d.offset }
func (d *binaryDecoder) place() string  { return fmt.Sprintf("byte %d", d.start) }

func (d *binaryDecoder) hasRoomFor(count int, t scalarType) bool {
	return count <= d.remaining()/t.size()
}

func (d *binaryDecoder) number(t scalarType) (float64, error) {
	size := t.size()
	if size > d.remaining() {
		return 0, errCutOff
	}
	stored := d.data[d.offset:]
	d.offset += size
	if len(stored) < 8 { // one load serves every size
		stored = append(make([]byte, 0, 8), stored...)[:8]
	}
	bits := binary.LittleEndian.Uint64(stored)
	if d.bigEndian {
		bits = binary.BigEndian.Uint64(stored) >> (64 - 8*size)
	}
	switch t {
	case int8Type:
		return float64(int8(bits)), nil
	case uint8Type:
		return float64(uint8(bits)), nil
	case int16Type:
		return float64(int16(bits)), nil
	case uint16Type:
		return float64(uint16(bits)), nil
	case int32Type:
		return float64(int32(bits)), nil
	case uint32Type:
		return float64(uint32(bits)), nil
	case int64Type:
		return float64(int64(bits)), nil
	case uint64Type:
		return float64(bits), nil
	case float32Type:
		return float64(math.Float32frombits(uint32(bits))), nil
	default:
		return math.Float64frombits(bits), nil
	}
}

// A textDecoder takes each line that is not blank as one record. Its lines end in LF or CRLF.
type textDecoder struct {
	data         []byte
	offset, line int
}

var errShortLine = errors.New("the line has too few numbers")

func (d *textDecoder) remaining() int { return len(d.data) - d.offset + len("\n") } // the last line needs no end
func (d *textDecoder) place() string  { return reading.Line(d.line) }

func (d *textDecoder) hasRoomFor(count int, _ scalarType) bool {
	return count <= d.remaining()/len(" 0")
}

func (d *textDecoder) beginRecord() {
	for ; d.offset < len(d.data) && d.data[d.offset] <= ' '; d.offset++ {
		if d.data[d.offset] == '\n' {
			d.line++
		}
	}
}

func (d *textDecoder) endRecord() {
	for d.offset < len(d.data) && d.data[d.offset] != '\n' {
		d.offset++
	}
}

func (d *textDecoder) number(scalarType) (float64, error) {
	data, start := d.data, d.offset
	for start < len(data) && data[start] <= ' ' && data[start] != '\n' {
		start++
	}
	value, end := text.NumberAt(data, start)
	if end > start && (end == len(data) || data[end] <= ' ') {
		d.offset = end
		return value, nil
	}
	for end < len(data) && data[end] > ' ' {
		end++
	}
	d.offset = end
	switch word := data[start:end]; {
	case len(word) == 0:
		return 0, errShortLine
	case isNotFinite(word): // scanners write it where they saw nothing
		return math.NaN(), nil
	default:
		return 0, fmt.Errorf("%s is not a number", text.Quote(word))
	}
}

// isNotFinite knows how C libraries print NaN and infinity.
func isNotFinite(word []byte) bool {
	word = bytes.ToLower(bytes.TrimLeft(word, "+-"))
	return bytes.HasPrefix(word, []byte("nan")) || bytes.HasPrefix(word, []byte("inf")) || bytes.HasPrefix(word, []byte("1.#"))
}
