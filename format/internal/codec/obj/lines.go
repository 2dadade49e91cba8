package obj

import (
	"bytes"
	"fmt"

	"plinth/format/internal/text"
)

// A lineReader reads the statements of OBJ and MTL: words on a line, which a final backslash continues.
type lineReader struct {
	data   []byte
	at     int
	number int
	line   []byte // what is left of it
	stray  []byte // a word of the latest numbers that only began as one
}

// next goes to the next line that is neither blank nor a comment.
func (l *lineReader) next() bool {
	for l.at < len(l.data) {
		if l.nextLine() {
			return true
		}
	}
	return false
}

// nextLine reports whether that one holds a statement.
func (l *lineReader) nextLine() bool {
	l.line = l.physical()
	if last := len(l.line) - 1; last >= 0 && l.line[last] == '\\' && l.line[0] != '#' {
		var joined []byte
		for more := true; more; l.line = l.physical() {
			var part []byte
			part, more = bytes.CutSuffix(l.line, []byte(`\`))
			joined = append(append(joined, part...), ' ')
			if !more {
				break
			}
		}
		l.line = joined
	}
	return len(l.line) > 0 && l.line[0] != '#'
}

func (l *lineReader) physical() []byte {
	line := l.data[min(l.at, len(l.data)):]
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end]
	}
	l.at += len(line) + 1
	l.number++
	return bytes.TrimSpace(line)
}

// word returns nothing at the end of the line, or at a comment.
func (l *lineReader) word() []byte {
	line, start := l.line, 0
	for start < len(line) && line[start] <= ' ' {
		start++
	}
	end := start
	for end < len(line) && line[end] > ' ' && line[end] != '#' {
		end++
	}
	l.line = line[end:]
	return line[start:end]
}

// rest returns all that is left of the line, since names may have spaces and "#" in them.
func (l *lineReader) rest() string { return string(bytes.TrimSpace(l.line)) }

// numbers reads as many as there are and as fit, and returns how many that was.
func (l *lineReader) numbers(into []float64, least int) (int, error) {
	l.stray = nil
	for i := range into {
		word := l.word()
		if len(word) == 0 {
			if i < least {
				return i, fmt.Errorf("it has %d numbers, and needs %d", i, least)
			}
			return i, nil
		}
		var ok bool
		into[i], ok = text.Number(word)
		if ok {
			continue
		}
		// Other readers stop at a sign in the middle, as in "3.1+e2", and so such files are in use.
		if sign := 1 + bytes.IndexAny(word[1:], "+-"); sign > 0 {
			into[i], ok = text.Number(word[:sign])
			if ok {
				l.stray = word
				continue
			}
		}
		into[i] = 0
		return i, fmt.Errorf("%s is not a number", text.Quote(word))
	}
	return len(into), nil
}
