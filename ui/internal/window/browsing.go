package window

import (
	"image"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/format"
	"plinth/renderer/headless"
	"plinth/ui/internal/thumbnail"
	"plinth/ui/internal/viewport"
)

// thumbnailInterval is how often new thumbnails are shown. In software, each frame takes the time of several.
const thumbnailInterval = 250 * time.Millisecond

// startPreviews gives the panels their thumbnails and clip previews. What it returns must be called while the window
// is still there.
func (l *loop) startPreviews(options format.Options) (release func()) {
	host := &l.panels.Host
	host.ClipPreview = viewport.NewClipPreview(&l.viewport)
	host.Thumbnails = thumbnail.NewQueue(thumbnail.Config{
		Options: options, Cache: thumbnail.UserCache(), Turn: l.app.Library.Turn, NewContext: l.newBackgroundContext, Go: l.app.Go,
	})
	return func() {
		host.Thumbnails.Close()
		host.Pictures.Release()
		host.ClipPreview.Release()
	}
}

// newBackgroundContext makes a hidden window, which only the main thread may, for another thread to draw with.
func (l *loop) newBackgroundContext() thumbnail.Attach {
	glfw.WindowHintString(glfw.X11ClassName, "thumbnails")
	glfw.WindowHintString(glfw.X11InstanceName, "thumbnails")
	hidden, err := headless.NewWindow(image.Pt(16, 16), "Thumbnails")
	l.window.MakeContextCurrent()
	return func() (func(), error) {
		if err != nil {
			return nil, err
		}
		hidden.MakeContextCurrent()
		return glfw.DetachCurrentContext, nil
	}
}

// endPreviews follows each frame of the interface.
func (l *loop) endPreviews() {
	thumbnails := l.panels.Thumbnails
	wasBusy := thumbnails.Busy()
	thumbnails.EndFrame(l.app.Library.Entries)
	if wasBusy && !thumbnails.Busy() { // a tooltip takes another frame to fit what has come
		l.wake()
	}
	l.panels.Pictures.EndFrame()
	l.panels.ClipPreview.EndFrame()
}

// moving reports whether time passing changes what the window shows of the world. Behind the browser, it stands still.
func (l *loop) moving() bool { return l.app.World.Moving() && !l.panels.Browsing() }
