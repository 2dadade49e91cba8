package format_test

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

const wholeOBJ = `# a comment
mtllib my paints.mtl
o Côté #2
v 0 0 0 1 0.5 0
v 2 0 0
v 0 3 0
vt 0.25 0.25
vn 0 0 1
usemtl wet paint
f 1/1/1 2/1/1 3/1/1
`

const wholeMTL = `newmtl wet paint
Kd 0 0 0
Ks 1 0.5 0
Ns 40
d 0.5
map_Kd -s 2 2 -o 0.5 0 0 -clamp on my red.png
map_Bump -bm 0.5 flat.png
`

var painted = files{"a.obj": wholeOBJ, "my paints.mtl": wholeMTL, "my red.png": pixels(red), "flat.png": pixels(color.NRGBA{9, 9, 9, 255})}

func wantRightTriangle(t *testing.T, what string, model *scene.Model) {
	t.Helper()
	wantPoints(t, what, corners(t, model, "", 0), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{0, 3, 0})
}

func TestOBJAsPeopleSaveIt(t *testing.T) {
	forms, libraries := savedForms(wholeOBJ), savedForms(wholeMTL)
	forms["negative indices"] = strings.Replace(wholeOBJ, "f 1/1/1 2/1/1 3/1/1", "f -3/-1/-1 -2/-1/-1 -1/-1/-1 # last", 1)
	forms["continued lines"] = strings.NewReplacer("f 1/1/1 ", "f 1/1/1\\\n", "v 2 0", "v \\ \n2 \\\r\n0").Replace(wholeOBJ)
	forms["other ways to write numbers"] = strings.NewReplacer("v 2 0 0", "v +2 -0 0e-05", "0.25 0.25", ".25 25e-2").Replace(wholeOBJ)
	for form, text := range forms {
		given := painted.with(files{"a.obj": text})
		if library, has := libraries[form]; has {
			given["my paints.mtl"] = library
		}
		model := given.load(t, "a.obj")
		wantNoProblem(t, model)
		wantRightTriangle(t, form, model)
		mesh, m := model.Meshes[0], &model.Materials[0]
		wantEqual(t, form, fmt.Sprint(mesh.Name, mesh.UVs[0][0], mesh.Colors[:2], m.Color, m.Specular, m.Glossiness, m.NormalScale, m.Maps[0].WrapV),
			"Côté #2[0.25 0.75] [[1 0.5 0 1] [1 1 1 1]] [1 1 1 0.5] [0.5 0.25 0] 40 0.5 1")
		// From the bottom, (0.25, 0.25) becomes (1, 0.5).
		wantEqual(t, "transformed uv", m.Maps[0].Transform.Mul3x1(mesh.UVs[0][0].Vec3(1)), mgl32.Vec3{1, 0.5, 1})
		wantMap(t, m, scene.DiffuseMap, red)
		wantMap(t, m, scene.NormalMap, color.NRGBA{128, 128, 255, 255})
	}
}

func TestUntidyMaterials(t *testing.T) {
	model := files{
		"a.obj": "v 0 0 0\nv 2 0 0\nv 0 3 0\nvt nan nan\nusemtl LEAF # green\nf 1/0 2/1 3/1",
		"a.mtl": "newmtl leaf\nmap_d mask.png\nbump flat.png -bm 0.25", "mask.png": pixels(color.NRGBA{51, 51, 51, 255}, red), "flat.png": pixels(red),
	}.load(t, "a.obj")
	wantMap(t, &model.Materials[0], scene.DiffuseMap, color.NRGBA{255, 255, 255, 51})
	wantEqual(t, "strength", model.Materials[0].NormalScale, 0.25)
	wantProblem(t, model.Diagnostics, "value-invalid", "line 4")
}

func TestOBJGeometry(t *testing.T) {
	measure := func(text string) (anim.Measurement, *scene.Model) {
		model := files{"a.obj": text}.load(t, "a.obj")
		return anim.Measure(model, posed(t, model, "", 0), anim.NewMaterialState(model)), model
	}
	// An L of three squares, begun where a fan would cover its notch.
	got, model := measure("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\nf 1 1 2")
	if got.Triangles != 5 || math.Abs(got.Area-3) > 1e-6 {
		t.Errorf("a concave polygon and a degenerate triangle: got %+v", got)
	}
	wantPoints(t, "a normal that was not given", model.Meshes[0].Normals[:1], mgl32.Vec3{0, 0, 1})

	got, _ = measure("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2")
	wantEqual(t, "vertices, split along a sharp edge", got.Vertices, 6)

	_, model = measure("v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\np 3")
	wantEqual(t, "lines and points", fmt.Sprint(model.Meshes[0].Primitive, model.Meshes[0].Indices, model.Meshes[1].Primitive), fmt.Sprint(scene.Lines, []int{0, 1, 1, 2}, scene.Points))

	_, model = measure("v 5000000 0 0\nv 5000000.002 0 0\nv 5000000 0.002 0\nf 1 2 3")
	if size := scene.BoundsOf(model.Meshes[0].Positions).Size(); math.Abs(model.Origin[0]-5000000.001) > 1e-6 || mgl32.Abs(size[0]-0.002) > 1e-7 {
		t.Errorf("far out: the origin is %v and the size %v", model.Origin, size)
	}
}

func TestBadOBJ(t *testing.T) {
	wantProblem(t, files{"a.obj": wholeOBJ}.load(t, "a.obj").Diagnostics, "file-missing", "line 2", "my paints.mtl")
	for text, want := range map[string]string{
		"v 0 0 0\n\nf 1 1 9": "line 3: a face uses vertex 9 of 1",
		"v 0 0 0\nf 0 1 1":   "line 2: a face uses vertex 0 of 1",
		"v 0 0":              "line 1: it has 2 numbers, and needs 3",
		"v 0 nan 0":          `line 1: "nan" is not a number`,
		"# nothing":          "no mesh",
	} {
		files{"a.obj": text}.refuse(t, "a.obj", want)
	}
}

const textSTL = "solid my part\nfacet normal nan 0 0\nouter loop\nvertex 0 0 0\nvertex 2e0 0 0\nvertex 0 3 0\nendloop\nendfacet\nendsolid my part\n"

var binarySTL = pack(padded("solid facet", 80), 1, [12]float32{6: 2, 10: 3}, uint16(0))

func TestSTL(t *testing.T) {
	forms := savedForms(textSTL)
	forms["leading blanks"], forms["upper case"], forms["one line"] = "  \t"+textSTL, strings.ToUpper(textSTL), strings.ReplaceAll(textSTL, "\n", " ")
	forms["binary that begins with solid"], forms["binary with more after it"] = binarySTL, binarySTL+"\n"
	forms["no end"], forms["a binary count of 0"] = strings.Split(textSTL, "endsolid")[0], binarySTL[:80]+pack(0)+binarySTL[84:]
	for form, data := range forms {
		wantRightTriangle(t, form, files{"a.stl": data}.load(t, "a.stl"))
	}
	files{"a.stl": binarySTL[:120]}.refuse(t, "a.stl", "byte 84", "cut off")
	files{"a.stl": strings.Replace(textSTL, "2e0", "two", 1)}.refuse(t, "a.stl", "line 5", `"two"`)
}

func TestAFileIsKnownByItsContent(t *testing.T) {
	for format, data := range map[string]string{
		"obj": wholeOBJ, "stl": binarySTL, "dmf": wholeDMF, "md5": md5Mesh, "md2": md2("", "a"), "md3": md3("s", "", "", 1), "mdl": mdl(), "gltf": newGLTF().triangle("").glb(),
	} {
		for _, name := range []string{"100% #1 é 模型.FBX", "no extension"} {
			model := files{name: data}.load(t, name)
			wantEqual(t, "format and name", model.Format+model.Name, format+name)
		}
	}
}

func TestOBJAndSTLCutOffAnywhere(t *testing.T) {
	painted.surviveCuts(t, "a.obj", "a.obj")
	painted.surviveCuts(t, "a.obj", "my paints.mtl")
	for _, whole := range []string{textSTL, binarySTL} {
		files{"a.stl": whole}.surviveCuts(t, "a.stl", "a.stl")
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(wholeOBJ+"f 1 2 3 1 3\nl 1 2", wholeMTL)
	f.Fuzz(func(t *testing.T, model, library string) { files{"a.obj": model, "a.mtl": library}.survive(t, "a.obj") })
}

func FuzzSTL(f *testing.F) {
	f.Add(textSTL)
	f.Add(binarySTL)
	f.Fuzz(func(t *testing.T, data string) { files{"a.stl": data}.survive(t, "a.stl") })
}
