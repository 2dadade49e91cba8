package fbx

import (
	"bytes"
	"fmt"
	"slices"

	"plinth/format/internal/limit"
	"plinth/format/internal/text"
)

const (
	binaryMagic = "Kaydara FBX Binary  \x00\x1a"
	// The magic is followed by a byte for the byte order, and the version.
	firstRecord = len(binaryMagic) + 5
)

// openBinary checks every offset and length once, so that nothing after it has to.
func (c *container) openBinary(data []byte) error {
	if len(data) < firstRecord {
		return c.job.Fail("", "the file is cut off inside its header")
	}
	if !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return c.job.Fail("byte 18", "the header is damaged, as it is when a binary file has been copied as text")
	}
	c.data = data
	c.bigEndian = data[len(binaryMagic)] == 1
	if c.bigEndian {
		c.data = bytes.Clone(data)
	}
	c.toLittleEndian(firstRecord-4, 4, 1)
	c.version = int(little.Uint32(c.data[firstRecord-4:]))
	if err := c.checkVersion(); err != nil {
		return err
	}
	c.headerSize = narrowHeader
	if c.version >= 7500 {
		c.headerSize = wideHeader
	}
	end, err := c.checkList(firstRecord, len(data), 0)
	c.root = record{container: c, childrenAt: firstRecord, end: end}
	return err
}

// toLittleEndian turns some numbers of a big-endian file around, in place.
func (c *container) toLittleEndian(at, size, count int) {
	if !c.bigEndian {
		return
	}
	for number := range slices.Chunk(c.data[at:at+size*count], size) {
		slices.Reverse(number)
	}
}

func (c *container) failAt(offset int, format string, args ...any) error {
	return c.job.Fail(fmt.Sprintf("byte %d", offset), format, args...)
}

// checkList returns where the records end. The outermost list must have its closing header, or the file is cut off.
func (c *container) checkList(at, end, depth int) (int, error) {
	if depth > limit.Nesting {
		return 0, c.failAt(at, "%w", limit.TooDeep("records", limit.Nesting))
	}
	for at < end || depth == 0 {
		if at+c.headerSize > end {
			return 0, c.failAt(at, "there is no room for a record here; the file is cut off or damaged")
		}
		c.toLittleEndian(at, c.headerSize/3, 3)
		if c.endsList(at) {
			break
		}
		r, err := c.checkRecord(at, end)
		if err != nil {
			return 0, err
		}
		if _, err := c.checkList(r.childrenAt, r.end, depth+1); err != nil {
			return 0, err
		}
		at = r.end
	}
	return at, nil
}

func (c *container) checkRecord(start, parentEnd int) (record, error) {
	end, _, valueBytes := c.header(start)
	valuesAt := start + c.headerSize + int(c.data[start+c.headerSize-1])
	name := c.data[start+c.headerSize : min(valuesAt, parentEnd)]
	if end > uint64(len(c.data)) {
		return record{}, c.failAt(start, "the record %s ends at byte %d, and the file has %d; it is cut off or damaged", text.Quote(name), end, len(c.data))
	}
	if end == 0 { // some exporters leave it out of a record that has no children
		end = uint64(valuesAt) + min(valueBytes, uint64(len(c.data)))
	}
	if end > uint64(parentEnd) || uint64(valuesAt) > end || valueBytes > end-uint64(valuesAt) {
		return record{}, c.failAt(start, "the record %s does not fit in its place; the file is cut off or damaged", text.Quote(name))
	}
	r := c.recordAt(start)
	for at := r.valuesAt; at < r.childrenAt; {
		size, err := c.checkValue(at, r.childrenAt)
		if err != nil {
			return record{}, err
		}
		at += size
	}
	return r, nil
}

func (c *container) checkValue(at, end int) (size int, err error) {
	numberSize, numbers := 4, 1
	switch tag := c.data[at]; {
	case scalarSizes[tag] > 0:
		numberSize = int(scalarSizes[tag])
	case isArray(tag):
		numbers = 3
	case !isString(tag):
		return 0, c.failAt(at, "a value has the unknown type %q", tag)
	}
	size = 1 + numberSize*numbers
	if size <= end-at {
		c.toLittleEndian(at+1, numberSize, numbers)
		size = valueSize(c.data[at:])
	}
	if size > end-at {
		return 0, c.failAt(at, "a value of %d bytes does not fit in the %d that its record has left", size, end-at)
	}
	return size, nil
}
