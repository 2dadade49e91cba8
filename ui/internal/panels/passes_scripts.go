package panels

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// drawScripts lists the stages of Quake III's shaders, which are the passes of a model that has no package.
func (p *passesPanel) drawScripts() {
	scripts := world.ShaderScriptsOf(p.instance)
	if len(scripts) == 0 {
		return
	}
	p.window(passesWindow, func() {
		p.ui.Wrapped(widgets.MutedColor, "Switching a stage off is not saved. Edit its script, and the model reloads.")
		for i, script := range scripts {
			imgui.PushIDInt(int32(i))
			imgui.Separator()
			p.drawScript(script)
			imgui.PopID()
		}
	})
}

func (p *passesPanel) drawScript(script *scene.ShaderScript) {
	p.ui.Text(widgets.ElideStart(script.Name, imgui.ContentRegionAvail().X))
	if script.Origin.File != "" {
		p.ui.Muted(fmt.Sprintf("%s, line %d", filepath.Base(script.Origin.File), script.Origin.Line))
		p.ui.Tooltip(script.Origin.File)
	}
	p.drawStatements(script.Text)
	for i := range script.Stages {
		ref := scene.StageRef{Script: script.Name, Stage: i}
		on := !slices.Contains(p.instance.Materials.StagesOff, ref)
		if imgui.Checkbox(fmt.Sprint("Stage ", i+1), &on) {
			p.sendWorld(world.SwitchStage{Stage: ref, On: on})
		}
		p.ui.Mark(fmt.Sprint("stage ", script.Name, " ", i+1))
		imgui.IndentV(p.ui.Units(12))
		p.drawStatements(script.Stages[i].Text)
		imgui.UnindentV(p.ui.Units(12))
	}
}

func (p *passesPanel) drawStatements(statements []string) {
	for _, statement := range statements {
		p.ui.Wrapped(widgets.MutedColor, statement)
	}
}
