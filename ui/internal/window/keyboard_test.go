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

	"plinth/scene"
)

func TestANameIsTypedAtOnceAndSavedFromItsField(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	d.press("space")
	d.click("edit WALK")
	// Each letter is a command's key, and all are pressed before the window has handled the first.
	d.xdotool("key", "--delay", "0", "r", "o", "o", "f", "s", "w", "o", "r", "k", "ctrl+s")
	d.await("the name in the file", func(snapshot) bool {
		text, _ := os.ReadFile(filepath.Join(pack, "Info.dei"))
		return strings.Contains(string(text), "state roofswork")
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
	d.launch(d.demoCopy())
	d.press("space")
	fourth := slices.DeleteFunc(d.now().States, func(s scene.State) bool { return s.Name == scene.MovementState })[3]
	d.xdotool("keydown", "alt", "key", "13", "keyup", "alt")
	d.await("the fourth state", func(s snapshot) bool { return strings.Contains(fmt.Sprint(s.Lanes), fourth.Name) })

	d = newDesk(t)
	d.useLayout("de")
	d.launch("--time", "0")
	usual := d.now().Landmarks["picture"]
	d.xdotool("keydown", "ctrl", "key", "35", "keyup", "ctrl")
	d.awaitPicture("wider panels", func(r image.Rectangle) bool { return r.Min.X > usual.Min.X })
}
