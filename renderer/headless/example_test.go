package headless_test

import (
	"fmt"
	"runtime"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/headless"
)

// A context belongs to one thread, so the goroutine is locked to it first.
func Example() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	closeContext, err := headless.Open()
	if err != nil {
		fmt.Println(err)
		return
	}
	defer closeContext()

	var major, minor int32
	gl.GetIntegerv(gl.MAJOR_VERSION, &major)
	gl.GetIntegerv(gl.MINOR_VERSION, &minor)
	fmt.Println("OpenGL 4.1 or later:", 10*major+minor >= 41)
	// Output: OpenGL 4.1 or later: true
}
