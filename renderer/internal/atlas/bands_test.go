package atlas

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
)

func TestAChainFromBandsIsThatOfTheWholeImage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 9))
	for i := range 200 {
		whole := image.NewNRGBA(image.Rect(0, 0, 2+random.IntN(150), 2+random.IntN(150)))
		for at := range whole.Pix {
			whole.Pix[at] = byte(random.Uint32())
		}
		size := whole.Rect.Size()
		scan := func(rows int, use func(*image.NRGBA)) bool {
			count := max(1, size.Y/rows)
			for band := range count {
				area := image.Rect(0, band*rows, size.X, (band+1)*rows)
				if band == count-1 {
					area.Max.Y = size.Y
				}
				use(whole.SubImage(area).(*image.NRGBA))
			}
			return true
		}
		options := Options{Mips: true, SRGB: i%2 == 0, AlphaIsCoverage: i%3 == 0, MaxSide: max(1, max(size.X, size.Y)>>(1+i%6))}
		got, want := ScanMipChain(size, scan, options), NewMipChain(whole, options)
		if got.Size() != want.Size() || !bytes.Equal(got.levels[0].pixels.Pix, want.levels[0].pixels.Pix) {
			t.Errorf("%v with %+v: the top level of %v differs from the whole image's, of %v", size, options, got.Size(), want.Size())
		}
	}
}
