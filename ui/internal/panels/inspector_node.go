package panels

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

func (p *inspectorPanel) inspectNode(index int) {
	in := p.instance
	info := p.info.active()
	node := &in.Model.Nodes[index]
	kind := "Node"
	if node.Tag {
		kind = "Tag"
	} else if node.Bone {
		kind = "Bone"
	}
	p.props.Property("Kind", kind)
	if node.Parent != scene.None {
		p.link("Parent", world.Item{Kind: world.NodeItem, Index: node.Parent}, "")
	}
	if attachment, found := in.AttachmentAt(index); found {
		p.props.Section("Attachment", true, func() { p.drawAttachmentPlacement(attachment) })
	} else {
		p.props.Section("Manual pose", true, func() { p.drawManualPose(index) })
	}
	if len(info.influences) > 0 {
		p.props.Section("Weights", true, func() { p.drawInfluences(info.influences) })
	}
	p.inspectPickedVertex()
	if in.Model.DMF != nil {
		p.inspectDMFBone(index)
	}
	transform := func(t scene.Transform) {
		angles := quatToEuler(t.Rotation)
		p.props.Numbers("Translation", t.Translation[:]...)
		p.props.Numbers("Rotation", angles[:]...)
		p.props.Numbers("Quaternion", t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2], t.Rotation.W)
		p.props.Numbers("Scale", t.Scale[:]...)
	}
	p.props.Section("Rest pose, local space", true, func() { transform(node.Rest) })
	p.props.Section("Current pose, world space", true, func() { transform(scene.Decompose(*in.Pose().NodeMatrix(index))) })
	if len(info.children) > 0 {
		p.props.Section("Children", true, func() {
			p.ui.Rows(len(info.children), func(i int) { p.link("", world.Item{Kind: world.NodeItem, Index: info.children[i]}, "") })
		})
	}
	p.drawMeshLinks("Meshes")
}

func (p *inspectorPanel) drawInfluences(influences []world.Influence) {
	shading := scene.WeightShading
	on := p.world.View.Shading == shading
	if on {
		shading = scene.LitShading
	}
	if p.ui.Toggle("Heat map", on) {
		p.sendWorld(world.SetShading{Shading: shading})
	}
	p.ui.Mark("heat map")
	p.ui.Rows(len(influences), func(i int) {
		mesh := world.Item{Kind: world.MeshItem, Index: p.instance.Model.Parts[influences[i].Part].Mesh}
		p.link("", mesh, widgets.FormatCount(influences[i].Vertices)+" vertices")
		p.ui.Tooltip(fmt.Sprintf("The maximum weight is %.3f", influences[i].MaxWeight))
	})
}

func (p *inspectorPanel) drawGizmoTool() {
	p.ui.Field("Gizmo")
	if tool, changed := p.ui.Segmented("gizmo", int(p.gizmo.tool), "Rotate", "Move", "Off"); changed {
		p.gizmo.tool = gizmoTool(tool)
	}
}

func (p *inspectorPanel) drawAttachmentPlacement(attachment scene.Attachment) {
	p.drawGizmoTool()
	edited := attachment
	dragPlacement(p.shared, &edited)
	if edited != attachment {
		p.sendEdit(document.EditAttachment{Attachment: edited, Gesture: p.gesture})
	}
}

func (p *inspectorPanel) drawManualPose(node int) {
	in := p.instance
	p.drawGizmoTool()
	offset := in.Offset(node)
	drag := func(label string, values *mgl32.Vec3, speed float32, format string) bool {
		p.ui.Field(label)
		defer p.ui.Mark("pose " + label)
		return imgui.DragFloat3V("##"+label, (*[3]float32)(values), speed, -1e6, 1e6, format, imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsNoRoundToFormat)
	}
	// Angles are kept during a drag, since past a right angle the same rotation reads back as other numbers.
	angles := &p.euler
	if eulerToQuat(*angles) != offset.Rotation {
		*angles = quatToEuler(offset.Rotation)
	}
	if drag("Rotation", angles, 0.5, "%.0f°") {
		offset.Rotation = eulerToQuat(*angles)
	}
	drag("Translation", &offset.Translation, p.world.View.Floor.Radius/200/max(in.Pose().NodeMatrix(node).Col(0).Len(), 1e-6), "%.3g")
	drag("Scale", &offset.Scale, 0.005, "%.2f")
	if offset != in.Offset(node) {
		p.sendWorld(world.PoseNode{Node: node, Offset: offset, Gesture: p.gesture})
	}
	if in.PosedByHand() == 0 {
		return
	}
	p.ui.Field("Reset")
	if p.ui.Toggle("This", false) {
		p.sendWorld(world.PoseNode{Node: node, Offset: scene.Identity()})
	}
	imgui.SameLineV(0, p.ui.Units(2))
	if p.ui.Toggle(fmt.Sprintf("All (%d)", in.PosedByHand()), false) {
		p.sendWorld(world.ResetPose{})
	}
	p.ui.Mark("reset pose")
}

// eulerToQuat rotates about X, then Y and then Z, by degrees.
func eulerToQuat(angles mgl32.Vec3) mgl32.Quat {
	about := func(axis int) mgl32.Quat {
		return mgl32.QuatRotate(mgl32.DegToRad(angles[axis]), mgl32.Ident3().Col(axis))
	}
	return about(2).Mul(about(1)).Mul(about(0))
}

// quatToEuler is the inverse of eulerToQuat, to a thousandth of a degree.
func quatToEuler(rotation mgl32.Quat) (angles mgl32.Vec3) {
	m := rotation.Mat4()
	at := func(row, column int) float64 { return float64(m.At(row, column)) }
	cosY := math.Hypot(at(0, 0), at(1, 0))
	radians := [3]float64{math.Atan2(at(2, 1), at(2, 2)), math.Atan2(-at(2, 0), cosY), math.Atan2(at(1, 0), at(0, 0))}
	if cosY < 1e-4 { // gimbal lock
		radians[0] = math.Atan2(-at(1, 2), at(1, 1))
		radians[2] = 0
	}
	for axis, angle := range radians {
		if degrees := math.Round(angle*180/math.Pi*1000) / 1000; degrees != 0 {
			angles[axis] = float32(degrees)
		}
	}
	return angles
}
