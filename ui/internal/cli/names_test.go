package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// It would clear the screen in two ways, set the title, overwrite its line, and turn the rest around.
const hostileName = "a%s%n\"\\\x1b[2J\u009b2J\x1b]0;x\a\r\n\t\u202e\x7fz"

func TestNamesStayTextInTheTerminalAndInJSON(t *testing.T) {
	quoted, err := json.Marshal(hostileName)
	must(t, err)
	path := file(t, "m\x1b[1m.gltf", strings.ReplaceAll(`{"asset":{"version":"2.0"},"extensionsUsed":[NAME],"nodes":[{"name":NAME,"mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],"images":[{"uri":NAME}],"textures":[{"source":0}],
		"materials":[{"name":NAME,"pbrMetallicRoughness":{"baseColorTexture":{}}}],
		"animations":[{"name":NAME,"samplers":[{"input":1}],"channels":[{"target":{"node":0,"path":"scale"}}]}],
		"accessors":[{"type":"VEC3","count":3},{"type":"SCALAR","count":3}]}`, "NAME", string(quoted)))
	state := strings.ReplaceAll(hostileName, `"`, "")
	must(t, os.WriteFile(path+".dei", fmt.Appendf(nil, `asset model.a { animation { state "%s" { sequence @0 {} } state B { sequence "%[1]s" {} } } }`, state), 0o644))
	trigger := state + "@0"
	for _, command := range [][]string{
		{"info"}, {"info", "--json"}, {"check"}, {"check", "--json"}, {"trace", "--trigger", trigger}, {"trace", "--json", "--trigger", trigger},
		{"info", "--clip", "none"}, {"convert", filepath.Join(t.TempDir(), "out.md2")},
	} {
		result := plinth(t, append([]string{command[0], path}, command[1:]...)...)
		said := result.stdout + result.stderr
		if strings.ContainsAny(said, "\x1b\u009b\a\r\t\u202e\x7f") || strings.Contains(said, "%!") || !strings.Contains(said, "a%s%n") {
			t.Errorf("%q printed %q", command, said)
		}
	}
	var clips []struct{ Name string }
	must(t, json.Unmarshal([]byte(infoOf(t, path)["clips"]), &clips))
	if clips[0].Name != hostileName {
		t.Errorf("the clip is %q", clips[0].Name)
	}
}

func TestTheLargestNumbersStillMakeJSON(t *testing.T) {
	path := file(t, "a.obj", "v 3e38 3e38 3e38\nv -3e38 3e38 0\nv 0 -3e38 -3e38\nf 1 2 3\n")
	if result := plinth(t, "info", "--json", path); !json.Valid([]byte(result.stdout)) && !strings.Contains(result.stderr, "a.obj") {
		t.Errorf("got %+v", result)
	}
}
