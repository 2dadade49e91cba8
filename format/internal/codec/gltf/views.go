package gltf

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"

	"plinth/format/internal/fault"
	"plinth/format/internal/meshopt"
	"plinth/format/internal/texture"
)

// decodeDataURI reports whether the URI is one that holds its own data.
func decodeDataURI(uri string) (data []byte, isData bool, err error) {
	header, content, _ := strings.Cut(uri, ",")
	if !strings.HasPrefix(strings.ToLower(header), "data:") {
		return nil, false, nil
	}
	if !strings.HasSuffix(header, ";base64") {
		plain, err := url.PathUnescape(content)
		return []byte(plain), true, err
	}
	data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
	return data, true, err
}

// A viewReader finds the bytes of buffer views.
type viewReader struct {
	*input
	buffers  map[int][]byte
	files    map[string][]byte // of buffers, by name
	unpacked map[int][]byte    // the views that meshopt has compressed
}

func newViewReader(in *input) *viewReader {
	return &viewReader{in, map[int][]byte{}, map[string][]byte{}, map[int][]byte{}}
}

func (r *viewReader) buffer(index int, from string) []byte {
	b := item(r.input, r.Buffers, "buffers", index, from)
	if data, loaded := r.buffers[index]; loaded || b == nil {
		return data
	}
	data, isData, err := decodeDataURI(b.URI)
	switch {
	case b.URI == "":
		data = r.binary
	case !isData:
		file, found := texture.FindFile(r.job.File.Dir(), b.URI)
		if !found {
			r.fail(at("buffers", index), "%w", fault.Missing("its file %q was not found beside the model", b.URI))
			return nil
		}
		data = r.files[file.String()]
		if data == nil {
			data, err = r.job.For(file).Read()
			r.files[file.String()] = data
			r.earn(len(data))
		}
	}
	if err != nil {
		r.fail(at("buffers", index), "it cannot be read: %w", err)
	}
	r.buffers[index] = data
	return data
}

func (r *viewReader) view(index int, from string) (data []byte, stride int) {
	v := item(r.input, r.BufferViews, "bufferViews", index, from)
	if v == nil {
		return nil, 0
	}
	if packed := cmp.Or(v.Extensions.KHR, v.Extensions.EXT); packed != nil {
		return r.unpackMeshopt(index, packed), v.ByteStride
	}
	return r.bytesOf(index, v.Buffer, v.ByteOffset, v.ByteLength), v.ByteStride
}

// bytesOf returns the part of a buffer that a view names.
func (r *viewReader) bytesOf(view, buffer, offset, length int) []byte {
	data := r.buffers[buffer]
	if data == nil {
		data = r.buffer(buffer, at("bufferViews", view))
	}
	if offset < 0 || length < 0 || offset > len(data) || length > len(data)-offset {
		r.fail(at("bufferViews", view), "it takes %d bytes from byte %d, and its buffer has %d; a file may be cut off", length, offset, len(data))
		return nil
	}
	return data[offset:][:length]
}

// unpackMeshopt decodes each view once.
func (r *viewReader) unpackMeshopt(view int, packed *meshoptJSON) []byte {
	if data, done := r.unpacked[view]; done {
		return data
	}
	place := at("bufferViews", view)
	source := r.bytesOf(view, packed.Buffer, packed.ByteOffset, packed.ByteLength)
	words := min(max(packed.ByteStride/4, 1), 64)
	if !r.spend(max(packed.Count, 0)*words, place, "compressed data") {
		return nil
	}
	data, err := meshopt.Decode(source, meshopt.View{Mode: packed.Mode, Filter: packed.Filter, Count: packed.Count, Stride: packed.ByteStride})
	if err != nil {
		r.fail(place, "%w", err)
	}
	r.unpacked[view] = data
	return data
}
