package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

const steerable = "../../../assets/demo/steerable_pip.md5mesh"

func TestTracingABlendSpace(t *testing.T) {
	glb := filepath.Join(t.TempDir(), "pip.glb")
	succeed(t, "convert", steerable, glb, "--scale", "0.1")
	for _, tc := range []struct {
		arguments []string
		want      string
	}{
		{[]string{steerable, "--velocity", "8.5,6@1", "--json"}, `"weights":{"idle":0.25,"right":0.5,"walk":0.25}`}, // half of 17, and a quarter of 24
		{[]string{steerable, "--velocity", "17,0", "--speed", "6@1"}, "the velocity <0, 6> gives idle 75%, walk 25%"},
		{[]string{glb, "--speed", "0.6"}, "the velocity <0, 0.6> gives idle 75%, walk 25%"},
		{[]string{steerable, "--scenario", "tour"}, "DEATH is final, so nothing else plays until a reset"},
		{[]string{steerable, "--trigger", "DEATH", "--reset", "2"}, "the object was reset"},
	} {
		if got := succeed(t, append([]string{"trace"}, tc.arguments...)...); !strings.Contains(got, tc.want) {
			t.Errorf("%q: want %s in\n%s", tc.arguments, tc.want, got)
		}
	}
	for arguments, want := range map[string]string{
		"--scenario walk": `no scenario "walk"; it has tour`, "--scenario tour --speed 1": "replays a whole run", "--velocity 1": "like 0,1.4@0.5",
	} {
		if got := plinth(t, append([]string{"trace", steerable}, strings.Fields(arguments)...)...); got.code == 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: want %q, got %+v", arguments, want, got)
		}
	}
}
