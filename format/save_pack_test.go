package format_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
)

func TestAModelAndItsStatesBecomeAPackage(t *testing.T) {
	source := maker{rand.New(rand.NewPCG(5, 5))}.model(false)
	body := &source.Meshes[0]
	body.Weights = body.Weights[:1]
	for v := range body.Positions {
		body.Weights[0].Weights[v] = mgl32.Vec4{0.4, 0.3, 0.2, 0.1}
	}
	source.Clips[0].Name, source.Clips[1].Name = "Rig|Walk.001", "Next"
	fast, byNumber := scene.NewSequence("Next"), scene.NewSequence("@1")
	fast.Priority, fast.Chance, byNumber.Node = 3, 0.25, `leg "left"`
	source.States = []scene.State{{Name: "WALK", Sequences: []scene.Sequence{scene.NewSequence("@0")}}, {Name: "RUN", Sequences: []scene.Sequence{fast, byNumber}}}

	saved := save(t, source, "org.ex.Bat_1.2.pack")
	wantEqual(t, "files", len(saved.Files), 1)
	model := reopen(t, saved)
	wantNoProblem(t, model)
	wantEqual(t, "asset, format and clips", model.Name+" "+model.Format+" "+clipNames(model), "model.thing.bat md5 clip_next rig_walk_001")
	var states []string
	for _, state := range model.States {
		for _, s := range state.Sequences {
			states = append(states, fmt.Sprint(state.Name, " ", s.Clip, " ", s.Priority, " ", s.Chance, " ", s.Node))
		}
	}
	wantEqual(t, "states", strings.Join(states, "|"), "WALK rig_walk_001 1 1 |RUN clip_next 3 0.25 |RUN @0 1 1 leg _left_")
	wantSamePose(t, "the walk", frontCorners(t, model, "rig_walk_001", 0.3), frontCorners(t, source, "@0", 0.3), 1e-3)
	wantEqual(t, "the first map", cornerColor(model, 0).G, 128)
	wantLoss(t, saved, "layers")
	wantLoss(t, save(t, maker{rand.New(rand.NewPCG(5, 5))}.model(false), "bat.pack"), "org.example.bat.pack", "no states", "4 weights")
}

func TestAPackageHasRoomFor64Bones(t *testing.T) {
	model := strip(1)
	for model.Parts = nil; len(model.Nodes) < 65; {
		model.Parts = append(model.Parts, scene.Part{Node: len(model.Nodes), Skin: scene.None})
		model.Nodes = append(model.Nodes, scene.Node{Parent: scene.None, Bone: true, Rest: scene.Identity(), Matrix: mgl32.Ident4()})
	}
	_, err := format.Save(t.Context(), filepath.Join(t.TempDir(), "org.a.pack"), model, saveOptions(model))
	if err == nil || !strings.Contains(err.Error(), "65 bones") {
		t.Errorf("got %v, want a refusal of 65 bones", err)
	}
	model.Parts = model.Parts[:64]
	wantEqual(t, "meshes", len(reopen(t, save(t, model, "org.a.pack")).Meshes), 64)
}

func TestAPackageTellsWhatItLeavesOfAnother(t *testing.T) {
	saved := save(t, batPack(`} requires <org.lib, "org.a org.b">  defsPath = defs  asset model.thing.imp { path = bat.md5mesh`).loadPack(t), "org.ex.bat.pack")
	wantLoss(t, saved, "other assets are left out: model.thing.imp", "not carried over: defsPath")
	problems := reopen(t, saved).Diagnostics
	wantProblem(t, problems, "package-missing", "org.lib")
	wantProblem(t, problems, "package-missing", "org.a org.b")
}
