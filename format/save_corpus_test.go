package format_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/scene"
)

func loadReal(t *testing.T, name string) *scene.Model {
	t.Helper()
	model, err := loadAsset(t, filepath.Join(corpus(t), name), "")
	must(t, err)
	return model
}

func TestExportedGLBsAreValidAndKeepTheReferencePoses(t *testing.T) {
	exported, top := map[string]*scene.Model{}, t
	var names []string
	for line := range bytes.Lines([]byte(contentOf(t, filepath.Join(corpus(t), "poses.jsonl")))) {
		var want referencePose
		must(t, json.Unmarshal(line, &want))
		t.Run(fmt.Sprintf("%s %s %g", want.File, want.Clip, want.Time), func(t *testing.T) {
			if exported[want.File] == nil {
				source := loadReal(t, want.File)
				saved := save(top, source, fmt.Sprint(len(names), ".glb"))
				exported[want.File], names = reopen(t, saved), append(names, saved.Files[0])
				exported[want.File].Format = source.Format // which says how exact the count of triangles is
				wantEqual(t, "clips", clipNames(exported[want.File]), clipNames(source))
			}
			want.check(t, exported[want.File])
		})
	}
	wantEqual(t, "the validator's errors", khronosErrors(t, names...), "")
}

// These have no reference poses, so they are held against their sources.
func TestRealModelsKeepTheirClips(t *testing.T) {
	const player = "md3/tremulous-bsuit-player/models/players/human_bsuit/lower.md3"
	var glbs []string
	for name, targets := range map[string]string{
		"md2/dolphin/dolphin.md2": ".glb .md2", "mdl/librequake/dog.mdl": ".glb .md2 .md3", player: ".glb",
		"md3/tremulous-acid-tube/models/tremulous/buildables/acid_tube/acid_tube.md3": ".glb .md3",
		"md5/unvanquished-marauder/models/players/level2/body.md5mesh":                ".md5mesh",
		"gltf/Fox/glTF/Fox.gltf": ".md5mesh .md3", "fbx/Quaternius-Robot/Robot.fbx": ".md5mesh", "dae/thinmatrix-cowboy/model.dae": ".glb .md5mesh",
		"pack/barrel.pack": ".glb", "pack/hud.chaingun.pack": ".glb", "pack/pinky-spectre.pack": ".glb",
	} {
		if strings.HasSuffix(name, ".dae") && !hasAssimp {
			continue
		}
		source := loadReal(t, name)
		for ext := range strings.FieldsSeq(targets) {
			saved := save(t, source, "a"+ext)
			model := reopen(t, saved)
			wantEqual(t, name+" clips as "+ext, len(model.Clips), len(source.Clips))
			if ext == ".glb" {
				glbs = append(glbs, saved.Files[0])
			}
			for i, clip := range source.Clips[:min(len(source.Clips), 4)] {
				theirs := fmt.Sprint("@", i)
				if ext == ".md5mesh" && clip.Name != "" {
					theirs = strings.ReplaceAll(clip.Name, "|", "_")
				}
				seconds := min(0.5, float64(int(clip.Duration*2))/2) // a frame at any usual rate
				wantSamePose(t, fmt.Sprint(name, " as ", ext, " in ", clip.Name), frontCorners(t, model, theirs, seconds), frontCorners(t, source, fmt.Sprint("@", i), seconds), 0.005)
			}
			if source.Format == "md2" && ext == ".md2" {
				wantEqual(t, "the frames' names", slices.EqualFunc(model.Meshes[0].Targets, source.Meshes[0].Targets, func(a, b scene.Target) bool { return a.Name == b.Name }), true)
			}
		}
	}
	wantEqual(t, "the validator's errors", khronosErrors(t, glbs...), "")
}

// Every corner is compared, so the helmet, the swords and the shields, which are rigid meshes on bones, are too.
func TestTheKnightKeepsEveryPoseInAPackage(t *testing.T) {
	source := loadReal(t, "gltf/KayKit-Knight/Knight.glb")
	model := reopen(t, save(t, source, "org.ex.knight.pack"))
	wantNoProblem(t, model)
	wantSamePose(t, "at rest", frontCorners(t, model, "", 0), frontCorners(t, source, "", 0), 0.001)
	for _, clip := range source.Clips {
		seconds := 0.4 * clip.Duration
		wantSamePose(t, clip.Name, frontCorners(t, model, strings.ToLower(clip.Name), seconds), frontCorners(t, source, clip.Name, seconds), 0.002)
	}
}
