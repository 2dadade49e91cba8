package panels

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewer"
)

const setupWindow = "Setup"

// The setupPanel edits what is saved with the states, and takes a fresh load to show: attachments and surfaces.
type setupPanel struct {
	*shared
	chooser *widgets.Chooser
	files   *fileDialog
	mesh    int // whose surface is being edited
}

func (p *setupPanel) draw() {
	s := p.subject
	p.leftWindow(setupWindow, func() {
		p.ui.Heading("Attachments")
		for i := range s.Draft.Setup.Attachments {
			imgui.PushIDInt(int32(i))
			p.drawAttachment(i)
			imgui.PopID()
		}
		if p.ui.Button("Attach a model…", "Attach another model file to a bone or a tag", true) {
			p.files.askForFile("Attach a model", func(path string) { p.send(viewer.Attach{Path: path}) })
		}
		if len(s.Model.Meshes) > 0 {
			p.ui.Heading("Surface")
			p.drawSurface()
		}
		imgui.Separator()
		if p.ui.Toggle("Save the edits", s.Draft.Unsaved()) {
			p.send(viewer.Save{})
		}
	})
}

func (p *setupPanel) drawAttachment(index int) {
	old := p.subject.Draft.Setup.Attachments[index]
	a := old
	p.ui.Field("File")
	p.ui.Text(widgets.ElideStart(a.Path, imgui.ContentRegionAvail().X))
	p.ui.Tooltip(a.Path)
	p.ui.Field("Node")
	p.chooser.Name("attachment node", &a.Node, "None", func() []string {
		own := p.subject.Model.FindNode(a.Name)
		nodes := p.subject.Model.Nodes // its own nodes follow its root
		return slices.DeleteFunc(nodeNames(p.subject.Model), func(name string) bool {
			return own != scene.None && !slices.ContainsFunc(nodes[:own], func(n scene.Node) bool { return n.Name == name })
		})
	})
	p.ui.Field("Offset")
	imgui.DragFloat3V("##offset", (*[3]float32)(&a.Offset), max(p.viewer.View.Floor.Radius, 0.01)/300, 0, 0, "%.3g", 0)
	p.ui.Tooltip("X, Y and Z from its parent node. Drag, or click to type.")
	p.ui.Field("Rotation")
	imgui.DragFloat3V("##rotation", (*[3]float32)(&a.Turn), 0.5, -360, 360, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	p.ui.Tooltip("Degrees about X, Y and Z")
	p.ui.Field("Scale")
	imgui.DragFloatV("##scale", &a.Scale, a.Scale/100, 1e-3, 1e3, "%.3f", imgui.SliderFlagsAlwaysClamp)
	if p.ui.Button("Remove", "", true) {
		p.send(viewer.RemoveAttachment{Name: a.Name})
	} else if a != old {
		p.edit("changing an attachment", func(setup *scene.Setup) { setup.Attachments[index] = a })
	}
	imgui.Separator()
}

func (p *setupPanel) drawSurface() {
	model := p.subject.Model
	p.mesh = min(p.mesh, len(model.Meshes)-1)
	p.ui.Field("Mesh")
	p.chooser.Button("surface mesh", model.MeshName(p.mesh))
	if mesh, picked := p.chooser.Popup("surface mesh", len(model.Meshes), func(i int) (string, string) { return model.MeshName(i), "" }); picked {
		p.mesh = mesh
	}
	ofMesh := func(s scene.Surface) bool { return slices.Contains(model.MeshesNamed(s.Mesh), p.mesh) }
	old := scene.NewSurface(model.MeshRef(p.mesh))
	if i := slices.IndexFunc(p.subject.Draft.Setup.Surfaces, ofMesh); i >= 0 {
		old = p.subject.Draft.Setup.Surfaces[i]
	}
	surface := old
	p.ui.Field("Opacity")
	widgets.DragNumber("##opacity", &surface.Opacity, 0.005, 0, 1, "%.2f")
	p.ui.Mark("opacity")
	sets := len(model.Meshes[p.mesh].UVs)
	for kind, use := range model.MaterialOf(p.mesh, scene.None).Maps {
		if use.Image == nil || sets < 2 {
			continue
		}
		p.ui.Field(widgets.Capitalize(scene.MapKind(kind).String()))
		if set, changed := p.ui.Combo(fmt.Sprint("##uv", kind), sets, use.UVSet, func(i int) string { return fmt.Sprint("UV set ", i) }); changed {
			surface.UVSets[kind] = set
		}
		p.ui.Tooltip("The texture coordinates that this map is drawn with")
	}
	if surface != old {
		p.edit("changing a surface", func(setup *scene.Setup) {
			setup.Surfaces = slices.DeleteFunc(setup.Surfaces, ofMesh)
			if surface != scene.NewSurface(surface.Mesh) {
				setup.Surfaces = append(setup.Surfaces, surface)
			}
		})
	}
}
