package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// A pen draws in a square one line high, from -1 to 1.
type pen struct {
	list         *imgui.DrawList
	middle       imgui.Vec2
	reach, width float32
	color        uint32
}

func (p *Panels) penAt(corner imgui.Vec2, color imgui.Vec4) pen {
	half := imgui.TextLineHeight() / 2
	return pen{imgui.WindowDrawList(), corner.Add(imgui.Vec2{X: half, Y: half}), 0.75 * half, p.units(1.2), imgui.ColorU32Vec4(color)}
}

func (n pen) at(x, y float32) imgui.Vec2 { return n.middle.Add(imgui.Vec2{X: x, Y: y}.Mul(n.reach)) }

// line joins points, each an x and then a y.
func (n pen) line(flags imgui.DrawFlags, points ...float32) {
	for ; len(points) >= 2; points = points[2:] {
		n.list.PathLineTo(n.at(points[0], points[1]))
	}
	n.list.PathStrokeV(n.color, flags, n.width)
}

func (n pen) open(points ...float32)   { n.line(imgui.DrawFlagsNone, points...) }
func (n pen) closed(points ...float32) { n.line(imgui.DrawFlagsClosed, points...) }
func (n pen) dot(x, y, radius float32) { n.list.AddCircleFilled(n.at(x, y), radius*n.reach, n.color) }

func (p *Panels) paintArrow(corner imgui.Vec2, open bool) {
	if n := p.penAt(corner, quietColor); open {
		n.open(-0.6, -0.25, 0, 0.35, 0.6, -0.25)
	} else {
		n.open(-0.25, -0.6, 0.35, 0, -0.25, 0.6)
	}
}

func (p *Panels) paintEye(corner imgui.Vec2, open bool) {
	if !open {
		n := p.penAt(corner, faded(quietColor, 0.7))
		n.open(-1.1, -0.1, -0.5, 0.35, 0, 0.45, 0.5, 0.35, 1.1, -0.1)
		n.open(0, 0.45, 0, 0.95)
		n.open(-0.65, 0.25, -0.95, 0.7)
		n.open(0.65, 0.25, 0.95, 0.7)
		return
	}
	n := p.penAt(corner, faded(textColor, 0.8))
	n.closed(-1.15, 0, -0.55, -0.55, 0, -0.7, 0.55, -0.55, 1.15, 0, 0.55, 0.55, 0, 0.7, -0.55, 0.55)
	n.dot(0, 0, 0.36)
}

// paintSymbol draws the sign of an item's kind. A bone's has the colour that it has in the picture.
func (p *Panels) paintSymbol(corner imgui.Vec2, item viewer.Item, alpha float32) {
	colored := func(hex uint32) pen { return p.penAt(corner, faded(rgb(hex), alpha)) }
	switch item.Kind {
	case viewer.NodeItem:
		color := scene.BoneColor(item.Index)
		n := p.penAt(corner, imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: alpha})
		switch node := &p.subject.Model.Nodes[item.Index]; {
		case node.Tag:
			n.closed(-0.6, 1, -0.6, -0.9, 0.9, -0.4, -0.6, 0.1)
		case node.Bone:
			n.list.AddQuadFilled(n.at(-0.9, 0.9), n.at(-0.8, -0.05), n.at(1, -1), n.at(0.05, 0.8), n.color)
		default:
			n = colored(0xa9b2c3)
			n.open(-0.2, -0.9, -0.2, 0.3, 0.95, 0.3)
			n.open(-0.2, 0.3, -0.9, 0.9)
		}
	case viewer.MeshItem:
		n := colored(0x7db2f5)
		n.closed(0, -1, 0.9, -0.5, 0.9, 0.5, 0, 1, -0.9, 0.5, -0.9, -0.5)
		n.open(-0.9, -0.5, 0, 0, 0.9, -0.5)
		n.open(0, 0, 0, 1)
	case viewer.ShapeItem:
		colored(0x74cf94).closed(0, -0.95, 0.95, -0.25, 0.6, 0.85, -0.6, 0.85, -0.95, -0.25)
	case viewer.MaterialItem:
		colored(0xe08a8a).dot(0, 0, 0.9)
		colored(0xffe3e3).dot(-0.3, -0.3, 0.25)
	case viewer.ImageItem:
		n := colored(0xc79bf0)
		n.closed(-0.9, -0.85, 0.9, -0.85, 0.9, 0.85, -0.9, 0.85)
		n.open(-0.9, 0.6, -0.25, -0.15, 0.2, 0.35, 0.9, -0.1)
	case viewer.VariantItem:
		colored(0xf0b555).closed(-0.35, -0.85, 0.35, -0.85, 1, -0.35, 0.55, 0, 0.55, 0.9, -0.55, 0.9, -0.55, 0, -1, -0.35)
	case viewer.FrameItem:
		colored(0xf0d875).closed(0, -0.8, 0.8, 0, 0, 0.8, -0.8, 0)
	}
}
