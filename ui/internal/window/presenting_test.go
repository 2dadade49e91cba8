package window

import (
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"plinth/scene"
)

// filmedSquare is green, unlit and 2 wide. Its camera stands 4 away, and sees 8 from top to bottom there.
const filmedSquare = `{"asset":{"version":"2.0"},"nodes":[{"name":"square","mesh":0},{"camera":0,"translation":[0,0,4]}],
	"cameras":[{"name":"Shot","type":"perspective","perspective":{"yfov":1.5707964,"znear":1}}],
	"buffers":[{"uri":"data:;base64,//8AAAH/AAD/AQAAAQEAAA=="}],"bufferViews":[{"byteLength":16,"byteStride":4}],
	"accessors":[{"bufferView":0,"componentType":5120,"type":"VEC3","count":4}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5,"material":0}]}],
	"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[0,1,0,1]},"extensions":{"KHR_materials_unlit":{}}}]}`

func TestASharedPictureIsWhatTheGuideHoldsWithoutTheSelection(t *testing.T) {
	d := newDesk(t)
	d.launch(d.write("a.gltf", []byte(filmedSquare)), "--select", "square")
	d.click("camera")
	d.click("item Shot")
	d.await("the file's camera", func(s snapshot) bool { return s.View.Camera.Eye().Sub([3]float32{0, 0, 4}).Len() < 1e-4 })

	d.press("ctrl+g")
	d.click("share Picture")
	d.click("share preset")
	d.click("option 1280 × 720, wide")
	d.click("share guide")
	guide := d.await("the guide", func(s snapshot) bool { return !s.Landmarks["guide"].Empty() }).Landmarks["guide"]
	if aspect := float64(guide.Dx()) / float64(guide.Dy()); math.Abs(aspect-16./9) > 0.02 {
		t.Errorf("the guide is %v", guide)
	}
	d.click("Export…")
	d.click("Write")
	output := filepath.Join(d.home, "a-picture.png")
	d.await("the picture", func(snapshot) bool { return exists(output) })

	// The square takes a quarter of the height, in the guide and in the picture.
	green := func(c color.RGBA) bool { return c.G > 150 && c.R < 100 && c.B < 100 }
	if share := d.shareOf("guide", green); math.Abs(share-180.*180/1280/720) > 0.004 {
		t.Errorf("the square takes %.4f of the guide", share)
	}
	file, err := os.Open(output)
	d.must(err)
	defer func() { d.must(file.Close()) }()
	picture, err := png.Decode(file)
	d.must(err)
	var square image.Rectangle
	for i := range 1280 * 720 {
		x, y := i%1280, i/1280
		c, _ := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
		if green(c) {
			square = square.Union(image.Rect(x, y, x+1, y+1))
		} else if c.R > 200 && c.B < 120 {
			t.Fatalf("the selection's outline shows at %d, %d", x, y)
		}
	}
	if square != image.Rect(550, 270, 730, 450) {
		t.Errorf("the square is at %v", square)
	}
}

func TestNamedCamerasAndRigsOutlastTheWindow(t *testing.T) {
	d := newDesk(t)
	model := d.write("a.gltf", []byte(filmedSquare))
	d.launch(model, "--environment", "overcast", "--exposure", "1")
	d.drag("picture", 1, 60, 30)
	d.click("camera")
	d.clickAt("field of view", 0.8)
	d.await("a wide angle", func(s snapshot) bool { return s.View.Camera.FieldOfView > 80 })
	d.click("item Save this camera…")
	d.enter("saved name", "hero ##1")
	d.click("workspace Present")
	d.click("Light 2")
	d.click("save rig")
	d.enter("saved name", "moody")
	saved := d.await("the list of rigs", func(s snapshot) bool { return !s.Landmarks["rigs"].Empty() }).View
	d.quit()

	d.launch(model)
	d.click("camera")
	d.click("item hero ##1")
	d.click("workspace Present")
	d.click("rigs")
	d.click("option moody")
	d.await("what was saved", func(s snapshot) bool {
		return s.View.Camera == saved.Camera && s.View.Lighting == saved.Lighting && s.View.Lighting != scene.StudioLighting() && s.View.Exposure == 1
	})
	d.click("save rig")
	d.click("forget moody")
	d.await("no list", func(s snapshot) bool { return s.Landmarks["rigs"].Empty() })
}
