package renderer

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// amongNeighbours returns a square with the map, whose atlas is crowded with red images of many sizes.
func amongNeighbours(use scene.Map, uvFrom, uvTo float32) *scene.Model {
	model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = use }))
	model.Meshes[0].UVs[0] = []mgl32.Vec2{{uvFrom, uvTo}, {uvTo, uvTo}, {uvTo, uvFrom}, {uvFrom, uvFrom}}
	for _, side := range []int{150, 64, 64, 64, 37, 16, 5, 1} {
		red := painted(side, side, func(int, int) color.NRGBA { return color.NRGBA{255, 0, 0, 255} })
		model.Materials = append(model.Materials, material(func(m *scene.Material) { m.Maps[scene.DiffuseMap].Image = red }))
	}
	return model
}

func TestARepeatingTextureNeverBleeds(t *testing.T) {
	b := newBench(t)
	// Green and blue always sum to 200, so red shows a neighbour, and a lower sum shows the empty page.
	for _, size := range [][2]int{{64, 64}, {37, 5}, {1, 1}, {200, 131}} {
		checks := painted(size[0], size[1], func(x, y int) color.NRGBA {
			green := uint8(200 * ((x + y) % 2))
			return color.NRGBA{0, green, 200 - green, 255}
		})
		for _, wrap := range []scene.Wrap{scene.Repeat, scene.Clamp, scene.Mirror} {
			for span := float32(0.01); span < 300; span *= 1.6 { // from magnified to beyond the last level
				picture := b.draw(amongNeighbours(scene.Map{Image: checks, WrapU: wrap, WrapV: wrap}, -span, span), frontView())
				for i := 0; i < len(picture.Pix); i += 4 {
					if p := picture.Pix[i:]; p[0] != 0 || int(p[1])+int(p[2]) < 197 || int(p[1])+int(p[2]) > 206 {
						t.Fatalf("%v, wrap %d, over %g repeats: pixel %d is %v", size, wrap, 2*span, i/4, p[:4])
					}
				}
			}
		}
	}
}

func TestMinifyingAveragesAndDoesNotShowSeams(t *testing.T) {
	b := newBench(t)
	b.size = 32
	// Stripes 8 texels wide are still stripes at level 2, and even at level 4 and beyond.
	stripes := scene.Map{Image: painted(64, 64, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(200 * (x / 8 % 2)), 0, 255} })}
	level2, level4 := b.draw(amongNeighbours(stripes, 0, 2), frontView()), b.draw(amongNeighbours(stripes, 0, 8), frontView())
	for x := range b.size {
		b.wantAt("level 2", level2, x, 15, 0, float32(200*(x/2%2)), 0)
		b.wantAt("level 4", level4, x, 15, 0, 100, 0)
	}
}

func TestWrapping(t *testing.T) {
	b := newBench(t)
	b.size = 12
	ramp := painted(2, 1, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(200 * x), 0, 255} })
	// u runs from -1 to 2, so the pixels fall a quarter of a texel either side of each texel's middle.
	for _, tc := range []struct {
		use  scene.Map
		want [12]float32
	}{
		{scene.Map{WrapU: scene.Repeat}, [12]float32{50, 50, 150, 150, 50, 50, 150, 150, 50, 50, 150, 150}},
		{scene.Map{WrapU: scene.Clamp}, [12]float32{0, 0, 0, 0, 0, 50, 150, 200, 200, 200, 200, 200}},
		{scene.Map{WrapU: scene.Mirror}, [12]float32{200, 150, 50, 0, 0, 50, 150, 200, 200, 150, 50, 0}},
		{scene.Map{Nearest: true}, [12]float32{0, 0, 200, 200, 0, 0, 200, 200, 0, 0, 200, 200}},
		{scene.Map{Nearest: true, Transform: new(mgl32.Translate2D(0.25, 0))}, [12]float32{0, 200, 200, 0, 0, 200, 200, 0, 0, 200, 200, 0}},
	} {
		tc.use.Image = ramp
		picture := b.draw(amongNeighbours(tc.use, -1, 2), frontView())
		for x, want := range tc.want {
			b.wantAt(fmt.Sprintf("%+v", tc.use), picture, x, 6, 0, want, 0)
		}
	}
}

func TestTheViewsFilterOverrulesEachMaps(t *testing.T) {
	b := newBench(t)
	b.size = 4
	ramp := painted(2, 1, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(200 * x), 0, 255} })
	const sharp, smooth = 0, 50 // a quarter of the way from one texel's middle to the next
	for nearest, auto := range map[bool]float32{true: sharp, false: smooth} {
		model, view := amongNeighbours(scene.Map{Image: ramp, Nearest: nearest}, 0, 1), frontView()
		for filter, want := range []float32{scene.AutoFilter: auto, scene.NearestFilter: sharp, scene.LinearFilter: smooth} {
			view.Filter = scene.Filter(filter)
			b.wantAt(fmt.Sprint("filter ", filter, " over ", nearest), b.draw(model, view), 1, 2, 0, want, 0)
		}
	}
}

func TestPartsWithTheirOwnTexturesShareOneDraw(t *testing.T) {
	b := newBench(t)
	b.size = 32
	model := &scene.Model{Orientation: mgl32.Ident4()}
	for i := range 1024 {
		x, y := i%32, i/32
		placed := mgl32.Translate3D(float32(2*x-31)/32, float32(31-2*y)/32, 0).Mul4(mgl32.Scale3D(1.0/32, 1.0/32, 1))
		model.Nodes, model.Meshes = append(model.Nodes, scene.NewMatrixNode("", scene.None, placed)), append(model.Meshes, square(0, i))
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: i, Skin: scene.None})
		model.Materials = append(model.Materials, material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = flat(uint8(8*x), uint8(8*y), 7, 255) }))
	}
	picture := b.draw(model, frontView())
	for i := range 1024 {
		b.wantAt("a part", picture, i%32, i/32, float32(8*(i%32)), float32(8*(i/32)), 7)
	}
	if b.stats != (Stats{DrawCalls: 1, Triangles: 2048}) {
		t.Errorf("got %+v", b.stats)
	}
}
