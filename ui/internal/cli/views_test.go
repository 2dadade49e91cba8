package cli

import (
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func viewOf(t *testing.T, arguments ...string) *image.NRGBA {
	t.Helper()
	name := filepath.Join(t.TempDir(), "view.png")
	succeed(t, append([]string{"render", "-o", name, "--size", "200x200", "--samples", "0"}, arguments...)...)
	written, err := os.Open(name)
	must(t, err)
	defer func() { must(t, written.Close()) }()
	decoded, err := png.Decode(written)
	must(t, err)
	if opaque, is := decoded.(*image.RGBA); is {
		return (*image.NRGBA)(opaque)
	}
	return decoded.(*image.NRGBA)
}

// The renderer's tests say what each view looks like. This one says that each name reaches a view of its own.
func TestEveryViewAndOverlayHasAFlag(t *testing.T) {
	lamp := []string{demo, "--asset", "rigged_lamp.dmf"}
	seen := map[uint32]string{crc32.ChecksumIEEE(viewOf(t, lamp...).Pix): "the plain lamp"}
	wantNew := func(arguments ...string) {
		sum := crc32.ChecksumIEEE(viewOf(t, arguments...).Pix)
		if other, same := seen[sum]; same {
			t.Errorf("%q looks just like %s", arguments, other)
		}
		seen[sum] = strings.Join(arguments, " ")
	}
	for _, name := range strings.Fields("lit diffuse-map normal-map specular-map emission-map light-map vertex-colors normals uv back-faces bones") {
		wantNew(demo, "--shading", name)
	}
	wantNew(demo, "--show", "tangents") // the lamp has no UVs to take them from
	wantNew(demo, "--shading", "weights", "--select", "head")
	wantNew(append(lamp, "--select", "Shade")...)
	wantNew(append(lamp, "--select", "Foot")...)
	for _, name := range strings.Fields("grid shadow axes lights wireframe normals bounds mesh-boxes skeleton bone-names bone-axes bone-boxes shapes culling") {
		wantNew(append(lamp, "--show", name)...)
	}
}

func TestWeightsOfANamedBone(t *testing.T) {
	// The top left half of the square is the second bone's, and the rest has no bone.
	square := file(t, "rig.dmf", `DMF1 <Bone> Name(a) <Bone> Name(b) ObjectSpaceX(9)
		<Part> <Triangle> Y[1](2) X[2](2) Y[2](2) BDW[0](1) BDW[1](1) BDW[2](1) <Triangle> X[1](2) Y[1](2) X[2](2)`)
	picture := viewOf(t, square, "--view", "front", "--ortho", "--shading", "weights", "--select", "b")
	if full, none := picture.NRGBAAt(50, 50), picture.NRGBAAt(150, 150); full.R != 255 || full.G+full.B != 0 || none.R > 32 || none.B < 126 {
		t.Errorf("full weight is %v, and none %v", full, none)
	}
	if result := plinth(t, "render", square, "-o", filepath.Join(t.TempDir(), "x.png"), "--select", "c"); result.code != 1 || !strings.Contains(result.stderr, `"c"; it has a, b`) {
		t.Errorf("an unknown name gives %+v", result)
	}
}

func TestBoundsHugThePosedModel(t *testing.T) {
	edges := func(arguments ...string) (box image.Rectangle) {
		picture := viewOf(t, append(arguments, demo, "--clip", "death", "--time", "1", "--view", "right", "--ortho", "--background", "transparent")...)
		for i := range 200 * 200 {
			if picture.Pix[4*i+3] > 100 {
				box = box.Union(image.Rect(i%200, i/200, i%200+1, i/200+1))
			}
		}
		return box
	}
	if model, boxed := edges(), edges("--show", "mesh-boxes"); boxed == model || !boxed.In(model.Inset(-2)) {
		t.Errorf("the model covers %v, and its boxes %v", model, boxed)
	}
}
