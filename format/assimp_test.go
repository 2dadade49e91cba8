//go:build !noassimp

package format_test

import (
	"testing"

	"plinth/scene"
)

const hasAssimp = true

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
	files{"a.x": "xof 0303txt 0032\nMesh {"}.refuse(t, "a.x", "Assimp cannot read it")
	files{"notes.txt": "Not a model at all."}.refuse(t, "notes.txt", "Assimp cannot read it")
}
