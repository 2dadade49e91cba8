package anim

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// How many pieces each edge of a patch is cut into.
const (
	DefaultDivisions = 8
	MaxDivisions     = 64
)

// mostTessellated bounds the memory that a tessellation takes. It counts vertices, and eight of a target's as one.
const mostTessellated = 4_000_000

// A Tessellation says how curved surfaces become triangles.
type Tessellation struct {
	Divisions int // the same for all patches, or shared edges would crack
	// Smooth curves every triangle too, by the normals at its corners.
	Smooth bool
}

// Check refuses divisions that are out of range.
func (t Tessellation) Check() error {
	if t.Divisions < 1 || t.Divisions > MaxDivisions {
		return fmt.Errorf("divisions is %d, and must be from 1 to %d", t.Divisions, MaxDivisions)
	}
	return nil
}

// Changes reports whether the model has anything to tessellate.
func (t Tessellation) Changes(model *scene.Model) bool { return t.cost(model, 1) > 0 }

// cost is in the units of mostTessellated.
func (t Tessellation) cost(model *scene.Model, n int) (total int) {
	for i := range model.Meshes {
		mesh, vertices := &model.Meshes[i], 0
		for _, patch := range mesh.Patches {
			if vertices += (n + 1) * (n + 2) / 2; patch.Columns > 0 {
				vertices += n * (n + 1) / 2
			}
		}
		if t.Smooth && smoothable(mesh) {
			vertices = mesh.TriangleCount() * (n + 1) * (n + 2) / 2
		}
		total += vertices + vertices*len(mesh.Targets)/8
	}
	return total
}

func (t Tessellation) affordable(model *scene.Model) int {
	n := t.Divisions
	for n > 1 && t.cost(model, n) > mostTessellated {
		n--
	}
	return n
}

// Tessellate returns a model whose patches are triangles, or the model itself if it has none. The meshes and parts keep
// their indices. Where the divisions would take too much memory it uses fewer, and says so in a diagnostic.
func Tessellate(model *scene.Model, how Tessellation) (*scene.Model, error) {
	if err := how.Check(); err != nil || !how.Changes(model) {
		return model, err
	}
	made, n := *model, how.affordable(model)
	if n < how.Divisions {
		made.Diagnostics = append(slices.Clone(model.Diagnostics), scene.Diagnostic{
			Severity: scene.Warning, Code: "divisions-lowered", Where: model.Name, Remedy: "Ask for fewer divisions.",
			Message: fmt.Sprintf("%d divisions are over the limit of %d tessellated vertices, so it has %d", how.Divisions, mostTessellated, n),
		})
	}
	made.Meshes = slices.Clone(model.Meshes)
	if how.Smooth && n > 1 {
		made.DMF = nil // its corners are no longer the meshes' vertices
		curveTriangles(model, made.Meshes)
	}
	grids := map[patchKind]*patchGrid{}
	for i := range made.Meshes {
		if control := made.Meshes[i]; len(control.Patches) > 0 {
			made.Meshes[i] = (&tessellator{control: &control, divisions: n, grids: grids}).mesh()
		}
	}
	return &made, nil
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
			if g.indices = append(g.indices, a, a+1, above); kind.columns > 0 || column < width-2 {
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
	mesh := scene.Mesh{Name: control.Name, Material: control.Material, Detail: control.Detail, Net: netOf(control)}
	for p := range control.Patches {
		grid, first := t.gridOf(&control.Patches[p]), len(mesh.Indices)
		for _, index := range grid.indices {
			mesh.Indices = append(mesh.Indices, uint32(t.vertices)+index)
		}
		if t.vertices += len(grid.stencils); control.Patches[p].Flipped {
			slices.Reverse(mesh.Indices[first:])
		}
	}
	mesh.Positions, mesh.Normals = t.shape(&scene.Target{})
	for i := range control.Targets {
		target := scene.Target{Name: control.Targets[i].Name}
		target.Positions, target.Normals = t.shape(&control.Targets[i])
		for v := range target.Positions {
			target.Positions[v], target.Normals[v] = target.Positions[v].Sub(mesh.Positions[v]), target.Normals[v].Sub(mesh.Normals[v])
		}
		mesh.Targets = append(mesh.Targets, target)
	}
	for _, set := range control.UVs {
		mesh.UVs = append(mesh.UVs, spread(t, set))
	}
	mesh.Colors, mesh.Tangents = spread(t, control.Colors), spread(t, control.Tangents)
	for v, tangent := range mesh.Tangents {
		along, normal := widen(tangent.Vec3()), widen(mesh.Normals[v])
		if mesh.Tangents[v] = narrow(unit(along.Sub(normal.Mul(normal.Dot(along))))).Vec4(1); tangent[3] < 0 {
			mesh.Tangents[v][3] = -1
		}
	}
	mesh.Weights = t.skin(mesh.Positions)
	return mesh
}

// shape returns the surface with a target added. Control points that have normals hand them on, since those of curved
// triangles do not meet across an edge.
func (t *tessellator) shape(target *scene.Target) (positions, normals []mgl32.Vec3) {
	given := t.control.Normals
	if len(given) > 0 && len(target.Normals) > 0 {
		given = slices.Clone(given)
		for v, offset := range target.Normals {
			given[v] = given[v].Add(offset)
		}
	}
	normals = spread(t, given)
	for v, normal := range normals {
		normals[v] = narrow(unit(widen(normal)))
	}
	positions = make([]mgl32.Vec3, 0, t.vertices)
	var s surface
	for p := range t.control.Patches {
		patch := &t.control.Patches[p]
		s.load(patch, t.control.Positions, target.Positions)
		stencils := t.gridOf(patch).stencils
		for i := range stencils {
			if positions = append(positions, narrow(s.position(&stencils[i]))); len(given) == 0 {
				normals = append(normals, narrow(s.normal(&stencils[i])))
			}
		}
	}
	return positions, normals
}

type vector[T any] interface {
	Add(T) T
	Mul(float32) T
}

// spread blends an attribute of the control points over the surface.
func spread[T vector[T]](t *tessellator, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	blended := make([]T, t.vertices)
	t.eachVertex(func(v int, patch *scene.Patch, terms []term) {
		// From the first point, so that a value that is the same at all of them stays exactly so.
		first := values[patch.Points[terms[0].point]]
		total, away := first, first.Mul(-1)
		for _, term := range terms[1:] {
			total = total.Add(values[patch.Points[term.point]].Add(away).Mul(float32(term.weight)))
		}
		blended[v] = total
	})
	return blended
}

// netOf returns the control points, joined by lines.
func netOf(control *scene.Mesh) *scene.Mesh {
	net := &scene.Mesh{Primitive: scene.Lines, Positions: control.Positions, Weights: control.Weights, Targets: control.Targets}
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
