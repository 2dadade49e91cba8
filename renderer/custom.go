package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/customshader"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// engineAtlasSide is the size of atlas that packages' shaders were tuned against.
const engineAtlasSide = 8192

// customShaders are a package's own shaders, and what they sample.
type customShaders struct {
	programs map[*scene.CustomShader]*customProgram // nil for one that did not compile
	// images are on a page of their own, since a shader may stray outside its maps, and must find no other model's.
	images residentImages
	// defaults stand in for absent maps.
	defaults [scene.LightMap]*scene.Image
}

type customProgram struct {
	*gpu.Program
	components []int // by variable: how many numbers its uniform takes
}

func (c *customShaders) release() {
	for _, program := range c.programs {
		if program != nil {
			program.Release()
		}
	}
	c.images.release()
}

func hasCustomShader(model *scene.Model) bool {
	return slices.ContainsFunc(model.Passes, func(p scene.Pass) bool { return p.Custom != nil })
}

func (c *customShaders) reserveImages(own *preparedImages, fill *atlas.Fill) error {
	var all preparedImages
	for kind, texel := range [scene.LightMap][]byte{{255, 255, 255, 255}, {128, 128, 255, 255}, {0, 0, 0, 0}, {0, 0, 0, 0}} {
		c.defaults[kind] = &scene.Image{Pixels: &image.NRGBA{Pix: texel, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}}
		all.sources = append(all.sources, c.defaults[kind])
		all.chains = append(all.chains, atlas.NewMipChain(c.defaults[kind].Pixels, atlas.Options{}))
	}
	all.sources = append(all.sources, own.sources...)
	all.chains = append(all.chains, own.chains...)
	return c.images.reserve(atlas.NewSinglePage(), &all, fill)
}

func (r *Renderer) compileCustomShaders(m *Model, images *preparedImages, fill *atlas.Fill) error {
	if !hasCustomShader(m.source) {
		return nil
	}
	if err := m.custom.reserveImages(images, fill); err != nil {
		return err
	}
	if len(m.diagnostics) == 0 {
		m.diagnostics = m.custom.images.appendReductionWarning(nil, m.source)
	}
	m.custom.programs = map[*scene.CustomShader]*customProgram{}
	for _, pass := range m.source.Passes {
		if _, tried := m.custom.programs[pass.Custom]; tried || pass.Custom == nil {
			continue
		}
		program, where, err := r.compileCustom(m, pass.Custom, pass.Shader)
		m.custom.programs[pass.Custom] = program
		if err != nil {
			m.diagnostics = append(m.diagnostics, scene.Diagnostic{
				Severity: scene.Warning, Code: "shader-compile", Where: where.String(), Remedy: "Correct the shader.",
				Message: fmt.Sprintf("the shader %q does not compile, so a built-in one stands in for it: %v", pass.Custom.Name, err),
			})
		}
	}
	return nil
}

// customDefines leaves out morph targets, which the engine does not have.
func (r *Renderer) customDefines(f features, builtIn scene.Shader) []string {
	f = f&(vertexFeatures|vertexColor)&^morph | deformers
	return append(r.programs.Defines(uint64(f)), fmt.Sprint("PLINTH_BUILTIN ", builtIn))
}

func (r *Renderer) compileCustom(m *Model, custom *scene.CustomShader, builtIn scene.Shader) (*customProgram, scene.Origin, error) {
	if len(m.custom.images.atlas.Pages) > 1 {
		return nil, custom.Origin, errors.New("the model's maps do not fit on one page")
	}
	defines := r.customDefines(m.features, builtIn)
	vertex, vertexErr := customshader.Assemble(custom, "vertex", custom.Vertex, defines)
	fragment, fragmentErr := customshader.Assemble(custom, "fragment", custom.Fragment, defines)
	if err := cmp.Or(vertexErr, fragmentErr); err != nil {
		return nil, custom.Origin, err
	}
	program, failure := gpu.Link([]gpu.Stage{{Kind: gl.VERTEX_SHADER, Source: vertex.Source()}, {Kind: gl.FRAGMENT_SHADER, Source: fragment.Source()}})
	if failure != nil {
		failed := fragment
		if failure.Stage == gl.VERTEX_SHADER {
			failed = vertex
		}
		where, message := failed.Locate(failure.Error(), custom.Origin)
		return nil, where, errors.New(message)
	}
	compiled := &customProgram{Program: program}
	for _, variable := range custom.Variables {
		compiled.components = append(compiled.components, program.Components(variable.Name))
	}
	return compiled, custom.Origin, nil
}

// submitCustom draws one mesh with its pass's own shader.
func (p *surfacePass) submitCustom(d *draw) Stats {
	item, program := &d.items[0], d.custom
	instance := &p.list.instances[item.instance]
	m := instance.Model
	custom := m.source.Passes[item.pass].Custom
	program.Use()
	for i, variable := range custom.Variables {
		if count := program.components[i]; count > 0 {
			program.SetVectors(variable.Name, count, instance.Materials.Custom[item.pass][i][:count])
		}
	}
	toWorld := *instance.Pose.NodeMatrix(scene.None)
	toModel := toWorld.Inv()
	program.SetMat4("plinthFromModel", toWorld)
	program.SetMat4("plinthToModel", toModel)
	program.SetMat4("uMvpMatrix", p.uniforms.viewProjection.Mul4(toWorld))
	view := p.frame.Camera.View()
	program.SetMat4("uViewMatrix", view)
	program.SetMat4("uProjectionMatrix", p.uniforms.viewProjection.Mul4(view.Inv()))
	program.SetFloat("uMapTime", instance.Materials.Time)
	program.setLights(&p.uniforms.frameUniforms, &toModel, instance.bounds)

	material := m.source.MaterialOf(m.source.Parts[item.part].Mesh, instance.Materials.Passes[item.pass].Variant)
	green := p.uniforms.ambient[3]
	if normals := material.Maps[scene.NormalMap].Image; normals != nil && normals.GreenDown {
		green *= -1
	}
	program.SetFloat("plinthGreen", green)
	m.custom.bindMaps(program, custom.Maps, material)
	d.cube.Bind()
	return p.list.submit(program.Program, d, d.visible)
}

func (c *customShaders) bindMaps(program *customProgram, kinds []scene.MapKind, material *scene.Material) {
	const slots = 4
	var bounds [4 * slots]float32
	for slot, kind := range kinds[:min(len(kinds), slots)] {
		region := c.images.regionOf(cmp.Or(material.Maps[kind].Image, c.defaults[kind]))
		for i, texels := range [4]int{region.Corner().X, region.Corner().Y, region.Size.X, region.Size.Y} {
			bounds[4*slot+i] = float32(texels) / engineAtlasSide
		}
	}
	page := c.images.atlas.Pages[0]
	page.Bind(gpu.ImageUnit)
	program.SetVectors("plinthBounds", 4, bounds[:])
	program.SetVec2("plinthAtlasScale", engineAtlasSide/float32(page.Size.X), engineAtlasSide/float32(page.Size.Y))
}

// setLights gives a point light as the direction from the model's middle, as the engine does.
func (p *customProgram) setLights(frame *frameUniforms, toModel *mgl32.Mat4, bounds scene.Bounds) {
	eye := frame.eye.Vec3()
	if frame.eye[3] == 0 {
		eye = bounds.Center().Add(eye.Mul(1000 * bounds.Radius()))
	}
	var directions [3 * scene.LightCount]float32
	var colors [4 * scene.LightCount]float32
	for i, light := range frame.vectors {
		toLight := light.Vec3().Sub(bounds.Center().Mul(light[3]))
		direction := toModel.Mat3().Mul3x1(toLight).Normalize()
		color := frame.colorAt(i, bounds.Center()).Vec4(1)
		copy(directions[3*i:], direction[:])
		copy(colors[4*i:], color[:])
	}
	p.SetVec3("uEyePos", scene.TransformPoint(toModel, eye))
	p.SetVec4("uAmbientLight", frame.ambient.Vec3().Vec4(1))
	p.SetVectors("uLightDirs", 3, directions[:])
	p.SetVectors("uLightIntensities", 4, colors[:])
}
