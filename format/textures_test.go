package format_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// largeSide is just past what is decoded at once.
const largeSide = 1040

func flatPNG(t testing.TB, side int, c color.NRGBA) string {
	var out bytes.Buffer
	img := &image.NRGBA{Pix: bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
	must(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img))
	return out.String()
}

// flatTGA has 32 bits, so only its pixels tell whether it is opaque.
func flatTGA(side int, c color.NRGBA) string {
	return pack("\x00\x00\x02", padded("", 9), []uint16{uint16(side), uint16(side), 32 | 8<<8}) + strings.Repeat(string([]byte{c.B, c.G, c.R, c.A}), side*side)
}

func openStreaming(t testing.TB, path string) (*format.Catalog, *scene.Model) {
	t.Helper()
	catalog, err := format.Open(t.Context(), path, format.Options{StreamTextures: true})
	must(t, err)
	model, err := catalog.Assets[0].Load(t.Context(), nil)
	must(t, err)
	return catalog, model
}

func wantTexel(t testing.TB, what string, img *scene.Image, want color.NRGBA) {
	t.Helper()
	decoded, err := img.Decode()
	must(t, err)
	wantEqual(t, what, decoded.NRGBAAt(0, 0), want)
}

func oneMaterial(lines string) files {
	return files{"a.obj": objStart + "vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n", "a.mtl": "newmtl m\nKs 1 1 1\nKe 1 1 1\n" + lines}
}

func TestOnlyLargeImagesWhoseAlphaIsNotNeededStayEncoded(t *testing.T) {
	glass := color.NRGBA{0, 0, 255, 128}
	root := oneMaterial("map_Kd d.tga\nmap_Ks s.png\nmap_Ke e.png\nbump h.png").with(files{
		"d.tga": flatTGA(largeSide, red), "s.png": flatPNG(t, largeSide, glass), "e.png": flatPNG(t, 1024, green), "h.png": flatPNG(t, largeSide, color.NRGBA{9, 9, 9, 255}),
	}).write(t)
	_, model := openStreaming(t, filepath.Join(root, "a.obj"))
	wantNoProblem(t, model)
	maps := model.MaterialOf(0, scene.None).Maps
	wantEqual(t, "the alpha mode", model.MaterialOf(0, scene.None).Alpha, scene.Opaque)
	for kind, want := range map[scene.MapKind]color.NRGBA{scene.DiffuseMap: red, scene.SpecularMap: glass, scene.NormalMap: {128, 128, 255, 255}} {
		img := maps[kind].Image
		if img.Pixels != nil || img.Size() != image.Pt(largeSide, largeSide) {
			t.Errorf("the %v map is of %v, and has pixels: %v", kind, img.Size(), img.Pixels != nil)
		}
		wantTexel(t, kind.String(), img, want)
	}
	if small := maps[scene.EmissionMap].Image; small.Pixels == nil || small.Stream != nil {
		t.Error("a map of 1024x1024 is streamed")
	}

	must(t, os.WriteFile(filepath.Join(root, "d.tga"), []byte(flatTGA(largeSide, glass)), 0o644))
	_, again := openStreaming(t, filepath.Join(root, "a.obj"))
	material := again.MaterialOf(0, scene.None)
	wantEqual(t, "the alpha mode of glass", material.Alpha, scene.Blend)
	wantMap(t, material, scene.DiffuseMap, glass)
	for kind, same := range map[scene.MapKind]bool{scene.DiffuseMap: false, scene.SpecularMap: true, scene.NormalMap: true} {
		wantEqual(t, fmt.Sprint("the same digest for the ", kind), material.Maps[kind].Image.Stream.Digest == maps[kind].Image.Stream.Digest, same)
	}
}

func TestALargeImageThatIsCutOffIsReportedAsItLoads(t *testing.T) {
	whole := flatPNG(t, largeSide, red)
	root := oneMaterial("map_Kd d.png").with(files{"d.png": whole[:len(whole)*3/4]}).write(t)
	_, model := openStreaming(t, filepath.Join(root, "a.obj"))
	wantProblem(t, model.Diagnostics, "texture-undecodable", "d.png")
}

func TestAnExportHasTheStreamedImages(t *testing.T) {
	root := oneMaterial("map_Kd d.tga").with(files{"d.tga": flatTGA(largeSide, red)}).write(t)
	_, model := openStreaming(t, filepath.Join(root, "a.obj"))
	out := filepath.Join(t.TempDir(), "out.glb")
	_, err := format.Save(t.Context(), out, model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model)})
	must(t, err)
	saved, err := loadAsset(t, out, "")
	must(t, err)
	wantMap(t, saved.MaterialOf(0, scene.None), scene.DiffuseMap, red)
	if model.MaterialOf(0, scene.None).Maps[scene.DiffuseMap].Image.Pixels != nil {
		t.Error("saving has changed the model")
	}
}

// saveLater gives the file a later time, however coarse the file system's clock is.
func saveLater(t testing.TB, path, content string) {
	t.Helper()
	before, err := os.Stat(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	must(t, os.Chtimes(path, time.Time{}, before.ModTime().Add(time.Minute)))
}

func TestASavedTextureIsReadAgainAlone(t *testing.T) {
	start := oneMaterial("map_Kd d.png\nmap_Ks s.png\nmap_Ke gone.png").with(files{"d.png": pixels(red), "s.png": pixels(green)})
	root := start.write(t)
	catalog, model := openStreaming(t, filepath.Join(root, "a.obj"))
	for _, c := range []color.NRGBA{blue, green} {
		saveLater(t, filepath.Join(root, "d.png"), pixels(c))
		wantEqual(t, "stale", catalog.Stale(), true)
		reread := catalog.Assets[0].RereadTextures(t.Context(), model)
		if reread == nil {
			t.Fatal("the whole model has to be read again")
		}
		before, after := model.MaterialOf(0, scene.None), reread.MaterialOf(0, scene.None)
		wantMap(t, after, scene.DiffuseMap, c)
		wantEqual(t, "the other map", after.Maps[scene.SpecularMap].Image, before.Maps[scene.SpecularMap].Image)
		wantEqual(t, "the meshes", &reread.Meshes[0], &model.Meshes[0])
		wantEqual(t, "stale afterwards", catalog.Stale(), false)
		wantEqual(t, "the earlier model has its own", before.Maps[scene.DiffuseMap].Image != after.Maps[scene.DiffuseMap].Image, true)
		model = reread
	}

	for name, change := range map[string]func(root string){
		"the model":            func(root string) { saveLater(t, filepath.Join(root, "a.obj"), start["a.obj"]+"\n") },
		"transparency":         func(root string) { saveLater(t, filepath.Join(root, "d.png"), pixels(color.NRGBA{9, 9, 9, 9})) },
		"the size":             func(root string) { saveLater(t, filepath.Join(root, "d.png"), pixels(red, red)) },
		"half a file":          func(root string) { saveLater(t, filepath.Join(root, "d.png"), pixels(red)[:40]) },
		"a file that has gone": func(root string) { must(t, os.Remove(filepath.Join(root, "d.png"))) },
		"a file that has come": func(root string) { must(t, os.WriteFile(filepath.Join(root, "gone.png"), []byte(pixels(red)), 0o644)) },
	} {
		root := start.write(t)
		catalog, model := openStreaming(t, filepath.Join(root, "a.obj"))
		change(root)
		if catalog.Assets[0].RereadTextures(t.Context(), model) != nil {
			t.Errorf("after a change of %s, only textures are read again", name)
		}
	}
}

func TestFlatMapsOfAnOrdinarySizeAreNotRefused(t *testing.T) {
	materials := func(count int, extension string) files {
		return files{"a.obj": objStart + repeated(count, "usemtl m#\nf 1 2 3\n"), "a.mtl": repeated(count, "newmtl m#\nmap_Kd #."+extension+"\n")}
	}
	masks, mask := materials(24, "png"), flatPNG(t, 4096, red)
	for i := range 24 {
		masks[fmt.Sprint(i, ".png")] = mask
	}
	var zipped bytes.Buffer
	archive, packed, tga := zip.NewWriter(&zipped), materials(3, "tga"), flatTGA(4096, red)
	for name, content := range packed.with(files{"0.tga": tga, "1.tga": tga, "2.tga": tga}) {
		w, err := archive.Create(name)
		must(t, err)
		_, err = w.Write([]byte(content))
		must(t, err)
	}
	must(t, archive.Close())
	root := masks.with(files{"a.zip": zipped.String()}).write(t)
	for name, want := range map[string]int{"a.obj": 24, "a.zip": 3} {
		_, model := openStreaming(t, filepath.Join(root, name))
		wantNoProblem(t, model)
		whole := slices.DeleteFunc(model.Images(), func(img *scene.Image) bool { return img.Size() != image.Pt(4096, 4096) })
		wantEqual(t, "the maps of "+name, len(whole), want)
	}
}

// BenchmarkRereadTexture saves one of a model's six maps.
func BenchmarkRereadTexture(b *testing.B) {
	f := files{"a.obj": objStart + repeated(6, "usemtl m#\n"+strings.Repeat("f 1 2 3\n", 100_000/6)), "a.mtl": repeated(6, "newmtl m#\nmap_Kd #.png\n")}
	picture := flatPNG(b, 4096, red)
	for i := range 6 {
		f[fmt.Sprint(i, ".png")] = picture
	}
	root := f.write(b)
	catalog, model := openStreaming(b, filepath.Join(root, "a.obj"))
	for b.Loop() {
		saveLater(b, filepath.Join(root, "0.png"), picture)
		model = catalog.Assets[0].RereadTextures(b.Context(), model)
		_, err := model.Images()[0].Decode()
		must(b, err)
	}
}
