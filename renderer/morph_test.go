package renderer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// withDenseTargets returns the same model in the form that needs no search.
func withDenseTargets(model *scene.Model) *scene.Model {
	dense := *model
	dense.Meshes = slices.Clone(model.Meshes)
	for i := range dense.Meshes {
		mesh := &dense.Meshes[i]
		mesh.Targets = slices.Clone(mesh.Targets)
		for t := range mesh.Targets {
			mesh.Targets[t] = mesh.Targets[t].Dense(len(mesh.Positions))
		}
	}
	return &dense
}

// wantAsDense compares the GPU's positions and normals with the CPU's, and with the CPU's from dense targets.
func (b *bench) wantAsDense(what string, model *scene.Model, pose *scene.Pose) {
	b.Helper()
	b.wantAgreement(what, model, pose)
	for _, output := range []string{"vPosition", "vNormal"} {
		onGPU, onCPU := b.capture(model, pose, output)
		_, want := b.capture(withDenseTargets(model), pose, output)
		for i := range want {
			if !(onGPU[i].Sub(want[i]).Len() < 1e-3 && onCPU[i].Sub(want[i]).Len() < 1e-5) {
				b.Fatalf("%s: %s of corner %d is %v on the GPU and %v on the CPU, want %v", what, output, i, onGPU[i], onCPU[i], want[i])
			}
		}
	}
}

func TestTheGPUAddsSparseTargetsAsTheCPUDoes(t *testing.T) {
	b, model, random := newBench(t), writhing(), rand.New(rand.NewPCG(5, 6))
	other, err := b.renderer.Upload(Prepare(tangle())) // so that the model's ranges do not begin at 0
	b.must(err)
	defer other.Release()
	offset := func() mgl32.Vec3 { return mgl32.Vec3{random.Float32(), random.Float32(), -random.Float32()}.Mul(0.05) }
	for i := range model.Meshes[:2] { // the third keeps its dense ones alone
		mesh := &model.Meshes[i]
		mesh.Targets[0] = scene.Target{Vertices: []uint32{0, 7, 29}, Positions: mesh.Targets[0].Positions[:3], Normals: mesh.Targets[0].Normals[:3]}
		for index := range 40 { // some have no normals, and some move nothing
			var target scene.Target
			for v := uint32(5); v < 30 && index%9 != 0; v += 1 + random.Uint32N(6) {
				target.Vertices, target.Positions = append(target.Vertices, v), append(target.Positions, offset())
				if index%2 == 0 {
					target.Normals = append(target.Normals, offset())
				}
			}
			mesh.Targets = append(mesh.Targets, target)
		}
	}
	for _, active := range []int{0, 1, 5, 80} { // in any order, with some twice and some that are not there
		pose := anim.NewPoser(model).Pose()
		for node := range pose.Morphs {
			for range active {
				pose.Morphs[node] = append(pose.Morphs[node], scene.MorphWeight{Target: random.IntN(44), Weight: 2*random.Float32() - 1})
			}
		}
		b.wantAsDense(fmt.Sprint(active, " weights"), model, pose)
	}
	flexes := []scene.Flex{scene.NewFlex("a", "mesh0"), scene.NewFlex("b", "mesh2")}
	b.wantAsDense("with springs", model, bentPose(t, model, scene.Deformers{Flexes: flexes}, 0.6))
}

// hero is a skinned sheet with 600 bones, and 150 targets that each move that many vertices of its first 8,000.
func hero(side, moved int) *scene.Model {
	const bones, targets, face = 600, 150, 8000
	model, mesh := squares(colored(1, 1, 1, 1)), lattice(side)
	model.Skins, mesh.Weights = make([]scene.Skin, 1), make([]scene.WeightSet, 1)
	for i := range bones {
		model.Nodes = append(model.Nodes, scene.NewNode("", (i+3)/4-1, scene.Identity()))
		model.Skins[0].Joints = append(model.Skins[0].Joints, scene.Joint{Node: i, InverseBind: mgl32.Ident4()})
	}
	for v := range mesh.Positions {
		joint, set := uint16(v*(bones-1)/len(mesh.Positions)), &mesh.Weights[0]
		set.Joints, set.Weights = append(set.Joints, [4]uint16{joint, joint + 1}), append(set.Weights, mgl32.Vec4{0.7, 0.3})
	}
	for t := range targets {
		offsets := slices.Repeat([]mgl32.Vec3{{0, 0, 0.001}}, moved)
		target := scene.Target{Positions: offsets, Normals: offsets}
		for i := range moved {
			target.Vertices = append(target.Vertices, uint32(t*(face-moved)/targets+i))
		}
		mesh.Targets = append(mesh.Targets, target)
	}
	model.Nodes[0].Morph = slices.Repeat([]float32{0.5}, targets)
	model.Meshes[0], model.Parts[0] = mesh, scene.Part{}
	return model
}

func TestSparseTargetsTakeRoomByTheVerticesThatTheyMove(t *testing.T) {
	b, model := newBench(t), hero(100, 200)
	b.wantAgreement("the hero", model, anim.NewPoser(model).Pose())
	size := func() int {
		uploaded, err := b.renderer.Upload(Prepare(model))
		b.must(err)
		defer uploaded.Release()
		return uploaded.Storage().GeometryBytes
	}
	with := size()
	model.Meshes[0].Targets = nil
	// An entry is a word and two vectors, and each vertex has a word. The table is rounded up to whole texels.
	if got, want := with-size(), 150*200*28+4*10_001; got < want || got >= want+12 {
		t.Errorf("the targets take %d bytes, want %d", got, want)
	}
}

// BenchmarkHeroMorphs has all 150 targets at work. The picture is tiny, so that a frame is mostly its vertex shader.
func BenchmarkHeroMorphs(b *testing.B) {
	for _, size := range []struct{ side, moved int }{{160, 0}, {160, 500}, {160, 2000}, {320, 0}, {320, 500}, {320, 2000}} {
		b.Run(fmt.Sprintf("vertices=%d/moved=%d", size.side*size.side, size.moved), func(b *testing.B) {
			benchmarkHero(b, hero(size.side, size.moved))
		})
	}
	b.Run("vertices=25600/dense", func(b *testing.B) { benchmarkHero(b, withDenseTargets(hero(160, 500))) })
}

func benchmarkHero(b *testing.B, model *scene.Model) {
	on := newBench(b)
	began := time.Now()
	uploaded, err := on.renderer.Upload(Prepare(model))
	on.must(err)
	defer uploaded.Release()
	upload := time.Since(began)
	target, err := NewTarget(8, 8, 0)
	on.must(err)
	defer target.Release()
	poser := anim.NewPoser(model)
	frame := &Frame{Instances: []Instance{{Model: uploaded, Pose: poser.Pose(), Materials: anim.NewMaterialState(model)}}, View: frontView()}
	draw := func() {
		poser.Rest()
		_, err := on.renderer.Draw(target, frame)
		on.must(err)
		on.renderer.Finish()
	}
	draw() // which compiles the shader
	for b.Loop() {
		draw()
	}
	points := anim.Deform(nil, model, poser.Pose(), model.Parts[0])
	began = time.Now()
	for range 10 {
		anim.Deform(points[:0], model, poser.Pose(), model.Parts[0])
	}
	b.ReportMetric(time.Since(began).Seconds()*100, "ms-to-deform")
	b.ReportMetric(upload.Seconds()*1000, "ms-to-upload")
	b.ReportMetric(float64(uploaded.Storage().GeometryBytes)/1e6, "MB-on-GPU")
}
