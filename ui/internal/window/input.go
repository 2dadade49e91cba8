package window

import (
	"github.com/AllenDang/cimgui-go/imgui"
	imguiglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	imguigl "github.com/AllenDang/cimgui-go/impl/opengl3"

	"plinth/ui/internal/panels"
	"plinth/ui/internal/settings"
)

// maxCatchUp is how many of ImGui's frames, of about a millisecond each, may pass before one is rendered.
const maxCatchUp = 48

// handleInput builds frames of the interface until ImGui has come to the latest input and the panels have settled, and returns
// the last one's requests. ImGui takes about one press a frame. If each were rendered, a slow renderer would fall far behind someone typing.
func (l *loop) handleInput() panels.Requests {
	for frames := 1; ; frames++ {
		requests, behind := l.buildInterface()
		behind = behind || requests.Unsettled
		if behind {
			l.wake()
		}
		needsRenderer := requests.Screenshot || requests.Export != nil
		if !behind || needsRenderer || frames == maxCatchUp {
			return requests
		}
		if l.export == nil {
			l.applyCommands()
		}
	}
}

// buildInterface runs one frame of ImGui, and reports whether that has left input for later ones.
func (l *loop) buildInterface() (requests panels.Requests, behind bool) {
	if l.probe.timeInterface != nil {
		end := l.probe.timeInterface()
		defer func() { end(l.panels.Browsing()) }()
	}
	imguigl.NewFrame()
	imguiglfw.NewFrame()
	l.panels.Fit(monitorScale(l.window))
	imgui.NewFrame()
	l.panels.Modifiers, behind = l.keys.modifiers()
	requests = l.panels.Draw()
	imgui.Render()
	l.endPreviews()
	if requests.ClearRecent {
		l.changeSettings(func(s *settings.Settings) { s.Recent = nil })
	}
	if requests.Remember != nil {
		l.changeSettings(requests.Remember)
	}
	if requests.CancelExport {
		l.endExport("The export was cancelled.")
	}
	return requests, behind
}
