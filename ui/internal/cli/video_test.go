package cli

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fadingSquare is unlit, and goes from red to blue in a second, by an animation pointer.
func fadingSquare(t *testing.T) string {
	t.Helper()
	var numbers bytes.Buffer
	must(t, binary.Write(&numbers, binary.LittleEndian, []float32{-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 0.5, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1}))
	return file(t, "a.gltf", `{"asset":{"version":"2.0"},"extensionsUsed":["ACME_materials_fur"],"nodes":[{"mesh":0}],
		"buffers":[{"uri":"data:;base64,`+base64.StdEncoding.EncodeToString(numbers.Bytes())+`"}],"bufferViews":[{"byteLength":108}],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":4},{"bufferView":0,"byteOffset":48,"componentType":5126,"type":"SCALAR","count":3},
			{"bufferView":0,"byteOffset":60,"componentType":5126,"type":"VEC4","count":3}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5,"material":0}]}],"materials":[{"extensions":{"KHR_materials_unlit":{}}}],
		"animations":[{"name":"fade","samplers":[{"input":1,"output":2,"interpolation":"STEP"}],"channels":[{"sampler":0,
			"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/materials/0/pbrMetallicRoughness/baseColorFactor"}}}}]}]}`)
}

func filming(t *testing.T, output string, more ...string) []string {
	t.Helper()
	return append([]string{"render", fadingSquare(t), "--clip", "fade", "--view", "front", "--shading", "unlit", "--fps", "4", "-o", output}, more...)
}

// playVideo returns the frames as ffmpeg decodes them.
func playVideo(t *testing.T, name string, width, height int) (frames []*image.NRGBA) {
	t.Helper()
	arguments := []string{"-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgba", "-"}
	if strings.HasSuffix(name, ".webm") { // ffmpeg's own decoder drops alpha
		arguments = append([]string{"-c:v", "libvpx-vp9"}, arguments...)
	}
	data, err := exec.CommandContext(t.Context(), "ffmpeg", arguments...).Output()
	must(t, err)
	size := 4 * width * height
	if len(data)%size != 0 {
		t.Fatalf("%d bytes are no frames of %dx%d", len(data), width, height)
	}
	for ; len(data) > 0; data = data[size:] {
		frames = append(frames, &image.NRGBA{Pix: data[:size], Stride: 4 * width, Rect: image.Rect(0, 0, width, height)})
	}
	return frames
}

func TestVideoKeepsFramesAndColours(t *testing.T) {
	for name, background := range map[string]string{"a.mp4": "#204080", "a.WEBM": "#204080", "clear.webm": "transparent"} {
		output := filepath.Join(t.TempDir(), name)
		wantOutcome(t, plinth(t, filming(t, output, "--size", "127x64", "--background", background)...), 0, "warning", "ACME_materials_fur")
		frames := playVideo(t, output, 128, 64)
		if len(frames) != 4 {
			t.Fatalf("%s has %d frames, want 4", name, len(frames))
		}
		wantNearly := func(got, want color.NRGBA) {
			for c, value := range []uint8{got.R - want.R, got.G - want.G, got.B - want.B, got.A - want.A} {
				if difference := int8(value); difference < -6 || difference > 6 {
					t.Errorf("%s: channel %d of %v is not that of %v", name, c, got, want)
				}
			}
		}
		wantNearly(frames[1].NRGBAAt(64, 32), color.NRGBA{255, 0, 0, 255})
		wantNearly(frames[2].NRGBAAt(64, 32), color.NRGBA{0, 0, 255, 255})
		corner := frames[0].NRGBAAt(2, 2)
		if background == "transparent" {
			wantNearly(color.NRGBA{A: corner.A}, color.NRGBA{})
		} else {
			wantNearly(corner, color.NRGBA{0x20, 0x40, 0x80, 255})
		}
	}
}

func TestTheFrameCounterCountsInACorner(t *testing.T) {
	folder := t.TempDir()
	succeeded := func(more ...string) {
		wantOutcome(t, plinth(t, filming(t, filepath.Join(folder, more[0]), append(more[1:], "--size", "128x64", "--background", "transparent")...)...), 0)
	}
	succeeded("plain-%d.png")
	succeeded("counted-%d.png", "--frame-counter")
	succeeded("later-%d.png", "--frame-counter", "--time", "0.25")
	frame := func(name string) *image.NRGBA { return decodePNG(t, filepath.Join(folder, name+".png")) }
	plain, counted := frame("plain-0"), frame("counted-0")
	if area := drawnArea(counted); area.Max.X <= drawnArea(plain).Max.X || area.Min != drawnArea(plain).Min {
		t.Errorf("the picture covers %v with a counter, and %v without", area, drawnArea(plain))
	}
	if meanDifference(plain, frame("plain-1")) != 0 || meanDifference(counted, frame("counted-1")) == 0 {
		t.Error("two frames of one pose are to differ by their numbers alone")
	}
	if meanDifference(frame("later-0"), frame("counted-1")) != 0 {
		t.Error("an animation that begins at frame 1 does not count from 1")
	}
}

func TestVideoSaysWhatIsWrong(t *testing.T) {
	folder, temporary := t.TempDir(), t.TempDir()
	output := filepath.Join(folder, "a.mp4")
	arguments := filming(t, output, "--size", "64x64")
	wantOutcome(t, plinth(t, append(arguments, "--background", "transparent")...), 1, "MP4", "WebM")

	programs := filepath.Dir(file(t, "ffmpeg", "#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n"))
	t.Setenv("PATH", programs)
	t.Setenv("TMPDIR", temporary)
	wantOutcome(t, plinth(t, arguments...), 1, "need ffmpeg", "install")
	must(t, os.Chmod(filepath.Join(programs, "ffmpeg"), 0o700))
	wantOutcome(t, plinth(t, arguments...), 1, "a.mp4: ffmpeg failed: Unknown encoder")
	for _, place := range []string{folder, temporary} {
		if left, _ := os.ReadDir(place); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	}
}

// The model does not exist either, so the output is checked before anything is loaded.
func TestAPathThatCannotBeWrittenFailsFirst(t *testing.T) {
	for _, name := range []string{"a.png", "a.gif", "a.mp4", "a-%d.png"} {
		output := filepath.Join(t.TempDir(), "absent", name)
		wantOutcome(t, plinth(t, "render", "absent.glb", "--clip", "a", "-o", output), 1, "cannot be written", "absent")
	}
}
