package cli

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Between its two bones is a node that is none. In a second, the clip carries the hip 4 along X.
const twoBones = `{"asset":{"version":"2.0"},"skins":[{"joints":[0,2]}],
"nodes":[{"name":"hip","translation":[0,1,0],"children":[1]},{"name":"twist","translation":[0,0,3],"children":[2]},{"name":"knee","translation":[0,2,0]}],
"buffers":[{"uri":"data:;base64,AAAAAAAAgD8AAAAAAACAPwAAAAAAAIBAAACAPwAAAAA="}],"bufferViews":[{"buffer":0,"byteLength":32}],
"accessors":[{"bufferView":0,"componentType":5126,"type":"SCALAR","count":2},{"bufferView":0,"byteOffset":8,"componentType":5126,"type":"VEC3","count":2}],
"animations":[{"samplers":[{"input":0,"output":1}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}]}`

func TestInfoGivesThePosedSkeletonAndTheUnit(t *testing.T) {
	bones := file(t, "a.gltf", twoBones)
	posed, unitless := infoOf(t, bones, "--clip", "@0", "--time", "0.25"), infoOf(t, file(t, "a.dmf", squareDMF))
	for _, c := range [][2]string{
		{posed["skeleton"], `[{"name":"hip","parent":"","position":[1,1,0]},{"name":"knee","parent":"hip","position":[1,3,3]}]`},
		{posed["metres_per_unit"], "1"}, {unitless["skeleton"], "[]"}, {unitless["metres_per_unit"], "0"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if table := succeed(t, "info", bones); !strings.Contains(table, "at 1 a unit") {
		t.Errorf("got %s", table)
	}
}

func TestTheFilterFlagOverrulesTheSizeOfAMap(t *testing.T) {
	model := file(t, "a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nusemtl m\nf 1/1 2/2 3/2 4/1")
	ramp := image.NewGray(image.Rect(0, 0, 2, 1))
	ramp.SetGray(1, 0, color.Gray{200})
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, ramp))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(model), "a.png"), encoded.Bytes(), 0o644))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(model), "a.mtl"), []byte("newmtl m\nmap_Kd a.png"), 0o644))
	for filter, grey := range map[string]int{"auto": 0, "nearest": 0, "linear": 50} { // a quarter of the way between the texels
		wantPixelsOnModel(t, []string{model, "--filter", filter}, expectedPixel{0.375, 0.5, [4]int{grey, grey, grey, 255}, 6})
	}
	if result := plinth(t, "info", model, "--filter", "cubic"); result.code != 2 || !strings.Contains(result.stderr, "auto, nearest, linear") {
		t.Errorf("got %+v", result)
	}
}
