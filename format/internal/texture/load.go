package texture

import (
	"bytes"
	"fmt"
	"image"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/parallel"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// An outcome is what came of one reference to an image.
type outcome struct {
	ref  *reading.TextureRef
	need residency

	image  *scene.Image
	failed bool // an image that was more than a guess could not be had
	report reading.Report
	files  []vfs.Stamp // that it was made from
}

func (o *outcome) reject(ref *reading.TextureRef, cause error) {
	o.report.Add(undecodable.About(ref.Name), ref.Where, "texture %q cannot be used: %v", ref.Name, cause)
}

// A loader makes the images of one model.
type loader struct {
	job     *reading.Job
	decoder imagecodec.Decoder
	// The bytes of the images that have been opened, and of those that have been made from them.
	decoded, derived atomic.Int64
	mutex            sync.Mutex
	cache            map[string]func() (*scene.Image, error)
	stamps           map[string]vfs.Stamp
}

func newLoader(job *reading.Job) *loader {
	l := &loader{job: job, cache: map[string]func() (*scene.Image, error){}, stamps: map[string]vfs.Stamp{}}
	l.decoder.Limits = job.Limits
	return l
}

func (l *loader) loadAll(outcomes []outcome) {
	parallel.Each(len(outcomes), func(i int) {
		if l.job.Context.Err() == nil {
			l.job.Progress("Decoding textures", reading.ParsedShare+(1-reading.ParsedShare)*float64(i)/float64(len(outcomes)))
			result := &outcomes[i]
			result.image, result.failed = l.resolve(result.ref, result)
		}
	})
	makeResident(l.job.Context, outcomes)
}

// recovering turns a decoder's panic into an error, since on another goroutine it would end the whole program.
func recovering[T any](produce func() (*T, error)) func() (*T, error) {
	return func() (made *T, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				made, err = nil, fmt.Errorf("its decoder failed: %v", cause)
			}
		}()
		return produce()
	}
}

// once makes each image one time, however many materials and goroutines ask for it.
func (l *loader) once(key string, produce func() (*scene.Image, error)) (*scene.Image, error) {
	l.mutex.Lock()
	get := l.cache[key]
	if get == nil {
		get = sync.OnceValues(recovering(produce))
		l.cache[key] = get
	}
	l.mutex.Unlock()
	return get()
}

// resolve tries a reference and then its fallbacks.
func (l *loader) resolve(ref *reading.TextureRef, result *outcome) (made *scene.Image, failed bool) {
	for ; ref != nil && made == nil; ref = ref.Fallback {
		made = l.load(ref, result)
		failed = failed || made == nil && !ref.Optional
	}
	return made, failed
}

// load returns nil after it has reported why.
func (l *loader) load(ref *reading.TextureRef, result *outcome) *scene.Image {
	var file vfs.Path
	var made *scene.Image
	var err error
	switch link, linked := l.job.Relinked[ref.Name]; {
	case linked && ref.Pixels == nil:
		file = link
		made, err = l.openFile(ref.Name, file, result)
		if err == nil {
			result.report.Add(relinked.About(ref.Name), ref.Where, "texture %q is relinked to %s", ref.Name, file)
		}
	case ref.Pixels != nil:
		made, err = l.once(fmt.Sprintf("%p", ref.Pixels), func() (*scene.Image, error) { return newImage(ref.Name, ref.Where, ref.Pixels), nil })
	case len(ref.Data) > 0:
		made, err = l.once(fmt.Sprintf("%p+%d", ref.Data, len(ref.Data)), func() (*scene.Image, error) {
			return l.open(ref.Name, ref.Where, ref.Data)
		})
	default:
		var found bool
		file, found = locate(ref, &result.report)
		if !found {
			return nil
		}
		made, err = l.openFile(ref.Name, file, result)
	}
	for _, filter := range ref.Filters {
		if err == nil {
			made, err = l.filter(made, file, filter, result)
		}
	}
	for _, layer := range ref.Layers {
		if err == nil {
			made, err = l.composite(made, layer, result)
		}
	}
	if err == nil && ref.Opacity != nil {
		made, err = l.withOpacity(made, l.load(ref.Opacity, result))
	}
	if err != nil {
		result.reject(ref, err)
		return nil
	}
	return made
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

// stamp returns a file's as it was before the loader first read it.
func (l *loader) stamp(file vfs.Path) vfs.Stamp {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if _, known := l.stamps[file.String()]; !known {
		l.stamps[file.String()] = file.Stamp()
	}
	return l.stamps[file.String()]
}

func (l *loader) openFile(name string, file vfs.Path, result *outcome) (*scene.Image, error) {
	if file.OnDisk() {
		result.files = append(result.files, l.stamp(file))
	}
	return l.once(file.String(), func() (made *scene.Image, err error) {
		data, err := file.ReadImage()
		if err == nil {
			made, err = l.open(name, file.String(), data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		return made, nil
	})
}

// open decodes an image, unless that can wait.
func (l *loader) open(name, source string, data []byte) (*scene.Image, error) {
	encoded, err := l.decoder.Open(data)
	if err != nil {
		return nil, err
	}
	made := &scene.Image{Name: name, Source: source, Opaque: encoded.Opaque}
	if bytes.HasPrefix(data, []byte("\x89PNG")) || bytes.HasPrefix(data, []byte("\xff\xd8")) || imagecodec.IsPalettedPCX(data) {
		made.File = data
	}
	if l.streams(encoded.Size) {
		made.Stream = &scene.ImageStream{Size: encoded.Size, Digest: digest(data), Decode: recovering(encoded.Decode), Scan: encoded.Scan}
	}
	if made.Stream == nil || !encoded.Intact {
		pixels, err := encoded.Decode()
		if err != nil {
			return nil, err
		}
		keepPixels(made, pixels)
		made.File = bytes.Clone(made.File) // an embedded one would keep its whole model file in memory
	}
	l.decoded.Add(4 * int64(made.Size().X*made.Size().Y))
	return made, nil
}

func newImage(name, source string, pixels *image.NRGBA) *scene.Image {
	return &scene.Image{Name: name, Source: source, Pixels: pixels, Opaque: pixels.Opaque()}
}
