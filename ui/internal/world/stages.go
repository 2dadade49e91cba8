package world

import (
	"slices"

	"plinth/scene"
)

// ShaderScriptsOf returns those that draw an instance's parts on view, each once.
func ShaderScriptsOf(in *Instance) (scripts []*scene.ShaderScript) {
	if len(in.Model.Passes) > 0 || !slices.ContainsFunc(in.Model.Materials, func(m scene.Material) bool { return m.Script != nil }) {
		return nil
	}
	for i, part := range in.Model.Parts {
		script := in.Model.MaterialOf(part.Mesh, in.Materials.Variant).Script
		if script != nil && len(script.Stages) > 0 && !in.Materials.Hidden[i] && !slices.Contains(scripts, script) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// SwitchStage draws or leaves out a stage of a shader script.
type SwitchStage struct {
	Stage scene.StageRef
	On    bool
}

func (c SwitchStage) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		off := slices.DeleteFunc(slices.Clone(in.Materials.StagesOff), func(ref scene.StageRef) bool { return ref == c.Stage })
		if !c.On {
			off = append(off, c.Stage)
		}
		in.Materials.StagesOff = off
		return nil
	})
}
