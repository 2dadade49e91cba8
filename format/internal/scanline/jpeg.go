//go:build cgo && !windows && !gocodecs

package scanline

/*
#cgo pkg-config: libjpeg
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <jpeglib.h>

typedef struct {
	struct jpeg_decompress_struct info;
	struct jpeg_error_mgr errors;
	struct jpeg_progress_mgr progress;
	jmp_buf escape;
} jpeg_reader;

static void give_up(j_common_ptr info) { longjmp(((jpeg_reader *)info)->escape, 1); }

// A warning means that libjpeg is about to make pixels up.
static void give_up_on_warning(j_common_ptr info, int level) {
	if (level < 0) give_up(info);
}

// Each scan of a progressive file goes over the whole image, however few bytes it has.
static void limit_scans(j_common_ptr info) {
	if (((j_decompress_ptr)info)->input_scan_number > 500) give_up(info);
}

static int start_jpeg(jpeg_reader *r, const unsigned char *data, unsigned long size, unsigned width, unsigned height) {
	r->info.err = jpeg_std_error(&r->errors);
	r->errors.error_exit = give_up;
	r->errors.emit_message = give_up_on_warning;
	if (setjmp(r->escape)) return 0;
	jpeg_create_decompress(&r->info);
	r->progress.progress_monitor = limit_scans;
	r->info.progress = &r->progress;
	jpeg_mem_src(&r->info, data, size);
	jpeg_read_header(&r->info, TRUE);
	if (r->info.image_width != width || r->info.image_height != height) return 0;
	r->info.out_color_space = JCS_EXT_RGBA;
	return jpeg_start_decompress(&r->info);
}

static int read_jpeg(jpeg_reader *r, unsigned char *rows, size_t size) {
	if (setjmp(r->escape)) return 0;
	for (JSAMPROW row = rows; row < rows + size; row += 4 * (size_t)r->info.output_width) {
		if (jpeg_read_scanlines(&r->info, &row, 1) != 1) return 0;
	}
	return 1;
}

static void close_jpeg(jpeg_reader *r) {
	jpeg_destroy_decompress(&r->info);
	free(r);
}
*/
import "C"

import "runtime"

// HasJPEG says whether this build reads any.
const HasJPEG = true

type jpegReader struct {
	state *C.jpeg_reader
	file  runtime.Pinner
}

// OpenJPEG returns nil for a file that libjpeg-turbo refuses, or that has another size.
func OpenJPEG(data []byte, width, height int) Reader {
	r := &jpegReader{state: (*C.jpeg_reader)(C.calloc(1, C.sizeof_jpeg_reader))}
	r.file.Pin(&data[0])
	if C.start_jpeg(r.state, (*C.uchar)(&data[0]), C.ulong(len(data)), C.uint(width), C.uint(height)) == 0 {
		r.Close()
		return nil
	}
	return r
}

func (r *jpegReader) Read(rows []byte) bool {
	return C.read_jpeg(r.state, (*C.uchar)(&rows[0]), C.size_t(len(rows))) != 0
}

func (r *jpegReader) Close() {
	C.close_jpeg(r.state)
	r.file.Unpin()
}
