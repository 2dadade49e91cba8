package renderer

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// In these tests a unit is 100 pixels, and the origin is the middle of pixel (200, 200).
const overlaySide = 401

func showing(show scene.Overlays) scene.View {
	view := frontView()
	view.Show, view.Camera.Distance = show, overlaySide/200.0
	return view
}

func newOverlayBench(t *testing.T) *bench {
	b := newBench(t)
	b.size = overlaySide
	return b
}

// inked returns the box around what is not black within an area.
func inked(picture *image.NRGBA, area image.Rectangle) (box image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c := picture.NRGBAAt(x, y); max(c.R, c.G, c.B) > 60 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// wantInk checks how far an overlay reaches on a black model, to within the width of a line or a dot.
func (b *bench) wantInk(what string, model *scene.Model, view scene.View, left, top, right, bottom float32) {
	b.Helper()
	picture := b.draw(model, view)
	got := inked(picture, picture.Rect)
	want := image.Rect(200+int(100*left), 200-int(100*top), 201+int(100*right), 201-int(100*bottom))
	if got.Empty() || !got.In(want.Inset(-3)) || !want.In(got.Inset(-3)) {
		b.Errorf("%s covers %v, want %v", what, got, want)
	}
}

func TestWireframeNormalsAndTangents(t *testing.T) {
	b := newOverlayBench(t)
	model := squares(colored(0, 0, 0, 1))
	picture := b.draw(model, showing(scene.Wireframe))
	b.wantAt("an edge", picture, 100, 150, 0.75*0.1*255, 0.75*0.5*255, 0.75*0.6*255)
	b.wantAt("within a triangle", picture, 150, 150, 0, 0, 0)
	if diagonal := inked(picture, image.Rect(240, 140, 260, 160)); diagonal.Dx() < 18 || b.stats != (Stats{1, 2}) {
		t.Errorf("the diagonal covers %v, and the frame counts %+v", diagonal, b.stats)
	}
	covered := squares(colored(0, 0, 0, 1), colored(0, 0, 0, 1))
	for i, p := range covered.Meshes[1].Positions {
		covered.Meshes[1].Positions[i] = mgl32.Vec3{1.5 * p[0], 1.5 * p[1], p[2]}
	}
	b.wantAt("an edge behind a surface", b.draw(covered, showing(scene.Wireframe)), 100, 150, 0, 0, 0)

	// The tangents are 6 pixels long, and the normals 8.
	for _, what := range []string{"stored", "taken from the triangle"} {
		picture = b.draw(model, showing(scene.Tangents))
		b.wantAt("the tangent, "+what, picture, 304, 100, 255, 102, 102)
		b.wantAt("the bitangent, "+what, picture, 300, 96, 102, 255, 102)
		model.Orientation = mgl32.HomogRotate3DY(math.Pi / 2)
		b.wantInk("the normals of a square turned toward +X, "+what, model, showing(scene.Normals), 0, 1, 0.08, -1)
		model.Orientation, model.Meshes[0].Normals, model.Meshes[0].Tangents = mgl32.Ident4(), nil, nil
	}
}

func TestMarkedPartsAreOutlinedEvenBehindOthers(t *testing.T) {
	b := newOverlayBench(t)
	model := squares(colored(0, 0, 0, 1), colored(0, 0, 0, 1))
	for i, p := range model.Meshes[0].Positions {
		model.Meshes[0].Positions[i] = p.Mul(0.505)
	}
	b.marks.Parts = []int{0}
	b.wantInk("the outline", model, showing(0), -0.5, 0.5, 0.5, -0.5)
	picture := b.draw(model, showing(0))
	b.wantAt("just outside", picture, 251, 200, 255, 0.66*255, 0.2*255)
	b.wantAt("just inside", picture, 250, 200, 0, 0, 0)

	b.marks = scene.Marks{Face: []mgl32.Vec3{{1, 1, 0}, {0, 1, 0}, {1, 0.5, 0}}}
	b.wantInk("a face", model, showing(0), 0, 1.02, 1.02, 0.5)
	b.wantAt("its first corner", b.draw(model, showing(0)), 300, 100, 255, 0.66*255, 0.2*255)
}

func TestTheRigsOverlays(t *testing.T) {
	b := newOverlayBench(t)
	model := rigged()
	b.wantInk("the skeleton", model, showing(scene.Skeleton), -0.5, 0.07, 0.5, -0.07)
	picture := b.draw(model, showing(scene.Skeleton))
	b.wantAt("the first bone's joint", picture, 150, 200, 255, 0.3*255, 0.3*255)
	b.wantAt("the second's", picture, 250, 200, 0.3*255, 0.5043*255, 255)
	if c := picture.NRGBAAt(190, 198); c.R < 110 || int(c.R) < 3*int(c.B) {
		t.Errorf("the limb is %v, and not its parent's red", c)
	}

	picture = b.draw(model, showing(scene.BoneAxes))
	b.wantAt("a bone's X", picture, 262, 200, 255, 0.36*255, 0.38*255)
	b.wantAt("its Y", picture, 250, 188, 127.5, 0.86*255, 0.3*255)

	// "right" is five letters of 12 pixels to the em, and begins 11 pixels from its joint.
	if name := inked(b.draw(model, showing(scene.BoneNames)), image.Rect(256, 0, 401, 401)); name.Min.X > 263 || name.Dx() < 20 || name.Dx() > 32 || name.Dy() < 10 || name.Dy() > 14 {
		t.Errorf("the name covers %v", name)
	}
	model.Nodes[2].Tag, model.Nodes[2].Name = true, ""
	b.wantInk("a tag, and no bone", model, showing(scene.Tags), 0, 0.3, 0.3, 0)

	// Every vertex is mostly the first bone's. Turning that bone by 45 degrees about (-0.5, 0) takes the square's middle to
	// (-0.146, 0.354), and its corners 1.414 from there.
	model.Nodes[0].Matrix = model.Nodes[0].Matrix.Mul4(mgl32.HomogRotate3DZ(math.Pi / 4))
	b.wantInk("the bone's box", model, showing(scene.BoneBoxes), -1.56, 1.768, 1.268, -1.06)
	b.wantAt("where a box along the axes would have a corner", b.draw(model, showing(scene.BoneBoxes)), 44, 23, 0, 0, 0)
}

func TestBoxesAxesAndLights(t *testing.T) {
	b := newOverlayBench(t)
	model := squares(colored(0, 0, 0, 1))
	model.Orientation = mgl32.Translate3D(0.5, 0, 0).Mul4(mgl32.Scale3D(1, 0.5, 1))
	b.wantInk("the part's box", model, showing(scene.PartBoxes), -0.5, 0.5, 1.5, -0.5)
	picture := b.draw(model, showing(scene.Dimensions))
	b.wantAt("the width's edge", picture, 180, 250, 255, 0.36*255, 0.38*255)
	b.wantAt("the height's edge", picture, 150, 170, 127.5, 0.86*255, 0.3*255)
	if below := inked(picture, image.Rect(0, 253, 401, 401)); !image.Pt(250, 253).In(below) || below.Dx() > 24 {
		t.Errorf("the width's label covers %v", below)
	}

	view := showing(scene.Axes)
	view.Floor.Radius = 1
	picture = b.draw(model, view)
	b.wantAt("the X axis", picture, 260, 200, 255, 0.36*255, 0.38*255)
	b.wantAt("no -X axis", picture, 180, 200, 0, 0, 0)
	if c := picture.NRGBAAt(48, 401-48-16); c.G < 150 || c.B > 100 {
		t.Errorf("the compass's Y is %v", c)
	}

	view = showing(scene.Lights)
	view.Lighting.Lights[0] = scene.Light{On: true, Color: mgl32.Vec3{0, 1, 0}, Direction: mgl32.Vec3{0, 3, 0}}
	view.Lighting.Lights[1] = scene.Light{On: true, Color: mgl32.Vec3{0, 0, 1}, Point: true, Position: mgl32.Vec3{-1, -1, 0}}
	picture = b.draw(model, view)
	b.wantAt("a sun, at 0.8 of the way to the top", picture, 194, 40, 0.25*255, 0.97*255, 0.1*255)
	b.wantAt("a point light", picture, 94, 300, 0.25*255, 0.22*255, 0.85*255)
}

func TestShapesAndTheCullingBound(t *testing.T) {
	b := newOverlayBench(t)
	model := squares(colored(0, 0, 0, 1))
	upright, onItsSide := [3]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, [3]mgl32.Vec3{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}
	model.Shapes = []scene.Shape{{Type: 3, HalfSize: mgl32.Vec3{0.25, 1, 0.25}, Position: mgl32.Vec3{0.5, 1, -0.5}, Axes: onItsSide}}
	b.wantInk("a cylinder on its side, behind the model", model, showing(scene.Shapes), -0.5, 1.25, 1.5, 0.75)
	model.Shapes[0] = scene.Shape{Type: 1, Radius: 1.5, HalfSize: mgl32.Vec3{0.5, 0.25, 1}, Axes: upright}
	b.wantInk("a box", model, showing(scene.Shapes), -0.5, 0.25, 0.5, -0.25)
	model.Shapes[0].HalfSize = mgl32.Vec3{}
	b.wantInk("a sphere", model, showing(scene.Shapes), -1.5, 1.5, 1.5, -1.5)
	model.Shapes[0].Points = []scene.ShapePoint{{}, {Position: mgl32.Vec3{1, 0, 0}}, {Position: mgl32.Vec3{0, 1, 0}}, {Position: mgl32.Vec3{0, 0, 1}}}
	picture := b.draw(model, showing(scene.Shapes))
	b.wantAt("a hull's slanted edge", picture, 250, 150, 0.35*255, 0.95*255, 0.6*255)
	const twoVeils = 1 - 0.93*0.93
	b.wantAt("its near and far face", picture, 225, 175, twoVeils*0.35*255, twoVeils*0.95*255, twoVeils*0.6*255)
	b.wantAt("outside it", picture, 275, 125, 0, 0, 0)

	model.DMF = &scene.DMF{CullingType: "AABB", BoundMultiplier: 1.25}
	b.wantInk("a culling box", model, showing(scene.CullingBound), -1.25, 1.25, 1.25, -1.25)
	model.DMF.CullingType = "radius"
	b.wantInk("a culling sphere", model, showing(scene.CullingBound), -1.768, 1.768, 1.768, -1.768) // 1.25 * sqrt(2)
	model.DMF.CullingType = "None"
	picture = b.draw(model, showing(scene.CullingBound))
	if !inked(picture, picture.Rect).Empty() {
		t.Error("something is drawn for no culling bound")
	}
}
