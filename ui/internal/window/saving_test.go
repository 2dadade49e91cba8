//go:build linux

package window

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// crashingAsset makes the child panic once it is on view.
const crashingAsset = "crash.obj"

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func (d *desk) awaitHidden(wanted bool) {
	d.Helper()
	d.await("the mesh's visibility", func(s snapshot) bool { return len(s.Inspection.Hidden) > 0 && s.Inspection.Hidden[0] == wanted })
}

func (d *desk) awaitInFile(name, text string) {
	d.Helper()
	d.await(text+" in "+name, func(snapshot) bool {
		content, _ := os.ReadFile(name) // it may not be there yet
		return strings.Contains(string(content), text)
	})
}

func TestEditsOutliveTheEndOfTheProgram(t *testing.T) {
	for name, end := range map[string]func(*desk){
		"a signal":       func(d *desk) { d.must(d.child.Process.Signal(syscall.SIGTERM)) },
		"a lost display": func(d *desk) { d.must(d.server.Signal(os.Interrupt)) },
		"a panic": func(d *desk) {
			d.write(crashingAsset, []byte(triangleOBJ))
			d.xdotool("key", "Next")
		},
	} {
		t.Run(name, func(t *testing.T) {
			first := newDesk(t)
			model := first.write("a.obj", []byte(triangleOBJ))
			first.launch(model, "--select", "@0").press("h")
			first.awaitHidden(true)
			end(first)
			<-first.ended

			d := newDesk(t)
			d.environment = append(d.environment, "HOME="+first.home)
			d.launch(model).awaitHidden(true)
			if title := d.title(); !strings.HasPrefix(title, "*") {
				t.Errorf("the title is %q, as if the edit were saved", title)
			}
			d.click("answer Discard them")
			d.awaitHidden(false)
			d.quit()
			if left, _ := filepath.Glob(filepath.Join(first.home, ".local/state/plinth/recovery/*")); len(left) > 0 {
				t.Errorf("%q are left", left)
			}
		})
	}
}

func TestPlacingAPropWithTheGizmoAndSavingToALockedFile(t *testing.T) {
	d := newDesk(t)
	d.write("prop.obj", []byte("o blade\n"+triangleOBJ))
	const declared = "asset model.thing.a {\n    path = \"a.obj\"\n    attach prop { path = \"prop.obj\" }\n}\n"
	sidecar := d.write("a.obj.dei", []byte(declared))
	d.must(os.Chmod(sidecar, 0o444))
	d.launch(d.write("a.obj", []byte("v -2 -2 -1\nv 2 -2 -1\nv 0 2 -1\nf 1 2 3\n")), "--view", "front", "--select", "prop")
	d.point("gizmo", 0.995)
	d.pull(image.Pt(-20, -60), image.Pt(-59, -20))
	d.press("ctrl+s")
	d.click("answer Save as…")
	d.await("the file dialog", func(s snapshot) bool { return !s.Landmarks["Write"].Empty() })
	d.xdotool("type", "copy.dei")
	d.click("Write")
	d.awaitInFile(filepath.Join(d.home, "copy.dei"), "turn <0, 0, ")
	if text, _ := os.ReadFile(sidecar); string(text) != declared {
		t.Errorf("the locked file says:\n%s", text)
	}
	d.press("ctrl+s")
	d.click("answer Overwrite")
	d.awaitInFile(sidecar, "turn <0, 0, ")
}
