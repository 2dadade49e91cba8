package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/ui/internal/world"
)

func (b *fixture) wantTriggers(when, wanted string) {
	b.Helper()
	var triggers []string
	for seconds, input := range b.instance().Playback.Run.Inputs() {
		triggers = append(triggers, fmt.Sprintf("%s@%.0f", input.(anim.EnterState).State, seconds))
	}
	want(b, "the triggers "+when, strings.Join(triggers, " "), wanted)
}

func TestMovingAndDeletingTriggersIsUndoneAndTriggeringIsNot(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("WALK", 7), world.Schedule{Inputs: []world.TimedInput{{Input: anim.EnterState{State: "WALK"}, Seconds: 1}, {Input: anim.EnterState{State: "PAIN"}, Seconds: 1}}})
	b.do(world.MoveInput{Index: 0, Seconds: 2, Gesture: 1}, world.MoveInput{Index: 1, Seconds: 3, Gesture: 1}, world.SelectInput{Index: 0}, world.RemoveInput{})
	b.do(world.Seek{Seconds: 4}, world.Trigger{State: "DEATH"}, Reload{})
	b.wantTriggers("after the changes", "WALK@3 DEATH@4")
	b.do(Undo{})
	b.wantTriggers("without the deletion", "PAIN@1 WALK@3 DEATH@4")
	b.do(Undo{})
	b.wantTriggers("without the drag", "WALK@1 PAIN@1 DEATH@4")
	want(t, "the edit before them", b.priority("WALK"), 7)

	b.do(world.Seek{Seconds: 0}, world.Trigger{State: "ATTACK"}, Undo{Redo: true}, Undo{Redo: true})
	b.wantTriggers("redone", "ATTACK@0 WALK@3 DEATH@4")
}

func TestAResetIsUndoneUntilTheNextTrigger(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(setPriority("WALK", 7), world.Seek{Seconds: 1}, world.Trigger{State: "WALK"}, world.Seek{Seconds: 2}, world.ResetStates{}, world.ResetStates{}, Undo{})
	b.wantTriggers("brought back", "STAND@0 WALK@1")
	want(t, "the time", b.World.Clock.Time, 2)
	want(t, "the notice", b.TakeNotice(), "Undid resetting the states.")
	b.do(Undo{Redo: true}, world.Seek{Seconds: 3}, world.Trigger{State: "PAIN"}, Undo{})
	b.wantTriggers("since the reset", "STAND@0 PAIN@3")
	want(t, "the notice", b.TakeNotice(), "Undid a priority.")
}

func TestRevertingThePassesKeepsTheTriggersAndIsUndone(t *testing.T) {
	b := newFixture(t, false, demoPack)
	b.do(world.Seek{Seconds: 1}, world.Trigger{State: "WALK"}, world.SendInput{Input: anim.SetValue{Path: "body.uGlossiness", Value: 5}}, world.SendInput{Input: anim.SwitchPass{Pass: "body"}}, world.Seek{Seconds: 2})
	b.do(world.RevertPasses{})
	b.wantTriggers("that are left", "STAND@0 WALK@1")
	want(t, "the package's glossiness", b.instance().Playback.Run.Value("body.uGlossiness"), 90)
	want(t, "whether the pass is drawn", b.instance().Materials.Passes[0].Enabled, true)
	want(t, "the time", b.World.Clock.Time, 2)
	b.do(Undo{})
	want(t, "the glossiness that was tried", b.instance().Playback.Run.Value("body.uGlossiness"), 5)
}

func TestPosingByHandIsUndoneThroughAReload(t *testing.T) {
	in := inspectArm(t)
	slide := func(gesture int) command {
		return MoveNode{Node: 1, Rotation: mgl32.QuatIdent(), Translation: mgl32.Vec3{0, 1, 0}, Gesture: gesture}
	}
	wantElbow := func(when string, y float32) {
		t.Helper()
		in.wantNear("the elbow "+when, in.instance().Pose().NodePlace(in.instance().Model.FindNode("lower")), mgl32.Vec3{1, y, 0})
	}
	in.send(slide(1), slide(2), slide(2), world.ResetPose{})
	in.load("DMF1\n<Bone> Name(spare)\n"+strings.Replace(armBones, "ParentIndex(0)", "ParentIndex(1)", 1)+armSleeve, Reload{})
	wantElbow("let go", 0)
	in.send(Undo{})
	wantElbow("before that", 3)
	in.send(Undo{})
	wantElbow("before the second drag", 1)
	in.send(Undo{Redo: true})
	wantElbow("after it again", 3)

	in.load("DMF1\n"+armSleeve, Open{Paths: []string{in.path}})
	undo, redo := in.Active().Document.History.Names()
	want(t, "the steps of a model that was opened afresh", undo+redo, "")
}
