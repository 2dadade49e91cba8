package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// This file makes a triangle patch of each triangle: Vlachos's curved PN triangle, raised to a quartic.

// cornerOfPoint holds the corner whose weights each point of a triangle patch takes.
var cornerOfPoint = [scene.TrianglePatchPoints]int{0, 1, 2, 0, 1, 1, 2, 2, 0, 0, 1, 2}

// pointShares holds where each point lies in a flat triangle.
var pointShares = func() (shares [scene.TrianglePatchPoints]mgl32.Vec3) {
	for corner, edge := range triangleEdges {
		for step, point := range edge {
			shares[point] = mgl32.Vec3{}
			shares[point][corner], shares[point][(corner+1)%3] = float32(3-step)/3, float32(step)/3
		}
		inner := triangleInteriors[corner][0]
		shares[inner] = mgl32.Vec3{0.25, 0.25, 0.25}
		shares[inner][corner] = 0.5
	}
	return shares
}()

func smoothable(mesh *scene.Mesh) bool {
	return len(mesh.Patches) == 0 && mesh.TriangleCount() > 0
}

// A halfEdge leaves one place for another. All triangles that share it must give it the same handle, in whatever mesh
// they are, or the surface cracks.
type halfEdge struct {
	space    int
	from, to mgl32.Vec3
}

type vertexRef struct{ mesh, vertex int32 }

// A curver knows, for each half edge, the first two vertices with different normals that it leaves from.
type curver struct {
	model   *scene.Model
	numbers [][]int32 // by mesh: the half edge of each handle of each triangle
	sides   [][2]vertexRef
}

// curveTriangles replaces the meshes that can be smoothed with their control points.
func curveTriangles(model *scene.Model, meshes []scene.Mesh) {
	c := curver{model: &scene.Model{Parts: model.Parts, Meshes: slices.Clone(meshes)}, numbers: make([][]int32, len(meshes))}
	for i := range meshes {
		if smoothable(&meshes[i]) {
			c.model.Meshes[i].Normals = allNormals(&meshes[i])
		}
	}
	c.findSides()
	for i := range meshes {
		if smoothable(&meshes[i]) {
			meshes[i] = c.controlMesh(i)
		}
	}
}

// allNormals gives a vertex that has none the mean of the faces at its position.
func allNormals(mesh *scene.Mesh) []mgl32.Vec3 {
	if len(mesh.Normals) > 0 && !slices.Contains(mesh.Normals, mgl32.Vec3{}) {
		return mesh.Normals
	}
	sums := map[mgl32.Vec3]mgl64.Vec3{}
	for t := range mesh.TriangleCount() {
		a, b, c := triangle(mesh, mesh.Positions, t)
		for _, v := range mesh.Indices[3*t : 3*t+3] {
			sums[mesh.Positions[v]] = sums[mesh.Positions[v]].Add(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	normals := make([]mgl32.Vec3, len(mesh.Positions))
	copy(normals, mesh.Normals)
	for v, normal := range normals {
		if normal == (mgl32.Vec3{}) {
			normals[v] = narrow(unit(sums[mesh.Positions[v]]))
		}
	}
	return normals
}

func (c *curver) findSides() {
	spaces := make([]int, len(c.model.Meshes)) // skinned meshes share one, and rigid ones that of their node
	for _, part := range c.model.Parts {
		if part.Skin == scene.None {
			spaces[part.Mesh] = 2 + part.Node
		}
	}
	known := map[halfEdge]int32{}
	for m := range c.model.Meshes {
		mesh := &c.model.Meshes[m]
		if !smoothable(mesh) {
			continue
		}
		for corners := range slices.Chunk(mesh.Indices, 3) {
			for handle := range 6 {
				from, to := handleEnds(corners, handle)
				key, here := halfEdge{spaces[m], mesh.Positions[from], mesh.Positions[to]}, vertexRef{int32(m), int32(from)}
				number, met := known[key]
				if !met {
					number = int32(len(c.sides))
					known[key], c.sides = number, append(c.sides, [2]vertexRef{here, here})
				}
				if sides := &c.sides[number]; sides[0] == sides[1] && c.normal(sides[0], scene.None) != c.normal(here, scene.None) {
					sides[1] = here
				}
				c.numbers[m] = append(c.numbers[m], number)
			}
		}
	}
}

// handleEnds counts handles in the order of a triangle patch.
func handleEnds(corners []uint32, handle int) (from, to uint32) {
	return corners[cornerOfPoint[3+handle]], corners[cornerOfPoint[3+(handle^1)]]
}

func (c *curver) normal(ref vertexRef, target int) mgl64.Vec3 {
	mesh := &c.model.Meshes[ref.mesh]
	normal := mesh.Normals[ref.vertex]
	if target != scene.None && target < len(mesh.Targets) && len(mesh.Targets[target].Normals) > 0 {
		normal = normal.Add(mesh.Targets[target].Normals[ref.vertex])
	}
	return unit(widen(normal))
}

// leave returns the part of an edge that lies in the surface at its start: in the tangent plane or, on a crease, along the
// line where the two planes meet.
func (c *curver) leave(edge mgl64.Vec3, sides [2]vertexRef, target int) mgl64.Vec3 {
	const leastCreaseSine = 0.2 // under about 12 degrees, rounding in the normals would swing that line about
	first, second := c.normal(sides[0], target), c.normal(sides[1], target)
	if crease := first.Cross(second); crease.Len() > leastCreaseSine {
		return crease.Mul(edge.Dot(crease) / crease.LenSqr())
	}
	if first.Dot(second) < 0 { // the two sides of a sheet
		second = second.Mul(-1)
	}
	normal := unit(first.Add(second))
	return edge.Sub(normal.Mul(edge.Dot(normal)))
}

// points returns a mesh's control points with one target added, or with none.
func (c *curver) points(m, target int) []mgl32.Vec3 {
	mesh := &c.model.Meshes[m]
	points := make([]mgl32.Vec3, 0, mesh.TriangleCount()*scene.TrianglePatchPoints)
	for t := range mesh.TriangleCount() {
		var p [scene.TrianglePatchPoints]mgl64.Vec3
		var middle mgl64.Vec3
		for k, v := range mesh.Indices[3*t : 3*t+3] {
			if p[k] = widen(mesh.Positions[v]); target != scene.None && len(mesh.Targets[target].Positions) > 0 {
				p[k] = p[k].Add(widen(mesh.Targets[target].Positions[v]))
			}
			middle = middle.Sub(p[k].Mul(1.0 / 6))
		}
		for handle := range 6 {
			from, to := p[cornerOfPoint[3+handle]], p[cornerOfPoint[3+(handle^1)]]
			p[3+handle] = from.Add(c.leave(to.Sub(from), c.sides[c.numbers[m][6*t+handle]], target).Mul(1.0 / 3))
			middle = middle.Add(p[3+handle].Mul(0.25))
		}
		for _, in := range triangleInteriors {
			p[in[0]] = p[in[1]].Add(p[in[2]]).Mul(0.25).Add(middle.Mul(0.5))
		}
		for _, point := range p {
			points = append(points, narrow(point))
		}
	}
	return points
}

func (c *curver) controlMesh(m int) scene.Mesh {
	mesh := &c.model.Meshes[m]
	control := scene.Mesh{
		Name: mesh.Name, Material: mesh.Material, Detail: mesh.Detail, Positions: c.points(m, scene.None),
		Normals: acrossPoints(mesh, mesh.Normals), Tangents: acrossPoints(mesh, mesh.Tangents), Colors: acrossPoints(mesh, mesh.Colors),
	}
	for _, set := range mesh.UVs {
		control.UVs = append(control.UVs, acrossPoints(mesh, set))
	}
	for _, set := range mesh.Weights {
		control.Weights = append(control.Weights, scene.WeightSet{Joints: fromCorners(mesh, set.Joints), Weights: fromCorners(mesh, set.Weights)})
	}
	for t, target := range mesh.Targets {
		offsets := c.points(m, t)
		for v := range offsets {
			offsets[v] = offsets[v].Sub(control.Positions[v])
		}
		control.Targets = append(control.Targets, scene.Target{Name: target.Name, Positions: offsets, Normals: acrossPoints(mesh, target.Normals)})
	}
	numbers := make([]uint32, len(control.Positions))
	for v := range numbers {
		numbers[v] = uint32(v)
	}
	for points := range slices.Chunk(numbers, scene.TrianglePatchPoints) {
		control.Patches = append(control.Patches, scene.Patch{Points: points})
	}
	return control
}

// acrossPoints gives the control points values that blend back to a linear spread between the corners.
func acrossPoints[T vector[T]](mesh *scene.Mesh, values []T) (spread []T) {
	if len(values) == 0 {
		return nil
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		a := values[corners[0]]
		toB, toC := values[corners[1]].Add(a.Mul(-1)), values[corners[2]].Add(a.Mul(-1))
		for _, shares := range pointShares {
			spread = append(spread, a.Add(toB.Mul(shares[1])).Add(toC.Mul(shares[2])))
		}
	}
	return spread
}

func fromCorners[T any](mesh *scene.Mesh, values []T) (copied []T) {
	for corners := range slices.Chunk(mesh.Indices, 3) {
		for _, corner := range cornerOfPoint {
			copied = append(copied, values[corners[corner]])
		}
	}
	return copied
}
