package format_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func contentOf(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func wantSameDMF(t *testing.T, got, want *scene.Model) {
	t.Helper()
	for _, file := range []*scene.DMF{got.DMF, want.DMF} {
		for i := range file.Parts {
			file.Parts[i].Line, file.Parts[i].Corners = 0, append([]scene.DMFCorner{}, file.Parts[i].Corners...)
		}
		for i := range file.Bones {
			file.Bones[i].Line = 0
		}
		slices.SortStableFunc(file.Unknown, func(a, b scene.DMFUnknown) int {
			return strings.Compare(fmt.Sprint(a.Section, a.Index), fmt.Sprint(b.Section, b.Index))
		})
	}
	if !reflect.DeepEqual(got.DMF, want.DMF) || !reflect.DeepEqual(got.Shapes, want.Shapes) {
		t.Errorf("got\n%+v %+v\nwant\n%+v %+v", got.DMF, got.Shapes, want.DMF, want.Shapes)
	}
}

// The editor that made the real files is the reference for the layout too.
func TestRealDMFFilesAreWrittenAsTheyWere(t *testing.T) {
	for _, name := range []string{"Model_Barrel.dmf", "Model_Crate.dmf", "Model_Test.dmf"} {
		path := filepath.Join(corpus(t), "dmf", name)
		source, err := loadAsset(t, path, "")
		must(t, err)
		saved := save(t, source, name)
		model := reopen(t, saved)
		wantNoProblem(t, model)
		wantEqual(t, "losses", len(saved.Losses), 0)
		wantSameDMF(t, model, source)
		unsigned := strings.NewReplacer("(-0)", "(0)")
		wantEqual(t, name+" is the same text", unsigned.Replace(contentOf(t, saved.Files[0])) == unsigned.Replace(contentOf(t, path)), true)
	}
}

func TestDMFIsWrittenInTheEnginesEncodingWithoutDefaults(t *testing.T) {
	source := files{"a.dmf": "\ufeffDMF1 BoundMultiplier(1) <Part> Name(café €名) MaxDetailLevel(2) TextureOverride[1](-1) " +
		"<Triangle> X[1](1E-07) CR[0](1) Y[2](0,5) V1[2](2) <Future> Flag(on)"}.load(t, "a.dmf")
	saved := save(t, source, "b.dmf")
	wantLoss(t, saved, "Windows-1252")
	wantEqual(t, "the file", contentOf(t, saved.Files[0]), strings.ReplaceAll("DMF1\nFilterType(None)\nCullingType(AABB)\n<Part> Name(caf\xe9 \x80_)"+`
	<Triangle>
		X[0](0) Y[0](0) Z[0](0) NX[0](0) NY[0](0) NZ[0](0)
		X[1](0.0000001) Y[1](0) Z[1](0) NX[1](0) NY[1](0) NZ[1](0)
		X[2](0) Y[2](0.5) Z[2](0) NX[2](0) NY[2](0) NZ[2](0) U1[2](0) V1[2](2)
		<Future>
		Flag(on)
`, "\n", "\r\n"))
}

// dmf writes sections in any order, with any of their properties and some outside the grammar.
func (m maker) dmf() string {
	var text strings.Builder
	some := func(names, index string, value func() string) {
		for name := range strings.FieldsSeq(names) {
			if m.IntN(3) > 0 {
				fmt.Fprintf(&text, "%s%s(%s) ", name, index, value())
			}
		}
	}
	number := func() string {
		return fmt.Sprintf("%.*g", 1+m.IntN(9), m.NormFloat64()*[]float64{0, 1, 1e-6, 1e4}[m.IntN(4)])
	}
	whole := func() string { return fmt.Sprint(m.IntN(4) - 1) }
	word := func() string { return []string{"", " two words ", "Ünï", "Alpha"}[m.IntN(4)] }
	section := func(tag string) {
		some("Extra", "[2]", word)
		if m.IntN(6) == 0 {
			text.WriteString("<Later> X(5) ")
		}
		text.WriteString("\n" + tag)
	}
	text.WriteString("DMF1 ")
	some("FilterType CullingType", "", word)
	some("BoundMultiplier", "", number)
	for i := range 1 + m.IntN(8) {
		switch min(i, 1) * m.IntN(3) {
		case 0:
			section("<Part>")
			some("Name", "", word)
			some("Texture Shader", fmt.Sprintf("[%d]", m.IntN(16)), word)
			some("TextureOverride", fmt.Sprintf("[%d]", m.IntN(16)), whole)
			some("MinDetailLevel MaxDetailLevel", "", whole)
			for range 1 - min(i, 1) + m.IntN(3) {
				section("<Triangle>")
				for corner := range 3 {
					some("X Y Z NX NY NZ U1 V1 U2 V2 CR CG CB CA AX AY AZ AW BX BY BZ BW BDX BDY BDZ BDW", fmt.Sprintf("[%d]", corner), number)
				}
			}
		case 1:
			section("<Bone>")
			some("Name", "", word)
			some("ParentIndex", "", whole)
			some("ObjectSpaceX ObjectSpaceZ ParentSpaceX ParentSpaceY YAxisX YAxisY ZAxisY ZAxisZ Length UserDataX UserDataZ", "", number)
		case 2:
			section("<Shape>")
			some("Name", "", word)
			some("ShapeType CollisionType", "", whole)
			some("Radius HalfWidth HalfHeight HalfDepth PosX PosZ XAxisZ YAxisZ ZAxisX ZAxisZ", "", number)
			for range m.IntN(3) {
				section("<Point>")
				some("X Y Z DX DY DZ", "", number)
			}
		}
	}
	return text.String()
}

func TestRandomDMFFilesSurvive(t *testing.T) {
	for seed := range uint64(100) {
		source := files{"a.dmf": maker{rand.New(rand.NewPCG(seed, 1))}.dmf()}.load(t, "a.dmf")
		wantSameDMF(t, reopen(t, save(t, source, "b.dmf")), source)
	}
}

func TestBonesOfAnotherFormatInDMF(t *testing.T) {
	source := files{"a.md5mesh": `MD5Version 10 numJoints 2 numMeshes 1 joints { "hip" -1 ( 0 0 0 ) ( 0 0 0 ) "head" 0 ( 0 0 2 ) ( 0 0 0 ) }
		mesh { numverts 3 vert 0 ( 0 0 ) 0 1 vert 1 ( 0 0 ) 1 1 vert 2 ( 0 0 ) 2 1 numtris 1 tri 0 0 1 2
		numweights 3 weight 0 0 1 ( 0.25 0.5 1 ) weight 1 1 1 ( 0 0 0 ) weight 2 1 1 ( 0 1 0 ) }`}.load(t, "a.md5mesh")
	file := reopen(t, save(t, source, "b.dmf")).DMF
	hip, head, corner := file.Bones[0], file.Bones[1], file.Parts[0].Corners[0]
	wantPoints(t, "the hip", []mgl32.Vec3{hip.ObjectSpace, hip.ZAxis, {hip.Length}}, mgl32.Vec3{}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{2})
	wantPoints(t, "the head", []mgl32.Vec3{head.ObjectSpace, head.ParentSpace, {float32(head.Parent)}}, mgl32.Vec3{0, 2, 0}, mgl32.Vec3{}, mgl32.Vec3{})
	inBone := hip.YAxis.Cross(hip.ZAxis).Mul(corner.Bone[0]).Add(hip.YAxis.Mul(corner.Bone[1])).Add(hip.ZAxis.Mul(corner.Bone[2]))
	wantPoints(t, "the corner, by way of its bone", []mgl32.Vec3{inBone}, mgl32.Vec3{0.5, 1, -0.25})
	wantEqual(t, "the bones of two corners", [2]float32{corner.Bone[3], file.Parts[0].Corners[1].Bone[3]}, [2]float32{0, 1})
}

// One part is left out and one is attached, so that their count is the file's own.
func TestADMFIsWrittenWithItsAttachments(t *testing.T) {
	source := files{
		"a.dmf":     "DMF1 <Part> Name(near) <Triangle> X[1](1) Y[2](1) <Part> Name(far) MaxDetailLevel(0) <Triangle> X[1](1) Y[2](1)",
		"a.dmf.dei": "asset model.thing.a {\n attach square { path = \"b.obj\" }\n}",
		"b.obj":     "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n",
	}.load(t, "a.dmf")
	wantEqual(t, "corners", len(frontCorners(t, reopen(t, save(t, source, "c.dmf")), "", 0)), 9)
}
