package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/panels/widgets"
)

// drawGuide dims what a shared picture will leave out, and marks the thirds of the rest.
func (p *viewportPanel) drawGuide(origin, size imgui.Vec2) {
	aspect := p.world.Guide
	if aspect == 0 || p.instance == nil || p.world.View.Camera.FirstPerson {
		return
	}
	inside := imgui.Vec2{X: min(size.X, size.Y*aspect), Y: min(size.Y, size.X/aspect)}
	low := origin.Add(size.Sub(inside).Mul(0.5))
	high, end := low.Add(inside), origin.Add(size)
	shade := imgui.Vec4{W: 0.55}
	if size.X-inside.X > size.Y-inside.Y {
		widgets.FillRect(origin, imgui.Vec2{X: low.X, Y: end.Y}, shade, 0)
		widgets.FillRect(imgui.Vec2{X: high.X, Y: origin.Y}, end, shade, 0)
	} else {
		widgets.FillRect(origin, imgui.Vec2{X: end.X, Y: low.Y}, shade, 0)
		widgets.FillRect(imgui.Vec2{X: origin.X, Y: high.Y}, end, shade, 0)
	}
	list := imgui.WindowDrawList()
	faint := imgui.ColorU32Vec4(widgets.WithAlpha(widgets.TextColor, 0.14))
	for _, third := range [...]float32{1. / 3, 2. / 3} {
		at := low.Add(inside.Mul(third))
		list.AddLine(imgui.Vec2{X: at.X, Y: low.Y}, imgui.Vec2{X: at.X, Y: high.Y}, faint)
		list.AddLine(imgui.Vec2{X: low.X, Y: at.Y}, imgui.Vec2{X: high.X, Y: at.Y}, faint)
	}
	list.AddRect(low, high, imgui.ColorU32Vec4(widgets.WithAlpha(widgets.TextColor, 0.6)))
	p.ui.MarkArea("guide", low, high)
}
