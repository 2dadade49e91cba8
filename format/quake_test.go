package format_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// pack writes values as a little-endian file does. An int takes four bytes, and a float64 is written as a float32.
func pack(values ...any) string {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case string:
			value = []byte(v)
		case int:
			value = int32(v)
		case float64:
			value = float32(v)
		}
		var err error
		out, err = binary.Append(out, binary.LittleEndian, value)
		if err != nil {
			panic(err)
		}
	}
	return string(out)
}

func padded(name string, size int) string { return name + strings.Repeat("\x00", size-len(name)) }

// replacedAt overwrites some numbers of a binary file.
func replacedAt(file string, offset int, numbers ...any) string {
	patch := pack(numbers...)
	return file[:offset] + patch + file[offset+len(patch):]
}

// packedPoints is a triangle that stands that far along x.
func packedPoints(x int) []byte { return []byte{byte(x), 0, 0, 0, byte(x), 0, 3, 0, byte(x), 2, 0, 0} }

// wantTriangleAt checks the viewer's corners of that triangle.
func wantTriangleAt(t *testing.T, what string, got []mgl32.Vec3, x float32) {
	t.Helper()
	wantPoints(t, what, got, mgl32.Vec3{0, 0, x}, mgl32.Vec3{2, 0, x}, mgl32.Vec3{0, 3, x})
}

// md2 has its triangle at x = 1 + 10 * frame.
func md2(skin string, frames ...string) string {
	body := padded(skin, 64) + pack([]int16{2, 1, 0, 0, 0, 0}, []uint16{0, 1, 2, 0, 1, 2})
	for i, name := range frames {
		body += pack(10.0, 1.0, 1.0, 1.0, 0.0, 0.0, padded(name, 16), packedPoints(i))
	}
	return pack("IDP2", 8, 8, 2, 52, 1, 3, 3, 1, 0, len(frames), 68, 132, 144, 156, 0, 0) + body
}

func skinNames(model *scene.Model) string {
	var names []string
	for _, variant := range model.Variants {
		names = append(names, variant.Name)
	}
	return strings.Join(names, " ")
}

func TestMD2(t *testing.T) {
	model := files{"tris.md2": md2("players/x/Grunt.pcx", "stand1", "stand2", "run001", "run002", "run003"), "grunt.png": pixels(red)}.load(t, "tris.md2")
	wantTriangleAt(t, "at rest", corners(t, model, "", 0), 1)
	wantTriangleAt(t, "a quarter past the second frame of run", corners(t, model, "run", 0.125), 33.5)
	wantTriangleAt(t, "held at the end", corners(t, model, "run", 0.275), 41)
	wantEqual(t, "duration", model.Clips[1].Duration, 0.3)
	wantEqual(t, "uv", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.25, 0.5})
	wantPoints(t, "normal, in the file's axes", model.Meshes[0].Normals[:1], mgl32.Vec3{1, 0, 0})
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)

	model.States = []scene.State{{Name: "RUN", Sequences: []scene.Sequence{scene.NewSequence("run")}}}
	model.States[0].Sequences[0].Looping = true
	run, poser := anim.NewRun(model, 1), anim.NewPoser(model)
	must(t, run.Trigger("RUN", 0))
	run.Seek(0.275)
	poser.PlayRun(run)
	wantPoints(t, "a state's loop, on its way back", anim.Deform(nil, model, poser.Pose(), model.Parts[0])[:1], mgl32.Vec3{0, 0, 26})
}

func TestFramesAreGroupedByName(t *testing.T) {
	for frames, want := range map[string]string{
		"stand1 stand2 stand10 run001 run006":             "stand run",
		"pain101 pain104 pain201 pain301 pain304 jump_01": "pain1 pain2 pain3 jump",
		"frame98 frame99 frame100 frame101":               "frame",
		"death101 death102":                               "death1",
		"1 2":                                             "frames",
		"alone":                                           "",
	} {
		wantEqual(t, frames, clipNames(files{"a.md2": md2("", strings.Fields(frames)...)}.load(t, "a.md2")), want)
	}
}

func TestMD2OffersItsWeaponAndTheImagesBesideIt(t *testing.T) {
	model := files{
		"tris.md2": md2("", "a1", "a2", "a3"), "blue.png": pixels(blue), "blue_i.png": pixels(red), "tris_red.png": pixels(red),
		"weapon.md2": md2("", "a1", "a2"), "weapon.png": pixels(green),
	}.load(t, "tris.md2")
	wantNoProblem(t, model)
	wantEqual(t, "skins", skinNames(model), "tris_red blue")
	wantMap(t, model.MaterialOf(0, 1), scene.DiffuseMap, blue)
	wantMap(t, model.MaterialOf(1, 1), scene.DiffuseMap, green)
	wantTriangleAt(t, "without the weapon", corners(t, model, "a", 0.2), 21)
	model.Parts[1].Optional = false
	wantTriangleAt(t, "the weapon, which has fewer frames", corners(t, model, "a", 0.2)[3:], 11)
}

// mdl has two skins, two loose frames and a group of two. Its triangle is on the back, at x = 1 + 10 * frame.
func mdl() string {
	frame := func(name string, x int) string { return pack(0, 0, padded(name, 16), packedPoints(x)) }
	return pack("IDPO", 6, 10.0, 1.0, 1.0, 1.0, 0.0, 0.0, [4]float32{}, 2, 4, 1, 3, 1, 3, 0, 0, 0.0,
		0, []byte{1, 1, 1, 1}, 1, 1, 0.1, []byte{255, 1, 1, 1}, 32, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 2,
		0, frame("walk1", 0), 0, frame("walk2", 1), 1, 2, 0, 0, 0.5, 2.0, frame("flame1", 2), frame("flame2", 3))
}

func TestMDL(t *testing.T) {
	palette := padded("\x00\x00\x00\x0a\x14\x1e", 765) + "\xff\x80\x00"
	model := files{"id1/progs/a.mdl": mdl(), "id1/gfx/palette.lmp": palette}.load(t, "id1/progs/a.mdl")
	wantNoProblem(t, model)
	wantEqual(t, "clips", clipNames(model), "walk flame")
	wantTriangleAt(t, "loose frames", corners(t, model, "walk", 0.05), 6)
	wantTriangleAt(t, "a group, by its own times", corners(t, model, "flame", 0.125), 23.5)
	wantEqual(t, "the group's duration", model.Clips[1].Duration, 2)
	wantEqual(t, "uv on the seam, at the back", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.875, 0.5})
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, color.NRGBA{10, 20, 30, 255})
	wantMap(t, model.MaterialOf(0, 1), scene.DiffuseMap, color.NRGBA{255, 128, 0, 255})
	wantProblem(t, files{"a.mdl": mdl()}.load(t, "a.mdl").Diagnostics, "palette-missing")
}

// md3 has its triangle at x = frame. Its tag, if it has one, is 10 + frame up, and turned to the left.
func md3(surface, shader, tag string, frames int) string {
	tags, vertices := "", ""
	for f := range frames {
		if tag != "" {
			tags += pack(padded(tag, 64), 0.0, 0.0, float64(10+f), [9]float32{0, 1, 0, -1, 0, 0, 0, 0, 1})
		}
		x := int16(64 * f)
		vertices += pack([]int16{x, 0, 0, 64, x, 0, 192, 64, x, 128, 0, 64})
	}
	body := pack(padded(shader, 68), 0, 1, 2, [6]float32{0.25, 0.5}, vertices)
	return pack("IDP3", 15, padded("", 64), 0, frames, min(1, len(tag)), 1, 0, 108, 108+56*frames, 108+56*frames+len(tags), 0,
		strings.Repeat(padded("", 56), frames), tags, "IDP3", padded(surface, 64), 0, frames, 1, 3, 1, 176, 108, 188, 212, 108+len(body), body)
}

func TestMD3(t *testing.T) {
	model := files{
		"a.md3": md3("body", "models/a/red", "tag_gun", 4), "red.png": pixels(red),
		"animation.cfg": "sex m\r\n1 3 0 20 // OPEN\r\n1 -3 0 20 // SHUT wide\r\n0 0 0 0 // UNUSED\r\n2 9 0 1 // LONG\r\n0 1 1 1",
	}.load(t, "a.md3")
	wantEqual(t, "clips", clipNames(model), "OPEN SHUT animation4")
	wantTriangleAt(t, "forward", corners(t, model, "OPEN", 0.025), 1.5)
	wantTriangleAt(t, "backward", corners(t, model, "SHUT", 0.025), 2.5)
	wantProblem(t, model.Diagnostics, "animation-config", "line 5", "LONG")
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	if normal := model.Meshes[0].Normals[0]; normal.Sub(mgl32.Vec3{1, 0, 0}).Len() > 0.01 {
		t.Errorf("the normal is %v", normal)
	}
	wantEqual(t, "with no skin named", skinNames(files{"a.md3": md3("body", "", "", 1), "b.png": pixels(red)}.load(t, "a.md3")), "b")
}

var player = files{
	"lower.md3": md3("l_legs", "", "tag_torso", 3), "upper.md3": md3("U_Torso_1", "", "tag_head", 3), "head.md3": md3("h_head", "", "", 1),
	"lower_default.skin": "l_legs,models/p/red.tga\r\ntag_torso,\r\n", "upper_default.skin": "u_torso, red.png", "upper_blue.skin": "u_torso,blue.png",
	"red.png": pixels(red), "blue.png": pixels(blue),
	"animation.cfg": "0 1 0 10 // BOTH_DEATH1\n1 2 0 1 // TORSO_ATTACK\n3 2 2 1 // LEGS_RUN\n",
}

func TestAPlayerIsJoinedAtItsTags(t *testing.T) {
	model := player.load(t, "head.md3")
	wantEqual(t, "skins", skinNames(model), "default blue")
	wantMap(t, model.MaterialOf(0, 1), scene.DiffuseMap, red)
	wantMap(t, model.MaterialOf(1, 1), scene.DiffuseMap, blue)

	run, poser := anim.NewRun(model, 1), anim.NewPoser(model)
	must(t, run.Trigger("LEGS_RUN", 0))
	must(t, run.Trigger("TORSO_ATTACK", 0.4))
	run.Seek(0.6)
	poser.PlayRun(run)
	var seconds []mgl32.Vec3
	for _, part := range model.Parts {
		seconds = append(seconds, anim.Deform(nil, model, poser.Pose(), part)[2])
	}
	// The legs are at frame 1.6 and the torso at 1.2. Each tag turns the file's (x, 2, 0) a quarter to the left.
	wantPoints(t, "a corner of each part", seconds, mgl32.Vec3{2, 0, 1.6}, mgl32.Vec3{1.2, 11.6, -2}, mgl32.Vec3{-2, 22.8, 0})

	ids, _ := assetIDs(t, player.write(t))
	wantEqual(t, "in a folder", ids, "lower.md3")
}

func TestBadQuakeFilesNameTheirByte(t *testing.T) {
	overwrite := func(data string, at, value int) string { return data[:at] + pack(value) + data[at+4:] }
	whole2, whole3 := md2("", "a"), md3("s", "", "", 1)
	for i, tc := range [][2]string{
		{overwrite(whole2, 4, 7), "MD2 version 7"},
		{overwrite(whole2, 40, 1<<30), "byte 156: 1073741824 frames of 52 bytes do not fit"},
		{overwrite(whole2, 144, 9), "triangle 0 uses point 9 of 3"},
		{overwrite(whole3, 100, -5), "surfaces are said to lie at byte -5"},
		{whole3[:50], "cut off inside the header"},
		{overwrite(mdl(), 68, 1<<30), "cut off inside a frame"},
	} {
		files{fmt.Sprint(i, ".bin"): tc[0]}.refuse(t, fmt.Sprint(i, ".bin"), tc[1])
	}
}

func TestQuakeFilesCutOffAnywhere(t *testing.T) {
	for name, whole := range map[string]string{"a.md2": md2("s", "a1", "a2"), "a.md3": md3("s", "", "tag", 2)} {
		files{name: whole}.surviveCuts(t, name, name)
	}
	for length := len("IDPO"); length < len(mdl()); length++ {
		files{"a.mdl": mdl()[:length]}.survive(t, "a.mdl")
	}
	player.surviveCuts(t, "lower.md3", "animation.cfg")
}

func FuzzQuake(f *testing.F) {
	for kind, whole := range []string{md2("s", "a1", "a2"), md3("s", "", "tag", 2), mdl()} {
		f.Add(uint8(kind), whole[4:], player["animation.cfg"])
	}
	f.Fuzz(func(t *testing.T, kind uint8, body, config string) {
		files{"lower.bin": []string{"IDP2", "IDP3", "IDPO"}[kind%3] + body, "animation.cfg": config}.survive(t, "lower.bin")
	})
}
