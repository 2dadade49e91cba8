package format_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

func tessellated(t testing.TB, model *scene.Model, divisions int) *scene.Mesh {
	t.Helper()
	made, err := anim.Tessellate(model, anim.Tessellation{Divisions: divisions})
	must(t, err)
	return &made.Meshes[len(made.Meshes)-1]
}

// dome lists a bicubic grid over 0 to 3 whose four interior points are lifted to that height. Its middle is at 9/16 of it.
func dome(layout string, height int) string {
	var list strings.Builder
	for i := range 16 {
		x, y, z := i%4, i/4, 0
		if x%3 != 0 && y%3 != 0 {
			z = height
		}
		fmt.Fprintf(&list, layout, x, y, z)
	}
	return list.String()
}

var patchFiles = files{
	"dome.bpt": "1\n3 3\n" + dome("%d %d %d\n", 16),
	"dome":     "1\n1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16\n16\n" + dome("%d,%d,%d\n", 16),
	"dome.obj": dome("v %d %d %d\n", 16) + "cstype bezier\ndeg 3 3\nsurf 0 1 0 1 1 2 3 4 5 6 7 8 9 10 11 12 -4 -3 -2 -1\nparm u 0 1\nparm v 0 1\nend\n",
}

func TestPatchFilesHoweverTheyAreSaved(t *testing.T) {
	for name, text := range patchFiles {
		for form, saved := range savedForms(text) {
			model := files{name: saved}.load(t, name)
			wantNoProblem(t, model)
			mesh := tessellated(t, model, 2)
			wantEqual(t, name+", "+form+": triangles", mesh.TriangleCount(), 8)
			wantPoints(t, name+", "+form, []mgl32.Vec3{mesh.Positions[1], mesh.Positions[4], mesh.Normals[4]},
				mgl32.Vec3{1.5, 0, 0}, mgl32.Vec3{1.5, 1.5, 9}, mgl32.Vec3{0, 0, 1})
		}
		patchFiles.surviveCuts(t, name, name)
	}
}

func TestAFolderListsPatchFilesWithNoExtension(t *testing.T) {
	catalog, err := format.Open(t.Context(), patchFiles.with(files{"LICENSE": "1\n2,3\n"}).write(t), format.Options{})
	must(t, err)
	var ids []string
	for _, asset := range catalog.Assets {
		ids = append(ids, asset.ID)
	}
	wantEqual(t, "assets", strings.Join(ids, " "), "dome dome.bpt dome.obj")
}

func TestBPTTakesItsFirstDegreeForU(t *testing.T) {
	mesh := tessellated(t, files{"a.bpt": "1\n2 1\n0 0 0\n1 0 2\n2 0 0\n0 1 0\n1 1 2\n2 1 0\n"}.load(t, "a.bpt"), 2)
	wantPoints(t, "the first row", mesh.Positions[:3], mgl32.Vec3{}, mgl32.Vec3{1, 0, 1}, mgl32.Vec3{2, 0, 0})
}

func TestPatchesThatFaceInwardAreTurned(t *testing.T) {
	model := files{"lens.bpt": "2\n3 3\n" + dome("%[2]d %[1]d %[3]d\n", 16) + "3 3\n" + dome("%d %d %d\n", -16)}.load(t, "lens.bpt")
	mesh := tessellated(t, model, 2)
	wantPoints(t, "the normals at the top and the bottom", []mgl32.Vec3{mesh.Normals[4], mesh.Normals[13]}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0, 0, -1})
	for t0 := range mesh.TriangleCount() {
		i := mesh.Indices[3*t0:]
		a, b, c := mesh.Positions[i[0]], mesh.Positions[i[1]], mesh.Positions[i[2]]
		wantEqual(t, "a triangle faces up", b.Sub(a).Cross(c.Sub(a))[2] > 0, i[0] < 9)
	}
}

// halfPipe is two rational segments: a half of a cylinder of radius 1 about Z.
const halfPipe = `v 1 0 0
v 1 1 0 0.70710678
v 0 1 0
v -1 1 0 0.70710678
v -1 0 0
v 1 0 2
v 1 1 2 0.70710678
v 0 1 2
v -1 1 2 0.70710678
v -1 0 2
cstype rat bezier
deg 2 1
surf 0 2 0 1 1 2 3 4 5 \
 6 7 8 9 10
parm u 0 1 2
parm v 0 1
end
`

func TestOBJRationalSurfaces(t *testing.T) {
	for _, tc := range []struct {
		ranges    string
		triangles int
		low, high mgl32.Vec3
	}{
		{"0 2 0 1", 64, mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{1, 1, 2}},
		{"0.5 1 0.25 0.5", 32, mgl32.Vec3{0, math.Sqrt2 / 2, 0.5}, mgl32.Vec3{math.Sqrt2 / 2, 1, 1}},
	} {
		mesh := tessellated(t, files{"a.obj": strings.Replace(halfPipe, "0 2 0 1", tc.ranges, 1)}.load(t, "a.obj"), 4)
		box := scene.BoundsOf(mesh.Positions)
		wantEqual(t, "triangles", mesh.TriangleCount(), tc.triangles)
		wantPoints(t, "the bounds of "+tc.ranges, []mgl32.Vec3{box.Min, box.Max}, tc.low, tc.high)
		for v, p := range mesh.Positions {
			outward := mgl32.Vec3{p[0], p[1], 0}
			wantPoints(t, "a point and its normal", []mgl32.Vec3{outward, mesh.Normals[v]}, outward.Normalize(), outward)
		}
	}
	plain := tessellated(t, files{"a.obj": strings.Replace(halfPipe, "rat ", "", 1)}.load(t, "a.obj"), 2)
	wantPoints(t, "without rat, the weights do nothing", plain.Positions[1:2], mgl32.Vec3{0.75, 0.75, 0})
}

func TestOBJSurfacesBesideFaces(t *testing.T) {
	model := files{"a.obj": "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 0\nvt 0 0\nvt 4 0\nvt 0 1\nvt 4 1\nf 1 2 3\ncstype bezier\ndeg 1 1\n" +
		"surf 0 1 0 1 1/1 2/2 3/3 4/4\ntrim 0 1 1\nend\ncstype bspline\nsurf 0 1 0 1 1 2 3 4\nparm u 0 0 1 1\nend\n"}.load(t, "a.obj")
	wantEqual(t, "meshes", len(model.Meshes), 2)
	wantEqual(t, "the UV in the middle", tessellated(t, model, 2).UVs[0][4], mgl32.Vec2{2, 0.5})
	wantProblem(t, model.Diagnostics, "obj-trim", "line 13")
	wantProblem(t, model.Diagnostics, "obj-skipped", "line 16", "bspline")
}

func TestBadPatchFiles(t *testing.T) {
	all := patchFiles.with(files{"pipe.obj": halfPipe})
	for _, tc := range []struct{ name, old, wrong, place, cause string }{
		{"dome.bpt", "3 3\n0", "3 99\n0", "line 2", "from 1 to 20"},
		{"dome.bpt", "1\n", "1000000\n", "line 1", "cannot fit"},
		{"dome.bpt", "2 1 16", "2 1 nan", "line 9", "expected a number"},
		{"dome", ",16\n16", ",17\n16", "line 2", "uses vertex 17"},
		{"dome", "1\n1,", "1\n0,", "line 2", "uses vertex 0"},
		{"dome.obj", "deg 3 3", "deg 3", "line 19", "two degrees"},
		{"dome.obj", " -1\n", "\n", "line 19", "has 15 control points"},
		{"dome.obj", "parm u 0 1", "parm u 1 1", "line 20", "rising"},
		{"dome.obj", "surf 0 1", "surf 2 3", "line 19", "is empty"},
		{"pipe.obj", "0.70710678", "0", "line 14", "vertex 2 has the weight 0"},
	} {
		files{tc.name: strings.Replace(all[tc.name], tc.old, tc.wrong, 1)}.refuse(t, tc.name, tc.place, tc.cause)
	}
	wantProblem(t, files{"a.bpt": patchFiles["dome.bpt"] + "3 3\n"}.load(t, "a.bpt").Diagnostics, "patch-count", "line 19")
}

func FuzzPatches(f *testing.F) {
	f.Add(patchFiles["dome.bpt"])
	f.Add(patchFiles["dome"])
	f.Add(halfPipe)
	f.Fuzz(func(t *testing.T, text string) { files{"a.bpt": text}.survive(t, "a.bpt") })
}

func TestTheTeaSet(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs the tea set in the folder that PLINTH_CORPUS names")
	}
	type vec = mgl32.Vec3
	for _, tc := range []struct {
		name             string
		patches          int
		low, high, point vec // the point is patch 0 at (0.25, 0.75)
	}{
		{"teapot", 32, vec{-3, -2, 0}, vec{3.4332, 2, 3.15}, vec{1.336904, -0.568818, 2.473828}},
		{"teapot.bpt", 32, vec{-3, -2, 0}, vec{3.4332, 2, 3.15}, vec{1.336904, -0.568818, 2.473828}},
		{"teacup", 26, vec{-0.9773, 0, -0.9773}, vec{0.9773, 0.858, 0.9773}, vec{0.412766, 0.836648, -0.175621}},
		{"teaspoon", 16, vec{-0.1319, -1, -0.0848}, vec{0.1319, 0.2146, 0.0704}, vec{-0.051262, 0.07007, -0.053351}},
	} {
		model, err := loadAsset(t, filepath.Join(corpus, "patch", tc.name), "")
		must(t, err)
		wantNoProblem(t, model)
		mesh := tessellated(t, model, 8)
		box := scene.BoundsOf(mesh.Positions)
		wantEqual(t, tc.name+": patches", len(model.Meshes[0].Patches), tc.patches)
		wantEqual(t, tc.name+": triangles", mesh.TriangleCount(), tc.patches*2*8*8)
		wantEqual(t, tc.name+": turned outward", model.Meshes[0].Patches[0].Flipped, !strings.HasPrefix(tc.name, "teapot"))
		wantPoints(t, tc.name, []vec{box.Min, box.Max, mesh.Positions[6*9+2]}, tc.low, tc.high, tc.point)
		for v, normal := range mesh.Normals {
			if !(mgl32.Abs(normal.Len()-1) < 1e-5) {
				t.Fatalf("%s: the normal at %v is %v", tc.name, mesh.Positions[v], normal)
			}
			if p := mesh.Positions[v]; p == (vec{0, 0, 3.15}) && normal[2] < 0.9999 {
				t.Errorf("%s: the normal at the top of the lid is %v", tc.name, normal)
			}
		}
	}
}
