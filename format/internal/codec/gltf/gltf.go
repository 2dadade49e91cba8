// Package gltf reads glTF 2, as JSON or as GLB.
package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	glbMagic  = "glTF"
	glbHeader = 20 // with the first chunk's
	// maxScenes is how many are offered as assets.
	maxScenes = 1000
)

var topLevelKey = regexp.MustCompile(`^\s*\{[\s\S]*"(asset|accessors|bufferViews|extensionsUsed)"\s*:`)

// Matches takes the file, and its beginning as decoded text.
func Matches(data, decoded []byte) bool {
	return bytes.HasPrefix(data, []byte(glbMagic)) || topLevelKey.Match(decoded)
}

// A reader builds the model. After its first error its methods return empty values.
type reader struct {
	document
	job    *reading.Job
	model  *scene.Model
	binary []byte // of a GLB
	err    error

	buffers      map[int][]byte
	files        map[string][]byte // of buffers, by name
	unpacked     map[int][]byte    // the views that meshopt has compressed
	dracoIndices map[*primitiveJSON][]uint32
	decoded      [][]float32 // by accessor
	// borrows says that accessors may point into their buffers. That keeps all of a buffer in memory.
	borrows bool
	// budget is how many more numbers may be decoded. Accessors can overlap, or have no bytes behind them at all.
	budget int

	nodeOf   []int         // the model's node, by the file's
	meshesOf map[int][]int // the model's meshes, by the file's
	// The model's lights and cameras, by the file's: one for each node that has it.
	lightsOf, camerasOf map[int][]int
	primitives          []primitive             // by the model's mesh
	parameters          map[scene.Parameter]int // the model's, with no rest values
	transforms          map[mapSlot]*textureTransformJSON
	images              map[int]*scene.Image
	anchored            map[int]bool    // the meshes that have vertices with no weight
	anchor              int             // a joint past the end of every skin
	fitted              map[[2]int]bool // by mesh and skin
}

func (r *reader) fail(place, format string, args ...any) {
	if r.err == nil {
		r.err = r.job.Fail(place, format, args...)
	}
}

// spend takes from the budget, and reports whether reading may go on.
func (r *reader) spend(numbers int, place, things string) bool {
	r.budget -= numbers
	if r.budget < 0 {
		r.fail(place, "%w", fault.Limit("it has more %s than a file of this size can hold", things))
	}
	return r.err == nil
}

// item returns an element of one of the document's lists, or nil after failing.
func item[T any](r *reader, list []T, name string, index int, from string) *T {
	if index < 0 || index >= len(list) {
		r.fail(from, "it refers to %s[%d], and there are %d", name, index, len(list))
	}
	if r.err != nil {
		return nil
	}
	return &list[index]
}

// Reader returns a reading.Func. It hands glTF 1, and the geometry of a file that Draco has packed, to the other reader.
func Reader(other Fallback) reading.Func {
	return func(job *reading.Job, data []byte) (*scene.Model, error) {
		model, err := read(job, data, other)
		if err != nil {
			return nil, err
		}
		model.MetresPerUnit = 1
		return model, nil
	}
}

// A Fallback reads a file as the format that an extension stands for.
type Fallback func(job *reading.Job, data []byte, ext string) (*scene.Model, error)

func read(job *reading.Job, data []byte, other Fallback) (*scene.Model, error) {
	r := &reader{
		job: job, model: &scene.Model{Orientation: mgl32.Ident4()}, budget: 1<<25 + 16*len(data),
		buffers: map[int][]byte{}, files: map[string][]byte{}, meshesOf: map[int][]int{}, images: map[int]*scene.Image{},
		anchored: map[int]bool{}, fitted: map[[2]int]bool{},
		lightsOf: map[int][]int{}, camerasOf: map[int][]int{}, transforms: map[mapSlot]*textureTransformJSON{},
		unpacked: map[int][]byte{}, dracoIndices: map[*primitiveJSON][]uint32{}, parameters: map[scene.Parameter]int{},
	}
	ext := ".gltf"
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		ext = ".glb"
	}
	r.parse(data)
	if errors.Is(r.err, errVersionOne) {
		return other(job, data, ext)
	}
	r.checkExtensions()
	r.unpackDraco(other)
	if r.err != nil {
		return nil, r.err
	}
	if r.Extensions.VRM0 != nil { // it faces -Z
		r.model.Orientation = mgl32.Scale3D(-1, 1, -1)
	}
	r.readStates()
	r.listUnread()
	r.build()
	r.model.Metadata = r.metadata()
	return r.model, r.err
}

var (
	errVersionOne = errors.New("it is glTF 1")
	// glTF 1 keeps in objects what glTF 2 keeps in lists.
	versionOneAccessors = regexp.MustCompile(`"(accessors|meshes)"\s*:\s*\{`)
)

func (r *reader) parse(data []byte) {
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		data = r.unpackGLB(data)
		if r.err != nil {
			return
		}
	}
	source := text.Decode(data)
	d := decodeJSON(source, r.job.Limits, &r.document)
	if d.peek() != 0 {
		d.unexpected("the end")
	}
	isVersionTwo := strings.HasPrefix(r.Asset.Version, "2")
	if d.damage == nil && d.mismatch != nil && !isVersionTwo && versionOneAccessors.Match(source) {
		r.err = errVersionOne
	} else if failure := cmp.Or(d.damage, d.mismatch); failure != nil {
		r.fail(reading.Line(d.line(failure)), "%w", failure.err)
	} else if !isVersionTwo {
		refusal := fault.Unsupported
		if r.Asset.Version == "" {
			refusal = fault.Corrupt
		}
		r.fail("asset.version", "%w", refusal("it is %q, and only glTF 1 and 2 can be read", r.Asset.Version))
	}
	r.decoded = make([][]float32, len(r.Accessors))
}

// unpackGLB returns the JSON.
func (r *reader) unpackGLB(data []byte) (source []byte) {
	type chunkHeader struct {
		Length uint32
		Kind   [4]byte
	}
	file := raw.NewReader(data)
	header := raw.Struct[struct{ Magic, Version, Length uint32 }](file, "the header")
	if header.Version == 1 {
		r.err = errVersionOne
		return nil
	}
	for file.Err() == nil && file.Offset() < int(header.Length) && r.binary == nil {
		chunk := raw.Struct[chunkHeader](file, "a chunk's header")
		content := file.Take("chunk", 1, int(chunk.Length))
		if kind := string(chunk.Kind[:]); kind == "JSON" && source == nil {
			source = content
		} else if kind == "BIN\x00" {
			r.binary = content
		}
	}
	if source == nil {
		file.Fail("it has no chunk of JSON")
	}
	if file.Err() != nil {
		r.fail("", "%w", file.Err())
	}
	return source
}

// A SceneName tells a file's scenes apart.
type SceneName struct {
	Index int
	Name  string
}

var scenesKey = regexp.MustCompile(`^"scenes"\s*:\s*`)

// OtherScenes lists a file's scenes but for its default one. It decodes nothing else, and leaves any fault for Read
// to report.
func OtherScenes(file vfs.Path) (others []SceneName) {
	source, _ := file.Head(glbHeader)
	if len(source) == glbHeader && bytes.HasPrefix(source, []byte(glbMagic)) {
		source, _ = file.Head(glbHeader + max(0, raw.Int32(source, 3)))
		source = source[min(len(source), glbHeader):]
	} else if file.Ext() == ".gltf" {
		source, _ = file.Read()
	}
	rest := source[max(0, bytes.Index(source, []byte(`"scenes"`))):]
	var scenes []sceneJSON
	if d := decodeJSON(rest[len(scenesKey.Find(rest)):], limit.Default(), &scenes); d.damage != nil || len(scenes) < 2 {
		return nil
	}
	var top struct{ Scene int }
	decodeJSON(text.Decode(source), limit.Default(), &top)
	for i, s := range scenes[:min(len(scenes), maxScenes)] {
		if i != top.Scene {
			others = append(others, SceneName{i, cmp.Or(s.Name, fmt.Sprint("scene ", i))})
		}
	}
	return others
}
