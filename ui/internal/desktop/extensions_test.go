//go:build linux

package desktop

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plinth/assets"
)

func TestTheBundleDeclaresEveryExtension(t *testing.T) {
	list, err := os.ReadFile("../../../assets/macos/Info.plist")
	if err != nil {
		t.Fatal(err)
	}
	for _, ext := range Extensions() {
		if strings.Count(string(list), "<string>"+ext[1:]+"</string>") == 0 {
			t.Errorf("Info.plist lacks %s", ext)
		}
	}
}

// A desktop gives a file one type for all programs, so Plinth names none by an extension that others use too, or that
// has all but died out.
var unclaimed = strings.Fields(".ac .amf .ase .blend .cob .dxf .hmp .ifc .irrmesh .lxo .off .q3o .q3s .sib .smd .ter .xgl .zae .zgl")

func TestTheLauncherIsOfferedForEveryExtension(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	if _, err := Associate(t.Context(), "/bin/true"); err != nil {
		t.Fatal(err)
	}
	offered := strings.Split(string(regexp.MustCompile(`MimeType=(.*)`).FindSubmatch(assets.DesktopEntry)[1]), ";")
	// These need their content to be told from another type.
	contents := map[string]string{
		".mdl": "IDPO\x06\x00", ".mdc": "IDPC\x02\x00", ".x": "xof 0303txt 0032", ".vrm": "glTF\x02\x00\x00\x00", ".3ds": "MM\x10\x00\x00\x00",
		".obj": "mtllib a.mtl\nv 0 0 0\n",
	}
	for _, ext := range Extensions() {
		if slices.Contains(unclaimed, ext) {
			continue
		}
		file := write(t, filepath.Join(home, "model"+ext), contents[ext]+"\n")
		_, kind, _ := strings.Cut(gio(t, "info", "-a", "standard::content-type", file), "content-type:")
		if !slices.Contains(offered, strings.TrimSpace(kind)) {
			t.Errorf("a %s file is %s, which the launcher does not list", ext, kind)
		}
	}
}
