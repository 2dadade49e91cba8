//go:build linux

package window

import (
	"image"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"
)

// systemVariable has the window go by another system's keys and event loop. On X, the Super key stands for Cmd.
const systemVariable = "PLINTH_TEST_SYSTEM"

var refreshes int

// countRefreshes is called at the end of each frame.
func countRefreshes() int {
	if strings.Contains(string(debug.Stack()), "(*loop).wait") {
		refreshes++
	}
	return refreshes
}

func (d *desk) as(system string) *desk {
	d.environment = append(d.environment, systemVariable+"="+system)
	return d
}

func (d *desk) clickHolding(key, landmark string) {
	d.Helper()
	d.point(landmark, 0.5)
	for _, step := range [][]any{{"keydown", key}, {"click", 1}, {"keyup", key}} {
		d.xdotool(step...)
		d.settle()
	}
}

func TestCmdTakesThePlaceOfCtrlOnMacOS(t *testing.T) {
	d := newDesk(t).as("darwin")
	d.launch(d.write("flag.dmf", []byte(flagDMF)))
	d.click("row pole")
	d.clickHolding("super", "row flag")
	d.awaitSelected("pole", "flag")
	d.clickHolding("ctrl", "row flag") // a right click
	d.awaitLandmark("item Isolate")
	d.press("Escape")

	d.press("ctrl+p")
	if !d.now().Landmarks["command search"].Empty() {
		t.Error("Ctrl+P has done what Cmd+P does")
	}
	d.press("super+p")
	d.awaitLandmark("command search")
	d.xdotool("type", "cmd+click")
	d.await("the gesture alone, under its key's name", func(s snapshot) bool {
		return !s.Landmarks["command Add to the selection"].Empty() && s.Landmarks["command Orbit"].Empty()
	})
}

func TestTheSuperKeyIsNotCtrlElsewhere(t *testing.T) {
	d := newDesk(t)
	d.launch(d.lamp("lamp.dmf"))
	d.press("super+w")
	if s := d.now(); s.Asset != "lamp.dmf" {
		t.Errorf("Super+W has closed the file, and %q shows", s.Asset)
	}
}

// Windows and macOS stay inside the wait for events for as long as the edge is dragged.
func TestAResizeIsDrawnFromWithinTheWaitForEvents(t *testing.T) {
	d := newDesk(t).as("windows")
	d.launch(d.lamp("lamp.dmf"), "--time", "0")
	d.xdotool("windowsize", d.window(), 1024, 640)
	small := d.awaitPicture("a smaller picture", func(r image.Rectangle) bool { return r.Max.X < 1024 && r.Max.Y <= 640 })
	before := d.now().Refreshes
	d.xdotool("windowsize", d.window(), 1280, 800)
	d.await("a larger one, drawn by the callback", func(s snapshot) bool { return s.Refreshes > before && s.Landmarks["picture"].Dx() > small.Dx() })
}

// An action's keyName gets its system's names where it is drawn, and any other text must ask for them.
func TestEveryKeyInThePanelsIsNamedForItsSystem(t *testing.T) {
	files, _ := filepath.Glob("../panels/*.go")
	namesAKey, found := regexp.MustCompile(`"[^"]*\b(Ctrl\b|Alt\+)`), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(source)) {
			if !namesAKey.MatchString(line) {
				continue
			}
			found++
			if !strings.Contains(line, "keyName") && !strings.Contains(line, "widgets.KeyNames(") {
				t.Errorf("%s would say Ctrl or Alt on macOS: %s", file, strings.TrimSpace(line))
			}
		}
	}
	if found == 0 {
		t.Error("no text names a key")
	}
}
