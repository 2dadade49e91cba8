package cli

import (
	"image/color"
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
