package animator

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/vecmath"
	"plinth/anim/script"
	"plinth/scene"
)

// A uniform is a shader's variable, with a tween for each component.
type uniform struct {
	*scene.Variable
	components [4]tween
}

// passVariables are what scripts and inputs can change about one render pass.
type passVariables struct {
	enabled, material *script.Member
	uniforms          []uniform
}

var componentNames = [4]string{"x", "y", "z", "w"}

// addPass keeps the one pass of an asset that declares none in the animator's own record.
func (h *ScriptHost) addPass(pass *scene.Pass) {
	model := h.animator.model
	record := h.record
	prefix := ""
	variables := passVariables{enabled: &script.Member{Value: script.Bool(pass.Enabled)}}
	if pass.Name != "" {
		record = h.record.Subrecord(pass.Name)
		prefix = pass.Name + "."
		variables.enabled = record.Set("enabled", script.Bool(pass.Enabled))
	}
	name := ""
	if pass.Variant != scene.None && pass.Variant < len(model.Variants) {
		name = model.Variants[pass.Variant].Name
	}
	variables.material = record.Set("material", script.Text(name))
	variables.material.Guard = func(value script.Value) error {
		if model.FindVariant(script.AsText(value)) == scene.None {
			return fmt.Errorf("there is no material %q", script.AsText(value))
		}
		return nil
	}
	variables.uniforms = h.addUniforms(pass.Variables, record, prefix)
	h.passes = append(h.passes, variables)
}

func (h *ScriptHost) addUniforms(declared []scene.Variable, in *script.Record, prefix string) []uniform {
	uniforms := make([]uniform, len(declared))
	for i := range declared {
		u := &uniforms[i]
		u.Variable = &declared[i]
		for c, initial := range u.Value {
			u.components[c].to = float64(initial)
			if len(u.Value) == 1 {
				h.expose(&u.components[c], in, u.Name, prefix+u.Name)
			} else {
				h.expose(&u.components[c], in.Subrecord(u.Name), componentNames[c], prefix+u.Name+"."+componentNames[c])
				in.Member(u.Name).Guard = refuseAssignment
			}
		}
	}
	return uniforms
}

func (h *ScriptHost) findPass(name string) *passVariables {
	if i := slices.IndexFunc(h.animator.model.Passes, func(p scene.Pass) bool { return p.Name == name }); i >= 0 {
		return &h.passes[i]
	}
	return nil
}

// EnablePass turns a render pass on or off.
func (h *ScriptHost) EnablePass(name string, on bool) {
	if pass := h.findPass(name); pass != nil {
		pass.enabled.Value = script.Bool(on)
	}
}

// SetMaterial gives a render pass another variant.
func (h *ScriptHost) SetMaterial(name, variant string) {
	if pass := h.findPass(name); pass != nil && h.animator.model.FindVariant(variant) != scene.None {
		pass.material.Value = script.Text(variant)
	}
}

// ApplyDeclaredMaterials writes the passes and their uniforms as the model declares them, before even onInit has run.
func ApplyDeclaredMaterials(dst *scene.MaterialState, model *scene.Model) {
	a := &Animator{rules: rules{model: model}}
	a.Scripts = newScriptHost(a)
	a.Scripts.ApplyMaterials(dst, 0)
}

// ApplyMaterials writes the passes and their uniforms as they are at a time.
func (h *ScriptHost) ApplyMaterials(dst *scene.MaterialState, seconds float64) {
	dst.Time = float32(seconds)
	for i := range h.animator.model.Passes {
		pass, variables, state := &h.animator.model.Passes[i], &h.passes[i], &dst.Passes[i]
		*state = scene.PassState{Enabled: script.Truth(variables.enabled.Value), Variant: pass.Variant, Uniforms: defaultUniforms(pass.Shader)}
		if name, isText := variables.material.Value.(script.Text); isText && name != "" {
			state.Variant = max(0, h.animator.model.FindVariant(string(name)))
		}
		var declared []scene.Variable
		if pass.Custom != nil {
			declared = pass.Custom.Variables
		}
		for k, v := range declared {
			copy(dst.Custom[i][k][:], v.Value)
			setUniform(&state.Uniforms, v.Name, v.Value)
		}
		for _, uniforms := range [2][]uniform{h.shared, variables.uniforms} {
			for k := range uniforms {
				u := &uniforms[k]
				value := u.wrapped(seconds)
				setUniform(&state.Uniforms, u.Name, value[:len(u.Value)])
				if slot := slices.IndexFunc(declared, func(d scene.Variable) bool { return d.Name == u.Name }); slot >= 0 {
					copy(dst.Custom[i][slot][:], value[:len(u.Value)])
				}
			}
		}
	}
}

func (u *uniform) wrapped(seconds float64) (value mgl32.Vec4) {
	for c := range u.Value {
		number := u.components[c].at(seconds)
		if low, high := float64(u.Wrap[c][0]), float64(u.Wrap[c][1]); high > low {
			number = low + vecmath.Wrap(number-low, high-low)
		}
		value[c] = float32(number)
	}
	return value
}

func defaultUniforms(shader scene.Shader) scene.Uniforms {
	u := scene.Uniforms{Color: mgl32.Vec3{1, 1, 1}, Alpha: 1, Specular: 1, Glossiness: 100, Reflection: 1, ReflectionBlur: 10}
	if shader != scene.GenericShader && shader != scene.UnlitShader {
		u.AlphaLimit = 0.5
	}
	return u
}

func setUniform(u *scene.Uniforms, name string, value []float32) {
	switch name {
	case "uColor":
		copy(u.Color[:], value)
	case "uOffsetUV":
		copy(u.OffsetUV[:], value)
	case "uAlpha":
		u.Alpha = value[0]
	case "uAlphaLimit":
		u.AlphaLimit = value[0]
	case "uSpecular":
		u.Specular = value[0]
	case "uGlossiness":
		u.Glossiness = value[0]
	case "uEmission":
		u.Emission = value[0]
	case "uReflection":
		u.Reflection = value[0]
	case "uReflectionBlur":
		u.ReflectionBlur = value[0]
	}
}
