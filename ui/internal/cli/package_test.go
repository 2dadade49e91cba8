package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const shaderPack = "testdata/org.plinth.shaders.pack"

func row(colors ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for x, c := range colors {
		picture.SetNRGBA(x, 0, c)
	}
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}

// squarePack has one asset: a square from -1 to 1 that faces +Z, whose u runs from 0 to 1 rightward.
func squarePack(t *testing.T, asset, body string, more map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "org.ex.pack")
	must(t, os.Mkdir(folder, 0o755))
	black, mirrored := color.NRGBA{A: 255}, color.NRGBA{0, 0, 100, 255}
	all := map[string]string{
		"Info":       "title: a\nversion: 1\nlicense: a\ntags: a\nasset " + asset + " { path = square.obj\n" + body + "\n}",
		"square.obj": "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4",
		"d.png":      row(color.NRGBA{200, 100, 40, 255}), "s.png": row(color.NRGBA{255, 102, 255, 255}), "e.png": row(color.NRGBA{0, 40, 0, 255}),
		"halves.png": row(color.NRGBA{200, 0, 0, 255}, color.NRGBA{200, 0, 0, 255}, color.NRGBA{0, 200, 0, 255}, color.NRGBA{0, 200, 0, 255}),
		"cube.png":   row(black, mirrored, black, black, black, black), // seen head on, the square mirrors the face +Z
	}
	for _, files := range []map[string]string{all, more} {
		for name, content := range files {
			must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
		}
	}
	return folder
}

var headOn = []string{"--size", "101x101", "--view", "front", "--ortho", "--samples", "0", "--background", "#000000"}

func wantNear(t *testing.T, what string, picture image.Image, x int, want [3]float64) {
	t.Helper()
	r, g, b, _ := picture.At(x, 50).RGBA()
	for i, got := range []uint32{r >> 8, g >> 8, b >> 8} {
		if difference := float64(got) - want[i]; difference < -2 || difference > 2 {
			t.Errorf("%s: got %d %d %d, want %v", what, r>>8, g>>8, b>>8, want)
			return
		}
	}
}

// A shader that inherits and changes nothing goes through the engine's interface, and must agree with the built-in one.
func TestTheLightingEquation(t *testing.T) {
	// The game's light has the level K = 160 / 255. Its cosine to the normal, and to the mirrored eye, is 0.2 / 0.7497.
	const level, cosine = 160.0 / 255, 0.26678
	light, highlight := level*(0.6+1.75*cosine), 1.75*level*cosine*cosine
	for _, shader := range []string{"model.skeletal.generic", "same"} {
		pack := squarePack(t, "model.thing.a", `material { @0 { diffuseMap = d.png  specularMap = s.png  emissiveMap = e.png } }
			render { shader = `+shader+`
				variable uColor { value <0.5, 1, 1> }  variable uSpecular { value = 2 }  variable uGlossiness { value = 2 }
				variable uEmission { value = 0.5 }  variable uReflection { value = 0.5 } }
			} asset texture.reflect.default { path = cube.png`, map[string]string{"shaders.dei": "shader same inherits model.skeletal.generic {}"})
		want := [3]float64{100*light + 510*highlight, 100*light + 204*highlight + 20, 40*light + 510*highlight + 50}
		flags := append([]string{pack, "--lights", "game"}, headOn...)
		wantNear(t, shader, render(t, flags...), 50, want)

		// The square is 1 / (0.88 * tan 16) = 3.963 from the eye, so this fog is half way.
		wantNear(t, shader+" in fog", render(t, append(flags, "--fog", "#0000ff,2.963,2")...), 50, [3]float64{want[0] / 2, want[1] / 2, want[2]/2 + 127.5})
	}
}

func TestCustomShaders(t *testing.T) {
	pass := func(shader, variables string) string {
		return squarePack(t, "model.thing.a", "material { @0 { diffuseMap = halves.png } }\nrender { pass p { meshes <@0>  shader = "+shader+" "+variables+" } }", nil)
	}
	// The pixel at x = 28 has u = 0.25, in the red half.
	drifting := []string{pass("model.skeletal.veirdo.generic", "variable uSpeedUV { value <0.25, 0> }"), shaderPack, "--lights", "game"}
	wantNear(t, "a hook at time 0", render(t, append(drifting, headOn...)...), 28, [3]float64{133.9, 0, 0})
	wantNear(t, "a hook at time 2", render(t, append(append(drifting, "--time", "2"), headOn...)...), 28, [3]float64{0, 133.9, 0})

	// F is 0.7071, and its square 0.5. The colour is multiplied by that alpha, and then blended by it.
	fire := pass("model.skeletal.veirdo.fire", "variable uFresnelTranspPow { value = 2 }  variable uMainOffset { value <0.5, 0> }")
	wantNear(t, "whole GLSL", render(t, append([]string{fire, shaderPack}, headOn...)...), 28, [3]float64{0, 50, 0})
	if warnings := infoOf(t, fire)["warnings"]; !strings.Contains(warnings, "model.skeletal.veirdo.fire") {
		t.Errorf("without its package, the warnings are %s", warnings)
	}
}

func TestAShaderThatDoesNotCompileFallsBack(t *testing.T) {
	pack := squarePack(t, "model.thing.a", "material { @0 { diffuseMap = d.png } }\nrender { shader = broken }", map[string]string{
		"shaders.dei": "shader broken inherits model.skeletal.unlit.diffuse {\nfragment = \"\nvoid main() {\nout_FragColor = nonsense;\n}\" }",
	})
	wantNear(t, "unlit.diffuse", render(t, append([]string{pack}, headOn...)...), 50, [3]float64{200, 100, 40})
	got := plinth(t, "render", pack, "-o", filepath.Join(t.TempDir(), "a.png"))
	if !strings.Contains(got.stderr, "shaders.dei: line 4: ") || !strings.Contains(got.stderr, "nonsense") {
		t.Errorf("got %+v", got)
	}
}

func TestAWeaponInFirstPerson(t *testing.T) {
	// At 90 degrees and 4 away, a unit is 20 of the 160 pixels. The offset puts the square 2 to the left and 1 down.
	pack := squarePack(t, "model.weapon.a", "front <0, 0, -1>  fov = 90  offset <2, -1, -4>  fullbrightFromWeapon = True\nmaterial { @0 { diffuseMap = d.png } }", nil)
	picture := render(t, pack, "--view", "first-person", "--size", "160x90", "--samples", "0", "--background", "transparent", "--shading", "unlit")
	var covered image.Rectangle
	for i := range 160 * 90 {
		if _, _, _, alpha := picture.At(i%160, i/160).RGBA(); alpha > 0 {
			covered = covered.Union(image.Rect(i%160, i/160, i%160+1, i/160+1))
		}
	}
	if covered != image.Rect(20, 45, 60, 85) {
		t.Errorf("the square covers %v", covered)
	}
}

func TestDamageAndGameTimingOnTheCommandLine(t *testing.T) {
	definitions := file(t, "a.ded", `Thing { ID = "PIP"; Pain state = "PAIN"; Spawn health = 60; }
		State { ID = "PAIN"; Tics = 7; Next state = "DEATH"; } State { ID = "DEATH"; Tics = -1; }`)
	got := succeed(t, "trace", demo, "--json", "--defs", definitions, "--trigger", "Pain@0", "--damage", "25@0", "--until", "0.2")
	for _, want := range []string{"print: Ouch! 35 left", `{"time":0.2,"event":"start","state":"DEATH"`} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}

func TestRealPackagesPlayAllTheirStates(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	packs := filepath.Join(corpus, "pack")
	for asset, states := range map[string]string{
		"thing.barrel": "BAR1 BEXP", "weapon.chain": "CHAINUP CHAIN CHAIN1 CHAINDOWN", "thing.troopshot": "TBALL1 TBALLX1", "thing.misc4": "BKEY",
		"thing.sergeant": "SARG_STND SARG_RUN1 SARG_PAIN SARG_ATK1 SARG_DIE1 SARG_RAISE1", "thing.shadows": "SARG_PAIN SARG_DIE1", "thing.possessed": "POSS_STND",
	} {
		arguments := []string{"render", packs, shaderPack, "--asset", "model." + asset, "--size", "32x32", "--time", "60", "-o", filepath.Join(t.TempDir(), "a.png")}
		for i, state := range strings.Fields(states) {
			arguments = append(arguments, "--trigger", fmt.Sprint(state, "@", 10*i))
		}
		if got := plinth(t, arguments...); got.code != 0 || strings.Contains(got.stderr, "error:") || strings.Contains(got.stderr, "[shader-") {
			t.Errorf("%s: %+v", asset, got)
		}
	}
	passes := infoOf(t, packs, "--asset", "model.thing.sergeant", "--trigger", "SARG_DIE1@0", "--time", "2")["passes"]
	for _, want := range []string{`alive","enabled":false`, `death","enabled":true`, `pain","enabled":false`} {
		if !strings.Contains(passes, want) {
			t.Errorf("the corpse's passes are %s", passes)
		}
	}
}
