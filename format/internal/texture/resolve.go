// Package texture finds and decodes the images that a model's materials name. Every format goes through it.
package texture

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	missing     = reading.Warning("texture-missing", "Put the image beside the model, or correct its name.")
	undecodable = reading.Warning("texture-undecodable", "Save the image again as a PNG.")
	misplaced   = reading.Warning("texture-misplaced", "Write the path as it is, or the game will not find the image.")
	notACube    = reading.Warning("reflection-size", "Make it six times as wide as it is high.")
	relinked    = reading.Problem{Severity: scene.Note, Code: "texture-relinked", Remedy: "Only Plinth knows of this. For other programs, copy the image to where the model names it, or export the model."}
	substituted = reading.Problem{Severity: scene.Note, Code: "texture-found"}
)

// Resolve fills in the images of the model's materials, on all cores. A diffuse map that cannot be had becomes a
// placeholder, and any other is dropped. The origins come to know those that were read from files on disk.
func Resolve(job *reading.Job, model *scene.Model, origins *Origins) error {
	var wanted []*scene.Image
	var outcomes []outcome
	index := map[*scene.Image]int{}
	want := func(img *scene.Image, need residency) {
		if job.Textures[img] == nil {
			return
		}
		if _, listed := index[img]; !listed {
			index[img] = len(wanted)
			wanted = append(wanted, img)
			outcomes = append(outcomes, outcome{ref: job.Textures[img]})
		}
		outcomes[index[img]].need = max(outcomes[index[img]].need, need)
	}
	for m := range model.Materials {
		material := &model.Materials[m]
		for kind, slot := range material.AllMaps() {
			want(slot.Image, residencyOf(model, material, kind))
		}
		for _, frame := range material.Script.Maps() {
			want(frame.Image, resident)
		}
	}
	var reflections []scene.Reflection
	if model.Game != nil {
		reflections, model.Game.Reflections = model.Game.Reflections, nil
	}
	for _, reflection := range reflections {
		want(reflection.Image, resident)
	}

	newLoader(job).loadAll(outcomes)
	if err := job.Context.Err(); err != nil {
		return err
	}

	for i := range outcomes {
		job.Keep(outcomes[i].report.Diagnostics...)
		origins.add(job, &outcomes[i])
	}
	for _, reflection := range reflections {
		where := job.Textures[reflection.Image].Where
		reflection.Image = outcomes[index[reflection.Image]].image
		if reflection.Image == nil {
			continue
		}
		if size := reflection.Image.Size(); size.X != 6*size.Y {
			job.Add(notACube, where, "the reflection is %dx%d, which is not six square faces in a row", size.X, size.Y)
		} else {
			model.Game.Reflections = append(model.Game.Reflections, reflection)
		}
	}
	chequer, placeholders := imagecodec.Placeholder(), map[string]*scene.Image{}
	for _, image := range wanted { // each keeps its name, for an export to refer to
		placeholders[image.Name] = &scene.Image{Name: image.Name, Pixels: chequer, Opaque: true}
	}
	for m := range model.Materials {
		material := &model.Materials[m]
		for kind, use := range material.AllMaps() {
			i, listed := index[use.Image]
			if !listed {
				continue
			}
			install(material, kind, &outcomes[i], placeholders[wanted[i].Name])
			// The game smooths every map of a package.
			if !job.Engine && !job.Textures[wanted[i]].HasSampler && isPixelArt(outcomes[i].image) {
				use.Nearest = true
			}
		}
		for _, frame := range material.Script.Maps() {
			if i, listed := index[frame.Image]; listed {
				frame.Image = cmp.Or(outcomes[i].image, placeholders[wanted[i].Name])
			}
		}
		dropEmptyEffects(material)
	}
	return nil
}

// dropEmptyEffects leaves out the later stages that have none of their images, whose placeholders would cover the rest.
func dropEmptyEffects(material *scene.Material) {
	script := material.Script
	if script == nil || len(script.Stages) == 0 {
		return
	}
	later := slices.DeleteFunc(script.Stages[1:], func(stage scene.Stage) bool {
		return len(stage.Frames) > 0 && !slices.ContainsFunc(stage.Frames, func(m scene.Map) bool { return m.Image.Source != "" })
	})
	script.Stages = script.Stages[:1+len(later)]
	diffuse, frames := &material.Maps[scene.DiffuseMap], script.Maps()
	if diffuse.Image != nil && diffuse.Image.Source == "" && len(frames) > 0 { // it may have been a dropped stage's
		*diffuse = *frames[0]
	}
}

// isPixelArt reports whether an image is so small that its texels are meant to show.
func isPixelArt(image *scene.Image) bool {
	const largestSide = 64
	return image != nil && max(image.Size().X, image.Size().Y) <= largestSide
}

func install(material *scene.Material, kind scene.MapKind, result *outcome, placeholder *scene.Image) {
	material.Map(kind).Image = result.image
	if result.image != nil {
		return
	}
	// An absent map counts as white, so the colour that it was to mask has to go with it.
	switch kind {
	case scene.DiffuseMap:
		if result.failed {
			material.Maps[kind].Image = placeholder
		}
	case scene.SpecularMap:
		material.Specular, material.Metalness = mgl32.Vec3{}, 0
	case scene.EmissionMap:
		material.Emission = mgl32.Vec3{}
	}
}
