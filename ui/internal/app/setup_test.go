package app

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

func (b *fixture) write(name, content string) string {
	b.must(os.WriteFile(b.path(name), []byte(content), 0o644))
	return b.path(name)
}

func (b *fixture) problemCodes() (codes []string) {
	for _, problem := range b.Problems() {
		codes = append(codes, problem.Code)
	}
	return codes
}

const square = "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nf 1 2 3 4\n"

func TestASidecarWithNoPathRelinksATexture(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.write("a.dmf", "DMF1 <Part> Texture[0](wood) <Triangle> Y[1](2) X[2](2) Y[2](2)")
	b.write("a.dmf.dei", `asset model.thing.a { relink <"wood", "`+demoPack+`/pip_diffuse.png"> }`)
	b.open("a.dmf")
	want(t, "the problems", fmt.Sprint(b.problemCodes()), "[texture-relinked]")
}

func TestARelinkedTextureIsUndoneAndSaved(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.write("a.dmf", `DMF1 <Part> Texture[0](wood) <Triangle> X[1](2) Y[2](2)`)
	b.open("a.dmf")
	b.do(Relink{Images: []string{b.path(demoPack + "/pip_diffuse.png")}})
	want(t, "the problems", fmt.Sprint(b.problemCodes()), "[texture-relinked]")
	b.do(Undo{})
	want(t, "the problems after undoing", fmt.Sprint(b.problemCodes()), "[texture-missing]")
	b.do(Undo{Redo: true}, Quit{})
	b.answer("Save")

	again := newFixture(t, false, demoModel)
	again.do(Open{Paths: []string{b.path("a.dmf")}})
	want(t, "the problems after reopening", fmt.Sprint(again.problemCodes()), "[texture-relinked]")
}

func TestARemovedAttachmentTakesItsEditsAlong(t *testing.T) {
	b := newFixture(t, false, demoModel) // it has two meshes
	b.do(document.Attach{Path: b.write("first.obj", square)})
	b.do(document.Attach{Path: b.write("second.obj", square)})
	b.do(AddFlex{Meshes: []int{2}}, document.Edit{Change: func(setup *scene.Setup) {
		setup.Hidden, setup.Surfaces = []string{"@2", "@3"}, []scene.Surface{scene.NewSurface("@2")}
		setup.Surfaces[0].Opacity = 0.5
	}})
	b.do(document.RemoveAttachment{Name: "first"})
	setup := b.instance().Setup
	want(t, "what is left", fmt.Sprint(setup.Hidden, len(setup.Surfaces), len(setup.Deformers.Flexes), b.problemCodes()), "[@2] 0 0 []")
	want(t, "the hidden parts", fmt.Sprint(b.instance().Materials.Hidden), "[false false true]")
}

func TestEditingOrSavingGivesUpNoFileThatIsOpening(t *testing.T) {
	b := newFixture(t, false, demoModel)
	lamp := Open{Paths: []string{b.path("rigged_lamp.dmf")}}
	b.do(lamp, document.Attach{Path: b.write("a.obj", square)})
	want(t, "on view after an edit", b.Active().Asset.ID, "rigged_lamp.dmf")
	b.open(demoModel)
	want(t, "meshes", len(b.instance().Model.Meshes), 3)
	b.do(lamp, Save{})
	want(t, "on view after saving", b.Active().Asset.ID, "rigged_lamp.dmf")
}

func TestADragOfAnAttachmentLoadsOneModelAtATime(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(document.Attach{Path: b.write("a.obj", square)})
	for step := range 20 {
		b.must(b.try(document.Edit{Gesture: 1, Change: func(setup *scene.Setup) { setup.Attachments[0].Offset[0] = float32(step + 1) }}))
	}
	want(t, "loads under way", b.Library.LoadCount(), 1)
	b.do()
	model := b.instance().Model
	want(t, "where it is at last", model.Nodes[model.FindNode("a")].Rest.Translation[0], 20)
}

func TestAnExportHoldsOnlyWhatIsIsolated(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(document.Attach{Path: b.write("a.obj", square)})
	b.do(world.Select{Item: world.Item{Kind: world.MeshItem, Index: 2}}, world.Isolate{On: true}, ExportModel{Name: b.path("out.stl")})
	b.await("the export", func() bool { return b.Export == nil || b.Export.Saved != nil })
	b.open("out.stl")
	want(t, "triangles", b.instance().Measure().Triangles, 2)
}

func TestACopyOfAnArchiveTakesFurtherSavesWhateverItIsCalled(t *testing.T) {
	for _, name := range []string{"copy.zip", "org.me.copy", "org.me.copy.pack"} {
		b := newFixture(t, true, demoModel)
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		b.must(writer.AddFS(os.DirFS(b.path(demoPack))))
		b.must(writer.Close())
		b.write("pip.zip", archive.String())
		b.open("pip.zip")
		b.do(setPriority("PAIN", 7), Save{})
		b.do(b.Question.Named(b.path(name)))
		b.do(setPriority("WALK", 8), Save{}, Quit{})
		want(t, "quitting", b.Quitting, true)
		want(t, "the original is as it was", b.read("pip.zip") == archive.String(), true)

		again := newFixture(t, false, demoModel)
		again.do(Open{Paths: []string{b.path(name)}})
		want(t, "the priorities", fmt.Sprint(again.priority("PAIN"), again.priority("WALK")), "7 8")
	}
}

// A sidecar is broken for a moment whenever it is saved half typed.
func TestEditsOutliveABrokenSidecar(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(document.AddStates{Clips: b.Active().Document.ClipsWithoutState(b.instance().Model)}, Save{})
	b.do(document.RenameState{From: "LOOK"}, document.RenameState{From: "IDLE", To: "REST"}, setPriority("PAIN", 7))
	sidecar := b.read(demoModel + ".dei")
	b.write(demoModel+".dei", sidecar+"\nstate {")
	b.must(b.try(Reload{}))
	want(t, "that the fault is told", strings.Contains(fmt.Sprint(b.Wait(t.Context())), "pip.md5mesh.dei: line"), true)
	want(t, "the states meanwhile", len(b.instance().Playback.Run.States()), 5)
	b.write(demoModel+".dei", sidecar)
	b.do(Reload{})
	var names []string
	for _, state := range b.instance().Setup.States {
		names = append(names, state.Name)
	}
	want(t, "the states", fmt.Sprint(names, b.priority("PAIN")), "[ATTACK DEATH REST PAIN WALK] 7")
}

func TestHidingSeveralMeshesIsOneEdit(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.do(ShowMeshes{Meshes: []int{1, 0, 1}})
	want(t, "the names", fmt.Sprint(b.instance().Setup.Hidden), "[@0 @1]")
	b.do(Undo{})
	want(t, "the hidden parts", fmt.Sprint(b.instance().Materials.Hidden), "[false false]")
}
