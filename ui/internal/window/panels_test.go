//go:build linux

package window

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/assets"
	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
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

// A bareWindow is the panels and the viewport on a context with no display, and no input.
type bareWindow struct {
	testing.TB
	app      *app.App
	viewport viewport.Viewport
	panels   *panels.Panels
}

func newBareWindow(tb testing.TB) *bareWindow {
	w := &bareWindow{TB: tb}
	runtime.LockOSThread()
	closeContext, err := headless.Open()
	w.must(err)
	w.must(w.viewport.Start())
	w.app = app.New(app.Config{Interactive: true, Prepare: w.viewport.Prepare})
	imgui.CreateContext()
	tb.Cleanup(func() {
		imgui.DestroyContext()
		w.app.Close()
		w.viewport.Release()
		closeContext()
		runtime.UnlockOSThread()
	})
	imgui.CurrentIO().SetDisplaySize(imgui.Vec2{X: 1600, Y: 1200})
	imgui.CurrentIO().SetBackendFlags(imgui.BackendFlagsRendererHasTextures)
	w.panels = panels.New(w.app, func(command app.Command) { tb.Errorf("with no input, the panels sent %#v", command) }, settings.Settings{})
	w.panels.Graphics, w.panels.Landmarks = &w.viewport, map[string]image.Rectangle{}
	return w
}

func (w *bareWindow) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *bareWindow) open(paths ...string) {
	w.must(w.app.Do(app.Open{Paths: paths}))
	w.must(w.app.Wait(w.Context()))
}

func (w *bareWindow) frames(count int) {
	for range count {
		w.panels.Fit(1)
		imgui.NewFrame()
		w.panels.Draw()
		imgui.Render()
	}
}

// crowdedWindow has the root selected, so the outliner lists all nodes, and the inspector all its children and meshes.
func crowdedWindow(tb testing.TB, nodes int) *bareWindow {
	w, name := newBareWindow(tb), filepath.Join(tb.TempDir(), "crowd.gltf")
	w.must(os.WriteFile(name, []byte(crowd(nodes)), 0o644))
	w.open(name)
	w.must(w.app.Do(app.InWorld(world.SelectNamed{Name: "root"})))
	w.frames(10)
	if w.panels.Landmarks["row node 00002"].Empty() || w.panels.Landmarks["link node 00002"].Empty() {
		tb.Fatalf("the lists are not on view among %v", w.panels.Landmarks)
	}
	w.panels.Landmarks = nil
	return w
}

func TestLongListsCostNoMoreThanShortOnes(t *testing.T) {
	const frames = 20
	cost := func(nodes int) (calls, bytes float64) {
		t.Run(fmt.Sprint(nodes, " nodes"), func(t *testing.T) {
			w := crowdedWindow(t, nodes)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			first := runtime.NumCgoCall()
			w.frames(frames)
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
			for w := crowdedWindow(b, nodes); b.Loop(); {
				w.frames(1)
			}
		})
	}
}

// inspectEachKind selects the first and the last item of each kind and then a vertex, with all overlays on.
func (w *bareWindow) inspectEachKind() {
	s := w.app.World.Active()
	w.must(w.app.Do(app.InWorld(world.SetOverlays{Show: ^scene.Overlays(0)})))
	show := func(command app.Command, landmark string) {
		w.must(w.app.Do(command))
		_, err := w.viewport.Draw(w.app.World, image.Pt(64, 64), 0)
		w.must(err)
		w.frames(3)
		if w.panels.Landmarks[landmark].Empty() {
			w.Errorf("%s: after %+v there is no %q", s.Model.Name, command, landmark)
		}
	}
	for kind := world.NodeItem; kind <= world.MorphItem; kind++ {
		if items := slices.Collect(s.Items.OfKind(kind)); len(items) > 0 {
			for _, item := range []world.Item{items[0], items[len(items)-1]} {
				show(app.InWorld(world.Select{Item: item}), "fact Name: "+s.Items.Name(item))
				show(app.InWorld(world.Isolate{On: true}), "row "+s.Items.Name(item))
			}
		}
	}
	w.must(w.app.Do(app.InWorld(world.Isolate{}, world.SetOverlays{}, world.Select{}, world.FrameAll{})))
	for step := 0; step < 19*19 && s.Selection.Picked == nil; step++ {
		w.must(w.app.Do(app.InWorld(world.Pick{X: float32(step%19-9) / 10, Y: float32(step/19-9) / 10})))
	}
	show(app.InWorld(world.PickVertex{Triangle: math.MaxInt32, Index: 1}), "vertex 1")
}

func TestEveryKindOfItemInTheDemoCanBeInspected(t *testing.T) {
	w := newBareWindow(t)
	w.open()
	w.inspectEachKind()
	w.must(w.app.Do(app.Show{Entry: w.app.Library.Entries[0], Asset: "rigged_lamp.dmf"}))
	w.must(w.app.Wait(t.Context()))
	w.inspectEachKind()
}

func TestEveryKindOfItemInRealFilesCanBeInspected(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	w := newBareWindow(t)
	for _, name := range []string{
		"dmf/Model_Crate.dmf", "gltf/RobotExpressive/RobotExpressive.glb", "gltf/SimpleInstancing/glTF/SimpleInstancing.gltf",
		"gltf/TextureSettingsTest/glTF/TextureSettingsTest.gltf", "md3/tremulous-bsuit-player/models/players/human_bsuit/lower.md3",
		"mdl/librequake/armor.mdl", "pack/pinky-spectre.pack",
	} {
		w.open(filepath.Join(corpus, name))
		w.inspectEachKind()
	}
}

func TestEveryKindOfItemInAnAttachmentCanBeInspected(t *testing.T) {
	w, folder := newBareWindow(t), t.TempDir()
	w.must(os.CopyFS(folder, assets.Demo))
	lamp := filepath.Join(folder, assets.DemoFolder, "rigged_lamp.dmf")
	robot := filepath.Join(folder, assets.DemoFolder, "org.plinth.demo.pack", "pip.md5mesh")
	for host, attached := range map[string]string{lamp: robot, robot: lamp} {
		w.open(host)
		w.must(w.app.Do(app.InDocument(document.Attach{Path: attached})))
		w.must(w.app.Wait(t.Context()))
		w.inspectEachKind()
	}
}
