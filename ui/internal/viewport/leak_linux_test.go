package viewport

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/assets"
	"plinth/format"
	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/app"
)

// held counts what the process holds, other than memory.
type held struct{ glObjects, goroutines, files, watches, children int }

func readAll(pattern string) (all string) {
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		content, _ := os.ReadFile(name) // a thread or a file may have gone since
		all += string(content)
	}
	return all
}

func countHeld() (h held) {
	const maxNames = 1 << 16 // far more than the test makes, even if the driver never used a name again
	for _, exists := range []func(uint32) bool{gl.IsBuffer, gl.IsTexture, gl.IsVertexArray, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsProgram, gl.IsShader} {
		for name := range uint32(maxNames) {
			if exists(name) {
				h.glObjects++
			}
		}
	}
	files, _ := os.ReadDir("/proc/self/fd")
	h.goroutines, h.files = runtime.NumGoroutine(), len(files)
	h.watches = strings.Count(readAll("/proc/self/fdinfo/*"), "inotify wd:")
	h.children = strings.Count(readAll("/proc/[0-9]*/status"), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid()))
	return h
}

// memory returns the bytes that Go has in use, and all that the process has, which includes the driver's.
func memory(t *testing.T) (heap, resident int) {
	runtime.GC() // a pool takes two to empty
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	_, err := fmt.Sscan(readAll("/proc/self/statm"), new(int), &resident)
	must(t, err)
	return int(stats.HeapAlloc), resident * os.Getpagesize()
}

// samples returns files of each kind that holds something of its own: textures and clips, an archive, a child process.
func samples(t *testing.T) (all [][2]string) {
	var demo bytes.Buffer
	archive := zip.NewWriter(&demo)
	must(t, archive.AddFS(assets.Demo))
	must(t, archive.Close())
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	plain := [][2]string{
		{"a.obj", triangle + strings.Repeat("f 1 2 3\n", 5000)},
		{"a.dmf", "DMF1<Part>Texture[0](gone)<Triangle>X[1](1)Y[2](1)"},
		{"a.bpt", "1\n1 1\n0 0 0\n1 0 0\n0 1 0\n1 1 1\n"},
		{"broken.stl", "solid\nfacet normal"},
		{"a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
	}
	return append(append(plain, plain...), [2]string{"demo.zip", demo.String()})
}

func TestOpeningAndClosing500ModelsLeavesNothingBehind(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	must(t, err)
	defer closeContext()
	s := &Viewport{}
	must(t, s.Start())
	defer s.Release()
	a := app.New(app.Config{Options: format.Options{Thorough: true}, Interactive: true, Watch: true, Prepare: s.Prepare})
	defer a.Close()

	root, files, shown := t.TempDir(), samples(t), 0
	var quality scene.Quality
	settle := func() {
		_ = a.Wait(t.Context()) // one of the files is broken
		a.World.Advance(0.1)
		s.ReleaseUnused(a.World)
		_, err := s.DrawAtMost(a.World, image.Pt(32, 32), 0, quality)
		must(t, err)
	}
	visit := func(round int) {
		file := files[round%len(files)]
		quality = scene.DraftQuality
		if file[0] == "demo.zip" { // the shadow map of 5000 triangles in one place would take seconds in software
			quality = scene.NormalQuality
		}
		path := filepath.Join(root, fmt.Sprint(round), file[0])
		must(t, os.Mkdir(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(file[1]), 0o644))
		open := app.Open{Paths: []string{path}}
		if round%3 == 0 { // cancelled at some point on the way
			must(t, a.Do(open))
			time.Sleep(time.Duration(round%7) * time.Millisecond)
			must(t, a.Do(app.CancelLoading{}))
		}
		must(t, a.Do(open))
		settle()
		if a.World.Active() != nil {
			shown++
		}
		if round%4 == 0 { // the second overtakes the first
			must(t, a.Do(app.Reload{}, app.Reload{}))
			settle()
		}
		for len(a.Library.Entries) > 0 {
			must(t, a.Do(app.CloseFile{Entry: a.Library.Entries[0]}))
			settle()
		}
	}

	warmUp, rounds := 4*len(files), (500/len(files)+1)*len(files) // so that both end on the same file
	for round := range warmUp {
		visit(round)
	}
	// A goroutine that has done its work may take a moment to end.
	steady := func(wanted func(held) bool) (h held) {
		for range 100 {
			h = countHeld()
			if wanted(h) {
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
		return h
	}
	before := steady(func(h held) bool { return h.watches+h.children == 0 })
	heapBefore, residentBefore := memory(t)
	for round := range rounds {
		visit(warmUp + round)
	}
	grown := func(h held) bool {
		return h.glObjects > before.glObjects || h.goroutines > before.goroutines || h.files > before.files || h.watches+h.children > 0
	}
	after := steady(func(h held) bool { return !grown(h) })
	heap, resident := memory(t)
	runtime.KeepAlive(files) // freeing them would hide as much growth
	t.Logf("from %+v to %+v; the heap from %d to %d bytes, and the process from %d to %d", before, after, heapBefore, heap, residentBefore, resident)
	if grown(after) || before.glObjects == 0 || shown < rounds/2 {
		t.Errorf("%d models were shown, and what is held went from %+v to %+v", shown, before, after)
	}
	if heap-heapBefore > 256<<10 || resident-residentBefore > 24<<20 {
		t.Errorf("the heap grew by %d bytes, and the process by %d", heap-heapBefore, resident-residentBefore)
	}
}
