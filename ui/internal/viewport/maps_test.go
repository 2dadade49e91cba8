package viewport

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"testing"
	"time"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// redJPEG returns one that is large enough to be streamed.
func redJPEG(t *testing.T) []byte {
	const side = 1100
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, &image.RGBA{Pix: bytes.Repeat([]byte{255, 0, 0, 255}, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}, nil))
	return file.Bytes()
}

// openSquare opens a square that has that image file as its map.
func openSquare(t *testing.T, v *Viewport, skin []byte) *app.App {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"skin.jpg":   string(skin),
		"square.mtl": "newmtl skin\nKd 1 1 1\nmap_Kd skin.jpg\n",
		"square.obj": "mtllib square.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3 4/4\n",
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	a := app.New(app.Config{Prepare: v.Prepare})
	t.Cleanup(a.Close)
	must(t, a.Do(app.Open{Paths: []string{filepath.Join(folder, "square.obj")}}))
	must(t, a.Wait(t.Context()))
	return a
}

// settle does what the window does until it would sleep. It reports whether it would have looked at the maps' problems.
func settle(t *testing.T, v *Viewport, w *world.World) (changed bool) {
	for pending := true; pending; pending, _ = v.Sharpening() {
		v.ReleaseUnused(w)
		_, err := v.Preview(w, image.Pt(64, 64), 0, scene.DraftQuality)
		must(t, err)
		step, err := v.Sharpen()
		must(t, err)
		changed = changed || step
		time.Sleep(5 * time.Millisecond)
	}
	return changed
}

func TestADamagedMapIsToldOfAfterAScreenshotAndAfterAReload(t *testing.T) {
	v, sound := started(t), redJPEG(t)
	a := openSquare(t, v, append(sound[:len(sound)/2], 0xff, 0xd9))
	wantTold := func(when string) {
		if changed := settle(t, v, a.World); !changed || len(v.MapProblems(a.World.Active())) != 1 {
			t.Errorf("%s: changed is %v, and the problems are %v", when, changed, v.MapProblems(a.World.Active()))
		}
	}
	_, err := v.Draw(a.World, image.Pt(64, 64), 0)
	must(t, err)
	wantTold("when a picture that waits has met it")
	must(t, a.Do(app.Reload{}))
	must(t, a.Wait(t.Context()))
	wantTold("after a reload")
}

func TestAClipPreviewGetsTheMapsThatTheViewDoesNotShow(t *testing.T) {
	v := started(t)
	w := openSquare(t, v, redJPEG(t)).World
	instance := w.Active()
	instance.Model.Clips = []scene.Clip{{Name: "pose"}}
	w.View.Camera.Target[1] += 1000
	preview := NewClipPreview(v)
	defer preview.Release()
	var middle color.NRGBA
	for range 2 {
		_, err := preview.Draw(w, instance, 0, 32)
		must(t, err)
		middle = preview.aside.targets[0].Read().NRGBAAt(16, 16)
		settle(t, v, w)
	}
	if middle.R < 100 || middle.G > middle.R/2 {
		t.Errorf("the preview shows %v, want red", middle)
	}
}
