package atlas

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestTilesStayOnTheirPageAndNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		const maxSide = 256
		entries := make([]Entry, 1+random.IntN(30))
		for i := range entries {
			side := func() int { return 1 + random.IntN(1<<random.IntN(10)) }
			entries[i] = Entry{Pixels: image.NewNRGBA(image.Rect(0, 0, side(), side())), Mips: random.IntN(3) > 0}
		}
		layout := Pack(entries, maxSide)
		if max(layout.PageSize.X, layout.PageSize.Y) > maxSide {
			t.Fatalf("the pages are %v", layout.PageSize)
		}
		taken := make([][]image.Rectangle, layout.Pages)
		for i, entry := range entries {
			for _, tile := range Tiles(entry, layout.Places[i]) {
				area := tile.Pixels.Rect.Add(tile.Corner)
				if !area.In(image.Rectangle{Max: layout.PageSize}) {
					t.Fatalf("%v is off a page of %v", area, layout.PageSize)
				}
				for _, other := range taken[tile.Page] {
					if area.Overlaps(other) {
						t.Fatalf("%v overlaps %v", area, other)
					}
				}
				taken[tile.Page] = append(taken[tile.Page], area)
			}
		}
	}
}

func TestInvisibleColourDoesNotSpread(t *testing.T) {
	pixels := &image.NRGBA{Pix: []byte{200, 0, 0, 255, 0, 200, 0, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	for coverage, want := range map[bool][4]byte{true: {200, 0, 0, 128}, false: {100, 100, 0, 128}} {
		if got := [4]byte(halve(pixels, coverage).Pix); got != want {
			t.Errorf("coverage %v: got %v, want %v", coverage, got, want)
		}
	}
}
