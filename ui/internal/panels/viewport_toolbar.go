package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The toolbar floats over the top of the viewport.
type toolbar struct {
	*shared
	textures *texturesPanel
	deform   *deformPanel
}

func (p *toolbar) draw() {
	imgui.PushStyleColorVec4(imgui.ColButton, widgets.WithAlpha(widgets.ChromeColor, 0.55))
	defer imgui.PopStyleColor()
	dropDown := func(id, label, tip string, actions []action) {
		if i := slices.IndexFunc(actions, func(a action) bool { return a.checked }); i >= 0 && label == "" {
			label = actions[i].name
		}
		if id != "shading" {
			p.nextTool(label + " ▼")
		}
		if p.ui.Toggle(label+" ▼", false) {
			imgui.OpenPopupStr(id)
		}
		p.ui.Mark(id)
		p.ui.Tooltip(tip)
		imgui.SetNextWindowPos(imgui.Vec2{X: imgui.ItemRectMin().X, Y: imgui.ItemRectMax().Y + p.ui.Units(2)})
		if imgui.BeginPopup(id) {
			drawActions(p.ui, actions)
			if id == "camera" {
				p.views.drawCameraTools()
			}
			imgui.EndPopup()
		}
	}
	dropDown("shading", "", "How surfaces are coloured", shadingActions(p.shared))
	dropDown("overlays", "Overlays", "What is drawn beside the model", overlayActions(p.shared))
	dropDown("camera", "Camera", "Where to look from, and the field of view", viewpointActions(p.shared))
	p.nextTool("Frame")
	if p.ui.Toggle("Frame", false) {
		p.sendWorld(world.FrameAll{})
	}
	p.ui.Tooltip("Bring the model into view (F)")
	textures := p.textures.toggleAction()
	p.nextTool("UVs")
	if p.ui.Toggle("UVs", textures.checked) {
		textures.run()
	}
	p.ui.Mark("uvs")
	p.ui.Tooltip("Textures, with the meshes laid out over them (U)")
	p.drawDeformToggle()
}

// drawDeformToggle opens and closes the Deform panel.
func (p *toolbar) drawDeformToggle() {
	if len(p.instance.Model.Parts) == 0 {
		return
	}
	p.nextTool(deformWindow)
	if p.ui.Toggle(deformWindow, p.deform.open) {
		p.deform.toggleOpen()
	}
	p.ui.Mark("deform")
	p.ui.Tooltip("Flex springs, smoothing by Bezier patches, and spline bones")
}

// nextTool goes on to another line over a narrow viewport, so that every tool stays within reach.
func (p *toolbar) nextTool(label string) {
	widgets.Flow(widgets.ButtonWidth(label))
	imgui.SetCursorPosX(max(imgui.CursorPosX(), p.ui.Units(8)))
}
