package headless

/*
#cgo LDFLAGS: -ldl
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// EGL is loaded on demand, so that the window neither needs it nor waits for it.
static void *procedure(const char *name) {
	static PFNEGLGETPROCADDRESSPROC lookUp;
	if (!lookUp) {
		void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
		lookUp = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
	}
	return lookUp ? (void *)lookUp(name) : NULL;
}
#define CALL(TYPE, name) ((PFNEGL##TYPE##PROC)procedure("egl" #name))

static int makeCurrent(EGLDisplay display) {
	static const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
	if (!display || !CALL(INITIALIZE, Initialize)(display, NULL, NULL) || !CALL(BINDAPI, BindAPI)(EGL_OPENGL_API)) {
		return 0;
	}
	EGLContext context = CALL(CREATECONTEXT, CreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
	return context && CALL(MAKECURRENT, MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static int openCard(PFNEGLGETPLATFORMDISPLAYEXTPROC displayOf) {
	PFNEGLQUERYDEVICESEXTPROC listDevices = CALL(QUERYDEVICESEXT, QueryDevicesEXT);
	PFNEGLQUERYDEVICESTRINGEXTPROC describe = CALL(QUERYDEVICESTRINGEXT, QueryDeviceStringEXT);
	EGLDeviceEXT devices[8];
	EGLint count = 0;
	if (!listDevices || !describe || !listDevices(8, devices, &count)) {
		return 0;
	}
	for (int i = 0; i < count; i++) {
		const char *extensions = describe(devices[i], EGL_EXTENSIONS);
		int isSoftware = extensions && strstr(extensions, "EGL_MESA_device_software");
		if (!isSoftware && makeCurrent(displayOf(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
			return 1;
		}
	}
	return 0;
}

// Cards come first, since beside another vendor's driver Mesa's surfaceless platform would draw in software.
static int openContext(void) {
	PFNEGLGETPLATFORMDISPLAYEXTPROC displayOf = CALL(GETPLATFORMDISPLAYEXT, GetPlatformDisplayEXT);
	if (!displayOf) {
		return 0;
	}
	int mesaChooses = getenv("LIBGL_ALWAYS_SOFTWARE") || getenv("DRI_PRIME");
	return (!mesaChooses && openCard(displayOf)) ||
		makeCurrent(displayOf(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)) ||
		(mesaChooses && openCard(displayOf));
}

// The display stays initialised, since other threads' contexts share it.
static void closeContext(void) {
	EGLDisplay display = CALL(GETCURRENTDISPLAY, GetCurrentDisplay)();
	EGLContext context = CALL(GETCURRENTCONTEXT, GetCurrentContext)();
	CALL(MAKECURRENT, MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	CALL(DESTROYCONTEXT, DestroyContext)(display, context);
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

func openSurfaceless() (func(), error) {
	if C.openContext() == 0 {
		return nil, errors.New("EGL is not installed, or offers no such context")
	}
	closeContext := func() { C.closeContext() }
	err := gl.InitWithProcAddrFunc(func(name string) unsafe.Pointer {
		text := C.CString(name)
		defer C.free(unsafe.Pointer(text))
		return C.procedure(text)
	})
	if err != nil {
		closeContext()
		return nil, err
	}
	return closeContext, nil
}
