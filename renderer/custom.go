package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// engineAtlasSide is the size of atlas that packages' shaders were tuned against.
const engineAtlasSide = 8192

// A customProgram is a package's own shader, compiled.
type customProgram struct {
	*program
	widths []int // by variable: how many numbers its uniform takes
}

// defaultMaps returns what a custom shader samples where a map is absent.
func defaultMaps() (images [scene.LightMap]*scene.Image) {
	for kind, texel := range [scene.LightMap][]byte{{255, 255, 255, 255}, {128, 128, 255, 255}, {0, 0, 0, 0}, {0, 0, 0, 0}} {
		images[kind] = &scene.Image{Pixels: &image.NRGBA{Pix: texel, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}}
	}
	return images
}

func hasCustomShader(model *scene.Model) bool {
	return slices.ContainsFunc(model.Passes, func(p scene.Pass) bool { return p.Custom != nil })
}

// Diagnostics returns why any of the model's custom shaders were replaced by built-in ones.
func (m *Model) Diagnostics() []scene.Diagnostic { return m.diagnostics }

func (m *Model) compileCustomShaders() {
	m.custom = map[*scene.CustomShader]*customProgram{}
	for _, pass := range m.source.Passes {
		if _, tried := m.custom[pass.Custom]; tried || pass.Custom == nil {
			continue
		}
		compiled, where, err := m.compileCustom(pass.Custom, pass.Shader)
		if m.custom[pass.Custom] = compiled; err != nil {
			m.diagnostics = append(m.diagnostics, scene.Diagnostic{
				Severity: scene.Warning, Code: "shader-compile", Where: where.String(), Remedy: "Correct the shader.",
				Message: fmt.Sprintf("the shader %q does not compile, so a built-in one stands in for it: %v", pass.Custom.Name, err),
			})
		}
	}
}

func (m *Model) compileCustom(custom *scene.CustomShader, nearest scene.Shader) (*customProgram, scene.Origin, error) {
	if m.atlas.Pages > 1 {
		return nil, custom.Origin, errors.New("the model's maps do not fit on one page")
	}
	defines := append((m.features&(skin|eightWeights|vertexColor|leans) | bent).defines(), fmt.Sprint("PLINTH_BUILTIN ", nearest))
	vertex, vertexErr := assemble(custom, "vertex", custom.Vertex, defines)
	fragment, fragmentErr := assemble(custom, "fragment", custom.Fragment, defines)
	if err := cmp.Or(vertexErr, fragmentErr); err != nil {
		return nil, custom.Origin, err
	}
	p := newProgram(vertex.text.String(), fragment.text.String(), nil)
	if p.err != nil {
		gl.DeleteProgram(p.id)
		failed := fragment
		if p.failedStage == gl.VERTEX_SHADER {
			failed = vertex
		}
		where, message := failed.locate(p.err.Error(), custom.Origin)
		return nil, where, errors.New(message)
	}
	compiled := &customProgram{program: p}
	for _, v := range custom.Variables {
		compiled.widths = append(compiled.widths, p.widthOf(v.Name))
	}
	return compiled, custom.Origin, nil
}

// widthOf returns 0 for a uniform that is unused, or is not made of floats.
func (p *program) widthOf(uniform string) int {
	names, free := gl.Strs(uniform + "\x00")
	defer free()
	var index uint32
	var kind int32
	if gl.GetUniformIndices(p.id, 1, names, &index); index == gl.INVALID_INDEX {
		return 0
	}
	gl.GetActiveUniformsiv(p.id, 1, &index, gl.UNIFORM_TYPE, &kind)
	return 1 + slices.Index([]int32{gl.FLOAT, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4}, kind)
}

// customOf returns nil if the layer is drawn by the built-in shader.
func (m *Model) customOf(layer int) *customProgram {
	if len(m.source.Passes) == 0 {
		return nil
	}
	return m.custom[m.source.Passes[layer].Custom]
}

// sendCustom draws one mesh with its pass's own shader.
func (r *Renderer) sendCustom(instance Instance, list *drawList, d *draw) {
	m, frame := instance.Model, &r.block[0]
	p, custom := m.customOf(d.state.layer), m.source.Passes[d.state.layer].Custom
	gl.UseProgram(p.id)
	for i, v := range custom.Variables {
		if set := [...]func(int32, int32, *float32){nil, gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[p.widths[i]]; set != nil {
			set(p.uniform(v.Name), 1, &instance.Materials.Custom[d.state.layer][i][0])
		}
	}

	fromModel := *instance.Pose.NodeMatrix(scene.None)
	toModel, projection := fromModel.Inv(), frame.viewProjection.Mul4(fromModel)
	gl.UniformMatrix4fv(p.uniform("plinthFromModel"), 1, false, &fromModel[0])
	gl.UniformMatrix4fv(p.uniform("plinthToModel"), 1, false, &toModel[0])
	gl.UniformMatrix4fv(p.uniform("uMvpMatrix"), 1, false, &projection[0])
	gl.Uniform1f(p.uniform("uMapTime"), instance.Materials.Time)
	p.setLights(frame, &toModel, list.bounds)

	material, green := m.source.MaterialOf(d.mesh, instance.Materials.Passes[d.state.layer].Variant), frame.ambient[3]
	if normals := material.Maps[scene.NormalMap].Image; normals != nil && normals.GreenDown {
		green *= -1
	}
	var bounds [4]mgl32.Vec4
	for slot, kind := range custom.Maps[:min(len(custom.Maps), len(bounds))] {
		place := m.places[cmp.Or(material.Maps[kind].Image, m.defaults[kind])]
		bounds[slot] = mgl32.Vec4{float32(place.Corner.X), float32(place.Corner.Y), float32(place.Size.X), float32(place.Size.Y)}.Mul(1.0 / engineAtlasSide)
	}
	gl.Uniform1f(p.uniform("plinthGreen"), green)
	gl.Uniform4fv(p.uniform("plinthBounds"), int32(len(bounds)), &bounds[0][0])
	gl.Uniform2f(p.uniform("plinthAtlasScale"), engineAtlasSide/float32(m.atlas.PageSize.X), engineAtlasSide/float32(m.atlas.PageSize.Y))
	gl.ActiveTexture(gl.TEXTURE0 + imageUnit)
	gl.BindTexture(gl.TEXTURE_2D, m.page)
	r.callCounted(m, list, p.program, d)
}

// setLights gives a point light as the direction from the model's middle, as the engine does.
func (p *customProgram) setLights(frame *frameBlock, toModel *mgl32.Mat4, model scene.Bounds) {
	eye := frame.eye.Vec3()
	if frame.eye[3] == 0 {
		eye = model.Center().Add(eye.Mul(1000 * model.Radius()))
	}
	var directions [scene.LightCount]mgl32.Vec3
	var colors [scene.LightCount]mgl32.Vec4
	for i, light := range frame.lightVector {
		toLight := light.Vec3().Sub(model.Center().Mul(light[3]))
		directions[i] = toModel.Mat3().Mul3x1(toLight).Normalize()
		colors[i] = frame.lightColor[i].Vec3().Mul(1 / (1 + toLight.Dot(toLight)*frame.lightColor[i][3])).Vec4(1)
	}
	eye = scene.TransformPoint(toModel, eye)
	gl.Uniform3f(p.uniform("uEyePos"), eye[0], eye[1], eye[2])
	gl.Uniform4f(p.uniform("uAmbientLight"), frame.ambient[0], frame.ambient[1], frame.ambient[2], 1)
	gl.Uniform3fv(p.uniform("uLightDirs"), scene.LightCount, &directions[0][0])
	gl.Uniform4fv(p.uniform("uLightIntensities"), scene.LightCount, &colors[0][0])
}
