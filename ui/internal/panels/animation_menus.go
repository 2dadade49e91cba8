package panels

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// stateKeys trigger the first states, with Alt.
var stateKeys = []imgui.Key{imgui.Key1, imgui.Key2, imgui.Key3, imgui.Key4, imgui.Key5, imgui.Key6, imgui.Key7, imgui.Key8, imgui.Key9, imgui.Key0}

func (p *Panels) triggerByKey() {
	if p.subject == nil || p.Modifiers != imgui.ModAlt {
		return
	}
	states := p.subject.Run.States()
	for i, key := range stateKeys[:min(len(stateKeys), len(states))] {
		if imgui.IsKeyPressedBoolV(key, false) {
			p.send(viewer.Trigger{State: states[i].Name})
		}
	}
}

// edit sends a change to the setup. Those of one drag are undone together.
func (p *Panels) edit(name string, change func(*scene.Setup)) {
	p.send(viewer.Edit{Name: name, Change: change, Gesture: p.gesture})
}

func (p *Panels) editMenu() menu {
	var undo, redo string
	var unused []int
	if s := p.subject; s != nil {
		undo, redo = s.Draft.Steps()
		unused = s.ClipsWithoutState()
	}
	return menu{"Edit", [][]action{{
		{name: strings.TrimSpace("Undo " + undo), keyName: "Ctrl+Z", keys: control(imgui.KeyZ), unavailable: undo == "", run: p.sends(viewer.Undo{})},
		{
			name: strings.TrimSpace("Redo " + redo), keyName: "Ctrl+Y", keys: append(control(imgui.KeyY), chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyZ)...),
			unavailable: redo == "", run: p.sends(viewer.Undo{Redo: true}),
		},
	}, {
		{name: "Add a state for each clip", unavailable: len(unused) == 0, run: p.sends(viewer.AddStates{Clips: unused})},
		{
			name: "Delete the selected trigger", keyName: "Delete", keys: plain(imgui.KeyDelete),
			unavailable: p.subject == nil || p.subject.SelectedInput == scene.None, run: p.sends(viewer.RemoveInput{}),
		},
	}}}
}

func (p *Panels) onionActions() (actions []action) {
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

func (p *Panels) crowdActions() (actions []action) {
	for _, count := range []int{1, 9, 25, 100, 1000} {
		a := action{name: grouped(count) + " copies", unavailable: p.subject == nil, run: p.sends(viewer.SetCopies{Count: count})}
		if a.checked = p.subject != nil && p.subject.Copies() == count; count == 1 {
			a.name = "No crowd"
		}
		actions = append(actions, a)
	}
	return actions
}

func (p *Panels) switchOnionSkin() {
	skin := viewer.UsualOnionSkin
	if p.viewer.Onion.Count > 0 {
		skin.Count = 0
	}
	p.send(viewer.SetOnionSkin{Skin: skin})
}

func (p *Panels) animationMenu() menu {
	s, still := p.subject, !p.animated()
	loop := func(from, to float64) { p.send(viewer.SetRange{Range: viewer.Range{From: from, To: to}}) }
	return menu{"Animation", [][]action{{
		{name: "Play or pause", keyName: "Space", keys: plain(imgui.KeySpace), unavailable: still, run: func() { p.send(viewer.SetPlaying{On: !s.Playing}) }},
		{
			name: "Play backward", keyName: "Shift+Space", keys: chords(imgui.ModShift, imgui.KeySpace), unavailable: still,
			run: p.sends(viewer.SetPlaying{On: true, Reverse: true}),
		},
		{name: "Previous frame", keyName: "Left", keys: plain(imgui.KeyLeftArrow), repeats: true, unavailable: still, run: p.sends(viewer.Step{Frames: -1})},
		{name: "Next frame", keyName: "Right", keys: plain(imgui.KeyRightArrow), repeats: true, unavailable: still, run: p.sends(viewer.Step{Frames: 1})},
		{name: "Go to the beginning", keyName: "Home", keys: plain(imgui.KeyHome), unavailable: still, run: p.sends(viewer.Seek{})},
	}, {
		{name: "Loop from here", keyName: "[", keys: plain(imgui.KeyLeftBracket), unavailable: still, run: func() {
			if s.Range.To > s.Time {
				loop(s.Time, s.Range.To)
			} else {
				loop(s.Time, max(s.End(), s.Time+1))
			}
		}},
		{name: "Loop up to here", keyName: "]", keys: plain(imgui.KeyRightBracket), unavailable: still, run: func() { loop(s.Range.From, s.Time) }},
		{name: "Stop looping the range", unavailable: still || s.Range.Empty(), run: p.sends(viewer.SetRange{})},
	}, {
		{name: "Onion skin", keyName: "O", keys: plain(imgui.KeyO), checked: p.viewer.Onion.Count > 0, unavailable: still, run: p.switchOnionSkin},
		{name: "Onion skin's poses", choices: p.onionActions()},
		{name: "Crowd", choices: p.crowdActions()},
		{name: "Root motion", choices: choicesOf(p, viewer.RootMotions, p.viewer.RootMotion, func(m viewer.RootMotion) viewer.Command {
			return viewer.SetRootMotion{Motion: m}
		})},
	}, {
		{name: "Reset the states", keyName: "R", keys: plain(imgui.KeyR), unavailable: s == nil || len(s.Run.States()) == 0, run: p.sends(viewer.Reset{})},
	}}}
}

// animated reports whether the model on view has anything to play.
func (p *Panels) animated() bool {
	return p.subject != nil && (len(p.subject.Model.Clips)+len(p.subject.Run.States()) > 0 || p.subject.Model.Game != nil || p.subject.Flexes())
}
