package panels

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const curvesWindow = "Curves"

// The curvesPanel plots what the clip on view does to the selected node, or to its morph targets.
type curvesPanel struct {
	sidePanel
	plotted curvesKey
	curves  []world.Curve
}

type curvesKey struct {
	model *scene.Model
	clip  int
	item  world.Item
}

var curveColors = []imgui.Vec4{
	widgets.RGB(0xff6b6e), widgets.RGB(0x86dc5a), widgets.RGB(0x64a5ff), widgets.RGB(0xf0c555), widgets.RGB(0xd88cf5), widgets.RGB(0x5fdcd5),
}

func (p *curvesPanel) draw() {
	p.drawWindow(curvesWindow, func() {
		in := p.instance
		key := curvesKey{in.Model, clipOnView(in), in.Selection.Active()}
		if key.clip == scene.None {
			p.ui.Wrapped(widgets.MutedColor, "Play a clip to see its curves.")
			return
		}
		if key != p.plotted {
			p.plotted, p.curves = key, world.StudyOf(p.world, in).Curves(key.clip, key.item)
		}
		clip := p.info.clipLabels[key.clip]
		switch {
		case len(p.curves) > 0 && key.item.Kind != world.NoItem:
			p.ui.Wrapped(widgets.TextColor, in.Items.Name(key.item)+" in "+clip)
		case len(p.curves) > 0:
			p.ui.Wrapped(widgets.TextColor, clip)
		case key.item.Kind == world.NoItem:
			p.ui.Wrapped(widgets.MutedColor, "Select a bone or a morph target: in the outliner, or in the picture with the skeleton shown (B).")
		default:
			p.ui.Wrapped(widgets.MutedColor, clip+" has no keys for "+in.Items.Name(key.item)+".")
		}
		height := imgui.ContentRegionAvail().Y/float32(max(1, len(p.curves))) - 2*imgui.TextLineHeightWithSpacing() - imgui.CurrentStyle().ItemSpacing().Y
		for i := range p.curves {
			imgui.PushIDInt(int32(i))
			p.drawCurve(&p.curves[i], min(max(height, p.ui.Units(70)), p.ui.Units(260)))
			imgui.PopID()
		}
	})
}

func (p *curvesPanel) drawCurve(curve *world.Curve, height float32) {
	in, list := p.instance, imgui.WindowDrawList()
	duration, now := max(in.Model.Clips[p.plotted.clip].Duration, 1e-3), math.NaN()
	if in.Playback.Clip == p.plotted.clip {
		now = world.StudyOf(p.world, in).ClipTime()
	}
	p.ui.Muted(fmt.Sprintf("%s, %s keys", curve.Title, widgets.FormatCount(curve.KeyCount)))
	low := imgui.CursorScreenPos()
	size := imgui.Vec2{X: max(imgui.ContentRegionAvail().X, 1), Y: height}
	imgui.InvisibleButton("plot", size)
	p.ui.Mark("curve " + curve.Title)
	margin, label, high := p.ui.Units(6), imgui.TextLineHeight()+p.ui.Units(2), low.Add(size)
	at := func(seconds float64, value float32) imgui.Vec2 {
		across, up := float32(min(max(seconds/duration, 0), 1)), (value-curve.Low)/(curve.High-curve.Low)
		return imgui.Vec2{X: low.X + margin + across*(size.X-2*margin), Y: high.Y - label - up*(size.Y-2*label)}
	}
	pointed := duration * float64(min(max((imgui.MousePos().X-low.X-margin)/max(size.X-2*margin, 1), 0), 1))
	if imgui.IsItemActive() {
		if in.Playback.Clip != p.plotted.clip {
			p.sendWorld(world.PlayClip{Clip: indexRef(p.plotted.clip)})
		}
		p.sendWorld(world.Seek{Seconds: pointed})
	} else if imgui.IsItemHovered() {
		p.ui.Tooltip(describeValues(curve, pointed))
	}
	list.PushClipRectV(low, high, true)
	widgets.FillRect(low, high, widgets.ChromeColor, p.ui.Units(3))
	if curve.Low < 0 && curve.High > 0 {
		list.AddLine(at(0, 0), at(duration, 0), imgui.ColorU32Vec4(widgets.WithAlpha(widgets.MutedColor, 0.3)))
	}
	for component := range curve.Names {
		color := imgui.ColorU32Vec4(curveColors[component%len(curveColors)])
		for i := range curve.Points {
			point := &curve.Points[i]
			to := at(point.Seconds, point.Values[component])
			if i > 0 {
				list.AddLineV(at(curve.Points[i-1].Seconds, curve.Points[i-1].Values[component]), to, color, p.ui.Units(1.3))
			}
			if point.Key && float32(curve.KeyCount) < size.X/3 {
				list.AddNgonFilled(to, p.ui.Units(2.6), color, 4)
			}
		}
	}
	p.ui.Paint(low.Add(imgui.Vec2{X: margin}), widgets.MutedColor, widgets.FormatBrief(curve.High))
	p.ui.Paint(imgui.Vec2{X: low.X + margin, Y: high.Y - imgui.TextLineHeight()}, widgets.MutedColor, widgets.FormatBrief(curve.Low))
	if !math.IsNaN(now) {
		widgets.VerticalLine(at(now, 0).X, low.Y, high.Y, widgets.TextColor)
	}
	list.PopClipRect()
	p.drawLegend(curve, now)
}

func (p *curvesPanel) drawLegend(curve *world.Curve, now float64) {
	for component, value := range curve.ValuesAt(now) {
		text := fmt.Sprintf("%s %.3g", curve.Names[component], value)
		if math.IsNaN(now) {
			text = curve.Names[component]
		}
		if component > 0 {
			widgets.Flow(widgets.TextWidth(curve.Names[component] + " -0.0000"))
		}
		p.ui.Colored(curveColors[component%len(curveColors)], text)
	}
}

func describeValues(curve *world.Curve, seconds float64) string {
	lines := []string{widgets.FormatSeconds(seconds)}
	for component, value := range curve.ValuesAt(seconds) {
		lines = append(lines, curve.Names[component]+": "+widgets.FormatBrief(value))
	}
	return strings.Join(slices.Concat(lines, []string{"Click or drag to go there."}), "\n")
}
