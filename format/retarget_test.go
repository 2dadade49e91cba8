package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plinth/scene"
)

func TestBoneMapsAreReadAndSaved(t *testing.T) {
	const body = `animations <"animations.md5anim">
	retarget "animations.md5anim" { bones <"mixamorig:Hips", root, "", "foot.L"> } # kept`
	path := filepath.Join(sidecar(body).with(files{"animations.md5anim": bat["bat_flap.md5anim"]}).write(t), "bat.md5mesh")
	model, err := loadAsset(t, path, "")
	must(t, err)
	wantNoProblem(t, model)
	wantEqual(t, "read", fmt.Sprint(model.Animations, model.Retargets), "[animations.md5anim] [{animations.md5anim [{mixamorig:Hips root} { foot.L}]}]")
	wantEqual(t, "the join", fmt.Sprint(model.Joins[0].Name, " ", filepath.Base(model.Joins[0].Path), " ", model.ClipName(model.Joins[0].Clips[0])), "animations.md5anim animations.md5anim animations")

	for _, retargets := range [][]scene.Retarget{
		{
			{File: "animations.md5anim", Bones: []scene.BonePair{{Source: "a b", Target: ""}}},
			{File: "../clips/run.v2.fbx", Bones: []scene.BonePair{{Source: "Bip01 L Thigh", Target: "thigh.L"}}},
		},
		{{File: "../clips/run.v2.fbx"}},
		nil,
	} {
		saved, _, err := change(t, path, "", func(s *scene.Setup) { s.Retargets = retargets })
		must(t, err)
		for name, data := range saved.Files {
			must(t, os.WriteFile(name, data, 0o644))
		}
		model, err = loadAsset(t, path, "")
		must(t, err)
		wantEqual(t, "saved", fmt.Sprint(model.Retargets), fmt.Sprint(retargets))
		wantEqual(t, "the comment", strings.Contains(saved.Written, "# kept"), true)
	}
}
