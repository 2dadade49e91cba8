//go:build linux

package window

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestANameIsTypedAtOnceAndSavedFromItsField(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	d.press("space")
	d.click("edit WALK")
	d.await("the name to take the keyboard", func(s snapshot) bool { return s.Typing })
	// Each letter is a command's key, and all are pressed before the window has handled the first. The name has no S,
	// since GLFW drops the second of two presses of a key in one millisecond.
	d.xdotool("key", "--delay", "0", "r", "o", "o", "f", "w", "o", "r", "k", "ctrl+s")
	d.await("the name in the file", func(snapshot) bool {
		text, _ := os.ReadFile(filepath.Join(pack, "Info.dei"))
		return strings.Contains(string(text), "state roofwork")
	})
	if d.now().Playing {
		t.Error("the r has reset the states")
	}
}

func TestEscapeClosesAMenuAndEnterAnswersAQuestion(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	d.press("space")
	d.click("menu View")
	d.point("item Shading", 0.5)
	d.press("Escape")
	d.await("the menu to close", func(s snapshot) bool { return !s.Landmarks["menu View"].Empty() })

	d.enter("priority WALK 0", "77")
	d.press("ctrl+q")
	d.point("answer Discard", 0.5)
	d.xdotool("key", "Return")
	<-d.ended
	if text, err := os.ReadFile(filepath.Join(pack, "Info.dei")); err != nil || !strings.Contains(string(text), "priority = 77") {
		t.Errorf("Enter has not saved the edit: %v", err)
	}
}

func (d *desk) useLayout(name string) {
	command := exec.Command("setxkbmap", name)
	command.Env = d.environment
	d.must(command.Run())
}

// X numbers keys by their places: 13 is the fourth of the top row, and 35 is two to the right of P.
func TestShortcutsOnOtherLayouts(t *testing.T) {
	d := newDesk(t)
	d.useLayout("fr")
	model := filepath.Join(d.demoCopy(), "pip.md5mesh")
	var states strings.Builder
	for i, clip := range []string{"idle", "walk", "attack", "pain", "look", "death"} {
		fmt.Fprintf(&states, "state S%d { sequence %s { looping = True } }\n", i+1, clip)
	}
	d.must(os.WriteFile(model+".dei", []byte("asset model.thing.pip { animation {"+states.String()+"} }"), 0o644))
	d.launch(model)
	for _, digit := range []int{4, 6} {
		d.xdotool("keydown", "alt", "key", 9+digit, "keyup", "alt")
		d.await(fmt.Sprint("state ", digit), func(s snapshot) bool { return s.Lanes[0].Playing.State == fmt.Sprint("S", digit) })
	}

	d = newDesk(t)
	d.useLayout("de")
	d.launch("--time", "0")
	usual := d.now().Landmarks["picture"]
	d.xdotool("keydown", "ctrl", "key", "35", "keyup", "ctrl")
	d.awaitPicture("wider panels", func(r image.Rectangle) bool { return r.Min.X > usual.Min.X })
}

func TestPunctuationThatTakesShiftIsAShortcutToo(t *testing.T) {
	d := newDesk(t)
	d.useLayout("de")
	d.launch(d.write("flag.dmf", []byte(flagDMF)))
	d.click("row pole")
	camera := d.now().View.Camera
	d.xdotool("keydown", "shift", "key", "16", "keyup", "shift") // the 7
	s := d.await("the pole, isolated", func(s snapshot) bool { return slices.Equal(s.Inspection.Hidden, []bool{false, true, true}) })
	if s.View.Camera.Pitch != camera.Pitch {
		t.Error("the 7 has turned the camera too")
	}
}
