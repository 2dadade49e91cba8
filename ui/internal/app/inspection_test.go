package app

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/world"
)

// An arm lies along +X: the bone "upper" from 0 to 1, and "lower" from 1 to 2. Each carries a triangle that faces +Z.
const (
	armBones = `<Bone> Name(upper) ObjectSpaceX(0) ZAxisX(1) ZAxisZ(0) Length(1)
<Bone> Name(lower) ParentIndex(0) ObjectSpaceX(1) ZAxisX(1) ZAxisZ(0) Length(1)
`
	armSleeve = "<Part> Name(sleeve) <Triangle> Y[1](1) X[2](1) BDW[0](0) BDW[1](0) BDW[2](0)\n"
	armGlove  = "<Part> Name(glove) <Triangle> X[0](1) X[1](1) Y[1](1) X[2](2) BDW[0](1) BDW[1](1) BDW[2](1)\n"
)

type inspected struct {
	*fixture
	path string
}

// inspect looks at a file from the front, so that the picture shows -2 to 2 in x and y.
func inspect(t *testing.T, name, content string) *inspected {
	in := &inspected{&fixture{TB: t, App: New(Config{})}, filepath.Join(t.TempDir(), name)}
	t.Cleanup(in.Close)
	in.load(content, Open{Paths: []string{in.path}})
	in.send(world.Orbit{}) // so that the camera counts as placed by hand
	in.World.View.Camera = scene.Camera{Distance: 2, FieldOfView: 90, Orthographic: true}
	return in
}

func inspectArm(t *testing.T) *inspected {
	return inspect(t, "arm.dmf", "DMF1\n"+armBones+armSleeve+armGlove)
}

func (in *inspected) load(content string, command command) {
	in.Helper()
	if err := os.WriteFile(in.path, []byte(content), 0o644); err != nil {
		in.Fatal(err)
	}
	in.send(command)
	if err := in.Wait(in.Context()); err != nil {
		in.Fatal(err)
	}
}

func (in *inspected) send(commands ...command) {
	in.Helper()
	if err := in.try(commands...); err != nil {
		in.Fatal(err)
	}
}

func (in *inspected) wantSelected(when string, names ...string) {
	in.Helper()
	var got []string
	for _, item := range in.instance().Selection.Items {
		got = append(got, in.instance().Items.Name(item))
	}
	if !slices.Equal(got, names) {
		in.Errorf("%s: %q is selected, want %q", when, got, names)
	}
}

func (in *inspected) wantNear(what string, got, want mgl32.Vec3) {
	in.Helper()
	if !(got.Sub(want).Len() < 1e-4) {
		in.Errorf("%s is %v, want %v", what, got, want)
	}
}

func clickOn(x, y float32) world.Pick { return world.Pick{X: x / 2, Y: y / 2, Radius: 0.05} }

var quarterTurn = mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})

func TestClicksSelectWhatIsDrawnOnThePosedModel(t *testing.T) {
	in := inspectArm(t)
	in.send(clickOn(1.8, 0.05))
	in.wantSelected("a click with no skeleton on view", "glove")
	in.wantNear("the nearest corner", in.instance().Marks().Face[0], mgl32.Vec3{2, 0, 0})
	if vertex := in.instance().Selection.Picked.MeshIndex(in.instance().Model); vertex != 2 {
		t.Errorf("it is the file's corner %d, want 2", vertex)
	}

	in.send(MoveNode{Node: 0, Rotation: quarterTurn}, clickOn(1.8, 0.05))
	in.wantSelected("where the glove was")
	in.send(clickOn(-0.3, 1.3), world.Pick{X: -0.15, Y: 0.15, Toggle: true})
	in.wantSelected("where both are now", "glove", "sleeve")
	in.send(world.Pick{X: -0.15, Y: 0.65, Toggle: true}, world.Pick{X: 0.9, Toggle: true})
	in.wantSelected("the glove again, and then nothing", "sleeve")

	in.send(world.SetShading{Shading: scene.WeightShading}, clickOn(-0.3, 1.3))
	in.wantSelected("the glove, among weights", "lower")
	in.send(world.SetShading{Shading: scene.LitShading}, world.SetOverlays{Show: scene.Skeleton}, clickOn(-0.05, 0.5))
	in.wantSelected("a limb", "upper")
	in.send(clickOn(0, 0.95))
	in.wantSelected("a joint, though its parent's limb is nearer", "lower")

	in.World.View.Camera.Yaw = 180
	in.send(clickOn(0.3, 1.3))
	in.wantSelected("a back face that is not drawn")
	in.send(world.SetShading{Shading: scene.BackFaceShading}, clickOn(0.3, 1.3))
	in.wantSelected("one that is", "glove")
}

func TestClicksGoThroughWhatCannotBeSeen(t *testing.T) {
	in := inspect(t, "leaf.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"+
		"vt 0 0\nvt 2 0\nvt 2 1\nvt 0 1\no wall\nusemtl stone\nf 1 2 3 4\no leaf\nusemtl green\nf 5/1 6/2 7/3 8/4\n")
	// The left half of the map is clear, and it repeats twice across the leaf.
	pixels := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	pixels.Pix[7] = 255
	leaf := in.instance().Model.MaterialOf(1, scene.None)
	leaf.Alpha, leaf.AlphaLimit, leaf.Maps[scene.DiffuseMap].Image = scene.Mask, 0.5, &scene.Image{Pixels: pixels}
	across := func(when string, names ...string) {
		t.Helper()
		for i, name := range names {
			in.send(clickOn(-0.75+0.5*float32(i), 0.1))
			in.wantSelected(fmt.Sprint(when, ", in quarter ", i), name)
		}
	}
	across("repeated", "wall", "leaf", "wall", "leaf")
	leaf.Maps[scene.DiffuseMap].WrapU = scene.Mirror
	across("mirrored", "wall", "leaf", "leaf", "wall")
	leaf.Maps[scene.DiffuseMap].WrapU = scene.Clamp
	across("clamped", "wall", "leaf", "leaf", "leaf")
	leaf.Alpha, leaf.AlphaLimit, leaf.Color[3] = scene.Blend, 0, 0
	across("faded", "wall", "wall")
	in.send(world.SetShading{Shading: scene.UVShading})
	across("in a view with no alpha test", "leaf", "leaf")

	in.send(world.SetShading{Shading: scene.LitShading})
	leaf.Color[3] = 1
	in.instance().Model.Passes = []scene.Pass{{Meshes: []int{0, 1}, Source: scene.SourceAlpha, Variant: scene.None}}
	in.World.Update(in.instance().ID, in.instance().Content)
	for x, mesh := range map[float32]int{-0.25: 0, 0.25: 1} {
		in.instance().Materials.Passes[0] = scene.PassState{Enabled: true, Variant: scene.None, Uniforms: scene.Uniforms{Alpha: 1, OffsetUV: mgl32.Vec2{-0.5, 0}}}
		in.send(world.Pick{X: x / 2, Y: 0.05})
		if hit := in.instance().Selection.Picked; hit.Part != mesh {
			t.Errorf("with a pass's offset, x = %g shows part %d, want %d", x, hit.Part, mesh)
		}
	}
}

func TestGizmoMovesAreInWorldSpace(t *testing.T) {
	for name, placement := range map[string]mgl32.Mat4{"plain": mgl32.Ident4(), "tiny": mgl32.Scale3D(1e-3, 1e-3, 1e-3), "mirrored": mgl32.Scale3D(1, -1, 1)} {
		in := inspectArm(t)
		in.instance().Model.Orientation = placement
		in.send(world.Seek{})
		size := placement[0]
		in.send(MoveNode{Node: 0, Rotation: quarterTurn}, MoveNode{Node: 1, Rotation: quarterTurn}, MoveNode{Node: 1, Rotation: mgl32.QuatIdent(), Translation: mgl32.Vec3{size, 0, 3 * size}})
		lower := slices.Collect(in.instance().Model.Limbs(in.instance().Pose()))[1]
		in.wantNear(name+": the elbow", lower.From.Mul(1/size), mgl32.Vec3{1, 1, 3})
		in.wantNear(name+": the wrist", lower.To.Mul(1/size), mgl32.Vec3{0, 1, 3})
		in.send(world.ResetPose{})
		in.wantNear(name+": the elbow, let go", in.instance().Pose().NodePlace(1).Mul(1/size), mgl32.Vec3{1, 0, 0})
	}
}

func TestIsolationLeavesTheMaterialsAlone(t *testing.T) {
	in := inspectArm(t)
	want := func(when string, hidden ...bool) {
		t.Helper()
		if got := in.instance().Shown().Hidden; !slices.Equal(got, hidden) {
			t.Errorf("%s: hidden is %v, want %v", when, got, hidden)
		}
	}
	in.send(world.SelectNamed{Name: "lower"}, world.Isolate{On: true}, clickOn(0.3, 0.3))
	want("a bone isolates what it moves", true, false)
	in.wantSelected("a click on what is left out")
	if slices.Contains(in.instance().Materials.Hidden, true) {
		t.Error("isolating has hidden a mesh")
	}
	in.send(world.Isolate{On: false}, ShowMeshes{Meshes: []int{0}}, world.SelectNamed{Name: "sleeve"}, world.Isolate{On: true})
	want("a hidden mesh, isolated", false, true)
	in.send(world.Isolate{On: false})
	want("afterwards", true, false)
}

func TestSelectionIsolationAndPoseSurviveAReloadByName(t *testing.T) {
	in := inspectArm(t)
	in.send(world.SelectNamed{Name: "glove"}, world.Isolate{On: true}, world.SelectNamed{Name: "sleeve"}, world.SelectNamed{Name: "lower"}, MoveNode{Node: 1, Rotation: quarterTurn})
	// A bone comes before the others, and the sleeve has a new name and comes last.
	renumbered := strings.NewReplacer("(0) BDW[1](0) BDW[2](0)", "(1) BDW[1](1) BDW[2](1)", "(1) BDW[1](1) BDW[2](1)", "(2) BDW[1](2) BDW[2](2)", "ParentIndex(0)", "ParentIndex(1)", "sleeve", "cuff")
	in.load("DMF1\n<Bone> Name(extra)\n"+renumbered.Replace(armBones+armGlove+armSleeve), Reload{})
	in.wantSelected("after a reload", "glove", "lower")
	if hidden := in.instance().Shown().Hidden; !slices.Equal(hidden, []bool{false, true}) {
		t.Errorf("hidden is %v", hidden)
	}
	in.send(clickOn(0.9, 0.8))
	in.wantSelected("the glove, still turned", "glove")

	in.load("DMF1\n"+armSleeve+armSleeve, Reload{})
	in.send(world.Select{Item: world.Item{Kind: world.MeshItem, Index: 1}})
	in.load("DMF1\n"+armGlove+armSleeve+armSleeve, Reload{})
	if got := in.instance().Selection.Indices(world.MeshItem); !slices.Equal(got, []int{2}) || len(in.instance().Selection.Isolated) > 0 {
		t.Errorf("the second of two namesakes became %v, with %v isolated", got, in.instance().Selection.Isolated)
	}
	if err := in.try(world.SelectNamed{Name: "boot"}); err == nil || !strings.Contains(err.Error(), `"boot"; it has glove, sleeve`) {
		t.Errorf("got %v", err)
	}
}

func TestASelectedMorphTargetShows(t *testing.T) {
	// One accessor holds (0, 0, 0), (1, 0, 0) and (0, 1, 0), as the triangle and as its target.
	in := inspect(t, "morph.gltf", `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
		"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`)
	for _, step := range []struct {
		command command
		side    float32
	}{{world.Select{Item: slices.Collect(in.instance().Items.OfKind(world.MorphItem))[0]}, 2}, {world.SetMorphWeight{Weight: 0.25}, 1.25}, {world.Select{}, 1}} {
		in.send(step.command)
		in.wantNear(fmt.Sprintf("the size after %+v", step.command), in.instance().Measure().Bounds.Size(), mgl32.Vec3{step.side, step.side, 0})
	}
}

func TestFramingTheSelection(t *testing.T) {
	in := inspectArm(t)
	in.send(world.SelectNamed{Name: "glove"}, world.FrameSelection{})
	in.wantNear("the target", in.World.View.Camera.Target, mgl32.Vec3{1.5, 0.5, 0})
	if half := in.World.View.Camera.HalfHeight(); !(mgl32.Abs(half-0.5/0.7) < 1e-4) {
		t.Errorf("half the picture is %g high", half)
	}
}

func TestFramingLeavesRoomForShapesOnView(t *testing.T) {
	in := inspectArm(t)
	axes := [3]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	in.instance().Model.Orientation, in.instance().Model.Shapes = mgl32.Ident4(), []scene.Shape{{Radius: 3, Position: mgl32.Vec3{1, 4, 0}, Axes: axes}}
	in.send(world.SetOverlays{Show: scene.Shapes}, world.FrameAll{})
	in.wantNear("the middle of the arm and the sphere", in.World.View.Camera.Target, mgl32.Vec3{1, 3.5, 0})
}

func TestDraggedLightsStayUnderTheMouse(t *testing.T) {
	in := inspectArm(t)
	lights := &in.World.View.Lighting.Lights
	// The orbit's radius is 0.8 of the picture, so 0.48 is 0.6 of the way out.
	in.send(world.DragLight{Light: 0, X: 0.48}, world.DragLight{Light: 1, Y: -0.48, Behind: true}, world.DragLight{Light: 2, X: -3})
	in.wantNear("one in front", lights[0].Direction, mgl32.Vec3{0.6, 0, 0.8})
	in.wantNear("one behind", lights[1].Direction, mgl32.Vec3{0, -0.6, -0.8})
	in.wantNear("one past the rim", lights[2].Direction, mgl32.Vec3{-1, 0, 0})
	if in.World.LightHandles().At(0.48, 0, 0.02) != scene.None {
		t.Error("a light that is not drawn can be grabbed")
	}

	in.World.View.Camera, in.World.View.Show = scene.Camera{Yaw: 40, Pitch: 25, Distance: 5, FieldOfView: 32}, scene.Lights
	lights[3].Point, lights[3].Position = true, in.World.View.Camera.Axes().Col(2)
	in.send(world.Resize{Aspect: 1.5})
	for _, follow := range []bool{true, false} {
		in.World.View.Lighting.FollowCamera = follow
		for light, drag := range []world.DragLight{
			{Light: 0, X: 0.2, Y: 0.3}, {Light: 1, X: -0.3, Y: 0.1, Behind: true}, {Light: 2, Y: -0.6, Behind: true}, {Light: 3, X: 0.9, Y: -0.7},
		} {
			in.send(drag)
			if in.World.LightHandles().At(drag.X, drag.Y, 1e-3) != light || light < 3 && in.World.LightHandles().Behind(light) != drag.Behind {
				t.Errorf("after %+v the light is not there", drag)
			}
		}
	}
	if depth := lights[3].Position.Dot(in.World.View.Camera.Axes().Col(2)); !(mgl32.Abs(depth-1) < 1e-4) {
		t.Errorf("the point light's depth went from 1 to %g", depth)
	}
}
