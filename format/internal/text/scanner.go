package text

import (
	"bytes"
	"fmt"

	"plinth/format/internal/fault"
)

// A Scanner reads the token syntax of id Software's formats: words, quoted strings, brackets, and comments
// in both of C's styles. After its first error every call returns a zero value, so a reader may check Err once
// per loop.
type Scanner struct {
	// Advance, if set, hears now and then how much has been read, from 0 to 1. Its error becomes the scanner's.
	Advance func(done float64) error

	data     []byte
	at       int
	line     int
	reported int // where Advance was last called
	err      error
}

// NewScanner decodes the data and starts at its beginning.
func NewScanner(data []byte) *Scanner { return &Scanner{data: Decode(data), line: 1} }

// Err returns the first error, which names its line.
func (s *Scanner) Err() error { return s.err }

// Line returns the line of the latest token.
func (s *Scanner) Line() int { return s.line }

// Fail records an error at the latest token, unless there is one already.
func (s *Scanner) Fail(format string, args ...any) { s.FailAt(s.line, format, args...) }

// Unsupported is Fail for a version or a feature that the caller does not read.
func (s *Scanner) Unsupported(format string, args ...any) {
	s.Fail("%w", fault.Unsupported(format, args...))
}

// FailAt is Fail for an earlier line.
func (s *Scanner) FailAt(line int, format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
	}
}

// More reports whether a token is left and nothing has failed.
func (s *Scanner) More() bool {
	const reportEvery = 1 << 20
	if s.at-s.reported > reportEvery && s.Advance != nil && s.err == nil {
		s.reported, s.err = s.at, s.Advance(float64(s.at)/float64(len(s.data)))
	}
	for s.err == nil && s.at < len(s.data) {
		rest := s.data[s.at:]
		switch {
		case rest[0] == '\n':
			s.line++
			s.at++
		case rest[0] <= ' ':
			s.at++
		case rest[0] != '/':
			return true
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			s.at += len(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest, []byte("*/"))
			s.line += bytes.Count(comment, []byte("\n"))
			s.at = min(len(s.data), s.at+len(comment)+2)
		default:
			return true
		}
	}
	return false
}

func isBracket(c byte) bool { return c == '(' || c == ')' || c == '{' || c == '}' }

// token returns the next token, without its quotes. The name of what is wanted is for the error.
func (s *Scanner) token(wanted string) []byte {
	if !s.More() {
		s.Fail("the file is cut off where %s should follow", wanted)
		return nil
	}
	start := s.at
	s.at++
	switch c := s.data[start]; {
	case c == '"':
		length := bytes.IndexAny(s.data[s.at:], "\"\n")
		if length < 0 || s.data[s.at+length] != '"' {
			s.Fail("a quoted name has no closing quote")
			return nil
		}
		s.at += length + 1
		return s.data[start+1 : s.at-1]
	case !isBracket(c):
		for !s.endsWord(s.at) {
			s.at++
		}
	}
	return s.data[start:s.at]
}

func (s *Scanner) endsWord(at int) bool {
	if at >= len(s.data) {
		return true
	}
	c := s.data[at]
	return c <= ' ' || isBracket(c) || c == '/' && at+1 < len(s.data) && s.data[at+1] == '/'
}

// Word returns the next token.
func (s *Scanner) Word(wanted string) string { return string(s.token(wanted)) }

// Skip passes over the next token.
func (s *Scanner) Skip(wanted string) { s.token(wanted) }

// RestOfLine returns the line's remaining text, trimmed. It stops early at the given words, if there are any.
func (s *Scanner) RestOfLine(stop string) string {
	line := s.data[s.at:]
	for at, c := range line {
		if c == '\n' || stop != "" && bytes.EqualFold(line[at:min(len(line), at+len(stop))], []byte(stop)) {
			line = line[:at]
			break
		}
	}
	s.at += len(line)
	return string(bytes.TrimSpace(line))
}

// Accept takes the next token if it is that one, in any letter case.
func (s *Scanner) Accept(word string) bool {
	if !s.More() {
		return false
	}
	at := s.at
	if c := s.data[at]; c|0x20 != word[0]|0x20 && c != '"' {
		return false
	}
	if bytes.EqualFold(s.token(word), []byte(word)) {
		return true
	}
	s.at = at
	return false
}

// Expect fails unless the next token is that one.
func (s *Scanner) Expect(word string) {
	if !s.Accept(word) {
		s.Fail("expected %q, found %s", word, Quote(s.token(Quote(word))))
	}
}

// Until reports whether a block goes on. At its end it takes the closing token.
func (s *Scanner) Until(closing string) bool {
	if !s.More() {
		s.Fail("the file is cut off before the closing %q", closing)
	}
	return s.err == nil && !s.Accept(closing)
}

// Number returns the next token as a number.
func (s *Scanner) Number() float64 {
	if s.More() {
		if value, end := NumberAt(s.data, s.at); end > s.at && s.endsWord(end) {
			s.at = end
			return value
		}
	}
	token := s.token("a number")
	value, ok := Number(token)
	if !ok {
		s.Fail("expected a number, found %s", Quote(token))
		return 0
	}
	return value
}

// Integer returns the next token as an integer.
func (s *Scanner) Integer() int {
	token := s.token("a whole number")
	value, ok := Integer(token)
	if !ok {
		s.Fail("expected a whole number, found %s", Quote(token))
	}
	return value
}

// Count returns the next token as a number of things, which the rest of the file must have room for at that many
// bytes each.
func (s *Scanner) Count(things string, bytesEach int) int {
	count := s.Integer()
	if left := len(s.data) - s.at; count < 0 || count > left/bytesEach {
		s.Fail("%d %s cannot fit in the %d bytes that remain; the file is cut off or its count is wrong", count, things, left)
		return 0
	}
	return count
}
