package widgets

import (
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/AllenDang/cimgui-go/imgui"
)

// OneLine writes control characters as their escapes, so that a name with a newline in it keeps to its row.
func OneLine(text string) string {
	isControl := func(r rune) bool {
		return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
	}
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var line strings.Builder
	for _, r := range text {
		if isControl(r) {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

var macKeyNames = strings.NewReplacer("Ctrl", "Cmd", "Alt+", "Option+")

// KeyNames words a text of Plinth's own as this system's keyboards name their keys. On macOS, ImGui takes Cmd for Ctrl.
func KeyNames(text string) string {
	if imgui.CurrentIO().ConfigMacOSXBehaviors() {
		return macKeyNames.Replace(text)
	}
	return text
}

func (ui *UI) Text(text string) { ui.lines(OneLine(text)) }

func (ui *UI) lines(text string) {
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
	imgui.PushStyleColorVec4(imgui.ColText, color)
	ui.lines(text)
	imgui.PopStyleColor()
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
		ui.lines(text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}

// Paint draws text that takes no room in the layout.
func (ui *UI) Paint(at imgui.Vec2, color imgui.Vec4, text string) {
	text = OneLine(text)
	ui.RequireGlyphs(text)
	imgui.WindowDrawList().AddTextVec2(imgui.Vec2{X: float32(int(at.X)), Y: float32(int(at.Y))}, imgui.ColorU32Vec4(color), text)
}

func TextWidth(text string) float32 { return imgui.CalcTextSizeV(OneLine(text), false, -1).X }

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
