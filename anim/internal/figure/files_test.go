package figure_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/anim/internal/figure"
	"plinth/format"
	"plinth/scene"
)

var update = flag.Bool("update", false, "write the figures in ui/testdata again")

// skinned gives a figure one mesh, with a flat blade from each joint to its parent.
func skinned(f *figure.Figure) *scene.Model {
	rest := anim.NewPoser(f.Model).Pose()
	mesh, skin := scene.Mesh{Name: "body", Weights: make([]scene.WeightSet, 1)}, scene.Skin{}
	for node := range f.Nodes {
		skin.Joints = append(skin.Joints, scene.Joint{Node: node, InverseBind: rest.NodeMatrix(node).Inv()})
		if parent := f.Nodes[node].Parent; parent > 0 {
			width, set := mgl32.Vec3{0.03, 0.02, 0}, &mesh.Weights[0]
			for _, point := range []mgl32.Vec3{rest.NodePlace(parent).Sub(width), rest.NodePlace(parent).Add(width), rest.NodePlace(node)} {
				mesh.Indices, mesh.Positions = append(mesh.Indices, uint32(len(mesh.Positions))), append(mesh.Positions, point)
				set.Joints, set.Weights = append(set.Joints, [4]uint16{uint16(parent)}), append(set.Weights, mgl32.Vec4{1})
			}
		}
	}
	f.Materials[0].DoubleSided = true
	f.Meshes, f.Skins, f.Parts = []scene.Mesh{mesh}, []scene.Skin{skin}, []scene.Part{{Node: scene.None}}
	return f.Model
}

// The tests of ui may not import this package, so they have its figures as files.
func TestTheFilesHoldTheFigures(t *testing.T) {
	walker := figure.New(figure.Mixamo())
	walker.Walk("walk", figure.Gait{Speed: 1.2})
	walker.Walk("limp", figure.Gait{Speed: 0.6, Slide: 0.08, Seam: 20})
	giant := figure.New(figure.Build{
		Thigh: 1, Shin: 0.8, HipWidth: 0.3, Sides: [2]string{"l", "r"},
		Names: "pelvis spine_01 spine_02 neck_01 head; clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
	})
	for name, model := range map[string]*scene.Model{"walker.glb": skinned(walker), "giant.glb": skinned(giant)} {
		path := filepath.Join("../../../ui/testdata", name)
		if *update {
			if _, err := format.Save(t.Context(), path, model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model), Force: true}); err != nil {
				t.Fatal(err)
			}
		}
		catalog, err := format.Open(t.Context(), path, format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		stored, err := catalog.Assets[0].Load(t.Context(), nil)
		if err != nil || len(stored.Clips) != len(model.Clips) {
			t.Fatalf("%s: %v; run this test with -update", name, err)
		}
		for clip := scene.None; clip < len(model.Clips); clip++ {
			got, want := anim.Sampler{}.Poses(stored)(clip, 0.6), anim.Sampler{}.Poses(model)(clip, 0.6)
			for node, bone := range model.Nodes {
				if got.NodePlace(stored.FindNode(bone.Name)).Sub(want.NodePlace(node)).Len() > 1e-5 {
					t.Fatalf("%s: %s has moved; run this test with -update", name, bone.Name)
				}
			}
		}
	}
}
