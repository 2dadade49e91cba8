package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
)

// drawOrderButtons has those that move an item of a list, and the one that deletes it.
func (p *statesPanel) drawOrderButtons(index, count int, swap func(other int), remove func()) {
	imgui.Separator()
	if p.ui.Button("Move up", "", index > 0) {
		swap(index - 1)
	}
	imgui.SameLine()
	if p.ui.Button("Move down", "", index < count-1) {
		swap(index + 1)
	}
	imgui.SameLine()
	if p.ui.Button("Delete", "", true) {
		remove()
	}
	imgui.SameLine()
	if p.ui.Button("Close", "", true) {
		imgui.CloseCurrentPopup()
	}
}

// finishRenaming takes the name that was typed, also when a click elsewhere has closed its popup.
func (p *statesPanel) finishRenaming() {
	if name := strings.TrimSpace(p.newName); p.renaming != "" && name != "" {
		p.sendEdit(document.RenameState{From: p.renaming, To: name})
	}
	p.renaming = ""
}

func (p *statesPanel) drawStateEditor(states []scene.State, index int) {
	state := &states[index]
	if state.Name == scene.MovementState {
		p.ui.Wrapped(widgets.MutedColor, "The object's speed chooses among these sequences. Set it with the slider over the timeline.")
	} else {
		p.ui.Field("Name")
		p.ui.RequireGlyphs(p.newName)
		if imgui.IsWindowAppearing() { // or typing would run the keys' commands
			imgui.SetKeyboardFocusHere()
		}
		imgui.InputTextWithHint("##name", "", &p.newName, imgui.InputTextFlagsAutoSelectAll, nil)
		if imgui.IsItemEdited() {
			p.renaming = state.Name
		}
		if !imgui.IsItemActive() {
			p.finishRenaming()
		}
		p.ui.Mark("state name")
	}
	p.ui.Field("Next")
	next := state.Next
	if p.chooser.Name("next state", &next, "None: hold the last pose", func() (names []string) {
		for _, other := range states {
			names = append(names, other.Name)
		}
		return names
	}) {
		p.edit("changing the next state", func(setup *scene.Setup) { setup.States[index].Next = next })
	}
	if timeline := state.Timeline; p.chooseTimeline(&timeline) {
		p.edit("changing a timeline", func(setup *scene.Setup) { setup.States[index].Timeline = timeline })
	}
	if clip, picked := p.clipButton("Add a sequence…", "Choose its clip"); picked {
		p.sendEdit(document.AddSequence{State: state.Name, Clip: clip})
	}
	p.drawOrderButtons(index, len(states), func(other int) {
		p.edit("moving a state", func(setup *scene.Setup) {
			setup.States[index], setup.States[other] = setup.States[other], setup.States[index]
		})
	}, p.sendsEdit(document.RenameState{From: state.Name}))
}

// chooseTimeline stays away where there is nothing to choose.
func (p *statesPanel) chooseTimeline(timeline **scene.Timeline) bool {
	model := p.instance.Model
	name := ""
	if len(model.Timelines) == 0 && *timeline == nil {
		return false
	}
	if *timeline != nil {
		name = (*timeline).Name
		if name == "" {
			name = "Its own"
		}
	}
	p.ui.Field("Timeline")
	changed := p.chooser.Name("timeline name", &name, "None", func() (names []string) {
		for _, named := range model.Timelines {
			names = append(names, named.Name)
		}
		return names
	})
	if changed {
		*timeline = model.FindTimeline(name)
	}
	return changed
}

func editPriority(s *scene.Sequence) {
	if priority := int32(s.Priority); imgui.InputIntV("##priority", &priority, 1, 10, 0) {
		s.Priority = int(priority)
	}
}

func editChance(s *scene.Sequence) {
	if percent := float32(100 * s.Chance); imgui.DragFloatV("##chance", &percent, 0.5, 0, 100, "%.0f%%", imgui.SliderFlagsAlwaysClamp) {
		s.Chance = float64(percent) / 100
	}
}

func editFade(s *scene.Sequence) { widgets.DragNumber("##fade", &s.Blend, 0.005, 0, 10, "%.2f s") }

// drawSequenceEditor has every key. It changes the copy that it is given.
func (p *statesPanel) drawSequenceEditor(state *scene.State, stateIndex, index int, s *scene.Sequence) {
	model := p.instance.Model
	name, _ := p.clipOf(*s)
	p.ui.Field("Clip")
	p.chooser.Button("sequence clip", name)
	if clip, picked := p.chooseClip("sequence clip"); picked {
		s.Clip = model.ClipRef(clip)
	}
	p.ui.Field("Layer")
	p.chooser.Name("layer", &s.Node, "The whole model", func() []string { return nodeNames(model) })
	p.ui.Tooltip("It moves only this bone and those below it, while other sequences move the rest.")
	key := func(label, tip string, widget func()) {
		p.ui.Field(label)
		widget()
		p.ui.Mark("key " + label)
		p.ui.Tooltip(tip)
	}
	if state.Name == scene.MovementState {
		key("Min. speed", "minSpeed: it plays while the object is at least this fast.", func() { widgets.DragNumber("##minSpeed", &s.MinSpeed, 0.05, 0, 1e6, "%.2f") })
	}
	key("Priority", sequenceColumns[2].tip, func() { editPriority(s) })
	key("Chance", "prob: "+sequenceColumns[3].tip, func() { editChance(s) })
	key("Fade", "blend: "+sequenceColumns[4].tip, func() { editFade(s) })
	key("Speed", "How fast the clip plays.", func() {
		widgets.DragNumber("##speed", &s.Speed, 0.01, scene.SlowestSpeed, scene.FastestSpeed, "%.2f×")
	})
	key("Duration", "Where in the clip it ends or loops. At 0 it has the clip's own length.", func() {
		seconds := max(0, s.Duration)
		format := "%.2f s"
		if s.Duration < 0 {
			format = "The clip's"
		}
		if widgets.DragNumber("##duration", &seconds, 0.01, 0, 3600, format) {
			s.Duration = seconds
			if seconds == 0 {
				s.Duration = -1
			}
		}
	})
	p.chooseTimeline(&s.Timeline)
	for _, flag := range []struct {
		label, tip string
		on         *bool
	}{
		{"Loop", "looping: " + sequenceColumns[5].tip, &s.Looping},
		{"Restart if it is playing", "alwaysTrigger: without it, triggering a clip that plays or holds does nothing.", &s.AlwaysTrigger},
		{"Must finish", "mustFinish: equal priority cannot interrupt its first run.", &s.MustFinish},
	} {
		imgui.Checkbox(flag.label, flag.on)
		p.ui.Mark("key " + flag.label)
		p.ui.Tooltip(flag.tip)
	}
	if model.Game != nil && (s.Blend != 0 || s.Speed != 1) {
		p.ui.Wrapped(widgets.WaitingColor, "Fade and speed are Plinth's own. Doomsday ignores them.")
	}
	p.drawOrderButtons(index, len(state.Sequences), func(other int) {
		p.edit("moving a sequence", func(setup *scene.Setup) {
			list := setup.States[stateIndex].Sequences
			list[index], list[other] = list[other], list[index]
		})
	}, func() {
		p.edit("deleting a sequence", func(setup *scene.Setup) {
			setup.States[stateIndex].Sequences = slices.Delete(setup.States[stateIndex].Sequences, index, index+1)
		})
	})
}
