package iqm

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const (
	maxSkins = 256 // DarkPlaces' own limit
	noDraw   = "nodraw"
)

var badSkin = reading.Warning("skin-unreadable", "Correct or remove it; the model itself is not affected.")

// material returns the index of the one with that name, which is also its image's.
func (f *file) material(known map[string]int, name string) int {
	if index, has := known[name]; has {
		return index
	}
	material := scene.NewMaterial(name)
	switch {
	case name == "":
		material.Color = scene.PlainColor()
	case strings.EqualFold(path.Base(name), noDraw):
		material.Script = &scene.ShaderScript{Name: name}
	default:
		material.Alpha = scene.Blend
	}
	known[name] = len(f.model.Materials)
	f.model.Materials = append(f.model.Materials, material)
	return known[name]
}

// addSkins reads MODEL.iqm_0.skin and those after it, and then names the images of the materials that are used.
func (f *file) addSkins() {
	model := f.model
	known := map[string]int{}
	for i := range model.Materials {
		known[model.Materials[i].Name] = i
	}
	for number := range maxSkins {
		file, found := f.job.File.Dir().Find(fmt.Sprintf("%s_%d.skin", f.job.File.Base(), number))
		if !found || f.job.Engine || len(model.Meshes) == 0 {
			break
		}
		data, err := file.Read()
		if err == nil {
			err = f.job.CheckItems((number+1)*len(model.Meshes), "meshes in all its skins")
		}
		if err != nil {
			f.job.Add(badSkin, file.String(), "the skin is left out: %v", err)
			break
		}
		shaders, variant := parseSkin(data), scene.Variant{Name: strconv.Itoa(number)}
		for i := range model.Meshes {
			shader, listed := shaders[strings.ToLower(model.Meshes[i].Name)]
			if !listed {
				shader = noDraw
			}
			variant.Materials = append(variant.Materials, f.material(known, shader))
		}
		model.Variants = append(model.Variants, variant)
	}
	f.nameImages()
}

func (f *file) nameImages() {
	model := f.model
	use := func(index int) {
		material := &model.Materials[index]
		if diffuse := &material.Maps[scene.DiffuseMap]; diffuse.Image == nil && material.Alpha == scene.Blend {
			diffuse.Image = f.job.Texture(reading.TextureRef{Name: material.Name})
		}
	}
	for i := range model.Meshes {
		for _, variant := range model.Variants {
			use(variant.Materials[i])
		}
		if len(model.Variants) > 0 {
			model.Meshes[i].Material = model.Variants[0].Materials[i]
		}
		use(model.Meshes[i].Material)
	}
}

// parseSkin reads lines of "mesh,shader" or "replace mesh shader". It returns the shaders by mesh, in lower case.
func parseSkin(data []byte) map[string]string {
	shaders := map[string]string{}
	for line := range strings.Lines(string(text.Decode(data))) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(line)
		if mesh, shader, found := strings.Cut(line, ","); found {
			words = []string{"replace", mesh, shader}
		}
		if len(words) == 3 && strings.EqualFold(words[0], "replace") {
			const padding = " \t\r\n\""
			shaders[strings.ToLower(strings.Trim(words[1], padding))] = strings.Trim(words[2], padding)
		}
	}
	return shaders
}
