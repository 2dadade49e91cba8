package imagecodec

import (
	"image"
	"os"
	"testing"

	"plinth/format/internal/limit"
)

// The file has a seeded random block for each mode and partition. Pillow 9.4 decoded it to the PNG.
func TestBC7AgreesWithPillow(t *testing.T) {
	var images [2]*image.NRGBA
	for i, name := range []string{"testdata/bc7.dds", "testdata/bc7.png"} {
		data, err := os.ReadFile(name)
		if err == nil {
			images[i], err = (&Decoder{Limits: limit.Default()}).Decode(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	const blocksAcross = 64
	for y := range 8 * 4 {
		for x := range blocksAcross * 4 {
			if got, want := images[0].NRGBAAt(x, y), images[1].NRGBAAt(x, y); got != want {
				t.Fatalf("mode %d, partition %d: got %v, want %v", y/4, x/4, got, want)
			}
		}
	}
}
