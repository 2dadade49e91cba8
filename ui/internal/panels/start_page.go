package panels

import (
	"fmt"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
)

// The startPage stands in the viewport while no model is on view.
type startPage struct {
	*shared
	files *fileDialog
}

// draw takes the middle of the viewport, or the room under the messages.
func (p *startPage) draw(origin, size imgui.Vec2) {
	if _, loading := p.app.Library.Loading(); loading || p.instance != nil {
		return
	}
	width := min(p.ui.Units(640), size.X-p.ui.Units(24))
	rows := float32(max(len(p.host.Recent), 5))
	height := p.ui.Units(166) + rows*p.ui.Units(24)
	top := max(imgui.CursorScreenPos().Y, origin.Y+0.42*(size.Y-height))
	height = min(height, origin.Y+size.Y-top)
	if min(width, height) < 1 {
		return
	}
	imgui.SetCursorScreenPos(imgui.Vec2{X: origin.X + (size.X-width)/2, Y: top})
	imgui.PushStyleColorVec4(imgui.ColChildBg, widgets.PanelColor)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{X: p.ui.Units(28), Y: p.ui.Units(24)})
	shown := imgui.BeginChildStrV("start page", imgui.Vec2{X: width, Y: height}, imgui.ChildFlagsAlwaysUseWindowPadding, 0)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if shown {
		p.drawContent()
	}
	imgui.EndChild()
	p.ui.Mark("start page")
}

func (p *startPage) drawContent() {
	imgui.PushFont(imgui.CurrentFont(), 2*imgui.CurrentStyle().FontSizeBase())
	p.ui.Text("Plinth")
	imgui.PopFont()
	p.ui.Wrapped(widgets.MutedColor, "Drop a model, a folder or a package anywhere on this window.")
	imgui.Dummy(imgui.Vec2{Y: p.ui.Units(14)})

	imgui.BeginGroup()
	imgui.PushStyleColorVec4(imgui.ColButton, widgets.AccentColor)
	p.drawButton("Open…", widgets.KeyNames("A model, a package or a ZIP archive (Ctrl+O)"), p.files.openModel)
	imgui.PopStyleColor()
	p.drawButton("Open a folder…", "Browse its models by picture", p.files.openFolder)
	p.drawButton("Open the demo", "A robot with states to trigger", p.sends(app.Open{}))
	imgui.Dummy(imgui.Vec2{Y: p.ui.Units(4)})
	p.ui.Muted("F1 finds any command.")
	imgui.EndGroup()

	imgui.SameLineV(0, p.ui.Units(28))
	imgui.BeginGroup()
	p.drawRecent()
	imgui.EndGroup()
}

func (p *startPage) drawButton(label, tip string, run func()) {
	if imgui.ButtonV(label, imgui.Vec2{X: p.ui.Units(170), Y: p.ui.Units(34)}) {
		run()
	}
	p.ui.Mark("start " + label)
	p.ui.Tooltip(tip)
}

func (p *startPage) drawRecent() {
	p.ui.Heading("Recent")
	if len(p.host.Recent) == 0 {
		p.ui.Wrapped(widgets.MutedColor, "The files that you open are listed here.")
	}
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{Y: p.ui.Units(9)})
	defer imgui.PopStyleVar()
	for i, path := range p.host.Recent {
		imgui.PushIDInt(int32(i))
		folder := widgets.ElideStart(filepath.Base(filepath.Dir(path)), 0.4*imgui.ContentRegionAvail().X)
		if p.ui.ListItem(filepath.Base(path), folder, false) {
			p.send(app.Open{Paths: []string{path}})
		}
		p.ui.Mark(fmt.Sprint("recent ", filepath.Base(path)))
		p.ui.Tooltip(path)
		imgui.PopID()
	}
}
