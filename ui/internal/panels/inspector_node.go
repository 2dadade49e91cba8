package panels

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

func (p *Panels) inspectNode(index int) {
	s, about := p.subject, p.about()
	node, kind := &s.Model.Nodes[index], "Node"
	if node.Tag {
		kind = "Tag"
	} else if node.Bone {
		kind = "Bone"
	}
	p.property("Kind", kind)
	if node.Parent != scene.None {
		p.link("Parent", viewer.Item{Kind: viewer.NodeItem, Index: node.Parent}, "")
	}
	p.section("Pose by hand", true, func() { p.drawHandPose(index) })
	if len(about.influences) > 0 {
		p.section("Weights", true, func() { p.drawInfluences(about.influences) })
	}
	p.inspectCorner()
	if s.Model.DMF != nil {
		p.inspectDMFBone(index)
	}
	transform := func(t scene.Transform) {
		angles := anglesOf(t.Rotation)
		p.numbers("Position", t.Translation[:]...)
		p.numbers("Angles", angles[:]...)
		p.numbers("Quaternion", t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2], t.Rotation.W)
		p.numbers("Scale", t.Scale[:]...)
	}
	p.section("At rest, from its parent", true, func() { transform(node.Rest) })
	p.section("Now, in the picture", true, func() { transform(scene.Decompose(*s.Pose().NodeMatrix(index))) })
	if len(about.children) > 0 {
		p.section("Children", true, func() {
			p.rows(len(about.children), func(i int) { p.link("", viewer.Item{Kind: viewer.NodeItem, Index: about.children[i]}, "") })
		})
	}
	p.drawMeshLinks("Carries")
}

func (p *Panels) drawInfluences(influences []viewer.Influence) {
	shading := scene.WeightShading
	on := p.viewer.View.Shading == shading
	if on {
		shading = scene.LitShading
	}
	if p.toggle("Heat map", on) {
		p.send(viewer.SetShading{Shading: shading})
	}
	p.mark("heat map")
	p.rows(len(influences), func(i int) {
		mesh := viewer.Item{Kind: viewer.MeshItem, Index: p.subject.Model.Parts[influences[i].Part].Mesh}
		p.link("", mesh, grouped(influences[i].Vertices)+" vertices")
		p.tooltip(fmt.Sprintf("The greatest weight is %.3f", influences[i].Most))
	})
}

func (p *Panels) drawHandPose(node int) {
	s := p.subject
	p.field("Gizmo")
	if tool, changed := p.choice("gizmo", int(p.inspecting.tool), "Turn", "Move", "Off"); changed {
		p.inspecting.tool = poseTool(tool)
	}
	offset := s.Offset(node)
	drag := func(label string, values *mgl32.Vec3, speed float32, format string) bool {
		p.field(label)
		defer p.mark("pose " + label)
		return imgui.DragFloat3V("##"+label, (*[3]float32)(values), speed, -1e6, 1e6, format, imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsNoRoundToFormat)
	}
	// Angles are kept during a drag, since past a right angle the same turn reads back as other numbers.
	angles := &p.inspecting.pointer.angles
	if turnBy(*angles) != offset.Rotation {
		*angles = anglesOf(offset.Rotation)
	}
	if drag("Turn", angles, 0.5, "%.0f°") {
		offset.Rotation = turnBy(*angles)
	}
	drag("Move", &offset.Translation, p.viewer.View.Floor.Radius/200/max(s.Pose().NodeMatrix(node).Col(0).Len(), 1e-6), "%.3g")
	drag("Scale", &offset.Scale, 0.005, "%.2f")
	if offset != s.Offset(node) {
		p.send(viewer.PoseNode{Node: node, Offset: offset, Gesture: p.gesture})
	}
	if s.PosedByHand() == 0 {
		return
	}
	p.field("Reset")
	if p.toggle("This", false) {
		p.send(viewer.PoseNode{Node: node, Offset: scene.Identity()})
	}
	imgui.SameLineV(0, p.units(2))
	if p.toggle(fmt.Sprintf("All (%d)", s.PosedByHand()), false) {
		p.send(viewer.ResetPose{})
	}
	p.mark("reset pose")
}

// turnBy turns about X, then Y and then Z, by degrees.
func turnBy(angles mgl32.Vec3) mgl32.Quat {
	about := func(axis int) mgl32.Quat {
		return mgl32.QuatRotate(mgl32.DegToRad(angles[axis]), mgl32.Ident3().Col(axis))
	}
	return about(2).Mul(about(1)).Mul(about(0))
}

// anglesOf is the reverse of turnBy, to a thousandth of a degree.
func anglesOf(turn mgl32.Quat) (angles mgl32.Vec3) {
	m := turn.Mat4()
	at := func(row, column int) float64 { return float64(m.At(row, column)) }
	level := math.Hypot(at(0, 0), at(1, 0))
	radians := [3]float64{math.Atan2(at(2, 1), at(2, 2)), math.Atan2(-at(2, 0), level), math.Atan2(at(1, 0), at(0, 0))}
	if level < 1e-4 { // X and Z have become one axis
		radians[0], radians[2] = math.Atan2(-at(1, 2), at(1, 1)), 0
	}
	for axis, angle := range radians {
		if degrees := math.Round(angle*180/math.Pi*1000) / 1000; degrees != 0 {
			angles[axis] = float32(degrees)
		}
	}
	return angles
}
