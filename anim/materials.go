package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// NewMaterialState returns a model's looks on opening: passes as declared, at the highest level of detail.
func NewMaterialState(model *scene.Model) *scene.MaterialState {
	state := &scene.MaterialState{Hidden: make([]bool, len(model.Parts)), Variant: scene.None}
	if len(model.Variants) > 0 {
		state.Variant = 0
	}
	detail := HighestDetail(model)
	for i, part := range model.Parts {
		state.Hidden[i] = part.Optional || !model.Meshes[part.Mesh].ShowsAt(detail)
	}
	for i := range model.Passes {
		pass := &model.Passes[i]
		state.Passes = append(state.Passes, scene.PassState{Enabled: pass.Enabled, Variant: pass.Variant, Uniforms: firstUniforms(pass)})
	}
	return state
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

// firstUniforms returns the shader's defaults, overlaid with the pass's variables.
func firstUniforms(pass *scene.Pass) scene.Uniforms {
	u := scene.Uniforms{Color: mgl32.Vec3{1, 1, 1}, Alpha: 1, Specular: 1, Glossiness: 100}
	if pass.Shader != scene.GenericShader && pass.Shader != scene.UnlitShader {
		u.AlphaLimit = 0.5
	}
	for _, v := range pass.Variables {
		switch v.Name {
		case "uColor":
			copy(u.Color[:], v.Value)
		case "uOffsetUV":
			copy(u.OffsetUV[:], v.Value)
		case "uAlpha":
			u.Alpha = v.Value[0]
		case "uAlphaLimit":
			u.AlphaLimit = v.Value[0]
		case "uSpecular":
			u.Specular = v.Value[0]
		case "uGlossiness":
			u.Glossiness = v.Value[0]
		case "uEmission":
			u.Emission = v.Value[0]
		}
	}
	return u
}
