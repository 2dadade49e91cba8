//go:build !noassimp

package format_test

import (
	_ "embed"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

const hasAssimp = true

//go:embed testdata/skin.fbx
var skinFBX string

func TestFBXThroughAssimp(t *testing.T) {
	for name, given := range map[string]files{
		"a.fbx": {"a.fbx": skinFBX}, "wrong 100% 名.OBJ": {"wrong 100% 名.OBJ": skinFBX}, "a.zip": {"a.zip": files{"in/a.fbx": skinFBX}.zipped(t)},
	} {
		model := given.load(t, name)
		wantEqual(t, "problems", len(model.Diagnostics), 1)
		wantProblem(t, model.Diagnostics, "weights-sum", "1 vertices") // the file has such a one on purpose
		wantEqual(t, "format", model.Format, "fbx")
		wantEqual(t, "duration", model.Clips[0].Duration, 1)
		wantPoints(t, name, corners(t, model, "rig|slide", 0.25),
			mgl32.Vec3{1, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{1, 1, 0}, mgl32.Vec3{0, 10, 0}, mgl32.Vec3{2, 10, 0}, mgl32.Vec3{0, 12, 0})
		wantEqual(t, "uv, from the top", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.5, 0.75})
		wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, red)
		wantEqual(t, "colour under a texture", model.MaterialOf(0, scene.None).Color, mgl32.Vec4{1, 1, 1, 1})
	}
}

func TestAPackageDrawsARigidMeshFromItsRawVertices(t *testing.T) {
	model := files{"a.fbx": skinFBX, "Info": metadata + "asset model.thing.a { path = a.fbx  render { pass p { meshes <rigid> } } }"}.loadPack(t)
	wantPoints(t, "corners", corners(t, model, "@0", 0.5), mgl32.Vec3{0, 0, 0}, mgl32.Vec3{2, 0, 0}, mgl32.Vec3{0, 2, 0})
}

func TestAssimpGetsSideFilesOutOfAnArchive(t *testing.T) {
	// Valve's format keeps each clip in a file of its own, and lists them in a third.
	skeleton := "version 1\nnodes\n0 \"root\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\n"
	model := files{"a.zip": files{
		"a.smd":           skeleton + "end\ntriangles\nskin.png\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\nend\n",
		"a_animation.txt": "slide SLIDE.smd\n", "slide.smd": skeleton + "time 1\n0 5 0 0 0 0 0\nend\n", "skin.png": pixels(blue),
	}.zipped(t)}.load(t, "a.zip")
	if model.FindClip("slide") == scene.None {
		t.Errorf("got the clips %q", clipNames(model))
	}
	wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, blue)
}

func TestAssimpsRefusalNamesTheFile(t *testing.T) {
	files{"a.fbx": skinFBX[:900]}.refuse(t, "a.fbx", "Assimp cannot read it")
	files{"notes.txt": "Not a model at all."}.refuse(t, "notes.txt", "Assimp cannot read it")
}
