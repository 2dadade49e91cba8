package panels

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/panels/widgets"
)

// An action is one thing that the menus, the keys and the list of keys all offer.
type action struct {
	name string
	tip  string
	// detail marks the name as one from a file, and is shown beside it.
	detail  string
	keyName string
	keys    []imgui.KeyChord
	repeats bool
	checked bool
	// disabled greys it out.
	disabled bool
	run      func()
	// separator draws a line above it, and staysOpen keeps its menu open after a click.
	separator, staysOpen bool
	// submenu, if not nil, has the actions that it opens.
	submenu []action
}

func chords(modifier imgui.Key, keys ...imgui.Key) (list []imgui.KeyChord) {
	for _, key := range keys {
		list = append(list, imgui.KeyChord(modifier|key))
	}
	return list
}

func plain(keys ...imgui.Key) []imgui.KeyChord { return chords(0, keys...) }

func control(keys ...imgui.Key) []imgui.KeyChord { return chords(imgui.ModCtrl, keys...) }

func drawActions(ui *widgets.UI, actions []action) {
	for _, a := range actions {
		if a.separator {
			imgui.Separator()
		}
		switch {
		case a.detail != "":
			drawNamedAction(ui, a)
		case a.submenu == nil:
			imgui.PushItemFlag(imgui.ItemFlagsAutoClosePopups, !a.staysOpen)
			if imgui.MenuItemBoolV(a.name, widgets.KeyNames(a.keyName), a.checked, !a.disabled) {
				a.run()
			}
			imgui.PopItemFlag()
			ui.Mark("item " + a.name)
			if a.tip != "" {
				ui.Tooltip(a.tip)
			}
		case imgui.BeginMenu(a.name):
			drawActions(ui, a.submenu)
			imgui.EndMenu()
		default:
			ui.Mark("item " + a.name)
		}
	}
}

// drawNamedAction keeps a file's name from being read as a label.
func drawNamedAction(ui *widgets.UI, a action) {
	imgui.PushIDStr(strings.ReplaceAll(a.tip, "#", "_"))
	defer imgui.PopID()
	at := imgui.CursorPos()
	imgui.Dummy(imgui.Vec2{X: min(widgets.TextWidth(a.name)+widgets.TextWidth(a.detail)+ui.Units(24), ui.Units(520))})
	imgui.SetCursorPos(at)
	if ui.ListItem(a.name, a.detail, a.checked) {
		a.run()
	}
	ui.Mark("item " + a.name)
	ui.Tooltip(a.tip)
}
