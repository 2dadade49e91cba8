package budget

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestTexturesAndHeightAreMeasured(t *testing.T) {
	shared, material := &scene.Image{Pixels: image.NewNRGBA(image.Rect(0, 0, 48, 16))}, scene.NewMaterial("used")
	material.Maps[scene.DiffuseMap].Image, material.Maps[scene.EmissionMap].Image = shared, shared
	material.Maps[scene.NormalMap].Image = &scene.Image{Pixels: image.NewNRGBA(image.Rect(0, 0, 3, 64))}
	unused := scene.NewMaterial("unused")
	unused.Maps[scene.DiffuseMap].Image = &scene.Image{Pixels: image.NewNRGBA(image.Rect(0, 0, 128, 128))}
	part := scene.Part{Node: scene.None, Skin: scene.None}
	model := &scene.Model{
		Orientation: mgl32.Ident4(), MetresPerUnit: 0.01, Materials: []scene.Material{material, unused}, Parts: []scene.Part{part, part},
		Meshes: []scene.Mesh{{Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 200, 0}}, Indices: []uint32{0, 1, 2}}},
	}
	// (768 + 192) texels of 4 bytes, and a third more.
	if got, want := Measure(model), (Usage{Triangles: 2, Materials: 1, TextureSize: 64, TextureBytes: 5120, Height: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
