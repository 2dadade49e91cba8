package obj

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
)

// Nearly all of a large file is vertices and faces in their plainest form. Turning those into numbers is most of the
// work, and needs nothing from earlier lines, so it is done for several blocks of lines at once.

const blockSize = 256 << 10

// A block is some whole lines of the file.
type block struct {
	raw, text    []byte // as read, and decoded
	end          int64  // in the file
	lines        int
	statements   []statement
	numbers      []float64    // of the plain vertices, one after another
	faceVertices []faceVertex // of the plain faces, as written; 0 is an absent index
}

type statement struct {
	at, line int // in the block; the line counts from 0
	kind     statementKind
	count    int32 // of its numbers or face vertices
}

type statementKind uint8

const (
	otherStatement statementKind = iota // still to be read from its text
	plainPosition
	plainUV
	plainNormal
	plainFace
)

// fill reads from an offset, as far as the end of a statement.
func (b *block) fill(file *vfs.File, from int64) error {
	for size := int64(blockSize); ; size *= 2 {
		length := int(min(size, file.Size()-from))
		b.raw = slices.Grow(b.raw[:0], length)[:length]
		if err := file.Fill(b.raw, from); err != nil {
			return err
		}
		if from+size < file.Size() {
			length = wholeStatements(b.raw)
		}
		if length > 0 {
			b.raw, b.end = b.raw[:length], from+int64(length)
			return nil
		}
	}
}

// wholeStatements returns the length up to the last line that has ended, and that no backslash continues.
func wholeStatements(data []byte) int {
	for data = bytes.TrimSuffix(data, []byte("\r")); ; { // which may be half of a line's end
		end := bytes.LastIndexAny(data, "\r\n")
		data = bytes.TrimSpace(data[:max(0, end)])
		if end < 0 || !bytes.HasSuffix(data, []byte(`\`)) {
			return end + 1
		}
	}
}

func (b *block) scan() {
	b.text = text.Decode(b.raw)
	b.statements = b.statements[:0]
	b.numbers = b.numbers[:0]
	b.faceVertices = b.faceVertices[:0]
	lines := lineReader{data: b.text}
	for lines.at < len(b.text) {
		s := statement{at: lines.at, line: lines.number}
		if end := b.scanPlain(&s); end > 0 {
			lines.at, lines.number = end, lines.number+1
		} else {
			s.kind = otherStatement
			if !lines.nextLine() {
				continue
			}
		}
		b.statements = append(b.statements, s)
	}
	b.lines = lines.number
}

// scanPlain returns where the next line begins, or 0 if this one is not plain.
func (b *block) scanPlain(s *statement) (next int) {
	line := b.text[s.at:]
	if len(line) < 3 {
		return 0
	}
	switch {
	case line[0] == 'f' && isBlank(line[1]):
		s.kind = plainFace
		return b.scanFaceVertices(s, s.at+1)
	case line[0] != 'v':
		return 0
	case isBlank(line[1]):
		s.kind = plainPosition
		return b.scanNumbers(s, s.at+1, 3, 6)
	case line[1] == 't':
		s.kind = plainUV
		return b.scanNumbers(s, s.at+2, 2, 3)
	case line[1] == 'n':
		s.kind = plainNormal
		return b.scanNumbers(s, s.at+2, 3, 3)
	default:
		return 0
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// nextWord skips blanks. There is a word if there were any, and the line goes on.
func nextWord(data []byte, from int) (at int, isWord bool) {
	for at = from; at < len(data) && isBlank(data[at]); {
		at++
	}
	return at, at > from && at < len(data) && data[at] != '\n'
}

func (b *block) scanNumbers(s *statement, at int, least, most int32) (next int) {
	data, numbers := b.text, b.numbers
	for {
		var isWord bool
		at, isWord = nextWord(data, at)
		if !isWord {
			break
		}
		value, end := text.NumberAt(data, at)
		if end == at {
			return 0
		}
		numbers = append(numbers, value)
		at = end
		s.count++
	}
	if at == len(data) || data[at] != '\n' || s.count != least && s.count != most {
		return 0
	}
	b.numbers = numbers
	return at + 1
}

func (b *block) scanFaceVertices(s *statement, at int) (next int) {
	data, faceVertices := b.text, b.faceVertices
	for {
		var isWord bool
		at, isWord = nextWord(data, at)
		if !isWord {
			break
		}
		var c faceVertex
		c.position, at = indexAt(data, at)
		if c.position == 0 {
			return 0
		}
		if at < len(data) && data[at] == '/' {
			at++
			if at < len(data) && data[at] != '/' {
				c.uv, at = indexAt(data, at)
			}
			if at < len(data) && data[at] == '/' {
				c.normal, at = indexAt(data, at+1)
			}
		}
		faceVertices = append(faceVertices, c)
		s.count++
	}
	if at == len(data) || data[at] != '\n' || s.count < 3 {
		return 0
	}
	b.faceVertices = faceVertices
	return at + 1
}

// indexAt takes no bytes where there is no index, or one that is 0 or too large.
func indexAt(data []byte, start int) (index int32, end int) {
	if start+8 <= len(data) {
		if value, count := text.LeadingDigits(binary.LittleEndian.Uint64(data[start:])); count < 8 && value > 0 {
			return int32(value), start + count
		}
	}
	at, sign := start, int32(1)
	if at < len(data) && data[at] == '-' {
		at, sign = at+1, -1
	}
	var value uint64
	for ; at < len(data) && data[at]-'0' <= 9; at++ {
		value = value*10 + uint64(data[at]-'0')
	}
	if value == 0 || value > math.MaxInt32 || at-start > 11 {
		return 0, start
	}
	return sign * int32(value), at
}
