package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/panels/widgets"
)

// The commandPalette finds any action, state, clip or asset by some of its words, and runs or shows it.
type commandPalette struct {
	*shared
	browser    *browser
	eachAction func(visit func(submenu string, a action))

	open, appearing bool
	search          string
	chosen          int // the line that Enter runs
}

const commandsTitle = "Keys and commands"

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

func (p *commandPalette) show() {
	p.open = true
	p.appearing = true
	p.search = ""
	p.chosen = 0
}

// find returns those that have every word. With none, the ones that have a key come first.
func (p *commandPalette) find(search string) []action {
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
	found := slices.DeleteFunc(slices.Concat(keyed, others, gestures), func(a action) bool {
		text := strings.ToLower(a.name + " " + widgets.KeyNames(a.keyName))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	found = append(found, p.findThings(search)...)
	if exact := slices.IndexFunc(found, func(a action) bool { return strings.EqualFold(a.name, strings.TrimSpace(search)) }); exact > 0 {
		found = slices.Concat(found[exact:exact+1], found[:exact], found[exact+1:]) // so that Enter takes it
	}
	return found
}

func (p *commandPalette) draw() {
	p.dialog(commandsTitle, p.open, 520, func() {
		if p.appearing || !imgui.IsAnyItemActive() && !imgui.IsAnyMouseDown() && !imgui.IsMouseReleased(imgui.MouseButtonLeft) {
			p.appearing = false
			imgui.SetKeyboardFocusHere()
		}
		imgui.SetNextItemWidth(-widgets.ButtonWidth("Close") - imgui.CurrentStyle().ItemSpacing().X)
		before := p.search
		chosenBefore := p.chosen
		imgui.InputTextWithHint("##search", "Type a command, key, state, clip or asset; Enter runs it", &p.search, 0, nil)
		p.ui.Mark("command search")
		imgui.SameLine()
		if p.ui.Button("Close", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape) || imgui.IsKeyPressedBoolV(imgui.KeyF1, false) && !imgui.IsWindowAppearing() {
			p.open = false
		}
		found := p.find(p.search)
		switch {
		case p.search != before:
			p.chosen = 0
		case imgui.IsKeyPressedBool(imgui.KeyDownArrow):
			p.chosen++
		case imgui.IsKeyPressedBool(imgui.KeyUpArrow):
			p.chosen--
		}
		p.chosen = max(0, min(p.chosen, len(found)-1))
		if imgui.BeginChildStrV("found", imgui.Vec2{Y: min(p.ui.Units(520), 0.7*imgui.MainViewport().Size().Y)}, 0, 0) {
			p.drawMatches(found, p.chosen != chosenBefore || p.search != before)
		}
		imgui.EndChild()
	})
}

func (p *commandPalette) drawMatches(found []action, scroll bool) {
	if len(found) == 0 {
		p.ui.Muted("Nothing has these words.")
	}
	entered := imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) || imgui.IsKeyPressedBoolV(imgui.KeyKeypadEnter, false)
	for i, a := range found {
		imgui.PushIDInt(int32(i))
		imgui.BeginDisabledV(a.disabled)
		if a.checked {
			a.name += " (on)"
		}
		if clicked := p.ui.ListItem(a.name, widgets.KeyNames(a.keyName), i == p.chosen); (clicked || entered && i == p.chosen) && a.run != nil && !a.disabled {
			a.run()
			p.open = false
		}
		imgui.EndDisabled()
		p.ui.Mark("command " + a.name)
		if a.tip != "" {
			p.ui.Tooltip(a.tip)
		}
		if scroll && i == p.chosen {
			imgui.SetScrollHereY()
		}
		imgui.PopID()
	}
}
