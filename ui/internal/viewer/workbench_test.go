package viewer

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/assets"
	"plinth/scene"
)

// A bench is a viewer on a copy of the demo.
type bench struct {
	testing.TB
	*Viewer
	folder string
}

const (
	demoPack  = "org.plinth.demo.pack"
	demoInfo  = demoPack + "/Info.dei"
	demoModel = demoPack + "/pip.md5mesh"
)

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func newBench(t testing.TB, watch bool, name string) *bench {
	b := &bench{TB: t, Viewer: New(Config{Interactive: true, Watch: watch}), folder: t.TempDir()}
	t.Cleanup(b.Close)
	demo, err := fs.Sub(assets.Demo, assets.DemoFolder)
	b.must(err)
	b.must(os.CopyFS(b.folder, demo))
	b.open(name)
	return b
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

// do waits for whatever the commands load.
func (b *bench) do(commands ...Command) {
	b.Helper()
	b.must(b.Do(commands...))
	b.must(b.Wait(b.Context()))
}

func (b *bench) open(name string) { b.do(Open{Paths: []string{b.path(name)}}) }

func (b *bench) read(name string) string {
	data, err := os.ReadFile(b.path(name))
	b.must(err)
	return string(data)
}

// replace edits a file as many editors do: it moves the old one away, and writes a new one.
func (b *bench) replace(name, old, text string) {
	b.Helper()
	before := b.read(name)
	if !strings.Contains(before, old) {
		b.Fatalf("%s has no %q", name, old)
	}
	b.must(os.Rename(b.path(name), b.path(name+"~")))
	b.must(os.WriteFile(b.path(name), []byte(strings.Replace(before, old, text, 1)), 0o644))
}

// await takes in the viewer's events until something holds.
func (b *bench) await(what string, reached func() bool) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	for !reached() || len(b.loads) > 0 {
		select {
		case event := <-b.events:
			event()
		case <-ctx.Done():
			b.Fatalf("gave up waiting for %s: %v", what, b.Failures)
		}
	}
}

func (b *bench) answer(label string) {
	b.Helper()
	if b.Question != nil {
		for _, answer := range b.Question.Answers {
			if answer.Label == label {
				b.do(answer.Reply)
				return
			}
		}
	}
	b.Fatalf("%q is no answer to %+v", label, b.Question)
}

func (b *bench) priority(state string) int {
	setup := &b.Subject.Draft.Setup
	return b.Subject.Run.States()[setup.FindState(state)].Sequences[0].Priority
}

func setPriority(state string, priority int) Command {
	return Edit{Name: "a priority", Change: func(s *scene.Setup) { s.States[s.FindState(state)].Sequences[0].Priority = priority }}
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestUndoGoesBackThroughASaveAndItsReload(t *testing.T) {
	b := newBench(t, false, demoPack)
	original := b.read(demoInfo)
	b.do(RenameState{From: "PAIN", To: "OUCH"}, setPriority("OUCH", 4), Save{})
	want(t, "the file", b.read(demoInfo), strings.Replace(strings.Replace(original, "state PAIN", "state OUCH", 1), "priority = 3", "priority = 4", 1))
	want(t, "unsaved", b.Subject.Draft.Unsaved(), false)
	b.do(Undo{}, Undo{}, Undo{Redo: true}, Undo{}, Save{})
	want(t, "the file again", b.read(demoInfo), original)
}

func TestOneDragIsOneUndo(t *testing.T) {
	b := newBench(t, false, demoPack)
	for priority, gesture := range []int{1, 2, 2, 2} {
		edit := setPriority("WALK", 10+priority).(Edit)
		edit.Gesture = gesture
		b.do(edit)
	}
	b.do(Undo{})
	want(t, "priority", b.priority("WALK"), 10)
}

func TestNamesThatCannotBeSavedAreRefused(t *testing.T) {
	b := newBench(t, false, demoPack)
	for message, command := range map[string]Command{
		`"WALK" is taken`:  RenameState{From: "PAIN", To: "WALK"},
		`"flash" is taken`: RenameState{From: "PAIN", To: "flash"},
		"no dot":           RenameState{From: "PAIN", To: "A.B"},
		"is kept":          RenameState{From: "PAIN", To: "movement"},
		"pain already":     AddSequence{State: "PAIN", Clip: b.Subject.Model.FindClip("pain")},
	} {
		if err := b.Do(command); err == nil || !strings.Contains(err.Error(), message) || b.Subject.Draft.Unsaved() {
			t.Errorf("%+v: got %v", command, err)
		}
	}
}

func TestEditsOutliveReloadsAndOtherModels(t *testing.T) {
	b := newBench(t, false, demoModel)
	b.do(AddStates{Clips: b.Subject.ClipsWithoutState()}, ShowMeshes{Meshes: []int{1}}, Reload{})
	b.open("rigged_lamp.dmf")
	b.open(demoModel)
	want(t, "states", len(b.Subject.Run.States()), len(b.Subject.Model.Clips))
	want(t, "hidden", fmt.Sprint(b.Subject.Materials.Hidden), "[false true]")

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
		b := newBench(t, false, demoPack)
		b.do(setPriority("PAIN", 4))
		if b.replace(demoInfo, "priority = 5", "priority = 9"); reloaded {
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
	b := newBench(t, false, demoPack)
	b.do(setPriority("PAIN", 4), Quit{})
	b.replace(demoInfo, "animation {", "animation {{")
	if err := b.Do(b.Question.Answers[0].Reply); err == nil || !strings.Contains(err.Error(), "Info.dei: line") || b.Quitting || !b.Subject.Draft.Unsaved() {
		t.Errorf("got %v, and quitting is %v", err, b.Quitting)
	}
}

func TestTheDemoIsSavedAsANewPackage(t *testing.T) {
	b := newBench(t, false, demoPack)
	b.do(Open{})
	b.do(setPriority("PAIN", 4), Save{})
	b.do(b.Question.Named(b.path("org.ex.mine.pack")))
	b.do(setPriority("DEATH", 6), Save{})
	want(t, "a second question", b.Question, nil)
	other := newBench(t, false, demoPack)
	other.do(Open{Paths: []string{b.path("org.ex.mine.pack")}})
	want(t, "priorities", [2]int{other.priority("PAIN"), other.priority("DEATH")}, [2]int{4, 6})
}

func TestAttachmentsAndJoinedClipsAreSaved(t *testing.T) {
	b := newBench(t, false, demoModel)
	meshes := len(b.Subject.Model.Meshes)
	b.must(os.WriteFile(b.path("faint.md5anim"), []byte(b.read(demoPack+"/pip_death.md5anim")), 0o644))
	b.open("faint.md5anim")
	b.do(AddStates{Clips: []int{b.Subject.Model.FindClip("faint")}}, Attach{Path: b.path("rigged_lamp.dmf"), Node: "head"})
	attached := len(b.Subject.Model.Meshes)
	b.do(Undo{})
	want(t, "meshes after undoing", len(b.Subject.Model.Meshes), meshes)
	b.do(Undo{Redo: true}, Save{})

	other := newBench(t, false, demoPack)
	other.do(Open{Paths: []string{b.path(demoModel)}})
	if model := other.Subject.Model; attached <= meshes || len(model.Meshes) != attached || len(model.Clips) != len(b.Subject.Model.Clips) || len(other.Problems()) > 0 {
		t.Errorf("got %d meshes and %d clips, with %v", len(model.Meshes), len(model.Clips), other.Problems())
	}
	want(t, "what plays", other.Subject.Run.Lanes()[0].Playing.Clip, "faint")
}

func TestChangedFilesReloadByThemselves(t *testing.T) {
	b := newBench(t, true, demoPack)
	b.do(Schedule{Cues: []Cue{{anim.EnterState{State: "PAIN"}, 0}, {anim.EnterState{State: "WALK"}, 0.1}}}, Seek{Seconds: 0.3}, Orbit{Yaw: 40}, ShowMeshes{Meshes: []int{1}})
	camera := b.View.Camera
	b.replace(demoInfo, "priority = 3", "priority = 0")
	b.await("the new priority", func() bool { return b.priority("PAIN") == 0 })
	want(t, "what plays", b.Subject.Run.Lanes()[0].Playing.Clip, "walk")
	want(t, "what stays", fmt.Sprint(b.Subject.Time, b.View.Camera, b.Subject.Materials.Hidden), fmt.Sprint(0.3, camera, []bool{false, true}))

	b.replace(demoInfo, "animation {", "animation {{")
	b.await("the fault", func() bool { return len(b.Failures) > 0 })
	b.replace(demoInfo, "animation {{", "animation { state NEW {}")
	b.await("the repair", func() bool { return len(b.Failures) == 0 && b.Subject.Run.States()[0].Name == "NEW" })

	size := func() int { return b.Subject.Model.MaterialOf(0, 0).Maps[scene.DiffuseMap].Image.Pixels.Rect.Dx() }
	b.must(os.WriteFile(b.path(demoPack+"/pip_diffuse.png"), assets.IconPNG, 0o644))
	b.await("the texture", func() bool { return size() == 128 })
}

func TestReverseAndRanges(t *testing.T) {
	b := newBench(t, false, demoPack)
	after := func(seconds float64, commands ...Command) string {
		b.do(commands...)
		b.Advance(seconds)
		return fmt.Sprintf("%.2f %v", b.Subject.Time, b.Subject.Playing)
	}
	want(t, "backward", after(0.5, Seek{Seconds: 2}, SetPlaying{On: true, Reverse: true}), "1.50 true")
	want(t, "to the beginning", after(9), "0.00 false")
	want(t, "round a range", after(0.7, SetRange{Range{1, 2}}, Seek{Seconds: 1.5}, SetPlaying{On: true}), "1.20 true")
	want(t, "round it backward", after(0.3, SetPlaying{On: true, Reverse: true}), "1.90 true")
	want(t, "a clip of 0.8 s backward", after(0.3, PlayClip{Clip: "walk"}, SetPlaying{On: true, Reverse: true}), "0.50 true")
}

func TestTheCameraFollowsTheRoot(t *testing.T) {
	b := newBench(t, false, demoModel)
	hips := func() mgl32.Vec3 { return b.Subject.Pose().NodeMatrix(b.Subject.Model.FindNode("hips")).Col(3).Vec3() }
	b.do(PlayClip{Clip: "death"}, Survey{}, SetRootMotion{FollowedRoot})
	from, target := hips(), b.View.Camera.Target
	b.do(Seek{Seconds: 1.5}, Resize{Aspect: 2}) // which frames it again
	travel := hips().Sub(from)
	if travel[1] = 0; travel.Len() < 1 || b.View.Camera.Target.Sub(target).Sub(travel).Len() > 1e-3 {
		t.Errorf("the hips have gone %v, and the camera %v", travel, b.View.Camera.Target.Sub(target))
	}
	if b.do(SetRootMotion{FreeRoot}); b.View.Camera.Target.Sub(target).Len() > 1e-3 {
		t.Errorf("the camera stays at %v", b.View.Camera.Target)
	}
}

func TestOnionSkinsWrapAroundALoopOfAnyLength(t *testing.T) {
	b := newBench(t, false, demoModel)
	b.do(PlayClip{"@0"}, Seek{0}, SetOnionSkin{OnionSkin{Count: 1, Frames: 1}})
	earlier := slices.Clone(b.Ghosts()[0].Pose.Matrices)
	b.do(Seek{b.Subject.End() - 1/b.Subject.FrameRate()})
	want(t, "the pose before the first is the last", slices.Equal(earlier, b.Subject.Pose().Matrices), true)

	b.Subject.Model.Clips[0].Duration = 1e-30
	b.do(Seek{0})
	want(t, "poses around a clip of next to no length", len(b.Ghosts()), 2)
}

func TestTwoAssetsOfOneFileAreSavedWithoutAQuestion(t *testing.T) {
	b := newBench(t, false, demoPack)
	twin := "asset model.thing.twin { path = \"pip.md5mesh\"\n animation { state WALK { sequence walk { priority = 1 } } } }\n"
	b.replace(demoInfo, "asset model.thing.pip {", twin+"asset model.thing.pip {")
	show := func(asset string) Command { return Open{Paths: []string{b.path(demoPack)}, Asset: asset} }
	b.do(show("model.thing.pip"))
	b.do(setPriority("WALK", 77), show("model.thing.twin"))
	want(t, "the mark of the asset that is out of view", b.Unsaved(b.Subject.Entry, "model.thing.pip"), true)
	want(t, "the mark of the other", b.Unsaved(b.Subject.Entry, "model.thing.twin"), false)
	b.do(setPriority("WALK", 88), Save{})
	b.do(show("model.thing.pip"))
	b.do(Save{})
	if text := b.read(demoInfo); b.Question != nil || !strings.Contains(text, "priority = 77") || !strings.Contains(text, "priority = 88") {
		t.Errorf("the question is %+v, and the file says:\n%s", b.Question, text)
	}
}
