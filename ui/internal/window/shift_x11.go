//go:build unix && !darwin && !wayland

package window

/*
#cgo pkg-config: x11
#include <X11/Xlib.h>

static int shiftHeld(void *display) {
	Window root, child;
	int rootX, rootY, x, y;
	unsigned int mask = 0;
	XQueryPointer(display, DefaultRootWindow(display), &root, &child, &rootX, &rootY, &x, &y, &mask);
	return (mask & ShiftMask) != 0;
}
*/
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// shiftHeld asks the system. During a drop another program has the keyboard, so the window hears of no key.
func shiftHeld(*glfw.Window) bool { return C.shiftHeld(unsafe.Pointer(glfw.GetX11Display())) != 0 }
