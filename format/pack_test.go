package format_test

import (
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

const metadata = "title: Bat\nversion: 1\nlicense: MIT\ntags: test\n"

// twoMeshes has the bat's triangle twice, as @0 and @1.
var twoMeshes = strings.Replace(md5Mesh, "numMeshes 1", "numMeshes 2", 1) + "mesh {" + strings.Split(md5Mesh, "mesh {")[1]

// batPack returns the files of a package whose asset has that body. The body begins on line 6.
func batPack(body string) files {
	return bat.with(files{
		"bat.md5mesh": twoMeshes, "green.png": pixels(green), "tex/Blue.png": pixels(blue),
		"Info.dei": metadata + "asset model.thing.bat { path = bat.md5mesh\n" + body + "\n}\n",
	})
}

func (f files) loadPack(t *testing.T) *scene.Model {
	t.Helper()
	return f.under("org.ex.pack").load(t, "org.ex.pack")
}

func assetIDs(t *testing.T, path string) (string, *format.Catalog) {
	t.Helper()
	catalog, err := format.Open(t.Context(), path, format.Options{})
	must(t, err)
	var ids []string
	for _, asset := range catalog.Assets {
		ids = append(ids, asset.ID)
	}
	return strings.Join(ids, " "), catalog
}

func TestPackagesNestInAnyMix(t *testing.T) {
	named := func(id string) files {
		return batPack("").with(files{"Info.dei": metadata + "asset model.thing." + id + " { path = BAT.md5mesh }"})
	}
	foes := files{"bat_1.2.pack": named("bat").zipped(t), "broken.pack/Info": "asset a {", "__MACOSX/x.pack/Info": "junk"}.with(named("imp").under("imp.pack"))
	download := files{"org.ex.pack/foes.pack": foes.zipped(t)}.with(named("bat").under("org.ex.pack/plain/org.other.pack"))
	path := filepath.Join(files{"download.zip": download.zipped(t)}.write(t), "download.zip")

	ids, catalog := assetIDs(t, path)
	wantEqual(t, "assets", ids, "model.thing.bat model.thing.imp org.ex.pack/plain/org.other.pack/model.thing.bat")
	wantProblem(t, catalog.Diagnostics, "package-unreadable", filepath.Join("broken.pack", "Info")+": line 1")
	for i, want := range []string{"org.ex.foes.bat", "org.ex.foes.imp", "org.other"} {
		model, err := catalog.Assets[i].Load(t.Context(), nil)
		must(t, err)
		wantNoProblem(t, model)
		wantEqual(t, "identifier", model.Game.Package, want)
		wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	}
}

func TestArchivesAndFoldersOfPlainModels(t *testing.T) {
	content := bat.under("Top Folder").with(files{
		`Top Folder\props\m.DMF`: "DMF1 <Part> Texture[0](skin)" + dmfTriangle, "Top Folder/readme.txt": "hello", "__MACOSX/._m.dmf": "junk",
	})
	root := files{"models.zip": content.zipped(t)}.with(bat.under("loose")).write(t)
	ids, catalog := assetIDs(t, filepath.Join(root, "models.zip"))
	wantEqual(t, "in the archive", ids, "Top Folder/bat.md5mesh Top Folder/props/m.DMF")
	for _, asset := range catalog.Assets {
		model, err := asset.Load(t.Context(), nil)
		must(t, err)
		wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	}
	ids, _ = assetIDs(t, root)
	wantEqual(t, "in the folder", ids, "loose/bat.md5mesh models.zip/Top Folder/bat.md5mesh models.zip/Top Folder/props/m.DMF")
}

func TestBadArchives(t *testing.T) {
	whole := batPack("").zipped(t)
	files{"a.pack": whole[:len(whole)/2]}.refuse(t, "a.pack", "cut off")
	files{"a.zip": files{"notes.txt": "x"}.zipped(t)}.refuse(t, "a.zip", "no model file")
	files{"a.pack": strings.Replace(whole, "numMeshes", "numMashes", 1)}.refuse(t, "a.pack", "bat.md5mesh", "damaged")
	for range 8 {
		whole = files{"a.pack": whole}.zipped(t)
	}
	files{"a.pack": whole}.refuse(t, "a.pack", "limit of 8 deep")
}

func TestAPackageReadsOnlyInsideItself(t *testing.T) {
	outside := files{"secret.png": pixels(blue), "out.md5mesh": md5Mesh}
	model := outside.with(batPack(`material { @0 { diffuseMap = "../secret.png" } }`).under("org.ex.pack")).load(t, "org.ex.pack")
	wantProblem(t, model.Diagnostics, "texture-missing", "secret.png")
	outside.with(batPack(`path = "../out.md5mesh"`).under("org.ex.pack")).refuse(t, "org.ex.pack", "line 6", "is not in the package")
}

func TestWhatTheGameWouldRejectStillOpens(t *testing.T) {
	model := batPack("").with(files{"Info.dei": "title: x\nasset model.thing.bat { path = bat.md5mesh }"}).under("bat.pack").load(t, "bat.pack/Info.dei")
	wantProblem(t, model.Diagnostics, "package-rejected", `"bat" has no dot`)
	wantProblem(t, model.Diagnostics, "package-rejected", "version, license, tags")
}

func TestPackageOrientation(t *testing.T) {
	for body, want := range map[string]mgl32.Vec3{
		"":                              {0, 2, 1}, // the file's own axes, whatever its format
		"front <1, 0, 0> up <0, 0, 1>":  {2, 1, 0},
		"front <0, -1, 0> up <0, 0, 3>": {0, 1, -2},
		"front <1, 0, 0> up <0, 0, 1> mirror = yes": {-2, 1, 0},
		"front <0, 1, 0>": {0, 2, 1}, // the same as up, so ignored
	} {
		wantPoints(t, body, corners(t, batPack(body).loadPack(t), "", 0)[1:2], want)
	}
}

func TestPackageMaterials(t *testing.T) {
	model := batPack(`material {
		@0 { diffuseMap = "TEX/blue.PNG"  specularMap = green.png }
		variant hurt { mesh @1 { diffuseMap = gone.png  emissiveMap = green.png } }
		variant typo { body { diffuseMap = green.png }  @1 { diffuseMap = green.png } }
	}`).loadPack(t)
	material := func(variant string, mesh int) *scene.Material {
		return model.MaterialOf(mesh, model.FindVariant(variant))
	}
	wantMap(t, material("default", 0), scene.DiffuseMap, blue)
	wantMap(t, material("default", 0), scene.SpecularMap, green)
	wantMap(t, material("default", 1), scene.DiffuseMap, red) // the model's own
	wantMap(t, material("hurt", 0), scene.DiffuseMap, red)    // and not default's
	wantMap(t, material("hurt", 1), scene.DiffuseMap, red)
	wantMap(t, material("hurt", 1), scene.EmissionMap, green)
	wantMap(t, material("typo", 1), scene.DiffuseMap, red)
	wantEqual(t, "specular with no map", material("hurt", 0).Specular, mgl32.Vec3{})
	wantProblem(t, model.Diagnostics, "texture-missing", "Info.dei: line 8", "gone.png")
	wantProblem(t, model.Diagnostics, "mesh-unknown", "line 9", `"body"`)
}

func TestImageFilters(t *testing.T) {
	grey := func(v uint8) color.NRGBA { return color.NRGBA{v, v, v, 255} }
	images := files{"tex/a.png": pixels(color.NRGBA{200, 100, 50, 255}), "tex/more/ao.png": pixels(grey(51)), "ramp.png": pixels(grey(0), grey(102))}
	// The slope is -0.4 across and 0.4 out, so the normal is (-0.7071, 0, 0.7071), stored as 128 * (n + 1).
	slope := color.NRGBA{37, 128, 218, 255}
	for _, tc := range []struct {
		keys string
		kind scene.MapKind
		want color.NRGBA
	}{
		{`diffuseMap = "tex/a.png/Multiply:more/ao.png"`, scene.DiffuseMap, color.NRGBA{40, 20, 10, 255}},
		{`diffuseMap = "tex/a.png/Multiply:more/ao.png/Color.desaturate"`, scene.DiffuseMap, grey(25)},
		{`normalMap = "ramp.png/HeightMap.toNormals"`, scene.NormalMap, slope},
		{`heightMap = ramp.png`, scene.NormalMap, slope},
		{`heightMap = ramp.png normalMap = tex/Blue.png`, scene.NormalMap, blue},
		{`heightMap = ramp.png normalMap = gone.png`, scene.NormalMap, slope},
	} {
		model := batPack("material { @0 { " + tc.keys + " } }").with(images).loadPack(t)
		wantMap(t, model.MaterialOf(0, 0), tc.kind, tc.want)
	}
	model := batPack(`material { @0 { diffuseMap = "ramp.png/Multiply:green.png" } }`).with(images).loadPack(t)
	wantProblem(t, model.Diagnostics, "texture-undecodable", "2x1 and 1x1")
}

func TestPathsFollowTheirBlocks(t *testing.T) {
	model := batPack("").with(files{
		"sub/base.dei": "group base { diffuseMap = own.png  specularMap = green.png }", "sub/own.png": pixels(blue), "sub/green.png": pixels(red),
		"Info.dei": metadata + `@include <sub/base.dei>
			asset model.thing.bat { path = "/packs/org.ex/bat.md5mesh"
				material { mesh @0 inherits base {} }
				material.@1.diffuseMap = "green.png" }`,
	}).loadPack(t)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, blue)   // only where it was inherited from
	wantMap(t, model.MaterialOf(0, 0), scene.SpecularMap, green) // the block's own folder comes first
	wantMap(t, model.MaterialOf(1, 0), scene.DiffuseMap, green)
	wantProblem(t, model.Diagnostics, "path-without-block", "line 8")
}

func TestPasses(t *testing.T) {
	model := batPack(`material { variant hurt {} }
	render { shader = model.skeletal.opaque.generic  material = hurt
		variable uAlpha { value = 0.5 }  variable uEmission { value = 2 }
		pass zeta { meshes <@1, @0>  variable uAlpha { value = 0.25 }  variable uColor { value <1, 0.5, 0> } }
		pass glow { meshes <@1>  enabled = False  material = hurt  shader = my.fire
			blendFunc <One, OneMinusDestColor>  blendOp = ReverseSubtract  depthFunc = GreaterOrEqual  depthWrite = off }
		pass typo { meshes <@0>  depthFunc = less }
		pass lost { meshes <wing> }
	}`).loadPack(t)
	if len(model.Passes) != 2 {
		t.Fatalf("got the passes %+v", model.Passes)
	}
	describe := func(p scene.Pass) string {
		return fmt.Sprint(p.Name, p.Meshes, p.Variant, p.Enabled, p.Shader, p.Source, p.Destination, p.Operation, p.DepthTest, p.DepthWrite)
	}
	wantEqual(t, "first", describe(model.Passes[0]), describe(scene.Pass{
		Name: "zeta", Meshes: []int{0, 1}, Enabled: true, Shader: scene.OpaqueShader, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthWrite: true,
	}))
	wantEqual(t, "second", describe(model.Passes[1]), describe(scene.Pass{
		Name: "glow", Meshes: []int{1}, Variant: 1, Source: scene.One, Destination: scene.OneMinusDestinationColor,
		Operation: scene.ReverseSubtract, DepthTest: scene.GreaterOrEqual,
	}))
	wantEqual(t, "uniforms", anim.NewMaterialState(model).Passes[0].Uniforms,
		scene.Uniforms{Color: mgl32.Vec3{1, 0.5, 0}, Alpha: 0.25, AlphaLimit: 0.5, Specular: 1, Glossiness: 100, Emission: 2, Reflection: 1, ReflectionBlur: 10})
	wantProblem(t, model.Diagnostics, "shader-missing", "line 10", "my.fire")
	wantProblem(t, model.Diagnostics, "pass-dropped", "line 12", `"less"`)
	wantProblem(t, model.Diagnostics, "pass-dropped", "line 13", `"wing"`)

	wantEqual(t, "corners with a mesh in no pass", len(corners(t, batPack("render { pass a { meshes <@1> } }").loadPack(t), "", 0)), 3)
	model = batPack("material { variant hurt {} } render { material = hurt }").loadPack(t)
	wantEqual(t, "with no pass", fmt.Sprint(model.Passes[0].Meshes, model.Passes[0].Variant), "[0 1] 1")
}

func TestStates(t *testing.T) {
	model := batPack(`animation {
		state FLY { sequence flap { prob = 0.25  priority = 2.6  looping = True  alwaysTrigger = ON  mustFinish = yes  node = root  duration = 3 }
			sequence @0 { looping = 1  timeline { script at 0.5 { pass } } } }
		state DIE { sequence fall.001 { timeline = gone } }
		state FLY { sequence @0 { priority = 7 } }
	}`).loadPack(t)
	wantEqual(t, "order, after the repeated state has merged", model.States[0].Name+" "+model.States[1].Name, "DIE FLY")
	fly := slices.Clone(model.States[1].Sequences)
	wantEqual(t, "line", fly[0].Origin.Line, 7)
	fly[0].Origin, fly[1].Origin = scene.Origin{}, scene.Origin{}
	wantEqual(t, "first", fly[0], scene.Sequence{
		Clip: "flap", Chance: 0.25, Priority: 3, Looping: true, AlwaysTrigger: true, MustFinish: true, Node: "root", Duration: 3, Speed: 1,
	})
	wantEqual(t, "second", fly[1], scene.Sequence{Clip: "@0", Chance: 1, Priority: 7, Duration: -1, Speed: 1, Timeline: fly[1].Timeline})
	wantEqual(t, "script", fly[1].Timeline.Scripts[0].At, 0.5)
	wantProblem(t, model.Diagnostics, "value-invalid", "line 8", "counts as false")
	wantProblem(t, model.Diagnostics, "name-dotted", "fall.001")
	wantProblem(t, model.Diagnostics, "clip-unknown", "line 9", "fall.001")
	wantProblem(t, model.Diagnostics, "timeline-unknown", "gone")
}

func TestAPackageFindsMD5ClipsAsTheEngineDoes(t *testing.T) {
	pack := batPack("").with(files{"bat_Attack.md5anim": md5Anim, "walk.md5anim": md5Anim, "bat.md5anim": md5Anim})
	wantEqual(t, "named clips", clipNames(pack.loadPack(t)), "attack flap")
	delete(pack, "bat_Attack.md5anim")
	delete(pack, "bat_flap.md5anim")
	wantEqual(t, "with none of those", clipNames(pack.loadPack(t)), "@0")
}

const busyAsset = `front <1, 0, 0> up <0, 0, 1>
material { variant a { @0 { diffuseMap = "green.png/Multiply:green.png" } } }
render { pass p { meshes <@0> material = a blendFunc <One, One> variable uAlpha { value $= 1 / 2 } } }
animation { variable v { node = root axis <0, 1, 0> } timeline t { script at 0 { p.enabled = False } }
state S { sequence flap { timeline = t } } state T inherits S {} }`

func TestInfoAsPeopleSaveIt(t *testing.T) {
	pack := batPack(strings.Replace(busyAsset, "state T", "state É", 1))
	for form, text := range savedForms(pack["Info.dei"]) {
		model := pack.with(files{"Info.dei": text}).loadPack(t)
		wantEqual(t, form, fmt.Sprint(model.Game.Title, model.States[1].Name, len(model.States[1].Sequences), model.Passes[0].Variables[0].Value), "BatÉ1 [0.5]")
	}
}

func TestInfoCutOffAnywhere(t *testing.T) {
	batPack(busyAsset).under("a.pack").surviveCuts(t, "a.pack", "a.pack/Info.dei")
}

func FuzzPackage(f *testing.F) {
	f.Add(busyAsset)
	f.Fuzz(func(t *testing.T, body string) { batPack(body).under("a.pack").survive(t, "a.pack") })
}
