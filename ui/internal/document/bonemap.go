package document

import (
	"fmt"
	"slices"

	"plinth/scene"
)

// SetBonePair says which bone of a file of animations drives one of the model's.
type SetBonePair struct {
	Join int // of the model's Joins
	Pair scene.BonePair
	// Automatic leaves the pair's target to the automatic map again.
	Automatic bool
}

// Apply implements Command.
func (c SetBonePair) Apply(d *Document, model *scene.Model) error {
	if model.FindNode(c.Pair.Target) == scene.None || c.Pair.Target == "" {
		return fmt.Errorf("%s: there is no bone %q", model.Name, c.Pair.Target)
	}
	return d.editBoneMap(model, c.Join, func(pairs []scene.BonePair) []scene.BonePair {
		pairs = slices.DeleteFunc(pairs, func(old scene.BonePair) bool { return old.Target == c.Pair.Target })
		if c.Automatic {
			return pairs
		}
		return append(pairs, c.Pair)
	})
}

// ResetBoneMap leaves all bones to the automatic map.
type ResetBoneMap struct{ Join int }

// Apply implements Command.
func (c ResetBoneMap) Apply(d *Document, model *scene.Model) error {
	return d.editBoneMap(model, c.Join, func([]scene.BonePair) []scene.BonePair { return nil })
}

func (d *Document) editBoneMap(model *scene.Model, join int, change func([]scene.BonePair) []scene.BonePair) error {
	if err := checkIndices(model, "file of animations", len(model.Joins), join); err != nil {
		return err
	}
	file := model.Joins[join].Name
	if !slices.Contains(d.Setup.Animations, file) { // saving will list it, so it must be one that can be listed
		if _, err := d.relativePath(model.Joins[join].Path); err != nil {
			return err
		}
	}
	return Edit{Name: "changing a bone map", Change: func(setup *scene.Setup) {
		i := setup.FindRetarget(file)
		if i == scene.None {
			i, setup.Retargets = len(setup.Retargets), append(setup.Retargets, scene.Retarget{File: file})
		}
		setup.Retargets[i].Bones = change(setup.Retargets[i].Bones)
		if len(setup.Retargets[i].Bones) == 0 {
			setup.Retargets = slices.Delete(setup.Retargets, i, i+1)
		}
	}}.Apply(d, model)
}
