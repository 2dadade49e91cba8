package dmf

import (
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// A field is a property of a vertex: its place in vertexFieldNames, from 1. Nearly all of a file is these.
type field uint8

const vertexFieldNames = "X Y Z NX NY NZ U1 V1 U2 V2 CR CG CB CA AX AY AZ AW BX BY BZ BW BDX BDY BDZ BDW"

// The first fields of each group.
const (
	positionField field = 1
	normalField         = positionField + 3
	uvField             = normalField + 3
	colorField          = uvField + 4
	aField              = colorField + 4
	bField              = aField + 4
	boneField           = bField + 4
)

// Those names have 15 different letters. With a digit from 1 to 15 for each, in either case, a name is a number below 16³.
var digitOf, fieldOf = func() (digits [256]uint8, fields [1 << 12]field) {
	for i, letter := range []byte("XYZWNUV12CRGBAD") {
		digits[letter], digits[letter|0x20] = uint8(i+1), uint8(i+1)
	}
	for i, name := range strings.Fields(vertexFieldNames) {
		key := 0
		for _, letter := range []byte(name) {
			key = key<<4 | int(digits[letter])
		}
		fields[key] = field(i + 1)
	}
	return digits, fields
}()

// fieldAt reads up to three letters. It returns 0 if they name no field.
func fieldAt(data []byte, start int) (f field, end int) {
	key := 0
	for end = start; end < len(data) && end < start+3 && digitOf[data[end]] != 0; end++ {
		key = key<<4 | int(digitOf[data[end]])
	}
	return fieldOf[key], end
}

func (f field) set(vertex *scene.DMFCorner, value float64) {
	switch {
	case f < normalField:
		vertex.Position[f-positionField] = value
	case f < uvField:
		vertex.Normal[f-normalField] = float32(value)
	case f < colorField:
		vertex.UV[(f-uvField)/2][(f-uvField)%2] = float32(value)
	case f < aField:
		vertex.Color[f-colorField] = float32(value)
	case f < bField:
		vertex.A[f-aField] = float32(value)
	case f < boneField:
		vertex.B[f-bField] = float32(value)
	default:
		vertex.Bone[f-boneField], vertex.HasBone = float32(value), true
	}
}

// plainVertexFields takes statements for as long as they are written as exporters do, like NX[2](0.5).
func (l *lexer) plainVertexFields(triangle []scene.DMFCorner) {
	for data := l.data; l.skipSpace(); {
		f, at := fieldAt(data, l.at)
		if f == 0 || at+4 > len(data) || data[at] != '[' || data[at+1]-'0' > 2 || data[at+2] != ']' || data[at+3] != '(' {
			return
		}
		value, end := text.NumberAt(data, at+4)
		if end == len(data) || data[end] != ')' {
			return
		}
		f.set(&triangle[data[at+1]-'0'], value)
		l.at = end + 1
	}
}

// setVertexField reports whether the statement is a vertex's.
func (p *parser) setVertexField(s *statement) bool {
	f, end := fieldAt(s.name, 0)
	if f == 0 || end < len(s.name) {
		return false
	}
	value := p.number(s)
	if uint(s.index) < 3 {
		f.set(&p.triangle[s.index], value)
	} else {
		p.job.Add(badIndex, p.job.At(reading.Line(s.line)), "%s: a triangle has vertices 0 to 2", s.text)
	}
	return true
}
