package format_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
)

func withDeformers(blocks string) files {
	return files{
		"ear.obj":     "o ear\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
		"ear.obj.dei": "asset model.thing.ear {\n    path = \"ear.obj\"\n    deform {\n" + blocks + "\n    }\n}\n",
	}
}

func TestDeformKeys(t *testing.T) {
	model := withDeformers(`flex plain { meshes <ear> }
		flex ears { meshes <ear, @1>  flex = 2  strength = 30  sway = 0  start = 0.5  gravity <0, -9.8, 0>  wind <1, 0, 0>
		            anchor <0, 1, 0, 4, 5, 6>  weights = Red }
		spline tail { bones <a, "b.L", c> }`).load(t, "ear.obj")
	wantNoProblem(t, model)
	want := scene.Deformers{
		Flexes: []scene.Flex{{Name: "plain", Meshes: []string{"ear"}, Amount: 1, Strength: 3, Sway: 7}, {
			Name: "ears", Meshes: []string{"ear", "@1"}, Amount: 2, Strength: 30, Start: 0.5, Gravity: mgl32.Vec3{0, -9.8, 0}, Wind: mgl32.Vec3{1, 0, 0},
			Anchors: []mgl32.Vec3{{0, 1, 0}, {4, 5, 6}}, Weights: scene.RedWeights,
		}},
		Splines: []scene.Spline{{Name: "tail", Bones: []string{"a", "b.L", "c"}}},
	}
	if !model.Deformers.Equal(want) || model.Deformers.Splines[0].Origin.Line != 7 {
		t.Errorf("got %+v", model.Deformers)
	}
}

func TestFlexKeysOutOfRangeAreRefusedByName(t *testing.T) {
	for setting, message := range map[string]string{
		"flex = 1001": "flex is 1001, and must be from 0 to 1000", "strength = -3": "strength is -3", "sway = 100.5": "sway is 100.5", "start = -1": "start is -1",
		"gravity <0, 1e20, 0>": "gravity is 1e+20", "anchor <1, 2>": "anchor has 2 numbers", "weights = pink": `weights is "pink"`,
	} {
		model := withDeformers("flex ears { meshes <ear>\n"+setting+" }").load(t, "ear.obj")
		wantProblem(t, model.Diagnostics, "flex-range", "line 5", `flex "ears"`, message)
		if !model.Deformers.Equal(scene.Deformers{Flexes: []scene.Flex{scene.NewFlex("ears", "ear")}}) {
			t.Errorf("%s gives %+v", setting, model.Deformers)
		}
	}
	for _, word := range []string{"nan", "inf", "1e999"} {
		model := withDeformers("flex ears { meshes <ear>  sway = "+word+" }").load(t, "ear.obj")
		if len(model.Diagnostics) != 1 || !strings.Contains(model.Diagnostics[0].Message, "sway is") || model.Deformers.Flexes[0].Check() != nil {
			t.Errorf("%s gives %+v and %+v", word, model.Deformers, model.Diagnostics)
		}
	}
}

func TestSavingDeformersChangesOnlyTheirKeys(t *testing.T) {
	saved := func(f files, edit func(d *scene.Deformers)) string {
		t.Helper()
		root := f.write(t)
		catalog, err := format.Open(t.Context(), filepath.Join(root, "ear.obj"), format.Options{})
		must(t, err)
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		after, sidecar := model.Clone(), filepath.Join(root, "ear.obj.dei")
		edit(&after.Deformers)
		change, err := catalog.Assets[0].ChangeSetup(&model.Setup, &after)
		must(t, err)
		must(t, os.WriteFile(sidecar, change.Files[sidecar], 0o644))
		if again, err := loadAsset(t, filepath.Join(root, "ear.obj"), ""); err != nil || !again.Deformers.Equal(after.Deformers) {
			t.Fatalf("it reads back as %+v, %v", again, err)
		}
		return string(change.Files[sidecar])
	}
	before := withDeformers("        flex ears { meshes <ear>  sway = 9 }  # soft\n        spline old { bones <a, b> }")
	got := saved(before, func(d *scene.Deformers) {
		d.Flexes[0].Sway, d.Flexes[0].Anchors = 12.5, []mgl32.Vec3{{1, 2, 3}}
		d.Splines = []scene.Spline{{Name: "tail", Bones: []string{"c", "d 1"}}}
	})
	want := withDeformers("        flex ears { meshes <ear>  sway = 12.5  anchor <1, 2, 3> }  # soft\n        spline tail { bones <c, \"d 1\"> }")
	wantEqual(t, "the sidecar", got, want["ear.obj.dei"])

	got = saved(files{"ear.obj": before["ear.obj"]}, func(d *scene.Deformers) { d.Flexes = append(d.Flexes, scene.NewFlex("ears", "ear")) })
	if !strings.Contains(got, "    deform {\n        flex ears { meshes <ear> }\n    }\n") {
		t.Errorf("a new sidecar is\n%s", got)
	}
}
