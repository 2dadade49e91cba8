package fbx

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

// letterTag is the type of a bare word, such as the L of a linear key. Only its first letter counts.
const letterTag = 'C'

// A transcoder rewrites an ASCII file in the binary layout, with its arrays as runs of scalars.
type transcoder struct {
	job     *reading.Job
	source  []byte
	at      int
	line    int
	out     []byte
	open    []int // where the records start whose braces are open
	current int   // where the record starts that is taking values, or noRecord
}

const noRecord = -1

func (c *container) openASCII(data []byte) error {
	source := text.Decode(data)
	t := transcoder{job: c.job, source: source, line: 1, current: noRecord, out: make([]byte, 0, len(source)+len(source)/2)}
	if err := t.run(); err != nil {
		return err
	}
	c.data, c.headerSize, c.fromText = t.out, wideHeader, true
	c.root = record{container: c, end: len(t.out)}
	c.version = int(c.root.child("FBXHeaderExtension").child("FBXVersion").first().integer())
	if c.version == 0 {
		c.version = guessVersion(c.root)
	}
	return c.checkVersion()
}

// guessVersion is for a file without a header. Only version 7 numbers its objects.
func guessVersion(root record) int {
	for object := range root.child("Objects").children() {
		if object.first().isInteger() {
			return 7400
		}
	}
	return oldestVersion
}

func (t *transcoder) fail(format string, args ...any) error {
	return t.job.Fail(reading.Line(t.line), format, args...)
}

func (t *transcoder) run() error {
	const reportEvery = 1 << 20
	for reportAt := 0; t.skipSeparators(); {
		if t.at >= reportAt {
			reportAt += reportEvery
			if err := t.job.Advance(parsedShare * float64(t.at) / float64(len(t.source))); err != nil {
				return t.fail("%w", err)
			}
		}
		if err := t.token(); err != nil {
			return err
		}
	}
	if len(t.open) > 0 {
		start := t.open[len(t.open)-1]
		return t.fail("the file ends inside the block that begins on line %d; it is cut off", little.Uint64(t.out[start+8:]))
	}
	t.endValues()
	return nil
}

// skipSeparators passes over spaces, commas and comments, and reports whether anything follows.
func (t *transcoder) skipSeparators() bool {
	for ; t.at < len(t.source); t.at++ {
		switch t.source[t.at] {
		case '\n':
			t.line++
		case ' ', '\t', '\r', ',':
		case ';':
			comment, _, _ := bytes.Cut(t.source[t.at:], []byte("\n"))
			t.at += len(comment) - 1
		default:
			return true
		}
	}
	return false
}

func (t *transcoder) token() error {
	switch t.source[t.at] {
	case '{':
		return t.openBlock()
	case '}':
		return t.closeBlock()
	case '"':
		return t.quoted()
	}
	word := t.word()
	switch {
	case t.takeColon():
		return t.beginRecord(word)
	case t.current == noRecord:
		return t.fail("expected a name and a colon, and found %s", text.Quote(word))
	case word[0] == '*':
		return t.array()
	default:
		return t.bareValue(word)
	}
}

var endsWord = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true, '{': true, '}': true, '"': true, ';': true}

func (t *transcoder) word() []byte {
	start := t.at
	for t.at < len(t.source) && !endsWord[t.source[t.at]] {
		t.at++
	}
	return t.source[start:t.at]
}

func (t *transcoder) takeColon() bool {
	for t.at < len(t.source) && (t.source[t.at] == ' ' || t.source[t.at] == '\t') {
		t.at++
	}
	return t.take(':')
}

func (t *transcoder) take(char byte) bool {
	if t.at == len(t.source) || t.source[t.at] != char {
		return false
	}
	t.at++
	return true
}

func (t *transcoder) beginRecord(name []byte) error {
	if len(name) == 0 || len(name) > math.MaxUint8 {
		return t.fail("%s is not the name of a record", text.Quote(name))
	}
	t.endValues()
	t.current = len(t.out)
	t.out = append(t.out, make([]byte, wideHeader)...)
	little.PutUint64(t.out[t.current+8:], uint64(t.line))
	t.out[len(t.out)-1] = byte(len(name))
	t.out = append(t.out, name...)
	return nil
}

func (t *transcoder) endValues() {
	if t.current == noRecord {
		return
	}
	valuesAt := t.current + wideHeader + int(t.out[t.current+wideHeader-1])
	little.PutUint64(t.out[t.current:], uint64(len(t.out)))
	little.PutUint64(t.out[t.current+16:], uint64(len(t.out)-valuesAt))
	t.current = noRecord
}

func (t *transcoder) openBlock() error {
	if t.current == noRecord {
		return t.fail("a block opens that has no name")
	}
	if len(t.open) == limit.Nesting {
		return t.fail("%w", limit.TooDeep("blocks", limit.Nesting))
	}
	t.at++
	t.open = append(t.open, t.current)
	t.endValues()
	return nil
}

func (t *transcoder) closeBlock() error {
	if len(t.open) == 0 {
		return t.fail("a block closes that was never opened")
	}
	t.at++
	t.endValues()
	last := len(t.open) - 1
	little.PutUint64(t.out[t.open[last]:], uint64(len(t.out)))
	t.open = t.open[:last]
	return nil
}

func (t *transcoder) quoted() error {
	content, _, closed := bytes.Cut(t.source[t.at+1:], []byte(`"`))
	switch {
	case !closed:
		return t.fail("a string is not closed; the file is cut off or damaged")
	case t.current == noRecord:
		return t.fail("expected a name and a colon, and found the string %s", text.Quote(content))
	}
	t.at += len(content) + 2
	t.line += bytes.Count(content, []byte("\n"))
	if slices.Contains(content, '&') {
		for _, escape := range [][2]string{{"&quot;", `"`}, {"&cr;", "\r"}, {"&lf;", "\n"}} {
			content = bytes.ReplaceAll(content, []byte(escape[0]), []byte(escape[1]))
		}
	}
	t.out = little.AppendUint32(append(t.out, 'S'), uint32(len(content)))
	t.out = append(t.out, content...)
	return nil
}

// array reads the "{ a: 1,2,3 }" that follows a count.
func (t *transcoder) array() error {
	began := t.line
	if !t.skipSeparators() || !t.take('{') {
		return t.fail("an array's count is not followed by a brace")
	}
	for t.skipSeparators() {
		if t.take('}') {
			return nil
		}
		word := t.word()
		switch {
		case len(word) == 0:
			return t.fail("expected a number, and found %q", t.source[t.at])
		case string(word) == "a" && t.takeColon():
		case !t.number(word):
			return t.fail("expected a number, and found %s", text.Quote(word))
		}
	}
	return t.fail("the file ends inside the array that begins on line %d; it is cut off", began)
}

func (t *transcoder) bareValue(word []byte) error {
	isLetter := word[0]|0x20 >= 'a' && word[0]|0x20 <= 'z'
	switch {
	case isLetter && len(word) == 1, isLetter && !t.number(word):
		t.out = append(t.out, letterTag, word[0])
	case !isLetter && !t.number(word):
		return t.fail("expected a value, and found %s", text.Quote(word))
	}
	return nil
}

// number writes a word that is one, and reports whether it was. Integers stay exact, since ids and times need 64 bits.
func (t *transcoder) number(word []byte) bool {
	if !slices.Contains(word, '.') {
		if whole, err := strconv.ParseInt(string(word), 10, 64); err == nil {
			t.integer(whole)
			return true
		}
	}
	decimal, err := strconv.ParseFloat(string(word), 64)
	switch {
	case err == nil, math.IsInf(decimal, 0):
	case bytes.Contains(word, []byte(".#")), bytes.Contains(word, []byte("nan")): // as Microsoft's C library prints them
		decimal = math.NaN()
	default:
		return false
	}
	t.out = little.AppendUint64(append(t.out, 'D'), math.Float64bits(decimal))
	return true
}

func (t *transcoder) integer(whole int64) {
	if whole == int64(int32(whole)) {
		t.out = little.AppendUint32(append(t.out, 'I'), uint32(whole))
	} else {
		t.out = little.AppendUint64(append(t.out, 'L'), uint64(whole))
	}
}
