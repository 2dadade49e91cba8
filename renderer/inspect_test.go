package renderer

import (
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func shaded(shading scene.Shading) scene.View {
	view := frontView()
	view.Shading = shading
	return view
}

func TestEachMapAloneShowsItsOwnTexels(t *testing.T) {
	b := newBench(t)
	dressed := squares(material(func(m *scene.Material) {
		m.Color, m.Linear, m.Alpha = mgl32.Vec4{0.1, 0.1, 0.1, 0.3}, true, scene.Blend // none of which may show
		for kind := range scene.MapKinds {
			m.Maps[kind] = flat(40*uint8(kind), 200, 10, 255)
		}
	}))
	for kind := range scene.MapKinds {
		b.want(kind.String(), dressed, shaded(scene.DiffuseMapShading+scene.Shading(kind)), 40*float32(kind), 200, 10)
	}
	hatched := b.draw(squares(colored(1, 0, 0, 1)), shaded(scene.NormalMapShading))
	b.wantAt("an absent map's dark stripe", hatched, 1, 32, 0.42*255, 0.42*255, 0.42*255)
	b.wantAt("its light one", hatched, 6, 32, 127.5, 127.5, 127.5)
}

func TestVertexColorsAndSides(t *testing.T) {
	b := newBench(t)
	model := squares(colored(0, 0, 0, 1))
	model.Meshes[0].Colors = []mgl32.Vec4{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 0.5, 1}, {0, 1, 0, 1}}
	b.want("midway between two corners", model, shaded(scene.VertexColorShading), 127.5, 0, 63.75)

	b.want("the front", model, shaded(scene.BackFaceShading), 102, 153, 255)
	model.Orientation = mgl32.Scale3D(-1, 1, 1)
	b.want("the front, mirrored", model, shaded(scene.BackFaceShading), 102, 153, 255)
	model.Orientation = mgl32.Scale3D(-1, 1, -1)
	b.want("the back", model, shaded(scene.BackFaceShading), 255, 51, 51)
}

func TestTheCheckerShowsAnySetAndReadsTheRightWayRound(t *testing.T) {
	b := newBench(t)
	b.size = 8 * 26 // a dot of a letter is 2 pixels
	model := squares(colored(0, 0, 0, 1))
	model.Meshes[0].UVs = [][]mgl32.Vec2{make([]mgl32.Vec2, 4), model.Meshes[0].UVs[0]}
	view := shaded(scene.UVShading)
	view.UVSet = 1
	picture := b.draw(model, view)
	// A1 is a quarter red and the rest 0.92; A2 is 0.45 red and the rest 0.3.
	b.wantAt("A1", picture, 2, 2, 0.94*255, 0.69*255, 0.69*255)
	b.wantAt("A2", picture, 2, 28, 0.615*255, 0.165*255, 0.165*255)
	// F begins at dot (3, 4) of the sixth cell, which is dark.
	for y, row := range []string{"###", "#..", "##.", "#..", "#.."} {
		for x, spot := range row {
			if inked := picture.NRGBAAt(5*26+2*(3+x), 2*(4+y)).G > 170; inked != (spot == '#') {
				t.Errorf("dot (%d, %d) of the letter F: inked is %v", x, y, inked)
			}
		}
	}
	b.wantAt("a set that never varies", b.draw(model, shaded(scene.UVShading)), 6, b.size-1, 127.5, 127.5, 127.5)
}

// rigged is a square whose every vertex has a quarter of its weight on the second of two bones, by a skin that lists
// them the other way round. The bones stand at x = -0.5 and 0.5.
func rigged() *scene.Model {
	model := squares(colored(0, 0, 0, 1))
	model.Nodes = []scene.Node{
		scene.NewMatrixNode("left", scene.None, mgl32.Translate3D(-0.5, 0, 0)), scene.NewMatrixNode("right", 0, mgl32.Translate3D(1, 0, 0)),
		scene.NewMatrixNode("holder", 1, mgl32.Translate3D(-0.5, 0, 0)),
	}
	model.Nodes[0].Bone, model.Nodes[1].Bone = true, true
	model.Skins = []scene.Skin{{Joints: []scene.Joint{{Node: 1, InverseBind: mgl32.Translate3D(-0.5, 0, 0)}, {Node: 0, InverseBind: mgl32.Translate3D(0.5, 0, 0)}}}}
	joints, weights := [4]uint16{0, 1}, mgl32.Vec4{0.25, 0.75}
	model.Meshes[0].Weights = []scene.WeightSet{{Joints: [][4]uint16{joints, joints, joints, joints}, Weights: []mgl32.Vec4{weights, weights, weights, weights}}}
	model.Parts[0].Skin = 0
	return model
}

func TestWeights(t *testing.T) {
	b := newBench(t)
	model := rigged()
	heatOf := func(what string, red, green, blue float32, nodes ...int) {
		b.marks.Nodes = nodes
		b.wantAt(what, b.draw(model, shaded(scene.WeightShading)), 3, 30, red, green, blue)
	}
	heatOf("a quarter is cyan", 0, 255, 255, 1)
	heatOf("three quarters are yellow", 255, 255, 0, 0)
	heatOf("both bones have it all", 255, 0, 0, 0, 1)
	// Hue 0 is (1, 0.3, 0.3). Hue 0.618 is blue with 0.2918 of green, so (0.3, 0.5043, 1).
	heatOf("with no bone marked, their colours mix", 0.825*255, 0.3511*255, 0.475*255)
	b.want("the same", model, shaded(scene.BoneShading), 0.825*255, 0.3511*255, 0.475*255)

	model.Parts[0] = scene.Part{Node: 2, Skin: scene.None}
	heatOf("a rigid part is all its bone's", 255, 0, 0, 1)
	heatOf("and none of another's", 0.12*255, 0.16*255, 0.5*255, 0)
}

func (b *bench) sheet(model *scene.Model, sheet Sheet, meshes ...int) (*image.NRGBA, Storage) {
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(64, 64, 0)
	b.must(err)
	defer target.Release()
	b.must(b.renderer.DrawSheet(target, uploaded, sheet, meshes))
	return target.Read(), uploaded.Storage()
}

func TestSheets(t *testing.T) {
	b := newBench(t)
	quarters := scene.Map{NoMips: true, Image: painted(2, 2, func(x, y int) color.NRGBA { return color.NRGBA{200 * uint8(x), 100 * uint8(y), 50, 255} })}
	model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = quarters }))
	whole := Sheet{Map: quarters, Page: scene.None, Center: mgl32.Vec2{0.5, 0.5}, Reach: mgl32.Vec2{0.5, 0.5}}
	picture, storage := b.sheet(model, whole)
	b.wantAt("the top right texel", picture, 40, 8, 200, 0, 50)
	b.wantAt("the bottom left", picture, 8, 40, 0, 100, 50)
	// Four vertices have a position, a normal, a slot and a UV. The image has a gutter of one texel.
	if want := (Storage{4*(12+12+4+8) + 4*6, 4 * 4 * 4, 1, image.Pt(4, 4)}); storage != want {
		t.Errorf("it takes %+v, want %+v", storage, want)
	}

	zoomed := whole
	zoomed.Channel, zoomed.Center, zoomed.Reach = GreenChannel, mgl32.Vec2{0.75, 0.75}, mgl32.Vec2{0.1, 0.1}
	picture, _ = b.sheet(model, zoomed)
	b.wantAt("the last texel's green, all over", picture, 1, 1, 100, 100, 100)

	page := whole
	page.Page = 0
	picture, _ = b.sheet(model, page)
	b.wantAt("the page's gutter repeats the far corner", picture, 8, 8, 200, 100, 50)
	b.wantAt("and then the image begins", picture, 24, 24, 0, 0, 50)

	// A second set, which no map uses, has its left edge on the middle of column 8.
	model.Meshes[0].UVs = append(model.Meshes[0].UVs, []mgl32.Vec2{{8.5 / 64, 0.4}, {0.9, 0.4}, {0.9, 0.1}, {8.5 / 64, 0.1}})
	whole.Map.UVSet = 1
	picture, _ = b.sheet(model, whole, 0)
	b.wantAt("the edge", picture, 8, 12, 0.4*255, 0.4*255, 0.4*255+0.6*50)
	b.wantAt("past its end", picture, 8, 50, 0, 100, 50)
}
