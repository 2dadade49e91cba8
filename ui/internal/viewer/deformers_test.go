package viewer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// antenna returns the posed vertices of the demo's mesh that flexes.
func (b *bench) antenna() []mgl32.Vec3 {
	return anim.Deform(nil, b.Subject.Model, b.Subject.Pose(), b.Subject.Model.Parts[1])
}

func apart(a, b []mgl32.Vec3) (most float32) {
	for i := range a {
		if distance := a[i].Sub(b[i]).Len(); !(distance <= most) {
			most = distance
		}
	}
	return most
}

func (b *bench) play(seconds float64, rate int) {
	for range int(math.Round(seconds * float64(rate))) {
		b.Advance(1 / float64(rate))
	}
}

func TestPlayingOnAndScrubbingShowTheSameSprings(t *testing.T) {
	for _, rate := range []int{10, 60, 145} {
		b := newBench(t, false, demoPack)
		b.do(Schedule{Cues: []Cue{{anim.EnterState{State: "WALK"}, 0}, {anim.EnterState{State: "PAIN"}, 0.8}, {anim.Shift{Offset: mgl32.Vec3{9}, Seconds: 0.1}, 0.9}}})
		b.play(1.2, rate)
		played := b.antenna()
		b.do(Seek{Seconds: 5}, Seek{Seconds: 1.2})
		if distance := apart(played, b.antenna()); !(distance < 1e-3) {
			t.Errorf("at %d frames a second, they are %v apart", rate, distance)
		}
		if b.do(RemoveDeformer{Name: "antenna"}); apart(played, b.antenna()) < 1 {
			t.Error("the springs do too little to tell")
		}
	}
}

func TestSpringsCarryOnThroughALoopAndAPause(t *testing.T) {
	b := newBench(t, false, demoPack)
	b.do(PlayClip{Clip: "walk"})
	b.play(1.7, 60) // two laps of 0.8 s, and a little
	played := b.antenna()
	if b.do(SetPlaying{On: false}); !slices.Equal(played, b.antenna()) {
		t.Error("pausing moved the springs")
	}
	if b.do(Seek{Seconds: 1.7}); !(apart(played, b.antenna()) < 1e-3) {
		t.Errorf("the third lap is %v from that time, sought", apart(played, b.antenna()))
	}
	if b.do(Seek{Seconds: 0.1}); apart(played, b.antenna()) < 0.05 {
		t.Error("the first lap, which begins at rest, is no different")
	}
}

func TestAShakeIsInTheLogAndDiesAway(t *testing.T) {
	in := inspectArm(t)
	tip := func() mgl32.Vec3 {
		return anim.Deform(nil, in.Subject.Model, in.Subject.Pose(), in.Subject.Model.Parts[1])[1]
	}
	in.send(Select{Item: Item{Kind: MeshItem, Index: 1}})
	in.send(AddFlex{Meshes: in.Subject.FlexCandidates()})
	flex, rest := in.Subject.Draft.Setup.Deformers.Flexes[0], tip()
	want(t, "the flex", flex.Name+" "+flex.Meshes[0], "glove glove")
	in.send(PlaceAnchor{Flex: "glove", X: 1.25 / 2, Y: 0.25 / 2})
	in.wantNear("the anchor", in.Subject.Anchors()[0], mgl32.Vec3{1.25, 0.25, 0})

	in.send(Shake{Up: 0.1}, Shake{Up: 0.25}) // the picture is 4 high
	in.Advance(2.0 / 30)
	// The move takes 2 tics, so the steps' targets are 35/60 and 1: the spring is at 0.0175, and then 0.0175 + 0.04575.
	in.wantNear("the farthest corner, two steps on", tip(), rest.Add(mgl32.Vec3{0, 0.06325, 0}))
	in.wantNear("the anchor, carried", in.Subject.Model.Meshes[0].Positions[0].Add(in.Subject.Pose().NodePlace(scene.None)), mgl32.Vec3{0, 1, 0})
	in.send(Shake{})
	for frames := 0; in.Moving(); frames++ {
		if in.Advance(1.0 / 60); frames > 1200 {
			t.Fatal("it never settles")
		}
	}
	if in.Subject.Time < 3 || tip().Sub(rest).Len() > 1e-3 {
		t.Errorf("it stopped after %v s, at %v", in.Subject.Time, tip())
	}
	in.send(Seek{Seconds: 1.0 / 30})
	in.wantNear("the corner, scrubbed back to the first step", tip(), rest.Add(mgl32.Vec3{0, 0.0175, 0}))
}

func TestDeformersAreEditedUndoneAndSaved(t *testing.T) {
	b := newBench(t, false, demoPack)
	before, flex := b.read(demoInfo), b.Subject.Draft.Setup.Deformers.Flexes[0]
	flex.Sway = 101
	if err := b.Do(EditFlex{Flex: flex}); err == nil || !strings.Contains(err.Error(), "sway is 101") || b.Subject.Draft.Unsaved() {
		t.Errorf("a sway of 101 gives %v", err)
	}
	flex.Sway = 40
	b.do(EditFlex{Flex: flex}, SelectNamed{Name: "tail2"})
	if err := b.Do(AddSpline{Chain: b.Subject.SelectedChain()}); err == nil || !strings.Contains(err.Error(), "in another spline") {
		t.Errorf("a second spline on the tail gives %v", err)
	}
	b.do(Select{}, SelectNamed{Name: "shoulder.L"})
	b.do(AddSpline{Chain: b.Subject.SelectedChain()}, RemoveDeformer{Name: "tail"}, Undo{}, Save{})
	wanted := strings.Replace(before, "sway = 14", "sway = 40", 1)
	wanted = strings.Replace(wanted, "tail4> }\n", "tail4> }\n        spline shoulder_L { bones <shoulder.L, elbow.L, hand.L> }\n", 1)
	want(t, "the Info file", b.read(demoInfo), wanted)
	want(t, "the body's segments", len(b.Subject.Pose().Bends[b.Subject.Model.Parts[0]].Segments), 4+3)
}

func TestTessellatingAgainKeepsTheViewAndTheEdits(t *testing.T) {
	b := newBench(t, false, demoPack)
	plain := b.Subject.Measure().Triangles
	b.do(RemoveDeformer{Name: "tail"}, Seek{Seconds: 0.5})
	for _, divisions := range []int{5, 4, 2} { // as a slider does, with no wait between
		b.must(b.Do(SetTessellation{anim.Tessellation{Divisions: divisions, Smooth: true}}))
	}
	b.do()
	want(t, "triangles", b.Subject.Measure().Triangles, 4*plain)
	want(t, "the time", b.Subject.Time, 0.5)
	want(t, "unsaved", b.Subject.Draft.Unsaved(), true)
	b.do(SetTessellation{anim.Tessellation{Divisions: 2}})
	want(t, "triangles, no longer smooth", b.Subject.Measure().Triangles, plain)
}

func TestAnOnlyMeshIsAnchoredAtItsBaseWhicheverWayIsUp(t *testing.T) {
	in := inspect(t, "a.obj", "v 0 0 0\nv 2 0 6\nv 0 4 0\nf 1 2 3\n")
	for axis, base := range map[Axis]mgl32.Vec3{YUp: {1, 0, 3}, ZUp: {1, 2, 0}} {
		in.send(SetUp{Axis: axis}, AddFlex{Meshes: in.Subject.FlexCandidates()})
		in.wantNear("the anchor", in.Subject.Draft.Setup.Deformers.Flexes[0].Anchors[0], base)
		in.send(Undo{})
	}
}
