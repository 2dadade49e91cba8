package viewport

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestTheStandardDecoderReadsBackEveryPixel(t *testing.T) {
	random, name := rand.New(rand.NewPCG(3, 3)), filepath.Join(t.TempDir(), "a.png")
	for round := range 40 {
		picture := image.NewNRGBA(image.Rect(0, 0, 1+random.IntN(200), 1+random.IntN(1+5*round)))
		for i := range picture.Pix {
			picture.Pix[i] = uint8(random.IntN(1 + 255*(round%3)/2))
			if i%4 == 3 && round%2 == 0 {
				picture.Pix[i] = 255
			}
		}
		if err := SavePNG(name, picture); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(name)
		read, err := png.Decode(bytes.NewReader(data))
		if err != nil || read.Bounds() != picture.Rect {
			t.Fatalf("round %d: %v", round, err)
		}
		for i := range len(picture.Pix) / 4 {
			if x, y := i%picture.Rect.Dx(), i/picture.Rect.Dx(); color.NRGBAModel.Convert(read.At(x, y)) != picture.At(x, y) {
				t.Fatalf("round %d: pixel (%d, %d) is %v, want %v", round, x, y, read.At(x, y), picture.At(x, y))
			}
		}
	}
}
