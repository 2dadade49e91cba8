package renderer

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// instance uploads a model until the test ends, and returns it at rest.
func (b *bench) instance(model *scene.Model) Instance {
	b.Helper()
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	b.Cleanup(uploaded.Release)
	return Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model)}
}

func (b *bench) drawFrame(frame Frame, samples int) *image.NRGBA {
	b.Helper()
	target, err := NewTarget(b.size, b.size, samples)
	b.must(err)
	defer target.Release()
	b.stats, err = b.renderer.Draw(target, &frame)
	b.must(err)
	return target.Read()
}

func (b *bench) drawAll(view scene.View, instances ...Instance) *image.NRGBA {
	b.Helper()
	return b.drawFrame(Frame{Instances: instances, View: view}, 0)
}

// inCell puts a model that fills the front view into one cell of a grid over it, counted in rows from the top left.
func inCell(instance Instance, cell, columns int) Instance {
	scale := 1 / float32(columns)
	x, y := float32(2*(cell%columns)+1)*scale-1, 1-float32(2*(cell/columns)+1)*scale
	instance.Transform = mgl32.Translate3D(x, y, 0).Mul4(mgl32.Scale3D(scale, scale, scale))
	return instance
}

func TestEachInstanceHasItsOwnTransformAndLighting(t *testing.T) {
	b := newBench(t)
	b.size = 40
	white := b.instance(squares(colored(1, 1, 1, 1)))
	dim, slanted, mirrored := inCell(white, 0, 2), inCell(b.instance(squares(colored(1, 1, 0, 1))), 1, 2), inCell(white, 3, 2)
	dim.Lighting = &scene.Lighting{Ambient: mgl32.Vec3{0.2, 0.4, 0.6}}
	slanted.Lighting = new(litFrom(0.6, 0, 0.8).Lighting)
	mirrored.Transform = mirrored.Transform.Mul4(mgl32.Scale3D(-1, 1, 1))
	picture := b.drawAll(frontView(), dim, slanted, mirrored)
	b.wantAt("its own ambient", picture, 10, 10, 51, 102, 153)
	b.wantAt("its own light", picture, 30, 10, 204, 204, 0)
	b.wantAt("the empty cell", picture, 10, 30, 0, 0, 0)
	b.wantAt("a mirrored one, in the view's light", picture, 30, 30, 255, 255, 255)
}

func TestATransformMovesDeformersAndOverlaysAsAPlacementDoes(t *testing.T) {
	b, model := newBench(t), writhing()
	b.size = 128
	flex := scene.NewFlex("far", "mesh1")
	deformers := scene.Deformers{Flexes: []scene.Flex{flex}, Splines: []scene.Spline{{Bones: []string{"0", "1", "2"}}}}
	view := scene.View{Lighting: scene.StudioLighting(), Show: scene.Skeleton | scene.Splines, Camera: scene.Camera{Distance: 12, FieldOfView: 40}}
	moved := b.instance(model)
	moved.Pose = bentPose(t, model, deformers, 0.81)
	unmoved := b.drawAll(view, moved)
	moved.Transform = mgl32.Translate3D(1, -2, 0).Mul4(mgl32.HomogRotate3DZ(0.7))
	got := b.drawAll(view, moved)

	placed := b.instance(model)
	placed.Pose = placedBentPose(t, model, deformers, 0.81, moved.Transform)
	// Rounding may move an edge across a few pixels.
	if want := b.drawAll(view, placed); differing(got, want) > 4 || differing(got, unmoved) < 1000 {
		t.Errorf("%d pixels differ, and %d from the model where it was", differing(got, want), differing(got, unmoved))
	}
}

func TestTranslucentPartsOfAllModelsBlendFromBackToFront(t *testing.T) {
	b := newBench(t)
	near, far, wall := b.instance(squares(colored(1, 0, 0, 0.5))), b.instance(squares(colored(0, 1, 0, 0.5))), b.instance(squares(colored(0, 0, 1, 1)))
	near.Transform, wall.Transform = mgl32.Translate3D(0, 0, 0.3), mgl32.Translate3D(0, 0, -0.3)
	b.wantAt("red over green over blue", b.drawAll(frontView(), near, far, wall), 16, 16, 127.5, 63.75, 63.75)
}

func TestAWipeShowsEachInstanceOnItsSide(t *testing.T) {
	b := newBench(t)
	b.size = 40
	left, right := b.instance(squares(colored(1, 0, 0, 1))), b.instance(squares(colored(0, 1, 0, 1)))
	left.Side, right.Side = LeftSide, RightSide
	both := b.instance(squares(colored(0, 0, 1, 1)))
	both.Transform = mgl32.Translate3D(0, -1.5, 0.2) // the bottom quarter
	for _, samples := range []int{0, 4} {
		frame := Frame{Instances: []Instance{left, right, both}, View: frontView(), Wipe: 0.25}
		picture := b.drawFrame(frame, samples)
		b.wantAt("left of the line", picture, 8, 10, 255, 0, 0)
		b.wantAt("the line", picture, 9, 10, 0.92*255, 0.94*255, 0.97*255)
		b.wantAt("right of the line", picture, 11, 10, 0, 255, 0)
		b.wantAt("the one on both sides, left", picture, 4, 35, 0, 0, 255)
		b.wantAt("and right", picture, 30, 35, 0, 0, 255)
		frame.Wipe = 0
		b.wantAt("a wipe at the left edge", b.drawFrame(frame, samples), 0, 10, 0, 255, 0)
		frame.Wipe = 1
		b.wantAt("a wipe at the right edge", b.drawFrame(frame, samples), 39, 10, 255, 0, 0)
	}
}

func TestAnXRayGhostShowsThroughAnotherModel(t *testing.T) {
	b := newBench(t)
	solid, ghost := b.instance(squares(colored(0, 1, 0, 1))), b.instance(squares(colored(1, 1, 1, 1), colored(1, 1, 1, 1)))
	ghost.Ghost, ghost.Transform = mgl32.Vec4{1, 0, 0, 0.4}, mgl32.Translate3D(0, 0, -0.5)
	b.wantAt("a ghost behind the model", b.drawAll(frontView(), ghost, solid), 16, 16, 0, 255, 0)
	ghost.XRay = true
	b.wantAt("its nearest surface, once", b.drawAll(frontView(), ghost, solid), 16, 16, 0.4*255, 0.6*255, 0)
}

func TestAHeatMapColoursEachVertex(t *testing.T) {
	b := newBench(t)
	b.size = 42
	lit, ramp, hot := b.instance(squares(colored(1, 0, 1, 1))), b.instance(squares(colored(1, 1, 1, 0.5))), b.instance(squares(colored(1, 1, 1, 1), colored(1, 1, 1, 1)))
	ramp.Heat = [][]float32{{0, 1, 1, 0}}
	hot.Heat = [][]float32{{0, 0, 0, 0}, {7, 7, 7, 7}}
	lacking := lit
	lacking.Heat = [][]float32{{1}}
	picture := b.drawAll(frontView(), inCell(lit, 0, 2), inCell(ramp, 1, 2), inCell(hot, 2, 2), inCell(lacking, 3, 2))
	b.wantAt("a model with no heat map", picture, 10, 10, 255, 0, 255)
	b.wantAt("a half", picture, 31, 10, 0, 255, 0)
	b.wantAt("5.5 of 21, just past cyan", picture, 26, 10, 0, 255, 255*(2-4*5.5/21))
	b.wantAt("the second mesh, past 1", picture, 10, 31, 255, 0, 0)
	if got := picture.NRGBAAt(31, 31); got.R != got.G || got.G != got.B || got.R < 106 || got.R > 128 {
		t.Errorf("a mesh without values is %v, and not hatched in grey", got)
	}
}
