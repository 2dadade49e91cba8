package widgets

import (
	"sort"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

func (ui *UI) Text(text string) {
	ui.RequireGlyphs(text)
	imgui.TextUnformatted(text)
}

func (ui *UI) Colored(color imgui.Vec4, text string) {
	imgui.PushStyleColorVec4(imgui.ColText, color)
	ui.Text(text)
	imgui.PopStyleColor()
}

func (ui *UI) Muted(text string) { ui.Colored(MutedColor, text) }

func (ui *UI) Wrapped(color imgui.Vec4, text string) {
	imgui.PushTextWrapPosV(0)
	ui.Colored(color, text)
	imgui.PopTextWrapPos()
}

func (ui *UI) Heading(title string) {
	imgui.PushStyleColorVec4(imgui.ColText, MutedColor)
	imgui.SeparatorText(title)
	imgui.PopStyleColor()
}

// Tooltip explains the latest widget.
func (ui *UI) Tooltip(text string) {
	if imgui.BeginItemTooltip() {
		imgui.PushTextWrapPosV(ui.Units(380))
		ui.Text(text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}

// Paint draws text that takes no room in the layout.
func (ui *UI) Paint(at imgui.Vec2, color imgui.Vec4, text string) {
	ui.RequireGlyphs(text)
	imgui.WindowDrawList().AddTextVec2(imgui.Vec2{X: float32(int(at.X)), Y: float32(int(at.Y))}, imgui.ColorU32Vec4(color), text)
}

func TextWidth(text string) float32 { return imgui.CalcTextSizeV(text, false, -1).X }

// ElideStart cuts the beginning off a text that is too wide, since names that are alike differ at their ends.
func ElideStart(text string, width float32) string {
	if TextWidth(text) <= width {
		return text
	}
	runes := []rune(text)
	cut := sort.Search(len(runes), func(i int) bool { return TextWidth("…"+string(runes[i:])) <= width })
	return "…" + string(runes[cut:])
}

// ElideEnd cuts the end off a sentence that is too wide.
func ElideEnd(text string, width float32) string {
	if TextWidth(text) <= width {
		return text
	}
	runes := []rune(text)
	kept := sort.Search(len(runes), func(i int) bool { return TextWidth(string(runes[:i+1])+"…") > width })
	return strings.TrimRight(string(runes[:kept]), " ,") + "…"
}
