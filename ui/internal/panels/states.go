package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// drawStates has a button for each state, and a row for each sequence.
func (p *Panels) drawStates() {
	states := p.subject.Run.States()
	if len(states)+len(p.subject.Model.Clips) == 0 {
		return
	}
	p.panel(statesWindow, func() {
		if len(states) == 0 {
			p.wrapped(quietColor, "A state is something that a game does with a character: run, attack, die. "+
				"Give this model some, trigger them, and see which clip wins and why.")
			p.drawStateTools()
			return
		}
		listed := !fitInLines(states, 2)
		// Past two lines the buttons scroll, so that the table keeps most of the panel.
		imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, imgui.Vec2{X: imgui.ContentRegionAvail().X, Y: 2.5 * imgui.FrameHeightWithSpacing()})
		if imgui.BeginChildStrV("buttons", imgui.Vec2{}, imgui.ChildFlagsAutoResizeY, 0) {
			p.drawStateButtons(states, listed)
		}
		imgui.EndChild()
		size := imgui.Vec2{Y: -imgui.FrameHeightWithSpacing()}
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.units(6), Y: p.units(2)})
		if imgui.BeginTableV("sequences", int32(len(sequenceColumns)), imgui.TableFlagsScrollY|imgui.TableFlagsPadOuterX, size, 0) {
			p.drawSequences(states)
			imgui.EndTable()
		}
		imgui.PopStyleVar()
		p.drawStateTools()
	})
}

func (p *Panels) drawStateButtons(states []scene.State, listed bool) {
	s, timing := p.subject, p.subject.Run.Timing()
	if timing != nil {
		for i, entry := range timing.Entries {
			if i > 0 {
				flow(buttonWidth(entry.Purpose))
			}
			if p.toggle(entry.Purpose, false) {
				p.send(viewer.Trigger{State: entry.State})
			}
			p.mark("entry " + entry.Purpose)
			p.tooltip("The game enters " + entry.State + ", and runs on from there.")
		}
	}
	if listed {
		p.drawStateList(states)
	}
	for i, state := range states {
		if listed { // the first few follow it on its line
			if imgui.SameLine(); imgui.ContentRegionAvail().X < buttonWidth(state.Name) {
				imgui.NewLine()
				break
			}
		} else if i > 0 {
			flow(buttonWidth(state.Name))
		}
		imgui.PushIDInt(int32(i))
		if p.toggle(state.Name, s.Clip == scene.None && s.Run.CurrentState() == i) {
			p.send(viewer.Trigger{State: state.Name})
		}
		if p.mark("state " + state.Name); i < len(stateKeys) {
			p.tooltip(fmt.Sprintf("Trigger it (Alt+%d)", (i+1)%10))
		}
		imgui.PopID()
	}
}

// fitInLines reports whether a button for each state would.
func fitInLines(states []scene.State, lines int) bool {
	room, used := imgui.ContentRegionAvail().X, float32(0)
	for _, state := range states {
		if used > 0 && used+buttonWidth(state.Name) > room {
			if lines, used = lines-1, 0; lines == 0 {
				return false
			}
		}
		used += buttonWidth(state.Name) + imgui.CurrentStyle().ItemSpacing().X
	}
	return true
}

// drawStateList is a button that opens a list of all states, to search and trigger.
func (p *Panels) drawStateList(states []scene.State) {
	const label = "Trigger…"
	if p.button(label, fmt.Sprintf("Choose one of all %d states", len(states)), true) {
		imgui.OpenPopupStr(label)
	}
	if chosen, picked := p.chooser(label, len(states), func(i int) (string, string) { return states[i].Name, "" }); picked {
		p.send(viewer.Trigger{State: states[chosen].Name})
	}
}

// chooseClip draws the popup of that id, if it is open.
func (p *Panels) chooseClip(id string) (clip int, picked bool) {
	model := p.subject.Model
	return p.chooser(id, len(model.Clips), func(i int) (string, string) { return model.ClipName(i), fmt.Sprintf("%.2f s", model.Clips[i].Duration) })
}

// clipButton opens a list of the clips, and returns the one that is chosen from it.
func (p *Panels) clipButton(label, tip string) (clip int, picked bool) {
	if p.button(label, tip, len(p.subject.Model.Clips) > 0) {
		imgui.OpenPopupStr(label)
	}
	return p.chooseClip(label)
}

// button is one with a fixed label, which is also its landmark.
func (p *Panels) button(label, tip string, available bool) bool {
	imgui.BeginDisabledV(!available)
	clicked := imgui.Button(label)
	imgui.EndDisabled()
	if p.mark(label); tip != "" {
		p.tooltip(tip)
	}
	return clicked
}

func (p *Panels) drawStateTools() {
	s := p.subject
	if clip, picked := p.clipButton("Add a state…", "Choose the clip that it plays"); picked {
		p.send(viewer.AddStates{Clips: []int{clip}})
		p.shownState = revealLast
	}
	unused := s.ClipsWithoutState()
	if imgui.SameLine(); p.button("One for each clip", "Add a state for each clip that has none", len(unused) > 0) {
		p.send(viewer.AddStates{Clips: unused})
	}
	imgui.SameLine()
	if clip, picked := p.clipButton("Movement…", "Add a clip that the object's speed chooses, such as a walk or a run"); picked {
		p.send(viewer.AddSequence{State: scene.MovementState, Clip: clip})
	}
	undo, _ := s.Draft.Steps()
	imgui.SameLine()
	imgui.SetCursorPosX(imgui.CursorPosX() + max(0, imgui.ContentRegionAvail().X-buttonWidth("Undo")-buttonWidth("Save")-imgui.CurrentStyle().ItemSpacing().X))
	if p.button("Undo", "Undo "+undo+" (Ctrl+Z)", undo != "") {
		p.send(viewer.Undo{})
	}
	imgui.SameLine()
	if p.toggle("Save", s.Draft.Unsaved()) {
		p.send(viewer.Save{})
	}
	if p.mark("save"); s.Model.Game != nil {
		p.tooltip("Write the edits into the package's Info file (Ctrl+S)")
	} else {
		p.tooltip("Write the edits to " + s.Model.Name + ".dei, which opens with the model (Ctrl+S)")
	}
}

// sequenceColumns have a width in units or, if that is negative, a share of what is left.
var sequenceColumns = []struct {
	name, tip string
	width     float32
}{
	{"State", "Click one to rename it, move it, or add a sequence.", -2},
	{"Sequence", "They take their turns from the top, until one starts. Click one for all its keys.", -3},
	{"Priority", "A sequence waits while one of higher priority plays.", 80},
	{"Chance", "Of being taken when its turn comes. It is not a weight.", 52},
	{"Fade", "Seconds in which it takes over from what played before.", 52},
	{"Loop", "A loop never finishes, so a lower priority waits for ever.", 32},
}

// revealLast, as the state that the table has scrolled to, asks for the one that is being added.
const revealLast = -2

func (p *Panels) drawSequences(states []scene.State) {
	imgui.TableSetupScrollFreeze(0, 1)
	for _, c := range sequenceColumns {
		switch {
		case c.width < 0:
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsWidthStretch, -c.width, 0)
		case c.name == "Fade" && imgui.WindowWidth() < p.units(500): // names need the room, and the sequence's popup has it too
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsDisabled, 0, 0)
		default:
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsWidthFixed, p.units(c.width), 0)
		}
	}
	imgui.TableNextRow()
	for _, c := range sequenceColumns {
		imgui.TableNextColumn()
		p.quiet(c.name)
		p.tooltip(c.tip)
	}
	var lanes []anim.Lane
	if p.subject.Clip == scene.None {
		lanes = p.subject.Run.Lanes()
	}
	reveal, current := scene.None, p.subject.Run.CurrentState()
	if p.shownState == revealLast {
		reveal = len(states) - 1
	} else if p.shownState != current {
		reveal = current
	}
	p.shownState = current
	for s := range states {
		state := &states[s]
		imgui.PushIDInt(int32(state.Serial)) // so that a popup stays open while its row moves
		for i := range max(1, len(state.Sequences)) {
			imgui.TableNextRow()
			if imgui.TableNextColumn(); i == 0 {
				p.drawStateCell(states, s, s == reveal)
			}
			if i < len(state.Sequences) {
				imgui.PushIDInt(int32(state.Sequences[i].Serial))
				p.drawSequence(state, s, i, lanes)
				imgui.PopID()
			}
		}
		imgui.PopID()
	}
}

// cell fills a column with a name, and reports whether it was clicked.
func (p *Panels) cell(id, name, detail string, color imgui.Vec4) bool {
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
	clicked := imgui.SelectableBoolV(id, false, 0, imgui.Vec2{Y: imgui.FrameHeight()})
	if at.Y += imgui.CurrentStyle().FramePadding().Y; imgui.IsItemVisible() {
		if widthOf(name+"  "+detail) > width {
			p.tooltip(name + " " + detail)
		}
		name = shortened(name, width)
		p.paint(at, color, name)
		if room := width - widthOf(name) - p.units(6); detail != "" && room > p.units(30) {
			p.paint(imgui.Vec2{X: at.X + width - room, Y: at.Y}, faded(quietColor, 0.8), shortened(detail, room))
		}
	}
	return clicked
}

func (p *Panels) drawStateCell(states []scene.State, index int, reveal bool) {
	state, detail := &states[index], ""
	if state.Next != "" {
		detail = "→ " + state.Next
	}
	if p.renaming == state.Name && !imgui.IsPopupOpenStr("state") {
		p.finishRenaming()
	}
	if p.cell("##state", state.Name, detail, quietColor) {
		p.newName = state.Name
		imgui.OpenPopupStr("state")
	}
	if p.mark("edit " + state.Name); reveal {
		imgui.InternalScrollToItemV(imgui.ScrollFlagsKeepVisibleCenterY)
	}
	p.editorPopup("state", func() { p.drawStateEditor(states, index) })
}

func (p *Panels) drawSequence(state *scene.State, stateIndex, index int, lanes []anim.Lane) {
	edited, landmark := state.Sequences[index], fmt.Sprintf(" %s %d", state.Name, index)
	color := textColor
	for _, lane := range lanes {
		if w := lane.Waiting; w != nil && w.State == state.Name && w.Sequence == index {
			color = waitingColor
		} else if lane.Playing.State == state.Name && lane.Playing.Sequence == index {
			color = playingColor
		}
	}
	if color != textColor {
		imgui.TableSetBgColor(imgui.TableBgTargetRowBg0, imgui.ColorU32Vec4(faded(color, 0.12)))
	}
	name, known := p.clipOf(edited)
	if !known {
		color = errorColor
	}
	if imgui.TableNextColumn(); p.cell("##sequence", name, sequenceDetail(state, edited), color) {
		imgui.OpenPopupStr("sequence")
	}
	p.mark("sequence" + landmark)
	visible := imgui.IsItemVisible()
	p.editorPopup("sequence", func() { p.drawSequenceEditor(state, stateIndex, index, &edited) })

	if visible {
		column := func(name string, widget func()) {
			imgui.TableNextColumn()
			imgui.SetNextItemWidth(-1)
			widget()
			p.mark(name + landmark)
		}
		column("priority", func() { editPriority(&edited) })
		column("chance", func() { editChance(&edited) })
		column("fade", func() { editFade(&edited) })
		column("looping", func() { imgui.Checkbox("##looping", &edited.Looping) })
	}
	if edited != state.Sequences[index] {
		p.edit("changing a sequence", func(setup *scene.Setup) { setup.States[stateIndex].Sequences[index] = edited })
	}
}

// clipOf returns the name of a sequence's clip, and whether the model has it.
func (p *Panels) clipOf(s scene.Sequence) (name string, known bool) {
	if clip := p.subject.Model.FindClip(s.Clip); clip != scene.None {
		return p.subject.Model.ClipName(clip), true
	}
	return s.Clip, false
}

// sequenceDetail tells the most striking key that has no column.
func sequenceDetail(state *scene.State, s scene.Sequence) string {
	switch {
	case state.Name == scene.MovementState:
		return fmt.Sprintf("from %g", s.MinSpeed)
	case s.Node != "":
		return "on " + s.Node
	case s.Speed != 1:
		return fmt.Sprintf("%g×", s.Speed)
	default:
		return ""
	}
}
