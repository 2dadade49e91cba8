package imagecodec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"plinth/format/internal/limit"
	"plinth/format/internal/scanline"
)

func open(t testing.TB, data string) *Encoded {
	t.Helper()
	opened, err := (&Decoder{Limits: limit.Default()}).Open([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func encodeJPEG(w io.Writer, img image.Image) error {
	return jpeg.Encode(w, img, &jpeg.Options{Quality: 92})
}

// speckled is a gradient with that much noise.
func speckled(into draw.Image, noise int, translucent bool) image.Image {
	random, size := rand.New(rand.NewPCG(1, 2)), into.Bounds().Size()
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		c := color.NRGBA{uint8(200*x/size.X + random.IntN(noise)), uint8(200*y/size.Y + random.IntN(noise)), 90, 255}
		if translucent {
			c.A = uint8(i)
		}
		into.Set(x, y, c)
	}
	return into
}

func TestEveryPNGDecodesAsByTheStandardLibrary(t *testing.T) {
	rect := image.Rect(0, 0, 67, 45)
	palette := color.Palette{color.NRGBA{9, 8, 7, 0}, color.NRGBA{200, 0, 90, 128}, color.NRGBA{0, 200, 90, 255}}
	for name, c := range map[string]struct {
		image  image.Image
		opaque bool
	}{
		"RGB":          {speckled(image.NewNRGBA(rect), 50, false), true},
		"RGBA":         {speckled(image.NewNRGBA(rect), 50, true), false},
		"16-bit RGBA":  {speckled(image.NewNRGBA64(rect), 50, true), false},
		"grey":         {speckled(image.NewGray(rect), 50, false), true},
		"16-bit grey":  {speckled(image.NewGray16(rect), 50, false), true},
		"with a tRNS":  {speckled(image.NewPaletted(rect, palette), 50, true), false},
		"with no tRNS": {speckled(image.NewPaletted(rect, palette[2:]), 50, false), true},
	} {
		data := encoded(png.Encode, c.image)
		want, _ := png.Decode(bytes.NewReader([]byte(data)))
		opened := open(t, data)
		got, err := opened.Decode()
		if err != nil || !bytes.Equal(got.Pix, toNRGBA(want).Pix) || !opened.Intact || opened.Opaque != c.opaque {
			t.Errorf("%s: it differs, or got %v, intact %v, opaque %v", name, err, opened.Intact, opened.Opaque)
		}
	}
}

// randomPNG has random bytes under each of the five filters in turn.
func randomPNG(random *rand.Rand, width, height int, depth, colorType byte) string {
	var rows []byte
	for y := range height {
		rows = append(rows, byte((y+width)%5))
		for range width * pngChannels[colorType] * int(depth) / 8 {
			rows = append(rows, byte(random.Uint32()))
		}
	}
	return pngOfRows(rows, width, height, depth, colorType)
}

// pngOfRows has the filtered rows in two chunks.
func pngOfRows(rows []byte, width, height int, depth, colorType byte) string {
	var stream bytes.Buffer
	packer := zlib.NewWriter(&stream)
	_, _ = packer.Write(rows) // it goes to memory
	_ = packer.Close()
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), uint32(width)), uint32(height))
	file := []byte(pngStart[:8])
	for _, chunk := range []string{string(append(header, depth, colorType, 0, 0, 0)), "IDAT" + stream.String()[:3], "IDAT" + stream.String()[3:], "IEND"} {
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(chunk)-4)), chunk...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE([]byte(chunk)))
	}
	return string(file)
}

// wantScanned checks that the bands are as promised, and together the image. A build with no reader has none.
func wantScanned(t *testing.T, opened *Encoded, want *image.NRGBA, hasReader bool) {
	t.Helper()
	var joined []byte
	scanned := opened.Scan(4, func(band *image.NRGBA) {
		last := band.Rect.Max.Y == want.Rect.Dy()
		if band.Rect.Min.Y*want.Stride != len(joined) || !last && band.Rect.Dy() != 4 || last && band.Rect.Dy() < min(4, want.Rect.Dy()) {
			t.Errorf("of %v, a band is %v", want.Rect, band.Rect)
		}
		joined = append(joined, band.Pix...)
	})
	if scanned != hasReader || scanned && !bytes.Equal(joined, want.Pix) {
		t.Errorf("an image of %v was scanned: %v, or its bands differ from it", want.Rect, scanned)
	}
}

func TestEveryFilterAndLayoutOfPNGIsScannedAsTheStandardLibraryDecodesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 80 {
		data := randomPNG(random, 1+random.IntN(40), 1+random.IntN(30), []byte{8, 16}[i%2], []byte{0, 2, 4, 6}[i/2%4])
		want, err := png.Decode(bytes.NewReader([]byte(data)))
		if err != nil {
			t.Fatal(err)
		}
		wantScanned(t, open(t, data), toNRGBA(want), scanline.HasPNG)
	}
}

func TestAPNGWhoseRowsAreWrongUnderRightChecksumsIsRefused(t *testing.T) {
	for name, rows := range map[string]string{ // of 1x2 grey pixels
		"no rows": "", "a byte too few": "\x00\x07\x00", "a byte too many": "\x00\x07\x00\x08\x00", "a sixth filter": "\x00\x07\x05\x08",
	} {
		opened := open(t, pngOfRows([]byte(rows), 1, 2, 8, 0))
		if _, err := opened.Decode(); err == nil || opened.Scan(16, func(*image.NRGBA) {}) {
			t.Errorf("with %s, it is scanned, or decoding gives %v", name, err)
		}
	}
}

// Rows that are flat at first and then cannot be packed come nearest to the stream that shares their memory.
func TestAPNGThatPacksUnevenlyIsScanned(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, flatRows := range []int{0, 300, 590} {
		want := image.NewNRGBA(image.Rect(0, 0, 700, 600))
		for i := flatRows * want.Stride; i < len(want.Pix); i++ {
			want.Pix[i] = byte(random.Uint32())
		}
		for _, level := range []png.CompressionLevel{png.NoCompression, png.BestSpeed, png.DefaultCompression} {
			wantScanned(t, open(t, encoded((&png.Encoder{CompressionLevel: level}).Encode, want)), want, scanline.HasPNG)
		}
	}
}

func TestAJPEGThatIsDamagedInsideIsNotMadeUp(t *testing.T) {
	whole := encoded(encodeJPEG, speckled(image.NewNRGBA(image.Rect(0, 0, 128, 128)), 50, false))
	opened := open(t, whole[:len(whole)/2]+"\xff\xd9")
	if _, err := opened.Decode(); err == nil || opened.Scan(16, func(*image.NRGBA) {}) {
		t.Errorf("with half its blocks, it is scanned, or decoding gives %v", err)
	}
}

func TestAJPEGDecodesToWhatWasEncoded(t *testing.T) {
	want := speckled(image.NewNRGBA(image.Rect(0, 0, 131, 77)), 1, false).(*image.NRGBA)
	opened := open(t, encoded(encodeJPEG, want))
	got, err := opened.Decode()
	if err != nil {
		t.Fatal(err)
	}
	wantScanned(t, opened, got, scanline.HasJPEG)
	for i := range want.Pix {
		if difference := int(got.Pix[i]) - int(want.Pix[i]); max(difference, -difference) > 6 {
			t.Fatalf("byte %d is %d, want about %d", i, got.Pix[i], want.Pix[i])
		}
	}
}

func TestACutOrChangedFileIsNotIntact(t *testing.T) {
	picture := speckled(image.NewNRGBA(image.Rect(0, 0, 64, 64)), 50, false)
	asPNG := encoded(png.Encode, picture)
	for name, data := range map[string]string{
		"PNG": asPNG, "JPEG": encoded(encodeJPEG, picture),
		"TGA": tga(2, 24, 0, "", "\xff\x00\x00\x00\x00\xff"), "TGA in runs": tga(10, 24, 0, "", "\x00\x01\x02\x03\x80\x04\x05\x06"),
	} {
		if whole, cut := open(t, data), open(t, data[:len(data)-2]); !whole.Intact || !whole.Opaque || cut.Intact {
			t.Errorf("%s: whole, it is intact: %v, and opaque: %v; cut, it is intact: %v", name, whole.Intact, whole.Opaque, cut.Intact)
		}
	}
	changed := []byte(asPNG)
	changed[len(changed)/2]++
	opened := open(t, string(changed))
	if _, err := opened.Decode(); opened.Intact || err == nil {
		t.Errorf("a PNG with a changed byte is intact: %v, and gives %v", opened.Intact, err)
	}
}

func BenchmarkDecode4K(b *testing.B) {
	picture := speckled(image.NewNRGBA(image.Rect(0, 0, 4096, 4096)), 12, false).(*image.NRGBA)
	fast := &png.Encoder{CompressionLevel: png.BestSpeed}
	for name, data := range map[string]string{"JPEG": encoded(encodeJPEG, picture), "PNG": encoded(fast.Encode, picture), "TGA": string(EncodeTGA(picture))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := open(b, data).Decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
