package headless_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Only the list of devices is made up, since a test cannot count on a card. Each case opens a context in a child process.
func TestCardsAreTriedBeforeSoftware(t *testing.T) {
	const inChild = "PLINTH_TEST_OPEN"
	if os.Getenv(inChild) != "" {
		Example()
		return
	}
	folder := t.TempDir()
	compile := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-o", filepath.Join(folder, "libEGL.so.1"), "testdata/cards.c", "-ldl")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for settings, tried := range map[string]string{
		"CARDS=sww":                        "device 1",
		"CARDS=bsw":                        "device 0, device 2",
		"CARDS=sb":                         "device 1, surfaceless",
		"CARDS=s":                          "surfaceless",
		"CARDS=":                           "surfaceless",
		"CARDS=ws LIBGL_ALWAYS_SOFTWARE=1": "surfaceless",
		"CARDS=w DRI_PRIME=1 NO_MESA=1":    "surfaceless, device 0",
	} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(strings.Fields(settings), inChild+"=1", "LD_LIBRARY_PATH="+folder, "MESA_SHADER_CACHE_DISABLE=true")
		output, err := child.Output()
		if want := tried + ", OpenGL 4.1 or later: true\n"; err != nil || !strings.HasPrefix(string(output), want) {
			t.Errorf("with %s: %q, %v; want %q", settings, output, err, want)
		}
	}
}
