package cli

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func changesOf(t *testing.T, arguments ...string) (code int, changes string) {
	t.Helper()
	result := plinth(t, append([]string{"diff", "--json"}, arguments...)...)
	var printed map[string][]map[string]string
	if err := json.Unmarshal([]byte(result.stdout), &printed); err != nil || printed["changes"] == nil {
		t.Fatalf("got %+v", result)
	}
	for _, c := range printed["changes"] {
		changes += fmt.Sprintf("%s %s %s: %s\n", c["change"], c["kind"], c["name"], c["detail"])
	}
	return result.code, changes
}

// laterDemo returns a copy of the demo whose robot has lost its antenna, and raises its hips in one frame of its walk.
func laterDemo(t *testing.T) string {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(demo)))
	edit := func(name string, change func(string) string) {
		name = filepath.Join(folder, "org.plinth.demo.pack", name)
		text, err := os.ReadFile(name)
		must(t, err)
		must(t, os.WriteFile(name, []byte(change(string(text))), 0o644))
	}
	edit("pip.md5mesh", func(text string) string {
		return strings.Replace(text[:strings.LastIndex(text, "mesh {")], "numMeshes 2", "numMeshes 1", 1)
	})
	edit("Info.dei", func(text string) string {
		return regexp.MustCompile(`@1 \{[^}]*\}|, @1|flex antenna .*`).ReplaceAllString(text, "")
	})
	edit("pip_walk.md5anim", func(text string) string {
		return strings.Replace(text, "frame 3 {\n\t0 0 0 0 0 0\n\t0 0 15.872", "frame 3 {\n\t0 0 0 0 0 0\n\t0 0 19", 1)
	})
	return folder
}

func TestDiffFindsAMissingMeshAndAChangedClip(t *testing.T) {
	later := laterDemo(t)
	// Each mesh of a package has a material of its own.
	const want = "removed mesh @1: 328 triangles\nremoved material default: 4 maps\nchanged clip walk: keys of hips\nremoved deformer flex antenna: 1 mesh\n"
	for _, arguments := range [][]string{{demo, later}, {demo + "#model.thing.pip", later + "/org.plinth.demo.pack"}} {
		if code, got := changesOf(t, arguments...); code != 1 || got != want {
			t.Errorf("%q: exit code %d, with\n%s", arguments, code, got)
		}
	}
	for _, arguments := range [][]string{{demo, demo}, {demo, later, "--asset", "rigged_lamp.dmf"}} {
		if code, got := changesOf(t, arguments...); code != 0 || got != "" {
			t.Errorf("%q: exit code %d, with\n%s", arguments, code, got)
		}
	}
	wantOutcome(t, plinth(t, "diff", later, demo), 1, "model.thing.pip:\nadded    mesh      @1", "4 changes")
	must(t, os.Remove(filepath.Join(later, "rigged_lamp.dmf")))
	wantOutcome(t, plinth(t, "diff", demo, later), 1, "rigged_lamp.dmf:\nremoved  mesh")
}

func TestDiffRefuses(t *testing.T) {
	wantOutcome(t, plinth(t, "diff", demo), 2, "diff takes two")
	wantOutcome(t, plinth(t, "diff", demo, "gone.glb"), 1, "gone.glb")
	wantOutcome(t, plinth(t, "diff", demo, "#bat"), 1, `there is no asset "bat"`)
}

func TestDiffOfTheKnight(t *testing.T) {
	knight := realFile(t, "gltf/KayKit-Knight/Knight.glb")
	data, err := os.ReadFile(knight)
	must(t, err)
	end := 20 + binary.LittleEndian.Uint32(data[12:])
	var document map[string]any
	must(t, json.Unmarshal(data[20:end], &document))
	named := func(list, name string) map[string]any {
		for _, item := range document[list].([]any) {
			if item := item.(map[string]any); item["name"] == name {
				return item
			}
		}
		t.Fatalf("there is no %s", name)
		return nil
	}
	delete(named("nodes", "Knight_Helmet"), "mesh")
	cheer, idle := named("animations", "Cheer"), named("animations", "Idle")
	cheer["channels"], cheer["samplers"] = idle["channels"], idle["samplers"]
	text, err := json.Marshal(document)
	must(t, err)
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&3)...)
	later := append(append(bytes.Clone(data[:20]), text...), data[end:]...)
	binary.LittleEndian.PutUint32(later[8:], uint32(len(later)))
	binary.LittleEndian.PutUint32(later[12:], uint32(len(text)))

	code, got := changesOf(t, knight, file(t, "later.glb", string(later)))
	if lines := strings.Split(got, "\n"); code != 1 || len(lines) != 3 || !strings.HasPrefix(lines[0], "removed mesh ") || !strings.HasPrefix(lines[1], "changed clip Cheer: length") {
		t.Errorf("exit code %d, with\n%s", code, got)
	}
}
