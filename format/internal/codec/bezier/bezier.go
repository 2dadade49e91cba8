// Package bezier reads files of Bezier patches: .bpt, and the lists in which Newell's tea set is handed round.
package bezier

import (
	"bytes"
	"regexp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// Neither format has a magic number, so they are known by how they begin.
var (
	bptStart    = regexp.MustCompile(`^\s*\d+[ \t]*[\r\n]\s*[1-9]\d?[ \t]+[1-9]\d?[ \t]*[\r\n]\s*([-+.\deE]+[ \t]+){2}[-+.\deE]+[ \t]*[\r\n]`)
	newellStart = regexp.MustCompile(`^\s*\d+\s+(\d+[ \t]*,[ \t]*){15}\d+\s`)
)

// IsBPT reports whether a decoded text begins with a count, two degrees and a point, each on its line.
func IsBPT(decoded []byte) bool { return bptStart.Match(decoded) }

// IsNewell reports whether a decoded text begins with a count and 16 indices with commas between them.
func IsNewell(decoded []byte) bool { return newellStart.Match(decoded) }

// ReadBPT is a reading.Func.
func ReadBPT(job *reading.Job, data []byte) (*scene.Model, error) {
	s := job.Scanner(data)
	grids := make([]geometry.Grid, s.Count("patches", len("1 1")+4*len(" 0 0 0")))
	for i := range grids {
		across, up := s.Integer(), s.Integer()
		if min(across, up) < 1 || max(across, up) > geometry.MaxDegree {
			refusal := fault.Unsupported
			if min(across, up) < 1 {
				refusal = fault.Corrupt
			}
			s.Fail("%w", refusal("patch %d has the degrees %d and %d, which must be from 1 to %d", i+1, across, up, geometry.MaxDegree))
		}
		if s.Err() != nil {
			break
		}
		grids[i] = geometry.Grid{Columns: across + 1, Points: make([]mgl64.Vec3, (across+1)*(up+1))}
		for k := range grids[i].Points {
			grids[i].Points[k] = point(s)
		}
	}
	return finish(job, s, grids)
}

// ReadNewell is a reading.Func.
func ReadNewell(job *reading.Job, data []byte) (*scene.Model, error) {
	s := job.Scanner(bytes.ReplaceAll(text.Decode(data), []byte(","), []byte(" ")))
	indices := make([][16]int, s.Count("patches", 16*len("1,")))
	lines := make([]int, len(indices))
	for i := range indices {
		for k := range indices[i] {
			indices[i][k] = s.Integer()
		}
		lines[i] = s.Line()
	}
	points := make([]mgl64.Vec3, s.Count("vertices", len(" 0,0,0")))
	for v := range points {
		points[v] = point(s)
	}
	grids := make([]geometry.Grid, len(indices))
	for i := range grids {
		grids[i] = geometry.Grid{Columns: 4, Points: make([]mgl64.Vec3, 0, len(indices[i]))}
		for _, index := range indices[i] {
			if index < 1 || index > len(points) {
				s.FailAt(lines[i], "patch %d uses vertex %d, and they count from 1 to %d", i+1, index, len(points))
				break
			}
			grids[i].Points = append(grids[i].Points, points[index-1])
		}
	}
	return finish(job, s, grids)
}

func point(s *text.Scanner) mgl64.Vec3 { return mgl64.Vec3{s.Number(), s.Number(), s.Number()} }

var leftOver = reading.Warning("patch-count", "Correct the count.")

func finish(job *reading.Job, s *text.Scanner, grids []geometry.Grid) (*scene.Model, error) {
	if s.Err() != nil {
		return nil, job.Fail("", "%w", s.Err())
	}
	if s.More() {
		job.Add(leftOver, job.At(reading.Line(s.Line())), "the file goes on after all that it counts, and the rest is ignored")
	}
	var far geometry.Recentrer
	for _, grid := range grids {
		for _, p := range grid.Points {
			far.Add(p)
		}
	}
	mesh := geometry.PatchMesh(grids, far.Origin())
	mesh.Name = "patches"
	if signedVolume(&mesh) < 0 {
		geometry.FlipPatches(&mesh)
	}
	material := scene.NewMaterial("")
	material.Color, material.Specular = scene.PlainColor(), mgl32.Vec3{0.25, 0.25, 0.25}
	material.DoubleSided = true // patches need not close, so their insides show
	return &scene.Model{
		Orientation: mgl32.Ident4(), Origin: far.Origin(), Meshes: []scene.Mesh{mesh}, Materials: []scene.Material{material},
		Parts: []scene.Part{{Node: scene.None, Skin: scene.None}},
	}, nil
}

// signedVolume returns six times the signed volume of the control nets. The formats do not say which side is the front, and it
// is negative where they face inward.
func signedVolume(mesh *scene.Mesh) (volume float64) {
	middle := scene.BoundsOf(mesh.Positions).Center()
	vertex := func(i int) mgl64.Vec3 { return geometry.Widen(mesh.Positions[mesh.Indices[i]].Sub(middle)) }
	for t := range mesh.TriangleCount() {
		volume += vertex(3 * t).Dot(vertex(3*t + 1).Cross(vertex(3*t + 2)))
	}
	return volume
}
