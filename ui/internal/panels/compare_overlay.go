package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The compareOverlay says over the viewport which version is which, and has the wipe's handle and the heat map's legend.
type compareOverlay struct{ *shared }

// draw keeps the wipe below the toolbar, which takes that much of the top of the viewport.
func (p compareOverlay) draw(origin, size imgui.Vec2, toolbarHeight float32) {
	c := p.world.Comparison
	if c == nil {
		return
	}
	if c.Mode == world.Wiped {
		p.drawWipe(c, origin, size, min(toolbarHeight, size.Y/2))
	}
	if p.hidden {
		return
	}
	names, earlier := versionNames(p.app), "Earlier: "
	if c.Mode == world.Ghosted {
		earlier = "Ghost: "
	}
	margin := p.ui.Units(16)
	room, y := size.X/2-2*margin, origin.Y+size.Y-p.ui.Units(14)-imgui.TextLineHeight()
	label := func(prefix, name string) string {
		return prefix + widgets.ElideStart(name, room-widgets.TextWidth(prefix))
	}
	left, right := label(earlier, names[0]), label("Later: ", names[1])
	p.plate(imgui.Vec2{X: origin.X + margin, Y: y}, widgets.TextWidth(left), left)
	p.plate(imgui.Vec2{X: origin.X + size.X - margin - widgets.TextWidth(right), Y: y}, widgets.TextWidth(right), right)
	if c.Heat {
		p.drawHeatLegend(imgui.Vec2{X: origin.X + size.X - margin, Y: y - imgui.TextLineHeight() - p.ui.Units(15)})
	}
}

// plate writes a text on a backing of that width.
func (p compareOverlay) plate(at imgui.Vec2, width float32, text string) {
	padding := imgui.Vec2{X: p.ui.Units(9), Y: p.ui.Units(5)}
	widgets.FillRect(at.Sub(padding), at.Add(imgui.Vec2{X: width, Y: imgui.TextLineHeight()}).Add(padding), widgets.WithAlpha(widgets.ChromeColor, 0.75), p.ui.Units(5))
	p.ui.Paint(at, widgets.TextColor, text)
}

func (p compareOverlay) drawHeatLegend(topRight imgui.Vec2) {
	peak := p.world.Heat().Peak
	if peak == 0 {
		const still = "No vertex has moved"
		p.plate(topRight.Sub(imgui.Vec2{X: widgets.TextWidth(still)}), widgets.TextWidth(still), still)
		return
	}
	farthest := fmt.Sprintf("%.3g", peak)
	if first := p.world.Instances[0]; !first.Unit.Assumed() {
		farthest = fmt.Sprintf("%.3g m", float64(peak)*first.Unit.Metres)
	}
	const from = "Moved by 0"
	ramp := []uint32{0x0000ff, 0x00ffff, 0x00ff00, 0xffff00, 0xff0000}
	step, gap, line := p.ui.Units(24), p.ui.Units(8), imgui.TextLineHeight()
	width := widgets.TextWidth(from) + 4*step + 2*gap + widgets.TextWidth(farthest)
	p.plate(topRight.Sub(imgui.Vec2{X: width}), width, from)
	p.ui.Paint(topRight.Sub(imgui.Vec2{X: widgets.TextWidth(farthest)}), widgets.TextColor, farthest)
	for i := range 4 {
		low := topRight.Add(imgui.Vec2{X: widgets.TextWidth(from) + gap + float32(i)*step - width, Y: 0.25 * line})
		a, b := imgui.ColorU32Vec4(widgets.RGB(ramp[i])), imgui.ColorU32Vec4(widgets.RGB(ramp[i+1]))
		imgui.WindowDrawList().AddRectFilledMultiColor(low, low.Add(imgui.Vec2{X: step, Y: 0.5 * line}), a, b, b, a)
	}
}

// drawWipe draws the line, from that far below the top, and lets it be dragged anywhere along it.
func (p compareOverlay) drawWipe(c *world.Comparison, origin, size imgui.Vec2, inset float32) {
	radius := p.ui.Units(9)
	center := origin.Add(imgui.Vec2{X: c.Wipe * size.X, Y: size.Y / 2})
	imgui.SetCursorScreenPos(imgui.Vec2{X: center.X - radius, Y: origin.Y + inset})
	imgui.SetNextItemAllowOverlap()
	imgui.InvisibleButton("wipe", imgui.Vec2{X: 2 * radius, Y: size.Y - inset})
	p.ui.Mark("wipe")
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeEW)
	}
	if imgui.IsItemActive() && imgui.CurrentIO().MouseDelta().X != 0 {
		p.sendWorld(world.SetComparison{Mode: c.Mode, Heat: c.Heat, Wipe: mgl32.Clamp((imgui.MousePos().X-origin.X)/size.X, 0, 1)})
	}
	seam, halfWidth := mgl32.Round(center.X, 0), max(1, mgl32.Round(p.ui.Units(1), 0))
	widgets.FillRect(imgui.Vec2{X: seam - halfWidth, Y: origin.Y + inset}, imgui.Vec2{X: seam + halfWidth, Y: origin.Y + size.Y}, widgets.TextColor, 0)
	imgui.WindowDrawList().AddCircleFilled(center, 1.3*radius, imgui.ColorU32Vec4(widgets.TextColor))
	pen := widgets.NewPen(p.ui, center.Sub(imgui.Vec2{X: 0.5, Y: 0.5}.Mul(imgui.TextLineHeight())), widgets.ChromeColor)
	pen.Polyline(-0.4, -0.6, -1, 0, -0.4, 0.6)
	pen.Polyline(0.4, -0.6, 1, 0, 0.4, 0.6)
}
