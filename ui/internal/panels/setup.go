package panels

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const setupWindow = "Setup"

// The setupPanel edits what is saved with the states, and takes a fresh load to show: attachments and surfaces.
type setupPanel struct {
	*shared
	chooser  *widgets.Chooser
	files    *fileDialog
	mesh     int // whose surface is being edited
	followed world.Item
}

func (p *setupPanel) draw() {
	in := p.instance
	p.window(setupWindow, func() {
		p.ui.Heading("Attachments")
		for i := range in.Setup.Attachments {
			imgui.PushIDInt(int32(i))
			p.drawAttachment(i)
			imgui.PopID()
		}
		if p.ui.Button("Attach a model…", "Attach another model file to a bone or a tag", true) {
			p.files.askForFile("Attach a model", func(path string) { p.sendEdit(document.Attach{Path: path}) })
		}
		if len(in.Model.Meshes) > 0 {
			p.ui.Heading("Surface")
			p.drawSurface()
		}
		imgui.Separator()
		if p.ui.Toggle("Save the edits", p.source.Document.Savable()) {
			p.send(app.Save{})
		}
	})
}

func (p *setupPanel) drawAttachment(index int) {
	old := p.instance.Setup.Attachments[index]
	a := old
	p.ui.Field("File")
	p.ui.Text(widgets.ElideStart(a.Path, imgui.ContentRegionAvail().X))
	p.ui.Tooltip(a.Path)
	p.ui.Field("Node")
	p.chooser.Name("attachment node", &a.Node, "None", func() []string {
		own := p.instance.Model.FindNode(a.Name)
		nodes := p.instance.Model.Nodes // its own nodes follow its root
		return slices.DeleteFunc(nodeNames(p.instance.Model), func(name string) bool {
			return own != scene.None && !slices.ContainsFunc(nodes[:own], func(n scene.Node) bool { return n.Name == name })
		})
	})
	dragPlacement(p.shared, &a)
	if p.ui.Button("Remove", "", true) {
		p.sendEdit(document.RemoveAttachment{Name: a.Name})
	} else if a != old {
		p.sendEdit(document.EditAttachment{Attachment: a, Gesture: p.gesture})
	}
	imgui.Separator()
}

// dragPlacement has the fields that say where an attachment sits on its node.
func dragPlacement(ctx *shared, a *scene.Attachment) {
	ctx.ui.Field("Offset")
	imgui.DragFloat3V("##offset", (*[3]float32)(&a.Offset), max(ctx.world.View.Floor.Radius, 0.01)/300, 0, 0, "%.3g", 0)
	ctx.ui.Tooltip("X, Y and Z from its parent node. Drag, or click to type.")
	ctx.ui.Field("Rotation")
	imgui.DragFloat3V("##rotation", (*[3]float32)(&a.Turn), 0.5, -360, 360, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	ctx.ui.Tooltip("Degrees about X, Y and Z")
	ctx.ui.Field("Scale")
	imgui.DragFloatV("##scale", &a.Scale, a.Scale/100, 1e-3, 1e3, "%.3f", imgui.SliderFlagsAlwaysClamp)
}

func (p *setupPanel) drawSurface() {
	model := p.instance.Model
	if active := p.instance.Selection.Active(); active != p.followed {
		p.followed = active
		if active.Kind == world.MeshItem {
			p.mesh = active.Index
		}
	}
	p.mesh = min(p.mesh, len(model.Meshes)-1)
	p.ui.Field("Mesh")
	p.chooser.Button("surface mesh", model.MeshName(p.mesh))
	if mesh, picked := p.chooser.Popup("surface mesh", len(model.Meshes), func(i int) (string, string) { return model.MeshName(i), "" }); picked {
		p.mesh = mesh
	}
	ofMesh := func(s scene.Surface) bool { return slices.Contains(model.MeshesNamed(s.Mesh), p.mesh) }
	old := scene.NewSurface(model.MeshRef(p.mesh))
	if i := slices.IndexFunc(p.instance.Setup.Surfaces, ofMesh); i >= 0 {
		old = p.instance.Setup.Surfaces[i]
	}
	surface := old
	p.ui.Mark("surface of " + model.MeshName(p.mesh))
	p.ui.Field("Opacity")
	widgets.DragNumber("##opacity", &surface.Opacity, 0.005, 0, 1, "%.2f")
	p.ui.Mark("opacity")
	sets := len(model.Meshes[p.mesh].UVs)
	material := model.MaterialOf(p.mesh, scene.None)
	for kind, use := range material.Maps {
		if use.Image == nil || sets < 2 {
			continue
		}
		p.ui.Field(widgets.Capitalize(material.MapName(scene.MapKind(kind))))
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
