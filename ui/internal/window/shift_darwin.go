package window

/*
#cgo LDFLAGS: -framework CoreGraphics
#include <CoreGraphics/CoreGraphics.h>

static int shiftHeld(void) {
	return (CGEventSourceFlagsState(kCGEventSourceStateCombinedSessionState) & kCGEventFlagMaskShift) != 0;
}
*/
import "C"

import "github.com/go-gl/glfw/v3.3/glfw"

// shiftHeld asks the system. During a drop another program has the keyboard, so the window hears of no key.
func shiftHeld(*glfw.Window) bool { return C.shiftHeld() != 0 }
