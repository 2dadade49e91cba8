package panels

import (
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
)

const problemsWindow = "###Problems" // its title counts them

// The problemsPanel lists the model's diagnostics. An image dropped on a missing texture's entry relinks it.
type problemsPanel struct {
	*shared
	boneMap     *boneMapPanel
	dropTargets []dropTarget
	drawnIn     int32 // the frame that they are from
}

// textureAt returns the missing texture whose entry is at a point of the window, or "".
func (p *problemsPanel) textureAt(at image.Point) string {
	for _, target := range p.dropTargets {
		if at.In(target.area) && p.drawnIn == imgui.FrameCount() {
			return target.texture
		}
	}
	return ""
}

// boneMapCodes are those of the problems that the bone map shows or mends.
var boneMapCodes = []string{"clip-joints", "clips-retargeted", "retarget-bone", "animations-unreadable"}

var severityColors = [...]imgui.Vec4{scene.Note: widgets.MutedColor, scene.Warning: widgets.WaitingColor, scene.Error: widgets.ErrorColor}

// quotedName finds the straight quotation marks, after which ImGui breaks a line even where a name begins.
var quotedName = regexp.MustCompile(`"([^"]*)"`)

// A dropTarget is where a missing texture's entry was last drawn.
type dropTarget struct {
	area    image.Rectangle
	texture string
}

// countFaults counts the warnings and errors, which come before the notes.
func countFaults(problems []scene.Diagnostic) int {
	if i := slices.IndexFunc(problems, func(d scene.Diagnostic) bool { return d.Severity == scene.Note }); i >= 0 {
		return i
	}
	return len(problems)
}

func (p *problemsPanel) draw() {
	p.dropTargets = p.dropTargets[:0]
	p.drawnIn = imgui.FrameCount()
	problems := p.app.AssetProblems()
	if len(problems) == 0 {
		return
	}
	title, count := "Problems", countFaults(problems)
	if count == 0 {
		title, count = "Notes", len(problems)
	}
	p.window(fmt.Sprintf("%s (%d)%s", title, count, problemsWindow), func() {
		for i, d := range problems {
			if i > 0 {
				imgui.Separator()
			}
			if slices.Contains(boneMapCodes, d.Code) { // first, since a long message would push it out of sight
				imgui.PushIDInt(int32(i))
				p.boneMap.drawShowButton("Open the bone map…")
				imgui.PopID()
			}
			p.drawProblem(d)
		}
	})
}

func (p *problemsPanel) drawProblem(d scene.Diagnostic) {
	// The paths that were tried are many, so they come last.
	message, tried, _ := strings.Cut(p.relativePaths(d.Message), "; tried")
	imgui.BeginGroup()
	p.ui.Wrapped(severityColors[d.Severity], quotedName.ReplaceAllString(message, "“$1”"))
	p.ui.Wrapped(widgets.MutedColor, p.relativePaths(d.Where)+"  ["+d.Code+"]")
	if d.Texture != "" && d.Severity != scene.Note {
		p.ui.Wrapped(widgets.TextColor, d.Remedy+" Or drop an image here to relink it.")
	} else if d.Remedy != "" {
		p.ui.Wrapped(widgets.TextColor, d.Remedy)
	}
	if tried != "" {
		p.ui.Wrapped(widgets.MutedColor, "Tried"+tried)
	}
	imgui.EndGroup()
	if d.Texture != "" {
		panel := widgets.Rect(imgui.WindowPos(), imgui.WindowPos().Add(imgui.WindowSize()))
		entry := widgets.Rect(imgui.ItemRectMin(), imgui.ItemRectMax())
		entry.Min.X = panel.Min.X
		entry.Max.X = panel.Max.X
		p.dropTargets = append(p.dropTargets, dropTarget{entry.Intersect(panel), d.Texture})
		p.ui.Mark("texture " + d.Texture)
	}
	p.ui.Tooltip(fmt.Sprintf("%s: %s\nClick to copy.", d.Severity, d.Where))
	if imgui.IsItemClicked() {
		imgui.SetClipboardText(fmt.Sprintf("%s: %s: %s [%s]", d.Severity, d.Where, d.Message, d.Code))
	}
}

// relativePaths shortens the paths in a text to start from the open file.
func (p *problemsPanel) relativePaths(text string) string {
	folder := filepath.Dir(p.source.Entry.Path)
	if len(folder) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, folder+string(filepath.Separator), "")
}
