// Package scanline decodes the usual JPEG and PNG files row by row, with vectorised libraries. It refuses what is rare or
// damaged, and says nothing of why: that is for Go's own decoders. A build for Windows, or with the tag gocodecs, has
// neither libjpeg-turbo nor libdeflate: it refuses every JPEG, and inflates in Go.
package scanline

// A Reader gives an image's rows from the top, with 8 bits each of red, green, blue and straight alpha.
type Reader interface {
	// Read fills a whole number of rows. It reports whether it found nothing amiss.
	Read(rows []byte) bool
	Close()
}

// PNG is what a reader needs of a file whose checksums are right.
type PNG struct {
	Width, Height, Channels, Depth int
	// Chunks holds the content of each IDAT. The image is not interlaced, and has no palette and no tRNS.
	Chunks [][]byte
}
