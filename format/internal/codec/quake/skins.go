package quake

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/format/internal/texture"
	"plinth/scene"
)

// maxOffered bounds the decoding when a model lies in a folder full of images.
const maxOffered = 32

// addMaterial returns the index of a material with that diffuse map, or with none for "".
func addMaterial(job *reading.Job, model *scene.Model, image string) int {
	if i := slices.IndexFunc(model.Materials, func(m scene.Material) bool { return m.Name == image }); i >= 0 {
		return i
	}
	material := scene.NewMaterial(image)
	if image == "" {
		material.Color = scene.PlainColor()
	} else {
		material.Maps[scene.DiffuseMap].Image = job.Texture(reading.TextureRef{Name: image})
	}
	model.Materials = append(model.Materials, material)
	return len(model.Materials) - 1
}

// addSkin adds a variant that gives the first meshes one material. The rest keep their own.
func addSkin(model *scene.Model, name string, material, meshes int) {
	variant := scene.Variant{Name: name}
	for i, mesh := range model.Meshes {
		variant.Materials = append(variant.Materials, mesh.Material)
		if i < meshes {
			variant.Materials[i] = material
		}
	}
	model.Variants = append(model.Variants, variant)
}

func imageStem(name string) string {
	base := path.Base(strings.ReplaceAll(name, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

func exists(job *reading.Job, image string) bool {
	_, found := texture.FindImage(job.File.Dir(), image)
	return found
}

// imagesBeside lists the images that may be skins of the job's model, those named after it first. Icons and
// Photoshop's working files are left out, and so are the images named after another model there.
func imagesBeside(job *reading.Job) (images []string) {
	folder, own := job.File.Dir(), strings.ToLower(job.File.Stem())
	entries, _ := folder.List()
	others := map[string]bool{}
	for _, entry := range entries {
		if file := folder.Child(entry.Name); file.Ext() == ".md2" || file.Ext() == ".md3" {
			others[strings.ToLower(file.Stem())] = !strings.EqualFold(file.Stem(), own)
		}
	}
	for _, entry := range entries {
		stem := strings.ToLower(imageStem(entry.Name))
		ext := folder.Child(entry.Name).Ext()
		if !entry.Folder && slices.Contains(imagecodec.Extensions, ext) && ext != ".psd" &&
			!others[stem] && !strings.HasSuffix(stem, "_i") && !strings.HasPrefix(stem, ".") {
			images = append(images, entry.Name)
		}
	}
	rank := func(image string) int {
		if stem := strings.ToLower(imageStem(image)); strings.HasPrefix(stem, own) || stem == "skin" {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(images, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return images[:min(len(images), maxOffered)]
}

// skinImages returns the named images or, if none of them is there, first those beside the model.
func skinImages(job *reading.Job, named []string) []string {
	named = slices.DeleteFunc(named, func(name string) bool { return name == "" })
	if slices.ContainsFunc(named, func(name string) bool { return exists(job, name) }) {
		return named
	}
	return append(imagesBeside(job), named...)
}
