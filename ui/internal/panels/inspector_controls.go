package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/world"
)

// drawControls has what the game sets on a model besides its clip: body parts, blends and bone controllers.
func (p *inspectorPanel) drawControls() {
	model := p.instance.Model
	for i, part := range model.BodyParts {
		p.ui.Field(part.Name)
		name := func(choice int) string { return model.Nodes[part.Submodels[choice]].Name }
		if choice, changed := p.ui.Combo(fmt.Sprint("##body part ", i), len(part.Submodels), world.ShownSubmodel(p.instance, i), name); changed {
			p.sendWorld(world.SetSubmodel{BodyPart: i, Choice: choice})
		}
		p.ui.Mark("body part " + part.Name)
	}
	p.drawBlend()
	for i, controller := range model.Controllers {
		setting, target := world.ControllerSetting(p.instance, i), controller.Targets[0]
		if p.rangeSlider(controller.Name, &setting, controller.Min, controller.Max, target.Angle) {
			p.sendWorld(world.SetController{Index: i, Setting: setting})
		}
		p.ui.Tooltip(fmt.Sprintf("Moves %s, by its %c axis", model.Nodes[target.Node].Name, 'X'+target.Axis))
	}
}

// drawBlend has the parameters of the clip that plays. Under states, it has those of the first clip that has any.
func (p *inspectorPanel) drawBlend() {
	in := p.instance
	for i := range in.Model.Clips {
		blend := &in.Model.Clips[i].Blend
		byState := in.Playback.Clip == scene.None && len(in.Setup.States) > 0
		if blend.Clips() < 2 || i != in.Playback.Clip && !byState {
			continue
		}
		for a, axis := range blend.Axes {
			place := in.Blend
			if axis.Clips > 1 && p.rangeSlider(fmt.Sprint("Blend ", a), &place[a], axis.Start, axis.End, axis.Angle) {
				p.sendWorld(world.SetBlend{Place: place})
			}
		}
		return
	}
}

// rangeSlider edits a fraction, and shows it as a value from start to end.
func (p *inspectorPanel) rangeSlider(label string, fraction *float32, start, end float32, angle bool) bool {
	value, format := start+*fraction*(end-start), "%.2f"
	if angle {
		format = "%.0f°"
	}
	p.ui.Field(label)
	changed := p.ui.Slider("##"+label, &value, start, end, format, imgui.SliderFlagsAlwaysClamp) && start != end
	p.ui.Mark("slider " + label)
	if changed {
		*fraction = mgl32.Clamp((value-start)/(end-start), 0, 1)
	}
	return changed
}
