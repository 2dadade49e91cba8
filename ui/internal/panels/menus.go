package panels

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/viewer"
)

func (p *menuBar) fileMenu() menu {
	empty := p.subject == nil
	return menu{"File", [][]action{{
		{name: "Open…", keyName: "Ctrl+O", keys: control(imgui.KeyO), run: p.files.openModel},
		{name: "Open a folder…", tip: "List all the models and packages in a folder", run: p.files.openFolder},
		{name: "Open recent", submenu: p.recentActions()},
		{name: "Open the demo", run: p.sends(viewer.Open{})},
		{name: "Reload", keyName: "F5", keys: plain(imgui.KeyF5), disabled: empty, run: p.sends(viewer.Reload{})},
		{name: "Close", keyName: "Ctrl+W", keys: control(imgui.KeyW), disabled: empty, run: func() { p.send(viewer.Forget{Entry: p.subject.Entry}) }},
	}, {
		{name: "Next in the folder", keyName: "Page Down", keys: plain(imgui.KeyPageDown), run: p.sends(viewer.Browse{})},
		{name: "Previous in the folder", keyName: "Page Up", keys: plain(imgui.KeyPageUp), run: p.sends(viewer.Browse{Back: true})},
	}, {
		{name: "Save the edits", keyName: "Ctrl+S", keys: control(imgui.KeyS), disabled: empty, run: p.sends(viewer.Save{})},
		{name: "Export…", keyName: "Ctrl+E", keys: control(imgui.KeyE), disabled: empty, run: p.export.show},
	}, {
		{name: "Save a picture", keyName: "F12", keys: plain(imgui.KeyF12), disabled: empty, run: func() { p.requests.SavePicture = true }},
		{name: "Share a GIF or pictures…", keyName: "Ctrl+G", keys: control(imgui.KeyG), disabled: empty, run: p.share.show},
	}, {
		p.dialogsAction(),
		{name: "Quit", keyName: "Ctrl+Q", keys: control(imgui.KeyQ), run: p.sends(viewer.Quit{})},
	}}}
}

func (p *menuBar) dialogsAction() action {
	builtIn := &p.host.Preferences.BuiltInDialogs
	return action{
		name: "Use the built-in file dialog", tip: "Otherwise Plinth uses the desktop's, where there is one",
		checked: *builtIn, run: func() { *builtIn = !*builtIn },
	}
}

func (p *menuBar) recentActions() (actions []action) {
	for _, path := range p.host.Recent {
		actions = append(actions, action{
			name: filepath.Base(path), detail: filepath.Base(filepath.Dir(path)), tip: path, run: p.sends(viewer.Open{Paths: []string{path}}),
		})
	}
	return append(actions, action{name: "Clear the list", separator: actions != nil, disabled: actions == nil, run: func() { p.requests.ClearRecent = true }})
}

func (p *menuBar) editMenu() menu {
	var undo, redo string
	var unused []int
	if s := p.subject; s != nil {
		undo, redo = s.Draft.Steps()
		unused = s.ClipsWithoutState()
	}
	return menu{"Edit", [][]action{{
		{name: strings.TrimSpace("Undo " + undo), keyName: "Ctrl+Z", keys: control(imgui.KeyZ), disabled: undo == "", run: p.sends(viewer.Undo{})},
		{
			name: strings.TrimSpace("Redo " + redo), keyName: "Ctrl+Y", keys: append(control(imgui.KeyY), chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyZ)...),
			disabled: redo == "", run: p.sends(viewer.Undo{Redo: true}),
		},
	}, {
		{name: "Add a state for each clip", disabled: len(unused) == 0, run: p.sends(viewer.AddStates{Clips: unused})},
		{
			name: "Delete the selected trigger", keyName: "Delete", keys: plain(imgui.KeyDelete),
			disabled: p.subject == nil || p.subject.SelectedInput == scene.None, run: p.sends(viewer.RemoveInput{}),
		},
	}}}
}

func (p *menuBar) viewMenu() menu {
	view := &p.viewer.View
	return menu{"View", [][]action{{
		{name: "Frame the model", keyName: "F", keys: plain(imgui.KeyF), run: p.sends(viewer.Frame{})},
		{name: "Look from", submenu: viewpointActions(p.shared)},
		{
			name: "Orthographic", keyName: "5", keys: plain(imgui.Key5, imgui.KeyKeypad5),
			checked: view.Camera.Orthographic, run: p.sends(viewer.SetOrthographic{On: !view.Camera.Orthographic}),
		},
		{name: "Up axis", submenu: choicesOf(p.shared, viewer.Axes, p.viewer.Up, func(a viewer.Axis) viewer.Command { return viewer.SetUp{Axis: a} })},
	}, {
		{name: "Shading", submenu: shadingActions(p.shared)},
		{name: "Overlays", submenu: overlayActions(p.shared)},
		p.textures.toggleAction(),
		{name: "Flip the green of normal maps", checked: view.FlipGreen, run: p.sends(viewer.SetFlipGreen{On: !view.FlipGreen})},
	}, {
		{name: "Hide the panels", keyName: "Tab", keys: plain(imgui.KeyTab), checked: p.hidden, run: func() { p.hidden = !p.hidden }},
		{name: "Reset the layout", tip: "Put every panel back in its default place", run: p.layout.reset},
		{name: "Interface size", submenu: p.zoomActions()},
	}}}
}

const zoomStep = 0.125

func (p *menuBar) zoomActions() []action {
	set := func(zoom float32) func() {
		return func() {
			if zoom > p.layout.maxZoom+zoomStep/2 && zoom > 1 {
				p.toast.show("The window has no room for a larger interface.")
				return
			}
			p.host.Preferences.Zoom = min(max(zoom, settings.LeastZoom), settings.MostZoom)
			p.toast.show(fmt.Sprintf("Interface size: %.0f%%", 100*p.host.Preferences.Zoom))
		}
	}
	return []action{
		{name: "Larger", keyName: "Ctrl++", run: set(p.layout.zoom() + zoomStep),
			keys: append(control(imgui.KeyEqual, imgui.KeyKeypadAdd), chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyEqual)...)},
		{name: "Smaller", keyName: "Ctrl+-", keys: control(imgui.KeyMinus, imgui.KeyKeypadSubtract), run: set(min(p.layout.zoom(), p.layout.maxZoom) - zoomStep)},
		{name: "The monitor's own", keyName: "Ctrl+0", keys: control(imgui.Key0, imgui.KeyKeypad0), checked: p.layout.zoom() == 1, run: set(1)},
	}
}

func (p *menuBar) selectMenu() menu {
	s := p.subject
	return menu{"Select", [][]action{{
		{name: "Search…", keyName: "Ctrl+F", keys: control(imgui.KeyF), disabled: s == nil, run: p.outliner.beginSearch},
		{name: "Deselect all", keyName: "Esc", keys: plain(imgui.KeyEscape), disabled: s == nil || len(s.Selection) == 0, run: p.sends(viewer.Select{})},
	}, selectionActions(p.shared), {
		{name: "Reset the pose", disabled: s == nil || s.PosedByHand() == 0, run: p.sends(viewer.ResetPose{})},
	}}}
}

func (p *menuBar) animationMenu() menu {
	s := p.subject
	static := !p.animated()
	loop := func(from, to float64) { p.send(viewer.SetRange{Range: viewer.Range{From: from, To: to}}) }
	return menu{"Animation", [][]action{{
		{name: "Play or pause", keyName: "Space", keys: plain(imgui.KeySpace), disabled: static, run: func() { p.send(viewer.SetPlaying{On: !s.Playing}) }},
		{
			name: "Play backward", keyName: "Shift+Space", keys: chords(imgui.ModShift, imgui.KeySpace), disabled: static,
			run: p.sends(viewer.SetPlaying{On: true, Reverse: true}),
		},
		{name: "Previous frame", keyName: "Left", keys: plain(imgui.KeyLeftArrow), repeats: true, disabled: static, run: p.sends(viewer.Step{Frames: -1})},
		{name: "Next frame", keyName: "Right", keys: plain(imgui.KeyRightArrow), repeats: true, disabled: static, run: p.sends(viewer.Step{Frames: 1})},
		{name: "Go to the beginning", keyName: "Home", keys: plain(imgui.KeyHome), disabled: static, run: p.sends(viewer.Seek{})},
	}, {
		{name: "Loop from here", keyName: "[", keys: plain(imgui.KeyLeftBracket), disabled: static, run: func() {
			if s.Range.To > s.Time {
				loop(s.Time, s.Range.To)
			} else {
				loop(s.Time, max(s.End(), s.Time+1))
			}
		}},
		{name: "Loop up to here", keyName: "]", keys: plain(imgui.KeyRightBracket), disabled: static, run: func() { loop(s.Range.From, s.Time) }},
		{name: "Stop looping the range", disabled: static || s.Range.Empty(), run: p.sends(viewer.SetRange{})},
	}, {
		{name: "Onion skin", keyName: "O", keys: plain(imgui.KeyO), checked: p.viewer.Onion.Count > 0, disabled: static, run: func() { switchOnionSkin(p.shared) }},
		{name: "Onion skin's poses", submenu: p.onionActions()},
		{name: "Crowd", submenu: p.crowdActions()},
		{name: "Root motion", submenu: choicesOf(p.shared, viewer.RootMotions, p.viewer.RootMotion, func(m viewer.RootMotion) viewer.Command {
			return viewer.SetRootMotion{Motion: m}
		})},
	}, {
		{name: "Reset the states", keyName: "R", keys: plain(imgui.KeyR), disabled: s == nil || len(s.Run.States()) == 0, run: p.sends(viewer.Reset{})},
	}}}
}

func (p *menuBar) onionActions() (actions []action) {
	now := p.viewer.Onion
	for count := 1; count <= viewer.MostOnionSkins; count++ {
		skin := viewer.OnionSkin{Count: count, Frames: max(now.Frames, 1)}
		actions = append(actions, action{name: fmt.Sprint(count, " on each side"), checked: now.Count == count, run: p.sends(viewer.SetOnionSkin{Skin: skin})})
	}
	for _, frames := range []int{1, 2, 3, 5, 10} {
		skin := viewer.OnionSkin{Count: max(now.Count, 1), Frames: frames}
		actions = append(actions, action{name: fmt.Sprint("Frames between: ", frames), checked: now == skin, run: p.sends(viewer.SetOnionSkin{Skin: skin})})
	}
	return actions
}

func (p *menuBar) crowdActions() (actions []action) {
	for _, count := range []int{1, 9, 25, 100, 1000} {
		a := action{name: widgets.FormatCount(count) + " copies", disabled: p.subject == nil, run: p.sends(viewer.SetCopies{Count: count})}
		a.checked = p.subject != nil && p.subject.Copies() == count
		if count == 1 {
			a.name = "No crowd"
		}
		actions = append(actions, a)
	}
	return actions
}
