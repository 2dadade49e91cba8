package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const viewportWindow = "Picture"

// The viewportPanel is where the model is drawn. It hands the mouse to the gizmo, the deformers, picking or the camera.
type viewportPanel struct {
	*shared
	class     *imgui.WindowClass
	gizmo     *gizmo
	deform    *deformPanel
	picking   picking
	toolbar   toolbar
	messages  messages
	transport transport
	start     startPage

	toolbarHeight float32 // with its margins, as it was last drawn
}

func newViewportPanel(ctx *shared, gizmo *gizmo, textures *texturesPanel, deform *deformPanel, files *fileDialog) *viewportPanel {
	class := imgui.NewWindowClass()
	class.SetDockNodeFlagsOverrideSet(imgui.DockNodeFlags(imgui.DockNodeFlagsNoTabBar | imgui.DockNodeFlagsNoDockingOverMe))
	return &viewportPanel{
		shared: ctx, class: class, gizmo: gizmo, deform: deform,
		picking: picking{shared: ctx}, toolbar: toolbar{ctx, textures, deform}, messages: messages{shared: ctx}, transport: transport{ctx},
		start: startPage{ctx, files},
	}
}

const (
	degreesPerUnit = 0.4
	zoomPerUnit    = 0.008
	zoomPerNotch   = 0.2
)

// draw lays out the transparent window that the model shows behind, and what floats over it.
func (p *viewportPanel) draw() {
	imgui.SetNextWindowClass(p.class)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	open := imgui.BeginV(viewportWindow, nil, imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoDecoration|imgui.WindowFlagsNoScrollWithMouse|imgui.WindowFlagsNoMove)
	imgui.PopStyleVar()
	defer imgui.End()
	origin, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail()
	hasTransport := p.animated() && !p.hidden
	if hasTransport {
		size.Y -= imgui.FrameHeight() + 2*imgui.CurrentStyle().WindowPadding().Y
	}
	if !open || size.X < 1 || size.Y < 1 {
		return
	}
	p.requests.Viewport = widgets.Rect(origin, origin.Add(size))

	if p.gizmo.draw(origin, size) {
		imgui.Dummy(size)
	} else {
		imgui.SetNextItemAllowOverlap()
		imgui.InvisibleButtonV("model", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	}
	p.ui.Mark("picture")
	if !p.deform.handleMouse(origin, size) && !p.picking.handleMouse(origin, size) {
		p.controlCamera(origin, size)
	}
	p.drawGuide(origin, size)
	if p.instance != nil && !p.hidden {
		p.drawLegend(origin, size)
	}
	compareOverlay{p.shared}.draw(origin, size, p.toolbarHeight)

	if hasTransport {
		imgui.SetCursorScreenPos(imgui.Vec2{X: origin.X, Y: origin.Y + size.Y})
		p.transport.draw()
	}
	margin := imgui.Vec2{X: p.ui.Units(8), Y: p.ui.Units(8)}
	imgui.SetCursorScreenPos(origin.Add(margin))
	if p.instance != nil && !p.hidden {
		p.toolbar.draw()
		p.toolbarHeight = imgui.ItemRectMax().Y + margin.Y - origin.Y
	} else {
		p.toolbarHeight = 0
		imgui.Dummy(imgui.Vec2{})
	}
	p.messages.draw(origin, size)
	p.start.draw(origin, size)
}

// controlCamera answers the mouse over the latest widget.
func (p *viewportPanel) controlCamera(origin, size imgui.Vec2) {
	io := imgui.CurrentIO()
	if imgui.IsItemHovered() {
		if wheel := io.MouseWheel(); wheel != 0 {
			p.sendWorld(world.Zoom{Steps: wheel * zoomPerNotch})
		}
		at := imgui.MousePos().Sub(origin)
		if imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
			p.sendWorld(world.Pivot{X: 2*at.X/size.X - 1, Y: 1 - 2*at.Y/size.Y})
		}
	}
	moved := io.MouseDelta()
	if !imgui.IsItemActive() || imgui.IsItemActivated() || moved == (imgui.Vec2{}) {
		return
	}
	switch left := imgui.IsMouseDown(imgui.MouseButtonLeft); {
	case imgui.IsMouseDown(imgui.MouseButtonMiddle), left && io.KeyShift():
		p.sendWorld(world.Pan{Right: moved.X / size.Y, Up: -moved.Y / size.Y})
	case left:
		p.sendWorld(world.Orbit{Yaw: -moved.X / p.ui.Scale() * degreesPerUnit, Pitch: moved.Y / p.ui.Scale() * degreesPerUnit})
	default:
		p.sendWorld(world.Zoom{Steps: -moved.Y / p.ui.Scale() * zoomPerUnit})
	}
}

// drawLegend says, at the foot of the viewport, what its colours mean and what it leaves out.
func (p *viewportPanel) drawLegend(origin, size imgui.Vec2) {
	in := p.instance
	list := imgui.WindowDrawList()
	padding := imgui.Vec2{X: p.ui.Units(9), Y: p.ui.Units(5)}
	line := imgui.TextLineHeight()
	y := origin.Y + size.Y - p.ui.Units(14) - line
	if p.world.Comparison != nil { // the versions' names are there
		y -= 2 * (line + 3*padding.Y)
	}
	backdrop := func(width float32) (at imgui.Vec2) {
		at = imgui.Vec2{X: origin.X + (size.X-width)/2, Y: y}
		list.AddRectFilledV(at.Sub(padding), at.Add(imgui.Vec2{X: width, Y: line}).Add(padding), imgui.ColorU32Vec4(widgets.WithAlpha(widgets.ChromeColor, 0.75)), p.ui.Units(5), 0)
		y -= line + 3*padding.Y
		return at
	}
	caption := func(color imgui.Vec4, text string) { p.ui.Paint(backdrop(widgets.TextWidth(text)), color, text) }
	switch shading := p.world.View.Shading; {
	case shading == scene.WeightShading && len(in.Selection.Indices(world.NodeItem)) == 0:
		caption(widgets.TextColor, "Click a bone's colour to see its weights")
	case shading == scene.WeightShading, shading == scene.FlexShading:
		ramp := []uint32{0x0000ff, 0x00ffff, 0x00ff00, 0xffff00, 0xff0000}
		step := p.ui.Units(32)
		gap := widgets.TextWidth("0") + p.ui.Units(8)
		at := backdrop(4*step + 2*gap)
		p.ui.Paint(at, widgets.TextColor, "0")
		p.ui.Paint(imgui.Vec2{X: at.X + gap + 4*step + p.ui.Units(8), Y: at.Y}, widgets.TextColor, "1")
		for i := range 4 {
			from := imgui.ColorU32Vec4(widgets.RGB(ramp[i]))
			to := imgui.ColorU32Vec4(widgets.RGB(ramp[i+1]))
			left := at.X + gap + float32(i)*step
			list.AddRectFilledMultiColor(imgui.Vec2{X: left, Y: at.Y + 0.25*line}, imgui.Vec2{X: left + step, Y: at.Y + 0.75*line}, from, to, to, from)
		}
	case shading == scene.BackFaceShading:
		caption(widgets.TextColor, "Blue is the front of a face, and red its back")
	}
	if p.deform.tool.anchorOf != "" {
		caption(widgets.WaitingColor, "Click on the model to place the anchor. Esc cancels.")
	}
	if in.PosedByHand() > 0 && in.Selection.Active().Kind != world.NodeItem { // the inspector says so otherwise
		caption(widgets.WaitingColor, "Posed manually. The Select menu resets it.")
	}
	if len(in.Selection.Isolated) > 0 {
		caption(widgets.WaitingColor, "Isolated. Press / to show all.")
	}
}
