package shaderscript

import (
	"strings"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

// maxImageProgram counts words. It bounds the depth of a program, and the images that are made for it.
const maxImageProgram = 64

// An imageProgram is Doom 3's formula for a map: an image, a number, or a function of such programs.
type imageProgram struct {
	word      string
	arguments []imageProgram
}

// parseImageProgram also returns the words after the program.
func parseImageProgram(words []string) (program imageProgram, rest []string) {
	if len(words) == 0 {
		return program, nil
	}
	program.word, rest = words[0], words[1:]
	if len(rest) == 0 || rest[0] != "(" {
		return program, rest
	}
	for len(rest) > 1 && rest[0] != ")" { // each argument follows the bracket or a comma
		var argument imageProgram
		argument, rest = parseImageProgram(rest[1:])
		program.arguments = append(program.arguments, argument)
	}
	return program, rest[min(1, len(rest)):]
}

// imageProgram reads the rest of the line, such as addnormals(a, heightmap(b, 4)).
func (p *parser) imageProgram() *reading.TextureRef {
	words := p.arguments()
	switch {
	case len(words) == 0:
		p.unexpected("an image", "")
		return nil
	case len(words) > maxImageProgram:
		p.fail("the formula of %s is over the limit of %d words", p.keyword, maxImageProgram)
		return nil
	}
	program, _ := parseImageProgram(words)
	return new(p.evaluate(program))
}

// evaluate gives a built-in image, such as _white or _flat, no name.
func (p *parser) evaluate(program imageProgram) reading.TextureRef {
	if len(program.arguments) == 0 {
		if strings.HasPrefix(program.word, "_") || strings.HasPrefix(program.word, "$") {
			return reading.TextureRef{}
		}
		return p.imageRef(program.word)
	}
	ref, last := p.evaluate(program.arguments[0]), program.arguments[len(program.arguments)-1]
	switch function := strings.ToLower(program.word); {
	case function == "heightmap" && len(ref.Layers) == 0:
		scale, _ := numberOf(last.word)
		ref.Filters = append(ref.Filters, reading.Filter{Kind: reading.HeightsToNormals, Scale: scale})
	case function == "addnormals" && len(program.arguments) == 2:
		detail := p.evaluate(last)
		if ref.Name == "" {
			return detail
		}
		if detail.Name != "" {
			ref.Layers = append(ref.Layers, reading.TextureLayer{Ref: &detail, Mode: imagecodec.BlendNormals, Opacity: 1})
		}
	default:
		p.library.job.Add(simplified, p.where(), "material %q: of the formula %s, only %s is shown", p.name, function, text.Quote(ref.Name))
	}
	return ref
}
