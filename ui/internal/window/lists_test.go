//go:build linux

package window

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/renderer/headless"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/stage"
	"plinth/ui/internal/viewer"
)

// crowd returns a glTF file with that many nodes under one root, each with a mesh of its own.
func crowd(nodes int) string {
	var children, placed, meshes []string
	for i := range nodes {
		children = append(children, fmt.Sprint(i+1))
		placed = append(placed, fmt.Sprintf(`{"name": "node %05d", "mesh": %d, "translation": [%d, %d, 0]}`, i, i, i%100, i/100))
		meshes = append(meshes, fmt.Sprintf(`{"name": "mesh %05d", "primitives": [{"attributes": {"POSITION": 0}}]}`, i))
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "root", "children": [%s]}, %s], "meshes": [%s],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
		"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`,
		strings.Join(children, ","), strings.Join(placed, ","), strings.Join(meshes, ","))
}

// withCrowd hands over a function that builds one frame of the panels. The root is selected, so the outliner lists all
// nodes, and the inspector all its children and meshes.
func withCrowd(tb testing.TB, nodes int, use func(frame func())) {
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	must(err)
	defer closeContext()
	s, name := &stage.Stage{}, filepath.Join(tb.TempDir(), "crowd.gltf")
	must(s.Start())
	defer s.Release()
	must(os.WriteFile(name, []byte(crowd(nodes)), 0o644))
	v := viewer.New(viewer.Config{Interactive: true, Prepare: s.Prepare})
	defer v.Close()
	must(v.Do(viewer.Open{Paths: []string{name}, Then: []viewer.Command{viewer.SelectNamed{Name: "root"}}}))
	must(v.Wait(tb.Context()))

	imgui.CreateContext()
	defer imgui.DestroyContext()
	imgui.CurrentIO().SetDisplaySize(imgui.Vec2{X: 1280, Y: 1200})
	imgui.CurrentIO().SetBackendFlags(imgui.BackendFlagsRendererHasTextures)
	p := panels.New(v, func(viewer.Command) {}, 1)
	p.Graphics, p.Landmarks = s, map[string]image.Rectangle{}
	frame := func() {
		imgui.NewFrame()
		p.Draw()
		imgui.Render()
	}
	for range 10 {
		frame()
	}
	if p.Landmarks["row node 00002"].Empty() || p.Landmarks["link node 00002"].Empty() {
		tb.Fatalf("the lists are not on view among %v", p.Landmarks)
	}
	p.Landmarks = nil
	use(frame)
}

func TestLongListsCostNoMoreThanShortOnes(t *testing.T) {
	const frames = 20
	cost := func(nodes int) (calls, bytes float64) {
		withCrowd(t, nodes, func(frame func()) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			first := runtime.NumCgoCall()
			for range frames {
				frame()
			}
			runtime.ReadMemStats(&after)
			calls, bytes = float64(runtime.NumCgoCall()-first)/frames, float64(after.TotalAlloc-before.TotalAlloc)/frames
		})
		return calls, bytes
	}
	fewCalls, fewBytes := cost(100)
	if calls, bytes := cost(10000); calls > 1.1*fewCalls || bytes > 1.1*fewBytes {
		t.Errorf("a frame makes %.0f calls into ImGui and allocates %.0f bytes with 10,000 nodes, but %.0f and %.0f with 100", calls, bytes, fewCalls, fewBytes)
	}
}

func BenchmarkPanels(b *testing.B) {
	for _, nodes := range []int{100, 10000} {
		b.Run(fmt.Sprint(nodes, " nodes"), func(b *testing.B) {
			withCrowd(b, nodes, func(frame func()) {
				for b.Loop() {
					frame()
				}
			})
		})
	}
}
