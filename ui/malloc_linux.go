package ui

/*
#include <malloc.h>

static void keepFreedMemory(void) {
#ifdef __GLIBC__
	mallopt(M_TRIM_THRESHOLD, 128 << 20);
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}
*/
import "C"

// tuneMalloc stops the C library from handing a software rasteriser's memory back to the system after each frame, only
// to fault it in again. docs/performance.md has what that saves.
func tuneMalloc() { C.keepFreedMemory() }
