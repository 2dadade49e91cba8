package info

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/text"
)

// The methods here change a document's files where one thing is written, and leave every other byte. A path is the
// names of the blocks around a thing and its own, with dots between. After a change, the files must be read again.

func (d *Document) remember(path []string, e *element) {
	name := strings.Join(path, ".")
	d.written[name] = append(d.written[name], e)
}

// Text returns all that the document was read from.
func (d *Document) Text() string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.texts)) {
		all.WriteString(d.texts[name])
	}
	return all.String()
}

// A splice puts a text in the place of some bytes.
type splice struct {
	script.Place
	text string
}

// apply overrides the files. A splice that lies inside another is left out.
func (d *Document) apply(splices ...splice) error {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for name, source := range d.texts {
		var edited strings.Builder
		done := 0
		for _, s := range splices {
			if s.File == name && s.Start >= done {
				edited.WriteString(source[done:s.Start] + s.text)
				done = s.End
			}
		}
		edited.WriteString(source[done:])
		if edited.String() == source {
			continue
		}
		data, err := d.Files[name].Read()
		if err == nil {
			data, err = text.Encode(edited.String(), data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		d.Files[name].Override(data)
	}
	return nil
}

// last returns the latest block, or key, that was written at a path, or nil.
func (d *Document) last(path string, block bool) *element {
	for _, e := range slices.Backward(d.written[path]) {
		if (e.kind != "") == block {
			return e
		}
	}
	return nil
}

// Home returns the path at which a block is written. For an inherited one, that is in the block it comes from.
func (d *Document) Home(path string) string {
	if record := d.Root.Record(path); record != nil && d.last(path, true) == nil {
		for other := range d.written {
			if e := d.last(other, true); e != nil && e.place == record.Place {
				return other
			}
		}
	}
	return path
}

// enclosing returns the nearest block that is written at a path or around it, and the names that lead on from there.
func (d *Document) enclosing(path string) (*element, []string, error) {
	names := strings.Split(path, ".")
	for depth := len(names); depth > 0; depth-- {
		if e := d.last(strings.Join(names[:depth], "."), true); e != nil {
			return e, names[depth:], nil
		}
	}
	return nil, nil, fmt.Errorf("%s is made by a script, and not written in a block", path)
}

// Set writes a key of a block. One that the block only inherits gets a key of its own, so that other heirs keep theirs.
func (d *Document) Set(path string, key Key) error {
	if e := d.last(path+"."+key.Name, false); e != nil {
		return d.apply(d.replaceValue(e, key.Value))
	}
	block, rest, err := d.enclosing(path)
	if err != nil {
		return err
	}
	key.Name = strings.Join(append(rest, key.Name), ".")
	return d.apply(d.insertKey(block, key))
}

func (d *Document) replaceValue(e *element, value string) splice {
	source, place := d.texts[e.place.File], e.place
	switch {
	case e.isList || isList(value) || e.values[0].isScript:
		value = " " + value
		if !e.isAttribute && !strings.HasSuffix(value, ">") {
			value = " =" + value
		}
		place.Start = e.named.End
	case strings.Contains(source[e.named.End:e.values[0].place.Start], ":"): // the rest of the line, as it stands
		return splice{e.values[0].place, strings.Trim(value, `"`)}
	default:
		place = e.values[0].place
		if source[place.Start] == '"' && !strings.HasPrefix(value, `"`) {
			value = Quoted(value)
		}
	}
	if strings.HasSuffix(value, `"`) || strings.HasSuffix(value, ">") { // only a word may have one after it
		place = withSemicolon(source, place)
	}
	return splice{place, value}
}

// Insert adds a block at the end of another, inside any groups that it takes to get there.
func (d *Document) Insert(path string, block Block) error {
	outer, rest, err := d.enclosing(path)
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(rest) {
		block = Block{Name: name, Blocks: []Block{block}}
	}
	return d.apply(d.insertBlock(outer, block))
}

// Remove takes out all that is written at a path, and its overrides. Comments around them stay.
func (d *Document) Remove(path string) error {
	var splices []splice
	for _, e := range d.written[path] {
		splices = append(splices, d.removal(e))
	}
	return d.apply(append(splices, d.overrides(path)...)...)
}

// DropOverrides takes out the dotted keys that reach into a block from outside.
func (d *Document) DropOverrides(path string) error { return d.apply(d.overrides(path)...) }

func (d *Document) overrides(path string) (removals []splice) {
	for other, elements := range d.written {
		inside, below := strings.CutPrefix(other, path+".")
		for _, e := range elements {
			if below && e.kind == "" && len(e.name) > len(inside) {
				removals = append(removals, d.removal(e))
			}
		}
	}
	return removals
}

func (d *Document) removal(e *element) splice {
	return splice{Place: extentOf(d.texts[e.place.File], e.place)}
}

// Rename gives every block at a path another name, in the place of the old one that ends the path.
func (d *Document) Rename(path, old, name string) error {
	var splices []splice
	for _, e := range d.written[path] {
		if e.kind != "" {
			splices = append(splices, splice{e.named, Word(strings.TrimSuffix(e.name, old) + name)})
		}
	}
	return d.apply(splices...)
}

// Swap makes two blocks change places, each with the comments that lie on and directly above its lines.
func (d *Document) Swap(path, other string) error {
	a, b := d.last(path, true), d.last(other, true)
	if a == nil || b == nil {
		return nil
	}
	first, second := a.place, b.place
	wideFirst, firstAlone := withComments(d.texts[first.File], first)
	if wideSecond, secondAlone := withComments(d.texts[second.File], second); firstAlone && secondAlone {
		first, second = wideFirst, wideSecond
	}
	textOf := func(place script.Place) string { return d.texts[place.File][place.Start:place.End] }
	return d.apply(splice{first, textOf(second)}, splice{second, textOf(first)})
}
