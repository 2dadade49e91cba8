package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/viewer"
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
	// unavailable greys it out.
	unavailable bool
	run         func()
	// parted puts a line above it, and staysOpen keeps its menu open after a click.
	parted, staysOpen bool
	// choices make it a submenu.
	choices []action
}

type menu struct {
	name string
	// groups have a line between them.
	groups [][]action
}

func chords(modifier imgui.Key, keys ...imgui.Key) (list []imgui.KeyChord) {
	for _, key := range keys {
		list = append(list, imgui.KeyChord(modifier|key))
	}
	return list
}

func plain(keys ...imgui.Key) []imgui.KeyChord { return chords(0, keys...) }

func control(keys ...imgui.Key) []imgui.KeyChord { return chords(imgui.ModCtrl, keys...) }

func (p *Panels) sends(command viewer.Command) func() { return func() { p.send(command) } }

func (p *Panels) menus() []menu {
	return []menu{p.fileMenu(), p.editMenu(), p.viewMenu(), p.selectMenu(), p.animationMenu(), {"Help", [][]action{{
		{name: commandsTitle, keyName: "F1", keys: append(plain(imgui.KeyF1), control(imgui.KeyP)...), run: p.openCommands},
		{name: "About Plinth", run: p.tellVersion},
	}}}}
}

func (p *Panels) fileMenu() menu {
	empty := p.subject == nil
	return menu{"File", [][]action{{
		{name: "Open…", keyName: "Ctrl+O", keys: control(imgui.KeyO), run: p.openPicker},
		{name: "Open a folder…", tip: "List all the models and packages in a folder", run: p.openFolderPicker},
		{name: "Open recent", choices: p.recentActions()},
		{name: "Open the demo", run: p.sends(viewer.Open{})},
		{name: "Reload", keyName: "F5", keys: plain(imgui.KeyF5), unavailable: empty, run: p.sends(viewer.Reload{})},
		{name: "Close", keyName: "Ctrl+W", keys: control(imgui.KeyW), unavailable: empty, run: func() { p.send(viewer.Forget{Entry: p.subject.Entry}) }},
	}, {
		{name: "Next in the folder", keyName: "Page Down", keys: plain(imgui.KeyPageDown), run: p.sends(viewer.Browse{})},
		{name: "Previous in the folder", keyName: "Page Up", keys: plain(imgui.KeyPageUp), run: p.sends(viewer.Browse{Back: true})},
	}, {
		{name: "Save the edits", keyName: "Ctrl+S", keys: control(imgui.KeyS), unavailable: empty, run: p.sends(viewer.Save{})},
		{name: "Export…", keyName: "Ctrl+E", keys: control(imgui.KeyE), unavailable: empty, run: p.openExport},
	}, {
		{name: "Save a picture", keyName: "F12", keys: plain(imgui.KeyF12), unavailable: empty, run: func() { p.asked.SavePicture = true }},
		{name: "Share a GIF or pictures…", keyName: "Ctrl+G", keys: control(imgui.KeyG), unavailable: empty, run: p.openShare},
	}, {
		p.dialogsAction(),
		{name: "Quit", keyName: "Ctrl+Q", keys: control(imgui.KeyQ), run: p.sends(viewer.Quit{})},
	}}}
}

// choicesOf makes an action for each value of a setting.
func choicesOf[T comparable](p *Panels, choices []viewer.Choice[T], current T, set func(T) viewer.Command) (actions []action) {
	for _, choice := range choices {
		actions = append(actions, action{name: capitalised(choice.Name), checked: choice.Value == current, run: p.sends(set(choice.Value))})
	}
	return actions
}

func (p *Panels) viewpointActions() []action {
	camera := p.viewer.View.Camera
	actions := choicesOf(p, viewer.Viewpoints, viewer.Viewpoint{Yaw: camera.Yaw, Pitch: camera.Pitch},
		func(v viewer.Viewpoint) viewer.Command { return viewer.LookFrom{Viewpoint: v} })
	for _, blender := range []struct {
		viewpoint viewer.Viewpoint
		name      string
		keys      []imgui.Key
	}{
		{viewer.Front, "1", []imgui.Key{imgui.Key1, imgui.KeyKeypad1}},
		{viewer.Right, "3", []imgui.Key{imgui.Key3, imgui.KeyKeypad3}},
		{viewer.Top, "7", []imgui.Key{imgui.Key7, imgui.KeyKeypad7}},
	} {
		for i, choice := range viewer.Viewpoints {
			switch choice.Value {
			case blender.viewpoint:
				actions[i].keyName, actions[i].keys = blender.name, plain(blender.keys...)
			case blender.viewpoint.Opposite():
				actions[i].keyName, actions[i].keys = "Ctrl+"+blender.name, control(blender.keys...)
			}
		}
	}
	if s := p.subject; s != nil && s.Model.Game != nil && s.Model.Game.Weapon {
		for i := range actions {
			actions[i].checked = actions[i].checked && !camera.FirstPerson
		}
		actions = append(actions, action{
			name: "First person", keyName: "0", keys: plain(imgui.Key0, imgui.KeyKeypad0), checked: camera.FirstPerson, run: p.sends(viewer.LookFirstPerson{}),
		})
	}
	return actions
}

func (p *Panels) viewMenu() menu {
	view := &p.viewer.View
	return menu{"View", [][]action{{
		{name: "Frame the model", keyName: "F", keys: plain(imgui.KeyF), run: p.sends(viewer.Frame{})},
		{name: "Look from", choices: p.viewpointActions()},
		{
			name: "Orthographic", keyName: "5", keys: plain(imgui.Key5, imgui.KeyKeypad5),
			checked: view.Camera.Orthographic, run: p.sends(viewer.SetOrthographic{On: !view.Camera.Orthographic}),
		},
		{name: "Up axis", choices: choicesOf(p, viewer.Axes, p.viewer.Up, func(a viewer.Axis) viewer.Command { return viewer.SetUp{Axis: a} })},
	}, {
		{name: "Shading", choices: p.shadingActions()},
		{name: "Overlays", choices: p.overlayActions()},
		p.texturesAction(),
		{name: "Flip the green of normal maps", checked: view.FlipGreen, run: p.sends(viewer.SetFlipGreen{On: !view.FlipGreen})},
	}, {
		{name: "Hide the panels", keyName: "Tab", keys: plain(imgui.KeyTab), checked: p.hidden, run: func() { p.hidden = !p.hidden }},
		{name: "Reset the layout", tip: "Put every panel back in its first place", run: p.resetLayout},
		{name: "Interface size", choices: p.zoomActions()},
	}}}
}

// eachAction visits all that can be run, with the name of the submenu that it is in.
func (p *Panels) eachAction(visit func(submenu string, a action)) {
	for _, m := range p.menus() {
		for _, a := range slices.Concat(m.groups...) {
			if a.choices == nil {
				visit("", a)
			}
			for _, choice := range a.choices {
				visit(a.name, choice)
			}
		}
	}
}

// keysWhileTyping are those that mean nothing to a text field.
var keysWhileTyping = control(imgui.KeyS, imgui.KeyO, imgui.KeyW, imgui.KeyQ, imgui.KeyE, imgui.KeyG, imgui.KeyP)

// runShortcuts returns an action that must wait until a field has handed over what was typed into it, or nil.
func (p *Panels) runShortcuts() (afterTyping func()) {
	if imgui.InternalTopMostPopupModal().CData != nil {
		return nil
	}
	typing, inPopup := imgui.CurrentIO().WantTextInput(), imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
	if !typing {
		imgui.ShortcutNilV(imgui.KeyChord(imgui.KeyTab), imgui.InputFlagsRouteGlobal) // keeps ImGui from moving the focus with it
		p.triggerByKey()
	}
	p.eachAction(func(_ string, a action) {
		for _, chord := range a.keys {
			switch key := imgui.Key(chord) &^ imgui.ModMask; {
			case !imgui.IsKeyPressedBoolV(key, a.repeats) || imgui.Key(chord)&imgui.ModMask != p.Modifiers || a.unavailable:
			case key == imgui.KeyEscape && inPopup: // it closes that
			case !typing:
				a.run()
			case slices.Contains(keysWhileTyping, chord):
				imgui.InternalClearActiveID()
				afterTyping = a.run
			}
		}
	})
	return afterTyping
}

func (p *Panels) drawMenus() {
	if !imgui.BeginMainMenuBar() {
		return
	}
	for _, m := range p.menus() {
		open := imgui.BeginMenu(m.name)
		if !open {
			p.mark("menu " + m.name)
			continue
		}
		for i, group := range m.groups {
			if i > 0 {
				imgui.Separator()
			}
			p.drawActions(group)
		}
		closeOnEscape()
		imgui.EndMenu()
	}
	imgui.EndMainMenuBar()
}

func (p *Panels) drawActions(actions []action) {
	for _, a := range actions {
		if a.parted {
			imgui.Separator()
		}
		switch {
		case a.detail != "":
			p.drawNamedAction(a)
		case a.choices == nil:
			imgui.PushItemFlag(imgui.ItemFlagsAutoClosePopups, !a.staysOpen)
			if imgui.MenuItemBoolV(a.name, a.keyName, a.checked, !a.unavailable) {
				a.run()
			}
			imgui.PopItemFlag()
			if p.mark("item " + a.name); a.tip != "" {
				p.tooltip(a.tip)
			}
		case imgui.BeginMenu(a.name):
			p.drawActions(a.choices)
			imgui.EndMenu()
		default:
			p.mark("item " + a.name)
		}
	}
}

// drawNamedAction keeps a file's name from being read as a label.
func (p *Panels) drawNamedAction(a action) {
	imgui.PushIDStr(strings.ReplaceAll(a.tip, "#", "_"))
	defer imgui.PopID()
	at := imgui.CursorPos()
	imgui.Dummy(imgui.Vec2{X: min(widthOf(a.name)+widthOf(a.detail)+p.units(24), p.units(520))})
	if imgui.SetCursorPos(at); p.entry(a.name, a.detail, false) {
		a.run()
	}
	p.mark("item " + a.name)
	p.tooltip(a.tip)
}
