package app

import (
	"fmt"
	"slices"
	"testing"

	"plinth/ui/internal/diff"
	"plinth/ui/internal/world"
)

func (b *fixture) awaitChanges() (list []diff.Change, text string) {
	b.Helper()
	b.await("the list of changes", func() (ready bool) {
		list, ready = b.Changes()
		return ready
	})
	for _, change := range list {
		text += fmt.Sprintf("%s %s %s; ", change.Status, change.Kind, change.Name)
	}
	return list, text
}

func TestTwoVersionsShareTimeAndTriggers(t *testing.T) {
	b, later := newFixture(t, false, demoPack), &fixture{TB: t, folder: demoCopy(t)}
	later.replace(demoPack+"/pip_walk.md5anim", "frame 3 {\n\t0 0 0 0 0 0\n\t0 0 15.872", "frame 3 {\n\t0 0 0 0 0 0\n\t0 0 18.872")
	b.add(demoLamp)
	b.do(world.Activate{ID: b.World.Instances[0].ID}, world.Trigger{State: "ATTACK"}, CompareWith{Model: ModelRef{Path: later.path(demoPack)}})
	want(t, "what plays", b.clipsOnView(), "attack attack")
	b.do(world.Activate{ID: b.World.Instances[1].ID}, world.Trigger{State: "DEATH"})
	want(t, "after a trigger of the later one", b.clipsOnView(), "death death")
	b.do(world.SelectInput{Index: 2}, world.RemoveInput{})
	want(t, "without it again", b.clipsOnView(), "attack attack")

	b.do(setPriority("PAIN", 4))
	changes, text := b.awaitChanges()
	want(t, "the changes", text, "changed clip walk; changed state PAIN; ")
	b.do(world.ShowChange{Change: changes[0]}, world.SetComparison{Heat: true}, world.Seek{Seconds: 0.03})
	want(t, "what a click on the clip plays", b.clipsOnView(), "walk walk")
	want(t, "how far anything is apart where the keys agree", b.World.Heat().Peak, 0)
	b.do(world.Seek{Seconds: 0.1})
	heat := b.World.Heat()
	want(t, "how far the hips have raised the body in frame 3", fmt.Sprintf("%.2f", heat.Peak*slices.Max(heat.Values[0])), "3.00")

	b.do(world.ShowChange{Change: changes[1]})
	want(t, "what a click on the state plays", b.clipsOnView(), "pain pain")
	b.do(world.EndComparison{}, world.Activate{ID: b.World.Instances[0].ID}, world.Trigger{State: "DEATH"})
	want(t, "as two models", b.clipsOnView(), "death pain")
}

func TestVersionsKeepTheirOriginsAndArePickedOnTheirSide(t *testing.T) {
	b := startIn(t, t.TempDir(), false)
	b.write("a.obj", square)
	b.open("a.obj")
	b.do(CompareWith{Model: ModelRef{Path: b.write("b.obj", square)}}, world.LookFrom{Viewpoint: world.Front})
	b.do(world.SetComparison{Mode: world.Wiped, Wipe: 0.5})
	want(t, "where the later stands", b.World.Instances[1].Stance, world.Stance{})
	for x, name := range map[float32]string{-0.1: "a.obj", 0.1: "b.obj"} {
		b.do(world.Pick{X: x})
		want(t, "the one that is clicked", b.Active().Asset.ID, name)
	}
	b.do(world.SwapVersions{}, SaveArrangement{Name: b.path("c.plinth")})
	b.open("a.obj")
	want(t, "that opening ends the comparison", b.World.Comparison == nil, true)
	b.open("c.plinth")
	want(t, "the saved comparison", fmt.Sprint(b.World.Comparison.Mode == world.Wiped, " ", b.Active().Asset.ID), "true b.obj")
}

func TestBothVersionsAreEquallyFarFromTheCamera(t *testing.T) {
	b := startIn(t, t.TempDir(), false)
	b.write("a.obj", square)
	b.open("a.obj")
	b.do(world.Orbit{Yaw: 120}, CompareWith{Model: ModelRef{Path: b.write("b.obj", square)}})
	axes := b.World.View.Camera.Axes()
	apart := b.World.Instances[1].Position.Sub(b.World.Instances[0].Position).Normalize()
	if right := apart.Dot(axes.Col(0)); right < 0.9999 {
		t.Errorf("the later stands along %v, and the picture's right is %v", apart, axes.Col(0))
	}
}
