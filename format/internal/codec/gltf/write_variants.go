package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"plinth/scene"
)

type outVariant struct {
	Name string `json:"name"`
}

type outMapping struct {
	Material int   `json:"material"`
	Variants []int `json:"variants"`
}

// addVariants writes the model's skins. It leaves out one that reading will make again from the meshes' own materials.
func (w *writer) addVariants() {
	w.variants = w.model.Variants
	if len(w.variants) < 2 {
		w.variants = nil
		return
	}
	first := w.variants[0]
	isOwn := !slices.ContainsFunc(w.model.Parts, func(p scene.Part) bool { return first.Materials[p.Mesh] != w.model.Meshes[p.Mesh].Material })
	if isOwn && first.Name == defaultVariant && !slices.Equal(first.Materials, w.variants[1].Materials) {
		w.variants = w.variants[1:]
	}
	w.uses(variantsExtension)
	for i, variant := range w.variants {
		w.Extensions.Variants.Variants = append(w.Extensions.Variants.Variants, outVariant{cmp.Or(variant.Name, fmt.Sprint("skin ", i))})
	}
}

// materialsOf returns each material that a mesh can have, its own first.
func (w *writer) materialsOf(mesh int) []int {
	materials := []int{w.model.Meshes[mesh].Material}
	for _, variant := range w.variants {
		numbered(&materials, variant.Materials[mesh])
	}
	return materials
}

// mappings is empty for a mesh that no variant changes.
func (w *writer) mappings(mesh int) (made []outMapping) {
	materials := w.materialsOf(mesh)
	if len(materials) == 1 {
		return nil
	}
	for _, material := range materials {
		mapping := outMapping{Material: w.material(material)}
		for v, variant := range w.variants {
			if variant.Materials[mesh] == material {
				mapping.Variants = append(mapping.Variants, v)
			}
		}
		if len(mapping.Variants) > 0 {
			made = append(made, mapping)
		}
	}
	return made
}
