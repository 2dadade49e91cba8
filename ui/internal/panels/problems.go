package panels

import (
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

var severityColors = [...]imgui.Vec4{scene.Note: quietColor, scene.Warning: waitingColor, scene.Error: errorColor}

// quotedName finds the straight quotation marks, after which ImGui breaks a line even where a name begins.
var quotedName = regexp.MustCompile(`"([^"]*)"`)

// A dropTarget is where a missing texture's entry was last drawn.
type dropTarget struct {
	area    image.Rectangle
	texture string
}

// Drop takes files that were let go at a point of the window. Images relink textures, and all else opens.
func (p *Panels) Drop(paths []string, at image.Point) {
	if others := slices.DeleteFunc(slices.Clone(paths), format.IsImage); len(others) > 0 {
		p.send(viewer.Open{Paths: others})
		return
	}
	relink := viewer.Relink{Images: paths}
	for _, target := range p.dropTargets {
		if at.In(target.area) && !p.hidden {
			relink.Texture = target.texture
		}
	}
	p.send(relink)
}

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
			p.drawProblem(d)
		}
	})
}

func (p *Panels) drawProblem(d scene.Diagnostic) {
	// The paths that were tried are many, so they come last.
	message, tried, _ := strings.Cut(p.nearby(d.Message), "; tried")
	imgui.BeginGroup()
	p.wrapped(severityColors[d.Severity], quotedName.ReplaceAllString(message, "“$1”"))
	p.wrapped(quietColor, p.nearby(d.Where)+"  ["+d.Code+"]")
	if d.Texture != "" && d.Severity != scene.Note {
		p.wrapped(textColor, d.Remedy+" Or drop an image here to relink it.")
	} else if d.Remedy != "" {
		p.wrapped(textColor, d.Remedy)
	}
	if tried != "" {
		p.wrapped(quietColor, "Tried"+tried)
	}
	imgui.EndGroup()
	if d.Texture != "" {
		panel, entry := rectangle(imgui.WindowPos(), imgui.WindowPos().Add(imgui.WindowSize())), rectangle(imgui.ItemRectMin(), imgui.ItemRectMax())
		entry.Min.X, entry.Max.X = panel.Min.X, panel.Max.X
		p.dropTargets = append(p.dropTargets, dropTarget{entry.Intersect(panel), d.Texture})
		p.mark("texture " + d.Texture)
	}
	if p.tooltip(fmt.Sprintf("%s: %s\nClick to copy.", d.Severity, d.Where)); imgui.IsItemClicked() {
		imgui.SetClipboardText(fmt.Sprintf("%s: %s: %s [%s]", d.Severity, d.Where, d.Message, d.Code))
	}
}

// nearby shortens the paths in a text to start from the open file.
func (p *Panels) nearby(text string) string {
	folder := filepath.Dir(p.subject.Entry.Path)
	if len(folder) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, folder+string(filepath.Separator), "")
}
