// Package info reads Doomsday's Info syntax into a tree of script records.
//
// Every record and value keeps the file, line and bytes that it came from, through merging, inheriting and
// including.
package info

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	groupKind     = "group"
	scriptKind    = "script"
	namespaceKind = "namespace"
	conditionKey  = "condition"
	inheritsKey   = "inherits"

	// SourceKey names the member that holds the text of a stored script.
	SourceKey = "__source__"

	// maxValues stops blocks that inherit, or files that include, each other over and over.
	maxValues = 250_000
	// maxSteps is for all of a document's scripts together.
	maxSteps = 4 * script.MaxSteps
)

var (
	engineSyntax = reading.Warning("info-syntax", "Remove it: Plinth reads past it, but the game does not.")
	scriptFailed = reading.Error("script-error", "Correct the script; the rest of the package is not affected.")
	printed      = reading.Problem{Severity: scene.Note, Code: "script-print"}
)

// A Document is the records that an Info file, and those that it includes, build.
type Document struct {
	Root *script.Record
	// Files holds every file that a place names.
	Files map[string]vfs.Path
	// Machine runs the document's scripts.
	Machine script.Machine

	report    *reading.Report
	including []string
	values    int
	texts     map[string]string     // of the Info files, by name
	written   map[string][]*element // by path, in the order in which they took effect
}

// A context is where in the tree an element is evaluated.
type context struct {
	path      []string
	self      *script.Record
	namespace string
	inherits  []value // from the groups around it, outermost first
}

// NewDocument returns an empty document that reports its problems there.
func NewDocument(report *reading.Report) *Document {
	return &Document{Root: &script.Record{}, Files: map[string]vfs.Path{}, report: report, texts: map[string]string{}, written: map[string][]*element{}}
}

// Read adds a file's elements to the document. A syntax error is an error; a script's is only reported.
func (d *Document) Read(file vfs.Path) error {
	name := file.String()
	if slices.Contains(d.including, name) {
		return fault.Corrupt("%s includes itself", name)
	}
	if len(d.including) >= limit.Nesting {
		return limit.TooDeep("includes", limit.Nesting)
	}
	data, err := file.Read()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p := parser{file: name, source: string(text.Decode(data)), line: 1}
	elements, err := p.elements(0, 0)
	if err != nil {
		return err
	}
	if text.HasMark(data) {
		d.report.Add(engineSyntax, name, "the file begins with a byte order mark; the game wants plain UTF-8")
	}
	for _, line := range p.blockComments {
		d.report.Add(engineSyntax, Where(script.Place{File: name, Line: line}), "the game takes only the first line of a #> <# comment as a comment")
	}
	d.Files[name], d.texts[name] = file, p.source
	d.values += len(data) / 100
	d.including = append(d.including, name)
	defer func() { d.including = d.including[:len(d.including)-1] }()
	for i := range elements {
		if e := &elements[i]; e.name == "@include" && e.kind == "" {
			err = d.include(file, e)
		} else {
			err = d.evaluate(e, context{self: d.Root})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Run runs a script file with those globals.
func (d *Document) Run(file vfs.Path, globals *script.Record) {
	data, err := file.Read()
	if err != nil {
		d.report.Add(scriptFailed, file.String(), "%v", err)
		return
	}
	d.Files[file.String()] = file
	d.runIn(globals, value{text: string(text.Decode(data)), place: script.Place{File: file.String(), Line: 1}}, nil)
}

// Call calls a function of the document, if it has one of that name.
func (d *Document) Call(function string) {
	d.Machine.Print = d.printer(d.Root.Place)
	ReportScript(d.report, d.Machine.Call(d.Root, function))
}

// Excess returns the work, in steps of a script, that the document has taken beyond what its text accounts for.
func (d *Document) Excess() int {
	const stepsPerValue, stepsPerByte = 10, 20
	work := d.Machine.Steps() + stepsPerValue*d.values
	for _, source := range d.texts {
		work -= stepsPerByte * len(source)
	}
	return max(0, work)
}

// Where names a place in a message.
func Where(place script.Place) string { return OriginOf(place).String() }

// OriginOf converts a place.
func OriginOf(place script.Place) scene.Origin {
	return scene.Origin{File: place.File, Line: place.Line}
}

func failAt(place script.Place, format string, args ...any) error {
	return fault.Corrupt("%s: %w", Where(place), fmt.Errorf(format, args...))
}

func (d *Document) include(from vfs.Path, e *element) error {
	for _, v := range e.values {
		file, found := from.Dir().Find(v.text)
		if !found {
			return failAt(v.place, "%w", fault.Missing("the included file %q is not in the package", v.text))
		}
		if err := d.count(1, v.place); err != nil {
			return err
		}
		if err := d.Read(file); err != nil {
			if len(d.including) > 1 {
				return err // the outermost include is place enough
			}
			return failAt(v.place, "%w", err)
		}
	}
	return nil
}

func (d *Document) count(values int, place script.Place) error {
	d.values += values
	if d.values > maxValues {
		return failAt(place, "inheriting and including have made values %w of %d", limit.ErrExceeded, maxValues)
	}
	return nil
}

// run reports whether the script ran to its end.
func (d *Document) run(source value, self *script.Record) (script.Value, bool) {
	return d.runIn(d.Root, source, self)
}

func (d *Document) runIn(globals *script.Record, source value, self *script.Record) (script.Value, bool) {
	if d.Machine.Steps() >= maxSteps {
		d.report.Add(scriptFailed, Where(source.place), "the script is not run, since those before it have reached the limit of %d steps", maxSteps)
		return nil, false
	}
	program, err := script.Parse(source.text, source.place)
	var result script.Value
	if err == nil {
		d.Machine.Print = d.printer(source.place)
		result, err = d.Machine.Run(program, globals, self)
	}
	ReportScript(d.report, err)
	return result, err == nil
}

func (d *Document) printer(place script.Place) func(string) {
	return func(line string) { d.report.Add(printed, Where(place), "a script printed: %s", line) }
}

// ReportScript records a script's error, if there is one.
func ReportScript(report *reading.Report, err error) {
	if failure, ok := errors.AsType[*script.Error](err); ok {
		report.Add(scriptFailed, Where(failure.Place), "%s", failure.Message)
	}
}

func (d *Document) evaluate(e *element, c context) error {
	path, length := c.pathOf(e.name), 0
	if e.kind == RetargetKind {
		path = c.pathOf(FileBlockName(e.name))
	}
	for _, name := range path {
		length += 8 + len(name)
	}
	if err := d.count(1+length/512+len(e.values)/8, e.place); err != nil {
		return err
	}
	if len(path) > limit.Nesting {
		return failAt(e.place, "%w", limit.TooDeep("names", limit.Nesting))
	}
	if e.kind == "" {
		if e.name != inheritsKey && e.name != conditionKey {
			d.setKey(d.recordAt(path[:len(path)-1]), path[len(path)-1], e, c.self)
			d.remember(path, e)
		}
		return nil
	}
	if condition := e.child(conditionKey); condition != nil {
		if result, ran := d.run(condition.values[0], c.self); !ran || !script.Truth(result) {
			return nil
		}
	}
	switch {
	case e.kind == scriptKind:
		d.addScript(e, c)
		return nil
	case e.kind == namespaceKind:
		c.namespace += e.name + "."
	case e.name != "":
		c.path, c.self = path, d.recordAt(path)
		d.remember(path, e)
		if err := d.openBlock(e, c); err != nil {
			return err
		}
	}
	if inherits := e.child(inheritsKey); inherits != nil && e.kind == groupKind {
		c.inherits = slices.Concat(c.inherits, inherits.values)
	}
	for i := range e.children {
		if err := d.evaluate(&e.children[i], c); err != nil {
			return err
		}
	}
	return nil
}

// pathOf gives a level for every dot. A namespace prefixes only the outermost name.
func (c context) pathOf(name string) []string {
	if len(c.path) == 0 {
		name = c.namespace + name
	}
	return slices.Concat(c.path, strings.Split(name, "."))
}

func (d *Document) recordAt(path []string) *script.Record {
	record := d.Root
	for _, name := range path {
		record = record.Subrecord(name)
	}
	return record
}

func (d *Document) setKey(record *script.Record, name string, e *element, self *script.Record) {
	items := make([]script.Value, len(e.values))
	for i, v := range e.values {
		items[i] = script.Text(v.text)
		if v.isScript {
			var ran bool
			items[i], ran = d.run(v, self)
			if !ran {
				return
			}
		}
	}
	if e.isList {
		record.Set(name, &script.Array{Items: items}).Place = e.place
	} else {
		record.Set(name, items[0]).Place = e.values[0].place
	}
}

// openBlock marks the block's record, and copies in what it inherits.
func (d *Document) openBlock(e *element, c context) error {
	c.self.Kind, c.self.Place = e.kind, e.place
	parents := c.inherits
	if own := e.child(inheritsKey); own != nil && own.isAttribute {
		parents = slices.Concat(parents, own.values)
	}
	for _, name := range parents {
		parent := d.findParent(name.text, c)
		if parent == nil {
			return failAt(name.place, "there is no block %q to inherit from; it must come first, in the same package", name.text)
		}
		copied, size := parent.Clone()
		if err := d.count(size, name.place); err != nil {
			return err
		}
		for key, member := range copied.All() {
			if !strings.HasPrefix(key, "__") || !strings.HasSuffix(key, "__") {
				c.self.Set(key, member.Value).Place = member.Place
			}
		}
		c.self.Inherited = append(append(c.self.Inherited, copied.Inherited...), copied.Place)
	}
	return nil
}

func (d *Document) findParent(name string, c context) *script.Record {
	sibling := strings.Join(append(slices.Clone(c.path[:len(c.path)-1]), name), ".")
	for _, candidate := range []string{c.namespace + name, name, strings.ToLower(name), sibling} {
		if record := d.Root.Record(candidate); record != nil {
			return record
		}
	}
	return nil
}

// addScript runs a plain script at once, and stores one that has attributes, such as a time.
func (d *Document) addScript(e *element, c context) {
	if !slices.ContainsFunc(e.children, func(attribute element) bool { return attribute.name != conditionKey }) {
		d.run(e.source, c.self)
		return
	}
	number := c.self.Len()
	for c.self.Member(fmt.Sprintf("__script%02d__", number)) != nil {
		number++
	}
	stored := c.self.Subrecord(fmt.Sprintf("__script%02d__", number))
	stored.Kind, stored.Place = scriptKind, e.place
	stored.Set(SourceKey, script.Text(e.source.text)).Place = e.source.place
	for i := range e.children {
		d.setKey(stored, e.children[i].name, &e.children[i], c.self)
	}
}
