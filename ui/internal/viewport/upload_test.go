package viewport

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
)

// started returns a viewport on a context of its own, which lasts as long as the test.
func started(t testing.TB) *Viewport {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	closeContext, err := headless.Open()
	must(t, err)
	t.Cleanup(closeContext)
	v := &Viewport{}
	must(t, v.Start())
	t.Cleanup(v.Release)
	return v
}

// openGrid writes an OBJ file with that many vertices to a side.
func openGrid(t testing.TB, side int) app.Open {
	var text []byte
	for i := range side * side {
		text = fmt.Appendf(text, "v %d %d 0.%06d\n", i%side, i/side, i%9973)
	}
	for i := range side * (side - 1) {
		if i%side > 0 {
			text = fmt.Appendf(text, "f %d %d %d\nf %[3]d %[2]d %[4]d\n", i, i+1, i+side, i+side+1)
		}
	}
	name := filepath.Join(t.TempDir(), "grid.obj")
	must(t, os.WriteFile(name, text, 0o644))
	return app.Open{Paths: []string{name}}
}

// A slowUpload sends one slice in each step, however fast the machine is.
type slowUpload struct {
	*upload
	steps *int
}

func (u slowUpload) Advance() (done bool) {
	*u.steps++
	return u.begin().Advance(0)
}

func TestTheModelOnViewIsDrawnDuringAnUploadThatIsGivenUp(t *testing.T) {
	v, steps := started(t), 0
	a := app.New(app.Config{Prepare: func(model *scene.Model) library.Upload { return slowUpload{v.Prepare(model).(*upload), &steps} }})
	defer a.Close()
	small, large := openGrid(t, 2), openGrid(t, 100)
	wantTriangles := func(when string, want int) {
		t.Helper()
		v.ReleaseUnused(a.World)
		_, err := v.Draw(a.World, image.Pt(16+steps, 16), 0) // another size, so that it draws again
		must(t, err)
		if v.Stats.Triangles != want {
			t.Fatalf("%s, %d triangles are drawn, want %d", when, v.Stats.Triangles, want)
		}
	}
	must(t, a.Do(small))
	must(t, a.Wait(t.Context()))
	wantTriangles("at first", 2)
	alone := v.Renderer.Storage().GeometryBytes
	for name, giveUp := range map[string]app.Command{"cancelled": app.CancelLoading{}, "overtaken": small} {
		steps = 0
		must(t, a.Do(large))
		for steps < 6 {
			before := steps
			time.Sleep(time.Millisecond)
			a.Poll()
			if steps > before+1 {
				t.Fatalf("one poll took %d steps", steps-before)
			}
			wantTriangles("during the upload", 2)
		}
		if during := v.Renderer.Storage().GeometryBytes; during < 100*100*12 {
			t.Fatalf("the upload has only %d bytes", during)
		}
		must(t, a.Do(giveUp))
		must(t, a.Wait(t.Context()))
		wantTriangles("once it is "+name, 2)
		if left := v.Renderer.Storage().GeometryBytes; left > 2*alone || len(v.uploads) > 0 {
			t.Errorf("once it is %s, %d bytes and %d uploads are left; one square took %d", name, left, len(v.uploads), alone)
		}
	}
}
