package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func prepareSystem() {}

func takeFinderDocuments() []string { return nil }

func nativeHandle(window *glfw.Window) uintptr {
	return uintptr(unsafe.Pointer(window.GetWin32Window()))
}
