package format_test

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// studioHeader takes the numbers from byte 140 on.
func studioHeader(numbers ...any) string {
	return padded(padded(pack("IDST", 10), 140)+pack(numbers...), 244)
}

// studioKeys moves the one bone along x, by runs of values that are halved.
func studioKeys(runs ...any) string { return pack([]uint16{12, 0, 0, 0, 0, 0}) + pack(runs...) }

// studioFiles has a bone that stands at y = 1, and a body part of two submodels: the mesh in the bone's space, and the
// same again. The sequences are:
//   - walk, in the side file, whose frames are at x = 0 and then 2, with an event in frame 1
//   - aim, whose two blends stand at x = 0 and x = 4
//
// One controller turns the bone about Z.
func studioFiles(mesh terrain, frames, textureFlags int) files {
	l := &layout{header: 244}
	bone := l.add(padded("hip", 32), -1, 0, -1, -1, -1, -1, -1, 0, []float32{0, 1, 0, 0, 0, 0, 0.5, 1, 1, 1, 1, 1})
	controller, hitbox := l.add(0, 32, -90.0, 180.0, 0, 0), l.add(0, 3, []float32{-1, -2, -3, 1, 2, 3})
	attachment := l.add(padded("", 32), 0, 0, []float32{5, 0, 0}, make([]float32, 9))
	event, keys := l.add(1, 5004, 0, padded("step.wav", 64)), l.add(make([]uint16, 6), studioKeys("\x01\x01", int16(8)))
	sequence := func(name string, events, frames, blends, at, group int) string {
		return pack(padded(name, 32), 10.0, 0, 0, 0, events, event, frames, padded("", 60), blends, at, 16, 0, -30.0, 0.0, 30.0, 0.0, 0, group, padded("", 16))
	}
	sequences := l.add(sequence("walk", 1, frames, 1, 4, 1), sequence("aim", 0, 1, 2, keys, 0))
	count := len(mesh.positions)
	bones, positions, commands := l.add(make([]byte, count)), l.add(mesh.positions), l.add()
	for _, t := range mesh.triangles {
		l.add([]uint16{3, uint16(t[0]), 0, 0, 0, uint16(t[1]), 0, 1, 0, uint16(t[2]), 0, 0, 1})
	}
	l.add(int16(0))
	meshAt, normal := l.add(len(mesh.triangles), commands, 0, 0, 0), l.add(1.0, 0.0, 0.0)
	submodel := pack(padded("head", 64), 0, 0, 1, meshAt, count, bones, positions, 1, bones, normal, 0, 0)
	part := l.add(padded("heads", 64), 2, 1, l.add(submodel, submodel))

	skins := &layout{header: 244}
	image := skins.add("\x00\xff\xff\x00\x00", make([]byte, 3*254), "\x00\x00\xff") // red, and then the last colour
	textures := skins.add(padded("a.bmp", 64), textureFlags, 2, 1, image, padded("b.bmp", 64), 0, 1, 1, skins.add("\x00\x00\xff\x00", make([]byte, 3*255)))
	table := skins.add([]int16{0, 1})
	return files{
		"a.mdl":   studioHeader(1, bone, 1, controller, 1, hitbox, 2, sequences, 2, 0, 0, 0, 0, 0, 0, 0, 1, part, 1, attachment) + l.body.String(),
		"aT.mdl":  studioHeader(make([]int32, 10), 2, textures, 0, 1, 2, table) + skins.body.String(),
		"a01.mdl": "IDSQ" + studioKeys("\x02\x03", []int16{0, 4}, strings.Repeat(pack("\x01\x01", int16(4)), max(0, frames-3))),
	}
}

var studioTriangle = terrain{positions: []mgl32.Vec3{{0, -1, 0}, {0, -1, 3}, {0, 1, 0}}, triangles: [][3]uint32{{0, 1, 2}}}

func TestHalfLifeModel(t *testing.T) {
	all := studioFiles(studioTriangle, 3, 0)
	model := all.load(t, "a.mdl")
	wantNoProblem(t, model)
	wantEqual(t, "clips", clipNames(model), "walk aim aim (blend 1)")
	wantEqual(t, "the walk's length", model.Clips[0].Duration, 0.2)
	wantEqual(t, "its event", model.Clips[0].Events[0], scene.ClipEvent{Seconds: 0.1, Code: 5004, Text: "step.wav"})
	wantTriangleAt(t, "one submodel at rest", corners(t, model, "", 0), 0)
	wantTriangleAt(t, "a quarter of the way to frame 1", corners(t, model, "walk", 0.025), 0.5)
	wantTriangleAt(t, "a run repeats its last value", corners(t, model, "walk", 0.2), 2)
	wantEqual(t, "texels as fractions", model.Meshes[0].UVs[0][1], mgl32.Vec2{0.5, 0})
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	wantMap(t, model.MaterialOf(0, 1), scene.DiffuseMap, green)
	wantEqual(t, "a skin of half the width", *model.MaterialOf(0, 1).Maps[scene.DiffuseMap].Transform, mgl32.Scale2D(2, 1))
	wantPoints(t, "the attachment", []mgl32.Vec3{posed(t, model, "", 0).NodePlace(model.FindNode("attachment 0"))}, mgl32.Vec3{1, 0, 5})
	wantEqual(t, "the hitbox", model.Hitboxes[0], scene.Hitbox{Node: 1, Group: 3, Box: scene.Bounds{Min: mgl32.Vec3{-1, -2, -3}, Max: mgl32.Vec3{1, 2, 3}}})

	wantLoss(t, save(t, model, "a.glb"), "bone controllers; hitboxes; animation events")
	ids, _ := assetIDs(t, all.write(t))
	wantEqual(t, "side files are not listed", ids, "a.mdl")
	wantEqual(t, "a side file opens its model", all.load(t, "a01.mdl").Name, "a.mdl")
}

func TestHalfLifeBlendsAndControllers(t *testing.T) {
	model := studioFiles(studioTriangle, 3, 0).load(t, "a.mdl")
	wantEqual(t, "the blend", model.Clips[1].Blend.Axes[0], scene.BlendAxis{Clips: 2, Start: -30, End: 30, Angle: true})
	wantEqual(t, "the controller rests at 0", math.Abs(float64(model.Controllers[0].Rest)-1.0/3) < 1e-6, true)
	poser := anim.NewPoser(model)
	poser.Hand = anim.Hand{Blend: [2]float32{0.25}, Controllers: map[int]float32{0: 2.0 / 3}}
	poser.PlayClip(1, 0, false)
	// The bone is at (1, 1, 0), and a quarter turn takes its y to -x.
	wantPoints(t, "vertices", anim.Deform(nil, model, poser.Pose(), model.Parts[0]), mgl32.Vec3{1, 0, 2}, mgl32.Vec3{1, 3, 2}, mgl32.Vec3{1, 0, 0})
}

func TestHalfLifeTextureFlags(t *testing.T) {
	with := func(flags int) *scene.Material {
		return &studioFiles(studioTriangle, 3, flags).load(t, "a.mdl").Materials[0]
	}
	last := func(m *scene.Material) color.NRGBA { return m.Maps[scene.DiffuseMap].Image.Pixels.NRGBAAt(1, 0) }
	wantEqual(t, "the last colour", last(with(0)), blue)
	wantEqual(t, "masked, it is cut out", last(with(64)), color.NRGBA{})
	wantEqual(t, "by an alpha test", with(64).Alpha, scene.Mask)
	wantEqual(t, "fullbright", with(4).Equation, scene.Unlit)
	wantEqual(t, "additive", with(32).Script.Stages[0].Destination, scene.One)
	wantEqual(t, "chrome", with(2).Script.Stages[0].TexCoordGen, scene.ChromeTexCoords)
}

func TestHalfLifeEffectsBecomeQuakeIIIsInAnMD3(t *testing.T) {
	const chrome, additive, masked = 2, 32, 64
	model := reopen(t, save(t, studioFiles(studioTriangle, 3, chrome|additive|masked).load(t, "a.mdl"), "b.md3"))
	wantNoProblem(t, model)
	stage := model.MaterialOf(0, 0).Script.Stages[0]
	wantEqual(t, "blending", [2]scene.BlendFactor{stage.Source, stage.Destination}, [2]scene.BlendFactor{scene.One, scene.One})
	wantEqual(t, "coordinates", stage.TexCoordGen, scene.EnvironmentTexCoords)
	wantEqual(t, "the alpha test", stage.AlphaFunc, scene.AlphaAtLeastHalf)
	wantEqual(t, "lit", stage.Lit, true)
}

// Assimp numbered repeated names, and showed every submodel that a sidecar did not hide.
func TestAHalfLifeSidecarKeepsItsSubmodel(t *testing.T) {
	model := studioFiles(studioTriangle, 3, 0).with(files{"a.mdl.dei": "asset model.thing.a { path = a.mdl  hidden <head> }"}).load(t, "a.mdl")
	wantEqual(t, "the second's name", model.Nodes[model.Parts[1].Node].Name, "head_0")
	wantEqual(t, "shown", [2]bool(anim.VisibleParts(model, anim.NewMaterialState(model))), [2]bool{false, true})
}

func TestBadHalfLifeFiles(t *testing.T) {
	all := studioFiles(studioTriangle, 3, 0)
	alone := files{"a.mdl": all["a.mdl"]}.load(t, "a.mdl")
	wantProblem(t, alone.Diagnostics, "file-missing", "aT.mdl")
	wantProblem(t, alone.Diagnostics, "clip-unreadable", "walk", "a01.mdl")
	files{"a.mdl": padded(pack("IDST", 48), 300)}.refuse(t, "a.mdl", "version 48")
	files{"b01.mdl": all["a01.mdl"]}.refuse(t, "b01.mdl", "only sequences")
	endless := strings.Replace(all["a.mdl"], pack(3, padded("", 60)), pack(1<<30, padded("", 60)), 1)
	all.with(files{"a.mdl": endless}).refuse(t, "a.mdl", "keys in all its sequences is over the limit")
	for name := range all {
		all.surviveCuts(t, "a.mdl", name)
	}
}

func FuzzHalfLife(f *testing.F) {
	all := studioFiles(studioTriangle, 3, 64)
	f.Add(all["a.mdl"][4:], all["aT.mdl"], all["a01.mdl"])
	f.Fuzz(func(t *testing.T, model, textures, sequences string) {
		files{"a.mdl": "IDST" + model, "aT.mdl": textures, "a01.mdl": sequences}.survive(t, "a.mdl")
	})
}
