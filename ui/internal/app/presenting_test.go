package app

import (
	"fmt"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/world"
)

// dolly has a camera that lies on its side, and flies from z = 4 to z = 8 in a second.
func dolly() *world.World {
	rest := scene.Transform{Rotation: mgl32.QuatRotate(mgl32.DegToRad(90), mgl32.Vec3{0, 0, 1}), Scale: mgl32.Vec3{1, 1, 1}}
	model := &scene.Model{
		Orientation: mgl32.Ident4(), Materials: []scene.Material{scene.NewMaterial("")},
		Meshes:  []scene.Mesh{{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}}},
		Parts:   []scene.Part{{Node: scene.None, Skin: scene.None}},
		Nodes:   []scene.Node{scene.NewNode("rig", scene.None, rest)},
		Cameras: []scene.NodeCamera{{FieldOfView: mgl32.DegToRad(90)}},
		Clips:   []scene.Clip{{Name: "fly", Duration: 1, FrameRate: 30, Channels: []scene.Channel{{Times: []float32{0, 1}, Values: []float32{0, 0, 4, 0, 0, 8}}}}},
	}
	w := world.New(world.Config{Interactive: true})
	w.Add(world.Content{Model: model, Setup: &model.Setup})
	return w
}

func wantProjected(t *testing.T, w *world.World, aspect float32, point mgl32.Vec3, wanted mgl32.Vec2) {
	t.Helper()
	if at, _ := w.View.Camera.Project(point, aspect); !(at.Sub(wanted).Len() < 1e-4) {
		t.Errorf("%v is drawn at %v, want %v", point, at, wanted)
	}
}

func TestTheViewFollowsAFileCameraUntilItIsMoved(t *testing.T) {
	w, b := dolly(), &fixture{TB: t}
	b.must(w.Do(world.LookThrough{}, world.Seek{Seconds: 0.25}, world.Resize{Aspect: 2}, world.FramePoses{Always: true}))
	wantProjected(t, w, 2, mgl32.Vec3{0, 5, 0}, mgl32.Vec2{0.5, 0}) // from 5 away, with +Y to the right

	b.must(w.Do(world.Orbit{Yaw: 1}, world.Orbit{Yaw: -1}, world.Seek{Seconds: 0.75}))
	want(t, "the camera", world.LookingThrough(w), scene.None)
	wantProjected(t, w, 2, mgl32.Vec3{0, 5, 0}, mgl32.Vec2{0, 1})
	want(t, "an absent camera is refused", w.Do(world.LookThrough{Camera: 1}) != nil, true)
}

func TestCroppingKeepsWhatTheGuideHolds(t *testing.T) {
	w, b := dolly(), &fixture{TB: t}
	b.must(w.Do(world.SetCamera{Camera: scene.Camera{Distance: 4, FieldOfView: 90}}, world.SetGuide{Aspect: 2}))
	corner := mgl32.Vec3{4, 2, 0} // of the guide, which is half as high as the square view
	wantProjected(t, w, 1, corner, mgl32.Vec2{1, 0.5})
	b.must(w.Do(world.CropToGuide{}, world.Resize{Aspect: 2}))
	wantProjected(t, w, 2, corner, mgl32.Vec2{1, 1})

	w = dolly()
	b.must(w.Do(world.LookFrom{Viewpoint: world.Front}, world.SetGuide{Aspect: 0.5}))
	wantProjected(t, w, 1, mgl32.Vec3{1, 0, 0}, mgl32.Vec2{0.4, 0}) // framed to 0.8 of the guide's width
}

func TestASavedEnvironmentComesBack(t *testing.T) {
	b := startIn(t, t.TempDir(), false)
	b.must(os.WriteFile(b.path("sky.hdr"), []byte("#?RADIANCE\n\n-Y 1 +X 2\n\x80\x00\x00\x80\x00\x00\x80\x7f"), 0o644))
	view := &b.World.View
	describe := func() string {
		return fmt.Sprintf("%s %v %v %v %v %v %v", view.Environment.Panorama.Name, view.Environment.Rotation, view.Environment.Blur,
			view.Background.Kind == scene.EnvironmentBackground, view.ToneMap == scene.AgXToneMap, view.Exposure, view.Bloom)
	}
	b.do(InWorld(world.SetPanorama{Panorama: world.Environments[3].Value()}))
	plain := EnvironmentOf(view)
	b.do(OpenEnvironment{b.path("sky.hdr")}, InWorld(world.TurnEnvironment{Degrees: 30}, world.BlurEnvironment{Blur: 0.5},
		world.SetToneMap{ToneMap: scene.AgXToneMap}, world.SetExposure{Stops: -2}, world.SetBloom{Strength: 0.25}))
	b.await("the file", func() bool { return view.Environment.Panorama.Name == "sky.hdr" })
	outdoors := EnvironmentOf(view)

	b.do(RestoreEnvironment{plain})
	want(t, "a painted one", describe(), "overcast 0 0 false false 0 0")
	b.do(RestoreEnvironment{outdoors})
	b.await("the file again", func() bool { return describe() == "sky.hdr 30 0.5 true true -2 0.25" })
}
