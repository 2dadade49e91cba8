package renderer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// The tests go from a script's text to pixels. Their model is a quad with the shader "s" that faces the camera, in the
// game's axes: x toward the eye, y to the right and z up. Its s runs to the right and its t down.

// quadMD3 has a surface for each shader, all in one place.
func quadMD3(shaders ...string) []byte {
	pack := func(values ...any) (data []byte) {
		for _, value := range values {
			data, _ = binary.Append(data, binary.LittleEndian, value)
		}
		return data
	}
	name := func(text string) (field [64]byte) {
		copy(field[:], text)
		return field
	}
	data := pack([]byte("IDP3"), int32(15), name(""), []int32{0, 1, 0, int32(len(shaders)), 0, 108, 164, 164, 0}, [56]byte{})
	for _, shader := range shaders {
		data = append(data, pack([]byte("IDP3"), name(shader), []int32{0, 1, 1, 4, 2, 176, 108, 200, 232, 264}, name(shader), int32(0),
			[]int32{0, 1, 2, 2, 1, 3}, []float32{0, 0, 1, 0, 0, 1, 1, 1}, []int16{0, -64, 64, 0, 0, 64, 64, 0, 0, -64, -64, 0, 0, 64, -64, 0})...)
	}
	return data
}

func pngOf(img *scene.Image) *fstest.MapFile {
	var file bytes.Buffer
	_ = png.Encode(&file, img.Pixels) // into memory
	return &fstest.MapFile{Data: file.Bytes()}
}

// scripted loads the quad. The image "ramp" has 255 s in red and 255 t in green.
func (b *bench) scripted(script string, shaders ...string) *scene.Model {
	b.Helper()
	catalog, err := format.OpenFS(b.Context(), fstest.MapFS{
		"a.md3": {Data: quadMD3(shaders...)}, "a.shader": {Data: []byte(script)},
		"ramp.png":  pngOf(painted(256, 256, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x), uint8(y), 0, 255} })),
		"paint.png": pngOf(flat(200, 100, 40, 255).Image), "blue.png": pngOf(flat(0, 0, 255, 255).Image),
		"faint.png": pngOf(flat(200, 100, 40, 51).Image), "clear.png": pngOf(flat(200, 100, 40, 0).Image),
		"stripes.png": pngOf(painted(256, 2, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(200 * (x / 2 % 2)), 0, 0, 255} })),
	}, "a.md3", format.Options{})
	b.must(err)
	model, err := catalog.Assets[0].Load(b.Context(), nil)
	b.must(err)
	if len(model.Diagnostics) > 0 {
		b.Errorf("%s: %+v", script, model.Diagnostics)
	}
	for i := range model.Meshes { // the format's angles cannot say +x exactly
		model.Meshes[i].Normals = []mgl32.Vec3{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}}
	}
	return model
}

func (b *bench) drawAt(model *scene.Model, view scene.View, seconds float32, off ...scene.StageRef) *image.NRGBA {
	b.Helper()
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(b.size, b.size, 0)
	b.must(err)
	defer target.Release()
	instance := Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model)}
	instance.Materials.Time, instance.Materials.StagesOff = seconds, off
	_, err = b.renderer.Draw(target, &Frame{Instances: []Instance{instance}, View: view})
	b.must(err)
	return target.Read()
}

// A stageCase is the body of a shader, and the colour that it gives the middle pixel.
type stageCase struct {
	body             string
	seconds          float32
	red, green, blue float32
}

func (b *bench) wantStages(view scene.View, cases ...stageCase) {
	b.Helper()
	for _, c := range cases {
		picture := b.drawAt(b.scripted("s {\n"+c.body+"\n}", "s"), view, c.seconds)
		b.wantAt(c.body, picture, b.size/2, b.size/2, c.red, c.green, c.blue)
	}
}

func TestStageMapsAndColours(t *testing.T) {
	wave := func(form string) string { return "{ map $whiteimage rgbGen wave " + form + " 0.4 0.2 0.025 0.5 }" } // x = 0.025 + T/2
	grey := func(body string, seconds, level float32) stageCase {
		return stageCase{body, seconds, 255 * level, 255 * level, 255 * level}
	}
	newBench(t).wantStages(litFrom(0.6, 0, 0.8),
		stageCase{"{ map paint }", 0, 200, 100, 40},
		stageCase{"{ map faint }", 0, 200, 100, 40},
		stageCase{"surfaceparm nodraw", 0, 0, 0, 0},
		stageCase{"{ rgbGen identity }", 0, 0, 0, 0}, // a stage with no map
		grey("{ map $whiteimage }", 0, 1), grey("{ map $lightmap detail }", 0, 1),
		stageCase{"{ animMap 2 paint blue }", 0.4, 200, 100, 40},
		stageCase{"{ animMap 2 paint blue }", 0.6, 0, 0, 255},
		stageCase{"{ animMap 2 paint blue }", 1.1, 200, 100, 40},
		stageCase{"{ map paint rgbGen lightingDiffuse }", 0, 160, 80, 32}, // NoL is 0.8
		stageCase{"{ map paint rgbGen const ( 0.5 1 0.25 ) }", 0, 100, 100, 10},
		grey("{ map $whiteimage rgbGen identity }", 0, 1), grey("{ map $whiteimage rgbGen identityLighting }", 0, 1), grey("{ map $whiteimage rgbGen entity }", 0, 1),
		grey("{ map $whiteimage rgbGen vertex }", 0, 1), grey("{ map $whiteimage rgbGen exactVertex }", 0, 1),
		grey("{ map paint } { map $whiteimage rgbGen oneMinusEntity }", 0, 0), grey("{ map paint } { map $whiteimage rgbGen oneMinusVertex }", 0, 0),
		grey(wave("sin"), 0.2, 0.4+0.2*0.7071), // x = 1/8
		grey(wave("square"), 0.2, 0.6), grey(wave("square"), 1.2, 0.2),
		grey(wave("triangle"), 0.2, 0.5), grey(wave("triangle"), 1.2, 0.3), // x = 5/8
		grey(wave("sawtooth"), 2.2, 0.425), grey(wave("inversesawtooth"), 0.2, 0.575),
		stageCase{"{ map paint rgbGen wave sin 2 0 0 0 }", 0, 200, 100, 40},
	)
}

func TestNoise(t *testing.T) {
	// The value at a whole n is 2 * fract(43758.5453 * sin(12.9898 n)) - 1: -1 at 0, 0.8434 at 1 and -0.8856 at 2.
	at := func(seconds, noise float32) stageCase {
		level := 255 * (0.4 + 0.2*noise)
		return stageCase{"{ map $whiteimage rgbGen wave noise 0.4 0.2 -1 0.5 }", seconds, level, level, level} // n = (T - 1) / 2
	}
	newBench(t).wantStages(frontView(), at(1, -1), at(3, 0.8434), at(5, -0.8856), at(1.5, 0.75*-1+0.25*0.8434))
}

func TestClampTime(t *testing.T) {
	const body = "clampTime 0.6\n{ map paint rgbGen wave sawtooth 0 1 0 1 }"
	newBench(t).wantStages(frontView(), stageCase{body, 0.25, 50, 25, 10}, stageCase{body, 0.9, 120, 60, 24}, stageCase{body, 7.25, 120, 60, 24})
}

func TestAPortalFadesInWithDistance(t *testing.T) {
	b := newBench(t)
	portal := func(reach string, alpha float32) stageCase {
		return stageCase{"{ map paint blendFunc blend\nalphaGen portal " + reach + "\n}", 0, 200 * alpha, 100 * alpha, 40 * alpha}
	}
	b.wantStages(frontView(), portal("10", 1))
	view := frontView()
	view.Camera.Orthographic = false
	view.Camera.Distance = 64 // and each corner is 64.02 away
	b.wantStages(view, portal("128", 0.5), portal("", 0.25), portal("10", 1))
}

func TestStageBlendingAndAlpha(t *testing.T) {
	// Below is (0.2, 0.4, 0.8), or 51 102 204. The image "faint" is 200 100 40 with an alpha of 0.2.
	over := func(stage string, red, green, blue float32) stageCase {
		return stageCase{"{ map $whiteimage rgbGen const ( 0.2 0.4 0.8 ) }\n{ " + stage + " }", 0.25, red, green, blue}
	}
	newBench(t).wantStages(frontView(),
		over("map faint blendFunc add", 251, 202, 244),
		over("map faint blendFunc filter", 40, 40, 32),
		over("map faint blendFunc blend", 80.8, 101.6, 171.2),
		over("map faint blendFunc GL_ONE GL_ZERO", 200, 100, 40),
		over("map faint blendFunc GL_ZERO GL_SRC_COLOR", 40, 40, 32),
		over("map faint blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR", 11, 62, 172),
		over("map faint blendFunc GL_ONE_MINUS_SRC_ALPHA GL_SRC_ALPHA", 170.2, 100.4, 72.8),
		over("map faint blendFunc GL_ONE_MINUS_DST_COLOR GL_ZERO", 160, 60, 8),
		over("map faint blendFunc GL_DST_ALPHA GL_ONE_MINUS_DST_ALPHA", 200, 100, 40),
		over("map faint blendFunc GL_SRC_ALPHA_SATURATE GL_ONE", 51, 102, 204),

		over("map faint alphaFunc GT0", 200, 100, 40), over("map clear alphaFunc GT0", 51, 102, 204),
		over("map faint alphaFunc LT128", 200, 100, 40), over("map paint alphaFunc LT128", 51, 102, 204),
		over("map paint alphaFunc GE128", 200, 100, 40), over("map faint alphaFunc GE128", 51, 102, 204),

		over("map paint blendFunc blend alphaGen const 0.2", 80.8, 101.6, 171.2),
		over("map paint blendFunc blend alphaGen wave sawtooth 0 0.8 0 1", 80.8, 101.6, 171.2),
		over("map paint blendFunc blend alphaGen identity", 200, 100, 40),
		over("map paint blendFunc blend alphaGen entity", 200, 100, 40), over("map paint blendFunc blend alphaGen vertex", 200, 100, 40),
		over("map paint blendFunc blend alphaGen oneMinusEntity", 51, 102, 204), over("map paint blendFunc blend alphaGen oneMinusVertex", 51, 102, 204),
	)
}

func TestTheHighlightOfTheGamesFixedLight(t *testing.T) {
	b := newBench(t)
	model := b.scripted("s { { map $whiteimage blendFunc blend alphaGen lightingSpecular } }", "s")
	// The light is toward (-0.4359, 0.8990, 0.0436), and the eye toward +x. With a normal of (0.6, 0.8, 0), NoL is 0.4577 and
	// the reflection's x is 2 * 0.4577 * 0.6 + 0.4359 = 0.9851, whose fourth power is 0.9417.
	model.Meshes[0].Normals = []mgl32.Vec3{{0.6, 0.8, 0}, {0.6, 0.8, 0}, {0.6, 0.8, 0}, {0.6, 0.8, 0}}
	b.wantAt("the highlight", b.drawAt(model, frontView(), 0), 16, 16, 240.1, 240.1, 240.1)
}

func TestStageTexCoords(t *testing.T) {
	// The middle is at (0.5, 0.5), and the first modifier below takes it to (0.3, 0.6).
	at := func(statements string, seconds, s, t float32) stageCase {
		return stageCase{"{ map ramp\n" + statements + " }", seconds, 256*s - 0.5, 256*t - 0.5, 0}
	}
	const off = "tcMod scale 0.6 1.2\n"
	b := newBench(t)
	b.wantStages(frontView(),
		at("tcGen base", 0, 0.5, 0.5), at(off, 0, 0.3, 0.6),
		at("tcMod scale 2.5 1", 0, 0.25, 0.5),
		stageCase{"{ clampmap ramp\ntcMod transform 0 0 0 0 1.25 0.5 }", 0, 255, 127.5, 0},
		at("tcMod scroll 0.1 -0.4", 2, 0.7, 0.7),
		at(off+"tcMod scroll 0.1 0", 1, 0.4, 0.6), at("tcMod scroll 0.1 0\n"+off, 1, 0.36, 0.6),
		at(off+"tcMod rotate 45", 2, 0.6, 0.7), // (-0.2, 0.1) from the middle, turned by -90 degrees
		at(off+"tcMod stretch sawtooth 1 2 0 1", 0.5, 0.4, 0.55),
		at(off+"tcMod transform 1 0.5 0.25 0.5 0.1 0.2", 0, 0.55, 0.65),
		at(off+"tcMod entityTranslate", 1, 0.3, 0.6), at("tcGen texture", 0, 0.5, 0.5), at("texGen lightmap", 0, 0.5, 0.5),
		at("tcMod turb 9 0.2 0.125 0.5", 0.25, 0.7, 0.7),
	)

	model := b.scripted("s { { map ramp tcGen environment } }", "s")
	// With n = (0.8, 0.48, 0.36) and the eye toward +x, the reflection is (0.28, 0.768, 0.576).
	model.Meshes[0].Normals = []mgl32.Vec3{{0.8, 0.48, 0.36}, {0.8, 0.48, 0.36}, {0.8, 0.48, 0.36}, {0.8, 0.48, 0.36}}
	b.wantAt("environment", b.drawAt(model, frontView(), 0), 16, 16, 256*0.884-0.5, 256*0.212-0.5, 0)

	model.Materials[0].Script.Stages[0].TexCoordGen = scene.ChromeTexCoords // that normal is 0.48 to the right and 0.36 up
	b.wantAt("chrome", b.drawAt(model, frontView(), 0), 16, 16, 256*0.26-0.5, 256*0.32-0.5, 0)

	model.Materials[0].Script.Stages[0].TexCoordGen = scene.ShinyTexCoords // and 0.8 toward the eye
	b.wantAt("shiny", b.drawAt(model, frontView(), 0), 16, 16, 256*0.2-0.5, 256*0.36-0.5, 0)

	// Pixel (24, 12) is at y = 16/33, z = 8/33.
	model = b.scripted("s { { map ramp tcGen vector ( 0 0 1 ) ( 0 1 1 ) } }", "s")
	b.wantAt("vector", b.drawAt(model, frontView(), 0), 24, 12, 256*8.0/33-0.5, 256*24.0/33-0.5, 0)

	// Turbulence takes s from x + z, and t from y. At z = 256 its sine is 1, and at y = 0 it is 0.
	model = b.scripted("s { { map ramp\ntcMod turb 0 0.2 0 0 } }", "s")
	for v := range model.Meshes[0].Positions {
		model.Meshes[0].Positions[v][2] += 256
	}
	raised := frontView()
	raised.Camera.Target[1] = 256
	b.wantAt("turbulence by place", b.drawAt(model, raised, 0), 16, 16, 256*0.7-0.5, 127.5, 0)
}

func TestNoMipMaps(t *testing.T) {
	// The middle falls between two texels of 200, in stripes whose mean is 100.
	const stage = "{ map stripes\ntcMod transform 2 0 0 1 0.01171875 0 }"
	newBench(t).wantStages(frontView(), stageCase{stage, 0, 100, 0, 0}, stageCase{"nomipmaps\n" + stage, 0, 200, 0, 0})
}

func TestStageCulling(t *testing.T) {
	b := newBench(t)
	behind := frontView()
	behind.Camera.Yaw = 180
	for cull, shows := range map[string][2]float32{
		"front": {1, 0}, "back": {0, 1}, "backside": {0, 1}, "backsided": {0, 1}, "none": {1, 1}, "disable": {1, 1}, "twosided": {1, 1},
	} {
		for side, view := range []scene.View{frontView(), behind} {
			b.wantStages(view, stageCase{"cull " + cull + "\n{ map blue }", 0, 0, 0, 255 * shows[side]})
		}
	}
}

func TestStageDepthAndSort(t *testing.T) {
	const near, half = "deformVertexes move 1 0 0 sin 0.2 0 0 0\n", " blendFunc blend alphaGen const 0.5 "
	b := newBench(t)
	for _, c := range []struct {
		first, second    string
		red, green, blue float32
	}{
		{"{ map paint" + half + "}", "{ map blue" + half + "}", 50, 25, 137.5},
		{"sort additive { map paint" + half + "}", "{ map blue" + half + "}", 100, 50, 83.75},
		{"{ map paint" + half + "}", "sort 8.5 { map blue" + half + "}", 100, 50, 83.75},
		{near + "{ map paint" + half + "depthWrite }", "{ map blue }", 100, 50, 147.5},
		{near + "{ map paint" + half + "depthWrite }", "{ map blue blendFunc add }", 100, 50, 20},
		{near + "{ map paint" + half + "}", "{ map blue blendFunc add }", 100, 50, 255},
		{"{ map paint }", "{ map blue blendFunc add depthFunc equal }", 200, 100, 255},
		{"{ map paint }", near + "{ map blue blendFunc add depthFunc equal }", 200, 100, 40},
		{"{ map paint }", near + "{ map blue blendFunc add depthFunc lequal }", 200, 100, 255},
		{"{ map paint }", "sort nearest { map blue }", 0, 0, 255},
		{"polygonOffset { map paint }", "sort nearest { map blue }", 200, 100, 40},
	} {
		script := "s {\n" + c.first + "\n}\nt {\n" + c.second + "\n}"
		b.wantAt(script, b.drawAt(b.scripted(script, "s", "t"), frontView(), 0), 16, 16, c.red, c.green, c.blue)
	}
}

func TestEachNamedSortHasItsNumber(t *testing.T) {
	const scripts = "s {\nsort %s\n{ map paint blendFunc blend } }\nt {\nsort %g\n{ map blue blendFunc blend } }"
	b := newBench(t)
	for name, number := range map[string]float64{
		"portal": 1, "sky": 2, "opaque": 3, "decal": 4, "seeThrough": 5, "banner": 6, "underwater": 8, "additive": 10, "nearest": 16,
	} {
		draw := func(other float64) *image.NRGBA {
			return b.drawAt(b.scripted(fmt.Sprintf(scripts, name, other), "s", "t"), frontView(), 0)
		}
		b.wantAt(name+" over a lower sort", draw(number-0.5), 16, 16, 200, 100, 40)
		b.wantAt(name+" under a higher sort", draw(number+0.5), 16, 16, 0, 0, 255)
	}
}

func TestVertexWaves(t *testing.T) {
	b := newBench(t)
	// The normals point to the right, so a push of d shows s = 0.5 - d/2 in the middle.
	for _, c := range []struct {
		deform        string
		seconds, push float32
	}{
		{"wave 1e9 sin 0.1 0.4 0 1", 0.25, 0.5}, {"wave 1e9 square 0 0.4 0 1", 0.75, -0.4}, {"wave 1e9 triangle 0 0.4 0.125 0", 9, 0.2},
		{"wave 1e9 sawtooth 0 0.4 0 1", 0.25, 0.1}, {"wave 1e9 inversesawtooth 0 0.4 0 1", 0.25, 0.3},
		{"wave 16 sin 0 0.4 0.25 0", 0, 0.4},     // with no frequency, the place counts for nothing
		{"wave 16 square 0 0.4 0.25 1", 0, -0.4}, // x + y + z is -8 give or take 2, so about half a period
		{"move 0 2 0 sin 0 0.2 0 1", 0.25, 0.4},
		{"bulge 6.2831853 0.4 3.1415927", 0.5, 0.4},
	} {
		model := b.scripted("s { deformVertexes "+c.deform+"\n{ map ramp } }", "s")
		model.Meshes[0].Normals = []mgl32.Vec3{{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}}
		for v := range model.Meshes[0].Positions {
			model.Meshes[0].Positions[v][0] = -8
		}
		b.wantAt(c.deform, b.drawAt(model, frontView(), c.seconds), 16, 16, 256*(0.5-c.push/2)-0.5, 127.5, 0)
	}
}

func TestWobblingNormals(t *testing.T) {
	b := newBench(t)
	// Corners 100 out give each axis whole turns, so the normal (1, 0, 0) gains 0.5 sin 2pi (T/2 + (0, 1/3, 2/3)).
	// At 0 s it becomes (1, 0.433, -0.433), of length 1.1726; at 0.5 s (1.5, -0.25, -0.25), of length 1.5411.
	model := b.scripted("s { deformVertexes normal 0.5 0.5\n{ map $whiteimage rgbGen lightingDiffuse } }", "s")
	for v, corner := range model.Meshes[0].Positions {
		model.Meshes[0].Positions[v] = corner.Mul(100)
	}
	for seconds, NoL := range map[float32]float32{0: 1 / 1.1726, 0.5: 1.5 / 1.5411} {
		b.wantAt("lit from the front", b.drawAt(model, litFrom(0, 0, 1), seconds), 16, 16, 255*NoL, 255*NoL, 255*NoL)
	}
}

func TestSpritesFaceTheCamera(t *testing.T) {
	b := newBench(t)
	side := frontView()
	side.Camera.Yaw = 90 // the quad is edge on
	// Pixel (24, 12) is 16/33 to the right and 8/33 up. Half the square's side is 0.707 * sqrt(2) = 1.
	model := b.scripted("s { deformVertexes autosprite\n{ map ramp } }", "s")
	model.Meshes[0].UVs[0] = make([]mgl32.Vec2, 4)
	b.wantAt("autosprite", b.drawAt(model, side, 0), 24, 12, 256*(0.5+8.0/33)-0.5, 256*(0.5-4.0/33)-0.5, 0)

	// This one is 1 wide and 2 tall, and keeps its own coordinates. Pixel (20, 12) is 8/33 to the right.
	model = b.scripted("s { deformVertexes autosprite2\n{ map ramp } }", "s")
	for v := range model.Meshes[0].Positions {
		model.Meshes[0].Positions[v][1] /= 2
	}
	picture := b.drawAt(model, side, 0)
	b.wantAt("autosprite2", picture, 20, 12, 256*(0.5+8.0/33)-0.5, 256*(0.5-4.0/33)-0.5, 0)
	b.wantAt("beside it", picture, 26, 12, 0, 0, 0)
}

func TestAStageCanBeSwitchedOff(t *testing.T) {
	b := newBench(t)
	model := b.scripted("s { { map paint } { map blue blendFunc add } }", "s")
	b.wantAt("the first alone", b.drawAt(model, frontView(), 0, scene.StageRef{Script: "s", Stage: 1}), 16, 16, 200, 100, 40)
	b.wantAt("the second alone", b.drawAt(model, frontView(), 0, scene.StageRef{Script: "s", Stage: 0}), 16, 16, 0, 0, 255)
}
