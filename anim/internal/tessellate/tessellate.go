// Package tessellate cuts Bezier patches into triangles, and smooths triangle meshes by making patches of them first.
//
//	divisions = tessellate.DivisionsWithinLimit(model, divisions, smooth)
//	meshes := tessellate.Meshes(model, divisions, smooth)
package tessellate

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// MaxVertices bounds the memory that a tessellation takes. Eight vertices of a morph target count as one.
const MaxVertices = 4_000_000

// VertexCount returns how many vertices n divisions would make, counted as for MaxVertices.
func VertexCount(model *scene.Model, n int, smooth bool) (total int) {
	for i := range model.Meshes {
		mesh, vertices := &model.Meshes[i], 0
		for _, patch := range mesh.Patches {
			vertices += (n + 1) * (n + 2) / 2
			if patch.Columns > 0 {
				vertices += n * (n + 1) / 2
			}
		}
		if smooth && smoothable(mesh) {
			vertices = mesh.TriangleCount() * (n + 1) * (n + 2) / 2
		}
		total += vertices + vertices*len(mesh.Targets)/8
	}
	return total
}

// DivisionsWithinLimit returns the most divisions, up to n, that MaxVertices allows.
func DivisionsWithinLimit(model *scene.Model, n int, smooth bool) int {
	for n > 1 && VertexCount(model, n, smooth) > MaxVertices {
		n--
	}
	return n
}

// Meshes returns the model's meshes, with each edge of a patch cut into that many divisions.
func Meshes(model *scene.Model, divisions int, smooth bool) []scene.Mesh {
	meshes := slices.Clone(model.Meshes)
	for i := range meshes {
		if mesh := &meshes[i]; len(mesh.Patches) > 0 || smooth && smoothable(mesh) {
			mesh.Targets = denseTargets(mesh)
		}
	}
	if smooth {
		toPNTriangles(model, meshes)
	}
	grids := map[patchKind]*patchGrid{}
	for i, control := range meshes {
		if len(control.Patches) > 0 {
			t := tessellator{control: &control, divisions: divisions, grids: grids}
			meshes[i] = t.mesh()
			compactLike(&meshes[i], &model.Meshes[i])
		}
	}
	return meshes
}

// denseTargets returns a mesh's morph targets in the form that a patch can index.
func denseTargets(mesh *scene.Mesh) []scene.Target {
	targets := slices.Clone(mesh.Targets)
	for i := range targets {
		targets[i] = targets[i].Dense(len(mesh.Positions))
	}
	return targets
}

// compactLike makes sparse again the targets that were so before the tessellation.
func compactLike(mesh, source *scene.Mesh) {
	for i := range source.Targets {
		if source.Targets[i].Sparse() {
			mesh.Targets[i] = mesh.Targets[i].Compact(len(mesh.Positions))
		}
	}
}

// A patchGrid is the vertices and triangles that every patch of a kind is cut into.
type patchGrid struct {
	stencils []stencil
	indices  []uint32
}

func newPatchGrid(kind patchKind, n int) *patchGrid {
	g := &patchGrid{}
	for row := range n + 1 {
		width := n + 1
		if kind.columns == 0 {
			width -= row
		}
		for column := range width {
			a := uint32(len(g.stencils))
			above := a + uint32(width)
			g.stencils = append(g.stencils, kind.stencilAt(float64(column), float64(row), float64(n)))
			if row == n || column == width-1 {
				continue
			}
			g.indices = append(g.indices, a, a+1, above)
			if kind.columns > 0 || column < width-2 {
				g.indices = append(g.indices, a+1, above+1, above)
			}
		}
	}
	return g
}

type tessellator struct {
	control   *scene.Mesh
	divisions int
	grids     map[patchKind]*patchGrid
	vertices  int
}

func (t *tessellator) gridOf(patch *scene.Patch) *patchGrid {
	kind := kindOf(patch)
	if t.grids[kind] == nil {
		t.grids[kind] = newPatchGrid(kind, t.divisions)
	}
	return t.grids[kind]
}

// eachVertex visits the vertices in the order of the tessellation.
func (t *tessellator) eachVertex(visit func(v int, patch *scene.Patch, terms []term)) {
	v := 0
	for p := range t.control.Patches {
		patch := &t.control.Patches[p]
		stencils := t.gridOf(patch).stencils
		for i := range stencils {
			visit(v, patch, stencils[i].position)
			v++
		}
	}
}

func (t *tessellator) mesh() scene.Mesh {
	control := t.control
	mesh := scene.Mesh{Name: control.Name, Material: control.Material, Detail: control.Detail, Net: controlNet(control)}
	for p := range control.Patches {
		grid := t.gridOf(&control.Patches[p])
		first := len(mesh.Indices)
		for _, index := range grid.indices {
			mesh.Indices = append(mesh.Indices, uint32(t.vertices)+index)
		}
		t.vertices += len(grid.stencils)
		if control.Patches[p].Flipped {
			slices.Reverse(mesh.Indices[first:])
		}
	}
	mesh.Positions, mesh.Normals = t.evaluate(&scene.Target{})
	for i := range control.Targets {
		target := scene.Target{Name: control.Targets[i].Name}
		target.Positions, target.Normals = t.evaluate(&control.Targets[i])
		for v := range target.Positions {
			target.Positions[v] = target.Positions[v].Sub(mesh.Positions[v])
			target.Normals[v] = target.Normals[v].Sub(mesh.Normals[v])
		}
		mesh.Targets = append(mesh.Targets, target)
	}
	for _, set := range control.UVs {
		mesh.UVs = append(mesh.UVs, interpolate(t, set))
	}
	mesh.Colors = interpolate(t, control.Colors)
	mesh.Tangents = interpolate(t, control.Tangents)
	for v, tangent := range mesh.Tangents {
		along, normal := vecmath.To64(tangent.Vec3()), vecmath.To64(mesh.Normals[v])
		mesh.Tangents[v] = vecmath.To32(vecmath.Unit(along.Sub(normal.Mul(normal.Dot(along))))).Vec4(1)
		if tangent[3] < 0 {
			mesh.Tangents[v][3] = -1
		}
	}
	mesh.DualQuaternionBlend = mapScalars(control.DualQuaternionBlend, func(values []scalar) []scalar { return interpolate(t, values) })
	mesh.Weights = t.skinWeights(mesh.Positions)
	return mesh
}

// evaluate returns the surface with a morph target added. Control points that have normals hand them on, since those of curved
// triangles do not meet across an edge.
func (t *tessellator) evaluate(target *scene.Target) (positions, normals []mgl32.Vec3) {
	controlNormals := t.control.Normals
	if len(controlNormals) > 0 && len(target.Normals) > 0 {
		controlNormals = slices.Clone(controlNormals)
		for v, offset := range target.Normals {
			controlNormals[v] = controlNormals[v].Add(offset)
		}
	}
	normals = interpolate(t, controlNormals)
	for v, normal := range normals {
		normals[v] = vecmath.To32(vecmath.Unit(vecmath.To64(normal)))
	}
	positions = make([]mgl32.Vec3, 0, t.vertices)
	var s surface
	for p := range t.control.Patches {
		patch := &t.control.Patches[p]
		s.load(patch, t.control.Positions, target.Positions)
		stencils := t.gridOf(patch).stencils
		for i := range stencils {
			positions = append(positions, vecmath.To32(s.position(&stencils[i])))
			if len(controlNormals) == 0 {
				normals = append(normals, vecmath.To32(s.normal(&stencils[i])))
			}
		}
	}
	return positions, normals
}

type vector[T any] interface {
	Add(T) T
	Mul(float32) T
}

// interpolate blends an attribute of the control points over the surface.
func interpolate[T vector[T]](t *tessellator, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	blended := make([]T, t.vertices)
	t.eachVertex(func(v int, patch *scene.Patch, terms []term) {
		// From the first point, so that a value that is the same at all of them stays exactly so.
		first := values[patch.Points[terms[0].point]]
		total := first
		negated := first.Mul(-1)
		for _, term := range terms[1:] {
			total = total.Add(values[patch.Points[term.point]].Add(negated).Mul(float32(term.weight)))
		}
		blended[v] = total
	})
	return blended
}

// A scalar is a vector of one number.
type scalar float32

func (s scalar) Add(other scalar) scalar   { return s + other }
func (s scalar) Mul(factor float32) scalar { return s * scalar(factor) }

// mapScalars passes numbers through a function that takes vectors.
func mapScalars(values []float32, through func([]scalar) []scalar) (results []float32) {
	scalars := make([]scalar, len(values))
	for i, value := range values {
		scalars[i] = scalar(value)
	}
	for _, result := range through(scalars) {
		results = append(results, float32(result))
	}
	return results
}

// controlNet returns the control points, joined by lines.
func controlNet(control *scene.Mesh) *scene.Mesh {
	net := &scene.Mesh{Primitive: scene.Lines, Positions: control.Positions, Weights: control.Weights, Targets: control.Targets}
	net.DualQuaternionBlend = control.DualQuaternionBlend
	for p := range control.Patches {
		patch := &control.Patches[p]
		join := func(a, b int) {
			automatic := func(in [4]int) bool { return kindOf(patch).auto && (in[0] == a || in[0] == b) }
			if patch.Columns == 0 || !slices.ContainsFunc(quadInteriors, automatic) {
				net.Indices = append(net.Indices, patch.Points[a], patch.Points[b])
			}
		}
		for i := 0; i < 9 && patch.Columns == 0; i++ {
			join(triangleEdges[i/3][i%3], triangleEdges[i/3][i%3+1])
		}
		for i := 0; i < len(patch.Points) && patch.Columns > 0; i++ {
			if i%patch.Columns > 0 {
				join(i-1, i)
			}
			if i >= patch.Columns {
				join(i-patch.Columns, i)
			}
		}
	}
	return net
}
