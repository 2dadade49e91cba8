//go:build unix && !darwin && wayland

package window

import "github.com/go-gl/glfw/v3.3/glfw"

// shiftHeld knows only what the window has heard: Wayland tells no program of keys that are meant for another.
func shiftHeld(window *glfw.Window) bool {
	return window.GetKey(glfw.KeyLeftShift) == glfw.Press || window.GetKey(glfw.KeyRightShift) == glfw.Press
}
