//go:build linux

package format_test

import (
	"context"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"plinth/format"
	"plinth/scene"
)

const cappedVariable = "PLINTH_TEST_CAPPED"

// With that variable set, the test's executable opens one file under a cap on memory, and prints all that Plinth says.
func init() {
	path := os.Getenv(cappedVariable)
	if path == "" {
		return
	}
	const hangSeconds = 30 // of the processor's time
	for resource, most := range map[int]uint64{syscall.RLIMIT_DATA: 2 << 30, syscall.RLIMIT_CPU: hangSeconds} {
		if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most}); err != nil {
			panic(err)
		}
	}
	fmt.Print(everythingSaid(path))
	os.Exit(0)
}

func everythingSaid(path string) string {
	catalog, err := format.Open(context.Background(), path, format.Options{Thorough: true})
	if err != nil {
		return err.Error()
	}
	asset, err := catalog.Find("")
	var model *scene.Model
	if err == nil {
		model, err = asset.Load(context.Background(), nil)
	}
	if err != nil {
		return fmt.Sprint(err, catalog.Diagnostics)
	}
	return fmt.Sprint(catalog.Diagnostics, model.Diagnostics)
}

func (h hostile) open(t testing.TB, path string) *os.ProcessState {
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), cappedVariable+"="+path)
	output, err := child.CombinedOutput()
	if said := string(output); err != nil || !strings.Contains(said, h.want) || strings.Contains(said, "a fault in Plinth") || !strings.Contains(said, filepath.Dir(path)) {
		t.Errorf("want %q and the file's name, got %v: %.600s", h.want, err, said)
	}
	return child.ProcessState
}

func TestHostileFilesGetAClearMessageUnderAMemoryCap(t *testing.T) {
	for _, h := range hostiles {
		t.Run(h.label, func(t *testing.T) { h.open(t, filepath.Join(h.files(t).write(t), h.name)) })
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, h := range hostiles {
		b.Run(h.label, func(b *testing.B) {
			path := filepath.Join(h.files(b).write(b), h.name)
			var spent time.Duration
			for b.Loop() {
				ended := h.open(b, path)
				spent += ended.UserTime() + ended.SystemTime()
			}
			b.ReportMetric(spent.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

func TestAPackageReadsNothingOutsideItself(t *testing.T) {
	root := batPack("").under("org.ex.pack").with(files{"secret.png": pixels(red), "secret.dei": "title: leaked", "secret.obj": objStart + "f 1 2 3"}).write(t)
	folder := filepath.Join(root, "org.ex.pack")
	must(t, os.Symlink(root, filepath.Join(folder, "out")))
	must(t, os.Symlink("tex", filepath.Join(folder, "in")))
	with := func(text string) (*scene.Model, error) {
		must(t, os.WriteFile(filepath.Join(folder, "Info.dei"), []byte(metadata+text), 0o644))
		return loadAsset(t, folder, "")
	}
	const textured = `asset model.thing.bat { path = bat.md5mesh  material { @0 { diffuseMap = "%s" } } }`
	for _, way := range []string{"../", `..\`, "tex/../../", "%2e%2e/", root + "/", "file://" + root + "/", "/packs/org.ex/../", "out/"} {
		model, err := with(fmt.Sprintf(textured, way+"secret.png"))
		must(t, err)
		if image := model.MaterialOf(0, 0).Maps[scene.DiffuseMap].Image; strings.Contains(image.Source, "secret") || len(model.Diagnostics) == 0 {
			t.Errorf("by %s, the texture is %q, and the problems are %v", way, image.Source, model.Diagnostics)
		}
		for _, text := range []string{`asset model.thing.bat { path = "%ssecret.obj" }`, `@include <"%ssecret.dei"> asset model.thing.bat { path = bat.md5mesh }`} {
			if _, err := with(fmt.Sprintf(text, way)); err == nil || !strings.Contains(err.Error(), "secret") {
				t.Errorf("%s: got %v", fmt.Sprintf(text, way), err)
			}
		}
	}
	model, err := with(fmt.Sprintf(textured, "in/Blue.png"))
	must(t, err)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, blue)
}

func TestNamesInAnArchiveStayInsideIt(t *testing.T) {
	archive := files{"../../a.obj": objStart + "usemtl m\nf 1 2 3", `..\a.mtl`: "newmtl m\nmap_Kd ../secret.png", "/b/../../c.stl": textSTL}.zipped(t)
	root := files{"a.zip": archive, "secret.png": pixels(red)}.write(t)
	ids, _ := assetIDs(t, filepath.Join(root, "a.zip"))
	wantEqual(t, "assets", ids, "a.obj c.stl")
	model, err := loadAsset(t, filepath.Join(root, "a.zip"), "a.obj")
	must(t, err)
	wantProblem(t, model.Diagnostics, "texture-missing", "secret.png")
}

func TestLinksThatLeadBackAreFollowedOnce(t *testing.T) {
	root := files{"a.stl": textSTL}.write(t)
	for i := range 20 {
		must(t, os.Symlink(".", filepath.Join(root, fmt.Sprint(i, ".pack"))))
	}
	ids, _ := assetIDs(t, root)
	wantEqual(t, "assets", ids, "0.pack/a.stl a.stl")
}

func TestTheLimitsOnSizeHoldAndCanBeLifted(t *testing.T) {
	root := files{"huge.obj": "v", "wide.obj": objStart + "usemtl m\nf 1 2 3", "a.mtl": "newmtl m\nmap_Kd a.png",
		"a.png": pixels(slices.Repeat([]color.NRGBA{red}, 16385)...), "long.zip": files{"a.obj": "v 0 0 0" + strings.Repeat(" ", 10<<20)}.zipped(t)}.write(t)
	must(t, os.Truncate(filepath.Join(root, "huge.obj"), 2<<30+1)) // with a hole, which takes no room
	for name, want := range map[string]string{
		"huge.obj": "2147483649 bytes in one file is over the limit of 2147483648 (--no-limits lifts it)",
		"wide.obj": "16385 pixels a side is over the limit of 16384", "long.zip": "bytes unpacked from an archive",
	} {
		if said := everythingSaid(filepath.Join(root, name)); !strings.Contains(said, want) {
			t.Errorf("%s: got %s", name, said)
		}
	}
	for _, name := range []string{"wide.obj", "long.zip"} {
		catalog, err := format.Open(t.Context(), filepath.Join(root, name), format.Options{NoLimits: true})
		must(t, err)
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		wantNoProblem(t, model)
	}
}
