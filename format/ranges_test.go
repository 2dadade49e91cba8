package format_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
)

// onNodes puts the triangle on the nodes that name mesh 0.
func onNodes(nodes string) *gltfFile { return newGLTF().triangle("").with(`"nodes":[` + nodes + `]`) }

func TestKeysPastADayAreLeftOut(t *testing.T) {
	for _, tc := range []struct {
		times   []float32
		message string
	}{
		{[]float32{-1, 0, 2, 1e12}, "1e+12 s"},
		{[]float32{-1, 0, 2, 3e38}, "3e+38 s"},
		{[]float32{-3e38, 0, 2, 86401}, "3e+38 s"},
	} {
		model := onNodes(`{"mesh":0}`).floats("SCALAR", 4, tc.times...).floats("VEC3", 4, 9, 0, 0, 0, 0, 0, 8, 0, 0, 99, 0, 0).
			moving("go", "translation", "LINEAR", 0).load(t)
		wantProblem(t, model.Diagnostics, "clip-too-long", `clip "go"`, tc.message, "86400")
		wantEqual(t, "the duration", model.Clips[0].Duration, 2)
		wantPoints(t, "a quarter of the way", corners(t, model, "go", 0.5)[:1], mgl32.Vec3{2, 0, 0})
		wantPoints(t, "long after the end", corners(t, model, "go", 1e12)[:1], mgl32.Vec3{8, 0, 0})
		for _, name := range []string{"a.md2", "a.md5mesh", "a.glb"} {
			_, err := format.Save(t.Context(), filepath.Join(t.TempDir(), name), model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model)})
			must(t, err)
		}
	}
}

func TestAClipOfADayIsKeptAndTooLongForFrames(t *testing.T) {
	model := onNodes(`{"mesh":0}`).floats("SCALAR", 2, 0, 86400).floats("VEC3", 2, 0, 0, 0, 8, 0, 0).moving("go", "translation", "LINEAR", 0).load(t)
	wantNoProblem(t, model)
	wantEqual(t, "the duration", model.Clips[0].Duration, 86400)
	for _, name := range []string{"a.md2", "a.md5mesh"} {
		_, err := format.Save(t.Context(), filepath.Join(t.TempDir(), name), model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model), FrameRate: 1000})
		wantKind(t, err, format.ErrLimit)
	}
}

func TestAModelTooLargeOrTooSmallToDrawIsRefused(t *testing.T) {
	for nodes, pieces := range map[string][]string{
		`{"name":"body","mesh":0,"scale":[0,0,0]}`:                                            {`node "body"`, "scale of 0 leaves nothing to see"},
		`{"name":"body","mesh":0,"scale":[0,1,0]}`:                                            {`node "body"`, "scale of 0 leaves nothing to see"},
		`{"name":"root","children":[1],"scale":[1e-30,1e-30,1e-30]},{"mesh":0}`:               {`node "root"`, "scale of 1e-30"},
		`{"name":"body","mesh":0,"scale":[1e20,1e20,1e20]}`:                                   {`node "body"`, "scale of 1e+20", "limit of 1e+18"},
		`{"name":"body","mesh":0,"scale":[-3e38,1,1]}`:                                        {`node "body"`, "scale of 3e+38"},
		`{"mesh":0},{"name":"empty","scale":[3e38,3e38,3e38]}`:                                {`node "empty"`, "scale of 3e+38"},
		`{"mesh":0},{"name":"far","mesh":0,"translation":[0,3e38,0]}`:                         {`node "far"`, "translation of 3e+38"},
		`{"name":"a","children":[1],"scale":[1e11,1e11,1e11]},{"mesh":0,"scale":[1e9,1,1e9]}`: {`node "a"`, "scale of 1e+11", "3e+20 units"},
	} {
		f := files{"a.glb": onNodes(nodes).glb()}
		f.refuse(t, "a.glb", pieces...)
		_, err := loadAsset(t, filepath.Join(f.write(t), "a.glb"), "")
		wantKind(t, err, format.ErrLimit)
	}
	files{"a.obj": "v 0 0 0\nv 1e20 0 0\nv 0 1 0\nf 1 2 3\n"}.refuse(t, "a.obj", "vertex coordinate of 1e+20")
}

func TestASkinIsCollapsedByTheJointsThatHaveWeight(t *testing.T) {
	skinnedTo := func(joint uint8) files {
		return files{"a.glb": newGLTF().add(`"VEC4","componentType":5121,"count":3`, slices.Repeat([]uint8{joint, 0, 0, 0}, 3)).
			floats("VEC4", 3, slices.Repeat([]float32{1, 0, 0, 0}, 3)...).
			with(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],"skins":[{"joints":[1,2]}]`).
			with(`"nodes":[{"mesh":0,"skin":0},{"name":"root","children":[2]},{"name":"hips","scale":[0,0,0]}]`).glb()}
	}
	wantNoProblem(t, skinnedTo(0).load(t, "a.glb"))
	skinnedTo(1).refuse(t, "a.glb", `node "hips"`, "scale of 0")
}

func TestScalesThatCanBeDrawnOpen(t *testing.T) {
	for _, nodes := range []string{
		`{"mesh":0,"scale":[1e15,1e15,1e15]}`,
		`{"mesh":0,"scale":[1e-15,1e-15,1e-15]}`,
		`{"mesh":0,"scale":[1,1,0]}`,
		`{"mesh":0},{"mesh":0,"scale":[0,0,0]}`,
		`{"children":[1],"scale":[1e-20,1e-20,1e-20]},{"mesh":0,"scale":[1e20,1e20,1e20]}`,
	} {
		wantNoProblem(t, onNodes(nodes).load(t))
	}
}

func TestAModelThatAClipScalesUpOpensWithAWarning(t *testing.T) {
	model := onNodes(`{"name":"body","mesh":0,"scale":[0,0,0]}`).floats("SCALAR", 2, 0, 1).floats("VEC3", 2, 0, 0, 0, 4, 4, 4).
		moving("grow", "scale", "LINEAR", 0).load(t)
	wantProblem(t, model.Diagnostics, "scale-zero", `node "body"`)
	wantPoints(t, "a quarter of the way", corners(t, model, "grow", 0.25)[1:2], mgl32.Vec3{2, 0, 0})
}

func TestKeysTooLargeToDrawAreLeftOut(t *testing.T) {
	for _, path := range []string{"scale", "translation"} {
		for _, value := range []float32{1e10, 1e20, math.MaxFloat32} {
			for how, values := range map[string][]float32{
				"LINEAR":      {1, 1, 1, value, 1, 1},
				"CUBICSPLINE": slices.Concat(make([]float32, 6), []float32{value, 0, 0}, make([]float32, 9)),
			} {
				model := onNodes(`{"children":[1],"scale":[1e10,1e10,1e10]},{"name":"body","mesh":0}`).floats("SCALAR", 2, 0, 1).
					floats("VEC3", len(values)/3, values...).moving("go", path, how, 1).load(t)
				wantProblem(t, model.Diagnostics, "keys-too-large", `clip "go"`, path+` keys of node "body"`, fmt.Sprintf("%.3g", value))
				wantPoints(t, "at rest", corners(t, model, "go", 0.5)[1:2], mgl32.Vec3{2e10, 0, 0})
			}
		}
	}
}

func TestAVertexTooFarToDrawIsLeftOut(t *testing.T) {
	model := files{"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 3e38\nf 1 2 4\nf 1 2 3\n"}.load(t, "a.obj")
	wantProblem(t, model.Diagnostics, "vertices-invalid", "1e+18")
	wantPoints(t, "what is left", corners(t, model, "", 0), mgl32.Vec3{}, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0})
}

func TestAJoinedClipTellsOfItsLostKeys(t *testing.T) {
	clips := onNodes(`{"name":"body","mesh":0}`).floats("SCALAR", 2, 0, 1e12).floats("VEC3", 2, 0, 0, 0, 8, 0, 0).moving("go", "translation", "LINEAR", 0)
	catalog, err := format.Open(t.Context(), filepath.Join(files{"go.glb": clips.glb()}.write(t), "go.glb"), format.Options{})
	must(t, err)
	source, err := catalog.Assets[0].LoadClips(t.Context())
	must(t, err)
	joined, err := format.Join(onNodes(`{"name":"body","mesh":0}`).load(t), source)
	must(t, err)
	wantProblem(t, joined.Diagnostics, "clip-too-long", "go.glb")
}
