package gpu

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// The binding points of the uniform blocks of shaders/frame.glsl and shaders/illumination.glsl.
const (
	FrameBinding = iota
	IlluminationBinding
)

// A Stage is the source of one shader.
type Stage struct {
	Kind   uint32 // such as gl.VERTEX_SHADER
	Source string
}

// A Program is linked shaders. Its setters need it to be in use, and pass over a uniform that it lacks.
type Program struct {
	id       uint32
	uniforms map[string]int32
	scratch  []float32 // what is passed to C escapes, so arrays go through this
}

// A LinkError holds the driver's log.
type LinkError struct {
	Stage uint32 // that did not compile, or 0 if they all did
	Log   error
}

func (e *LinkError) Error() string { return e.Log.Error() }

// Link returns a program, which is then in use. Transform feedback records the named outputs, if there are any.
func Link(stages []Stage, feedback ...string) (*Program, *LinkError) {
	p := &Program{id: gl.CreateProgram(), uniforms: map[string]int32{}}
	for _, stage := range stages {
		if err := p.compile(stage); err != nil {
			p.Release()
			return nil, &LinkError{stage.Kind, err}
		}
	}
	if len(feedback) > 0 {
		names, free := gl.Strs(terminated(feedback)...)
		gl.TransformFeedbackVaryings(p.id, int32(len(feedback)), names, gl.INTERLEAVED_ATTRIBS)
		free()
	}
	gl.LinkProgram(p.id)
	if err := status(p.id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); err != nil {
		p.Release()
		return nil, &LinkError{Log: err}
	}
	p.Use()
	for name, unit := range samplerUnits {
		p.SetInt(name, int(unit))
	}
	for binding, name := range [...]string{FrameBinding: "Frame\x00", IlluminationBinding: "Illumination\x00"} {
		if block := gl.GetUniformBlockIndex(p.id, gl.Str(name)); block != gl.INVALID_INDEX {
			gl.UniformBlockBinding(p.id, block, uint32(binding))
		}
	}
	return p, nil
}

func terminated(names []string) (withNull []string) {
	for _, name := range names {
		withNull = append(withNull, name+"\x00")
	}
	return withNull
}

func (p *Program) compile(stage Stage) error {
	shader := gl.CreateShader(stage.Kind)
	text, free := gl.Strs(stage.Source + "\x00")
	gl.ShaderSource(shader, 1, text, nil)
	free()
	gl.CompileShader(shader)
	gl.AttachShader(p.id, shader)
	gl.DeleteShader(shader) // it goes with the program
	return status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

func status(object, kind uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, length int32
	get(object, kind, &ok)
	if ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(object, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

// Use makes the program current.
func (p *Program) Use() { gl.UseProgram(p.id) }

// Release frees the program.
func (p *Program) Release() {
	gl.DeleteProgram(p.id)
	p.id = 0
}

// Location returns -1, which OpenGL ignores, for a uniform that the program lacks.
func (p *Program) Location(name string) int32 {
	location, known := p.uniforms[name]
	if !known {
		location = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}

// Components returns 1 to 4 for a float or a vector of them, and 0 for a uniform that is unused or of another type.
func (p *Program) Components(uniform string) int {
	names, free := gl.Strs(uniform + "\x00")
	defer free()
	var index uint32
	gl.GetUniformIndices(p.id, 1, names, &index)
	if index == gl.INVALID_INDEX {
		return 0
	}
	var kind int32
	gl.GetActiveUniformsiv(p.id, 1, &index, gl.UNIFORM_TYPE, &kind)
	return 1 + slices.Index([]int32{gl.FLOAT, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4}, kind)
}

// SetInt sets an int.
func (p *Program) SetInt(name string, value int) { gl.Uniform1i(p.Location(name), int32(value)) }

// SetBool sets a bool.
func (p *Program) SetBool(name string, value bool) {
	if value {
		p.SetInt(name, 1)
	} else {
		p.SetInt(name, 0)
	}
}

// SetFloat sets a float.
func (p *Program) SetFloat(name string, value float32) { gl.Uniform1f(p.Location(name), value) }

// SetVec2 sets a vec2.
func (p *Program) SetVec2(name string, x, y float32) { gl.Uniform2f(p.Location(name), x, y) }

// SetVec3 sets a vec3.
func (p *Program) SetVec3(name string, v mgl32.Vec3) {
	gl.Uniform3f(p.Location(name), v[0], v[1], v[2])
}

// SetVec4 sets a vec4.
func (p *Program) SetVec4(name string, v mgl32.Vec4) {
	gl.Uniform4f(p.Location(name), v[0], v[1], v[2], v[3])
}

// SetVectors sets a float or a vector with that many components, or an array of them.
func (p *Program) SetVectors(name string, components int, values []float32) {
	set := [...]func(int32, int32, *float32){gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[components-1]
	set(p.Location(name), int32(len(values)/components), p.stage(values))
}

// SetMat3 sets a mat3.
func (p *Program) SetMat3(name string, m mgl32.Mat3) {
	gl.UniformMatrix3fv(p.Location(name), 1, false, p.stage(m[:]))
}

// SetMat4 sets a mat4.
func (p *Program) SetMat4(name string, m mgl32.Mat4) {
	gl.UniformMatrix4fv(p.Location(name), 1, false, p.stage(m[:]))
}

func (p *Program) stage(values []float32) *float32 {
	p.scratch = append(p.scratch[:0], values...)
	return &p.scratch[0]
}
