package format_test

import (
	"encoding/binary"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// A plyFile can be written in each encoding. Every line of its body is a record, and every number in it has a letter
// for its type in front: b, s, i, f or d for 8, 16 and 32 bits, float and double.
type plyFile struct{ header, body string }

var plyEncodings = []string{"ascii", "binary_little_endian", "binary_big_endian"}

func (p plyFile) in(encoding string) string {
	out := []byte("ply\nformat " + encoding + " 1.0\n" + p.header + "end_header\n")
	if encoding == "ascii" {
		return string(out) + regexp.MustCompile(`\b[bsifd]`).ReplaceAllString(p.body, "")
	}
	var order binary.ByteOrder = binary.LittleEndian
	if encoding == "binary_big_endian" {
		order = binary.BigEndian
	}
	for word := range strings.FieldsSeq(p.body) {
		number, err := strconv.ParseFloat(word[1:], 64)
		if err == nil {
			typed := map[byte]any{'b': uint8(int(number)), 's': uint16(int(number)), 'i': int32(number), 'f': float32(number), 'd': number}
			out, err = binary.Append(out, order, typed[word[0]])
		}
		if err != nil {
			panic(err)
		}
	}
	return string(out)
}

// each checks the model that every encoding gives.
func (p plyFile) each(t *testing.T, beside files, check func(t *testing.T, model *scene.Model)) {
	t.Helper()
	for _, encoding := range plyEncodings {
		t.Run(encoding, func(t *testing.T) { check(t, files{"a.ply": p.in(encoding)}.with(beside).load(t, "a.ply")) })
	}
}

const (
	plyXYZ    = "property float x\nproperty float y\nproperty float z\n"
	plyRGB    = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
	plyList   = "property list uchar int vertex_indices\n"
	plySquare = "f0 f0 f0\nf2 f0 f0\nf2 f1 f0\nf0 f1 f0\n"
)

// plyScan is a square whose first two triangles have one texture, with a seam between them.
var plyScan = plyFile{
	"comment TextureFile first map.png\ncomment TextureFile é.png\nelement vertex 4\n" + plyXYZ +
		"element face 3\n" + plyList + "property list uchar float texcoord\nproperty int texnumber\n",
	plySquare + "b3 i0 i1 i2 b6 f0 f0 f1 f0 f1 f1 i0\nb3 i0 i2 i3 b6 f0.5 f0.25 f1 f1 f0 f1 i0\nb3 i3 i2 i1 b6 f0 f0 f0 f0 f0 f0 i1\n",
}

var plyScanMaps = files{"first map.png": pixels(red), "é.png": pixels(blue)}

func wantScan(t *testing.T, model *scene.Model) {
	t.Helper()
	wantNoProblem(t, model)
	wantEqual(t, "format", model.Format, "ply")
	wantPoints(t, "triangles", corners(t, model, "", 0), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{2, 1, 0},
		mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 1, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{2, 1, 0}, mgl32.Vec3{2, 0, 0})
	mesh := &model.Meshes[0]
	wantEqual(t, "vertices, of which one is split", len(mesh.Positions), 5)
	for i, want := range []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0.5, 0.75}, {1, 0}, {0, 0}} {
		wantEqual(t, "uv, from the top", mesh.UVs[0][mesh.Indices[i]], want)
	}
	wantEqual(t, "computed normal", mesh.Normals[0], mgl32.Vec3{0, 0, 1})
	wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, red)
	wantMap(t, model.MaterialOf(1, scene.None), scene.DiffuseMap, blue)
}

func TestPLYWithUVsPerFaceAndSeveralTextures(t *testing.T) { plyScan.each(t, plyScanMaps, wantScan) }

func TestPLYAsEditorsSaveIt(t *testing.T) {
	for form, content := range savedForms(plyScan.in("ascii")) {
		t.Run(form, func(t *testing.T) { wantScan(t, plyScanMaps.with(files{"a.OBJ": content}).load(t, "a.OBJ")) })
	}
}

func TestABinaryPLYMayBeginWithALineFeed(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		header := "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uchar x\nproperty char y\nproperty short z\nend_header\n"
		model := files{"a.ply": strings.ReplaceAll(header, "\n", end) + "\n\xfe\xfd\xff"}.load(t, "a.ply")
		wantPoints(t, strconv.Quote(end), model.Meshes[0].Positions, mgl32.Vec3{10, -2, -3})
	}
}

func TestPLYPointCloud(t *testing.T) {
	plyFile{
		"element vertex 3\nproperty double x\nproperty double y\nproperty double z\nproperty float quality\n" +
			"property float nx\nproperty float ny\nproperty float nz\n" + plyRGB + "property ushort alpha\nelement face 0\n" + plyList,
		"dnan dnan dnan f9 f0 f0 f0 b0 b0 b0 s0\nd5000000.25 d0 d0 f9 f0 f2 f0 b255 b51 b0 s13107\nd5000000.75 d0 d0 f9 f1 f0 f0 b0 b0 b255 s65535\n",
	}.each(t, nil, func(t *testing.T, model *scene.Model) {
		mesh := &model.Meshes[0]
		wantEqual(t, "primitive", mesh.Primitive, scene.Points)
		wantEqual(t, "origin", model.Origin[0], 5000000.5)
		wantPoints(t, "points", mesh.Positions, mgl32.Vec3{-0.25, 0, 0}, mgl32.Vec3{0.25, 0, 0})
		wantPoints(t, "normals", mesh.Normals, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{1, 0, 0})
		wantEqual(t, "colour", mesh.Colors[0], mgl32.Vec4{1, 0.2, 0, 0.2})
		wantEqual(t, "unread", fmt.Sprint(model.Unread), `[the vertices' "quality"]`)
		wantProblem(t, model.Diagnostics, "vertices-invalid", "vertex 0")
	})
}

func TestPLYWithUVsPerVertexAndItsFacesFirst(t *testing.T) {
	// An arrowhead of area 4, whose fan from the first vertex would cover 12.
	plyFile{
		"comment TextureFile a.png\nelement face 1\nproperty list uchar short other\nproperty list ushort uint vertex_index\n" +
			"element camera 1\nproperty float view\nelement vertex 4\n" + plyXYZ + "property float s\nproperty float t\n",
		"b2 s7 s7 s4 i0 i1 i2 i3\nf1\nf0 f0 f0 f0.25 f0.25\nf2 f2 f0 f0 f0\nf4 f0 f0 f0 f0\nf2 f4 f0 f0 f0\n",
	}.each(t, files{"a.png": pixels(green)}, func(t *testing.T, model *scene.Model) {
		wantEqual(t, "area", anim.Measure(model, posed(t, model, "", 0), anim.NewMaterialState(model)).Area, 4)
		first := slices.Index(model.Meshes[0].Positions, mgl32.Vec3{})
		wantEqual(t, "uv", model.Meshes[0].UVs[0][first], mgl32.Vec2{0.25, 0.75})
		wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, green)
	})
}

func TestPLYStripsEdgesAndMaterials(t *testing.T) {
	plyFile{
		"element vertex 4\n" + plyXYZ + "element tristrips 1\nproperty list int int vertex_indices\n" +
			"element edge 1\nproperty int vertex1\nproperty int vertex2\nproperty int material_index\nelement material 2\n" + plyRGB,
		plySquare + "i8 i0 i1 i3 i2 i-1 i1 i2 i0\ni0 i2 i1\nb255 b0 b0\nb0 b255 b0\n",
	}.each(t, nil, func(t *testing.T, model *scene.Model) {
		a, b, c, d := mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{2, 1, 0}, mgl32.Vec3{0, 1, 0}
		wantPoints(t, "three triangles and a line", corners(t, model, "", 0), a, b, d, d, b, c, b, c, a, a, c)
		wantEqual(t, "primitive", model.Meshes[1].Primitive, scene.Lines)
		wantEqual(t, "the strips' colour", model.MaterialOf(0, scene.None).Color, mgl32.Vec4{1, 0, 0, 1})
		wantEqual(t, "the edge's colour", model.MaterialOf(1, scene.None).Color, mgl32.Vec4{0, 1, 0, 1})
	})
}

func TestPLYColoursOfFaces(t *testing.T) {
	// Its floats run to 255, and its alpha is never set.
	plyFile{
		"element vertex 4\n" + plyXYZ + "element face 2\n" + plyList + strings.ReplaceAll(plyRGB, "uchar", "float") + "property uchar alpha\n",
		plySquare + "b3 i0 i1 i2 f255 f0 f0 b0\nb3 i0 i2 i3 f0 f0 f255 b0\n",
	}.each(t, nil, func(t *testing.T, model *scene.Model) {
		mesh := &model.Meshes[0]
		for i, index := range mesh.Indices {
			wantEqual(t, "colour", mesh.Colors[index], []mgl32.Vec4{{1, 0, 0, 1}, {0, 0, 1, 1}}[i/3])
		}
	})
}

func TestPLYTellsOfATextureThatItsHeaderLacks(t *testing.T) {
	content := strings.Replace(plyScan.in("ascii"), "comment TextureFile é.png\n", "", 1)
	wantProblem(t, plyScanMaps.with(files{"a.ply": content}).load(t, "a.ply").Diagnostics, "texture-unnamed", "texture 1, and the header names 1")
}

func TestABadPLYGetsThePlaceAndTheCause(t *testing.T) {
	text, packed := plyScan.in("ascii"), plyScan.in("binary_big_endian")
	for _, c := range []struct {
		content, want string
		kind          error
	}{
		{strings.Replace(text, "3 0 2 3", "3 0 2 4", 1), "line 19: face 2 of 3: it uses vertex 4 of 4", format.ErrCorrupt},
		{strings.Replace(text, "2 1 0\n", "2 one 0\n", 1), `line 16: vertex 3 of 4: at its property "y", "one" is not a number`, format.ErrCorrupt},
		{strings.Replace(text, "2 1 0\n", "2 1\n", 1), `line 16: vertex 3 of 4: at its property "z", the line has too few numbers`, format.ErrCorrupt},
		{strings.Replace(text, "6 0 0 1 0 1 1", "4 0 0 1 0", 1), "line 18: face 1 of 3: it has 3 vertices, and 4 numbers", format.ErrCorrupt},
		{strings.Replace(text, "float y", "real y", 1), `line 7: "real" is not a type`, format.ErrCorrupt},
		{strings.Replace(text, "vertex 4", "vertex 400", 1), `line 5: 400 records of "vertex" do not fit`, format.ErrCorrupt},
		{packed[:len(packed)-1], fmt.Sprintf(`byte %d: face 3 of 3: at its property "texnumber", the file is cut off`, len(packed)-42), format.ErrCorrupt},
		{text[:60], "line 4: the file is cut off inside the header", format.ErrCorrupt},
		{strings.Replace(text, "1.0", "2.0", 1), `line 2: it is PLY version "2.0"`, format.ErrUnsupported},
		{strings.Replace(text, "float x", "float packed", 1), "line 5: its vertices have no x, y and z", format.ErrUnsupported},
	} {
		_, err := loadAsset(t, filepath.Join(files{"a.ply": c.content}.write(t), "a.ply"), "")
		if err == nil || !strings.Contains(err.Error(), "a.ply: "+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
		wantKind(t, err, c.kind)
	}
}

func TestAPLYCutOffAnywhere(t *testing.T) {
	for _, encoding := range plyEncodings {
		files{"a.ply": plyScan.in(encoding)}.surviveCuts(t, "a.ply", "a.ply")
	}
}

func FuzzPLY(f *testing.F) {
	busy := plyFile{
		"element vertex 4\n" + plyXYZ + "element face 2\n" + plyList + plyRGB + "element tristrips 1\n" + plyList +
			"element edge 1\nproperty int vertex1\nproperty int vertex2\nelement material 1\n" + plyRGB,
		plySquare + "b4 i0 i1 i2 i3 b1 b2 b3\nb1 i0 b1 b2 b3\nb5 i0 i1 i2 i-1 i3\ni0 i1\nb1 b2 b3\n",
	}
	for _, encoding := range plyEncodings {
		f.Add(plyScan.in(encoding)[4:])
		f.Add(busy.in(encoding)[4:])
	}
	f.Fuzz(func(t *testing.T, data string) { files{"a.ply": "ply\n" + data}.survive(t, "a.ply") })
}

// Assimp's own program turns each of its test files into OBJ, which another reader of ours then opens.
func TestPLYAgreesWithAssimp(t *testing.T) {
	for _, name := range []string{"Wuson", "cube", "cube_binary", "cube_uv", "float-color"} {
		source, converted := "/usr/share/assimp/models/PLY/"+name+".ply", filepath.Join(t.TempDir(), "a.obj")
		if output, err := exec.CommandContext(t.Context(), "assimp", "export", source, converted).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		got, err := loadAsset(t, source, "")
		must(t, err)
		want, err := loadAsset(t, converted, "")
		must(t, err)
		wantNoProblem(t, got)
		wantPoints(t, name, corners(t, got, "", 0), corners(t, want, "", 0)...)
		ours, theirs := &got.Meshes[0], &want.Meshes[0]
		for i, index := range ours.Indices {
			if len(ours.UVs)+len(theirs.UVs) > 0 && ours.UVs[0][index].Sub(theirs.UVs[0][theirs.Indices[i]]).Len() > 1e-5 {
				t.Fatalf("%s: the UVs of index %d differ", name, i)
			}
			if len(theirs.Colors) > 0 && ours.Colors[index].Vec3().Sub(theirs.Colors[theirs.Indices[i]].Vec3()).Len() > 1e-5 {
				t.Fatalf("%s: the colours of index %d differ", name, i)
			}
		}
	}
}

func TestAPLYWhoseLinesLeaveOutAnUnusedList(t *testing.T) {
	model := files{"a.ply": plyFile{"element vertex 4\n" + plyXYZ + plyList, plySquare}.in("ascii")}.load(t, "a.ply")
	wantPoints(t, "points", corners(t, model, "", 0), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{2, 1, 0}, mgl32.Vec3{0, 1, 0})
}

// ply has colours, and UVs for each face, as a scan does.
func (t terrain) ply(encoding string) string {
	out := fmt.Appendf(nil, "ply\nformat %s 1.0\nelement vertex %d\n%s%selement face %d\n%sproperty list uchar float texcoord\nend_header\n",
		encoding, len(t.positions), plyXYZ, plyRGB, len(t.triangles), plyList)
	for _, p := range t.positions {
		if encoding == "ascii" {
			out = fmt.Appendf(out, "%f %f %f 200 100 50\n", p[0], p[1], p[2])
		} else {
			out = append(out, pack(p[:], "\xc8\x64\x32")...)
		}
	}
	for _, face := range t.triangles {
		a, b, c := t.uvs[face[0]], t.uvs[face[1]], t.uvs[face[2]]
		if encoding == "ascii" {
			out = fmt.Appendf(out, "3 %d %d %d 6 %f %f %f %f %f %f\n", face[0], face[1], face[2], a[0], a[1], b[0], b[1], c[0], c[1])
		} else {
			out = append(out, pack("\x03", face[:], "\x06", a[:], b[:], c[:])...)
		}
	}
	return string(out)
}
