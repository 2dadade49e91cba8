package shaderscript

import (
	"fmt"
	"iter"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// A parser reads one definition. It reports a faulty statement, and goes on with the next line.
type parser struct {
	lexer
	library *Library
	name    string
	origin  scene.Origin

	// Of the statement in hand:
	keyword string
	start   int
	failed  bool
}

func newParser(library *Library, name string, d definition) *parser {
	p := &parser{lexer: d.body, library: library, name: name, origin: scene.Origin{File: d.file.String(), Line: d.line}}
	p.data = p.data[:min(len(p.data), p.at+maxDefinitionBytes)]
	end := p.lexer
	if !end.skipBlock() {
		library.job.Add(faulty, p.origin.String(), "shader %q has no closing brace, in the rest of the file or in the limit of %d bytes", name, maxDefinitionBytes)
	}
	return p
}

func (p *parser) where() string { return scene.Origin{File: p.origin.File, Line: p.line}.String() }

// statements yields the keywords of a block in lower case, and "{" for a block within it. The caller reads the rest.
func (p *parser) statements() iter.Seq[string] {
	return func(yield func(string) bool) {
		for p.more() {
			p.start, p.failed = p.at, false
			p.keyword = unquoted(p.next())
			if p.keyword == "}" || !yield(strings.ToLower(p.keyword)) {
				return
			}
			if p.failed {
				p.arguments()
			}
		}
	}
}

// written returns the statement as far as it has been read.
func (p *parser) written() string {
	return strings.Join(strings.Fields(string(p.data[p.start:p.at])), " ")
}

// fail reports a statement's first fault.
func (p *parser) fail(format string, args ...any) {
	if !p.failed {
		p.library.job.Add(faulty, p.where(), "shader %q: %s", p.name, fmt.Sprintf(format, args...))
	}
	p.failed = true
}

func (p *parser) unexpected(wanted, found string) {
	if found == "" {
		p.fail("the line ends where %s needs %s", p.keyword, wanted)
	} else {
		p.fail("%s needs %s, and has %s", p.keyword, wanted, text.Quote(found))
	}
}

// leaveOut passes over a statement that the game would draw by.
func (p *parser) leaveOut(reason string) {
	p.arguments()
	p.library.job.Add(simplified, p.where(), "shader %q: %s is not shown, since %s", p.name, text.Quote(p.written()), reason)
	p.failed = true
}

// choose reads an argument that is one of some words, in any letter case.
func choose[T any](p *parser, wanted string, choices map[string]T) T {
	word := p.argument()
	choice, known := choices[strings.ToLower(word)]
	if !known {
		p.unexpected(wanted, word)
	}
	return choice
}

// numberOf takes as much of a word as is a number, as the game does with "1.0f".
func numberOf(word string) (float32, bool) {
	value, ok := text.Number([]byte(strings.TrimRight(word, "fF.")))
	return float32(value), ok
}

// number passes over the brackets around a vector's numbers.
func (p *parser) number() float32 {
	word := p.argument()
	for word == "(" || word == ")" || word == "," {
		word = p.argument()
	}
	value, ok := numberOf(word)
	if !ok {
		p.unexpected("a number", word)
	}
	return value
}

func (p *parser) vector() mgl32.Vec3 {
	v := mgl32.Vec3{p.number(), p.number(), p.number()}
	if ahead := p.lexer; ahead.argument() == ")" {
		p.lexer = ahead
	}
	return v
}

var waveForms = map[string]scene.WaveForm{
	"sin": scene.SineWave, "square": scene.SquareWave, "triangle": scene.TriangleWave,
	"sawtooth": scene.SawtoothWave, "inversesawtooth": scene.InverseSawtoothWave, "noise": scene.NoiseWave,
}

func (p *parser) wave() scene.Wave { return p.waveOf(choose(p, "a wave form", waveForms)) }

func (p *parser) waveOf(form scene.WaveForm) scene.Wave {
	return scene.Wave{Form: form, Base: p.number(), Amplitude: p.number(), Phase: p.number(), Frequency: p.number()}
}

func (p *parser) imageRef(name string) reading.TextureRef {
	ref := p.library.Image(name)
	ref.Where, ref.HasSampler = p.where(), true // the games smooth every image
	return ref
}
