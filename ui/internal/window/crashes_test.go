//go:build linux

package window

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"testing"

	"github.com/jezek/xgb/xproto"
)

func TestPastingWithNoTextOnTheClipboard(t *testing.T) {
	d := newDesk(t).launch("--time", "0")
	d.click("tab Outliner")
	d.click("search")
	d.press("ctrl+v")
	d.xdotool("type", "no such name")
	d.await("the search to empty the outliner", func(s snapshot) bool { return s.Landmarks["row Meshes"].Empty() })
	d.press("ctrl+a")
	d.press("ctrl+x")
	d.awaitLandmarks("row Meshes")
	d.press("ctrl+v")
	d.await("the text to be pasted", func(s snapshot) bool { return s.Landmarks["row Meshes"].Empty() })
}

func TestAnotherProgramMayCloseWhileItTalksToTheWindow(t *testing.T) {
	d := newDesk(t)
	d.launch(d.lamp("first.dmf"))
	for _, message := range []func(dragSource){
		dragSource.hover,
		func(s dragSource) { s.tell("XdndEnter", [4]uint32{5<<24 | 1}) }, // the types are in a property of the source
		func(s dragSource) { s.tell("XdndDrop", [4]uint32{}) },
		func(s dragSource) { // it asks for the clipboard
			request := xproto.SelectionRequestEvent{
				Owner: s.target, Requestor: s.source, Selection: d.atom("CLIPBOARD"), Target: d.atom("TARGETS"), Property: d.atom("PASTE"),
			}
			d.must(xproto.SendEventChecked(d.x, false, s.target, 0, string(request.Bytes())).Check())
		},
	} {
		source := d.newDragSource()
		source.close()
		message(source)
		d.settle()
	}
	source := d.newDragSource()
	source.hover()
	source.deliver([]string{d.lamp("second.dmf")}, true)
	d.awaitAsset("second.dmf")
	d.settle()
}

func (d *desk) resize(width, height int) {
	d.Helper()
	d.xdotool("windowsize", d.window(), width, height, "mousemove", 0, 0)
	d.settle()
	d.settle()
}

func (d *desk) awaitPictureAt(want image.Rectangle) {
	d.Helper()
	d.awaitPicture(fmt.Sprint("the picture at ", want), func(r image.Rectangle) bool { return r == want })
}

func TestATinyWindowLeavesTheLayoutAsItWas(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	usual := d.now().Landmarks["picture"]
	d.dragFrom(image.Pt(usual.Min.X-1, 200), image.Pt(60, 0))
	own := d.awaitPicture("the edge to move", func(r image.Rectangle) bool { return r.Min.X == usual.Min.X+60 })
	d.quit()

	for _, size := range []image.Point{{200, 150}, {4, 4}} {
		d.launch(d.lamp("lamp.dmf"))
		d.resize(size.X, size.Y)
		d.resize(1280, 800)
		d.drop(pack)
		d.awaitAsset("model.thing.pip")
		d.awaitPictureAt(own)
		d.resize(size.X, size.Y)
		d.quit()

		d.launch(pack)
		d.awaitPictureAt(own)
		d.quit()
	}
}

func TestAWindowThatBeginsTinyGrowsIntoTheDefaultLayout(t *testing.T) {
	d := newDesk(t).launch("--time", "0")
	usual := d.now().Landmarks["picture"]
	d.quit()
	d.must(os.Remove(d.write(settingsName, nil)))
	d.launch("--time", "0", "--size", "700x310")
	d.resize(1280, 800)
	d.awaitPictureAt(usual)
}

// longClip returns a glTF file whose triangle moves from 0 s until the last key.
func longClip(lastKey float32) []byte {
	buffer, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 80000, lastKey}) // loading keeps only the keys within a day
	return fmt.Appendf(nil, `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "mover", "mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"animations": [{"name": "long", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 1, "output": 2}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
			{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "SCALAR"},
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64,%s"}]}`,
		base64.StdEncoding.EncodeToString(buffer))
}

func TestAClipOfAbsurdLengthCanBeScrubbedZoomedAndGivenAState(t *testing.T) {
	for _, lastKey := range []float32{1e12, 3e38} {
		d := newDesk(t)
		d.launch(d.write("long.gltf", longClip(lastKey)))
		d.click("clip long")
		d.clickAt("time", 0.5)
		d.await("a late time", func(s snapshot) bool { return !s.Playing && s.Time > 1000 })
		d.clickAt("timeline", 0.9)
		d.xdotool("click", "--repeat", 400, "--delay", 1, 4)
		for _, key := range []string{"Right", "Left", "bracketleft", "o", "ctrl+g", "Escape", "space"} {
			d.press(key)
		}
		d.click("One for each clip")
		d.await("the state", func(s snapshot) bool { return len(s.States) == 1 })
		d.click("state " + d.now().States[0].Name)
		d.clickAt("time", 0.9)
		d.clickAt("timeline", 0.9)
		d.press("ctrl+g")
		d.awaitLandmarks("share until")
	}
}
