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
	if len(states) == 0 {
		return
	}
	p.panel(statesWindow, func() {
		// With many states the buttons scroll, so that the table keeps half the panel.
		imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, imgui.Vec2{X: imgui.ContentRegionAvail().X, Y: imgui.ContentRegionAvail().Y / 2})
		if imgui.BeginChildStrV("buttons", imgui.Vec2{}, imgui.ChildFlagsAutoResizeY, 0) {
			p.drawStateButtons(states)
		}
		imgui.EndChild()
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.units(6), Y: p.units(2)})
		if imgui.BeginTableV("sequences", 5, imgui.TableFlagsScrollY|imgui.TableFlagsPadOuterX, imgui.Vec2{}, 0) {
			p.drawSequences(states)
			imgui.EndTable()
		}
		imgui.PopStyleVar()
	})
}

func (p *Panels) drawStateButtons(states []scene.State) {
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
	for i, state := range states {
		if i > 0 {
			flow(buttonWidth(state.Name))
		}
		imgui.PushIDInt(int32(i))
		if p.toggle(state.Name, s.Clip == scene.None && s.Run.CurrentState() == i) {
			p.send(viewer.Trigger{State: state.Name})
		}
		p.mark("state " + state.Name)
		imgui.PopID()
	}
	flow(buttonWidth("Reset"))
	imgui.SetCursorPosX(imgui.CursorPosX() + max(0, imgui.ContentRegionAvail().X-buttonWidth("Reset")))
	if imgui.Button("Reset") {
		p.send(viewer.Reset{})
	}
	p.mark("reset")
	p.tooltip("Forget all triggers, and enter the first state again (R)")
}

func (p *Panels) drawSequences(states []scene.State) {
	columns := []struct {
		name, tip string
		flags     imgui.TableColumnFlags
		width     float32
	}{
		{"State", "", imgui.TableColumnFlagsWidthStretch, 2},
		{"Sequence", "They take their turns from the top, until one starts.", imgui.TableColumnFlagsWidthStretch, 3},
		{"Priority", "A sequence waits while one of higher priority plays.", imgui.TableColumnFlagsWidthFixed, p.units(84)},
		{"Chance", "Of being taken when its turn comes. It is not a weight.", imgui.TableColumnFlagsWidthFixed, p.units(90)},
		{"Loop", "A loop never finishes, so a lower priority waits for ever.", imgui.TableColumnFlagsWidthFixed, p.units(36)},
	}
	imgui.TableSetupScrollFreeze(0, 1)
	for _, c := range columns {
		imgui.TableSetupColumnV(c.name, c.flags, c.width, 0)
	}
	imgui.TableNextRow()
	for _, c := range columns {
		imgui.TableNextColumn()
		if p.quiet(c.name); c.tip != "" {
			p.tooltip(c.tip)
		}
	}
	var lanes []anim.Lane
	if p.subject.Clip == scene.None {
		lanes = p.subject.Run.Lanes()
	}
	for s, state := range states {
		imgui.PushIDInt(int32(s))
		for i := range state.Sequences {
			imgui.PushIDInt(int32(i))
			p.drawSequence(s, i, lanes)
			imgui.PopID()
		}
		imgui.PopID()
	}
}

func (p *Panels) drawSequence(stateIndex, index int, lanes []anim.Lane) {
	state := &p.subject.Run.States()[stateIndex]
	edited, landmark := state.Sequences[index], fmt.Sprintf(" %s %d", state.Name, index)
	imgui.TableNextRow()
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

	imgui.TableNextColumn()
	if imgui.AlignTextToFramePadding(); index == 0 {
		p.quiet(shortened(state.Name, imgui.ContentRegionAvail().X))
		if current := p.subject.Run.CurrentState(); current == stateIndex && p.shownState != current {
			if p.shownState = current; !imgui.IsItemVisible() {
				imgui.SetScrollHereYV(0.4)
			}
		}
	}
	imgui.TableNextColumn()
	imgui.AlignTextToFramePadding()
	p.colored(color, shortened(edited.Clip, imgui.ContentRegionAvail().X))
	p.tooltip(describeSequence(edited))

	imgui.TableNextColumn()
	imgui.SetNextItemWidth(-1)
	if priority := int32(edited.Priority); imgui.InputIntV("##priority", &priority, 1, 10, 0) {
		edited.Priority = int(priority)
	}
	p.mark("priority" + landmark)
	imgui.TableNextColumn()
	imgui.SetNextItemWidth(-1)
	if percent := float32(100 * edited.Chance); imgui.DragFloatV("##chance", &percent, 0.5, 0, 100, "%.0f%%", imgui.SliderFlagsAlwaysClamp) {
		edited.Chance = float64(percent) / 100
	}
	p.mark("chance" + landmark)
	imgui.TableNextColumn()
	imgui.Checkbox("##looping", &edited.Looping)
	if p.mark("looping" + landmark); edited != state.Sequences[index] {
		p.send(viewer.EditSequence{State: stateIndex, Index: index, Sequence: edited})
	}
}

// describeSequence tells the keys that have no column.
func describeSequence(s scene.Sequence) string {
	text := s.Clip
	if s.AlwaysTrigger {
		text += "\nalwaysTrigger: it restarts even if it is playing"
	}
	if s.MustFinish {
		text += "\nmustFinish: equal priority cannot interrupt its first run"
	}
	if s.Duration >= 0 {
		text += fmt.Sprintf("\nduration: %g s", s.Duration)
	}
	if s.Node != "" {
		text += "\nnode: " + s.Node
	}
	return text + "\n" + s.Origin.String()
}
