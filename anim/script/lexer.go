package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	endOfInput tokenKind = iota
	endOfStatement
	word
	symbol
	literal
)

type token struct {
	kind  tokenKind
	text  string
	value Value // of a literal
	line  int
}

// symbols has the longer ones first.
var symbols = strings.Fields("== != <= >= := ?= += -= *= /= %= = < > + - * / % | ^ & ~ . , : ( ) [ ] { }")

type lexer struct {
	source   string
	at       int
	place    Place
	brackets int // line ends mean nothing inside brackets
}

func (l *lexer) fail(format string, args ...any) {
	panic(&Error{Place: l.place, Message: fmt.Sprintf(format, args...)})
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isNameByte(c byte) bool {
	return isDigit(c) || c|0x20-'a' < 26 || c == '_' || c == '@' || c >= 0x80
}

func (l *lexer) next() token {
	for l.at < len(l.source) {
		rest := l.source[l.at:]
		t := token{line: l.place.Line}
		switch c := rest[0]; {
		case c == '\n' || c == ';':
			l.at++
			if c == '\n' {
				l.place.Line++
			}
			if l.brackets == 0 || c == ';' {
				t.kind = endOfStatement
				return t
			}
		case c <= ' ':
			l.at++
		case c == '#':
			l.at += lineLength(rest)
		case c == '\\' && strings.TrimSpace(rest[1:lineLength(rest)]) == "":
			l.at += lineLength(rest) + 1
			l.place.Line++
		default:
			return l.token(t, rest)
		}
	}
	return token{line: l.place.Line}
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

func (l *lexer) token(t token, rest string) token {
	c, length := rest[0], 0
	switch {
	case c == '"' || c == '\'':
		var closed bool
		length, closed = stringLength(rest)
		if !closed {
			l.fail("a string has no closing quote")
		}
		t.kind = literal
		t.value = unquote(rest[:length])
		l.place.Line += strings.Count(rest[:length], "\n")
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		for length < len(rest) && (isNameByte(rest[length]) || rest[length] == '.') {
			length++
		}
		t.kind = literal
		t.value = l.number(rest[:length])
	case isNameByte(c):
		for length < len(rest) && isNameByte(rest[length]) {
			length++
		}
		t.kind = word
	default:
		i := slices.IndexFunc(symbols, func(s string) bool { return strings.HasPrefix(rest, s) })
		if i < 0 {
			l.fail("%q has no meaning in a script", c)
		}
		t.kind = symbol
		length = len(symbols[i])
		l.brackets = max(0, l.brackets+bracketDelta(c))
	}
	t.text = rest[:length]
	l.at += length
	return t
}

func bracketDelta(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	default:
		return 0
	}
}

func (l *lexer) number(text string) Number {
	if digits, hex := strings.CutPrefix(strings.ToLower(text), "0x"); hex {
		if value, err := strconv.ParseUint(digits, 16, 64); err == nil {
			return Number(value)
		}
	} else if value, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "eE_") {
		return Number(value)
	}
	l.fail("%s is not a number (scripts have no exponents)", text)
	return 0
}

// stringLength measures the string that the text begins with. One that is not closed runs to its line's end.
func stringLength(text string) (length int, closed bool) {
	quote := quoteOf(text)
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote), true
		case text[i] == '\n' && len(quote) == 1:
			return i, false
		}
	}
	return len(text), false
}

func quoteOf(text string) string {
	if strings.HasPrefix(text, `"""`) {
		return `"""`
	}
	return text[:1]
}

var escapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\"`, `"`, `\'`, `'`, "\\\r\n", "", "\\\n", "")

func unquote(quoted string) Text {
	quote := len(quoteOf(quoted))
	return Text(escapes.Replace(quoted[quote : len(quoted)-quote]))
}

// BlockLength measures script source up to its first unmatched "}". Strings and comments hide braces.
func BlockLength(source string) (length int, closed bool) {
	length = scanLength(source, false)
	return length, length < len(source)
}

// StatementLength measures the first statement of some source.
func StatementLength(source string) int { return scanLength(source, true) }

func scanLength(source string, oneStatement bool) int {
	braces, brackets := 0, 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; c {
		case '"', '\'':
			length, _ := stringLength(source[i:])
			i += length - 1
		case '#':
			if oneStatement && brackets <= 0 {
				return i
			}
			i += lineLength(source[i:]) - 1
		case '\\':
			if length := lineLength(source[i:]); strings.TrimSpace(source[i+1:i+length]) == "" {
				i += length
			}
		case '\n', ';':
			if oneStatement && brackets <= 0 {
				return i
			}
		default:
			brackets += bracketDelta(c)
			if c == '{' || c == '}' {
				braces += bracketDelta(c)
				if braces < 0 {
					return i
				}
			}
		}
	}
	return len(source)
}
