package widgets

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
)

// DragNumber edits a number, and rounds it to thousandths so that it is written as it is shown.
func DragNumber(id string, value *float64, step, minimum, maximum float32, format string) bool {
	edited := float32(*value)
	changed := imgui.DragFloatV(id, &edited, step, minimum, maximum, format, imgui.SliderFlagsAlwaysClamp)
	if changed {
		*value = math.Round(1000*float64(edited)) / 1000
	}
	return changed
}

// Slider edits a number within a range. Its handle runs along the lower edge, clear of the number, and a double-click
// lets the number be typed.
func (ui *UI) Slider(id string, value *float32, minimum, maximum float32, format string, flags imgui.SliderFlags) bool {
	ui.typeOnDoubleClick(id)
	imgui.PushStyleColorVec4(imgui.ColSliderGrab, imgui.Vec4{})
	imgui.PushStyleColorVec4(imgui.ColSliderGrabActive, imgui.Vec4{})
	changed := imgui.SliderFloatV(id, value, minimum, maximum, format, flags)
	imgui.PopStyleColorV(2)
	if imgui.InternalTempInputIsActive(imgui.ItemID()) || !imgui.IsItemVisible() || minimum == maximum {
		return changed
	}
	share := func(number float32) float32 {
		fraction := (number - minimum) / (maximum - minimum)
		if flags&imgui.SliderFlagsLogarithmic != 0 {
			fraction = float32(math.Log(float64(number/minimum)) / math.Log(float64(maximum/minimum)))
		}
		return min(max(fraction, 0), 1)
	}
	ui.paintTrack(share(0), share(*value))
	return changed
}

// typeOnDoubleClick does for the next slider what ImGui does only on Ctrl+click.
func (ui *UI) typeOnDoubleClick(id string) {
	if !imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
		return
	}
	if context, slider := imgui.CurrentContext(), imgui.IDStr(id); context.HoveredIdPreviousFrame() == slider {
		context.SetNavActivateId(slider)
		context.SetNavActivateFlags(imgui.ActivateFlagsPreferInput)
	}
}

// paintTrack fills the latest slider's track between two shares of its length, and puts the handle at the second.
func (ui *UI) paintTrack(zero, value float32) {
	low, high := imgui.ItemRectMin(), imgui.ItemRectMax()
	inset := 2 + imgui.CurrentStyle().GrabMinSize()/2 // as far as ImGui's own handle travels
	paint := func(from, to, reach, thickness float32, color imgui.Vec4) {
		x := func(share float32) float32 { return low.X + inset + share*(high.X-low.X-2*inset) }
		color = WithAlpha(color, imgui.CurrentStyle().Alpha())
		FillRect(imgui.Vec2{X: x(from) - reach, Y: high.Y - thickness}, imgui.Vec2{X: x(to) + reach, Y: high.Y}, color, thickness/2)
	}
	paint(0, 1, ui.Units(4), ui.Units(2), RGB(0x4a5262))
	paint(min(zero, value), max(zero, value), ui.Units(4), ui.Units(2), AccentColor)
	paint(value, value, ui.Units(5), ui.Units(4), HandleColor)
}

// typedNumber returns the state of the field that a number is being typed into, or nil.
func typedNumber() *imgui.InputTextState {
	field := imgui.InternalInputTextState(imgui.InternalActiveID())
	if field.CData == nil || field.Flags()&imgui.InputTextFlags(imgui.InputTextFlagsLocalizeDecimalPoint) == 0 {
		return nil
	}
	return field
}

// selectWholeNumber overrules ImGui, whose double-click selects a word, and whose words end at a decimal point or a sign.
func selectWholeNumber() {
	if field := typedNumber(); field != nil && imgui.MouseClickedCount(imgui.MouseButtonLeft) >= 2 {
		field.InternalSelectAll()
		field.SetSelectedAllMouseLock(true) // until the button is let go
	}
}
