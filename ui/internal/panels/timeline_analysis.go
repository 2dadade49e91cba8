package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// A timelineFinding is the mark of an analysis that the pointer is on.
type timelineFinding struct {
	tip     string
	node    int
	seconds float64
}

// drawButton stands among the timeline's tools.
func (p *analysisPanel) drawButton() {
	if len(p.instance.Model.Clips) == 0 {
		return
	}
	imgui.SameLine()
	if p.ui.Toggle("Analyse", p.open) {
		p.toggle()
	}
	p.ui.Mark("analyse")
	p.ui.Tooltip("Measure the feet's slide, the speed, the loop's seam and pops")
}

// drawMarks lays the contacts, the pops and the seam of the clip that plays over its lane, while the panel is open.
func (p *analysisPanel) drawMarks(c *chart) (hovered timelineFinding) {
	in := p.instance
	if !p.open || in.Playback.Clip == scene.None {
		return hovered
	}
	report, top := world.StudyOf(p.world, in).Clip(in.Playback.Clip), c.top(0)
	name := func(node int) string { return in.Items.Name(world.Item{Kind: world.NodeItem, Index: node}) }
	thickness := min(p.ui.Units(4), c.lane/2/float32(max(1, len(report.Feet))))
	for i := range report.Feet {
		foot, y := &report.Feet[i], top+c.lane-float32(len(report.Feet)-i)*thickness
		widgets.FillRect(imgui.Vec2{X: c.low.X, Y: y}, imgui.Vec2{X: c.high.X, Y: y + thickness}, widgets.ChromeColor, 0)
		for _, contact := range foot.Contacts {
			low, high := imgui.Vec2{X: c.x(contact.From), Y: y + 1}, imgui.Vec2{X: c.x(contact.To), Y: y + thickness}
			widgets.FillRect(low, high, contactColor(foot, contact.Slide), 0)
			if widgets.Hovered(low, high) {
				tip := fmt.Sprintf("%s is planted, slides %.3g and sinks %.2g", name(foot.Node), contact.Slide, contact.Sink)
				hovered = timelineFinding{tip, foot.Node, c.time(imgui.MousePos().X)}
			}
		}
	}
	flag := func(finding timelineFinding, color imgui.Vec4) {
		radius := p.ui.Units(6)
		at := imgui.Vec2{X: min(c.x(finding.seconds), c.x(report.Duration)-radius), Y: top + radius + 1}
		list := imgui.WindowDrawList()
		list.AddNgonFilled(at, radius+1.5, imgui.ColorU32Vec4(widgets.ChromeColor), 4)
		list.AddNgonFilled(at, radius, imgui.ColorU32Vec4(color), 4)
		low, high := at.Sub(imgui.Vec2{X: radius, Y: radius}), at.Add(imgui.Vec2{X: radius, Y: radius})
		p.ui.MarkArea("finding "+name(finding.node), low, high)
		if widgets.Hovered(low, high) {
			hovered = finding
		}
	}
	for _, pop := range report.Pops {
		flag(timelineFinding{name(pop.Node) + " pops by " + describePop(pop), pop.Node, pop.Time}, widgets.WaitingColor)
	}
	if worst := report.Seam.Worst(); worst.Node != scene.None {
		detail, color := describeJump(worst)
		flag(timelineFinding{"At the seam, " + name(worst.Node) + " " + detail, worst.Node, report.Seam.Time}, color)
	}
	return hovered
}

// follow answers a click on the timeline, once that has scrubbed.
func (p *analysisPanel) follow(finding timelineFinding) {
	if finding.tip != "" && imgui.IsItemClicked() {
		p.sendWorld(world.Seek{Seconds: finding.seconds})
		p.selectItem(world.Item{Kind: world.NodeItem, Index: finding.node}, false)
	}
}
