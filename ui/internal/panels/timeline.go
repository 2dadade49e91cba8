package panels

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const timelineWindow = "Timeline"

const (
	defaultSpan      = 8 // seconds across the timeline
	minSpan, maxSpan = 0.2, 600
	// minRelativeSpan keeps the two ends of a range apart in floating point, however late it begins.
	minRelativeSpan         = 1e-9
	rulerHeight, laneHeight = 22, 25
	laneLabelWidth          = 66
)

// The timelinePanel shows what plays when, with a lane for each layer.
type timelinePanel struct {
	*shared
	log       decisionLog
	scenarios scenarioList
	analysis  *analysisPanel

	view     world.Range
	clip     int // that the view was fitted to
	playhead float64
	drag     timelineDrag
	grabbed  float64 // where a range began, or how far from a trigger it was taken
	keys     map[int][]float32
	keysOf   *scene.Model
}

type timelineDrag uint8

const (
	scrubbing timelineDrag = iota
	movingInput
	markingRange
	panning
)

// A chart places times and lanes on the screen.
type chart struct {
	world.Range
	low, high imgui.Vec2 // of all but the lanes' labels
	lanes     []layer
	ruler     float32
	lane      float32
}

// A layer has a lane. Each state's additive sequences have layers of their own.
type layer struct{ additiveState, node string }

func layerOf(state, node string, additive bool) layer {
	if additive {
		return layer{state, node}
	}
	return layer{node: node}
}

func (l layer) label() string {
	if l.additiveState != "" {
		return "+ " + l.additiveState
	}
	return cmp.Or(l.node, "model")
}

func (c *chart) x(time float64) float32 {
	const farOff = 4 // widths; ImGui draws badly what lies much further
	return c.low.X + (c.high.X-c.low.X)*float32(min(max((time-c.From)/(c.To-c.From), -farOff), farOff))
}

func (c *chart) time(x float32) float64 {
	return c.From + (c.To-c.From)*float64((x-c.low.X)/(c.high.X-c.low.X))
}

// top returns that of a lane. The row of events follows the last.
func (c *chart) top(lane int) float32 { return c.low.Y + c.ruler + float32(lane)*c.lane }

func (p *timelinePanel) draw() {
	in := p.instance
	if len(in.Playback.Run.States())+len(in.Model.Clips) == 0 {
		return
	}
	p.window(timelineWindow, func() {
		p.drawTools()
		wide := imgui.ContentRegionAvail().X > p.ui.Units(1300)
		width := imgui.ContentRegionAvail().X
		if wide {
			width -= p.ui.Units(620)
		}
		p.drawChart(width)
		if len(in.Playback.Run.States()) == 0 {
			return
		}
		if wide {
			imgui.SameLine()
		}
		// Under many lanes the reasons keep a line, and the panel scrolls.
		if imgui.BeginChildStrV("reasons", imgui.Vec2{Y: max(imgui.ContentRegionAvail().Y, imgui.TextLineHeightWithSpacing())}, 0, 0) {
			p.log.draw()
		}
		imgui.EndChild()
	})
}

func (p *timelinePanel) drawTools() {
	in := p.instance
	if len(in.Playback.Run.States()) > 0 {
		play := playModeAction(p.shared)
		if p.ui.Toggle(play.name, play.checked) {
			play.run()
		}
		p.ui.Mark("play mode")
		if !play.checked { // the pointer rests here while the keys steer
			p.ui.Tooltip(play.tip + " (P)")
		}
		imgui.SameLine()
		p.scenarios.draw()
		imgui.SameLine()
		if imgui.Button("Reset") {
			p.sendWorld(world.ResetStates{})
		}
		p.ui.Mark("reset")
		p.ui.Tooltip("Forget all triggers, and enter the first state again (R)")
		imgui.SameLine()
		imgui.SetNextItemWidth(p.ui.Units(76))
		if seed := int32(in.Playback.Run.Seed()); imgui.DragIntV("##seed", &seed, 0.1, 1, math.MaxInt32, "Seed %d", imgui.SliderFlagsAlwaysClamp) {
			p.sendWorld(world.SetSeed{Seed: uint64(seed)})
		}
		p.ui.Mark("seed")
		p.ui.Tooltip("Replay the same triggers with other random choices")
		imgui.SameLine()
	}
	if p.ui.Toggle("Onion skin", p.world.Onion.Count > 0) {
		switchOnionSkin(p.shared)
	}
	p.ui.Mark("onion")
	p.ui.Tooltip("Show earlier poses in red, and later ones in blue (O)")
	p.analysis.drawButton()
	if in.HasRootMotion() {
		widgets.Flow(p.ui.Units(126))
		imgui.SetNextItemWidth(p.ui.Units(126))
		name := func(i int) string { return "Root " + world.RootMotions[i].Name }
		if chosen, changed := p.ui.Combo("##root", len(world.RootMotions), int(p.world.RootMotion), name); changed {
			p.sendWorld(world.SetRootMotion{Motion: world.RootMotions[chosen].Value})
		}
		p.ui.Tooltip("Let the character travel, keep it in place, or have the camera follow it")
	}
	if in.Playback.Gaits().Any() && in.Playback.Clip == scene.None { // a clip on its own has a speed of its own
		fastest := max(1, 1.5*in.Playback.Gaits().TopSpeed())
		if in.Playback.Run.BlendSpace() != nil {
			fastest = cmp.Or(in.Playback.Gaits().TopSpeed(), 1)
		}
		speed := in.Playback.Run.Thing().Momentum.Len()
		widgets.Flow(p.ui.Units(150))
		imgui.SetNextItemWidth(p.ui.Units(150))
		if p.ui.Slider("##pace", &speed, 0, float32(min(fastest, 1e9)), "Ground speed %.3g", 0) {
			p.sendWorld(world.SendInput{Input: anim.SetPace{Speed: float64(max(0, speed))}})
		}
		p.ui.Mark("pace")
		p.ui.Tooltip("How fast the object travels, which chooses or mixes its movement sequences")
	}
	if !p.world.Clock.Range.Empty() {
		label := fmt.Sprintf("Loop %s to %s  ×", strings.TrimSuffix(widgets.FormatSeconds(p.world.Clock.Range.From), " s"), widgets.FormatSeconds(p.world.Clock.Range.To))
		widgets.Flow(widgets.ButtonWidth(label))
		if p.ui.Toggle(label, true) {
			p.sendWorld(world.SetRange{})
		}
		p.ui.Mark("range")
		p.ui.Tooltip("Stop looping this range")
	}
	widgets.Flow(widgets.TextWidth("?"))
	imgui.SetCursorPosX(imgui.CursorPosX() + imgui.ContentRegionAvail().X - 2*widgets.TextWidth("?"))
	p.ui.Muted("?")
	p.ui.Tooltip("Drag to scrub. Shift+drag or right drag loops a range. The wheel zooms, and middle drag scrolls.\n" +
		"Drag a trigger to move it, and right-click to delete it. Point at a bar to see why it plays.")
}

// keepPlayheadInView fits a clip whole, and lets a run scroll.
func (p *timelinePanel) keepPlayheadInView(in *world.Instance) {
	if p.view.Empty() || p.clip != in.Playback.Clip || p.keysOf != in.Model && in.Playback.Clip != scene.None {
		p.clip = in.Playback.Clip
		p.view = (world.Range{To: defaultSpan})
		p.playhead = -1
		if in.Playback.Clip != scene.None && in.Playback.ClipStart == 0 {
			p.view.To = max(p.world.End(), minSpan)
		}
	}
	if p.keysOf != in.Model {
		p.keysOf = in.Model
		p.keys = map[int][]float32{}
	}
	span := p.view.To - p.view.From
	room := 0.0
	if p.world.Clock.Playing && in.Playback.Clip == scene.None {
		room = 0.2 * span // to see what is coming
	}
	if p.world.Clock.Time != p.playhead {
		p.scrollTo(max(min(p.view.From, p.world.Clock.Time-room), p.world.Clock.Time+room-span), span)
	}
	p.playhead = p.world.Clock.Time
}

func (p *timelinePanel) scrollTo(from, span float64) {
	from = max(0, from)
	p.view = world.Range{From: from, To: from + max(span, from*minRelativeSpan)}
}

// spansOnView returns what plays and waits in the range on view, and the run that tells of it; a clip has none.
func (p *timelinePanel) spansOnView() ([]anim.Span, *anim.Run) {
	in := p.instance
	view := p.view
	if in.Playback.Clip != scene.None {
		playback := anim.Playback{Clip: in.Model.ClipName(in.Playback.Clip), Duration: in.Model.Clips[in.Playback.Clip].Duration}
		span := anim.Span{Playback: playback, Start: in.Playback.ClipStart, End: in.Playback.ClipStart + playback.Duration, ClipIndex: in.Playback.Clip, Speed: 1}
		if in.Playback.Loop && span.End < p.world.End() { // the clock goes on for other models
			span.Looping, span.End = true, math.Inf(1)
		}
		return []anim.Span{span}, nil
	}
	record := in.Playback.RunUntil(view.To)
	return slices.DeleteFunc(record.Spans(), func(span anim.Span) bool { return span.End < view.From || span.Start > view.To }), record
}

// lanesOf returns the layers to draw, the whole model's first. A few all have a lane, so that none comes and goes. Of
// many, only those have one in which something plays.
func lanesOf(states []scene.State, spans []anim.Span) []layer {
	const few = 3
	lanes := map[layer]bool{{}: true}
	for _, state := range states {
		for _, sequence := range state.Sequences {
			lanes[layerOf(state.Name, sequence.Node, sequence.Additive)] = true
		}
	}
	if len(lanes) > few {
		lanes = map[layer]bool{{}: true}
	}
	for _, span := range spans {
		lanes[layerOf(span.State, span.Node, span.Additive)] = true
	}
	return slices.SortedFunc(maps.Keys(lanes), func(a, b layer) int {
		return cmp.Or(cmp.Compare(a.additiveState, b.additiveState), cmp.Compare(a.node, b.node))
	})
}

func (p *timelinePanel) drawChart(width float32) {
	in := p.instance
	p.keepPlayheadInView(in)
	spans, record := p.spansOnView()
	c := chart{Range: p.view, lanes: []layer{{}}, ruler: p.ui.Units(rulerHeight), lane: p.ui.Units(laneHeight)}
	rows := 1
	labelWidth := p.ui.Units(laneLabelWidth)
	if record != nil {
		c.lanes = lanesOf(in.Playback.Run.States(), spans)
		rows = len(c.lanes) + 1
	}
	for _, lane := range c.lanes {
		labelWidth = max(labelWidth, min(widgets.TextWidth(lane.label())+p.ui.Units(8), width/4))
	}
	origin := imgui.CursorScreenPos()
	c.low = imgui.Vec2{X: origin.X + labelWidth, Y: origin.Y}
	c.high = imgui.Vec2{X: max(origin.X+width, c.low.X+1), Y: c.top(rows)}
	for row := range rows {
		label := "triggers"
		if row < len(c.lanes) {
			label = c.lanes[row].label()
		}
		p.ui.Paint(imgui.Vec2{X: origin.X, Y: c.top(row) + p.ui.Units(4)}, widgets.MutedColor, widgets.ElideStart(label, labelWidth-p.ui.Units(4)))
	}
	imgui.SetCursorScreenPos(c.low)
	imgui.InvisibleButtonV("chart", c.high.Sub(c.low), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	p.ui.Mark("timeline")

	list := imgui.WindowDrawList()
	list.PushClipRectV(c.low, c.high, true)
	widgets.FillRect(c.low, c.high, widgets.ChromeColor, 0)
	p.drawRuler(&c)
	tip := p.drawSpans(&c, spans, record)
	tip = cmp.Or(p.drawClipEvents(&c, spans), tip)
	finding := p.analysis.drawMarks(&c)
	tip = cmp.Or(finding.tip, tip)
	hovered := scene.None
	if record != nil {
		tip = cmp.Or(p.drawEvents(&c, record.Decisions()), tip)
		widgets.FillRect(imgui.Vec2{X: c.x(p.world.Clock.Time), Y: c.top(0)}, c.high, widgets.WithAlpha(widgets.ChromeColor, 0.4), 0) // what is yet to come
		var inputTip string
		hovered, inputTip = p.drawInputs(&c)
		tip = cmp.Or(inputTip, tip)
	}
	p.drawPlayhead(&c)
	list.PopClipRect()
	if !imgui.IsItemActive() && tip != "" {
		p.ui.Tooltip(tip)
	}
	p.handleMouse(&c, hovered)
	p.analysis.follow(finding)
}

// handleMouse answers the mouse over the latest widget, where it points at that input of the log.
func (p *timelinePanel) handleMouse(c *chart, hovered int) {
	in := p.instance
	io := imgui.CurrentIO()
	at := c.time(imgui.MousePos().X)
	span := c.To - c.From
	imgui.SetItemKeyOwner(imgui.KeyMouseWheelY) // or the panel would scroll as well
	if wheel := float64(io.MouseWheel()); imgui.IsItemHovered() && wheel != 0 {
		limit := float64(maxSpan)
		if in.Playback.Clip != scene.None {
			limit = max(limit, p.world.End())
		}
		zoomed := min(max(span*math.Exp2(-wheel/3), minSpan), limit)
		p.scrollTo(at-(at-c.From)*zoomed/span, zoomed)
	}
	if !imgui.IsItemActive() {
		return
	}
	began := imgui.IsItemActivated()
	if began {
		p.beginDrag(at, hovered)
	}
	moved := io.MouseDelta().X != 0 && !began
	at = max(0, at)
	if in.Playback.Clip != scene.None {
		at = min(at, p.world.End())
	}
	switch {
	case p.drag == scrubbing && (began || moved):
		p.sendWorld(world.Seek{Seconds: at})
	case !moved:
	case p.drag == movingInput:
		p.sendWorld(world.MoveInput{Index: in.Playback.SelectedInput, Seconds: at - p.grabbed, Gesture: p.gesture})
	case p.drag == markingRange:
		p.sendWorld(world.SetRange{Range: world.Range{From: min(at, p.grabbed), To: max(at, p.grabbed)}})
	case p.drag == panning:
		p.scrollTo(c.From+c.time(0)-c.time(io.MouseDelta().X), span)
	}
}

func (p *timelinePanel) beginDrag(at float64, hovered int) {
	switch {
	case imgui.IsMouseDown(imgui.MouseButtonMiddle):
		p.drag = panning
	case hovered != scene.None && imgui.IsMouseDown(imgui.MouseButtonRight):
		p.drag = panning
		p.sendWorld(world.SelectInput{Index: hovered})
		p.sendWorld(world.RemoveInput{})
	case imgui.IsMouseDown(imgui.MouseButtonRight) || imgui.CurrentIO().KeyShift():
		p.drag = markingRange
		p.grabbed = max(0, at)
	case hovered != scene.None:
		index := 0
		for time := range p.instance.Playback.Run.Inputs() {
			if index == hovered {
				p.drag = movingInput
				p.grabbed = at - time
			}
			index++
		}
		p.sendWorld(world.SetPlaying{}) // or the timeline would scroll under the pointer
		p.sendWorld(world.SelectInput{Index: hovered})
	default:
		p.drag = scrubbing
		p.sendWorld(world.SelectInput{Index: scene.None})
	}
}
