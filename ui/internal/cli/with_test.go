package cli

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"plinth/scene"
	"plinth/ui/internal/app"
)

// coloredSquare returns an unlit glTF square, in metres, whose lower left corner is at (x, y).
func coloredSquare(t *testing.T, name string, x, y, side float32, rgb string) string {
	corners, err := binary.Append(nil, binary.LittleEndian, []float32{x, y, 0, x + side, y, 0, x, y + side, 0, x + side, y + side, 0})
	must(t, err)
	return file(t, name, fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5,"material":0}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[%s,1]},"extensions":{"KHR_materials_unlit":{}}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":48}],
"buffers":[{"byteLength":48,"uri":"data:application/octet-stream;base64,%s"}]}`, rgb, base64.StdEncoding.EncodeToString(corners)))
}

func frontView(t *testing.T, arguments ...string) *image.NRGBA {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.png")
	succeed(t, append([]string{"render", "-o", output, "--view", "front", "--ortho", "--background", "transparent", "--samples", "0", "--size", "400x200"}, arguments...)...)
	return decodePNG(t, output)
}

func areaOf(picture *image.NRGBA, wanted func(color.NRGBA) bool) (area image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if c := picture.NRGBAAt(x, y); c.A > 0 && wanted(c) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

func isRed(c color.NRGBA) bool   { return c.R > 128 && c.G < 64 && c.B < 64 }
func isGreen(c color.NRGBA) bool { return c.G > 128 && c.R < 64 && c.B < 64 }
func isBlue(c color.NRGBA) bool  { return c.B > 100 && c.R < 64 && c.G < 64 }

func wantBeside(t *testing.T, left, right image.Rectangle, ratio float64) {
	t.Helper()
	if left.Empty() || left.Max.X > right.Min.X || math.Abs(float64(left.Max.Y-right.Max.Y)) > 1 || math.Abs(ratio*float64(left.Dy())-float64(right.Dy())) > 1+ratio {
		t.Errorf("%v should stand to the right of %v, on its floor, and %g times as tall", right, left, ratio)
	}
}

const centimetreSquare = `; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
Geometry: 1, "Geometry::square", "Mesh" {
Vertices: *12 { a: 0,0,0,50,0,0,50,50,0,0,50,0 }
PolygonVertexIndex: *4 { a: 0,1,2,-4 }
}
Model: 2, "Model::square", "Mesh" {
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
}
`

func TestModelsLineUpOnTheFloorInTrueRelativeSize(t *testing.T) {
	red, green := coloredSquare(t, "red.gltf", 7, 3, 1, "1,0,0"), coloredSquare(t, "no#2.gltf", -40, -9, 2, "0,1,0")
	picture := frontView(t, red, "--with", green, "--with", file(t, "half a metre.fbx", centimetreSquare))
	wantBeside(t, areaOf(picture, isRed), areaOf(picture, isGreen), 2)
	wantBeside(t, areaOf(picture, isGreen), areaOf(picture, func(c color.NRGBA) bool { return !isRed(c) && !isGreen(c) }), 0.25)

	// The robot is 58.496 inches tall.
	picture = frontView(t, red, "--with", demo+"#model.thing.pip")
	square := areaOf(picture.SubImage(image.Rect(0, 0, drawnArea(picture).Min.X+3, 200)).(*image.NRGBA), isRed) // the robot has some red too
	if whole := drawnArea(picture); math.Abs(float64(whole.Dy())/float64(square.Dy())-1.486) > 0.03 {
		t.Errorf("the square is %d pixels tall, and the robot %d", square.Dy(), whole.Dy())
	}
}

func TestTheFigureAndTheHeightScale(t *testing.T) {
	red := coloredSquare(t, "red.gltf", 7, 3, 0.9, "1,0,0")
	picture := frontView(t, red, "--show", "figure")
	wantBeside(t, areaOf(picture, func(c color.NRGBA) bool { return !isRed(c) }), areaOf(picture, isRed), 0.5)
	picture = frontView(t, red, "--show", "height-scale")
	if scale, square := drawnArea(picture), areaOf(picture, isRed); scale.Min.X > square.Min.X-20 || scale.Min.Y > square.Min.Y {
		t.Errorf("the scale takes %v, and the square %v", scale, square)
	}
}

func inspectWith(t *testing.T, flags string, look func(*app.App)) {
	p, set := &program{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	p.flags.register(set)
	must(t, set.Parse(strings.Fields(flags)))
	must(t, p.inspect(t.Context(), []string{demo}, func(a *app.App) error {
		look(a)
		return nil
	}))
}

func TestFlagsThatPoseGoToAllModelsThatTheyFit(t *testing.T) {
	for flags, want := range map[string]string{
		"--trigger DEATH@0.5 --time 1": "rigged_lamp.dmf none, model.thing.pip death, model.thing.pip death, ",
		"--clip walk":                  "rigged_lamp.dmf none, model.thing.pip walk, model.thing.pip walk, ",
	} {
		got := ""
		inspectWith(t, "--asset rigged_lamp.dmf --with #model.thing.pip --with #model.thing.pip "+flags, func(a *app.App) {
			for _, in := range a.World.Instances {
				clip := "none"
				if playing := max(in.Playback.Clip, in.Playback.Run.RootClip()); playing != scene.None {
					clip = in.Model.ClipName(playing)
				}
				got += a.Source(in).Asset.ID + " " + clip + ", "
			}
		})
		if got != want {
			t.Errorf("%s: got %s", flags, got)
		}
	}
}

func TestTheCameraAndTheTimeHoldForSeveralModels(t *testing.T) {
	for _, more := range []string{"", " --compare wipe"} {
		inspectWith(t, "--with #model.thing.pip --clip death --time 1 --eye 0,30,160 --target 0,30,0"+more, func(a *app.App) {
			if camera := a.World.View.Camera; a.World.Clock.Time != 1 || camera.Eye().Sub(mgl32.Vec3{0, 30, 160}).Len() > 1e-3 {
				t.Errorf("with%s, the eye is at %v at %g s", more, camera.Eye(), a.World.Clock.Time)
			}
		})
	}
}

func TestWithRefuses(t *testing.T) {
	output := filepath.Join(t.TempDir(), "out.png")
	try := func(arguments ...string) outcome {
		return plinth(t, append([]string{"render", demo, "-o", output}, arguments...)...)
	}
	wantOutcome(t, try("--with", "gone.glb"), 1, "gone.glb")
	wantOutcome(t, try("--with", demo+"#bat"), 1, `there is no asset "bat"`)
	wantOutcome(t, try("--with", demo, "--trigger", "FLY@0"), 1, `there is no state "FLY"`)
	wantOutcome(t, try("--with", ""), 2, "it must name a file")
	wantOutcome(t, try("--compare", "wipe"), 2, "--compare needs one --with")
	if _, err := os.Stat(output); err == nil {
		t.Error("a picture was written")
	}
}

func TestTwoVersionsInOnePicture(t *testing.T) {
	red, green := coloredSquare(t, "a.gltf", 0, 0, 2, "1,0,0"), coloredSquare(t, "b.gltf", 0, 0, 2, "0,1,0")
	picture := frontView(t, red, "--with", green, "--compare", "wipe")
	left, right := areaOf(picture, isRed), areaOf(picture, isGreen)
	if left.Max.X > 200 || right.Min.X < 200 || math.Abs(float64(left.Union(right).Dx()-left.Dy())) > 1 {
		t.Errorf("the halves of one square are %v and %v", left, right)
	}

	small := coloredSquare(t, "b.gltf", 0, 0, 1, "0,1,0")
	picture = frontView(t, red, "--with", small, "--compare", "ghost")
	whole := drawnArea(picture)
	over, beside := picture.NRGBAAt(whole.Min.X+20, whole.Max.Y-20), picture.NRGBAAt(whole.Max.X-20, whole.Min.Y+20)
	if over.A != 255 || over.B == 0 || over.G < over.B || beside.A == 0 || beside.A == 255 {
		t.Errorf("the ghost is %v over the later version, and %v beside it", over, beside)
	}

	// The lower left corner stays, and the upper right one moves the farthest.
	picture = frontView(t, small, "--with", red, "--compare", "heat")
	whole = drawnArea(picture)
	cold, hot := picture.NRGBAAt(whole.Max.X-whole.Dy()+2, whole.Max.Y-3), picture.NRGBAAt(whole.Max.X-3, whole.Min.Y+2)
	if !isBlue(cold) || !isRed(hot) {
		t.Errorf("the corners are %v and %v", cold, hot)
	}
}

func TestTwentyModelsTakeAtMostEightDraws(t *testing.T) {
	var arguments []string
	for _, name := range []string{
		"gltf/KayKit-Knight/Knight.glb", "gltf/Fox/glTF/Fox.gltf",
		"gltf/RobotExpressive/RobotExpressive.glb", "gltf/RiggedFigure/glTF/RiggedFigure.gltf",
		"gltf/RiggedSimple/glTF/RiggedSimple.gltf", "gltf/BoxAnimated/glTF/BoxAnimated.gltf",
		"gltf/SimpleSkin/glTF/SimpleSkin.gltf", "gltf/SimpleMorph/glTF/SimpleMorph.gltf",
		"pack/keys.pack/key.fbx", "fbx/Quaternius-Robot/Robot.fbx",
		"fbx/ufbx-sausage/maya_game_sausage_7500_binary_combined.fbx", "md2/dolphin/dolphin.md2",
		"md3/tremulous-bsuit-player/models/players/human_bsuit/lower.md3", "md5/unvanquished-marauder/models/players/level2/body.md5mesh",
		"mdl/librequake/dog.mdl", "mdl/librequake/player.mdl",
		"mdl/librequake/soldier.mdl", "mdl/librequake/flame.mdl",
		"gltf/InterpolationTest/glTF/InterpolationTest.gltf", "mdl/librequake/v_rock2.mdl",
	} {
		arguments = append(arguments, "--with", realFile(t, name))
	}
	// Bench plays the first clip of each. It counts all draws, so these are models with no blended parts.
	if got := benchOf(t, arguments[1:]...); got["draw_calls"] > 8 {
		t.Errorf("got %v", got)
	}
}
