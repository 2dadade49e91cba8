package world

import (
	"slices"

	"plinth/anim"
)

// MorphWeight returns how much of a morph target shows, and whether that was set by hand.
func MorphWeight(in *Instance, target Item) (weight float32, mixed bool) {
	node := in.Model.Parts[target.Part].Node
	for _, morph := range in.Pose().MorphOf(in.Model.Parts[target.Part]) {
		if morph.Target == target.Index {
			weight += morph.Weight
		}
	}
	return weight, slices.ContainsFunc(in.mix, func(m anim.MixedMorph) bool { return m.Node == node && m.Target == target.Index })
}

// MixesMorphs reports whether any weight was set by hand.
func MixesMorphs(in *Instance) bool { return len(in.mix) > 0 }

// MixMorph holds one morph target at a weight, whatever plays, and leaves the others as they are.
type MixMorph struct {
	Target Item
	Weight float32
}

func (c MixMorph) apply(w *World) error {
	c.Target.Kind = MorphItem
	return w.changeActive(func(in *Instance) error {
		if err := in.Items.check(c.Target); err != nil {
			return err
		}
		if err := checkFinite("a morph weight", c.Weight); err != nil {
			return err
		}
		mixed := anim.MixedMorph{Node: in.Model.Parts[c.Target.Part].Node, Target: c.Target.Index, Weight: c.Weight}
		in.mix = append(slices.DeleteFunc(slices.Clone(in.mix), func(m anim.MixedMorph) bool { return m.Node == mixed.Node && m.Target == mixed.Target }), mixed)
		return nil
	})
}

// ResetMorphs leaves all weights to what plays.
type ResetMorphs struct{}

func (ResetMorphs) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		in.mix = nil
		return nil
	})
}

// remapMix finds the mixed targets again in another version of the model.
func remapMix(in, before *Instance, remap itemRemap) {
	in.mix = nil
	for target := range before.Items.OfKind(MorphItem) {
		if len(before.mix) == 0 {
			return
		}
		if weight, mixed := MorphWeight(before, target); mixed {
			if here, has := remap(target); has {
				in.mix = append(in.mix, anim.MixedMorph{Node: in.Model.Parts[here.Part].Node, Target: here.Index, Weight: weight})
			}
		}
	}
}
