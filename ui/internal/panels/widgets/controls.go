package widgets

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// ListItem draws a line of a list, with a muted detail at its right. It reports whether the line was clicked.
func (ui *UI) ListItem(name, detail string, selected bool) bool {
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	clicked := imgui.SelectableBoolV("##entry", selected, imgui.SelectableFlagsAllowDoubleClick, imgui.Vec2{})
	if detail != "" {
		ui.Paint(imgui.Vec2{X: at.X + width - TextWidth(detail), Y: at.Y}, DetailColor(selected), detail)
		width -= TextWidth(detail) + ui.Units(8)
	}
	shown := ElideStart(name, width)
	ui.Paint(at, TextColor, shown)
	if shown != name {
		ui.Tooltip(name)
	}
	return clicked
}

// DetailColor is that of a row's lesser text, which muted would be lost in the selection's blue.
func DetailColor(selected bool) imgui.Vec4 {
	if selected {
		return TextColor
	}
	return MutedColor
}

func ButtonWidth(text string) float32 {
	return TextWidth(text) + 2*imgui.CurrentStyle().FramePadding().X
}

// Button draws one with a fixed label, which is also its landmark.
func (ui *UI) Button(label, tip string, enabled bool) bool {
	imgui.BeginDisabledV(!enabled)
	clicked := imgui.Button(label)
	imgui.EndDisabled()
	ui.Mark(label)
	if tip != "" {
		ui.Tooltip(tip)
	}
	return clicked
}

// Toggle draws a button that is lit while something is on. It reports whether it was clicked.
func (ui *UI) Toggle(text string, on bool) bool {
	if on {
		imgui.PushStyleColorVec4(imgui.ColButton, AccentColor)
		imgui.PushStyleColorVec4(imgui.ColButtonHovered, RGB(0x4d89d9))
		defer imgui.PopStyleColorV(2)
	}
	clicked := imgui.ButtonV("##"+strings.ReplaceAll(text, "#", "_"), imgui.Vec2{X: ButtonWidth(text)})
	ui.Paint(imgui.ItemRectMin().Add(imgui.CurrentStyle().FramePadding()), TextColor, text)
	return clicked
}

// Segmented draws a row of buttons, of which one is lit. It returns the one that was clicked.
func (ui *UI) Segmented(mark string, current int, names ...string) (chosen int, changed bool) {
	imgui.PushIDStr(mark)
	defer imgui.PopID()
	for i, name := range names {
		if i > 0 {
			imgui.SameLineV(0, ui.Units(2))
		}
		if ui.Toggle(name, i == current) {
			chosen, changed = i, true
		}
		ui.Mark(mark + " " + name)
	}
	return chosen, changed
}

// Combo offers a list of names, and returns the one that was chosen.
func (ui *UI) Combo(id string, count, current int, name func(i int) string) (chosen int, changed bool) {
	at := imgui.CursorScreenPos().Add(imgui.CurrentStyle().FramePadding())
	width := imgui.CalcItemWidth() - 1.5*imgui.FrameHeight()
	if imgui.BeginCombo(id, "") {
		clipper := imgui.NewListClipper() // its own, since a combo can stand in a row of a list
		clipRows(clipper, count, func(i int) {
			if ui.ListItem(name(i), "", i == current) {
				chosen, changed = i, true
			}
			ui.Mark("option " + name(i))
		})
		clipper.Destroy()
		imgui.EndCombo()
	}
	if current >= 0 && current < count {
		ui.Paint(at, TextColor, ElideStart(name(current), width))
	}
	return chosen, changed
}

// Flow puts the next widget on the same line if it fits there.
func Flow(width float32) {
	imgui.SameLine()
	if imgui.ContentRegionAvail().X < width {
		imgui.NewLine()
	}
}

// LabelWidth is where the values of a form begin, at scale 1.
const LabelWidth = 88

// ValueColumn continues the line after a label. A long label pushes its value along.
func (ui *UI) ValueColumn() {
	labelEnd := imgui.ItemRectMax().X - imgui.WindowPos().X
	column := ui.Units(LabelWidth)
	if labelEnd+ui.Units(3) > column {
		column = labelEnd + ui.Units(8)
	}
	imgui.SameLineV(column, 0)
}

// Field begins a line with a label, and gives the next widget the rest of it.
func (ui *UI) Field(label string) {
	imgui.AlignTextToFramePadding()
	ui.Muted(label)
	ui.ValueColumn()
	imgui.SetNextItemWidth(-1)
}

// Fact draws a label and its value.
func (ui *UI) Fact(label, value string) {
	ui.Muted(label)
	ui.ValueColumn()
	ui.Wrapped(TextColor, OneLine(value))
}
