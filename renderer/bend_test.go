package renderer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// writhing is two chains of three bones that move and turn. Its meshes are skinned to both, morphed and instanced.
func writhing() *scene.Model {
	random := rand.New(rand.NewPCG(11, 12))
	vectors := func(count int, length float32) (list []mgl32.Vec3) {
		for range count {
			list = append(list, mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Normalize().Mul(length))
		}
		return list
	}
	model := &scene.Model{Orientation: mgl32.HomogRotate3DY(1), Materials: []scene.Material{scene.NewMaterial("")}, Skins: make([]scene.Skin, 1)}
	clip, times := scene.Clip{Duration: 2}, []float32{0, 0.5, 2}
	for i := range 7 {
		parent, bind := i-1, mgl32.Translate3D(float32(i/3), float32(i%3), 0)
		local := mgl32.Translate3D(0, 1, 0)
		if i%3 == 0 {
			parent, local = scene.None, bind
		}
		model.Nodes = append(model.Nodes, scene.NewMatrixNode(fmt.Sprint(i), parent, local))
		model.Skins[0].Joints = append(model.Skins[0].Joints, scene.Joint{Node: i, InverseBind: bind.Inv()})
		turn := scene.Channel{Node: i, Property: scene.Rotation, Times: times}
		for _, axis := range vectors(len(times), 1) {
			q := mgl32.QuatRotate(0.7, axis)
			turn.Values = append(turn.Values, q.V[0], q.V[1], q.V[2], q.W)
		}
		clip.Channels = append(clip.Channels, turn, scene.Channel{Node: i, Property: scene.MorphWeights, Times: times, Values: []float32{1, 0, 0, 1, 0, 0}})
	}
	for i := range 3 {
		const count = 30
		mesh := scene.Mesh{Name: fmt.Sprint("mesh", i), Positions: vectors(count, 1.5), Normals: vectors(count, 1), Weights: make([]scene.WeightSet, 1)}
		for range 2 {
			mesh.Targets = append(mesh.Targets, scene.Target{Positions: vectors(count, 0.3), Normals: vectors(count, 0.3)})
		}
		for v := range uint32(count) {
			mesh.Indices, mesh.Colors = append(mesh.Indices, v), append(mesh.Colors, mgl32.Vec4{0.1 * random.Float32(), 1, 1, 1})
			mesh.Weights[0].Joints = append(mesh.Weights[0].Joints, [4]uint16{uint16(v % 7), uint16(random.IntN(7)), uint16(random.IntN(7))})
			mesh.Weights[0].Weights = append(mesh.Weights[0].Weights, []mgl32.Vec4{{1}, {0.6, 0.3, 0.1}}[v%2])
		}
		model.Meshes = append(model.Meshes, mesh)
	}
	model.Clips = []scene.Clip{clip}
	model.Parts = []scene.Part{{Mesh: 0, Node: 0}, {Mesh: 1, Node: 1}, {Mesh: 2, Node: 2, Skin: scene.None}, {Mesh: 2, Node: 5, Skin: scene.None}}
	return model
}

func bentPose(t *testing.T, model *scene.Model, deformers scene.Deformers, seconds float64) *scene.Pose {
	t.Helper()
	return placedBentPose(t, model, deformers, seconds, mgl32.Ident4())
}

func placedBentPose(t *testing.T, model *scene.Model, deformers scene.Deformers, seconds float64, placement mgl32.Mat4) *scene.Pose {
	t.Helper()
	at := func(seconds float64) *scene.Pose {
		poser := anim.NewPoser(model)
		poser.Placement = placement
		if len(model.Clips) > 0 {
			poser.PlayClip(0, seconds, false)
		}
		return poser.Pose()
	}
	rig, pose := anim.NewRig(model, deformers, nil), at(seconds)
	if len(rig.Problems) > 0 {
		t.Fatal(rig.Problems)
	}
	flexer := anim.NewFlexer(rig, nil)
	flexer.Seek(seconds, at)
	flexer.Show(pose)
	return pose
}

func TestTheGPUBendsAsTheCPUDoes(t *testing.T) {
	b, plain := newBench(t), writhing()
	smooth, err := anim.Tessellate(plain, anim.Tessellation{Divisions: 3, Smooth: true})
	b.must(err)
	flexes := []scene.Flex{scene.NewFlex("far", "mesh1"), scene.NewFlex("painted", "mesh2")}
	flexes[0].Gravity, flexes[1].Weights, flexes[1].Amount = mgl32.Vec3{0, -9, 0}, scene.RedWeights, 2
	splines := []scene.Spline{{Bones: []string{"0", "1", "2"}}, {Bones: []string{"3", "4", "5"}}}
	for what, tc := range map[string]struct {
		model     *scene.Model
		deformers scene.Deformers
	}{
		"flex": {plain, scene.Deformers{Flexes: flexes}}, "splines": {plain, scene.Deformers{Splines: splines}},
		"patches": {smooth, scene.Deformers{}}, "all three": {smooth, scene.Deformers{Flexes: flexes, Splines: splines}},
	} {
		pose := bentPose(t, tc.model, tc.deformers, 0.81)
		b.wantAgreement(what, tc.model, pose)
		gpu, cpu := b.capture(tc.model, pose, "vNormal")
		for i := range cpu {
			if !(gpu[i].Sub(cpu[i]).Len() < 1e-3) {
				t.Fatalf("%s: the normal of corner %d is %v on the GPU and %v on the CPU", what, i, gpu[i], cpu[i])
			}
		}
		unbent := anim.Deform(nil, tc.model, bentPose(t, tc.model, scene.Deformers{}, 0.81), plain.Parts[1])
		if !tc.deformers.Empty() && slices.Equal(unbent, anim.Deform(nil, tc.model, pose, plain.Parts[1])) {
			t.Errorf("%s: nothing was bent", what)
		}
	}
}

func TestFlexWeightsAndDeformerOverlays(t *testing.T) {
	b, model := newOverlayBench(t), squares(colored(0, 0, 0, 1))
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(b.size, b.size, 0)
	b.must(err)
	defer target.Release()
	draw := func(view scene.View, pose *scene.Pose, marks scene.Marks) {
		_, err := b.renderer.Draw(target, &Frame{Instances: []Instance{{Model: uploaded, Pose: pose, Materials: anim.NewMaterialState(model), Marks: marks}}, View: view})
		b.must(err)
	}
	heat, flex := showing(0), scene.NewFlex("f", "@0")
	heat.Shading = scene.FlexShading
	for _, tc := range []struct {
		anchor           mgl32.Vec3
		red, green, blue float32
	}{{mgl32.Vec3{}, 255, 0, 0}, {mgl32.Vec3{1, 1, 0}, 0, 255, 0}} { // all corners are as far; then the diagonal runs from 0 to 1
		flex.Anchors = []mgl32.Vec3{tc.anchor}
		draw(heat, bentPose(t, model, scene.Deformers{Flexes: []scene.Flex{flex}}, 0), scene.Marks{})
		b.wantAt("the middle of the heat map", target.Read(), 200, 200, tc.red, tc.green, tc.blue)
	}

	pose := anim.NewPoser(model).Pose()
	pose.Bends = map[scene.Part]*scene.Bend{model.Parts[0]: {
		Binding: &scene.Binding{}, Segments: []scene.Segment{{Posed: [4]mgl32.Vec3{{-1, 0, 0}, {-1, 2, 0}, {1, 2, 0}, {1, 0, 0}}}},
	}}
	draw(showing(scene.Splines|scene.Anchors|scene.ControlNet), pose, scene.Marks{Anchors: []mgl32.Vec3{{0.5, 0, 0}}, Net: []mgl32.Vec3{{-1, -1.5, 0}, {1, -1.5, 0}}})
	picture := target.Read()
	b.wantAt("the top of the curve", picture, 200, 50, 0.4*255, 255, 0.65*255)
	b.wantAt("the anchor", picture, 250, 200, 0.92*255, 0.94*255, 0.97*255)
	if net := inked(picture, picture.Rect); net.Max.Y < 351 || net.Max.Y > 354 {
		t.Errorf("the overlays cover %v, and the net lies along row 350", net)
	}
}
