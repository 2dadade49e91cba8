package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"plinth/format/internal/fault"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

// An input is the file as it is being read. The readers of its meshes, materials and so on share it, and after its first
// error they all return empty values.
type input struct {
	document
	job    *reading.Job
	binary []byte // of a GLB
	err    error
	// budget is how many more numbers may be decoded. Accessors can overlap, or have no bytes behind them at all.
	budget int
	unread []string
}

// earn raises the budget for the bytes of a file.
func (in *input) earn(bytes int) {
	in.budget += 16 * bytes
	if slices.Contains(in.ExtensionsUsed, dracoExtension) { // which packs a vertex and its triangles into about three
		in.budget += 32 * bytes
	}
}

func (in *input) sceneIndex() int { return or(cmp.Or(in.job.Scene, in.Scene), 0) }

func (in *input) fail(place, format string, args ...any) {
	if in.err == nil {
		in.err = in.job.Fail(place, format, args...)
	}
}

// spend takes from the budget, and reports whether reading may go on.
func (in *input) spend(numbers int, place, things string) bool {
	in.budget -= numbers
	if in.budget < 0 {
		in.fail(place, "%w", fault.Limit("it has more %s than a file of this size can hold", things))
	}
	return in.err == nil
}

// item returns an element of one of the document's lists, or nil after failing.
func item[T any](in *input, list []T, name string, index int, from string) *T {
	if index < 0 || index >= len(list) {
		in.fail(from, "it refers to %s[%d], and there are %d", name, index, len(list))
	}
	if in.err != nil {
		return nil
	}
	return &list[index]
}

var (
	errVersionOne = errors.New("it is glTF 1")
	// glTF 1 keeps in objects what glTF 2 keeps in lists.
	versionOneAccessors = regexp.MustCompile(`"(accessors|meshes)"\s*:\s*\{`)
)

func parse(job *reading.Job, data []byte) *input {
	in := &input{job: job, budget: 1 << 25}
	size := len(data)
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		data = in.unpackGLB(data)
		if in.err != nil {
			return in
		}
	}
	source := text.Decode(data)
	d := decodeJSON(source, in.job.Limits, &in.document)
	if d.peek() != 0 {
		d.unexpected("the end")
	}
	isVersionTwo := strings.HasPrefix(in.Asset.Version, "2")
	if d.damage == nil && d.mismatch != nil && !isVersionTwo && versionOneAccessors.Match(source) {
		in.err = errVersionOne
	} else if failure := cmp.Or(d.damage, d.mismatch); failure != nil {
		in.fail(reading.Line(d.line(failure)), "%w", failure.err)
	} else if !isVersionTwo {
		refusal := fault.Unsupported
		if in.Asset.Version == "" {
			refusal = fault.Corrupt
		}
		in.fail("asset.version", "%w", refusal("it is %q, and only glTF 1 and 2 can be read", in.Asset.Version))
	}
	in.earn(size)
	return in
}

// unpackGLB returns the JSON.
func (in *input) unpackGLB(data []byte) (source []byte) {
	type chunkHeader struct {
		Length uint32
		Kind   [4]byte
	}
	file := raw.NewReader(data)
	header := raw.Struct[struct{ Magic, Version, Length uint32 }](file, "the header")
	if header.Version == 1 {
		in.err = errVersionOne
		return nil
	}
	for file.Err() == nil && file.Offset() < int(header.Length) && in.binary == nil {
		chunk := raw.Struct[chunkHeader](file, "a chunk's header")
		content := file.Take("chunk", 1, int(chunk.Length))
		if kind := string(chunk.Kind[:]); kind == "JSON" && source == nil {
			source = content
		} else if kind == "BIN\x00" {
			in.binary = content
		}
	}
	if source == nil {
		file.Fail("it has no chunk of JSON")
	}
	if file.Err() != nil {
		in.fail("", "%w", file.Err())
	}
	return source
}
