package panels

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
)

var (
	triggerColor = rgb(0x7db2f5)
	scriptColor  = rgb(0xc79bf2)
	// barColors tell the states apart.
	barColors = []imgui.Vec4{rgb(0x3b7a57), rgb(0x3b6ba5), rgb(0x96583a), rgb(0x76549c), rgb(0x2f7f86), rgb(0x9c4a62), rgb(0x77772f)}
)

func box(low, high imgui.Vec2, color imgui.Vec4, rounding float32) {
	imgui.WindowDrawList().AddRectFilledV(low, high, imgui.ColorU32Vec4(color), rounding, 0)
}

// upright draws a thin line.
func upright(x, top, bottom float32, color imgui.Vec4) {
	x = float32(int(x))
	box(imgui.Vec2{X: x, Y: top}, imgui.Vec2{X: x + 1, Y: bottom}, color, 0)
}

// pointedAt reports whether the mouse is over a part of the latest widget.
func pointedAt(low, high imgui.Vec2) bool {
	return imgui.IsItemHovered() && imgui.IsMouseHoveringRect(low, high)
}

// drawRuler has seconds, with the frame's number beside each, and a tick for every frame when they fit.
func (p *Panels) drawRuler(c *chart) {
	s, perSecond := p.subject, float64(c.high.X-c.low.X)/(c.To-c.From)
	rate, bottom := s.FrameRate(), c.top(0)
	if !s.Range.Empty() {
		box(imgui.Vec2{X: c.x(s.Range.From), Y: c.low.Y}, imgui.Vec2{X: c.x(s.Range.To), Y: c.high.Y}, faded(accentColor, 0.3), 0)
	}
	for frame := math.Ceil(c.From * rate); perSecond/rate >= float64(p.units(4)) && frame/rate <= c.To; frame++ {
		upright(c.x(frame/rate), bottom-p.units(4), bottom, faded(quietColor, 0.5))
	}
	steps := []float64{0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 600, 3600}
	step := steps[len(steps)-1]
	if i := slices.IndexFunc(steps, func(step float64) bool { return step*perSecond >= float64(p.units(72)) }); i >= 0 {
		step = steps[i]
	}
	for n := math.Floor(c.From / step); n*step <= c.To; n++ {
		x, seconds := c.x(n*step), fmt.Sprintf("%g s", float32(n*step))
		upright(x, c.low.Y+p.units(3), c.high.Y, faded(quietColor, 0.22))
		p.paint(imgui.Vec2{X: x + p.units(4), Y: c.low.Y + p.units(2)}, quietColor, seconds)
		p.paint(imgui.Vec2{X: x + p.units(9) + widthOf(seconds), Y: c.low.Y + p.units(2)}, faded(quietColor, 0.5), fmt.Sprint(int(n*step*rate+1e-3)))
	}
}

func (p *Panels) drawPlayhead(c *chart) {
	x, side, color := float32(int(min(c.x(p.subject.Time), c.high.X-1))), p.units(5), imgui.ColorU32Vec4(textColor)
	upright(x, c.low.Y, c.high.Y, textColor)
	imgui.WindowDrawList().AddTriangleFilled(
		imgui.Vec2{X: x + 0.5 - side, Y: c.low.Y}, imgui.Vec2{X: x + 0.5 + side, Y: c.low.Y}, imgui.Vec2{X: x + 0.5, Y: c.low.Y + 1.4*side}, color)
}

// drawSpans returns what to tell of the one under the mouse.
func (p *Panels) drawSpans(c *chart, spans []anim.Span) (tip string) {
	for i := range spans {
		span := &spans[i]
		top := c.top(slices.Index(c.lanes, span.Node))
		low, high := imgui.Vec2{X: c.x(span.Start), Y: top + p.units(1)}, imgui.Vec2{X: c.x(span.End), Y: top + c.lane - p.units(5)}
		if span.Waiting {
			low.Y, high.Y = high.Y+p.units(1), top+c.lane-p.units(1)
			box(low, high, waitingColor, 0)
		} else {
			p.drawBar(c, span, low, high)
		}
		if pointedAt(low, high.Add(imgui.Vec2{Y: p.units(2)})) {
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
		return fmt.Sprintf("%s, %.2f s. The marks are its keys.", span.Clip, span.Duration)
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

// drawBar shows one sequence as it plays: its fade as a ramp, its laps, its keys, and a thin line while it holds.
func (p *Panels) drawBar(c *chart, span *anim.Span, low, high imgui.Vec2) {
	color, lap := barColors[max(0, p.subject.Draft.Setup.FindState(span.State))%len(barColors)], span.Duration/span.Speed
	whole := high.X
	if !span.Looping && span.Start+lap < span.End { // below the label, which may run on past the bar
		box(imgui.Vec2{X: low.X, Y: high.Y - p.units(2)}, high, color, 0)
		high.X = max(c.x(span.Start+lap), low.X+p.units(3))
	}
	list := imgui.WindowDrawList()
	list.PushClipRectV(low, imgui.Vec2{X: whole - 1, Y: high.Y}, true)
	defer list.PopClipRect()
	box(low, high, color, p.units(3))
	if span.Blend > 0 {
		list.AddTriangleFilled(low, imgui.Vec2{X: c.x(span.Start + span.Blend), Y: low.Y}, imgui.Vec2{X: low.X, Y: high.Y}, imgui.ColorU32Vec4(faded(chromeColor, 0.75)))
	}
	if lapWidth := float32(lap/(c.To-c.From)) * (c.high.X - c.low.X); lapWidth >= p.units(6) {
		keys := p.keysOf(span.ClipIndex)
		for n := max(0, math.Floor((c.From-span.Start)/lap)); span.Start+n*lap < min(span.End, c.To) && (n == 0 || span.Looping); n++ {
			if n > 0 {
				upright(c.x(span.Start+n*lap), low.Y, high.Y, faded(chromeColor, 0.7))
			}
			for _, key := range keys {
				if float64(key) > span.Duration || lapWidth < p.units(3)*float32(len(keys)) {
					break
				}
				upright(c.x(span.Start+n*lap+float64(key)/span.Speed), high.Y-p.units(3), high.Y, faded(textColor, 0.6))
			}
		}
	}
	label := span.Clip[strings.LastIndexByte(strings.TrimSuffix(span.Clip, "|"), '|')+1:] // FBX puts the armature's name first
	if span.Reason != "" {
		label += fmt.Sprintf("  p%d", span.Priority)
	}
	p.paint(imgui.Vec2{X: max(low.X, c.low.X) + p.units(6), Y: low.Y + p.units(1)}, textColor, label)
}

// keysOf returns the times at which any channel of a clip has a key.
func (p *Panels) keysOf(clip int) []float32 {
	keys, known := p.timeline.keys[clip]
	if !known {
		for _, channel := range p.subject.Model.Clips[clip].Channels {
			keys = append(keys, channel.Times...)
		}
		slices.Sort(keys)
		keys = slices.Clone(slices.CompactFunc(keys, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }))
		p.timeline.keys[clip] = keys
	}
	return keys
}

// drawEvents marks the scripts that ran, and the states that were entered without a trigger in the log.
func (p *Panels) drawEvents(c *chart, decisions []anim.Decision) (tip string) {
	var tips []string
	radius, list := p.units(3.5), imgui.WindowDrawList()
	for i := range decisions {
		d := &decisions[i]
		led := d.Event == anim.Trigger && !d.Routine && strings.Contains(d.Reason, "leads to it")
		if d.Time < c.From || d.Time > c.To || d.Event != anim.Script && !led {
			continue
		}
		at, color, text := imgui.Vec2{X: c.x(d.Time), Y: c.high.Y - radius - 1}, scriptColor, "script: "+d.Reason
		if led {
			color, text = triggerColor, d.State+": "+d.Reason
		}
		list.AddCircleFilledV(at, radius, imgui.ColorU32Vec4(color), 4)
		if reach := (imgui.Vec2{X: radius, Y: radius}); pointedAt(at.Sub(reach), at.Add(reach)) && len(tips) < 8 {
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
	default:
		return ""
	}
}

// drawInputs has a flag for each trigger, and a tick for any other input. It returns the one under the mouse.
func (p *Panels) drawInputs(c *chart) (pointed int, tip string) {
	type flag struct {
		index int
		time  float64
		label string
	}
	var flags []flag
	index := 0
	for time, input := range p.subject.Run.Inputs() {
		if index++; time >= c.From-(c.To-c.From)/4 && time <= c.To {
			flags = append(flags, flag{index - 1, time, describeInput(input)})
		}
	}
	pointed = scene.None
	top, list := c.top(len(c.lanes)), imgui.WindowDrawList()
	for _, f := range flags {
		low := imgui.Vec2{X: c.x(f.time), Y: top}
		high, color := low.Add(imgui.Vec2{X: p.units(2), Y: c.lane - p.units(8)}), rgb(0x2f3f57)
		if f.index == p.subject.SelectedInput {
			color = accentColor
		}
		if f.label != "" {
			high.X += widthOf(f.label) + p.units(8)
			list.AddRectFilledV(low, high, imgui.ColorU32Vec4(color), p.units(3), imgui.DrawFlagsRoundCornersRight)
			upright(low.X, c.top(0), c.high.Y, triggerColor)
			p.paint(low.Add(imgui.Vec2{X: p.units(5), Y: p.units(1)}), textColor, f.label)
		} else {
			box(low, high, faded(quietColor, 0.6), 0)
		}
		if p.Landmarks != nil {
			p.Landmarks["trigger "+f.label] = rectangle(low, high)
		}
		if pointedAt(low.Sub(imgui.Vec2{X: p.units(2)}), high) {
			if pointed, tip = f.index, f.label; tip == "" {
				tip = "A change of a value"
			}
			tip += fmt.Sprintf(" at %.2f s. Drag to move it; right-click to delete it.", f.time)
		}
	}
	return pointed, tip
}
