package imagecodec

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
)

// file returns a PSD of 1x2 pixels.
func (p psd) file() string {
	p.Magic, p.Width, p.Height = [4]byte([]byte(psdMagic)), 1, 2
	p.Version, p.Depth = max(p.Version, 1), max(p.Depth, 8)
	out, _ := binary.Append(nil, binary.BigEndian, p.psdHeader)
	for i, section := range [][]byte{p.palette, p.resources, p.layers} {
		if i == 2 && p.Version == 2 {
			out = append(out, 0, 0, 0, 0)
		}
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return string(append(out, p.composite...))
}

func psdOf(mode, channels uint16, composite string) psd {
	return psd{psdHeader: psdHeader{Mode: mode, Channels: channels}, composite: []byte(composite)}
}

func psdSamples() map[string]sample {
	redOverBlue := []byte{255, 0, 0, 255, 0, 0, 255, 255}
	const rows = "\x00\xff\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\xff"

	deep := psdOf(psdGrey, 1, "\x00\x01\x00\x02\x00\x04"+"\xff\x09"+"\x80\x01\x07\x01") // a run, and a skip before two literals
	deep.Depth = 16
	large := psdOf(psdRGB, 3, "\x00\x01"+strings.Repeat("\x00\x00\x00\x02", 6)+rows)
	large.Version = 2
	indexed := psdOf(psdIndexed, 1, "\x00\x00\x00\x01")
	indexed.palette = make([]byte, 768)
	indexed.palette[0], indexed.palette[513] = 255, 255
	// Red at a fifth of its opacity is 255, 204, 204 over white.
	matted := psdOf(psdRGB, 4, "\x00\x00"+"\xff\x00"+"\xcc\x00"+"\xcc\xff"+"\x33\xff")
	spare := matted
	matted.layers = []byte("\x00\x00\x00\x02\xff\xff")
	return map[string]sample{
		"raw PSD":                   {psdOf(psdRGB, 3, "\x00\x00\xff\x00\x00\x00\x00\xff").file(), redOverBlue},
		"PSD in runs":               {psdOf(psdRGB, 3, "\x00\x01"+strings.Repeat("\x00\x02", 6)+rows).file(), redOverBlue},
		"large PSD":                 {large.file(), redOverBlue},
		"indexed PSD":               {indexed.file(), redOverBlue},
		"CMYK PSD":                  {psdOf(psdCMYK, 4, "\x00\x00\xff\x00\x00\x00\x00\xff\xff\x33").file(), []byte{255, 0, 0, 255, 0, 0, 51, 255}},
		"grey PSD of 16 bits":       {deep.file(), []byte{9, 9, 9, 255, 7, 7, 7, 255}},
		"PSD with transparency":     {matted.file(), []byte{255, 0, 0, 51, 0, 0, 255, 255}},
		"PSD with an alpha channel": {spare.file(), []byte{255, 204, 204, 51, 0, 0, 255, 255}},
	}
}

func TestAPSDWithoutAFlattenedImageSaysHowToSaveIt(t *testing.T) {
	p := psdOf(psdGrey, 1, "\x00\x00\xff\xff")
	p.resources = []byte("8BIM\x04\x21\x00\x00" + "\x00\x00\x00\x06" + "\x00\x00\x00\x01\x00\x00")
	_, err := (&Decoder{Limits: limit.Default()}).Decode([]byte(p.file()))
	if !errors.Is(err, fault.ErrUnsupported) || !strings.Contains(err.Error(), "Maximize Compatibility") {
		t.Errorf("got %v", err)
	}
}

func TestAPSDCutOffAnywhereIsRefused(t *testing.T) {
	for name, s := range psdSamples() {
		for length := len(psdMagic); length < len(s.data); length++ {
			if _, err := (&Decoder{Limits: limit.Default()}).Decode([]byte(s.data[:length])); !errors.Is(err, fault.ErrCorrupt) {
				t.Errorf("%s, cut at %d: got %v", name, length, err)
			}
		}
	}
}
