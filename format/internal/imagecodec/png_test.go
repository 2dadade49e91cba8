package imagecodec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"math/rand/v2"
	"testing"
)

// wholePNG wraps rows, each of which begins with its filter.
func wholePNG(width, height int, colorType byte, rows []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(rows) // to memory
	_ = w.Close()
	file := []byte(pngMagic)
	chunk := func(kind string, content []byte) {
		file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(content))), kind...), content...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[len(file)-len(content)-4:]))
	}
	chunk("IHDR", append(binary.BigEndian.AppendUint64(nil, uint64(width)<<32|uint64(height)), 8, colorType, 0, 0, 0))
	chunk("IDAT", packed.Next(5))
	chunk("IDAT", packed.Bytes())
	chunk("IEND", nil)
	return file
}

func TestPNGAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		width, height, channels := 1+random.IntN(40), 1+random.IntN(20), 3+round%2
		var rows []byte
		for range height {
			rows = append(rows, byte(random.IntN(paethFilter+1)))
			for range width * channels {
				rows = append(rows, byte(random.IntN(2+round*2)))
			}
		}
		file := wholePNG(width, height, []byte{pngRGB, pngRGBA}[round%2], rows)
		want, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decodePNG(file); err != nil || !bytes.Equal(toNRGBA(got).Pix, toNRGBA(want).Pix) {
			t.Fatalf("round %d differs: %v", round, err)
		}
	}
}

func TestPaethIsTheSpecificationsForAllBytes(t *testing.T) {
	distance := func(n int) int { return max(n, -n) }
	for all := range 1 << 24 {
		left, up, corner := all&255, all>>8&255, all>>16
		guess, want := left+up-corner, corner
		if a, b, c := distance(guess-left), distance(guess-up), distance(guess-corner); a <= b && a <= c {
			want = left
		} else if b <= c {
			want = up
		}
		if got := paeth(uint64(left)*lanes, uint64(up)*lanes, uint64(corner)*lanes); got != uint64(want)*lanes {
			t.Fatalf("of %d, %d and %d it picks %x, want %x", left, up, corner, got, want)
		}
	}
}
