package format_test

import (
	"encoding/base64"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// A gltfFile is built an accessor at a time. The rest of its JSON is given whole.
type gltfFile struct {
	binary           string
	views, accessors []string
	rest             string
}

// newGLTF begins with the positions of a triangle, as accessor 0.
func newGLTF() *gltfFile {
	return (&gltfFile{}).add(`"VEC3","componentType":5126,"count":3`, []float32{0, 0, 0, 2, 0, 0, 0, 3, 0})
}

func (g *gltfFile) view(data string, more string) *gltfFile {
	g.views = append(g.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, len(g.binary), len(data), more))
	g.binary += padded(data, (len(data)+3)&^3)
	return g
}

func (g *gltfFile) add(typeAndMore string, values any) *gltfFile {
	g.accessors = append(g.accessors, fmt.Sprintf(`{"bufferView":%d,"type":%s}`, len(g.views), typeAndMore))
	return g.view(pack(values), "")
}

func (g *gltfFile) floats(kind string, count int, values ...float32) *gltfFile {
	return g.add(fmt.Sprintf(`%q,"componentType":5126,"count":%d`, kind, count), values)
}

func (g *gltfFile) with(rest string) *gltfFile {
	g.rest += "," + rest
	return g
}

// triangle adds a mesh of accessor 0, with more keys for its primitive.
func (g *gltfFile) triangle(more string) *gltfFile {
	return g.with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0}` + more + `}]}]`)
}

func (g *gltfFile) json(buffer string) string {
	return fmt.Sprintf("{\"asset\":{\"version\":\"2.0\"},\n\"buffers\":[{%s}],\n\"bufferViews\":[%s],\n\"accessors\":[%s]\n%s}\n",
		buffer, strings.Join(g.views, ","), strings.Join(g.accessors, ","), g.rest)
}

func (g *gltfFile) embedded() string {
	return g.json(`"uri":"data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString([]byte(g.binary)) + `"`)
}

func (g *gltfFile) glb() string {
	chunks := pack(len(g.json("")), "JSON", g.json(""), len(g.binary), "BIN\x00", g.binary)
	return pack("glTF", 2, 12+len(chunks), chunks)
}

func (g *gltfFile) load(t *testing.T) *scene.Model {
	t.Helper()
	return files{"a.glb": g.glb()}.load(t, "a.glb")
}

func TestGLTFContainers(t *testing.T) {
	g := newGLTF().triangle("")
	for form, text := range savedForms(g.embedded()) {
		wantRightTriangle(t, form, files{"a.gltf": text}.load(t, "a.gltf"))
	}
	wantRightTriangle(t, "a file beside it", files{"a.gltf": g.json(`"uri":"my%20data.bin"`), "My Data.bin": g.binary}.load(t, "a.gltf"))
	wantRightTriangle(t, "an integer with a point", files{"a.gltf": strings.Replace(g.embedded(), `"count":3`, `"count":3.0`, 1)}.load(t, "a.gltf"))
	wantRightTriangle(t, "VRM", files{"a.vrm": g.glb()}.load(t, "a.vrm"))
}

func TestGLTFAccessors(t *testing.T) {
	strided := (&gltfFile{accessors: []string{`{"bufferView":0,"byteOffset":2,"type":"VEC3","componentType":5122,"count":3}`}}).
		view(pack([]int16{9, 0, 0, 0, 9, 2, 0, 0, 9, 0, 3, 0}), `,"byteStride":8`)
	wantRightTriangle(t, "interleaved shorts", strided.triangle("").load(t))

	normalized := (&gltfFile{}).add(`"VEC3","componentType":5120,"normalized":true,"count":3`, []int8{0, 0, 0, -128, 0, 0, 0, 127, 0})
	wantRightTriangle(t, "normalized bytes", normalized.triangle("").with(`"nodes":[{"mesh":0,"scale":[-2,3,1]}]`).load(t))

	sparse := (&gltfFile{accessors: []string{`{"type":"VEC3","componentType":5126,"count":3,
		"sparse":{"count":2,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":1}}}`}}).
		view("\x01\x02", "").view(pack([]float32{2, 0, 0, 0, 3, 0}), "")
	wantRightTriangle(t, "sparse, over zeros", sparse.triangle("").load(t))

	few := (&gltfFile{}).floats("VEC3", 9, append([]float32{0, 3, 0, 2, 0, 0}, make([]float32, 21)...)...).add(`"SCALAR","componentType":5125,"count":3`, []uint32{8, 1, 0})
	model := few.triangle(`,"indices":1`).load(t)
	wantRightTriangle(t, "few of many vertices", model)
	wantEqual(t, "vertices kept", len(model.Meshes[0].Positions), 3)
}

func TestGLTFModes(t *testing.T) {
	for mode, want := range []string{"[0 1 2 3]", "[0 1 2 3]", "[0 1 1 2 2 3 3 0]", "[0 1 1 2 2 3]", "[0 1 2]", "[0 1 2 1 3 2]", "[1 2 0 2 3 0]"} {
		mesh := (&gltfFile{}).floats("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0).triangle(fmt.Sprint(`,"mode":`, mode)).load(t).Meshes[0]
		wantEqual(t, fmt.Sprint("mode ", mode), fmt.Sprint(mesh.Primitive.Corners(), mesh.Indices), fmt.Sprint(min(3, 1+(mode+2)/3), " ", want))
	}
}

func TestGLTFScenesAndInstances(t *testing.T) {
	g := newGLTF().floats("VEC3", 2, 10, 0, 0, 20, 0, 0).triangle("").with(`"scene":1,"scenes":[{"name":"pair","nodes":[0]},{"nodes":[1]}],
		"nodes":[{"mesh":0,"scale":[2,1,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}},{"mesh":0}]`)
	for name, data := range map[string]string{"a.glb": g.glb(), "a.gltf": g.embedded()} {
		ids, catalog := assetIDs(t, filepath.Join(files{name: data}.write(t), name))
		wantEqual(t, "assets", ids, name+" "+name+"#pair")
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		wantRightTriangle(t, "the default scene", model)
		model, err = catalog.Assets[1].Load(t.Context(), nil)
		must(t, err)
		all := corners(t, model, "", 0)
		wantPoints(t, "instances", []mgl32.Vec3{all[1], all[4]}, mgl32.Vec3{24, 0, 0}, mgl32.Vec3{44, 0, 0})
		wantEqual(t, "meshes", len(model.Meshes), 1)
	}
}

// rig has that many joints, of which number j stands at x = j. Each set gives the joints and byte weights of three vertices.
func rig(joints int, sets ...[2][12]int) *gltfFile {
	g, attributes, nodes, list := newGLTF(), "", "", make([]string, joints)
	for i, set := range sets {
		var indices [12]uint16
		var weights [12]uint8
		for k := range indices {
			indices[k], weights[k] = uint16(set[0][k]), uint8(set[1][k])
		}
		g.add(`"VEC4","componentType":5123,"count":3`, indices).add(`"VEC4","componentType":5121,"normalized":true,"count":3`, weights)
		attributes += fmt.Sprintf(`,"JOINTS_%d":%d,"WEIGHTS_%[1]d":%[3]d`, i, 1+2*i, 2+2*i)
	}
	for j := range joints {
		nodes, list[j] = nodes+fmt.Sprintf(`{"name":"j%d","translation":[%[1]d,0,0]},`, j), fmt.Sprint(j)
	}
	// A skinned mesh ignores its own node's transform, and here that node is named like a bone.
	return g.with(fmt.Sprintf(`"meshes":[{"primitives":[{"attributes":{"POSITION":0%s}}]}],"skins":[{"joints":[%s]}],
		"nodes":[%s{"name":"j0","mesh":0,"skin":0,"translation":[0,50,0]}]`, attributes, strings.Join(list, ","), nodes))
}

func TestGLTFSkins(t *testing.T) {
	for _, joints := range []int{65, 257, 1000} {
		model := rig(joints, [2][12]int{{joints - 1, 0, 0, 0, 2, 4, 0, 0, 9}, {255, 0, 0, 0, 115, 115, 0, 0, 0}}).load(t)
		// The second vertex's weights sum to 0.9, and the third has none.
		wantPoints(t, fmt.Sprint(joints, " joints"), corners(t, model, "", 0), mgl32.Vec3{float32(joints - 1), 0, 0}, mgl32.Vec3{5, 0, 0}, mgl32.Vec3{0, 3, 0})
		wantProblem(t, model.Diagnostics, "weights-none", "1 vertices")
	}
	even := [12]int{10, 10, 10, 10, 1, 0, 0, 0, 1}
	eight := [][2][12]int{{{1, 2, 3, 4}, even}, {{5, 6, 7, 8}, even}}
	model := rig(99, eight...).load(t)
	wantEqual(t, "problems", len(model.Diagnostics), 1)
	wantProblem(t, model.Diagnostics, "weights-sum", "3 vertices") // 80/255 at most
	wantPoints(t, "8 weights", corners(t, model, "", 0)[:1], mgl32.Vec3{4.5, 0, 0})
	model = rig(99, append([][2][12]int{{{90}, {1}}}, eight...)...).load(t)
	wantPoints(t, "9 weights", corners(t, model, "", 0)[:1], mgl32.Vec3{4.5, 0, 0})
	wantProblem(t, model.Diagnostics, "weights-too-many", "1 vertices")

	scaled := rig(2, [2][12]int{{1, 0, 0, 0, 1, 0, 0, 0, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}})
	scaled.rest = strings.Replace(scaled.rest, `"j1",`, `"j1","scale":[1000,1000,1000],`, 1)
	model = scaled.load(t)
	wantEqual(t, "bounds under a large scale", anim.Measure(model, posed(t, model, "", 0), anim.NewMaterialState(model)).Bounds.Max, mgl32.Vec3{2001, 3000, 0})
}

// moving adds a clip whose keys are the two latest accessors.
func (g *gltfFile) moving(name, path, interpolation string, node int) *gltfFile {
	return g.with(fmt.Sprintf(`"animations":[{"name":%q,"channels":[{"sampler":0,"target":{"node":%d,"path":%q}}],
		"samplers":[{"input":%d,"output":%d,"interpolation":%q}]}]`, name, node, path, len(g.accessors)-2, len(g.accessors)-1, interpolation))
}

func TestGLTFClips(t *testing.T) {
	for _, tc := range []struct {
		how      string
		times    []float32
		xs       []float32
		at, want float32
	}{
		{"LINEAR", []float32{1, 3}, []float32{2, 10}, 0, 2},
		{"LINEAR", []float32{1, 3}, []float32{2, 10}, 1.5, 4},
		{"STEP", []float32{1, 3}, []float32{2, 10}, 2.9, 2},
		{"CUBICSPLINE", []float32{1, 3}, []float32{0, 2, 4, 1, 10, 0}, 2, 6.75},
		{"LINEAR", []float32{0}, []float32{7}, 0, 7},
	} {
		var values []float32
		for _, x := range tc.xs {
			values = append(values, x, 0, 0)
		}
		model := newGLTF().floats("SCALAR", len(tc.times), tc.times...).floats("VEC3", len(tc.xs), values...).
			triangle("").with(`"nodes":[{"mesh":0}]`).moving("a", "translation", tc.how, 0).load(t)
		wantPoints(t, fmt.Sprint(tc), corners(t, model, "a", float64(tc.at))[:1], mgl32.Vec3{tc.want, 0, 0})
		wantEqual(t, "duration", model.Clips[0].Duration, float64(slices.Max(tc.times)))
	}

	model := morphing().load(t)
	wantPoints(t, "default weights", corners(t, model, "", 0)[:1], mgl32.Vec3{0, 0, 4})
	wantPoints(t, "animated weights", corners(t, model, "a", 0.25)[:1], mgl32.Vec3{0, 0, 2})
}

func morphing() *gltfFile {
	return newGLTF().floats("VEC3", 3, 0, 0, 8, 0, 0, 0, 0, 0, 0).floats("SCALAR", 2, 0, 1).floats("SCALAR", 4, 0, 0, 1, 0).
		with(`"meshes":[{"weights":[0.5,0],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{}]}]}],
			"nodes":[{"mesh":0}]`).moving("a", "weights", "LINEAR", 0)
}

func TestGLTFMaterials(t *testing.T) {
	g := newGLTF().view(pixels(blue), "").triangle("").with(`"samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728}],
		"images":[{"uri":"red.png"},{"bufferView":1}],
		"textures":[{"source":0,"sampler":0},{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}],
		"materials":[
			{"alphaMode":"MASK","doubleSided":true,"emissiveFactor":[1,0.5,0],"occlusionTexture":{"index":1,"texCoord":1,"strength":0.25},
				"pbrMetallicRoughness":{"roughnessFactor":0.5,"baseColorTexture":{"index":0,
					"extensions":{"KHR_texture_transform":{"offset":[1,0],"rotation":1.5707964,"scale":[2,3]}}}},
				"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}},
			{"extensions":{"KHR_materials_unlit":{}}},
			{"extensions":{"KHR_materials_pbrSpecularGlossiness":{"specularFactor":[0,0.5,1],"glossinessFactor":0.75}}}]`)
	model := files{"a.glb": g.glb(), "red.png": pixels(red)}.load(t, "a.glb")
	m := &model.Materials[0]
	wantEqual(t, "numbers", fmt.Sprint(m.Equation, m.Alpha, m.AlphaLimit, m.DoubleSided, m.Emission, m.Metalness, m.Roughness, m.Occlusion, m.Maps[scene.LightMap].UVSet),
		fmt.Sprintf("%d %d 0.5 true [4 2 0] 1 0.5 0.25 1", scene.MetalRough, scene.Mask))
	wantMap(t, m, scene.DiffuseMap, red)
	wantMap(t, m, scene.LightMap, blue)
	wantEqual(t, "sampler", fmt.Sprint(m.Maps[0].WrapU, m.Maps[0].WrapV, m.Maps[0].Nearest), fmt.Sprint(scene.Clamp, scene.Mirror, true))
	// (1, 1) scales to (2, 3), and turns to (3, -2).
	wantPoints(t, "transformed uv", []mgl32.Vec3{m.Maps[0].Transform.Mul3x1(mgl32.Vec3{1, 1, 1})}, mgl32.Vec3{4, -2, 1})
	wantEqual(t, "unlit", model.Materials[1].Equation, scene.Unlit)
	wantEqual(t, "specular", fmt.Sprint(model.Materials[2].Equation, model.Materials[2].Specular, model.Materials[2].Glossiness), fmt.Sprint(scene.SpecularGloss, mgl32.Vec3{0, 0.5, 1}, 0.75))
}

func TestGLTFHasADefaultMaterialOnlyIfAPrimitiveNeedsOne(t *testing.T) {
	for second, want := range map[string]int{`, "material": 0`: 1, "": 2} {
		model := newGLTF().with(`"materials": [{"name": "steel"}], "meshes": [{"primitives": [
			{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}` + second + `}]}]`).load(t)
		wantEqual(t, "materials", len(model.Materials), want)
	}
}

func TestGLTFTangentsWithoutNormalsAreIgnored(t *testing.T) {
	g := newGLTF().floats("VEC4", 3, make([]float32, 12)...).with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TANGENT":1}}]}]`)
	mesh := g.load(t).Meshes[0]
	wantEqual(t, "normals and tangents", len(mesh.Normals)+len(mesh.Tangents), 0)
}

func TestGLTFFarFromTheOrigin(t *testing.T) {
	model := newGLTF().triangle("").with(`"nodes":[{"children":[1,2]},{"mesh":0,"translation":[5000000.125,0,0]},{"mesh":0,"translation":[5000000.25,0,0]}]`).load(t)
	all := corners(t, model, "", 0)
	if first := model.Origin[0] + float64(all[0][0]); math.Abs(first-5000000.125) > 1e-5 || all[3][0]-all[0][0] != 0.125 || all[0].Len() > 10 {
		t.Errorf("the origin is %v, and the corners %v", model.Origin, all)
	}
}

func TestASkinnedModelFarFromTheOrigin(t *testing.T) {
	g := rig(1, [2][12]int{{}, {1, 0, 0, 0, 1, 0, 0, 0, 1}})
	g.rest = strings.Replace(g.rest, "[0,0,0]", "[5000000,0,0]", 1)
	model := g.load(t)
	wantEqual(t, "origin", model.Origin[0], 5000001)
	wantPoints(t, "first corner", corners(t, model, "", 0)[:1], mgl32.Vec3{-1, -1.5, 0})
}

func TestBadGLTFNamesItsPlace(t *testing.T) {
	whole := newGLTF().add(`"SCALAR","componentType":5121,"count":3`, []byte{0, 1, 2}).triangle(`,"indices":1`).with(`"nodes":[{"mesh":0}]`).embedded()
	for _, tc := range [][3]string{
		{`"nodes"`, `"extensionsRequired":["EXT_new_compression"],"nodes"`, "it needs EXT_new_compression"},
		{`"mesh":0`, `"mesh":4`, "nodes[0]: it refers to meshes[4], and there are 1"},
		{`"mesh":0`, `"mesh":0,"children":[0]`, "nodes[0]: it is its own ancestor"},
		{`5126,"count":3`, `5126,"count":2`, "index 2 uses vertex 2 of 2"},
		{`5126,"count":3`, `5126,"count":4`, "accessors[0]: 4 elements of 12 bytes"},
		{`5126,"count":3`, `5126,"count":2000000000`, "accessors[0]: its count of 2000000000"},
		{`"byteLength":36`, `"byteLength":99`, "bufferViews[0]: it takes 99 bytes"},
		{`"byteLength":36`, `"byteLength":"x"`, "line 3: "},
		{`"uri":"data:`, `"uri":"gone.bin","x":"`, `"gone.bin" was not found`},
		{`]}`, `]`, "the JSON is damaged"},
	} {
		files{"a.gltf": strings.Replace(whole, tc[0], tc[1], 1)}.refuse(t, "a.gltf", tc[2])
	}
}

func TestAnimationsJoinAModelByBoneName(t *testing.T) {
	model := rig(2, [2][12]int{{1, 0, 0, 0, 1, 0, 0, 0, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}}).load(t)
	animation := func(file, clip, bone string) *scene.Model {
		g := newGLTF().floats("SCALAR", 1, 0).floats("VEC3", 1, 0, 7, 0).with(`"nodes":[{"name":"other"},{"name":"`+bone+`"}]`).moving(clip, "translation", "STEP", 1)
		source := files{file: g.glb()}.load(t, file)
		wantEqual(t, "a skeleton with no mesh", anim.Measure(source, posed(t, source, "@0", 0), anim.NewMaterialState(source)).Bounds.Max, mgl32.Vec3{0, 7, 0})
		return source
	}
	joined, err := format.Join(model, animation("a@hop.glb", "mixamo.com", "mixamorig:j1"))
	must(t, err)
	joined, err = format.Join(joined, animation("more.glb", "skip", "j1"))
	must(t, err)
	wantEqual(t, "clips", clipNames(joined)+"|"+clipNames(model), "hop skip|")
	wantPoints(t, "the first corner", corners(t, joined, "hop", 0)[:1], mgl32.Vec3{0, 7, 0})
	twice := animation("two.glb", "Take 001", "j1")
	twice.Clips = append(twice.Clips, twice.Clips[0])
	for _, source := range []*scene.Model{twice, animation("hop.glb", "", "j1")} {
		joined, err = format.Join(joined, source)
		must(t, err)
	}
	wantEqual(t, "clips of one name, and one replaced in its place", clipNames(joined), "hop skip two|@0 two|@1")
	if _, err := format.Join(model, animation("cat.glb", "x", "tail")); err == nil || !strings.Contains(err.Error(), `such as "tail"`) {
		t.Errorf("got %v", err)
	}
}

func TestGLTFCutOffAnywhere(t *testing.T) {
	files{"a.glb": morphing().glb()}.surviveCuts(t, "a.glb", "a.glb")
}

func FuzzGLTF(f *testing.F) {
	for _, g := range []*gltfFile{morphing(), rig(2, [2][12]int{{1}, {1}}), allExtensions(), litScene(), pointing()} {
		f.Add(g.json(`"uri":"a.bin"`), g.binary)
	}
	f.Fuzz(func(t *testing.T, text, binary string) { files{"a.gltf": text, "a.bin": binary}.survive(t, "a.gltf") })
}
