package panels

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

const (
	usualSpan                 = 8 // seconds across the timeline
	shortestSpan, longestSpan = 0.2, 600
	rulerHeight, laneHeight   = 22, 25
	laneLabelWidth            = 66
)

// A timeline remembers what stretch of time is on view, and what the mouse is doing to it.
type timeline struct {
	view     viewer.Range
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
	viewer.Range
	low, high imgui.Vec2 // of all but the lanes' labels
	lanes     []string   // nodes
	ruler     float32
	lane      float32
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

func (p *Panels) drawTimeline() {
	s := p.subject
	if len(s.Run.States())+len(s.Model.Clips) == 0 {
		return
	}
	p.panel(timelineWindow, func() {
		p.drawTimelineTools()
		wide := imgui.ContentRegionAvail().X > p.units(1300)
		width := imgui.ContentRegionAvail().X
		if wide {
			width -= p.units(620)
		}
		if p.drawChart(width); len(s.Run.States()) == 0 {
			return
		} else if wide {
			imgui.SameLine()
		}
		// Under many lanes the reasons keep a line, and the panel scrolls.
		if imgui.BeginChildStrV("reasons", imgui.Vec2{Y: max(imgui.ContentRegionAvail().Y, imgui.TextLineHeightWithSpacing())}, 0, 0) {
			p.drawReasons()
		}
		imgui.EndChild()
	})
}

func (p *Panels) drawTimelineTools() {
	s := p.subject
	if len(s.Run.States()) > 0 {
		if imgui.Button("Reset") {
			p.send(viewer.Reset{})
		}
		p.mark("reset")
		p.tooltip("Forget all triggers, and enter the first state again (R)")
		imgui.SameLine()
		imgui.SetNextItemWidth(p.units(76))
		if seed := int32(s.Run.Seed()); imgui.DragIntV("##seed", &seed, 0.1, 1, math.MaxInt32, "Seed %d", imgui.SliderFlagsAlwaysClamp) {
			p.send(viewer.SetSeed{Seed: uint64(seed)})
		}
		p.mark("seed")
		p.tooltip("Replay the same triggers with other chances")
		imgui.SameLine()
	}
	if p.toggle("Onion skin", p.viewer.Onion.Count > 0) {
		p.switchOnionSkin()
	}
	p.mark("onion")
	if p.tooltip("Show earlier poses in red, and later ones in blue (O)"); s.CanTravel() {
		imgui.SameLine()
		imgui.SetNextItemWidth(p.units(126))
		name := func(i int) string { return "Root " + viewer.RootMotions[i].Name }
		if chosen, changed := p.combo("##root", len(viewer.RootMotions), int(p.viewer.RootMotion), name); changed {
			p.send(viewer.SetRootMotion{Motion: viewer.RootMotions[chosen].Value})
		}
		p.tooltip("Let the character travel, keep it in place, or have the camera follow it")
	}
	if movement := s.Draft.Setup.FindState(scene.MovementState); movement != scene.None {
		fastest, pace := 1.0, s.Run.Thing().Momentum.Len()
		for _, sequence := range s.Run.States()[movement].Sequences {
			fastest = max(fastest, 1.5*sequence.MinSpeed)
		}
		flow(p.units(150))
		imgui.SetNextItemWidth(p.units(150))
		if imgui.SliderFloatV("##pace", &pace, 0, float32(fastest), "Speed %.1f", 0) {
			p.send(viewer.Send{Input: anim.SetPace{Speed: float64(max(0, pace))}})
		}
		p.mark("pace")
		p.tooltip("The object's speed, which chooses its movement sequence")
	}
	if !s.Range.Empty() {
		label := fmt.Sprintf("Loop %.2f to %.2f s  ×", s.Range.From, s.Range.To)
		if flow(buttonWidth(label)); p.toggle(label, true) {
			p.send(viewer.SetRange{})
		}
		p.mark("range")
		p.tooltip("Stop looping this range")
	}
	flow(widthOf("?"))
	imgui.SetCursorPosX(imgui.CursorPosX() + imgui.ContentRegionAvail().X - 2*widthOf("?"))
	p.quiet("?")
	p.tooltip("Drag to scrub. Shift+drag or right drag loops a range. The wheel zooms, and middle drag scrolls.\n" +
		"Drag a trigger to move it, and right-click to delete it. Point at a bar to see why it plays.")
}

// keepPlayheadInView fits a clip whole, and lets a run scroll.
func (t *timeline) keepPlayheadInView(s *viewer.Subject) {
	if t.view.Empty() || t.clip != s.Clip || t.keysOf != s.Model && s.Clip != scene.None {
		if t.clip, t.view, t.playhead = s.Clip, (viewer.Range{To: usualSpan}), -1; s.Clip != scene.None {
			t.view.To = max(s.End(), shortestSpan)
		}
	}
	if t.keysOf != s.Model {
		t.keysOf, t.keys = s.Model, map[int][]float32{}
	}
	span, room := t.view.To-t.view.From, 0.0
	if s.Playing && s.Clip == scene.None {
		room = 0.2 * span // to see what is coming
	}
	if s.Time != t.playhead {
		t.scrollTo(max(min(t.view.From, s.Time-room), s.Time+room-span), span)
	}
	t.playhead = s.Time
}

func (t *timeline) scrollTo(from, span float64) {
	t.view = viewer.Range{From: max(0, from), To: max(0, from) + span}
}

// spansOnView returns what plays and waits in the stretch on view, and the run that tells of it; a clip has none.
func (p *Panels) spansOnView() ([]anim.Span, *anim.Run) {
	s, view := p.subject, p.timeline.view
	if s.Clip != scene.None {
		playback := anim.Playback{Clip: s.Model.ClipName(s.Clip), Duration: s.End()}
		return []anim.Span{{Playback: playback, End: s.End(), ClipIndex: s.Clip, Speed: 1}}, nil
	}
	record := s.Record(view.To)
	return slices.DeleteFunc(record.Spans(), func(span anim.Span) bool { return span.End < view.From || span.Start > view.To }), record
}

// lanesOf returns the layers to draw, the whole model's first. A few all have a lane, so that none comes and goes. Of
// many, only those have one in which something plays.
func lanesOf(states []scene.State, spans []anim.Span) []string {
	const few = 3
	lanes := map[string]bool{"": true}
	for _, state := range states {
		for _, sequence := range state.Sequences {
			lanes[sequence.Node] = true
		}
	}
	if len(lanes) > few {
		lanes = map[string]bool{"": true}
	}
	for _, span := range spans {
		lanes[span.Node] = true
	}
	return slices.Sorted(maps.Keys(lanes))
}

func (p *Panels) drawChart(width float32) {
	s, t := p.subject, &p.timeline
	t.keepPlayheadInView(s)
	spans, record := p.spansOnView()
	c := chart{Range: t.view, lanes: []string{""}, ruler: p.units(rulerHeight), lane: p.units(laneHeight)}
	rows, labelWidth := 1, p.units(laneLabelWidth)
	if record != nil {
		c.lanes = lanesOf(s.Run.States(), spans)
		rows = len(c.lanes) + 1
	}
	for _, node := range c.lanes {
		labelWidth = max(labelWidth, min(widthOf(node)+p.units(8), width/4))
	}
	corner := imgui.CursorScreenPos()
	c.low = imgui.Vec2{X: corner.X + labelWidth, Y: corner.Y}
	c.high = imgui.Vec2{X: max(corner.X+width, c.low.X+1), Y: c.top(rows)}
	for row := range rows {
		label := "triggers"
		if row < len(c.lanes) {
			label = cmp.Or(c.lanes[row], "model")
		}
		p.paint(imgui.Vec2{X: corner.X, Y: c.top(row) + p.units(4)}, quietColor, shortened(label, labelWidth-p.units(4)))
	}
	imgui.SetCursorScreenPos(c.low)
	imgui.InvisibleButtonV("chart", c.high.Sub(c.low), imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	p.mark("timeline")

	list := imgui.WindowDrawList()
	list.PushClipRectV(c.low, c.high, true)
	box(c.low, c.high, chromeColor, 0)
	p.drawRuler(&c)
	tip := p.drawSpans(&c, spans)
	pointed := scene.None
	if record != nil {
		tip = cmp.Or(p.drawEvents(&c, record.Decisions()), tip)
		box(imgui.Vec2{X: c.x(s.Time), Y: c.top(0)}, c.high, faded(chromeColor, 0.4), 0) // what is yet to come
		var inputTip string
		pointed, inputTip = p.drawInputs(&c)
		tip = cmp.Or(inputTip, tip)
	}
	p.drawPlayhead(&c)
	list.PopClipRect()
	if !imgui.IsItemActive() && tip != "" {
		p.tooltip(tip)
	}
	p.steerTimeline(&c, pointed)
}

// steerTimeline answers the mouse over the latest widget, where it points at that input of the log.
func (p *Panels) steerTimeline(c *chart, pointed int) {
	s, t, io := p.subject, &p.timeline, imgui.CurrentIO()
	at, span := c.time(imgui.MousePos().X), c.To-c.From
	imgui.SetItemKeyOwner(imgui.KeyMouseWheelY) // or the panel would scroll as well
	if wheel := float64(io.MouseWheel()); imgui.IsItemHovered() && wheel != 0 {
		zoomed := min(max(span*math.Exp2(-wheel/3), shortestSpan), longestSpan)
		t.scrollTo(at-(at-c.From)*zoomed/span, zoomed)
	}
	if !imgui.IsItemActive() {
		return
	}
	began := imgui.IsItemActivated()
	if began {
		p.beginTimelineDrag(at, pointed)
	}
	moved := io.MouseDelta().X != 0 && !began
	if at = max(0, at); s.Clip != scene.None {
		at = min(at, s.End())
	}
	switch {
	case t.drag == scrubbing && (began || moved):
		p.send(viewer.Seek{Seconds: at})
	case !moved:
	case t.drag == movingInput:
		p.send(viewer.MoveInput{Index: s.SelectedInput, Seconds: at - t.grabbed, Gesture: p.gesture})
	case t.drag == markingRange:
		p.send(viewer.SetRange{Range: viewer.Range{From: min(at, t.grabbed), To: max(at, t.grabbed)}})
	case t.drag == panning:
		t.scrollTo(c.From+c.time(0)-c.time(io.MouseDelta().X), span)
	}
}

func (p *Panels) beginTimelineDrag(at float64, pointed int) {
	t := &p.timeline
	switch {
	case imgui.IsMouseDown(imgui.MouseButtonMiddle):
		t.drag = panning
	case pointed != scene.None && imgui.IsMouseDown(imgui.MouseButtonRight):
		t.drag = panning
		p.send(viewer.SelectInput{Index: pointed})
		p.send(viewer.RemoveInput{})
	case imgui.IsMouseDown(imgui.MouseButtonRight) || imgui.CurrentIO().KeyShift():
		t.drag, t.grabbed = markingRange, max(0, at)
	case pointed != scene.None:
		index := 0
		for time := range p.subject.Run.Inputs() {
			if index++; index-1 == pointed {
				t.drag, t.grabbed = movingInput, at-time
			}
		}
		p.send(viewer.SetPlaying{}) // or the timeline would scroll under the pointer
		p.send(viewer.SelectInput{Index: pointed})
	default:
		t.drag = scrubbing
		p.send(viewer.SelectInput{Index: scene.None})
	}
}
