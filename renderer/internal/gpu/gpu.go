// Package gpu wraps OpenGL's objects: buffers, textures, framebuffers and programs. It knows no model.
//
// Each object has one owner. Its Release is safe twice, and on its zero value.
package gpu

import (
	"errors"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// ErrOutOfMemory is wrapped by the error for an allocation that failed.
var ErrOutOfMemory = errors.New("the graphics card ran out of memory")

// Error empties OpenGL's queue of errors, and returns the first.
func Error(doing string) error {
	first := gl.GetError()
	for range 8 { // a lost context reports for ever
		if first == gl.NO_ERROR || gl.GetError() == gl.NO_ERROR {
			break
		}
	}
	switch first {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return fmt.Errorf("%w while %s", ErrOutOfMemory, doing)
	default:
		return fmt.Errorf("OpenGL reported error 0x%x while %s", first, doing)
	}
}

// Integer returns one of the context's limits or bindings.
func Integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

// SetEnabled turns a capability on or off.
func SetEnabled(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

// SetColorWrite masks all four channels, or none.
func SetColorWrite(on bool) { gl.ColorMask(on, on, on, on) }

// generate and remove keep OpenGL's pointers out of the structs that own the names.
func generate(call func(int32, *uint32)) uint32 {
	var name uint32
	call(1, &name)
	return name
}

func remove(call func(int32, *uint32), name uint32) {
	if name != 0 {
		call(1, &name)
	}
}
