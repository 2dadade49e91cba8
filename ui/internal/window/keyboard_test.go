//go:build linux

package window

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
