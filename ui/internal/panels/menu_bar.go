package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/assets"
	"plinth/ui/internal/world"
)

// The menuBar draws the menus, and runs their actions' shortcuts.
type menuBar struct {
	*shared
	layout   *layout
	outliner *outlinerPanel
	textures *texturesPanel
	palette  *commandPalette
	browser  *browser
	files    *fileDialog
	share    *shareDialog
	export   *exportDialog
	studies  studyPanels
}

type menu struct {
	name string
	// groups have a line between them.
	groups [][]action
}

func (p *menuBar) menus() []menu {
	return []menu{p.fileMenu(), p.editMenu(), p.viewMenu(), p.modelsMenu(), p.selectMenu(), p.animationMenu(), {"Help", [][]action{{
		{name: commandsTitle, keyName: "F1", keys: append(plain(imgui.KeyF1), control(imgui.KeyP)...), run: p.palette.show},
		{name: "About Plinth", run: p.showAbout},
	}}}}
}

// menuBarHeight is at scale 1. It leaves room around the workspaces' tabs.
const menuBarHeight = 29

func (p *menuBar) draw() {
	padding := imgui.Vec2{X: imgui.CurrentStyle().FramePadding().X, Y: (float32(int(p.ui.Units(menuBarHeight))) - imgui.FontSize()) / 2}
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, padding)
	defer imgui.PopStyleVar()
	if !imgui.BeginMainMenuBar() {
		return
	}
	for _, m := range p.menus() {
		open := imgui.BeginMenu(m.name)
		if !open {
			p.ui.Mark("menu " + m.name)
			continue
		}
		for i, group := range m.groups {
			if i > 0 {
				imgui.Separator()
			}
			drawActions(p.ui, group)
		}
		imgui.EndMenu()
	}
	p.workspaces.drawBar()
	imgui.EndMainMenuBar()
}

// eachAction visits all that can be run, with the name of the submenu that it is in.
func (p *menuBar) eachAction(visit func(submenu string, a action)) {
	for _, m := range p.menus() {
		for _, a := range slices.Concat(m.groups...) {
			if a.submenu == nil {
				visit("", a)
			}
			for _, choice := range a.submenu {
				visit(a.name, choice)
			}
		}
	}
}

// keysWhileTyping are those that mean nothing to a text field.
var keysWhileTyping = append(control(imgui.KeyS, imgui.KeyO, imgui.KeyW, imgui.KeyQ, imgui.KeyE, imgui.KeyG, imgui.KeyP, imgui.KeyB),
	plain(imgui.KeyF6, imgui.KeyF7, imgui.KeyF8, imgui.KeyF9, imgui.KeyF10)...)

// runShortcuts returns an action that must wait until a field has handed over what was typed into it, or nil.
func (p *menuBar) runShortcuts() (afterTyping func()) {
	if imgui.InternalTopMostPopupModal().CData != nil {
		return nil
	}
	typing := imgui.CurrentIO().WantTextInput()
	if !typing {
		imgui.ShortcutNilV(imgui.KeyChord(imgui.KeyTab), imgui.InputFlagsRouteGlobal) // keeps ImGui from moving the focus with it
		p.triggerByKey()
	}
	p.eachAction(func(_ string, a action) {
		for _, chord := range a.keys {
			switch key := imgui.Key(chord) &^ imgui.ModMask; {
			case !imgui.IsKeyPressedBoolV(key, a.repeats) || imgui.Key(chord)&imgui.ModMask != p.host.Modifiers || a.disabled:
			case p.world.Steering.On() && steersWith(chord):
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

// stateKeys trigger the first states, with Alt.
var stateKeys = []imgui.Key{imgui.Key1, imgui.Key2, imgui.Key3, imgui.Key4, imgui.Key5, imgui.Key6, imgui.Key7, imgui.Key8, imgui.Key9, imgui.Key0}

func (p *menuBar) triggerByKey() {
	if p.instance == nil || p.host.Modifiers != imgui.ModAlt {
		return
	}
	states := p.instance.Playback.Run.States()
	for i, key := range stateKeys[:min(len(stateKeys), len(states))] {
		if imgui.IsKeyPressedBoolV(key, false) {
			p.sendWorld(world.Trigger{State: states[i].Name})
		}
	}
}

func (p *menuBar) showAbout() {
	p.toast.show("Plinth " + strings.TrimSpace(assets.Version) + ", under the MIT licence. NOTICES.txt, beside the manual, names the software that it contains.")
}
