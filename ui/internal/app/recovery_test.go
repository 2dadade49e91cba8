package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
)

func (b *fixture) recoveryFiles() []string {
	names, err := filepath.Glob(b.path(recoveryFolder + "/*"))
	b.must(err)
	return names
}

// restart ends the run as a signal does, with no question, and opens a model in a new one.
func (b *fixture) restart(name string) *fixture {
	b.Close()
	next := startIn(b.TB, b.folder, false)
	next.open(name)
	return next
}

func (b *fixture) wantQuestion(about string) {
	b.Helper()
	if b.Question == nil || !strings.Contains(b.Question.Text, about) {
		b.Fatalf("the question is %+v, want one about %q", b.Question, about)
	}
}

func TestUnsavedEditsComeBackUntilTheyAreSavedOrDiscarded(t *testing.T) {
	b := newFixture(t, false, demoPack)
	original := b.read(demoInfo)
	b.do(document.RenameState{From: "PAIN", To: "OUCH"}, setPriority("OUCH", 4))
	for range 2 { // keeping them keeps their copy
		b = b.restart(demoPack)
		b.wantQuestion("They are back")
		b.answer("Keep them")
		want(t, "the priority, and whether it is unsaved", fmt.Sprint(b.priority("OUCH"), b.Active().Document.Unsaved()), "4 true")
	}
	want(t, "the file meanwhile", b.read(demoInfo), original)
	b.do(Save{})
	want(t, "the file", b.read(demoInfo), strings.Replace(strings.Replace(original, "state PAIN", "state OUCH", 1), "priority = 3", "priority = 4", 1))

	b.do(setPriority("OUCH", 8))
	b = b.restart(demoPack)
	b.answer("Discard them")
	want(t, "the priority after discarding", b.priority("OUCH"), 4)
	b = b.restart(demoPack)
	want(t, "a question", b.Question, nil)
	want(t, "the recovery files", len(b.recoveryFiles()), 0)
}

func TestRecoveredEditsMergeWithAFileThatHasChangedSince(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("PAIN", 4))
	b.replace(demoInfo, "priority = 5", "priority = 9")
	b = b.restart(demoPack)
	b.answer("Keep them")
	want(t, "both", [2]int{b.priority("PAIN"), b.priority("DEATH")}, [2]int{4, 9})
	b.do(Save{})
	b.wantQuestion("has changed on disk")
}

func TestAttachmentsJoinedClipsAndTheDemoAreRecovered(t *testing.T) {
	b := newFixture(t, false, demoModel)
	b.joinFaint()
	b.do(document.Attach{Path: b.write("a.obj", square)})
	b.do(Open{})
	b.do(setPriority("PAIN", 4))
	b = b.restart(demoModel)
	b.answer("Keep them")
	want(t, "meshes", len(b.instance().Model.Meshes), 3)
	want(t, "what plays", b.instance().Playback.Run.Lanes()[0].Playing.Clip, "faint")
	b.do(Open{})
	want(t, "the demo's priority", b.priority("PAIN"), 4)
}

func TestAnotherWindowLeavesLiveEditsAlone(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("PAIN", 4))
	other := startIn(t, b.folder, false)
	other.open(demoPack)
	want(t, "the priority in the other window", other.priority("PAIN"), 3)
	other.do(setPriority("PAIN", 6), Quit{})
	other.answer("Discard")
	other.Close()
	want(t, "the first window's, recovered", b.restart(demoPack).priority("PAIN"), 4)
}

// The second edit comes too soon after the first to be written at once.
func TestAPanicOnAnotherGoroutineWritesTheCopyFirst(t *testing.T) {
	if folder := os.Getenv(childFolder); folder != "" {
		b, crash := &fixture{TB: t, folder: folder}, false
		b.App = New(Config{RecoveryFolder: b.path(recoveryFolder), Prepare: func(*scene.Model) library.Upload {
			if crash {
				panic("a fault in a loader")
			}
			return library.NoUpload{}
		}})
		b.open(demoPack)
		crash = true
		b.do(setPriority("PAIN", 4), setPriority("PAIN", 7), Open{Paths: []string{b.write("a.obj", square)}})
		return
	}
	b := startIn(t, demoCopy(t), false)
	if output := b.runChild(t.Name(), ""); !strings.Contains(output, "panic: a fault in a loader") {
		t.Fatal(output)
	}
	b.open(demoPack)
	want(t, "the priority", b.priority("PAIN"), 7)
}

// withCopy replaces the recovery copy of the demo's plain model.
func withCopy(t *testing.T, text string) (b *fixture, name string) {
	b = newFixture(t, false, demoModel)
	b.do(ShowMeshes{Meshes: []int{0}})
	b.Close()
	name = b.recoveryFiles()[0]
	b.must(os.WriteFile(name, []byte(text), 0o600))
	return startIn(t, b.folder, false), name
}

func TestARecoveryCopyOfVersion1Opens(t *testing.T) {
	text, err := os.ReadFile("testdata/recovery-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	b, _ := withCopy(t, string(text))
	b.open(demoModel)
	setup := b.instance().Setup
	state := setup.States[0]
	want(t, "the edits", fmt.Sprint(state.Name, state.Sequences[0].Priority, setup.Hidden, setup.Deformers.Flexes[0].Sway), "HURT4 [@1] 7")
	want(t, "that the script can run", state.Timeline.Scripts[0].Program != nil, true)
}

func TestAnUnreadableCopyIsToldOfAndKept(t *testing.T) {
	for text, kept := range map[string]string{`{"version": 1, "saved"`: ".damaged", `{"version": 1}`: ".damaged", `{"version": 2}`: ""} {
		b, name := withCopy(t, text)
		b.must(b.Do(Open{Paths: []string{b.path(demoModel)}}))
		if err := b.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), name+kept+": ") || b.instance() == nil {
			t.Errorf("%s: got %v", text, err)
		}
		if _, err := os.Stat(name + kept); err != nil {
			t.Error(err)
		}
	}
}

func TestAFolderThatTakesNoCopyIsToldOf(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.write(recoveryFolder, "")
	b.must(b.try(setPriority("PAIN", 4)))
	b.await("the failure", func() bool { return strings.Contains(fmt.Sprint(b.Failures), "no recovery copy") })
}
