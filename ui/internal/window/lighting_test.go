//go:build linux

package window

import (
	"image/color"
	"strings"
	"testing"
	"time"

	"plinth/scene"
)

// awaitIdle waits for two seconds in which the window takes next to no processor time, and returns its last frame.
func (d *desk) awaitIdle() int {
	d.Helper()
	for range 60 {
		frame, before := d.now().Frame, d.processorTime()
		time.Sleep(2 * time.Second)
		if d.now().Frame == frame && d.processorTime()-before <= 10*time.Millisecond {
			return frame
		}
	}
	d.Fatal("the window never went idle")
	return 0
}

func TestADroppedPanoramaLightsTheViewWhichIsRefinedAtRest(t *testing.T) {
	d := newDesk(t)
	d.launch(d.write("a.obj", []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")), "--size", "900x600")
	d.drop(d.write("bad.hdr", []byte("#?RADIANCE\n\n-Y 1 +X 1\n")))
	d.await("the cause", func(s snapshot) bool { return strings.Contains(s.Failures, "bad.hdr: row 1 of 1") })
	d.drop(d.write("green.hdr", []byte("#?RADIANCE\n\n-Y 1 +X 1\n\x00\x80\x00\x80")))
	d.await("the panorama", func(s snapshot) bool { return s.Panorama == "green.hdr" })
	d.wantShare("its colour behind the model", 0.4, 1, func(c color.RGBA) bool { return c.G > 150 && c.R < 30 })

	// Each of the 16 frames that are accumulated takes a frame of the window.
	before := d.now().Frame
	d.xdotool("key", "1")
	if frames := d.awaitIdle() - before; frames < 16 {
		t.Errorf("the window went idle %d frames after the camera moved", frames)
	}

	d.click("workspace Present")
	d.click("environment")
	d.click("option Sunset")
	d.clickAt("Exposure", 0.9)
	d.click("quality Draft")
	d.await("the panel's settings", func(s snapshot) bool {
		return s.Panorama == "sunset" && s.View.Exposure > 3 && s.View.Quality == scene.DraftQuality
	})
}
