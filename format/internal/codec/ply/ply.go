// Package ply reads the Stanford polygon format, as ASCII or as binary in either byte order.
package ply

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/alloc"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// Matches takes a file's beginning, as decoded text.
func Matches(decoded []byte) bool {
	first, _ := cutLine(bytes.TrimLeft(decoded, " \t\r\n"))
	return bytes.EqualFold(bytes.TrimSpace(first), []byte("ply"))
}

// A parser holds the file's elements, which may come in any order.
type parser struct {
	job    *reading.Job
	header *header
	size   int

	vertexCount int // as declared
	positions   []mgl64.Vec3
	normals     []mgl32.Vec3
	colors      []mgl32.Vec4
	uvs         []mgl32.Vec2

	faces     alloc.List[face]
	indices   alloc.List[uint32]     // of all faces in turn
	faceUVs   alloc.List[mgl32.Vec2] // one for each index of the faces that have any
	triangles int
	// faceColors is empty, or has one for each face.
	faceColors     alloc.List[mgl32.Vec4]
	hasFaceColors  bool
	materialColors []mgl32.Vec4
}

// A face is a polygon or, with fewer than three vertices, a line or a point.
type face struct {
	surface
	vertices int32
	hasUVs   bool
}

// A surface says how a face looks. Either index may be scene.None.
type surface struct{ texture, material int32 }

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	if text.HasMark(data) || text.IsWide(data) {
		data = text.Decode(data)
	}
	h, err := readHeader(job, data)
	if err != nil {
		return nil, err
	}
	var d decoder = &binaryDecoder{data: data, offset: h.size, bigEndian: h.byteOrder == binary.BigEndian}
	if h.byteOrder == nil {
		d = &textDecoder{data: text.Decode(data[h.size:]), line: h.lines + 1}
	}
	p := &parser{job: job, header: h, size: d.remaining()}
	if err := p.checkElements(); err != nil {
		return nil, err
	}
	for _, e := range h.elements {
		if err := p.readElement(d, e); err != nil {
			return nil, err
		}
	}
	return p.build()
}

// checkElements refuses counts that the file cannot hold, before anything is allocated for them.
func (p *parser) checkElements() error {
	left, hasVertices := p.size, false
	for _, e := range p.header.elements {
		place := reading.Line(e.line)
		if len(e.properties) == 0 || e.count == 0 {
			continue
		}
		size := e.minBytes(p.header.byteOrder != nil)
		if e.count > left/size {
			return p.job.Fail(place, "%d records of %s do not fit in the %d bytes that remain; the file is cut off or damaged", e.count, text.Quote(e.name), left)
		}
		left -= e.count * size
		switch {
		case e.name == "face" && !e.has(indexList):
			return p.job.Unsupported(place, "its faces have no list named vertex_indices")
		case e.name == "face":
			p.hasFaceColors = p.hasFaceColors || e.has(red, green, blue)
		case e.name == "vertex" && hasVertices:
			return p.job.Fail(place, "it has a second element of vertices")
		case e.name == "vertex" && !e.has(x, y, z):
			return p.job.Unsupported(place, "its vertices have no x, y and z")
		case e.name == "vertex":
			hasVertices, p.vertexCount = true, e.count
		}
	}
	if err := limit.Check(int64(p.vertexCount), p.job.Limits.Triangles, "vertices"); err != nil {
		return p.job.Fail("", "%w", err)
	}
	return nil
}

// handlerFor returns what takes an element's records, or nil for an element that is not used.
func (p *parser) handlerFor(e *element) func(*element, *record) error {
	switch {
	case e.name == "vertex":
		return p.addVertex
	case e.name == "face":
		return p.addFace
	case e.name == "tristrips" && e.has(indexList):
		return p.addStrips
	case e.name == "edge" && e.has(edgeStart, edgeEnd):
		return p.addEdge
	case e.name == "material" && e.has(red, green, blue):
		return p.addMaterial
	default:
		return nil
	}
}

func (p *parser) readElement(d decoder, e *element) error {
	const reportEvery = 1 << 16
	if len(e.properties) == 0 {
		return nil
	}
	handle := p.handlerFor(e)
	var r record
	for i := range e.count {
		if i%reportEvery == 0 {
			if err := p.job.Advance(1 - float64(d.remaining())/float64(p.size)); err != nil {
				return p.job.Fail("", "%w", err)
			}
		}
		err := r.read(d, e)
		if err == nil && handle != nil {
			err = handle(e, &r)
		}
		if err != nil {
			return p.job.Fail(d.place(), "%s %d of %d: %w", e.name, i+1, e.count, err)
		}
	}
	return nil
}

// appendSized allocates all of an array at its first item.
func appendSized[T any](list []T, item T, size int) []T {
	if list == nil {
		list = alloc.Make[T](size)[:0]
	}
	return append(list, item)
}

func (p *parser) addVertex(e *element, r *record) error {
	s := &r.scalars
	p.positions = appendSized(p.positions, mgl64.Vec3{s[x], s[y], s[z]}, e.count)
	if e.has(normalX, normalY, normalZ) {
		p.normals = appendSized(p.normals, mgl32.Vec3{float32(s[normalX]), float32(s[normalY]), float32(s[normalZ])}, e.count)
	}
	if e.has(red, green, blue) {
		p.colors = appendSized(p.colors, r.color(e), e.count)
	}
	if e.has(u, v) {
		p.uvs = appendSized(p.uvs, uvFromTop(s[u], s[v]), e.count)
	}
	return nil
}

func uvFromTop(u, v float64) mgl32.Vec2 { return mgl32.Vec2{finite(u), finite(1 - v)} }

func finite(number float64) float32 {
	if !(math.Abs(number) <= math.MaxFloat32) {
		return 0
	}
	return float32(number)
}

// color takes whole numbers as parts of 255, or of 65535 where they have 16 bits.
func (r *record) color(e *element) mgl32.Vec4 {
	color := mgl32.Vec4{1, 1, 1, 1}
	for f := red; f <= alpha && e.declared[f]; f++ {
		full := 255.0
		switch e.types[f] {
		case uint16Type:
			full = 65535
		case float32Type, float64Type:
			full = 1
		}
		color[f-red] = finite(r.scalars[f] / full)
	}
	return color
}

func (p *parser) addMaterial(e *element, r *record) error {
	p.materialColors = append(p.materialColors, r.color(e))
	return p.job.CheckItems(len(p.materialColors), "materials")
}

// surface gives a face the first texture and the first material, unless it names its own.
func (r *record) surface(e *element) surface {
	index := func(f field) int32 {
		if e.declared[f] && !isIndex(r.scalars[f], math.MaxInt32) {
			return scene.None
		}
		return int32(r.scalars[f])
	}
	return surface{index(textureNumber), index(materialIndex)}
}

func (p *parser) addFace(e *element, r *record) error {
	if len(r.uvs) > 0 && len(r.uvs) != 2*len(r.indices) {
		return fmt.Errorf("it has %d vertices, and %d numbers for their texture coordinates", len(r.indices), len(r.uvs))
	}
	for i := 0; i < len(r.uvs); i += 2 {
		p.faceUVs.Add(uvFromTop(r.uvs[i], r.uvs[i+1]))
	}
	return p.addPrimitive(e, r, r.indices...)
}

func (p *parser) addEdge(e *element, r *record) error {
	return p.addPrimitive(e, r, r.scalars[edgeStart], r.scalars[edgeEnd])
}

// addStrips reads triangle strips, in which -1 begins the next one.
func (p *parser) addStrips(e *element, r *record) error {
	r.uvs = nil
	length := 0
	for i, index := range r.indices {
		length++
		if index == -1 {
			length = 0
		}
		if length < 3 {
			continue
		}
		a, b := r.indices[i-2], r.indices[i-1]
		if length%2 == 0 {
			a, b = b, a
		}
		if a == b || b == index || index == a { // it only joins two strips
			continue
		}
		if err := p.addPrimitive(e, r, a, b, index); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) addPrimitive(e *element, r *record, indices ...float64) error {
	if len(indices) == 0 {
		return nil
	}
	for _, index := range indices {
		if !isIndex(index, p.vertexCount) {
			return fmt.Errorf("it uses vertex %.10g of %d", index, p.vertexCount)
		}
		p.indices.Add(uint32(index))
	}
	p.faces.Add(face{r.surface(e), int32(len(indices)), len(r.uvs) > 0})
	if p.hasFaceColors {
		p.faceColors.Add(r.color(e))
	}
	p.triangles += max(1, len(indices)-2) // a line or a point costs as much
	return limit.Check(int64(p.triangles), p.job.Limits.Triangles, "triangles")
}

// unread names the elements and the properties of vertices that mean nothing to the reader.
func (p *parser) unread() (names []string) {
	const most = 10
	for _, e := range p.header.elements {
		if e.count > 0 && p.handlerFor(e) == nil {
			names = append(names, "the element "+text.Quote(e.name))
		}
		for _, property := range e.properties {
			if e.name == "vertex" && property.field == ignored {
				names = append(names, "the vertices' "+text.Quote(property.name))
			}
		}
	}
	if len(names) > most {
		return append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	return names
}
