package format

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
)

// The real limits are too large to reach in a test, so these are smaller.

func TestEveryReaderRefusesTooManyTriangles(t *testing.T) {
	limits := limit.Default()
	limits.Triangles = 2
	for name, content := range map[string]string{
		"a.obj": "v 0 0 0\nf 1 1 1 1 1\n",
		"a.dmf": "DMF1<Part><triangle><triangle><triangle>",
		"a.ply": "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\n" +
			"element face 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n5 0 0 0 0 0\n",
		"binary.stl": strings.Repeat("\x00", 84+3*50),
		"text.stl":   "solid\n" + strings.Repeat("facet outer loop vertex 0 0 0 vertex 0 0 0 vertex 0 0 0 endloop endfacet\n", 3),
		"a.gltf": `{"asset":{"version":"2.0"},"nodes":[{"mesh":0},{"mesh":0},{"mesh":0}],
			"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"type":"VEC3","count":3}]}`,
	} {
		file := vfs.NewStore(limits).Embedded(fstest.MapFS{name: {Data: []byte(content)}}, name)
		if _, err := readModel(reading.NewJob(t.Context(), file, limits)); !errors.Is(err, limit.ErrExceeded) || !strings.Contains(err.Error(), "3 triangles") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestUnpackingStopsAtItsLimit(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range []string{"a", "b"} {
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write(make([]byte, 600_000))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	limits := limit.Default()
	limits.UnpackedBytes = 1_000_000
	closed := archive.Close()
	top, err := vfs.NewStore(limits).Embedded(fstest.MapFS{"a.zip": {Data: packed.Bytes()}}, "a.zip").Enter()
	if err := errors.Join(closed, err); err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"a", "a", "b"} { // reading a file again costs nothing
		if _, err := top.Child(name).Read(); errors.Is(err, limit.ErrExceeded) != (name == "b") {
			t.Errorf("read %d: got %v", i, err)
		}
	}
}
