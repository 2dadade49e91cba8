package widgets

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// A Chooser is a drop-down list that typing filters. One serves any number of popups, since only one is open at a time.
type Chooser struct {
	ui     *UI
	search string
	// clipper is its own, since its button may stand in a row of another list.
	clipper *imgui.ListClipper
}

func NewChooser(ui *UI) *Chooser { return &Chooser{ui: ui, clipper: imgui.NewListClipper()} }

// Popup draws the popup of that id, if it is open. Enter takes its first line. Each line's landmark is
// "choice" and its name.
func (c *Chooser) Popup(id string, count int, line func(i int) (name, detail string)) (chosen int, picked bool) {
	return c.PopupWithHint(id, "Type to search", count, line)
}

// PopupWithHint is for a list whose button does not say what is to be chosen.
func (c *Chooser) PopupWithHint(id, hint string, count int, line func(i int) (name, detail string)) (chosen int, picked bool) {
	if !beginFramedPopup(id) {
		return 0, false
	}
	defer imgui.EndPopup()
	if imgui.IsWindowAppearing() {
		c.search = ""
		imgui.SetKeyboardFocusHere()
	}
	width := c.ui.Units(300)
	imgui.SetNextItemWidth(width)
	imgui.InputTextWithHint("##search", hint, &c.search, 0, nil)
	c.ui.Mark("search choices")
	var shown []int
	for i := range count {
		// An exact match goes first, so that Enter takes it.
		if name, _ := line(i); strings.EqualFold(name, c.search) {
			shown = append([]int{i}, shown...)
		} else if strings.Contains(strings.ToLower(name), strings.ToLower(c.search)) {
			shown = append(shown, i)
		}
	}
	if len(shown) > 0 && imgui.IsKeyPressedBool(imgui.KeyEnter) {
		chosen, picked = shown[0], true
	}
	if imgui.BeginChildStrV("choices", imgui.Vec2{X: width, Y: float32(min(count, 12)) * imgui.TextLineHeightWithSpacing()}, 0, 0) {
		clipRows(c.clipper, len(shown), func(row int) {
			name, detail := line(shown[row])
			if c.ui.ListItem(name, detail, row == 0 && c.search != "") {
				chosen, picked = shown[row], true
			}
			c.ui.Mark("choice " + name)
		})
	}
	imgui.EndChild()
	if picked {
		imgui.CloseCurrentPopup()
	}
	return chosen, picked
}

// Button fills the item's width with the current choice, and opens the popup of that id.
func (c *Chooser) Button(id, current string) {
	width := imgui.CalcItemWidth()
	padding := imgui.CurrentStyle().FramePadding()
	if imgui.ButtonV("##"+id, imgui.Vec2{X: width}) {
		imgui.OpenPopupStr(id)
	}
	c.ui.Mark(id)
	at := imgui.ItemRectMin().Add(padding)
	c.ui.Paint(at, TextColor, ElideStart(current, width-3*padding.X-TextWidth("▼")))
	c.ui.Paint(imgui.Vec2{X: imgui.ItemRectMax().X - padding.X - TextWidth("▼"), Y: at.Y}, MutedColor, "▼")
}

// Name offers some names, after a line that stands for none. It reports whether the name has changed.
func (c *Chooser) Name(id string, name *string, none string, names func() []string) bool {
	if *name == "" {
		c.Button(id, none)
	} else {
		c.Button(id, *name)
	}
	if !imgui.IsPopupOpenStr(id) {
		return false
	}
	all := append([]string{none}, names()...)
	chosen, picked := c.Popup(id, len(all), func(i int) (string, string) { return all[i], "" })
	all[0] = ""
	if picked {
		*name = all[chosen]
	}
	return picked
}
