package viewport

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"image"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"plinth/format/atomicfile"
)

// SavePNG writes a picture to a file. The standard encoder tries five filters on every row, on one core, which took as
// long as loading and drawing a character. This one takes each row from the one above, and packs bands on all cores.
func SavePNG(name string, picture *image.NRGBA) error {
	const trueColor, withAlpha, maxInChunk = 2, 6, 1 << 24
	size := picture.Rect.Size()
	channels, kind := 4, byte(withAlpha)
	if picture.Opaque() {
		channels, kind = 3, trueColor
	}
	bands := make([]band, min(runtime.GOMAXPROCS(0), size.Y))
	var work sync.WaitGroup
	panics := make(chan string, len(bands)) // raised again here, where the window can write its recovery copies first
	for i := range bands {
		work.Go(func() {
			defer func() {
				if reason := recover(); reason != nil {
					panics <- fmt.Sprint(reason)
				}
			}()
			bands[i].pack(picture, size.Y*i/len(bands), size.Y*(i+1)/len(bands), channels)
		})
	}
	work.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
	stream := []byte{0x78, 0x01} // zlib's header
	checksum := adler32.Checksum(nil)
	for i := range bands {
		stream = append(stream, bands[i].packed.Bytes()...)
		checksum = bands[i].checksumAfter(checksum)
	}
	stream = binary.BigEndian.AppendUint32(stream, checksum)

	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, 8, kind, 0, 0, 0))
	for piece := range slices.Chunk(stream, maxInChunk) {
		file = appendChunk(file, "IDAT", piece)
	}
	return atomicfile.WriteBytes(name, appendChunk(file, "IEND", nil))
}

// A band is some rows, filtered and deflated.
type band struct {
	packed bytes.Buffer
	// These are of the bytes before they were deflated.
	length   int
	checksum uint32
}

// pack ends all but the last band on a whole byte, so that the bands joined are one stream.
func (b *band) pack(picture *image.NRGBA, first, end, channels int) {
	// The level is a valid one, and a buffer and a hash take all that is written to them.
	packer, _ := flate.NewWriter(&b.packed, flate.BestSpeed)
	hash := adler32.New()
	row := make([]byte, 1+4*picture.Rect.Dx())
	filtered := row[:1+channels*picture.Rect.Dx()]
	for y := first; y < end; y++ {
		filterRow(row, picture, y, channels)
		_, _ = packer.Write(filtered)
		_, _ = hash.Write(filtered)
	}
	b.length = (end - first) * len(filtered)
	b.checksum = hash.Sum32()
	if end == picture.Rect.Dy() {
		_ = packer.Close()
	} else {
		_ = packer.Flush()
	}
}

// checksumAfter returns the Adler-32 of the bytes that had that one, followed by the band's.
func (b *band) checksumAfter(before uint32) uint32 {
	const modulus = 65521
	carried := uint64(before&0xffff) + modulus - 1 // the sum of the bytes begins at 1 in both
	low := (carried + uint64(b.checksum&0xffff)) % modulus
	high := (uint64(before>>16) + uint64(b.checksum>>16) + carried*uint64(b.length)) % modulus
	return uint32(high<<16 | low)
}

// filterRow needs room for four channels. With three, each pixel is written over the last one's alpha.
func filterRow(out []byte, picture *image.NRGBA, y, channels int) {
	const upFilter = 2
	const topBits = 0x80808080 // set, they keep one byte from borrowing from the next
	row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
	var above []byte
	if y > 0 {
		above = picture.Pix[(y-1)*picture.Stride:][:len(row)]
	} else {
		above = make([]byte, len(row))
	}
	out[0] = upFilter
	for from, to := 0, 1; from < len(row); from, to = from+4, to+channels {
		a := binary.LittleEndian.Uint32(row[from : from+4 : from+4])
		b := binary.LittleEndian.Uint32(above[from : from+4 : from+4])
		binary.LittleEndian.PutUint32(out[to:to+4:to+4], ((a|topBits)-b&^topBits)^(a^^b)&topBits)
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
