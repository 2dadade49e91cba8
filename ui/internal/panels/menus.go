package panels

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

func (p *menuBar) fileMenu() menu {
	empty := p.instance == nil
	return menu{"File", [][]action{{
		{name: "Open…", keyName: "Ctrl+O", keys: control(imgui.KeyO), run: p.files.openModel},
		{name: "Open a folder…", tip: "List all the models and packages in a folder", run: p.files.openFolder},
		{name: "Open recent", submenu: p.recentActions()},
		{name: "Open the demo", run: p.sends(app.Open{})},
		{name: "Reload", keyName: "F5", keys: plain(imgui.KeyF5), disabled: empty, run: p.sends(app.Reload{})},
		{name: "Close", keyName: "Ctrl+W", keys: control(imgui.KeyW), disabled: empty, run: func() { p.send(app.CloseFile{Entry: p.source.Entry}) }},
	}, {
		p.browser.toggleAction(),
		{name: "Next in the folder", keyName: "Page Down", keys: plain(imgui.KeyPageDown), run: p.sends(app.Browse{})},
		{name: "Previous in the folder", keyName: "Page Up", keys: plain(imgui.KeyPageUp), run: p.sends(app.Browse{Back: true})},
	}, {
		{name: "Save the edits", keyName: "Ctrl+S", keys: control(imgui.KeyS), disabled: empty, run: p.sends(app.Save{})},
		{name: "Export the model…", keyName: "Ctrl+E", keys: control(imgui.KeyE), disabled: empty, run: p.export.show},
	}, {
		{name: "Save a picture", keyName: "F12", keys: plain(imgui.KeyF12), disabled: empty, run: func() { p.requests.Screenshot = true }},
		{name: "Share a video, a GIF or pictures…", keyName: "Ctrl+G", keys: control(imgui.KeyG), disabled: empty, run: p.share.show},
	}, {
		p.dialogsAction(),
		{name: "Quit", keyName: "Ctrl+Q", keys: control(imgui.KeyQ), run: p.sends(app.Quit{})},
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
			name: filepath.Base(path), detail: filepath.Base(filepath.Dir(path)), tip: path, run: p.sends(app.Open{Paths: []string{path}}),
		})
	}
	return append(actions, action{name: "Clear the list", separator: actions != nil, disabled: actions == nil, run: func() { p.requests.ClearRecent = true }})
}

func (p *menuBar) editMenu() menu {
	var undo, redo string
	var unused []int
	if in := p.instance; in != nil {
		undo, redo = p.source.Document.History.Names()
		unused = p.source.Document.ClipsWithoutState(in.Model)
	}
	return menu{"Edit", [][]action{{
		{name: strings.TrimSpace("Undo " + undo), keyName: "Ctrl+Z", keys: control(imgui.KeyZ), disabled: undo == "", run: p.sends(app.Undo{})},
		{
			name: strings.TrimSpace("Redo " + redo), keyName: "Ctrl+Y", keys: append(control(imgui.KeyY), chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyZ)...),
			disabled: redo == "", run: p.sends(app.Undo{Redo: true}),
		},
	}, {
		{name: "Discard the edits", tip: "Go back to what the files say", disabled: p.source == nil || !p.source.Document.Unsaved(), run: p.sends(app.DiscardEdits{})},
	}, {
		{name: "Add a state for each clip", disabled: len(unused) == 0, run: func() {
			p.sendEdit(document.AddStates{Clips: unused})
			p.workspaces.showIn(animateJob, statesWindow)
		}},
		{
			name: "Delete the selected trigger", keyName: "Delete", keys: plain(imgui.KeyDelete),
			disabled: p.instance == nil || p.instance.Playback.SelectedInput == scene.None, run: p.sendsWorld(world.RemoveInput{}),
		},
	}}}
}

func (p *menuBar) viewMenu() menu {
	view := &p.world.View
	return menu{"View", [][]action{{
		{name: "Frame the model", keyName: "F", keys: plain(imgui.KeyF), run: p.sendsWorld(world.FrameAll{})},
		{name: "Look from", submenu: viewpointActions(p.shared)},
		{name: "Cameras", submenu: p.views.cameraActions()},
		{name: "Field of view", submenu: fieldOfViewActions(p.shared)},
		{name: "Frame guide", tip: "Mark what a picture of the size in Share will show", checked: p.world.Guide != 0, run: p.share.toggleGuide},
		{
			name: "Orthographic", keyName: "5", keys: plain(imgui.Key5, imgui.KeyKeypad5),
			checked: view.Camera.Orthographic, run: p.sendsWorld(world.SetOrthographic{On: !view.Camera.Orthographic}),
		},
		{name: "Up axis", submenu: choicesOf(p.shared, world.Axes, p.world.Up, func(a world.Axis) world.Command { return world.SetUpAxis{Axis: a} })},
	}, {
		{name: "Shading", submenu: shadingActions(p.shared)},
		{name: "Overlays", submenu: overlayActions(p.shared)},
		p.textures.toggleAction(),
		{name: "Texture filter", submenu: choicesOf(p.shared, world.Filters, view.Filter, func(f scene.Filter) world.Command { return world.SetFilter{Filter: f} })},
		{name: "Flip the green of normal maps", checked: view.FlipGreen, run: p.sendsWorld(world.SetFlipGreen{On: !view.FlipGreen})},
	}, {
		{name: "Workspace", submenu: p.workspaces.actions()},
		{name: "Panels", submenu: p.workspaces.panelActions()},
		{name: "Hide the panels", keyName: "Tab", keys: plain(imgui.KeyTab), checked: p.hidden, run: func() { p.hidden = !p.hidden }},
		{name: "Reset the layout", tip: "Give this workspace its own panels again, in their default places", run: p.workspaces.reset},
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
			p.host.Preferences.Zoom = min(max(zoom, settings.MinZoom), settings.MaxZoom)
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
	in := p.instance
	return menu{"Select", [][]action{{
		{name: "Search…", keyName: "Ctrl+F", keys: control(imgui.KeyF), disabled: in == nil, run: p.outliner.beginSearch},
		{name: "Deselect all", keyName: "Esc", keys: plain(imgui.KeyEscape), disabled: in == nil || len(in.Selection.Items) == 0, run: p.sendsWorld(world.Select{})},
	}, selectionActions(p.shared), {
		{name: "Reset the pose", disabled: in == nil || in.PosedByHand() == 0, run: p.sendsWorld(world.ResetPose{})},
	}}}
}

func (p *menuBar) animationMenu() menu {
	in := p.instance
	static := !p.animated()
	loop := func(from, to float64) { p.sendWorld(world.SetRange{Range: world.Range{From: from, To: to}}) }
	return menu{"Animation", [][]action{{
		{name: "Play or pause", keyName: "Space", keys: plain(imgui.KeySpace), disabled: static, run: func() { p.sendWorld(world.SetPlaying{On: !p.world.Clock.Playing}) }},
		{
			name: "Play backward", keyName: "Shift+Space", keys: chords(imgui.ModShift, imgui.KeySpace), disabled: static,
			run: p.sendsWorld(world.SetPlaying{On: true, Reverse: true}),
		},
		{name: "Previous frame", keyName: "Left", keys: plain(imgui.KeyLeftArrow), repeats: true, disabled: static, run: p.sendsWorld(world.Step{Frames: -1})},
		{name: "Next frame", keyName: "Right", keys: plain(imgui.KeyRightArrow), repeats: true, disabled: static, run: p.sendsWorld(world.Step{Frames: 1})},
		{name: "Go to the beginning", keyName: "Home", keys: plain(imgui.KeyHome), disabled: static, run: p.sendsWorld(world.Seek{})},
	}, {
		{name: "Loop from here", keyName: "[", keys: plain(imgui.KeyLeftBracket), disabled: static, run: func() {
			if p.world.Clock.Range.To > p.world.Clock.Time {
				loop(p.world.Clock.Time, p.world.Clock.Range.To)
			} else {
				loop(p.world.Clock.Time, max(p.world.End(), p.world.Clock.Time+1))
			}
		}},
		{name: "Loop up to here", keyName: "]", keys: plain(imgui.KeyRightBracket), disabled: static, run: func() { loop(p.world.Clock.Range.From, p.world.Clock.Time) }},
		{name: "Stop looping the range", disabled: static || p.world.Clock.Range.Empty(), run: p.sendsWorld(world.SetRange{})},
	}, p.studies.actions(), {
		{name: "Onion skin", keyName: "O", keys: plain(imgui.KeyO), checked: p.world.Onion.Count > 0, disabled: static, run: func() { switchOnionSkin(p.shared) }},
		{name: "Onion skin's poses", submenu: p.onionActions()},
		{name: "Crowd", submenu: p.crowdActions()},
		{name: "Root motion", submenu: choicesOf(p.shared, world.RootMotions, p.world.RootMotion, func(m world.RootMotion) world.Command {
			return world.SetRootMotion{Motion: m}
		})},
	}, {
		playModeAction(p.shared),
		{name: "Reset the states", keyName: "R", keys: plain(imgui.KeyR), disabled: in == nil || len(in.Playback.Run.States()) == 0, run: p.sendsWorld(world.ResetStates{})},
	}}}
}

func (p *menuBar) onionActions() (actions []action) {
	now := p.world.Onion
	for count := 1; count <= world.MaxOnionSkins; count++ {
		skin := world.OnionSkin{Count: count, Frames: max(now.Frames, 1)}
		actions = append(actions, action{name: fmt.Sprint(count, " on each side"), checked: now.Count == count, run: p.sendsWorld(world.SetOnionSkin{Skin: skin})})
	}
	for _, frames := range []int{1, 2, 3, 5, 10} {
		skin := world.OnionSkin{Count: max(now.Count, 1), Frames: frames}
		actions = append(actions, action{name: fmt.Sprint("Frames between: ", frames), checked: now == skin, run: p.sendsWorld(world.SetOnionSkin{Skin: skin})})
	}
	return actions
}

func (p *menuBar) crowdActions() (actions []action) {
	for _, count := range []int{1, 9, 25, 100, 1000} {
		a := action{name: widgets.FormatCount(count) + " copies", disabled: p.instance == nil, run: p.sendsWorld(world.SetCopies{Count: count})}
		a.checked = p.instance != nil && p.instance.Copies() == count
		if count == 1 {
			a.name = "No crowd"
		}
		actions = append(actions, a)
	}
	return actions
}
