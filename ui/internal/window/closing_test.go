//go:build linux

package window

import (
	"image/color"
	"path/filepath"
	"testing"

	"github.com/jezek/xgb/xproto"
)

// closeWindow does what a window manager's close button does.
func (d *desk) closeWindow() {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: d.window(), Type: d.atom("WM_PROTOCOLS"),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{uint32(d.atom("WM_DELETE_WINDOW")), 0, 0, 0, 0}),
	}
	d.must(xproto.SendEventChecked(d.x, false, event.Window, 0, string(event.Bytes())).Check())
}

func TestClosingWithEditsAsksOverADialogAndDuringAnExport(t *testing.T) {
	d := newDesk(t).launch()
	d.press("space")
	d.click("looping WALK 0")
	d.press("ctrl+g")
	d.enter("share until", "130")
	d.closeWindow()
	d.point("answer Save", 0.5)
	d.click("Cancel")

	d.click("Export…")
	d.click("Write")
	d.await("progress", func(s snapshot) bool { return !s.Landmarks["exporting"].Empty() })
	d.wantShare("the robot's orange, behind the dialog", 0.002, 0.2, func(c color.RGBA) bool { return c.R > 50 && c.B < c.R/3 })
	d.closeWindow()
	d.click("answer Keep exporting")
	d.await("the export to go on", func(s snapshot) bool { return !s.Landmarks["exporting"].Empty() })
	d.closeWindow()
	d.click("answer Stop it and quit")
	d.point("answer Discard", 0.5)
	d.xdotool("click", 1)
	<-d.ended
	if exists(filepath.Join(d.home, "pip.gif")) {
		t.Error("the export went on to its end")
	}
}

func TestClosingAsksAboutAddedClips(t *testing.T) {
	d := newDesk(t)
	giant, walker := d.figure("giant.glb"), d.figure("walker.glb")
	d.launch(giant, "--quality", "draft")
	d.command("add clips")
	d.answerFileDialog(walker)
	d.await("the mark in the title", func(snapshot) bool { return d.title() == "*giant.glb - Plinth" })
	d.closeWindow()
	d.awaitLandmarks("answer Save", "answer Discard")
}
