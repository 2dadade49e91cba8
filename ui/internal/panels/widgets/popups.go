package widgets

import "github.com/AllenDang/cimgui-go/imgui"

// CloseOnEscape is for a menu or a list that has dropped down. ImGui does so only with its own keyboard navigation.
func CloseOnEscape() {
	if imgui.IsKeyPressedBool(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
}

// beginFramedPopup sets a popup off from the panel that it lies over.
func beginFramedPopup(id string) bool {
	imgui.PushStyleColorVec4(imgui.ColBorder, WithAlpha(MutedColor, 0.6))
	defer imgui.PopStyleColor()
	return imgui.BeginPopup(id)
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
		if imgui.IsWindowFocused() && !imgui.IsAnyItemActive() && imgui.IsKeyPressedBool(imgui.KeyEscape) {
			imgui.CloseCurrentPopup()
		}
		imgui.PopStyleVar()
		imgui.EndPopup()
	}
}

// Modal draws a modal window for as long as it is wanted.
func (ui *UI) Modal(title string, wanted bool, width float32, content func()) {
	if wanted && !imgui.IsPopupOpenStr(title) {
		imgui.OpenPopupStr(title)
	}
	if !imgui.IsPopupOpenStr(title) {
		return
	}
	imgui.SetNextWindowSize(imgui.Vec2{X: min(ui.Units(width), 0.9*imgui.MainViewport().Size().X)})
	imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	if imgui.BeginPopupModalV(title, nil, imgui.WindowFlagsNoResize|imgui.WindowFlagsNoMove) {
		if wanted {
			content()
		} else {
			imgui.CloseCurrentPopup()
		}
		imgui.EndPopup()
	}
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
