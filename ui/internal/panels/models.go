package panels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const modelsWindow = "Models"

// The modelsPanel lists the instances, selects them, and sets the active one's unit.
type modelsPanel struct {
	*shared
	files *fileDialog
}

// sizesMatter reports whether a model stands beside something.
func sizesMatter(w *world.World) bool {
	return len(w.Instances) > 1 || w.View.Show&(scene.HumanFigure|scene.HeightScale) != 0
}

func (p *modelsPanel) draw() {
	several := len(p.world.Instances) > 1
	workspace := p.workspaces.current
	if p.world.Comparison != nil || !sizesMatter(p.world) && workspace.job != compareJob && !workspace.keeps(modelsWindow) {
		return
	}
	p.window(modelsWindow, func() {
		instances := p.world.Instances
		p.ui.Rows(len(instances), func(i int) { p.drawRow(i, instances[i]) })
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.ui.Units(7), Y: p.ui.Units(1)}) // its place is low
		defer imgui.PopStyleVar()
		imgui.Separator()
		if several {
			p.drawTriggerTarget()
		}
		p.drawUnit()
		p.drawTools(several)
		if workspace.job == compareJob {
			p.drawInvitation()
		}
	})
}

// instanceName is an asset's ID, less the prefix that all of a game's share.
func instanceName(a *app.App, in *world.Instance) string {
	return strings.TrimPrefix(strings.TrimPrefix(a.Source(in).Asset.ID, "model.thing."), "model.weapon.")
}

func (p *modelsPanel) heightText(in *world.Instance) string {
	height := p.world.Layout().Height(in)
	if in.Unit.Metres == 0 {
		return fmt.Sprintf("%.4g", height)
	}
	text := fmt.Sprintf("%.3g m", float64(height)*in.Unit.Metres)
	if in.Unit.Assumed() {
		return "about " + text
	}
	return text
}

func (p *modelsPanel) drawRow(index int, in *world.Instance) {
	name := instanceName(p.app, in)
	if in == p.instance {
		at := imgui.CursorScreenPos()
		widgets.FillRect(at.Sub(imgui.Vec2{X: p.ui.Units(7)}), at.Add(imgui.Vec2{X: -p.ui.Units(5), Y: imgui.TextLineHeight()}), widgets.TextColor, 0)
	}
	if p.ui.ListItem(name, p.heightText(in), in.Selected) {
		p.sendWorld(world.SelectInstance{ID: in.ID, Toggle: imgui.CurrentIO().KeyCtrl()})
	}
	p.ui.Mark(fmt.Sprint("model ", index+1))
	p.ui.Tooltip(cmp.Or(p.app.Source(in).Key().Path, "The demo"))
	if imgui.BeginPopupContextItemV("model", imgui.PopupFlagsMouseButtonRight) {
		drawActions(p.ui, []action{
			{name: "Compare with the active model", disabled: in == p.instance, run: p.sends(app.Compare{p.instance.ID, in.ID})},
			{name: "Remove from the view", disabled: len(p.world.Instances) == 1, run: p.sends(app.RemoveFromView{ID: in.ID})},
		})
		imgui.EndPopup()
	}
}

func (p *modelsPanel) drawTriggerTarget() {
	const selected, all = 0, 1
	current := selected
	if len(p.world.Instances.Selected()) == 0 {
		current = all
	}
	p.ui.Field("Triggers to")
	chosen, changed := p.ui.Segmented("triggers", current, "Selected", "All")
	p.ui.Tooltip("With no model selected, a trigger goes to all that have its state")
	switch {
	case !changed || chosen == current:
	case chosen == all:
		p.sendWorld(world.SelectInstance{})
	default:
		p.sendWorld(world.SelectInstance{ID: p.instance.ID})
	}
}

func unitName(metres float64) string {
	if i := slices.IndexFunc(world.Units, func(unit world.Choice[float64]) bool { return unit.Value == metres }); i >= 0 {
		return world.Units[i].Name
	}
	return fmt.Sprintf("%.4g m", metres)
}

func (p *modelsPanel) drawUnit() {
	in := p.instance
	automatic := "None stated"
	switch {
	case in.Model.MetresPerUnit > 0:
		automatic = "As stated: " + unitName(in.Model.MetresPerUnit)
	case in.Unit.Assumed() && in.Unit.Metres > 0:
		automatic = "Assumed: " + unitName(in.Unit.Metres)
	}
	choices := []world.Choice[float64]{{Name: automatic}}
	for _, unit := range world.Units {
		choices = append(choices, world.Choice[float64]{Name: widgets.Capitalize(unit.Name), Value: unit.Value})
	}
	current := slices.IndexFunc(choices, func(choice world.Choice[float64]) bool { return choice.Value == in.Unit.Chosen })
	if current < 0 { // an arrangement may give any
		current = len(choices)
		choices = append(choices, world.Choice[float64]{Name: unitName(in.Unit.Chosen), Value: in.Unit.Chosen})
	}
	p.ui.Field("Unit")
	if chosen, changed := p.ui.Combo("##unit", len(choices), current, func(i int) string { return choices[i].Name }); changed {
		p.sendWorld(world.SetUnit{Metres: choices[chosen].Value})
	}
	p.ui.Mark("unit")
	p.ui.Tooltip("How long one unit of " + instanceName(p.app, in) + " is")
}

// drawInvitation offers the two ways to begin comparing.
func (p *modelsPanel) drawInvitation() {
	imgui.Separator()
	for _, a := range []action{compareWithAction(p.shared, p.files), addModelAction(p.shared, p.files)} {
		if imgui.ButtonV(a.name, imgui.Vec2{X: -1, Y: p.ui.Units(28)}) {
			a.run()
		}
		p.ui.Mark("models " + a.name)
		p.ui.Tooltip(a.tip)
	}
}

func (p *modelsPanel) drawTools(several bool) {
	figure, scale := figureAction(p.shared), heightScaleAction(p.shared)
	figure.name, scale.name = "Figure", "Scale"
	tools := []action{figure, scale}
	if several {
		tools = append(tools, action{name: "Line up", tip: "Stand the models in a row again", run: p.sendsWorld(world.LineUp{})})
	}
	if all := p.world.Instances; len(all) == 2 {
		tools = append(tools, action{name: "Compare", tip: "Take the two as versions of one model", run: p.sends(app.Compare{all[0].ID, all[1].ID})})
	}
	for i, tool := range tools {
		if i > 0 {
			widgets.Flow(widgets.ButtonWidth(tool.name))
		}
		if p.ui.Toggle(tool.name, tool.checked) {
			tool.run()
		}
		p.ui.Mark("models " + tool.name)
		p.ui.Tooltip(tool.tip)
	}
}
