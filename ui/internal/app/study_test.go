package app

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// figures opens one of the files that cli's tests describe.
func figures(t *testing.T, name string) *fixture {
	b := &fixture{TB: t, folder: t.TempDir(), App: New(Config{Interactive: true, Options: format.Options{Retargeter: anim.RetargetAuto}})}
	t.Cleanup(b.Close)
	b.must(os.CopyFS(b.folder, os.DirFS("../../testdata")))
	b.open(name)
	return b
}

func TestABoneMapIsEditedUndoneAndSaved(t *testing.T) {
	b := figures(t, "giant.glb")
	b.do(AddClipsFrom{Path: b.path("walker.glb")})
	want(t, "the notice", b.TakeNotice(), "The clips of walker.glb were retargeted. Animation > Bone map shows how.")
	driver := func() string {
		pairs := b.instance().Model.Joins[0].Bones
		return pairs[slices.IndexFunc(pairs, func(p scene.BonePair) bool { return p.Target == "hand_l" })].Source
	}
	want(t, "the automatic map", driver(), "LeftHand")
	b.do(document.SetBonePair{Pair: scene.BonePair{Source: "Head", Target: "hand_l"}})
	want(t, "after the edit", driver(), "Head")
	b.do(Undo{})
	want(t, "after undoing", driver(), "LeftHand")
	b.do(Undo{Redo: true})
	b.do(Save{})
	b.wantIn("giant.glb.dei", `animations <"walker.glb">`, `retarget walker.glb { bones <Head, hand_l> }`)
	b.open("giant.glb")
	want(t, "after opening it again", fmt.Sprint(driver(), len(b.instance().Model.Joins)), "Head1")

	b.do(world.PlayClip{Clip: "limp"}, ShowClipSource{})
	source := b.ClipSource(b.instance(), b.instance().Model.Joins[0])
	want(t, "what plays beside it", source.Model.Name+" "+source.Model.ClipName(source.Playback.Clip), "walker.glb limp")
	b.do(world.PlayInStep{Follower: source.ID, Clip: 0}, document.SetBonePair{Pair: scene.BonePair{Target: "hand_l"}, Automatic: true})
	want(t, "the other's clip, and the map", fmt.Sprint(source.Playback.Clip, len(b.World.Instances), driver()), "0 2LeftHand")
}

func TestFootprintsPassWithTheGround(t *testing.T) {
	b := figures(t, "walker.glb")
	// sliding returns the box around the red lines.
	sliding := func(commands ...command) scene.Bounds {
		b.do(commands...)
		box := scene.EmptyBounds()
		strokes, passes := world.StudyOf(b.World, b.instance()).Strokes()
		for _, stroke := range strokes {
			if stroke.Color[0] == 1 {
				box.Add(stroke.To)
			}
		}
		want(t, "the floor passes", passes, true)
		return box
	}
	want(t, "the walk slides", sliding(world.SetOverlays{Show: scene.Footprints}, world.PlayClip{Clip: "walk"}, world.Seek{Seconds: 0.8}).Empty(), true)
	want(t, "at another speed it does not", sliding(world.SetGroundSpeed{Speed: new(2.0)}).Empty(), false)
	before, after := sliding(world.SetGroundSpeed{}, world.PlayClip{Clip: "limp"}, world.Seek{Seconds: 0.8}), sliding(world.Seek{Seconds: 0.9})
	if moved := after.Min.Sub(before.Min); moved.Sub(mgl32.Vec3{0, 0, -0.06}).Len() > 1e-4 || before.Min[0] < 0 {
		t.Errorf("the left foot's prints, from %v, have moved by %v in 0.1 s", before.Min, moved)
	}
}

func TestATrailAndACurveFollowTheSelectedBone(t *testing.T) {
	b := figures(t, "walker.glb")
	b.do(world.SetOverlays{Show: scene.Trails}, world.PlayClip{Clip: "limp"}, world.SelectNamed{Name: "RightFoot"})
	strokes, _ := world.StudyOf(b.World, b.instance()).Strokes()
	box := scene.EmptyBounds()
	for _, stroke := range strokes {
		box.Add(stroke.To)
	}
	if box.Size().Sub(mgl32.Vec3{0, 0.12, 0.6 * 0.6}).Len() > 1e-4 {
		t.Errorf("the trail measures %v, and not the foot's lift and stride", box.Size())
	}
	b.do(world.SelectNamed{Name: "LeftForeArm"})
	curves := world.StudyOf(b.World, b.instance()).Curves(1, b.instance().Selection.Active())
	// It turns about Y from -0.6 radians, by 20 degrees more.
	want(t, "the curve", fmt.Sprintf("%d %s %d %.1f", len(curves), curves[0].Title, curves[0].KeyCount, curves[0].ValuesAt(0.5)[1]), "1 Rotation 31 -44.4")
}

func TestMorphTargetsMix(t *testing.T) {
	// One accessor holds (0, 0, 0), (1, 0, 0) and (0, 1, 0), as the triangle and as both its targets.
	in := inspect(t, "morph.gltf", `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"weights": [0, 1], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
		"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`)
	for _, step := range []struct {
		command command
		side    float32
	}{{world.MixMorph{Weight: 0.25}, 2.25}, {world.MixMorph{Target: world.Item{Index: 1}, Weight: 0.5}, 1.75}, {Reload{}, 1.75}, {world.ResetMorphs{}, 2}} {
		in.send(step.command)
		in.wantNear(fmt.Sprintf("the size after %+v", step.command), in.instance().Measure().Bounds.Size(), mgl32.Vec3{step.side, step.side, 0})
	}
}

func TestAClickSetsTheVelocityAndAnotherMatchesFootfalls(t *testing.T) {
	b := figures(t, "walker.glb")
	sequence := func() string {
		s := b.instance().Setup.States[0].Sequences
		return fmt.Sprint(len(s), s[0].Velocity, s[0].Phase)
	}
	b.do(document.BlendClips{Clips: []int{0}, Again: true})
	want(t, "the walk", sequence(), "1 [0 1.2] 0.1")
	b.do(document.Edit{Change: func(s *scene.Setup) { s.States[0].Sequences[0].Velocity[1], s.States[0].Sequences[0].Phase = 5, 0.5 }})
	b.do(document.BlendClips{Clips: []int{0}, Again: true})
	want(t, "measured again", sequence(), "1 [0 1.2] 0.5")
	b.do(document.MatchFootfalls{})
	want(t, "in step", sequence(), "1 [0 1.2] 0.1")
}

func TestAJoinNamesABoneThatDrivesNothing(t *testing.T) {
	b := figures(t, "giant.glb")
	b.do(AddClipsFrom{Path: b.path("walker.glb")})
	b.do(document.SetBonePair{Pair: scene.BonePair{Target: "thigh_l"}})
	join := b.instance().Model.Joins[0]
	want(t, "what drives nothing", fmt.Sprint(join.Unmatched, " ", join.FirstUnmatched), "1 LeftUpLeg")
}
