package format_test

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// andExported runs a check on a model, and again on its GLB, which must be valid and lose nothing.
func andExported(t *testing.T, model *scene.Model, check func(t *testing.T, model *scene.Model)) {
	t.Helper()
	wantNoProblem(t, model)
	t.Run("read", func(t *testing.T) { check(t, model) })
	saved := save(t, model, "out.glb")
	wantEqual(t, "losses", strings.Join(saved.Losses, "\n"), "")
	wantEqual(t, "the validator's errors", khronosErrors(t, saved.Files[0]), "")
	t.Run("exported", func(t *testing.T) { check(t, reopen(t, saved)) })
}

// textured adds a triangle with normals and UVs, in material 0, and a red and a blue texture.
func textured() *gltfFile {
	return newGLTF().floats("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1).floats("VEC2", 3, 0, 0, 1, 0, 0, 1).view(pixels(red), "").view(pixels(blue), "").
		with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"material":0}]}],
			"images":[{"bufferView":3},{"bufferView":4}],"textures":[{"source":0},{"source":1}]`)
}

func allExtensions() *gltfFile {
	return textured().with(`"materials":[{"extensions":{
		"KHR_materials_ior":{"ior":1.25},
		"KHR_materials_transmission":{"transmissionFactor":0.5,"transmissionTexture":{"index":0}},
		"KHR_materials_volume":{"thicknessFactor":2,"attenuationDistance":3,"attenuationColor":[0.25,0.5,1],"thicknessTexture":{"index":1}},
		"KHR_materials_dispersion":{"dispersion":4},
		"KHR_materials_specular":{"specularFactor":0.75,"specularColorFactor":[5,1,0],"specularTexture":{"index":0},"specularColorTexture":{"index":1}},
		"KHR_materials_clearcoat":{"clearcoatFactor":0.125,"clearcoatRoughnessFactor":0.375,"clearcoatTexture":{"index":0},
			"clearcoatRoughnessTexture":{"index":1},"clearcoatNormalTexture":{"index":0,"scale":6}},
		"KHR_materials_sheen":{"sheenColorFactor":[1,0,0.5],"sheenRoughnessFactor":0.625,"sheenColorTexture":{"index":1},"sheenRoughnessTexture":{"index":0}},
		"KHR_materials_anisotropy":{"anisotropyStrength":0.875,"anisotropyRotation":-7,"anisotropyTexture":{"index":1}},
		"KHR_materials_iridescence":{"iridescenceFactor":0.0625,"iridescenceIor":1.75,"iridescenceThicknessMinimum":8,"iridescenceThicknessMaximum":9,
			"iridescenceTexture":{"index":0},"iridescenceThicknessTexture":{"index":1}},
		"KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.1875,"diffuseTransmissionColorFactor":[0,1,0],
			"diffuseTransmissionTexture":{"index":0},"diffuseTransmissionColorTexture":{"index":1}}}}]`)
}

func TestGLTFMaterialExtensions(t *testing.T) {
	andExported(t, allExtensions().load(t), func(t *testing.T, model *scene.Model) {
		m := model.MaterialOf(0, scene.None)
		p := m.Physical
		wantEqual(t, "glass", fmt.Sprint(p.IOR, p.Transmission, p.Thickness, p.AttenuationDistance, p.AttenuationColor, p.Dispersion), "1.25 0.5 2 3 [0.25 0.5 1] 4")
		wantEqual(t, "specular and coat", fmt.Sprint(p.SpecularWeight, p.SpecularColor, p.Clearcoat, p.ClearcoatRoughness, p.ClearcoatNormalScale), "0.75 [5 1 0] 0.125 0.375 6")
		wantEqual(t, "sheen and anisotropy", fmt.Sprint(p.SheenColor, p.SheenRoughness, p.Anisotropy, p.AnisotropyRotation), "[1 0 0.5] 0.625 0.875 -7")
		wantEqual(t, "film", fmt.Sprint(p.Iridescence, p.IridescenceIOR, p.IridescenceThicknessMin, p.IridescenceThicknessMax), "0.0625 1.75 8 9")
		wantEqual(t, "diffuse transmission", fmt.Sprint(p.DiffuseTransmission, p.DiffuseTransmissionColor), "0.1875 [0 1 0]")
		for kind := scene.TransmissionMap; kind < scene.AllMapKinds; kind++ { // the file has red and blue by turns
			wantEqual(t, kind.String(), m.Map(kind).Image.Pixels.NRGBAAt(0, 0), []color.NRGBA{red, blue}[(kind-scene.TransmissionMap)%2])
		}
		wantEqual(t, "tangents", len(model.Meshes[0].Tangents), 3)
	})
	wantLoss(t, save(t, allExtensions().load(t), "a.obj"), "material extensions")
	wantEqual(t, "a plain material's extensions", textured().with(`"materials":[{}]`).load(t).Materials[0].Physical, nil)
	files{"a.glb": textured().with(`"materials":[{"extensions":{"KHR_materials_sheen":{"sheenColorFactor":[1]}}}]`).glb()}.
		refuse(t, "a.glb", "materials[0] KHR_materials_sheen.sheenColorFactor", "needs 3")
}

func litScene() *gltfFile {
	// The quaternions turn a quarter about Y, and a quarter about Z.
	return newGLTF().triangle("").with(`"extensionsUsed":["KHR_lights_punctual"],"extensionsRequired":["KHR_lights_punctual"],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"directional"},
			{"name":"lamp","type":"spot","color":[1,0.5,0],"intensity":20,"range":9,"spot":{"innerConeAngle":0.25}}]}},
		"cameras":[{"name":"close","type":"perspective","perspective":{"yfov":1.5707964,"znear":0.5}},
			{"type":"orthographic","orthographic":{"xmag":4,"ymag":2,"znear":0,"zfar":50}}],
		"nodes":[{"mesh":0},
			{"translation":[10,0,0],"rotation":[0,0.70710678,0,0.70710678],"scale":[3,3,3],"camera":0,"extensions":{"KHR_lights_punctual":{"light":1}}},
			{"name":"plan","translation":[0,0,5],"rotation":[0,0,0.70710678,0.70710678],"camera":1},
			{"extensions":{"KHR_lights_punctual":{"light":0},"KHR_node_visibility":{"visible":false}}}]`)
}

func TestGLTFLightsAndCameras(t *testing.T) {
	andExported(t, litScene().load(t), func(t *testing.T, model *scene.Model) {
		pose := posed(t, model, "", 0)
		lights := slices.Collect(model.PosedLights(pose))
		wantEqual(t, "lights, and those that show", fmt.Sprint(len(model.Lights), len(lights)), "2 1")
		l := lights[0]
		wantEqual(t, "the lamp", fmt.Sprint(l.Name, l.Kind == scene.SpotLight, l.Color, l.Intensity, l.Range, l.InnerCone, l.OuterCone), "lamptrue [1 0.5 0] 20 9 0.25 0.7853982")
		wantPoints(t, "its place and direction", []mgl32.Vec3{l.Position, l.Direction}, mgl32.Vec3{10, 0, 0}, mgl32.Vec3{-1, 0, 0})

		wantEqual(t, "cameras", model.CameraName(0)+" "+model.CameraName(1), "close plan")
		closeUp, plan := model.PosedCamera(0, pose, mgl32.Vec3{}), model.PosedCamera(1, pose, mgl32.Vec3{})
		a, _ := closeUp.Project(mgl32.Vec3{0, 5, -10}, 1) // 10 ahead, at 90 degrees
		b, _ := plan.Project(mgl32.Vec3{-1, 2, 0}, 2)     // whose top is toward -X, and whose right is toward +Y
		wantPoints(t, "projected", []mgl32.Vec3{closeUp.Eye(), a.Vec3(0), b.Vec3(0)}, mgl32.Vec3{10, 0, 0}, mgl32.Vec3{1, 0.5, 0}, mgl32.Vec3{0.5, 0.5, 0})
	})
	model := litScene().load(t)
	wantLoss(t, save(t, model, "a.obj"), "2 lights; 2 cameras")
	baked := anim.Bake(model, posed(t, model, "", 0))
	wantEqual(t, "baked lights and cameras", fmt.Sprint(len(baked.Lights), len(baked.Cameras)), "1 2")
}

func TestGLTFVariantsAreSkins(t *testing.T) {
	g := newGLTF().with(`"materials":[{"name":"plain"},{"name":"gold"},{"name":"rust"}],
		"extensions":{"KHR_materials_variants":{"variants":[{"name":"new"},{"name":"old"},{"name":"ruined"}]}},
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":2},{"attributes":{"POSITION":0},"material":0,
			"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]},{"material":2,"variants":[2]}]}}}]}]`)
	andExported(t, g.load(t), func(t *testing.T, model *scene.Model) {
		var skins []string
		for v, variant := range model.Variants {
			skins = append(skins, variant.Name, model.MaterialOf(0, v).Name, model.MaterialOf(1, v).Name)
		}
		wantEqual(t, "skins", strings.Join(skins, " "), "default rust plain new rust gold old rust plain ruined rust rust")
	})
	files{"a.glb": strings.Replace(g.glb(), "[2]", "[7]", 1)}.refuse(t, "a.glb", "primitives[1]", "variants[7]")
}

// pointing has a clip of 2 seconds, in which each pointer goes from 0 to its value.
func pointing() *gltfFile {
	g := textured().floats("SCALAR", 2, 0, 2)
	var channels, samplers []string
	for i, key := range []struct {
		pointer string
		to      []float32
	}{
		{"/materials/0/pbrMetallicRoughness/baseColorFactor", []float32{1, 0.5, 0, 1}},
		{"/materials/0/emissiveFactor", []float32{1, 0, 0}},
		{"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset", []float32{4, 0}},
		{"/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor", []float32{1}},
		{"/extensions/KHR_lights_punctual/lights/0/intensity", []float32{100}},
		{"/cameras/0/perspective/aspectRatio", []float32{2}},
		{"/nodes/0/translation", []float32{0, 8, 0}},
	} {
		g.floats([]string{"", "SCALAR", "VEC2", "VEC3", "VEC4"}[len(key.to)], 2, append(make([]float32, len(key.to)), key.to...)...)
		channels = append(channels, fmt.Sprintf(`{"sampler":%d,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}`, i, key.pointer))
		samplers = append(samplers, fmt.Sprintf(`{"input":3,"output":%d}`, 4+i))
	}
	return g.with(`"materials":[{"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[3,3]}}}},
			"extensions":{"KHR_materials_sheen":{},"KHR_materials_emissive_strength":{"emissiveStrength":8}}}],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","intensity":7}]}},
		"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1,"aspectRatio":1}}],
		"nodes":[{"mesh":0,"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}},{"extensions":{"KHR_lights_punctual":{"light":0}}}],
		"animations":[{"name":"a","channels":[` + strings.Join(channels, ",") + `],"samplers":[` + strings.Join(samplers, ",") + `]}]`)
}

func TestGLTFAnimationPointers(t *testing.T) {
	describe := func(model *scene.Model, pose *scene.Pose) string {
		m, lights := pose.MaterialOf(model, 0, scene.None), slices.Collect(model.PosedLights(pose))
		return fmt.Sprint(m.Color, m.Emission, m.Maps[0].Transform.Mul3x1(mgl32.Vec3{1, 1, 1}), m.Physical.SheenRoughness,
			lights[0].Intensity, lights[1].Intensity, pose.Animated.Cameras[0].AspectRatio, pose.NodePlace(0))
	}
	const atRest = "[1 1 1 1] [0 0 0] [3 3 1] 0 7 7 1 [0 0 0]"
	andExported(t, pointing().load(t), func(t *testing.T, model *scene.Model) {
		poser := anim.NewPoser(model)
		wantEqual(t, "at rest", describe(model, poser.Pose()), atRest)
		poser.PlayClip(0, 0.5, false)
		wantEqual(t, "a quarter of the way", describe(model, poser.Pose()), "[0.25 0.125 0 0.25] [2 0 0] [4 3 1] 0.25 25 25 0.5 [0 2 0]")
		wantEqual(t, "baked", anim.Bake(model, poser.Pose()).MaterialOf(0, scene.None).Emission, mgl32.Vec3{2, 0, 0})
		wantEqual(t, "allocations", testing.AllocsPerRun(2, func() { poser.PlayClip(0, 1, false) }), 0)
		wantEqual(t, "the model's own material", model.MaterialOf(0, scene.None).Physical.SheenRoughness, 0)
		wantEqual(t, "a material that is to fade", model.MaterialOf(0, scene.None).Alpha, scene.Blend)
		poser.Rest()
		wantEqual(t, "at rest again", describe(model, poser.Pose()), atRest)
	})
	g := pointing()
	g.rest = strings.Replace(g.rest, "/emissiveFactor", "/extras/glow", 1)
	wantProblem(t, g.load(t).Diagnostics, "extension-ignored", "channels[1]", "/materials/0/extras/glow")
}

func TestPointersOfAJoinedClipGoByName(t *testing.T) {
	source := pointing().load(t)
	source.Materials[0].Name, source.Lights[0].Name, source.Lights[1].Name = "paint", "key", "gone"
	source.Clips[0].Channels = nil
	model := pointing().load(t)
	model.Clips, model.Parameters = nil, nil
	model.Materials, model.Meshes[0].Material = slices.Insert(model.Materials, 0, scene.NewMaterial("other")), 1
	paint := &model.Materials[1]
	paint.Name, paint.Emission, model.Lights[1].Name = "paint", mgl32.Vec3{0, 4, 0}, "key"
	paint.Maps[0].Transform = &mgl32.Mat3{0, -2, 0, -5, 0, 0, 7, 7, 1} // a quarter turn, and a mirror
	joined, err := format.Join(model, source)
	must(t, err)
	wantProblem(t, joined.Diagnostics, "clip-pointers", `"gone"`)
	wantEqual(t, "the parameters of the model as it was", len(model.Parameters), 0)
	for clip, want := range map[string]string{"": "[1 1 1 1] [0 4 0] [2 5] 7 7 1", "a": "[0.25 0.125 0 0.25] [2 0 0] [-4 -2] 7 25 0.5"} {
		pose := posed(t, joined, clip, 0.5)
		m := pose.MaterialOf(joined, 0, scene.None)
		got := fmt.Sprintf("%v %v %.4g %v %v %v", m.Color, m.Emission, m.Maps[0].Transform.Mul3x1(mgl32.Vec3{1, 1, 1}).Vec2(),
			pose.Animated.Lights[0].Intensity, pose.Animated.Lights[1].Intensity, pose.Animated.Cameras[0].AspectRatio)
		wantEqual(t, "in clip "+clip, got, want)
	}
}

func TestPointersOfAnAttachmentKeepTheirTargets(t *testing.T) {
	model := files{"a.glb": litScene().glb(), "b.glb": pointing().glb(), "a.glb.dei": "asset model.a {\npath = \"a.glb\"\nattach b { path = \"b.glb\" }\n}"}.load(t, "a.glb")
	pose := posed(t, model, "b|a", 0.5)
	wantEqual(t, "colours", fmt.Sprint(pose.MaterialOf(model, 0, scene.None).Color, pose.MaterialOf(model, 1, scene.None).Color), "[1 1 1 1] [0.25 0.125 0 0.25]")
	wantEqual(t, "lights", fmt.Sprint(pose.Animated.Lights[0].Intensity, pose.Animated.Lights[2].Intensity), "20 25")
}

func TestGLTFVisibilityHidesOnlyItsOwnPartOfASkin(t *testing.T) {
	g := newGLTF().add(`"VEC4","componentType":5121,"count":3`, make([]byte, 12)).floats("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0).
		floats("SCALAR", 2, 0, 1).add(`"SCALAR","componentType":5121,"count":2`, []byte{0, 255}).
		with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],"skins":[{"joints":[0]}],
			"nodes":[{},{"mesh":0,"skin":0},{"mesh":0,"skin":0,"extensions":{"KHR_node_visibility":{"visible":false}}}],
			"animations":[{"name":"a","samplers":[{"input":3,"output":4,"interpolation":"STEP"}],"channels":[{"sampler":0,
				"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/2/extensions/KHR_node_visibility/visible"}}}}]}]`)
	andExported(t, g.load(t), func(t *testing.T, model *scene.Model) {
		for seconds, want := range map[float64]float32{0.9: 0, 1: 2} {
			pose := posed(t, model, "a", seconds)
			second := func(part int) mgl32.Vec3 { return anim.Deform(nil, model, pose, model.Parts[part])[1] }
			wantPoints(t, fmt.Sprint("at ", seconds), []mgl32.Vec3{second(0), second(1)}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{want, 0, 0})
		}
	})
}

func TestGLTFKeepsCopyrightExtrasAndAttributes(t *testing.T) {
	g := newGLTF().floats("SCALAR", 3, 20, 30, 40).add(`"VEC4","componentType":5121,"normalized":true,"count":3`, slices.Repeat([]byte{255, 0, 0, 255}, 3)).
		with(`"extras":{"top":1},"scenes":[{"nodes":[0],"extras":{"level":2}}],"nodes":[{"mesh":0,"extras":{"health": [3, "x"]}}],
			"materials":[{"extras":{"sound":"wood"}}],"animations":[{"extras":{"loop":true}}],
			"meshes":[{"extras":{"lod":4,"targetNames":["smile"]},
				"primitives":[{"attributes":{"POSITION":0,"_HEAT":1,"COLOR_1":2},"material":0,"targets":[{"POSITION":0}]}]}]`)
	text := strings.Replace(g.embedded(), `"2.0"`, `"2.0","copyright":"© Ünal","extras":{"id":5}`, 1)
	model := files{"a.gltf": text}.load(t, "a.gltf")
	model.Diagnostics = nil
	andExported(t, model, func(t *testing.T, model *scene.Model) {
		mesh := &model.Meshes[0]
		wantEqual(t, "metadata", model.Metadata, scene.Metadata{Copyright: "© Ünal", Extras: `{"top":1}`, AssetExtras: `{"id":5}`, SceneExtras: `{"level":2}`})
		wantEqual(t, "extras", model.Nodes[0].Extras+mesh.Extras+model.MaterialOf(0, scene.None).Extras+model.Clips[0].Extras,
			`{"health":[3,"x"]}{"lod":4}{"sound":"wood"}{"loop":true}`)
		wantEqual(t, "target", mesh.Targets[0].Name, "smile")
		wantEqual(t, "attributes", fmt.Sprint(mesh.Attributes), "[{COLOR_1 4 [[1 0 0 1] [1 0 0 1] [1 0 0 1]]} {_HEAT 1 [[20 0 0 0] [30 0 0 0] [40 0 0 0]]}]")
	})
	wantLoss(t, save(t, model, "a.obj"), "further vertex attributes; copyright notice; custom properties")
}

func TestSparseTargetsStaySparse(t *testing.T) {
	model := strip(3000)
	size := func() int64 {
		info, err := os.Stat(save(t, model, "a.glb").Files[0])
		must(t, err)
		return info.Size()
	}
	bare, mesh := size(), &model.Meshes[0]
	model.Nodes, model.Parts[0].Node = []scene.Node{scene.NewNode("face", scene.None, scene.Identity())}, 0
	for target := range 20 {
		offsets := make([]mgl32.Vec3, len(mesh.Positions))
		offsets[target] = mgl32.Vec3{0, 0, float32(target)} // so the first moves nothing
		mesh.Targets = append(mesh.Targets, scene.Target{Positions: offsets})
	}
	if grown := size() - bare; grown > 20*500 {
		t.Errorf("20 targets of one vertex take %d bytes", grown)
	}
	andExported(t, model, func(t *testing.T, model *scene.Model) {
		offsets := model.Meshes[0].Targets[7].Positions
		wantPoints(t, "offsets", offsets[6:9], mgl32.Vec3{}, mgl32.Vec3{0, 0, 7}, mgl32.Vec3{})
	})
}

func TestOnlyWhatIsTranslucentInAPackageBlendsInGLB(t *testing.T) {
	solid, veil, hole := color.NRGBA{A: 255}, color.NRGBA{A: 128}, color.NRGBA{}
	// The triangle narrows from the left, over the first 20 texels of 40.
	model := newGLTF().floats("VEC2", 3, 0, 0, 0.5, 0, 0, 1).with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1}}]}]`).glb()
	for name, tc := range map[string]struct {
		from  int
		texel color.NRGBA
		want  scene.AlphaMode
	}{"unused texels": {20, veil, scene.Opaque}, "a hole": {8, hole, scene.Mask}, "a soft edge": {17, veil, scene.Mask}, "a veil": {4, veil, scene.Blend}} {
		row := append(slices.Repeat([]color.NRGBA{solid}, tc.from), slices.Repeat([]color.NRGBA{tc.texel}, 40-tc.from)...)
		source := files{
			"a.glb": model, "skin.png": pixels(row...),
			"Info.dei": "title: A\nversion: 1.0\nlicense: none\ntags: a\nasset model.thing.a {\npath = \"a.glb\"\nmaterial { @0 { diffuseMap = \"skin.png\" } }\n}",
		}.under("org.ex.a.pack").load(t, "org.ex.a.pack")
		wantEqual(t, name, reopen(t, save(t, source, "a.glb")).MaterialOf(0, scene.None).Alpha, tc.want)
	}
}

func TestOnlyAnExtensionOfGeometryRefusesAFile(t *testing.T) {
	requiring := func(name string) files {
		return files{"a.glb": newGLTF().triangle("").with(fmt.Sprintf(`"extensionsUsed":[%q],"extensionsRequired":[%[1]q]`, name)).glb()}
	}
	for name, severity := range map[string]scene.Severity{
		"KHR_materials_subsurface": scene.Warning, "EXT_lights_image_based": scene.Warning, "EXT_texture_avif": scene.Warning, "KHR_xmp_json_ld": scene.Note,
	} {
		problems := requiring(name).load(t, "a.glb").Diagnostics
		wantProblem(t, problems, "extension-ignored", name)
		wantEqual(t, name, problems[0].Severity, severity)
	}
	requiring("KHR_gaussian_splatting").refuse(t, "a.glb", "it needs KHR_gaussian_splatting")
}

func TestVRM0FacesTheFront(t *testing.T) {
	model := newGLTF().triangle("").with(`"extensionsUsed":["VRM"],"extensions":{"VRM":{}}`).load(t)
	wantPoints(t, "corners", corners(t, model, "", 0), mgl32.Vec3{}, mgl32.Vec3{-2, 0, 0}, mgl32.Vec3{0, 3, 0})
}

func TestKhronosModelsIgnoreOnlyMetadataAndExportWhole(t *testing.T) {
	names, err := filepath.Glob(filepath.Join(suite(t, "gltf"), "models", "*", "*", "*.gltf"))
	must(t, err)
	if len(names) == 0 {
		t.Fatal("the suite has no models")
	}
	summary := func(model *scene.Model) string {
		physical := 0
		for mesh := range model.Meshes {
			if p := model.MaterialOf(mesh, scene.None).Physical; p != nil && *p != scene.NewPhysical() {
				physical++
			}
		}
		return fmt.Sprint(physical > 0, len(model.Lights), len(model.Cameras), len(model.Variants), len(model.Parameters), model.Metadata)
	}
	var exported []string
	for _, name := range names {
		model, err := loadAsset(t, name, "")
		must(t, err)
		for _, d := range model.Diagnostics {
			if d.Code == "extension-ignored" && !strings.Contains(d.Message, "data of KHR_xmp") {
				t.Errorf("%s: %s", name, d.Message)
			}
		}
		saved, err := format.Save(t.Context(), filepath.Join(t.TempDir(), filepath.Base(name)+".glb"), model, saveOptions(model))
		must(t, err)
		wantEqual(t, name, summary(reopen(t, saved)), summary(model))
		exported = append(exported, saved.Files[0])
	}
	wantEqual(t, "the validator's errors", khronosErrors(t, exported...), "")
}

func TestASpotLightAsWideAsCanBeIsValid(t *testing.T) {
	model := litScene().load(t)
	model.Lights[0].InnerCone, model.Lights[0].OuterCone = math.Pi/2, math.Pi/2
	wantEqual(t, "the validator's errors", khronosErrors(t, save(t, model, "a.glb").Files[0]), "")
}

func TestAFifthLightIsNoted(t *testing.T) {
	model := newGLTF().triangle("").with(`"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}},
		"nodes":[` + strings.Repeat(`{"extensions":{"KHR_lights_punctual":{"light":0}}},`, 5) + `{"mesh":0}]`).load(t)
	wantProblem(t, model.Diagnostics, "lights-many", "the 4 strongest")
}
