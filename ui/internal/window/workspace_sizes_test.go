//go:build linux

package window

import (
	"image"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/settings"
)

func (w *bareWindow) press(key imgui.Key) {
	imgui.CurrentIO().AddKeyEvent(key, true)
	imgui.CurrentIO().AddKeyEvent(key, false)
	w.frames(12)
}

func TestEveryWorkspaceHasRoomAtEverySize(t *testing.T) {
	w := newBareWindow(t)
	w.panels = panels.New(w.app, func(command app.Command) { w.must(w.app.Do(command)) }, settings.Settings{})
	w.panels.Graphics = &w.viewport
	w.panels.Landmarks = map[string]image.Rectangle{}
	// With another model in the view, Models is a tab too.
	w.open("../../../assets/demo/rigged_lamp.dmf")
	w.must(w.app.Do(app.Open{Alongside: true}))
	w.must(w.app.Wait(t.Context()))
	for _, size := range []image.Point{{1024, 640}, {1280, 800}, {1366, 768}, {1920, 1080}, {3440, 1440}, {3840, 2160}, {1080, 1920}} {
		imgui.CurrentIO().SetDisplaySize(imgui.Vec2{X: float32(size.X), Y: float32(size.Y)})
		for _, workspace := range []struct {
			key      imgui.Key
			picture  float64 // the least share of the window
			controls []string
		}{
			{imgui.KeyF7, 0.6, []string{"row hips", "fact Format: MD5"}},
			{imgui.KeyF8, 0.25, []string{"clip walk", "looping WALK 0", "Add a state…", "analyse", "timeline", "fact Format: MD5"}},
			{imgui.KeyF9, 0.6, []string{"models Add a model to the view…", "fact Format: MD5"}},
			{imgui.KeyF10, 0.6, []string{"output Contact sheet", "environment", "Exposure"}},
		} {
			w.press(workspace.key)
			marks := w.panels.Landmarks
			picture := marks["picture"]
			if share := float64(picture.Dx()*picture.Dy()) / float64(size.X*size.Y); share < workspace.picture {
				t.Errorf("at %v the picture is only %v", size, picture)
			}
			for _, name := range workspace.controls {
				if area := marks[name]; area.Empty() || !area.In(image.Rectangle{Max: size}) || area.Overlaps(picture) {
					t.Errorf("at %v, %s is at %v, and the picture at %v", size, name, area, picture)
				}
			}
			for name, area := range marks {
				// A tab has 5 pixels at each side of its title, unless it has been squeezed.
				if title, isTab := strings.CutPrefix(name, "tab "); isTab && float32(area.Dx()) < imgui.CalcTextSize(title).X+9 {
					t.Errorf("at %v the tab of %s is only %v", size, title, area)
				}
			}
		}
	}
}
