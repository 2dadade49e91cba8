package fbx

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

var little = binary.LittleEndian

// A record is a name, some values and some child records. It is a view of its container's bytes, so a file of any
// size needs no tree. The zero record is an absent one, and has no values and no children.
type record struct {
	container                        *container
	start, valuesAt, childrenAt, end int
}

// header returns the three numbers that begin a record. In a container made from text, the count is the line number.
func (c *container) header(start int) (end, count, valueBytes uint64) {
	h := c.data[start : start+c.headerSize]
	if c.headerSize == wideHeader {
		return little.Uint64(h), little.Uint64(h[8:]), little.Uint64(h[16:])
	}
	return uint64(little.Uint32(h)), uint64(little.Uint32(h[4:])), uint64(little.Uint32(h[8:]))
}

// recordAt returns the zero record for the empty header that closes a list.
func (c *container) recordAt(start int) record {
	end, _, valueBytes := c.header(start)
	valuesAt := start + c.headerSize + int(c.data[start+c.headerSize-1])
	if end == 0 && valuesAt == start+c.headerSize {
		return record{}
	}
	childrenAt := valuesAt + int(valueBytes)
	return record{c, start, valuesAt, childrenAt, max(int(end), childrenAt)}
}

func (r record) exists() bool { return r.container != nil }

func (r record) name() []byte { return r.container.data[r.start+r.container.headerSize : r.valuesAt] }

func (r record) is(name string) bool { return string(r.name()) == name }

// place names where the record stands, for a message.
func (r record) place() string {
	switch {
	case !r.exists():
		return ""
	case r.container.fromText:
		_, line, _ := r.container.header(r.start)
		return reading.Line(int(line))
	default:
		return fmt.Sprintf("byte %d", r.start)
	}
}

func (r record) children() iter.Seq[record] {
	return func(yield func(record) bool) {
		for at := r.childrenAt; at < r.end; {
			child := r.container.recordAt(at)
			if child.end == 0 || !yield(child) {
				return
			}
			at = child.end
		}
	}
}

// child returns the first one of that name.
func (r record) child(name string) record {
	for child := range r.children() {
		if child.is(name) {
			return child
		}
	}
	return record{}
}

func (r record) values() values {
	if !r.exists() {
		return nil
	}
	return r.container.data[r.valuesAt:r.childrenAt]
}

// first returns the record's first value.
func (r record) first() value {
	list := r.values()
	return list.next()
}

// values is what remains of a record's values.
type values []byte

// next takes a value off the list. Past the end it returns an absent one.
func (list *values) next() value {
	if len(*list) == 0 {
		return nil
	}
	size := valueSize(*list)
	taken := value((*list)[:size])
	*list = (*list)[size:]
	return taken
}

// A value is a type tag and its bytes.
type value []byte

// An array begins with its tag, count, encoding and stored length, and a string with its tag and length.
const arrayHeader, stringHeader = 13, 5

// scalarSizes holds, by tag, the bytes of a number. An array's tag is that of its elements, in lower case.
var scalarSizes = [256]uint8{'B': 1, 'C': 1, 'Z': 1, 'Y': 2, 'I': 4, 'F': 4, 'L': 8, 'D': 8}

func isArray(tag byte) bool { return tag >= 'a' && tag <= 'z' && scalarSizes[elementTag(tag)] > 0 }

func elementTag(arrayTag byte) byte { return arrayTag - 'a' + 'A' }

func isString(tag byte) bool { return tag == 'S' || tag == 'R' }

// valueSize takes bytes that begin with a value of a known type, with all of its header.
func valueSize(data []byte) int {
	switch tag := data[0]; {
	case scalarSizes[tag] > 0:
		return 1 + int(scalarSizes[tag])
	case isString(tag):
		return stringHeader + int(little.Uint32(data[1:]))
	default:
		return arrayHeader + int(little.Uint32(data[9:]))
	}
}

func (v value) isNumber() bool { return len(v) > 0 && scalarSizes[v[0]] > 0 }

func (v value) isInteger() bool { return v.isNumber() && v[0] != 'F' && v[0] != 'D' }

func (v value) isString() bool { return len(v) > 0 && isString(v[0]) }

// integer is 0 for what is no number. A bare letter is its character code.
func (v value) integer() int64 {
	if !v.isNumber() {
		return 0
	}
	return scalar[int64](v[0], v[1:])
}

// float is 0 for what is no number.
func (v value) float() float64 {
	if !v.isNumber() {
		return 0
	}
	return scalar[float64](v[0], v[1:])
}

// bytes is nil for what is no string.
func (v value) bytes() []byte {
	if !v.isString() {
		return nil
	}
	return v[stringHeader:]
}

func (v value) text() string { return text.Name(v.bytes()) }

type number interface {
	int32 | int64 | float32 | float64
}

func scalar[T number](tag byte, data []byte) T {
	switch tag {
	case 'D':
		return T(math.Float64frombits(little.Uint64(data)))
	case 'F':
		return T(math.Float32frombits(little.Uint32(data)))
	case 'L':
		return T(int64(little.Uint64(data)))
	case 'I':
		return T(int32(little.Uint32(data)))
	case 'Y':
		return T(int16(little.Uint16(data)))
	default:
		return T(data[0])
	}
}
