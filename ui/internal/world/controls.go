package world

import (
	"cmp"
	"maps"
	"slices"
)

// ControllerSetting returns the setting of a bone controller, from 0 to 1.
func ControllerSetting(in *Instance, index int) float32 {
	if setting, has := in.controllers[index]; has {
		return setting
	}
	return in.Model.Controllers[index].Rest
}

// SetController sets a bone controller, from 0 to 1 of its range.
type SetController struct {
	Index   int
	Setting float32
}

func (c SetController) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		err := cmp.Or(checkIndex(in.Model, "controller", c.Index, len(in.Model.Controllers)), checkRange("a controller's setting", c.Setting, 0, 1))
		if err != nil {
			return err
		}
		settings := map[int]float32{}
		maps.Copy(settings, in.controllers)
		settings[c.Index] = c.Setting
		in.controllers = settings
		return nil
	})
}

// SetBlend sets where the clips that have a blend are in it, from 0 to 1 along each axis.
type SetBlend struct{ Place [2]float32 }

func (c SetBlend) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if err := cmp.Or(checkRange("a blend", c.Place[0], 0, 1), checkRange("a blend", c.Place[1], 0, 1)); err != nil {
			return err
		}
		in.Blend = c.Place
		return nil
	})
}

// ShownSubmodel returns the first choice of a body part that is on view. With none, it is the first that has no parts, or -1.
func ShownSubmodel(in *Instance, bodyPart int) int {
	submodels := in.Model.BodyParts[bodyPart].Submodels
	filled := make([]bool, len(submodels))
	for i, part := range in.Model.Parts {
		if choice := slices.Index(submodels, part.Node); choice >= 0 {
			if !in.Materials.Hidden[i] {
				return choice
			}
			filled[choice] = true
		}
	}
	return slices.Index(filled, false)
}

// SetSubmodel shows one choice of a body part, and hides the others.
type SetSubmodel struct{ BodyPart, Choice int }

func (c SetSubmodel) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if err := checkIndex(in.Model, "body part", c.BodyPart, len(in.Model.BodyParts)); err != nil {
			return err
		}
		submodels := in.Model.BodyParts[c.BodyPart].Submodels
		if err := checkIndex(in.Model, "submodel", c.Choice, len(submodels)); err != nil {
			return err
		}
		for i, part := range in.Model.Parts {
			if choice := slices.Index(submodels, part.Node); choice >= 0 {
				in.Materials.Hidden[i] = choice != c.Choice
			}
		}
		return nil
	})
}
