package window

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"plinth/renderer"
	"plinth/ui/internal/app"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/viewport"
)

// exportTimeSlice is how long an export works between two frames of the window.
const exportTimeSlice = 100 * time.Millisecond

func (l *loop) beginExport(plan capture.Plan) {
	if l.app.World.Active() == nil {
		return
	}
	plan.Samples = l.samples
	export, err := capture.Begin(l.app.World, &l.viewport, plan)
	if err != nil {
		if !strings.Contains(err.Error(), filepath.Dir(plan.Output)) {
			err = fmt.Errorf("%s: %w", plan.Output, err)
		}
		l.send(app.Fail{Err: err})
	} else {
		l.export = export
		l.send(app.SetCapturing{Name: plan.Output})
	}
	l.wasMoving = false
	l.wake()
}

// previewExport draws the frame that the export has reached.
func (l *loop) previewExport(size image.Point) *renderer.Target {
	if size.X <= 0 || size.Y <= 0 {
		return nil
	}
	target, _ := l.viewport.Draw(l.export.World, size, 0) // the export meets any fault too, and tells of it
	return target
}

func (l *loop) advanceExport() {
	if l.panels.Exporting == nil { // its dialog shows first, since one step can take seconds
		l.panels.Exporting = new(0.0)
		return
	}
	var err error
	for began := time.Now(); err == nil && !l.export.Done() && time.Since(began) < exportTimeSlice; {
		err = l.export.Step()
	}
	l.panels.Exporting = new(l.export.Progress())
	switch {
	case err != nil:
		l.send(app.Fail{Err: err})
		l.endExport("")
	case l.export.Done():
		l.endExport("Saved " + l.export.Output)
	}
}

func (l *loop) endExport(notice string) {
	l.send(app.SetCapturing{})
	l.export.Close()
	l.export = nil
	l.panels.Exporting = nil
	l.panels.Announce(notice)
	l.wake()
}

// saveScreenshot writes the picture, without the panels, under a name that is not taken.
func (l *loop) saveScreenshot(size image.Point) {
	folder, err := os.UserHomeDir()
	if info, statErr := os.Stat(filepath.Join(folder, "Pictures")); statErr == nil && info.IsDir() {
		folder = filepath.Join(folder, "Pictures")
	}
	stem := filepath.Join(folder, "plinth-"+time.Now().Format("20060102-150405"))
	name := stem + ".png"
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("%s-%d.png", stem, n)
	}
	var target *renderer.Target
	if err == nil {
		target, err = l.viewport.Draw(l.app.World, size, l.samples)
	}
	if err == nil && target != nil {
		err = viewport.SavePNG(name, target.Read())
	}
	if err != nil {
		l.send(app.Fail{Err: err})
		return
	}
	l.panels.Announce("Saved " + name)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
