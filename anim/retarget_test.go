package anim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/anim/internal/figure"
	"plinth/format"
	"plinth/scene"
)

func join(t testing.TB, model, source *scene.Model, mode anim.Retargeter, pairs ...scene.BonePair) *scene.Model {
	t.Helper()
	joined, err := format.JoinWith(model, source, mode, pairs)
	if err != nil {
		t.Fatal(err)
	}
	return joined
}

func between(pose *scene.Pose, from, to int) mgl32.Vec3 {
	return pose.NodePlace(to).Sub(pose.NodePlace(from))
}

func degreesBetween(a, b mgl32.Vec3) float64 {
	return math.Atan2(float64(a.Cross(b).Len()), float64(a.Dot(b))) * 180 / math.Pi
}

func poseAt(model *scene.Model, clip int, seconds float64) *scene.Pose {
	poser := anim.NewPoser(model)
	poser.PlayClip(clip, seconds, false)
	return poser.Pose()
}

func randomTurn(random *rand.Rand, radians float32) mgl32.Quat {
	axis := mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
	return mgl32.QuatRotate(radians*random.Float32(), axis.Normalize())
}

// disguised returns a model with no clips, whose bones are bent from their rest by up to an angle, and have other axes and
// another size.
func disguised(model *scene.Model, random *rand.Rand, bend, size float32, bends func(node int) bool) *scene.Model {
	copied := *model
	copied.Nodes, copied.Clips = slices.Clone(model.Nodes), nil
	axes := make([]mgl32.Quat, len(model.Nodes))
	for i, node := range model.Nodes {
		axes[i] = randomTurn(random, math.Pi)
		rest, above := node.Rest, mgl32.QuatIdent()
		if node.Parent != scene.None {
			above = axes[node.Parent].Inverse()
		}
		if bends(i) {
			rest.Rotation = rest.Rotation.Mul(randomTurn(random, bend))
		}
		rest.Translation, rest.Rotation = above.Rotate(rest.Translation).Mul(size), above.Mul(rest.Rotation).Mul(axes[i])
		copied.Nodes[i].Rest, copied.Nodes[i].Matrix = rest, rest.Matrix()
	}
	return &copied
}

func TestAClipComesBackFromADisguisedCopyOfItsRig(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 16))
	for round := range 60 {
		build := figure.Mixamo()
		build.Thigh, build.LooseFeet = 0.4+0.15*random.Float32(), false
		f := figure.New(build)
		height := 0.72 + build.Thigh + build.Shin
		if round%2 == 1 { // no humanoid has its arms as short as this, and a tail
			f.Nodes[f.Arms[0][3]] = scene.NewNode("stump", f.Arms[0][2], scene.Transform{Translation: mgl32.Vec3{0.03, 0, 0}, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}})
			f.Nodes[f.Arms[0][3]].Bone = true
			f.Add("tail2", f.Add("tail1", f.Hips, mgl32.Vec3{0, 0, -0.1}), mgl32.Vec3{0, 0, -0.3})
		}
		clip := f.Walk("walk", figure.Gait{Speed: 0.5 + random.Float64(), Travels: round%3 == 0})
		for node := f.Hips; node < f.Arms[0][0]; node++ {
			a, b := randomTurn(random, 0.3), randomTurn(random, 0.3)
			f.Clips[clip].Channels = append(f.Clips[clip].Channels, scene.Channel{
				Node: node, Property: scene.Rotation, Times: []float32{0, 1}, Values: []float32{a.V[0], a.V[1], a.V[2], a.W, b.V[0], b.V[1], b.V[2], b.W},
			})
		}
		size := float32(math.Pow(10, 4*random.Float64()-2))
		copied := disguised(f.Model, random, 0.6, size, func(node int) bool { return node > f.Hips })
		for i := range copied.Nodes {
			copied.Nodes[i].Name = fmt.Sprint("n", random.Uint32())
		}
		there := join(t, copied, f.Model, anim.RetargetAuto)
		bare := *f.Model
		bare.Clips = nil
		back := join(t, &bare, there, anim.RetargetAuto)
		for range 5 {
			seconds := random.Float64()
			want, scaled, returned := poseAt(f.Model, clip, seconds), poseAt(there, 0, seconds), poseAt(back, 0, seconds)
			for node := range f.Nodes {
				gap := max(scaled.NodePlace(node).Mul(1/size).Sub(want.NodePlace(node)).Len(), returned.NodePlace(node).Sub(want.NodePlace(node)).Len())
				if !(gap < 0.005*height) {
					t.Fatalf("round %d: %s is %g off at %.2f s, retargeted %s", round, f.Nodes[node].Name, gap, seconds, there.Joins[0].Method)
				}
			}
		}
	}
}

// conventions holds the names that each tool gives.
var conventions = map[string]figure.Build{
	"Mixamo":  {Names: "m:Hips m:Spine m:Spine1 m:Spine2 m:Neck m:Head; m:*Shoulder m:*Arm m:*ForeArm m:*Hand m:*UpLeg m:*Leg m:*Foot m:*ToeBase", Sides: [2]string{"Left", "Right"}},
	"Unreal":  {Names: "pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 head; clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*", Sides: [2]string{"l", "r"}},
	"Unity":   {Names: "Hips Spine Chest Neck Head; *Shoulder *UpperArm *LowerArm *Hand *UpperLeg *LowerLeg *Foot *Toes", Sides: [2]string{"Left", "Right"}},
	"Rigify":  {Names: "DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-spine.006; DEF-shoulder.* DEF-upper_arm.* DEF-forearm.* DEF-hand.* DEF-thigh.* DEF-shin.* DEF-foot.* DEF-toe.*", Sides: [2]string{"L", "R"}},
	"Biped":   {Names: "Bip01~Pelvis Bip01~Spine Bip01~Neck Bip01~Head; Bip01~*~Clavicle Bip01~*~UpperArm Bip01~*~Forearm Bip01~*~Hand Bip01~*~Thigh Bip01~*~Calf Bip01~*~Foot Bip01~*~Toe0", Sides: [2]string{"L", "R"}},
	"VRM":     {Names: "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head; J_Bip_*_Shoulder J_Bip_*_UpperArm J_Bip_*_LowerArm J_Bip_*_Hand J_Bip_*_UpperLeg J_Bip_*_LowerLeg J_Bip_*_Foot J_Bip_*_ToeBase", Sides: [2]string{"L", "R"}},
	"BVH":     {Names: "Hips Chest Chest2 Neck Head; *Collar *Shoulder *Elbow *Wrist *Hip *Knee *Ankle *Toe", Sides: [2]string{"Left", "Right"}},
	"unnamed": {Names: "a1 a2 a3 a4 a5; *1 *2 *3 *4 *5 *6 *7 *8", Sides: [2]string{"x", "y"}},
}

// reparent hangs a node of a figure from an earlier one, where it is.
func reparent(f *figure.Figure, node, parent int) {
	rest := anim.NewPoser(f.Model).Pose()
	moved := &f.Nodes[node]
	moved.Parent, moved.Rest.Translation = parent, between(rest, parent, node)
	moved.Matrix = moved.Rest.Matrix()
}

func TestAWalkIsCarriedToEveryKindOfHumanoid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	for convention, build := range conventions {
		for _, looseFeet := range []bool{false, true} {
			sourceBuild := figure.Mixamo()
			sourceBuild.LooseFeet = !looseFeet
			source := figure.New(sourceBuild)
			source.Walk("walk", figure.Gait{Speed: 1.2, Travels: looseFeet})

			build.Thigh, build.Shin, build.HipWidth, build.LooseFeet = 0.36, 0.27, 0.3, looseFeet
			f := figure.New(build)
			for side := range f.Legs {
				switch convention {
				case "Biped":
					reparent(f, f.Legs[side][0], f.Hips+1)
					reparent(f, f.Arms[side][0], f.FindNode("Bip01 Neck"))
				case "Rigify": // as a game export has it, with no ORG bones
					reparent(f, f.Legs[side][0], 0)
					reparent(f, f.Arms[side][0], 0)
					reparent(f, f.Arms[side][1], 0)
				}
				f.Add("ik_foot_"+"lr"[side:side+1], 0, mgl32.Vec3{0.15 - 0.3*float32(side), 0.1, 0})
				f.Parts = f.Parts[:len(f.Parts)-1]
				arm := &f.Nodes[f.Arms[side][1]] // an A-pose
				arm.Rest.Rotation = mgl32.QuatRotate(0.8*float32(2*side-1), mgl32.Vec3{0, 0, 1})
				arm.Matrix = arm.Rest.Matrix()
			}
			model := disguised(f.Model, random, 0, 100, func(int) bool { return false })
			joined := join(t, model, source.Model, anim.RetargetAuto)
			what := fmt.Sprintf("%s, loose feet %v", convention, looseFeet)
			wantLimbsLike(t, what, joined, f, source)

			// The legs are 0.63 against 0.9, and in centimetres.
			report := analysis.New(joined).Clip(0)
			if want := 1.2 * 0.7 * 100; math.Abs(report.Speed()-want) > 0.02*want {
				t.Errorf("%s: the speed is %g, want %g", what, report.Speed(), want)
			}
			for seconds := 0.1; seconds < 0.7; seconds += 0.1 {
				ankle, start := poseAt(joined, 0, seconds).NodePlace(f.Legs[0][2]), poseAt(joined, 0, 0.1).NodePlace(f.Legs[0][2])
				if !looseFeet {
					start[2] -= float32(84 * (seconds - 0.1))
				}
				if math.Abs(float64(ankle[1]-10)) > 0.5 || ankle.Sub(start).Len() > 1 {
					t.Errorf("%s: at %.1f s the planted ankle is at %v, want %v at a height of 10", what, seconds, ankle, start)
				}
			}
		}
	}
}

func wantLimbsLike(t *testing.T, what string, joined *scene.Model, f, source *figure.Figure) {
	t.Helper()
	rest := anim.NewPoser(joined).Pose()
	for seconds := 0.0; seconds < 1; seconds += 0.1 {
		ours, theirs := poseAt(joined, 0, seconds), poseAt(source.Model, 0, seconds)
		for side := range f.Legs {
			a, b := slices.Concat(f.Legs[side][:3], f.Arms[side][1:]), slices.Concat(source.Legs[side][:3], source.Arms[side][1:])
			for _, i := range []int{0, 1, 3, 4} {
				bone := between(ours, a[i], a[i+1])
				angle, stretch := degreesBetween(bone, between(theirs, b[i], b[i+1])), bone.Len()/between(rest, a[i], a[i+1]).Len()
				if !(angle < 7 && mgl32.Abs(stretch-1) < 0.002) {
					t.Fatalf("%s: at %.1f s %s is %.1f degrees off, and %g times as long", what, seconds, f.Nodes[a[i]].Name, angle, stretch)
				}
			}
			if gap := between(ours, f.Hips, a[0]).Len() / between(rest, f.Hips, a[0]).Len(); mgl32.Abs(gap-1) > 0.01 {
				t.Fatalf("%s: the thigh has left the hips", what)
			}
		}
	}
}

func TestAJoinRetargetsOnlyWhatNeedsIt(t *testing.T) {
	source := figure.New(figure.Mixamo())
	source.Walk("walk", figure.Gait{Speed: 1})
	taller := figure.Mixamo()
	taller.Thigh, taller.Shin = 0.6, 0.6
	random := rand.New(rand.NewPCG(2, 2))
	for _, tc := range []struct {
		name  string
		model *scene.Model
		mode  anim.Retargeter
		want  string
	}{
		{"the same rig", figure.New(figure.Mixamo()).Model, anim.RetargetAuto, ""},
		{"forced", figure.New(figure.Mixamo()).Model, anim.RetargetOn, "as those of the same rig"},
		{"longer legs", figure.New(taller).Model, anim.RetargetAuto, "as a humanoid's"},
		{"forbidden", figure.New(taller).Model, anim.RetargetOff, ""},
		{"other axes", disguised(source.Model, random, 0, 1, func(int) bool { return false }), anim.RetargetAuto, "as those of the same rig"},
	} {
		joined := join(t, tc.model, source.Model, tc.mode)
		method, _, _ := strings.Cut(joined.Joins[0].Method, ",")
		told := slices.ContainsFunc(joined.Diagnostics, func(d scene.Diagnostic) bool { return d.Code == "clips-retargeted" })
		if method != tc.want || told != (tc.want != "") {
			t.Errorf("%s: retargeted %q, and told %v", tc.name, method, told)
		}
	}
}

func TestPairsOverruleTheBoneMap(t *testing.T) {
	source, build := figure.New(figure.Mixamo()), conventions["Unreal"]
	source.Walk("walk", figure.Gait{Speed: 1})
	build.Thigh, build.Shin, build.HipWidth = 0.4, 0.3, 0.2
	f := figure.New(build)
	joined := join(t, f.Model, source.Model, anim.RetargetAuto,
		scene.BonePair{Source: "RightArm", Target: "upperarm_l"}, scene.BonePair{Target: "lowerarm_l"}, scene.BonePair{Source: "Tail", Target: "head"})
	ours, theirs := poseAt(joined, 0, 0.25), poseAt(source.Model, 0, 0.25)
	want := between(theirs, source.Arms[1][1], source.Arms[1][2])
	for i := 1; i < 3; i++ { // the forearm is straight, as at rest
		if angle := degreesBetween(between(ours, f.Arms[0][i], f.Arms[0][i+1]), want); angle > 0.1 {
			t.Errorf("%s is %.1f degrees from the source's right arm", f.Nodes[f.Arms[0][i]].Name, angle)
		}
	}
	if !slices.ContainsFunc(joined.Diagnostics, func(d scene.Diagnostic) bool { return d.Code == "retarget-bone" && strings.Contains(d.Message, "Tail") }) {
		t.Errorf("the unknown bone is not told of: %v", joined.Diagnostics)
	}
}

// snake is a chain along +Z of bones of these lengths.
func snake(prefix string, lengths ...float32) *scene.Model {
	f := &figure.Figure{Model: figure.New(figure.Mixamo()).Model}
	f.Nodes, f.Parts = nil, nil
	for i, length := range lengths {
		f.Add(fmt.Sprint(prefix, i), i-1, mgl32.Vec3{0, 0, length})
	}
	return f.Model
}

func TestOtherBodiesGoByNameOrAreRefused(t *testing.T) {
	source := snake("s", 0, 1, 1, 1)
	const half = math.Sqrt2 / 2
	source.Clips = []scene.Clip{{Name: "rear", Duration: 1, Channels: []scene.Channel{
		{Node: 0, Property: scene.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 3, 0, 0}},
		{Node: 1, Property: scene.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, -half, 0, 0, half}},
	}}}
	model := disguised(snake("s", 0, 1, 2, 3), rand.New(rand.NewPCG(3, 3)), 0.7, 50, func(node int) bool { return node > 0 })
	// It is 300 long against 3, and from its second joint on it points up.
	if got, want := poseAt(join(t, model, source, anim.RetargetAuto), 0, 1).NodePlace(3), (mgl32.Vec3{300, 250, 50}); got.Sub(want).Len() > 0.01 {
		t.Errorf("its tip is at %v, want %v", got, want)
	}
	_, err := format.JoinWith(figure.New(figure.Mixamo()).Model, source, anim.RetargetAuto, nil)
	if err == nil || !strings.Contains(err.Error(), `none of the bones that they move, such as "s0", and their skeleton is not a humanoid's`) {
		t.Errorf("got %v", err)
	}
}

func TestAClipThatShiftsTheShouldersStillFits(t *testing.T) {
	source := figure.New(figure.Mixamo())
	source.Walk("walk", figure.Gait{Speed: 1})
	source.Parts = nil
	for side := range source.Arms {
		for _, node := range []int{source.Arms[side][0], source.Legs[side][0]} {
			source.Nodes[node].Rest.Translation[2] += 0.05
		}
	}
	if method := join(t, figure.New(figure.Mixamo()).Model, source.Model, anim.RetargetAuto).Joins[0].Method; method != "" {
		t.Errorf("it was retargeted %s", method)
	}
}

func TestTheSizeOfARetargetedRigAllowsForItsUnit(t *testing.T) {
	source := figure.New(figure.Mixamo())
	source.Walk("walk", figure.Gait{Speed: 1})
	source.MetresPerUnit = 1
	// Its numbers are 200 times as large, and count centimetres.
	model := disguised(source.Model, rand.New(rand.NewPCG(2, 2)), 0, 200, func(int) bool { return false })
	model.MetresPerUnit = 0.01
	if method := join(t, model, source.Model, anim.RetargetAuto).Joins[0].Method; !strings.Contains(method, " at 2 times the size") {
		t.Errorf("it is retargeted %s", method)
	}
}
