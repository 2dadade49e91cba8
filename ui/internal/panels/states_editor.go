package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The stateEditor has the inspector while a state or a sequence is selected, in the table, the graph or the blend space.
type stateEditor struct {
	*shared
	clips *clipChooser

	state, sequence scene.Serial // 0 for none
	item            world.Item   // that the world had selected then; another takes the inspector back
	raise           bool

	renaming  string // the state whose new name is being typed
	newName   string
	focusName bool
}

// selectState picks a state, or with an index one of its sequences.
func (p *stateEditor) selectState(state *scene.State, sequence int) {
	p.deselect()
	p.state = state.Serial
	if sequence != scene.None {
		p.sequence = state.Sequences[sequence].Serial
	}
	p.item = p.instance.Selection.Active()
	p.raise = true
}

func (p *stateEditor) deselect() {
	p.finishRenaming()
	p.state = 0
	p.sequence = 0
	p.focusName = false
}

// selected returns the indices of what is, or scene.None.
func (p *stateEditor) selected() (state, sequence int) {
	if p.state == 0 {
		return scene.None, scene.None
	}
	states := p.instance.Setup.States
	state = slices.IndexFunc(states, func(s scene.State) bool { return s.Serial == p.state })
	if state == scene.None {
		return scene.None, scene.None
	}
	return state, slices.IndexFunc(states[state].Sequences, func(s scene.Sequence) bool { return s.Serial == p.sequence })
}

// raiseInspector waits for the end of a drag, which the change of focus would break.
func (p *stateEditor) raiseInspector() {
	if p.raise && !imgui.IsAnyMouseDown() && !imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
		p.workspaces.show(inspectorWindow)
		p.raise = false
	}
}

// draw reports whether it has taken the inspector.
func (p *stateEditor) draw() bool {
	if p.instance.Selection.Active() != p.item {
		p.deselect()
	}
	state, sequence := p.selected()
	if state == scene.None {
		p.finishRenaming()
		return false
	}
	states := p.instance.Setup.States
	imgui.PushIDInt(int32(p.state + p.sequence<<16)) // so that a field that is being typed in does not pass to the next
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.ui.Units(7), Y: p.ui.Units(3)})
	p.drawTitle(&states[state], sequence)
	if sequence == scene.None {
		p.drawState(states, state)
	} else {
		p.drawSequence(&states[state], state, sequence)
	}
	imgui.PopStyleVar()
	imgui.PopID()
	return true
}

func (p *stateEditor) drawTitle(state *scene.State, sequence int) {
	room := imgui.ContentRegionAvail().X - widgets.ButtonWidth("Close") - p.ui.Units(8)
	if sequence == scene.None {
		imgui.AlignTextToFramePadding()
		p.ui.Text(widgets.ElideEnd("State "+state.Name, room))
	} else {
		if p.ui.Toggle(widgets.ElideEnd("‹ State "+state.Name, room-p.ui.Units(16)), false) {
			p.selectState(state, scene.None)
		}
		p.ui.Mark("its state")
		p.ui.Tooltip("Edit the state that this sequence belongs to")
	}
	imgui.SameLine()
	imgui.SetCursorPosX(imgui.CursorPosX() + max(0, imgui.ContentRegionAvail().X-widgets.ButtonWidth("Close")))
	if p.ui.Button("Close", "Back to the model", true) {
		p.deselect()
	}
	imgui.Separator()
}

// drawOrderButtons has those that move an item of a list, and the one that deletes it.
func (p *stateEditor) drawOrderButtons(index, count int, swap func(other int), remove func()) {
	imgui.Separator()
	if p.ui.Button("Move up", "", index > 0) {
		swap(index - 1)
	}
	widgets.Flow(widgets.ButtonWidth("Move down"))
	if p.ui.Button("Move down", "", index < count-1) {
		swap(index + 1)
	}
	widgets.Flow(widgets.ButtonWidth("Delete"))
	if p.ui.Button("Delete", "", true) {
		remove()
	}
}

// finishRenaming takes the name that was typed, also when a click elsewhere has selected something else.
func (p *stateEditor) finishRenaming() {
	if name := strings.TrimSpace(p.newName); p.renaming != "" && name != "" {
		p.sendEdit(document.RenameState{From: p.renaming, To: name})
	}
	p.renaming = ""
}

func (p *stateEditor) drawName(state *scene.State) {
	if p.renaming == "" {
		p.newName = state.Name
	}
	p.ui.Field("Name")
	p.ui.RequireGlyphs(p.newName)
	if p.focusName && !p.raise {
		imgui.SetKeyboardFocusHere()
		p.focusName = false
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

// key draws one labelled field.
func (p *stateEditor) key(label, tip string, widget func()) {
	p.ui.Field(label)
	widget()
	p.ui.Mark("key " + label)
	p.ui.Tooltip(tip)
}

func (p *stateEditor) flag(label, tip string, on *bool) {
	imgui.Checkbox(label, on)
	p.ui.Mark("key " + label)
	p.ui.Tooltip(tip)
}

func stateNames(states []scene.State) (names []string) {
	for i := range states {
		names = append(names, states[i].Name)
	}
	return names
}

// toggled returns a new list, with a name that the old one lacks, or without one that it has.
func toggled(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Delete(slices.Clone(names), i, i+1)
	}
	return append(slices.Clone(names), name)
}

// chooseStates edits a list of them: choosing one adds it, or takes it out.
func (p *stateEditor) chooseStates(id, none string, names *[]string) {
	states := p.instance.Setup.States
	if len(*names) == 0 {
		p.clips.Button(id, none)
	} else {
		p.clips.Button(id, strings.Join(*names, ", "))
	}
	chosen, picked := p.clips.Popup(id, len(states), func(i int) (name, detail string) {
		if slices.Contains(*names, states[i].Name) {
			detail = "remove"
		}
		return states[i].Name, detail
	})
	if picked {
		*names = toggled(*names, states[chosen].Name)
	}
}

func (p *stateEditor) drawState(states []scene.State, index int) {
	edited := states[index]
	if edited.Name == scene.MovementState {
		p.ui.Wrapped(widgets.MutedColor, "The object's velocity chooses among these sequences, or mixes them.")
		p.key("Damping", dampingTip, func() { editDamping(&edited) })
	} else {
		p.drawName(&edited)
		p.flag("Final", "final: it clears every layer, and nothing else plays until a reset. For a death.", &edited.Final)
		p.key("Next", "next: the state to enter when this one's sequence finishes.", func() {
			p.clips.Name("next state", &edited.Next, "None: hold the pose", func() []string { return stateNames(states) })
		})
	}
	p.key("Interrupted by", "interruptedBy: only these states may interrupt it, whatever their priority.", func() {
		p.chooseStates("interrupted by", "By priority", &edited.InterruptedBy)
	})
	p.key("Ended by", "endedBy: triggering one of these finishes its sequences, even a loop on a layer.", func() {
		p.chooseStates("ended by", "None", &edited.EndedBy)
	})
	if edited.Name != scene.MovementState {
		p.key("Key", "key: it triggers the state in play mode.", func() { p.clips.Name("play key", &edited.Key, "Automatic", bindableKeys) })
		p.key("Button", "button: a gamepad's, which triggers it in play mode.", func() { p.clips.Name("play button", &edited.Button, "Automatic", bindableButtons) })
	}
	p.chooseTimeline(&edited.Timeline)
	if !edited.Equal(states[index]) {
		p.edit("changing a state", func(setup *scene.Setup) {
			edited.Sequences = setup.States[index].Sequences
			setup.States[index] = edited
		})
	}
	p.drawSequenceList(&states[index])
	p.drawOrderButtons(index, len(states), func(other int) {
		p.edit("moving a state", func(setup *scene.Setup) {
			setup.States[index], setup.States[other] = setup.States[other], setup.States[index]
		})
	}, p.sendsEdit(document.RenameState{From: edited.Name}))
}

func (p *stateEditor) drawSequenceList(state *scene.State) {
	imgui.Separator()
	p.ui.Rows(len(state.Sequences), func(i int) {
		name, _ := clipOf(p.instance.Model, state.Sequences[i])
		if p.ui.ListItem(name, sequenceDetail(state, state.Sequences[i]), false) {
			p.selectState(state, i)
		}
	})
	if clip, picked := p.clips.button("Add a sequence…", sequenceHint, "Choose its clip"); picked {
		p.sendEdit(document.AddSequence{State: state.Name, Clip: clip})
	}
}

// chooseTimeline stays away where there is nothing to choose.
func (p *stateEditor) chooseTimeline(timeline **scene.Timeline) {
	model := p.instance.Model
	name := ""
	if len(model.Timelines) == 0 && *timeline == nil {
		return
	}
	if *timeline != nil {
		name = (*timeline).Name
		if name == "" {
			name = "Its own"
		}
	}
	p.ui.Field("Timeline")
	changed := p.clips.Name("timeline name", &name, "None", func() (names []string) {
		for _, named := range model.Timelines {
			names = append(names, named.Name)
		}
		return names
	})
	if changed {
		*timeline = model.FindTimeline(name)
	}
}

// A clipChooser is a chooser that can also list the clips of the model on view.
type clipChooser struct {
	*widgets.Chooser
	ctx *shared
}

const (
	movementHint = "Choose an idle, a walk or a run, one at a time"
	sequenceHint = "Which clip does the sequence play?"
)

// popup draws the one of that id, if it is open. Its hint says what the clip is for.
func (c *clipChooser) popup(id, hint string) (clip int, picked bool) {
	model := c.ctx.instance.Model
	return c.PopupWithHint(id, hint, len(model.Clips), func(i int) (string, string) {
		return c.ctx.info.clipLabels[i], widgets.FormatSeconds(model.Clips[i].Duration)
	})
}

// button opens a list of the clips, and returns the one that is chosen from it.
func (c *clipChooser) button(label, hint, tip string) (clip int, picked bool) {
	if c.ctx.ui.Button(label, tip, len(c.ctx.instance.Model.Clips) > 0) {
		imgui.OpenPopupStr(label)
	}
	return c.popup(label, hint)
}
