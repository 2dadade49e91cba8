package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The transport is the strip under the viewport: play, step, play rate and scrub.
type transport struct{ *shared }

var playRates = []float64{0.1, 0.25, 0.5, 1, 1.5, 2, 4}

func (p *transport) draw() {
	imgui.PushStyleColorVec4(imgui.ColChildBg, widgets.PanelColor)
	imgui.PushStyleVarFloat(imgui.StyleVarChildRounding, 0)
	if imgui.BeginChildStrV("transport", imgui.Vec2{}, imgui.ChildFlagsAlwaysUseWindowPadding, imgui.WindowFlagsNoScrollbar|imgui.WindowFlagsNoScrollWithMouse) {
		p.drawButtons()
		p.drawScrubber()
	}
	imgui.EndChild()
	imgui.PopStyleVar()
	imgui.PopStyleColor()
}

func (p *transport) drawButtons() {
	in := p.instance
	icon := widgets.PlayIcon
	tip := "Play (Space)"
	if p.world.Clock.Playing {
		icon = widgets.PauseIcon
		tip = "Pause (Space)"
	}
	for _, button := range []struct {
		name, tip string
		icon      widgets.Icon
		command   world.Command
	}{
		{"rewind", "Go to the beginning (Home)", widgets.RewindIcon, world.Seek{}},
		{"back", "Previous frame (Left)", widgets.BackIcon, world.Step{Frames: -1}},
		{"reverse", "Play backward (Shift+Space)", widgets.ReverseIcon, world.SetPlaying{On: true, Reverse: true}},
		{"play", tip, icon, world.SetPlaying{On: !p.world.Clock.Playing}},
		{"forward", "Next frame (Right)", widgets.ForwardIcon, world.Step{Frames: 1}},
	} {
		if p.ui.IconButton(button.name, button.icon, button.tip) {
			p.sendWorld(button.command)
		}
		imgui.SameLineV(0, p.ui.Units(3))
	}
	if in.Playback.Clip != scene.None {
		if p.ui.Toggle("Loop", in.Playback.Loop) {
			p.sendWorld(world.SetLoop{On: !in.Playback.Loop})
		}
		p.ui.Tooltip("Begin again at the end of the clip")
		imgui.SameLineV(0, p.ui.Units(3))
	}
	imgui.SetNextItemWidth(widgets.ButtonWidth("0.25×"))
	if imgui.BeginComboV("##speed", fmt.Sprintf("%g×", p.world.Clock.Speed), imgui.ComboFlagsNoArrowButton) {
		for _, speed := range playRates {
			if imgui.SelectableBoolV(fmt.Sprintf("%g×", speed), speed == p.world.Clock.Speed, 0, imgui.Vec2{}) {
				p.sendWorld(world.SetSpeed{Factor: speed})
			}
		}
		imgui.EndCombo()
	}
	p.ui.Mark("play rate")
	p.ui.Tooltip("Play rate: how fast time passes")
	imgui.SameLine()
}

func (p *transport) drawScrubber() {
	in := p.instance
	unit, seconds := "frame", p.world.Clock.Time
	if in.Playback.InTics() {
		unit = "tic"
	} else if inClip, playing := in.Playback.ClipTime(); playing && in.Playback.Clip == scene.None {
		seconds = inClip
	}
	imgui.SetNextItemWidth(-widgets.TextWidth("00.00 s   frame 000") - imgui.CurrentStyle().ItemSpacing().X)
	// The slider is normalised, since ImGui asserts on a range near the limit of a float32.
	var progress float32
	if p.world.End() > 0 {
		progress = float32(p.world.Clock.Time / p.world.End())
	}
	if imgui.SliderFloatV("##time", &progress, 0, 1, "", imgui.SliderFlagsNoInput|imgui.SliderFlagsNoRoundToFormat) {
		p.sendWorld(world.Seek{Seconds: float64(progress) * p.world.End()})
	}
	p.ui.Mark("time")
	imgui.SameLine()
	p.ui.Text(widgets.FormatSeconds(p.world.Clock.Time))
	imgui.SameLine()
	p.ui.Muted(" " + unit + " " + formatFrame(seconds, p.world.FrameRate()))
}
