package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/animator"
	"plinth/scene"
)

// NewMaterialState returns a model's initial material state: passes as declared, at the highest level of detail.
func NewMaterialState(model *scene.Model) *scene.MaterialState {
	state := &scene.MaterialState{Hidden: make([]bool, len(model.Parts)), Variant: scene.None}
	if len(model.Variants) > 0 {
		state.Variant = 0
	}
	detail := HighestDetail(model)
	hidden := model.HiddenBy(&model.Setup)
	for i, part := range model.Parts {
		state.Hidden[i] = part.Optional || hidden[part.Mesh] || !model.Meshes[part.Mesh].ShowsAt(detail)
	}
	state.Passes = make([]scene.PassState, len(model.Passes))
	state.Custom = make([][]mgl32.Vec4, len(model.Passes))
	for i, pass := range model.Passes {
		if pass.Custom != nil {
			state.Custom[i] = make([]mgl32.Vec4, len(pass.Custom.Variables))
		}
	}
	if len(model.Passes) > 0 {
		animator.ApplyDeclaredMaterials(state, model)
	}
	return state
}

// Dress applies the run's material state: its passes and their uniforms. The state must be one of the same model.
func (r *Run) Dress(state *scene.MaterialState) { r.animator.Scripts.ApplyMaterials(state, r.time) }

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

// VisibleParts reports, by part, whether it is drawn: not hidden, by the state or by its skin, and in an enabled pass if
// there are passes.
func VisibleParts(model *scene.Model, state *scene.MaterialState) []bool {
	drawn := make([]bool, len(model.Meshes))
	for i := range model.Passes {
		for _, mesh := range model.Passes[i].Meshes {
			drawn[mesh] = drawn[mesh] || state.Passes[i].Enabled
		}
	}
	visible := make([]bool, len(model.Parts))
	for i, part := range model.Parts {
		noDraw := len(model.Materials) > 0 && model.MaterialOf(part.Mesh, state.Variant).DrawsNothing()
		visible[i] = !state.Hidden[i] && (drawn[part.Mesh] || len(model.Passes) == 0 && !noDraw)
	}
	return visible
}
