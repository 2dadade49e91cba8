// Package headless makes an OpenGL 4.1 context for drawing with nothing on screen.
//
//	runtime.LockOSThread()
//	closeContext, err := headless.Open()
//	defer closeContext()
package headless

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// Open makes a context current on this thread, and loads OpenGL's functions. It needs no display where there is
// EGL; elsewhere it uses a hidden window, and on macOS must then be called on the main thread.
func Open() (closeContext func(), err error) {
	closeContext, withoutDisplay := openSurfaceless()
	if withoutDisplay == nil {
		return closeContext, nil
	}
	closeContext, withDisplay := openHiddenWindow()
	if withDisplay != nil {
		return nil, fmt.Errorf("no OpenGL 4.1 context could be made; install a graphics driver, or Mesa's software one: %w",
			errors.Join(withoutDisplay, withDisplay))
	}
	return closeContext, nil
}

// InitGLFW starts GLFW, and asks for the context that Plinth needs in the windows that are made next.
func InitGLFW() (err error) {
	// With no display, the binding only logs why GLFW did not start, and then panics in the next call.
	defer func() {
		if recover() != nil {
			err = errors.New("there is no display to open a window on")
		}
	}()
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False) // relative paths must keep their meaning inside a macOS bundle
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.Visible, glfw.False)
	return nil
}

func openHiddenWindow() (func(), error) {
	if err := InitGLFW(); err != nil {
		return nil, err
	}
	if _, err := NewWindow(image.Pt(16, 16), "Plinth"); err != nil {
		glfw.Terminate()
		return nil, err
	}
	return glfw.Terminate, nil
}

// NewWindow makes a hidden window after InitGLFW, makes its context current, and loads OpenGL's functions.
func NewWindow(size image.Point, title string) (window *glfw.Window, err error) {
	// The binding panics when the display has no pixel format that fits.
	defer func() {
		if reason := recover(); reason != nil {
			window, err = nil, fmt.Errorf("%v", reason)
		}
	}()
	window, err = glfw.CreateWindow(size.X, size.Y, title, nil, nil)
	if window == nil {
		return nil, cmp.Or(err, errors.New("the display refused a window"))
	}
	window.MakeContextCurrent()
	return window, gl.Init()
}
