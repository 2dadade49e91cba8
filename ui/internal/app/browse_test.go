package app

import (
	"os"
	"strings"
	"testing"

	"plinth/ui/internal/document"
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
