package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// firstReleaseSetup has every key that the first release could save.
func firstReleaseSetup(s *scene.Setup) {
	fly, bite, movement := scene.State{Name: "FLY"}, scene.State{Name: "BITE é", Next: "FLY"}, scene.State{Name: scene.MovementState}
	flap, snap, glide := fly.NewSequence("flap"), bite.NewSequence("@0"), movement.NewSequence("flap")
	flap.Chance, flap.Looping, flap.Blend, flap.Speed = 0.25, true, 0.2, 1.5
	snap.Priority, snap.AlwaysTrigger, snap.MustFinish, snap.Node, snap.Duration = 3, true, true, "arm é", 0.5
	glide.MinSpeed = 4
	fly.Sequences, bite.Sequences, movement.Sequences = []scene.Sequence{flap}, []scene.Sequence{snap}, []scene.Sequence{glide}
	s.States = []scene.State{fly, bite, movement}

	s.Hidden = []string{"@1"}
	s.Attachments = []scene.Attachment{{Name: "lamp", Path: "a lamp.obj", Node: "arm é", Offset: mgl32.Vec3{0, 0, 1}, Turn: mgl32.Vec3{90, 0, 0}, Scale: 2}}
	surface := scene.NewSurface("@0")
	surface.Opacity, surface.UVSets[scene.DiffuseMap] = 0.5, 0
	s.Surfaces = []scene.Surface{surface}
	s.Animations = []string{"more/dive.md5anim"}
	s.Relinks = []scene.Relink{{Texture: "wood", Path: "oak.png"}}
	flex := scene.NewFlex("wing", "@0")
	flex.Amount, flex.Strength, flex.Sway, flex.Start = 0.5, 4, 6, 0.25
	flex.Gravity, flex.Wind, flex.Anchors = mgl32.Vec3{0, -1, 0}, mgl32.Vec3{2, 0, 0}, []mgl32.Vec3{{0, 1, 0}}
	s.Deformers = scene.Deformers{Flexes: []scene.Flex{flex}, Splines: []scene.Spline{{Name: "spine", Bones: []string{"root", "arm é"}}}}
}

// besideTheBat are the files that firstReleaseSetup names.
var besideTheBat = files{"bat.md5mesh": twoMeshes, "a lamp.obj": "v 0 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\n", "more/dive.md5anim": md5Anim, "oak.png": pixels(red)}

// stored returns a file that commit dbfd1cc wrote.
func stored(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "first-release", name))
	must(t, err)
	return string(data)
}

func TestWhatTheFirstReleaseSavedOpensWhole(t *testing.T) {
	var want scene.Setup
	firstReleaseSetup(&want)
	for info, path := range map[string]string{
		"bat.md5mesh.dei": filepath.Join(bat.with(besideTheBat).with(files{"bat.md5mesh.dei": stored(t, "bat.md5mesh.dei")}).write(t), "bat.md5mesh"),
		"Info.dei":        filepath.Join(batPack("").with(besideTheBat).with(files{"Info.dei": stored(t, "Info.dei")}).under("org.ex.pack").write(t), "org.ex.pack"),
	} {
		model, err := loadAsset(t, path, "")
		must(t, err)
		if !model.Equal(&want) {
			t.Errorf("%s: got %+v\nwant %+v", info, model.Setup, want)
		}
		made, _, err := change(t, path, "", func(s *scene.Setup) { s.States[1].Sequences[0].Priority = 4 })
		must(t, err)
		wantEqual(t, "the files that an edit writes", len(made.Files), 1)
		for _, data := range made.Files {
			wantEqual(t, info+" after an edit", string(data), strings.Replace(stored(t, info), "priority = 3", "priority = 4", 1))
		}
	}
}

func TestAPackageThatTheFirstReleaseExportedOpens(t *testing.T) {
	model := files{"org.ex.pack": stored(t, "exported.pack")}.load(t, "org.ex.pack")
	wantNoProblem(t, model)
	flap := model.States[0].Sequences[0]
	wantEqual(t, "its state", fmt.Sprint(model.States[0].Name, " ", flap.Clip, " ", flap.Priority, flap.Looping), "FLY flap 2 true")
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	wantPoints(t, "its pose", corners(t, model, "flap", 0.5), corners(t, sidecar("").load(t, "bat.md5mesh"), "flap", 0.5)...)
}
