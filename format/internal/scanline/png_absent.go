//go:build !cgo

package scanline

// HasPNG says whether this build reads any.
const HasPNG = false

// OpenPNG returns nil.
func OpenPNG(PNG) Reader { return nil }
