package window

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"time"

	"plinth/renderer"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/viewer"
	"plinth/ui/internal/viewport"
)

// exportSlice is how long an export works between two frames of the window.
const exportSlice = 100 * time.Millisecond

func (l *loop) beginExport(plan capture.Plan) {
	if l.viewer.Subject == nil {
		return
	}
	plan.Samples = l.samples
	var err error
	if l.export, err = capture.Begin(l.viewer, &l.stage, plan); err != nil {
		l.send(viewer.Fail{Err: fmt.Errorf("%s: %w", plan.Output, err)})
	}
	l.wasMoving = false
	l.wake()
}

// previewExport draws the moment that the export has reached, and leaves its viewer as it is.
func (l *loop) previewExport(size image.Point) *renderer.Target {
	if size.X <= 0 || size.Y <= 0 {
		return nil
	}
	target, _ := l.stage.Draw(l.viewer, size, 0) // the export meets any fault too, and tells of it
	return target
}

func (l *loop) advanceExport() {
	// Commands wait for the export's end, but nobody who closes the window wants to.
	if slices.ContainsFunc(l.pending, func(command viewer.Command) bool { return command == viewer.Quit{} }) {
		l.endExport("The export was cancelled.")
		return
	}
	var err error
	for began := time.Now(); err == nil && !l.export.Done() && time.Since(began) < exportSlice; {
		err = l.export.Step()
	}
	switch l.panels.Exporting = new(l.export.Progress()); {
	case err != nil:
		l.send(viewer.Fail{Err: err})
		l.endExport("")
	case l.export.Done():
		l.endExport("Saved " + l.export.Output)
	}
}

func (l *loop) endExport(notice string) {
	l.export.Close()
	l.export, l.panels.Exporting = nil, nil
	l.panels.Announce(notice)
	l.wake()
}

// savePicture writes the picture, without the panels, under a name that is not taken.
func (l *loop) savePicture(size image.Point) {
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
		target, err = l.stage.Draw(l.viewer, size, l.samples)
	}
	if err == nil && target != nil {
		err = viewport.SavePNG(name, target.Read())
	}
	if err != nil {
		l.send(viewer.Fail{Err: err})
		return
	}
	l.panels.Announce("Saved " + name)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
