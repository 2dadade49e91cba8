package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// A measurement is kept until other parts show, since it takes every vertex.
type measurement struct {
	anim.Measurement
	visible []bool // by part
	drawn   []bool // by mesh
	hidden  []bool // by mesh: all its parts are
	up      viewer.Axis
}

func (p *Panels) measure() *measurement {
	s, m := p.subject, &p.measured
	if visible := anim.VisibleParts(s.Model, s.Materials); m.drawn == nil || m.up != p.viewer.Up || !slices.Equal(visible, m.visible) {
		*m = measurement{Measurement: s.Measure(), visible: visible, drawn: make([]bool, len(s.Model.Meshes)), up: p.viewer.Up}
		for part, shown := range visible {
			m.drawn[s.Model.Parts[part].Mesh] = m.drawn[s.Model.Parts[part].Mesh] || shown
		}
	}
	m.hidden = slices.Grow(m.hidden[:0], len(m.drawn))[:len(m.drawn)]
	for part, hidden := range s.Materials.Hidden {
		m.hidden[s.Model.Parts[part].Mesh] = hidden
	}
	return m
}

func (p *Panels) drawInspector() {
	p.panel(inspectorWindow, func() {
		model, measured := p.subject.Model, p.measure()
		p.wrapped(textColor, model.Name)
		imgui.Separator()
		if p.subject.Asset.Package != "" {
			p.fact("Package", p.subject.Asset.Package)
		}
		p.fact("Format", strings.ToUpper(model.Format))
		p.fact("Triangles", grouped(measured.Triangles))
		p.fact("Vertices", grouped(measured.Vertices))
		if bones := model.BoneCount(); bones > 0 {
			p.fact("Bones", grouped(bones))
		}
		if len(model.Shapes) > 0 {
			p.fact("Shapes", grouped(len(model.Shapes)))
		}
		if size := measured.Bounds.Size(); !measured.Bounds.Empty() {
			p.fact("Size", fmt.Sprintf("%.4g × %.4g × %.4g", size[0], size[1], size[2]))
		}
		p.drawDetail()
		p.drawSkins()
		if len(model.Meshes) > 0 {
			p.heading("Meshes")
			p.rows(len(model.Meshes), func(i int) { p.drawMesh(i, measured) })
		}
	})
}

func (p *Panels) drawDetail() {
	if !slices.ContainsFunc(p.subject.Model.Meshes, func(m scene.Mesh) bool { return m.Detail != nil }) {
		return
	}
	p.heading("Detail level")
	for level, name := range []string{"Low", "Medium", "High"} {
		if level > 0 {
			imgui.SameLine()
		}
		if p.toggle(name, p.subject.Detail == level) {
			p.send(viewer.SetDetail{Level: level})
		}
		p.mark("detail " + name)
	}
}

func (p *Panels) drawSkins() {
	skins := p.subject.Skins()
	if len(skins) < 2 {
		return
	}
	p.heading("Skins")
	imgui.PushIDStr("skins")
	p.rows(len(skins), func(i int) {
		if p.entry(skins[i].Name, "", p.subject.Materials.Variant == i) {
			p.send(viewer.SetSkin{Skin: fmt.Sprint("@", i)})
		}
		p.mark("skin " + skins[i].Name)
	})
	imgui.PopID()
}

func (p *Panels) drawMesh(mesh int, measured *measurement) {
	model, color := p.subject.Model, textColor
	if !measured.drawn[mesh] {
		color = faded(quietColor, 0.6)
	}
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{})
	if on := !measured.hidden[mesh]; imgui.Checkbox("##shown", &on) {
		p.send(viewer.ShowMesh{Mesh: mesh, On: on})
	}
	imgui.PopStyleVar()
	p.mark("mesh " + model.MeshName(mesh))
	imgui.SameLine()
	count := grouped(model.Meshes[mesh].TriangleCount())
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X-widthOf(count)
	p.colored(color, shortened(model.MeshName(mesh), width-p.units(8)))
	p.paint(imgui.Vec2{X: at.X + width, Y: at.Y}, faded(quietColor, color.W), count)
}
