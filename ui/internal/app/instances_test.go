package app

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

func TestInstancesHaveTheirOwnStatesUnderOneClock(t *testing.T) {
	b := newFixture(t, true, demoPack)
	b.do(Open{Paths: []string{b.path(demoPack)}, Alongside: true})
	playing := func() (all string) {
		for _, in := range b.World.Instances {
			all += fmt.Sprintf("%s at %.1f; ", in.Playback.Run.Lanes()[0].Playing.Clip, in.Playback.Run.Time())
		}
		return all
	}
	b.do(world.Seek{Seconds: 1}, world.Trigger{State: "WALK"}, world.SelectNamed{Name: "head"})
	b.World.Advance(0.5)
	want(t, "what plays", playing(), "idle at 1.5; walk at 1.5; ")
	first, second := b.World.Instances[0], b.World.Instances[1]
	want(t, "the selections", [2]int{len(first.Selection.Items), len(second.Selection.Items)}, [2]int{0, 1})
	want(t, "that the second stands to the right", second.Measure().Bounds.Center()[0] > first.Measure().Bounds.Max[0], true)

	b.do(setPriority("PAIN", 4))
	b.replace(demoInfo, "priority = 5", "priority = 9")
	b.await("both to reload", func() bool {
		return !slices.ContainsFunc(b.World.Instances, func(in *world.Instance) bool { return in.Model == first.Model || in.Model == second.Model })
	})
	want(t, "what plays afterwards", playing(), "idle at 1.5; walk at 1.5; ")
	b.do(world.Activate{ID: first.ID})
	want(t, "the one document, in the first", [2]int{b.priority("PAIN"), b.priority("DEATH")}, [2]int{4, 9})
}

func TestEachInstanceHasItsOwnDocumentAndIsPicked(t *testing.T) {
	b := startIn(t, demoCopy(t), false)
	b.do(Open{Paths: []string{b.write("a.obj", square)}})
	b.do(Open{Paths: []string{b.write("b.obj", square)}, Alongside: true})
	b.do(world.LookFrom{Viewpoint: world.Front}, world.Pick{X: -0.5})
	want(t, "the one that was clicked", b.Active().Asset.ID, "a.obj")
	b.do(ShowMeshes{Meshes: []int{0}}, CloseFile{Entry: b.Active().Entry})
	b.answer("Save")
	want(t, "what is left", fmt.Sprint(len(b.World.Instances), b.Active().Asset.ID, b.instance().Materials.Hidden), "1b.obj[false]")
	want(t, "the sidecars", [2]bool{b.exists("a.obj.dei"), b.exists("b.obj.dei")}, [2]bool{true, false})
}

// describe tells all that a picture of a world depends on.
func describe(w *world.World) string {
	text := fmt.Sprint(w.Clock, w.View)
	for _, in := range w.Instances {
		text += fmt.Sprint(in.Pose().Matrices, *in.Shown(), in.Marks(), in.Copies(), in.Playback.Clip, in.Playback.Run.Lanes()[0].Playing)
		text += fmt.Sprint(anim.Points(in.Model, in.Pose(), in.Materials)) // with the springs
	}
	return text
}

func TestACloneShowsTheSameAndSharesNothing(t *testing.T) {
	b := newFixture(t, false, demoPack)
	head := b.instance().Model.FindNode("head")
	b.do(world.SetCopies{Count: 3}, world.SelectNamed{Name: "head"}, world.Isolate{On: true}, MoveNode{Node: head, Rotation: quarterTurn},
		world.SendInput{Input: anim.SetValue{Path: "body.uGlossiness", Value: 5}}, world.Trigger{State: "WALK"}, world.SetRange{Range: world.Range{To: 0.5}})
	b.play(0.7, 60) // so that the springs have been round the range, and are as no seek makes them
	before, clone := describe(b.World), b.World.Clone()
	want(t, "that the clone shows the same", describe(clone) == before, true)

	steps := fmt.Sprint(b.Active().Document.History.Names())
	b.must(clone.Do(world.ResetPose{}, world.Select{}, world.Isolate{}, world.ShowParts{Meshes: []int{0}}, world.SetCopies{Count: 1}, world.RevertPasses{},
		world.Trigger{State: "DEATH"}, world.Seek{Seconds: 3}, world.Orbit{Yaw: 30}))
	want(t, "that the world is as it was", describe(b.World) == before, true)
	want(t, "its undo steps", fmt.Sprint(b.Active().Document.History.Names()), steps)
}

func TestWrongArgumentsAreRefusedAndChangeNothing(t *testing.T) {
	nan, inf := float32(math.NaN()), math.Inf(1)
	wrong := []command{
		world.Seek{Seconds: inf}, world.Seek{Seconds: math.NaN()}, world.Seek{Seconds: 1e12}, world.Step{Frames: math.MaxInt}, world.SetSpeed{Factor: -1},
		world.SetRange{Range: world.Range{To: inf}}, world.PlayClip{Clip: "@99"}, world.Trigger{State: "FLY"}, world.SendInput{},
		world.Schedule{Inputs: []world.TimedInput{{Input: anim.EnterState{State: "WALK"}}, {Input: anim.EnterState{State: "FLY"}}}},
		world.MoveInput{Index: 9}, world.MoveInput{Seconds: inf}, world.SelectInput{Index: 9}, world.Shake{Up: nan},
		world.Select{Item: world.Item{Kind: world.MeshItem, Index: 2}}, world.Select{Item: world.Item{Kind: 99}},
		world.Select{Item: world.Item{Kind: world.MorphItem, Part: -1}}, world.SetMorphWeight{Weight: nan}, world.Pick{X: nan},
		world.PoseNode{Node: -1}, MoveNode{Node: 999, Rotation: quarterTurn}, MoveNode{}, world.SetDetail{Level: 3}, world.SetReflection{Index: 9},
		world.SetCopies{}, world.SetOnionSkin{Skin: world.OnionSkin{Count: -1}}, world.SetRootMotion{Motion: 9}, world.SetUpAxis{Axis: 9},
		world.SetShading{Shading: 99}, world.SetFilter{Filter: 3}, world.SetUVSet{Set: -1}, world.SetFog{Fog: scene.Fog{Length: nan}}, world.DragLight{Light: 4},
		world.Orbit{Yaw: nan}, world.Pan{Up: nan}, world.Zoom{Steps: nan}, world.Resize{}, world.LookFirstPerson{},
		world.Activate{ID: 9}, world.SetPosition{Position: mgl32.Vec3{nan}},
		document.Edit{}, document.AddStates{Clips: []int{99}}, document.AddSequence{State: "WALK", Clip: -1}, document.RenameState{From: "FLY", To: "A"},
		document.Attach{Path: "a.obj", Node: "wing"}, document.EditAttachment{}, document.RemoveAttachment{Name: "head"}, document.AddSpline{Chain: []int{999}},
		document.EditFlex{}, document.SetAnchor{Flex: "antenna", Anchor: -1}, document.RemoveDeformer{Name: "wing"},
		document.Edit{Change: func(setup *scene.Setup) { setup.States[0].Sequences[0].Blend = inf }},
		ShowMeshes{Meshes: []int{0, 2}}, AddFlex{Meshes: []int{2}}, Relink{}, Show{}, AddClips{}, CloseFile{}, ExportModel{Name: "a.glb", Scale: nan},
		SetTessellation{},
	}
	b := newFixture(t, false, demoPack)
	before := describe(b.World)
	for _, c := range wrong {
		if err := b.try(c); err == nil || describe(b.World) != before || b.Active().Document.Unsaved() {
			t.Fatalf("%T%+v gives %v", c, c, err)
		}
	}
	empty := startIn(t, b.folder, false)
	for _, c := range append(wrong, Save{}, Undo{}, DiscardEdits{}, PlaceAnchor{}, Browse{}, world.ResetStates{}) {
		if err := empty.try(c); err == nil && c != (world.SelectInput{Index: 9}) {
			t.Errorf("with no model, %T%+v is accepted", c, c)
		}
	}
}
