// Package stl reads STL, as text or binary. Its meshes have no normals, so they are drawn with flat faces.
package stl

import (
	"bytes"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/alloc"
	"plinth/format/internal/geometry"
	"plinth/format/internal/parallel"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const headerSize, facetSize = 84, 50

var unfinished = reading.Warning("file-cut-off", "Check that the whole model is there.")

// isBinary goes by the size, since many binary files begin with "solid" too.
func isBinary(head []byte, size int64) bool {
	return len(head) > headerSize && size == headerSize+facetSize*int64(declaredFacets(head))
}

func declaredFacets(head []byte) int { return int(uint32(raw.Int32(head, headerSize/4-1))) }

func isText(decoded []byte) bool {
	lowered := bytes.ToLower(bytes.TrimSpace(decoded))
	return bytes.HasPrefix(lowered, []byte("solid")) && (bytes.Contains(lowered, []byte("facet")) || bytes.Contains(lowered, []byte("endsolid"))) &&
		!bytes.Contains(lowered, []byte{0})
}

// Matches takes a file's beginning, that decoded as text, and the size of all of it.
func Matches(head, decoded []byte, size int64) bool { return isBinary(head, size) || isText(decoded) }

// Read is a reading.Stream.
func Read(job *reading.Job, file *vfs.File) (*scene.Model, error) {
	head := make([]byte, min(file.Size(), 4096))
	if err := file.Fill(head, 0); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	if !isBinary(head, file.Size()) && isText(text.Decode(head)) {
		return reading.Whole(readText)(job, file)
	}
	if len(head) < headerSize {
		return nil, job.Fail("byte 0", "the file is cut off inside the header")
	}
	facets, left := declaredFacets(head), int(file.Size())-headerSize
	if facets == 0 && left%facetSize == 0 { // it was written as a stream
		facets = left / facetSize
	}
	if facets > left/facetSize {
		return nil, job.Fail("byte 84", "%d triangles of %d bytes do not fit in the %d bytes that remain; the file is cut off or damaged", facets, facetSize, left)
	}
	if err := job.CheckTriangles("", facets); err != nil {
		return nil, err
	}
	mesh, err := readFacets(job, file, facets)
	if err != nil {
		return nil, job.Fail("", "%w", err)
	}
	return newModel(mesh), nil
}

func newModel(meshes ...scene.Mesh) *scene.Model {
	material := scene.NewMaterial("")
	material.Color = scene.PlainColor()
	material.Specular = mgl32.Vec3{0.12, 0.12, 0.12}
	material.DoubleSided = true
	model := &scene.Model{Orientation: mgl32.Ident4(), Materials: []scene.Material{material}, Meshes: meshes}
	for i := range meshes {
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
	}
	return model
}

// A block is a run of facets. Its vertices are welded among themselves first, which is most of the work, and which all
// cores can do at once.
type block struct {
	first, count int
	data         []byte
	err          error
	points       geometry.PointSet
	numbers      []uint32 // of its points, among the mesh's
}

func readFacets(job *reading.Job, file *vfs.File, facets int) (scene.Mesh, error) {
	const blockFacets = 8192
	var points geometry.PointSet
	points.Reset(facets/2 + facets/64) // a closed surface has half as many vertices as triangles
	indices, next := alloc.Make[uint32](3*facets), 0
	err := parallel.Stream(func(b *block) (bool, error) {
		b.first, b.count = next, min(blockFacets, facets-next)
		next += b.count
		return b.count > 0, job.Advance(float64(b.first) / float64(max(1, facets)))
	}, func(b *block) {
		b.data = slices.Grow(b.data[:0], b.count*facetSize)[:b.count*facetSize]
		b.err = file.Fill(b.data, headerSize+facetSize*int64(b.first))
		b.points.Reset(b.count)
		vertices := indices[3*b.first:]
		for f := range b.count {
			facet := b.data[f*facetSize:][:facetSize]
			vertices[3*f] = b.points.Add(raw.Float(facet, 3), raw.Float(facet, 4), raw.Float(facet, 5))
			vertices[3*f+1] = b.points.Add(raw.Float(facet, 6), raw.Float(facet, 7), raw.Float(facet, 8))
			vertices[3*f+2] = b.points.Add(raw.Float(facet, 9), raw.Float(facet, 10), raw.Float(facet, 11))
		}
	}, func(b *block) error {
		b.numbers = slices.Grow(b.numbers[:0], len(b.points.Points))[:len(b.points.Points)]
		points.Number(b.numbers, b.points.Points)
		vertices := indices[3*b.first:][:3*b.count]
		for i, own := range vertices {
			vertices[i] = b.numbers[own]
		}
		return b.err
	})
	return scene.Mesh{Name: job.File.Stem(), Positions: points.Points, Indices: indices}, err
}

func readText(job *reading.Job, data []byte) (*scene.Model, error) {
	s := job.Scanner(data)
	var meshes []scene.Mesh
	var vertices alloc.List[mgl64.Vec3]
	var recentrer geometry.Recentrer
	for s.More() {
		s.Expect("solid")
		if err := job.CheckItems(len(meshes)+1, "solids"); err != nil {
			s.Fail("%w", err)
		}
		name, before := s.RestOfLine("facet normal"), vertices.Len()
		for !s.Accept("endsolid") && !s.Accept("end") {
			if !s.More() {
				job.Add(unfinished, job.At(reading.Line(s.Line())), "it has no endsolid, so it may be cut off")
				break
			}
			s.Expect("facet")
			for s.Err() == nil && !s.Accept("outer") { // the normal, which may be NaN
				s.Skip(`"outer"`)
			}
			s.Expect("loop")
			for range 3 {
				s.Expect("vertex")
				vertex := mgl64.Vec3{s.Number(), s.Number(), s.Number()}
				vertices.Add(vertex)
				recentrer.Add(vertex)
			}
			s.Expect("endloop")
			s.Expect("endfacet")
		}
		s.RestOfLine("")
		meshes = append(meshes, scene.Mesh{Name: name, Indices: alloc.Make[uint32](vertices.Len() - before)})
	}
	if s.Err() != nil {
		return nil, job.Fail("", "%w", s.Err())
	}
	origin, next := recentrer.Origin(), 0
	for m := range meshes {
		var points geometry.PointSet
		points.Reset(len(meshes[m].Indices) / 5)
		for i := range meshes[m].Indices {
			p := vertices.At(next)
			meshes[m].Indices[i] = points.Add(float32(p[0]-origin[0]), float32(p[1]-origin[1]), float32(p[2]-origin[2]))
			next++
		}
		meshes[m].Positions = points.Points
	}
	model := newModel(meshes...)
	model.Origin = origin
	return model, nil
}
