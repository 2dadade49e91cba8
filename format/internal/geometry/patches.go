package geometry

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// MaxDegree is the highest degree of a patch, as in Wavefront's specification.
const MaxDegree = 20

// A Grid is the control points of one quad patch, with u running fastest.
type Grid struct {
	Columns int
	Points  []mgl64.Vec3
	Weights []float32    // only if it is rational
	UVs     []mgl32.Vec2 // with none, the image covers the patch
}

// PatchMesh returns a mesh of control points, with the origin taken off. Its triangles are the control nets.
func PatchMesh(grids []Grid, origin mgl64.Vec3) scene.Mesh {
	points, cells := 0, 0
	for _, grid := range grids {
		points, cells = points+len(grid.Points), cells+(grid.Columns-1)*(len(grid.Points)/grid.Columns-1)
	}
	mesh := scene.Mesh{
		Positions: make([]mgl32.Vec3, 0, points), UVs: [][]mgl32.Vec2{make([]mgl32.Vec2, 0, points)},
		Indices: make([]uint32, 0, 6*cells), Patches: make([]scene.Patch, 0, len(grids)),
	}
	for _, grid := range grids {
		patch := scene.Patch{Columns: grid.Columns, Weights: grid.Weights, Points: make([]uint32, 0, len(grid.Points))}
		across, up := grid.Columns-1, len(grid.Points)/grid.Columns-1
		for i, p := range grid.Points {
			v, column, row := uint32(len(mesh.Positions)), i%grid.Columns, i/grid.Columns
			uv := mgl32.Vec2{float32(column) / float32(across), 1 - float32(row)/float32(up)}
			if len(grid.UVs) > 0 {
				uv = grid.UVs[i]
			}
			mesh.Positions = append(mesh.Positions, Narrow(p.Sub(origin)))
			mesh.UVs[0] = append(mesh.UVs[0], uv)
			patch.Points = append(patch.Points, v)
			if column < across && row < up {
				above := v + uint32(grid.Columns)
				mesh.Indices = append(mesh.Indices, v, v+1, above, v+1, above+1, above)
			}
		}
		mesh.Patches = append(mesh.Patches, patch)
	}
	return mesh
}

// FlipPatches turns a mesh of control points inside out.
func FlipPatches(mesh *scene.Mesh) {
	slices.Reverse(mesh.Indices)
	for i := range mesh.Patches {
		mesh.Patches[i].Flipped = !mesh.Patches[i].Flipped
	}
}
