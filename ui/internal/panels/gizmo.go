package panels

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imguizmo"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// A gizmoTool is what the gizmo does to the selected node.
type gizmoTool uint8

const (
	rotateTool gizmoTool = iota
	translateTool
	noTool
)

const gizmoRadius = 80 // at scale 1

// The gizmo rotates or translates the selected node or, with none, a model that is selected among several.
type gizmo struct {
	*shared
	tool   gizmoTool
	anchor mgl32.Vec3 // the node's position when the drag began
}

func styleGizmo(scale float32) {
	style := imguizmo.GetStyle()
	colors := style.Colors()
	for axis, color := range []imgui.Vec4{widgets.RGB(0xff5c61), widgets.RGB(0x80db4d), widgets.RGB(0x5799ff)} {
		colors[int(imguizmo.DIRECTIONX)+axis] = color
		colors[int(imguizmo.PLANEX)+axis] = widgets.WithAlpha(color, 0.45)
	}
	colors[imguizmo.SELECTION] = widgets.RGB(0xffd966)
	colors[imguizmo.TEXT] = imgui.Vec4{}
	colors[imguizmo.TEXTSHADOW] = imgui.Vec4{} // it would tell lengths in its own space
	style.SetColors(&colors)
	style.SetRotationLineThickness(3 * scale)
	style.SetRotationOuterLineThickness(1.5 * scale)
	style.SetTranslationLineThickness(3 * scale)
	style.SetTranslationLineArrowSize(6 * scale)
	style.SetCenterCircleSize(5 * scale)
}

// draw lets what is selected be dragged. It reports whether it wants the mouse, which it gets only if no widget
// lies under it.
func (p *gizmo) draw(origin, size imgui.Vec2) bool {
	in := p.instance
	onNode := in != nil && in.Selection.Active().Kind == world.NodeItem
	shows := onNode && p.tool != noTool || !onNode && in != nil && in.Selected && p.world.Comparison == nil
	if !shows || !imgui.IsMouseDown(imgui.MouseButtonLeft) {
		imguizmo.Enable(false) // which ends a drag, wherever the mouse has gone
	}
	if !shows {
		return false
	}
	if !onNode {
		return p.manipulate(origin, size, p.world.Layout().Foot(in), mgl32.QuatIdent(), imguizmo.TRANSLATE|imguizmo.ROTATEY, func(move mgl32.Vec3, turn mgl32.Quat) {
			degrees := mgl32.RadToDeg(2 * float32(math.Atan2(float64(turn.Y()), float64(turn.W))))
			p.sendWorld(world.MoveInstance{Translation: move, Degrees: degrees, Gesture: p.gesture})
		})
	}
	node, operation := in.Selection.Active().Index, imguizmo.ROTATE
	if p.tool == translateTool {
		operation = imguizmo.TRANSLATE
	}
	rotation := scene.Decompose(*in.Pose().NodeMatrix(node)).Rotation
	return p.manipulate(origin, size, in.Pose().NodePlace(node), rotation, operation, func(move mgl32.Vec3, turn mgl32.Quat) {
		if operation == imguizmo.TRANSLATE {
			turn = mgl32.QuatIdent()
		} else {
			move = mgl32.Vec3{}
		}
		p.send(app.MoveNode{Node: node, Rotation: turn, Translation: move, Gesture: p.gesture})
	})
}

// manipulate draws the gizmo at a point, and tells of each step of a drag, in world space.
func (p *gizmo) manipulate(origin, size imgui.Vec2, at mgl32.Vec3, rotation mgl32.Quat, operation imguizmo.OPERATION, dragged func(move mgl32.Vec3, turn mgl32.Quat)) bool {
	camera, aspect := p.world.View.Camera, size.X/size.Y
	if !(camera.HalfHeightAt(at) > camera.HalfHeight()/100) { // behind the camera, or not a number
		return false
	}
	ndc, _ := camera.Project(at, aspect)
	markAround(p.ui, "gizmo", origin, size, ndc, gizmoRadius)

	// ImGuizmo's tolerances are absolute, so it gets a space in which a drag begins at the origin and the eye is 10 away.
	if !imguizmo.IsUsing() {
		p.anchor = at
	}
	unit := camera.Distance / 10
	camera.Target = camera.Target.Sub(p.anchor).Mul(1 / unit)
	camera.Distance = 10
	before := mgl32.Translate3D(at.Sub(p.anchor).Mul(1 / unit).Elem()).Mul4(rotation.Mat4())
	view := camera.View()
	projection := camera.Projection(aspect, scene.EmptyBounds())
	after := before

	imguizmo.BeginFrame()
	imguizmo.Enable(true)
	imguizmo.SetDrawlistV(imgui.WindowDrawList())
	imguizmo.SetRect(origin.X, origin.Y, size.X, size.Y)
	imguizmo.SetOrthographic(camera.Orthographic)
	imguizmo.SetGizmoSizeClipSpace(2 * p.ui.Units(gizmoRadius) / 1.2 / max(size.X, size.Y)) // it draws its rings a fifth larger
	imguizmo.AllowAxisFlip(false)
	changed := imguizmo.Manipulate(&view[0], &projection[0], operation, imguizmo.LOCAL, &after[0])
	if operation != imguizmo.ROTATE { // it reports no step of a translation that equals the one before
		changed = imgui.IsMouseDraggingV(imgui.MouseButtonLeft, 1) && imguizmo.IsUsing()
	}
	if changed {
		dragged(after.Col(3).Sub(before.Col(3)).Vec3().Mul(unit), scene.Decompose(after).Rotation.Mul(rotation.Conjugate()))
	}
	return imguizmo.IsUsing() || imguizmo.IsOver() && !imgui.IsAnyItemActive()
}
