package dmf

import (
	"bytes"
	"errors"
	"fmt"

	"plinth/format/internal/text"
)

// A statement is a section tag, or a name with an optional index and a value.
type statement struct {
	section     bool
	name, value []byte
	index       int
	line        int
	text        []byte // all of it, as written
}

type lexer struct {
	data []byte
	at   int
	line int
}

// nameBytes marks the bytes that a property's name may hold.
var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c > ' ' && !bytes.ContainsRune([]byte("<>()[]"), rune(c))
	}
	return table
}()

// skipSpace reports whether anything is left.
func (l *lexer) skipSpace() bool {
	for ; l.at < len(l.data); l.at++ {
		if c := l.data[l.at]; c > ' ' {
			return true
		} else if c == '\n' {
			l.line++
		}
	}
	return false
}

// next reads a statement. Something must be left.
func (l *lexer) next(s *statement) (err error) {
	start := l.at
	s.line, s.index, s.section = l.line, 0, l.data[start] == '<'
	if s.section {
		s.name, err = l.enclosed('>', "a section tag")
		s.name, s.text = bytes.TrimSpace(s.name), l.data[start:l.at]
		return err
	}
	for l.at < len(l.data) && nameBytes[l.data[l.at]] {
		l.at++
	}
	s.name = l.data[start:l.at]
	if len(s.name) == 0 {
		return fmt.Errorf("%q stands where a property's name or a section tag should", l.data[start])
	}
	if l.skipSpace() && l.data[l.at] == '[' {
		s.index, err = l.index()
		if err != nil {
			return err
		}
	}
	if !l.skipSpace() {
		return fmt.Errorf("the file is cut off after %s, before its value", text.Quote(s.name))
	}
	if l.data[l.at] != '(' {
		return fmt.Errorf("%s has no value in round brackets", text.Quote(s.name))
	}
	s.value, err = l.enclosed(')', "a value")
	s.text = l.data[start:l.at]
	return err
}

func (l *lexer) index() (int, error) {
	if rest := l.data[l.at:]; len(rest) > 2 && rest[2] == ']' && rest[1]-'0' <= 9 {
		l.at += 3
		return int(rest[1] - '0'), nil
	}
	digits, err := l.enclosed(']', "an index")
	if err != nil {
		return 0, err
	}
	index, ok := parseNumber(digits)
	if !ok {
		return 0, fmt.Errorf("the index %s is not a number", text.Quote(digits))
	}
	return round(index), nil
}

// enclosed returns what stands between the bracket at hand and its partner.
func (l *lexer) enclosed(closing byte, what string) ([]byte, error) {
	opening, start, lines := l.data[l.at], l.at+1, 0
	for end := start; end < len(l.data); end++ {
		switch l.data[end] {
		case closing:
			l.at, l.line = end+1, l.line+lines
			return l.data[start:end], nil
		case '\n':
			lines++
		case opening:
			if lines > 0 { // it would swallow the next statement without a word
				return nil, fmt.Errorf("%s has no closing %q", what, closing)
			}
		}
	}
	return nil, errors.New("the file is cut off inside " + what)
}
