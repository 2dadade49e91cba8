//go:build !cgo || windows || gocodecs

package imagecodec

import "image"

// This build has only Go's own decoders.
var vectorisedJPEG, vectorisedPNG func(data []byte, into *image.NRGBA) bool
