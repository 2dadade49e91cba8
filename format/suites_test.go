package format_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"plinth/scene"
)

// suite returns a folder of outside test files.
func suite(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("PLINTH_SUITES")
	if folder == "" {
		t.Skip("it needs the outside test suites, in the folder that PLINTH_SUITES names")
	}
	return filepath.Join(folder, name)
}

// checkPoses holds the models of a folder against its poses.jsonl.
func checkPoses(t *testing.T, folder string) {
	lines, err := os.ReadFile(filepath.Join(folder, "poses.jsonl"))
	must(t, err)
	var model *scene.Model
	var loaded [2]string
	for line := range bytes.Lines(lines) {
		var want referencePose
		must(t, json.Unmarshal(line, &want))
		t.Run(fmt.Sprintf("%s %s %g", want.File, want.Clip, want.Time), func(t *testing.T) {
			if files := [2]string{want.File, want.Animation}; files != loaded {
				model = want.load(t, folder)
				loaded = files
			}
			want.check(t, model)
		})
	}
	if model == nil {
		t.Error("no pose was checked")
	}
}

func TestFBXSuite(t *testing.T) { checkPoses(t, suite(t, "fbx")) }

func TestClassicSuite(t *testing.T) { checkPoses(t, suite(t, "classic")) }

func TestRigsSuite(t *testing.T) { checkPoses(t, suite(t, "rigs")) }
