package app

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// antenna returns the posed vertices of the demo's mesh that flexes.
func (b *fixture) antenna() []mgl32.Vec3 {
	return anim.Deform(nil, b.instance().Model, b.instance().Pose(), b.instance().Model.Parts[1])
}

func apart(a, b []mgl32.Vec3) (most float32) {
	for i := range a {
		if distance := a[i].Sub(b[i]).Len(); !(distance <= most) {
			most = distance
		}
	}
	return most
}

func (b *fixture) play(seconds float64, rate int) {
	for range int(math.Round(seconds * float64(rate))) {
		b.World.Advance(1 / float64(rate))
	}
}

func TestPlayingOnAndScrubbingShowTheSameSprings(t *testing.T) {
	for _, rate := range []int{10, 60, 145} {
		b := newFixture(t, false, demoPack)
		b.do(world.Schedule{Inputs: []world.TimedInput{{Input: anim.EnterState{State: "WALK"}, Seconds: 0}, {Input: anim.EnterState{State: "PAIN"}, Seconds: 0.8}, {Input: anim.Shift{Offset: mgl32.Vec3{9}, Seconds: 0.1}, Seconds: 0.9}}})
		b.play(1.2, rate)
		played := b.antenna()
		b.do(world.Seek{Seconds: 5}, world.Seek{Seconds: 1.2})
		if distance := apart(played, b.antenna()); !(distance < 1e-3) {
			t.Errorf("at %d frames a second, they are %v apart", rate, distance)
		}
		b.do(document.RemoveDeformer{Name: "antenna"})
		if apart(played, b.antenna()) < 1 {
			t.Error("the springs do too little to tell")
		}
	}
}

func TestSpringsCarryOnThroughALoopAndAPause(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(world.PlayClip{Clip: "walk"})
	b.play(1.7, 60) // two laps of 0.8 s, and a little
	played := b.antenna()
	b.do(world.SetPlaying{On: false})
	if !slices.Equal(played, b.antenna()) {
		t.Error("pausing moved the springs")
	}
	b.do(world.Seek{Seconds: 1.7})
	if !(apart(played, b.antenna()) < 1e-3) {
		t.Errorf("the third lap is %v from that time, sought", apart(played, b.antenna()))
	}
	b.do(world.Seek{Seconds: 0.1})
	if apart(played, b.antenna()) < 0.05 {
		t.Error("the first lap, which begins at rest, is no different")
	}
}

func TestAShakeIsInTheLogAndDiesAway(t *testing.T) {
	in := inspectArm(t)
	tip := func() mgl32.Vec3 {
		return anim.Deform(nil, in.instance().Model, in.instance().Pose(), in.instance().Model.Parts[1])[1]
	}
	in.send(world.Select{Item: world.Item{Kind: world.MeshItem, Index: 1}})
	in.send(AddFlex{Meshes: in.instance().FlexCandidates()})
	flex, rest := in.instance().Setup.Deformers.Flexes[0], tip()
	want(t, "the flex", flex.Name+" "+flex.Meshes[0], "glove glove")
	in.send(PlaceAnchor{Flex: "glove", X: 1.25 / 2, Y: 0.25 / 2})
	in.wantNear("the anchor", in.instance().Anchors()[0], mgl32.Vec3{1.25, 0.25, 0})

	in.send(world.Shake{Up: 0.1}, world.Shake{Up: 0.25}) // the picture is 4 high
	in.World.Advance(2.0 / 30)
	// The move takes 2 tics, so the steps' targets are 35/60 and 1: the spring is at 0.0175, and then 0.0175 + 0.04575.
	in.wantNear("the farthest corner, two steps on", tip(), rest.Add(mgl32.Vec3{0, 0.06325, 0}))
	in.wantNear("the anchor, carried", in.instance().Model.Meshes[0].Positions[0].Add(in.instance().Pose().NodePlace(scene.None)), mgl32.Vec3{0, 1, 0})
	in.send(world.Shake{})
	for frames := 0; in.World.Moving(); frames++ {
		in.World.Advance(1.0 / 60)
		if frames > 1200 {
			t.Fatal("it never settles")
		}
	}
	if in.World.Clock.Time < 3 || tip().Sub(rest).Len() > 1e-3 {
		t.Errorf("it stopped after %v s, at %v", in.World.Clock.Time, tip())
	}
	in.send(world.Seek{Seconds: 1.0 / 30})
	in.wantNear("the corner, scrubbed back to the first step", tip(), rest.Add(mgl32.Vec3{0, 0.0175, 0}))
}

func TestDeformersAreEditedUndoneAndSaved(t *testing.T) {
	b := newFixture(t, false, demoPack)
	before, flex := b.read(demoInfo), b.instance().Setup.Deformers.Flexes[0]
	flex.Sway = 101
	if err := b.try(document.EditFlex{Flex: flex}); err == nil || !strings.Contains(err.Error(), "sway is 101") || b.Active().Document.Unsaved() {
		t.Errorf("a sway of 101 gives %v", err)
	}
	flex.Sway = 40
	b.do(document.EditFlex{Flex: flex}, world.SelectNamed{Name: "tail2"})
	if err := b.try(document.AddSpline{Chain: b.instance().SelectedChain()}); err == nil || !strings.Contains(err.Error(), "in another spline") {
		t.Errorf("a second spline on the tail gives %v", err)
	}
	b.do(world.Select{}, world.SelectNamed{Name: "shoulder.L"})
	b.do(document.AddSpline{Chain: b.instance().SelectedChain()}, document.RemoveDeformer{Name: "tail"}, Undo{}, Save{})
	wanted := strings.Replace(before, "sway = 14", "sway = 40", 1)
	wanted = strings.Replace(wanted, "tail4> }\n", "tail4> }\n        spline shoulder_L { bones <shoulder.L, elbow.L, hand.L> }\n", 1)
	want(t, "the Info file", b.read(demoInfo), wanted)
	want(t, "the body's segments", len(b.instance().Pose().Bends[b.instance().Model.Parts[0]].Segments), 4+3)
}

func TestTessellatingAgainKeepsTheViewAndTheEdits(t *testing.T) {
	b := newFixture(t, false, demoPack)
	plain := b.instance().Measure().Triangles
	b.do(document.RemoveDeformer{Name: "tail"}, world.Seek{Seconds: 0.5})
	for _, divisions := range []int{5, 4, 2} { // as a slider does, with no wait between
		b.must(b.try(SetTessellation{anim.Tessellation{Divisions: divisions, Smooth: true}}))
	}
	b.do()
	want(t, "triangles", b.instance().Measure().Triangles, 4*plain)
	want(t, "the time", b.World.Clock.Time, 0.5)
	want(t, "unsaved", b.Active().Document.Unsaved(), true)
	b.do(SetTessellation{anim.Tessellation{Divisions: 2}})
	want(t, "triangles, no longer smooth", b.instance().Measure().Triangles, plain)
}

func TestAnOnlyMeshIsAnchoredAtItsBaseWhicheverWayIsUp(t *testing.T) {
	in := inspect(t, "a.obj", "v 0 0 0\nv 2 0 6\nv 0 4 0\nf 1 2 3\n")
	for axis, base := range map[world.Axis]mgl32.Vec3{world.YUp: {1, 0, 3}, world.ZUp: {1, 2, 0}} {
		in.send(world.SetUpAxis{Axis: axis}, AddFlex{Meshes: in.instance().FlexCandidates()})
		in.wantNear("the anchor", in.instance().Setup.Deformers.Flexes[0].Anchors[0], base)
		in.send(Undo{})
	}
}
