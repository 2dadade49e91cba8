package widgets

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
)

// routeEscape gives the key to the innermost thing that it can end, and hides it from all else: a number that is being
// typed, or a menu, list or picker that has dropped down. ImGui closes those only with its own keyboard navigation.
func routeEscape() {
	if !imgui.IsKeyPressedBool(imgui.KeyEscape) {
		return
	}
	if typedNumber() != nil || closeTopPopup() {
		imgui.InternalSetKeyOwnerV(imgui.KeyEscape, imgui.InternalActiveID(), imgui.InputFlags(imgui.InputFlagsLockThisFrame))
	}
}

// closeTopPopup closes a submenu together with the menus that lead to it. A dialog is left to its Cancel button.
func closeTopPopup() (closed bool) {
	stack := imgui.CurrentContext().OpenPopupStack()
	popups := unsafe.Slice(stack.Data.CData, stack.Size) // the binding wraps only the first
	is := func(level int, kind imgui.WindowFlags) bool {
		window := (&imgui.PopupData{CData: &popups[level]}).Window()
		return window.CData != nil && window.Flags()&kind != 0
	}
	level := len(popups) - 1
	if level < 0 || is(level, imgui.WindowFlagsModal) {
		return false
	}
	for level > 0 && is(level, imgui.WindowFlagsChildMenu) {
		level--
	}
	imgui.InternalClosePopupToLevel(int32(level), true)
	return true
}

// beginFramedPopup sets a popup off from the panel that it lies over.
func beginFramedPopup(id string) bool {
	imgui.PushStyleColorVec4(imgui.ColBorder, WithAlpha(MutedColor, 0.6))
	imgui.PushStyleColorVec4(imgui.ColPopupBg, PanelColor)
	defer imgui.PopStyleColorV(2)
	return imgui.BeginPopup(id)
}

// BeginDialog gives a modal window a panel's colour, since fields and empty check boxes hardly show on a menu's.
func BeginDialog(title string, open *bool, flags imgui.WindowFlags) bool {
	imgui.PushStyleColorVec4(imgui.ColPopupBg, PanelColor)
	defer imgui.PopStyleColor()
	return imgui.BeginPopupModalV(title, open, flags)
}

// EditorPopup draws the popup of that id, if it is open.
func (ui *UI) EditorPopup(id string, content func()) {
	if !imgui.IsPopupOpenStr(id) {
		return
	}
	imgui.SetNextWindowSize(imgui.Vec2{X: ui.Units(330)})
	if beginFramedPopup(id) {
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: ui.Units(8), Y: ui.Units(4)})
		content()
		imgui.PopStyleVar()
		imgui.EndPopup()
	}
}

// Modal draws a modal window for as long as it is wanted. It reports the frames that are unfit to show: the first, in
// which ImGui hides the window to measure it, and the last, in which it is empty.
func (ui *UI) Modal(title string, wanted bool, width float32, content func()) (unsettled bool) {
	if wanted && !imgui.IsPopupOpenStr(title) {
		imgui.OpenPopupStr(title)
	}
	if !imgui.IsPopupOpenStr(title) {
		return false
	}
	imgui.SetNextWindowSize(imgui.Vec2{X: min(ui.Units(width), 0.9*imgui.MainViewport().Size().X)})
	imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	if BeginDialog(title, nil, imgui.WindowFlagsNoResize|imgui.WindowFlagsNoMove) {
		unsettled = !wanted || imgui.IsWindowAppearing()
		if wanted {
			content()
		} else {
			imgui.CloseCurrentPopup()
		}
		imgui.EndPopup()
	}
	return unsettled
}

// CancelButton ends a dialog's row of buttons. Escape presses it too.
func (ui *UI) CancelButton() bool {
	imgui.SameLine()
	return ui.Button("Cancel", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape)
}

// Confirmed reports whether Enter is meant for a dialog's first button: it neither opened the dialog nor ends some typing.
func Confirmed() bool {
	return (imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) || imgui.IsKeyPressedBoolV(imgui.KeyKeypadEnter, false)) &&
		!imgui.IsWindowAppearing() && !imgui.CurrentIO().WantTextInput()
}
