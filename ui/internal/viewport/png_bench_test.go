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

	"plinth/format/atomicfile"
)

// BenchmarkSavePNG is the reason for an encoder of our own. Its frame is a grainy disc on a gradient.
func BenchmarkSavePNG(b *testing.B) {
	random, frame := rand.New(rand.NewPCG(4, 4)), image.NewNRGBA(image.Rect(0, 0, 1280, 720))
	for i := range len(frame.Pix) / 4 {
		x, y := i%1280, i/1280
		shade := uint8(40 + y/16)
		if (x-640)*(x-640)+(y-360)*(y-360) < 300*300 {
			shade = uint8(x/8 + y/8 + random.IntN(6))
		}
		frame.SetNRGBA(x, y, color.NRGBA{shade, shade + 5, shade + 12, 255})
	}
	standard := func(level png.CompressionLevel) func(string, *image.NRGBA) error {
		return func(name string, frame *image.NRGBA) error {
			var file bytes.Buffer
			if err := (&png.Encoder{CompressionLevel: level}).Encode(&file, frame); err != nil {
				return err
			}
			return atomicfile.WriteBytes(name, file.Bytes())
		}
	}
	measure := func(save func(string, *image.NRGBA) error) func(*testing.B) {
		return func(b *testing.B) {
			name := filepath.Join(b.TempDir(), "a.png")
			for b.Loop() {
				if err := save(name, frame); err != nil {
					b.Fatal(err)
				}
			}
			if info, err := os.Stat(name); err == nil {
				b.ReportMetric(float64(info.Size())/1000, "kB")
			}
		}
	}
	b.Run("own", measure(SavePNG))
	b.Run("standard-fastest", measure(standard(png.BestSpeed)))
	b.Run("standard", measure(standard(png.DefaultCompression)))
}
