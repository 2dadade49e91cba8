package panels

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// drawSetup has what is saved with the states, and takes a fresh load to show: attachments and surfaces.
func (p *Panels) drawSetup() {
	s := p.subject
	p.leftPanel(setupWindow, func() {
		p.heading("Attachments")
		for i := range s.Draft.Setup.Attachments {
			imgui.PushIDInt(int32(i))
			p.drawAttachment(i)
			imgui.PopID()
		}
		if p.button("Attach a model…", "Fix another model file to a bone or a tag", true) {
			p.askForFile("Attach a model", func(path string) { p.send(viewer.Attach{Path: path}) })
		}
		if len(s.Model.Meshes) > 0 {
			p.heading("Surface")
			p.drawSurface()
		}
		imgui.Separator()
		if p.toggle("Save the edits", s.Draft.Unsaved()) {
			p.send(viewer.Save{})
		}
	})
}

func (p *Panels) drawAttachment(index int) {
	old := p.subject.Draft.Setup.Attachments[index]
	a := old
	p.field("File")
	p.text(shortened(a.Path, imgui.ContentRegionAvail().X))
	p.tooltip(a.Path)
	p.field("Node")
	p.chooseName("attachment node", &a.Node, "None", func() []string {
		own, nodes := p.subject.Model.FindNode(a.Name), p.subject.Model.Nodes // its own nodes follow its root
		return slices.DeleteFunc(p.nodeNames(), func(name string) bool {
			return own != scene.None && !slices.ContainsFunc(nodes[:own], func(n scene.Node) bool { return n.Name == name })
		})
	})
	p.field("Offset")
	imgui.DragFloat3V("##offset", (*[3]float32)(&a.Offset), max(p.viewer.View.Floor.Radius, 0.01)/300, 0, 0, "%.3g", 0)
	p.tooltip("X, Y and Z from the node that it hangs on. Drag, or click to type.")
	p.field("Turn")
	imgui.DragFloat3V("##turn", (*[3]float32)(&a.Turn), 0.5, -360, 360, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	p.tooltip("Degrees about X, Y and Z")
	p.field("Scale")
	imgui.DragFloatV("##scale", &a.Scale, a.Scale/100, 1e-3, 1e3, "%.3f", imgui.SliderFlagsAlwaysClamp)
	if p.button("Remove", "", true) {
		p.send(viewer.RemoveAttachment{Name: a.Name})
	} else if a != old {
		p.edit("changing an attachment", func(setup *scene.Setup) { setup.Attachments[index] = a })
	}
	imgui.Separator()
}

func (p *Panels) drawSurface() {
	model := p.subject.Model
	p.surface = min(p.surface, len(model.Meshes)-1)
	p.field("Mesh")
	p.chooserButton("surface mesh", model.MeshName(p.surface))
	if mesh, picked := p.chooser("surface mesh", len(model.Meshes), func(i int) (string, string) { return model.MeshName(i), "" }); picked {
		p.surface = mesh
	}
	ofMesh := func(s scene.Surface) bool { return slices.Contains(model.MeshesNamed(s.Mesh), p.surface) }
	old := scene.NewSurface(model.MeshRef(p.surface))
	if i := slices.IndexFunc(p.subject.Draft.Setup.Surfaces, ofMesh); i >= 0 {
		old = p.subject.Draft.Setup.Surfaces[i]
	}
	surface := old
	p.field("Opacity")
	dragNumber("##opacity", &surface.Opacity, 0.005, 0, 1, "%.2f")
	p.mark("opacity")
	sets := len(model.Meshes[p.surface].UVs)
	for kind, use := range model.MaterialOf(p.surface, scene.None).Maps {
		if use.Image == nil || sets < 2 {
			continue
		}
		p.field(capitalised(scene.MapKind(kind).String()))
		if set, changed := p.combo(fmt.Sprint("##uv", kind), sets, use.UVSet, func(i int) string { return fmt.Sprint("UV set ", i) }); changed {
			surface.UVSets[kind] = set
		}
		p.tooltip("The texture coordinates that this map is drawn with")
	}
	if surface != old {
		p.edit("changing a surface", func(setup *scene.Setup) {
			if setup.Surfaces = slices.DeleteFunc(setup.Surfaces, ofMesh); surface != scene.NewSurface(surface.Mesh) {
				setup.Surfaces = append(setup.Surfaces, surface)
			}
		})
	}
}
