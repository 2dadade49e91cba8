package panels

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
)

// These show a DMF file's own values, in its left-handed space.

func (p *Panels) inspectDMF(file *scene.DMF) {
	p.section("DMF", true, func() {
		p.property("Filter", file.FilterType)
		p.property("Culling", file.CullingType)
		p.numbers("Bound ×", file.BoundMultiplier)
	})
	if len(file.Unknown) == 0 {
		return
	}
	p.section("Unknown statements", true, func() {
		p.rows(len(file.Unknown), func(i int) {
			unknown, where := file.Unknown[i], ""
			if unknown.Section != "" {
				where = fmt.Sprint(unknown.Section, " ", unknown.Index)
			}
			if p.entry(strings.Join(strings.Fields(unknown.Text), " "), where, false) {
				imgui.SetClipboardText(unknown.Text)
			}
		})
	})
}

func (p *Panels) inspectDMFPart(part *scene.DMFPart) {
	p.section("DMF part", true, func() {
		p.property("Line", fmt.Sprint(part.Line))
		p.property("Detail", fmt.Sprintf("%d to %d", part.Detail.Min, part.Detail.Max))
		for channel, name := range part.Textures {
			p.property(fmt.Sprint("Texture ", channel), name)
			if override := part.Overrides[channel]; override != scene.None {
				p.property(fmt.Sprint("Override ", channel), fmt.Sprint("The instance's texture ", override))
			}
		}
		for channel, name := range part.Shaders {
			p.property(fmt.Sprint("Shader ", channel), name)
		}
	})
}

func (p *Panels) inspectDMFCorner(corner *scene.DMFCorner) {
	for axis, value := range corner.Position { // with all their digits
		p.property("XYZ"[axis:axis+1], strconv.FormatFloat(cmp.Or(value, 0), 'f', -1, 64))
	}
	p.numbers("Normal", corner.Normal[:]...)
	p.numbers("U1 V1", corner.UV[0][:]...)
	p.numbers("U2 V2", corner.UV[1][:]...)
	p.swatch("Colour", corner.Color[:]...)
	p.numbers("A", corner.A[:]...)
	p.numbers("B", corner.B[:]...)
	if corner.HasBone {
		p.numbers("Bone data", corner.Bone[:]...)
	}
}

func (p *Panels) inspectDMFBone(node int) {
	model := p.subject.Model
	for i := range model.DMF.Bones {
		if bone := &model.DMF.Bones[i]; model.Skins[0].Joints[i].Node == node {
			p.section("DMF bone", true, func() {
				p.property("Line", fmt.Sprint(bone.Line))
				p.property("Bone index", fmt.Sprint(i))
				p.property("Parent", fmt.Sprint(bone.Parent))
				if bone.HasObjectSpace {
					p.numbers("In object", bone.ObjectSpace[:]...)
				}
				p.numbers("In parent", bone.ParentSpace[:]...)
				p.numbers("Y axis", bone.YAxis[:]...)
				p.numbers("Z axis", bone.ZAxis[:]...)
				p.numbers("Length", bone.Length)
				p.numbers("User data", bone.UserData[:]...)
			})
		}
	}
}

func shapeKind(shape *scene.Shape) string {
	return cmp.Or(map[int]string{3: "cylinder", 8: "hull"}[shape.Type], fmt.Sprint("type ", shape.Type))
}

// inspectShape mirrors the shape back to the file's space.
func (p *Panels) inspectShape(shape *scene.Shape) {
	mirrored := func(label string, v [3]float32, sign float32) { p.numbers(label, sign*v[0], sign*v[1], -sign*v[2]) }
	if kind := shapeKind(shape); strings.HasPrefix(kind, "type") {
		p.property("Type", fmt.Sprint(shape.Type, ", whose form is not known"))
	} else {
		p.property("Type", fmt.Sprint(shape.Type, ", a ", kind))
	}
	p.property("Collision", fmt.Sprint(shape.CollisionType))
	p.numbers("Radius", shape.Radius)
	p.numbers("Half size", shape.HalfSize[:]...)
	mirrored("Position", shape.Position, 1)
	mirrored("X axis", shape.Axes[0], 1)
	mirrored("Y axis", shape.Axes[1], 1)
	mirrored("Z axis", shape.Axes[2], -1)
	if len(shape.Points) == 0 {
		return
	}
	p.section("Points", true, func() {
		p.rows(2*len(shape.Points), func(row int) {
			label, v := fmt.Sprint("Point ", row/2), shape.Points[row/2].Position
			if row%2 == 1 {
				label, v = "  direction", shape.Points[row/2].Direction
			}
			p.entry(label, fmt.Sprintf("%s,  %s,  %s", briefly(v[0]), briefly(v[1]), briefly(-v[2])), false)
		})
	})
}
