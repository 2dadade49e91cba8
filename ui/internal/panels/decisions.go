package panels

import (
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

// shownDecisions is how many of the latest the log has.
const shownDecisions = 500

// drawReasons tells why things stand as they do, at the time on view.
func (p *Panels) drawReasons() {
	s := p.subject
	if s.Clip != scene.None {
		p.wrapped(quietColor, s.Model.ClipName(s.Clip)+" plays on its own. Click a state to go back to the states.")
		return
	}
	for _, lane := range s.Run.Lanes() {
		if lane.Waiting != nil {
			p.wrapped(waitingColor, lane.Waiting.Clip+" waits: "+lane.Waiting.Reason)
		}
	}
	decisions := s.Run.Decisions()
	decisions = slices.Clone(decisions[max(0, len(decisions)-shownDecisions):])
	// A loop that only goes round again would bury what matters.
	uneventful := func(i int) bool {
		return i >= 0 && i+2 < len(decisions) && decisions[i].Event == anim.Loop && decisions[i+1].Event == anim.Trigger &&
			decisions[i+2].Event == anim.Skip && decisions[i+2].Clip == decisions[i].Clip &&
			(i+3 == len(decisions) || decisions[i+3].Time > decisions[i].Time || decisions[i+3].Event == anim.Script)
	}
	for i := range decisions {
		decisions[i].Routine = decisions[i].Routine || uneventful(i) || uneventful(i-1) || uneventful(i-2)
	}
	if imgui.BeginChildStr("decisions") {
		p.drawLog(slices.DeleteFunc(decisions, func(d anim.Decision) bool { return d.Routine }))
	}
	imgui.EndChild()
}

// drawLog follows the latest decision, unless it has been scrolled back.
func (p *Panels) drawLog(decisions []anim.Decision) {
	following := imgui.ScrollY() >= imgui.ScrollMaxY()-imgui.TextLineHeight()
	p.rows(len(decisions), func(i int) {
		d := &decisions[i]
		subject, color := d.State, triggerColor
		if d.Event == anim.Script {
			if subject, color = "script", scriptColor; strings.HasPrefix(d.Reason, "error") {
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
		shown := cutShort(d.Reason, imgui.ContentRegionAvail().X)
		p.quiet(shown)
		if imgui.EndGroup(); shown != d.Reason {
			p.tooltip(subject + ": " + d.Reason)
		}
	})
	if following {
		imgui.SetScrollHereYV(1)
	}
}
