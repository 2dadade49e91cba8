//go:build linux

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return name
}

func gio(t *testing.T, arguments ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "gio", arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("gio %q: %v: %s", arguments, err, output)
	}
	return string(output)
}

func TestTheDesktopOpensOurFilesWithTheProgram(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	const earlier = "# mine\n[Default Applications]\nmodel/x-dmf=editor.desktop;\ntext/plain=editor.desktop\n"
	defaults := write(t, filepath.Join(home, "config/mimeapps.list"), earlier)
	program := write(t, filepath.Join(home, `my "tools" $5`, "plinth"), "#!/bin/sh\nprintf %s \"$1\" >~/half && mv ~/half ~/opened\n")

	for range 2 {
		if warnings, err := Associate(t.Context(), program); err != nil || warnings != nil {
			t.Fatal(warnings, err)
		}
	}
	for name, content := range map[string]string{"a b.DMF": "DMF1\n", "no extension": "DMF1\n", "bat.pack": "PK\x03\x04 and so on", "cellar.plinth": `{"version": 1}`} {
		model := write(t, filepath.Join(home, "models", name), content)
		gio(t, "open", model)
		var opened []byte
		for deadline := time.Now().Add(time.Minute); string(opened) != model; time.Sleep(10 * time.Millisecond) {
			opened, _ = os.ReadFile(filepath.Join(home, "opened"))
			if time.Now().After(deadline) {
				t.Fatalf("the program got %q, want %q", opened, model)
			}
		}
	}
	for name, tc := range map[string]struct{ content, kind string }{
		"quake.mdl": {"IDPO\x06\x00\x00\x00", "model/x-quake-mdl"}, "scientist.mdl": {"IDST\x0a\x00\x00\x00", "model/x-goldsrc-mdl"},
		"avatar.vrm": {"glTF\x02\x00\x00\x00", "model/x-vrm"}, "simulation.mdl": {"Model { Name }", "text/plain"},
		"source.mdl": {"IDST\x30\x00\x00\x00", "application/octet-stream"},
	} {
		if info := gio(t, "info", "-a", "standard::content-type", write(t, filepath.Join(home, "models", name), tc.content)); !strings.Contains(info, tc.kind) {
			t.Errorf("%s should be %s: %s", name, tc.kind, info)
		}
	}
	if list, _ := os.ReadFile(defaults); strings.Count(string(list), entryName) != 3 {
		t.Errorf("Plinth should be the default for three types, once each:\n%s", list)
	}

	if _, err := Dissociate(t.Context()); err != nil {
		t.Fatal(err)
	}
	if list, _ := os.ReadFile(defaults); string(list) != earlier {
		t.Errorf("the defaults are now:\n%s", list)
	}
	if known := gio(t, "mime", "model/x-dmf"); strings.Contains(known, entryName) {
		t.Errorf("after removal: %s", known)
	}
}
