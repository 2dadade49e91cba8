package panels

import (
	"cmp"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const passesWindow = "Passes"

// The passesPanel shows the passes, their materials and all variables as they are now. A change is an input like a
// trigger, so scripts can still overrule it, and scrubbing back undoes it.
type passesPanel struct{ *shared }

func (p *passesPanel) draw() {
	model := p.instance.Model
	if len(model.Passes) == 0 {
		p.drawScripts()
		return
	}
	p.window(passesWindow, func() {
		if p.ui.Button("Revert", "Leave the passes and the variables to the package again", p.instance.Playback.HasPassOverrides()) {
			p.sendWorld(world.RevertPasses{})
		}
		imgui.SameLine()
		p.ui.Muted("Changes here are not saved.")
		p.drawVariables("", model.Game.Variables)
		for i := range model.Passes {
			imgui.PushIDInt(int32(i))
			p.drawPass(&model.Passes[i], p.instance.Materials.Passes[i])
			imgui.PopID()
		}
		for _, spinner := range model.Spinners {
			p.ui.Heading("Rotation")
			p.ui.Text(spinner.Name)
			p.drawValues("angle", []string{spinner.Name + ".angle"}, 1)
			p.drawValues("turn rate", []string{spinner.Name + ".speed"}, 2)
		}
	})
}

func (p *passesPanel) drawPass(pass *scene.Pass, state scene.PassState) {
	model := p.instance.Model
	if pass.Name != "" {
		if imgui.Checkbox("##on", &state.Enabled) {
			p.sendWorld(world.SendInput{Input: anim.SwitchPass{Pass: pass.Name, On: state.Enabled}})
		}
		p.ui.Tooltip("Draw this pass. A script can switch it back.")
		p.ui.Mark("pass " + pass.Name)
		imgui.SameLine()
	}
	flags := imgui.TreeNodeFlagsSpanAvailWidth | imgui.TreeNodeFlagsFramePadding | imgui.TreeNodeFlagsNoTreePushOnOpen
	if len(model.Passes) == 1 {
		flags |= imgui.TreeNodeFlagsDefaultOpen
	}
	open := imgui.TreeNodeExStrV("##pass", flags)
	imgui.SameLine()
	p.ui.Text(widgets.ElideStart(cmp.Or(pass.Name, "All meshes"), imgui.ContentRegionAvail().X))
	if !open {
		return
	}
	p.ui.Fact("Shader", pass.ShaderName)
	p.ui.Field("Material")
	if chosen, changed := p.ui.Combo("##material", len(model.Variants), state.Variant, func(i int) string { return model.Variants[i].Name }); changed {
		p.sendWorld(world.SendInput{Input: anim.SetMaterial{Pass: pass.Name, Variant: model.Variants[chosen].Name}})
	}
	p.drawVariables(pass.Name+".", pass.Variables)
	imgui.Separator()
}

func (p *passesPanel) drawVariables(prefix string, variables []scene.Variable) {
	for _, v := range variables {
		paths := []string{prefix + v.Name}
		if len(v.Value) > 1 {
			paths = nil
			for c := range v.Value {
				paths = append(paths, fmt.Sprintf("%s%s.%c", prefix, v.Name, "xyzw"[c]))
			}
		}
		p.drawValues(v.Name, paths, max(0.005, 0.01*v.Value[0]))
	}
}

// drawValues draws a number to drag for each path, by that much a pixel.
func (p *passesPanel) drawValues(label string, paths []string, speed float32) {
	imgui.AlignTextToFramePadding()
	p.ui.Muted(widgets.ElideStart(label, p.ui.Units(112)))
	imgui.SameLineV(p.ui.Units(126), 0)
	gap := p.ui.Units(2)
	width := (imgui.ContentRegionAvail().X+gap)/float32(len(paths)) - gap
	for i, path := range paths {
		if i > 0 {
			imgui.SameLineV(0, gap)
		}
		imgui.PushIDStr(path)
		imgui.SetNextItemWidth(width)
		if value := float32(p.instance.Playback.Run.Value(path)); imgui.DragFloatV("##value", &value, speed, 0, 0, "%.3g", imgui.SliderFlagsNoRoundToFormat) {
			p.sendWorld(world.SendInput{Input: anim.SetValue{Path: path, Value: float64(value)}})
		}
		p.ui.Mark("value " + path)
		imgui.PopID()
	}
}
