// Package draco decodes the meshes of KHR_draco_mesh_compression, which are in version 2.2 of Draco's bitstream:
//
//	mesh, err := draco.Decode(data, func(numbers int) bool { return numbers < 1<<24 })
//
// Points come in the order that Google's decoder gives them, which a primitive's morph targets count on.
package draco

import (
	"encoding/binary"

	"plinth/format/internal/fault"
	"plinth/format/internal/raw"
)

// A Mesh is a list of triangles. Draco's points are what glTF calls vertices.
type Mesh struct {
	Points     int
	Indices    []uint32
	Attributes []Attribute
}

// An Attribute has Width numbers for each point.
type Attribute struct {
	ID, Width int
	Values    []float32
	Integers  bool // says that they are stored as such, and have not been normalized
}

// Decode asks spend before it allocates that many numbers, and fails if it may not.
func Decode(data []byte, spend func(numbers int) bool) (*Mesh, error) {
	const (
		triangleMesh            = 1
		sequential, edgebreaker = 0, 1
		hasMetadata             = 0x8000
	)
	s := &stream{raw.NewReader(data), spend}
	header := raw.Struct[struct {
		Magic                      [5]byte
		Major, Minor, Kind, Method uint8
		Flags                      uint16
	}](s.Reader, "the header")
	switch {
	case string(header.Magic[:]) != "DRACO":
		s.Fail("it does not begin with DRACO")
	case header.Kind != triangleMesh:
		s.Unsupported("it is a point cloud, and glTF allows only triangles")
	case header.Major != 2 || header.Minor != 2:
		s.Unsupported("its bitstream has version %d.%d, and glTF's has 2.2; export it again", header.Major, header.Minor)
	case header.Flags&hasMetadata != 0:
		skipMetadata(s)
	}
	var c connectivity
	switch header.Method {
	case sequential:
		c = readSequential(s)
	case edgebreaker:
		c = readEdgebreaker(s)
	default:
		s.Unsupported("its method is %d", header.Method)
	}
	attributes := readAttributes(s, &c)
	if s.Err() != nil {
		return nil, s.Err()
	}
	return &Mesh{c.points, c.indices, attributes}, nil
}

// A stream is the compressed data, and the allowance of memory for what it decodes to.
type stream struct {
	*raw.Reader
	spend func(numbers int) bool
}

func (s *stream) ok() bool { return s.Err() == nil }

// require fails unless a rule of the format holds, and reports whether decoding may go on.
func (s *stream) require(holds bool, what string) bool {
	if !holds {
		s.Fail("its %s cannot be decoded; the file is damaged", what)
	}
	return s.ok()
}

// afford reports whether decoding may go on to allocate that many numbers.
func (s *stream) afford(numbers int) bool {
	if s.ok() && !s.spend(numbers) {
		s.Fail("%w", fault.Limit("it decodes to more than a file of this size can hold"))
	}
	return s.ok()
}

func (s *stream) byte() int {
	if data := s.Take("number", 1, 1); data != nil {
		return int(data[0])
	}
	return 0
}

// unsigned reads a little-endian number of up to 4 bytes.
func (s *stream) unsigned(size int) uint32 {
	var padded [4]byte
	copy(padded[:], s.Take("number", 1, size))
	return binary.LittleEndian.Uint32(padded[:])
}

// count reads a varint. It is under 2²⁸, so that a few times as many corners still have an int32 each.
func (s *stream) count() (count int) {
	for shift := 0; shift < 28; shift += 7 {
		next := s.byte()
		count |= next & 0x7f << shift
		if next < 0x80 {
			return count
		}
	}
	s.require(false, "counts")
	return 0
}

// id reads a varint of any 32 bits.
func (s *stream) id() (id uint32) {
	for shift := 0; shift < 32; shift += 7 {
		next := s.byte()
		id |= uint32(next&0x7f) << shift
		if next < 0x80 {
			break
		}
	}
	return id
}

// block returns the bytes that follow their own length.
func (s *stream) block(what string) []byte { return s.Take(what, 1, s.count()) }

// skipMetadata passes over a tree of names and values for some attributes, and one for the mesh.
func skipMetadata(s *stream) {
	skipName := func() { s.Take("name", 1, s.byte()) }
	skipTree := func() {
		for pending := 1; pending > 0 && s.ok(); pending-- {
			for entries := s.count(); entries > 0 && s.ok(); entries-- {
				skipName()
				s.block("metadata")
			}
			pending += s.count()
			if pending > 1 {
				skipName()
			}
		}
	}
	for attributes := s.count(); attributes > 0 && s.ok(); attributes-- {
		s.id()
		skipTree()
	}
	skipTree()
}
