package renderer

/*
#include <malloc.h>

static void keepHeap(void) {
#ifdef __GLIBC__
	mallopt(M_TRIM_THRESHOLD, 128 << 20);
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}
*/
import "C"

// keepDriverHeap stops the C library from handing the software rasteriser's memory back to the system after each frame.
// Faulting it in again took a sixth of a large model's frame.
func keepDriverHeap() { C.keepHeap() }
