//go:build linux

package window

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"plinth/assets"
	"plinth/ui/internal/cli"
)

var picturesFolder = flag.String("pictures", "", "save the manual's pictures of the window in this `folder`")

// A reader follows a guide of the manual. Unless its pictures are wanted, the window draws drafts, which is quicker.
type reader struct {
	*desk
	size image.Point
}

func newReader(t *testing.T) *reader { return &reader{newDesk(t), image.Pt(1280, 800)} }

func (d *reader) open(files ...string) {
	arguments := append([]string{"--size", fmt.Sprintf("%dx%d", d.size.X, d.size.Y)}, files...)
	if *picturesFolder == "" {
		d.launchQuick(arguments...)
	} else {
		d.launch(arguments...)
	}
}

// pauseAt goes to a time, so that the pictures are the same on a machine of any speed.
func (d *reader) pauseAt(seconds float64) {
	d.Helper()
	d.press("Right") // a step pauses
	d.press("Home")
	d.await("the beginning", func(s snapshot) bool { return !s.Playing && s.Time == 0 })
	if seconds > 0 {
		d.seek(seconds)
	}
}

// picture saves the window once it has come to rest, with nothing under the pointer.
func (d *reader) picture(name string) {
	d.Helper()
	if *picturesFolder == "" {
		return
	}
	d.xdotool("mousemove", d.size.X-200, 2)
	d.settle()
	d.awaitIdle()
	d.grab(name)
}

// grab saves the window as it is.
func (d *reader) grab(name string) {
	if *picturesFolder != "" {
		d.must(os.WriteFile(filepath.Join(*picturesFolder, name+".png"), d.encode(d.screen(d.size)), 0o644))
	}
}

func (d *reader) encode(picture image.Image) []byte {
	var encoded bytes.Buffer
	d.must((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture))
	return encoded.Bytes()
}

func (d *reader) demoFile(name string) []byte {
	content, err := assets.Demo.ReadFile("demo/" + name)
	d.must(err)
	return content
}

// repainted returns the robot's diffuse map with another colour in the place of its orange.
func (d *reader) repainted(paint color.RGBA) []byte {
	original, err := png.Decode(bytes.NewReader(d.demoFile("org.plinth.demo.pack/pip_diffuse.png")))
	d.must(err)
	area := original.Bounds()
	result := image.NewNRGBA(area)
	for y := range area.Dy() {
		for x := range area.Dx() {
			c, _ := color.NRGBAModel.Convert(original.At(x, y)).(color.NRGBA)
			share := min(max(float64(c.R)-float64(c.B)-30, 0)/150, 1)
			mix := func(own, other uint8) uint8 { return uint8(float64(own)*(1-share) + float64(other)*share) }
			result.SetNRGBA(x, y, color.NRGBA{R: mix(c.R, paint.R), G: mix(c.G, paint.G), B: mix(c.B, paint.B), A: c.A})
		}
	}
	return d.encode(result)
}

var paints = map[string]color.RGBA{
	"blue": {R: 50, G: 115, B: 230}, "green": {R: 80, G: 175, B: 70}, "red": {R: 215, G: 45, B: 45}, "violet": {R: 145, G: 85, B: 215},
	"yellow": {R: 245, G: 200, B: 40}, "teal": {R: 40, G: 160, B: 160}, "orange": {R: 240, G: 125, B: 35},
}

// folderOfVariants makes a project's folder out of the demo's two models. One robot has lost its texture.
func (d *reader) folderOfVariants() string {
	mesh, lamp := d.demoFile("org.plinth.demo.pack/pip.md5mesh"), string(d.demoFile("rigged_lamp.dmf"))
	for name, paint := range paints {
		stem := "models/characters/" + name
		d.write(stem+".md5mesh", bytes.ReplaceAll(mesh, []byte("pip_diffuse.png"), []byte(name)))
		d.write(stem+"_d.png", d.repainted(paint))
		d.write(stem+"_e.png", d.demoFile("org.plinth.demo.pack/pip_emission.png"))
		recolour := strings.NewReplacer(vertexColours(0.16, 0.62, 0.62, float64(paint.R)/255, float64(paint.G)/255, float64(paint.B)/255)...)
		d.write("models/props/lamp_"+name+".dmf", []byte(recolour.Replace(lamp)))
	}
	d.write("models/characters/old.md5mesh", mesh)
	robot := filepath.Join(filepath.Dir(d.copyOfDemoPack("demo")), "steerable_pip.md5mesh")
	d.must(os.Mkdir(filepath.Join(d.home, "models/statues"), 0o755))
	for clip, seconds := range map[string]string{
		"attack": "0.45", "back": "0.4", "death": "1.5", "left": "0.1", "look": "1.6", "pain": "0.15", "run": "0", "walk": "0",
	} {
		var messages strings.Builder
		arguments := []string{"convert", robot, filepath.Join(d.home, "models/statues", clip+".glb"), "--clip", clip, "--time", seconds}
		if cli.Run(d.Context(), arguments, cli.Environment{Stdout: &messages, Stderr: &messages}) != 0 {
			d.Fatal(messages.String())
		}
	}
	return filepath.Join(d.home, "models")
}

// vertexColours returns the pairs that replace one colour of a DMF by another.
func vertexColours(r, g, b, newR, newG, newB float64) (pairs []string) {
	const form = "CR[%[1]d](%[2]g) CG[%[1]d](%[3]g) CB[%[1]d](%[4]g)"
	for vertex := range 3 {
		pairs = append(pairs, fmt.Sprintf(form, vertex, r, g, b), fmt.Sprintf(form, vertex, newR, newG, newB))
	}
	return pairs
}

// rework makes a later version of the demo's package: blue, with one arm higher in the walk, and another priority.
func (d *reader) rework(pack string) {
	edit := func(name string, change func(string) string) {
		text, err := os.ReadFile(filepath.Join(pack, name))
		d.must(err)
		d.must(os.WriteFile(filepath.Join(pack, name), []byte(change(string(text))), 0o644))
	}
	edit("pip_diffuse.png", func(string) string { return string(d.repainted(paints["blue"])) })
	edit("Info.dei", strings.NewReplacer("priority = 3", "priority = 4").Replace)
	// A frame has a line for each bone. The sixth is the left shoulder's, and its fourth number raises the arm.
	shoulder := regexp.MustCompile(`(frame \d+ \{\n(?:.*\n){5}\t(?:\S+ ){3})(\S+)`)
	edit("pip_walk.md5anim", func(text string) string {
		return shoulder.ReplaceAllStringFunc(text, func(frame string) string {
			parts := shoulder.FindStringSubmatch(frame)
			turn, err := strconv.ParseFloat(parts[2], 64)
			d.must(err)
			return fmt.Sprintf("%s%.5f", parts[1], turn-0.4)
		})
	})
}
