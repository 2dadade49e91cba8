package imagecodec

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
)

func encoded(encode func(io.Writer, image.Image) error, img image.Image) string {
	var out bytes.Buffer
	if err := encode(&out, img); err != nil {
		panic(err)
	}
	return out.String()
}

func tga(kind, bits, descriptor byte, palette, pixels string) string {
	return string([]byte{0, byte(min(1, len(palette))), kind, 0, 0, byte(len(palette) / 3), 0, 24, 0, 0, 0, 0, 1, 0, 2, 0, bits, descriptor}) + palette + pixels
}

func pcx(planes byte, lines string) string {
	header := [pcxHeaderSize]byte{0: 10, 1: 5, 2: 1, 3: 8, 10: 1, 65: planes, 66: 2}
	return string(header[:]) + lines
}

func dds(code, block string) string {
	header := [ddsHeaderSize]byte{12: 2, 16: 1, 80: ddsFlagCompressed}
	copy(header[:], "DDS ")
	copy(header[84:], code)
	if code == "" {
		header[80], header[88] = 0x40, 16
		for i, mask := range []uint32{0xf800, 0x7e0, 0x1f} {
			binary.LittleEndian.PutUint32(header[92+4*i:], mask)
		}
	}
	return string(header[:]) + block
}

// dib has a header of 40 bytes, and then masks or a palette.
func dib(bits, compression byte, table, pixels string) string {
	header := [54]byte{0: 'B', 1: 'M', 10: byte(54 + len(table)), 14: 40, 18: 1, 22: 2, 28: bits, 30: compression}
	return string(header[:]) + table + pixels
}

type sample struct {
	data string
	want []byte // the top pixel and then the bottom one, of an image of 1x2
}

func samples() map[string]sample {
	redOverBlue, rect := []byte{255, 0, 0, 255, 0, 0, 255, 255}, image.Rect(0, 0, 1, 2)
	paletted := &image.Paletted{Pix: []byte{0, 1}, Stride: 1, Rect: rect, Palette: color.Palette{color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}}}
	grey := &image.Gray{Pix: []byte{90, 90}, Stride: 1, Rect: rect}
	webp, _ := base64.StdEncoding.DecodeString("UklGRh4AAABXRUJQVlA4TBIAAAAvAEAAAA8Q87//8x8OJiCi/xE=") // written by libwebp
	// A block of BC1 from red to blue, whose first two rows take the ends; and one channel from 210 to 0, rows 0 and 2/7.
	const colors, channel = "\x00\xf8\x1f\x00\x00\x01\x00\x00", "\xd2\x00\x00\x30\x00\x00\x00\x00"
	all := map[string]sample{
		"16-bit PNG": {encoded(png.Encode, &image.NRGBA64{Pix: []byte{9, 1, 8, 1, 7, 1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4}, Stride: 8, Rect: rect}), []byte{9, 8, 7, 0, 1, 2, 3, 4}},
		"grey PNG":   {encoded(png.Encode, grey), []byte{90, 90, 90, 255, 90, 90, 90, 255}},
		"JPEG":       {encoded(func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 100}) }, grey), []byte{90, 90, 90, 255, 90, 90, 90, 255}},

		"PNG with a palette": {encoded(png.Encode, paletted), redOverBlue},
		"GIF":                {encoded(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }, paletted), redOverBlue},
		"BMP":                {encoded(bmp.Encode, paletted), redOverBlue},
		"WebP":               {string(webp), redOverBlue},

		"16-bit BMP":            {dib(16, 0, "", "\x1f\x00..\x00\x7c.."), redOverBlue},
		"BMP with masks":        {dib(16, 3, "\x00\xf8\x00\x00\xe0\x07\x00\x00\x1f\x00\x00\x00", "\x1f\x00..\x00\xf8.."), redOverBlue},
		"BMP with unused alpha": {dib(32, 6, "\xff\x00\x00\x00\x00\xff\x00\x00\x00\x00\xff\x00\x00\x00\x00\xff", "\x00\x00\xff\x00\xff\x00\x00\x00"), redOverBlue},
		"BMP in runs of 8 bits": {dib(8, 1, "\x00\x00\xff.\xff\x00\x00.", "\x01\x01\x00\x00\x00\x03\x00\x01\x01.\x00\x01"), redOverBlue},
		"BMP in runs of 4 bits": {dib(4, 2, "\x00\x00\xff.\xff\x00\x00.", "\x01\x10\x00\x00\x01\x01\x00\x01"), redOverBlue},

		"TGA from the bottom":   {tga(2, 24, 0, "", "\xff\x00\x00\x00\x00\xff"), redOverBlue},
		"TGA from the top":      {tga(2, 16, 0x20, "", "\x00\x7c\x1f\x00"), redOverBlue},
		"TGA with a palette":    {tga(1, 8, 0, "\x00\x00\xff\xff\x00\x00", "\x01\x00"), redOverBlue},
		"TGA with unused alpha": {tga(2, 32, 0, "", "\xff\x00\x00\x00\x00\x00\xff\x00"), redOverBlue},
		"TGA in runs":           {tga(10, 32, 8, "", "\x81\x01\x02\x03\x04"), []byte{3, 2, 1, 4, 3, 2, 1, 4}},
		"PCX with a palette":    {pcx(1, "\xc2\x00\x01\x01\x0c\xff\x00\x00\x00\x00\xff"+strings.Repeat("\x00", 762)), redOverBlue},
		"PCX in planes":         {pcx(3, "\xc2\xff\xc8\x00\xc2\xff"), redOverBlue},

		"plain DDS":          {dds("", "\x00\xf8\x1f\x00"), redOverBlue},
		"BC7, reserved mode": {dds("DX10", "\x62"+strings.Repeat("\x00", 35)), make([]byte, 8)},
		"BC1":                {dds("DXT1", "\x00\xf8\x1f\x00\x00\x02\x00\x00"), []byte{255, 0, 0, 255, 170, 0, 85, 255}},
		"BC1, cut out":       {dds("DXT1", "\x1f\x00\x00\xf8\x02\x03\x00\x00"), []byte{127, 0, 127, 255, 0, 0, 0, 0}},
		"BC2":                {dds("DXT3", "\x0f\x00\x05\x00\x00\x00\x00\x00"+colors), []byte{255, 0, 0, 255, 0, 0, 255, 85}},
		"BC3":                {dds("DXT5", channel+colors), []byte{255, 0, 0, 210, 0, 0, 255, 150}},
		"BC4":                {dds("ATI1", channel), []byte{210, 210, 210, 255, 150, 150, 150, 255}},
		"BC5":                {dds("ATI2", "\xcc\x00\x00\x00\x00\x00\x00\x00\x80\x00\x00\x00\x00\x00\x00\x00"), []byte{204, 128, 229, 255, 204, 128, 229, 255}},
	}
	maps.Copy(all, psdSamples())
	return all
}

func TestEveryKindOfImage(t *testing.T) {
	for name, s := range samples() {
		if img, err := (&Decoder{Limits: limit.Default()}).Decode([]byte(s.data)); err != nil || !slices.Equal(img.Pix, s.want) {
			t.Errorf("%s: got %+v, %v; want %v", name, img, err, s.want)
		}
		if _, err := (&Decoder{Limits: limit.Default()}).Decode([]byte(s.data[:len(s.data)/8])); errors.Is(err, fault.ErrCorrupt) == errors.Is(err, fault.ErrUnsupported) {
			t.Errorf("%s: an eighth of it gives %v", name, err)
		}
	}
}

func TestAnImagePastTheLimitIsRefused(t *testing.T) {
	wide := []byte(encoded(png.Encode, image.NewGray(image.Rect(0, 0, 16385, 1))))
	if _, err := (&Decoder{Limits: limit.Default()}).Decode(wide); !errors.Is(err, fault.ErrLimit) || !strings.Contains(err.Error(), "limit of 16384") {
		t.Errorf("got %v", err)
	}
	if _, err := (&Decoder{Limits: limit.None()}).Decode(wide); err != nil {
		t.Error(err)
	}
}

func TestARefusalHasItsKind(t *testing.T) {
	grey := samples()["grey PNG"].data
	for name, c := range map[string]struct {
		data string
		want error
	}{
		"text":              {"not an image", fault.ErrUnsupported},
		"BC6H":              {dds("DX10", "\x5f"+strings.Repeat("\x00", 35)), fault.ErrUnsupported},
		"JPEG inside a BMP": {dib(24, 4, "", "...."), fault.ErrUnsupported},
		"12-bit JPEG":       {"\xff\xd8\xff\xc1\x00\x0b\x0c\x00\x01\x00\x01\x01\x01\x11\x00", fault.ErrUnsupported},
		"PNG cut off":       {grey[:len(grey)-20], fault.ErrCorrupt},
		"DDS cut off":       {dds("DXT1", "\x00"), fault.ErrCorrupt},
	} {
		_, err := (&Decoder{Limits: limit.Default()}).Decode([]byte(c.data))
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want it to be %v", name, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples() {
		f.Add([]byte(s.data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if img, err := (&Decoder{Limits: limit.Limits{ImageSide: 512}}).Decode(data); err == nil && len(img.Pix) != 4*img.Rect.Dx()*img.Rect.Dy() {
			t.Errorf("an image of %v has %d bytes", img.Rect, len(img.Pix))
		}
	})
}
