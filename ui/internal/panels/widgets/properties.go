package widgets

import (
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"
)

// Properties draws a sheet of read-only values, which a click copies.
type Properties struct{ ui *UI }

func NewProperties(ui *UI) *Properties { return &Properties{ui} }

// Section draws a collapsing header, and its content if it is open.
func (p *Properties) Section(title string, open bool, content func()) {
	flags := imgui.TreeNodeFlagsNone
	if open {
		flags = imgui.TreeNodeFlagsDefaultOpen
	}
	imgui.Spacing()
	imgui.PushStyleColorVec4(imgui.ColHeader, WithAlpha(FieldColor, 0.8))
	imgui.PushStyleColorVec4(imgui.ColText, imgui.Vec4{}) // its own arrow is heavy
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{Y: p.ui.Units(3)})
	at := imgui.CursorScreenPos().Add(imgui.Vec2{Y: p.ui.Units(3)})
	open = imgui.CollapsingHeaderTreeNodeFlagsV(title, flags)
	imgui.PopStyleVar()
	imgui.PopStyleColorV(2)
	p.ui.Mark("section " + title)
	PaintArrow(p.ui, at.Sub(imgui.Vec2{X: p.ui.Units(2)}), open)
	p.ui.Paint(at.Add(imgui.Vec2{X: imgui.TextLineHeight()}), TextColor, title)
	if open {
		imgui.PushIDStr(title)
		content()
		imgui.PopID()
	}
}

// Property draws a label and a value. An empty value is left out.
func (p *Properties) Property(label, value string) {
	if value != "" {
		p.ui.Fact(label, value)
		p.CopyOnClick(label, value)
	}
}

// Path keeps to one line, which ends in the file's name. The tooltip and the clipboard get all of it.
func (p *Properties) Path(label, path string) {
	p.ui.Muted(label)
	p.ui.ValueColumn()
	p.ui.Text(ElideStart(path, imgui.ContentRegionAvail().X))
	p.CopyOnClick(label, path)
}

// CopyOnClick lets a click on the latest widget copy a value.
func (p *Properties) CopyOnClick(label, value string) {
	if p.ui.Landmarks != nil {
		p.ui.Mark("fact " + label + ": " + value)
	}
	p.ui.Tooltip(value + "\nClick to copy.")
	if imgui.IsItemClicked() {
		imgui.SetClipboardText(value)
	}
}

// Numbers shows four digits of each. The tooltip and the clipboard get them all.
func (p *Properties) Numbers(label string, values ...float32) {
	brief, exact := make([]string, len(values)), make([]string, len(values))
	var largest float32
	for _, value := range values {
		largest = max(largest, mgl32.Abs(value))
	}
	for i, value := range values {
		if value == 0 {
			value = 0 // and not -0
		}
		exact[i] = strconv.FormatFloat(float64(value), 'f', -1, 32)
		if mgl32.Abs(value) < 1e-5*largest { // left by rounding
			value = 0
		}
		brief[i] = FormatBrief(value)
	}
	p.ui.Muted(label)
	p.ui.ValueColumn()
	// ImGui would break a line at a decimal point.
	text := brief[0]
	room := imgui.ContentRegionAvail().X
	for _, number := range brief[1:] {
		if TextWidth(text+",  "+number) <= room {
			text += ",  " + number
		} else {
			text += ",\n" + number
		}
	}
	p.ui.lines(text)
	p.CopyOnClick(label, strings.Join(exact, ", "))
}

// Swatch draws a colour beside its components.
func (p *Properties) Swatch(label string, color ...float32) {
	line := imgui.TextLineHeight()
	at := imgui.CursorScreenPos().Add(imgui.Vec2{X: p.ui.Units(84) - imgui.CursorPosX() - 0.75*line, Y: 0.125 * line})
	shown := imgui.ColorU32Vec4(imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: 1})
	imgui.WindowDrawList().AddRectFilledV(at, at.Add(imgui.Vec2{X: 0.75 * line, Y: 0.75 * line}), shown, p.ui.Units(2), 0)
	p.Numbers(label, color...)
}
