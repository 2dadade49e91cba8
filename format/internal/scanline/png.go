//go:build cgo

package scanline

// #include "unfilter.h"
import "C"

import "plinth/format/internal/alloc"

// HasPNG says whether this build reads any.
const HasPNG = true

type pngReader struct {
	width, channels, sampleBytes int
	stride                       int
	// rest begins with the row before the next, which at first is all zero. Each row begins with its filter.
	rest []byte
}

// OpenPNG returns nil unless the stream inflates to exactly the image's rows.
func OpenPNG(file PNG) Reader {
	packed := 0
	for _, chunk := range file.Chunks {
		packed += len(chunk)
	}
	if file.Depth < 8 || packed == 0 {
		return nil
	}
	r := &pngReader{width: file.Width, channels: file.Channels, sampleBytes: file.Depth / 8}
	r.stride = 1 + r.width*r.channels*r.sampleBytes
	// The stream is joined at the end of the memory that it inflates into, far enough on to stay ahead of the rows. Were it
	// ever overtaken, its checksum would fail.
	lead := min(packed, 128<<10) + packed/64 + C.UNFILTER_OVERREAD
	r.rest = alloc.Make[byte](max((1+file.Height)*r.stride, packed) + lead)
	stream := r.rest[len(r.rest)-packed:][:0]
	for _, chunk := range file.Chunks {
		stream = append(stream, chunk...)
	}
	if !inflate(r.rest[r.stride:][:file.Height*r.stride], stream) {
		return nil
	}
	return r
}

func (r *pngReader) Read(rows []byte) bool {
	count := len(rows) / (4 * r.width)
	filtered := r.rest[:(1+count)*r.stride]
	r.rest = r.rest[count*r.stride:]
	return C.unfilter_rows((*C.uint8_t)(&filtered[0]), (*C.uint8_t)(&rows[0]), C.size_t(count), C.size_t(r.width), C.int(r.channels), C.int(r.sampleBytes)) != 0
}

func (*pngReader) Close() {}
