package viewer

import (
	"os"
	"strings"
	"testing"
)

func (b *bench) wantAfter(step Browse, asset string, files int) {
	b.Helper()
	if b.do(step); b.Subject.Asset.ID != asset || len(b.Library) != files {
		b.Fatalf("%s is on view among %d files, want %s among %d", b.Subject.Asset.ID, len(b.Library), asset, files)
	}
}

func newShelf(t *testing.T) *bench {
	b := newBench(t, false, "rigged_lamp.dmf")
	b.do(Forget{Entry: b.Subject.Entry})
	b.must(os.Mkdir(b.path("shelf"), 0o755))
	for _, name := range []string{"a2.dmf", "a10.dmf", "B.DMF", "d.dmf", ".hidden.dmf", "notes.txt"} {
		b.must(os.WriteFile(b.path("shelf/"+name), []byte(b.read("rigged_lamp.dmf")), 0o644))
	}
	b.must(os.WriteFile(b.path("shelf/c.dmf"), []byte("DMF1 <Part> Name(cut"), 0o644))
	return b
}

func TestBrowsingGoesRoundAFolderAndPastABadFile(t *testing.T) {
	b := newShelf(t)
	b.open("shelf/a2.dmf")
	b.wantAfter(Browse{}, "a10.dmf", 2)
	b.wantAfter(Browse{}, "B.DMF", 2)
	b.must(b.Do(Browse{}))
	if err := b.Wait(b.Context()); err == nil || !strings.Contains(err.Error(), "c.dmf") || b.Subject.Asset.ID != "B.DMF" {
		t.Fatalf("the bad file gave %v", err)
	}
	b.wantAfter(Browse{}, "d.dmf", 2)
	b.wantAfter(Browse{}, "a2.dmf", 1)
	b.wantAfter(Browse{Back: true}, "d.dmf", 2)

	b.do(Browse{}, Browse{}, Browse{}) // quicker than they load
	if b.Subject.Asset.ID != "B.DMF" {
		t.Errorf("three steps on from the last reach %s", b.Subject.Asset.ID)
	}
}

func TestBrowsingAnOpenFolderStaysInIt(t *testing.T) {
	b := newBench(t, false, ".")
	first, count := b.Subject.Asset.ID, len(b.Subject.Entry.Catalog.Assets)
	for range count - 1 {
		if b.do(Browse{}); b.Subject.Asset.ID == first {
			t.Fatal("it came round too soon")
		}
	}
	b.wantAfter(Browse{}, first, 1)
}

func TestBrowsingKeepsAFileWithUnsavedEdits(t *testing.T) {
	b := newBench(t, false, "rigged_lamp.dmf")
	b.wantAfter(Browse{}, "model.thing.pip", 2)
	b.do(RenameState{From: "PAIN", To: "OUCH"})
	b.wantAfter(Browse{}, "rigged_lamp.dmf", 2)
}
