package panels

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

var (
	triggerColor = widgets.RGB(0x7db2f5)
	scriptColor  = widgets.RGB(0xc79bf2)
	// barColors tell the states apart.
	barColors = []imgui.Vec4{widgets.RGB(0x3b7a57), widgets.RGB(0x3b6ba5), widgets.RGB(0x96583a), widgets.RGB(0x76549c), widgets.RGB(0x2f7f86), widgets.RGB(0x9c4a62), widgets.RGB(0x77772f)}
)

// drawRuler has seconds, with the frame's number beside each, and a tick for every frame when they fit.
func (p *timelinePanel) drawRuler(c *chart) {
	perSecond := float64(c.high.X-c.low.X) / (c.To - c.From)
	rate := p.world.FrameRate()
	bottom := c.top(0)
	if !p.world.Clock.Range.Empty() {
		widgets.FillRect(imgui.Vec2{X: c.x(p.world.Clock.Range.From), Y: c.low.Y}, imgui.Vec2{X: c.x(p.world.Clock.Range.To), Y: c.high.Y}, widgets.WithAlpha(widgets.AccentColor, 0.3), 0)
	}
	if perSecond/rate >= float64(p.ui.Units(4)) {
		for time := range multiples(1/rate, c.From, c.To) {
			widgets.VerticalLine(c.x(time), bottom-p.ui.Units(4), bottom, widgets.WithAlpha(widgets.MutedColor, 0.5))
		}
	}
	labelWidth := p.ui.Units(72)
	if c.To >= 1e4 {
		labelWidth = p.ui.Units(170)
	}
	for time := range multiples(rulerStep(float64(labelWidth)/perSecond), c.From, c.To) {
		x := c.x(time)
		seconds := fmt.Sprintf("%g s", float32(time))
		widgets.VerticalLine(x, c.low.Y+p.ui.Units(3), c.high.Y, widgets.WithAlpha(widgets.MutedColor, 0.22))
		p.ui.Paint(imgui.Vec2{X: x + p.ui.Units(4), Y: c.low.Y + p.ui.Units(2)}, widgets.MutedColor, seconds)
		p.ui.Paint(imgui.Vec2{X: x + p.ui.Units(9) + widgets.TextWidth(seconds), Y: c.low.Y + p.ui.Units(2)}, widgets.WithAlpha(widgets.MutedColor, 0.5), formatFrame(time, rate))
	}
}

// rulerStep returns a round number of seconds that is at least the minimum.
func rulerStep(minimum float64) float64 {
	for _, step := range []float64{0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 600, 3600} {
		if step >= minimum {
			return step
		}
	}
	return math.Pow(10, math.Ceil(math.Log10(minimum)))
}

// multiples yields those of a step, from the last one that is not after from, up to to. It yields no more than a screen
// could show, and ends also where the times are so large that adding a step changes nothing.
func multiples(step, from, to float64) iter.Seq[float64] {
	const maxTicks = 4096
	first := math.Floor(from / step)
	return func(yield func(float64) bool) {
		for i := range maxTicks {
			if time := (first + float64(i)) * step; !(time <= to) || !yield(time) {
				return
			}
		}
	}
}

// formatFrame writes the number of the frame that a time falls in, which may be beyond any integer type.
func formatFrame(time, rate float64) string {
	frame := math.Floor(time*rate + 1e-3)
	if frame >= 1e7 {
		return fmt.Sprintf("%.3g", frame)
	}
	return fmt.Sprintf("%.0f", frame)
}

func (p *timelinePanel) drawPlayhead(c *chart) {
	x := float32(int(min(c.x(p.world.Clock.Time), c.high.X-1)))
	side := p.ui.Units(5)
	color := imgui.ColorU32Vec4(widgets.TextColor)
	widgets.VerticalLine(x, c.low.Y, c.high.Y, widgets.TextColor)
	imgui.WindowDrawList().AddTriangleFilled(
		imgui.Vec2{X: x + 0.5 - side, Y: c.low.Y}, imgui.Vec2{X: x + 0.5 + side, Y: c.low.Y}, imgui.Vec2{X: x + 0.5, Y: c.low.Y + 1.4*side}, color)
}

// drawSpans returns what to tell of the one under the mouse.
func (p *timelinePanel) drawSpans(c *chart, spans []anim.Span, record *anim.Run) (tip string) {
	for i := range spans {
		span := &spans[i]
		top := c.top(slices.Index(c.lanes, layerOf(span.State, span.Node, span.Additive)))
		low, high := imgui.Vec2{X: c.x(span.Start), Y: top + p.ui.Units(1)}, imgui.Vec2{X: c.x(span.End), Y: top + c.lane - p.ui.Units(5)}
		switch {
		case span.Waiting:
			low.Y = high.Y + p.ui.Units(1)
			high.Y = top + c.lane - p.ui.Units(1)
			widgets.FillRect(low, high, widgets.WaitingColor, 0)
		case span.Blended:
			tip = cmp.Or(p.drawWeights(c, span, record.Decisions(), low, high), tip)
			continue
		default:
			p.drawBar(c, span, low, high)
		}
		if widgets.Hovered(low, high.Add(imgui.Vec2{Y: p.ui.Units(2)})) {
			tip = describeSpan(span)
		}
	}
	return tip
}

func describeSpan(span *anim.Span) string {
	switch {
	case span.Waiting:
		return span.Clip + " waits: " + span.Reason
	case span.Reason == "":
		return fmt.Sprintf("%s, %s. The marks are its keys.", span.Clip, widgets.FormatSeconds(span.Duration))
	}
	text := fmt.Sprintf("%s, priority %d", span.Clip, span.Priority)
	if span.State != "" {
		text += ", of " + span.State
	}
	if span.Blend > 0 {
		text += fmt.Sprintf(", fading in for %g s", span.Blend)
	}
	return fmt.Sprintf("%s\nIt starts at %.2f s: %s.", text, span.Start, span.Reason)
}

// loopStart returns the second of its clip that a span loops back to. One with a duration of its own repeats from 0.
func (p *timelinePanel) loopStart(span *anim.Span) float64 {
	clips := p.instance.Model.Clips
	if span.ClipIndex < 0 || span.ClipIndex >= len(clips) || !span.Looping || span.Blended || span.Duration != clips[span.ClipIndex].Duration {
		return 0
	}
	return clips[span.ClipIndex].LoopStart
}

// stateColor leaves the first colours to a blend space's clips, so that an attack differs from the walk around it.
func stateColor(in *world.Instance, state string) imgui.Vec4 {
	taken := 0
	if space := in.Playback.Run.BlendSpace(); space != nil {
		taken = min(len(space.Points), len(barColors)-2)
	}
	return barColors[taken+max(0, in.Setup.FindState(state))%(len(barColors)-taken)]
}

// drawBar shows one sequence as it plays: its fade as a ramp, its cycles, its keys, and a thin line while it holds.
func (p *timelinePanel) drawBar(c *chart, span *anim.Span, low, high imgui.Vec2) {
	color := stateColor(p.instance, span.State)
	cycle := span.Duration / span.Speed
	whole := high.X
	if !span.Looping && span.Start+cycle < span.End { // below the label, which may run on past the bar
		widgets.FillRect(imgui.Vec2{X: low.X, Y: high.Y - p.ui.Units(2)}, high, color, 0)
		high.X = max(c.x(span.Start+cycle), low.X+p.ui.Units(3))
	}
	list := imgui.WindowDrawList()
	list.PushClipRectV(low, imgui.Vec2{X: whole - 1, Y: high.Y}, true)
	defer list.PopClipRect()
	widgets.FillRect(low, high, color, p.ui.Units(3))
	if span.Blend > 0 {
		list.AddTriangleFilled(low, imgui.Vec2{X: c.x(span.Start + span.Blend), Y: low.Y}, imgui.Vec2{X: low.X, Y: high.Y}, imgui.ColorU32Vec4(widgets.WithAlpha(widgets.ChromeColor, 0.75)))
	}
	if cycleWidth := float32(cycle/(c.To-c.From)) * (c.high.X - c.low.X); cycleWidth >= p.ui.Units(6) {
		keys := p.keyTimes(span.ClipIndex)
		loopStart := p.loopStart(span) // later cycles leave out what comes before it
		lead := loopStart / span.Speed
		for elapsed := range multiples(cycle-lead, max(0, c.From-span.Start-lead), min(span.End, c.To)-span.Start) {
			if elapsed > 0 && !span.Looping {
				break
			}
			if elapsed > 0 {
				widgets.VerticalLine(c.x(span.Start+lead+elapsed), low.Y, high.Y, widgets.WithAlpha(widgets.ChromeColor, 0.7))
			}
			for _, key := range keys {
				if float64(key) > span.Duration || cycleWidth < p.ui.Units(3)*float32(len(keys)) {
					break
				}
				if elapsed > 0 && key < float32(loopStart) {
					continue
				}
				widgets.VerticalLine(c.x(span.Start+elapsed+float64(key)/span.Speed), high.Y-p.ui.Units(3), high.Y, widgets.WithAlpha(widgets.TextColor, 0.6))
			}
		}
	}
	label := p.info.labeller.Replace(span.Clip)
	if span.Reason != "" {
		label += fmt.Sprintf("  p%d", span.Priority)
	}
	p.ui.Paint(imgui.Vec2{X: max(low.X, c.low.X) + p.ui.Units(6), Y: low.Y + p.ui.Units(1)}, widgets.TextColor, label)
}

// drawWeights shows a blend space as a stack of its clips, each as tall as the weight that the velocity leads to. It returns
// what to tell of the mix under the mouse.
func (p *timelinePanel) drawWeights(c *chart, span *anim.Span, decisions []anim.Decision, low, high imgui.Vec2) (tip string) {
	var mixes []*anim.Decision
	for i := range decisions {
		if d := &decisions[i]; d.Weights[0].Weight > 0 && d.Time >= span.Start && d.Time < span.End {
			mixes = append(mixes, d)
		}
	}
	widgets.FillRect(low, high, widgets.FieldColor, 0) // where the decisions are too old to be kept
	for i, mix := range mixes {
		from, to := imgui.Vec2{X: c.x(mix.Time), Y: low.Y}, high
		if i+1 < len(mixes) {
			to.X = c.x(mixes[i+1].Time)
		}
		if to.X < c.low.X || from.X > c.high.X {
			continue
		}
		var shares []string
		top := from.Y
		for _, w := range mix.Weights {
			if w.Weight > 0 {
				height := float32(w.Weight) * (to.Y - from.Y)
				widgets.FillRect(imgui.Vec2{X: from.X, Y: top}, imgui.Vec2{X: to.X, Y: top + height}, clipColor(w.Sequence), 0)
				shares = append(shares, fmt.Sprintf("%s %.0f%%", p.info.labeller.Replace(w.Clip), 100*w.Weight))
				top += height
			}
		}
		at := imgui.Vec2{X: max(from.X, c.low.X) + p.ui.Units(6), Y: low.Y + p.ui.Units(1)}
		if room := to.X - at.X; room > p.ui.Units(24) {
			p.ui.Paint(at, widgets.TextColor, widgets.ElideEnd(strings.Join(shares, ", "), room))
		}
		if widgets.Hovered(from, to) {
			tip = fmt.Sprintf("The blend space, priority %d\nFrom %.2f s: %s.", span.Priority, mix.Time, mix.Reason)
		}
	}
	return tip
}

// keyTimes returns the times at which any channel of a clip has a key.
func (p *timelinePanel) keyTimes(clip int) []float32 {
	keys, known := p.keys[clip]
	if !known {
		for _, channel := range p.instance.Model.Clips[clip].Channels {
			keys = append(keys, channel.Times...)
		}
		slices.Sort(keys)
		keys = slices.Clone(slices.CompactFunc(keys, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }))
		p.keys[clip] = keys
	}
	return keys
}

// drawEvents marks the scripts that ran, and the states that were entered without a trigger in the log.
func (p *timelinePanel) drawEvents(c *chart, decisions []anim.Decision) (tip string) {
	var tips []string
	radius := p.ui.Units(3.5)
	list := imgui.WindowDrawList()
	for i := range decisions {
		d := &decisions[i]
		led := d.Event == anim.Trigger && !d.Routine && strings.Contains(d.Reason, "leads to it")
		if d.Time < c.From || d.Time > c.To || d.Event != anim.Script && !led {
			continue
		}
		at := imgui.Vec2{X: c.x(d.Time), Y: c.high.Y - radius - 1}
		color := scriptColor
		text := "script: " + d.Reason
		if led {
			color = triggerColor
			text = d.State + ": " + d.Reason
		}
		list.AddCircleFilledV(at, radius, imgui.ColorU32Vec4(color), 4)
		if extent := (imgui.Vec2{X: radius, Y: radius}); widgets.Hovered(at.Sub(extent), at.Add(extent)) && len(tips) < 8 {
			tips = append(tips, text)
		}
	}
	return strings.Join(tips, "\n")
}

func describeInput(input anim.Input) string {
	switch in := input.(type) {
	case anim.EnterState:
		return in.State
	case anim.Damage:
		return fmt.Sprintf("damage %g", in.Points)
	case anim.ResetObject:
		return "reset"
	default:
		return ""
	}
}

// describeChange tells of an input that has no flag.
func describeChange(input anim.Input) string {
	switch in := input.(type) {
	case anim.SetVelocity:
		return fmt.Sprintf("The velocity <%.4g, %.4g>", in.Right, in.Forward)
	case anim.SetPace:
		return fmt.Sprintf("Ground speed %.4g", in.Speed)
	case anim.SetTurn:
		return fmt.Sprintf("A turn of %g° a second", in.Degrees)
	default:
		return "A change of a value"
	}
}

// drawInputs has a flag for each trigger, and a tick for any other input. It returns the one under the mouse.
func (p *timelinePanel) drawInputs(c *chart) (hovered int, tip string) {
	type flag struct {
		index int
		time  float64
		label string
		input anim.Input
	}
	var flags []flag
	index := 0
	for time, input := range p.instance.Playback.Run.Inputs() {
		if time >= c.From-(c.To-c.From)/4 && time <= c.To {
			flags = append(flags, flag{index, time, describeInput(input), input})
		}
		index++
	}
	hovered = scene.None
	top := c.top(len(c.lanes))
	list := imgui.WindowDrawList()
	for _, f := range flags {
		low := imgui.Vec2{X: c.x(f.time), Y: top}
		high := low.Add(imgui.Vec2{X: p.ui.Units(2), Y: c.lane - p.ui.Units(8)})
		color := widgets.RGB(0x2f3f57)
		if f.index == p.instance.Playback.SelectedInput {
			color = widgets.AccentColor
		}
		if f.label != "" {
			high.X += widgets.TextWidth(f.label) + p.ui.Units(8)
			list.AddRectFilledV(low, high, imgui.ColorU32Vec4(color), p.ui.Units(3), imgui.DrawFlagsRoundCornersRight)
			widgets.VerticalLine(low.X, c.top(0), c.high.Y, triggerColor)
			p.ui.Paint(low.Add(imgui.Vec2{X: p.ui.Units(5), Y: p.ui.Units(1)}), widgets.TextColor, f.label)
		} else {
			widgets.FillRect(low, high, widgets.WithAlpha(widgets.MutedColor, 0.6), 0)
		}
		p.ui.MarkArea("trigger "+f.label, low, high)
		if widgets.Hovered(low.Sub(imgui.Vec2{X: p.ui.Units(2)}), high) {
			hovered = f.index
			tip = f.label
			if tip == "" {
				tip = describeChange(f.input)
			}
			tip += fmt.Sprintf(" at %.2f s. Drag to move it; right-click to delete it.", f.time)
		}
	}
	return hovered, tip
}
