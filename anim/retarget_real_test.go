package anim_test

import (
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/format"
	"plinth/scene"
)

// A realRig names its limbs, so that they are measured with no help from the code under test.
type realRig struct {
	root, model, clips string
	// limbs holds the left thigh, knee and ankle, and then the left shoulder, elbow and wrist.
	limbs string
}

var realRigs = []realRig{
	{"PLINTH_SUITES", "rigs/Kenney-Protagonists/characterMedium.fbx", "rigs/Kenney-Protagonists/run.fbx", "LeftUpLeg LeftLeg LeftFoot LeftArm LeftForeArm LeftHand"},
	{"PLINTH_SUITES", "rigs/Quaternius-Human/Animated Human.fbx", "", "LeftUpLeg LeftLeg LeftFoot LeftArm LeftForeArm LeftHand"},
	{"PLINTH_SUITES", "rigs/Quaternius-Knight/KnightCharacter.fbx", "", "UpperLeg.L LowerLeg.L LowerLeg.L_end UpperArm.L LowerArm.L Palm.L"},
	{"PLINTH_CORPUS", "gltf/KayKit-Knight/Knight.glb", "", "upperleg.l lowerleg.l foot.l upperarm.l lowerarm.l wrist.l"},
	{"PLINTH_CORPUS", "gltf/RobotExpressive/RobotExpressive.glb", "", "UpperLeg.L LowerLeg.L LowerLeg.L_end UpperArm.L LowerArm.L Palm2.L"},
	{"PLINTH_CORPUS", "dae/thinmatrix-cowboy/model.dae", "", "Upper_Leg_L Lower_Leg_L Foot_L Upper_Arm_L Lower_Arm_L Hand_L"},
}

func loadReal(t testing.TB, root, name string) *scene.Model {
	t.Helper()
	if os.Getenv(root) == "" {
		t.Skip(root + " is not set")
	}
	catalog, err := format.Open(t.Context(), filepath.Join(os.Getenv(root), name), format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := catalog.Assets[0].LoadClips(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func (r realRig) joints(model *scene.Model) (nodes []int) {
	right := strings.NewReplacer("Left", "Right", ".L", ".R", ".l", ".r", "_L ", "_R ")
	for _, name := range strings.Fields(r.limbs + " " + right.Replace(r.limbs+" ")) {
		nodes = append(nodes, model.FindNode(name))
	}
	return nodes
}

func TestRealRigsTakeEachOthersClips(t *testing.T) {
	var models, libraries []*scene.Model
	wanted := regexp.MustCompile(`(?i)walk|run|death|^animation$`)
	for _, r := range realRigs {
		model := loadReal(t, r.root, r.model)
		library := *model
		if r.clips != "" {
			library = *loadReal(t, r.root, r.clips)
		}
		library.Clips = slices.DeleteFunc(slices.Clone(library.Clips), func(c scene.Clip) bool { return !wanted.MatchString(c.Name) && c.Duration > 0.05 })
		models, libraries = append(models, model), append(libraries, &library)
	}
	for to, model := range models {
		for from, library := range libraries {
			if from == to {
				continue
			}
			joined := join(t, model, library, anim.RetargetAuto)
			ours, theirs := realRigs[to].joints(model), realRigs[from].joints(library)
			rest, poser, sourcePoser := anim.NewPoser(model).Pose(), anim.NewPoser(joined), anim.NewPoser(library)
			var worstAngle, worstLength float64
			where := ""
			for clip, carried := range joined.Joins[0].Clips {
				for seconds := 0.0; seconds < library.Clips[clip].Duration; seconds += 0.03 {
					poser.PlayClip(carried, seconds, false)
					sourcePoser.PlayClip(clip, seconds, false)
					for i := range ours {
						if i%3 == 2 {
							continue
						}
						bone := between(poser.Pose(), ours[i], ours[i+1])
						worstLength = max(worstLength, math.Abs(float64(bone.Len()/between(rest, ours[i], ours[i+1]).Len()-1)))
						if angle := degreesBetween(bone, between(sourcePoser.Pose(), theirs[i], theirs[i+1])); !(angle <= worstAngle) {
							worstAngle, where = angle, fmt.Sprintf("%s in %s at %.2f s", model.Nodes[ours[i]].Name, library.ClipName(clip), seconds)
						}
					}
				}
			}
			t.Logf("%s on %s: %.1f degrees (%s), %.3f%% in length", library.Name, model.Name, worstAngle, where, 100*worstLength)
			if !(worstAngle < 10 && worstLength < 0.001) {
				t.Fail()
			}
		}
	}
}

func TestRealClipsOfTheSameRig(t *testing.T) {
	// The same robot and clips, in centimetres and in metres.
	model, library := loadReal(t, "PLINTH_CORPUS", realRigs[4].model), loadReal(t, "PLINTH_CORPUS", "fbx/Quaternius-Robot/Robot.fbx")
	joined := join(t, model, library, anim.RetargetAuto)
	ours, theirs := anim.NewPoser(joined), anim.NewPoser(library)
	for clip, carried := range joined.Joins[0].Clips {
		ours.PlayClip(carried, 0.3, false)
		theirs.PlayClip(clip, 0.3, false)
		for node, bone := range model.Nodes {
			if !bone.Bone {
				continue
			}
			if gap := ours.Pose().NodePlace(node).Sub(theirs.Pose().NodePlace(library.FindNode(bone.Name)).Mul(0.01)).Len(); !(gap < 0.005*4.5) {
				t.Fatalf("%s: %s is %g off; it was retargeted %s", library.ClipName(clip), bone.Name, gap, joined.Joins[0].Method)
			}
		}
	}
}

func TestAFoxTakesNoHumanClips(t *testing.T) {
	fox, human := loadReal(t, "PLINTH_CORPUS", "gltf/Fox/glTF/Fox.gltf"), loadReal(t, realRigs[1].root, realRigs[1].model)
	if _, err := format.JoinWith(fox, human, anim.RetargetAuto, nil); err == nil || !strings.Contains(err.Error(), "its skeleton is not a humanoid's") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRetargetTheKnightsClips(b *testing.B) {
	model, knight := loadReal(b, realRigs[1].root, realRigs[1].model), loadReal(b, realRigs[3].root, realRigs[3].model)
	for b.Loop() {
		join(b, model, knight, anim.RetargetAuto)
	}
}

func BenchmarkAnalyseTheKnightsClips(b *testing.B) {
	knight := loadReal(b, realRigs[3].root, realRigs[3].model)
	for b.Loop() {
		analyzer := analysis.New(knight)
		for clip := range knight.Clips {
			analyzer.Clip(clip)
		}
	}
}

func TestRealClipsFitADisguisedCopyOfTheirRig(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, r := range append(slices.Clone(realRigs[1:]), realRig{root: "PLINTH_CORPUS", model: "gltf/Fox/glTF/Fox.gltf"}) {
		model := loadReal(t, r.root, r.model)
		bends := func(node int) bool {
			parent := model.Nodes[node].Parent
			return parent != scene.None && model.Nodes[parent].Bone && model.Nodes[node].Bone
		}
		copied := disguised(model, random, 0.5, 3, bends)
		for i := range copied.Nodes {
			copied.Nodes[i].Name = fmt.Sprint("n", i)
		}
		joined, box := join(t, copied, model, anim.RetargetAuto), scene.EmptyBounds()
		for node := range model.Nodes {
			box.Add(anim.NewPoser(model).Pose().NodePlace(node))
		}
		for clip := range model.Clips {
			seconds := model.Clips[clip].Duration * random.Float64()
			got, want := poseAt(joined, clip, seconds), poseAt(model, clip, seconds)
			for node, bone := range model.Nodes {
				if gap := got.NodePlace(node).Mul(1.0 / 3).Sub(want.NodePlace(node)).Len(); bone.Bone && !(gap < 0.005*box.Size()[1]) {
					t.Errorf("%s, %s: %s is %.2f%% off, retargeted %s", model.Name, model.ClipName(clip), bone.Name, 100*gap/box.Size()[1], joined.Joins[0].Method)
					break
				}
			}
		}
	}
}

func TestRealClipsThatFitKeepTheirKeys(t *testing.T) {
	for _, own := range []struct{ root, model, clips string }{
		{"PLINTH_SUITES", realRigs[0].model, "rigs/Kenney-Protagonists/[ijr]*.fbx"},
		{"PLINTH_SUITES", "classic/iqm/re-janitor/janitor.iqm", "classic/iqm/re-janitor/*.iqm"},
		{"PLINTH_SUITES", "classic/iqm/re-player-male/RE_Player_male.iqm", "classic/iqm/re-player-male/*.iqm"},
		{"PLINTH_CORPUS", "iqm/raylib-guy/guy.iqm", "iqm/raylib-guy/guyanim.iqm"},
		{"PLINTH_CORPUS", "pack/net.dengine.client.test.pack/testmodel.pack/boblampclean.md5mesh", "pack/*/*/bob*.md5anim"},
		{"PLINTH_CORPUS", "md5/unvanquished-marauder/models/players/level2/body.md5mesh", "md5/unv*/*/*/*/*.md5anim"},
		{"PLINTH_CORPUS", realRigs[3].model, realRigs[3].model},
	} {
		model := loadReal(t, own.root, own.model)
		files, err := fs.Glob(os.DirFS(os.Getenv(own.root)), own.clips)
		if err != nil || len(files) == 0 {
			t.Fatalf("%s: no files: %v", own.clips, err)
		}
		for _, file := range files {
			if source := loadReal(t, own.root, file); len(source.Clips) > 0 {
				if method := join(t, model, source, anim.RetargetAuto).Joins[0].Method; method != "" {
					t.Errorf("%s was retargeted %s", file, method)
				}
			}
		}
	}
}
