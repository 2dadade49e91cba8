package info

import (
	"cmp"
	"slices"
	"strings"

	"plinth/anim/script"
)

// This file fits new text to the way that a file is laid out.

const blanks = " \t"

func lineStart(source string, at int) int { return strings.LastIndexByte(source[:at], '\n') + 1 }

// lineEnd returns the place of the line's end, before any carriage return.
func lineEnd(source string, at int) int {
	if length := strings.IndexAny(source[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(source)
}

// indentAt returns the white space that begins a line, and whether only that comes before the place.
func indentAt(source string, at int) (indent string, first bool) {
	before := source[lineStart(source, at):at]
	rest := strings.TrimLeft(before, blanks)
	return before[:len(before)-len(rest)], rest == ""
}

func withSemicolon(source string, place script.Place) script.Place {
	if after := strings.TrimLeft(source[place.End:], blanks); strings.HasPrefix(after, ";") {
		place.End = len(source) - len(after) + 1
	}
	return place
}

// extentOf returns the bytes that go with an element: its lines if it has them to itself, or else the space after it.
func extentOf(source string, place script.Place) script.Place {
	place = withSemicolon(source, place)
	place.End = len(source) - len(strings.TrimLeft(source[place.End:], blanks))
	if _, first := indentAt(source, place.Start); first && lineEnd(source, place.End) == place.End {
		place.Start = lineStart(source, place.Start)
		place.End += strings.IndexByte(source[place.End:], '\n') + 1
	}
	return place
}

// withComments widens a block that has its lines to itself.
func withComments(source string, place script.Place) (wide script.Place, alone bool) {
	end := lineEnd(source, place.End)
	after := strings.TrimLeft(source[place.End:end], blanks)
	if _, first := indentAt(source, place.Start); !first || after != "" && !isLineComment(after) {
		return place, false
	}
	for place.End = end; lineStart(source, place.Start) > 0; {
		own := lineStart(source, place.Start)
		above := strings.TrimLeft(source[lineStart(source, own-1):own], blanks)
		if !isLineComment(above) {
			break
		}
		place.Start = own - len(above)
	}
	return place, true
}

func isLineComment(text string) bool {
	return strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "#>") && !strings.Contains(text, "<#")
}

// A body tells how a block's content is laid out.
type body struct {
	source  string
	place   script.Place
	closing int    // the place of its last bracket
	newline string // with the indent of its content; empty if its last bracket shares a line
	step    string
}

func (d *Document) bodyOf(block *element) body {
	b := body{source: d.texts[block.place.File], place: block.place, closing: block.place.End - 1}
	outer, alone := indentAt(b.source, b.closing)
	if !alone {
		return b
	}
	inner := outer + "    "
	if strings.Contains(outer, "\t") {
		inner = outer + "\t"
	}
	for _, child := range block.children {
		if indent, first := indentAt(b.source, child.place.Start); first && !child.isAttribute {
			inner = indent
		}
	}
	b.newline = "\n" + inner
	if strings.Contains(b.source, "\r\n") {
		b.newline = "\r" + b.newline
	}
	step, _ := strings.CutPrefix(inner, outer)
	b.step = cmp.Or(step, "    ")
	return b
}

func (b body) at(place int, text string) splice {
	return splice{script.Place{File: b.place.File, Start: place, End: place}, text}
}

// add puts a text last in the block.
func (b body) add(block *element, text string) splice {
	if b.newline != "" {
		before := strings.TrimRight(b.source[:b.closing], blanks+"\r\n")
		return b.at(lineEnd(b.source, len(before)), b.newline+text)
	}
	before := strings.TrimRight(b.source[:b.closing], blanks)
	gap := " "
	if count := len(block.children); count > 0 && !strings.HasSuffix(before, ";") {
		gap = "  "
		if slices.ContainsFunc(block.children[count-1].values, func(v value) bool { return v.isScript }) && !block.children[count-1].isList {
			gap = "; " // a script would run on into it
		}
	}
	if len(before) == b.closing {
		text += " "
	}
	return b.at(len(before), gap+text)
}

// insertKey puts a key after the block's other keys, or else before its first block.
func (d *Document) insertKey(block *element, key Key) splice {
	b := d.bodyOf(block)
	// A dotted key goes last, so that no block after it brings back what it replaces.
	if b.newline != "" && !strings.Contains(key.Name, ".") {
		for i, child := range block.children {
			if _, first := indentAt(b.source, child.place.Start); child.kind != "" && first {
				if i == 0 || block.children[i-1].isAttribute {
					wide, _ := withComments(b.source, child.place)
					return b.at(wide.Start, key.String()+b.newline)
				}
				return b.at(lineEnd(b.source, block.children[i-1].place.End), b.newline+key.String())
			}
		}
	}
	return b.add(block, key.String())
}

func (d *Document) insertBlock(outer *element, block Block) splice {
	b := d.bodyOf(outer)
	if b.newline != "" || slices.ContainsFunc(outer.children, func(e element) bool { return !e.isAttribute }) {
		return b.add(outer, block.format(b.newline, b.step))
	}
	// An empty block on one line opens up.
	indent, _ := indentAt(b.source, outer.place.Start)
	newline := "\n" + indent
	if strings.Contains(b.source, "\r\n") {
		newline = "\r" + newline
	}
	const step = "    "
	return b.at(b.closing, newline+step+block.format(newline+step, step)+newline)
}
