package tessellate

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// This file makes a triangle patch of each triangle: Vlachos's curved PN triangle, elevated to a quartic.

// vertexOfPoint holds the vertex whose weights each point of a triangle patch takes.
var vertexOfPoint = [scene.TrianglePatchPoints]int{0, 1, 2, 0, 1, 1, 2, 2, 0, 0, 1, 2}

// pointBarycentrics holds the barycentric coordinates of each control point in a flat triangle.
var pointBarycentrics = func() (coordinates [scene.TrianglePatchPoints]mgl32.Vec3) {
	for vertex, edge := range triangleEdges {
		for step, point := range edge {
			coordinates[point] = mgl32.Vec3{}
			coordinates[point][vertex] = float32(3-step) / 3
			coordinates[point][(vertex+1)%3] = float32(step) / 3
		}
		inner := triangleInteriors[vertex][0]
		coordinates[inner] = mgl32.Vec3{0.25, 0.25, 0.25}
		coordinates[inner][vertex] = 0.5
	}
	return coordinates
}()

func smoothable(mesh *scene.Mesh) bool {
	return len(mesh.Patches) == 0 && mesh.TriangleCount() > 0
}

// A halfEdge runs from one position to another. All triangles that share it must give it the same handle, in whatever mesh
// they are, or the surface cracks.
type halfEdge struct {
	space    int
	from, to mgl32.Vec3
}

type vertexRef struct{ mesh, vertex int32 }

// A pnBuilder knows, for each half edge, the first two vertices with different normals that it leaves from.
type pnBuilder struct {
	model     *scene.Model
	halfEdges [][]int32 // by mesh: the half edge of each handle of each triangle
	sides     [][2]vertexRef
}

// toPNTriangles replaces the meshes that can be smoothed with their control points.
func toPNTriangles(model *scene.Model, meshes []scene.Mesh) {
	c := pnBuilder{model: &scene.Model{Parts: model.Parts, Meshes: slices.Clone(meshes)}, halfEdges: make([][]int32, len(meshes))}
	for i := range meshes {
		if smoothable(&meshes[i]) {
			c.model.Meshes[i].Normals = completeNormals(&meshes[i])
		}
	}
	c.findSides()
	for i := range meshes {
		if smoothable(&meshes[i]) {
			meshes[i] = c.controlMesh(i)
		}
	}
}

// completeNormals gives a vertex that has none the mean of the faces at its position.
func completeNormals(mesh *scene.Mesh) []mgl32.Vec3 {
	if len(mesh.Normals) > 0 && !slices.Contains(mesh.Normals, mgl32.Vec3{}) {
		return mesh.Normals
	}
	sums := map[mgl32.Vec3]mgl64.Vec3{}
	for t := range mesh.TriangleCount() {
		a, b, c := vecmath.Triangle(mesh.Indices, mesh.Positions, t)
		for _, v := range mesh.Indices[3*t : 3*t+3] {
			sums[mesh.Positions[v]] = sums[mesh.Positions[v]].Add(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	normals := make([]mgl32.Vec3, len(mesh.Positions))
	copy(normals, mesh.Normals)
	for v, normal := range normals {
		if normal == (mgl32.Vec3{}) {
			normals[v] = vecmath.To32(vecmath.Unit(sums[mesh.Positions[v]]))
		}
	}
	return normals
}

func (c *pnBuilder) findSides() {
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
		for triangle := range slices.Chunk(mesh.Indices, 3) {
			for handle := range 6 {
				from, to := handleEnds(triangle, handle)
				key, here := halfEdge{spaces[m], mesh.Positions[from], mesh.Positions[to]}, vertexRef{int32(m), int32(from)}
				index, found := known[key]
				if !found {
					index = int32(len(c.sides))
					known[key] = index
					c.sides = append(c.sides, [2]vertexRef{here, here})
				}
				if sides := &c.sides[index]; sides[0] == sides[1] && c.normal(sides[0], scene.None) != c.normal(here, scene.None) {
					sides[1] = here
				}
				c.halfEdges[m] = append(c.halfEdges[m], index)
			}
		}
	}
}

// handleEnds counts handles in the order of a triangle patch.
func handleEnds(triangle []uint32, handle int) (from, to uint32) {
	return triangle[vertexOfPoint[3+handle]], triangle[vertexOfPoint[3+(handle^1)]]
}

func (c *pnBuilder) normal(ref vertexRef, target int) mgl64.Vec3 {
	mesh := &c.model.Meshes[ref.mesh]
	normal := mesh.Normals[ref.vertex]
	if target != scene.None && target < len(mesh.Targets) && len(mesh.Targets[target].Normals) > 0 {
		normal = normal.Add(mesh.Targets[target].Normals[ref.vertex])
	}
	return vecmath.Unit(vecmath.To64(normal))
}

// projectEdge returns the part of an edge that lies in the surface at its start: in the tangent plane or, on a crease, along the
// line where the two planes meet.
func (c *pnBuilder) projectEdge(edge mgl64.Vec3, sides [2]vertexRef, target int) mgl64.Vec3 {
	const minCreaseSine = 0.2 // under about 12 degrees, rounding in the normals would swing that line about
	first, second := c.normal(sides[0], target), c.normal(sides[1], target)
	if crease := first.Cross(second); crease.Len() > minCreaseSine {
		return crease.Mul(edge.Dot(crease) / crease.LenSqr())
	}
	if first.Dot(second) < 0 { // the two sides of a sheet
		second = second.Mul(-1)
	}
	normal := vecmath.Unit(first.Add(second))
	return edge.Sub(normal.Mul(edge.Dot(normal)))
}

// points returns a mesh's control points with one target added, or with none.
func (c *pnBuilder) points(m, target int) []mgl32.Vec3 {
	mesh := &c.model.Meshes[m]
	points := make([]mgl32.Vec3, 0, mesh.TriangleCount()*scene.TrianglePatchPoints)
	for t := range mesh.TriangleCount() {
		var p [scene.TrianglePatchPoints]mgl64.Vec3
		var middle mgl64.Vec3
		for k, v := range mesh.Indices[3*t : 3*t+3] {
			p[k] = vecmath.To64(mesh.Positions[v])
			if target != scene.None && len(mesh.Targets[target].Positions) > 0 {
				p[k] = p[k].Add(vecmath.To64(mesh.Targets[target].Positions[v]))
			}
			middle = middle.Sub(p[k].Mul(1.0 / 6))
		}
		for handle := range 6 {
			from, to := p[vertexOfPoint[3+handle]], p[vertexOfPoint[3+(handle^1)]]
			p[3+handle] = from.Add(c.projectEdge(to.Sub(from), c.sides[c.halfEdges[m][6*t+handle]], target).Mul(1.0 / 3))
			middle = middle.Add(p[3+handle].Mul(0.25))
		}
		for _, in := range triangleInteriors {
			p[in[0]] = p[in[1]].Add(p[in[2]]).Mul(0.25).Add(middle.Mul(0.5))
		}
		for _, point := range p {
			points = append(points, vecmath.To32(point))
		}
	}
	return points
}

func (c *pnBuilder) controlMesh(m int) scene.Mesh {
	mesh := &c.model.Meshes[m]
	control := scene.Mesh{
		Name: mesh.Name, Material: mesh.Material, Detail: mesh.Detail, Positions: c.points(m, scene.None),
		Normals: interpolateToPoints(mesh, mesh.Normals), Tangents: interpolateToPoints(mesh, mesh.Tangents), Colors: interpolateToPoints(mesh, mesh.Colors),
	}
	for _, set := range mesh.UVs {
		control.UVs = append(control.UVs, interpolateToPoints(mesh, set))
	}
	control.DualQuaternionBlend = mapScalars(mesh.DualQuaternionBlend, func(values []scalar) []scalar { return interpolateToPoints(mesh, values) })
	for _, set := range mesh.Weights {
		control.Weights = append(control.Weights, scene.WeightSet{Joints: copyToPoints(mesh, set.Joints), Weights: copyToPoints(mesh, set.Weights)})
	}
	for t, target := range mesh.Targets {
		offsets := c.points(m, t)
		for v := range offsets {
			offsets[v] = offsets[v].Sub(control.Positions[v])
		}
		control.Targets = append(control.Targets, scene.Target{Name: target.Name, Positions: offsets, Normals: interpolateToPoints(mesh, target.Normals)})
	}
	indices := make([]uint32, len(control.Positions))
	for v := range indices {
		indices[v] = uint32(v)
	}
	for points := range slices.Chunk(indices, scene.TrianglePatchPoints) {
		control.Patches = append(control.Patches, scene.Patch{Points: points})
	}
	return control
}

// interpolateToPoints gives the control points values that the patch turns back into a linear interpolation.
func interpolateToPoints[T vector[T]](mesh *scene.Mesh, values []T) (interpolated []T) {
	if len(values) == 0 {
		return nil
	}
	for triangle := range slices.Chunk(mesh.Indices, 3) {
		a := values[triangle[0]]
		toB := values[triangle[1]].Add(a.Mul(-1))
		toC := values[triangle[2]].Add(a.Mul(-1))
		for _, at := range pointBarycentrics {
			interpolated = append(interpolated, a.Add(toB.Mul(at[1])).Add(toC.Mul(at[2])))
		}
	}
	return interpolated
}

func copyToPoints[T any](mesh *scene.Mesh, values []T) (copied []T) {
	for triangle := range slices.Chunk(mesh.Indices, 3) {
		for _, vertex := range vertexOfPoint {
			copied = append(copied, values[triangle[vertex]])
		}
	}
	return copied
}
