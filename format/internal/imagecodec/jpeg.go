package imagecodec

import (
	"bytes"
	"image"
	"image/jpeg"

	"plinth/format/internal/scanline"
)

func jpegCodec() codec {
	c := checked(library("JPEG", jpeg.DecodeConfig, jpeg.Decode, "\xff\xd8"))
	c.intact = jpegIsIntact
	c.scan = func(data []byte, size image.Point) scanline.Reader { return scanline.OpenJPEG(data, size.X, size.Y) }
	c.opaque = func([]byte) bool { return true }
	return c
}

// jpegIsIntact looks for the marker that ends the image. The format has no checksum.
func jpegIsIntact(data []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(data, "\x00"), []byte("\xff\xd9"))
}
