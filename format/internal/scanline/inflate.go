//go:build cgo && !windows && !gocodecs

package scanline

/*
#cgo pkg-config: libdeflate
#include <libdeflate.h>

static int inflate_all(const void *in, size_t in_size, void *out, size_t out_size) {
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	int ok = inflater && libdeflate_zlib_decompress(inflater, in, in_size, out, out_size, NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(inflater);
	return ok;
}
*/
import "C"

import "unsafe"

// inflate reports whether the stream has exactly that many bytes, and the right checksum.
func inflate(into, stream []byte) bool {
	return C.inflate_all(unsafe.Pointer(&stream[0]), C.size_t(len(stream)), unsafe.Pointer(&into[0]), C.size_t(len(into))) != 0
}
