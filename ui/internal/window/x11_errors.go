//go:build unix && !darwin && !wayland

package window

/*
#cgo pkg-config: x11
#include <stdio.h>
#include <X11/Xlib.h>

static int logXError(Display *display, XErrorEvent *error) {
	if (error->error_code != BadWindow) {
		char text[128];
		XGetErrorText(display, error->error_code, text, sizeof text);
		fprintf(stderr, "plinth: X request %d: %s\n", error->request_code, text);
	}
	return 0;
}

static void logXErrors(void) { XSetErrorHandler(logXError); }
*/
import "C"

// logXErrors replaces Xlib's handler, which ends the process. Drag and drop and the clipboard send requests to the
// windows of other programs, and those may close at any moment.
func logXErrors() { C.logXErrors() }
