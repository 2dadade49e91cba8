// Package texture finds and decodes the images that a model's materials name. Every format goes through it.
package texture

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/parallel"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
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
// placeholder, and any other is dropped.
func Resolve(job *reading.Job, model *scene.Model) error {
	var wanted []*scene.Image
	index := map[*scene.Image]int{}
	want := func(img *scene.Image) {
		if _, listed := index[img]; !listed && job.Textures[img] != nil {
			index[img] = len(wanted)
			wanted = append(wanted, img)
		}
	}
	for m := range model.Materials {
		for _, slot := range model.Materials[m].AllMaps() {
			want(slot.Image)
		}
		for _, frame := range model.Materials[m].Script.Maps() {
			want(frame.Image)
		}
	}
	var reflections []scene.Reflection
	if model.Game != nil {
		reflections, model.Game.Reflections = model.Game.Reflections, nil
	}
	for _, reflection := range reflections {
		want(reflection.Image)
	}

	l := &loader{job: job, cache: map[string]func() (*scene.Image, error){}}
	outcomes := make([]outcome, len(wanted))
	l.decoder.Limits = job.Limits
	parallel.Each(len(wanted), func(i int) {
		if job.Context.Err() == nil {
			job.Progress("Decoding textures", reading.ParsedShare+(1-reading.ParsedShare)*float64(i)/float64(len(wanted)))
			l.resolve(job.Textures[wanted[i]], &outcomes[i])
		}
	})
	if err := job.Context.Err(); err != nil {
		return err
	}

	for i := range outcomes {
		job.Keep(outcomes[i].report.Diagnostics...)
	}
	for _, reflection := range reflections {
		where := job.Textures[reflection.Image].Where
		reflection.Image = outcomes[index[reflection.Image]].image
		if reflection.Image == nil {
			continue
		}
		if size := reflection.Image.Pixels.Rect.Size(); size.X != 6*size.Y {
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
	return image != nil && max(image.Pixels.Rect.Dx(), image.Pixels.Rect.Dy()) <= largestSide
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

type outcome struct {
	image  *scene.Image
	failed bool // an image that was more than a guess could not be had
	report reading.Report
}

type loader struct {
	job     *reading.Job
	decoder imagecodec.Decoder
	// The bytes of the images that have been decoded, and of those that have been made from them.
	decoded, derived atomic.Int64
	mutex            sync.Mutex
	cache            map[string]func() (*scene.Image, error)
}

// once makes each image one time, however many materials and goroutines ask for it.
func (l *loader) once(key string, produce func() (*scene.Image, error)) (*scene.Image, error) {
	l.mutex.Lock()
	get := l.cache[key]
	if get == nil {
		get = sync.OnceValues(func() (made *scene.Image, err error) {
			defer func() { // a decoder's panic on this goroutine would end the whole program
				if cause := recover(); cause != nil {
					made, err = nil, fmt.Errorf("its decoder failed: %v", cause)
				}
			}()
			return produce()
		})
		l.cache[key] = get
	}
	l.mutex.Unlock()
	return get()
}

func (l *loader) resolve(ref *reading.TextureRef, result *outcome) {
	for ; ref != nil && result.image == nil; ref = ref.Fallback {
		result.image = l.load(ref, &result.report)
		result.failed = result.failed || result.image == nil && !ref.Optional
	}
}

// load returns nil after it has reported why.
func (l *loader) load(ref *reading.TextureRef, report *reading.Report) *scene.Image {
	var file vfs.Path
	var made *scene.Image
	var err error
	switch link, linked := l.job.Relinked[ref.Name]; {
	case linked && ref.Pixels == nil:
		file = link
		made, err = l.decodeFile(ref.Name, file)
		if err == nil {
			report.Add(relinked.About(ref.Name), ref.Where, "texture %q is relinked to %s", ref.Name, file)
		}
	case ref.Pixels != nil:
		made, err = l.once(fmt.Sprintf("%p", ref.Pixels), func() (*scene.Image, error) { return newImage(ref.Name, ref.Where, ref.Pixels), nil })
	case len(ref.Data) > 0:
		made, err = l.once(fmt.Sprintf("%p+%d", ref.Data, len(ref.Data)), func() (*scene.Image, error) {
			return l.decode(ref.Name, ref.Where, ref.Data)
		})
	default:
		var found bool
		file, found = locate(ref, report)
		if !found {
			return nil
		}
		made, err = l.decodeFile(ref.Name, file)
	}
	for _, filter := range ref.Filters {
		if err == nil {
			source := made
			made, err = l.once(fmt.Sprintf("%p/%v", source, filter), func() (*scene.Image, error) { return l.filter(source, file, filter) })
		}
	}
	for _, layer := range ref.Layers {
		if err == nil {
			made, err = l.composite(made, layer, report)
		}
	}
	if err == nil && ref.Opacity != nil {
		if base, opacity := made, l.load(ref.Opacity, report); opacity != nil && opacity != base {
			made, err = l.once(fmt.Sprintf("%p*%p", base, opacity), func() (*scene.Image, error) {
				if err := l.derive(base.Pixels.Rect.Union(opacity.Pixels.Rect)); err != nil {
					return nil, err
				}
				return newImage(base.Name, base.Source, imagecodec.WithOpacity(base.Pixels, opacity.Pixels)), nil
			})
		}
	}
	if err != nil {
		report.Add(undecodable.About(ref.Name), ref.Where, "texture %q cannot be used: %v", ref.Name, err)
		return nil
	}
	return made
}

// composite leaves out a layer that cannot be had.
func (l *loader) composite(base *scene.Image, layer reading.TextureLayer, report *reading.Report) (*scene.Image, error) {
	var over outcome
	l.resolve(layer.Ref, &over)
	report.Keep(over.report.Diagnostics...)
	if over.image == nil {
		return base, nil
	}
	return l.once(fmt.Sprintf("%p&%p %v %v", base, over.image, layer.Mode, layer.Opacity), func() (*scene.Image, error) {
		if err := l.derive(base.Pixels.Rect.Union(over.image.Pixels.Rect)); err != nil {
			return nil, err
		}
		made := newImage(base.Name, base.Source, imagecodec.Composite(base.Pixels, over.image.Pixels, layer.Mode, layer.Opacity))
		made.GreenDown = base.GreenDown
		return made, nil
	})
}

// derive accounts for an image that is about to be made from others. A few can be combined in very many ways.
func (l *loader) derive(area image.Rectangle) error {
	return l.job.Limits.CheckExpansion(l.derived.Add(4*int64(area.Dx()*area.Dy())), 128<<20+4*l.decoded.Load(), "bytes of images made from others")
}

func locate(ref *reading.TextureRef, report *reading.Report) (vfs.Path, bool) {
	if !ref.File.IsZero() {
		return ref.File, true
	}
	s := newImageSearch()
	for _, name := range append([]string{ref.Name}, ref.Aliases...) {
		found, ok := s.find(ref.Folders, name)
		switch {
		case !ok:
			continue
		case ref.Exact && (!found.literal || path.Ext(name) == ""):
			report.Add(misplaced, ref.Where, "texture %q is not there; %s is used instead", name, found.file)
		case ref.Exact: // the engine ignores letter case too
		case !found.literal || !strings.HasPrefix(found.file.Base(), path.Base(tidy(name))):
			report.Add(substituted, ref.Where, "texture %q was found as %s", name, found.file)
		}
		return found.file, true
	}
	if !ref.Optional {
		report.Add(missing.About(ref.Name), ref.Where, "texture %q was not found; tried, in any letter case and as any kind of image: %s",
			ref.Name, strings.Join(s.tried, ", "))
	}
	return vfs.Path{}, false
}

func (l *loader) decodeFile(name string, file vfs.Path) (*scene.Image, error) {
	return l.once(file.String(), func() (made *scene.Image, err error) {
		data, err := file.ReadImage()
		if err == nil {
			made, err = l.decode(name, file.String(), data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		return made, nil
	})
}

func (l *loader) decode(name, source string, data []byte) (*scene.Image, error) {
	pixels, err := l.decoder.Decode(data)
	if err != nil {
		return nil, err
	}
	l.decoded.Add(int64(len(pixels.Pix)))
	made := newImage(name, source, pixels)
	if bytes.HasPrefix(data, []byte("\x89PNG")) || bytes.HasPrefix(data, []byte("\xff\xd8")) || imagecodec.IsPalettedPCX(data) {
		made.File = bytes.Clone(data) // an embedded one would keep its whole model file in memory
	}
	return made, nil
}

func newImage(name, source string, pixels *image.NRGBA) *scene.Image {
	return &scene.Image{Name: name, Source: source, Pixels: pixels, Opaque: pixels.Opaque()}
}

func (l *loader) filter(source *scene.Image, file vfs.Path, filter reading.Filter) (*scene.Image, error) {
	if filter.Kind == reading.GreenDown {
		marked := *source
		marked.GreenDown = true
		return &marked, nil
	}
	if err := l.derive(source.Pixels.Rect); err != nil {
		return nil, err
	}
	switch filter.Kind {
	case reading.Multiply:
		second, found := file.Dir().Find(filter.Other)
		if !found {
			return nil, fmt.Errorf("the image to multiply it by, %s, was not found", file.Dir().Child(filter.Other))
		}
		over, err := l.decodeFile(filter.Other, second)
		if err != nil {
			return nil, err
		}
		pixels, err := imagecodec.Multiply(source.Pixels, over.Pixels)
		if err != nil {
			return nil, err
		}
		return newImage(source.Name, source.Source, pixels), nil
	case reading.RoughnessToGreen, reading.GlossinessToGreen:
		return newImage(source.Name, source.Source, imagecodec.IntoChannel(source.Pixels, 1, filter.Kind == reading.GlossinessToGreen)), nil
	case reading.MetalnessToBlue:
		return newImage(source.Name, source.Source, imagecodec.IntoChannel(source.Pixels, 2, false)), nil
	case reading.Desaturate:
		return newImage(source.Name, source.Source, imagecodec.Desaturate(source.Pixels)), nil
	default:
		if filter.Kind == reading.HeightsIfGrey && imagecodec.LooksLikeNormals(source.Pixels) {
			return source, nil
		}
		normals := newImage(source.Name, source.Source, imagecodec.HeightsToNormals(source.Pixels, filter.Scale))
		normals.GreenDown = true
		return normals, nil
	}
}
