package anim_test

import (
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

func TestTexelDensity(t *testing.T) {
	mapped := scene.NewMaterial("")
	mapped.Maps[scene.DiffuseMap].Image = &scene.Image{Pixels: image.NewNRGBA(image.Rect(0, 0, 50, 2))}
	model := &scene.Model{Orientation: mgl32.Ident4(), Materials: []scene.Material{mapped, scene.NewMaterial("")}}
	for i, side := range []float32{3, 4, 100} {
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
		model.Meshes = append(model.Meshes, scene.Mesh{
			Material: i / 2, Indices: []uint32{0, 1, 2}, Positions: []mgl32.Vec3{{}, {side, 0, 0}, {0, side, 0}}, UVs: [][]mgl32.Vec2{{{}, {0, 3}, {6, 0}}},
		})
	}
	// Twice each triangle has 1800 texels, on 9 and on 16 square units.
	whole, byMesh := anim.TexelDensity(model, anim.NewPoser(model).Pose(), anim.NewMaterialState(model))
	if whole != 12 || !slices.EqualFunc(byMesh, []float64{14.142136, 10.606602, 0}, func(a, b float64) bool { return float32(a) == float32(b) }) {
		t.Errorf("got %v and %v", whole, byMesh)
	}
}
