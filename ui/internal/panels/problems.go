package panels

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
)

var severityColors = [...]imgui.Vec4{scene.Note: quietColor, scene.Warning: waitingColor, scene.Error: errorColor}

func (p *Panels) drawProblems() {
	problems := p.viewer.Problems()
	if len(problems) == 0 {
		return
	}
	title := "Problems"
	if problems[0].Severity == scene.Note { // the gravest comes first
		title = "Notes"
	}
	p.panel(fmt.Sprintf("%s (%d)%s", title, len(problems), problemsWindow), func() {
		for i, d := range problems {
			if i > 0 {
				imgui.Separator()
			}
			imgui.BeginGroup()
			p.wrapped(severityColors[d.Severity], p.nearby(d.Message))
			p.wrapped(quietColor, p.nearby(d.Where))
			if d.Remedy != "" {
				p.wrapped(textColor, d.Remedy)
			}
			imgui.EndGroup()
			if p.tooltip(fmt.Sprintf("%s [%s]\n%s\nClick to copy.", d.Severity, d.Code, d.Where)); imgui.IsItemClicked() {
				imgui.SetClipboardText(d.Where + ": " + d.Message)
			}
		}
	})
}

// nearby shortens the paths in a text to start from the open file.
func (p *Panels) nearby(text string) string {
	folder := filepath.Dir(p.subject.Entry.Path)
	if len(folder) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, folder+string(filepath.Separator), "")
}
