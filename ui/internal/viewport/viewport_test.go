package viewport

import (
	"image"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachInstanceIsDrawnWithItsOwnModelAndLights(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	must(t, err)
	defer closeContext()
	v := &Viewport{}
	must(t, v.Start())
	defer v.Release()
	a := app.New(app.Config{Prepare: v.Prepare})
	defer a.Close()
	for _, color := range []string{" 1 0 0\n", " 0 1 0\n"} {
		name := filepath.Join(t.TempDir(), "square.obj")
		must(t, os.WriteFile(name, []byte("v 0 0 0"+color+"v 1 0 0"+color+"v 1 1 0"+color+"v 0 1 0"+color+"f 1 2 3 4\n"), 0o644))
		must(t, a.Do(app.Open{Paths: []string{name}, Alongside: true}))
		must(t, a.Wait(t.Context()))
	}
	// brightChannels tells which of the left square's red and the right one's green show.
	brightChannels := func(w *world.World) [2]bool {
		target, err := v.Draw(w, image.Pt(64, 32), 0)
		must(t, err)
		left, right := target.Read().NRGBAAt(16, 16), target.Read().NRGBAAt(48, 16)
		return [2]bool{left.R > 100 && left.G < left.R/2, right.G > 100 && right.R < right.G/2}
	}
	must(t, a.World.Do(world.Resize{Aspect: 2}, world.LookFrom{Viewpoint: world.Front}))
	clone := a.World.Clone()
	must(t, a.World.Do(world.SetOwnLighting{Lighting: &scene.Lighting{}}))
	if got := brightChannels(a.World); got != [2]bool{true, false} {
		t.Errorf("with no light on the second, red and green show as %v", got)
	}
	must(t, a.Do(app.CloseFile{Entry: a.Active().Entry}))
	v.ReleaseUnused(a.World, clone)
	if got := brightChannels(clone); got != [2]bool{true, true} {
		t.Errorf("in a clone from before, they show as %v", got)
	}
}
