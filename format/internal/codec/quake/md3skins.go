package quake

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/text"
	"plinth/scene"
)

const defaultSkin = "default"

// skinFiles returns, by the skin's name, the image of each surface. A coarser file takes the skins of the full model, and
// a head of Team Arena, which is NAME/NAME.md3, those of a player's head.
func (m *md3) skinFiles() map[string]map[string]string {
	stem := strings.ToLower(m.job.File.Stem())
	full := strings.TrimSuffix(strings.TrimSuffix(stem, "_1"), "_2")
	stems := []string{stem, full}
	if strings.EqualFold(full, m.job.File.Dir().Named().Base()) {
		stems = append(stems, "head")
	}
	for _, stem := range slices.Compact(stems) {
		if skins := m.skinsNamed(stem); len(skins) > 0 {
			return skins
		}
	}
	return nil
}

// skinsNamed reads each STEM_NAME.skin beside the file.
func (m *md3) skinsNamed(stem string) map[string]map[string]string {
	folder := m.job.File.Dir()
	entries, _ := folder.List()
	skins := map[string]map[string]string{}
	for _, entry := range entries {
		file := folder.Child(entry.Name)
		name, ours := strings.CutPrefix(strings.ToLower(file.Stem()), stem)
		name = strings.TrimPrefix(name, ".md3")
		if !ours || file.Ext() != ".skin" || name != "" && name[0] != '_' || len(skins) == maxOffered {
			continue
		}
		data, err := file.Read()
		if err != nil {
			m.job.Add(badAttachment, file.String(), "the skin is left out: %v", err)
			continue
		}
		images := map[string]string{}
		for line := range strings.Lines(string(text.Decode(data))) {
			if surface, image, found := strings.Cut(line, ","); found {
				image = strings.Trim(image, " \t\r\n\"")
				if image == "" && !m.job.Engine { // the game takes the next word, which is no shader, and so draws nothing
					image = noDrawShader
				}
				images[strings.ToLower(strings.Trim(surface, " \t\""))] = image
			}
		}
		skins[cmp.Or(strings.TrimPrefix(name, "_"), defaultSkin)] = images
	}
	return skins
}

// imageOf returns what a skin gives a surface. The game drops an ending such as _1, which marks a level of detail.
func imageOf(skin map[string]string, surface string) string {
	surface = strings.ToLower(surface)
	if short := len(surface) - len("_1"); skin[surface] == "" && short > 0 && surface[short] == '_' {
		surface = surface[:short]
	}
	return skin[surface]
}

// addShader returns the index of the material for a shader's name. With no script, it names an image whose alpha the
// game ignores.
func addShader(job *reading.Job, model *scene.Model, library *shaderscript.Library, name string) int {
	if i := slices.IndexFunc(model.Materials, func(m scene.Material) bool { return m.Name == name }); i >= 0 {
		return i
	}
	material, defined := library.Material(library.Qualify(name))
	material.Name = name
	switch {
	case defined:
	case name == "":
		material.Color = scene.PlainColor()
	default:
		material.Maps[scene.DiffuseMap].Image = job.Texture(library.Image(name))
	}
	if job.Engine { // Doomsday's passes do blend by it
		material.Alpha = scene.Blend
	}
	model.Materials = append(model.Materials, material)
	return len(model.Materials) - 1
}

// applySkins gives the parts' surfaces their materials, with a variant for each skin.
func applySkins(model *scene.Model, library *shaderscript.Library, parts []*md3) {
	if len(model.Meshes) == 0 { // a weapon's hand has only a tag
		return
	}
	skins := make([]map[string]map[string]string, len(parts))
	named := map[string]bool{}
	var shaders []string
	for i, part := range parts {
		if part.held {
			continue
		}
		skins[i] = part.skinFiles()
		shaders = append(shaders, part.shaders...)
		for name := range skins[i] {
			named[name] = true
		}
	}
	variantOf := func(name string) scene.Variant {
		variant := scene.Variant{Name: name, Materials: make([]int, len(model.Meshes))}
		for i, part := range parts {
			for s, mesh := range part.meshes {
				surface := model.Meshes[mesh].Name
				shader := cmp.Or(imageOf(skins[i][name], surface), imageOf(skins[i][defaultSkin], surface), part.shaders[s])
				variant.Materials[mesh] = addShader(part.job, model, library, shader)
			}
		}
		return variant
	}

	names := slices.Sorted(maps.Keys(named))
	if i := slices.Index(names, defaultSkin); i > 0 {
		names = slices.Concat(names[i:i+1], names[:i], names[i+1:])
	}
	if len(names) == 0 {
		job := parts[0].job
		isThere := func(name string) bool {
			return name != "" && (library.Defines(library.Qualify(name)) || !library.Image(name).File.IsZero() || exists(job, name))
		}
		if !slices.ContainsFunc(shaders, isThere) {
			for _, image := range imagesBeside(job) {
				addSkin(model, imageStem(image), addShader(job, model, library, library.Beside(image)), len(model.Meshes))
			}
		}
		if len(model.Variants) == 0 || slices.ContainsFunc(shaders, func(name string) bool { return name != "" }) {
			names = []string{defaultSkin}
		}
	}
	for _, name := range names {
		model.Variants = append(model.Variants, variantOf(name))
	}
	for mesh := range model.Meshes {
		model.Meshes[mesh].Material = model.Variants[0].Materials[mesh]
	}
}
