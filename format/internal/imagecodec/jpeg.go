package imagecodec

import (
	"bytes"
	"image/jpeg"
)

func jpegCodec() codec {
	c := checked(library("JPEG", jpeg.DecodeConfig, jpeg.Decode, "\xff\xd8"))
	c.intact, c.vectorised = jpegIsIntact, vectorisedJPEG
	c.opaque = func([]byte) bool { return true }
	return c
}

// jpegIsIntact looks for the marker that ends the image. The format has no checksum.
func jpegIsIntact(data []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(data, "\x00"), []byte("\xff\xd9"))
}
