//go:build cgo && !windows && !gocodecs

package imagecodec

/*
#cgo pkg-config: libturbojpeg spng
#include <spng.h>
#include <turbojpeg.h>

static int decode_jpeg(const unsigned char *data, unsigned long size, unsigned char *pixels, int width, int height) {
	tjhandle decoder = tjInitDecompress();
	if (!decoder) return 0;
	int found_width, found_height, subsampling, color_space;
	int ok = tjDecompressHeader3(decoder, data, size, &found_width, &found_height, &subsampling, &color_space) == 0 &&
		found_width == width && found_height == height &&
		tjDecompress2(decoder, data, size, pixels, width, 0, height, TJPF_RGBA, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) == 0;
	tjDestroy(decoder);
	return ok;
}

static int decode_png(const void *data, size_t size, void *pixels, size_t pixel_bytes) {
	spng_ctx *decoder = spng_ctx_new(0);
	if (!decoder) return 0;
	// The caller has checked the sums, faster. The limit is on what text and profiles inflate to.
	int ok = spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE) == 0 &&
		spng_set_chunk_limits(decoder, 1u << 30, 16u << 20) == 0 &&
		spng_set_png_buffer(decoder, data, size) == 0 &&
		spng_decode_image(decoder, pixels, pixel_bytes, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) == 0;
	spng_ctx_free(decoder);
	return ok;
}
*/
import "C"

import (
	"image"
	"unsafe"
)

// vectorisedJPEG decodes with libjpeg-turbo. It reports whether that found nothing amiss.
func vectorisedJPEG(data []byte, into *image.NRGBA) bool {
	return C.decode_jpeg((*C.uchar)(&data[0]), C.ulong(len(data)), (*C.uchar)(&into.Pix[0]), C.int(into.Rect.Dx()), C.int(into.Rect.Dy())) != 0
}

// vectorisedPNG decodes with libspng. It reports whether that found nothing amiss.
func vectorisedPNG(data []byte, into *image.NRGBA) bool {
	return C.decode_png(unsafe.Pointer(&data[0]), C.size_t(len(data)), unsafe.Pointer(&into.Pix[0]), C.size_t(len(into.Pix))) != 0
}
