package cli

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAModelStillShowsWhenGraphicsMemoryIsShort(t *testing.T) {
	model := file(t, "wall.obj", "mtllib wall.mtl\nusemtl brick\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
	folder, red := filepath.Dir(model), color.NRGBA{200, 0, 0, 255}
	must(t, os.WriteFile(filepath.Join(folder, "wall.mtl"), []byte("newmtl brick\nKd 1 1 1\nmap_Kd brick.png\n"), 0o644))
	brick := image.NewNRGBA(image.Rect(0, 0, 512, 512)) // 1.5 MiB with its mip levels
	draw.Draw(brick, brick.Rect, image.NewUniform(red), image.Point{}, draw.Src)
	var encoded strings.Builder
	must(t, png.Encode(&encoded, brick))
	must(t, os.WriteFile(filepath.Join(folder, "brick.png"), []byte(encoded.String()), 0o644))

	t.Setenv("PLINTH_TEXTURE_MIB", "1")
	wantPixel(t, render(t, model, "--size", "40x40", "--view", "front", "--shading", "unlit"), 20, 20, red)
	arguments := []string{"render", model, "--size", "40x40", "-o", filepath.Join(folder, "out.png")}
	if got := plinth(t, arguments...); got.code != 0 || !strings.Contains(got.stderr, "drawn at 256x256") || !strings.Contains(got.stderr, "[texture-memory]") {
		t.Errorf("got %+v", got)
	}
	t.Setenv("PLINTH_TEXTURE_MIB", "plenty")
	if got := plinth(t, arguments...); got.code == 0 || !strings.Contains(got.stderr, `PLINTH_TEXTURE_MIB is "plenty"`) {
		t.Errorf("got %+v", got)
	}
}
