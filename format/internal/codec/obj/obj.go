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

	"plinth/format/internal/alloc"
	"plinth/format/internal/geometry"
	"plinth/format/internal/parallel"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	skipped = reading.Warning("obj-skipped", "Export it as polygons.")
)

// A faceVertex holds indices from 0. An absent UV or normal is scene.None.
type faceVertex struct{ position, uv, normal int32 }

// A position is a "v" statement.
type position struct {
	mgl64.Vec3
	latest int32 // one past the newest vertex there
}

type parser struct {
	job       *reading.Job
	lines     int // in the blocks before this one
	positions alloc.List[position]
	colors    alloc.List[mgl32.Vec4] // empty, or as far as the latest position that has one
	uvs       alloc.List[mgl32.Vec2]
	normals   alloc.List[mgl32.Vec3]
	recentrer geometry.Recentrer
	freeForm  freeForm
	library   library

	batcher
	triangulator geometry.Triangulator
	polygon      []faceVertex
	outline      []mgl64.Vec3
}

// Matches reports whether the beginning of a decoded text has a vertex, and nothing that OBJ does not.
func Matches(decoded []byte) bool {
	hasVertex := false
	for lines := (lineReader{data: decoded[:bytes.LastIndexByte(decoded, '\n')+1]}); lines.next(); {
		keyword := string(lines.word())
		hasVertex = hasVertex || keyword == "v"
		if !slices.Contains(strings.Fields("v vt vn vp f l p o g s usemtl mtllib cstype deg surf parm end"), keyword) {
			return false
		}
	}
	return hasVertex
}

// Read is a reading.Stream.
func Read(job *reading.Job, file *vfs.File) (*scene.Model, error) {
	head := make([]byte, min(file.Size(), 4))
	if file.Fill(head, 0) == nil && text.IsWide(head) {
		return reading.Whole(func(job *reading.Job, data []byte) (*scene.Model, error) {
			return read(job, vfs.InMemory(text.Decode(data)))
		})(job, file)
	}
	return read(job, file)
}

func read(job *reading.Job, file *vfs.File) (*scene.Model, error) {
	p := &parser{job: job, library: newLibrary(job)}
	p.byKey, p.freeForm.weights = map[batchKey]*batch{}, map[int32]float64{}
	var offset int64
	err := parallel.Stream(func(b *block) (bool, error) {
		if offset == file.Size() {
			return false, nil
		}
		if err := cmp.Or(job.Advance(float64(offset)/float64(file.Size())), b.fill(file, offset)); err != nil {
			return false, job.Fail("", "%w", err)
		}
		offset = b.end
		return true, nil
	}, (*block).scan, p.addBlock)
	if err != nil {
		return nil, err
	}
	if err := p.endSurface(); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	p.triangulator.Report(job)
	return p.build(), nil
}

func (p *parser) addBlock(b *block) error {
	numbers, faceVertices := b.numbers, b.faceVertices
	for i := range b.statements {
		s, done := &b.statements[i], true
		switch s.kind {
		case plainPosition:
			p.addPosition(numbers[:s.count])
			numbers = numbers[s.count:]
		case plainUV:
			p.addUV(numbers)
			numbers = numbers[s.count:]
		case plainNormal:
			p.addNormal(numbers)
			numbers = numbers[s.count:]
		case plainFace:
			done = p.resolve(faceVertices[:s.count])
			if done { // if not, reading its text says why
				p.addPolygon(faceVertices[:s.count])
			}
			faceVertices = faceVertices[s.count:]
		default:
			done = false
		}
		if done {
			continue
		}
		lines := lineReader{data: b.text, at: s.at, number: p.lines + s.line}
		lines.nextLine()
		if err := cmp.Or(p.statement(&lines), p.job.CheckItems(len(p.batches), "meshes")); err != nil {
			return p.job.Fail(reading.Line(lines.number), "%w", err)
		}
	}
	p.lines += b.lines
	return p.job.CheckTriangles("", p.triangles)
}

// resolve turns the indices that are written into ones from 0, and reports whether they all exist.
func (p *parser) resolve(faceVertices []faceVertex) bool {
	ok := true
	index := func(written int32, count int) int32 {
		if written < 0 {
			written += int32(count) + 1
			ok = ok && written > 0
		}
		ok = ok && int(written) <= count
		return written - 1
	}
	for i := range faceVertices {
		c := &faceVertices[i]
		c.position, c.uv, c.normal = index(c.position, p.positions.Len()), index(c.uv, p.uvs.Len()), index(c.normal, p.normals.Len())
	}
	return ok
}

func (p *parser) statement(l *lineReader) error {
	var numbers [7]float64
	switch keyword := l.word(); string(keyword) {
	case "v":
		count, err := l.numbers(numbers[:], 3)
		if l.stray != nil {
			p.job.Add(badStatement, p.job.At(reading.Line(l.number)), "%s has more after its number, which is ignored", text.Quote(l.stray))
		}
		p.addPosition(numbers[:max(3, count)])
		return err
	case "vt":
		if _, err := l.numbers(numbers[:3], 1); err != nil {
			p.job.Add(badStatement, p.job.At(reading.Line(l.number)), "a texture coordinate is taken as 0: %v", err)
		}
		p.addUV(numbers[:])
	case "vn":
		// Exporters write NaN for the normal of a degenerate face. Zero gets the face's own.
		if _, err := l.numbers(numbers[:3], 3); err != nil {
			clear(numbers[:])
		}
		p.addNormal(numbers[:])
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

func (p *parser) addPosition(numbers []float64) {
	at := mgl64.Vec3(numbers)
	p.positions.Add(position{Vec3: at})
	p.recentrer.Add(at)
	if len(numbers) >= 6 {
		p.addColor(mgl32.Vec4{float32(numbers[3]), float32(numbers[4]), float32(numbers[5]), 1})
	} else if len(numbers) == 4 && numbers[3] != 1 {
		p.freeForm.weights[int32(p.positions.Len()-1)] = numbers[3]
	}
}

func (p *parser) addUV(numbers []float64) {
	p.uvs.Add(mgl32.Vec2{float32(numbers[0]), float32(1 - numbers[1])})
}

func (p *parser) addNormal(numbers []float64) {
	p.normals.Add(mgl32.Vec3{float32(numbers[0]), float32(numbers[1]), float32(numbers[2])})
}

func (p *parser) addColor(color mgl32.Vec4) {
	if max(color[0], color[1], color[2]) > 1 { // some scanners write bytes
		color = color.Vec3().Mul(1.0 / 255).Vec4(1)
	}
	for p.colors.Len() < p.positions.Len()-1 {
		p.colors.Add(mgl32.Vec4{1, 1, 1, 1})
	}
	p.colors.Add(color)
}

func (p *parser) element(l *lineReader, kind byte) error {
	p.polygon = p.polygon[:0]
	for word := l.word(); len(word) > 0; word = l.word() {
		c, err := p.faceVertex(word)
		if err != nil {
			return err
		}
		p.polygon = append(p.polygon, c)
	}
	switch faceVertices := p.polygon; {
	case kind == 'p' || len(faceVertices) == 1:
		p.add(scene.Points, faceVertices...)
	case kind == 'l' || len(faceVertices) == 2:
		for i := 1; i < len(faceVertices); i++ {
			p.add(scene.Lines, faceVertices[i-1:i+1]...)
		}
	case len(faceVertices) > 2:
		p.addPolygon(faceVertices)
	}
	return nil
}

func (p *parser) addPolygon(faceVertices []faceVertex) {
	p.triangles += len(faceVertices) - 2
	if len(faceVertices) == 3 {
		p.add(scene.Triangles, faceVertices...)
		return
	}
	p.outline = p.outline[:0]
	for _, c := range faceVertices {
		p.outline = append(p.outline, p.positions.At(int(c.position)).Vec3)
	}
	p.triangulator.Triangulate(p.outline, func(a, b, c int) { p.add(scene.Triangles, faceVertices[a], faceVertices[b], faceVertices[c]) })
}

func (p *parser) faceVertex(word []byte) (faceVertex, error) {
	indices, rest := [3]int32{scene.None, scene.None, scene.None}, word
	for i, count := range [3]int{p.positions.Len(), p.uvs.Len(), p.normals.Len()} {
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
			return faceVertex{}, fmt.Errorf("%s is not a face vertex, such as 1 or 1/2/3", text.Quote(word))
		}
		index := written - 1
		if written < 0 {
			index = count + written
		}
		if index < 0 || index >= count {
			return faceVertex{}, fmt.Errorf("a face uses %s %d of %d", [3]string{"vertex", "texture coordinate", "normal"}[i], written, count)
		}
		indices[i] = int32(index)
	}
	return faceVertex{indices[0], indices[1], indices[2]}, nil
}
