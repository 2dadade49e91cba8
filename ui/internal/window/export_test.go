//go:build linux

package window

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *desk) plainImage(name string, c color.RGBA) string {
	var data bytes.Buffer
	d.must(png.Encode(&data, image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{c})))
	return d.write(name, data.Bytes())
}

func TestRelinkATextureAndExportWithIt(t *testing.T) {
	d := newDesk(t)
	model := d.write("model/a.dmf", []byte(`DMF1
		<Part> Texture[0](wood) <Triangle> Y[1](2) X[2](2) Y[2](2)
		<Part> Texture[0](metal) <Triangle> X[1](2) Y[1](2) X[2](2)`))
	green := func(c color.RGBA) bool { return c.G > 90 && c.R < 30 && c.B < 30 }
	blue := func(c color.RGBA) bool { return c.B > 90 && c.R < 30 && c.G < 30 }
	grass, metal := d.plainImage("else/where/grass.png", color.RGBA{0, 255, 0, 255}), d.plainImage("else/where/Metal.png", color.RGBA{0, 0, 255, 255})
	d.launch(model)

	d.point("picture", 0.5)
	d.drop(grass)
	d.await("a word on where to drop it", func(s snapshot) bool { return strings.Contains(s.Failures, "Problems panel") })
	d.click("problem count")
	d.point("texture wood", 0.5)
	d.drop(grass)
	d.wantShare("the image that was dropped on its problem", 0.03, 0.5, green)
	d.point("picture", 0.5)
	d.drop(metal)
	d.wantShare("the image of the texture's name", 0.03, 0.5, blue)
	d.wantShare("the first one still", 0.03, 0.5, green)

	library := d.write("model/a.mtl", []byte("mine"))
	d.press("ctrl+e")
	d.click("target .obj")
	d.click("Export…")
	d.click("Write")
	d.await("the question", func(s snapshot) bool { return !s.Landmarks["answer Replace"].Empty() })
	if kept, _ := os.ReadFile(library); string(kept) != "mine" {
		t.Fatalf("the library was replaced unasked, with %q", kept)
	}
	d.click("answer Replace")
	d.click("Close") // of the losses
	d.drop(filepath.Join(filepath.Dir(model), "a.obj"))
	d.awaitAsset("a.obj")
	d.wantShare("the exported texture", 0.03, 0.5, green)
}
