package format_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// md5Mesh is one triangle at (0, 0, 0), (0, 0, 3) and (0, 2, 1). Its second vertex is on "arm", and its third is shared.
const md5Mesh = `MD5Version 10 // comment
commandline "a (b)"
numJoints 2
numMeshes 1
joints {
	"root" -1 ( 0 0 0 ) ( 0 0 0 )
	"arm é" 0 ( 0 0 1 ) ( 0 0 0 )
}
mesh {
	shader "skin.png"
	numverts 3
	vert 0 ( 0.25 0.5 ) 0 1
	vert 1 ( 0 0 ) 1 1
	vert 2 ( 0 0 ) 2 2
	numtris 1
	tri 0 0 1 2
	numweights 4
	weight 0 0 1 ( 0 0 0 )
	weight 1 1 1 ( 0 0 2 )
	weight 2 0 0.5 ( 0 2 1 )
	weight 3 1 0.5 ( 0 2 0 )
}
`

// md5Anim slides the root 4 along x, and turns the arm 90 degrees about -x, in half a second.
const md5Anim = `MD5Version 10
commandline ""
numFrames 2
numJoints 2
frameRate 2
numAnimatedComponents 2
hierarchy {
	"root" -1 1 0
	"arm é" 0 8 1
}
bounds {
	( 0 0 0 ) ( 1 1 1 )
	( 0 0 0 ) ( 1 1 1 )
}
baseframe {
	( 0 0 0 ) ( 0 0 0 )
	( 0 0 1 ) ( 0 0 0 )
}
frame 0 { 0 0 }
frame 1 { 4 0.7071068 }
`

var bat = files{"bat.md5mesh": md5Mesh, "bat_flap.md5anim": md5Anim, "skin.png": pixels(red)}

func wantFlapping(t *testing.T, what string, model *scene.Model) {
	t.Helper()
	// The file's (x, y, z) is the viewer's (y, z, x). The shared vertex is halfway between (4, 2, 1) and (4, 0, -1).
	wantPoints(t, what, corners(t, model, "flap", 0.5), mgl32.Vec3{0, 0, 4}, mgl32.Vec3{1, 0, 4}, mgl32.Vec3{2, 1, 4})
}

func TestMD5(t *testing.T) {
	model := bat.load(t, "bat.md5mesh")
	wantNoProblem(t, model)
	wantPoints(t, "at rest", corners(t, model, "", 0), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 1, 0}, mgl32.Vec3{0, 3, 0})
	wantFlapping(t, "at the end", model)
	wantEqual(t, "duration", model.Clips[0].Duration, 0.5)
	wantEqual(t, "bones", model.BoneCount(), 2)
	wantEqual(t, "uv", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.25, 0.5})
	wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
}

func TestMD5AsPeopleSaveIt(t *testing.T) {
	animations := savedForms(md5Anim)
	for form, mesh := range savedForms(md5Mesh) {
		wantFlapping(t, form, bat.with(files{"bat.md5mesh": mesh, "bat_flap.md5anim": animations[form]}).load(t, "bat.md5mesh"))
	}
	numbers := strings.NewReplacer("0.5", ".5", "( 0 2 1 )", "(-0 +2 10e-01)").Replace(md5Mesh)
	wantFlapping(t, "other ways to write numbers", bat.with(files{"bat.md5mesh": numbers}).load(t, "bat.md5mesh"))
}

func TestMD5FindsItsAnimations(t *testing.T) {
	model := bat.with(files{
		"Walk.MD5ANIM": md5Anim, "bat.md5anim": md5Anim,
		"bat_king.md5mesh": md5Mesh, "bat_king_roar.md5anim": md5Anim, // another model's
		"bat_partial.md5anim":  strings.Replace(md5Anim, "arm é", "leg", 1),
		"bat_stranger.md5anim": strings.NewReplacer("root", "a", "arm é", "b").Replace(md5Anim),
		"bat_rehung.md5anim":   strings.Replace(md5Anim, `"arm é" 0`, `"arm é" -1`, 1),
		"bat_cut.md5anim":      md5Anim[:len(md5Anim)-8],
	}).load(t, "bat.md5mesh")
	wantEqual(t, "clips", clipNames(model), "bat flap partial Walk")
	wantProblem(t, model.Diagnostics, "clip-joints", "bat_partial", `"leg"`)
	wantProblem(t, model.Diagnostics, "clip-refused", "bat_stranger", "none of its 2 joints")
	wantProblem(t, model.Diagnostics, "clip-refused", "bat_rehung", "in the clip, but")
	wantProblem(t, model.Diagnostics, "clip-refused", "bat_cut", "line 20", "cut off")
}

func TestMD5ShaderNamesItsMaps(t *testing.T) {
	grey := color.NRGBA{9, 9, 9, 255}
	model := files{
		"models/bat/bat.md5mesh": strings.Replace(md5Mesh, "skin.png", "models/bat/fur", 1),
		"models/bat/fur_d.tga":   pixels(red), "models/bat/fur_s.png": pixels(green), "models/bat/fur_h.png": pixels(grey),
	}.load(t, "models/bat/bat.md5mesh")
	wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	wantMap(t, &model.Materials[0], scene.SpecularMap, green)
	wantMap(t, &model.Materials[0], scene.NormalMap, color.NRGBA{128, 128, 255, 255})
	wantEqual(t, "emission with no map", model.Materials[0].Emission, mgl32.Vec3{})
}

func TestBadMD5NamesItsLine(t *testing.T) {
	for _, tc := range [][3]string{
		{"Version 10", "Version 6", "line 1: it is MD5 version 6"},
		{`"arm é" 0`, `"arm é" 1`, "line 7: joint 1 has the parent 1"},
		{"numverts 3", "numverts 2000000000", "line 11: 2000000000 vertices cannot fit"},
		{"tri 0 0 1 2", "tri 0 0 1 9", "line 16: there is no vertex 9"},
		{") 2 2", ") 3 2", "line 14: vertex 2 uses 2 weights from number 3"},
		{"weight 1 1 1", "weight 1 5 1", "line 19: there is no joint 5"},
		{"( 0 0 2 )", "( 0 0 nan )", `line 19: expected a number, found "nan"`},
		{"numMeshes 1", "numMeshes 2", "cut off after 1 of its 2 meshes"},
	} {
		files{"m.md5mesh": strings.Replace(md5Mesh, tc[0], tc[1], 1)}.refuse(t, "m.md5mesh", tc[2])
	}
}

func TestMD5CutOffAnywhere(t *testing.T) {
	for _, cut := range []string{"bat.md5mesh", "bat_flap.md5anim"} {
		bat.surviveCuts(t, "bat.md5mesh", cut)
	}
}

func FuzzMD5(f *testing.F) {
	f.Add(md5Mesh, md5Anim)
	f.Fuzz(func(t *testing.T, mesh, animation string) {
		files{"m.md5mesh": mesh, "m_a.md5anim": animation}.survive(t, "m.md5mesh")
	})
}
