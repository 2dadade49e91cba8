package viewport

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"image"
	"runtime"
	"slices"
	"sync"

	"plinth/format/atomicfile"
)

// SavePNG writes a picture to a file. The standard encoder tries five filters on every row, on one core, which took as
// long as loading and drawing a character. This one takes each row from the one above, and packs bands on all cores.
func SavePNG(name string, picture *image.NRGBA) error {
	const trueColor, withAlpha, maxInChunk = 2, 6, 1 << 24
	width, height, channels, kind := picture.Rect.Dx(), picture.Rect.Dy(), 4, byte(withAlpha)
	if picture.Opaque() {
		channels, kind = 3, trueColor
	}
	stride := 1 + channels*width
	filtered, bands := make([]byte, stride*height), make([]bytes.Buffer, min(runtime.GOMAXPROCS(0), height))
	var work sync.WaitGroup
	panics := make(chan string, len(bands)) // raised again here, where the window can write its recovery copies first
	for band := range bands {
		work.Go(func() {
			defer func() {
				if reason := recover(); reason != nil {
					panics <- fmt.Sprint(reason)
				}
			}()
			first, end := height*band/len(bands), height*(band+1)/len(bands)
			for y := first; y < end; y++ {
				filterRow(filtered[y*stride:][:stride], picture, y, channels)
			}
			deflate(&bands[band], filtered[first*stride:end*stride], end == height)
		})
	}
	work.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
	stream := []byte{0x78, 0x01} // zlib's header
	for band := range bands {
		stream = append(stream, bands[band].Bytes()...)
	}
	stream = binary.BigEndian.AppendUint32(stream, adler32.Checksum(filtered))

	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, 8, kind, 0, 0, 0))
	for piece := range slices.Chunk(stream, maxInChunk) {
		file = appendChunk(file, "IDAT", piece)
	}
	return atomicfile.WriteBytes(name, appendChunk(file, "IEND", nil))
}

func filterRow(out []byte, picture *image.NRGBA, y, channels int) {
	const upFilter = 2
	row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
	var above []byte
	if y > 0 {
		above = picture.Pix[(y-1)*picture.Stride:]
	} else {
		above = make([]byte, len(row))
	}
	for out[0], out = upFilter, out[1:]; len(row) >= 4; row, above, out = row[4:], above[4:], out[channels:] {
		out[2], out[1], out[0] = row[2]-above[2], row[1]-above[1], row[0]-above[0]
		if channels == 4 {
			out[3] = row[3] - above[3]
		}
	}
}

// deflate ends all but the last band on a whole byte, so that the bands joined are one stream.
func deflate(out *bytes.Buffer, data []byte, last bool) {
	// The level is a valid one, and a buffer takes all that is written to it.
	packer, _ := flate.NewWriter(out, flate.BestSpeed)
	_, _ = packer.Write(data)
	if last {
		_ = packer.Close()
	} else {
		_ = packer.Flush()
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
