package panels

import (
	"math"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// beginFramedPopup sets a popup off from the panel that it lies over.
func beginFramedPopup(id string) bool {
	imgui.PushStyleColorVec4(imgui.ColBorder, faded(quietColor, 0.6))
	defer imgui.PopStyleColor()
	return imgui.BeginPopup(id)
}

// chooser draws the popup of that id, if it is open: a list that typing narrows. Enter takes its first line. Landmarks
// name each line "choice" and its name.
func (p *Panels) chooser(id string, count int, line func(i int) (name, detail string)) (chosen int, picked bool) {
	if !beginFramedPopup(id) {
		return 0, false
	}
	defer imgui.EndPopup()
	if imgui.IsWindowAppearing() {
		p.search = ""
		imgui.SetKeyboardFocusHere()
	}
	width := p.units(300)
	imgui.SetNextItemWidth(width)
	imgui.InputTextWithHint("##search", "Type to search", &p.search, 0, nil)
	p.mark("search choices")
	var shown []int
	for i := range count {
		// The very name goes first, so that Enter takes it.
		if name, _ := line(i); strings.EqualFold(name, p.search) {
			shown = append([]int{i}, shown...)
		} else if strings.Contains(strings.ToLower(name), strings.ToLower(p.search)) {
			shown = append(shown, i)
		}
	}
	if len(shown) > 0 && imgui.IsKeyPressedBool(imgui.KeyEnter) {
		chosen, picked = shown[0], true
	}
	if imgui.BeginChildStrV("choices", imgui.Vec2{X: width, Y: float32(min(count, 12)) * imgui.TextLineHeightWithSpacing()}, 0, 0) {
		p.rows(len(shown), func(row int) {
			name, detail := line(shown[row])
			if p.entry(name, detail, row == 0 && p.search != "") {
				chosen, picked = shown[row], true
			}
			p.mark("choice " + name)
		})
	}
	if imgui.EndChild(); picked || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
	return chosen, picked
}

// chooserButton fills the item's width with the current choice, and opens the popup of that id.
func (p *Panels) chooserButton(id, current string) {
	width, padding := imgui.CalcItemWidth(), imgui.CurrentStyle().FramePadding()
	if imgui.ButtonV("##"+id, imgui.Vec2{X: width}) {
		imgui.OpenPopupStr(id)
	}
	p.mark(id)
	at := imgui.ItemRectMin().Add(padding)
	p.paint(at, textColor, shortened(current, width-3*padding.X-widthOf("▼")))
	p.paint(imgui.Vec2{X: imgui.ItemRectMax().X - padding.X - widthOf("▼"), Y: at.Y}, quietColor, "▼")
}

// chooseName offers some names, after a line that stands for none. It reports whether the name has changed.
func (p *Panels) chooseName(id string, name *string, none string, names func() []string) bool {
	if *name == "" {
		p.chooserButton(id, none)
	} else {
		p.chooserButton(id, *name)
	}
	if !imgui.IsPopupOpenStr(id) {
		return false
	}
	all := append([]string{none}, names()...)
	chosen, picked := p.chooser(id, len(all), func(i int) (string, string) { return all[i], "" })
	if all[0] = ""; picked {
		*name = all[chosen]
	}
	return picked
}

// nodeNames lists the bones and the tags or, for a model with none, all nodes.
func (p *Panels) nodeNames() []string {
	var bones, others []string
	for _, node := range p.subject.Model.Nodes {
		if node.Name != "" && (node.Bone || node.Tag) {
			bones = append(bones, node.Name)
		} else if node.Name != "" {
			others = append(others, node.Name)
		}
	}
	return append(bones, others...)
}

// dragNumber edits a number, and rounds it to thousandths so that it is written as it is shown.
func dragNumber(id string, value *float64, step, least, most float32, format string) bool {
	edited := float32(*value)
	changed := imgui.DragFloatV(id, &edited, step, least, most, format, imgui.SliderFlagsAlwaysClamp)
	if changed {
		*value = math.Round(1000*float64(edited)) / 1000
	}
	return changed
}
