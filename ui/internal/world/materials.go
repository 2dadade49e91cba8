package world

import (
	"slices"

	"plinth/anim"
	"plinth/scene"
)

func (in *Instance) remapMaterials(before *Instance) {
	in.Materials.Reflection, in.Materials.StagesOff = before.Materials.Reflection, before.Materials.StagesOff
	if old := before.Materials.Variant; old != scene.None && len(in.Model.Variants) > 0 {
		in.Materials.Variant = max(0, in.Model.FindVariant(before.Model.Variants[old].Name))
	}
	for i, part := range in.Model.Parts[:min(len(in.Model.Parts), len(before.Model.Parts))] {
		if part.Optional && before.Model.Parts[i].Optional {
			in.Materials.Hidden[i] = before.Materials.Hidden[i]
		}
	}
	in.showDetail(in.Detail)
}

func (in *Instance) showDetail(level int) {
	in.Detail = level
	anim.ShowDetail(in.Model, in.Materials, level)
	hidden := in.Model.HiddenBy(in.Setup)
	for i, part := range in.Model.Parts {
		in.Materials.Hidden[i] = in.Materials.Hidden[i] || hidden[part.Mesh]
	}
}

// Skins returns the variants that SetSkin chooses among.
func (c *Content) Skins() []scene.Variant {
	if len(c.Model.Passes) > 0 {
		return nil
	}
	return c.Model.Variants
}

// MaterialOf returns the index of the material that a mesh is drawn with now. Of several passes, it takes the first
// that is on.
func (in *Instance) MaterialOf(mesh int) int {
	variant := in.Materials.Variant
	for i := range in.Model.Passes {
		if _, has := slices.BinarySearch(in.Model.Passes[i].Meshes, mesh); has && in.Materials.Passes[i].Enabled {
			variant = in.Materials.Passes[i].Variant
			break
		}
	}
	if variant == scene.None {
		return in.Model.Meshes[mesh].Material
	}
	return in.Model.Variants[variant].Materials[mesh]
}

// AnyPartVisible is asked in every frame, so it walks the whole model only where passes make that needed.
func (in *Instance) AnyPartVisible() bool {
	if len(in.Model.Passes) == 0 {
		return slices.Contains(in.Materials.Hidden, false)
	}
	return slices.Contains(anim.VisibleParts(in.Model, in.Materials), true)
}

// SetDetail picks a level of detail, from 0 to scene.MaxDetail.
type SetDetail struct{ Level int }

func (c SetDetail) apply(w *World) error {
	if err := checkRange("the level of detail", c.Level, 0, scene.MaxDetail); err != nil {
		return err
	}
	return w.changeActive(func(in *Instance) error {
		in.showDetail(c.Level)
		return nil
	})
}

// SetSkin picks a variant of the materials, by name or "@N", for a model that has no passes.
type SetSkin struct{ Skin string }

func (c SetSkin) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		variant := in.Model.FindVariant(c.Skin)
		if variant == scene.None || len(in.Model.Passes) > 0 {
			var names []string
			for _, known := range in.Skins() {
				names = append(names, known.Name)
			}
			return unknownName(in.Model, "skin", c.Skin, names)
		}
		in.Materials.Variant = variant
		return nil
	})
}

// ShowOptionalParts shows those that are hidden until asked for, such as a weapon.
type ShowOptionalParts struct{}

func (ShowOptionalParts) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		for i, part := range in.Model.Parts {
			in.Materials.Hidden[i] = in.Materials.Hidden[i] && !part.Optional
		}
		return nil
	})
}

// ShowParts shows or hides every part that uses some meshes, whatever the setup says.
type ShowParts struct {
	Meshes []int
	On     bool
}

func (c ShowParts) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		chosen := make([]bool, len(in.Model.Meshes))
		for _, mesh := range c.Meshes {
			if err := checkIndex(in.Model, "mesh", mesh, len(chosen)); err != nil {
				return err
			}
			chosen[mesh] = true
		}
		for i, part := range in.Model.Parts {
			if chosen[part.Mesh] {
				in.Materials.Hidden[i] = !c.On
			}
		}
		return nil
	})
}

// SetReflection picks one of the asset's cube maps.
type SetReflection struct{ Index int }

func (c SetReflection) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		count := 0
		if in.Model.Game != nil {
			count = len(in.Model.Game.Reflections)
		}
		if err := checkIndex(in.Model, "reflection", c.Index, count); err != nil {
			return err
		}
		in.Materials.Reflection = c.Index
		return nil
	})
}
