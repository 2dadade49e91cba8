// Package stl reads STL, as text or binary. Its meshes have no normals, so they are drawn with flat faces.
package stl

import (
	"bytes"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const headerSize, facetSize = 84, 50

var unfinished = reading.Warning("file-cut-off", "Check that the whole model is there.")

// isBinary goes by the size, since many binary files begin with "solid" too.
func isBinary(data []byte) bool {
	return len(data) > headerSize && len(data) == headerSize+facetSize*raw.Int32(data, headerSize/4-1)
}

func isText(decoded []byte) bool {
	lowered := bytes.ToLower(bytes.TrimSpace(decoded))
	return bytes.HasPrefix(lowered, []byte("solid")) && (bytes.Contains(lowered, []byte("facet")) || bytes.Contains(lowered, []byte("endsolid"))) &&
		!bytes.Contains(lowered, []byte{0})
}

// Matches takes the whole file, and its beginning as decoded text.
func Matches(data, decoded []byte) bool { return isBinary(data) || isText(decoded) }

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	material := scene.NewMaterial("")
	material.Color, material.Specular, material.DoubleSided = scene.PlainColor(), mgl32.Vec3{0.12, 0.12, 0.12}, true
	model := &scene.Model{Orientation: mgl32.Ident4(), Materials: []scene.Material{material}}
	read := readBinary
	if !isBinary(data) && isText(text.Decode(data[:min(len(data), 4096)])) {
		read = readText
	}
	if err := read(job, data, model); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	for i := range model.Meshes {
		model.Meshes[i].Indices = geometry.Sequence(len(model.Meshes[i].Positions))
		geometry.Weld(&model.Meshes[i])
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
	}
	return model, nil
}

func readBinary(job *reading.Job, data []byte, model *scene.Model) error {
	r := raw.NewReader(data)
	header := raw.Struct[struct {
		Text   [80]byte
		Facets uint32
	}](r, "the header")
	if size := len(data) - headerSize; header.Facets == 0 && size > 0 && size%facetSize == 0 { // it was written as a stream
		header.Facets = uint32(size / facetSize)
	}
	facets := r.Take("triangles", int(header.Facets), facetSize)
	if r.Err() != nil {
		return r.Err()
	}
	mesh := scene.Mesh{Name: job.File.Stem(), Positions: make([]mgl32.Vec3, 0, 3*header.Facets)}
	for facet := range slices.Chunk(facets, facetSize) {
		mesh.Positions = append(mesh.Positions, raw.Vector(facet, 3), raw.Vector(facet, 6), raw.Vector(facet, 9))
	}
	model.Meshes = []scene.Mesh{mesh}
	return nil
}

func readText(job *reading.Job, data []byte, model *scene.Model) error {
	s := text.NewScanner(data)
	var solids [][]mgl64.Vec3
	var recentrer geometry.Recentrer
	for s.More() {
		s.Expect("solid")
		model.Meshes = append(model.Meshes, scene.Mesh{Name: s.RestOfLine("facet normal")})
		var corners []mgl64.Vec3
		for !s.Accept("endsolid") && !s.Accept("end") {
			if !s.More() {
				job.Add(unfinished, job.At(reading.Line(s.Line())), "it has no endsolid, so it may be cut off")
				break
			}
			s.Expect("facet")
			for s.Err() == nil && !s.Accept("outer") { // the normal, which may be NaN
				s.Word(`"outer"`)
			}
			s.Expect("loop")
			for range 3 {
				s.Expect("vertex")
				corners = append(corners, mgl64.Vec3{s.Number(), s.Number(), s.Number()})
				recentrer.Add(corners[len(corners)-1])
			}
			s.Expect("endloop")
			s.Expect("endfacet")
		}
		s.RestOfLine("")
		solids = append(solids, corners)
	}
	model.Origin = recentrer.Origin()
	for i, corners := range solids {
		model.Meshes[i].Positions = geometry.NarrowAll(corners, model.Origin)
	}
	return s.Err()
}
