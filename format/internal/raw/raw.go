// Package raw reads little-endian binary files, and checks every count against the bytes that are there.
package raw

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"plinth/format/internal/fault"

	"github.com/go-gl/mathgl/mgl32"
)

// A Reader walks through a file. After its first error every call returns zeros, so a caller may check Err once
// per loop.
type Reader struct {
	data []byte
	at   int
	err  error
}

// NewReader starts at the beginning.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Err returns the first error, which names its byte.
func (r *Reader) Err() error { return r.err }

// Offset returns where the next read begins.
func (r *Reader) Offset() int { return r.at }

// Fail records an error at the current byte, unless there is one already.
func (r *Reader) Fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("byte %d: %w", r.at, fmt.Errorf(format, args...))
	}
}

// Unsupported is Fail for a version or a feature that the caller does not read.
func (r *Reader) Unsupported(format string, args ...any) {
	r.Fail("%w", fault.Unsupported(format, args...))
}

// Seek goes to where some things are said to lie.
func (r *Reader) Seek(things string, offset int) {
	if offset < 0 || offset > len(r.data) {
		r.Fail("the %s are said to lie at byte %d, and the file has %d; it is cut off or damaged", things, offset, len(r.data))
	} else if r.err == nil {
		r.at = offset
	}
}

// Take returns the bytes of that many things, or nil if they are not all there.
func (r *Reader) Take(things string, count, size int) []byte {
	if left := len(r.data) - r.at; count < 0 || size < 0 || size > 0 && count > left/size {
		verb := "do"
		if count == 1 && !strings.HasSuffix(things, "s") {
			verb = "does"
		}
		r.Fail("%d %s of %d bytes %s not fit in the %d bytes that remain; the file is cut off or damaged", count, things, size, verb, left)
	}
	if r.err != nil {
		return nil
	}
	r.at += count * size
	return r.data[r.at-count*size : r.at]
}

// TakeAt is Seek and then Take. Where there are no things, their offset may be anything.
func (r *Reader) TakeAt(things string, offset, count, size int) []byte {
	if count == 0 {
		return nil
	}
	r.Seek(things, offset)
	return r.Take(things, count, size)
}

// Struct fills a struct of fixed-size fields.
func Struct[T any](r *Reader, thing string) (value T) {
	if size := binary.Size(value); r.err == nil && size > len(r.data)-r.at {
		r.Fail("the file is cut off inside %s", thing)
	} else if data := r.Take(thing, 1, size); data != nil {
		_, _ = binary.Decode(data, binary.LittleEndian, &value) // there are enough bytes
	}
	return value
}

// Int16 returns number i of some bytes.
func Int16(data []byte, i int) int { return int(int16(binary.LittleEndian.Uint16(data[2*i:]))) }

// Uint16 returns number i of some bytes.
func Uint16(data []byte, i int) int { return int(binary.LittleEndian.Uint16(data[2*i:])) }

// Int32 returns number i of some bytes.
func Int32(data []byte, i int) int { return int(int32(binary.LittleEndian.Uint32(data[4*i:]))) }

// Float returns number i of some bytes.
func Float(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
}

// Vector returns numbers i to i+2 of some bytes.
func Vector(data []byte, i int) mgl32.Vec3 {
	return mgl32.Vec3{Float(data, i), Float(data, i+1), Float(data, i+2)}
}

// Structs returns that many structs of fixed-size fields from an offset, or nil if they are not all there.
func Structs[T any](r *Reader, things string, offset, count int) []T {
	var one T
	data := r.TakeAt(things, offset, count, binary.Size(one))
	if data == nil {
		return nil
	}
	values := make([]T, count)
	_, _ = binary.Decode(data, binary.LittleEndian, values) // there are enough bytes
	return values
}
