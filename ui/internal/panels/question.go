package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/viewer"
)

const questionTitle = "Plinth"

// interrupted reports whether a question is to be answered first. Two modal windows would close one another in turn.
func (p *Panels) interrupted() bool { return p.viewer.Question != nil }

// dialog draws a modal window for as long as it is wanted.
func (p *Panels) dialog(title string, wanted bool, width float32, content func()) {
	wanted = wanted && (title == questionTitle || !p.interrupted())
	if wanted && !imgui.IsPopupOpenStr(title) {
		imgui.OpenPopupStr(title)
	}
	if !imgui.IsPopupOpenStr(title) {
		return
	}
	imgui.SetNextWindowSize(imgui.Vec2{X: min(p.units(width), 0.9*imgui.MainViewport().Size().X)})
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

func (p *Panels) cancelButton() bool {
	imgui.SameLine()
	return p.button("Cancel", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape)
}

// confirmed reports whether Enter is meant for a dialog's first button: it neither opened the dialog nor ends some typing.
func confirmed() bool {
	return (imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) || imgui.IsKeyPressedBoolV(imgui.KeyKeypadEnter, false)) &&
		!imgui.IsWindowAppearing() && !imgui.CurrentIO().WantTextInput()
}

func (p *Panels) drawQuestion() {
	q := p.viewer.Question
	if q != nil && q != p.asking && q.Named != nil {
		p.send(viewer.Reply{}) // the dialog has it now
		p.askForName(q.Text, q.FileName, func(name string) { p.send(q.Named(name)) })
	}
	p.asking = q
	p.dialog(questionTitle, q != nil && q.Named == nil, 440, func() {
		p.wrapped(textColor, q.Text)
		imgui.Spacing()
		for i, answer := range q.Answers {
			if i > 0 {
				imgui.SameLine()
			}
			if p.toggle(answer.Label, i == 0) || i == 0 && confirmed() {
				p.send(answer.Reply)
			}
			p.mark("answer " + answer.Label)
		}
		if p.cancelButton() {
			p.send(viewer.Reply{})
		}
	})
}
