package panels

import (
	"maps"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// tabs records the windows that are drawn in a frame. ImGui brings every new tab to the front, and the layout undoes that.
type tabs struct {
	// Both say of each window whether it was in front.
	now, before map[string]bool
}

// windowID is the part of a window's name that ImGui knows it by.
func windowID(name string) string {
	if i := strings.Index(name, "###"); i >= 0 {
		return name[i:]
	}
	return name
}

func (t *tabs) beginFrame() {
	t.before = t.now
	t.now = map[string]bool{}
}

func (t *tabs) note(name string, inFront bool) { t.now[windowID(name)] = inFront }

func (t *tabs) drawn(window string) bool {
	_, drawn := t.now[window]
	return drawn
}

func (t *tabs) wasDrawn(window string) bool {
	_, drawn := t.before[window]
	return drawn
}

func (t *tabs) none() bool { return len(t.now) == 0 }

// changed reports whether a window has come or gone.
func (t *tabs) changed() bool {
	return !maps.EqualFunc(t.now, t.before, func(bool, bool) bool { return true })
}

// fronts appends the windows that are in front.
func (t *tabs) fronts(windows []string) []string {
	for window, inFront := range t.now {
		if inFront {
			windows = append(windows, window)
		}
	}
	return windows
}

// bringForward selects in each dock node the first of the windows that is there.
func (t *tabs) bringForward(windows []string) {
	settled := map[imgui.ID]bool{}
	for _, name := range windows {
		if !t.drawn(name) {
			continue
		}
		window := imgui.InternalFindWindowByName(name)
		node := window.DockNode()
		if node.CData == nil || node.TabBar().CData == nil || settled[node.ID()] {
			continue
		}
		settled[node.ID()] = true
		if t.now[name] {
			continue
		}
		node.TabBar().SetNextSelectedTabId(window.TabId())
		if node.IsFocused() { // the tab that has the focus would come back
			imgui.SetWindowFocusStr(name)
		}
	}
}
