package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// paintItemIcon draws the icon of an item's kind. A bone's has the colour that it has in the viewport.
func paintItemIcon(ctx *shared, origin imgui.Vec2, item world.Item, alpha float32) {
	colored := func(hex uint32) widgets.Pen {
		return widgets.NewPen(ctx.ui, origin, widgets.WithAlpha(widgets.RGB(hex), alpha))
	}
	switch item.Kind {
	case world.NodeItem:
		color := scene.BoneColor(item.Index)
		pen := widgets.NewPen(ctx.ui, origin, imgui.Vec4{X: color[0], Y: color[1], Z: color[2], W: alpha})
		switch node := &ctx.instance.Model.Nodes[item.Index]; {
		case node.Tag:
			pen.Polygon(-0.6, 1, -0.6, -0.9, 0.9, -0.4, -0.6, 0.1)
		case node.Bone:
			pen.Quad(-0.9, 0.9, -0.8, -0.05, 1, -1, 0.05, 0.8)
		default:
			pen = colored(0xa9b2c3)
			pen.Polyline(-0.2, -0.9, -0.2, 0.3, 0.95, 0.3)
			pen.Polyline(-0.2, 0.3, -0.9, 0.9)
		}
	case world.MeshItem:
		pen := colored(0x7db2f5)
		pen.Polygon(0, -1, 0.9, -0.5, 0.9, 0.5, 0, 1, -0.9, 0.5, -0.9, -0.5)
		pen.Polyline(-0.9, -0.5, 0, 0, 0.9, -0.5)
		pen.Polyline(0, 0, 0, 1)
	case world.ShapeItem:
		colored(0x74cf94).Polygon(0, -0.95, 0.95, -0.25, 0.6, 0.85, -0.6, 0.85, -0.95, -0.25)
	case world.MaterialItem:
		colored(0xe08a8a).Dot(0, 0, 0.9)
		colored(0xffe3e3).Dot(-0.3, -0.3, 0.25)
	case world.ImageItem:
		pen := colored(0xc79bf0)
		pen.Polygon(-0.9, -0.85, 0.9, -0.85, 0.9, 0.85, -0.9, 0.85)
		pen.Polyline(-0.9, 0.6, -0.25, -0.15, 0.2, 0.35, 0.9, -0.1)
	case world.VariantItem:
		colored(0xf0b555).Polygon(-0.35, -0.85, 0.35, -0.85, 1, -0.35, 0.55, 0, 0.55, 0.9, -0.55, 0.9, -0.55, 0, -1, -0.35)
	case world.MorphItem:
		colored(0xf0d875).Polygon(0, -0.8, 0.8, 0, 0, 0.8, -0.8, 0)
	}
}
