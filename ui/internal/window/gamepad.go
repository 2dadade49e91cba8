package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/ui/internal/panels"
)

var buttonNames = map[glfw.GamepadButton]string{
	glfw.ButtonA: "A", glfw.ButtonB: "B", glfw.ButtonX: "X", glfw.ButtonY: "Y", glfw.ButtonStart: "Start",
	glfw.ButtonLeftBumper: "Left bumper", glfw.ButtonRightBumper: "Right bumper",
	glfw.ButtonDpadUp: "Up", glfw.ButtonDpadDown: "Down", glfw.ButtonDpadLeft: "Left", glfw.ButtonDpadRight: "Right",
}

// readGamepad takes the first that is connected.
func readGamepad() (panels.Gamepad, bool) {
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		if state := joystick.GetGamepadState(); state != nil {
			return gamepadOf(state), true
		}
	}
	return panels.Gamepad{}, false
}

// gamepadOf turns the sticks' Y, which GLFW counts downward. A trigger, which goes from -1 to 1, is held from half way.
func gamepadOf(state *glfw.GamepadState) panels.Gamepad {
	axis := func(which glfw.GamepadAxis) float64 { return float64(state.Axes[which]) }
	pad := panels.Gamepad{
		Left:  [2]float64{axis(glfw.AxisLeftX), -axis(glfw.AxisLeftY)},
		Right: [2]float64{axis(glfw.AxisRightX), -axis(glfw.AxisRightY)},
	}
	for button, name := range buttonNames {
		if state.Buttons[button] == glfw.Press {
			pad.Held = append(pad.Held, name)
		}
	}
	for trigger, name := range map[glfw.GamepadAxis]string{glfw.AxisLeftTrigger: "Left trigger", glfw.AxisRightTrigger: "Right trigger"} {
		if axis(trigger) > 0 {
			pad.Held = append(pad.Held, name)
		}
	}
	return pad
}
