package renderer

import (
	"image"
	"image/color"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer/headless"
	"plinth/scene"
)

// A bench is a real context and a renderer on it, for one test. Subtests run on other threads, and cannot use it.
type bench struct {
	testing.TB
	renderer *Renderer
	size     int
	samples  int
	stats    Stats
	marks    scene.Marks
}

func newBench(t testing.TB) *bench {
	t.Helper()
	runtime.LockOSThread()
	closeContext, err := headless.Open()
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{TB: t, size: 33}
	b.renderer, err = New()
	b.must(err)
	t.Cleanup(func() {
		b.renderer.Release()
		closeContext()
		runtime.UnlockOSThread()
	})
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// frontView shows exactly -1 to 1 in x and y, on black, under white ambient light.
func frontView() scene.View {
	return scene.View{
		Camera:     scene.Camera{Distance: 1, FieldOfView: 90, Orthographic: true},
		Lighting:   scene.Lighting{Ambient: mgl32.Vec3{1, 1, 1}},
		Background: scene.Background{Kind: scene.Solid},
	}
}

func (b *bench) draw(model *scene.Model, view scene.View) *image.NRGBA {
	b.Helper()
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(b.size, b.size, b.samples)
	b.must(err)
	defer target.Release()
	instance := Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model), Marks: b.marks}
	b.stats, err = b.renderer.Draw(target, &Frame{Instances: []Instance{instance}, View: view})
	b.must(err)
	return target.Read()
}

// wantAt allows each channel to be off by one, and a half for rounding. The wanted values run from 0 to 255.
func (b *bench) wantAt(what string, picture *image.NRGBA, x, y int, red, green, blue float32) {
	b.Helper()
	got := picture.NRGBAAt(x, y)
	if max(mgl32.Abs(float32(got.R)-red), mgl32.Abs(float32(got.G)-green), mgl32.Abs(float32(got.B)-blue)) > 1.5 {
		b.Errorf("%s: pixel (%d, %d) is %v, want %v %v %v", what, x, y, got, red, green, blue)
	}
}

// want checks the middle pixel.
func (b *bench) want(what string, model *scene.Model, view scene.View, red, green, blue float32) {
	b.Helper()
	b.wantAt(what, b.draw(model, view), b.size/2, b.size/2, red, green, blue)
}

// square fills the front view, at a depth.
func square(z float32, material int) scene.Mesh {
	out, right := mgl32.Vec3{0, 0, 1}, mgl32.Vec4{1, 0, 0, 1}
	return scene.Mesh{
		Material: material, Indices: []uint32{0, 1, 2, 0, 2, 3},
		Positions: []mgl32.Vec3{{-1, -1, z}, {1, -1, z}, {1, 1, z}, {-1, 1, z}},
		Normals:   []mgl32.Vec3{out, out, out, out}, Tangents: []mgl32.Vec4{right, right, right, right},
		UVs: [][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
	}
}

// squares has a square for each material, each nearer than the one before.
func squares(materials ...scene.Material) *scene.Model {
	model := &scene.Model{Orientation: mgl32.Ident4(), Materials: materials}
	for i := range materials {
		model.Meshes = append(model.Meshes, square(0.1*float32(i), i))
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
	}
	return model
}

func painted(width, height int, at func(x, y int) color.NRGBA) *scene.Image {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		pixels.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	return &scene.Image{Pixels: pixels, Opaque: pixels.Opaque()}
}

func flat(red, green, blue, alpha uint8) scene.Map {
	return scene.Map{Image: painted(2, 2, func(int, int) color.NRGBA { return color.NRGBA{red, green, blue, alpha} })}
}

func material(edit func(m *scene.Material)) scene.Material {
	m := scene.NewMaterial("")
	edit(&m)
	return m
}

func colored(red, green, blue, alpha float32) scene.Material {
	return material(func(m *scene.Material) {
		m.Color = (mgl32.Vec4{red, green, blue, alpha})
		if alpha < 1 {
			m.Alpha = scene.Blend
		}
	})
}

// litFrom has one white light and no ambient.
func litFrom(x, y, z float32) scene.View {
	view := frontView()
	view.Lighting = scene.Lighting{}
	view.Lighting.Lights[0] = scene.Light{On: true, Color: mgl32.Vec3{1, 1, 1}, Intensity: 1, Direction: mgl32.Vec3{x, y, z}}
	return view
}
