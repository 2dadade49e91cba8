package gltf

import (
	"slices"

	"plinth/scene"
)

// defaultVariant names the materials that primitives have of their own, where no variant comes first with the same.
const defaultVariant = "default"

// addVariants comes after the meshes.
func (r *meshReader) addVariants() {
	sources := r.Extensions.Variants.Variants
	if len(sources) == 0 || !r.spend(2*len(sources)*len(r.model.Meshes), variantsExtension, "variants") {
		return
	}
	own := make([]int, len(r.model.Meshes))
	for i := range own {
		own[i] = r.model.Meshes[i].Material
	}
	variants := make([]scene.Variant, len(sources))
	for i, source := range sources {
		variants[i] = scene.Variant{Name: source.Name, Materials: slices.Clone(own)}
	}
	for mesh, p := range r.origins {
		for _, mapping := range p.Extensions.Variants.Mappings {
			item(r.input, r.Materials, "materials", mapping.Material, p.place)
			for _, index := range mapping.Variants {
				if variant := item(r.input, variants, "variants", index, p.place); variant != nil {
					variant.Materials[mesh] = mapping.Material
				}
			}
		}
	}
	if !slices.Equal(own, variants[0].Materials) {
		name := defaultVariant
		if slices.ContainsFunc(variants, func(v scene.Variant) bool { return v.Name == name }) {
			name = "" // so that the name means the file's variant
		}
		variants = slices.Insert(variants, 0, scene.Variant{Name: name, Materials: own})
	}
	r.model.Variants = variants
}
