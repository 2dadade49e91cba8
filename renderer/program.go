package renderer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/shaders"
)

// features is a set of the #defines that specialise a shader.
type features uint32

const (
	diffuseMap features = 1 << iota // the maps are in the order of scene.MapKind
	normalMap
	specularMap
	emissionMap
	lightMap
	mips
	uvTransform
	vertexColor
	faceNormals
	skin
	eightWeights
	morph
	specular
	physical
	specularGloss
	linear
	unlit
	cutout
	pointLights
	showNormals
	castShadow
	grid
	reflection
	fog
	ghost
	bent
	leans
	depthOnly
	deferred
)

var featureNames = strings.Fields(`DIFFUSE_MAP NORMAL_MAP SPECULAR_MAP EMISSION_MAP LIGHT_MAP MIPS UV_TRANSFORM VERTEX_COLOR
	FACE_NORMALS SKIN EIGHT_WEIGHTS MORPH SPECULAR PHYSICAL SPECULAR_GLOSS LINEAR UNLIT CUTOUT POINT_LIGHTS SHOW_NORMALS SHADOW GRID
	REFLECTION FOG GHOST BEND LEANS DEPTH_ONLY DEFERRED`)

func (f features) defines() (names []string) {
	for i, name := range featureNames {
		if f>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// needed drops the features that the others make pointless, so that fewer programs are compiled.
func (f features) needed() features {
	const lightOnly = specularMap | emissionMap | specular | physical | specularGloss | pointLights | reflection | fog
	switch {
	case f&depthOnly != 0:
		return f & (depthOnly | skin | eightWeights | morph | bent | leans)
	case f&castShadow != 0 && f&cutout == 0:
		return f & (castShadow | skin | eightWeights | morph | bent | leans)
	case f&castShadow != 0:
		return f &^ (lightOnly | normalMap | lightMap | faceNormals | linear | unlit | mips)
	case f&ghost != 0:
		return f &^ (lightOnly | normalMap | lightMap | linear | unlit | mips)
	case f&showNormals != 0:
		return f &^ (lightOnly | lightMap | linear | unlit)
	case f&unlit != 0:
		return f &^ (lightOnly | normalMap | faceNormals)
	default:
		return f
	}
}

// The texture units, and the binding of the frame's uniforms.
const (
	atlasUnit = iota
	matricesUnit
	placementsUnit
	targetsUnit
	materialsUnit
	imageUnit
	cubeUnit
	tintsUnit
	bindingsUnit

	frameBinding = 0
)

var samplerUnits = map[string]int32{
	"uAtlas": atlasUnit, "uMatrices": matricesUnit, "uPlacements": placementsUnit, "uTargets": targetsUnit,
	"uMaterials": materialsUnit, "uImage": imageUnit, "uShadow": imageUnit, "uTex": imageUnit, "uCube": cubeUnit,
	"uTints": tintsUnit, "uBindings": bindingsUnit,
}

type programKey struct {
	vertex, fragment string
	features         features
}

func modelProgram(f features) programKey {
	if f&depthOnly != 0 {
		return programKey{"depth.vert.glsl", "depth.frag.glsl", f.needed()}
	}
	return programKey{"model.vert.glsl", "model.frag.glsl", f.needed()}
}

type program struct {
	id          uint32
	err         error
	failedStage uint32
	uniforms    map[string]int32
}

// use makes a program current, and compiles it the first time. It reports whether that worked.
func (r *Renderer) use(key programKey) (*program, bool) {
	p := r.programs[key]
	if p == nil {
		p = link(key.stages(), nil)
		r.programs[key] = p
	}
	if p.err != nil {
		if r.err == nil {
			r.err = fmt.Errorf("the graphics driver refused the shader %s: %w", key.fragment, p.err)
		}
		return p, false
	}
	gl.UseProgram(p.id)
	return p, true
}

// newProgram links two shaders. Transform feedback records the named outputs, if there are any.
func newProgram(vertex, fragment string, feedback []string) *program {
	return link([]stage{{gl.VERTEX_SHADER, vertex}, {gl.FRAGMENT_SHADER, fragment}}, feedback)
}

type stage struct {
	kind   uint32
	source string
}

// geometryStages names what follows a vertex shader, for those that feed a geometry shader.
var geometryStages = map[string]string{"vectors.vert.glsl": "vectors.geom.glsl"}

func (key programKey) stages() []stage {
	defines := key.features.defines()
	stages := []stage{{gl.VERTEX_SHADER, shaders.Source(key.vertex, defines...)}, {gl.FRAGMENT_SHADER, shaders.Source(key.fragment, defines...)}}
	if geometry, has := geometryStages[key.vertex]; has {
		stages = append(stages, stage{gl.GEOMETRY_SHADER, shaders.Source(geometry, defines...)})
	}
	return stages
}

func link(stages []stage, feedback []string) *program {
	p := &program{id: gl.CreateProgram(), uniforms: map[string]int32{}}
	for _, stage := range stages {
		shader := gl.CreateShader(stage.kind)
		text, free := gl.Strs(stage.source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(p.id, shader)
		gl.DeleteShader(shader) // it goes with the program
		if p.err = status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog); p.err != nil {
			p.failedStage = stage.kind
			return p
		}
	}
	if len(feedback) > 0 {
		names, free := gl.Strs(feedback...)
		gl.TransformFeedbackVaryings(p.id, int32(len(feedback)), names, gl.INTERLEAVED_ATTRIBS)
		free()
	}
	gl.LinkProgram(p.id)
	if p.err = status(p.id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); p.err != nil {
		return p
	}
	gl.UseProgram(p.id)
	for name, unit := range samplerUnits {
		gl.Uniform1i(p.uniform(name), unit)
	}
	if block := gl.GetUniformBlockIndex(p.id, gl.Str("Frame\x00")); block != gl.INVALID_INDEX {
		gl.UniformBlockBinding(p.id, block, frameBinding)
	}
	return p
}

func status(object, kind uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, length int32
	if get(object, kind, &ok); ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(object, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

// uniform returns -1, which OpenGL ignores, for one that this specialisation lacks.
func (p *program) uniform(name string) int32 {
	location, known := p.uniforms[name]
	if !known {
		location = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}
