package panels

import (
	"sort"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Names from files are drawn by these helpers and never used as ImGui's labels or formats, where "##" and "%"
// have a meaning.

func (p *Panels) text(text string) {
	p.fonts.notice(text)
	imgui.TextUnformatted(text)
}

func (p *Panels) colored(color imgui.Vec4, text string) {
	imgui.PushStyleColorVec4(imgui.ColText, color)
	p.text(text)
	imgui.PopStyleColor()
}

func (p *Panels) quiet(text string) { p.colored(quietColor, text) }

func (p *Panels) wrapped(color imgui.Vec4, text string) {
	imgui.PushTextWrapPosV(0)
	p.colored(color, text)
	imgui.PopTextWrapPos()
}

func (p *Panels) heading(title string) {
	imgui.PushStyleColorVec4(imgui.ColText, quietColor)
	imgui.SeparatorText(title)
	imgui.PopStyleColor()
}

// tooltip explains the latest widget.
func (p *Panels) tooltip(text string) {
	if imgui.BeginItemTooltip() {
		imgui.PushTextWrapPosV(p.units(380))
		p.text(text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}

func widthOf(text string) float32 { return imgui.CalcTextSizeV(text, false, -1).X }

// shortened cuts the beginning off a text that is too wide, since names that are alike differ at their ends.
func shortened(text string, width float32) string {
	if widthOf(text) <= width {
		return text
	}
	letters := []rune(text)
	cut := sort.Search(len(letters), func(i int) bool { return widthOf("…"+string(letters[i:])) <= width })
	return "…" + string(letters[cut:])
}

// cutShort cuts the end off a sentence that is too wide.
func cutShort(text string, width float32) string {
	if widthOf(text) <= width {
		return text
	}
	letters := []rune(text)
	kept := sort.Search(len(letters), func(i int) bool { return widthOf(string(letters[:i+1])+"…") > width })
	return strings.TrimRight(string(letters[:kept]), " ,") + "…"
}

// closeOnEscape is for a menu or a list that has dropped down. ImGui does so only with its own keyboard navigation.
func closeOnEscape() {
	if imgui.IsKeyPressedBool(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
}

// paint draws text that takes no room in the layout.
func (p *Panels) paint(at imgui.Vec2, color imgui.Vec4, text string) {
	p.fonts.notice(text)
	imgui.WindowDrawList().AddTextVec2(imgui.Vec2{X: float32(int(at.X)), Y: float32(int(at.Y))}, imgui.ColorU32Vec4(color), text)
}

// entry draws a line of a list, with a quiet detail at its right. It reports whether the line was clicked.
func (p *Panels) entry(name, detail string, selected bool) bool {
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
	clicked := imgui.SelectableBoolV("##entry", selected, imgui.SelectableFlagsAllowDoubleClick, imgui.Vec2{})
	if detail != "" {
		p.paint(imgui.Vec2{X: at.X + width - widthOf(detail), Y: at.Y}, quietColor, detail)
		width -= widthOf(detail) + p.units(8)
	}
	shown := shortened(name, width)
	if p.paint(at, textColor, shown); shown != name {
		p.tooltip(name)
	}
	return clicked
}

func buttonWidth(text string) float32 { return widthOf(text) + 2*imgui.CurrentStyle().FramePadding().X }

// toggle draws a button that is lit while something is on. It reports whether it was clicked.
func (p *Panels) toggle(text string, on bool) bool {
	if on {
		imgui.PushStyleColorVec4(imgui.ColButton, accentColor)
		imgui.PushStyleColorVec4(imgui.ColButtonHovered, rgb(0x4d89d9))
		defer imgui.PopStyleColorV(2)
	}
	clicked := imgui.ButtonV("##"+strings.ReplaceAll(text, "#", "_"), imgui.Vec2{X: buttonWidth(text)})
	p.paint(imgui.ItemRectMin().Add(imgui.CurrentStyle().FramePadding()), textColor, text)
	return clicked
}

// combo offers a list of names, and returns the one that was chosen.
func (p *Panels) combo(id string, count, current int, name func(i int) string) (chosen int, changed bool) {
	at, width := imgui.CursorScreenPos().Add(imgui.CurrentStyle().FramePadding()), imgui.CalcItemWidth()-1.5*imgui.FrameHeight()
	if imgui.BeginCombo(id, "") {
		clipper := imgui.NewListClipper() // its own, since a combo can stand in a row of a list
		clippedRows(clipper, count, func(i int) {
			if p.entry(name(i), "", i == current) {
				chosen, changed = i, true
			}
			p.mark("option " + name(i))
		})
		clipper.Destroy()
		closeOnEscape()
		imgui.EndCombo()
	}
	if current >= 0 && current < count {
		p.paint(at, textColor, shortened(name(current), width))
	}
	return chosen, changed
}

// flow puts the next widget on the same line if it fits there.
func flow(width float32) {
	imgui.SameLine()
	if imgui.ContentRegionAvail().X < width {
		imgui.NewLine()
	}
}

// field begins a line with a label, and gives the next widget the rest of it.
func (p *Panels) field(label string) {
	imgui.AlignTextToFramePadding()
	p.quiet(label)
	imgui.SameLineV(p.units(88), 0)
	imgui.SetNextItemWidth(-1)
}

// fact draws a label and its value.
func (p *Panels) fact(label, value string) {
	p.quiet(label)
	imgui.SameLineV(p.units(88), 0)
	p.wrapped(textColor, value)
}

// An icon is a figure of triangles, in a square from -1 to 1.
type icon [][3]imgui.Vec2

func bar(left, right float32) icon {
	a, b, c, d := imgui.Vec2{X: left, Y: -1}, imgui.Vec2{X: right, Y: -1}, imgui.Vec2{X: right, Y: 1}, imgui.Vec2{X: left, Y: 1}
	return icon{{a, b, c}, {a, c, d}}
}

var (
	playIcon    = icon{{{X: -0.7, Y: -1.1}, {X: 1.1}, {X: -0.7, Y: 1.1}}}
	pauseIcon   = append(bar(-0.9, -0.25), bar(0.25, 0.9)...)
	reverseIcon = icon{{{X: 0.7, Y: 1.1}, {X: -1.1}, {X: 0.7, Y: -1.1}}}
	backIcon    = append(bar(0.5, 0.9), [3]imgui.Vec2{{X: 0.2, Y: 0.8}, {X: -1}, {X: 0.2, Y: -0.8}})
	forwardIcon = append(bar(-0.9, -0.5), [3]imgui.Vec2{{X: -0.2, Y: -0.8}, {X: 1}, {X: -0.2, Y: 0.8}})
	rewindIcon  = append(bar(-1, -0.6), [3]imgui.Vec2{{X: 1, Y: 1}, {X: -0.5}, {X: 1, Y: -1}})
)

func (p *Panels) iconButton(name string, figure icon, tip string) bool {
	clicked := imgui.ButtonV("##"+name, imgui.Vec2{X: 1.25 * imgui.FrameHeight()})
	middle, list := imgui.ItemRectMin().Add(imgui.ItemRectMax()).Mul(0.5), imgui.WindowDrawList()
	// Smoothed edges would show the seam between a bar's two triangles.
	flags := list.Flags()
	if len(figure) > 1 {
		list.SetFlags(flags &^ imgui.DrawListFlagsAntiAliasedFill)
	}
	for _, t := range figure {
		at := func(i int) imgui.Vec2 { return middle.Add(t[i].Mul(p.units(5.5))) }
		list.AddTriangleFilled(at(0), at(1), at(2), imgui.ColorU32Vec4(textColor))
	}
	list.SetFlags(flags)
	p.mark(name)
	p.tooltip(tip)
	return clicked
}

// grouped writes a count with commas between its thousands.
func grouped(count int) string {
	digits := strconv.Itoa(count)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func capitalised(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
