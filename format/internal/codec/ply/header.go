package ply

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

// A scalarType is how one number is stored.
type scalarType uint8

const (
	int8Type scalarType = iota
	uint8Type
	int16Type
	uint16Type
	int32Type
	uint32Type
	int64Type
	uint64Type
	float32Type
	float64Type
)

var scalarTypes = map[string]scalarType{
	"char": int8Type, "int8": int8Type, "uchar": uint8Type, "uint8": uint8Type,
	"short": int16Type, "int16": int16Type, "ushort": uint16Type, "uint16": uint16Type,
	"int": int32Type, "int32": int32Type, "uint": uint32Type, "uint32": uint32Type,
	"int64": int64Type, "uint64": uint64Type,
	"float": float32Type, "float32": float32Type, "double": float64Type, "float64": float64Type,
}

func (t scalarType) size() int { return [...]int{1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[t] }

// A field is what a property means to the reader, and so its place in a record.
type field uint8

const (
	ignored field = iota
	x
	y
	z
	normalX
	normalY
	normalZ
	red
	green
	blue
	alpha
	u
	v
	textureNumber
	materialIndex
	edgeStart
	edgeEnd
	indexList
	uvList
	fieldCount
)

// The format fixes no names, so these are the ones that exporters use.
var (
	scalarFields = map[string]field{
		"x": x, "y": y, "z": z,
		"nx": normalX, "ny": normalY, "nz": normalZ, "normal_x": normalX, "normal_y": normalY, "normal_z": normalZ,
		"red": red, "green": green, "blue": blue, "alpha": alpha, "r": red, "g": green, "b": blue, "a": alpha,
		"diffuse_red": red, "diffuse_green": green, "diffuse_blue": blue, "diffuse_alpha": alpha,
		"u": u, "v": v, "s": u, "t": v, "texture_u": u, "texture_v": v, "texture_s": u, "texture_t": v, "tx": u, "ty": v,
		"texnumber": textureNumber, "material_index": materialIndex, "vertex1": edgeStart, "vertex2": edgeEnd,
	}
	listFields = map[string]field{"vertex_indices": indexList, "vertex_index": indexList, "texcoord": uvList}
)

type property struct {
	name       string
	field      field
	isList     bool
	lengthType scalarType // of a list
	valueType  scalarType
}

// An element is a table: it has count records, each with all the properties.
type element struct {
	name       string
	line       int // where it is declared
	count      int
	properties []property
	declared   [fieldCount]bool
	types      [fieldCount]scalarType
}

func (e *element) has(fields ...field) bool {
	for _, f := range fields {
		if !e.declared[f] {
			return false
		}
	}
	return true
}

// minBytes returns the size of the smallest record that the element can have.
func (e *element) minBytes(isBinary bool) (size int) {
	for _, p := range e.properties {
		switch {
		case !isBinary:
			size++ // and a space, unless it is a list that the line leaves out
		case p.isList:
			size += p.lengthType.size()
		default:
			size += p.valueType.size()
		}
	}
	return size
}

type textureFile struct {
	name string
	line int
}

type header struct {
	hasFormat bool
	byteOrder binary.ByteOrder // nil for ASCII
	elements  []*element
	textures  []textureFile
	lines     int
	size      int // in bytes
}

// cutLine ends a line at LF, CR or CRLF.
func cutLine(data []byte) (line, rest []byte) {
	end := bytes.IndexAny(data, "\r\n")
	if end < 0 {
		return data, nil
	}
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		return data[:end], data[end+2:]
	}
	return data[:end], data[end+1:]
}

func readHeader(job *reading.Job, data []byte) (*header, error) {
	if !Matches(data) {
		return nil, job.Fail(reading.Line(1), `it does not begin with "ply", so it is not a PLY file`)
	}
	h := &header{}
	for rest := data; len(rest) > 0; {
		var line []byte
		line, rest = cutLine(rest)
		h.lines++
		if string(bytes.TrimSpace(line)) == "end_header" {
			h.size = len(data) - len(rest)
			return h, h.finish(job, data)
		}
		if len(rest) == 0 {
			break
		}
		if err := h.addLine(job, text.Name(line)); err != nil {
			return nil, job.Fail(reading.Line(h.lines), "%w", err)
		}
	}
	return nil, job.Fail(reading.Line(h.lines), "the file is cut off inside the header")
}

func (h *header) finish(job *reading.Job, data []byte) error {
	if !h.hasFormat {
		return job.Fail(reading.Line(h.lines), "the header has no format line")
	}
	// Where lines end in CR alone, an LF after the last one is the first byte of the data.
	if head := data[:h.size]; h.byteOrder != nil && bytes.HasSuffix(head, []byte("\r\n")) && bytes.Count(head, []byte("\n")) == 1 {
		h.size--
	}
	return nil
}

// addLine passes over a line that it does not know, since some exporters leave out the word "comment".
func (h *header) addLine(job *reading.Job, line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	switch words[0] {
	case "format":
		return h.setFormat(words[1:])
	case "element":
		if err := job.CheckItems(len(h.elements)+1, "elements"); err != nil {
			return err
		}
		return h.addElement(words[1:])
	case "property":
		if len(h.elements) == 0 {
			return fault.Corrupt("a property comes before any element")
		}
		e := h.elements[len(h.elements)-1]
		if err := job.CheckItems(len(e.properties)+1, "properties"); err != nil {
			return err
		}
		return e.addProperty(words[1:])
	case "comment":
		if len(words) > 2 && strings.EqualFold(words[1], "TextureFile") {
			_, name, _ := strings.Cut(line, words[1])
			h.textures = append(h.textures, textureFile{strings.Trim(name, " \t"), h.lines})
		}
		return job.CheckItems(len(h.textures), "textures")
	}
	return nil
}

func (h *header) setFormat(words []string) error {
	if len(words) != 2 {
		return fault.Corrupt("the format line needs an encoding and a version")
	}
	switch words[0] {
	case "ascii":
	case "binary_little_endian":
		h.byteOrder = binary.LittleEndian
	case "binary_big_endian":
		h.byteOrder = binary.BigEndian
	default:
		return fault.Unsupported("its encoding is %s; only ascii, binary_little_endian and binary_big_endian can be read", text.Quote(words[0]))
	}
	if version, _ := text.Number([]byte(words[1])); version != 1 {
		return fault.Unsupported("it is PLY version %s, and only version 1.0 can be read", text.Quote(words[1]))
	}
	h.hasFormat = true
	return nil
}

func (h *header) addElement(words []string) error {
	if len(words) != 2 {
		return fault.Corrupt("an element needs a name and a count")
	}
	count, err := strconv.Atoi(words[1])
	if err != nil || count < 0 || count > math.MaxInt32 {
		return fault.Corrupt("%s is not a count", text.Quote(words[1]))
	}
	h.elements = append(h.elements, &element{name: strings.ToLower(words[0]), line: h.lines, count: count})
	return nil
}

func (e *element) addProperty(words []string) error {
	p := property{isList: len(words) > 0 && words[0] == "list"}
	types, fields := []*scalarType{&p.valueType}, scalarFields
	if p.isList {
		words = words[1:]
		types, fields = []*scalarType{&p.lengthType, &p.valueType}, listFields
	}
	if len(words) <= len(types) {
		return fault.Corrupt("a property needs a type and a name, and a list needs two types")
	}
	for i, into := range types {
		known, found := scalarTypes[words[i]]
		if !found {
			return fault.Corrupt("%s is not a type", text.Quote(words[i]))
		}
		*into = known
	}
	p.name = strings.Join(words[len(types):], " ")
	// Only a face's lists are read, and of two properties with one meaning, the first.
	f := fields[strings.ToLower(p.name)]
	if !e.declared[f] && (!p.isList || e.name == "face" || e.name == "tristrips") {
		p.field = f
		e.declared[f] = true
		e.types[f] = p.valueType
	}
	e.properties = append(e.properties, p)
	return nil
}
