package format_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
)

const dmfTriangle = "<Triangle> X[0](0.5) Y[0](0) Z[0](2) X[1](0) Y[1](1) Z[1](2) X[2](1) Y[2](1) Z[2](2)\n"

const wholeDMF = `DMF1
FilterType(Alpha) CullingType(Radius) BoundMultiplier(1.5)
<Shape> Name(Hull) ShapeType(8) CollisionType(2) Radius(3) HalfWidth(4) HalfHeight(5) HalfDepth(6)
PosX(1) PosY(2) PosZ(3) XAxisX(0) XAxisZ(1) ZAxisX(-1) ZAxisZ(0)
<Point> X(1) Y(2) Z(3) DX(4) DY(5) DZ(6)
<Bone> Name(Arm) ParentIndex(-1) ObjectSpaceX(1) ParentSpaceY(2) YAxisY(0) YAxisZ(-1) ZAxisY(1) ZAxisZ(0) Length(2) UserDataZ(7)
<Part> Name(Côté gauche)
Texture[0](wood) Texture[1](light) Texture[15](last) TextureOverride[3](4)
Shader[0](M_Diffuse_2Tex) Shader[15](Other) MinDetailLevel(1) MaxDetailLevel(2)
<Triangle>
X[0](0.5) Y[0](-0) Z[0](2) NX[0](0) NY[0](0.6) NZ[0](-0.8) U1[0](0.25) V1[0](0.75) U2[0](3) V2[0](4)
CR[0](0.1) CG[0](0.2) CB[0](0.3) CA[0](0.4) AX[0](1) AY[0](2) AZ[0](3) AW[0](4) BX[0](5) BY[0](6) BZ[0](7) BW[0](8)
BDX[0](9) BDY[0](10) BDZ[0](11) BDW[0](0)
X[1](0) Y[1](1) Z[1](2)
X[2](1) Y[2](1) Z[2](2)
`

var dmfTextures = files{"wood.png": pixels(red), "light.png": pixels(green)}

func loadDMF(t *testing.T, text string) *scene.Model {
	t.Helper()
	return dmfTextures.with(files{"m.dmf": text}).load(t, "m.dmf")
}

func TestDMFKeepsAllThatTheFileSays(t *testing.T) {
	model := loadDMF(t, wholeDMF)
	wantNoProblem(t, model)
	file, part := model.DMF, model.DMF.Parts[0]
	wantEqual(t, "properties", fmt.Sprint(file.FilterType, " ", file.CullingType, " ", file.BoundMultiplier), "Alpha Radius 1.5")
	wantEqual(t, "name", part.Name, "Côté gauche")
	wantEqual(t, "textures", part.Textures, [16]string{"wood", "light", 15: "last"})
	wantEqual(t, "shaders", part.Shaders, [16]string{"M_Diffuse_2Tex", 15: "Other"})
	wantEqual(t, "overrides", [2]int(part.Overrides[2:4]), [2]int{-1, 4})
	wantEqual(t, "detail", part.Detail, scene.DetailRange{Min: 1, Max: 2})
	wantEqual(t, "first corner", part.Corners[0], scene.DMFCorner{
		Position: mgl64.Vec3{0.5, 0, 2}, Normal: mgl32.Vec3{0, 0.6, -0.8}, UV: [2]mgl32.Vec2{{0.25, 0.75}, {3, 4}},
		Color: mgl32.Vec4{0.1, 0.2, 0.3, 0.4}, A: mgl32.Vec4{1, 2, 3, 4}, B: mgl32.Vec4{5, 6, 7, 8}, Bone: mgl32.Vec4{9, 10, 11, 0}, HasBone: true,
	})
	wantEqual(t, "a corner of defaults", part.Corners[1], scene.DMFCorner{Position: mgl64.Vec3{0, 1, 2}, Color: mgl32.Vec4{1, 1, 1, 1}})
	wantEqual(t, "bone", file.Bones[0], scene.DMFBone{
		Name: "Arm", Line: 6, Parent: -1, ObjectSpace: mgl32.Vec3{1, 0, 0}, HasObjectSpace: true, ParentSpace: mgl32.Vec3{0, 2, 0},
		YAxis: mgl32.Vec3{0, 0, -1}, ZAxis: mgl32.Vec3{0, 1, 0}, Length: 2, UserData: mgl32.Vec3{0, 0, 7},
	})
	want := []scene.Shape{{
		Name: "Hull", Type: 8, CollisionType: 2, Radius: 3, HalfSize: mgl32.Vec3{4, 5, 6}, Position: mgl32.Vec3{1, 2, -3},
		Axes:   [3]mgl32.Vec3{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
		Points: []scene.ShapePoint{{Position: mgl32.Vec3{1, 2, -3}, Direction: mgl32.Vec3{4, 5, -6}}},
	}}
	if !reflect.DeepEqual(model.Shapes, want) {
		t.Errorf("shapes: got %+v", model.Shapes)
	}
}

func TestDMFIsMirroredAndRewound(t *testing.T) {
	model := loadDMF(t, wholeDMF)
	wantPoints(t, "corners", corners(t, model, "", 0), mgl32.Vec3{0.5, 0, -2}, mgl32.Vec3{1, 1, -2}, mgl32.Vec3{0, 1, -2})
	wantPoints(t, "a given normal, and two of the face's", model.Meshes[0].Normals, mgl32.Vec3{0, 0.6, 0.8}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0, 0, 1})
	wantEqual(t, "alpha", model.Materials[0].Alpha, scene.Blend)
}

func TestDMFShaderDecidesWhatTheChannelsMean(t *testing.T) {
	for _, tc := range []struct{ shader, second, want string }{
		{"M_Diffuse_0Tex", "light", ""},
		{"M_Diffuse_1Tex", "light", "diffuse:0 "},
		{"m_diffuse_2tex", "light", "diffuse:0 light:1 "},
		{"M_Bump", "light", "diffuse:0 normal:0 "},
		{"M_Diffuse_1Tex", "Gone_Normal", "diffuse:0 "},
		{"", "", "diffuse:0 "},
	} {
		model := loadDMF(t, fmt.Sprintf("DMF1 <Part> Shader[0](%s) Texture[0](wood) Texture[1](%s)", tc.shader, tc.second)+dmfTriangle)
		got := ""
		for kind, use := range model.Materials[0].Maps {
			if use.Image != nil {
				got += fmt.Sprintf("%v:%d ", scene.MapKind(kind), use.UVSet)
			}
		}
		wantEqual(t, tc.shader+" with "+tc.second, got, tc.want)
		wantNoProblem(t, model)
	}
}

func TestDMFDetailLevels(t *testing.T) {
	model := loadDMF(t, "DMF1 <Part> MaxDetailLevel(0)"+dmfTriangle+"<Part> MinDetailLevel(1)"+dmfTriangle+dmfTriangle)
	state := anim.NewMaterialState(model)
	wantEqual(t, "by default", anim.Measure(model, posed(t, model, "", 0), state).Triangles, 2)
	anim.ShowDetail(model, state, 0)
	wantEqual(t, "at level 0", anim.Measure(model, posed(t, model, "", 0), state).Triangles, 1)
	wantEqual(t, "with only a low level", len(corners(t, loadDMF(t, "DMF1 <Part> MaxDetailLevel(0)"+dmfTriangle), "", 0)), 3)
}

func TestDMFBones(t *testing.T) {
	// The child comes first. Its parent runs 2 up from (1, 0, 0) with its Y along -Z, so the child starts at (1, 2, -0.5).
	model := loadDMF(t, `DMF1
<Bone> Name(child) ParentIndex(1) ParentSpaceY(0.5)
<Bone> Name(parent) ObjectSpaceX(1) ZAxisY(1) ZAxisZ(0) YAxisY(0) YAxisZ(-1) Length(2)
<Bone> Name(ring) ParentIndex(2)
<Part> <Triangle> X[0](1) BDX[0](0) X[1](2) BDW[1](7) Y[2](3)`)
	wantPoints(t, "the child's start", []mgl32.Vec3{posed(t, model, "", 0).NodeMatrix(model.FindNode("child")).Col(3).Vec3()}, mgl32.Vec3{1, 2, 0.5})
	wantProblem(t, model.Diagnostics, "bone-parent", "line 4")
	wantEqual(t, "bones", model.BoneCount(), 3)

	lift := scene.Channel{Node: model.FindNode("parent"), Times: []float32{0}, Values: []float32{1, 10, 0}}
	model.Clips = []scene.Clip{{Name: "lift", Channels: []scene.Channel{lift}}}
	wantPoints(t, "only the corner on bone 0 moves", corners(t, model, "lift", 0), mgl32.Vec3{1, 10, 0}, mgl32.Vec3{0, 3, 0}, mgl32.Vec3{2, 0, 0})
}

func TestDMFAsPeopleSaveIt(t *testing.T) {
	head, sections, _ := strings.Cut(wholeDMF, "<Shape>")
	shape, rest, _ := strings.Cut(sections, "<Bone>")
	forms := savedForms(wholeDMF)
	forms["decimal commas"] = strings.ReplaceAll(wholeDMF, ".", ",")
	forms["lower case"] = strings.NewReplacer("<Triangle>", "<tRIANGLE>", "X[", "x[", "Name", "NAME", "<Part>", "<part>", "Texture", "texture").Replace(wholeDMF)
	forms["one long line"] = strings.NewReplacer("\n", "", ") ", ")", "> ", ">").Replace(wholeDMF)
	forms["spaces between tokens"] = strings.NewReplacer("[", " [ ", "](", "]\n(").Replace(wholeDMF)
	forms["sections in another order"] = head + "<Bone>" + rest + "<Shape>" + shape
	forms["unknown things"] = strings.NewReplacer("<Part>", "<Light> Name(sun) X(5) <Part> Glow[2](yes)", "X[1](0)", "Q[1](7) X[1](0)").Replace(wholeDMF)
	forms["other ways to write numbers"] = strings.NewReplacer("(0.5)", "(.5)", "(2)", "(+2)", "(0.25)", "(25e-02)", "X[1](0)", "X[1]()", "Y[1](1)", "Y[1]( 1.0 )").Replace(wholeDMF)
	forms["no index"] = strings.ReplaceAll(wholeDMF, "[0]", "")

	essence := func(m *scene.Model) string {
		part, bone := m.DMF.Parts[0], m.DMF.Bones[0]
		part.Line, bone.Line = 0, 0
		return fmt.Sprint(part, bone, m.Shapes, m.Meshes[0].Positions, m.Diagnostics)
	}
	want := essence(loadDMF(t, wholeDMF))
	for name, text := range forms {
		wantEqual(t, name, essence(loadDMF(t, text)), want)
	}
	wantEqual(t, "what is unknown", fmt.Sprint(loadDMF(t, forms["unknown things"]).DMF.Unknown),
		"[{Bone 0 <Light>} {Bone 0 Name(sun)} {Bone 0 X(5)} {Part 0 Glow[2](yes)} {Triangle 0 Q[1](7)}]")
}

func TestDMFWarnsAndSkips(t *testing.T) {
	model := loadDMF(t, "DMF1\n<Part> Texture[16](wood)\n"+dmfTriangle+"X[3](99)\nTexture[0](wood)")
	wantProblem(t, model.Diagnostics, "dmf-index", "line 2", "Texture[16]")
	wantProblem(t, model.Diagnostics, "dmf-index", "line 4", "X[3]")
	wantProblem(t, model.Diagnostics, "dmf-misplaced", "line 5")
	wantEqual(t, "texture", model.DMF.Parts[0].Textures[0], "")
}

func TestBadDMFNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"DDMF\x08XTRACKER":                          `line 1: it begins with "DDMF\bXTR" and not "DMF1"`,
		"DMF1\n<Part>\n<Triangle>\nX[0](0.2":        "line 4: the file is cut off inside a value",
		"DMF1\r<Part>\r<Tri":                        "line 3: the file is cut off inside a section tag",
		"DMF1\n<Part>\n<Triangle> X[0]":             `line 3: the file is cut off after "X"`,
		"DMF1\n<Part>\n<Triangle>\n\nY[1](abc)":     `line 5: the value of Y is "abc", which is not a number`,
		"DMF1\n<Part>\n<Triangle> X[0](NaN)":        "line 3: the value of X",
		"DMF1\n<Part>\n<Triangle> X[0](1e39)":       "line 3: the value of X",
		"DMF1\n<Part> Name(a\nShader[0](b)":         `line 2: a value has no closing ')'`,
		"DMF1\n<Part> Name(a))":                     `line 2: ')' stands where`,
		"DMF1\n<Part>\n<Triangle> X[one](1)":        `line 3: the index "one" is not a number`,
		"DMF1\n\n<Triangle>":                        "line 3: a <Triangle> comes before any <Part>",
		"DMF1\n<Point>":                             "line 2: a <Point> comes before any <Shape>",
		"DMF1\nFilterType(None)\n<Part> Name(bare)": "it holds no mesh and no skeleton",
		"": "the file is empty",
	} {
		files{"m.dmf": text}.refuse(t, "m.dmf", want)
	}
}

func TestDMFFarFromTheOrigin(t *testing.T) {
	model := loadDMF(t, "DMF1 <Part> <Triangle> X[0](5000000) X[1](5000000.02) X[2](5000000) Y[2](0.02) Z[0](10) Z[1](10) Z[2](10)")
	if model.Origin.Sub(mgl64.Vec3{5000000.01, 0.01, -10}).Len() > 1e-6 {
		t.Errorf("the origin is %v", model.Origin)
	}
	wantPoints(t, "corners", corners(t, model, "", 0), mgl32.Vec3{-0.01, -0.01, 0}, mgl32.Vec3{-0.01, 0.01, 0}, mgl32.Vec3{0.01, -0.01, 0})
}

func TestDMFCutOffAnywhere(t *testing.T) { files{"m.dmf": wholeDMF}.surviveCuts(t, "m.dmf", "m.dmf") }

func FuzzDMF(f *testing.F) {
	f.Add(wholeDMF[4:])
	f.Fuzz(func(t *testing.T, text string) { files{"m.dmf": "DMF1" + text}.survive(t, "m.dmf") })
}
