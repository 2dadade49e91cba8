// Package obj reads Wavefront's OBJ, and its MTL material libraries.
package obj

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

var skipped = reading.Warning("obj-skipped", "Export it as polygons.")

// A corner holds indices from 0. An absent UV or normal is scene.None.
type corner struct{ position, uv, normal int32 }

// A batch is the primitives of one kind that have one name and one material. It becomes a mesh.
type batch struct {
	batchKey
	corners []corner
	grids   []geometry.Grid
}

type batchKey struct {
	name, material string
	primitive      scene.Primitive
}

type parser struct {
	job       *reading.Job
	positions []mgl64.Vec3
	colors    []mgl32.Vec4 // empty, or as far as the latest position that has one
	uvs       []mgl32.Vec2
	normals   []mgl32.Vec3
	recentrer geometry.Recentrer
	freeForm  freeForm

	key     batchKey
	current *batch
	batches []*batch
	byKey   map[batchKey]*batch
	library library
	polygon []corner
	outline []mgl64.Vec3
}

// Matches reports whether the beginning of a decoded text has a vertex, and nothing that OBJ does not.
func Matches(decoded []byte) bool {
	hasVertex := false
	for lines := (lineReader{data: decoded[:bytes.LastIndexByte(decoded, '\n')+1]}); lines.next(); {
		keyword := string(lines.word())
		if hasVertex = hasVertex || keyword == "v"; !slices.Contains(strings.Fields("v vt vn vp f l p o g s usemtl mtllib cstype deg surf parm end"), keyword) {
			return false
		}
	}
	return hasVertex
}

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	p := &parser{job: job, byKey: map[batchKey]*batch{}, library: library{job: job, byName: map[string]scene.Material{}, usedAt: map[string]int{}}}
	p.freeForm.weights = map[int32]float64{}
	for lines := (lineReader{data: text.Decode(data)}); lines.next(); {
		err := p.statement(&lines)
		if lines.number%65536 == 0 {
			job.Progress("Reading "+job.File.Base(), 0.4*float64(lines.at)/float64(len(lines.data)))
			err = cmp.Or(err, job.Context.Err())
		}
		if err != nil {
			return nil, job.Fail(reading.Line(lines.number), "%w", err)
		}
	}
	if err := p.endSurface(); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	return p.build(), nil
}

func (p *parser) statement(l *lineReader) error {
	var numbers [7]float64
	switch keyword := l.word(); string(keyword) {
	case "v":
		count, err := l.numbers(numbers[:], 3)
		if l.stray != nil {
			p.job.Add(badStatement, p.job.At(reading.Line(l.number)), "%s has more after its number, which is ignored", text.Quote(l.stray))
		}
		position := mgl64.Vec3(numbers[:3])
		p.positions = append(p.positions, position)
		if p.recentrer.Add(position); count >= 6 {
			p.addColor(mgl32.Vec4{float32(numbers[3]), float32(numbers[4]), float32(numbers[5]), 1})
		} else if count == 4 && numbers[3] != 1 {
			p.freeForm.weights[int32(len(p.positions)-1)] = numbers[3]
		}
		return err
	case "vt":
		if _, err := l.numbers(numbers[:3], 1); err != nil {
			p.job.Add(badStatement, p.job.At(reading.Line(l.number)), "a texture coordinate is taken as 0: %v", err)
		}
		p.uvs = append(p.uvs, mgl32.Vec2{float32(numbers[0]), float32(1 - numbers[1])})
	case "vn":
		// Exporters write NaN for the normal of a degenerate face. Zero gets the face's own.
		if _, err := l.numbers(numbers[:3], 3); err != nil {
			clear(numbers[:])
		}
		p.normals = append(p.normals, geometry.Narrow(mgl64.Vec3(numbers[:3])))
	case "f", "fo", "l", "p":
		return p.element(l, keyword[0])
	case "o", "g":
		p.key.name, p.current = l.rest(), nil
	case "usemtl":
		p.key.material, p.current = l.rest(), nil
		p.library.usedAt[p.key.material] = l.number
	case "mtllib":
		p.library.open(l.rest(), l.number)
	case "curv":
		p.job.Add(skipped, p.job.At(""), "its free-form curves are not shown")
	case "cstype", "deg", "surf", "parm", "trim", "hole", "end":
		return p.freeFormStatement(string(keyword), l)
	}
	return nil
}

func (p *parser) addColor(color mgl32.Vec4) {
	if max(color[0], color[1], color[2]) > 1 { // some scanners write bytes
		color = color.Vec3().Mul(1.0 / 255).Vec4(1)
	}
	for len(p.colors) < len(p.positions)-1 {
		p.colors = append(p.colors, mgl32.Vec4{1, 1, 1, 1})
	}
	p.colors = append(p.colors, color)
}

func (p *parser) element(l *lineReader, kind byte) error {
	p.polygon = p.polygon[:0]
	for word := l.word(); len(word) > 0; word = l.word() {
		c, err := p.corner(word)
		if err != nil {
			return err
		}
		p.polygon = append(p.polygon, c)
	}
	switch corners := p.polygon; {
	case kind == 'p' || len(corners) == 1:
		p.add(scene.Points, corners...)
	case kind == 'l' || len(corners) == 2:
		for i := 1; i < len(corners); i++ {
			p.add(scene.Lines, corners[i-1:i+1]...)
		}
	case len(corners) == 3:
		p.add(scene.Triangles, corners...)
	default:
		p.outline = p.outline[:0]
		for _, c := range corners {
			p.outline = append(p.outline, p.positions[c.position])
		}
		geometry.Triangulate(p.outline, func(a, b, c int) { p.add(scene.Triangles, corners[a], corners[b], corners[c]) })
	}
	return nil
}

func (p *parser) corner(word []byte) (corner, error) {
	indices, rest := [3]int32{scene.None, scene.None, scene.None}, word
	for i, count := range [3]int{len(p.positions), len(p.uvs), len(p.normals)} {
		digits := rest
		if slash := bytes.IndexByte(rest, '/'); slash >= 0 {
			digits, rest = rest[:slash], rest[slash+1:]
		} else {
			rest = nil
		}
		if i > 0 && (len(digits) == 0 || string(digits) == "0" || count == 0) { // some exporters refer to lists that they never wrote
			continue
		}
		written, ok := text.Integer(digits)
		if !ok {
			return corner{}, fmt.Errorf("%s is not a corner, such as 1 or 1/2/3", text.Quote(word))
		}
		index := written - 1
		if written < 0 {
			index = count + written
		}
		if index < 0 || index >= count {
			return corner{}, fmt.Errorf("a corner uses %s %d of %d", [3]string{"vertex", "texture coordinate", "normal"}[i], written, count)
		}
		indices[i] = int32(index)
	}
	return corner{indices[0], indices[1], indices[2]}, nil
}

func (p *parser) add(primitive scene.Primitive, corners ...corner) {
	if p.current == nil || p.key.primitive != primitive {
		p.key.primitive = primitive
		if p.current = p.byKey[p.key]; p.current == nil {
			p.current = &batch{batchKey: p.key}
			p.byKey[p.key], p.batches = p.current, append(p.batches, p.current)
		}
	}
	p.current.corners = append(p.current.corners, corners...)
}
