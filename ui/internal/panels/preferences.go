package panels

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/assets"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/viewer"
)

const zoomStep = 0.125

func (p *Panels) zoom() float32 { return cmp.Or(p.Preferences.Zoom, 1) }

func (p *Panels) zoomActions() []action {
	set := func(zoom float32) func() {
		return func() {
			if zoom > p.mostZoom+zoomStep/2 && zoom > 1 {
				p.Announce("The window has no room for a larger interface.")
				return
			}
			p.Preferences.Zoom = min(max(zoom, settings.LeastZoom), settings.MostZoom)
			p.Announce(fmt.Sprintf("Interface size: %.0f%%", 100*p.Preferences.Zoom))
		}
	}
	return []action{
		{name: "Larger", keyName: "Ctrl++", run: set(p.zoom() + zoomStep),
			keys: append(control(imgui.KeyEqual, imgui.KeyKeypadAdd), chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyEqual)...)},
		{name: "Smaller", keyName: "Ctrl+-", keys: control(imgui.KeyMinus, imgui.KeyKeypadSubtract), run: set(min(p.zoom(), p.mostZoom) - zoomStep)},
		{name: "The monitor's own", keyName: "Ctrl+0", keys: control(imgui.Key0, imgui.KeyKeypad0), checked: p.zoom() == 1, run: set(1)},
	}
}

func (p *Panels) dialogsAction() action {
	builtIn := &p.Preferences.BuiltInDialogs
	return action{
		name: "Use the built-in file dialog", tip: "Otherwise Plinth uses the desktop's, where there is one",
		checked: *builtIn, run: func() { *builtIn = !*builtIn },
	}
}

func (p *Panels) recentActions() (actions []action) {
	for _, path := range p.Recent {
		actions = append(actions, action{
			name: filepath.Base(path), detail: filepath.Base(filepath.Dir(path)), tip: path, run: p.sends(viewer.Open{Paths: []string{path}}),
		})
	}
	return append(actions, action{name: "Clear the list", parted: actions != nil, unavailable: actions == nil, run: func() { p.asked.ClearRecent = true }})
}

func (p *Panels) tellVersion() {
	p.Announce("Plinth " + strings.TrimSpace(assets.Version) + ", under the MIT licence. NOTICES.txt, beside the manual, names the software that it contains.")
}
