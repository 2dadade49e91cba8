package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func fileWith(t *testing.T, content string) File {
	t.Helper()
	name := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return File(name)
}

// Users have files like this one. 0x352441c2 is the CRC-32 of "abc".
const firstVersion = `{"version": 1, "window": {"x": -5, "y": 7, "width": 900, "height": 700, "maximized": true},
"preferences": {"zoom": 1.5, "built_in_dialogs": true, "overlays": "grid,axes", "lights": "game", "root_motion": "locked"},
"recent": ["/a.dmf"], "layout": {"panels": "abc", "scale": 2, "bottom": 300, "low_bottom": 90, "checksum": 891568578}}`

func TestTheFirstVersionIsRead(t *testing.T) {
	want := Settings{1, Window{-5, 7, 900, 700, true}, Preferences{1.5, true, "grid,axes", "game", "locked", ""}, []string{"/a.dmf"}, Saved{}, Layout{"abc", 2, 300, 90, 0x352441c2}, nil}
	for _, mark := range []string{"", "\ufeff"} {
		if got, err := fileWith(t, mark+firstVersion).Load(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestADamagedFileIsSetAside(t *testing.T) {
	damaged := []string{"null", "[]", "{}", "\x00\xff", `{"version": "1"}`, `{"version": 1, "recent": 3}`, firstVersion + strings.Repeat(" ", 1<<20)}
	for cut := 0; cut < len(firstVersion); cut += 7 {
		damaged = append(damaged, firstVersion[:cut])
	}
	for _, content := range damaged {
		f := fileWith(t, content)
		got, err := f.Load()
		if aside, _ := os.ReadFile(string(f) + ".damaged"); err == nil || !reflect.DeepEqual(got, Settings{}) || string(aside) != content {
			t.Fatalf("%.80q: got %+v, %v", content, got, err)
		}
		if _, err := f.Load(); err != nil {
			t.Fatalf("%.80q: the second start: %v", content, err)
		}
	}
}

func TestUnusableValuesGetTheirDefaults(t *testing.T) {
	text := strings.NewReplacer("900", "-900", "1.5", "400", "abc", "abd", `"/a.dmf"`, `"", "/a.dmf"`).Replace(firstVersion)
	want := Settings{Version: 1, Preferences: Preferences{0, true, "grid,axes", "game", "locked", ""}, Recent: []string{"/a.dmf"}}
	if got, err := fileWith(t, text).Load(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestALaterVersionIsLeftAlone(t *testing.T) {
	const later = `{"recent": {"pinned": []}, "version": 2}`
	f := fileWith(t, later)
	err := f.Update(func(s *Settings) { s.AddRecent("/a.dmf") })
	if now, _ := os.ReadFile(string(f)); err == nil || !strings.Contains(err.Error(), "later Plinth") || string(now) != later {
		t.Errorf("the file is now %s; %v", now, err)
	}
}

func TestUpdatesKeepOneAnother(t *testing.T) {
	f := File(filepath.Join(t.TempDir(), "new folder", "settings.json"))
	update := func(change func(*Settings)) {
		if err := f.Update(change); err != nil {
			t.Fatal(err)
		}
	}
	update(func(s *Settings) { s.Preferences.Zoom = 2 })
	for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 5} {
		update(func(s *Settings) { s.AddRecent(fmt.Sprint(n)) })
	}
	got, err := f.Load()
	if want := strings.Fields("5 13 12 11 10 9 8 7 6 4 3 2"); err != nil || got.Preferences.Zoom != 2 || !slices.Equal(got.Recent, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWorkspacesAreStoredOneByOneBesideTheSingleLayout(t *testing.T) {
	f := fileWith(t, firstVersion)
	inspect := Workspace{Layout: NewLayout("left", 1), Panels: map[string]bool{"Lights": true, "Setup": false}}
	for _, changed := range []map[string]Workspace{
		{"inspect": inspect, "animate": {Layout: NewLayout("right", 1)}},
		{"present": {Layout: Layout{Panels: "torn", Scale: 1, Checksum: 1}, Panels: map[string]bool{"Clips": false}}},
		{"animate": {}}, // a reset, which must not bring the single layout back
		{},
	} {
		if err := f.Update(func(s *Settings) { s.SetWorkspaces(changed) }); err != nil {
			t.Fatal(err)
		}
	}
	want := map[string]Workspace{"inspect": inspect, "animate": {}, "present": {Panels: map[string]bool{"Clips": false}}}
	if got, err := f.Load(); err != nil || !reflect.DeepEqual(got.Workspaces, want) || got.Layout != (Layout{"abc", 2, 300, 90, 0x352441c2}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
