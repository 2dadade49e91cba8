package window

/*
#include <stdio.h>

// GLFW itself is compiled by its binding, which does not share the header.
typedef void (*GLFWerrorfun)(int, const char *);
extern GLFWerrorfun glfwSetErrorCallback(GLFWerrorfun);
#define GLFW_FORMAT_UNAVAILABLE 0x00010009

static void logGLFWError(int code, const char *description) {
	if (code != GLFW_FORMAT_UNAVAILABLE) { // the clipboard holds no text
		fprintf(stderr, "plinth: GLFW: %s\n", description);
	}
}

static void logGLFWErrors(void) { glfwSetErrorCallback(logGLFWError); }
*/
import "C"

// logWindowSystemErrors makes them harmless, once there is a window.
//
// The Go binding keeps each of GLFW's errors for its next call, which panics with it. But ImGui calls GLFW directly, and
// GLFW also reports errors while it handles events, so any call could find one waiting.
func logWindowSystemErrors() {
	C.logGLFWErrors()
	logXErrors()
}
