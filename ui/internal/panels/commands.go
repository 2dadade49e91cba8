package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

const commandsTitle = "Keys and commands"

// A commandList is the dialog that finds any action by some of its words, and runs it.
type commandList struct {
	open, appearing bool
	search          string
	chosen          int // the line that Enter runs
}

// gestures are listed with the actions, though none can be run from there.
var gestures = []action{
	{name: "Select", keyName: "Click"},
	{name: "Add to the selection", keyName: "Ctrl+click"},
	{name: "Orbit", keyName: "Left drag"},
	{name: "Pan", keyName: "Middle drag, Shift+left drag"},
	{name: "Zoom", keyName: "Right drag, wheel"},
	{name: "Orbit about a point", keyName: "Double-click"},
	{name: "Shake a model that flexes", keyName: "Ctrl+left drag"},
	{name: "Trigger one of the first ten states", keyName: "Alt+1 to Alt+0"},
}

func (p *Panels) openCommands() { p.commands = commandList{open: true, appearing: true} }

// findCommands returns those that have every word. With none, the ones that have a key come first.
func (p *Panels) findCommands(search string) []action {
	var keyed, others []action
	p.eachAction(func(submenu string, a action) {
		if submenu != "" {
			a.name = submenu + ": " + a.name
		}
		if a.keyName != "" {
			keyed = append(keyed, a)
		} else {
			others = append(others, a)
		}
	})
	words := strings.Fields(strings.ToLower(search))
	if len(words) == 0 {
		return slices.Concat(gestures, keyed, others)
	}
	return slices.DeleteFunc(slices.Concat(keyed, others, gestures), func(a action) bool {
		text := strings.ToLower(a.name + " " + a.keyName)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

func (p *Panels) drawCommands() {
	c := &p.commands
	p.dialog(commandsTitle, c.open, 520, func() {
		if c.appearing || !imgui.IsAnyItemActive() && !imgui.IsAnyMouseDown() && !imgui.IsMouseReleased(imgui.MouseButtonLeft) {
			c.appearing = false
			imgui.SetKeyboardFocusHere()
		}
		imgui.SetNextItemWidth(-buttonWidth("Close") - imgui.CurrentStyle().ItemSpacing().X)
		before, chosenBefore := c.search, c.chosen
		imgui.InputTextWithHint("##search", "Type a command or a key; Enter runs it", &c.search, 0, nil)
		p.mark("command search")
		if imgui.SameLine(); p.button("Close", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape) || imgui.IsKeyPressedBoolV(imgui.KeyF1, false) && !imgui.IsWindowAppearing() {
			c.open = false
		}
		found := p.findCommands(c.search)
		switch {
		case c.search != before:
			c.chosen = 0
		case imgui.IsKeyPressedBool(imgui.KeyDownArrow):
			c.chosen++
		case imgui.IsKeyPressedBool(imgui.KeyUpArrow):
			c.chosen--
		}
		c.chosen = max(0, min(c.chosen, len(found)-1))
		if imgui.BeginChildStrV("found", imgui.Vec2{Y: min(p.units(520), 0.7*imgui.MainViewport().Size().Y)}, 0, 0) {
			p.drawFoundCommands(found, c.chosen != chosenBefore || c.search != before)
		}
		imgui.EndChild()
	})
}

func (p *Panels) drawFoundCommands(found []action, scroll bool) {
	c := &p.commands
	if len(found) == 0 {
		p.quiet("No command has these words.")
	}
	entered := imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) || imgui.IsKeyPressedBoolV(imgui.KeyKeypadEnter, false)
	for i, a := range found {
		imgui.PushIDInt(int32(i))
		imgui.BeginDisabledV(a.unavailable)
		if a.checked {
			a.name += " (on)"
		}
		if clicked := p.entry(a.name, a.keyName, i == c.chosen); (clicked || entered && i == c.chosen) && a.run != nil && !a.unavailable {
			a.run()
			c.open = false
		}
		imgui.EndDisabled()
		if p.mark("command " + a.name); a.tip != "" {
			p.tooltip(a.tip)
		}
		if scroll && i == c.chosen {
			imgui.SetScrollHereY()
		}
		imgui.PopID()
	}
}
