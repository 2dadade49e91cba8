package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// flatMap returns one that is large enough to be streamed.
func flatMap(c color.NRGBA) *image.NRGBA {
	const side = 1100
	return &image.NRGBA{Pix: bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
}

// writeWall writes a model into a new folder: a row of unit squares, each with one of the image files as its map.
func writeWall(t *testing.T, images ...[]byte) string {
	folder := t.TempDir()
	obj, mtl := []byte("mtllib wall.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"), []byte{}
	for i, data := range images {
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("map%d.png", i)), data, 0o644))
		mtl = fmt.Appendf(mtl, "newmtl m%d\nKd 1 1 1\nmap_Kd map%[1]d.png\n", i)
		obj = fmt.Appendf(obj, "v %d 0 0\nv %d 0 0\nv %[2]d 1 0\nv %[1]d 1 0\nusemtl m%[1]d\nf -4/1 -3/2 -2/3 -1/4\n", i, i+1)
	}
	must(t, os.WriteFile(filepath.Join(folder, "wall.mtl"), mtl, 0o644))
	must(t, os.WriteFile(filepath.Join(folder, "wall.obj"), obj, 0o644))
	return filepath.Join(folder, "wall.obj")
}

func TestRenderWaitsForEachStreamedMap(t *testing.T) {
	colors := []color.NRGBA{{200, 0, 0, 255}, {0, 200, 0, 255}, {0, 0, 200, 255}, {200, 200, 0, 255}, {0, 200, 200, 255}}
	var files [][]byte
	for _, c := range colors {
		var file bytes.Buffer
		must(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, flatMap(c)))
		files = append(files, file.Bytes())
	}
	picture := render(t, writeWall(t, files...), "--view", "front", "--ortho", "--shading", "unlit", "--size", "250x100")
	for i, want := range colors { // the wall fills 88% of the width, from 15 to 235
		wantPixel(t, picture, 15+22+44*i, 50, want)
	}
}

func TestDamageThatOnlyDecodingShowsIsTold(t *testing.T) {
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, flatMap(color.NRGBA{200, 0, 0, 255}), nil))
	// It lacks half of its blocks, but ends as a whole one does.
	model := writeWall(t, append(file.Bytes()[:file.Len()/2], 0xff, 0xd9))
	out := filepath.Join(t.TempDir(), "out.png")
	for _, arguments := range [][]string{
		{"render", model, "--size", "64x64", "-o", out},
		{"render", filepath.Dir(model), "--sheet", "-o", out},
		{"bench", model, "--size", "64x64", "--frames", "1"},
	} {
		got := plinth(t, arguments...)
		if got.code != 0 || strings.Count(got.stderr, "[texture-undecodable]") != 1 || !strings.Contains(got.stderr, "map0.png") {
			t.Errorf("%q: got %+v", arguments, got)
		}
	}
	if got := plinth(t, "check", model); !strings.Contains(got.stdout+got.stderr, "texture-undecodable") {
		t.Errorf("check: got %+v", got)
	}
}
