package format_test

import (
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"plinth/scene"
)

// naming returns a model in game/models/ whose parts have those textures.
func naming(names ...string) files {
	text := "DMF1\n"
	for _, name := range names {
		text += "<Part> Texture[0](" + name + ")" + dmfTriangle
	}
	return files{"game/models/a.dmf": text}
}

func TestTexturesAreFoundWhereverTheyEndedUp(t *testing.T) {
	for _, tc := range []struct {
		written, lies string
		noted         bool
	}{
		{`maps\skin.png`, "game/models/maps/skin.png", false},
		{`"my skin.png"`, "game/models/my skin.png", false},
		{"my%20skin.png", "game/models/my skin.png", true},
		{"caf\u00e9.png", "game/models/cafe\u0301.png", true},
		{"SKIN.PNG", "game/models/skin.png", true},
		{`C:\Users\Ann\art\skin.png`, "game/models/skin.png", true},
		{"/home/ann/art/skin.png", "game/models/art/skin.png", true},
		{"gfx/monsters/skin", "game/gfx/monsters/skin.tga", true},
		{"skin.tga", "game/models/skin.jpg", true},
		{"skin.psd", "game/models/skin.png", true},
		{"skin.png", "game/models/Textures/skin.png", true},
		{"skin.png", "game/models/skins/skin.png", true},
		{"skin.png", "game/skin.png", true},
		{"skin.png", "game/textures/skin.png", true},
	} {
		model := naming(tc.written).with(files{tc.lies: pixels(green)}).load(t, "game/models/a.dmf")
		wantMap(t, &model.Materials[0], scene.DiffuseMap, green)
		if tc.noted {
			wantProblem(t, model.Diagnostics, "texture-found", filepath.FromSlash(tc.lies))
		} else {
			wantNoProblem(t, model)
		}
	}
}

func TestTheExactTextureComesFirst(t *testing.T) {
	model := naming("skin.png", `D:\old\skin.png`, `D:\new\skin.png`, "./skin.png").with(files{
		"game/models/Skin.png": pixels(blue), "game/models/skin.gif": pixels(blue), "game/models/skin.png": pixels(red),
		"game/models/old/skin.png": pixels(green), "game/models/new/skin.png": pixels(blue),
	}).load(t, "game/models/a.dmf")
	wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	wantMap(t, &model.Materials[1], scene.DiffuseMap, green)
	wantMap(t, &model.Materials[2], scene.DiffuseMap, blue)
	wantEqual(t, "one file is one image", model.Materials[3].Maps[0].Image, model.Materials[0].Maps[0].Image)
}

func TestTheVeryNameNearbyBeatsAGuess(t *testing.T) {
	for decoy, written := range map[string]string{"game/models/skin.png": "skin.tga", "game/skin.png": "skin.tga", "art/skin.tga": "art/skin.tga"} {
		model := naming(written).with(files{"game/models/textures/skin.tga": pixels(green), decoy: pixels(red)}).load(t, "game/models/a.dmf")
		wantMap(t, &model.Materials[0], scene.DiffuseMap, green)
	}
	download := files{"source/a.zip": naming("skin.png").zipped(t), "textures/skin.png": pixels(green)}
	wantMap(t, &files{"a.zip": download.zipped(t)}.load(t, "a.zip").Materials[0], scene.DiffuseMap, green)

	g := newGLTF().triangle("")
	files{"a/a.gltf": g.json(`"uri":"scene.bin"`), "scene.bin": g.binary}.refuse(t, "a/a.gltf", "was not found")
}

func TestAModelOpensWithoutItsTextures(t *testing.T) {
	model := naming("gone.png", "bad.png").with(files{"game/models/bad.png": pixels(red)[:40]}).load(t, "game/models/a.dmf")
	wantProblem(t, model.Diagnostics, "texture-missing", "line 2", filepath.FromSlash("game/models/gone.png"), filepath.FromSlash("game/gone.png"))
	wantProblem(t, model.Diagnostics, "texture-undecodable", "line 3", "bad.png", "PNG")
	for _, material := range model.Materials {
		wantEqual(t, "the source of a placeholder", material.Maps[scene.DiffuseMap].Image.Source, "")
	}
}

func TestSmallMapsAreSharpWhereTheFormatNamesNoFilter(t *testing.T) {
	row := func(width int) string { return pixels(slices.Repeat([]color.NRGBA{red}, width)...) }
	model := naming("64.png", "65.png", "gone.png").with(files{"game/models/64.png": row(64), "game/models/65.png": row(65)}).load(t, "game/models/a.dmf")
	for i, want := range []bool{true, false, false} {
		wantEqual(t, model.Materials[i].Maps[scene.DiffuseMap].Image.Name, model.Materials[i].Maps[scene.DiffuseMap].Nearest, want)
	}

	gltf := files{"a.png": row(4), "a.gltf": `{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"accessors":[{"type":"VEC3","count":3}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],"images":[{"uri":"a.png"}],"textures":[{"source":0}],
		"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}]}`}.load(t, "a.gltf")
	packaged := batPack(`material { @0 { diffuseMap = "tex/Blue.png" } }`).loadPack(t)
	for what, use := range map[string]scene.Map{"glTF": gltf.Materials[0].Maps[scene.DiffuseMap], "a package": packaged.MaterialOf(0, 0).Maps[scene.DiffuseMap]} {
		if use.Image.Source == "" || use.Nearest {
			t.Errorf("%s has the map %+v, want a smooth one", what, use)
		}
	}
}

func TestNamesInAnArchiveMatchByTheirBytes(t *testing.T) {
	// In each pair, the names would be one if their bytes were taken for letters.
	for label, names := range map[string][2]string{
		"Shift-JIS, bytes that Windows-1252 lacks":  {"\x90\xd4.png", "\x8d\xd4.png"},
		"Shift-JIS, second bytes that are letters":  {"\x83\x41.png", "\x83\x61.png"},
		"Shift-JIS, a no-break space and backslash": {"\x82\xa0/\x82\xa0.png", "\x95\\.png"},
		"GBK, with one name that is valid UTF-8":    {"\xcc\xf9\xcd\xbc/\xc9\xed.png", "\xcd\xb7.png"},
	} {
		archive := files{
			"\x90l\x8c`/a.obj":        "mtllib \x91\xcc.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3",
			"\x90l\x8c`/\x91\xcc.MTL": "newmtl a\nmap_Kd " + names[0] + "\nnewmtl b\nmap_Kd " + names[1],
			"\x90l\x8c`/" + names[0]:  pixels(red), "\x90l\x8c`/" + names[1]: pixels(blue),
		}
		t.Run(label, func(t *testing.T) {
			model := files{"a.zip": archive.zipped(t)}.load(t, "a.zip")
			wantProblem(t, model.Diagnostics, "texture-found", "line 2")
			wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, red)
			wantMap(t, model.MaterialOf(1, scene.None), scene.DiffuseMap, blue)
		})
	}
}
