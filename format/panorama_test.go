package format_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/format/internal/hdr"
	"plinth/format/internal/limit"
)

const (
	radianceHeader = "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
	// An exponent of 129 makes 128 stand for 1.
	plainRadiance = radianceHeader + "-Y 2 +X 2\n" + "\x80\x40\x00\x81" + "\x80\x80\x80\x83" + "\xff\xff\xff\x00" + "\x00\x00\x80\x80"
	// Red is a run of 8, green 3 literals and a run of 5, blue a run, and the exponent a run.
	codedRadiance = radianceHeader + "-Y 1 +X 8\n" + "\x02\x02\x00\x08" + "\x88\x80" + "\x03\x20\x40\x60\x85\x00" + "\x88\x00" + "\x88\x81"
)

func readPanoramaText(t *testing.T, text string) ([]mgl32.Vec3, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "sky.hdr")
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	panorama, err := format.ReadPanorama(name, format.Options{})
	if err != nil {
		return nil, err
	}
	return panorama.Radiance, nil
}

func TestReadingPanoramas(t *testing.T) {
	a, b, c, d := mgl32.Vec3{1, 0.5, 0}, mgl32.Vec3{4, 4, 4}, mgl32.Vec3{}, mgl32.Vec3{0, 0, 0.5}
	red := mgl32.Vec3{1, 0, 0}
	for name, tc := range map[string]struct {
		file string
		want []mgl32.Vec3
	}{
		"plain":            {plainRadiance, []mgl32.Vec3{a, b, c, d}},
		"from the bottom":  {strings.Replace(plainRadiance, "-Y", "+Y", 1), []mgl32.Vec3{c, d, a, b}},
		"from the right":   {strings.Replace(plainRadiance, "+X", "-X", 1), []mgl32.Vec3{b, a, d, c}},
		"with CRLF":        {strings.ReplaceAll(plainRadiance, "\n", "\r\n"), []mgl32.Vec3{a, b, c, d}},
		"exposed twice":    {strings.Replace(plainRadiance, "# a comment", "EXPOSURE=4\nEXPOSURE= 0.5", 1), []mgl32.Vec3{a.Mul(0.5), b.Mul(0.5), c, d.Mul(0.5)}},
		"run-length coded": {codedRadiance, []mgl32.Vec3{{1, 0.25, 0}, {1, 0.5, 0}, {1, 0.75, 0}, red, red, red, red, red}},
		"the older runs":   {radianceHeader + "-Y 1 +X 3\n\x80\x00\x00\x81\x01\x01\x01\x02", []mgl32.Vec3{red, red, red}},
		"averaged down":    {radianceHeader + "-Y 1 +X 8192\n" + strings.Repeat("\x80\x00\x00\x82\x00\x00\x00\x00", 4096), slices.Repeat([]mgl32.Vec3{red}, 4096)},
	} {
		if got, err := readPanoramaText(t, tc.file); err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, %v", name, got[:min(len(got), 8)], err)
		}
	}
}

func TestBadPanoramas(t *testing.T) {
	for _, tc := range []struct {
		file, says string
		kind       error
	}{
		{"\x89PNG", "not a Radiance picture", format.ErrUnsupported},
		{strings.Replace(plainRadiance, "rgbe", "xyze", 1), "32-bit_rle_xyze", format.ErrUnsupported},
		{radianceHeader + "+X 2 -Y 2\n", "stored by rows", format.ErrUnsupported},
		{radianceHeader + "-Y 0 +X 2\n", "the size is", format.ErrCorrupt},
		{strings.Replace(plainRadiance, "# a comment", "EXPOSURE=0", 1), "the exposure", format.ErrCorrupt},
		{radianceHeader + "-Y 20000 +X 40000\n", "40000 texels a side", format.ErrLimit},
		{radianceHeader + "-Y 8000 +X 16000\n", "cannot hold 16000x8000", format.ErrCorrupt},
		{strings.Replace(codedRadiance, "\x85", "\x86", 1), "row 1 of 1: a run has 6 texels, where 5 are left", format.ErrCorrupt},
		{plainRadiance[:len(plainRadiance)-1], "row 2 of 2: the file ends early", format.ErrCorrupt},
	} {
		if _, err := readPanoramaText(t, tc.file); !errors.Is(err, tc.kind) || !strings.Contains(err.Error(), tc.says) || !strings.Contains(err.Error(), "sky.hdr") {
			t.Errorf("got %v, want a %v that says %q", err, tc.kind, tc.says)
		}
	}
	for length := range len(codedRadiance) {
		if _, err := hdr.Decode([]byte(codedRadiance[:length]), limit.Default()); err == nil {
			t.Errorf("its first %d bytes pass for a picture", length)
		}
	}
	if _, err := format.ReadPanorama("absent.hdr", format.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func FuzzPanorama(f *testing.F) {
	f.Add([]byte(plainRadiance))
	f.Add([]byte(codedRadiance))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := hdr.Decode(data, limit.Default())
		if err != nil {
			return
		}
		bad := func(texel mgl32.Vec3) bool {
			return !(min(texel[0], texel[1], texel[2]) >= 0 && texel[0]+texel[1]+texel[2] < math.MaxFloat32)
		}
		if len(p.Radiance) != p.Width*p.Height || len(p.Radiance) == 0 || slices.ContainsFunc(p.Radiance, bad) {
			t.Errorf("a panorama of %dx%d has %d texels, or one that is no radiance", p.Width, p.Height, len(p.Radiance))
		}
	})
}
