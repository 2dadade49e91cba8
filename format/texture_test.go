package format_test

import (
	"path/filepath"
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
		if wantMap(t, &model.Materials[0], scene.DiffuseMap, green); tc.noted {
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
