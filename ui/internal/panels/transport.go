package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

var speeds = []float64{0.1, 0.25, 0.5, 1, 1.5, 2, 4}

// drawTransport is the strip under the picture: play, step, speed and scrub.
func (p *Panels) drawTransport() {
	imgui.PushStyleColorVec4(imgui.ColChildBg, panelColor)
	imgui.PushStyleVarFloat(imgui.StyleVarChildRounding, 0)
	if imgui.BeginChildStrV("transport", imgui.Vec2{}, imgui.ChildFlagsAlwaysUseWindowPadding, imgui.WindowFlagsNoScrollbar|imgui.WindowFlagsNoScrollWithMouse) {
		p.drawTransportButtons()
		p.drawScrubber()
	}
	imgui.EndChild()
	imgui.PopStyleVar()
	imgui.PopStyleColor()
}

func (p *Panels) drawTransportButtons() {
	s := p.subject
	figure, tip := playIcon, "Play (Space)"
	if s.Playing {
		figure, tip = pauseIcon, "Pause (Space)"
	}
	for _, button := range []struct {
		name, tip string
		figure    icon
		command   viewer.Command
	}{
		{"rewind", "Go to the beginning (Home)", rewindIcon, viewer.Seek{}},
		{"back", "Previous frame (Left)", backIcon, viewer.Step{Frames: -1}},
		{"reverse", "Play backward (Shift+Space)", reverseIcon, viewer.SetPlaying{On: true, Reverse: true}},
		{"play", tip, figure, viewer.SetPlaying{On: !s.Playing}},
		{"forward", "Next frame (Right)", forwardIcon, viewer.Step{Frames: 1}},
	} {
		if p.iconButton(button.name, button.figure, button.tip) {
			p.send(button.command)
		}
		imgui.SameLineV(0, p.units(3))
	}
	if s.Clip != scene.None {
		if p.toggle("Loop", s.Loop) {
			p.send(viewer.SetLoop{On: !s.Loop})
		}
		p.tooltip("Begin again at the end of the clip")
		imgui.SameLineV(0, p.units(3))
	}
	imgui.SetNextItemWidth(buttonWidth("0.25×"))
	if imgui.BeginComboV("##speed", fmt.Sprintf("%g×", s.Speed), imgui.ComboFlagsNoArrowButton) {
		for _, speed := range speeds {
			if imgui.SelectableBoolV(fmt.Sprintf("%g×", speed), speed == s.Speed, 0, imgui.Vec2{}) {
				p.send(viewer.SetSpeed{Factor: speed})
			}
		}
		closeOnEscape()
		imgui.EndCombo()
	}
	p.tooltip("Speed")
	imgui.SameLine()
}

func (p *Panels) drawScrubber() {
	s := p.subject
	unit := "frame"
	if s.Clip == scene.None {
		unit = "tic"
	}
	imgui.SetNextItemWidth(-widthOf("00.00 s   frame 000") - imgui.CurrentStyle().ItemSpacing().X)
	if time := float32(s.Time); imgui.SliderFloatV("##time", &time, 0, float32(s.End()), "", imgui.SliderFlagsNoInput|imgui.SliderFlagsNoRoundToFormat) {
		p.send(viewer.Seek{Seconds: float64(time)})
	}
	p.mark("time")
	imgui.SameLine()
	p.text(fmt.Sprintf("%.2f s", s.Time))
	imgui.SameLine()
	p.quiet(fmt.Sprintf(" %s %d", unit, s.Frame()))
}
