package format_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

const busyScript = `// a comment
table pulse { { 0, 1 } }
other { { map "no such.png" } }
models/a/Skin.tga { qer_editorimage x /* two
lines */ cull none
	sort additive
	deformVertexes wave 100 sin 0 1 0 1
	deformVertexes move 0 0 1 triangle 0 1 0 1
	deformVertexes autosprite
	{ animMap 2 textures/red.tga /textures/blue
		blendFunc GL_ONE GL_SRC_ALPHA rgbGen const ( 1 0.5 0 )
		tcMod transform 1 2 3 4 5 6
		tcMod turb sin 0.5 0 1
	}
	{ clampmap textures/blue.png
		tcGen vector ( 1 0 0 ) ( 0 1 0 )
		alphaGen wave noise 0 1 0 1
		alphaFunc GE128 }
}`

// game has a model whose one surface has the shader models/a/skin.
func game(script string) files {
	return files{
		"models/a/a.md3": md3("body", "models/a/skin.tga", "", 1), "scripts/a.shader": script,
		"textures/red.png": pixels(red), "textures/blue.png": pixels(blue),
	}
}

func wantBusyScript(t *testing.T, model *scene.Model) {
	t.Helper()
	wantNoProblem(t, model)
	script := model.MaterialOf(0, 0).Script
	if script == nil || len(script.Stages) != 2 || len(script.Deforms) != 3 || len(script.Stages[0].Frames) != 2 {
		t.Fatalf("the script is %+v", script)
	}
	first, second := script.Stages[0], script.Stages[1]
	wantEqual(t, "cull and sort", fmt.Sprint(script.Cull == scene.CullNoFaces, script.Sort), "true 10")
	wantEqual(t, "the second frame", first.Frames[1].Image.Pixels.NRGBAAt(0, 0), blue)
	wantEqual(t, "colour", first.Color, mgl32.Vec4{1, 0.5, 0, 1})
	wantEqual(t, "(1, 10) transformed", first.TexCoordMods[0].Matrix.Mul3x1(mgl32.Vec3{1, 10, 1}), mgl32.Vec3{36, 48, 1})
	wantEqual(t, "depth writes", [2]bool{first.DepthWrite, second.DepthWrite}, [2]bool{false, true})
	wantEqual(t, "wrap", second.Frames[0].WrapV, scene.Clamp)
}

func TestAShaderScriptIsFoundAboveItsModel(t *testing.T) {
	for form, script := range savedForms(busyScript) {
		t.Run(form, func(t *testing.T) { wantBusyScript(t, game(script).load(t, "models/a/a.md3")) })
	}
	wantBusyScript(t, files{"a.pk3": game(busyScript).zipped(t)}.load(t, "a.pk3"))
}

func TestAGamesArchivesAreOneTree(t *testing.T) {
	rest, model := game(busyScript), files{"models/a/a.md3": md3("body", "models/a/skin", "", 1)}
	delete(rest, "models/a/a.md3")
	wantBusyScript(t, files{"pak0.pk3": rest.zipped(t), "pak1.pk3": model.zipped(t)}.load(t, "pak1.pk3"))
	wantBusyScript(t, model.with(files{"pak0.pk3": rest.zipped(t)}).load(t, "models/a/a.md3"))
	wantProblem(t, files{"pak0.pk3": rest.zipped(t), "a.zip": model.zipped(t)}.load(t, "a.zip").Diagnostics, "texture-missing")
}

func TestTheLastFileAndItsFirstDefinitionWin(t *testing.T) {
	const withRed, withBlue = "models/a/skin { { map textures/red } }\n", "models/a/skin { { map textures/blue } }\n"
	model := game(withRed).with(files{"scripts/b.shader": withBlue + withRed}).load(t, "models/a/a.md3")
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, blue)
}

func TestAnEditedScriptMakesTheCatalogueStale(t *testing.T) {
	root := game(busyScript).write(t)
	catalog, err := format.Open(t.Context(), filepath.Join(root, "models/a/a.md3"), format.Options{})
	must(t, err)
	_, err = catalog.Assets[0].Load(t.Context(), nil)
	must(t, err)
	wantEqual(t, "stale before", catalog.Stale(), false)
	must(t, os.WriteFile(filepath.Join(root, "scripts/a.shader"), []byte("models/a/skin {}"), 0o644))
	wantEqual(t, "stale after", catalog.Stale(), true)
	wantEqual(t, "its folder is watched", strings.Contains(strings.Join(catalog.Folders(), " "), "scripts"), true)
}

func TestFaultsInAScriptNameTheirLine(t *testing.T) {
	for body, want := range map[string]string{
		"shiny":                       `"shiny" is not a keyword of a shader`,
		"{ mop a }":                   `"mop" is not a keyword of a stage`,
		"{ map }":                     "the line ends where map needs an image",
		"{ rgbGen wave sin 0 x 0 1 }": `rgbGen needs a number, and has "x"`,
		"{ blendFunc GL_ONE GL_TWO }": `"GL_TWO"`,
		strings.Repeat("{ map $whiteimage } ", 9):       "limit of 8 stages",
		strings.Repeat("deformVertexes autosprite ", 4): "limit of 3",
	} {
		wantProblem(t, game("models/a/skin {\n"+body+"\n}").load(t, "models/a/a.md3").Diagnostics, "shader-script", "a.shader", "2", want)
	}
	for script, want := range map[string]string{
		"models/a/skin { {" + strings.Repeat("\ntcMod scale 1 1", 5) + "} }": "limit of 4",
		"models/a/skin { { map textures/red }":                               "no closing brace",
		"models/a/skin {" + strings.Repeat(" ", 1<<16) + "}":                 "limit of 65536",
	} {
		wantProblem(t, game(script).load(t, "models/a/a.md3").Diagnostics, "shader-script", want)
	}
	wantProblem(t, game("models/a/skin { { videoMap a.roq } }").load(t, "models/a/a.md3").Diagnostics, "shader-script-simplified", "videoMap a.roq")

	var many strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&many, "s%d{}", i)
	}
	wantProblem(t, game(many.String()).load(t, "models/a/a.md3").Diagnostics, "shader-script-unread", "shaders")
}

func TestAnEffectWithNoImageIsLeftOut(t *testing.T) {
	model := game("models/a/skin { { map textures/red tcGen environment } { map textures/gone\nblendFunc add } }").load(t, "models/a/a.md3")
	wantProblem(t, model.Diagnostics, "texture-missing", "a.shader", "textures/gone")
	wantEqual(t, "stages", len(model.MaterialOf(0, 0).Script.Stages), 1)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
}

func TestAPlainImageIsOpaqueAndNoDrawHides(t *testing.T) {
	model := files{
		"a.md3": md3("body", "", "", 1), "glass.png": pixels(color.NRGBA{255, 0, 0, 100}), "a.shader": "empty { surfaceparm nodraw }",
		"a_default.skin": "body,glass.png", "a_gone.skin": "body,textures/common/nodraw", "a_void.skin": "body,empty",
		"a_without.skin": "body,\r\ntag_head,",
	}.load(t, "a.md3")
	wantNoProblem(t, model)
	wantEqual(t, "alpha", model.MaterialOf(0, 0).Alpha, scene.Opaque)
	state := anim.NewMaterialState(model)
	for state.Variant = range 4 {
		wantEqual(t, model.Variants[state.Variant].Name, anim.VisibleParts(model, state)[0], state.Variant == 0)
	}
}

func TestTagAxesAreNormalised(t *testing.T) {
	unit, scaled := pack([9]float32{0, 1, 0, -1, 0, 0, 0, 0, 1}), pack([9]float32{0, 8, 0, -2, 0, 0, 0, 0, 0.5})
	root := player.with(files{"upper.md3": strings.ReplaceAll(player["upper.md3"], unit, scaled)}).write(t)
	catalog, err := format.Open(t.Context(), root, format.Options{Thorough: true})
	must(t, err)
	model, err := catalog.Assets[0].Load(t.Context(), nil)
	must(t, err)
	// Two quarter turns, and 20 up, take the head's (0, 2, 0) and (0, 0, 3) to these.
	wantPoints(t, "the head", corners(t, model, "", 0)[7:], mgl32.Vec3{-2, 20, 0}, mgl32.Vec3{0, 23, 0})
	wantProblem(t, model.Diagnostics, "tag-scaled", "upper.md3", "tag_head", "8 long")
}

func TestOnlyTheLoopingFramesRepeat(t *testing.T) {
	model := player.with(files{"lower.md3": md3("l_legs", "", "tag_torso", 5), "animation.cfg": "0 5 2 1 // LEGS_RUN"}).load(t, "lower.md3")
	run, poser := anim.NewRun(model, 1), anim.NewPoser(model)
	must(t, run.Trigger("LEGS_RUN", 0))
	// The frames go 0 1 2 3 4 3 4 3 4, and the triangle stands at the frame's number.
	for seconds, frame := range map[float64]float32{1.25: 1.25, 4.25: 3.75, 5.25: 3.25, 6.25: 3.75, 7.25: 3.25} {
		run.Seek(seconds)
		poser.PlayRun(run)
		wantPoints(t, fmt.Sprint("a state at ", seconds), anim.Deform(nil, model, poser.Pose(), model.Parts[0])[:1], mgl32.Vec3{0, 0, frame})
		poser.PlayClip(0, seconds, true)
		wantPoints(t, fmt.Sprint("a clip at ", seconds), anim.Deform(nil, model, poser.Pose(), model.Parts[0])[:1], mgl32.Vec3{0, 0, frame})
	}
	wantEqual(t, "the loop's start, exported", reopen(t, save(t, model, "b.md3")).Clips[0].LoopStart, 3)
}

func visibleMeshes(model *scene.Model, state *scene.MaterialState) string {
	var names []string
	for i, visible := range anim.VisibleParts(model, state) {
		if visible {
			names = append(names, model.MeshName(model.Parts[i].Mesh))
		}
	}
	return strings.Join(names, " ")
}

func TestAPlayerIsOneAssetWithLevelsOfDetail(t *testing.T) {
	root := player.with(files{
		"lower_1.md3": md3("l_legs_1", "", "", 3), "lower_2.md3": md3("l_legs_2", "", "", 3), "head_2.md3": md3("h_head_2", "", "", 1),
		"upper_1.md3": md3("u_torso_1", "", "", 2),
	}).under("players/kid").write(t)
	catalog, err := format.Open(t.Context(), root, format.Options{})
	must(t, err)
	wantEqual(t, "assets", len(catalog.Assets), 1)
	for _, id := range []string{"players/kid/lower.md3", "players/kid/head_2.md3", "kid"} {
		asset, err := catalog.Find(id)
		must(t, err)
		wantEqual(t, id, asset.Title, "kid")
	}
	model, err := catalog.Assets[0].Load(t.Context(), nil)
	must(t, err)
	wantEqual(t, "name", model.Name, "kid")
	wantProblem(t, model.Diagnostics, "detail-level", "upper_1.md3", "2 frames")
	state := anim.NewMaterialState(model)
	for level, want := range []string{"l_legs_2 u_torso_1 h_head_2", "h_head l_legs_1 u_torso_1", "l_legs U_Torso_1 h_head"} {
		anim.ShowDetail(model, state, level)
		wantEqual(t, fmt.Sprint("level ", level), visibleMeshes(model, state), want)
	}
	wantPoints(t, "a frame that the coarse torso lacks", anim.Deform(nil, model, posed(t, model, "TORSO_ATTACK", 1), model.Parts[model.FindMesh("u_torso_1")])[:1], mgl32.Vec3{0, 10, 0})
	coarse := model.FindMesh("l_legs_2")
	wantMap(t, model.MaterialOf(coarse, 0), scene.DiffuseMap, red)
	wantPoints(t, "coarse legs, running", anim.Deform(nil, model, posed(t, model, "LEGS_RUN", 0.5), model.Parts[coarse])[:1], mgl32.Vec3{0, 0, 1.5})
}

func TestAPlayerCanHoldTheGamesWeapon(t *testing.T) {
	// The torso's tag is its head's too.
	torso := md3("u_torso", "", "tag_head", 1)
	tag := torso[164:276]
	torso = torso[:80] + pack(2) + torso[84:100] + pack(388) + torso[104:276] + padded("tag_weapon", 64) + tag[64:] + torso[276:]
	const gun = "models/weapons2/machinegun/machinegun"
	model := player.with(files{"upper.md3": torso}).under("models/players/kid").with(files{
		gun + ".md3": md3("gun", "green", "tag_barrel", 1), gun + "_barrel.md3": md3("barrel", "green", "", 1), "models/weapons2/machinegun/green.png": pixels(green),
	}).load(t, "models/players/kid/lower.md3")
	state := anim.NewMaterialState(model)
	wantEqual(t, "at first", visibleMeshes(model, state), "l_legs u_torso h_head")
	clear(state.Hidden)
	wantEqual(t, "armed", visibleMeshes(model, state), "l_legs u_torso h_head machinegun gun machinegun_barrel barrel")
	wantMap(t, model.MaterialOf(4, 1), scene.DiffuseMap, green)
	wantPoints(t, "the barrel, three tags up", anim.Deform(nil, model, posed(t, model, "", 0), model.Parts[4])[:1], mgl32.Vec3{0, 30, 0})
}

const (
	doomMaterial = `models/a/skin { noselfshadow twoSided
	bumpmap smoothnormals(textures/blue.tga)
	specularmap textures/green.tga
	{ if parm7 > 0
		blend add
		map textures/blue }
	{ blend diffusemap
		map textures/red
		alphaTest 0.25 }
	{ blend gl_one, gl_one
		map textures/green } }`
	doomFormula          = "models/a/skin { bumpmap addnormals(textures/blue.tga, heightmap(textures/red.tga, 4)) }"
	unvanquishedMaterial = `models/a/skin { cull none
	{ diffuseMap textures/red
		normalMap textures/blue
		specularMap textures/green
		glowMap textures/green } }`
)

func md5Game(file, script string) files {
	mesh := `MD5Version 10 numJoints 1 numMeshes 1 joints { "root" -1 ( 0 0 0 ) ( 0 0 0 ) } mesh { shader "models/a/skin"
		numverts 3 vert 0 ( 0 0 ) 0 1 vert 1 ( 1 0 ) 1 1 vert 2 ( 0 1 ) 2 1 numtris 1 tri 0 0 1 2
		numweights 3 weight 0 0 1 ( 0 0 0 ) weight 1 0 1 ( 1 0 0 ) weight 2 0 1 ( 0 1 0 ) }`
	return files{
		"models/md5/a.md5mesh": mesh, file: script, "textures/red.png": pixels(red), "textures/blue.png": pixels(blue), "textures/green.png": pixels(green),
	}
}

func TestGamesMaterialsNameTheMapsOfAnMD5(t *testing.T) {
	load := func(file, script string) *scene.Model { return md5Game(file, script).load(t, "models/md5/a.md5mesh") }
	for file, script := range map[string]string{"materials/a.mtr": doomMaterial, "scripts/a.shader": unvanquishedMaterial} {
		material := &load(file, script).Materials[0]
		for kind, want := range []color.NRGBA{red, blue, green, green} {
			wantMap(t, material, scene.MapKind(kind), want)
		}
		wantEqual(t, file+": green down", material.Maps[scene.NormalMap].Image.GreenDown, true)
		wantEqual(t, file+": two-sided", material.DoubleSided, true)
	}
	doom := load("materials/a.mtr", doomMaterial)
	wantEqual(t, "the cut-off", doom.Materials[0].AlphaLimit, 0.25)
	wantProblem(t, doom.Diagnostics, "shader-script-simplified", "smoothnormals")
	upward := load("scripts/a.shader", strings.Replace(unvanquishedMaterial, "glowMap", "normalFormat X Y Z\nglowMap", 1))
	wantEqual(t, "green down, with normalFormat", upward.Materials[0].Maps[scene.NormalMap].Image.GreenDown, false)
	wantEqual(t, "a shadow's mesh is hidden", load("materials/a.mtr", "models/a/skin { forceshadows }").Materials[0].DrawsNothing(), true)

	guessed := load("models/a/skin_local.png", pixels(color.NRGBA{128, 200, 255, 255}))
	wantEqual(t, "green down, by its name", guessed.Materials[0].Maps[scene.NormalMap].Image.GreenDown, true)
	exported := reopen(t, save(t, doom, "b.md5mesh")).Materials[0]
	wantMap(t, &exported, scene.NormalMap, blue)
}

func TestDoom3AddsNormals(t *testing.T) {
	normalOf := func(program string) *scene.Image {
		grey := func(level uint8) color.NRGBA { return color.NRGBA{level, level, level, 255} }
		model := md5Game("materials/a.mtr", "models/a/skin { bumpmap "+program+" }").with(files{
			"textures/local.png": pixels(color.NRGBA{128, 204, 230, 255}), "textures/h.png": pixels(grey(0), grey(51), grey(102)),
		}).load(t, "models/md5/a.md5mesh")
		wantNoProblem(t, model)
		return model.Materials[0].Maps[scene.NormalMap].Image
	}
	// The heights rise by 0.2 a texel. At a scale of 3.75 that is a slope of 0.75, whose normal is (-0.6, 0, 0.8).
	// The local map is (0, 0.6, 0.8). Their sum is (-0.6, 0.6, 0.8), which is 1.166 long.
	for program, want := range map[string]mgl32.Vec3{
		"heightmap(textures/h, 3.75)":                              {-0.6, 0, 0.8},
		"heightmap(textures/h, -3.75)":                             {0.6, 0, 0.8},
		"addnormals(_flat, heightmap(textures/h, 3.75))":           {-0.6, 0, 0.8},
		"addnormals( textures/local, heightmap(textures/h, 3.75))": {-0.5145, 0.5145, 0.686},
	} {
		normals := normalOf(program)
		texel := normals.Pixels.NRGBAAt(1, 0)
		got := mgl32.Vec3{float32(texel.R) - 128, float32(texel.G) - 128, float32(texel.B) - 128}.Mul(1.0 / 127)
		if !(got.Sub(want).Len() < 0.015) || !normals.GreenDown {
			t.Errorf("%s: got %v, green down %v; want %v", program, got, normals.GreenDown, want)
		}
	}
}

func TestWhatAScriptCannotShowIsNoted(t *testing.T) {
	for statement, reason := range map[string]string{
		"{ videoMap intro.roq }": "RoQ video",
		"deformVertexes text0":   "supplies the text", "deformVertexes projectionShadow": "floor and light",
	} {
		model := game("models/a/skin {\n"+statement+"\n{ map textures/red } }").load(t, "models/a/a.md3")
		wantProblem(t, model.Diagnostics, "shader-script-simplified", "line 2", strings.Trim(statement, "{ }"), reason)
		wantEqual(t, statement+": stages", len(model.MaterialOf(0, 0).Script.Stages), 1)
	}
}

func TestABareShaderNameFindsTheScriptOfItsFolder(t *testing.T) {
	all := game("models/a/flag { cull none\n{ map textures/red } }").with(files{"models/a/a.md3": md3("cloth", "flag", "", 1), "models/a/flag.png": pixels(blue)})
	for name, files := range map[string]files{"models/a/a.md3": all, "a.pk3": {"a.pk3": all.zipped(t)}} {
		model := files.load(t, name)
		wantProblem(t, model.Diagnostics, "shader-misnamed", `"flag"`, `"models/a/flag"`)
		wantEqual(t, name+": two-sided", model.MaterialOf(0, 0).DoubleSided, true)
		wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	}
}

func TestAnImageThatIsOnlyOfferedIsNotMisnamed(t *testing.T) {
	model := game("models/a/flag { cull none\n{ map textures/red } }").
		with(files{"models/a/a.md3": md3("cloth", "", "", 1), "models/a/flag.png": pixels(blue)}).load(t, "models/a/a.md3")
	wantNoProblem(t, model)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
}

func TestAModelOfOnlyTagsHasNoSkins(t *testing.T) {
	hand := md3("none", "", "tag_weapon", 1)
	const surfacesAt = 84
	model := files{"a_hand.md3": replacedAt(hand, surfacesAt, 0), "gun.png": pixels(red)}.load(t, "a_hand.md3")
	wantEqual(t, "meshes", len(model.Meshes), 0)
	wantEqual(t, "skins", skinNames(model), "")
}

func TestSkinsAreFoundUnderTheGamesOtherNames(t *testing.T) {
	face := md3("h_face", `D:\work\Material.001`, "", 1)
	all := files{
		"heads/ann/ann.md3": face, "heads/ann/ann_1.md3": face, "heads/ann/icon_blue.png": pixels(green),
		"heads/ann/head_default.skin": "h_face,red.png", "heads/ann/head_blue.skin": "h_face,blue.png",
		"heads/ann/hat_2.md3": face, "heads/ann/hat_default.skin": "h_face,red.png", "heads/ann/hat_blue.skin": "h_face,blue.png",
		"heads/ann/red.png": pixels(red), "heads/ann/blue.png": pixels(blue),
	}
	for _, name := range []string{"ann.md3", "ann_1.md3", "hat_2.md3"} {
		model := all.load(t, "heads/ann/"+name)
		wantNoProblem(t, model)
		wantEqual(t, name, skinNames(model), "default blue")
		wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	}
}

func TestScriptsCutOffAnywhere(t *testing.T) {
	game(busyScript).surviveCuts(t, "models/a/a.md3", "scripts/a.shader")
	for _, material := range []string{doomMaterial, doomFormula} {
		md5Game("materials/a.mtr", material).surviveCuts(t, "models/md5/a.md5mesh", "materials/a.mtr")
	}
}

func FuzzShaderScript(f *testing.F) {
	for _, script := range []string{busyScript, doomMaterial, doomFormula, unvanquishedMaterial} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		game(script).survive(t, "models/a/a.md3")
		md5Game("materials/a.mtr", script).survive(t, "models/md5/a.md5mesh")
	})
}

func sideFile(t *testing.T, saved format.Saved, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(filepath.Dir(saved.Files[0]), name))
	must(t, err)
	return data
}

func TestAnMD3KeepsToQuakeIIIsLimits(t *testing.T) {
	fan := strip(1)
	for range 2500 { // many triangles on few vertices
		fan.Meshes[0].Indices = append(fan.Meshes[0].Indices, 0, 1, 2)
	}
	for _, source := range []*scene.Model{strip(2500), fan} {
		for _, mesh := range reopen(t, save(t, source, "a.md3")).Meshes {
			if len(mesh.Positions) >= 1000 || mesh.TriangleCount() >= 2000 || strings.HasSuffix(mesh.Name, "_2") {
				t.Errorf("%s has %d vertices and %d triangles", mesh.Name, len(mesh.Positions), mesh.TriangleCount())
			}
		}
	}

	column := image.NewNRGBA(image.Rect(0, 0, 1, 2))
	column.SetNRGBA(0, 0, red)
	column.SetNRGBA(0, 1, green)
	var asPNG, asJPEG bytes.Buffer
	must(t, png.Encode(&asPNG, column))
	must(t, jpeg.Encode(&asJPEG, column, nil))
	source := files{"a.md3": md3("s", "skin.png", "", 1), "skin.png": asPNG.String()}.load(t, "a.md3")
	wantEqual(t, "an uncompressed TGA, in BGR from the bottom up", string(sideFile(t, save(t, source, "b.md3"), "b_skin.tga")),
		padded("\x00\x00\x02", 12)+"\x01\x00\x02\x00\x18\x00"+"\x00\xff\x00"+"\x00\x00\xff")

	name := filepath.Join(files{"models/lamp/keep": ""}.write(t), "models/lamp/b.md3")
	source = files{"a.md3": md3("s", "skin.jpg", "", 1), "skin.jpg": asJPEG.String()}.load(t, "a.md3")
	saved, err := format.Save(t.Context(), name, source, saveOptions(source))
	must(t, err)
	wantEqual(t, "a JPEG", string(sideFile(t, saved, "b_skin.jpg")), asJPEG.String())
	wantEqual(t, "its path in the game", reopen(t, saved).Materials[0].Name, "models/lamp/b_skin.jpg")
}

func TestAnMD3sScriptSaysWhatAnImageCannot(t *testing.T) {
	source := game(busyScript).load(t, "models/a/a.md3")
	wantBusyScript(t, reopen(t, save(t, source, "b.md3")))
	wantLoss(t, save(t, source, "b.glb"), "shader stages")

	glass := strip(2)
	glass.Materials[0].Alpha, glass.Materials[0].Color[3], glass.Materials[0].DoubleSided = scene.Blend, 0.2, true
	saved := save(t, glass, "b.md3")
	wantLoss(t, saved, "b_materials.shader only from its scripts folder")
	material := reopen(t, saved).MaterialOf(0, 0)
	wantMap(t, material, scene.DiffuseMap, color.NRGBA{255, 255, 255, 51})
	wantEqual(t, "blended and two-sided", material.Alpha == scene.Blend && material.DoubleSided, true)
}

func TestAnMD2HasASkinThatQuakeIIReads(t *testing.T) {
	ramp := image.NewNRGBA(image.Rect(0, 0, 256, 960))
	for i := range 256 * 960 {
		ramp.SetNRGBA(i%256, i/256, color.NRGBA{uint8(i % 256), uint8(i / 256 / 4), 200, 255})
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, ramp))
	saved := save(t, files{"a.md2": md2("skin.png", "a"), "skin.png": file.String()}.load(t, "a.md2"), "b.md2")
	wantLoss(t, saved, "256x960 image becomes 128x480", "255 colours")
	pcx := sideFile(t, saved, "b_skin.pcx")
	wantEqual(t, "the PCX's header", string(pcx[:12]), pack("\x0a\x05\x01\x08", []uint16{0, 0, 127, 479}))
	wantEqual(t, "the MD2's skin size", string(sideFile(t, saved, "b.md2")[8:16]), pack(128, 480))

	model := reopen(t, saved)
	// 255 boxes over 256x240 colours are about 16 wide, so a colour is within 12 of its box's mean.
	if got := model.Materials[0].Maps[scene.DiffuseMap].Image.Pixels.NRGBAAt(50, 400); (mgl32.Vec3{float32(got.R) - 100, float32(got.G) - 200, float32(got.B) - 200}).Len() > 17 {
		t.Errorf("the texel is %v, want about 100 200 200", got)
	}
	wantEqual(t, "a PCX keeps its indices", string(sideFile(t, save(t, model, "c.md2"), "c_b_skin.pcx")), string(pcx))
}

func TestOnlyAScriptThatChangesKeepsTheClockRunning(t *testing.T) {
	for statement, settled := range map[string]bool{"tcMod scale 2 2": true, "tcMod scroll 1 0": false, "rgbGen wave sin 0 1 0 1": false} {
		model := game("models/a/skin { { map textures/red "+statement+" } }").load(t, "models/a/a.md3")
		wantEqual(t, statement, anim.NewRun(model, 1).Settled(), settled)
	}
}

func TestAPlayerDoesNotRepeatItsWeaponsFaults(t *testing.T) {
	flat := strings.Replace(md2("skin.png", "a"), pack([]uint16{0, 1, 2, 0, 1, 2}), pack([]uint16{0, 1, 1, 0, 1, 2}), 1)
	all := files{"tris.md2": md2("skin.png", "a"), "weapon.md2": flat, "skin.png": pixels(red)}
	asset, weapon := loadFrom(t, all, "weapon.md2")
	wantProblem(t, asset.Audit(t.Context(), weapon), "triangles-degenerate", "weapon.md2")
	asset, armed := loadFrom(t, all, "tris.md2")
	wantEqual(t, "its meshes", len(armed.Meshes), 2)
	wantEqual(t, "its problems", fmt.Sprint(asset.Audit(t.Context(), armed)), "[]")
}
