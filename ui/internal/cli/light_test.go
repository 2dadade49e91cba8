package cli

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheCamerasFlags(t *testing.T) {
	// From 2 away, 90 degrees show 4 units. So the square from (0, 0) to (2, 2) fills the top right quarter.
	picture := render(t, file(t, "a.dmf", squareDMF), "--size", "40x40", "--shading", "unlit", "--background", "transparent",
		"--eye", "0,0,5", "--target", "0,0,-7", "--fov", "90")
	wantPixel(t, picture, 20, 17, color.NRGBA{255, 102, 0, 255})
	wantPixel(t, picture, 37, 0, color.NRGBA{255, 102, 0, 255})
	wantPixel(t, picture, 19, 17, color.NRGBA{})
	wantPixel(t, picture, 30, 20, color.NRGBA{})
}

// filmed is a triangle whose right angle is at the origin, with sides of 2 along +X and +Y. Its second camera sees 90
// degrees, and backs away from z = 2 to z = 4 in a second.
func filmed(t *testing.T) string {
	data, err := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 4, 0, 1})
	must(t, err)
	return file(t, "a.gltf", `{"asset":{"version":"2.0"},"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"nodes":[{"mesh":0},{"camera":0},{"name":"dolly","camera":1,"translation":[0,0,2]}],
		"cameras":[{"perspective":{"yfov":1,"znear":1}},{"name":"wide","perspective":{"yfov":1.5707963,"znear":1}}],
		"animations":[{"name":"away","channels":[{"sampler":0,"target":{"node":2,"path":"translation"}}],"samplers":[{"input":2,"output":1}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},{"bufferView":0,"byteOffset":36,"componentType":5126,"type":"VEC3","count":2},
			{"bufferView":0,"byteOffset":60,"componentType":5126,"type":"SCALAR","count":2}],
		"bufferViews":[{"buffer":0,"byteLength":68}],"buffers":[{"uri":"data:;base64,`+base64.StdEncoding.EncodeToString(data)+`"}]}`)
}

func TestAFilesOwnCamera(t *testing.T) {
	model := filmed(t)
	common := []string{model, "--size", "80x60", "--shading", "unlit", "--background", "transparent"}
	wantSide := func(picture image.Image, pixels int) {
		t.Helper()
		wantPixel(t, picture, 40, 29, color.NRGBA{255, 255, 255, 255})
		wantPixel(t, picture, 39, 29, color.NRGBA{})
		wantPixel(t, picture, 38+pixels, 29, color.NRGBA{255, 255, 255, 255})
		wantPixel(t, picture, 40+pixels, 29, color.NRGBA{})
	}
	for flags, pixels := range map[string]int{
		"--camera wide": 30, "--camera dolly --view top": 30, "--camera @1 --clip away --time 0.5": 20, "--camera wide --with " + file(t, "far.obj", "v 0 -9 0\nv 1 -9 0\nv 0 -8 0\nf 1 2 3"): 30,
	} {
		wantSide(render(t, slices.Concat(common, strings.Fields(flags))...), pixels)
	}
	frames := filepath.Join(t.TempDir(), "%d.png")
	succeed(t, slices.Concat([]string{"render", "--camera", "wide", "--clip", "away", "--fps", "2", "-o", frames}, common)...)
	for frame, pixels := range []int{30, 20} {
		wantSide(decodePNG(t, fmt.Sprintf(frames, frame)), pixels)
	}
	if got := plinth(t, "render", model, "--camera", "close", "-o", filepath.Join(t.TempDir(), "a.png")); got.code != 1 || !strings.Contains(got.stderr, `["@0" "wide"]`) {
		t.Errorf("an absent camera gives %+v", got)
	}
}

func TestTheEnvironmentsFlags(t *testing.T) {
	// The left half, toward -Z, is (0.5, 0, 0), and the right half is (0, 0, 0.25). Those are 188 and 137 in sRGB.
	sky := file(t, "sky.HDR", "#?RADIANCE\n\n-Y 1 +X 4\n"+strings.Repeat("\x80\x00\x00\x80", 2)+strings.Repeat("\x00\x00\x80\x7f", 2))
	common := []string{
		file(t, "a.dmf", squareDMF), "--size", "9x9", "--eye", "50,0,1", "--target", "50,0,0", "--quality", "draft",
		"--background", "environment", "--tone-map", "none", "--environment", sky,
	}
	for flags, want := range map[string]color.NRGBA{
		"--lights none": {188, 0, 0, 255}, "--env-rotation 180": {0, 0, 137, 255}, "--exposure -1": {137, 0, 0, 255},
		"--environment white --exposure -2": {137, 137, 137, 255},
	} {
		wantPixel(t, render(t, slices.Concat(common, strings.Fields(flags))...), 4, 4, want)
	}
}
