package fbx

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"plinth/format/internal/reading"
)

// Sizes of a record's header. From version 7500 on, its three numbers have 64 bits.
const narrowHeader, wideHeader = 13, 25

// A container holds a file's records in the little-endian binary layout, whichever way they were stored.
//
// It keeps the first error of the reading. After one, every array is empty and nothing more can be afforded, so the
// steps that follow come to an end by themselves.
type container struct {
	job        *reading.Job
	data       []byte
	root       record
	version    int
	headerSize int
	fromText   bool
	bigEndian  bool // the elements of arrays still are

	err              error
	spent, allowance int64

	compressed bytes.Reader
	inflater   io.Reader
	inflated   []byte
	excess     [1]byte
}

func newContainer(job *reading.Job, fileSize int) *container {
	// Real files stay far below this, even those with hundreds of blend shapes.
	return &container{job: job, allowance: 256<<20 + 128*int64(fileSize)}
}

func (c *container) fail(at record, format string, args ...any) {
	if c.err == nil {
		c.err = c.job.Fail(at.place(), format, args...)
	}
}

// afford accounts for memory, or for work as costly as filling it. A few bytes of FBX can ask for any amount, through
// compression, instances or repeating curves.
func (c *container) afford(at record, count, size int) bool {
	c.spent += int64(count) * int64(size)
	if c.spent <= c.allowance {
		return c.err == nil
	}
	if err := c.job.Limits.CheckExpansion(c.spent, c.allowance, "bytes of arrays, meshes and keys made from this file"); err != nil {
		c.fail(at, "%w", err)
	}
	return c.err == nil
}

// advance reports progress, and whether to go on.
func (c *container) advance(done float64) bool {
	if err := c.job.Advance(done); err != nil {
		c.fail(record{}, "%w", err)
	}
	return c.err == nil
}

// array returns a record's numbers, whether they are stored as an array or as a run of scalars.
func array[T number](r record) []T { return refill[T](nil, r) }

// refill is array, in a buffer that is used again if it is large enough.
func refill[T number](buffer []T, r record) []T {
	first := r.first()
	if len(first) == 0 {
		return buffer[:0]
	}
	if !isArray(first[0]) {
		return appendScalars(buffer[:0], r)
	}
	tag := elementTag(first[0])
	size := int(scalarSizes[tag])
	data := r.container.elements(r, first, size)
	numbers := slices.Grow(buffer[:0], len(data)/size)[:len(data)/size]
	switch tag { // the common types have loops of their own, which are several times as fast
	case 'D':
		for i := range numbers {
			numbers[i] = T(math.Float64frombits(little.Uint64(data[8*i:])))
		}
	case 'F':
		for i := range numbers {
			numbers[i] = T(math.Float32frombits(little.Uint32(data[4*i:])))
		}
	case 'I':
		for i := range numbers {
			numbers[i] = T(int32(little.Uint32(data[4*i:])))
		}
	default:
		for i := range numbers {
			numbers[i] = scalar[T](tag, data[i*size:])
		}
	}
	return numbers
}

func appendScalars[T number](numbers []T, r record) []T {
	count := 0
	for list := r.values(); len(list) > 0; count++ {
		if v := list.next(); !v.isNumber() || r.container.fromText && v[0] == letterTag {
			r.container.fail(r, "value %d of %s is not a number", count, r.name())
			return numbers
		}
	}
	if !r.container.afford(r, count, 8) {
		return numbers
	}
	numbers = slices.Grow(numbers, count)
	for list := r.values(); len(list) > 0; {
		v := list.next()
		numbers = append(numbers, scalar[T](v[0], v[1:]))
	}
	return numbers
}

// elements returns an array's bytes, which are good until the next call.
func (c *container) elements(r record, v value, size int) []byte {
	const bestRatio = 1032 // of deflate
	count, encoding, stored := int(little.Uint32(v[1:])), little.Uint32(v[5:]), v[arrayHeader:]
	switch {
	case encoding > 1:
		c.fail(r, "the array %s has the unknown encoding %d", r.name(), encoding)
	case encoding == 0 && count*size > len(stored), count*size > bestRatio*len(stored):
		c.fail(r, "the array %s is said to have %d elements, which its %d bytes cannot hold", r.name(), count, len(stored))
	}
	if count == 0 || !c.afford(r, count, 8+size) {
		return nil
	}
	if encoding == 0 && !c.bigEndian {
		return stored[:count*size]
	}
	c.inflated = slices.Grow(c.inflated[:0], count*size)[:count*size]
	if encoding == 0 {
		copy(c.inflated, stored)
	} else if err := c.inflate(stored); err != nil {
		c.fail(r, "the array %s cannot be decompressed: %v", r.name(), err)
		return nil
	}
	if c.bigEndian {
		swapBytes(c.inflated, size)
	}
	return c.inflated
}

// inflate fills c.inflated. It keeps one decompressor, since a file of animation has many thousands of short arrays.
func (c *container) inflate(stored []byte) (err error) {
	c.compressed.Reset(stored)
	if resetter, started := c.inflater.(zlib.Resetter); started {
		err = resetter.Reset(&c.compressed, nil)
	} else {
		c.inflater, err = zlib.NewReader(&c.compressed)
	}
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(c.inflater, c.inflated); err != nil {
		return err
	}
	// Reading on to the end verifies the checksum.
	_, err = io.ReadFull(c.inflater, c.excess[:])
	switch {
	case err == nil:
		return errors.New("it holds more than its count says")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}
