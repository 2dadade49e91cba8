package window

import (
	"syscall"

	"github.com/go-gl/glfw/v3.3/glfw"
)

var getAsyncKeyState = syscall.NewLazyDLL("user32.dll").NewProc("GetAsyncKeyState")

// shiftHeld asks the system. During a drop another program has the keyboard, so the window hears of no key.
func shiftHeld(*glfw.Window) bool {
	const shiftKey, down = 0x10, 0x8000
	state, _, _ := getAsyncKeyState.Call(shiftKey)
	return state&down != 0
}
