package panels

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/ui/internal/viewer"
)

// section draws a heading that folds, and its content if it is open.
func (p *Panels) section(title string, open bool, content func()) {
	flags := imgui.TreeNodeFlagsNone
	if open {
		flags = imgui.TreeNodeFlagsDefaultOpen
	}
	imgui.Spacing()
	imgui.PushStyleColorVec4(imgui.ColHeader, faded(fieldColor, 0.8))
	imgui.PushStyleColorVec4(imgui.ColText, imgui.Vec4{}) // its own arrow is heavy
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{Y: p.units(3)})
	at := imgui.CursorScreenPos().Add(imgui.Vec2{Y: p.units(3)})
	open = imgui.CollapsingHeaderTreeNodeFlagsV(title, flags)
	imgui.PopStyleVar()
	imgui.PopStyleColorV(2)
	p.mark("section " + title)
	p.paintArrow(at.Sub(imgui.Vec2{X: p.units(2)}), open)
	if p.paint(at.Add(imgui.Vec2{X: imgui.TextLineHeight()}), textColor, title); open {
		imgui.PushIDStr(title)
		content()
		imgui.PopID()
	}
}

// property is a fact that a click copies. An empty value is left out.
func (p *Panels) property(label, value string) {
	if value != "" {
		p.fact(label, value)
		p.copies(label, value)
	}
}

func (p *Panels) copies(label, value string) {
	if p.Landmarks != nil {
		p.mark("fact " + label + ": " + value)
	}
	if p.tooltip(value + "\nClick to copy."); imgui.IsItemClicked() {
		imgui.SetClipboardText(value)
	}
}

// numbers shows four digits of each. The tooltip and the clipboard get them all.
func (p *Panels) numbers(label string, values ...float32) {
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
		brief[i] = briefly(value)
	}
	// ImGui would break a line at a decimal point.
	text, room := brief[0], imgui.ContentRegionAvail().X+imgui.CursorPosX()-p.units(88)
	for _, number := range brief[1:] {
		if widthOf(text+",  "+number) <= room {
			text += ",  " + number
		} else {
			text += ",\n" + number
		}
	}
	p.quiet(label)
	imgui.SameLineV(p.units(88), 0)
	p.text(text)
	p.copies(label, strings.Join(exact, ", "))
}

func briefly(value float32) string {
	if value == 0 {
		return "0" // and not -0
	}
	if size := mgl32.Abs(value); size >= 1e4 && size < 1e9 {
		return strconv.FormatFloat(float64(value), 'f', 0, 32)
	}
	return strconv.FormatFloat(float64(value), 'g', 4, 32)
}

func (p *Panels) swatch(label string, color ...float32) {
	line := imgui.TextLineHeight()
	at := imgui.CursorScreenPos().Add(imgui.Vec2{X: p.units(84) - imgui.CursorPosX() - 0.75*line, Y: 0.125 * line})
	shown := imgui.ColorU32Vec4(imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: 1})
	imgui.WindowDrawList().AddRectFilledV(at, at.Add(imgui.Vec2{X: 0.75 * line, Y: 0.75 * line}), shown, p.units(2), 0)
	p.numbers(label, color...)
}

// link draws another item, which a click selects. The label may be empty.
func (p *Panels) link(label string, item viewer.Item, detail string) {
	if label != "" {
		p.quiet(label)
		imgui.SameLineV(p.units(88), 0)
	}
	at, width, indent := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.TextLineHeight()+p.units(4)
	name := p.subject.Name(item)
	if imgui.SelectableBool(fmt.Sprint("##", label, item)) {
		p.selectItem(item, false)
	}
	p.mark("link " + name)
	if detail != "" {
		p.paint(imgui.Vec2{X: at.X + width - widthOf(detail), Y: at.Y}, quietColor, detail)
		width -= widthOf(detail) + p.units(8)
	}
	p.paintSymbol(at, item, 1)
	p.paint(imgui.Vec2{X: at.X + indent, Y: at.Y}, rgb(0x9cc4f7), shortened(name, width-indent))
}

func (p *Panels) markArea(name string, low, high imgui.Vec2) {
	if p.Landmarks != nil {
		p.Landmarks[name] = rectangle(low, high)
	}
}

// choice draws a row of buttons, of which one is lit. It returns the one that was clicked.
func (p *Panels) choice(mark string, current int, names ...string) (chosen int, changed bool) {
	imgui.PushIDStr(mark)
	defer imgui.PopID()
	for i, name := range names {
		if i > 0 {
			imgui.SameLineV(0, p.units(2))
		}
		if p.toggle(name, i == current) {
			chosen, changed = i, true
		}
		p.mark(mark + " " + name)
	}
	return chosen, changed
}

func indexRef(index int) string { return "@" + strconv.Itoa(index) }

func sizeText(size image.Point) string { return fmt.Sprintf("%d × %d", size.X, size.Y) }

func bytesText(count int) string {
	if count < 1<<20 {
		return fmt.Sprintf("%.0f KiB", float64(count)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(count)/(1<<20))
}

func yesOrNo(yes bool) string {
	if yes {
		return "Yes"
	}
	return "No"
}
