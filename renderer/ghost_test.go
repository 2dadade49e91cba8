package renderer

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
)

func TestGhostsShowTheirNearestSurfaceOnceAndHideBehindTheModel(t *testing.T) {
	b := newBench(t)
	model := squares(colored(0, 1, 0, 1), colored(0, 1, 0, 1)) // two surfaces, one behind the other
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	at := func(x, y, z float32, ghost mgl32.Vec4) Instance {
		moved := *model
		moved.Orientation = mgl32.Translate3D(x, y, z)
		return Instance{Model: uploaded, Pose: anim.NewPoser(&moved).Pose(), Materials: anim.NewMaterialState(model), Ghost: ghost}
	}
	red, blue := mgl32.Vec4{1, 0, 0, 0.5}, mgl32.Vec4{0, 0, 1, 0.2}
	hidden := at(0, 0, 0.7, mgl32.Vec4{1, 1, 1, 1})
	hidden.Materials.Hidden = []bool{true, true}
	// The model fills the left half. Red fills the top half, behind it, and blue is behind both.
	instances := []Instance{at(0, 1, -0.3, red), at(-1, 0, 0, mgl32.Vec4{}), at(0, 0, -0.6, blue), at(-1, 0, 0, red), hidden}
	for _, samples := range []int{0, 4} {
		target, err := NewTarget(b.size, b.size, samples)
		b.must(err)
		_, err = b.renderer.Draw(target, &Frame{Instances: instances, View: frontView()})
		b.must(err)
		picture := target.Read()
		target.Release()
		b.wantAt("the model, before two ghosts and level with a third", picture, 8, 8, 0, 255, 0)
		b.wantAt("one ghost", picture, 24, 24, 0, 0, 0.2*255)
		b.wantAt("a ghost behind a ghost", picture, 24, 8, 0.8*0.5*255, 0, 0.2*255)
	}
}
