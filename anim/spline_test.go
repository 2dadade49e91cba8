package anim

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// bentArm is the chain with its hips turned a quarter about Z, so that the arm is at (-1, 1, 0). A fourth bone stays put.
func bentArm(points []vec3, joints [][4]uint16, weights []mgl32.Vec4) (*scene.Model, *Poser) {
	turn := mgl32.QuatRotate(math.Pi/2, vec3{0, 0, 1})
	model := chain(scene.Clip{Channels: []scene.Channel{{Node: 1, Property: scene.Rotation, Times: []float32{0}, Values: []float32{0, 0, turn.V[2], turn.W}}}})
	model.Nodes, model.Skins = append(model.Nodes, scene.NewNode("post", scene.None, at(0, 3, 0))), make([]scene.Skin, 1)
	for node := range model.Nodes {
		model.Skins[0].Joints = append(model.Skins[0].Joints, scene.Joint{Node: node, InverseBind: mgl32.Translate3D(0, -float32(node), 0)})
	}
	model.Meshes, model.Parts = []scene.Mesh{{Positions: points, Weights: []scene.WeightSet{{Joints: joints, Weights: weights}}}}, []scene.Part{{}}
	return model, NewPoser(model)
}

func splineOf(bones ...string) scene.Deformers {
	return scene.Deformers{Splines: []scene.Spline{{Name: "tail", Bones: bones}}}
}

func TestVerticesFollowTheSpline(t *testing.T) {
	points := []vec3{{0.1, 1, 0}, {0, 0.5, 0.1}, {0, 2.5, 0}, {0, 2, 0}, {5, 5, 5}}
	model, poser := bentArm(points, [][4]uint16{{1}, {0}, {2}, {2, 3}, {3}}, []mgl32.Vec4{{1}, {1}, {1}, {0.5, 0.5}, {1}})
	rig := NewRig(model, splineOf("root", "hips", "arm"), nil)
	rig.Bend(poser.Pose())
	for v, got := range Deform(nil, model, poser.Pose(), model.Parts[0]) {
		wantNear(t, "a vertex at rest", got, points[v], 1e-6)
	}
	poser.PlayClip(0, 0, false)
	rig.Bend(poser.Pose())
	got := Deform(nil, model, poser.Pose(), model.Parts[0])
	const half = math.Sqrt2 / 2
	wantNear(t, "beside the corner, where the curve has turned by half", got[0], vec3{0.1 * half, 1 + 0.1*half, 0}, 1e-4)
	// The first piece is (0, 0), (0, 1/3), (half/3, 1 - half/3), (0, 1).
	wantNear(t, "halfway to the corner", got[1], vec3{half / 8, (1 + 3 - half + 1) / 8, 0.1}, 1e-4)
	wantNear(t, "past the last bone", got[2], vec3{-1.5, 1, 0}, 1e-4)
	wantNear(t, "shared with an ordinary bone", got[3], vec3{-0.5, 1.5, 0}, 1e-4)
	wantNear(t, "on the ordinary bone alone", got[4], points[4], 0)

	// A skin that lists only the bone that it uses gets the same curve.
	model.Skins = append(model.Skins, scene.Skin{Joints: model.Skins[0].Joints[1:2]})
	model.Meshes = append(model.Meshes, scene.Mesh{Positions: points[:1], Weights: []scene.WeightSet{{Joints: [][4]uint16{{0}}, Weights: []mgl32.Vec4{{1}}}}})
	model.Parts = append(model.Parts, scene.Part{Mesh: 1, Skin: 1})
	poser = NewPoser(model)
	poser.PlayClip(0, 0, false)
	NewRig(model, splineOf("root", "hips", "arm"), nil).Bend(poser.Pose())
	wantNear(t, "the same vertex in another skin", Deform(nil, model, poser.Pose(), model.Parts[1])[0], got[0], 1e-6)
}

func TestBadChainsAreRefusedByName(t *testing.T) {
	model, _ := bentArm([]vec3{{}}, [][4]uint16{{0}}, []mgl32.Vec4{{1}})
	twice := splineOf("root", "hips")
	twice.Splines = append(twice.Splines, splineOf("hips", "arm").Splines...)
	for message, deformers := range map[string]scene.Deformers{
		"at least 2": splineOf("root"), `no bone "leg"`: splineOf("root", "leg"), `"root" is not below "arm"`: splineOf("arm", "root"),
		`"arm" is not below "arm"`: splineOf("arm", "arm"), `"hips" is in another spline`: twice,
	} {
		if problems := NewRig(model, deformers, nil).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, message) {
			t.Errorf("want %q, got %+v", message, problems)
		}
	}
}

func TestBonesInOnePlaceGiveNumbers(t *testing.T) {
	model, _ := bentArm([]vec3{{1, 2, 3}}, [][4]uint16{{2}}, []mgl32.Vec4{{1}})
	for i := range model.Nodes {
		model.Nodes[i], model.Skins[0].Joints[i].InverseBind = scene.NewNode(model.Nodes[i].Name, model.Nodes[i].Parent, scene.Identity()), mgl32.Ident4()
	}
	pose := NewPoser(model).Pose()
	NewRig(model, splineOf("root", "hips", "arm"), nil).Bend(pose)
	wantNear(t, "the vertex", Deform(nil, model, pose, model.Parts[0])[0], vec3{1, 2, 3}, 1e-6)
}
