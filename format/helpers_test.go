package format_test

import (
	"archive/zip"
	"bytes"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// files maps names to contents.
type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f files) under(folder string) files {
	moved := files{}
	for name, content := range f {
		moved[folder+"/"+name] = content
	}
	return moved
}

func (f files) zipped(t testing.TB) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i, name := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: []uint16{zip.Deflate, zip.Store}[i%2]})
		must(t, err)
		_, err = w.Write([]byte(f[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write puts the files on disk, far enough down that no search leaves the test's own folder.
func (f files) write(t testing.TB) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "home")
	for name, content := range f {
		name = filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
	return root
}

func loadAsset(t testing.TB, path, id string) (*scene.Model, error) {
	catalog, err := format.Open(t.Context(), path, format.Options{})
	if err != nil {
		return nil, err
	}
	asset, err := catalog.Find(id)
	if err != nil {
		return nil, err
	}
	return asset.Load(t.Context(), nil)
}

func (f files) load(t testing.TB, name string) *scene.Model {
	t.Helper()
	model, err := loadAsset(t, filepath.Join(f.write(t), name), "")
	must(t, err)
	return model
}

// refuse checks that opening fails, with an error that names the file and has each of the pieces.
func (f files) refuse(t testing.TB, name string, pieces ...string) {
	t.Helper()
	_, err := loadAsset(t, filepath.Join(f.write(t), name), "")
	for _, piece := range append(pieces, filepath.Base(name)) {
		if err == nil || !strings.Contains(err.Error(), piece) {
			t.Errorf("got %v, want an error with %q", err, piece)
		}
	}
}

// survive checks that files of any content give a model that can be posed, or an error that names a file.
func (f files) survive(t testing.TB, name string) {
	t.Helper()
	memory := fstest.MapFS{}
	for file, content := range f {
		memory[file] = &fstest.MapFile{Data: []byte(content)}
	}
	catalog, err := format.OpenFS(t.Context(), memory, name, format.Options{Thorough: true})
	var model *scene.Model
	var asset *format.Asset
	if err == nil {
		asset, err = catalog.Find("")
	}
	if err == nil {
		model, err = asset.Load(t.Context(), nil)
	}
	if err != nil {
		if !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "a fault in Plinth") {
			t.Fatalf("%v", err)
		}
		if kinds := kindsOf(err); len(kinds) != 1 {
			t.Fatalf("%v has the kinds %v, want one", err, kinds)
		}
		return
	}
	asset.Audit(t.Context(), model)
	anim.NewRig(model, model.Deformers, nil)
	_, err = anim.Tessellate(model, anim.Tessellation{Divisions: 2})
	must(t, err)
	poser, run := anim.NewPoser(model), anim.NewRun(model, 1)
	for _, state := range model.States {
		must(t, run.Trigger(state.Name, run.Time()))
		run.Seek(run.Time() + 0.1)
		poser.PlayRun(run)
	}
	for clip := range model.Clips {
		poser.PlayClip(clip, 0.3, true)
		anim.Measure(model, poser.Pose(), anim.NewMaterialState(model))
	}
	anim.Measure(model, poser.Pose(), anim.NewMaterialState(model))
}

// surviveCuts cuts one of the files off at every length.
func (f files) surviveCuts(t testing.TB, name, cut string) {
	t.Helper()
	for length := range len(f[cut]) {
		f.with(files{cut: f[cut][:length]}).survive(t, name)
	}
}

// pixels returns a PNG file with the colours in one row.
func pixels(colors ...color.NRGBA) string {
	img := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		img.SetNRGBA(x, 0, c)
	}
	var out bytes.Buffer
	if err := png.Encode(&out, img); err != nil {
		panic(err)
	}
	return out.String()
}

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

func wantMap(t testing.TB, material *scene.Material, kind scene.MapKind, want color.NRGBA) {
	t.Helper()
	if img := material.Maps[kind].Image; img == nil {
		t.Errorf("material %q has no %v map, want %v", material.Name, kind, want)
	} else if got := img.Pixels.NRGBAAt(0, 0); got != want {
		t.Errorf("the %v map of material %q is %v, want %v", kind, material.Name, got, want)
	}
}

// wantProblem checks that a diagnostic has the code, and the pieces in its place or its message.
func wantProblem(t testing.TB, diagnostics []scene.Diagnostic, code string, pieces ...string) {
	t.Helper()
	if !slices.ContainsFunc(diagnostics, func(d scene.Diagnostic) bool {
		return d.Code == code && !slices.ContainsFunc(pieces, func(p string) bool { return !strings.Contains(d.Where+": "+d.Message, p) })
	}) {
		t.Errorf("want %s with %q among %+v", code, pieces, diagnostics)
	}
}

func wantNoProblem(t testing.TB, model *scene.Model) {
	t.Helper()
	if len(model.Diagnostics) > 0 {
		t.Errorf("got the problems %+v", model.Diagnostics)
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantPoints(t testing.TB, what string, got []mgl32.Vec3, want ...mgl32.Vec3) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b mgl32.Vec3) bool { return a.Sub(b).Len() < 1e-4 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// corners returns the posed corners of the visible primitives, in drawing order. With no clip, the model is at rest.
func corners(t testing.TB, model *scene.Model, clip string, seconds float64) (all []mgl32.Vec3) {
	t.Helper()
	pose := posed(t, model, clip, seconds)
	for i, visible := range anim.VisibleParts(model, anim.NewMaterialState(model)) {
		points := anim.Deform(nil, model, pose, model.Parts[i])
		for _, index := range model.Meshes[model.Parts[i].Mesh].Indices {
			if visible {
				all = append(all, points[index])
			}
		}
	}
	return all
}

func posed(t testing.TB, model *scene.Model, clip string, seconds float64) *scene.Pose {
	t.Helper()
	poser := anim.NewPoser(model)
	if clip != "" {
		if model.FindClip(clip) == scene.None {
			t.Fatalf("there is no clip %q among %q", clip, clipNames(model))
		}
		poser.PlayClip(model.FindClip(clip), seconds, false)
	}
	return poser.Pose()
}

func clipNames(model *scene.Model) string {
	var names []string
	for i := range model.Clips {
		names = append(names, model.ClipName(i))
	}
	return strings.Join(names, " ")
}

// savedForms returns a text as editors save it. Its letters must be in Latin-1.
func savedForms(text string) map[string]string {
	var little, big, latin []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for _, letter := range text {
		latin = append(latin, byte(letter))
	}
	return map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-8 mark": "\ufeff" + text, "UTF-16": string(little), "UTF-16 big-endian": string(big), "Windows-1252": string(latin),
		"blank lines": "\n\n" + strings.ReplaceAll(text, "\n", "\n \t\n"), "tabs": strings.ReplaceAll(text, "\n", "\t\n\t"),
		"no last newline": strings.TrimRight(text, "\n"),
	}
}
