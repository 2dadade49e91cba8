package geometry

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/alloc"
	"plinth/scene"
)

// A vector is a Vec3 for the loops over every triangle. The compiler keeps a struct in registers, and an array not.
type vector struct{ x, y, z float32 }

func vectorOf(v *mgl32.Vec3) vector { return vector{v[0], v[1], v[2]} }

func (a vector) store(into *mgl32.Vec3) { into[0], into[1], into[2] = a.x, a.y, a.z }

func (a vector) plus(b vector) vector { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }

func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a vector) dot(b vector) float32 { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) unit() vector {
	x, y, z := float64(a.x), float64(a.y), float64(a.z)
	length := math.Sqrt(x*x + y*y + z*z)
	if !(length > 0 && length <= math.MaxFloat64) {
		return vector{}
	}
	scale := 1 / length
	return vector{float32(x * scale), float32(y * scale), float32(z * scale)}
}

// Unit returns the direction of a vector, or zero if it has none.
func Unit(v mgl32.Vec3) mgl32.Vec3 {
	vectorOf(&v).unit().store(&v)
	return v
}

// areaNormal is the normal of triangle t, as long as twice its area.
func areaNormal(positions []mgl32.Vec3, indices []uint32, t int) vector {
	first := vectorOf(&positions[indices[3*t]])
	a := vectorOf(&positions[indices[3*t+1]]).minus(first)
	b := vectorOf(&positions[indices[3*t+2]]).minus(first)
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// FaceNormal returns the unit normal of triangle t.
func FaceNormal(mesh *scene.Mesh, t int) (normal mgl32.Vec3) {
	areaNormal(mesh.Positions, mesh.Indices, t).unit().store(&normal)
	return normal
}

// SmoothNormals returns normals that are the same for all vertices at one position, so that UV seams do not show.
func SmoothNormals(positions []mgl32.Vec3, indices []uint32) []mgl32.Vec3 {
	groups, _ := groupByPosition(positions)
	return SharedNormals(positions, indices, groups)
}

// SharedNormals returns normals that are the same for all vertices of one group.
func SharedNormals(positions []mgl32.Vec3, indices, groups []uint32) []mgl32.Vec3 {
	if len(groups) == 0 {
		return nil
	}
	sums := make([]mgl32.Vec3, slices.Max(groups)+1)
	for t := range len(indices) / 3 {
		normal := areaNormal(positions, indices, t)
		for _, v := range indices[3*t : 3*t+3] {
			sum := &sums[groups[v]]
			vectorOf(sum).plus(normal).store(sum)
		}
	}
	for g := range sums {
		vectorOf(&sums[g]).unit().store(&sums[g])
	}
	return Pick(sums, groups)
}

// AddCreasedNormals smooths a mesh except where its faces meet at a sharp edge, and splits vertices there.
func AddCreasedNormals(mesh *scene.Mesh) {
	const creaseCosine = 0.6 // 53 degrees: an octagonal prism is round, and a hexagonal one is not
	// A fan keeps only so many directions, which bounds the work at a pole or a cone's tip.
	const maxFans = 16

	type fan struct {
		first, sum vector // the unit normal of its first face, and the sum of all
		next       int32  // another fan at the same position, or -1
	}
	groups, count := groupByPosition(mesh.Positions)
	fans := alloc.Make[fan](count)[:0]
	heads := make([]int32, count)
	for g := range heads {
		heads[g] = -1
	}
	fanOf := alloc.Make[uint32](len(mesh.Indices))
	for t := range mesh.TriangleCount() {
		normal := areaNormal(mesh.Positions, mesh.Indices, t)
		unit := normal.unit()
		for corner := 3 * t; corner < 3*t+3; corner++ {
			g := groups[mesh.Indices[corner]]
			f := heads[g]
			for tries := 1; f >= 0 && tries < maxFans && fans[f].first.dot(unit) < creaseCosine && unit != (vector{}); tries++ {
				f = fans[f].next
			}
			if f < 0 {
				f = int32(len(fans))
				fans = append(fans, fan{first: unit, next: heads[g]})
				heads[g] = f
			}
			fans[f].sum = fans[f].sum.plus(normal)
			fanOf[corner] = uint32(f)
		}
	}
	chosen := split(mesh, fanOf)
	mesh.Normals = alloc.Make[mgl32.Vec3](len(chosen))
	for v, f := range chosen {
		if f != unused {
			fans[f].sum.unit().store(&mesh.Normals[v])
		}
	}
}

const unused = math.MaxUint32

// split copies vertices until all face corners that share one have the same class. It returns each vertex's class.
func split(mesh *scene.Mesh, classOfCorner []uint32) []uint32 {
	classes := make([]uint32, len(mesh.Positions))
	for v := range classes {
		classes[v] = unused
	}
	var extra []uint32
	copies := map[[2]uint32]uint32{}
	for corner, class := range classOfCorner {
		v := mesh.Indices[corner]
		if classes[v] == unused {
			classes[v] = class
		}
		if classes[v] == class {
			continue
		}
		copied, made := copies[[2]uint32{v, class}]
		if !made {
			copied = uint32(len(classes))
			copies[[2]uint32{v, class}] = copied
			classes = append(classes, class)
			extra = append(extra, v)
		}
		mesh.Indices[corner] = copied
	}
	if len(extra) > 0 {
		gather(mesh, append(Sequence(len(mesh.Positions)), extra...))
	}
	return classes
}

// addTangents splits the vertices on a seam where the texture is mirrored.
func addTangents(mesh *scene.Mesh, uvSet int) {
	if mesh.Primitive != scene.Triangles || uvSet >= len(mesh.UVs) || len(mesh.UVs[uvSet]) == 0 {
		return
	}
	const upright, mirrored = 0, 1
	along := make([]mgl32.Vec3, mesh.TriangleCount())
	handedness := make([]uint32, len(mesh.Indices))
	for t := range along {
		i, uv := mesh.Indices[3*t:3*t+3], mesh.UVs[uvSet]
		ab := mesh.Positions[i[1]].Sub(mesh.Positions[i[0]])
		ac := mesh.Positions[i[2]].Sub(mesh.Positions[i[0]])
		toB, toC := uv[i[1]].Sub(uv[i[0]]), uv[i[2]].Sub(uv[i[0]])
		along[t] = Unit(ab.Mul(toC[1]).Sub(ac.Mul(toB[1])))
		// V grows downward, so an unmirrored triangle winds clockwise in (u, v).
		if toB[0]*toC[1]-toC[0]*toB[1] > 0 {
			handedness[3*t], handedness[3*t+1], handedness[3*t+2] = mirrored, mirrored, mirrored
		} else {
			along[t] = along[t].Mul(-1)
		}
	}
	classes := split(mesh, handedness)
	sums := make([]mgl32.Vec3, len(classes))
	for corner, v := range mesh.Indices {
		sums[v] = sums[v].Add(along[corner/3])
	}
	mesh.Tangents = make([]mgl32.Vec4, len(sums))
	for v, tangent := range sums {
		if len(mesh.Normals) > 0 {
			normal := Unit(mesh.Normals[v])
			tangent = tangent.Sub(normal.Mul(normal.Dot(tangent)))
		}
		mesh.Tangents[v] = Unit(tangent).Vec4(1)
		if classes[v] != upright {
			mesh.Tangents[v][3] = -1
		}
	}
}
