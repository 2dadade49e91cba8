package atlas

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTilesStayOnTheirPageAndNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		const maxSide = 256
		var chains []*MipChain
		var blocks []image.Point
		for range 1 + random.IntN(30) {
			side := func() int { return 1 + random.IntN(1<<random.IntN(8)) }
			chain := NewMipChain(image.NewNRGBA(image.Rect(0, 0, side(), side())), Options{Mips: random.IntN(3) > 0})
			chains, blocks = append(chains, chain), append(blocks, blockSize(chain.Size(), chain.Mips))
		}
		packed := pack(blocks, maxSide)
		taken := make([][]image.Rectangle, len(packed.pageSizes))
		for i, chain := range chains {
			spot := packed.spots[i]
			page := packed.pageSizes[spot.page]
			for index, level := range chain.levels {
				for _, tile := range level.tiles {
					texels := tile.pixels.Rect.Add(spot.corner).Add(image.Pt(gutter, gutter)).Add(levelOffset(chain.Size(), index)).Add(tile.offset)
					if !texels.In(image.Rectangle{Max: page}) || max(page.X, page.Y) > maxSide {
						t.Fatalf("%v is on a page of %v", texels, page)
					}
					if slices.ContainsFunc(taken[spot.page], texels.Overlaps) {
						t.Fatalf("%v overlaps one of %v", texels, taken[spot.page])
					}
					taken[spot.page] = append(taken[spot.page], texels)
				}
			}
		}
	}
}

func TestAnImageTooLargeForAnyPageIsHalved(t *testing.T) {
	// With its levels beside it, it would be 18,000 texels wide.
	if got := NewMipChain(image.NewNRGBA(image.Rect(0, 0, 12000, 4)), Options{Mips: true}).Size(); got != image.Pt(6000, 2) {
		t.Errorf("got %v", got)
	}
}

func TestInvisibleColourDoesNotSpread(t *testing.T) {
	pixels := &image.NRGBA{Pix: []byte{200, 0, 0, 255, 0, 200, 0, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	for coverage, want := range map[bool][4]byte{true: {200, 0, 0, 128}, false: {100, 100, 0, 128}} {
		if got := [4]byte(downsample(pixels, Options{AlphaIsCoverage: coverage}).Pix); got != want {
			t.Errorf("coverage %v: got %v, want %v", coverage, got, want)
		}
	}
}
