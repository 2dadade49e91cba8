//go:build linux

package window

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/world"
)

// An inspection is a snapshot's share about the selection.
type inspection struct {
	Selected []string
	Hidden   []bool       // as drawn
	Tips     []mgl32.Vec3 // of the bones
	Joints   []mgl32.Vec3
}

func inspectionOf(s *world.Instance) (in inspection) {
	for _, item := range s.Selection.Items {
		in.Selected = append(in.Selected, s.Items.Name(item))
	}
	for limb := range s.Model.Limbs(s.Pose()) {
		in.Tips = append(in.Tips, limb.To)
	}
	for node := range s.Model.Nodes {
		if s.Model.Nodes[node].Bone {
			in.Joints = append(in.Joints, s.Pose().NodePlace(node))
		}
	}
	in.Hidden = s.Shown().Hidden
	return in
}

// flagDMF fills a square of side 2 about the origin with three parts: a red pole on the left, a green flag at the top right
// on a bone from the origin to (1, 0), and a textured patch at the bottom right.
const flagDMF = `DMF1 CullingType(Radius) Vendor(acme)
<Shape> Name(fence) ShapeType(3) CollisionType(7) PosZ(0.5)
<Bone> Name(hinge) ObjectSpaceX(0) ZAxisX(1) ZAxisZ(0) UserDataX(4) UserDataY(5) UserDataZ(6)
<Part> Name(pole) <Triangle> X[0](-1) Y[0](-1) X[1](-1) Y[1](1) CG[0](0) CB[0](0) CG[1](0) CB[1](0) CG[2](0) CB[2](0)
<Part> Name(flag) Texture[3](spare) TextureOverride[3](9)
<Triangle> Y[1](1) X[2](1) Y[2](1) Z[0](-0.1) Z[1](-0.1) Z[2](-0.1) AX[1](0.25) AW[1](8) CR[0](0) CB[0](0) CR[1](0) CB[1](0) CR[2](0) CB[2](0) BDW[0](0) BDW[1](0) BDW[2](0)
<Part> Name(patch) Texture[0](cloth) <Triangle> X[1](1) Y[1](-1) Y[2](-1) U1[1](1) V1[1](1) V1[2](1)`

func flagDesk(t *testing.T, arguments ...string) *desk {
	d := newDesk(t)
	cloth := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	copy(cloth.Pix, []byte{0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0x10, 0x20, 0xf0, 255})
	var encoded bytes.Buffer
	d.must(png.Encode(&encoded, cloth))
	d.write("cloth.png", encoded.Bytes())
	return d.launch(append(arguments, d.write("flag.dmf", []byte(flagDMF)), "--view", "front", "--ortho", "--shading", "unlit")...)
}

// aim moves the pointer to where a point of the plane z = 0 is drawn.
func (d *desk) aim(x, y float32) {
	d.settle()
	s := d.now()
	area := s.Landmarks["picture"]
	perUnit, middle := float32(area.Dy())/2/s.View.Camera.HalfHeight(), area.Min.Add(area.Max).Div(2)
	d.xdotool("mousemove", middle.X+int((x-s.View.Camera.Target[0])*perUnit), middle.Y-int((y-s.View.Camera.Target[1])*perUnit))
	d.settle()
}

func (d *desk) clickModel(x, y float32) {
	d.aim(x, y)
	d.xdotool("click", 1)
	d.settle()
}

// pull drags from where the pointer is, by each step in turn.
func (d *desk) pull(steps ...image.Point) {
	d.xdotool("mousedown", 1)
	d.settle()
	for _, step := range steps {
		d.xdotool("mousemove_relative", "--", step.X, step.Y)
		d.settle()
	}
	d.xdotool("mouseup", 1)
	d.settle()
}

func (d *desk) awaitSelected(names ...string) {
	d.Helper()
	d.await("the selection of "+strings.Join(names, " and "), func(s snapshot) bool { return slices.Equal(s.Inspection.Selected, names) })
}

func (d *desk) awaitLandmarks(names ...string) {
	d.Helper()
	for _, name := range names {
		d.await(name, func(s snapshot) bool { return !s.Landmarks[name].Empty() })
	}
}

func pureRed(c color.RGBA) bool   { return c == color.RGBA{R: 255} }
func pureGreen(c color.RGBA) bool { return c == color.RGBA{G: 255} }
func markColor(c color.RGBA) bool { return c.R > 160 && c.G > 110 && c.G < 180 && c.B < 80 }

func TestSelectingInspectingHidingAndIsolating(t *testing.T) {
	d := flagDesk(t)
	d.awaitLandmarks("fact Culling: Radius", "fact Triangles: 3", "section Unknown statements")
	d.click("section Statistics")
	d.click("section Rendering")
	d.awaitLandmarks("fact Draw calls: 1, batched")
	d.wantShare("an outline", 0, 0, markColor)
	d.clickModel(0.1, 0.9)
	d.awaitSelected("flag")
	d.awaitLandmarks("fact Y: 1", "fact A: 0.25, 0, 0, 8", "fact Texture 3: spare", "fact Override 3: The instance's texture 9", "link hinge")
	d.wantShare("the outline, which the picked face half covers", 0.0005, 0.01, markColor)
	d.click("vertex 2")
	d.awaitLandmarks("fact X: 1", "fact A: 0, 0, 0, 0")

	d.click("isolate")
	d.wantShare("the pole, left out", 0, 0, pureRed)
	d.press("F5")
	d.await("the reload", func(s snapshot) bool { return !s.Loading })
	d.awaitSelected("flag")
	d.wantShare("the pole, still left out", 0, 0, pureRed)
	d.press("slash")
	d.wantShare("the pole", 0.1, 0.2, pureRed)
	d.click("mesh pole")
	d.wantShare("the pole, hidden", 0, 0, pureRed)
	d.press("h")
	d.await("the flag to hide too", func(s snapshot) bool { return slices.Equal(s.Inspection.Hidden, []bool{true, true, false}) })

	d.press("Down")
	d.awaitSelected("patch")
	d.aim(-0.5, 0)
	d.pull(image.Pt(40, 0))
	d.awaitSelected("patch") // an orbit is no click
	d.press("Escape")
	d.awaitSelected()

	d.press("ctrl+f")
	d.xdotool("type", "FEN")
	d.await("only the match", func(s snapshot) bool { return s.Landmarks["row pole"].Empty() && !s.Landmarks["row fence"].Empty() })
	d.click("row fence")
	d.awaitLandmarks("fact Type: 3, a cylinder", "fact Collision: 7", "fact Position: 0, 0, 0.5")
}

func TestPosingABoneAndDraggingALight(t *testing.T) {
	d := flagDesk(t)
	d.press("b")
	d.clickModel(0.5, 0)
	d.awaitSelected("hinge")
	d.awaitLandmarks("fact User data: 4, 5, 6")
	awaitTip := func(what string, x, y float32) {
		d.await(what, func(s snapshot) bool { return s.Inspection.Tips[0].Sub(mgl32.Vec3{x, y, 0}).Len() < 0.05 })
	}
	d.point("gizmo", 0.995) // its outer ring, which is then taken a quarter of the way round
	d.pull(image.Pt(-20, -60), image.Pt(-59, -20))
	awaitTip("the bone to point up", 0, 1)
	d.clickModel(-0.8, 0.3) // the flag has come here, in front of the pole
	d.awaitSelected("flag")
	d.click("link hinge")
	d.click("gizmo Move")
	s := d.now()
	d.point("gizmo", 0.5)
	d.pull(image.Pt(int(float32(s.Landmarks["picture"].Dy())/4/s.View.Camera.HalfHeight()), 0))
	awaitTip("the bone to slide by half a unit", 0.5, 1)
	d.click("reset pose")
	awaitTip("the rest pose", 1, 0)
	for _, tip := range [][2]float32{{0.5, 1}, {0, 1}, {1, 0}} { // each drag is one step
		d.press("ctrl+z")
		awaitTip(fmt.Sprint("undoing, back to ", tip), tip[0], tip[1])
	}

	d.click("heat map")
	d.wantShare("the flag's own colour, which the legend has too", 0, 0.0001, pureGreen)
	d.wantShare("its full weight", 0.04, 0.08, pureRed)

	d.click("workspace Present")
	d.click("show lights")
	before := d.now().View
	d.point("light 1", 0.5)
	d.pull(image.Pt(300, 0))
	after := d.await("the key light at the right", func(s snapshot) bool { return s.View.Lighting.Lights[0].Direction[0] > 0.3 }).View
	if after.Camera != before.Camera || after.Lighting.Lights[0].Direction[2] < 0.3 {
		t.Errorf("the view went from %+v to %+v", before, after)
	}
	d.pull(image.Pt(200, 0), image.Pt(-200, 0))
	d.await("the light to go round behind", func(s snapshot) bool { return s.View.Lighting.Lights[0].Direction[2] < -0.3 })
}

func TestViewMenusAndTheTexturesPanel(t *testing.T) {
	d := flagDesk(t)
	d.click("overlays")
	d.click("item Collision shapes")
	d.click("item Wireframe") // the menu has stayed open
	d.click("shading")        // which only closes it
	d.click("shading")
	d.click("item UV checker")
	d.await("the views", func(s snapshot) bool {
		return s.View.Shading == scene.UVShading && s.View.Show&scene.Shapes != 0 && s.View.Show&scene.Wireframe != 0
	})

	d.click("uvs")
	awaitTexel := func(what string) {
		d.await(what+" under the pointer", func(s snapshot) bool {
			for name := range s.Landmarks {
				if strings.HasPrefix(name, "texel ") && strings.Contains(name, what) {
					return true
				}
			}
			return false
		})
	}
	d.point("sheet", 0.75)
	d.xdotool("mousemove_relative", 0, 20)
	awaitTexel("1, 1    #1020f0ff")
	// Three quarters of the image are blue, and it takes 0.94 of the sheet's width. The layout covers a little.
	sheet := d.now().Landmarks["sheet"]
	blue := 0.75 * 0.94 * 0.94 * float64(sheet.Dx()) / float64(sheet.Dy())
	d.wantShareOf("sheet", "the image's blue", 0.94*blue, blue, func(c color.RGBA) bool { return c == color.RGBA{B: 255} })
	d.xdotool("click", "--repeat", 15, "--delay", 30, 4)
	d.settle()
	d.wantShareOf("sheet", "the one texel, zoomed", 0.97, 1, func(c color.RGBA) bool { return c == color.RGBA{R: 0x10, G: 0x20, B: 0xf0} })
	d.click("channel G")
	d.wantShareOf("sheet", "its green", 0.97, 1, func(c color.RGBA) bool { return c == color.RGBA{R: 0x20, G: 0x20, B: 0x20} })
	d.click("uv set 1")
	d.await("the second set", func(s snapshot) bool { return s.View.UVSet == 1 })
	d.click("sheets")
	d.click("option Atlas page 1")
	d.point("sheet", 0.3)
	d.xdotool("mousemove_relative", "--", 0, -20)
	awaitTexel("cloth, 2 × 2")
}

func (d *desk) wantShareOf(landmark, what string, least, most float64, wanted func(color.RGBA) bool) {
	d.Helper()
	if share := d.shareOf(landmark, wanted); share < least || share > most {
		d.Errorf("%s covers %.4f of the %s, want %g to %g", what, share, landmark, least, most)
	}
}
