// Package deform moves vertices on the processor, as the reference for the vertex shader: morph targets, skinning, spline
// bones, and the springs of Flex.
//
//	rig := deform.Bind(model, deformers, restPose, nil)
//	solver := deform.NewSolver(&rig, nil)
//	solver.Seek(seconds, poseAt)
//	solver.Apply(pose)
//	positions = deform.AppendPositions(positions[:0], model, pose, part)
package deform

import (
	"fmt"
	"maps"
	"slices"

	"plinth/scene"
)

// A Rig is deformers bound to a model's vertices. It does not change.
type Rig struct {
	// Problems tells of the deformers that are left out, in whole or in part.
	Problems []scene.Diagnostic

	model   *scene.Model
	flexes  []boundFlex
	splines []scene.Spline
	bindData
}

// bindData is what binding computes from the vertices.
type bindData struct {
	rest     *scene.Pose
	radius   float64   // of what flexes
	curves   [][]curve // by skin
	bindings map[scene.Part]*scene.Binding
}

type boundFlex struct {
	settings scene.Flex
	parts    []scene.Part
}

// Bind binds deformers to a model. It reuses the bindings of an earlier rig, which may be nil, if they would be the same,
// and only otherwise asks for the rest pose.
func Bind(model *scene.Model, deformers scene.Deformers, restPose func(*scene.Model) *scene.Pose, earlier *Rig) Rig {
	deformers = deformers.Clone()
	r := Rig{model: model, splines: deformers.Splines}
	if deformers.Empty() {
		return r
	}
	for _, flex := range deformers.Flexes {
		r.addFlex(flex)
	}
	chains := r.findChains()
	if r.bindsAs(earlier) {
		r.bindData = earlier.bindData
		return r
	}
	r.bindData = bindData{rest: restPose(model), bindings: map[scene.Part]*scene.Binding{}}
	for _, flex := range r.flexes {
		r.bindFlex(flex)
	}
	r.bindSplines(chains)
	return r
}

func (r *Rig) bindsAs(other *Rig) bool {
	return other != nil && other.model == r.model && other.bindings != nil &&
		slices.EqualFunc(r.splines, other.splines, func(a, b scene.Spline) bool { return slices.Equal(a.Bones, b.Bones) }) &&
		slices.EqualFunc(r.flexes, other.flexes, func(a, b boundFlex) bool {
			return slices.Equal(a.parts, b.parts) && a.settings.Weights == b.settings.Weights && slices.Equal(a.settings.Anchors, b.settings.Anchors)
		})
}

func (r *Rig) addProblem(code string, origin scene.Origin, remedy, format string, args ...any) {
	where := r.model.Name
	if origin.File != "" {
		where = origin.String()
	}
	r.Problems = append(r.Problems, scene.Diagnostic{Severity: scene.Error, Code: code, Where: where, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (r *Rig) binding(part scene.Part) *scene.Binding {
	if r.bindings[part] == nil {
		r.bindings[part] = &scene.Binding{}
	}
	return r.bindings[part]
}

// ApplySplines gives a pose a Bend for each bound part, with its spline segments and no spring offsets.
func (r *Rig) ApplySplines(pose *scene.Pose) {
	maps.DeleteFunc(pose.Bends, func(part scene.Part, _ *scene.Bend) bool { return r.bindings[part] == nil })
	if pose.Bends == nil && len(r.bindings) > 0 {
		pose.Bends = map[scene.Part]*scene.Bend{}
	}
	for part, binding := range r.bindings {
		if pose.Bends[part] == nil {
			pose.Bends[part] = &scene.Bend{}
		}
		bend := pose.Bends[part]
		*bend = scene.Bend{Binding: binding, Joints: bend.Joints[:0], Segments: bend.Segments[:0], Lags: bend.Lags[:0]}
		if len(binding.Ties) == 0 {
			continue
		}
		joints := paletteOf(r.model, pose, part)
		bend.Joints = append(bend.Joints, joints...)
		for c := range r.curves[part.Skin] {
			r.curves[part.Skin][c].appendSegments(bend, pose, joints)
		}
	}
}
