package info

import (
	"fmt"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/text"
)

// An element is a key, a list or a block, as written.
type element struct {
	name  string
	place script.Place // all of it
	named script.Place // of its name

	values []value
	isList bool

	kind     string // of a block; empty for a key or a list
	children []element
	source   value // the body of a script block
	// isAttribute marks a key that stands before its block's brace.
	isAttribute bool
}

type value struct {
	text     string
	place    script.Place
	isScript bool
}

func (e *element) child(name string) *element {
	var found *element
	for i := range e.children {
		if c := &e.children[i]; c.kind == "" && c.name == name && len(c.values) > 0 {
			found = c
		}
	}
	return found
}

// punctuation ends a word, and is a token itself.
const punctuation = `#:=$(){}<>,;"`

type parser struct {
	file   string
	source string
	at     int
	line   int
	depth  int
	made   int // names and values
	// unclosed says that no block comment can end, from here on.
	unclosed bool
	// blockComments holds the lines on which one begins.
	blockComments []int
}

func (p *parser) fail(line int, format string, args ...any) error {
	return fault.Corrupt("%s: line %d: %w", p.file, line, fmt.Errorf(format, args...))
}

func (p *parser) unexpected(wanted string) error {
	if p.peek() == 0 && p.at == len(p.source) {
		return p.fail(p.line, "the file is cut off where %s should follow", wanted)
	}
	found := p.source[p.at : p.at+max(1, p.wordLength())]
	return p.fail(p.line, "expected %s, found %s", wanted, text.Quote(found))
}

func (p *parser) skip(length int) string {
	skipped := p.source[p.at : p.at+length]
	p.line += strings.Count(skipped, "\n")
	p.at += length
	return skipped
}

func (p *parser) restOfLine() string {
	line, _, _ := strings.Cut(p.source[p.at:], "\n")
	return line
}

// peek skips white space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.at < len(p.source) {
		switch c := p.source[p.at]; c {
		case ' ', '\t', '\r', '\n':
			p.skip(1)
		case '#':
			p.skipComment()
		default:
			return c
		}
	}
	return 0
}

func (p *parser) skipComment() {
	length := len(p.restOfLine())
	if rest := p.source[p.at:]; strings.HasPrefix(rest, "#>") && !p.unclosed {
		end := strings.Index(rest, "<#")
		p.unclosed = end < 0
		if end >= 0 {
			p.blockComments = append(p.blockComments, p.line)
			length = end + len("<#")
		}
	}
	p.skip(length)
}

func (p *parser) accept(c byte) bool {
	found := p.peek() == c
	if found {
		p.at++
	}
	return found
}

func (p *parser) wordLength() int {
	if length := strings.IndexAny(p.source[p.at:], " \t\r\n\x00"+punctuation); length >= 0 {
		return length
	}
	return len(p.source) - p.at
}

// take returns the next bytes as a value.
func (p *parser) take(length int) value {
	place := script.Place{File: p.file, Line: p.line, Start: p.at, End: p.at + length}
	return value{text: p.skip(length), place: place}
}

// takeTrimmed takes that many bytes, and leaves the white space around them out of the value.
func (p *parser) takeTrimmed(length int) value {
	whole := p.source[p.at : p.at+length]
	trimmed := strings.TrimSpace(whole)
	before := strings.Index(whole, trimmed)
	p.skip(before)
	v := p.take(len(trimmed))
	p.skip(length - before - len(trimmed))
	return v
}

// value reads a word, or strings that follow one another.
func (p *parser) value(wanted string) (value, error) {
	p.made++
	if p.made > 2*maxValues { // each has a name too
		return value{}, p.fail(p.line, "it has values %w of %d", limit.ErrExceeded, maxValues)
	}
	if p.peek() != '"' {
		if p.wordLength() == 0 {
			return value{}, p.unexpected(wanted)
		}
		return p.take(p.wordLength()), nil
	}
	joined := value{place: script.Place{File: p.file, Line: p.line, Start: p.at}}
	var all strings.Builder
	for p.accept('"') {
		length := strings.IndexByte(p.source[p.at:], '"')
		if length < 0 {
			return value{}, p.fail(p.line, "a string has no closing quote")
		}
		all.WriteString(strings.ReplaceAll(p.skip(length), "''", `"`))
		p.at++
		joined.place.End = p.at
	}
	joined.text = all.String()
	return joined, nil
}

// elements reads up to the closing bracket, or with 0 to the end of the file.
func (p *parser) elements(closing byte, openedAt int) ([]element, error) {
	var list []element
	for {
		next := p.peek()
		switch {
		case p.at == len(p.source) && closing == 0:
			return list, nil
		case p.at == len(p.source):
			return nil, p.fail(openedAt, "the block that begins here has no closing %q", closing)
		case next == closing && closing != 0:
			p.at++
			return list, nil
		case next == ';':
			return nil, p.fail(p.line, `a ";" may follow a word, but not a string, a list or a block`)
		}
		e, err := p.element()
		if err != nil {
			return nil, err
		}
		list = append(list, e)
	}
}

func (p *parser) element() (element, error) {
	first, err := p.value("a key or a block")
	if err != nil {
		return element{}, err
	}
	e := element{name: first.text, place: first.place, named: first.place}
	isScript := p.accept('$')
	var v value
	switch {
	case p.accept(':'):
		v = p.takeTrimmed(len(p.restOfLine()))
	case isScript && p.accept('='):
		v = p.takeTrimmed(script.StatementLength(p.source[p.at:]))
		p.accept(';')
	case isScript:
		return e, p.unexpected(`"=" or ":"`)
	case p.accept('='):
		p.accept('$') // the engine keeps such a value as text
		quoted := p.peek() == '"'
		v, err = p.value("the value of " + text.Quote(e.name))
		if !quoted {
			p.accept(';')
		}
	case p.peek() == '<':
		return e, p.list(&e)
	case strings.HasPrefix(e.name, "//"):
		return e, p.fail(e.place.Line, `"//" does not begin a comment here; "#" does`)
	default:
		return e, p.block(&e)
	}
	v.isScript = isScript
	e.values, e.place.End = []value{v}, v.place.End
	return e, err
}

func (p *parser) list(e *element) error {
	p.accept('<')
	e.isList = true
	for closed := p.accept('>'); !closed; closed = p.accept('>') {
		if len(e.values) > 0 && !p.accept(',') {
			return p.unexpected(`"," or ">"`)
		}
		isScript := p.accept('$')
		v, err := p.value("an item of the list")
		if err != nil {
			return err
		}
		v.isScript = isScript
		e.values = append(e.values, v)
	}
	e.place.End = p.at
	return nil
}

func (p *parser) block(e *element) (err error) {
	defer func() { p.depth-- }()
	p.depth++
	if p.depth > limit.Nesting {
		return p.fail(p.line, "%w", limit.TooDeep("blocks", limit.Nesting))
	}
	opens := func() bool { return p.peek() == '{' || p.peek() == '(' }
	e.kind, e.name = e.name, ""
	switch {
	case e.kind == scriptKind:
	case !opens():
		name, err := p.value(`":", "=", a list or a block after ` + text.Quote(e.kind))
		if err != nil {
			return err
		}
		e.name, e.named = name.text, name.place
	case e.kind != groupKind:
		e.kind, e.name = groupKind, e.kind
	}
	for !opens() {
		if err := p.attribute(e); err != nil {
			return err
		}
	}

	closing := byte('}')
	if p.skip(1) == "(" {
		closing = ')'
	}
	if e.kind == scriptKind {
		length, closed := script.BlockLength(p.source[p.at:])
		if !closed {
			return p.fail(e.place.Line, `the script that begins here has no closing "}"`)
		}
		e.source = p.take(length)
		p.at++
	} else {
		var body []element
		body, err = p.elements(closing, e.place.Line)
		e.children = append(e.children, body...)
	}
	e.place.End = p.at
	return err
}

func (p *parser) attribute(block *element) error {
	key, err := p.value(fmt.Sprintf(`the "{" of the block %s on line %d (or does that line lack its "="?)`, text.Quote(block.kind), block.place.Line))
	if err != nil {
		return err
	}
	attribute := element{name: key.text, place: key.place, named: key.place, isAttribute: true}
	if p.peek() == '<' {
		err = p.list(&attribute)
	} else {
		var v value
		v, err = p.value(fmt.Sprintf(`a value for %s, in the block %s on line %d (or does that line lack its "="?)`,
			text.Quote(key.text), text.Quote(block.kind), block.place.Line))
		attribute.values, attribute.place.End = []value{v}, v.place.End
	}
	block.children = append(block.children, attribute)
	return err
}
