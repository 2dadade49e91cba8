package cli

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"testing"
)

// flatShader shows a colour, over the built-in vertex shader.
func flatShader(declarations, color string) map[string]string {
	return map[string]string{"shaders.dei": fmt.Sprintf(`shader flat inherits model.skeletal.generic { %s
		script { self.include.fragment += ['/packs/net.dengine.client.renderer/shaders/include/hsv.glsl'] }
		fragment = "uniform mat4 uViewMatrix, uProjectionMatrix; void main() { out_FragColor = vec4(%s, 1); }" }`, declarations, color)}
}

func TestTheEnginesUniformsNeedTheirLine(t *testing.T) {
	check := func(inShader, inPass string) string {
		return succeed(t, "check", squarePack(t, "model.thing.a", "render { pass p { meshes <@0> shader = flat "+inPass+" } }", flatShader(inShader, "vec3(uMapTime)")))
	}
	wantCount(t, check("", ""), "reads uMapTime", 1)
	wantCount(t, check("", ""), "uViewMatrix", 0)
	wantCount(t, check("variable uMapTime {}", ""), "uMapTime", 0)
	wantCount(t, check("", "variable uMapTime {}"), "uMapTime", 0)
}

func TestTheEnginesIncludes(t *testing.T) {
	for expression, want := range map[string]color.NRGBA{
		"normalize(vTSNormal) * 0.8":                                       {0, 0, 204, 255},
		"fragmentTangentSpace() * vec3(0.2, 0.4, 0.6)":                     {51, 102, 153, 255},
		"step(0.9, normalize(vEyeDir))":                                    {0, 0, 255, 255},
		"hsvToRgb(vec4(210, 0.5, 0.8, 1)).rgb":                             {102, 153, 204, 255},
		"rgbToHsv(vec4(0.4, 0.6, 0.8, 1)).xyz * vec3(1.0 / 255.0, 0.4, 1)": {210, 51, 204, 255},
		// From the front, the view does not turn, and an orthographic projection keeps w.
		"vec3(uViewMatrix[0][0] * 0.2, uProjectionMatrix[3][3] * 0.4, uProjectionMatrix[2][3])":                                               {51, 102, 0, 255},
		"vec3(0.2) + diffuseLightContrib(0, -uLightDirs[0]) + reflectedColorBiased(vTSNormal, 0.0)":                                           {51, 51, 51, 255},
		"vec3(0.4) + diffuseLightContrib(0, uLightDirs[0]) - specularLightContrib(vec4(1), 0, normalize(uLightDirs[0] + normalize(vEyeDir)))": {102, 102, 102, 255},
	} {
		pack, name := squarePack(t, "model.thing.a", `material { @0 { normalMap = "skin.png" } } render { shader = flat }`, flatShader("", expression)), filepath.Join(t.TempDir(), "a.png")
		must(t, os.WriteFile(filepath.Join(pack, "skin.png"), []byte(row(color.NRGBA{128, 128, 255, 255})), 0o644))
		succeed(t, "render", pack, "--size", "32x32", "--view", "front", "--ortho", "-o", name)
		got := decodePNG(t, name).NRGBAAt(16, 16)
		for _, difference := range []int{int(got.R) - int(want.R), int(got.G) - int(want.G), int(got.B) - int(want.B)} {
			if difference < -1 || difference > 1 {
				t.Errorf("%s: got %v, want %v", expression, got, want)
			}
		}
	}
}

func TestTransformVectorTurnsAndDoesNotMove(t *testing.T) {
	// The matrix takes x to y, y to z and z to half of x, and moves by 9.
	const shader = `shader flat inherits model.skeletal.generic {
		vertex = "out vec3 vTurned; void main() {
			gl_Position = uMvpMatrix * aVertex;
			vTurned = transformVector(vec3(0.2, 0.6, 0.8), mat4(0, 1, 0, 0,  0, 0, 1, 0,  0.5, 0, 0, 0,  9, 9, 9, 1)); }"
		fragment = "in vec3 vTurned; void main() { out_FragColor = vec4(vTurned, 1); }" }`
	name := filepath.Join(t.TempDir(), "a.png")
	pack := squarePack(t, "model.thing.a", "render { shader = flat }", map[string]string{"shaders.dei": shader})
	succeed(t, append([]string{"render", pack, "-o", name}, headOn...)...)
	wantNear(t, "the direction", decodePNG(t, name), 50, [3]float64{102, 51, 153})
}

func TestAPackageAloneFindsTheShadersOfItsCollection(t *testing.T) {
	root := t.TempDir()
	for folder, pack := range map[string]string{
		"foes": squarePack(t, "model.thing.a", "render { shader = flat }", nil), "common/art": squarePack(t, "model.thing.b", "", flatShader("", "vec3(1)")),
	} {
		must(t, os.CopyFS(filepath.Join(root, folder, "org.ex.pack"), os.DirFS(pack)))
		must(t, os.RemoveAll(pack))
	}
	wantCount(t, succeed(t, "check", filepath.Join(root, "foes/org.ex.pack")), "shader-missing", 0)
}

func TestAContactSheetMarksABrokenState(t *testing.T) {
	folder := t.TempDir()
	model, name := filepath.Join(folder, "a.glb"), filepath.Join(folder, "a.png")
	succeed(t, "convert", demo, model)
	must(t, os.WriteFile(model+".dei", []byte("asset model.thing.a { path = a.glb animation { state A { sequence @0 {} } state B { sequence gone {} } } }"), 0o644))
	succeed(t, "render", model, "--sheet", "-o", name)
	sheet, red := decodePNG(t, name), 0
	for i := 0; i < len(sheet.Pix); i += 4 {
		if y := i / sheet.Stride; y%222 < 22 && sheet.Pix[i] > 200 && sheet.Pix[i+1] < 120 { // in a caption
			red++
		}
	}
	if red < 50 {
		t.Errorf("the captions of a sheet of %v have %d red pixels", sheet.Rect.Size(), red)
	}
}
