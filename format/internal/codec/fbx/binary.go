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
	if c.bigEndian {
		swapBytes(c.data[at:at+size*count], size)
	}
}

func swapBytes(numbers []byte, size int) {
	for number := range slices.Chunk(numbers, size) {
		slices.Reverse(number)
	}
}

func (c *container) failAt(offset int, format string, args ...any) error {
	return c.job.Fail(fmt.Sprintf("byte %d", offset), format, args...)
}

// checkList returns where the records end. The outermost list must have its closing header, or the file is cut off.
func (c *container) checkList(at, listEnd, depth int) (int, error) {
	if depth > limit.Nesting {
		return 0, c.failAt(at, "%w", limit.TooDeep("records", limit.Nesting))
	}
	for at < listEnd || depth == 0 {
		if at+c.headerSize > listEnd {
			return 0, c.failAt(at, "there is no room for a record here; the file is cut off or damaged")
		}
		c.toLittleEndian(at, c.headerSize/3, 3)
		end, _, valueBytes := c.header(at)
		valuesAt := at + c.headerSize + int(c.data[at+c.headerSize-1])
		if end == 0 && valuesAt == at+c.headerSize {
			break
		}
		if end == 0 { // some exporters leave it out of a record that has no children
			end = uint64(valuesAt) + min(valueBytes, uint64(len(c.data)))
		}
		if end > uint64(listEnd) || uint64(valuesAt) > end || valueBytes > end-uint64(valuesAt) {
			name := text.Quote(c.data[at+c.headerSize : min(valuesAt, listEnd)])
			return 0, c.failAt(at, "the record %s, which is said to end at byte %d, does not fit in its place; the file is cut off or damaged", name, end)
		}
		childrenAt := valuesAt + int(valueBytes)
		if err := c.checkValues(valuesAt, childrenAt); err != nil {
			return 0, err
		}
		at = int(end)
		if childrenAt == at {
			continue
		}
		if _, err := c.checkList(childrenAt, at, depth+1); err != nil {
			return 0, err
		}
	}
	return at, nil
}

func (c *container) checkValues(at, end int) error {
	for at < end {
		tag := c.data[at]
		numberSize, numbers := int(scalarSizes[tag]), 1
		switch {
		case numberSize > 0:
		case isString(tag):
			numberSize = 4
		case isArray(tag):
			numberSize, numbers = 4, 3
		default:
			return c.failAt(at, "a value has the unknown type %q", tag)
		}
		size := 1 + numberSize*numbers
		if size <= end-at {
			c.toLittleEndian(at+1, numberSize, numbers)
			size = valueSize(c.data[at:])
		}
		if size > end-at {
			return c.failAt(at, "a value of %d bytes does not fit in the %d that its record has left", size, end-at)
		}
		at += size
	}
	return nil
}
