package panels

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The scenarioList is the timeline's button that saves the run by name, and replays those that are saved.
type scenarioList struct {
	*shared
	name string
}

func (p *scenarioList) draw() {
	const label = "Runs…"
	if p.ui.Button(label, "Save this run with the states, or replay one", true) {
		p.name = p.freeName()
		imgui.OpenPopupStr(label)
	}
	p.ui.EditorPopup(label, func() {
		p.drawSaved()
		p.drawSave()
	})
}

func (p *scenarioList) freeName() string {
	for n := 1; ; n++ {
		if name := fmt.Sprint("run", n); p.instance.Setup.FindScenario(name) == scene.None {
			return name
		}
	}
}

func (p *scenarioList) drawSaved() {
	for i, scenario := range p.instance.Setup.Scenarios {
		imgui.PushIDInt(int32(i))
		if imgui.Button("Replay") {
			p.sendWorld(world.PlayScenario{Name: scenario.Name})
			imgui.CloseCurrentPopup()
		}
		p.ui.Mark("replay " + scenario.Name)
		imgui.SameLine()
		if imgui.Button("Delete") {
			p.sendEdit(document.DeleteScenario{Name: scenario.Name})
		}
		p.ui.Mark("delete " + scenario.Name)
		imgui.SameLine()
		p.ui.Text(widgets.ElideEnd(scenario.Name+",  "+widgets.FormatSeconds(scenario.Until), imgui.ContentRegionAvail().X))
		imgui.PopID()
	}
	if len(p.instance.Setup.Scenarios) > 0 {
		imgui.Separator()
	}
}

func (p *scenarioList) drawSave() {
	label := "Keep this run"
	if p.instance.Setup.FindScenario(strings.TrimSpace(p.name)) != scene.None {
		label = "Replace it"
	}
	if imgui.IsWindowAppearing() { // or typing would run the keys' commands
		imgui.SetKeyboardFocusHere()
	}
	p.ui.RequireGlyphs(p.name)
	imgui.SetNextItemWidth(-widgets.ButtonWidth(label) - imgui.CurrentStyle().ItemSpacing().X)
	entered := imgui.InputTextWithHint("##name", "Its name", &p.name, imgui.InputTextFlagsAutoSelectAll|imgui.InputTextFlagsEnterReturnsTrue, nil)
	p.ui.Mark("run name")
	imgui.SameLine()
	name := strings.TrimSpace(p.name)
	if p.ui.Button(label, widgets.KeyNames("It becomes an edit, which Ctrl+S writes with the states"), name != "") || entered && name != "" {
		playback := &p.instance.Playback
		p.sendEdit(document.SaveScenario{Scenario: playback.Run.Scenario(name, playback.Furthest)})
		imgui.CloseCurrentPopup()
	}
}
