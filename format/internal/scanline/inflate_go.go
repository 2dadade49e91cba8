//go:build cgo && (windows || gocodecs)

package scanline

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zlib"
)

// inflate reports whether the stream has exactly that many bytes, and the right checksum.
func inflate(into, stream []byte) bool {
	inflater, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return false
	}
	if _, err := io.ReadFull(inflater, into); err != nil {
		return false
	}
	count, err := inflater.Read(make([]byte, 1))
	return count == 0 && err == io.EOF
}
