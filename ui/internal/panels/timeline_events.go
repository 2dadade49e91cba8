package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
)

var clipEventColor = widgets.RGB(0xf2c14e)

// drawClipEvents marks the events of the clips in each of their cycles. It returns what to tell of those under the mouse.
func (p *timelinePanel) drawClipEvents(c *chart, spans []anim.Span) (tip string) {
	const maxMarks, maxTips = 512, 8
	var tips []string
	radius, marks := p.ui.Units(4.5), 0
	for i := range spans {
		span := &spans[i]
		if span.Waiting || span.ClipIndex == scene.None || len(p.instance.Model.Clips[span.ClipIndex].Events) == 0 {
			continue
		}
		y := c.top(slices.Index(c.lanes, layerOf(span.State, span.Node, span.Additive))) + c.lane - p.ui.Units(6)
		for elapsed := range multiples(max(span.Duration/span.Speed, 1e-3), max(0, c.From-span.Start), min(span.End, c.To)-span.Start) {
			for _, event := range p.instance.Model.Clips[span.ClipIndex].Events {
				time := span.Start + elapsed + event.Seconds/span.Speed
				if elapsed > 0 && !span.Looping || time > span.End || marks == maxMarks {
					continue
				}
				marks++
				at, extent := imgui.Vec2{X: c.x(time), Y: y}, imgui.Vec2{X: radius, Y: radius}
				imgui.WindowDrawList().AddCircleFilledV(at, radius, imgui.ColorU32Vec4(clipEventColor), 4)
				p.ui.MarkArea(fmt.Sprint("event ", event.Code), at.Sub(extent), at.Add(extent))
				if widgets.Hovered(at.Sub(extent), at.Add(extent)) && len(tips) < maxTips {
					tips = append(tips, strings.TrimSpace(fmt.Sprintf("Event %d at %.2f s  %s", event.Code, event.Seconds, event.Text)))
				}
			}
		}
	}
	return strings.Join(tips, "\n")
}
