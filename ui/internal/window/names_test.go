//go:build linux

package window

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/anim"
)

func TestNamesStayTextInTheWindow(t *testing.T) {
	d := newDesk(t)
	model := filepath.Join(d.demoCopy(), "pip.md5mesh")
	// As labels, the first would show as "A", the next two would be one button, and the last would crash.
	names := []string{"A##MMMMMM", "B###same", "C###same", "%s%n%s%n%s"}
	var states strings.Builder
	for i, name := range append(names, "A") {
		fmt.Fprintf(&states, "state %q { sequence %s { looping = True } }\n", name, []string{"idle", "walk", "attack", "pain", "look"}[i])
	}
	d.must(os.WriteFile(model+".dei", []byte(`asset model.thing.pip { hidden <"%n%n##gone"> animation {`+states.String()+"} }"), 0o644))
	d.launch(model)
	for _, name := range names {
		d.click("state " + name)
		d.await(name, func(s snapshot) bool {
			return slices.ContainsFunc(s.Lanes, func(l anim.Lane) bool { return l.Playing.State == name })
		})
	}
	ink := func(state string) float64 {
		area := d.now().Landmarks["state "+state]
		return d.shareOf("state "+state, func(c color.RGBA) bool { return min(c.R, c.G, c.B) > 150 }) * float64(area.Dx()*area.Dy())
	}
	if whole, first := ink(names[0]), ink("A"); first == 0 || whole < 4*first {
		t.Errorf("the letters of %s cover %.0f pixels, and those of A %.0f", names[0], whole, first)
	}
}
