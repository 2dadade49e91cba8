//go:build !cgo || windows || gocodecs

package scanline

// Available says whether this build has the libraries.
const Available = false

// OpenJPEG returns nil.
func OpenJPEG([]byte, int, int) Reader { return nil }

// OpenPNG returns nil.
func OpenPNG(PNG) Reader { return nil }
