package panels

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const stateGraphWindow = "Graph"

// The stateGraphPanel shows the states as nodes, from the lowest priority at the left to the final ones at the right.
type stateGraphPanel struct {
	*shared
	editor *stateEditor

	pressed int  // the node that the mouse went down on, or scene.None
	dragged bool // from it, so letting go is no click
	// from and to are the states that the popup connects.
	from, to string
}

// A link is a kind of edge, from the state that acts to the one that it acts on.
type link struct {
	legend, sentence string
	color            imgui.Vec4
	has              func(from, to *scene.State) bool
	toggle           func(from, to *scene.State)
}

var links = []link{
	{
		"next", "%s leads to %s", triggerColor,
		func(from, to *scene.State) bool { return from.Next == to.Name },
		func(from, to *scene.State) {
			if from.Next == to.Name {
				from.Next = ""
			} else {
				from.Next = to.Name
			}
		},
	},
	{
		"may interrupt", "%s may interrupt %s", widgets.WaitingColor,
		func(from, to *scene.State) bool { return slices.Contains(to.InterruptedBy, from.Name) },
		func(from, to *scene.State) { to.InterruptedBy = toggled(to.InterruptedBy, from.Name) },
	},
	{
		"ends", "%s ends %s", widgets.ErrorColor,
		func(from, to *scene.State) bool { return slices.Contains(to.EndedBy, from.Name) },
		func(from, to *scene.State) { to.EndedBy = toggled(to.EndedBy, from.Name) },
	},
}

// A graphNode is a state's box on the screen.
type graphNode struct{ low, high imgui.Vec2 }

func (n graphNode) center() imgui.Vec2 { return n.low.Add(n.high).Mul(0.5) }

// border returns where the line from its centre to a point leaves it.
func (n graphNode) border(toward imgui.Vec2) imgui.Vec2 {
	half, way := n.high.Sub(n.center()), toward.Sub(n.center())
	across := max(math.Abs(float64(way.X/half.X)), math.Abs(float64(way.Y/half.Y)), 1)
	return n.center().Add(way.Mul(1 / float32(across)))
}

func (p *stateGraphPanel) draw() {
	states := p.instance.Setup.States
	if len(states)+len(p.instance.Model.Clips) == 0 {
		return
	}
	p.window(stateGraphWindow, func() {
		if len(states) == 0 {
			p.ui.Wrapped(widgets.MutedColor, "The states that you add show here, with what leads to each and what may interrupt it.")
			return
		}
		imgui.PushStyleColorVec4(imgui.ColChildBg, widgets.ChromeColor)
		if imgui.BeginChildStrV("graph", imgui.Vec2{Y: -imgui.TextLineHeightWithSpacing()}, 0, imgui.WindowFlagsHorizontalScrollbar) {
			p.drawGraph(states)
			p.drawConnections(states)
		}
		imgui.EndChild()
		imgui.PopStyleColor()
		for _, l := range links {
			p.ui.Colored(l.color, "→ "+l.legend)
			imgui.SameLine()
		}
		const hint = "Click triggers, right-click edits, drag connects."
		p.ui.Muted(widgets.ElideEnd("  "+hint, imgui.ContentRegionAvail().X))
		p.ui.Tooltip(hint)
	})
}

// rank orders the columns.
func rank(state *scene.State) int {
	switch {
	case state.Final:
		return math.MaxInt
	case state.Name == scene.MovementState || len(state.Sequences) == 0:
		return math.MinInt
	default:
		return state.Sequences[0].Priority
	}
}

// layOut gives each rank as many columns as it needs, and spreads those over the room. It returns the size that they take.
func (p *stateGraphPanel) layOut(states []scene.State, origin, room imgui.Vec2) ([]graphNode, imgui.Vec2) {
	box := imgui.Vec2{X: p.ui.Units(112), Y: 2*imgui.TextLineHeight() + p.ui.Units(6)}
	rows := max(1, int((room.Y-imgui.CurrentStyle().ScrollbarSize())/(box.Y+p.ui.Units(8))))
	order := make([]int, len(states))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(&states[a]), rank(&states[b])) })
	var columns [][]int
	for i, state := range order {
		if i == 0 || rank(&states[state]) != rank(&states[order[i-1]]) || len(columns[len(columns)-1]) == rows {
			columns = append(columns, nil)
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], state)
	}
	step := max(box.X+p.ui.Units(20), room.X/float32(len(columns)))
	box.X = min(step-p.ui.Units(20), p.ui.Units(136))
	nodes := make([]graphNode, len(states))
	for x, column := range columns {
		for y, state := range column {
			center := origin.Add(imgui.Vec2{X: step * (float32(x) + 0.5), Y: room.Y * (float32(y) + 0.5) / float32(len(column))})
			nodes[state] = graphNode{center.Sub(box.Mul(0.5)), center.Add(box.Mul(0.5))}
		}
	}
	return nodes, imgui.Vec2{X: float32(int(step * float32(len(columns)))), Y: max(room.Y, 1)}
}

func (p *stateGraphPanel) drawGraph(states []scene.State) {
	room := imgui.Vec2{X: imgui.WindowWidth(), Y: imgui.ContentRegionAvail().Y}
	nodes, size := p.layOut(states, imgui.CursorScreenPos(), room)
	imgui.InvisibleButtonV("nodes", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight)
	hovered := slices.IndexFunc(nodes, func(n graphNode) bool { return widgets.Hovered(n.low, n.high) })
	selected, _ := p.editor.selected()
	focus := hovered
	if focus == scene.None {
		focus = selected
	}
	p.drawEdges(states, nodes, focus)
	lanes := p.instance.Playback.Run.Lanes()
	if p.instance.Playback.Clip != scene.None {
		lanes = nil
	}
	for i := range states {
		if imgui.IsRectVisibleVec2(nodes[i].low, nodes[i].high) {
			p.drawNode(&states[i], nodes[i], lanes, i == selected || i == hovered)
		}
	}
	if hovered != scene.None && !imgui.IsItemActive() {
		p.ui.Tooltip(states[hovered].Name + "\nThe faint arrows come from the states that interrupt it by priority, or by being final.")
	}
	p.handleMouse(states, nodes, hovered)
}

// outranks reports whether one state interrupts another with no key that says so.
func outranks(from, to *scene.State) bool {
	if to.Final || from == to || len(to.Sequences) == 0 {
		return false
	}
	if from.Final {
		return true
	}
	if len(from.Sequences) == 0 || len(to.InterruptedBy) > 0 {
		return false
	}
	incoming, playing := &from.Sequences[0], &to.Sequences[0]
	switch {
	case incoming.Additive || playing.Additive:
		return false
	case incoming.Node == playing.Node:
		return incoming.Priority > playing.Priority || incoming.Priority == playing.Priority && !playing.MustFinish
	default:
		return incoming.Node == "" && incoming.Priority > playing.Priority
	}
}

// drawEdges has those that keys make. The priorities would join nearly every pair, so theirs show only for one state.
func (p *stateGraphPanel) drawEdges(states []scene.State, nodes []graphNode, focus int) {
	for to := range states {
		named := len(states[to].InterruptedBy)+len(states[to].EndedBy) > 0
		for from := range states {
			if to == focus && outranks(&states[from], &states[to]) {
				p.drawArrow(nodes[from], nodes[to], 1, widgets.WithAlpha(widgets.WaitingColor, 0.35))
			}
			for kind, l := range links {
				if (kind == 0 || named) && l.has(&states[from], &states[to]) {
					p.drawArrow(nodes[from], nodes[to], kind, l.color)
				}
			}
		}
	}
}

// drawArrow bends to its left, further for each kind, so that no two between the same nodes cover one another.
func (p *stateGraphPanel) drawArrow(from, to graphNode, kind int, color imgui.Vec4) {
	list, packed := imgui.WindowDrawList(), imgui.ColorU32Vec4(color)
	if from == to {
		list.AddCircleV(imgui.Vec2{X: from.high.X, Y: from.low.Y}, p.ui.Units(float32(7+3*kind)), packed, 0, p.ui.Units(1.5))
		return
	}
	way := to.center().Sub(from.center())
	side := unit(imgui.Vec2{X: way.Y, Y: -way.X})
	// A long edge bends round the nodes that lie between its ends.
	bend := p.ui.Units(float32(10+12*kind)) + max(0, length(way)-p.ui.Units(190))*0.4
	control := from.center().Add(way.Mul(0.5)).Add(side.Mul(min(bend, p.ui.Units(90))))
	start, tip := from.border(control), to.border(control)
	list.AddBezierQuadratic(start, control, tip, packed, p.ui.Units(1.5))
	back := unit(tip.Sub(to.center())).Mul(p.ui.Units(9))
	wing := imgui.Vec2{X: back.Y, Y: -back.X}.Mul(0.45)
	list.AddTriangleFilled(tip, tip.Add(back).Add(wing), tip.Add(back).Sub(wing), packed)
}

func length(v imgui.Vec2) float32 { return float32(math.Hypot(float64(v.X), float64(v.Y))) }

func unit(v imgui.Vec2) imgui.Vec2 { return v.Mul(1 / max(length(v), 1e-6)) }

// drawNode is lit while its state plays, with a bar for how far that has got.
func (p *stateGraphPanel) drawNode(state *scene.State, node graphNode, lanes []anim.Lane, marked bool) {
	list, rounding := imgui.WindowDrawList(), p.ui.Units(5)
	fill, outline := widgets.FieldColor, widgets.WithAlpha(widgets.MutedColor, 0.4)
	progress := 0.0
	for _, lane := range lanes {
		if lane.Waiting != nil && lane.Waiting.State == state.Name {
			outline = widgets.WaitingColor
		}
		if playing := lane.Playing; playing.State == state.Name {
			fill = widgets.RGB(0x2f6147)
			outline = widgets.PlayingColor
			progress = min(1, playing.Time/max(playing.Duration, 1e-9))
		}
	}
	if marked {
		outline = widgets.TextColor
	}
	widgets.FillRect(node.low, node.high, fill, rounding)
	width := node.high.X - node.low.X - 2*rounding
	bar := imgui.Vec2{X: node.low.X + rounding, Y: node.high.Y - p.ui.Units(3)}
	widgets.FillRect(bar, bar.Add(imgui.Vec2{X: width * float32(progress), Y: p.ui.Units(2)}), widgets.PlayingColor, 0)
	list.AddRectV(node.low, node.high, imgui.ColorU32Vec4(outline), rounding, 0, p.ui.Units(1.2))
	at := node.low.Add(imgui.Vec2{X: rounding + 1, Y: p.ui.Units(2)})
	p.ui.Paint(at, widgets.TextColor, widgets.ElideStart(state.Name, width))
	p.ui.Paint(at.Add(imgui.Vec2{Y: imgui.TextLineHeight()}), widgets.MutedColor, widgets.ElideEnd(summarise(state), width))
	p.ui.MarkArea("node "+state.Name, node.low, node.high)
}

func summarise(state *scene.State) string {
	if state.Final {
		return "final"
	}
	if len(state.Sequences) == 0 {
		return "no sequences"
	}
	switch s := &state.Sequences[0]; {
	case s.HasVelocity && state.Name == scene.MovementState:
		return "blend space"
	case s.Additive:
		return "additive"
	case s.Node != "":
		return fmt.Sprintf("p%d on %s", s.Priority, s.Node)
	default:
		return fmt.Sprint("priority ", s.Priority)
	}
}

const connectPopup = "connect"

func (p *stateGraphPanel) handleMouse(states []scene.State, nodes []graphNode, hovered int) {
	if imgui.IsItemActivated() {
		p.pressed = hovered
		p.dragged = false
		if hovered != scene.None && imgui.IsMouseDown(imgui.MouseButtonRight) {
			p.editor.selectState(&states[hovered], scene.None)
			p.pressed = scene.None
		}
	}
	if p.pressed == scene.None || p.pressed >= len(states) {
		return
	}
	if imgui.IsItemActive() && hovered != p.pressed {
		p.dragged = true
		imgui.WindowDrawList().AddLineV(nodes[p.pressed].border(imgui.MousePos()), imgui.MousePos(), imgui.ColorU32Vec4(widgets.TextColor), p.ui.Units(1.5))
	}
	switch {
	case !imgui.IsItemDeactivated() || hovered == scene.None:
	case hovered == p.pressed && !p.dragged:
		p.sendWorld(world.Trigger{State: states[hovered].Name})
		p.editor.selectState(&states[hovered], scene.None)
	default:
		p.from = states[p.pressed].Name
		p.to = states[hovered].Name
		imgui.OpenPopupStr(connectPopup)
	}
}

// drawConnections offers the kinds of edge between two states. Choosing one that is there removes it.
func (p *stateGraphPanel) drawConnections(states []scene.State) {
	from, to := p.instance.Setup.FindState(p.from), p.instance.Setup.FindState(p.to)
	p.ui.EditorPopup(connectPopup, func() {
		if from == scene.None || to == scene.None {
			imgui.CloseCurrentPopup()
			return
		}
		p.ui.Rows(len(links), func(kind int) {
			l, detail := links[kind], ""
			if l.has(&states[from], &states[to]) {
				detail = "remove"
			}
			if p.ui.ListItem(fmt.Sprintf(l.sentence, p.from, p.to), detail, false) {
				p.edit("connecting states", func(setup *scene.Setup) { l.toggle(&setup.States[from], &setup.States[to]) })
			}
			p.ui.Mark("connect " + l.legend)
		})
	})
}
