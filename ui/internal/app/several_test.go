package app

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

const demoLamp = "rigged_lamp.dmf"

func (b *fixture) add(names ...string) {
	b.Helper()
	var add AddToView
	for _, name := range names {
		add.Models = append(add.Models, ModelRef{Path: b.path(name)})
	}
	b.do(add)
}

// clipsOnView names the clip of each instance.
func (b *fixture) clipsOnView() string {
	var clips []string
	for _, in := range b.World.Instances {
		clip := in.Playback.Clip
		if clip == scene.None {
			clip = in.Playback.Run.RootClip()
		}
		if clip == scene.None {
			clips = append(clips, "-")
		} else {
			clips = append(clips, in.Model.ClipName(clip))
		}
	}
	return strings.Join(clips, " ")
}

func TestATriggerGoesToTheSelectedModelsOrToAll(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.add(demoLamp, demoPack, demoPack)
	all := b.World.Instances
	b.do(world.Trigger{State: "WALK"})
	want(t, "with the latest selected", b.clipsOnView(), "idle - idle walk")
	b.do(world.SelectInstance{ID: all[0].ID, Toggle: true}, world.Trigger{State: "ATTACK"})
	want(t, "with two selected", b.clipsOnView(), "attack - idle attack")
	b.do(world.Pick{X: 0.99, Y: 0.99}, world.Trigger{State: "DEATH"})
	want(t, "after a click on the background", b.clipsOnView(), "death - death death")
	want(t, "that a state of none is refused", b.try(world.Trigger{State: "FLY"}) != nil, true)
	b.do(world.ResetStates{})
	want(t, "after a reset", b.clipsOnView(), "idle - idle idle")
}

func TestAClipDoesNotRewindTheOthers(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.World.Advance(1)
	b.do(world.Trigger{State: "DEATH"})
	b.World.Advance(4)
	b.add(demoModel)
	b.do(world.PlayClip{Clip: "attack"})
	b.World.Advance(0.25)
	want(t, "what plays", fmt.Sprint(b.clipsOnView(), " at ", b.World.Clock.Time), "death attack at 5.25")

	alone := newFixture(t, false, demoModel)
	alone.do(world.PlayClip{Clip: "attack"}, world.Seek{Seconds: 0.25})
	in, hand := b.instance(), len(b.instance().Model.Nodes)/2
	want(t, "that the clip is a quarter of a second in", in.Pose().NodePlace(hand).Sub(in.Position).Sub(alone.instance().Pose().NodePlace(hand)).Len() < 1e-3, true)
}

func TestFirstStatesDoNotRewindTheOthers(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.World.Advance(2)
	b.do(world.Trigger{State: "WALK"})
	b.add(demoModel)
	b.do(document.AddStates{Clips: []int{b.instance().Model.FindClip("pain")}})
	want(t, "what plays", fmt.Sprint(b.clipsOnView(), " at ", b.World.Clock.Time), "walk pain at 2")
}

func TestMovingAModelAndChoosingItsUnit(t *testing.T) {
	b := startIn(t, t.TempDir(), false)
	b.write("a.obj", "v 0 0 0\nv 4 0 0\nv 0 2 0\nf 1 2 3\n")
	b.open("a.obj")
	b.add("a.obj")
	inLine := b.instance().Measure().Bounds
	b.do(world.MoveInstance{Degrees: 90, Gesture: 1}, world.MoveInstance{Translation: mgl32.Vec3{0, 0, 5}, Gesture: 1})
	turned := b.instance().Measure().Bounds
	want(t, "that it has turned about its middle", turned.Center().Sub(inLine.Center()).ApproxEqualThreshold(mgl32.Vec3{0, 0, 5}, 1e-2), true)
	want(t, "its depth", math.Round(float64(turned.Size()[2])), 4)
	b.do(Undo{})
	want(t, "its place after one undo", b.instance().Measure().Bounds, inLine)

	b.do(world.SetUnit{Metres: 0.01}, world.Activate{ID: b.World.Instances[0].ID}, world.SetUnit{Metres: 0.001})
	second := b.World.Instances[1]
	want(t, "2 cm in millimetres", second.Measure().Bounds.Size()[1], 20)
	b.do(RemoveFromView{ID: b.instance().ID})
	want(t, "its own coordinates, once it is alone", second.Measure().Bounds, scene.Bounds{Max: mgl32.Vec3{4, 2, 0}})
}

func TestAScaledAndTurnedModelPosesAlike(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.add(demoPack)
	b.do(world.SetUnit{Metres: 1}, world.SelectInstance{}, world.Trigger{State: "ATTACK"}, world.Seek{Seconds: 0.5})
	first, second := b.World.Instances[0], b.World.Instances[1]
	b.do(world.Activate{ID: first.ID}, world.SetUnit{Metres: 0.025}, world.Activate{ID: second.ID}, world.MoveInstance{Degrees: 70})
	back, farthest := second.StandMatrix().Inv(), float32(0)
	own := anim.Points(first.Model, first.Pose(), first.Materials) // with the springs and the spline
	for i, point := range anim.Points(second.Model, second.Pose(), second.Materials) {
		farthest = max(farthest, scene.TransformPoint(&back, point).Sub(own[i]).Len())
	}
	if second.Unit.Scale != 40 || farthest > 0.01 {
		t.Errorf("at a scale of %g, a vertex is off by %g", second.Unit.Scale, farthest)
	}
}

func TestTriggersSurviveALookAtAnotherModel(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.World.Advance(1)
	b.do(world.Trigger{State: "WALK"})
	b.World.Advance(0.5)
	b.open(demoLamp)
	b.open(demoPack)
	want(t, "back from the lamp", fmt.Sprint(b.clipsOnView(), " at ", b.World.Clock.Time), "walk at 1.5")
	b.do(CloseFile{Entry: b.Active().Entry})
	b.open(demoPack)
	want(t, "after closing the file", fmt.Sprint(b.clipsOnView(), " at ", b.World.Clock.Time), "idle at 0")
}

func TestAFileThatFailsLeavesTheOthersToBeAdded(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.must(b.try(AddToView{Models: []ModelRef{{Path: b.path("gone.obj")}, {Path: b.path(demoLamp)}}}))
	err := b.Wait(b.Context())
	want(t, "the models", b.clipsOnView(), "idle -")
	want(t, "that it is told", err != nil && strings.Contains(err.Error(), "gone.obj"), true)
}

// standing tells what an arrangement is to keep.
func (b *fixture) standing() string {
	w := b.World
	text := fmt.Sprintln(b.clipsOnView(), w.Clock.Time, w.Clock.Playing, w.View.Camera, w.View.Show)
	for _, in := range w.Instances {
		text += fmt.Sprintf("%s %v %v %v %v %.3f\n", b.Source(in).Asset.ID, in.Stance, in.Unit, in.Lighting, in.Playback.Run.Seed(), in.Pose().NodePlace(3))
	}
	return text
}

func TestAnArrangementOfVersion1OpensAndIsSavedAgain(t *testing.T) {
	b := startIn(t, demoCopy(t), false)
	kept, err := os.ReadFile("testdata/version1.plinth")
	b.must(err)
	b.write("a.plinth", "\ufeff"+strings.ReplaceAll(string(kept), "\n", "\r\n"))
	b.open("a.plinth")
	w := b.World
	want(t, "what plays", fmt.Sprint(b.clipsOnView(), w.Clock.Time, w.Clock.Playing, w.Instances[0].Playback.Run.Seed()), "death walk -1.5 false 7")
	second := w.Instances[1]
	want(t, "where the second stands", second.Stance, world.Stance{Position: mgl32.Vec3{80, 0, -20}, Yaw: -90})
	want(t, "its clip's start and its unit", fmt.Sprint(second.Playback.ClipStart, second.Unit.Metres), "1.25 0.0508")
	want(t, "its light", second.Lighting.Lights[0].Point && second.Lighting.Lights[0].Range == 50 && second.Lighting.Ambient[0] == 0.5, true)
	want(t, "the camera", w.View.Camera, scene.Camera{Target: mgl32.Vec3{10, 30, 0}, Yaw: 10, Pitch: 5, Distance: 400, FieldOfView: 40})
	want(t, "the overlays", w.View.Show, scene.HumanFigure|scene.HeightScale)

	before := b.standing()
	b.must(os.Mkdir(b.path("sub"), 0o755))
	b.do(SaveArrangement{Name: b.path("sub/b.plinth")})
	b.open(demoLamp)
	b.do(BringBack{})
	want(t, "what is brought back", b.standing(), before)

	moved := startIn(t, filepath.Join(t.TempDir(), "moved"), false)
	b.must(os.CopyFS(moved.folder, os.DirFS(b.folder)))
	b.must(os.RemoveAll(b.path(demoPack)))
	moved.open("sub/b.plinth")
	want(t, "what opens in another folder", moved.standing(), before)

	b.must(b.try(Open{Paths: []string{b.path("sub/b.plinth")}}))
	err = b.Wait(b.Context())
	want(t, "what opens without two of its files", fmt.Sprint(b.clipsOnView(), strings.Count(fmt.Sprint(err), demoPack)), "-2")
}

func TestAnArrangementOpensWithoutWhatIsGone(t *testing.T) {
	b := startIn(t, demoCopy(t), false)
	name := b.write("a.plinth", `{"version": 1, "time": 1, "models": [{"file": "`+demoPack+`", "clip": "fly", "inputs": ["0 trigger FLY", "0.5 trigger WALK"]}]}`)
	b.must(b.try(Open{Paths: []string{name}}))
	told := fmt.Sprint(b.Wait(b.Context()))
	want(t, "what plays", b.clipsOnView(), "walk")
	want(t, "that both are told of", strings.Contains(told, `no state "FLY"`) && strings.Contains(told, `the clip "fly"`), true)
}

func TestAFaultyArrangementIsRefused(t *testing.T) {
	b := newFixture(t, false, demoPack)
	for text, message := range map[string]string{
		"{\n\"version\": 1,,":                                     "a.plinth: line 2: ",
		`{"version": 2, "models": 5}`:                             "of version 2",
		`{"models": [{}]}`:                                        `no "version"`,
		`{"version": 1}`:                                          "it lists 0 models",
		`{"version": 1, "models": [{"yaw": "left"}]}`:             "models.yaw",
		`{"version": 1, "models": [{}], "time": 1e30}`:            "the time must be",
		`{"version": 1, "models": [{}], "up": "w"}`:               `no axis "w"`,
		`{"version": 1, "models": [{}], "camera": {}}`:            "fov",
		`{"version": 1, "models": [{}], "comparison": {}}`:        "models in a comparison",
		`{"version": 1, "models": [{}, {"metres_per_unit": -1}]}`: "models[1]: a unit",
	} {
		if err := b.try(Open{Paths: []string{b.write("a.plinth", text)}}); err == nil || !strings.Contains(err.Error(), message) || b.clipsOnView() != "idle" {
			t.Errorf("%s gives %v, and leaves %s", text, err, b.clipsOnView())
		}
	}
}
