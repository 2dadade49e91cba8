package panels

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
)

// The DMF sections show the file's own values, in its left-handed space.

func (p *inspectorPanel) inspectDMF(file *scene.DMF) {
	p.props.Section("DMF", true, func() {
		p.props.Property("Filter", file.FilterType)
		p.props.Property("Culling", file.CullingType)
		p.props.Numbers("Bound ×", file.BoundMultiplier)
	})
	if len(file.Unknown) == 0 {
		return
	}
	p.props.Section("Unknown statements", true, func() {
		p.ui.Rows(len(file.Unknown), func(i int) {
			unknown := file.Unknown[i]
			where := ""
			if unknown.Section != "" {
				where = fmt.Sprint(unknown.Section, " ", unknown.Index)
			}
			if p.ui.ListItem(strings.Join(strings.Fields(unknown.Text), " "), where, false) {
				imgui.SetClipboardText(unknown.Text)
			}
		})
	})
}

func (p *inspectorPanel) inspectDMFPart(part *scene.DMFPart) {
	p.props.Section("DMF part", true, func() {
		p.props.Property("Line", fmt.Sprint(part.Line))
		p.props.Property("Detail", fmt.Sprintf("%d to %d", part.Detail.Min, part.Detail.Max))
		for channel, name := range part.Textures {
			p.props.Property(fmt.Sprint("Texture ", channel), name)
			if override := part.Overrides[channel]; override != scene.None {
				p.props.Property(fmt.Sprint("Override ", channel), fmt.Sprint("The instance's texture ", override))
			}
		}
		for channel, name := range part.Shaders {
			p.props.Property(fmt.Sprint("Shader ", channel), name)
		}
	})
}

func (p *inspectorPanel) inspectDMFVertex(vertex *scene.DMFCorner) {
	for axis, value := range vertex.Position { // with all their digits
		p.props.Property("XYZ"[axis:axis+1], strconv.FormatFloat(cmp.Or(value, 0), 'f', -1, 64))
	}
	p.props.Numbers("Normal", vertex.Normal[:]...)
	p.props.Numbers("U1 V1", vertex.UV[0][:]...)
	p.props.Numbers("U2 V2", vertex.UV[1][:]...)
	p.props.Swatch("Colour", vertex.Color[:]...)
	p.props.Numbers("A", vertex.A[:]...)
	p.props.Numbers("B", vertex.B[:]...)
	if vertex.HasBone {
		p.props.Numbers("Bone data", vertex.Bone[:]...)
	}
}

func (p *inspectorPanel) inspectDMFBone(node int) {
	model := p.instance.Model
	for i := range model.DMF.Bones {
		bone := &model.DMF.Bones[i]
		if model.Skins[0].Joints[i].Node == node {
			p.props.Section("DMF bone", true, func() {
				p.props.Property("Line", fmt.Sprint(bone.Line))
				p.props.Property("Bone index", fmt.Sprint(i))
				p.props.Property("Parent", fmt.Sprint(bone.Parent))
				if bone.HasObjectSpace {
					p.props.Numbers("Object space", bone.ObjectSpace[:]...)
				}
				p.props.Numbers("Parent space", bone.ParentSpace[:]...)
				p.props.Numbers("Y axis", bone.YAxis[:]...)
				p.props.Numbers("Z axis", bone.ZAxis[:]...)
				p.props.Numbers("Length", bone.Length)
				p.props.Numbers("User data", bone.UserData[:]...)
			})
		}
	}
}

func shapeKind(shape *scene.Shape) string {
	return cmp.Or(map[int]string{3: "cylinder", 8: "hull"}[shape.Type], fmt.Sprint("type ", shape.Type))
}

// inspectShape mirrors the shape back to the file's space.
func (p *inspectorPanel) inspectShape(shape *scene.Shape) {
	mirrored := func(label string, v [3]float32, sign float32) {
		p.props.Numbers(label, sign*v[0], sign*v[1], -sign*v[2])
	}
	if kind := shapeKind(shape); strings.HasPrefix(kind, "type") {
		p.props.Property("Type", fmt.Sprint(shape.Type, ", whose form is not known"))
	} else {
		p.props.Property("Type", fmt.Sprint(shape.Type, ", a ", kind))
	}
	p.props.Property("Collision", fmt.Sprint(shape.CollisionType))
	p.props.Numbers("Radius", shape.Radius)
	p.props.Numbers("Half extents", shape.HalfSize[:]...)
	mirrored("Position", shape.Position, 1)
	mirrored("X axis", shape.Axes[0], 1)
	mirrored("Y axis", shape.Axes[1], 1)
	mirrored("Z axis", shape.Axes[2], -1)
	if len(shape.Points) == 0 {
		return
	}
	p.props.Section("Points", true, func() {
		p.ui.Rows(2*len(shape.Points), func(row int) {
			label := fmt.Sprint("Point ", row/2)
			v := shape.Points[row/2].Position
			if row%2 == 1 {
				label = "  direction"
				v = shape.Points[row/2].Direction
			}
			p.ui.ListItem(label, fmt.Sprintf("%s,  %s,  %s", widgets.FormatBrief(v[0]), widgets.FormatBrief(v[1]), widgets.FormatBrief(-v[2])), false)
		})
	})
}
