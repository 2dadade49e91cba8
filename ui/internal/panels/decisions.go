package panels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
)

// verbs turns an event into what a sequence does.
var verbs = map[anim.Event]struct {
	text  string
	color imgui.Vec4
}{
	anim.Start:  {"starts", playingColor},
	anim.Queue:  {"waits", waitingColor},
	anim.Skip:   {"is skipped", quietColor},
	anim.Loop:   {"loops", quietColor},
	anim.Finish: {"finishes", textColor},
}

func (p *Panels) drawDecisions() {
	s := p.subject
	if len(s.Run.States()) == 0 {
		return
	}
	p.panel(decisionsWindow, func() {
		lanes := s.Run.Lanes()
		if s.Clip != scene.None {
			p.wrapped(quietColor, s.Model.ClipName(s.Clip)+" plays on its own. Click a state to go back to the states.")
			return
		}
		if len(lanes) == 0 {
			p.quiet("Nothing plays.")
		}
		for _, lane := range lanes {
			p.drawLane(lane)
		}
		imgui.Separator()
		if imgui.BeginChildStr("decisions") {
			p.drawLog(slices.DeleteFunc(slices.Clone(s.Run.Decisions()), func(d anim.Decision) bool { return d.Routine }))
		}
		imgui.EndChild()
	})
}

func (p *Panels) drawLane(lane anim.Lane) {
	playing := lane.Playing
	label := func(text string) {
		p.quiet(shortened(text, p.units(62)))
		imgui.SameLineV(p.units(76), 0)
	}
	imgui.AlignTextToFramePadding()
	label(cmp.Or(lane.Node, "Plays"))
	share, status := float32(1), fmt.Sprintf("%.2f of %.2f s", playing.Time, playing.Duration)
	if playing.Held {
		status = "holds its last pose"
	} else if playing.Duration > 0 {
		share = float32(playing.Time / playing.Duration)
	}
	imgui.PushStyleColorVec4(imgui.ColPlotHistogram, faded(playingColor, 0.3))
	imgui.ProgressBarV(share, imgui.Vec2{X: -1}, "")
	imgui.PopStyleColor()
	padding := imgui.CurrentStyle().FramePadding()
	left, right := imgui.ItemRectMin().Add(padding), imgui.ItemRectMax().X-padding.X-widthOf(status)
	p.paint(left, textColor, shortened(fmt.Sprintf("%s    priority %d", playing.Clip, playing.Priority), right-left.X-padding.X))
	p.paint(imgui.Vec2{X: right, Y: left.Y}, textColor, status)

	if label("Waits"); lane.Waiting == nil {
		p.quiet("nothing")
	} else {
		p.wrapped(waitingColor, lane.Waiting.Clip+": "+lane.Waiting.Reason)
	}
}

// drawLog follows the latest decision, unless it has been scrolled back.
func (p *Panels) drawLog(decisions []anim.Decision) {
	following := imgui.ScrollY() >= imgui.ScrollMaxY()-imgui.TextLineHeight()
	p.rows(len(decisions), func(i int) {
		d := &decisions[i]
		subject, color := d.State, rgb(0x7db2f5)
		if d.Event == anim.Script {
			if subject, color = "script", rgb(0xc79bf2); strings.HasPrefix(d.Reason, "error") {
				color = errorColor
			}
		} else if verb, ofSequence := verbs[d.Event]; ofSequence {
			subject, color = d.Clip+" "+verb.text, verb.color
		}
		imgui.BeginGroup()
		p.quiet(fmt.Sprintf("%.2f s", d.Time))
		imgui.SameLineV(p.units(66), 0)
		p.colored(color, subject+":")
		imgui.SameLine()
		cut := widthOf(d.Reason) > imgui.ContentRegionAvail().X
		p.quiet(d.Reason)
		if imgui.EndGroup(); cut {
			p.tooltip(subject + ": " + d.Reason)
		}
	})
	if following {
		imgui.SetScrollHereYV(1)
	}
}
