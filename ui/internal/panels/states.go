package panels

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const statesWindow = "States"

// The statesPanel has a button for each state, and a table with a row for each sequence.
type statesPanel struct {
	*shared
	editor        *stateEditor
	shownState    int // the one that the table last scrolled to
	shownSequence int // of that state
}

func (p *statesPanel) modelChanged(bool) { p.shownState = scene.None }

func (p *statesPanel) draw() {
	states := p.instance.Playback.Run.States()
	if len(states)+len(p.instance.Model.Clips) == 0 {
		return
	}
	p.window(statesWindow, func() {
		if len(states) == 0 {
			p.ui.Wrapped(widgets.MutedColor, "A state is something that a game does with a character: run, attack, die. "+
				"Give this model some, trigger them, and see which clip wins and why.")
			p.drawTools()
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
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.ui.Units(6), Y: p.ui.Units(2)})
		if imgui.BeginTableV("sequences", int32(len(sequenceColumns)), imgui.TableFlagsScrollY|imgui.TableFlagsPadOuterX, size, 0) {
			p.drawSequences(states)
			imgui.EndTable()
		}
		imgui.PopStyleVar()
		p.drawTools()
	})
}

func (p *statesPanel) drawStateButtons(states []scene.State, listed bool) {
	in := p.instance
	timing := p.instance.Playback.Run.Timing()
	if timing != nil {
		for i, entry := range timing.Entries {
			if i > 0 {
				widgets.Flow(widgets.ButtonWidth(entry.Purpose))
			}
			if p.ui.Toggle(entry.Purpose, false) {
				p.sendWorld(world.Trigger{State: entry.State})
			}
			p.ui.Mark("entry " + entry.Purpose)
			p.ui.Tooltip("The game enters " + entry.State + ", and runs on from there.")
		}
	}
	if listed {
		p.drawStateList(states)
	}
	for i, state := range states {
		if listed { // the first few follow it on its line
			imgui.SameLine()
			if imgui.ContentRegionAvail().X < widgets.ButtonWidth(state.Name) {
				imgui.NewLine()
				break
			}
		} else if i > 0 {
			widgets.Flow(widgets.ButtonWidth(state.Name))
		}
		imgui.PushIDInt(int32(i))
		if p.ui.Toggle(state.Name, in.Playback.Clip == scene.None && in.Playback.Run.CurrentState() == i) {
			p.sendWorld(world.Trigger{State: state.Name})
		}
		p.ui.Mark("state " + state.Name)
		if i < len(stateKeys) {
			p.ui.Tooltip(fmt.Sprintf(widgets.KeyNames("Trigger it (Alt+%d)"), (i+1)%10))
		}
		imgui.PopID()
	}
}

// fitInLines reports whether a button for each state would.
func fitInLines(states []scene.State, lines int) bool {
	room := imgui.ContentRegionAvail().X
	used := float32(0)
	for _, state := range states {
		if used > 0 && used+widgets.ButtonWidth(state.Name) > room {
			lines--
			used = 0
			if lines == 0 {
				return false
			}
		}
		used += widgets.ButtonWidth(state.Name) + imgui.CurrentStyle().ItemSpacing().X
	}
	return true
}

// drawStateList is a button that opens a list of all states, to search and trigger.
func (p *statesPanel) drawStateList(states []scene.State) {
	const label = "Trigger…"
	if p.ui.Button(label, fmt.Sprintf("Choose one of all %d states", len(states)), true) {
		imgui.OpenPopupStr(label)
	}
	if chosen, picked := p.editor.clips.Popup(label, len(states), func(i int) (string, string) { return states[i].Name, "" }); picked {
		p.sendWorld(world.Trigger{State: states[chosen].Name})
	}
}

func (p *statesPanel) drawTools() {
	in := p.instance
	if clip, picked := p.editor.clips.button("Add a state…", "Which clip does the new state play?", "Choose the clip that it plays"); picked {
		p.sendEdit(document.AddStates{Clips: []int{clip}})
		p.shownState = revealLast
	}
	unused := p.source.Document.ClipsWithoutState(in.Model)
	imgui.SameLine()
	if p.ui.Button("One for each clip", "Add a state for each clip that has none", len(unused) > 0) {
		p.sendEdit(document.AddStates{Clips: unused})
	}
	imgui.SameLine()
	if clip, picked := p.editor.clips.button("Movement…", movementHint, "Add a clip that the object's velocity mixes in, such as an idle, a walk or a run"); picked {
		p.sendEdit(document.AddSequence{State: scene.MovementState, Clip: clip})
	}
	undo, _ := p.source.Document.History.Names()
	imgui.SameLine()
	imgui.SetCursorPosX(imgui.CursorPosX() + max(0, imgui.ContentRegionAvail().X-widgets.ButtonWidth("Undo")-widgets.ButtonWidth("Save")-imgui.CurrentStyle().ItemSpacing().X))
	if p.ui.Button("Undo", "Undo "+undo+widgets.KeyNames(" (Ctrl+Z)"), undo != "") {
		p.send(app.Undo{})
	}
	imgui.SameLine()
	if p.ui.Toggle("Save", p.source.Document.Savable()) {
		p.send(app.Save{})
	}
	p.ui.Mark("save")
	if in.Model.Game != nil {
		p.ui.Tooltip(widgets.KeyNames("Write the edits into the package's Info file (Ctrl+S)"))
	} else {
		file, _ := p.source.Asset.File()
		p.ui.Tooltip("Write the edits to " + filepath.Base(file) + widgets.KeyNames(".dei, which opens with the model (Ctrl+S)"))
	}
}

// sequenceColumns have a width in units or, if that is negative, a share of what is left.
var sequenceColumns = []struct {
	name, tip string
	width     float32
}{
	{"State", "Click one to edit it in the inspector.", -4},
	{"Sequence", "They take their turns from the top, until one starts. Click one for all its keys.", -5},
	{"Priority", "A sequence waits while one of higher priority plays.", 80},
	{"Chance", "The probability of being taken when its turn comes. It is not a weight.", 52},
	{"Fade", "Seconds of cross-fade from what played before.", 52},
	{"Loop", "A loop never finishes, so a lower priority waits for ever.", 32},
}

// revealLast, as the state that the table has scrolled to, asks for the one that is being added.
const revealLast = -2

func (p *statesPanel) drawSequences(states []scene.State) {
	imgui.TableSetupScrollFreeze(0, 1)
	narrow := imgui.WindowWidth() < p.ui.Units(500) // so names need the room
	for _, c := range sequenceColumns {
		switch {
		case c.width < 0:
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsWidthStretch, -c.width, 0)
		case narrow && (c.name == "Fade" || c.name == "Chance" && !slices.ContainsFunc(states, hasChance)): // the inspector has them too
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsDisabled, 0, 0)
		default:
			imgui.TableSetupColumnV(c.name, imgui.TableColumnFlagsWidthFixed, p.ui.Units(c.width), 0)
		}
	}
	imgui.TableNextRow()
	for _, c := range sequenceColumns {
		imgui.TableNextColumn()
		p.ui.Muted(c.name)
		p.ui.Tooltip(c.tip)
	}
	var lanes []anim.Lane
	if p.instance.Playback.Clip == scene.None {
		lanes = p.instance.Playback.Run.Lanes()
	}
	revealState, revealSequence := p.rowToReveal(states, lanes)
	for s := range states {
		state := &states[s]
		imgui.PushIDInt(int32(state.Serial)) // so that a field stays active while its row moves
		named := false
		for i := range max(1, len(state.Sequences)) {
			imgui.TableNextRow()
			imgui.TableNextColumn()
			at := imgui.CursorScreenPos().Add(imgui.Vec2{Y: imgui.CurrentStyle().FramePadding().Y})
			inSight := imgui.IsRectVisibleVec2(at, at.Add(imgui.Vec2{X: 1, Y: p.ui.Units(4)}))
			if i == 0 {
				p.drawStateCell(states, s)
			} else if inSight && !named { // its first row has scrolled away
				p.ui.Paint(at, widgets.MutedColor, widgets.ElideStart(state.Name, imgui.ContentRegionAvail().X))
			}
			named = named || inSight
			if s == revealState && i == revealSequence {
				row := imgui.Rect{Min: imgui.Vec2{X: at.X, Y: at.Y - p.ui.Units(2)}, Max: imgui.Vec2{X: at.X + 1, Y: at.Y + imgui.TextLineHeight()}}
				imgui.InternalScrollToRectV(imgui.InternalCurrentWindow(), row, imgui.ScrollFlagsKeepVisibleEdgeY)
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

// rowToReveal follows the sequence that wins. It gives a state of scene.None while the table is to stay as it is.
func (p *statesPanel) rowToReveal(states []scene.State, lanes []anim.Lane) (state, sequence int) {
	if p.workspaces.layout.settling() { // the table has not got its height yet
		return scene.None, 0
	}
	state = p.instance.Playback.Run.CurrentState()
	for _, lane := range lanes {
		if state != scene.None && lane.Playing.State == states[state].Name && !lane.Playing.Blended {
			sequence = max(0, lane.Playing.Sequence)
		}
	}
	stateBefore, sequenceBefore := p.shownState, p.shownSequence
	p.shownState, p.shownSequence = state, sequence
	edited, _ := p.editor.selected()
	switch {
	case stateBefore == revealLast:
		return len(states) - 1, 0
	case imgui.IsWindowHoveredV(imgui.HoveredFlagsAllowWhenBlockedByActiveItem): // a click would land on another row
	case state != stateBefore || sequence != sequenceBefore && edited == scene.None:
		return state, sequence
	}
	return scene.None, 0
}

// hasChance reports whether a state chooses among sequences, or may play none.
func hasChance(state scene.State) bool {
	uncertain := slices.ContainsFunc(state.Sequences, func(s scene.Sequence) bool { return s.Chance < 1 })
	return uncertain || len(state.Sequences) > 1 && state.Name != scene.MovementState
}

// cell fills a column with a name, and reports whether it was clicked.
func (p *statesPanel) cell(id, name, detail string, color imgui.Vec4, selected bool) bool {
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	clicked := imgui.SelectableBoolV(id, selected, 0, imgui.Vec2{Y: imgui.FrameHeight()})
	at.Y += imgui.CurrentStyle().FramePadding().Y
	if imgui.IsItemVisible() {
		if widgets.TextWidth(name+"  "+detail) > width {
			p.ui.Tooltip(name + " " + detail)
		}
		name = widgets.ElideStart(name, width)
		p.ui.Paint(at, color, name)
		if room := width - widgets.TextWidth(name) - p.ui.Units(6); detail != "" && room > p.ui.Units(30) {
			p.ui.Paint(imgui.Vec2{X: at.X + width - room, Y: at.Y}, widgets.WithAlpha(widgets.MutedColor, 0.8), widgets.ElideEnd(detail, room))
		}
	}
	return clicked
}

func (p *statesPanel) drawStateCell(states []scene.State, index int) {
	state := &states[index]
	detail := ""
	if state.Next != "" {
		detail = "→ " + state.Next
	}
	if state.Final {
		detail = "final"
	}
	selected, sequence := p.editor.selected()
	if p.cell("##state", state.Name, detail, widgets.MutedColor, selected == index && sequence == scene.None) {
		p.editor.selectState(state, scene.None)
		p.editor.focusName = true // or typing over the name that was clicked would run the keys' commands
	}
	p.ui.Mark("edit " + state.Name)
}

func (p *statesPanel) drawSequence(state *scene.State, stateIndex, index int, lanes []anim.Lane) {
	edited := state.Sequences[index]
	landmark := fmt.Sprintf(" %s %d", state.Name, index)
	color := widgets.TextColor
	for _, lane := range lanes {
		if w := lane.Waiting; w != nil && w.State == state.Name && w.Sequence == index {
			color = widgets.WaitingColor
		} else if lane.Playing.State == state.Name && plays(&lane, index) {
			color = widgets.PlayingColor
		}
	}
	if color != widgets.TextColor {
		imgui.TableSetBgColor(imgui.TableBgTargetRowBg0, imgui.ColorU32Vec4(widgets.WithAlpha(color, 0.12)))
	}
	name, known := clipOf(p.instance.Model, edited)
	if !known {
		color = widgets.ErrorColor
	}
	imgui.TableNextColumn()
	selectedState, selected := p.editor.selected()
	if p.cell("##sequence", p.info.labeller.Replace(name), sequenceDetail(state, edited), color, selectedState == stateIndex && selected == index) {
		p.editor.selectState(state, index)
	}
	p.ui.Mark("sequence" + landmark)
	// A blend space plays as one, by the priority and the fade of its first sequence.
	space := p.instance.Playback.Run.BlendSpace()
	blended := state.Name == scene.MovementState && space != nil
	if imgui.IsItemVisible() && (!blended || index == space.Points[0].Sequence) {
		column := func(name string, widget func()) {
			imgui.TableNextColumn()
			if blended && (name == "chance" || name == "looping") {
				return
			}
			imgui.SetNextItemWidth(-1)
			widget()
			p.ui.Mark(name + landmark)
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

// plays reports whether a lane plays a sequence of its state, or mixes it in.
func plays(lane *anim.Lane, sequence int) bool {
	if lane.Playing.Blended {
		return slices.ContainsFunc(lane.Weights[:], func(w anim.ClipWeight) bool { return w.Weight > 0 && w.Sequence == sequence })
	}
	return lane.Playing.Sequence == sequence
}

// clipOf returns the name of a sequence's clip, and whether the model has it.
func clipOf(model *scene.Model, s scene.Sequence) (name string, known bool) {
	if clip := model.FindClip(s.Clip); clip != scene.None {
		return model.ClipName(clip), true
	}
	return s.Clip, false
}

// sequenceDetail tells the most notable key that has no column.
func sequenceDetail(state *scene.State, s scene.Sequence) string {
	switch {
	case state.Name == scene.MovementState && s.HasVelocity:
		return fmt.Sprintf("at %g, %g", s.Velocity[0], s.Velocity[1])
	case state.Name == scene.MovementState:
		return fmt.Sprintf("from %g", s.MinSpeed)
	case s.Additive:
		return "additive"
	case s.Node != "":
		return "on " + s.Node
	case s.Speed != 1:
		return fmt.Sprintf("%g×", s.Speed)
	default:
		return ""
	}
}
