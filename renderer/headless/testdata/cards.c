// Stands in for libEGL.so.1 on a computer with graphics cards, and prints each display that is asked for. CARDS has a
// letter for each device: s is Mesa's software one, b a card that cannot be opened, and w one that can.
// The real EGL does the drawing.
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *real(const char *name) {
	return ((PFNEGLGETPROCADDRESSPROC)dlsym(dlopen("libEGL.so", RTLD_NOW), "eglGetProcAddress"))(name);
}

static EGLBoolean listDevices(EGLint room, EGLDeviceEXT *devices, EGLint *count) {
	char *cards = getenv("CARDS");
	for (*count = 0; *count < room && cards[*count]; ++*count) {
		devices[*count] = &cards[*count];
	}
	return EGL_TRUE;
}

static const char *describe(EGLDeviceEXT device, EGLint what) {
	return *(char *)device == 's' ? "EGL_MESA_device_software" : "EGL_EXT_device_drm";
}

static EGLDisplay displayOf(EGLenum platform, void *device, const EGLint *attributes) {
	if (platform == EGL_PLATFORM_DEVICE_EXT) {
		dprintf(1, "device %d, ", (int)((char *)device - getenv("CARDS")));
	} else {
		dprintf(1, "surfaceless, ");
	}
	if (platform == EGL_PLATFORM_DEVICE_EXT ? *(char *)device == 'b' : getenv("NO_MESA") != NULL) {
		return EGL_NO_DISPLAY;
	}
	return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)real("eglGetPlatformDisplayEXT"))(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

void *eglGetProcAddress(const char *name) {
	return !strcmp(name, "eglQueryDevicesEXT")        ? (void *)listDevices
		: !strcmp(name, "eglQueryDeviceStringEXT")  ? (void *)describe
		: !strcmp(name, "eglGetPlatformDisplayEXT") ? (void *)displayOf
		                                            : real(name);
}
