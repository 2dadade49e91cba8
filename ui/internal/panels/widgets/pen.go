package widgets

import "github.com/AllenDang/cimgui-go/imgui"

// A Pen draws in a square one line high, from -1 to 1.
type Pen struct {
	list            *imgui.DrawList
	center          imgui.Vec2
	halfSize, width float32
	color           uint32
}

// NewPen draws into the current window, with the square's top left at origin.
func NewPen(ui *UI, origin imgui.Vec2, color imgui.Vec4) Pen {
	half := imgui.TextLineHeight() / 2
	return Pen{imgui.WindowDrawList(), origin.Add(imgui.Vec2{X: half, Y: half}), 0.75 * half, ui.Units(1.2), imgui.ColorU32Vec4(color)}
}

func (pen Pen) at(x, y float32) imgui.Vec2 {
	return pen.center.Add(imgui.Vec2{X: x, Y: y}.Mul(pen.halfSize))
}

// line joins points, each an x and then a y.
func (pen Pen) line(flags imgui.DrawFlags, points ...float32) {
	for ; len(points) >= 2; points = points[2:] {
		pen.list.PathLineTo(pen.at(points[0], points[1]))
	}
	pen.list.PathStrokeV(pen.color, flags, pen.width)
}

// Quad fills the figure between four points.
func (pen Pen) Quad(x0, y0, x1, y1, x2, y2, x3, y3 float32) {
	pen.list.AddQuadFilled(pen.at(x0, y0), pen.at(x1, y1), pen.at(x2, y2), pen.at(x3, y3), pen.color)
}

func (pen Pen) Polyline(points ...float32) { pen.line(imgui.DrawFlagsNone, points...) }
func (pen Pen) Polygon(points ...float32)  { pen.line(imgui.DrawFlagsClosed, points...) }
func (pen Pen) Dot(x, y, radius float32) {
	pen.list.AddCircleFilled(pen.at(x, y), radius*pen.halfSize, pen.color)
}

// PaintArrow draws a tree's disclosure arrow.
func PaintArrow(ui *UI, origin imgui.Vec2, open bool) {
	pen := NewPen(ui, origin, MutedColor)
	if open {
		pen.Polyline(-0.6, -0.25, 0, 0.35, 0.6, -0.25)
	} else {
		pen.Polyline(-0.25, -0.6, 0.35, 0, -0.25, 0.6)
	}
}

// PaintEye draws the icon of visibility.
func PaintEye(ui *UI, origin imgui.Vec2, open bool) {
	if !open {
		pen := NewPen(ui, origin, WithAlpha(MutedColor, 0.7))
		pen.Polyline(-1.1, -0.1, -0.5, 0.35, 0, 0.45, 0.5, 0.35, 1.1, -0.1)
		pen.Polyline(0, 0.45, 0, 0.95)
		pen.Polyline(-0.65, 0.25, -0.95, 0.7)
		pen.Polyline(0.65, 0.25, 0.95, 0.7)
		return
	}
	pen := NewPen(ui, origin, WithAlpha(TextColor, 0.8))
	pen.Polygon(-1.15, 0, -0.55, -0.55, 0, -0.7, 0.55, -0.55, 1.15, 0, 0.55, 0.55, 0, 0.7, -0.55, 0.55)
	pen.Dot(0, 0, 0.36)
}

func FillRect(low, high imgui.Vec2, color imgui.Vec4, rounding float32) {
	imgui.WindowDrawList().AddRectFilledV(low, high, imgui.ColorU32Vec4(color), rounding, 0)
}

// VerticalLine draws a thin line.
func VerticalLine(x, top, bottom float32, color imgui.Vec4) {
	x = float32(int(x))
	FillRect(imgui.Vec2{X: x, Y: top}, imgui.Vec2{X: x + 1, Y: bottom}, color, 0)
}

// Hovered reports whether the mouse is over a part of the latest widget.
func Hovered(low, high imgui.Vec2) bool {
	return imgui.IsItemHovered() && imgui.IsMouseHoveringRect(low, high)
}
