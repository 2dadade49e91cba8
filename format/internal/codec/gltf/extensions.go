package gltf

import (
	"regexp"
	"slices"
	"strings"

	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const (
	dracoExtension            = "KHR_draco_mesh_compression"
	emissiveStrengthExtension = "KHR_materials_emissive_strength"
	lightsExtension           = "KHR_lights_punctual"
	pointerExtension          = "KHR_animation_pointer"
	specularGlossExtension    = "KHR_materials_pbrSpecularGlossiness"
	transformExtension        = "KHR_texture_transform"
	unlitExtension            = "KHR_materials_unlit"
	variantsExtension         = "KHR_materials_variants"
	visibilityExtension       = "KHR_node_visibility"
)

var (
	// supported are the extensions that are read, beside physicalExtensions.
	supported = []string{
		dracoExtension, emissiveStrengthExtension, lightsExtension, pointerExtension, specularGlossExtension, transformExtension,
		unlitExtension, variantsExtension, visibilityExtension, "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
		"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_texture_basisu", "EXT_texture_webp", "MSFT_texture_dds",
	}

	// By custom, a name says after its vendor's prefix what the extension is about.
	changesOnlyLooks = regexp.MustCompile(`(?i)_(materials?|lights?|textures?|techniques?|blend|environment|packing)(_|$)`)
	changesNoPicture = regexp.MustCompile(`(?i)_(xmp|audio|physics|collision|implicit_shapes|structural_metadata|features|hoverability|selectability)(_|$)|^VRM(C_vrm|C_springBone)?$`)

	ignoredExtension = reading.Warning("extension-ignored", "Export the model without it, to see what else changes.")
	ignoredMetadata  = reading.Problem{Severity: scene.Note, Code: ignoredExtension.Code}
)

// checkExtensions refuses a file that needs an extension without which its geometry may be wrong.
func (in *input) checkExtensions() {
	needed := slices.DeleteFunc(unsupported(in.ExtensionsRequired), func(name string) bool {
		return changesOnlyLooks.MatchString(name) || changesNoPicture.MatchString(name)
	})
	if len(needed) > 0 {
		in.fail("extensionsRequired", "%w", fault.Unsupported("it needs %s, which Plinth does not read; export it without", strings.Join(needed, " and ")))
	}
	var visible, invisible []string
	for _, name := range in.ignoredExtensions() {
		if changesNoPicture.MatchString(name) {
			invisible = append(invisible, name)
		} else {
			visible = append(visible, name)
		}
	}
	if len(visible) > 0 {
		in.job.Add(ignoredExtension, in.job.At("extensionsUsed"), "it is shown without %s, so it may look wrong", strings.Join(visible, ", "))
	}
	if len(invisible) > 0 {
		in.job.Add(ignoredMetadata, in.job.At("extensionsUsed"), "it is shown without the data of %s", strings.Join(invisible, ", "))
	}
}

func (in *input) ignoredExtensions() []string {
	names := unsupported(slices.Concat(in.ExtensionsUsed, in.ExtensionsRequired))
	slices.Sort(names)
	return slices.Compact(names)
}

func unsupported(extensions []string) []string {
	return slices.DeleteFunc(slices.Clone(extensions), func(name string) bool {
		return slices.Contains(supported, name) || slices.ContainsFunc(physicalExtensions, func(e physicalExtension) bool { return e.name == name })
	})
}
