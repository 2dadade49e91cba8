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
	"time"

	"plinth/scene"
)

const settingsName = ".config/plinth/settings.json"

func (d *desk) quit() {
	d.Helper()
	d.xdotool("key", "ctrl+q")
	select {
	case <-d.ended:
	case <-time.After(time.Minute):
		d.Fatal("it does not quit")
	}
	if !d.child.ProcessState.Success() {
		d.Fatalf("it quit with %v", d.child.ProcessState)
	}
}

// command runs the first command that has these words.
func (d *desk) command(words string) {
	d.Helper()
	d.press("F1")
	d.await("the list", func(s snapshot) bool { return !s.Landmarks["command search"].Empty() })
	d.settle()
	d.xdotool("type", words)
	d.press("Return")
	d.await("the list to close", func(s snapshot) bool { return s.Landmarks["command search"].Empty() })
	d.settle()
}

func (d *desk) awaitPicture(what string, reached func(image.Rectangle) bool) image.Rectangle {
	d.Helper()
	d.settle()
	return d.await(what, func(s snapshot) bool { return reached(s.Landmarks["picture"]) }).Landmarks["picture"]
}

func (d *desk) dragFrom(from, by image.Point) {
	for _, step := range [][]any{{"mousemove", from.X, from.Y}, {"mousedown", 1}, {"mousemove_relative", "--", by.X, by.Y}, {"mouseup", 1}} {
		d.xdotool(step...)
		d.settle()
		time.Sleep(100 * time.Millisecond) // a splitter takes hold only after the pointer has rested on it
	}
}

func TestTheNextRunIsAsThisOneWasLeft(t *testing.T) {
	d := newDesk(t)
	d.launch(d.lamp("a ## 100%.dmf"), "--lights", "game")
	d.command("demo")
	d.awaitAsset("model.thing.pip")
	d.press("space")
	d.command("overlays wire")
	d.xdotool("windowsize", d.window(), 1100, 700)
	usual := d.awaitPicture("a smaller picture", func(r image.Rectangle) bool { return r.Max.X < 900 })
	d.dragFrom(image.Pt(usual.Min.X-1, 200), image.Pt(60, 0))
	d.dragFrom(image.Pt(500, d.now().Landmarks["tab States"].Min.Y-1), image.Pt(0, 50))
	moved := d.awaitPicture("both edges to move", func(r image.Rectangle) bool { return r.Min.X == usual.Min.X+60 && r.Max.Y == usual.Max.Y+50 })
	d.quit()

	d.launch()
	d.click("start Open the demo")
	d.awaitPicture(fmt.Sprint("the picture at ", moved), func(r image.Rectangle) bool { return r == moved })
	if view := d.now().View; view.Show&scene.Wireframe == 0 || view.Lighting != scene.StudioLighting() {
		t.Errorf("the menu's choice should last, and the flag's should not: %+v", view)
	}
	d.command("reset layout")
	d.awaitPicture("the first layout", func(r image.Rectangle) bool { return r.Min.X <= usual.Min.X+2 && r.Min.X >= usual.Min.X-2 })
	d.click("menu File")
	d.click("item Open recent")
	d.click("item a ## 100%.dmf")
	d.awaitAsset("a ## 100%.dmf")
}

func TestDamagedSettingsDoNotStopTheStart(t *testing.T) {
	d := newDesk(t)
	name := d.write(settingsName, []byte(`{"version": 1, "wind`))
	d.launch().awaitAsset("model.thing.pip")
	if aside, _ := os.ReadFile(name + ".damaged"); string(aside) != `{"version": 1, "wind` {
		t.Errorf("set aside: %q", aside)
	}
	d.quit()

	// Neither does a place on a monitor that is gone.
	d.write(settingsName, []byte(`{"version": 1, "window": {"x": 4000, "y": 0, "width": 3000, "height": 2000}, "preferences": {"overlays": "gone,axes"}}`))
	d.launch().wantShare("the robot's paint", 0.01, 0.2, orange)
	if shown := d.now().View.Show; shown != scene.Axes {
		t.Errorf("the overlays are %b", shown)
	}
}

func TestTheInterfaceScalesAsFarAsTheWindowHasRoom(t *testing.T) {
	d := newDesk(t)
	d.launch("--time", "0")
	usual := d.now().Landmarks["picture"]
	for range 4 { // 1280x800 has room for two steps of an eighth
		d.press("ctrl+equal")
	}
	d.awaitPicture("panels a quarter wider", func(r image.Rectangle) bool { return r.Min.X >= usual.Min.X*5/4-3 && r.Min.X <= usual.Min.X*5/4+3 })
	d.xdotool("windowsize", d.window(), 1024, 640)
	d.awaitPicture("the first width", func(r image.Rectangle) bool { return r.Min.X >= usual.Min.X-3 && r.Min.X <= usual.Min.X+3 })
	d.xdotool("windowsize", d.window(), 560, 400)
	d.awaitPicture("room for the model", func(r image.Rectangle) bool { return r.Max.X < 560 && r.Dx() > 200 && r.Dy() > 100 })
}

func TestPageDownGoesThroughTheFolder(t *testing.T) {
	d := newDesk(t)
	d.lamp("b.dmf")
	d.launch(d.lamp("a.dmf"))
	d.press("Next")
	d.awaitAsset("b.dmf")
	d.press("Prior")
	d.awaitAsset("a.dmf")
}

// zenity waits for the dialog of that title, and gives it the keyboard.
func (d *desk) zenity(title string) {
	d.Helper()
	d.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync", "%1")
	time.Sleep(time.Second) // GTK tells no one when it has read the folder
}

func (d *desk) refocus() {
	d.await("the dialog to close", func(s snapshot) bool { return s.Landmarks["Use the built-in one"].Empty() })
	d.xdotool("windowfocus", d.window())
	d.settle()
}

func TestTheDesktopsFileDialogs(t *testing.T) {
	d := newDesk(t)
	d.environment = append(d.environment, "XDG_CURRENT_DESKTOP=GNOME", "DBUS_SESSION_BUS_ADDRESS=disabled:", "GSETTINGS_BACKEND=memory",
		"GDK_BACKEND=x11", "NO_AT_BRIDGE=1", "XDG_DATA_HOME=")
	d.launch(d.lamp("first.dmf"))
	d.press("ctrl+o")
	d.zenity("^Open a model")
	d.xdotool("key", "ctrl+l", "type", "--delay", 40, d.lamp("other/second one.dmf"))
	time.Sleep(time.Second)
	d.xdotool("key", "Return")
	d.awaitAsset("second one.dmf")
	d.refocus()

	d.press("ctrl+o")
	d.zenity("^Open a model")
	d.xdotool("key", "Escape")
	d.refocus()
	if !d.now().Landmarks["path"].Empty() {
		t.Error("cancelling brought up the built-in dialog")
	}

	d.press("ctrl+e")
	d.click("Export…")
	d.zenity("^Export as")
	d.xdotool("key", "ctrl+a", "type", "--delay", 40, "typed")
	d.xdotool("key", "Return")
	d.await("the file, with the extension added", func(snapshot) bool {
		written, _ := filepath.Glob(filepath.Join(d.home, "other/typed.*"))
		return written != nil
	})
}

func TestABrokenDesktopDialogGivesWayToTheBuiltInOne(t *testing.T) {
	d := newDesk(t)
	d.must(os.Chmod(d.write("bin/zenity", []byte("#!/bin/sh\nexit 255\n")), 0o755))
	d.environment = append(d.environment, "XDG_CURRENT_DESKTOP=GNOME", "PATH="+filepath.Join(d.home, "bin"))
	d.launch().press("ctrl+o")
	d.await("the built-in dialog", func(s snapshot) bool { return !s.Landmarks["path"].Empty() })
}

func TestAnOldDriverGetsAdvice(t *testing.T) {
	d := newDesk(t)
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = slices.Concat(d.environment, []string{"MESA_GL_VERSION_OVERRIDE=3.3"})
	output, _ := child.CombinedOutput()
	if text := string(output); child.ProcessState.ExitCode() != 1 || !strings.Contains(text, "OpenGL 4.1") || !strings.Contains(text, "LIBGL_ALWAYS_SOFTWARE=1") {
		t.Errorf("%v: %s", child.ProcessState, text)
	}
}
