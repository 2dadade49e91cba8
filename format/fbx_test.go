package format_test

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

//go:embed testdata/skin.fbx
var skinFBX string

func TestFBXUnderAnyName(t *testing.T) {
	for name, given := range map[string]files{
		"a.fbx": {"a.fbx": skinFBX}, "wrong 100% 名.OBJ": {"wrong 100% 名.OBJ": skinFBX}, "a.zip": {"a.zip": files{"in/a.fbx": skinFBX}.zipped(t)},
	} {
		model := given.load(t, name)
		wantEqual(t, "problems", len(model.Diagnostics), 1)
		wantProblem(t, model.Diagnostics, "weights-sum", "1 vertices") // the file has such a one on purpose
		wantEqual(t, "format", model.Format, "fbx")
		wantEqual(t, "duration", model.Clips[0].Duration, 1)
		wantPoints(t, name, corners(t, model, "rig|slide", 0.25),
			mgl32.Vec3{1, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{1, 1, 0}, mgl32.Vec3{0, 10, 0}, mgl32.Vec3{2, 10, 0}, mgl32.Vec3{0, 12, 0})
		wantEqual(t, "uv, from the top", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.5, 0.75})
		wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, red)
		wantEqual(t, "colour under a texture", model.MaterialOf(0, scene.None).Color, mgl32.Vec4{1, 1, 1, 1})
	}
}

func TestAPackageDrawsARigidMeshFromItsRawVertices(t *testing.T) {
	model := files{"a.fbx": skinFBX, "Info": metadata + "asset model.thing.a { path = a.fbx  render { pass p { meshes <rigid> } } }"}.loadPack(t)
	wantPoints(t, "corners", corners(t, model, "@0", 0.5), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{0, 2, 0})
}

type point = mgl32.Vec3

func TestFBXTransformStack(t *testing.T) {
	for name, tc := range map[string]struct {
		properties []any
		want       [3]point
	}{
		// XYZ turns about X first: +Y goes to +Z and stays, and +X then goes to +Y.
		"XYZ":            {[]any{"Lcl Rotation", 90, 0, 90}, [3]point{{}, {0, 1, 0}, {0, 0, 1}}},
		"ZYX":            {[]any{"Lcl Rotation", 90, 0, 90, "RotationOrder", 5}, [3]point{{}, {0, 0, 1}, {-1, 0, 0}}},
		"inactive":       {[]any{"Lcl Rotation", 90, 0, 90, "RotationOrder", 5, "PreRotation", 0, 45, 0, "RotationActive", 0}, [3]point{{}, {0, 1, 0}, {0, 0, 1}}},
		"pre and post":   {[]any{"PreRotation", 90, 0, 0, "PostRotation", 0, 0, 90}, [3]point{{}, {0, 0, -1}, {1, 0, 0}}},
		"rotation pivot": {[]any{"Lcl Rotation", 0, 0, 90, "RotationPivot", 1, 0, 0, "RotationOffset", 0, 0, 5}, [3]point{{1, -1, 5}, {1, 0, 5}, {0, -1, 5}}},
		"scaling pivot":  {[]any{"Lcl Scaling", 3, 2, 1, "ScalingPivot", 1, 0, 0, "ScalingOffset", 0, 4, 0}, [3]point{{-2, 4, 0}, {1, 4, 0}, {-2, 6, 0}}},
		"geometric":      {[]any{"Lcl Rotation", 0, 0, 90, "GeometricTranslation", 2, 0, 0, "GeometricScaling", 3, 1, 1}, [3]point{{0, 2, 0}, {0, 5, 0}, {-1, 2, 0}}},
		"mirrored":       {[]any{"GeometricScaling", -1, 1, 1}, [3]point{{0, 1, 0}, {-1, 0, 0}, {}}}, // which still faces +Z
	} {
		triangleFBX(tc.properties...).each(t, nil, func(t *testing.T, model *scene.Model) {
			wantPoints(t, name, corners(t, model, "", 0), tc.want[:]...)
			wantNoProblem(t, model)
		})
	}
}

func TestFBXAxesAndUnits(t *testing.T) {
	f := triangleFBX("Lcl Translation", 0, 0, 7)
	f.settings = []any{"UpAxis", 2, "FrontAxis", 1, "FrontAxisSign", -1, "UnitScaleFactor", 2.54}
	f.each(t, nil, func(t *testing.T, model *scene.Model) {
		wantPoints(t, "Z up", corners(t, model, "", 0), point{0, 7, 0}, point{1, 7, 0}, point{0, 7, -1})
		wantEqual(t, "an inch", model.MetresPerUnit, 0.0254)
	})
	inPackage := files{"a.fbx": f.text(), "Info": metadata + "asset model.thing.a { path = a.fbx }"}.loadPack(t)
	wantPoints(t, "front and up replace the axes", corners(t, inPackage, "", 0), point{}, point{1, 0, 0}, point{0, 1, 0})
	attached := files{"a.fbx": f.text(), "b.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "b.obj.dei": "asset model.b { attach a { path = a.fbx } }"}.load(t, "b.obj")
	wantPoints(t, "a stored attachment has not turned", corners(t, attached, "", 0)[3:], point{0, 0, 7}, point{1, 0, 7}, point{0, 1, 7})
}

// stretchedArm has a parent that grows to three times its length along X, and a child 1 along that, turned toward Y.
func stretchedArm(inheritType int) fbxFile {
	f := triangleFBX("Lcl Translation", 1, 0, 0, "Lcl Rotation", 0, 0, 90, "InheritType", inheritType).add(fbxModel(3, "parent", "Lcl Scaling", 1, 1, 1))
	f.links = oo(3, 0, 1, 3, 2, 1)
	return f.animate(3, "Lcl Scaling", 1, linearKeys(0, 1, 1, 3))
}

func TestFBXInheritModes(t *testing.T) {
	for inheritType, want := range [][]point{
		{{3, 0, 0}, {3, 3, 0}, {2, 0, 0}}, // the child's own X is stretched
		{{3, 0, 0}, {3, 1, 0}, {0, 0, 0}}, // the parent's X is
		{{3, 0, 0}, {3, 1, 0}, {2, 0, 0}}, // neither is
	} {
		model := files{"a.fbx": stretchedArm(inheritType).text()}.load(t, "a.fbx")
		wantPoints(t, fmt.Sprint("InheritType ", inheritType), corners(t, model, "take", 1), want...)
		saved := save(t, model, "a.glb")
		wantEqual(t, "Khronos' verdict", khronosErrors(t, saved.Files[0]), "")
		for _, seconds := range []float64{0, 0.5, 1} {
			wantPoints(t, "as a GLB", corners(t, reopen(t, saved), "take", seconds), corners(t, model, "take", seconds)...)
		}
	}
}

func TestFBXKeys(t *testing.T) {
	const constant, constantNext, user, tcb, auto, clamped, weighted = 0x2, 0x102, 0x408, 0x208, 0x2108, 0x6108, 0x3000408
	none := floatBits{0, 0, 0, 0}
	beyond := func(kind byte, repetitions int) fbxRecord {
		return linearKeys(0, 0, 1, 4).with(rec("Post-Extrapolation").with(rec("Type", letter(kind)), rec("Repetition", repetitions)))
	}
	for name, tc := range map[string]struct {
		curve    fbxRecord
		at, want float64
	}{
		"linear":            {linearKeys(0, 2, 4, 10), 1, 4},
		"stepped":           {keys(constant, none, 0, 2, 1, 10), 0.99, 2},
		"stepped, on a key": {keys(constant, none, 0, 2, 1, 10, 2, 3), 1, 10},
		"stepped early":     {keys(constantNext, none, 0, 2, 1, 10), 0.01, 10},
		"eased":             {keys(user, none, 0, 0, 4, 32), 1, 5},                 // 32 (3/16 - 2/64)
		"slopes":            {keys(user, floatBits{8, 0, 0, 0}, 0, 0, 2, 0), 1, 2}, // 8 * 2 (1/8 - 2/4 + 1/2)
		"automatic":         {keys(auto, none, 0, 0, 1, 8, 2, 8, 3, 0), 1.5, 9},    // slopes of 4 and -4
		"clamped":           {keys(clamped, none, 0, 0, 1, 8, 2, 8, 3, 0), 1.5, 8}, // no overshoot
		"tension of a half": {keys(tcb, floatBits{0.5, 0, 0, 0}, 0, 0, 1, 8, 2, 8, 3, 0), 1.5, 8.5},
		"held":              {beyond('C', -1), 2.25, 4},
		"repeated":          {beyond('R', -1), 2.25, 1},
		"repeated once":     {beyond('R', 1), 2.25, 4},
		"mirrored":          {beyond('M', -1), 1.25, 3},
		"repeated, offset":  {beyond('A', -1), 2.25, 9},
		"slope kept":        {beyond('K', -1), 3, 12},
		// Handles of 0.9 and 0.1 put the middle of the Bezier curve at 3/8 (0.9 + 0.9) + 1/8 of the time.
		"weighted": {keys(weighted, floatBits{0, 0, math.Float32frombits(9000 | 1000<<16), 0}, 0, 0, 1, 8), 0.8, 4},
	} {
		sliding(4, tc.curve).each(t, nil, func(t *testing.T, model *scene.Model) {
			if got := float64(corners(t, model, "take", tc.at)[0].X()); !(math.Abs(got-tc.want) < 0.01) {
				t.Errorf("%s: x = %v at %v s, want %v", name, got, tc.at, tc.want)
			}
		})
	}
}

func wantNear(t *testing.T, what string, got, want point) {
	t.Helper()
	if !(got.Sub(want).Len() < 2e-3) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestFBXRotationsAreFollowedBetweenKeys(t *testing.T) {
	turning := func(f fbxFile, curve fbxRecord) *scene.Model {
		return files{"a.fbx": f.animate(1, "Lcl Rotation", 4, fbxRecord{}, fbxRecord{}, curve).text()}.load(t, "a.fbx")
	}
	wantNear(t, "three quarters of a turn", corners(t, turning(triangleFBX(), linearKeys(0, 0, 4, 1080)), "take", 1)[1], point{0, -1, 0})
	door := turning(triangleFBX("RotationPivot", 1, 0, 0), linearKeys(0, 0, 3, 90))
	wantNear(t, "30 degrees about the hinge", corners(t, door, "take", 1)[0], point{1 - 0.8660254, -0.5, 0})
	wrapped := turning(triangleFBX(), linearKeys(0, 170, 1.0/30, -170))
	wantNear(t, "sampled angles that wrap", corners(t, wrapped, "take", 1.0/60)[1], point{-1, 0, 0})
}

func TestFBXLayersAndTakes(t *testing.T) {
	layered := func(property string, base, above fbxRecord, properties ...any) *scene.Model {
		f := triangleFBX("Lcl Scaling", 1, 1, 1).animate(1, property, 1, base).add(fbxObject("AnimationLayer", 902, "", "", props(properties...))).link(902, 900)
		return files{"a.fbx": f.curves(902, 1, property, above).text()}.load(t, "a.fbx")
	}
	two, ten := linearKeys(0, 2), linearKeys(0, 10)
	for want, properties := range map[float32][]any{4.5: {"Weight", 25}, 10: {"BlendMode", 1}, 4: {"BlendMode", 2, "Weight", 25}, 2: {"Mute", 1}} {
		wantNear(t, fmt.Sprint(properties), corners(t, layered("Lcl Translation", two, ten, properties...), "take", 0)[0], point{want, 0, 0})
	}
	wantNear(t, "60 and half of 60 degrees", corners(t, layered("Lcl Rotation", linearKeys(0, 60), linearKeys(0, 60), "Weight", 50), "take", 0)[2], point{0, 0, 1})
	wantNear(t, "2 times the root of 9", corners(t, layered("Lcl Scaling", two, linearKeys(0, 9), "Weight", 50, "ScaleAccumulationMode", 0), "take", 0)[1], point{6, 0, 0})

	// Assimp drops the first two takes, so the third has always been @0.
	f := triangleFBX().add(fbxObject("AnimationStack", 10, "empty", ""), fbxObject("AnimationStack", 11, "still", ""), fbxObject("AnimationLayer", 12, "", ""))
	f = f.add(fbxObject("AnimationStack", 13, "late", "", props("LocalStart", ticks(2), "LocalStop", ticks(5))), fbxObject("AnimationLayer", 14, "", "")).link(12, 11, 14, 13)
	f = f.curves(12, 1, "Lcl Translation", linearKeys(0, 0), linearKeys(0, 0), linearKeys(0, 0)).curves(14, 1, "Lcl Translation", linearKeys(0, 0, 10, 10))
	f.each(t, nil, func(t *testing.T, model *scene.Model) {
		wantEqual(t, "clips", clipNames(model), "late still")
		wantEqual(t, "duration", model.Clips[0].Duration, 3)
		wantNear(t, "time counts from the start", corners(t, model, "late", 1)[0], point{3, 0, 0})
	})
}

func TestFBXHiddenNodes(t *testing.T) {
	triangles := func(model *scene.Model, clip string, seconds float64) int {
		return anim.Measure(model, posed(t, model, clip, seconds), anim.NewMaterialState(model)).Triangles
	}
	f := triangleFBX().add(fbxModel(3, "parent", "Visibility", 0))
	f.links = oo(3, 0, 1, 3, 2, 1)
	model := files{"a.fbx": f.text()}.load(t, "a.fbx")
	wantEqual(t, "below a hidden node", triangles(model, "", 0), 0)
	wantEqual(t, "it can be shown", model.Parts[0].Optional, true)

	model = files{"a.fbx": f.animate(3, "Visibility", 3, keys(2, floatBits{0, 0, 0, 0}, 0, 0, 1, 1, 2, 0)).text()}.load(t, "a.fbx")
	wantEqual(t, "at rest", triangles(model, "", 0), 0)
	for seconds, want := range map[float64]int{0.9: 0, 1: 1, 1.9: 1, 2.1: 0} {
		wantEqual(t, fmt.Sprint("at ", seconds), triangles(model, "take", seconds), want)
	}
	wantPoints(t, "nothing is drawn", corners(t, model, "take", 0), point{}, point{}, point{})
	saved := save(t, model, "a.glb")
	wantEqual(t, "the validator's errors", khronosErrors(t, saved.Files[0]), "")
	exported := reopen(t, saved)
	wantEqual(t, "in GLB", fmt.Sprint(triangles(exported, "", 0), triangles(exported, "take", 1.9), triangles(exported, "take", 2.1)), "0 1 0")
}

// roof is two triangles that share the edge from point 0 to point 1, and face +Z and +Y.
func roof(elements ...fbxRecord) fbxFile {
	return triangleFBX().shaped(append(elements, rec("Vertices", []float64{0, 0, 0, 1, 0, 0, 0, -1, 0, 0, 0, -1}),
		rec("PolygonVertexIndex", []int32{1, 0, -3, 0, 1, -4}), rec("Edges", []int32{0, 1, 2, 4, 5}))...)
}

func cornerValues[T any](mesh *scene.Mesh, values []T) (all []T) {
	for _, index := range mesh.Indices {
		all = append(all, values[index])
	}
	return all
}

func TestFBXMappings(t *testing.T) {
	x, y, z, ridge := point{1, 0, 0}, point{0, 1, 0}, point{0, 0, 1}, point{0, math.Sqrt2 / 2, math.Sqrt2 / 2}
	axes := rec("Normals", []float64{1, 0, 0, 0, 1, 0, 0, 0, 1})
	indexed := func(mapping string, indices ...int32) fbxRecord {
		return layerElement("Normal", mapping, axes, rec("NormalsIndex", indices))
	}
	for name, tc := range map[string]struct {
		element fbxRecord
		want    []point
	}{
		"all the same":     {layerElement("Normal", "AllSame", axes), []point{x, x, x, x, x, x}},
		"by polygon":       {layerElement("Normal", "ByPolygon", axes), []point{x, x, x, y, y, y}},
		"by point":         {indexed("ByVertice", 2, 1, 0, 0), []point{y, z, x, z, y, x}},
		"by corner":        {indexed("ByPolygonVertex", 0, 1, 2, 2, 2, 1), []point{x, y, z, z, z, y}},
		"misnamed":         {indexed("ByPolygon", 0, 1, 2, 2, 2, 1), []point{x, y, z, z, z, y}},
		"by edge":          {indexed("ByEdge", 0, 1, 1, 2, 2), []point{x, y, y, x, z, z}},
		"a soft edge":      {layerElement("Smoothing", "ByEdge", rec("Smoothing", []int32{1, 0, 0, 0, 0})), []point{ridge, ridge, z, ridge, ridge, y}},
		"a shared group":   {layerElement("Smoothing", "ByPolygon", rec("Smoothing", []int32{3, 6})), []point{ridge, ridge, z, ridge, ridge, y}},
		"different groups": {layerElement("Smoothing", "ByPolygon", rec("Smoothing", []int32{1, 6})), []point{z, z, z, y, y, y}},
	} {
		roof(tc.element).each(t, nil, func(t *testing.T, model *scene.Model) {
			wantPoints(t, name, cornerValues(&model.Meshes[0], model.Meshes[0].Normals), tc.want...)
			wantNoProblem(t, model)
		})
	}
	wantProblem(t, files{"a.fbx": roof(indexed("ByPolygonVertex", 0, 9)).text()}.load(t, "a.fbx").Diagnostics, "attribute-invalid", "Normals", "5 of")
}

func TestAConcavePolygonOfThousandsOfVertices(t *testing.T) {
	// A comb: a bar of height 1, with teeth that are triangles of base 1 and height 2.
	const teeth = 5000
	points, indices := []float64{0, 0, 0, teeth, 0, 0, teeth, 1, 0}, []int32{0, 1, 2}
	for tooth := teeth - 1; tooth >= 0; tooth-- {
		points = append(points, float64(tooth)+0.5, 3, 0, float64(tooth), 1, 0)
		indices = append(indices, int32(len(indices)), int32(len(indices)+1))
	}
	indices[len(indices)-1] ^= -1
	model := files{"a.fbx": triangleFBX().shaped(rec("Vertices", points), rec("PolygonVertexIndex", indices)).text()}.load(t, "a.fbx")
	wantNoProblem(t, model)
	wantEqual(t, "area", math.Round(anim.Measure(model, posed(t, model, "", 0), anim.NewMaterialState(model)).Area), 2*teeth)
}

func TestAVertexOnAnEdgeMakesNoTriangleWithoutArea(t *testing.T) {
	for _, face := range []string{"1 2 3 4", "2 3 4 1", "4 1 2 3", "1 2 3 5 4"} {
		asset, model := loadFrom(t, files{"a.obj": "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 0\nf " + face}, "a.obj")
		wantEqual(t, face, fmt.Sprint(asset.Audit(t.Context(), model)), "[]")
	}
}

func TestFBXSplitsByMaterialAsAssimpDoes(t *testing.T) {
	f := roof(layerElement("Material", "ByPolygon", rec("Materials", []int32{1, 0})))
	f = f.add(fbxObject("Material", 5, "a", ""), fbxObject("Material", 6, "b", ""), fbxObject("Material", 7, "c", "")).link(5, 1, 6, 1)
	f = f.add(fbxModel(8, "twin"), fbxModel(9, "repainted")).link(8, 0, 2, 8, 5, 8, 6, 8, 9, 0, 2, 9, 7, 9, 6, 9)
	f = f.add(fbxModel(10, "last"), fbxObject("Geometry", 11, "", "Mesh", triangleFBX().objects[1].children...)).link(10, 0, 11, 10)
	f.each(t, nil, func(t *testing.T, model *scene.Model) {
		var meshes, parts []string
		for i, mesh := range model.Meshes {
			meshes = append(meshes, mesh.Name+":"+model.MaterialOf(i, scene.None).Name)
		}
		for _, part := range model.Parts {
			parts = append(parts, fmt.Sprint(model.Nodes[part.Node].Name, part.Mesh))
		}
		wantEqual(t, "meshes", strings.Join(meshes, " "), "triangle:b triangle:a last:DefaultMaterial triangle:b triangle:c")
		wantEqual(t, "parts", strings.Join(parts, " "), "node0 node1 twin0 twin1 repainted3 repainted4 last2")
		wantEqual(t, "root", model.Nodes[0].Name, "RootNode")
	})
}

// skinned binds points 0 and 1 to the second of two nodes called "arm", which stands at z = 5 and was bound at z = 2.
func skinned(skin ...fbxRecord) fbxFile {
	bound := rec("Transform", []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1})
	cluster := fbxObject("Deformer", 6, "", "Cluster", rec("Indexes", []int32{0, 1}), rec("Weights", []float64{1, 1}), bound)
	f := triangleFBX("Lcl Translation", 10, 0, 0).add(fbxModel(3, "arm"), fbxModel(4, "arm", "Lcl Translation", 0, 0, 5), fbxObject("Deformer", 5, "", "Skin", skin...), cluster)
	return f.link(3, 0, 4, 3, 5, 2, 6, 5, 4, 6)
}

func TestFBXSkins(t *testing.T) {
	skinned().each(t, nil, func(t *testing.T, model *scene.Model) {
		wantPoints(t, "the unweighted point follows the mesh's node", corners(t, model, "", 0), point{0, 0, 3}, point{1, 0, 3}, point{10, 1, 0})
		wantProblem(t, model.Diagnostics, "weights-none")
		wantEqual(t, "linear", model.Skins[0].DualQuaternion, false)
	})
	skinned(rec("SkinningType", "Blend"), rec("Indexes", []int32{1}), rec("BlendWeights", []float64{0.25})).each(t, nil, func(t *testing.T, model *scene.Model) {
		wantEqual(t, "dual quaternions", model.Skins[0].DualQuaternion, true)
		wantEqual(t, "their shares", fmt.Sprint(model.Meshes[0].DualQuaternionBlend), "[0 0.25 0]")
	})
}

func TestFBXBlendShapes(t *testing.T) {
	shape := func(id int, z float64) fbxRecord {
		return fbxObject("Geometry", id, "", "Shape", rec("Indexes", []int32{0}), rec("Vertices", []float64{0, 0, z}))
	}
	channel := fbxObject("Deformer", 4, "smile", "BlendShapeChannel", props("DeformPercent", 10), rec("FullWeights", []float64{20, 100}))
	f := triangleFBX().add(fbxObject("Deformer", 3, "", "BlendShape"), channel, shape(5, 8), shape(6, 4)).link(3, 2, 4, 3, 5, 4, 6, 4)
	f.animate(4, "DeformPercent", 4, linearKeys(0, -20, 4, 180)).each(t, nil, func(t *testing.T, model *scene.Model) {
		wantNear(t, "at rest, halfway to the in-between", corners(t, model, "", 0)[0], point{0, 0, 4})
		for seconds, z := range map[float64]float32{0: -8, 1: 7.5, 2.4: 4, 4: 0} {
			wantNear(t, fmt.Sprint("at ", seconds), corners(t, model, "take", seconds)[0], point{0, 0, z})
		}
	})
}

func fbxTexture(id int, file string, properties ...any) fbxRecord {
	return fbxObject("Texture", id, file, "", rec("RelativeFilename", file), props(properties...))
}

func withMaterial(properties ...any) fbxFile {
	return triangleFBX().add(fbxObject("Material", 3, "paint", "", props(properties...))).link(3, 1)
}

func grey(level uint8) string { return pixels(color.NRGBA{level, level, level, 255}) }

func TestFBXPhong(t *testing.T) {
	f := withMaterial("DiffuseColor", 1, 0.5, 0, "DiffuseFactor", 0.5, "EmissiveColor", 0, 1, 0, "EmissiveFactor", 0.25, "SpecularColor", 1, 1, 0.5, "ShininessExponent", 20,
		"TransparentColor", 1, 1, 1, "TransparencyFactor", 0.25)
	f.each(t, nil, func(t *testing.T, model *scene.Model) {
		m := model.Materials[0]
		wantEqual(t, "colour", m.Color, mgl32.Vec4{0.5, 0.25, 0, 0.75})
		wantEqual(t, "the rest", fmt.Sprint(m.Emission, m.Specular, m.Glossiness), "[0 0.25 0] [0.5 0.5 0.25] 20")
		wantEqual(t, "alpha", m.Alpha, scene.Blend)
	})
	masked := withMaterial().shaped(layerElement("Color", "AllSame", rec("Colors", []float64{1, 1, 1, 0.25})))
	model := files{"a.fbx": masked.text()}.load(t, "a.fbx")
	wantEqual(t, "vertex alpha is kept", model.Meshes[0].Colors[0][3], 0.25)
	wantEqual(t, "and fades nothing", model.Materials[0].Alpha, scene.Opaque)
}

func TestOldBlendersColoursAreLinear(t *testing.T) {
	f := withMaterial("DiffuseColor", 1, 0.25, 0, "DiffuseFactor", 0.8, "EmissiveColor", 0, 1, 0, "EmissiveFactor", 0.5, "Opacity", 0.5)
	f.creator = "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.17"
	m := files{"a.fbx": f.text()}.load(t, "a.fbx").Materials[0]
	// 1.055 c^(1/2.4) - 0.055, of 0.8, 0.2 and 0.5
	wantEqual(t, "in gamma space", fmt.Sprintf("%.3f %.3f", m.Color, m.Emission), "[0.906 0.485 0.000 0.500] [0.000 0.735 0.000]")
	wantEqual(t, "Phong", m.Equation, scene.Classic)
}

func TestFBXMetalAndRoughness(t *testing.T) {
	blender := withMaterial("DiffuseColor", 1, 0.5, 0, "ReflectionFactor", 0.75, "Shininess", 56.25)
	blender.creator = "Blender (stable FBX IO) - 4.2.1 LTS - 5.12.4"
	for name, f := range map[string]fbxFile{
		"Blender":      blender,
		"Arnold":       withMaterial("Maya|baseColor", 2, 1, 0, "Maya|base", 0.5, "Maya|metalness", 0.75, "Maya|specularRoughness", 0.25),
		"Stingray":     withMaterial("Maya|use_color_map", 0, "Maya|base_color", 1, 0.5, 0, "Maya|metallic", 0.75, "Maya|roughness", 0.25),
		"Max Physical": withMaterial("3dsMax|Parameters|base_color", 1, 0.5, 0, "3dsMax|Parameters|metalness", 0.75, "3dsMax|Parameters|roughness", 0.75, "3dsMax|Parameters|roughness_inv", 1),
		"Max PBR":      withMaterial("3dsMax|main|basecolor", 1, 0.5, 0, "3dsMax|main|metalness", 0.75, "3dsMax|main|roughness", 0.25, "3dsMax|main|useGlossiness", 2),
	} {
		m := files{"a.fbx": f.text()}.load(t, "a.fbx").Materials[0]
		wantEqual(t, name, fmt.Sprint(m.Equation == scene.MetalRough, m.Linear, m.Color, m.Metalness, m.Roughness), "true true [1 0.5 0 1] 0.75 0.25")
	}
	mapped := blender.add(fbxTexture(4, "rough.png"), fbxTexture(5, "metal.png")).connect(4, 3, "ShininessExponent").connect(5, 3, "ReflectionFactor")
	all := files{"a.fbx": mapped.text(), "rough.png": grey(50), "metal.png": grey(200)}
	m := all.load(t, "a.fbx").Materials[0]
	wantMap(t, &m, scene.SpecularMap, color.NRGBA{255, 50, 200, 255})
	wantEqual(t, "the maps replace their factors", [2]float32{m.Metalness, m.Roughness}, [2]float32{1, 1})
	delete(all, "metal.png")
	model := all.load(t, "a.fbx")
	wantMap(t, &model.Materials[0], scene.SpecularMap, color.NRGBA{255, 50, 0, 255})
	wantProblem(t, model.Diagnostics, "texture-missing", "metal.png")
}

func TestFBXTextures(t *testing.T) {
	uvs := func(number int, name string) fbxRecord {
		element := layerElement("UV", "AllSame", rec("UV", []float64{0, 0})).with(rec("Name", name))
		element.values = []any{number}
		return element
	}
	f := withMaterial().shaped(uvs(1, "baked"), uvs(0, "main")).add(
		fbxObject("LayeredTexture", 4, "", "", rec("BlendModes", []int32{5, 1, 2}), rec("Alphas", []float64{1, 0.2, 1})),
		fbxTexture(5, "gone.png", "UVSet", "main"), fbxTexture(6, "green.png", "UVSet", "main"), fbxTexture(7, "light.png", "UVSet", "baked"),
		fbxObject("Video", 8, "", "Clip", rec("RelativeFilename", "gone.png"), rec("Content", []byte(pixels(red)))),
		fbxTexture(9, "green.png", "Translation", 0.5, 0.25, 0, "Scaling", 2, 3, 1, "WrapModeV", 1), fbxTexture(10, "light.png"),
	).link(5, 4, 6, 4, 7, 4).connect(4, 3, "DiffuseColor").connect(9, 3, "EmissiveColor").connect(10, 3, "TransparentColor")
	f.each(t, files{"green.png": pixels(green), "light.png": grey(100)}, func(t *testing.T, model *scene.Model) {
		m := &model.Materials[0]
		wantNoProblem(t, model)
		wantMap(t, m, scene.DiffuseMap, color.NRGBA{255, 51, 0, 100})
		wantMap(t, m, scene.LightMap, color.NRGBA{100, 100, 100, 255})
		wantEqual(t, "the light map's UV set", m.Maps[scene.LightMap].UVSet, 1)
		// The file's (1, 1) goes to (2.5, 3.25), and V is turned over on both sides.
		wantNear(t, "transform", m.Maps[scene.EmissionMap].Transform.Mul3x1(point{1, 0, 1}), point{2.5, -2.25, 1})
		wantEqual(t, "wrap", m.Maps[scene.EmissionMap].WrapV, scene.Clamp)
	})
}

const version6FBX = `; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
	Model: "Model::&quot;é&quot;", "Mesh" {
		Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,0,1
			Property: "bulge", "Number", "A+N",50 }
		Vertices: 0,0,0,1,0,0
			,0,1,-0
		PolygonVertexIndex: 0,1,-3
		LayerElementTexture: 0 { MappingInformationType: "AllSame"  TextureId: 0 }
		Shape: "bulge" { Indexes: 2  Vertices: 0,4,0 }
	}
	Material: "Material::paint", "" { }
	Texture: "Texture::t", "" { RelativeFilename: "red.png" }
}
Connections: {
	Connect: "OO", "Model::&quot;é&quot;", "Model::Scene"
	Connect: "OO", "Material::paint", "Model::&quot;é&quot;"
	Connect: "OO", "Texture::t", "Model::&quot;é&quot;"
}
Takes: {
	Take: "ease" { LocalTime: 0,184744632000
		Model: "Model::&quot;é&quot;" { Channel: "Transform" { Channel: "T" {
			Channel: "X" { Default: 0  KeyVer: 4005  Key: 0,0,U,s,0,0,n,184744632000,32,L }
			Channel: "Y" { Default: 0  KeyVer: 4005  Key: 0,7,C,s,184744632000,32,C,n }
		} } }
	}
}
`

func TestFBXVersion6HoweverItIsSaved(t *testing.T) {
	for form, content := range savedForms(version6FBX) {
		model := files{"a.fbx": content, "red.png": pixels(red)}.load(t, "a.fbx")
		wantEqual(t, form, model.Meshes[0].Name, `"é"`)
		wantPoints(t, form, corners(t, model, "", 0), point{0, 0, 1}, point{1, 0, 1}, point{0, 3, 1})
		wantNear(t, form, corners(t, model, "ease", 1)[0], point{5, 7, 1})
		wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	}
}

func TestFBXOfOnlyAnimationJoinsItsModel(t *testing.T) {
	clips := fbxFile{objects: []fbxRecord{fbxModel(1, "node")}, links: oo(1, 0)}.animate(1, "Lcl Translation", 1, linearKeys(0, 0, 1, 8))
	model, err := format.Join(files{"a.fbx": triangleFBX().text()}.load(t, "a.fbx"), files{"b.fbx": clips.text()}.load(t, "b.fbx"))
	must(t, err)
	wantNear(t, "moved", corners(t, model, "take", 0.25)[0], point{2, 0, 0})
}

func TestFBXNamesWhatItLeavesOut(t *testing.T) {
	for piece, f := range map[string]fbxFile{
		`"vase" is a NURBS`:          triangleFBX().add(fbxObject("Geometry", 3, "vase", "NurbsSurface")),
		`"triangle" is a subdiv`:     triangleFBX().shaped(rec("Smoothness", 2), rec("PreviewDivisionLevels", 2)),
		`"cloth" is a geometry cach`: triangleFBX().add(fbxObject("Deformer", 3, "cloth", "VertexCacheDeformer")),
		`"aim" is a constraint`:      triangleFBX().add(fbxObject("Constraint", 3, "aim", "Aim")),
		`DiffuseColor of "paint"`:    withMaterial().animate(3, "DiffuseColor", 1, linearKeys(0, 0, 1, 1)),
		`"noise" has no image`:       withMaterial().add(fbxObject("Texture", 4, "noise", "")).connect(4, 3, "DiffuseColor"),
	} {
		wantProblem(t, files{"a.fbx": f.text()}.load(t, "a.fbx").Diagnostics, "fbx-unread", piece, "line ")
	}
}

func TestFBXRefusals(t *testing.T) {
	whole := triangleFBX().binary(7400, binary.LittleEndian)
	cycle := triangleFBX().add(fbxModel(3, "a"), fbxModel(4, "b")).link(3, 4, 4, 3)
	for _, tc := range []struct {
		content string
		kind    error
		pieces  []string
	}{
		{triangleFBX().binary(5800, binary.LittleEndian), format.ErrUnsupported, []string{"version 5800"}},
		{fbxFile{objects: []fbxRecord{fbxObject("Geometry", 1, "vase", "Nurbs")}}.text(), format.ErrUnsupported, []string{"only NURBS", "vase"}},
		{whole[:len(whole)-40], format.ErrCorrupt, []string{"byte ", "cut off"}},
		{strings.ReplaceAll(whole, "\x00", " "), format.ErrCorrupt, []string{"copied as text"}},
		{strings.Replace(whole, "x\x9c", "x\x9c\xff", 1)[:len(whole)], format.ErrCorrupt, []string{"byte "}},
		{triangleFBX().shaped(rec("PolygonVertexIndex", []int32{0, 1, -8})).text(), format.ErrCorrupt, []string{"line 14", "vertex 7 of 3"}},
		{strings.Replace(triangleFBX().text(), "0,1,0", "0,one,0", 1), format.ErrCorrupt, []string{"line 15", `"one"`}},
		{cycle.text(), format.ErrCorrupt, []string{`"a"`, "own ancestors"}},
	} {
		f := files{"a.fbx": tc.content}
		f.refuse(t, "a.fbx", tc.pieces...)
		_, err := loadAsset(t, filepath.Join(f.write(t), "a.fbx"), "")
		wantKind(t, err, tc.kind)
	}
}

func TestCheckWarnsOfWhatAssimpDrops(t *testing.T) {
	check := func(content string) []scene.Diagnostic {
		folder := files{"a.fbx": content, "red.png": pixels(red), "Info": metadata + "asset model.thing.a { path = a.fbx }"}.under("org.ex.pack").write(t)
		catalog, err := format.Open(t.Context(), filepath.Join(folder, "org.ex.pack"), format.Options{Thorough: true})
		must(t, err)
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		return model.Diagnostics
	}
	straight := linearKeys(0, 0, 1, 1)
	for piece, content := range map[string]string{
		"version 6100":        version6FBX,
		"eased or stepped":    sliding(1, keys(0x408, floatBits{0, 0, 0, 0}, 0, 0, 1, 1)).text(),
		"extrapolates":        sliding(2, straight.with(rec("Post-Extrapolation").with(rec("Type", letter('R')), rec("Repetition", -1)))).text(),
		"2 animation layers":  sliding(1, straight).add(fbxObject("AnimationLayer", 902, "", "")).link(902, 900).curves(902, 1, "Lcl Translation", straight).text(),
		"InheritType":         stretchedArm(2).text(),
		"geometric transform": triangleFBX("GeometricTranslation", 1, 0, 0).text(),
		"is hidden":           triangleFBX("Visibility", 0).text(),
		"dual-quaternion":     skinned(rec("SkinningType", "DualQuaternion")).text(),
		"finds bones by name": skinned().text(),
	} {
		wantProblem(t, check(content), "engine-fbx", piece)
	}
	for _, d := range check(stretchedArm(1).text()) {
		if d.Code == "engine-fbx" {
			t.Errorf("a file that Assimp reads in full got %+v", d)
		}
	}
}

func busyFBX() fbxFile {
	f := skinned(rec("SkinningType", "DualQuaternion")).shaped(layerElement("UV", "ByVertice", rec("UV", []float64{0, 0, 1, 1}), rec("UVIndex", []int32{0, 1, 1})))
	f = f.add(fbxObject("Deformer", 7, "", "BlendShape"), fbxObject("Deformer", 8, "", "BlendShapeChannel"), fbxObject("Material", 10, "", ""), fbxTexture(11, "a.png"),
		fbxObject("Geometry", 9, "", "Shape", rec("Indexes", []int32{0}), rec("Vertices", []float64{0, 0, 1})))
	return f.link(7, 2, 8, 7, 9, 8, 10, 1).connect(11, 10, "DiffuseColor").animate(4, "Lcl Rotation", 1, keys(0x108, floatBits{0, 0, 0, 0}, 0, 0, 0.5, 90, 1, 10))
}

func TestFBXCutOffAnywhere(t *testing.T) {
	for _, content := range []string{busyFBX().text(), busyFBX().binary(7500, binary.BigEndian), version6FBX} {
		files{"a.fbx": content}.surviveCuts(t, "a.fbx", "a.fbx")
	}
	whole := busyFBX().binary(7400, binary.LittleEndian)
	for length := range len(whole) {
		if _, model := loadFrom(t, files{"a.fbx": whole[:length]}, "a.fbx"); model != nil {
			t.Fatalf("%d of %d bytes opened", length, len(whole))
		}
	}
}

func FuzzFBX(f *testing.F) {
	f.Add(busyFBX().binary(7400, binary.LittleEndian)[18:])
	f.Fuzz(func(t *testing.T, data string) { files{"a.fbx": "Kaydara FBX Binary" + data}.survive(t, "a.fbx") })
}

func FuzzTextFBX(f *testing.F) {
	for _, seed := range []string{busyFBX().text(), version6FBX, skinFBX, stretchedArm(0).text(), roof(layerElement("Smoothing", "ByEdge", rec("Smoothing", []int32{1}))).text()} {
		f.Add(seed[5:])
	}
	f.Fuzz(func(t *testing.T, data string) { files{"a.fbx": "; FBX" + data}.survive(t, "a.fbx") })
}
