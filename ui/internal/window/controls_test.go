//go:build linux

package window

import (
	"image"
	"image/color"
	"os"
	"strings"
	"syscall"
	"testing"

	"plinth/scene"
)

func (d *desk) doubleClick(landmark string, across float64) {
	d.Helper()
	d.point(landmark, across)
	// On a busy machine, one frame between the clicks could take longer than a double-click may.
	d.must(d.child.Process.Signal(syscall.SIGSTOP))
	d.xdotool("click", "--repeat", 2, "--delay", 30, 1)
	d.must(d.child.Process.Signal(syscall.SIGCONT))
	d.settle()
}

func (d *desk) awaitGone(landmark string) {
	d.Helper()
	d.await(landmark+" to go", func(s snapshot) bool { return s.Landmarks[landmark].Empty() })
}

func TestADoubleClickTakesAWholeNumber(t *testing.T) {
	d := newDesk(t)
	lamp := d.lamp("lamp.dmf")
	d.launch(lamp, "--time", "0", "--quality", "draft")
	// The second click lands after the decimals of 1.00, which are a word to ImGui.
	d.click("tab Setup")
	d.doubleClick("opacity", 0.5)
	d.xdotool("type", "0.5")
	d.press("Return")
	d.press("ctrl+s")
	d.awaitInFile(lamp+".dei", "opacity = 0.5")

	d.click("workspace Present")
	d.doubleClick("Exposure", 0.9)
	d.xdotool("type", "--", "-1.5")
	d.press("Return")
	d.await("the slider's typed number", func(s snapshot) bool { return s.View.Exposure == -1.5 })
}

func TestASlidersHandleKeepsClearOfItsNumber(t *testing.T) {
	d := newDesk(t)
	d.launch(d.lamp("lamp.dmf"), "--time", "0", "--quality", "draft")
	d.click("workspace Present")
	d.awaitLandmark("Exposure") // at 0, the middle of its range
	d.settle()
	blue := func(c color.RGBA) bool { return int(c.B) > int(c.R)+60 }
	number := d.now().Landmarks["Exposure"]
	track := number
	number.Max.Y -= 4
	track.Min.Y = number.Max.Y
	if over, under := d.shareIn(number, blue), d.shareIn(track, blue); over > 0 || under == 0 {
		t.Errorf("the handle covers %v of the number's rows, and %v of those below", over, under)
	}
}

func TestEscapeClosesOnlyWhatIsInnermost(t *testing.T) {
	d := flagDesk(t)
	d.click("row pole")
	for list, item := range map[string]string{"overlays": "item Wireframe", "shading": "item Unlit", "camera": "field of view"} {
		d.click(list)
		d.awaitLandmark(item)
		d.press("Escape")
		d.awaitGone(item)
	}
	d.awaitSelected("pole")

	d.press("ctrl+g")
	d.clickAt("share size", 0.2)
	d.press("Escape")
	if d.now().Landmarks["Cancel"].Empty() {
		t.Fatal("giving up a typed number has closed its dialog")
	}
	d.press("Escape")
	d.awaitGone("Cancel")
	d.press("Escape")
	d.awaitSelected()
}

// triangleGLTF has the corners (0, 0), (1, 0) and (0, 1), and a clip that doubles them in a second.
const triangleGLTF = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {"mesh": 1}],
	"meshes": [{"name": "top\nWWWWWWWW", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
		{"name": ".", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
	"materials": [{"name": "steel", "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}],
	"textures": [{"source": 0}], "images": [{"uri": "steel.png"}],
	"animations": [{"name": "grow", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
		{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
		{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "VEC3"}],
	"bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"byteLength": 60,
	"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAIA/AAAAQAAAAEAAAABA"}]}`

func TestTheInspectorDescribesTheAssetAsItIsNow(t *testing.T) {
	d := newDesk(t)
	d.plainImage("props/steel.png", color.RGBA{G: 128, A: 255})
	file := d.write("props/plate.gltf", []byte(triangleGLTF))
	d.launch(strings.TrimSuffix(file, "/plate.gltf"), "--clip", "grow", "--time", "0", "--quality", "draft")
	d.awaitLandmarks("fact Size: 1 × 1 × 0", "fact Materials: 1", "fact File: "+file)
	if title := d.title(); title != "plate.gltf - Plinth" {
		t.Errorf("the title is %q", title)
	}
	if marks := d.now().Landmarks; marks["section Rendering"].Min.Y < marks["fact Materials: 1"].Min.Y {
		t.Error("Plinth's own figures come before the asset's")
	}
	for range 2 {
		d.press("Right")
	}
	d.awaitGone("fact Size: 1 × 1 × 0")
	d.press("Home")
	d.awaitLandmark("fact Size: 1 × 1 × 0")

	d.click("tab Outliner")
	row := d.now().Landmarks["row ."]
	name := image.Rect(row.Min.X+row.Dx()/4, row.Min.Y, row.Min.X+row.Dx()/2, row.Max.Y)
	if ink := d.shareIn(name, func(c color.RGBA) bool { return c.R > 150 }); ink > 0 || row.Empty() {
		t.Errorf("the name above has printed over %v of the next row, at %v", ink, row)
	}

	d.click("shading")
	d.click("item Metal-roughness map")
	d.await("the map", func(s snapshot) bool { return s.View.Shading == scene.SpecularMapShading })
	d.press("ctrl+f")
	d.xdotool("type", "steel")
	d.click("row steel")
	d.awaitLandmark("section Metal-roughness map")
}

// worm writes a clip that moves a chain of two bones of those names.
func (d *desk) worm(file, first, second string) string {
	return d.write(file, []byte(`{"asset": {"version": "2.0"},
	"nodes": [{"name": "`+first+`", "children": [1]}, {"name": "`+second+`", "translation": [0, 1, 0]}],
	"animations": [{"name": "sway", "samplers": [{"input": 0, "output": 1}], "channels": [
		{"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
	"accessors": [{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
		{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "VEC3"}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}],
	"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`))
}

func TestClipsThatDoNotFitLeadToTheBoneMap(t *testing.T) {
	d := newDesk(t)
	giant := d.figure("giant.glb")
	d.launch(giant, "--quality", "draft")
	d.drop(d.worm("worm.gltf", "front", "rear"))
	d.click("Pair the bones by hand")
	d.awaitGone("failure")
	d.click("driver of spine_01")
	d.click("choice front")
	d.awaitLandmark("side by side")
	d.press("ctrl+s")
	d.awaitInFile(giant+".dei", "bones <front, spine_01>")
	if saved, _ := os.ReadFile(giant + ".dei"); !strings.Contains(string(saved), `animations <"worm.gltf">`) {
		t.Errorf("the sidecar does not list the file:\n%s", saved)
	}

	d = newDesk(t)
	d.launch(d.figure("giant.glb"), "--quality", "draft")
	d.drop(d.worm("tail.gltf", "spine_01", "tail"))
	d.click("Open the bone map")
	d.awaitLandmark("driver of spine_01")
	d.awaitGone("partial join")
	d.drop(d.worm("fin.gltf", "spine_01", "fin"))
	d.await("a notice, since the map is open", func(s snapshot) bool {
		return !s.Landmarks["notice"].Empty() && s.Landmarks["partial join"].Empty()
	})
}

func TestAListedFileThatDoesNotFitLeadsToTheBoneMap(t *testing.T) {
	d := newDesk(t)
	d.figure("giant.glb")
	d.worm("worm.gltf", "front", "rear")
	d.write("giant.glb.dei", []byte(`asset model.thing.giant { animations <"worm.gltf"> }`))
	t.Chdir(d.home)
	d.launch("giant.glb", "--quality", "draft")
	d.click("problem count")
	d.click("Open the bone map…")
	d.click("Pair its bones…")
	d.click("driver of spine_01")
	d.click("choice rear")
	d.awaitLandmark("side by side")
}
