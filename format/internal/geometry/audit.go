package geometry

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	degenerate  = reading.Warning("triangles-degenerate", "Merge the vertices that lie together, or dissolve those triangles.")
	insideOut   = reading.Warning("mesh-inside-out", "Flip its faces. A negative scale that was applied to the mesh does this.")
	flippedFace = reading.Warning("faces-flipped", "Recalculate the normals, so that all faces point outward.")
)

// Below these shares of a mesh, triangles with no area cost nothing, and flipped faces cannot be seen.
const fewTriangles, littleArea = 0.01, 0.001

// Audit reports the triangles that have no area or that face the wrong way. It goes over each mesh once.
func Audit(job *reading.Job, model *scene.Model) {
	borrowed := borrowedMeshes(model)
	for i := range model.Meshes {
		mesh := &model.Meshes[i]
		if borrowed[i] || mesh.TriangleCount() == 0 || len(mesh.Patches) > 0 || job.Context.Err() != nil { // a patch may well narrow to a point
			continue
		}
		s, place := analyze(mesh), fmt.Sprintf("mesh %q", model.MeshName(i))
		if model.DMF != nil && i < len(model.DMF.Parts) {
			place = reading.Line(model.DMF.Parts[i].Line) + ": " + place
		}
		where, count := job.At(place), mesh.TriangleCount()
		if share := float64(s.degenerates.count) / float64(count); share >= fewTriangles {
			job.Add(degenerate, where, "%d of its %d triangles (%.0f%%) have no area, first triangle %d", s.degenerates.count, count, 100*share, s.degenerates.first)
		}
		switch {
		case s.directed == 0 && s.volume < -1e-3*s.unsignedVolume:
			job.Add(insideOut, where, "it is closed, and its faces point inward")
		case 2*s.opposed.count > count:
			job.Add(insideOut, where, "%d of its %d triangles face away from their own normals", s.opposed.count, count)
		case s.opposedArea > littleArea*s.area:
			job.Add(flippedFace, where, "%d of its %d triangles face away from their own normals, first triangle %d; they are %.3g%% of its area",
				s.opposed.count, count, s.opposed.first, math.Round(1000*s.opposedArea/s.area)/10)
		case s.opposed.count == 0 && s.undirected == 0 && s.directed != 0:
			job.Add(flippedFace, where, "it is closed, but some of its faces are wound against their neighbours")
		}
	}
}

// borrowedMeshes are those of a Quake player's weapon. That is a model of its own, whose faults every player would repeat.
func borrowedMeshes(model *scene.Model) []bool {
	borrowed := make([]bool, len(model.Meshes))
	for _, part := range model.Parts {
		borrowed[part.Mesh] = part.Optional && (model.Format == "md2" || model.Format == "md3")
	}
	return borrowed
}

// occurrences counts triangles or vertices.
type occurrences struct{ count, first int }

func (t *occurrences) add(index int) {
	t.count++
	if t.count == 1 {
		t.first = index
	}
}

// A meshAnalysis is what one pass over a mesh finds. Its edges are summed as hashes, so that none has to be stored.
type meshAnalysis struct {
	degenerates, opposed occurrences
	// undirected is 0 when each edge has a partner, and directed when that partner also runs the other way.
	undirected, directed   uint64
	volume, unsignedVolume float64 // with and without its sign
	area, opposedArea      float64
}

func analyze(mesh *scene.Mesh) (s meshAnalysis) {
	const thinnest = 1e-7 // a triangle's height over its length, at the precision of float32
	apex := Widen(mesh.Positions[mesh.Indices[0]])
	for t := range mesh.TriangleCount() {
		triangle := mesh.Indices[3*t : 3*t+3]
		for c, v := range triangle {
			if from, to := hashPoint(mesh.Positions[v]), hashPoint(mesh.Positions[triangle[(c+1)%3]]); from != to {
				s.undirected ^= mix(from + to)
				s.directed += mix(from+bits.RotateLeft64(to, 23)) - mix(to+bits.RotateLeft64(from, 23))
			}
		}
		a := Widen(mesh.Positions[triangle[0]])
		ab, ac := Widen(mesh.Positions[triangle[1]]).Sub(a), Widen(mesh.Positions[triangle[2]]).Sub(a)
		normal := ab.Cross(ac)
		area, cone := math.Sqrt(normal.Dot(normal)), a.Sub(apex).Dot(normal)
		s.volume, s.unsignedVolume = s.volume+cone, s.unsignedVolume+math.Abs(cone)
		s.area += area
		if area <= thinnest*max(ab.Dot(ab), ac.Dot(ac)) {
			if !separatedByMorph(mesh, triangle) {
				s.degenerates.add(t)
			}
		} else if opposesNormals(mesh, triangle, Narrow(normal.Mul(1/area))) {
			s.opposed.add(t)
			s.opposedArea += area
		}
	}
	return s
}

// separatedByMorph reports whether a target moves a triangle's vertices apart.
func separatedByMorph(mesh *scene.Mesh, triangle []uint32) bool {
	for i := range mesh.Targets {
		a, _ := mesh.Targets[i].Offsets(int(triangle[0]))
		b, _ := mesh.Targets[i].Offsets(int(triangle[1]))
		c, _ := mesh.Targets[i].Offsets(int(triangle[2]))
		if a != b || a != c {
			return true
		}
	}
	return false
}

// opposesNormals allows for smoothing, which at a fold may leave a normal somewhat behind its face.
func opposesNormals(mesh *scene.Mesh, triangle []uint32, face mgl32.Vec3) bool {
	const behind = -0.7 // a cosine
	for _, v := range triangle {
		if len(mesh.Normals) == 0 || mesh.Normals[v].Dot(face) >= 0 || Unit(mesh.Normals[v]).Dot(face) > behind {
			return false
		}
	}
	return true
}

func hashPoint(p mgl32.Vec3) (hash uint64) {
	for _, number := range p {
		hash = mix(hash + uint64(math.Float32bits(number+0)) + 1) // the sum makes 0 of -0
	}
	return hash
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
