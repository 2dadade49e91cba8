package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
)

const questionTitle = "Plinth"

// The questionDialog puts the app's question to the user.
type questionDialog struct {
	*shared
	files  *fileDialog
	asking *app.Question // the one on view
}

func (p *questionDialog) draw() {
	q := p.app.Question
	if q != nil && q != p.asking && q.Named != nil {
		p.send(app.Reply{}) // the dialog has it now
		p.files.askForName(q.Text, q.FileName, func(name string) { p.send(q.Named(name)) })
	}
	p.asking = q
	p.ui.Modal(questionTitle, q != nil && q.Named == nil, 440, func() {
		p.ui.Wrapped(widgets.TextColor, q.Text)
		imgui.Spacing()
		for i, answer := range q.Answers {
			if i > 0 {
				imgui.SameLine()
			}
			if p.ui.Toggle(answer.Label, i == 0) || i == 0 && widgets.Confirmed() {
				p.send(answer.Reply)
			}
			p.ui.Mark("answer " + answer.Label)
		}
		if q.NoCancel && imgui.IsKeyPressedBool(imgui.KeyEscape) || !q.NoCancel && p.ui.CancelButton() {
			p.send(app.Reply{})
		}
	})
}
