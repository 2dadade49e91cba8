package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/scene"
)

// NewMaterialState returns a model's looks on opening: passes as declared, at the highest level of detail.
func NewMaterialState(model *scene.Model) *scene.MaterialState {
	state := &scene.MaterialState{Hidden: make([]bool, len(model.Parts)), Variant: scene.None}
	if len(model.Variants) > 0 {
		state.Variant = 0
	}
	detail, hidden := HighestDetail(model), model.HiddenBy(&model.Setup)
	for i, part := range model.Parts {
		state.Hidden[i] = part.Optional || hidden[part.Mesh] || !model.Meshes[part.Mesh].ShowsAt(detail)
	}
	state.Passes, state.Custom = make([]scene.PassState, len(model.Passes)), make([][]mgl32.Vec4, len(model.Passes))
	for i, pass := range model.Passes {
		if pass.Custom != nil {
			state.Custom[i] = make([]mgl32.Vec4, len(pass.Custom.Variables))
		}
	}
	if len(model.Passes) > 0 {
		// An object of no run, so that not even onInit has changed what the package declares.
		newObject(&animator{model: model}).dress(state, 0)
	}
	return state
}

// Dress sets the passes and their variables as the run has them. The state must be one of the same model.
func (r *Run) Dress(state *scene.MaterialState) { r.animator.object.dress(state, r.time) }

func (o *object) dress(state *scene.MaterialState, now float64) {
	model := o.animator.model
	state.Time = float32(now)
	for i := range model.Passes {
		pass, live, dressed := &model.Passes[i], &o.passes[i], &state.Passes[i]
		*dressed = scene.PassState{Enabled: script.Truth(live.enabled.Value), Variant: pass.Variant, Uniforms: defaultUniforms(pass.Shader)}
		if name, isText := live.material.Value.(script.Text); isText && name != "" {
			dressed.Variant = max(0, model.FindVariant(string(name)))
		}
		var declared []scene.Variable
		if pass.Custom != nil {
			declared = pass.Custom.Variables
		}
		for k, v := range declared {
			copy(state.Custom[i][k][:], v.Value)
			setUniform(&dressed.Uniforms, v.Name, v.Value)
		}
		for _, variables := range [2][]variable{o.shared, live.variables} {
			for k := range variables {
				v := &variables[k]
				value := v.wrapped(now)
				setUniform(&dressed.Uniforms, v.Name, value[:len(v.Value)])
				if slot := slices.IndexFunc(declared, func(d scene.Variable) bool { return d.Name == v.Name }); slot >= 0 {
					copy(state.Custom[i][slot][:], value[:len(v.Value)])
				}
			}
		}
	}
}

func (v *variable) wrapped(now float64) (value mgl32.Vec4) {
	for c := range v.Value {
		number := v.components[c].at(now)
		if low, high := float64(v.Wrap[c][0]), float64(v.Wrap[c][1]); high > low {
			number = low + wrap(number-low, high-low)
		}
		value[c] = float32(number)
	}
	return value
}

// HighestDetail returns the highest level of detail at which the model shows anything.
func HighestDetail(model *scene.Model) int {
	for detail := scene.MaxDetail; detail >= 0; detail-- {
		if slices.ContainsFunc(model.Meshes, func(m scene.Mesh) bool { return len(m.Indices) > 0 && m.ShowsAt(detail) }) {
			return detail
		}
	}
	return scene.MaxDetail
}

// ShowDetail hides and shows the meshes that belong to some levels of detail only.
func ShowDetail(model *scene.Model, state *scene.MaterialState, detail int) {
	for i, part := range model.Parts {
		if mesh := &model.Meshes[part.Mesh]; mesh.Detail != nil {
			state.Hidden[i] = !mesh.ShowsAt(detail)
		}
	}
}

// VisibleParts reports, by part, whether it is drawn: not hidden, and in an enabled pass if there are passes.
func VisibleParts(model *scene.Model, state *scene.MaterialState) []bool {
	drawn := make([]bool, len(model.Meshes))
	for i := range model.Passes {
		for _, mesh := range model.Passes[i].Meshes {
			drawn[mesh] = drawn[mesh] || state.Passes[i].Enabled
		}
	}
	visible := make([]bool, len(model.Parts))
	for i, part := range model.Parts {
		visible[i] = !state.Hidden[i] && (len(model.Passes) == 0 || drawn[part.Mesh])
	}
	return visible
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
