//go:build !cgo || windows || gocodecs

package scanline

// HasJPEG says whether this build reads any.
const HasJPEG = false

// OpenJPEG returns nil.
func OpenJPEG([]byte, int, int) Reader { return nil }
