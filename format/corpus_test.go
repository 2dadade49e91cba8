package format_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// corpus returns the folder of real models.
func corpus(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("PLINTH_CORPUS")
	if folder == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	return folder
}

// corpusWithAssimp is for a test that opens every format.
func corpusWithAssimp(t *testing.T) string {
	t.Helper()
	if !hasAssimp {
		t.Skip("some of the real models need Assimp")
	}
	return corpus(t)
}

// A referencePose was worked out by another program.
type referencePose struct {
	File, Clip     string
	Animation      string // a file whose clips join the model's
	Time, Duration float64
	Frame          int // at that time, where the file has whole frames
	Triangles      int
	Min, Max       [3]float64
	Area           float64
}

func TestReferencePoses(t *testing.T) { checkPoses(t, corpus(t)) }

func (want referencePose) load(t *testing.T, folder string) *scene.Model {
	model, err := loadAsset(t, filepath.Join(folder, want.File), "")
	must(t, err)
	if want.Animation == "" {
		return model
	}
	clips, err := loadAsset(t, filepath.Join(folder, want.Animation), "")
	must(t, err)
	model, err = format.Join(model, clips)
	must(t, err)
	return model
}

func (want referencePose) check(t *testing.T, model *scene.Model) {
	got := anim.Measure(model, posed(t, model, want.Clip, want.Time), anim.NewMaterialState(model))
	spare := 0
	if model.Format == "fbx" { // programs differ in how they cut polygons up
		spare = 2
	}
	if got.Triangles < want.Triangles-spare || got.Triangles > want.Triangles+spare {
		t.Errorf("%d triangles, want %d", got.Triangles, want.Triangles)
	}
	if want.Area > 0 && !(math.Abs(got.Area-want.Area) <= 0.01*want.Area) {
		t.Errorf("the area is %g, want %g", got.Area, want.Area)
	}
	slack := 0.005 * max(want.Max[0]-want.Min[0], want.Max[1]-want.Min[1], want.Max[2]-want.Min[2])
	for axis, origin := range model.Origin {
		low, high := origin+float64(got.Bounds.Min[axis]), origin+float64(got.Bounds.Max[axis])
		if !(math.Abs(low-want.Min[axis]) <= slack && math.Abs(high-want.Max[axis]) <= slack) {
			t.Errorf("axis %d runs from %g to %g, want %g to %g", axis, low, high, want.Min[axis], want.Max[axis])
		}
	}
	if want.Frame > 0 && model.Format != "md3" { // a Quake 3 player's clips each begin at a frame of their own
		if frame := want.Time * model.Clips[model.FindClip(want.Clip)].FrameRate; math.Abs(frame-float64(want.Frame)) > 1e-3 {
			t.Errorf("it is frame %g, want %d", frame, want.Frame)
		}
	}
	if want.Duration > 0 {
		if duration := model.Clips[model.FindClip(want.Clip)].Duration; math.Abs(duration-want.Duration) > 1e-3 {
			t.Errorf("the clip lasts %g s, want %g", duration, want.Duration)
		}
	}
}

// The real files' bounds are symmetric in Z, so only a corner shows that they were mirrored.
func TestRealDMFFiles(t *testing.T) {
	load := func(name string) *scene.Model {
		model, err := loadAsset(t, filepath.Join(corpus(t), "dmf", name), "")
		must(t, err)
		wantNoProblem(t, model)
		return model
	}
	test := load("Model_Test.dmf")
	wantEqual(t, "first corner", test.Meshes[0].Positions[0], mgl32.Vec3{-1, 0, 1})
	wantEqual(t, "its uv", test.Meshes[0].UVs[0][0], mgl32.Vec2{-1, 0.681793})
	wantEqual(t, "light map", filepath.Base(test.Materials[0].Maps[scene.LightMap].Image.Source), "MetalReflection.png")
	wantEqual(t, "the crate's hull", len(load("Model_Crate.dmf").Shapes[0].Points), 24)
	wantEqual(t, "the barrel's second shape", load("Model_Barrel.dmf").Shapes[1].HalfSize, mgl32.Vec3{0.136719, 0.078125, 0.136719})
}

func TestEveryRealPackageLoads(t *testing.T) {
	ids, catalog := assetIDs(t, filepath.Join(corpus(t), "pack"))
	for _, asset := range catalog.Assets {
		model, err := asset.Load(t.Context(), nil)
		must(t, err)
		for _, d := range model.Diagnostics {
			if d.Severity == scene.Error || strings.HasPrefix(d.Code, "texture-") {
				t.Errorf("%s: %+v", asset.ID, d)
			}
		}
		if asset.ID == "model.thing.sergeant" {
			var shown []string
			for part, visible := range anim.VisibleParts(model, anim.NewMaterialState(model)) {
				if visible {
					shown = append(shown, model.MeshName(model.Parts[part].Mesh))
				}
			}
			wantEqual(t, "the demon's meshes, with no blood", strings.Join(shown, " "), "mesh_eyes mesh_pinky")
		}
	}
	wantEqual(t, "has the demon", strings.Contains(ids, "model.thing.sergeant"), true)
}

// assimpFindsAMesh asks Assimp's own program.
func assimpFindsAMesh(t *testing.T, path string) bool {
	output, err := exec.CommandContext(t.Context(), "assimp", "info", path, "--raw").Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
	return err == nil && regexp.MustCompile(`(?m)^Meshes: +[1-9]`).Match(output)
}

// openAll opens each model under a folder on its own. One may fail only if Assimp finds no mesh in it either, or if its
// path holds a key of refusals: then the error must say that key's value.
func openAll(t *testing.T, folder string, refusals map[string]string) {
	opened := 0
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "invalid" {
			return cmp.Or(err, fs.SkipDir)
		}
		if entry.IsDir() || !format.Recognizes(path) {
			return nil
		}
		_, err = loadAsset(t, path, "")
		for part, message := range refusals {
			if strings.Contains(path, part) {
				if err == nil || !strings.Contains(err.Error(), message) {
					t.Errorf("%s: got %v, want %q", path, err, message)
				}
				return nil
			}
		}
		if err == nil {
			opened++
		} else if assimpFindsAMesh(t, path) {
			t.Error(err)
		}
		return nil
	}))
	if opened < 50 {
		t.Errorf("only %d models opened", opened)
	}
}

func TestEveryRealModelOpens(t *testing.T) {
	openAll(t, corpusWithAssimp(t), nil)
}

// Debian's assimp-testmodels is part of the corpus, though it lies elsewhere.
func TestAssimpsOwnModelsOpen(t *testing.T) {
	corpusWithAssimp(t)
	openAll(t, "/usr/share/assimp/models", map[string]string{
		// For these, Assimp makes up a mesh that shows the nodes.
		"lights.dae": "no mesh and no skeleton", "cameras.dae": "no mesh and no skeleton",
		// It has lost the CR of each CRLF in its binary data, and Assimp reads garbage after the first.
		"pond.0.ply": "cut off or damaged",
		// These are damaged on purpose.
		"IndexOutOfRange": "uses vertex", "BoxWithInfinites": "not a finite number",
	})
}

// The robot's glTF file has the linear colours of the same Blender scene.
func TestARealOldBlenderFileHasItsTwinsColours(t *testing.T) {
	robot, err := loadAsset(t, filepath.Join(corpus(t), "fbx/Quaternius-Robot/Robot.fbx"), "")
	must(t, err)
	twin, err := loadAsset(t, filepath.Join(corpus(t), "gltf/RobotExpressive/RobotExpressive.glb"), "")
	must(t, err)
	robot.Clips = nil
	colors := func(model *scene.Model) map[string]string {
		byName := map[string]string{}
		for _, material := range model.Materials {
			byName[material.Name] = fmt.Sprintf("%.3f", material.Color)
		}
		return byName
	}
	wantEqual(t, "as glTF", fmt.Sprint(colors(reopen(t, save(t, robot, "robot.glb")))), fmt.Sprint(colors(twin)))
}
