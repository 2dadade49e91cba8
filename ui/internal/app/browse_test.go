package app

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
)

func (b *fixture) wantAfter(step Browse, asset string, files int) {
	b.Helper()
	b.do(step)
	if b.Active().Asset.ID != asset || len(b.Library.Entries) != files {
		b.Fatalf("%s is on view among %d files, want %s among %d", b.Active().Asset.ID, len(b.Library.Entries), asset, files)
	}
}

func newFolderFixture(t *testing.T) *fixture {
	b := newFixture(t, false, "rigged_lamp.dmf")
	b.do(CloseFile{Entry: b.Active().Entry})
	b.must(os.Mkdir(b.path("models"), 0o755))
	for _, name := range []string{"a2.dmf", "a10.dmf", "B.DMF", "d.dmf", ".hidden.dmf", "notes.txt"} {
		b.must(os.WriteFile(b.path("models/"+name), []byte(b.read("rigged_lamp.dmf")), 0o644))
	}
	b.must(os.WriteFile(b.path("models/c.dmf"), []byte("DMF1 <Part> Name(cut"), 0o644))
	return b
}

func TestBrowsingGoesRoundAFolderAndPastABadFile(t *testing.T) {
	b := newFolderFixture(t)
	b.open("models/a2.dmf")
	b.wantAfter(Browse{}, "a10.dmf", 2)
	b.wantAfter(Browse{}, "B.DMF", 2)
	b.must(b.try(Browse{}))
	if err := b.Wait(b.Context()); err == nil || !strings.Contains(err.Error(), "c.dmf") || b.Active().Asset.ID != "B.DMF" {
		t.Fatalf("the bad file gave %v", err)
	}
	b.wantAfter(Browse{}, "d.dmf", 2)
	b.wantAfter(Browse{}, "a2.dmf", 1)
	b.wantAfter(Browse{Back: true}, "d.dmf", 2)

	b.do(Browse{}, Browse{}, Browse{}) // quicker than they load
	if b.Active().Asset.ID != "B.DMF" {
		t.Errorf("three steps on from the last reach %s", b.Active().Asset.ID)
	}
}

func TestBrowsingAnOpenFolderStaysInIt(t *testing.T) {
	b := newFixture(t, false, ".")
	first, count := b.Active().Asset.ID, len(b.Active().Entry.Catalog.Assets)
	for range count - 1 {
		b.do(Browse{})
		if b.Active().Asset.ID == first {
			t.Fatal("it came round too soon")
		}
	}
	b.wantAfter(Browse{}, first, 1)
}

func TestBrowsingKeepsAFileWithUnsavedEdits(t *testing.T) {
	b := newFixture(t, false, "rigged_lamp.dmf")
	b.wantAfter(Browse{Back: true}, "model.thing.pip", 2)
	b.do(document.RenameState{From: "PAIN", To: "OUCH"})
	b.wantAfter(Browse{}, "rigged_lamp.dmf", 2)
}

func TestQuickStepsHoldAtMostTwoModels(t *testing.T) {
	var mutex sync.Mutex
	var models []weak.Pointer[scene.Model]
	held := func() (count int) {
		mutex.Lock()
		defer mutex.Unlock()
		runtime.GC()
		for _, model := range models {
			if model.Value() != nil {
				count++
			}
		}
		return count
	}
	// Each load is as slow as the test likes: it stops here, with all of its model in memory.
	arrived, proceed := make(chan struct{}, 100), make(chan struct{})
	prepare := func(model *scene.Model) library.Upload {
		mutex.Lock()
		models = append(models, weak.Make(model))
		mutex.Unlock()
		arrived <- struct{}{}
		select {
		case <-proceed:
		case <-t.Context().Done():
		}
		return library.NoUpload{}
	}
	b := &fixture{TB: t, App: New(Config{Prepare: prepare}), folder: demoCopy(t)}
	t.Cleanup(b.Close)
	b.must(os.Mkdir(b.path("models"), 0o755))
	for i := range 20 {
		b.must(os.WriteFile(b.path(fmt.Sprintf("models/%d.dmf", i)), []byte(b.read("rigged_lamp.dmf")), 0o644))
	}
	runFor := func(wait time.Duration) {
		for began := time.Now(); time.Since(began) < wait; time.Sleep(time.Millisecond) {
			b.Poll()
		}
	}
	finishLatest := func() {
		for b.Library.LoadCount() > 0 {
			select {
			case proceed <- struct{}{}:
			default:
				runFor(time.Millisecond)
			}
		}
	}
	b.must(b.try(Open{Paths: []string{b.path("models/0.dmf")}}))
	finishLatest()
	for range 3 {
		for len(arrived) > 0 {
			<-arrived
		}
		b.must(b.try(Browse{}))
		<-arrived
		for range 4 {
			b.must(b.try(Browse{}))
			runFor(30 * time.Millisecond) // many times what a lamp takes, if its load could begin
			want(t, "models in memory while loading", held(), 2)
		}
		finishLatest()
		want(t, "models in memory afterwards", held(), 1)
	}
	want(t, "the model after 15 steps", b.Active().Asset.ID, "15.dmf")
}

func TestAnAssetHasOnlyItsOwnProblems(t *testing.T) {
	b := startIn(t, demoCopy(t), false)
	b.must(os.WriteFile(b.path("torn.zip"), []byte("PK\x03\x04"), 0o644))
	b.open(".")
	isTorn := func(d scene.Diagnostic) bool { return d.Code == "package-unreadable" }
	want(t, "the folder has the problem", slices.ContainsFunc(b.Problems(), isTorn), true)
	want(t, "the robot has it", slices.ContainsFunc(b.AssetProblems(), isTorn), false)

	b.must(os.Mkdir(b.path("one"), 0o755))
	for _, name := range []string{"torn.zip", "rigged_lamp.dmf"} {
		b.must(os.Rename(b.path(name), b.path("one/"+name)))
	}
	b.open("one")
	want(t, "the only asset has it", slices.ContainsFunc(b.AssetProblems(), isTorn), true)
}
