package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// Lengths at scale 1.
const (
	dragThreshold   = 4 // a press that moves no farther is a click
	bonePickRadius  = 8
	lightPickRadius = 14
)

// picking selects what is clicked in the viewport, and drags lights.
type picking struct {
	*shared
	drag lightDrag
}

type lightDrag struct {
	active bool
	light  int
	behind bool // the light is on the far side of its orbit
	within bool // the mouse is inside that orbit
}

// handleMouse answers clicks on the latest widget, and drags of lights. It reports whether it has taken the mouse.
func (p *picking) handleMouse(origin, size imgui.Vec2) bool {
	if p.instance == nil {
		return false
	}
	drag := &p.drag
	io := imgui.CurrentIO()
	at := imgui.MousePos().Sub(origin)
	x := 2*at.X/size.X - 1
	y := 1 - 2*at.Y/size.Y
	perUnit := 2 * p.ui.Units(1) / size.Y
	if view := p.world.ActiveView(); p.ui.Landmarks != nil && view.Show&scene.Lights != 0 {
		for i := range view.Lighting.Lights {
			ndc, _ := view.Camera.Project(view.LightPlace(i, size.X/size.Y), size.X/size.Y)
			markAround(p.ui, fmt.Sprint("light ", i+1), origin, size, ndc, lightPickRadius)
		}
	}
	if light := p.world.LightHandles().At(x, y, lightPickRadius*perUnit); light != scene.None && imgui.IsItemHovered() && !drag.active {
		imgui.SetMouseCursor(imgui.MouseCursorHand)
		if imgui.IsItemClicked() {
			*drag = lightDrag{active: true, light: light, behind: p.world.LightHandles().Behind(light)}
		}
	}
	threshold := p.ui.Units(dragThreshold)
	dragged := io.MouseDragMaxDistanceSqr()[imgui.MouseButtonLeft] > threshold*threshold
	if drag.active {
		// A light that is dragged over the rim of its orbit comes back on the other side of the model.
		within := p.world.LightHandles().WithinOrbit(x, y)
		drag.behind = drag.behind != (drag.within && !within)
		drag.within = within
		drag.active = imgui.IsItemActive()
		if dragged && io.MouseDelta() != (imgui.Vec2{}) {
			p.sendWorld(world.DragLight{Light: drag.light, X: x, Y: y, Behind: drag.behind})
		}
		return true
	}
	// The second click of a pair has moved the camera, so other things lie under it.
	if imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !dragged && io.MouseClickedLastCount()[imgui.MouseButtonLeft] == 1 {
		p.sendWorld(world.Pick{X: x, Y: y, Radius: bonePickRadius * perUnit, Toggle: io.KeyCtrl()})
	}
	return false
}

func markAround(ui *widgets.UI, name string, origin, size imgui.Vec2, ndc mgl32.Vec2, radius float32) {
	center := origin.Add(imgui.Vec2{X: (1 + ndc[0]) / 2 * size.X, Y: (1 - ndc[1]) / 2 * size.Y})
	extent := imgui.Vec2{X: ui.Units(radius), Y: ui.Units(radius)}
	ui.MarkArea(name, center.Sub(extent), center.Add(extent))
}
