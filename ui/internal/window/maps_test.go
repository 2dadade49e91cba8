//go:build linux

package window

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/png"
	"os"
	"testing"
	"time"
)

var hero = flag.String("hero", "", "a model with large maps, such as make bench writes, for BenchmarkOpeningAHero")

// paint saves a map of one colour that is large enough to be streamed.
func (d *desk) paint(name string, c color.NRGBA) {
	const side = 1100
	var file bytes.Buffer
	d.must(png.Encode(&file, &image.NRGBA{Pix: bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}))
	d.write(name, file.Bytes())
}

func TestALargeMapArrivesWithNoInputAndIsReadAgainAloneWhenSaved(t *testing.T) {
	d := newDesk(t)
	d.paint("skin.png", color.NRGBA{255, 0, 0, 255})
	d.write("wall.mtl", []byte("newmtl skin\nKd 1 1 1\nmap_Kd skin.png\n"))
	text := "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3 4/4\n"
	model := d.write("wall.obj", []byte(text))
	d.launch(model)
	isRed := func(c color.RGBA) bool { return c.R > 100 && c.G < 60 && c.B < 60 }
	isBlue := func(c color.RGBA) bool { return c.B > 100 && c.G < 60 && c.R < 60 }
	d.await("the red map", func(snapshot) bool { return d.share(isRed) > 0.1 })

	// A model file that seems unchanged but has no faces shows whether it is read.
	before, err := os.Stat(model)
	d.must(err)
	d.write("wall.obj", bytes.Replace([]byte(text), []byte("\nf "), []byte("\n# "), 1))
	d.must(os.Chtimes(model, time.Time{}, before.ModTime()))
	d.paint("skin.png", color.NRGBA{0, 0, 255, 255})
	d.await("the blue map", func(snapshot) bool { return d.share(isBlue) > 0.1 })
	if failures := d.now().Failures; failures != "[]" {
		t.Errorf("got the failures %s", failures)
	}
}

// BenchmarkOpeningAHero reports the time from starting the program to the first frame that has the model.
func BenchmarkOpeningAHero(b *testing.B) {
	if *hero == "" {
		b.Fatal("name a model with -hero")
	}
	var total time.Duration
	for b.Loop() {
		d := newDesk(b)
		began := time.Now()
		d.launch(*hero)
		total += d.now().FirstModelAt.Sub(began)
		d.must(d.child.Process.Kill())
	}
	b.ReportMetric(total.Seconds()/float64(b.N), "s-to-geometry")
}
