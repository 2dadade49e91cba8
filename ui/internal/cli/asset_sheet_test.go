package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

func TestAFolderSheetHasALabelledTileForEachAsset(t *testing.T) {
	folder, name := t.TempDir(), filepath.Join(t.TempDir(), "sheet.png")
	write := func(name, content string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	write("a broken.glb", "glTF cut off")
	for stem, paint := range map[string]string{"b": "1 0 0", "c with a longer name": "0 1 0", "deep/d": "0 0 1"} {
		write(stem+".obj", "mtllib "+filepath.Base(stem)+".mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
		write(stem+".mtl", "newmtl paint\nKd "+paint+"\n")
	}
	got := plinth(t, "render", folder, "--sheet", "--view", "front", "--shading", "unlit", "--background", "transparent", "-o", name)
	if got.code != 0 || !strings.Contains(got.stderr, "a broken.glb") {
		t.Fatalf("got %+v", got)
	}
	// Tiles of 200 a side have 6 between them, and 22 above for the label.
	sheet := decodePNG(t, name)
	if size := sheet.Bounds().Size(); size != image.Pt(6+2*206, 2*222+6) {
		t.Fatalf("the sheet is %v", size)
	}
	var labels []int
	for i, want := range []color.NRGBA{{}, {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}} {
		corner := image.Pt(6+i%2*206, i/2*222)
		wantPixel(t, sheet, corner.X+100, corner.Y+22+130, want)
		label := image.NewNRGBA(image.Rect(0, 0, 200, 22))
		draw.Draw(label, label.Rect, sheet, corner, draw.Src)
		labels = append(labels, drawnArea(label).Dx())
	}
	if labels[1] < 15 || labels[1] > labels[3] || labels[3] > labels[0] || labels[0] > labels[2] { // of 5, 10, 12 and 24 letters
		t.Errorf("the labels are %v wide", labels)
	}

	succeed(t, "render", folder, "--sheet", "--size", "430x128", "--shading", "unlit", "--view", "front", "-o", name)
	wantPixel(t, decodePNG(t, name), 6+3*106+50, 22+65, color.NRGBA{0, 0, 255, 255}) // in one row
	if got := plinth(t, "render", folder, "--sheet", "--size", "40x40", "-o", name); got.code != 1 || !strings.Contains(got.stderr, "no room for 4 assets") {
		t.Errorf("got %+v", got)
	}
}

// heroModel is a wall of 100,008 triangles in 24 strips, each with a red map of its own, 4096 texels a side.
func heroModel(b *testing.B) *scene.Model {
	const strips, triangles, side = 24, 4167, 4096
	model := &scene.Model{Name: "hero", Orientation: mgl32.Ident4()}
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(color.NRGBA{200, 0, 0, 255}), image.Point{}, draw.Src)
	random := rand.New(rand.NewPCG(1, 2))
	for strip := range strips {
		for i := range 16 * side { // noise along one edge makes each a file of its own, and large enough for the limits
			pixels.SetNRGBA(i%side, i/side, color.NRGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255})
		}
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels); err != nil {
			b.Fatal(err)
		}
		name := fmt.Sprint("strip", strip)
		mesh := scene.Mesh{Name: name, Material: strip, UVs: make([][]mgl32.Vec2, 1)}
		for i := range uint32(triangles + 2) {
			uv := mgl32.Vec2{float32(i % 2), float32(i) / triangles}
			mesh.Positions = append(mesh.Positions, mgl32.Vec3{float32(strip) + uv[0], strips * uv[1]})
			mesh.Normals = append(mesh.Normals, mgl32.Vec3{0, 0, 1})
			mesh.UVs[0] = append(mesh.UVs[0], uv)
			if i >= 2 {
				mesh.Indices = append(mesh.Indices, i-2+i%2, i-1-i%2, i)
			}
		}
		material := scene.NewMaterial(name)
		material.Maps[scene.DiffuseMap].Image = &scene.Image{Name: name + ".png", Source: name, Pixels: pixels, File: file.Bytes(), Opaque: true}
		model.Meshes, model.Materials = append(model.Meshes, mesh), append(model.Materials, material)
		model.Nodes = append(model.Nodes, scene.NewNode(name, scene.None, scene.Identity()))
		model.Parts = append(model.Parts, scene.Part{Mesh: strip, Node: strip, Skin: scene.None})
	}
	return model
}

// BenchmarkRenderingTwentyFourLargeMaps needs about 5 GB of memory, which is why it is no test.
func BenchmarkRenderingTwentyFourLargeMaps(b *testing.B) {
	model, folder := heroModel(b), b.TempDir()
	glb, out := filepath.Join(folder, "hero.glb"), filepath.Join(folder, "hero.png")
	if _, err := format.Save(b.Context(), glb, model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model)}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var said bytes.Buffer
		arguments := []string{"render", glb, "--view", "front", "--shading", "unlit", "--size", "480x480", "-o", out}
		if code := Run(b.Context(), arguments, Environment{Stdout: &said, Stderr: &said}); code != 0 || said.Len() > 0 {
			b.Fatalf("exit code %d: %s", code, &said)
		}
	}
	file, err := os.ReadFile(out)
	if err != nil {
		b.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		b.Fatal(err)
	}
	for x := 40; x < 440; x++ { // the wall fills 88% of the width
		if c := color.NRGBAModel.Convert(picture.At(x, 240)).(color.NRGBA); math.Abs(float64(c.R)-200) > 3 || c.G > 3 {
			b.Fatalf("pixel %d of the middle row is %v", x, c)
		}
	}
}
