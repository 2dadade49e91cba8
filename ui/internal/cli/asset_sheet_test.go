package cli

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderSheetHasALabelledTileForEachAsset(t *testing.T) {
	folder, name := t.TempDir(), filepath.Join(t.TempDir(), "sheet.png")
	write := func(name, content string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	write("a broken.glb", "glTF cut off")
	for stem, paint := range map[string]string{"b": "1 0 0", "c with a longer name": "0 1 0", "deep/d": "0 0 1"} {
		write(stem+".obj", "mtllib "+filepath.Base(stem)+".mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
		write(stem+".mtl", "newmtl paint\nKd "+paint+"\n")
	}
	got := plinth(t, "render", folder, "--sheet", "--view", "front", "--shading", "unlit", "--background", "transparent", "-o", name)
	if got.code != 0 || !strings.Contains(got.stderr, "a broken.glb") {
		t.Fatalf("got %+v", got)
	}
	// Tiles of 200 a side have 6 between them, and 22 above for the label.
	sheet := decodePNG(t, name)
	if size := sheet.Bounds().Size(); size != image.Pt(6+2*206, 2*222+6) {
		t.Fatalf("the sheet is %v", size)
	}
	var labels []int
	for i, want := range []color.NRGBA{{}, {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}} {
		corner := image.Pt(6+i%2*206, i/2*222)
		wantPixel(t, sheet, corner.X+100, corner.Y+22+130, want)
		label := image.NewNRGBA(image.Rect(0, 0, 200, 22))
		draw.Draw(label, label.Rect, sheet, corner, draw.Src)
		labels = append(labels, drawnArea(label).Dx())
	}
	if labels[1] < 15 || labels[1] > labels[3] || labels[3] > labels[0] || labels[0] > labels[2] { // of 5, 10, 12 and 24 letters
		t.Errorf("the labels are %v wide", labels)
	}

	succeed(t, "render", folder, "--sheet", "--size", "430x128", "--shading", "unlit", "--view", "front", "-o", name)
	wantPixel(t, decodePNG(t, name), 6+3*106+50, 22+65, color.NRGBA{0, 0, 255, 255}) // in one row
	if got := plinth(t, "render", folder, "--sheet", "--size", "40x40", "-o", name); got.code != 1 || !strings.Contains(got.stderr, "no room for 4 assets") {
		t.Errorf("got %+v", got)
	}
}
