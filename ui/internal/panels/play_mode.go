package panels

import (
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// A Gamepad is how one is held now.
type Gamepad struct {
	// Left and Right are the sticks: rightward and forward, from -1 to 1.
	Left, Right [2]float64
	// Held has the names of the buttons that are down: those of bindableButtons, and "Start".
	Held []string
}

// bindableButtons has the four that states get by themselves first.
func bindableButtons() []string {
	return []string{"A", "B", "X", "Y", "Left bumper", "Right bumper", "Left trigger", "Right trigger", "Up", "Down", "Left", "Right"}
}

// bindableKeys has the ten that states get by themselves first, and none that steers.
func bindableKeys() []string {
	return strings.Fields("1 2 3 4 5 6 7 8 9 0 Space Enter B C F G H I J K L M N O T U V X Y Z")
}

// keyNamed returns imgui.KeyNone for a name that is not one of bindableKeys.
func keyNamed(name string) imgui.Key {
	switch i := slices.IndexFunc(bindableKeys(), func(known string) bool { return strings.EqualFold(known, name) }); {
	case i < 0:
		return imgui.KeyNone
	case i < len(stateKeys):
		return stateKeys[i]
	case len(name) == 1:
		return imgui.KeyA + imgui.Key(strings.ToUpper(name)[0]-'A')
	case strings.EqualFold(name, "Space"):
		return imgui.KeySpace
	default:
		return imgui.KeyEnter
	}
}

// A binding is what triggers a state in play mode.
type binding struct{ label, state, key, button string }

// bindingsOf gives the digits and the four face buttons that are free to the states that have none, in order. With the
// game's timing, its entries come first.
func bindingsOf(states []scene.State, timing *scene.Timing) (bindings []binding) {
	keys, buttons := bindableKeys()[:10], bindableButtons()[:4]
	if timing != nil {
		for _, entry := range timing.Entries {
			bindings = append(bindings, binding{label: entry.Purpose, state: entry.State})
		}
	}
	for _, state := range states {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == state.Key })
		buttons = slices.DeleteFunc(buttons, func(button string) bool { return strings.EqualFold(button, state.Button) })
		if keyNamed(state.Key) == imgui.KeyNone { // or the legend would show a key that does nothing
			state.Key = ""
		}
		if state.Name != scene.MovementState {
			bindings = append(bindings, binding{state.Name, state.Name, state.Key, state.Button})
		}
	}
	take := func(bound *string, free *[]string) {
		if *bound == "" && len(*free) > 0 {
			*bound = (*free)[0]
			*free = (*free)[1:]
		}
	}
	for i := range bindings {
		take(&bindings[i].key, &keys)
		take(&bindings[i].button, &buttons)
	}
	return slices.DeleteFunc(bindings, func(b binding) bool { return b.key == "" && b.button == "" })
}

// deflection takes out a stick's play around its centre, and its tremor, which would fill the log.
func deflection(axis float64) float64 {
	const deadZone, steps = 0.15, 20
	beyond := min(1, max(0, math.Abs(axis)-deadZone)/(1-deadZone))
	return math.Copysign(math.Round(beyond*steps)/steps, axis) + 0
}

// steerBy returns what the sticks ask for or, while they are let go, what the keys do.
func steerBy(pad Gamepad, keys world.Steer) world.Steer {
	sticks := world.Steer{Right: deflection(pad.Left[0]), Forward: deflection(pad.Left[1]), TurnRight: deflection(pad.Right[0])}
	if sticks != (world.Steer{}) {
		return sticks
	}
	return keys
}

// The playMode turns the keys and a gamepad into the run's inputs, and lists them over the viewport.
type playMode struct {
	*shared
	sent world.Steer
	held []string // the gamepad's buttons, in the last frame
}

func playModeAction(p *shared) action {
	return action{
		name: "Play mode", tip: "Steer the character and trigger its states with the keys or a gamepad, in a new run",
		keyName: "P", keys: plain(imgui.KeyP), checked: p.world.Steering.On(), disabled: p.instance == nil || len(p.instance.Setup.States) == 0,
		run: p.sendsWorld(world.SetSteering{On: !p.world.Steering.On()}),
	}
}

// steersWith reports whether play mode takes a key from the menus, which keep those with Ctrl and the function keys.
func steersWith(chord imgui.KeyChord) bool {
	key := imgui.Key(chord) &^ imgui.ModMask
	return imgui.Key(chord)&imgui.ModCtrl == 0 && key != imgui.KeyP && key != imgui.KeyTab && (key < imgui.KeyF1 || key > imgui.KeyF12)
}

func (p *playMode) draw() {
	if !p.world.Steering.On() {
		p.sent = world.Steer{}
		return
	}
	var pad Gamepad
	connected := false
	if p.host.Gamepad != nil {
		pad, connected = p.host.Gamepad()
	}
	bindings := bindingsOf(p.instance.Setup.States, p.instance.Playback.Run.Timing())
	p.handleInput(pad, bindings)
	p.held = pad.Held
	p.drawLegend(bindings, connected)
}

func (p *playMode) handleInput(pad Gamepad, bindings []binding) {
	io := imgui.CurrentIO()
	listening := !io.WantTextInput() && !io.KeyCtrl() && !imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
	down := func(keys ...imgui.Key) float64 {
		if listening && slices.ContainsFunc(keys, imgui.IsKeyDown) {
			return 1
		}
		return 0
	}
	pressed := func(key imgui.Key, button string) bool {
		is := func(name string) bool { return strings.EqualFold(name, button) }
		return listening && key != imgui.KeyNone && !io.KeyAlt() && imgui.IsKeyPressedBoolV(key, false) ||
			slices.ContainsFunc(pad.Held, is) && !slices.ContainsFunc(p.held, is)
	}
	steer := steerBy(pad, world.Steer{
		Right:     down(imgui.KeyD, imgui.KeyRightArrow) - down(imgui.KeyA, imgui.KeyLeftArrow),
		Forward:   down(imgui.KeyW, imgui.KeyUpArrow) - down(imgui.KeyS, imgui.KeyDownArrow),
		TurnRight: down(imgui.KeyE) - down(imgui.KeyQ),
		Walk:      !io.KeyShift(),
	})
	if steer != p.sent {
		p.sendWorld(steer)
		p.sent = steer
	}
	for _, b := range bindings {
		if pressed(keyNamed(b.key), b.button) {
			p.sendWorld(world.Press{Input: anim.EnterState{State: b.state}})
		}
	}
	if pressed(imgui.KeyR, "Start") {
		p.sendWorld(world.Press{Input: anim.ResetObject{}})
	}
	if pressed(imgui.KeyEscape, "") {
		p.sendWorld(world.SetSteering{})
	}
}

// legend returns pairs of what to press and what that does.
func (p *playMode) legend(bindings []binding, gamepad bool) (lines [][2]string) {
	in := p.instance
	switch {
	case !in.Playback.Gaits().Any():
		lines = [][2]string{{"", "To steer, make a blend space."}}
	case gamepad:
		lines = [][2]string{{"Sticks", "move and turn"}}
	case in.Playback.Gaits().Strafe():
		lines = [][2]string{{"W A S D", "walk"}, {"Shift", "run"}, {"Q E", "turn"}}
	default:
		lines = [][2]string{{"W S", "walk"}, {"Shift", "run"}, {"A D", "turn"}}
	}
	for _, b := range append(bindings, binding{label: "reset", key: "R", button: "Start"}) {
		press := b.key
		if gamepad && b.button != "" {
			press = strings.TrimSpace(press + " (" + b.button + ")")
		}
		if press != "" {
			lines = append(lines, [2]string{press, b.label})
		}
	}
	return append(lines, [2]string{"Esc", "stop"})
}

func (p *playMode) drawLegend(bindings []binding, gamepad bool) {
	area := p.requests.Viewport
	if area.Empty() {
		return
	}
	imgui.SetNextWindowPosV(imgui.Vec2{X: float32(area.Min.X) + p.ui.Units(8), Y: float32(area.Max.Y) - p.ui.Units(8)}, imgui.CondAlways, imgui.Vec2{Y: 1})
	imgui.SetNextWindowBgAlpha(0.7)
	flags := imgui.WindowFlagsNoDecoration | imgui.WindowFlagsNoInputs | imgui.WindowFlagsAlwaysAutoResize | imgui.WindowFlagsNoSavedSettings |
		imgui.WindowFlagsNoFocusOnAppearing | imgui.WindowFlagsNoDocking
	if imgui.BeginV("##play mode", nil, flags) {
		lines := p.legend(bindings, gamepad)
		var width float32
		for _, line := range lines {
			width = max(width, widgets.TextWidth(line[0]))
		}
		room := min(p.ui.Units(190), max(p.ui.Units(90), float32(area.Dx())/5)) // so that it keeps off the character
		for _, line := range lines {
			p.ui.Colored(widgets.WaitingColor, line[0])
			imgui.SameLineV(width+p.ui.Units(22), 0)
			if line[0] == "" { // a sentence
				p.ui.Text(line[1])
			} else {
				p.ui.Text(widgets.ElideStart(line[1], room))
			}
		}
		p.ui.Mark("play legend")
		if final := p.instance.Playback.Run.FinalState(); final != scene.None {
			p.ui.Colored(widgets.ErrorColor, widgets.ElideStart(p.instance.Setup.States[final].Name, p.ui.Units(130))+" is final. R resets.")
		}
	}
	imgui.End()
}
