package renderer

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// lattice fills the front view with that many vertices to a side.
func lattice(side int) scene.Mesh {
	var mesh scene.Mesh
	for i := range side * side {
		x, y, step := i%side, i/side, 2/float32(side-1)
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{float32(x)*step - 1, float32(y)*step - 1})
		mesh.Normals = append(mesh.Normals, mgl32.Vec3{0, 0, 1})
		if x > 0 && y > 0 {
			v, row := uint32(i), uint32(side)
			mesh.Indices = append(mesh.Indices, v-row-1, v-row, v, v-row-1, v, v-1)
		}
	}
	return mesh
}

// paintedLattice is green by its vertex colours. Each of its buffers takes several slices.
func paintedLattice() *scene.Model {
	model := squares(colored(1, 1, 1, 1))
	model.Meshes[0] = lattice(320)
	model.Meshes[0].Colors = slices.Repeat([]mgl32.Vec4{{0, 1, 0, 1}}, 320*320)
	return model
}

func (b *bench) wantDrawn(what string, uploaded *Model, red, green, blue float32) {
	b.Helper()
	target, err := NewTarget(b.size, b.size, 0)
	b.must(err)
	defer target.Release()
	instance := Instance{Model: uploaded, Pose: anim.NewPoser(uploaded.source).Pose(), Materials: anim.NewMaterialState(uploaded.source)}
	_, err = b.renderer.Draw(target, &Frame{Instances: []Instance{instance}, View: frontView()})
	b.must(err)
	picture := target.Read()
	for i := range b.size {
		b.wantAt(what, picture, i, i, red, green, blue)
	}
}

func TestOtherModelsAreDrawnAndReleasedBetweenTheSlicesOfAnUpload(t *testing.T) {
	b := newBench(t)
	red, err := b.renderer.Upload(Prepare(squares(colored(1, 0, 0, 1))))
	b.must(err)
	defer red.Release()
	blue, err := b.renderer.Upload(Prepare(squares(colored(0, 0, 1, 1))))
	b.must(err)

	upload, slices := b.renderer.BeginUpload(Prepare(paintedLattice())), 0
	defer upload.Release()
	for ; !upload.Advance(0); slices++ {
		b.wantDrawn("the model on view", red, 255, 0, 0)
		if slices == 2 {
			blue.Release()
		}
	}
	// 102,400 vertices of 44 bytes and 610,566 indices of 4 make 6.6 MiB.
	if slices < 7 {
		t.Errorf("it took only %d slices", slices)
	}
	green, err := upload.Finish()
	b.must(err)
	defer green.Release()
	upload.Release()
	b.wantDrawn("the new model", green, 0, 255, 0)
	if _, err := upload.Finish(); err == nil {
		t.Error("it was finished twice")
	}
}

func TestAnUploadCanBeGivenUpAfterAnySlice(t *testing.T) {
	b, prepared := newBench(t), Prepare(paintedLattice())
	for slices, done := 0, false; !done; slices++ {
		red, err := b.renderer.Upload(Prepare(squares(colored(1, 0, 0, 1))))
		b.must(err)
		upload := b.renderer.BeginUpload(prepared)
		for range slices {
			done = upload.Advance(0)
		}
		upload.Release()
		b.wantDrawn("the model on view", red, 255, 0, 0)
		if left := b.renderer.Storage().GeometryBytes; left > 10_000 {
			t.Errorf("after %d slices, %d bytes stay for one square", slices, left)
		}
		// Drawn in one call with a model that has colours, the square needs white ones.
		painted := squares(colored(1, 1, 1, 1))
		painted.Meshes[0].Colors = []mgl32.Vec4{{0, 0, 1, 1}, {0, 0, 1, 1}, {0, 0, 1, 1}, {0, 0, 1, 1}}
		blue, err := b.renderer.Upload(Prepare(painted))
		b.must(err)
		b.wantDrawn("the next model", blue, 0, 0, 255)
		red.features |= vertexColor
		b.wantDrawn("the model on view, with its colours read", red, 255, 0, 0)
		red.Release()
		blue.Release()
	}
}
