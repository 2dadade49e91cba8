package ded

import (
	"fmt"
	"slices"
	"strings"

	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	badDefinitions = reading.Warning("definitions-unreadable", "Correct the file; until then the rest of it is skipped.")
	missingInclude = reading.Warning("definitions-include", "Put the file there, or correct its name.")
	// NoTiming is for definitions that were asked for, and do not say how long an asset's states last.
	NoTiming = reading.Warning("timing-absent", "Give the game's own definitions, such as libdoom.pk3, by --defs or a drop.")
)

// A fileReader reads one file into the definitions.
type fileReader struct {
	*Definitions
	file   vfs.Path
	report *reading.Report
	depth  int // of includes
	// latest and latestModel are what Copy starts from.
	latest      map[string]block
	latestModel Model
}

// Read adds the definitions of some files, and of those that they include. A later one replaces an earlier one of the same
// ID. No file is read twice.
func (d *Definitions) Read(report *reading.Report, files ...vfs.Path) *Definitions {
	for _, file := range files {
		d.read(report, file, 0)
	}
	return d
}

func (d *Definitions) read(report *reading.Report, file vfs.Path, depth int) {
	if d.files[file.String()] {
		return
	}
	d.files[file.String()] = true
	data, err := file.Read()
	if err == nil && depth > limit.Nesting {
		err = limit.TooDeep("includes", limit.Nesting)
	}
	var tokens []token
	if err == nil {
		tokens, err = tokenize(string(text.Decode(data)))
	}
	r := &fileReader{Definitions: d, file: file, report: report, depth: depth, latest: map[string]block{}, latestModel: newModel()}
	for len(tokens) > 0 && err == nil {
		tokens, err = r.statement(tokens)
	}
	if err != nil {
		report.Add(badDefinitions, file.String(), "%v", err)
	}
}

func (t token) says(word string) bool { return !t.quoted && strings.EqualFold(t.text, word) }

// statement reads a directive or a block, and returns what follows it.
func (r *fileReader) statement(tokens []token) (rest []token, err error) {
	if rest, isDirective := r.directive(tokens); isDirective {
		return rest, nil
	}
	end := slices.IndexFunc(tokens, func(t token) bool { return t.is("{") || t.is(";") })
	if end < 0 {
		return nil, fmt.Errorf("line %d: the file is cut off after %s", tokens[0].line, text.Quote(tokens[0].text))
	}
	head, opener, body := tokens[:end], tokens[end], tokens[end+1:]
	if opener.is(";") {
		return body, nil
	}
	values, rest, err := readBlock(body, opener.line)
	if err != nil {
		return nil, err
	}
	if len(head) > 0 && head[len(head)-1].says("Model") {
		return rest, r.defineModel(len(head) > 1, body[:len(body)-len(rest)-1], scene.Origin{File: r.file.String(), Line: head[0].line})
	}
	r.define(head, values, r.latest)
	return rest, nil
}

// directive takes every condition as false, since no game runs. SkipIf is ignored, so that a pack for any game shows.
func (r *fileReader) directive(tokens []token) (rest []token, isDirective bool) {
	word, arguments := tokens[0], tokens[1:]
	count, negated := 1, len(arguments) > 0 && arguments[0].says("Not")
	if negated {
		arguments = arguments[1:]
	}
	if word.says("IncludeIf") {
		count = 2
	}
	if len(arguments) < count {
		return nil, false
	}
	name := arguments[count-1]
	switch {
	case word.says("Include"), word.says("IncludeIf") && negated:
		if file, found := r.file.Dir().Find(name.text); found {
			r.read(r.report, file, r.depth+1)
		} else {
			r.report.Add(missingInclude, scene.Origin{File: r.file.String(), Line: name.line}.String(), "the file %q, which it includes, was not found", name.text)
		}
	case word.says("ModelPath"):
		const maxPaths = 32
		if len(r.ModelPaths) < maxPaths {
			r.ModelPaths = append(r.ModelPaths, strings.TrimLeft(name.text, `}>/\`)) // those stand for the game's own folder
		}
	case !word.says("IncludeIf") && !word.says("SkipIf"):
		return nil, false
	}
	return arguments[count:], true
}
