package info

import (
	"strconv"
	"strings"
	"unicode"
)

// A Key is a name and a value as it is written: by Word, Number, Flag or List.
type Key struct{ Name, Value string }

// A Block is one to write. With no kind it is a group.
type Block struct {
	Kind, Name string
	Keys       []Key
	Blocks     []Block
	// Script, if set, is the whole body, and the keys stand before it.
	Script string
}

// longestOneLiner is the length up to which a block of keys alone stays on one line.
const longestOneLiner = 100

// Word writes a name or a text, in quotes if it needs them.
func Word(text string) string {
	if text == "" || strings.ContainsAny(text, punctuation+"/'") || strings.ContainsFunc(text, unicode.IsSpace) {
		return Quoted(text)
	}
	return text
}

// Quoted writes a text in quotes.
func Quoted(text string) string { return `"` + strings.ReplaceAll(text, `"`, "''") + `"` }

// Number writes the shortest digits that read back as the number.
func Number[T float32 | float64](number T) string {
	if narrow, isNarrow := any(number).(float32); isNarrow {
		return strconv.FormatFloat(float64(narrow), 'f', -1, 32)
	}
	return strconv.FormatFloat(float64(number), 'f', -1, 64)
}

// Flag writes True or False.
func Flag(on bool) string {
	if on {
		return "True"
	}
	return "False"
}

// List writes each item by a function.
func List[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return "<" + strings.Join(written, ", ") + ">"
}

func isList(value string) bool { return strings.HasPrefix(value, "<") }

func (k Key) String() string {
	text := Word(k.Name) + " = " + k.Value
	if isList(k.Value) {
		text = Word(k.Name) + " " + k.Value
	}
	if Word(k.Name) != k.Name { // in quotes it would join a string before it
		return groupKind + " { " + text + " }"
	}
	return text
}

// String writes the block from the margin, with four spaces a level and no final line end.
func (b Block) String() string { return b.format("\n", "    ") }

// format begins each later line with newline, which includes the block's own indent. With none, it writes one line.
func (b Block) format(newline, step string) string {
	head := Word(b.Name)
	switch {
	case b.Script != "":
		head = scriptKind
		for _, key := range b.Keys {
			head += " " + key.Name + " " + key.Value
		}
		return head + " {" + b.Script + "}"
	case b.Kind != "":
		head = b.Kind + " " + head
	case b.Name == scriptKind || b.Name == groupKind || head != b.Name:
		head = groupKind + " " + head
	}
	var items []string
	for _, key := range b.Keys {
		items = append(items, key.String())
	}
	inner := ""
	if newline != "" {
		inner = newline + step
	}
	for _, block := range b.Blocks {
		items = append(items, block.format(inner, step))
	}
	line := head + " { " + strings.Join(items, "  ") + " }"
	switch {
	case len(items) == 0:
		return head + " {}"
	case newline == "" || len(b.Blocks) == 0 && len(line) <= longestOneLiner:
		return line
	default:
		return head + " {" + inner + strings.Join(items, inner) + newline + "}"
	}
}
