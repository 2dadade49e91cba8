package script

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Value is a Number, Bool, Text, *Array, *Dictionary, *Record, Native or function. None is nil.
type Value interface{ typeName() string }

// The plain values.
type (
	// A Number is any number; the language has no integers.
	Number float64
	// A Bool is True or False, and counts as 1 or 0 in arithmetic.
	Bool bool
	// A Text is a string.
	Text string
	// An Array is a list of values.
	Array struct{ Items []Value }
	// A Dictionary keeps its entries in the order in which they were made.
	Dictionary struct{ Keys, Values []Value }
)

// A Native is a function written in Go.
type Native struct {
	Parameters []string
	Defaults   []Value // of the last parameters
	Call       func(arguments []Value) (Value, error)

	// withMachine stands in for Call in the functions that need the machine that calls them.
	withMachine func(m *Machine, arguments []Value) (Value, error)
}

type function struct {
	*functionDefinition
	defaults []Value
	globals  *Record
}

func (Number) typeName() string      { return "Number" }
func (Bool) typeName() string        { return "Number" }
func (Text) typeName() string        { return "Text" }
func (*Array) typeName() string      { return "Array" }
func (*Dictionary) typeName() string { return "Dictionary" }
func (*Record) typeName() string     { return "Record" }
func (*Native) typeName() string     { return "Function" }
func (*function) typeName() string   { return "Function" }

func typeName(v Value) string {
	if v == nil {
		return "None"
	}
	return v.typeName()
}

// Truth returns a value's truthiness. It is false for None, zero, blank text and anything empty.
func Truth(v Value) bool {
	switch v := v.(type) {
	case nil:
		return false
	case Bool:
		return bool(v)
	case Number:
		return v != 0
	case Text:
		return strings.TrimSpace(string(v)) != ""
	case *Array:
		return len(v.Items) > 0
	case *Dictionary:
		return len(v.Keys) > 0
	default:
		return true
	}
}

// AsNumber converts a number, a Bool, or a text that is all one decimal number.
func AsNumber(v Value) (float64, bool) {
	if text, isText := v.(Text); isText {
		trimmed := strings.TrimSpace(string(text))
		number, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || strings.ContainsAny(trimmed, "xXnN_") {
			return 0, false
		}
		return number, true
	}
	return numeric(v)
}

func numeric(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case Bool:
		if v {
			return 1, true
		}
		return 0, true
	default:
		return 0, false
	}
}

// AsText returns a value as print shows it.
func AsText(v Value) string {
	if text, isText := v.(Text); isText {
		return string(text)
	}
	var out strings.Builder
	write(&out, v, 0)
	return out.String()
}

func write(out *strings.Builder, v Value, depth int) {
	const maxBytes, maxNesting = 1 << 16, 16 // an array may hold itself, many times over
	if out.Len() > maxBytes || depth > maxNesting {
		out.WriteString("…")
		return
	}
	list := func(opening, closing string, keys, values []Value) {
		out.WriteString(opening)
		for i := 0; i < len(values) && out.Len() <= maxBytes; i++ {
			if i > 0 {
				out.WriteString(", ")
			}
			if keys != nil {
				write(out, keys[i], depth+1)
				out.WriteString(": ")
			}
			write(out, values[i], depth+1)
		}
		out.WriteString(closing)
	}
	switch v := v.(type) {
	case Text:
		out.WriteString(string(v))
	case Bool:
		out.WriteString(map[Bool]string{true: "True", false: "False"}[v])
	case Number:
		if number := float64(v); number == math.Trunc(number) && math.Abs(number) < 1e15 {
			out.WriteString(strconv.FormatInt(int64(number), 10))
		} else {
			out.WriteString(strconv.FormatFloat(number, 'g', 6, 64))
		}
	case *Array:
		list("[ ", " ]", nil, v.Items)
	case *Dictionary:
		list("{ ", " }", v.Keys, v.Values)
	default:
		out.WriteString("(" + strings.ToLower(typeName(v)) + ")")
	}
}

// equal compares plain values and containers by content, and the rest by identity.
func (m *Machine) equal(a, b Value) bool {
	m.charge(1)
	if x, ok := numeric(a); ok {
		y, ok := numeric(b)
		return ok && x == y
	}
	defer m.enterNesting()()
	switch a := a.(type) {
	case *Array:
		b, ok := b.(*Array)
		return ok && slices.EqualFunc(a.Items, b.Items, m.equal)
	case *Dictionary:
		b, ok := b.(*Dictionary)
		return ok && slices.EqualFunc(a.Keys, b.Keys, m.equal) && slices.EqualFunc(a.Values, b.Values, m.equal)
	default:
		return m.chargeFor(a) == b
	}
}

func (m *Machine) indexOf(items []Value, wanted Value) int {
	return slices.IndexFunc(items, func(item Value) bool { return m.equal(item, wanted) })
}
