package app

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// joinFaint drops a file of animations on the demo's model, and adds a state for it.
func (b *fixture) joinFaint() {
	b.write("faint.md5anim", b.read(demoPack+"/pip_death.md5anim"))
	b.open("faint.md5anim")
	b.do(document.AddStates{Clips: []int{b.instance().Model.FindClip("faint")}})
}

func (b *fixture) exists(name string) bool {
	_, err := os.Stat(b.path(name))
	return err == nil
}

func (b *fixture) wantIn(name string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		if !strings.Contains(b.read(name), text) {
			b.Errorf("%s lacks %q:\n%s", name, text, b.read(name))
		}
	}
}

func TestJoinedClipsAreSavedWhileAnotherModelIsOnView(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.joinFaint()
	b.open("rigged_lamp.dmf")
	b.open(demoModel)
	want(t, "what plays on coming back", b.instance().Playback.Run.Lanes()[0].Playing.Clip, "faint")
	b.open("rigged_lamp.dmf")
	b.do(Quit{})
	b.answer("Save")
	b.wantIn(demoModel+".dei", `animations <"../faint.md5anim">`)
}

// addFaint adds a file of animations to the demo's model, and edits nothing else.
func (b *fixture) addFaint() {
	b.do(AddClipsFrom{Path: b.write("faint.md5anim", b.read(demoPack+"/pip_death.md5anim"))})
}

func (b *fixture) hasFaint() bool { return b.instance().Model.FindClip("faint") != scene.None }

func TestClosingAsksAboutAddedClips(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.addFaint()
	b.do(CloseFile{Entry: b.Active().Entry})
	b.wantQuestion("not saved")
	b.Question = nil
	b.open("rigged_lamp.dmf")
	b.do(Quit{})
	want(t, "quitting before the answer", b.Quitting, false)
	b.answer("Save")
	want(t, "quitting after it", b.Quitting, true)
	b.wantIn(demoModel+".dei", `animations <"../faint.md5anim">`)
}

func TestClipsThatOpenedWithTheModelAreNoEdit(t *testing.T) {
	b := newFixture(t, false, "rigged_lamp.dmf")
	clips := b.write("faint.md5anim", b.read(demoPack+"/pip_death.md5anim"))
	b.do(Open{Paths: []string{b.path(demoModel), clips}})
	b.do(Reload{})
	b.do(AddClipsFrom{Path: b.write("nap.md5anim", b.read("faint.md5anim"))})
	b.do(DiscardEdits{})
	want(t, "the clip that it opened with", b.hasFaint(), true)
	b.do(Quit{})
	want(t, "quitting", b.Quitting, true)
}

func TestAddedClipsAreDiscardedAndRecovered(t *testing.T) {
	b := newFixture(t, false, demoModel)
	wantAdded := func(when string, added bool) {
		t.Helper()
		want(t, "the clip, and the mark, "+when, [2]bool{b.hasFaint(), b.Active().Document.Unsaved()}, [2]bool{added, added})
	}
	b.addFaint()
	b.do(DiscardEdits{})
	wantAdded("after discarding", false)
	b.do(Undo{})
	wantAdded("after undoing", true)
	b.do(Undo{Redo: true})
	wantAdded("after redoing", false)
	b.addFaint()
	b = b.restart(demoModel)
	b.answer("Keep them")
	wantAdded("after a crash", true)
	b = b.restart(demoModel)
	b.answer("Discard them")
	wantAdded("after giving up what was recovered", false)
}

func TestUndoingPastASaveKeepsTheJoinedClips(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.joinFaint()
	b.do(setPriority("FAINT", 4), Save{})
	b.do(Undo{}, Save{})
	b.wantIn(demoModel+".dei", `animations <"../faint.md5anim">`)
}

func TestEachKeyOfAnAttachmentOrASurfaceMergesByItself(t *testing.T) {
	for _, reloaded := range []bool{false, true} {
		b := newFixture(t, false, "rigged_lamp.dmf")
		b.write("new.obj", square)
		b.do(document.Attach{Path: b.write("old.obj", square)}, document.Edit{Change: func(setup *scene.Setup) {
			setup.Surfaces = []scene.Surface{scene.NewSurface("@0")}
			setup.Surfaces[0].Opacity = 0.5
		}}, Save{})
		b.do(document.Edit{Change: func(setup *scene.Setup) { setup.Attachments[0].Scale, setup.Surfaces[0].Opacity = 2, 0.25 }})
		b.replace("rigged_lamp.dmf.dei", "old.obj", "new.obj")
		b.replace("rigged_lamp.dmf.dei", "opacity = 0.5", "opacity = 0.5\ndiffuseUV = 0")
		if reloaded {
			b.do(Reload{})
		}
		b.do(Save{})
		b.answer("Save my edits")
		b.wantIn("rigged_lamp.dmf.dei", "new.obj", "scale = 2", "opacity = 0.25", "diffuseUV = 0")
	}
}

func TestAReadOnlyFileIsAskedAbout(t *testing.T) {
	b := newFixture(t, false, demoPack)
	original := b.read(demoInfo)
	b.must(os.Chmod(b.path(demoInfo), 0o444))
	b.do(setPriority("PAIN", 4), Save{})
	b.wantQuestion("Info.dei is read-only")
	b.answer("Try again")
	b.wantQuestion("Info.dei is read-only")
	want(t, "the file meanwhile", b.read(demoInfo), original)
	b.must(os.Chmod(b.path(demoInfo), 0o644)) // it is checked out
	b.answer("Try again")
	b.wantIn(demoInfo, "priority = 4")

	b.must(os.Chmod(b.path(demoInfo), 0o444))
	b.do(setPriority("PAIN", 7), Save{})
	b.answer("Overwrite")
	b.do(setPriority("WALK", 8), Save{})
	b.wantIn(demoInfo, "priority = 7", "priority = 8")
}

func TestASaveThatCannotBeWrittenOffersSaveAs(t *testing.T) {
	// The sidecar's name is longer than file systems allow, which stops even root.
	name := strings.Repeat("a", 249) + ".obj"
	b := startIn(t, demoCopy(t), false)
	b.write(name, square)
	b.open(name)
	b.do(ShowMeshes{Meshes: []int{0}}, Quit{})
	b.answer("Save")
	b.wantQuestion("cannot be written")
	b.answer("Save as…")
	b.do(b.Question.Named(b.path("no folder/copy.dei")))
	b.wantQuestion("copy.dei cannot be written")
	want(t, "quitting meanwhile", b.Quitting, false)
	b.answer("Save as…")
	b.do(b.Question.Named(b.path("copy.dei")))
	b.wantIn("copy.dei", "hidden <")
	want(t, "quitting", b.Quitting, true)
	want(t, "the edits, which the model's own files still lack", len(b.restart(name).instance().Setup.Hidden), 1)
}

func TestACopyOfAnArchiveThatCannotBeWrittenGetsAnotherName(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(Open{})
	b.do(setPriority("PAIN", 4), Save{})
	b.do(b.Question.Named(b.path("no folder/org.ex.mine.pack")))
	b.answer("Save as…")
	b.do(b.Question.Named(b.path("org.ex.mine.pack")))
	want(t, "what is on view", fmt.Sprint(filepath.Base(b.Active().Entry.Path), b.priority("PAIN")), "org.ex.mine.pack4")
}

func TestEditsFollowARenamedModel(t *testing.T) {
	for _, sidecar := range []string{"none", "left behind", "renamed too"} {
		b := newFixture(t, false, "rigged_lamp.dmf")
		attachments := 0
		if sidecar != "none" {
			b.do(document.Attach{Path: b.write("a.obj", square)}, Save{})
			attachments = 1
		}
		b.do(ShowMeshes{Meshes: []int{0}})
		b.must(os.Rename(b.path("rigged_lamp.dmf"), b.path("light.dmf")))
		if sidecar == "renamed too" {
			b.must(os.Rename(b.path("rigged_lamp.dmf.dei"), b.path("light.dmf.dei")))
		}
		b.do(Save{})
		want(t, sidecar+": the library", fmt.Sprint(len(b.Library.Entries), b.Active().Entry.Path), fmt.Sprint(1, b.path("light.dmf")))
		want(t, sidecar+": a sidecar under the old name", b.exists("rigged_lamp.dmf.dei"), sidecar == "left behind")
		b = b.restart("light.dmf")
		want(t, sidecar+": a question", b.Question, nil)
		want(t, sidecar+": what was saved", [2]int{len(b.instance().Setup.Hidden), len(b.instance().Setup.Attachments)}, [2]int{1, attachments})
	}
}

func TestEditsFollowARenamedPackage(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("PAIN", 4))
	b.must(os.Rename(b.path(demoPack), b.path("org.ex.other.pack")))
	b.do(Save{})
	b.wantIn("org.ex.other.pack/Info.dei", "priority = 4")
	want(t, "what is on view", b.Active().Entry.Path, b.path("org.ex.other.pack"))
}

func TestSavingForAModelThatIsGoneAsks(t *testing.T) {
	b := newFixture(t, false, "rigged_lamp.dmf")
	b.do(ShowMeshes{Meshes: []int{0}})
	b.must(os.Rename(b.path("rigged_lamp.dmf"), b.path("rigged_lamp.dmf.bak")))
	b.do(Save{})
	b.wantQuestion("has been moved or deleted")
	want(t, "a sidecar", b.exists("rigged_lamp.dmf.dei") || b.exists("rigged_lamp.dmf.bak.dei"), false)
}

// attachedPoints returns the posed vertices of the last part.
func (b *fixture) attachedPoints() []mgl32.Vec3 {
	in := b.instance()
	return anim.Deform(nil, in.Model, in.Pose(), in.Model.Parts[len(in.Model.Parts)-1])
}

func TestTheGizmoOnAnAttachmentIsTheEdit(t *testing.T) {
	b := startIn(t, demoCopy(t), false)
	b.write("floor.obj", square)
	b.open("floor.obj")
	b.do(document.Attach{Path: b.write("prop.obj", square)})
	prop := b.instance().Model.FindNode("prop")
	eighth := MoveNode{Node: prop, Rotation: mgl32.QuatRotate(math.Pi/4, mgl32.Vec3{0, 0, 1}), Gesture: 1}
	b.must(b.try(eighth, eighth, MoveNode{Node: prop, Rotation: mgl32.QuatIdent(), Translation: mgl32.Vec3{1, 2, 3}, Gesture: 1}))
	wanted := []mgl32.Vec3{{1, 2, 3}, {1, 11, 3}, {-8, 11, 3}, {-8, 2, 3}}
	if got := b.attachedPoints(); !(apart(wanted, got) < 1e-4) {
		t.Errorf("before the model has loaded again, the prop is at %v", got)
	}
	b.do(Save{})
	b.wantIn("floor.obj.dei", "turn <0, 0, 90>", "offset <1, 2, 3>")
	if got := b.attachedPoints(); !(apart(wanted, got) < 1e-4) || b.instance().PosedByHand() > 0 {
		t.Errorf("after saving, the prop is at %v", got)
	}
	b.do(Undo{})
	want(t, "the attachment without the drag", b.instance().Setup.Attachments[0], scene.Attachment{Name: "prop", Path: "prop.obj", Scale: 1})
}

func TestAnAttachmentOnAPosedBoneGoesWhereTheGizmoTakesIt(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(document.Attach{Path: b.write("prop.obj", square), Node: "hand.L"}, document.Edit{Change: func(setup *scene.Setup) {
		setup.Attachments[0].Turn, setup.Attachments[0].Scale = mgl32.Vec3{10, 20, 30}, 0.5
	}}, world.PlayClip{Clip: "attack"}, world.Seek{Seconds: 0.3})
	move := MoveNode{Node: b.instance().Model.FindNode("prop"), Rotation: mgl32.QuatRotate(1, mgl32.Vec3{0.6, 0, 0.8}), Translation: mgl32.Vec3{3, 0, -2}}
	pivot, wanted := b.instance().Pose().NodePlace(move.Node), b.attachedPoints()
	for i, point := range wanted {
		wanted[i] = move.Rotation.Rotate(point.Sub(pivot)).Add(pivot).Add(move.Translation)
	}
	b.do(move, Save{})
	if got := b.attachedPoints(); !(apart(wanted, got) < 2e-3) {
		t.Errorf("the prop is at %v, want %v", got, wanted)
	}
}

func TestQuittingAsksWhileAnExportRuns(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.must(b.Do(ExportModel{Name: b.path("out.glb")}, Quit{})) // its end is not taken in before the next poll
	b.wantQuestion("out.glb is still being exported")
	b.answer("Keep exporting")
	want(t, "quitting", b.Quitting, false)
	b.await("the export", func() bool { return b.runningExport() == "" })
	want(t, "the file", b.exists("out.glb"), true)

	b.do(SetCapturing{Name: "walk.gif"}, Quit{})
	b.answer("Stop it and quit")
	want(t, "quitting", b.Quitting, true)
}

func TestAnExportWritesTheModelAsItWasWhenAskedFor(t *testing.T) {
	b := newFixture(t, false, demoModel)
	triangles := b.instance().Measure().Triangles
	b.do(ExportModel{Name: b.path("out.stl"), Bake: true}, ShowMeshes{Meshes: []int{0}}, world.Seek{Seconds: 0.5})
	b.await("the export", func() bool { return b.runningExport() == "" })
	b.open("out.stl")
	want(t, "triangles", b.instance().Measure().Triangles, triangles)
}

// With -race, this also shows that the loader reads nothing that saving writes.
func TestASaveWhileClipsAreJoinedLosesNeither(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.joinFaint()
	second := b.write("swoon.md5anim", b.read("faint.md5anim"))
	b.do(Open{Paths: []string{second}}, Save{}, setPriority("FAINT", 4))
	model := b.instance().Model
	want(t, "both clips", model.FindClip("faint") != scene.None && model.FindClip("swoon") != scene.None, true)
	want(t, "the later edit", b.priority("FAINT"), 4)
	b.do(Save{})
	b.wantIn(demoModel+".dei", `animations <"../faint.md5anim", "../swoon.md5anim">`, "priority = 4")
}
