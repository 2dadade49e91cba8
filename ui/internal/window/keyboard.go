package window

import (
	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// A keyboard knows which modifiers went with the key that ImGui is handling. ImGui spreads a burst of input over
// several frames, so by then later keys may have been pressed with other modifiers.
type keyboard struct {
	waiting []keyPress
	held    imgui.Key
	aliases map[glfw.Key]imgui.Key // of the keys that are down
	// unshifted is what the key that has just been pressed types on its own, or "".
	unshifted string
}

type keyPress struct {
	event uint32 // ImGui's number for it
	held  imgui.Key
}

// press must come before ImGui hears of the key.
func (k *keyboard) press(key glfw.Key, held glfw.ModifierKey) {
	if isModifier(key) {
		return
	}
	press := keyPress{event: imgui.CurrentContext().InputEventsNextEventId()}
	command, other := commandModifier()
	for modifier, flag := range map[glfw.ModifierKey]imgui.Key{
		command: imgui.ModCtrl, other: imgui.ModSuper, glfw.ModShift: imgui.ModShift, glfw.ModAlt: imgui.ModAlt,
	} {
		if held&modifier != 0 {
			press.held |= flag
		}
	}
	k.waiting = append(k.waiting, press)
}

// commandModifier returns the key that ImGui takes for Ctrl, which on macOS is Cmd, and the one that it takes for Super.
func commandModifier() (command, other glfw.ModifierKey) {
	if imgui.CurrentIO().ConfigMacOSXBehaviors() {
		return glfw.ModSuper, glfw.ModControl
	}
	return glfw.ModControl, glfw.ModSuper
}

// modifiers returns those of the latest press that ImGui has come to, and whether it has input left for later frames.
func (k *keyboard) modifiers() (held imgui.Key, behind bool) {
	context := imgui.CurrentContext()
	left := uint32(context.InputEventsQueue().Size)
	for len(k.waiting) > 0 && (left == 0 || k.waiting[0].event < context.InputEventsNextEventId()-left) {
		k.held = k.waiting[0].held
		k.waiting = k.waiting[1:]
	}
	return k.held, left > 0
}

// layoutAlias returns a key that shortcuts should also take a press for, or KeyNone. ImGui names keys as on a US layout,
// and some by the character that they type: AZERTY's 4 and 6 are an apostrophe and a minus, and it has no name for a plus.
func layoutAlias(key glfw.Key, character string, held glfw.ModifierKey) imgui.Key {
	modifier, _ := commandModifier()
	command := held&modifier != 0
	switch {
	case command && character == "+" && key != glfw.KeyKPAdd:
		return imgui.KeyEqual
	case key >= glfw.Key0 && key <= glfw.Key9 && (!command || character != "-"):
		return imgui.Key0 + imgui.Key(key-glfw.Key0)
	default:
		return imgui.KeyNone
	}
}

// sendAlias tells ImGui of a key's alias, beside what its own callback tells. It drops an event that says nothing new.
func (k *keyboard) sendAlias(key glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
	k.unshifted = ""
	if action == glfw.Press && key != glfw.KeyUnknown && key < glfw.KeyEscape {
		k.unshifted = glfw.GetKeyName(key, scancode)
		if alias := layoutAlias(key, k.unshifted, held); alias != imgui.KeyNone {
			k.aliases[key] = alias
			imgui.CurrentIO().AddKeyEvent(alias, true)
		}
	}
	if alias, down := k.aliases[key]; down && action == glfw.Release {
		delete(k.aliases, key)
		imgui.CurrentIO().AddKeyEvent(alias, false)
	}
}

// punctuationKeys have shortcuts, and on many layouts take Shift or AltGr.
var punctuationKeys = map[rune]imgui.Key{'/': imgui.KeySlash, '.': imgui.KeyPeriod, '[': imgui.KeyLeftBracket, ']': imgui.KeyRightBracket}

// typed presses a character's own key, if the layout has none for it. It must come before ImGui hears of the character.
func (k *keyboard) typed(character rune) {
	if key, has := punctuationKeys[character]; has && k.unshifted != "" && k.unshifted != string(character) {
		endInputFrame()
		k.waiting = append(k.waiting, keyPress{event: imgui.CurrentContext().InputEventsNextEventId()})
		tap(key)
	}
}

// holdModifiers must come before ImGui hears of a change of modifiers. A text field reads them at the end of a frame, so
// in a slow one it would take a quick Ctrl+A for a plain A.
func (k *keyboard) holdModifiers(key glfw.Key) {
	if isModifier(key) && len(k.waiting) > 0 {
		endInputFrame()
	}
}

// endInputFrame leaves later input to the next frame. ImGui stops where a key changes twice, and an unused key does so here.
func endInputFrame() { tap(imgui.KeyF24) }

func tap(key imgui.Key) {
	imgui.CurrentIO().AddKeyEvent(key, true)
	imgui.CurrentIO().AddKeyEvent(key, false)
}

func isModifier(key glfw.Key) bool { return key >= glfw.KeyLeftShift && key <= glfw.KeyRightSuper }
