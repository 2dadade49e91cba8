package renderer_test

import (
	"fmt"
	"image"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer"
	"plinth/renderer/headless"
	"plinth/scene"
)

// This draws a red triangle on blue, with no display.
func Example() {
	red := scene.NewMaterial("red")
	red.Equation = scene.Unlit
	red.Color = mgl32.Vec4{1, 0, 0, 1}
	model := &scene.Model{
		Orientation: mgl32.Ident4(),
		Meshes:      []scene.Mesh{{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}}},
		Materials:   []scene.Material{red},
		Parts:       []scene.Part{{Node: scene.None, Skin: scene.None}},
	}
	view := scene.View{
		Camera:     scene.Camera{Distance: 4, FieldOfView: 45},
		Background: scene.Background{Kind: scene.Solid, Color: mgl32.Vec3{0, 0, 1}},
	}

	picture, err := drawOnce(model, view)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("centre:", picture.At(32, 32), "corner:", picture.At(0, 0))
	// Output: centre: {255 0 0 255} corner: {0 0 255 255}
}

// drawOnce goes through the whole lifetime of a renderer.
func drawOnce(model *scene.Model, view scene.View) (image.Image, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	if err != nil {
		return nil, err
	}
	defer closeContext()

	r, err := renderer.New()
	if err != nil {
		return nil, err
	}
	defer r.Release()
	uploaded, err := r.Upload(renderer.Prepare(model))
	if err != nil {
		return nil, err
	}
	defer uploaded.Release()
	target, err := renderer.NewTarget(64, 64, 4)
	if err != nil {
		return nil, err
	}
	defer target.Release()

	instance := renderer.Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model)}
	if _, err := r.Draw(target, &renderer.Frame{Instances: []renderer.Instance{instance}, View: view}); err != nil {
		return nil, err
	}
	return target.Read(), nil
}
