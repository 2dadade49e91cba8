package format_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/format"
)

// kindsOf returns the kinds that an error has, with those of the standard library.
func kindsOf(err error) []error {
	kinds := []error{format.ErrCorrupt, format.ErrUnsupported, format.ErrLimit, fs.ErrNotExist, context.Canceled}
	return slices.DeleteFunc(kinds, func(kind error) bool { return !errors.Is(err, kind) })
}

func wantKind(t testing.TB, err, kind error) {
	t.Helper()
	if got := kindsOf(err); !slices.Equal(got, []error{kind}) {
		t.Errorf("%v has the kinds %q, want %q", err, got, kind)
	}
}

// rawZIP returns an archive whose one entry, a.obj, is exactly as the header says.
func rawZIP(t testing.TB, header zip.FileHeader) string {
	const content = "v 0 0 0"
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	header.Name, header.CompressedSize64, header.UncompressedSize64 = "a.obj", uint64(len(content)), uint64(len(content))
	w, err := archive.CreateRaw(&header)
	must(t, err)
	_, err = w.Write([]byte(content))
	must(t, err)
	must(t, archive.Close())
	return out.String()
}

func TestAnErrorHasOneKind(t *testing.T) {
	const gltf2 = `{"asset":{"version":"2.0"},`
	const onePrimitive = gltf2 + `"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],`
	zeros := strings.Repeat("\x00", 200)
	nested := files{"a.stl": textSTL}.zipped(t)
	for range 9 {
		nested = files{"in.zip": nested}.zipped(t)
	}
	for kind, cases := range map[error]files{
		format.ErrCorrupt: {
			"empty.obj": "", "index.obj": "v 0 0 0\nf 1 2 3", "cut.stl": "solid\nfacet normal", "cut.dmf": "DMF1<Shape>X(",
			"cut.md5mesh": "MD5Version 10 joints {", "cut.md2": "IDP2", "cut.md3": "IDP3", "cut.mdl": "IDPO", "cut.gltf": gltf2,
			"flat.bpt": "1\n0 0\n" + strings.Repeat("0 0 0\n", 9), "cut.zip": "PK\x03\x04", "checksum.zip": rawZIP(t, zip.FileHeader{CRC32: 1}),
			"syntax.pack/Info": "asset model.a {", "pathless.pack/Info": "asset model.a {}",
		},
		format.ErrUnsupported: {
			"notes.txt": "Not a model at all.", "other.dmf": "another program's", "11.md5mesh": "MD5Version 11",
			"9.md2": "IDP2\x09" + zeros, "16.md3": "IDP3\x10" + zeros, "7.mdl": "IDPO\x07" + zeros,
			"3.gltf": `{"asset":{"version":"3.0"}}`, "extension.gltf": gltf2 + `"extensionsRequired":["EXT_unknown"]}`,
			"degree.bpt": "1\n21 1\n" + strings.Repeat("0 0 0\n", 44), "no model.zip": files{"a.txt": "text"}.zipped(t),
			"encrypted.zip": rawZIP(t, zip.FileHeader{Flags: 1}), "lzma.zip": rawZIP(t, zip.FileHeader{Method: 14}),
		},
		format.ErrLimit: {
			"deep.zip": nested, "deep.gltf": gltf2 + `"extras":` + strings.Repeat("[", 300),
			"count.gltf":     onePrimitive + `"accessors":[{"type":"VEC3","count":2000000000}]}`,
			"deep.pack/Info": strings.Repeat("group a {", 300),
		},
		fs.ErrNotExist: {
			"buffer.gltf": onePrimitive + `"accessors":[{"type":"VEC3","componentType":5126,"count":3,"bufferView":0}],
				"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"gone.bin"}]}`,
			"model.pack/Info": "asset model.a { path = gone.obj }", "include.pack/Info": "@include <gone.dei>",
		},
	} {
		root := cases.write(t)
		for name := range cases {
			_, err := loadAsset(t, filepath.Join(root, name), "")
			wantKind(t, err, kind)
		}
	}
}

func TestAMissingFileAndACancelledLoadAreNotTheFilesFault(t *testing.T) {
	path := filepath.Join(files{"a.stl": textSTL}.write(t), "a.stl")
	catalog, err := format.Open(t.Context(), path, format.Options{})
	must(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = catalog.Assets[0].Load(cancelled, nil)
	wantKind(t, err, context.Canceled)

	must(t, os.Remove(path))
	_, err = catalog.Assets[0].Load(t.Context(), nil)
	wantKind(t, err, fs.ErrNotExist)
	_, err = format.Open(t.Context(), path, format.Options{})
	wantKind(t, err, fs.ErrNotExist)
}
