package app

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/assets"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

func TestUndoGoesBackThroughASaveAndItsReload(t *testing.T) {
	b := newFixture(t, false, demoPack)
	original := b.read(demoInfo)
	b.do(document.RenameState{From: "PAIN", To: "OUCH"}, setPriority("OUCH", 4), Save{})
	want(t, "the file", b.read(demoInfo), strings.Replace(strings.Replace(original, "state PAIN", "state OUCH", 1), "priority = 3", "priority = 4", 1))
	want(t, "unsaved", b.Active().Document.Unsaved(), false)
	b.do(Undo{}, Undo{}, Undo{Redo: true}, Undo{}, Save{})
	want(t, "the file again", b.read(demoInfo), original)
}

func TestOneDragIsOneUndo(t *testing.T) {
	b := newFixture(t, false, demoPack)
	for priority, gesture := range []int{1, 2, 2, 2} {
		edit := setPriority("WALK", 10+priority).(document.Edit)
		edit.Gesture = gesture
		b.do(edit)
	}
	b.do(Undo{})
	want(t, "priority", b.priority("WALK"), 10)
}

func TestNamesThatCannotBeSavedAreRefused(t *testing.T) {
	b := newFixture(t, false, demoPack)
	for message, command := range map[string]command{
		`"WALK" is taken`:  document.RenameState{From: "PAIN", To: "WALK"},
		`"flash" is taken`: document.RenameState{From: "PAIN", To: "flash"},
		"no dot":           document.RenameState{From: "PAIN", To: "A.B"},
		"is kept":          document.RenameState{From: "PAIN", To: "movement"},
		"pain already":     document.AddSequence{State: "PAIN", Clip: b.instance().Model.FindClip("pain")},
	} {
		if err := b.try(command); err == nil || !strings.Contains(err.Error(), message) || b.Active().Document.Unsaved() {
			t.Errorf("%+v: got %v", command, err)
		}
	}
}

func TestEditsOutliveReloadsAndOtherModels(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(document.AddStates{Clips: b.Active().Document.ClipsWithoutState(b.instance().Model)}, ShowMeshes{Meshes: []int{1}}, Reload{})
	b.open("rigged_lamp.dmf")
	b.open(demoModel)
	want(t, "states", len(b.instance().Playback.Run.States()), len(b.instance().Model.Clips))
	want(t, "hidden", fmt.Sprint(b.instance().Materials.Hidden), "[false true]")

	b.open("rigged_lamp.dmf")
	b.do(ShowMeshes{Meshes: []int{0}}, Quit{})
	b.do(Reply{})
	want(t, "quitting after Cancel", b.Quitting, false)
	b.do(Quit{})
	b.answer("Save")
	b.answer("Discard")
	want(t, "quitting", b.Quitting, true)
	want(t, "the sidecar's head", strings.Split(b.read(demoModel+".dei"), "    animation")[0], "asset model.thing.pip {\n    path = \"pip.md5mesh\"\n    hidden <@1>\n")
	if _, err := os.Stat(b.path("rigged_lamp.dmf.dei")); err == nil {
		t.Error("the discarded edit was saved")
	}
}

func TestSavingOverAFileThatHasChangedAsksAndKeepsBoth(t *testing.T) {
	for _, reloaded := range []bool{false, true} {
		b := newFixture(t, false, demoPack)
		b.do(setPriority("PAIN", 4))
		b.replace(demoInfo, "priority = 5", "priority = 9")
		if reloaded {
			b.do(Reload{})
			want(t, "both on view", [2]int{b.priority("PAIN"), b.priority("DEATH")}, [2]int{4, 9})
		}
		theirs := b.read(demoInfo)
		b.do(Save{})
		want(t, "the file before the answer", b.read(demoInfo), theirs)
		b.answer("Save my edits")
		want(t, "the file", b.read(demoInfo), strings.Replace(theirs, "priority = 3", "priority = 4", 1))
	}
}

func TestAFailedSaveKeepsTheEdits(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("PAIN", 4), Quit{})
	b.replace(demoInfo, "animation {", "animation {{")
	if err := b.try(b.Question.Answers[0].Reply); err == nil || !strings.Contains(err.Error(), "Info.dei: line") || b.Quitting || !b.Active().Document.Unsaved() {
		t.Errorf("got %v, and quitting is %v", err, b.Quitting)
	}
}

func TestTheDemoIsSavedAsANewPackage(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(Open{})
	b.do(setPriority("PAIN", 4), Save{})
	b.do(b.Question.Named(b.path("org.ex.mine.pack")))
	b.do(setPriority("DEATH", 6), Save{})
	want(t, "a second question", b.Question, nil)
	other := newFixture(t, false, demoPack)
	other.do(Open{Paths: []string{b.path("org.ex.mine.pack")}})
	want(t, "priorities", [2]int{other.priority("PAIN"), other.priority("DEATH")}, [2]int{4, 6})
}

func TestAttachmentsAndJoinedClipsAreSaved(t *testing.T) {
	b := newFixture(t, false, demoModel)
	meshes := len(b.instance().Model.Meshes)
	b.must(os.WriteFile(b.path("faint.md5anim"), []byte(b.read(demoPack+"/pip_death.md5anim")), 0o644))
	b.open("faint.md5anim")
	b.do(document.AddStates{Clips: []int{b.instance().Model.FindClip("faint")}}, document.Attach{Path: b.path("rigged_lamp.dmf"), Node: "head"})
	attached := len(b.instance().Model.Meshes)
	b.do(Undo{})
	want(t, "meshes after undoing", len(b.instance().Model.Meshes), meshes)
	b.do(Undo{Redo: true}, Save{})

	other := newFixture(t, false, demoPack)
	other.do(Open{Paths: []string{b.path(demoModel)}})
	if model := other.instance().Model; attached <= meshes || len(model.Meshes) != attached || len(model.Clips) != len(b.instance().Model.Clips) || len(other.Problems()) > 0 {
		t.Errorf("got %d meshes and %d clips, with %v", len(model.Meshes), len(model.Clips), other.Problems())
	}
	want(t, "what plays", other.instance().Playback.Run.Lanes()[0].Playing.Clip, "faint")
}

func TestChangedFilesReloadByThemselves(t *testing.T) {
	b := newFixture(t, true, demoPack)
	b.do(world.Schedule{Inputs: []world.TimedInput{{Input: anim.EnterState{State: "PAIN"}, Seconds: 0}, {Input: anim.EnterState{State: "WALK"}, Seconds: 0.1}}}, world.Seek{Seconds: 0.3}, world.Orbit{Yaw: 40}, ShowMeshes{Meshes: []int{1}})
	camera := b.World.View.Camera
	b.replace(demoInfo, "priority = 3", "priority = 0")
	b.await("the new priority", func() bool { return b.priority("PAIN") == 0 })
	want(t, "what plays", b.instance().Playback.Run.Lanes()[0].Playing.Clip, "walk")
	want(t, "what stays", fmt.Sprint(b.World.Clock.Time, b.World.View.Camera, b.instance().Materials.Hidden), fmt.Sprint(0.3, camera, []bool{false, true}))

	b.replace(demoInfo, "animation {", "animation {{")
	b.await("the fault", func() bool { return len(b.Failures) > 0 })
	b.replace(demoInfo, "animation {{", "animation { state NEW {}")
	b.await("the repair", func() bool { return len(b.Failures) == 0 && b.instance().Playback.Run.States()[0].Name == "NEW" })

	size := func() int { return b.instance().Model.MaterialOf(0, 0).Maps[scene.DiffuseMap].Image.Pixels.Rect.Dx() }
	b.must(os.WriteFile(b.path(demoPack+"/pip_diffuse.png"), assets.IconPNG, 0o644))
	b.await("the texture", func() bool { return size() == 128 })
}

func TestReverseAndRanges(t *testing.T) {
	b := newFixture(t, false, demoPack)
	after := func(seconds float64, commands ...command) string {
		b.do(commands...)
		b.World.Advance(seconds)
		return fmt.Sprintf("%.2f %v", b.World.Clock.Time, b.World.Clock.Playing)
	}
	want(t, "backward", after(0.5, world.Seek{Seconds: 2}, world.SetPlaying{On: true, Reverse: true}), "1.50 true")
	want(t, "to the beginning", after(9), "0.00 false")
	want(t, "round a range", after(0.7, world.SetRange{Range: world.Range{From: 1, To: 2}}, world.Seek{Seconds: 1.5}, world.SetPlaying{On: true}), "1.20 true")
	want(t, "round it backward", after(0.3, world.SetPlaying{On: true, Reverse: true}), "1.90 true")
	want(t, "a clip of 0.8 s backward", after(0.3, world.PlayClip{Clip: "walk"}, world.SetPlaying{On: true, Reverse: true}), "0.50 true")
}

func TestTheCameraFollowsTheRoot(t *testing.T) {
	b := newFixture(t, false, demoModel)
	hips := func() mgl32.Vec3 {
		return b.instance().Pose().NodeMatrix(b.instance().Model.FindNode("hips")).Col(3).Vec3()
	}
	b.do(world.PlayClip{Clip: "death"}, world.FitView{}, world.SetRootMotion{Motion: world.FollowedRoot})
	from, target := hips(), b.World.View.Camera.Target
	b.do(world.Seek{Seconds: 1.5}, world.Resize{Aspect: 2}) // which frames it again
	travel := hips().Sub(from)
	travel[1] = 0
	if travel.Len() < 1 || b.World.View.Camera.Target.Sub(target).Sub(travel).Len() > 1e-3 {
		t.Errorf("the hips have gone %v, and the camera %v", travel, b.World.View.Camera.Target.Sub(target))
	}
	b.do(world.SetRootMotion{Motion: world.FreeRoot})
	if b.World.View.Camera.Target.Sub(target).Len() > 1e-3 {
		t.Errorf("the camera stays at %v", b.World.View.Camera.Target)
	}
}

func TestOnionSkinsWrapAroundALoopOfAnyLength(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(world.PlayClip{Clip: "@0"}, world.Seek{Seconds: 0}, world.SetOnionSkin{Skin: world.OnionSkin{Count: 1, Frames: 1}})
	earlier := slices.Clone(b.instance().Ghosts(b.World.Onion, b.World.Clock.Time)[0].Pose.Matrices)
	b.do(world.Seek{Seconds: b.World.End() - 1/b.World.FrameRate()})
	want(t, "the pose before the first is the last", slices.Equal(earlier, b.instance().Pose().Matrices), true)

	b.instance().Model.Clips[0].Duration = 1e-30
	b.do(world.Seek{Seconds: 0})
	want(t, "poses around a clip of next to no length", len(b.instance().Ghosts(b.World.Onion, b.World.Clock.Time)), 2)
}

func TestTwoAssetsOfOneFileAreSavedWithoutAQuestion(t *testing.T) {
	b := newFixture(t, false, demoPack)
	twin := "asset model.thing.twin { path = \"pip.md5mesh\"\n animation { state WALK { sequence walk { priority = 1 } } } }\n"
	b.replace(demoInfo, "asset model.thing.pip {", twin+"asset model.thing.pip {")
	show := func(asset string) command { return Open{Paths: []string{b.path(demoPack)}, Asset: asset} }
	b.do(show("model.thing.pip"))
	b.do(setPriority("WALK", 77), show("model.thing.twin"))
	want(t, "the mark of the asset that is out of view", b.Documents.Unsaved(b.Active().Entry, "model.thing.pip"), true)
	want(t, "the mark of the other", b.Documents.Unsaved(b.Active().Entry, "model.thing.twin"), false)
	b.do(setPriority("WALK", 88), Save{})
	b.do(show("model.thing.pip"))
	b.do(Save{})
	if text := b.read(demoInfo); b.Question != nil || !strings.Contains(text, "priority = 77") || !strings.Contains(text, "priority = 88") {
		t.Errorf("the question is %+v, and the file says:\n%s", b.Question, text)
	}
}
