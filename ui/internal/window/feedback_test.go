//go:build linux

package window

import (
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const oneTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func TestAFolderOpensByKeysAloneAndLongNamesShowWhole(t *testing.T) {
	d := newDesk(t)
	names := []string{"TextureCoordinateTest.obj", "TextureEncodingTest.obj", "TextureSettingsTest.obj"}
	for _, name := range append(names, "A.obj") {
		d.write("models/"+name, []byte(oneTriangle))
	}
	d.launchQuick(d.lamp("lamp.dmf"))
	d.press("ctrl+o")
	d.answerFileDialog(filepath.Join(d.home, "models"))
	d.awaitLandmarks("Open this folder")
	d.press("Return")
	s := d.await("the tiles", func(s snapshot) bool { return s.shows("tile "+names[2]) && !s.Loading })
	captions := s.named("caption")
	for _, name := range names {
		if !slices.ContainsFunc(captions, func(caption string) bool { return strings.ReplaceAll(caption, "\n", "") == name }) {
			t.Errorf("%s is not among %q", name, captions)
		}
	}

	d.drop(d.write("torn.glb", []byte("glTF cut off")))
	d.press("F6")
	s = d.await("the failure", func(s snapshot) bool { return s.shows("browser") && s.shows("failure") && s.shows("tile A.obj") })
	if message, tile := s.Landmarks["failure"], s.Landmarks["tile A.obj"]; message.Min.Y < tile.Max.Y {
		t.Errorf("the message at %v has pushed the tile down to %v", message, tile)
	}
}

func TestADenseLayoutLeavesItsTextureToBeSeen(t *testing.T) {
	d := newDesk(t)
	d.plainImage("red.png", color.RGBA{255, 0, 0, 255})
	d.write("wall.mtl", []byte("newmtl skin\nKd 1 1 1\nmap_Kd red.png\n"))
	const side = 120
	var text strings.Builder
	text.WriteString("mtllib wall.mtl\nusemtl skin\n")
	for i := range side * side {
		u, v := float64(i%side)/(side-1), float64(i/side)/(side-1)
		fmt.Fprintf(&text, "v %[1]g %[2]g 0\nvt %[1]g %[2]g\n", u, v)
		if i%side > 0 && i >= side {
			fmt.Fprintf(&text, "f %[1]d/%[1]d %[2]d/%[2]d %[3]d/%[3]d %[4]d/%[4]d\n", i-side, i-side+1, i+1, i)
		}
	}
	d.launchQuick(d.write("wall.obj", []byte(text.String())))
	d.press("u")
	// The image is a square of 94% of the sheet's shorter side, which is at least half the longer one.
	d.wantShareOf("sheet", "the red under the lines", 0.4, 0.89, func(c color.RGBA) bool { return c.R > 170 && c.G < 90 })
}

func TestAPlainDMFSaysWhatItLacksAndSetupFollowsTheSelection(t *testing.T) {
	d := newDesk(t)
	d.launchQuick(d.lamp("lamp.dmf"))
	d.awaitLandmarks("fact Problems: None found")
	d.click("row Elbow")
	d.click("tab Setup")
	d.awaitLandmarks("surface of Elbow")
	d.press("u")
	d.awaitLandmarks("texel No layout in UV set 0")
}

func TestTheStatesTableFollowsTheWinnerButKeepsStillUnderThePointer(t *testing.T) {
	d := newDesk(t).launchQuick()
	d.resize(1024, 600)
	d.click("state DEATH")
	d.awaitLandmarks("priority DEATH 0") // only a row in sight has its fields
	d.click("reset")
	d.awaitLandmarks("priority STAND 1")

	d.point("sequence STAND 1", 0.5)
	before := d.now().Landmarks["sequence STAND 1"]
	d.press("alt+5")
	d.awaitLane("DEATH", "")
	d.settle()
	if after := d.now().Landmarks["sequence STAND 1"]; after != before {
		t.Errorf("the row under the pointer went from %v to %v", before, after)
	}
}

func TestTheMenuBarAndTheTabCountTheSameProblems(t *testing.T) {
	// The missing texture is a warning, and the one that the sidecar relinks is a note.
	d := newDesk(t)
	d.plainImage("model/grass.png", color.RGBA{0, 255, 0, 255})
	d.write("model/a.dmf.dei", []byte(`asset model.thing.a { relink <"metal", "grass.png"> }`))
	d.launch(d.write("model/a.dmf", []byte(`DMF1
		<Part> Texture[0](wood) <Triangle> Y[1](2) X[2](2) Y[2](2)
		<Part> Texture[0](metal) <Triangle> X[1](2) Y[1](2) X[2](2)`)), "--quality", "draft")
	d.click("problem count")
	d.awaitLandmarks("texture wood", "texture metal", "count 1 problem", "tab Problems (1)###Problems")
}
