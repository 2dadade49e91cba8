package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imguizmo"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// A poseTool is what the gizmo does to the selected node.
type poseTool uint8

const (
	turnTool poseTool = iota
	moveTool
	noTool
)

// A pointer is what the mouse is doing over the picture, apart from steering the camera.
type pointer struct {
	holdsLight bool
	light      int
	behind     bool // the light is on the far side of its orbit
	within     bool // the mouse is inside that orbit

	anchor mgl32.Vec3 // where the node stood when the gizmo was grabbed
	angles mgl32.Vec3 // that the inspector shows for the turn by hand
}

// Lengths at scale 1.
const (
	clickSlack  = 4 // a press that moves no farther is a click
	boneReach   = 8
	lightReach  = 14
	gizmoRadius = 80
)

func styleGizmo(scale float32) {
	style := imguizmo.GetStyle()
	colors := style.Colors()
	for axis, color := range []imgui.Vec4{rgb(0xff5c61), rgb(0x80db4d), rgb(0x5799ff)} {
		colors[int(imguizmo.DIRECTIONX)+axis], colors[int(imguizmo.PLANEX)+axis] = color, faded(color, 0.45)
	}
	colors[imguizmo.SELECTION] = rgb(0xffd966)
	colors[imguizmo.TEXT], colors[imguizmo.TEXTSHADOW] = imgui.Vec4{}, imgui.Vec4{} // it would tell lengths in its own space
	style.SetColors(&colors)
	style.SetRotationLineThickness(3 * scale)
	style.SetRotationOuterLineThickness(1.5 * scale)
	style.SetTranslationLineThickness(3 * scale)
	style.SetTranslationLineArrowSize(6 * scale)
	style.SetCenterCircleSize(5 * scale)
}

// drawGizmo lets the selected node be dragged. It reports whether it wants the mouse, which it gets only if no widget
// lies under it.
func (p *Panels) drawGizmo(corner, size imgui.Vec2) bool {
	s, state, aspect := p.subject, &p.inspecting.pointer, size.X/size.Y
	shows := s != nil && s.Active().Kind == viewer.NodeItem && p.inspecting.tool != noTool
	if !shows || !imgui.IsMouseDown(imgui.MouseButtonLeft) {
		imguizmo.Enable(false) // which ends a drag, wherever the mouse has gone
	}
	if !shows {
		return false
	}
	node, camera := s.Active().Index, p.viewer.View.Camera
	at, stance := s.Pose().NodePlace(node), scene.Decompose(*s.Pose().NodeMatrix(node)).Rotation
	if !(camera.HalfHeightAt(at) > camera.HalfHeight()/100) { // behind the camera, or not a number
		return false
	}
	place, _ := camera.Project(at, aspect)
	p.markAround("gizmo", corner, size, place, gizmoRadius)

	// ImGuizmo's tolerances are absolute, so it gets a space in which a drag begins at the origin and the eye is 10 away.
	if !imguizmo.IsUsing() {
		state.anchor = at
	}
	unit := camera.Distance / 10
	camera.Target, camera.Distance = camera.Target.Sub(state.anchor).Mul(1/unit), 10
	before := mgl32.Translate3D(at.Sub(state.anchor).Mul(1 / unit).Elem()).Mul4(stance.Mat4())
	view, projection, after := camera.View(), camera.Projection(aspect, scene.EmptyBounds()), before

	imguizmo.BeginFrame()
	imguizmo.Enable(true)
	imguizmo.SetDrawlistV(imgui.WindowDrawList())
	imguizmo.SetRect(corner.X, corner.Y, size.X, size.Y)
	imguizmo.SetOrthographic(camera.Orthographic)
	imguizmo.SetGizmoSizeClipSpace(2 * p.units(gizmoRadius) / 1.2 / max(size.X, size.Y)) // it draws its rings a fifth larger
	imguizmo.AllowAxisFlip(false)
	if p.inspecting.tool == moveTool {
		if imguizmo.Manipulate(&view[0], &projection[0], imguizmo.TRANSLATE, imguizmo.LOCAL, &after[0]); imgui.IsMouseDragging(imgui.MouseButtonLeft) && imguizmo.IsUsing() {
			p.send(viewer.MoveNode{Node: node, Turn: mgl32.QuatIdent(), Slide: after.Col(3).Sub(before.Col(3)).Vec3().Mul(unit), Gesture: p.gesture})
		}
	} else if imguizmo.Manipulate(&view[0], &projection[0], imguizmo.ROTATE, imguizmo.LOCAL, &after[0]) {
		p.send(viewer.MoveNode{Node: node, Turn: scene.Decompose(after).Rotation.Mul(stance.Conjugate()), Gesture: p.gesture})
	}
	return imguizmo.IsUsing() || imguizmo.IsOver() && !imgui.IsAnyItemActive()
}

func (p *Panels) markAround(name string, corner, size imgui.Vec2, place mgl32.Vec2, radius float32) {
	middle, reach := corner.Add(imgui.Vec2{X: (1 + place[0]) / 2 * size.X, Y: (1 - place[1]) / 2 * size.Y}), imgui.Vec2{X: p.units(radius), Y: p.units(radius)}
	p.markArea(name, middle.Sub(reach), middle.Add(reach))
}

// point answers clicks on the latest widget, and drags of lights. It reports whether it has taken the mouse.
func (p *Panels) point(corner, size imgui.Vec2) bool {
	if p.subject == nil {
		return false
	}
	state, io, at := &p.inspecting.pointer, imgui.CurrentIO(), imgui.MousePos().Sub(corner)
	x, y, perUnit := 2*at.X/size.X-1, 1-2*at.Y/size.Y, 2*p.units(1)/size.Y
	if view := &p.viewer.View; p.Landmarks != nil && view.Show&scene.Lights != 0 {
		for i := range view.Lighting.Lights {
			place, _ := view.Camera.Project(view.LightPlace(i, size.X/size.Y), size.X/size.Y)
			p.markAround(fmt.Sprint("light ", i+1), corner, size, place, lightReach)
		}
	}
	if light := p.viewer.LightAt(x, y, lightReach*perUnit); light != scene.None && imgui.IsItemHovered() && !state.holdsLight {
		if imgui.SetMouseCursor(imgui.MouseCursorHand); imgui.IsItemClicked() {
			*state = pointer{holdsLight: true, light: light, behind: p.viewer.LightBehind(light)}
		}
	}
	slack := p.units(clickSlack)
	dragged := io.MouseDragMaxDistanceSqr()[imgui.MouseButtonLeft] > slack*slack
	if state.holdsLight {
		// A light that is dragged over the rim of its orbit comes back on the other side of the model.
		within := p.viewer.WithinOrbit(x, y)
		state.behind, state.within = state.behind != (state.within && !within), within
		if state.holdsLight = imgui.IsItemActive(); dragged && io.MouseDelta() != (imgui.Vec2{}) {
			p.send(viewer.DragLight{Light: state.light, X: x, Y: y, Behind: state.behind})
		}
		return true
	}
	// The second click of a pair has moved the camera, so other things lie under it.
	if imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !dragged && io.MouseClickedLastCount()[imgui.MouseButtonLeft] == 1 {
		p.send(viewer.Pick{X: x, Y: y, Reach: boneReach * perUnit, Toggle: io.KeyCtrl()})
	}
	return false
}
