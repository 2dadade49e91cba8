package cli

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func decodePNG(t *testing.T, name string) *image.NRGBA {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	decoded, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// playGIF returns the frames as a viewer shows them, and their delays.
func playGIF(t *testing.T, name string) (frames []*image.NRGBA, delays []int) {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	decoded, err := gif.DecodeAll(bytes.NewReader(data))
	must(t, err)
	for i, part := range decoded.Image {
		frame := image.NewNRGBA(image.Rect(0, 0, decoded.Config.Width, decoded.Config.Height))
		if i > 0 && decoded.Disposal[i-1] != gif.DisposalBackground {
			copy(frame.Pix, frames[i-1].Pix)
		}
		draw.Draw(frame, part.Rect, part, part.Rect.Min, draw.Over)
		frames = append(frames, frame)
	}
	return frames, decoded.Delay
}

// meanDifference is in levels of 255.
func meanDifference(a, b *image.NRGBA) float64 {
	sum := 0
	for i := range a.Pix {
		sum += max(int(a.Pix[i])-int(b.Pix[i]), int(b.Pix[i])-int(a.Pix[i]))
	}
	return float64(sum) / float64(len(a.Pix))
}

// drawnArea bounds the pixels that are not clear.
func drawnArea(picture *image.NRGBA) (area image.Rectangle) {
	for i := range len(picture.Pix) / 4 {
		x, y := i%picture.Rect.Dx(), i/picture.Rect.Dx()
		if picture.Pix[4*i+3] > 0 {
			area = area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return area
}

func TestAGIFShowsWhatTheNumberedPicturesDo(t *testing.T) {
	folder := t.TempDir()
	flags := []string{"render", demo, "--trigger", "WALK@0", "--trigger", "DEATH@0.2", "--until", "1", "--fps", "6", "--size", "160x120", "-o"}
	succeed(t, append(flags, filepath.Join(folder, "a.gif"))...)
	succeed(t, append(flags, filepath.Join(folder, "100% %03d.png"))...)
	frames, delays := playGIF(t, filepath.Join(folder, "a.gif"))
	if files, _ := os.ReadDir(folder); len(files) != 7 || fmt.Sprint(delays) != "[17 16 17 17 16 17]" {
		t.Fatalf("got %v, and the delays %v", files, delays)
	}
	for i, frame := range frames {
		if off := meanDifference(frame, decodePNG(t, filepath.Join(folder, fmt.Sprintf("100%% %03d.png", i)))); off > 2 {
			t.Errorf("frame %d is %.1f levels off", i, off)
		}
		if i > 0 && meanDifference(frame, frames[i-1]) < 0.5 {
			t.Errorf("frame %d has not moved", i)
		}
	}
}

func TestAnAnimationStaysInThePicture(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.gif")
	succeed(t, "render", demo, "--clip", "death", "--turntable", "--fps", "4", "--size", "90x120", "--background", "transparent", "-o", name)
	frames, _ := playGIF(t, name)
	if len(frames) != 19 { // three times 1.6 s
		t.Errorf("got %d frames", len(frames))
	}
	for i, frame := range frames {
		if area := drawnArea(frame); area.Dx() < 15 || !area.In(frame.Rect.Inset(1)) {
			t.Errorf("frame %d fills %v", i, area)
		}
	}
}

func TestATurntableShowsEachSide(t *testing.T) {
	folder := t.TempDir()
	succeed(t, "render", file(t, "a.dmf", squareDMF), "--turntable", "--until", "4", "--fps", "1", "--view", "front", "--ortho", "--size", "50x50",
		"--samples", "0", "--background", "transparent", "-o", filepath.Join(folder, "%d.png"))
	front, side := drawnArea(decodePNG(t, filepath.Join(folder, "0.png"))), drawnArea(decodePNG(t, filepath.Join(folder, "1.png")))
	if front.Dx() < 40 || front.Dx() != front.Dy() || side.Dx() > 1 {
		t.Errorf("the square fills %v from the front, and %v edge on", front, side)
	}
}

func TestAContactSheetHasAStripForEachState(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.png")
	succeed(t, "render", demo+"/org.plinth.demo.pack", "--sheet", "--size", "412x616", "--background", "transparent", "-o", name)
	sheet := decodePNG(t, name)
	for state := range 5 { // each has 22 for its caption, and pictures of 100 a side
		part := func(area image.Rectangle) *image.NRGBA {
			cut := image.NewNRGBA(image.Rectangle{Max: area.Size()})
			draw.Draw(cut, cut.Rect, sheet, area.Min.Add(image.Pt(6, 122*state)), draw.Src)
			return cut
		}
		first, second := part(image.Rect(0, 22, 100, 122)), part(image.Rect(100, 22, 200, 122))
		if drawnArea(part(image.Rect(0, 0, 400, 22))).Dx() < 80 || drawnArea(first).Dy() < 30 || meanDifference(first, second) == 0 {
			t.Errorf("strip %d lacks its caption, its model or its motion", state)
		}
	}
}

func TestOnionSkinAndLockedRoot(t *testing.T) {
	area := func(flags ...string) (drawn int) {
		name := filepath.Join(t.TempDir(), "a.png")
		succeed(t, append([]string{"render", demo, "--clip", "attack", "--time", "0.4", "--size", "100x100", "--background", "transparent", "-o", name}, flags...)...)
		for i, level := range decodePNG(t, name).Pix {
			if i%4 == 3 && level > 0 {
				drawn++
			}
		}
		return drawn
	}
	if plain, onion := area(), area("--onion", "2"); onion < plain*11/10 {
		t.Errorf("the model covers %d pixels, and %d with its onion skin", plain, onion)
	}
	free, locked := infoOf(t, demo, "--clip", "death", "--time", "1.5"), infoOf(t, demo, "--clip", "death", "--time", "1.5", "--root-motion", "locked")
	if free["bounds"] == locked["bounds"] {
		t.Errorf("locking the root leaves the fallen model at %s", free["bounds"])
	}
}

func TestExportsThatCannotBeMade(t *testing.T) {
	t.Chdir(t.TempDir())
	square := file(t, "a.dmf", squareDMF)
	for flags, want := range map[string]string{
		"-o a.jpg":                                     "2 must be a .png",
		"-o a.gif":                                     "2 needs something that moves",
		"-o a.png --turntable":                         "2 a turntable is a .gif",
		"-o a.gif --sheet":                             "2 one .png",
		"-o a.gif --time 2 --until 1":                  "2 before it begins",
		"-o a.gif --turntable --fps 60":                "2 at most 50",
		"-o a.gif --turntable --fps NaN":               "2 from 0.01",
		"-o a.gif --until 900":                         "2 too much for a GIF",
		"-o a.png --sheet":                             "1 no states and no clips",
		"-o gone/a.gif --turntable --fps 1 --size 9x9": "1 gone/a.gif cannot be written",
	} {
		got := plinth(t, append([]string{"render", square}, strings.Fields(flags)...)...)
		if code, message, _ := strings.Cut(want, " "); fmt.Sprint(got.code) != code || !strings.Contains(got.stderr, message) {
			t.Errorf("%s: got %+v, want %s", flags, got, want)
		}
	}
}

// cancelling is the error stream of a command that is interrupted as soon as it has warned of something.
type cancelling struct {
	bytes.Buffer
	cancel func()
}

func (c *cancelling) Write(text []byte) (int, error) {
	c.cancel()
	return c.Buffer.Write(text)
}

func TestACancelledGIFLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	folder, stderr := t.TempDir(), &cancelling{cancel: cancel}
	code := Run(ctx, []string{"render", file(t, "a.dmf", squareDMF), "--turntable", "-o", filepath.Join(folder, "a.gif")}, Environment{Stdout: stderr, Stderr: stderr})
	if files, _ := os.ReadDir(folder); code != 1 || len(files) > 0 || !strings.Contains(stderr.String(), "a.gif: the export was cancelled") {
		t.Errorf("got code %d, %v and %s", code, files, stderr)
	}
}
