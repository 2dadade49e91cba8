package gltf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"plinth/format/internal/limit"
	"plinth/format/internal/text"
)

// A jsonDecoder fills a struct as encoding/json would. It is here because an animated model has megabytes of JSON, which
// that package reads several times slower; because glTF may write an integer as 3.0; and to bound what is allocated.
type jsonDecoder struct {
	limits limit.Limits
	data   []byte
	at     int
	depth  int
	made   int64  // bytes in lists
	key    []byte // the latest

	// The decoder stops at damage. It goes on past a value of the wrong type, so that the version is still read.
	damage, mismatch *jsonError
}

type jsonError struct {
	offset int
	err    error
}

// A layout is what reflection says of a type, worked out once.
type layout struct {
	kind    reflect.Kind
	isRaw   bool
	element *layout
	names   []string // of a struct's fields
	fields  []*layout
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	known, _ := layouts.Load(t)
	if l, ok := known.(*layout); ok {
		return l
	}
	l := &layout{kind: t.Kind(), isRaw: t == reflect.TypeFor[json.RawMessage]()}
	switch l.kind {
	case reflect.Struct:
		for field := range t.Fields() {
			l.names = append(l.names, cmp.Or(field.Tag.Get("json"), field.Name))
			l.fields = append(l.fields, layoutOf(field.Type))
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		l.element = layoutOf(t.Elem())
	}
	layouts.Store(t, l)
	return l
}

// decodeJSON reads the first value of the data.
func decodeJSON[T any](data []byte, limits limit.Limits, into *T) *jsonDecoder {
	d := &jsonDecoder{data: data, limits: limits}
	d.value(reflect.ValueOf(into).Elem(), layoutOf(reflect.TypeFor[T]()))
	return d
}

func (d *jsonDecoder) stop(err error) {
	if d.damage == nil {
		d.damage = &jsonError{d.at, err}
	}
	d.at = len(d.data)
}

func (d *jsonDecoder) unexpected(wanted string) {
	found := "the end"
	if d.at < len(d.data) {
		found = text.Quote(d.data[d.at:min(len(d.data), d.at+12)])
	}
	d.stop(fmt.Errorf("the JSON is damaged or cut off: expected %s, found %s", wanted, found))
}

// peek returns 0 at the end.
func (d *jsonDecoder) peek() byte {
	for ; d.at < len(d.data); d.at++ {
		if c := d.data[d.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (d *jsonDecoder) accept(c byte) bool {
	found := d.peek() == c
	if found {
		d.at++
	}
	return found
}

// more reports whether the list or the object goes on, after that many items.
func (d *jsonDecoder) more(items int, closing byte) bool {
	if items == 0 {
		d.at++
		d.depth++
		if d.depth > limit.Nesting {
			d.stop(limit.TooDeep("JSON values", limit.Nesting))
		}
	}
	if d.accept(closing) {
		d.depth--
		return false
	}
	if items > 0 && !d.accept(',') {
		d.unexpected(`"," or "` + string(closing) + `"`)
	}
	if closing == '}' {
		d.key = d.text()
		if !d.accept(':') {
			d.unexpected(`":"`)
		}
	}
	return d.damage == nil
}

func (d *jsonDecoder) text() []byte {
	if d.peek() != '"' {
		d.unexpected("a name in quotes")
		return nil
	}
	data, start, plain := d.data, d.at, true
	for at := start + 1; at < len(data); at++ {
		switch c := data[at]; {
		case c == '"':
			if plain {
				d.at = at + 1
				return data[start+1 : at]
			}
			var unquoted string
			if json.Unmarshal(data[start:at+1], &unquoted) != nil {
				d.unexpected("a valid string")
				return nil
			}
			d.at = at + 1
			return []byte(unquoted)
		case c == '\\':
			at, plain = at+1, false
		case c < ' ' || c >= utf8.RuneSelf:
			plain = false
		}
	}
	d.unexpected("a string with a closing quote")
	return nil
}

// word reads a number, true, false or null.
func (d *jsonDecoder) word() []byte {
	data, start, at := d.data, d.at, d.at
	for at < len(data) && (data[at]-'0' <= 9 || data[at]|0x20-'a' < 26 || data[at] == '.' || data[at] == '-' || data[at] == '+') {
		at++
	}
	word := data[start:at]
	if len(word) == 0 || word[0]-'0' > 9 && word[0] != '-' && string(word) != "true" && string(word) != "false" && string(word) != "null" {
		d.unexpected("a value")
		return nil
	}
	d.at = at
	return word
}

func (d *jsonDecoder) skip() {
	switch c := d.peek(); c {
	case '{', '[':
		for i := 0; d.more(i, c+2); i++ { // each closing bracket comes two after its partner
			d.skip()
		}
	case '"':
		d.text()
	default:
		d.word()
	}
}

func (d *jsonDecoder) value(v reflect.Value, l *layout) {
	c := d.peek()
	start := d.at
	switch {
	case l.isRaw:
		d.skip()
		v.SetBytes(d.data[start:d.at])
	case c == 'n':
		d.word()
	case l.kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(v.Elem(), l.element)
	case c == '{' && l.kind == reflect.Struct:
		d.object(v, l)
	case c == '{' && l.kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i, item := 0, reflect.New(v.Type().Elem()).Elem(); d.more(i, '}'); i++ {
			key := reflect.ValueOf(string(d.key))
			item.SetZero()
			d.value(item, l.element)
			v.SetMapIndex(key, item)
		}
	case c == '[' && (l.kind == reflect.Slice || l.kind == reflect.Array):
		d.list(v, l)
	case c == '"' && l.kind == reflect.String:
		v.SetString(string(d.text()))
	case c == '"' || c == '{' || c == '[':
		d.wrong(start, map[byte]string{'"': "string", '{': "object", '[': "array"}[c])
		d.skip()
	default:
		if word := d.word(); word != nil && !setWord(v, word) {
			d.wrong(start, "value, "+text.Quote(word))
		}
	}
}

func (d *jsonDecoder) wrong(offset int, found string) {
	if d.mismatch == nil {
		d.mismatch = &jsonError{offset, fmt.Errorf("%s cannot be this %s", cmp.Or(string(d.key), "a glTF file"), found)}
	}
}

func setWord(v reflect.Value, word []byte) bool {
	if isBool := word[0] == 't' || word[0] == 'f'; isBool || v.Kind() == reflect.Bool {
		if isBool && v.Kind() == reflect.Bool {
			v.SetBool(word[0] == 't')
		}
		return isBool && v.Kind() == reflect.Bool
	}
	number, ok := text.Number(word)
	switch {
	case v.Kind() == reflect.Float64 && !ok: // it may be too large only for float32
		var err error
		number, err = strconv.ParseFloat(string(word), 64)
		v.SetFloat(number)
		return err == nil
	case ok && v.CanFloat():
		v.SetFloat(number)
	case ok && v.CanInt() && number == math.Trunc(number) && math.Abs(number) <= 1<<53:
		v.SetInt(int64(number))
	default:
		return false
	}
	return true
}

func (d *jsonDecoder) object(v reflect.Value, l *layout) {
members:
	for i := 0; d.more(i, '}'); i++ {
		for f, name := range l.names {
			if len(name) == len(d.key) && name[0]|0x20 == d.key[0]|0x20 && (name[1:] == string(d.key[1:]) || strings.EqualFold(name, string(d.key))) {
				d.value(v.Field(f), l.fields[f])
				continue members
			}
		}
		d.skip()
	}
}

func (d *jsonDecoder) list(v reflect.Value, l *layout) {
	v.SetZero()
	if l.kind == reflect.Slice {
		v.Grow(1) // an empty list is not an absent one
	}
	size, most := int64(v.Type().Elem().Size()), 32<<20+12*int64(len(d.data)) // a bare "{}" can stand for hundreds of bytes
	for i := 0; d.more(i, ']'); i++ {
		if l.kind == reflect.Slice {
			d.made += size
			if d.made > most && !d.limits.AnyExpansion {
				d.stop(limit.Check(d.made, most, "bytes decoded from its JSON"))
				return
			}
			if i == v.Cap() {
				v.Grow(i + 1)
			}
			v.SetLen(i + 1)
		}
		if i < v.Len() {
			d.value(v.Index(i), l.element)
		} else {
			d.skip()
		}
	}
}

// line returns the line of an error, from 1.
func (d *jsonDecoder) line(e *jsonError) int { return 1 + bytes.Count(d.data[:e.offset], []byte("\n")) }
