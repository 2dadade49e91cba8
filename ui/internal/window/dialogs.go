package window

import (
	"context"

	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/ui/internal/desktop"
	"plinth/ui/internal/panels"
)

// askSystem waits for the dialog on another goroutine, so that the window goes on drawing.
func (l *loop) askSystem(ctx context.Context, dialog desktop.Dialog) (<-chan panels.Chosen, func()) {
	ctx, cancel := context.WithCancel(ctx)
	result := make(chan panels.Chosen, 1)
	dialog.Owner = nativeHandle(l.window)
	l.dialogs.Add(1)
	l.app.Go(func() {
		defer l.dialogs.Add(-1)
		defer cancel()
		path, err := dialog.Ask(ctx)
		result <- panels.Chosen{Path: path, Err: err}
		l.answered.Store(true)
		glfw.PostEmptyEvent()
	})
	return result, cancel
}

// awaitDialogs lets cancelled dialogs close. On Windows that takes an answer from the window that owns them.
func (l *loop) awaitDialogs() {
	for l.dialogs.Load() > 0 {
		glfw.WaitEventsTimeout(0.01)
	}
}
